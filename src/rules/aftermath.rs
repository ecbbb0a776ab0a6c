//! Adds to the finding of an error what the failed apply has left behind, whatever its cause was.
//!
//! Source: the update functions of `kubectl_manifest` and `kubernetes_secret_v1`, the create of `helm_release`, and
//! `manifest/provider/apply.go` of the kubernetes provider. For the taint, `maybeTainted` in hashicorp/terraform.

use super::{Context, Incident};
use crate::failure::Statement;
use crate::finding::Finding;
use crate::plan::Activity;
use crate::provider::{Family, kubectl, typed};
use crate::value::Path;

pub(super) fn add(context: &Context, incident: &Incident, finding: &mut Finding) {
    if left_install_hook_undone(incident) {
        finding.detail("If you keep this release, the next apply is an upgrade, which does not run that hook again.");
    }
    if saved_unsent_yaml(context, incident) {
        warn_of_lost_edit(context, incident, finding);
    } else if saved_unsent_revision(incident) {
        finding.detail(
            "If you raised the revision of a write-only value, the provider has saved that all the same, and the \
             Secret keeps the old value. Raise it once more before you apply.",
        );
    } else if left_object_behind(incident) {
        offer_import(context, incident, finding);
    } else if left_taint(incident) && !finding.is_of_update {
        warn_of_taint(context, incident, finding);
    } else if left_failed_install(context, incident) {
        finding.detail(
            "If this was the first install, Helm keeps it as failed and the state lacks it, so the next apply finds \
             its name taken. Import it first. An uninstall deletes each object of the chart, also one that was there \
             before.",
        );
    }
}

fn left_install_hook_undone(incident: &Incident) -> bool {
    incident.message.says_any(&["failed pre-install", "failed post-install"]) && !incident.message.says("uninstalled")
}

fn saved_unsent_yaml(context: &Context, incident: &Incident) -> bool {
    let is_create = incident.message.says("error when creating");
    let may_be_update = incident.activity().map_or(!is_create, |activity| activity == Activity::Modifying);
    incident.is_from(Family::Kubectl)
        && may_be_update
        && (incident.message.says_any(&kubectl::FAILED_WRITE) || incident.message.sent_patch().is_some())
        && context.version(kubectl::PROVIDER).may_be_before(kubectl::FRAMEWORK)
}

/// A create is an apply too, so it sends the YAML to the object that is there.
fn warn_of_lost_edit(context: &Context, incident: &Incident, finding: &mut Finding) {
    let warning = format!(
        "The provider has saved the new YAML all the same, so the next plan can say `No changes` with your edit never \
         sent. Unless your fix edits or replaces the resource, take it out with `{} state rm` before you apply: the \
         create then patches the live object.",
        context.versions().program()
    );
    if incident.activity().is_none() && !incident.diagnostic.text.contains("error when applying patch") {
        return finding.dead_end("only-apply", "Only applying again, if this was an update", warning);
    }
    finding.detail(warning);
    let only_apply = [context.terraform(&["apply"])];
    for fix in finding.fixes.iter_mut().filter(|fix| fix.edits == only_apply) {
        fix.edits.insert(0, context.terraform(&["state", "rm", &incident.address().text]));
    }
}

/// A refresh cannot read a write-only value back, so nothing shows later that it was not sent.
fn saved_unsent_revision(incident: &Incident) -> bool {
    let is_revision = |path: &Path| typed::SECRET_REVISIONS.iter().any(|name| path.is(name));
    let in_plan = incident.planned.map(|object| object.differences.intended().any(|it| is_revision(&it.path)));
    let in_block = || incident.block.map(|block| typed::SECRET_REVISIONS.iter().any(|name| block.has_argument(name)));
    incident.message.says("Failed to update secret") && in_plan.or_else(in_block).unwrap_or(true)
}

/// The provider saves the state after a wait that timed out, and not after one that failed in another way.
fn left_object_behind(incident: &Incident) -> bool {
    incident.is_from(Family::Manifest)
        && incident.message.title().starts_with("Error waiting for operation to complete")
        && !incident.message.says_any(&["\" not found", "resource was deleted"])
        && incident.may_be_create()
}

fn offer_import(context: &Context, incident: &Incident, finding: &mut Finding) {
    let import = context.import(incident.address(), incident.import_id());
    let title = "If this was a create, the object is in the cluster and the state lacks it. After your edit, import it";
    finding.fix("import", title, [import]);
}

/// Terraform saves what a create returned, and taints it if that is not what was planned.
fn left_taint(incident: &Incident) -> bool {
    let is_other_result = incident.statement.inconsistent_result().is_some()
        || matches!(incident.statement, Statement::ShapeMismatch(_)) && incident.message.says("after apply");
    is_other_result && incident.may_be_create()
}

fn warn_of_taint(context: &Context, incident: &Incident, finding: &mut Finding) {
    finding.detail(
        "If this was a create, the object is now tainted. Unless you `untaint` it, the next plan replaces it. After \
         an update, leave that command out.",
    );
    // Of other providers it is not known that the object can stay, and a fix for another shape only looks.
    let can_stay = incident.is_from(Family::Manifest) || incident.is_from(Family::Helm);
    if !can_stay || incident.statement.inconsistent_result().is_none() {
        return;
    }
    for fix in &mut finding.fixes {
        // One step would make a fix in words look complete.
        if fix.edits.is_empty() {
            fix.title += ". After a create, `untaint` it too";
        } else {
            fix.edits.push(context.terraform(&["untaint", &incident.address().text]));
        }
    }
}

/// Only provider 3 has this title. The warning that it prints beside it has a finding of its own.
fn left_failed_install(context: &Context, incident: &Incident) -> bool {
    let has_warning = || context.failures_about(incident.failure.address).any(|it| !it.is_error());
    incident.message.title().starts_with("Helm release error") && !has_warning()
}
