//! The server counts the edits of a DaemonSet's pod template in an annotation. The provider plans the annotations as
//! unknown only when yours change, so it has promised the old count.
//!
//! Source: `pkg/registry/apps/daemonset/strategy.go` in kubernetes/kubernetes.

use crate::rules::prelude::*;
use crate::schema::builtin;

pub(super) const GENERATION: &str = "deprecated.daemonset.template.generation";

pub(super) fn predict(object: &Object) -> Option<Finding> {
    let is_daemon_set = object.is_builtin_kind("DaemonSet");
    let keeps_annotations = !object.planned.dig("metadata.annotations").is_unknown();
    if object.family != Family::Manifest || !object.is_update() || !is_daemon_set || !keeps_annotations {
        return None;
    }
    // The server does not count an edit after which it stores the same.
    let changes_pods = |it: &&Difference| {
        let is_blank = it.kind == DeltaKind::Added && builtin::is_dropped(&it.path, it.after);
        let is_same = it.kind == DeltaKind::SameQuantity || is_blank;
        it.path.within("spec.template").is_some() && !is_same
    };
    let edits = Vec::from_iter(object.differences.intended().filter(changes_pods));
    let edit = *edits.first()?;
    let summary = format!(
        "Applying {RESOURCE} will work, and end in an \"inconsistent result\" error, because the server counts each edit \
         of a DaemonSet's pods in an annotation."
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.cite_changes([edit]);
    finding.rests_on_kind(object);
    if edits.iter().all(|it| it.before.is_unset() && !it.after.is_container() || it.after.is_unset()) {
        finding.unproven("That does not hold if the edit only adds or removes what is the server's default anyway.");
    }
    finding.blame([Path::parse("metadata.annotations").child(GENERATION)]);
    advise(&mut finding);
    Some(finding)
}

pub(super) fn explain(incident: &Incident, path: &Path) -> Finding {
    let summary = format!(
        "Applying {RESOURCE} worked, but the server counts each edit of a DaemonSet's pods in {}. Terraform reports that \
         as an error.",
        code(GENERATION)
    );
    let mut finding = incident.finding("new value", summary);
    finding.is_of_update = true;
    finding.blame([path.clone()]);
    advise(&mut finding);
    finding
}

fn advise(finding: &mut Finding) {
    finding
        .detail("The change is made all the same, and the next plan is clean. The error returns with the next edit.");
    let title = "Give the DaemonSet an annotation of your own that changes with its pods, such as \
                 `sha1(jsonencode(local.template))`";
    finding.fix("changing-annotation", title, []);
    finding.fix("other-resource", "Or manage it with `kubectl_manifest` or a typed resource", []);
    let why = "The provider plans a computed field as unknown only when your own value of it changes.";
    finding.dead_end("computed-fields", "The annotation in `computed_fields`", why);
}
