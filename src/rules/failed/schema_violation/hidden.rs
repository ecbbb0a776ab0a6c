//! Updates that clash with a value that the plan does not show.
//!
//! Source: `pkg/apis/{apps,rbac}/validation` in kubernetes/kubernetes.

use crate::provider::Identity;
use crate::rules::prelude::*;
use crate::rules::suspects;

/// The labels that nearly every selector has. Others, such as a version, change all the time.
const SELECTING_LABELS: [&str; 5] = ["app", "name", "k8s-app", "app.kubernetes.io/name", "app.kubernetes.io/instance"];
const SELECTING_KINDS: [&str; 3] = ["Deployment", "StatefulSet", "DaemonSet"];

/// The provider compares subjects by position, and keeps a computed API group where it was.
pub(super) fn inherited_group(object: &Object) -> Option<Finding> {
    let (sides, list, group) = match object.family {
        Family::Typed => ([object.stored, object.desired], "subject", "api_group"),
        Family::Manifest => ([object.live, object.planned], "subjects", "apiGroup"),
        _ => return None,
    };
    let is_computed_anew = |new: &Value| object.family == Family::Manifest && new.get(group).is_unknown();
    let takes_place = |(old, new): &(&Value, &Value)| {
        let was_person = old.get("kind").is("User") || old.get("kind").is("Group");
        was_person && new.get("kind").is("ServiceAccount") && !new.get(group).is("") && !is_computed_anew(new)
    };
    let [old, new] = sides.map(|side| side.get(list).items());
    let (_, subject) = old.iter().zip(new).find(takes_place).filter(|_| object.is_update())?;
    let summary = format!(
        "The server will reject {RESOURCE}, because a `ServiceAccount` takes the place of a user or a group, and keeps \
         their API group."
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.cite_value(&Path::parse(list).child("kind"), subject.get("kind"), "its API group stays");
    finding.unproven("The server filled that group in, and the provider keeps it at its place in the list.");
    let title = "Change the subjects once by hand, with `kubectl edit`. Or apply with `-replace`, which takes the \
                 access away for a moment";
    finding.fix("change-by-hand", title, []);
    Some(finding)
}

/// A text plan hides a selector that stays as it is.
pub(super) fn label_of_selector(object: &Object) -> Option<Finding> {
    let is_workload = SELECTING_KINDS.iter().any(|kind| object.identity.is_kind(kind));
    let is_selecting = |it: &&Difference| {
        let label =
            it.path.last().and_then(Step::key).filter(|_| it.path.within("spec.template.metadata.labels").is_some());
        !it.before.is_unset() && !it.after.is_unknown() && label.is_some_and(|key| SELECTING_LABELS.contains(&key))
    };
    let may_clash = is_workload && object.is_update() && object.desired.dig("spec.selector").is_not_shown();
    let change = object.differences.intended().find(is_selecting).filter(|_| may_clash)?;
    let summary = format!("The server will reject {RESOURCE}, if its selector has the label that changes on its pods.");
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.cite_changes([change]);
    finding.blame([object.public_path(&change.path)]);
    finding.undecided("The plan hides the selector, which stays as it is.");
    finding.check = Some(Check::run(object.kubectl_get(&[]), "to see the selector"));
    finding.fix(
        "keep-label",
        "Keep that label, and add your new one under another key. A new selector needs a new object",
        [],
    );
    Some(finding)
}

/// Server-side apply removes only what it had set, and the server filled in `rollingUpdate` itself.
pub(super) fn leftover_rolling_update(object: &Object) -> Option<Finding> {
    let applies_on_server = object.applies_on_server();
    let [old, new] = [object.stored, object.desired].map(|side| side.dig("spec.strategy"));
    let is_filled_in = if object.has_live_copy() {
        // `kubernetes_manifest` sends back whichever of the two the server has filled in.
        let lacks_one = ["maxSurge", "maxUnavailable"].iter().any(|key| old.get("rollingUpdate").get(key).is_unset());
        lacks_one && object.live.dig("spec.strategy.type").is("RollingUpdate")
    } else {
        old.get("rollingUpdate").is_unset()
    };
    let turns = new.get("type").is("Recreate") && !old.get("type").is("Recreate") && is_filled_in;
    let may_be_deployment = object.may_be_kind("Deployment");
    let change = object.differences.intended().find(|it| it.path.within("spec.strategy").is_some());
    let change =
        change.filter(|_| applies_on_server != Some(false) && turns && may_be_deployment && object.is_update())?;
    let condition = if applies_on_server.is_none() { " if it has `server_side_apply = true`" } else { "" };
    let summary = format!(
        "The server will reject {RESOURCE}{condition}, because `Recreate` clashes with the `rollingUpdate` that it \
         filled in."
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.cite_changes([change]);
    finding.blame([Path::parse("spec.strategy.rollingUpdate")]);
    finding.unproven("That holds unless the live object has `Recreate` already.");
    if applies_on_server.is_none() {
        finding.undecided("The plan hides that argument. Without it, which is the default, the apply works.");
    }
    let patch = r#"{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}"#;
    offer_to_patch_strategy("deployment", &object.identity, patch, &mut finding);
    Some(finding)
}

/// The server gives a StatefulSet without a strategy a `rollingUpdate`, which no provider takes out again.
pub(super) fn leftover_partition(object: &Object) -> Option<Finding> {
    let is_added = |it: &&Difference| {
        let is_strategy = it.path.is("spec.updateStrategy") || it.path.is("spec.update_strategy");
        is_strategy && it.kind == DeltaKind::Added && it.after.dig("type").is("OnDelete")
    };
    let is_stateful_set = object.is_builtin_kind("StatefulSet");
    let change = object.differences.intended().find(is_added).filter(|_| is_stateful_set && object.is_update())?;
    let summary = format!(
        "The server will reject {RESOURCE}, because `OnDelete` clashes with the `rollingUpdate` that it filled in."
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.cite_changes([change]);
    finding.blame([Path::parse("spec.updateStrategy.rollingUpdate")]);
    finding.unproven("That holds unless the live object has `OnDelete` already.");
    let patch = r#"{"spec":{"updateStrategy":{"type":"OnDelete","rollingUpdate":null}}}"#;
    offer_to_patch_strategy("statefulset", &object.named_identity(), patch, &mut finding);
    Some(finding)
}

fn offer_to_patch_strategy(kind: &str, identity: &Identity, patch: &str, finding: &mut Finding) {
    let namespace = identity.namespace.to_write_or_default();
    let command = ["kubectl", "patch", kind, identity.name_to_write(), "-n", namespace, "-p", patch];
    finding.fix("change-by-hand", "Change the strategy once by hand, then apply", [Edit::run(command)]);
}

/// A text plan hides the containers that stay as they are, with their mounts.
pub(super) fn mounted_volume(context: &Context, object: &Object) -> Option<Finding> {
    let (volumes, containers) = match object.family {
        Family::Typed => ("spec.template.spec.volume", "spec.template.spec.container"),
        _ => ("spec.template.spec.volumes", "spec.template.spec.containers"),
    };
    let is_volume = |it: &&Difference| {
        // A volume that is injected, or comes back, is not the user's.
        it.path.is(volumes) && it.kind == DeltaKind::Removed && !suspects::is_injected(it) && !context.recurs(object)
    };
    let is_mount = |it: &Difference| it.path.keys().any(|key| matches!(key, "volume_mount" | "volumeMounts"));
    let may_be_mounted = object.desired.dig(containers).is_not_shown() && !object.differences.intended().any(is_mount);
    let change = object.differences.intended().find(is_volume).filter(|_| object.is_update() && may_be_mounted)?;
    let name = code(change.before.get("name").text()?);
    let summary = format!("The server will reject {RESOURCE}, if a container still mounts the volume {name}.");
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.cite_changes([change]);
    finding.blame([object.public_path(&change.path)]);
    finding.undecided("No mount is removed with it, and the plan hides the containers.");
    finding.check = Some(Check::JsonPlan);
    finding.fix("remove-mount", "Take its mounts out too", []);
    Some(finding)
}
