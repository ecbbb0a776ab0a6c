//! An upgrade takes only the values of the configuration. Those that the release got elsewhere are gone afterwards, and
//! the plan shows them only among the old `metadata`, as it does every other value.
//!
//! Source: `reuseValues` in `pkg/action/upgrade.go` of helm/helm.

use crate::provider::helm;
use crate::rules::prelude::*;
use crate::rules::release_values::{Inputs, changed_in_release, get_values, only_in_release};

pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("helm-drops-values", Scope::HELM) };

fn check(_: &Context, object: &Object) -> Vec<Finding> {
    let is_imported = helm::looks_imported(object.change);
    let live = object.stored.dig("metadata.values");
    let may_keep_others =
        object.desired.get("reuse_values").is_true() || object.desired.get("set_wo_revision").text().is_some();
    if !object.is_update() || object.change.cut || may_keep_others {
        return Vec::new();
    }
    // After an import, each input that the configuration has shows as added.
    let read = |side| if is_imported { Inputs::shown(side) } else { Inputs::all(side, object.block) };
    let Some((old, new)) = read(object.stored).zip(read(object.desired)) else {
        return Vec::from_iter(starts_afresh(object));
    };
    let (lacking, changed) = (only_in_release(object, &old, &new), changed_in_release(object, &old, &new));
    let fault = if changed.is_empty() { "lack" } else { "lack or give otherwise" };
    let dropped = [lacking, changed].concat();
    if dropped.is_empty() {
        return Vec::new();
    }
    let names = listed(&dropped);
    let summary =
        format!("The release of {RESOURCE} has {names}, which your values {fault}. The apply takes that away.");
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.detail(if is_imported {
        "An import does not copy a release's values into your configuration."
    } else {
        "The state does not have that among its inputs either, so someone likely set it with `helm upgrade`."
    });
    finding.unproven("It stays if a `set_wo` gives it or `reuse_values` is on, which the paste may hide.");
    finding.link("a value was set outside of Terraform");
    finding.link("the upgrade sends only yours");
    finding.cite_at(live.at(&dropped[0]), format!("metadata.values has {}", dropped[0]), "as the release has it");
    offer_to_copy(object, &mut finding);
    finding.blame([Path::parse("values")]);
    vec![finding]
}

/// For a text plan, which hides the inputs that stay. Until now Helm has carried the release's own values along.
fn starts_afresh(object: &Object) -> Option<Finding> {
    let is_switch = |it: &&Difference| {
        it.path.is("reset_values") && it.after.is_true() || it.path.is("reuse_values") && it.before.is_true()
    };
    let switch = object.differences.intended().find(is_switch)?;
    let shown = [object.stored, object.desired].map(Inputs::readable);
    let is_unseen = |name: &String| shown.iter().all(|inputs| inputs.value_of(name).is_none());
    let names = listed(Inputs::of_release(object).guards_of_data().filter(is_unseen));
    if names.is_empty() {
        return None;
    }
    let summary = format!(
        "With that change of {}, the release of {RESOURCE} loses {names} unless your configuration sets that. The \
         chart may then delete its CRDs or volume claims.",
        code(&switch.path)
    );
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.undecided("The plan hides the inputs that do not change.");
    finding.cite_changes([switch]);
    finding.blame([switch.path.clone()]);
    finding.risks_data = true;
    offer_to_copy(object, &mut finding);
    Some(finding)
}

fn offer_to_copy(object: &Object, finding: &mut Finding) {
    finding.check = Some(Check::run(get_values(object), "and compare that with your values"));
    finding.fix("copy-values", "Before you apply, copy what you want to keep into `values`", []);
}
