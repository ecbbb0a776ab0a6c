//! An upgrade that passes no values at all keeps those of the last revision. So taking the last of them out of the
//! configuration changes nothing, and no later plan shows that.
//!
//! Source: `reuseValues` in `pkg/action/upgrade.go` of helm/helm.

use crate::rules::prelude::*;
use crate::rules::release_values::{Inputs, get_values};

pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("helm-keeps-values", Scope::HELM) };

fn check(_: &Context, object: &Object) -> Vec<Finding> {
    if !object.is_update() || object.desired.get("reset_values").is_true() {
        return Vec::new();
    }
    Vec::from_iter(reused(object).or_else(|| Some(explain(object, removal_of_last_values(object)?))))
}

/// With `reuse_values`, Helm merges the new values into the old, so none is ever taken away.
fn reused(object: &Object) -> Option<Finding> {
    let is_removal = |it: &&Difference| {
        // Helm takes a list whole. The first two steps lead to an entry of `values` or `set`.
        let is_in_list = it.path.iter().skip(2).any(|step| step.key().is_none());
        it.kind == DeltaKind::Removed && it.path.first_key().is_some_and(Inputs::is_argument) && !is_in_list
    };
    let is_reusing = object.is_on("reuse_values") == Some(true);
    let removal = object.differences.intended().find(is_removal).filter(|_| is_reusing)?;
    let summary = format!("The plan takes a value away from {RESOURCE}, but with `reuse_values` Helm keeps it.");
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.unproven("That does no harm if another input gives the value now.");
    finding.cite_changes([removal]);
    finding.blame([removal.path.prefix(1)]);
    finding.check = Some(Check::run(get_values(object), "to see all that the release has"));
    let title = "Copy what you want to keep into your configuration, then take `reuse_values` out";
    finding.fix("no-reuse", title, []);
    Some(finding)
}

fn removal_of_last_values<'o, 'a>(object: &'o Object<'a>) -> Option<&'o Difference<'a>> {
    let is_input = |it: &&Difference| it.path.first_key().is_some_and(Inputs::is_argument);
    let removal = object.differences.intended().find(is_input)?;
    let (old, new) = Inputs::shown(object.stored).zip(Inputs::shown(object.desired))?;
    // A text plan hides an unchanged input, but its values are among those of the release.
    let live = object.stored.dig("metadata.values");
    let has_others = !live.content().is_map() || !old.leaves_not_set(live, |_| true).is_empty();
    (!old.is_empty() && new.is_empty() && !has_others).then_some(removal)
}

fn explain(object: &Object, removal: &Difference) -> Finding {
    let summary =
        format!("The plan takes the last values away from {RESOURCE}, but Helm then keeps those that it has.");
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.detail("After the apply the next plan is clean, while the release still has those values.");
    finding.unproven("They do go if `reset_values` is on or another input remains, which the paste may hide.");
    finding.link("the upgrade passes no values");
    finding.link("Helm reuses the old ones");
    finding.cite_changes([removal]);
    finding.blame([removal.path.prefix(1)]);
    finding.check = Some(Check::run(get_values(object), "after the apply, to see what the release has"));
    if let Some(name) = Inputs::readable(object.stored).guards_of_data().next() {
        let name = code(name);
        finding.detail(format!(
            "Without {name}, the chart may delete its CRDs or volume claims, or start on an empty volume."
        ));
        finding.risks_data = true;
        let title =
            format!("Keep {name} in your configuration, or the value that takes its place in this chart version");
        finding.fix("keep-value", title, []);
        return finding;
    }
    let reset = Edit::set_argument(object.address(), "reset_values", "true");
    finding.fix(
        "reset-values",
        "If the release can do without each of them, have Helm start from the chart's defaults",
        [reset],
    );
    finding
}
