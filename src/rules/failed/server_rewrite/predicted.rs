//! What a plan shows that the server will store otherwise.
//!
//! Source: `manifest/provider/plan.go` in hashicorp/terraform-provider-kubernetes.

use super::{Basis, MAX_REWRITES, Rewrite, daemon_set, describe_all, in_one_order, offer_stored_forms};
use crate::finding::MAX_CITED_DIFFERENCES;
use crate::provider::typed;
use crate::rules::prelude::*;
use crate::schema::builtin;
use crate::value::{Data, quantity};

pub(super) fn check(context: &Context, object: &Object) -> Vec<Finding> {
    let compares_text = object.family == Family::Manifest
        || object.family == Family::Typed
            && typed::COMPARES_QUANTITIES_AS_TEXT.iter().any(|kind| object.identity.is_kind(kind));
    if !object.change.writes() || !compares_text {
        return Vec::new();
    }
    let shown = object.differences.undone().filter(|it| it.origin == Origin::Rewrite && object.is_update());
    let rewrite = |it: &Difference| Rewrite {
        path: it.path.clone(),
        written: it.after.clone(),
        stored: it.before.clone(),
        basis: Basis::Shown,
    };
    let mut rewrites: Vec<Rewrite> = shown.take(MAX_REWRITES).map(rewrite).collect();
    foresee(object, &mut rewrites);
    rewrites.extend(labels_of_job(object));
    // A list that covers only some of them would leave the error as it is.
    let entries = Vec::from_iter(rewrites.iter().map(|rewrite| advice::computed_entry(Some(object), &rewrite.path)));
    let (mut dropped, others): (Vec<_>, Vec<_>) = rewrites.into_iter().partition(Rewrite::is_dropped);
    in_one_order(&mut dropped);
    let groups = others.chunks(1).chain((!dropped.is_empty()).then_some(&dropped[..]));
    let once = [default_left_out(object), daemon_set::predict(object), limit_without_default(object)];
    groups.map(|group| explain(context, object, group, &entries)).chain(once.into_iter().flatten()).collect()
}

/// Adds the values that this plan sends, and that the server will rewrite.
fn foresee(object: &Object, found: &mut Vec<Rewrite>) {
    let is_builtin = object.identity.api_version.as_deref().map_or(!object.builtin.is_empty(), builtin::is_builtin_api);
    let (live, sent) =
        if object.has_live_copy() { (object.live, object.planned) } else { (object.stored, object.desired) };
    // A CRD keeps whatever its schema holds, such as `default: []`.
    let drops_blanks = object.has_live_copy() && object.builtin.iter().all(|it| it.name != "CustomResourceDefinition");
    sent.walk(&mut Path::default(), &mut |path, value| {
        let is_sent = || !object.is_update() || !live.at(path).same(value);
        // Of a custom resource, only `metadata` is Kubernetes' own.
        let is_known = is_builtin || path.first_key().is_none_or(|key| key == "metadata");
        if !is_known || !is_sent() || found.len() >= MAX_REWRITES || found.iter().any(|known| known.path == *path) {
            return false;
        }
        // The provider can empty a map by mistake, so only the manifest shows that it was written empty.
        let may_be_lost = !live.at(path).entries().is_empty() && object.desired.at(path).is_not_shown();
        if let Some((stored, basis)) = stored_form(path, value, drops_blanks && !may_be_lost) {
            let written = Some(object.desired.at(path)).filter(|it| !it.is_not_shown()).unwrap_or(value).clone();
            found.extend((!written.is_unset()).then(|| Rewrite { path: path.clone(), written, stored, basis }));
        }
        value.is_container()
    });
}

/// The server adds the labels by which a new Job finds its pods.
fn labels_of_job(object: &Object) -> Option<Rewrite> {
    let path = Path::parse("spec.template.metadata.labels");
    let [live, planned, written] = [object.live, object.planned, object.desired].map(|side| side.at(&path));
    let is_new_job = object.identity.is_kind("Job") && object.builtin_kind().is_some() && !object.is_update();
    let is_labelled = !planned.entries().is_empty() && written.is_map();
    let has_uid = |labels: &Value| labels.get("controller-uid").scalar().is_some();
    let (written, basis) = if is_new_job && is_labelled && object.desired.dig("spec.manualSelector").is_unset() {
        (written, Basis::Rule)
    } else if object.change.action == Action::Replace && has_uid(live) && planned.is_map() && !has_uid(planned) {
        // A text plan hides the manifest of a tainted Job, and shows the labels that the last one was given.
        (planned, Basis::Shown)
    } else {
        return None;
    };
    Some(Rewrite { path, written: written.clone(), stored: Value::new(Data::NotShown(0), 0), basis })
}

fn default_left_out(object: &Object) -> Option<Finding> {
    // The server refuses an item with two sources, and then stores nothing.
    let source = object.default_left_out().filter(|_| object.default_left_behind().is_none())?;
    let summary = format!(
        "Applying {RESOURCE} will end once in an \"inconsistent result\" error, because the server fills in {}.",
        code(&source.default)
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.unproven("The provider expects no default there, since what stands at that place now has none.");
    finding.cite_value(&source.item, source.shown, "new at this place");
    let edit = Edit::set_field(object.address(), &source.default, source.default_value.into());
    finding.fix("stored-form", "Write the default yourself", [edit]);
    finding.fix(
        "apply-once",
        "Or apply as it is. After that error your change is in place, and the next plan is clean",
        [],
    );
    finding.blame([source.default]);
    Some(finding)
}

/// The server takes a container's `max` for its `default`, which the typed resource does not expect.
fn limit_without_default(object: &Object) -> Option<Finding> {
    let lacks_default = |limit: &&Value| {
        let mut maxima = limit.get("max").entries().iter().filter(|(_, amount)| !amount.is_unset());
        limit.get("type").is("Container") && maxima.any(|(name, _)| limit.get("default").get(name).is_unset())
    };
    let is_new = object.family == Family::Typed && object.identity.is_kind("LimitRange") && !object.is_update();
    let limit = object.desired.dig("spec.limit").items().iter().find(lacks_default).filter(|_| is_new)?;
    let summary = format!(
        "{RESOURCE} will show a diff on every plan, because the server makes each `max` of a container its `default` \
         too."
    );
    let mut finding = Finding::about(object, Outcome::NeverSettles, summary);
    finding.cite_value(&Path::parse("spec.limit.max"), limit.get("max"), "has no `default` beside it");
    finding.detail("A container without requests then asks for all of that.");
    finding.blame([Path::parse("spec.limit.default")]);
    finding.fix("write-default", "Write a `default` for each resource in `max`", []);
    Some(finding)
}

/// `None` if the server keeps the value as it is.
fn stored_form(path: &Path, value: &Value, drops_blanks: bool) -> Option<(Value, Basis)> {
    if builtin::is_quantity(path) {
        let stored = value.text()?.derive(quantity::stored_form).filter(|stored| !value.is(stored))?;
        return Some((Value::string(stored, 0), Basis::Rule));
    }
    if path.is("stringData") && !value.entries().is_empty() {
        return Some((Value::default(), Basis::Rule));
    }
    (drops_blanks && builtin::is_dropped(path, value)).then(|| (Value::default(), Basis::UsuallyDropped))
}

/// `entries` cover all the object's rewrites in `computed_fields`, and not only these.
fn explain(context: &Context, object: &Object, rewrites: &[Rewrite], entries: &[String]) -> Finding {
    let names = Vec::from_iter(rewrites.iter().map(|rewrite| object.public_path(&rewrite.path)));
    let cause = describe_all(rewrites, &names);
    let has_basis = |basis: Basis| rewrites.iter().any(|rewrite| rewrite.basis == basis);
    let is_manifest = object.family == Family::Manifest;
    // A controller may rewrite it after the apply, which then succeeds.
    let may_be_controller = is_manifest && has_basis(Basis::Shown) && object.builtin.is_empty();
    let mut finding = if is_manifest && !(may_be_controller && context.recurs(object)) {
        let summary = format!("Applying {RESOURCE} will end in an \"inconsistent result\" error, because {cause}.");
        Finding::about(object, Outcome::WillFail, summary)
    } else {
        Finding::about(
            object,
            Outcome::NeverSettles,
            format!("{RESOURCE} will show this diff on every plan, because {cause}."),
        )
    };
    finding.blame(names);
    if is_manifest && !object.is_update() {
        finding.detail("The object is created all the same and marked as tainted, so the next plan replaces it.");
    }
    if has_basis(Basis::Rule) || has_basis(Basis::UsuallyDropped) {
        finding.rests_on_kind(object);
    }
    if may_be_controller {
        finding.unproven(
            "If a webhook rewrites it, the apply fails. If a controller does so later, only the diff returns.",
        );
    }
    if has_basis(Basis::UsuallyDropped) {
        finding.unproven("The server drops an empty value in most fields, but not in all.");
    }
    finding.link("the server rewrites a value");
    finding.link("the result differs from the plan");
    for Rewrite { path, written, .. } in rewrites.iter().take(MAX_CITED_DIFFERENCES) {
        finding.cite_copy(path, written, format!("{path} = {}", hcl::brief(written)), "rewritten by the server");
    }
    offer_stored_forms(rewrites, object.address(), &mut finding);
    if is_manifest {
        let existing = object.list_argument("computed_fields");
        advice::offer_computed_fields(&mut finding, object.address(), &existing, entries.iter().cloned());
    }
    finding
}
