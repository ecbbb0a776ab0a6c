//! Adds to the finding of a destroy, or of a rename, that another resource has the very object which goes.

use super::prelude::*;
use super::shared::Holder;
use crate::object::Sameness;

pub(super) fn warn(context: &Context, object: &Object, finding: &mut Finding) {
    let is_renamed = object.change.action == Action::Replace && object.sameness() == Sameness::Different;
    let is_deleted = object.change.action == Action::Delete && context.successor_of(object).is_none();
    let is_lost = object.is_destroyed() && object.change.deposed.is_none() && !finding.has_happened;
    if !is_lost || !is_renamed && !is_deleted {
        return;
    }
    // An import beside a destroy has a finding of its own, and a create beside a rename is a list that shifted.
    let is_told_elsewhere =
        |it: &Object| if is_renamed { it.change.action == Action::Create } else { it.change.importing };
    let address = object.address();
    let has_it = |it: &Holder| !it.may_be_dropped && !it.planned.is_some_and(is_told_elsewhere);
    let Some(other) = context.holders_beside(object).into_iter().find(has_it) else { return };
    finding.detail(format!(
        "{} has the same kind, namespace and name. Unless it is in another cluster, this deletes its object too.",
        code(other.address)
    ));
    other.cite_in(finding);
    if is_renamed && object.change.importing {
        finding.fix("correct-id", "Give its `import` block the `id` of its own object", []);
        return finding.put_fix_first("correct-id");
    }
    if is_renamed {
        let title = "If both are one object, take this one out of the state first. The apply then only creates";
        let stored = object.change.moved_from.as_ref().unwrap_or(&address.text);
        finding.fix("forget", title, [context.terraform(&["state", "rm", stored])]);
    }
    finding.put_fix_first("forget");
}
