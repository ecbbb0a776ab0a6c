//! Corrects a finding about a resource that the apply in the paste has destroyed already, or has begun to.

use super::Context;
use crate::failure::{Concern, Failure, Speaker};
use crate::finding::{Check, Finding, Outcome};
use crate::object::Object;
use crate::plan::{Action, Activity, Address, Operation};
use crate::provider::{Family, helm};

/// The released ids of the fixes that keep an object, or give it up. Each of them needs the object to be there.
const MOOT_FIXES: &str = "revert moved for-each key-by-name forget import-again remove-and-import \
                          upgrade-in-place untaint accept orphan inspect";
/// A lost connection fails nearly every resource, so it shows among the first errors.
const MAX_SEARCHED_ERRORS: usize = 50;

/// What the providers say once their delete was accepted. Helm has deleted the release's objects by then.
const AFTER_DELETE: [&str; 4] =
    ["'Terminating'", "Timed out when waiting", "still exists", "uninstallation completed with"];

const MAY_BE_SENT: &str = "The apply has likely sent the delete already. If the object has a `deletionTimestamp`, \
                           nothing keeps it, though a plan with its block put back is clean.";

pub(super) fn correct(context: &Context, object: &Object, finding: &mut Finding) {
    let is_loss = matches!(finding.outcome, Outcome::Destroyed | Outcome::Replaced) && object.change.deposed.is_none();
    let Some(address) = object.change.address.as_ref().filter(|_| is_loss) else { return };
    let was_destroyed = context.was_destroyed(address);
    if was_destroyed && may_only_be_forgotten(context, object) {
        doubt_uninstall(context, object, finding);
    } else if was_destroyed {
        finding.has_happened = true;
        drop_ways_to_keep(context, object, finding);
    } else if waited_for_delete(context, address) {
        finding.details.insert(0, "The apply has sent the delete already, and that cannot be taken back.".into());
        // With its block back, the plan would be clean while the object goes on terminating.
        finding.fixes.retain(|fix| fix.id != "restore");
        drop_ways_to_keep(context, object, finding);
    } else if object.family != Family::Other && delete_of(context, address).is_some_and(|it| it.is_waiting) {
        // It can also be waiting for a provisioner, a chart's hook or the network.
        finding.detail(MAY_BE_SENT);
    }
}

fn drop_ways_to_keep(context: &Context, object: &Object, finding: &mut Finding) {
    finding.fixes.retain(|fix| !MOOT_FIXES.split(' ').any(|id| id == fix.id));
    finding.dead_ends.retain(|it| it.id != "removed-block");
    // These also keep the next object, if one was made.
    if !context.run.log.has_written(&object.address()) {
        finding.fixes.retain(|fix| !["ignore-changes", "earlier-release"].contains(&fix.id));
    }
    if object.holds_data() {
        let sentence = "No edit brings back what it held. That takes a backup, or a volume with `Retain`.";
        finding.details.insert(0, sentence.into());
    }
}

fn delete_of<'c>(context: &'c Context, address: &Address) -> Option<&'c Operation> {
    context.run.log.operation_on(address).filter(|it| it.activity == Activity::Destroying)
}

/// A deadline with words before it ran out on the way, as at a webhook or a rate limiter.
fn waited_for_delete(context: &Context, address: &Address) -> bool {
    let has_waited = |Failure { message, .. }: &Failure| {
        message.is_only("context deadline exceeded") || message.says_any(&AFTER_DELETE)
    };
    delete_of(context, address).is_some() && context.failures_about(Some(address)).any(has_waited)
}

/// Helm provider 3 takes a release that it cannot look up for one that is gone. See `Delete` in its
/// `resource_helm_release.go`.
fn may_only_be_forgotten(context: &Context, object: &Object) -> bool {
    let is_cut_off = |it: &Failure| {
        let is_of_cluster = it.is_error() && it.concern == Concern::Kubernetes;
        is_of_cluster && (it.speaker == Speaker::Transport || it.message.is_only("Unauthorized"))
    };
    object.family == Family::Helm
        && object.change.action == Action::Delete
        && !context.version(helm::PROVIDER).is_before(helm::FRAMEWORK)
        && context.failures.iter().take(MAX_SEARCHED_ERRORS).any(is_cut_off)
}

fn doubt_uninstall(context: &Context, object: &Object, finding: &mut Finding) {
    finding.undecided(
        "The log calls it destroyed, but this run lost its way to the cluster. If that came first, Helm provider 3 \
         only dropped the release from the state, and it goes on running. If not, only a backup has what it held.",
    );
    let namespace = object.stored_identity.namespace.to_write_or_default();
    finding.check = Some(Check::run(["helm", "list", "--all", "-n", namespace], "to see whether it is still there"));
    let import = ["import", &object.address().text, &object.family.adapter().import_id(&object.stored_identity)];
    finding.fixes.clear();
    finding.dead_ends.clear();
    finding.fix("import", "If it is, import it, to keep it or to destroy it again", [context.terraform(&import)]);
}
