//! `-replace` and `replace_triggered_by` replace an object whatever its diff. The plan's header says which it was.
//!
//! Source: `internal/command/jsonformat/plan.go` in hashicorp/terraform.

use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule { on_replacement: Some(check), ..rule!("requested-replace", Scope::Any) };

const TRIGGERS: &str = "replace_triggered_by";

fn check(context: &Context, object: &Object) -> Option<Finding> {
    match object.change.reason? {
        Reason::Requested => Some(by_flag(context, object)),
        Reason::Triggered => Some(by_trigger(object)),
        _ => None,
    }
}

fn by_flag(context: &Context, object: &Object) -> Finding {
    let mut finding = asked_for(object, "the plan was made with `-replace`");
    if object.is_destroyed() && object.holds_data() {
        finding.detail(format!("That destroys {}.", object.loss()));
    }
    finding.fix("plan-again", "If that was not meant, plan without the flag", [context.terraform(&["plan"])]);
    finding
}

fn by_trigger(object: &Object) -> Finding {
    let mut finding = asked_for(object, "something in its `replace_triggered_by` changes");
    let triggers = listed(object.block.into_iter().flat_map(|block| block.entries(TRIGGERS)).map(|(_, entry)| entry));
    if triggers.is_empty() {
        finding.detail("No plan names the trigger; see the resource's `lifecycle` block.");
    } else {
        finding.detail(format!("It lists {triggers}."));
    }
    finding.detail("That is what a trigger is for. Undoing the trigger's change also stops the replacement.");
    let removal = Edit::remove_argument(&object.address(), TRIGGERS);
    finding.fix("remove-trigger", "If that change should not replace it, remove the trigger", [removal]);
    if object.is_destroyed() {
        let title = "If you made the change that triggers it, apply. The author of the block meant this";
        finding.destructive_fix("accept", object.loss(), title, []);
    }
    finding
}

fn asked_for(object: &Object, cause: &str) -> Finding {
    let mut finding = Finding::replacement(object, Some(cause.into()));
    finding.link(cause);
    finding.cite_action(object, "asked for");
    finding
}
