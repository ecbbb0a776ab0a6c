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
    // An import has a finding of its own, and a create beside a rename is an item of a list that shifted.
    let is_told_elsewhere = |it: &Object| it.change.importing || is_renamed && it.change.action == Action::Create;
    let has_it = |it: &Holder| !it.may_be_dropped && !it.planned.is_some_and(is_told_elsewhere);
    let Some(other) = context.holders_beside(object).into_iter().find(has_it) else { return };
    finding.detail(format!(
        "{} has the same kind, namespace and name. Unless it is in another cluster, this deletes its object too.",
        code(other.address)
    ));
    other.cite_in(finding);
    let address = object.address();
    if is_renamed {
        let title = "If both are one object, take this one out of the state first. The apply then only creates";
        finding.fix("forget", title, [context.terraform(&["state", "rm", &address.text])]);
    }
    // The same block in another call of a module most often serves another cluster.
    if !other.is_in_other_module_than(&address) || other.address.local_block() != address.local_block() {
        finding.put_fix_first("forget");
    }
}
