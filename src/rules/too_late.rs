//! Corrects a finding about a resource that the apply in the paste has destroyed already, or has begun to.

use super::Context;
use crate::failure::{Failure, Speaker};
use crate::finding::{Check, Finding, Outcome};
use crate::object::Object;
use crate::plan::{Action, Activity, Address};
use crate::provider::{Family, helm};

/// The released ids of the fixes that keep an object, or give it up. Each of them needs the object to be there.
const MOOT_FIXES: &str = "revert moved for-each key-by-name forget import-again remove-and-import \
                          upgrade-in-place untaint accept orphan inspect";
/// A lost connection fails nearly every resource, so it shows among the first errors.
const MAX_SEARCHED_ERRORS: usize = 50;

pub(super) fn correct(context: &Context, object: &Object, finding: &mut Finding) {
    let is_loss = matches!(finding.outcome, Outcome::Destroyed | Outcome::Replaced) && object.change.deposed.is_none();
    let Some(address) = object.change.address.as_ref().filter(|_| is_loss) else { return };
    if context.was_destroyed(address) && may_only_be_forgotten(context, object) {
        return doubt_uninstall(context, object, finding);
    } else if context.was_destroyed(address) {
        finding.has_happened = true;
    } else if waited_for_delete(context, address) {
        finding.details.insert(0, "The apply has sent the delete already, and that cannot be taken back.".into());
        // With its block back, the plan would be clean while the object goes on terminating.
        finding.fixes.retain(|fix| fix.id != "restore");
    } else {
        return;
    }
    finding.fixes.retain(|fix| !MOOT_FIXES.split(' ').any(|id| id == fix.id));
    finding.dead_ends.retain(|it| it.id != "removed-block");
    // These also keep the next object, if one was made.
    if !context.run.log.has_written(address) {
        finding.fixes.retain(|fix| !["ignore-changes", "earlier-release"].contains(&fix.id));
    }
    if object.holds_data() {
        let sentence = "No edit brings back what it held. That takes a backup, or a volume with `Retain`.";
        finding.details.insert(0, sentence.into());
    }
}

/// What the providers say once their delete was accepted. Helm has deleted the release's objects by then.
const AFTER_DELETE: [&str; 4] =
    ["'Terminating'", "Timed out when waiting", "still exists", "uninstallation completed with"];

fn waited_for_delete(context: &Context, address: &Address) -> bool {
    let Some(delete) = context.run.log.operation_on(address).filter(|it| it.activity == Activity::Destroying) else {
        return false;
    };
    // A deadline with words before it ran out on the way, as at a webhook or a rate limiter.
    let has_waited = |Failure { message, .. }: &Failure| {
        message.is_only("context deadline exceeded") || message.says_any(&AFTER_DELETE)
    };
    // A release can still be waiting for a hook that runs before its deletes.
    let is_plain_delete = matches!(Family::of(&address.resource_type), Family::Typed | Family::Manifest);
    // The error of a delete names no resource, and with several of those it may not be placed.
    let mut own_errors =
        context.failures_about(Some(address)).chain(context.failures_about(None)).filter(|it| it.is_error());
    let was_left_waiting = delete.is_waiting && is_plain_delete && own_errors.all(Failure::is_interruption);
    was_left_waiting || context.failures_about(Some(address)).any(has_waited)
}

/// Helm provider 3 takes a release that it cannot look up for one that is gone. See `Delete` in its
/// `resource_helm_release.go`.
fn may_only_be_forgotten(context: &Context, object: &Object) -> bool {
    let is_cut_off = |it: &Failure| {
        let is_of_cluster = it.is_error() && it.family != Some(Family::Other);
        is_of_cluster && (it.speaker == Speaker::Transport || it.message.is_only("Unauthorized"))
    };
    object.family == Family::Helm
        && object.change.action == Action::Delete
        && !context.version(helm::PROVIDER).is_before(helm::FRAMEWORK)
        && context.failures.iter().take(MAX_SEARCHED_ERRORS).any(is_cut_off)
}

fn doubt_uninstall(context: &Context, object: &Object, finding: &mut Finding) {
    finding.undecided(
        "The log calls it destroyed, but this run lost its way to the cluster. Helm provider 3 then only drops the \
         release from the state, and it goes on running.",
    );
    let namespace = object.stored_identity.namespace.to_write().unwrap_or("default");
    finding.check = Some(Check::run(["helm", "list", "--all", "-n", namespace], "to see whether it is still there"));
    let import = ["import", &object.address().text, &object.family.adapter().import_id(&object.stored_identity)];
    finding.fixes.clear();
    finding.dead_ends.clear();
    finding.fix("import", "If it is, import it, to keep it or to destroy it again", [context.terraform(&import)]);
}
