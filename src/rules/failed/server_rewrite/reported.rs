//! The "inconsistent result" errors that a rewrite ends in.
//!
//! Source: `internal/plans/objchange/compatible.go` in hashicorp/terraform.

use super::{Basis, Rewrite, daemon_set, describe_all, in_one_order, offer_stored_forms};
use crate::diff::owner_of;
use crate::failure::Inconsistency;
use crate::plan::Activity;
use crate::provider::manifest;
use crate::rules::prelude::*;
use crate::value::{Data, pattern};

pub(super) fn check(context: &Context, incident: &Incident) -> Vec<Finding> {
    let is_ours = incident.is_from(Family::Manifest) && incident.exposed_metadata().is_none();
    let names_field = |found: &&Inconsistency| is_ours && !found.path.is_empty();
    let Some(found) = incident.statement.inconsistent_result().filter(names_field) else { return Vec::new() };
    if found.path.last_key() == Some(daemon_set::GENERATION) {
        return vec![daemon_set::explain(incident, &found.path)];
    }
    let finding = if manifest::is_computed_by_default(&found.path) {
        raced_by_controller(context, incident, found)
    } else if follows_from_edit(incident, &found.path) {
        followed_edit(context, incident)
    } else if let Some(removal) = undone_removal(incident, found) {
        kept_by_other_manager(incident, removal)
    } else {
        rewritten(context, incident, found)
    };
    vec![finding]
}

/// The server keeps these in step with another field: a Service's `type`, or a pod's `serviceAccountName`.
const DERIVED: [&str; 9] = [
    "ports.nodePort",
    "spec.healthCheckNodePort",
    "spec.allocateLoadBalancerNodePorts",
    "spec.externalTrafficPolicy",
    "spec.internalTrafficPolicy",
    "spec.clusterIPs",
    "spec.ipFamilies",
    "spec.ipFamilyPolicy",
    "spec.serviceAccount",
];

/// Whether the provider planned the server's old value of a field that the manifest does not have.
fn follows_from_edit(incident: &Incident, path: &Path) -> bool {
    // A zero or an empty string is never the server's.
    let had_value = |found: &Inconsistency| {
        let rewrite = rewrite_in(found);
        !rewrite.written.is_unset() && !rewrite.is_filled_in()
    };
    let is_written = incident.planned.is_some_and(|object| object.desired.at(path).is_fully_known());
    let may_be_update = incident.activity() != Some(Activity::Creating);
    let is_derived = DERIVED.iter().any(|keys| path.ends_in(keys));
    is_derived && may_be_update && !is_written && incident.statement.inconsistent_result().is_some_and(had_value)
}

fn followed_edit(context: &Context, incident: &Incident) -> Finding {
    let summary = format!(
        "Applying {RESOURCE} worked. The server then brought a field of its own in step with your edit, which Terraform \
         reports as an error."
    );
    let mut finding = incident.finding("new value", summary);
    finding.is_of_update = true;
    finding.unproven("That holds if your manifest does not set that field. If it does, take it out.");
    finding.fix("plan-again", "Plan again: your change is in place", [context.terraform(&["plan"])]);
    finding
}

/// The key that the plan takes out of the manifest, if the error says that it is still there.
fn undone_removal<'c, 'a>(incident: &Incident<'c, 'a>, found: &Inconsistency) -> Option<&'c Difference<'a>> {
    let path = found.path.child(&incident.message.capture(pattern!(r#"new element "([^"]+)" has appeared"#))?);
    let object = incident.planned?;
    let is_edit = |it: &&Difference| it.path == path && it.kind == DeltaKind::Removed && it.origin == Origin::Edit;
    object.differences.intended().find(is_edit)
}

/// An apply only gives up its own claim on a key.
fn kept_by_other_manager(incident: &Incident, removal: &Difference) -> Finding {
    let summary = format!(
        "Applying {RESOURCE} did not remove {}, because another manager owns it too, such as whoever made an imported \
         object.",
        code(&removal.path)
    );
    let mut finding = incident.finding("new value", summary);
    finding.blame([removal.path.clone()]);
    finding.cite_differences([removal], "still in the cluster");
    finding.unproven("A webhook that adds the key on every write gives the same error.");
    finding.fix("remove-by-hand", "Take it out of the live object with `kubectl edit`", []);
    finding
}

fn raced_by_controller(context: &Context, incident: &Incident, found: &Inconsistency) -> Finding {
    let summary = format!(
        "Applying {RESOURCE} worked, but a controller changed {} before the provider read it back.",
        code(&found.path)
    );
    let mut finding = incident.finding("new value", summary);
    finding.blame([found.path.clone()]);
    finding.unproven("A webhook that sets the key on every write gives the same error, and gives it again.");
    let title = "Plan again: your change is in place. It can recur whenever the provider waits for that controller";
    finding.fix("plan-again", title, [context.terraform(&["plan"])]);
    finding.fix("no-wait", "To end it, take `wait` out, or use a typed resource or `kubectl_manifest`", []);
    finding
}

fn rewrite_in(found: &Inconsistency) -> Rewrite {
    let not_shown = || Value::new(Data::NotShown(0), 0);
    let (written, stored) = found.sides.clone().unwrap_or((not_shown(), not_shown()));
    Rewrite { path: found.path.clone(), written, stored, basis: Basis::Shown }
}

/// Terraform prints an error for each field. Those of dropped values all get the same finding, which is told once.
fn with_others_dropped(context: &Context, incident: &Incident, own: Rewrite) -> Vec<Rewrite> {
    if !own.is_dropped() || incident.address.is_none() {
        return vec![own];
    }
    let others = context.failures_about(incident.address).filter_map(|it| it.statement.inconsistent_result());
    let mut dropped = Vec::from_iter(others.map(rewrite_in).filter(Rewrite::is_dropped).chain([own]));
    in_one_order(&mut dropped);
    dropped.dedup_by(|a, b| a.path == b.path);
    dropped
}

fn rewritten(context: &Context, incident: &Incident, found: &Inconsistency) -> Finding {
    let rewrites = with_others_dropped(context, incident, rewrite_in(found));
    let paths = Vec::from_iter(rewrites.iter().map(|rewrite| rewrite.path.clone()));
    let cause = describe_all(&rewrites, &paths);
    let summary = format!("Applying {RESOURCE} worked, but {cause}. Terraform reports that as an error.");
    let mut finding = incident.finding("new value", summary);
    let is_servers_own = ["resourceVersion", "uid", "creationTimestamp", "generation", "selfLink"]
        .iter()
        .any(|key| found.path == Path::parse("metadata").child(key));
    finding.detail(match incident.message.capture(pattern!(r#"new element "([^"]+)" has appeared"#)) {
        _ if is_servers_own => "That field is the server's own, and is left over from an exported manifest.".into(),
        Some(key) => format!(
            "The live object has {}, which {} wrote.",
            code(&key),
            owner_of(&key).unwrap_or("a webhook, a controller or a person")
        ),
        None => "A webhook or the server's own defaulting does that. It is no bug to report.".to_owned(),
    });
    // The value may be the server's free choice, such as a node port, which must not be pinned.
    if rewrites[0].written.is_unset() {
        let title = "Plan again: your change is in place, and the state now has the server's value";
        finding.fix("plan-again", title, [context.terraform(&["plan"])]);
    }
    if let Some(key) = incident.message.capture(pattern!(r#"element "([^"]+)" has vanished"#)) {
        finding.fix(
            "omit-key",
            format!("Leave {} out if its value is null, since the server drops such a key", code(key)),
            [],
        );
    }
    offer_stored_forms(&rewrites, incident.address(), &mut finding);
    if found.path.first_key() == Some("data") {
        finding
            .unproven("If your manifest has `stringData`, an edit of that is the cause. Move the entries to `data`.");
    }
    let entries = paths.iter().map(|path| advice::computed_entry(incident.planned, path));
    advice::offer_computed_fields(
        &mut finding,
        incident.address(),
        &incident.list_argument("computed_fields"),
        entries,
    );
    finding.blame(paths);
    finding
}
