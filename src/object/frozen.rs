//! The immutable fields that an update changes, by the CRD's rules or by what is known of built-in kinds.

use super::Object;
use crate::diff::{DeltaKind, Difference};
use crate::provider::{Family, typed};
use crate::schema::builtin;
use crate::schema::validate::{BrokenRule, Request};
use crate::value::{Path, Value, quantity};

/// The parts of a Job's template that may change while it is suspended.
const JOB_SCHEDULING: [&str; 6] =
    ["nodeSelector", "tolerations", "affinity", "schedulingGates", "labels", "annotations"];

/// What `immutable: true` freezes in a ConfigMap or Secret.
const FROZEN_DATA: [&str; 5] = ["data", "binaryData", "stringData", "immutable", "type"];

pub(crate) struct Frozen<'a> {
    pub path: Path,
    pub basis: Basis<'a>,
}

pub(crate) enum Basis<'a> {
    /// A CEL rule of the CRD.
    Rule(BrokenRule<'a>),
    Builtin,
    /// A built-in field with an exception that the paste does not rule out. It completes "It is allowed if …".
    Unless(&'static str),
    /// Without a live copy, an added value may only spell out what the server has.
    MayBeDefault,
    /// The kind is hidden, and no template shows that the selector is a workload's.
    LoneSelector,
}

pub(crate) fn changed<'a>(object: &Object<'a>) -> Vec<Frozen<'a>> {
    if !object.is_update() || object.differences.intended().next().is_none() {
        return Vec::new();
    }
    let builtin = immutable_fields(object).into_iter().filter_map(|keys| changed_builtin_field(object, keys));
    by_crd(object).into_iter().chain(builtin).chain(shrunk_claim(object)).collect()
}

fn by_crd<'a>(object: &Object<'a>) -> Vec<Frozen<'a>> {
    // After an import only the live copy has an old value.
    let from_live_copy = (object.has_live_copy() && object.is_after_import())
        .then(|| object.validate_manifest(Request { before: object.live, after: object.planned, coerces: true }));
    let violations = from_live_copy.as_ref().unwrap_or(&object.validation).violations.iter();
    let breaches = violations.filter(|it| !object.is_live_already(&it.path));
    breaches
        .filter_map(|it| Some(Frozen { path: it.path.clone(), basis: Basis::Rule(it.transition_rule()?) }))
        .collect()
}

/// Those that every kind has which the object may be.
fn immutable_fields(object: &Object) -> Vec<&'static str> {
    if object.family == Family::Typed {
        let of_kind = typed::REJECTED_UPDATES.into_iter().filter(|(kind, _)| object.identity.is_kind(kind));
        return of_kind.map(|(_, keys)| keys).collect();
    }
    let Some(first) = object.builtin.first().filter(|_| object.family.has_manifest()) else { return Vec::new() };
    if matches!(first.name, "ConfigMap" | "Secret") && object.stored.get("immutable").is_true() {
        return FROZEN_DATA.to_vec();
    }
    let is_common = |keys: &&str| object.builtin.iter().all(|kind| kind.immutable().any(|known| known == *keys));
    first.immutable().filter(is_common).collect()
}

fn changed_builtin_field<'a>(object: &Object, keys: &str) -> Option<Frozen<'a>> {
    let mut within = object.differences.intended().filter_map(|it| Some((it, it.path.within(keys)?)));
    let (difference, path) = within.find(|(difference, path)| reaches_server(object, difference, path))?;
    let is_job = object.builtin.first().is_some_and(|kind| kind.name == "Job");
    let is_in_map = difference.path.keys().any(builtin::is_map_field);
    let basis = if difference.kind == DeltaKind::Added && object.family == Family::Kubectl && !is_in_map {
        Basis::MayBeDefault
    } else if is_job && keys == "spec.completions" {
        let mode = object.desired.dig("spec.completionMode");
        if mode.is("Indexed") {
            return None;
        }
        if mode.is_not_shown() { Basis::Unless("the Job is indexed") } else { Basis::Builtin }
    } else if is_job && difference.path.keys().any(|key| JOB_SCHEDULING.contains(&key)) {
        Basis::Unless("the Job is suspended and has never run")
    } else if object.identity.kind.is_none()
        && keys == "spec.selector"
        && object.desired.dig("spec.template").is_not_shown()
    {
        Basis::LoneSelector
    } else {
        Basis::Builtin
    };
    Some(Frozen { path, basis })
}

/// Whether the server will see `difference` as a change of the immutable `field`.
fn reaches_server(object: &Object, difference: &Difference, field: &Path) -> bool {
    let is_first_value = || {
        let old = if object.has_live_copy() { object.live.at(field) } else { difference.before };
        // An empty class is a value of its own, and an empty volume name is none.
        let had_none = old.is_unset() || old.is("") && field.is("spec.volumeName");
        had_none && builtin::SET_ONCE.iter().any(|keys| field.is(keys))
    };
    let is_blank = |value: &Value| value.is_unset() || builtin::is_as_if_unset(&difference.path, value);
    let is_dropped = object.validation.violations.iter().any(|it| it.is_unknown_field() && it.path == difference.path);
    match difference.kind {
        _ if object.is_live_already(&difference.path) || is_first_value() || is_dropped => false,
        _ if is_blank(difference.before) && is_blank(difference.after) => false,
        DeltaKind::Unknown | DeltaKind::SameQuantity | DeltaKind::Respelled => false,
        // The server keeps or defaults what is left out, so only a removal within the field changes it.
        DeltaKind::Removed => difference.path != *field && !object.is_after_import(),
        DeltaKind::Added | DeltaKind::Changed | DeltaKind::Reordered => true,
    }
}

fn shrunk_claim<'a>(object: &Object) -> Option<Frozen<'a>> {
    let is_claim = object.builtin.first().is_some_and(|kind| kind.name == "PersistentVolumeClaim");
    let shrinks = |difference: &&Difference| {
        difference.path.is("spec.resources.requests.storage") && quantity::shrinks(difference.before, difference.after)
    };
    let shrunk = object.differences.intended().filter(|_| is_claim && object.family.has_manifest()).find(shrinks)?;
    Some(Frozen { path: shrunk.path.clone(), basis: Basis::Unless("it only takes back a growth that failed") })
}
