//! Terraform destroys what is in the state and no longer in the configuration, and says why in the plan's header.
//!
//! Source: `internal/command/jsonformat/plan.go` in hashicorp/terraform.

use crate::object::Loss;
use crate::rules::moves;
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("planned-destroy", Scope::Any) };

fn check(context: &Context, object: &Object) -> Vec<Finding> {
    if object.change.action != Action::Delete {
        return Vec::new();
    }
    if let Some(argument) = object.kept_by() {
        return vec![only_forgotten(object, argument)];
    }
    // A move and a cascade have rules of their own.
    let loss = object.loss();
    if context.successor_of(object).is_some() || matches!(loss, Loss::Cascade(..)) {
        return Vec::new();
    }
    let reason = object.change.why_deleted();
    let mut finding =
        Finding::about(object, Outcome::Destroyed, format!("{RESOURCE} will be destroyed because {reason}."));
    if matches!(loss, Loss::Described(_) | Loss::CustomResource) {
        finding.detail(format!("That removes {loss}."));
    }
    finding.link(reason);
    finding.link("destroy");
    finding.cite_action(object, "destroyed");
    if let Some(new) = moves::lookalike(context, object) {
        offer_move(context, object, new, &mut finding);
    }
    // A destroy run gives no reason, and does nothing else.
    let left_configuration = object
        .change
        .reason
        .map_or_else(|| object.change.cut || context.plans_any_write(), |it| it == Reason::NotInConfiguration);
    if left_configuration && object.change.deposed.is_none() && !object.address().modules.is_empty() {
        let title = "If it came with an upgrade of the module, pin the earlier release, and read the upgrade guide. \
                     The new one may manage the object elsewhere";
        finding.fix("earlier-release", title, []);
    }
    context.offer_to_keep(&mut finding, object);
    if let Some(patch) = moves::patch_of(context, object) {
        finding.detail(format!(
            "{} cannot take its place. It only changes an object that exists, and this one is deleted.",
            code(patch.address())
        ));
        finding.cite_action(patch, "needs that object");
        finding.put_fix_first("forget");
    }
    vec![finding]
}

fn offer_move(context: &Context, old: &Object, new: &Object, finding: &mut Finding) {
    finding.detail(format!(
        "The plan also creates {}. If that takes its place, only the address has changed, as after a rename or a \
         module's upgrade. The paste does not prove that.",
        code(new.address())
    ));
    finding.cite_action(new, "may be the same object");
    let title = "If it is the same object, tell Terraform that it moved. The next plan then shows what else differs";
    finding.fix("moved", title, [context.move_to(old.address(), new.address())]);
}

fn only_forgotten(object: &Object, argument: &str) -> Finding {
    let summary =
        format!("{RESOURCE} leaves the state, and its object stays in the cluster, because `{argument}` is set.");
    let mut finding = Finding::about(object, Outcome::Fine, summary);
    finding.cite_value(&Path::parse(argument), object.change.before.get(argument), "the provider deletes nothing");
    finding
}
