//! Helm deletes what the last revision had and the new one lacks. Nearly all charts give some values the same meaning.
//!
//! Source: `Update` in `pkg/kube/client.go` of helm/helm.

use super::warning;
use crate::object::Loss;
use crate::provider::{Identity, helm};
use crate::rules::prelude::*;
use crate::rules::release_values::Inputs;
use crate::rules::rendered::{self, Rendered};
use crate::value::Text;

/// How the names of the values end with which common charts turn their CRDs on, and their volume claims.
const CRD_SWITCHES: [&str; 4] = ["installCRDs", "crds.enabled", "crds.install", "crds.create"];
const CLAIM_SWITCHES: [&str; 2] = ["persistence.enabled", "persistentVolume.enabled"];
const NAME_OVERRIDES: [&str; 2] = ["fullnameOverride", "nameOverride"];
const COMPARE: &str = "Compare `helm template` with `helm get manifest` before you apply";

pub(super) fn check(object: &Object) -> Vec<Finding> {
    // What the plan shows of the chart's objects beats any guess from its inputs.
    let deleted = Vec::from_iter(rendered::differences(object).filter_map(|found| dropped_object(object, found)));
    if !deleted.is_empty() {
        return deleted;
    }
    if let Some(finding) = other_chart(object) {
        return vec![finding];
    }
    let Some([old, new]) = inputs(object) else { return Vec::new() };
    [dropped_crds, dropped_claim, renamed_by_chart].into_iter().filter_map(|find| find(object, &old, &new)).collect()
}

/// An object that takes others with it, and that the chart no longer renders.
fn dropped_object(release: &Object, (change, old, within): (&Difference, Rendered, Path)) -> Option<Finding> {
    let identity = Identity { kind: Some(old.kind.name.into()), ..Identity::default() };
    let Loss::Cascade(_, others) = Loss::of("", &identity) else { return None };
    let is_kept = change.before.dig("metadata.annotations").get("helm.sh/resource-policy").is("keep");
    // Its key changes with its `apiVersion`, and when the chart begins to write its namespace.
    let is_successor = |(key, new): &(Text, Value)| {
        !new.is_unset() && Rendered::of_key(key).is_some_and(|it| it.kind.name == old.kind.name && it.name == old.name)
    };
    let is_gone = within.is_empty() && change.kind == DeltaKind::Removed;
    if !is_gone || is_kept || release.desired.get("manifest").entries().iter().any(is_successor) {
        return None;
    }
    let summary = format!("Helm deletes {} of {RESOURCE}, and with it {others}.", old.describe());
    let mut finding = warning(release, change, summary);
    finding.unproven("It stays if the live object has the annotation `helm.sh/resource-policy: keep`.");
    finding.fix("keep-object", "Before you apply, give it that annotation, or have the chart render it again", []);
    Some(finding)
}

fn other_chart(object: &Object) -> Option<Finding> {
    let is_chart = |it: &&Difference| it.path.is("chart") && object.family == Family::Helm;
    let change = object.differences.intended().find(is_chart)?;
    let [old, new] = [change.before, change.after].map(|side| side.text()?.derive(helm::chart_name));
    // A folder need not be named like its chart, and then says nothing.
    let is_folder = |side: &Value| side.as_str().is_some_and(|chart| chart.starts_with(['.', '/']));
    if is_folder(change.after) && !is_folder(change.before) {
        return None;
    }
    let is_own_name = |name: &Guarded| object.stored.dig("metadata.chart").as_str().is_none_or(|own| *name == *own);
    let (old, new) = old.zip(new).filter(|(old, new)| old != new && is_own_name(old))?;
    let summary = format!(
        "{RESOURCE} goes from the chart {} to {} in place. Helm deletes each object that the new one does not make \
         under the same name, volume claims too.",
        code(old),
        code(new),
    );
    let mut finding = warning(object, change, summary);
    finding.unproven("That goes by the names. It does no harm if the same chart has only moved.");
    finding.fix("compare-names", COMPARE, []);
    Some(finding)
}

/// The old and the new inputs of a release, unless an import or an unknown value hides what changes.
fn inputs(object: &Object) -> Option<[Inputs; 2]> {
    let is_unknown = || ["values", "set"].iter().any(|key| object.desired.get(key).any(&Value::is_unknown));
    let can_compare = object.family == Family::Helm && !helm::looks_imported(object.change) && !is_unknown();
    can_compare.then(|| [object.stored, object.desired].map(Inputs::readable))
}

/// The difference that is nearest to the value `name`.
fn edit_of<'o, 'a>(object: &'o Object<'a>, name: &str) -> Option<&'o Difference<'a>> {
    let edits = || object.differences.intended().filter(|it| matches!(it.path.first_key(), Some("values" | "set")));
    let is_its_item = |it: &Difference| object.stored.at(&it.path.prefix(2)).get("name").is(name);
    edits().find(|it| it.path.ends_in(name) || is_its_item(it)).or_else(|| edits().next())
}

/// A text plan hides an input that stays as it is, and the release's own values still show it.
fn old_value<'v>(object: &Object<'v>, old: &'v Inputs, name: &str) -> &'v Value {
    old.value_of(name).unwrap_or_else(|| object.stored.dig("metadata.values").dig(name))
}

/// Whether the switch was on, in no component that was itself turned off.
fn was_in_effect(object: &Object, old: &Inputs, name: &str) -> bool {
    let mut components = name.match_indices('.').map(|(end, _)| &name[..end]);
    old_value(object, old, name).is("true")
        && !components.any(|it| old_value(object, old, &format!("{it}.enabled")).is("false"))
}

/// Whether a value that the new inputs lack is really taken away from the release.
fn drops_omissions(object: &Object) -> bool {
    let has_inputs = Inputs::shown(object.desired).is_some_and(|it| !it.is_empty());
    has_inputs && !object.change.cut && object.is_on("reuse_values") != Some(true)
}

/// A value that was `true`, and is now `false` or left to the chart.
struct Switch {
    name: String,
    is_left_out: bool,
}

impl Switch {
    fn turned_off(object: &Object, old: &Inputs, new: &Inputs, endings: &[&str]) -> Option<Self> {
        // A chart's upgrade can give the switch another name.
        let has_successor = new.names_ending_in(endings).iter().any(|name| old.value_of(name).is_none());
        let drops_omissions = drops_omissions(object);
        let names = [old, new].into_iter().flat_map(|inputs| inputs.names_ending_in(endings));
        names.filter(|name| was_in_effect(object, old, name)).find_map(|name| {
            let is_left_out = new.value_of(&name).is_none() && drops_omissions && !has_successor;
            (is_left_out || new.value_of(&name)?.is("false")).then_some(Self { name, is_left_out })
        })
    }

    /// `effect` completes "With NAME off, …".
    fn warn(&self, object: &Object, effect: &str) -> Option<Finding> {
        let name = code(&self.name);
        let condition =
            if self.is_left_out { format!("If {name} is off by default") } else { format!("With {name} off") };
        let mut finding = warning(object, edit_of(object, &self.name)?, format!("{condition}, {effect}."));
        if self.is_left_out {
            finding.undecided("You no longer set it, so the chart's default decides.");
            finding.check = Some(Check::run(["helm", "show", "values", "CHART"], "to see that default"));
        }
        Some(finding)
    }
}

fn dropped_crds(object: &Object, old: &Inputs, new: &Inputs) -> Option<Finding> {
    // With that value, charts have given each CRD the annotation that keeps it.
    let are_kept = old_value(object, old, "crds.keep").is("true");
    if are_kept || CRD_SWITCHES.iter().any(|name| new.value_of(name).is_some_and(|value| value.is("true"))) {
        return None;
    }
    let effect = format!("Helm deletes the CRDs of {RESOURCE}, and with them every object of those kinds");
    let mut finding = Switch::turned_off(object, old, new, &CRD_SWITCHES)?.warn(object, &effect)?;
    finding.unproven("They stay if another value turns them on, or if they have `helm.sh/resource-policy: keep`.");
    finding.fix("keep-crds", "Before you apply, give each of them the annotation `helm.sh/resource-policy: keep`", []);
    Some(finding)
}

fn dropped_claim(object: &Object, old: &Inputs, new: &Inputs) -> Option<Finding> {
    let effect = format!("Helm deletes the volume claim of {RESOURCE}, and most often the data with it");
    let switch = Switch::turned_off(object, old, new, &CLAIM_SWITCHES)?;
    // Helm does not own a claim that the chart only mounts.
    let given_claim = old_value(object, old, &format!("{}existingClaim", switch.name.strip_suffix("enabled")?));
    let mut finding = switch.warn(object, &effect).filter(|_| given_claim.as_str().is_none_or(str::is_empty))?;
    finding.unproven("That is how charts use this value. For a StatefulSet, the server refuses the upgrade instead.");
    finding.fix("keep-claim", "Before you apply, give the claim the annotation `helm.sh/resource-policy: keep`", []);
    Some(finding)
}

fn renamed_by_chart(object: &Object, old: &Inputs, new: &Inputs) -> Option<Finding> {
    let given = |inputs: &Inputs, name: &str| inputs.value_of(name)?.text().filter(|text| !text.is_empty());
    let is_shown =
        |name: &str| new.value_of(name).map_or_else(|| drops_omissions(object), |value| !value.is_not_shown());
    let name = NAME_OVERRIDES.iter().find(|name| given(old, name) != given(new, name) && is_shown(name))?;
    let summary = format!(
        "With another {}, the chart of {RESOURCE} renames its objects. Helm deletes the old ones, and volumes start empty.",
        code(name)
    );
    let mut finding = warning(object, edit_of(object, name)?, summary);
    finding.unproven("That is how charts use this value. It does no harm if the names come out the same.");
    finding.fix("compare-names", COMPARE, []);
    Some(finding)
}
