//! Terraform knows objects only by their addresses, so it does not notice that two resources name the same one.
//!
//! Source: the Kubernetes documentation of server-side apply, and the create functions of the providers.

use crate::provider::{OnExisting, typed};
use crate::rules::prelude::*;
use crate::rules::shared::{self, Holder};

pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("shared-object", Scope::Kubernetes) };

fn check(context: &Context, object: &Object) -> Vec<Finding> {
    let Some(other) = older_holder(context, object) else { return Vec::new() };
    let is_same_cluster = shared::is_same_cluster(context, &object.address(), other.address);
    let is_patch = typed::patched_part(&object.change.resource_type).is_some();
    let is_taint = object.change.resource_type == typed::NODE_TAINT;
    let (outcome, effect) = if object.change.action == Action::Create && object.on_existing() == OnExisting::Fails {
        (Outcome::WillFail, "name the same object, so the second create fails")
    } else if is_taint {
        (Outcome::NeverSettles, "each set all the taints of one node, so one removes those of the other, or fails")
    } else if is_patch {
        (Outcome::NeverSettles, "patch one object under the same `field_manager`, so each removes what the other sets")
    } else {
        (Outcome::NeedsAttention, "name the same object. Each overwrites the other, and a destroy of either deletes it")
    };
    let condition = if is_same_cluster.is_none() { "If both go to the same cluster, " } else { "" };
    let summary = format!("{condition}{RESOURCE} and {} {effect}.", code(other.address));
    let outcome = match is_same_cluster {
        Some(_) => outcome,
        // Two clusters would rather get the same patch.
        None if is_patch && other.planned.is_some_and(|other| !has_same_values(object, other)) => {
            Outcome::NeedsAttention
        }
        // A configuration for two clusters looks the same, so without their providers this is only a hint.
        None => Outcome::Fine,
    };
    let mut finding = Finding::about(object, outcome, summary);
    finding.check = is_same_cluster.is_none().then_some(Check::JsonPlan);
    finding.link("two addresses have one kind, namespace and name");
    other.cite_in(&mut finding);
    finding.cite_action(object, "the same object");
    match is_same_cluster {
        Some(_) => finding.unproven("That goes by their names."),
        None => finding.undecided("The paste does not show their providers. Through two aliases, this is no fault."),
    }
    if is_taint {
        finding.fix("one-place", "List all taints of the node in one resource", []);
    } else if is_patch {
        finding.fix("own-manager", "Give each of them a `field_manager` of its own", []);
    } else if object.change.importing {
        let title = "Take out the `import` block together with this resource, or have the state forget the other one. \
                     With the import in place, another name would replace the object of both";
        finding.fix("no-import", title, []);
    } else if object.change.action == Action::Create {
        finding.fix("rename", "Give this one another name, or join the two", []);
    } else {
        let title = "Take one of them out of the state, and only then rename it or remove its block. In the state, \
                     either edit deletes the object of both";
        finding.fix("rename", title, []);
    }
    vec![finding]
}

/// It is told once, of the newer of the two. One of the same module is the surer one.
fn older_holder<'c, 'a>(context: &'c Context<'a>, object: &Object) -> Option<Holder<'c, 'a>> {
    let is_arriving = object.change.action == Action::Create || object.change.importing;
    let address = object.change.address.as_ref().filter(|_| is_arriving || object.is_update())?;
    let newness = |it: &Object| (it.change.action == Action::Create, it.change.importing, it.index);
    let is_elsewhere = |it: &Holder| it.is_in_other_module_than(address);
    let is_older = |it: &Holder| match it.planned {
        Some(other) => newness(other) < newness(object),
        // The rest of a cut plan may destroy it.
        None => context.run.shows_all_changes() && !it.may_be_dropped,
    };
    // With two clusters, namesakes that both exist already are in every plan.
    let is_telling = |it: &Holder| {
        let is_planned_beside = it.planned.is_some() && !is_elsewhere(it);
        is_planned_beside || is_arriving && !context.are_mirrored(address, it.address)
    };
    context.holders_beside(object).into_iter().filter(is_older).filter(is_telling).min_by_key(is_elsewhere)
}

/// Leaves out what is not known until apply, such as the `id`.
fn has_same_values(one: &Object, other: &Object) -> bool {
    let mut known = one.desired.entries().iter().filter(|(_, value)| value.is_fully_known());
    known.all(|(key, value)| other.desired.get(key).same(value))
}
