//! The state holds every field that the schema had at the last apply. Before 2.13.0 the provider failed on one
//! that the schema has since lost, and it still fails on one that has another type now.
//!
//! Source: `manifest/morph/morph.go` in hashicorp/terraform-provider-kubernetes.

use crate::provider::manifest::{DROPS_STALE_FIELDS, MARKS_IMPORTS, PROVIDER};
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule { on_error: Some(error), ..rule!("stale-state-field", Scope::MANIFEST) };

/// Fields that Kubernetes removed from `ObjectMeta`, with the release.
const REMOVED_METADATA: [(&str, &str); 2] = [("metadata.clusterName", "1.25"), ("metadata.initializers", "1.16")];

fn error(context: &Context, incident: &Incident) -> Vec<Finding> {
    match &incident.statement {
        Statement::LostField { path, is_fatal } => vec![lost(context, incident, path, *is_fatal)],
        Statement::RetypedField(path) => vec![retyped(context, incident, path)],
        _ => Vec::new(),
    }
}

fn retyped(context: &Context, incident: &Incident, path: &Path) -> Finding {
    let field = code(path);
    let summary = format!("The state of {RESOURCE} holds {field} in another type than the cluster's schema has now.");
    let mut finding = incident.finding("attribute", summary);
    finding.blame([path.clone()]);
    finding.detail("An upgrade of the CRD does that, or another `apiVersion`. The provider fails on the state.");
    if incident.message.says("from prior state") {
        finding.unproven("That goes by the two types in the message.");
    }
    finding.link(format!("the schema changed {field}"));
    finding.link("the state has the old type");
    let title =
        "If the live object or your manifest has that field in its old type, correct that. Then import it again";
    finding.fix("import-again", title, context.import_again(&incident.address(), &incident.import_id()));
    finding
}

fn lost(context: &Context, incident: &Incident, path: &Path, is_fatal: bool) -> Finding {
    let removed_in = REMOVED_METADATA.iter().find(|(keys, _)| path.ends_in(keys)).map(|(_, release)| release);
    let (field, words) = (code(path), path.last_key().unwrap_or_default());
    let stale = format!("The state of {RESOURCE} holds {field}, which the cluster's schema has lost");
    let mut finding = match (is_fatal, removed_in) {
        (false, _) => incident.finding(words, format!("{stale}. This provider drops it by itself.")),
        (true, Some(_)) => incident.finding(words, format!("{stale}, and this provider cannot drop it.")),
        (true, None) => in_state_or_manifest(context, incident, path),
    };
    finding.blame([path.clone()]);
    if let Some(release) = removed_in {
        finding.detail(format!(
            "Kubernetes {release} removed that field. The provider had stored it as null, so it is not in your \
             manifest."
        ));
    }
    finding.link(format!("the schema lost {field}"));
    finding.link("the state still has it");
    if is_fatal {
        advise(context, incident, &mut finding);
    } else if is_refused_too(context, incident) {
        finding.unproven("The error beside it is likely about the same field, in your manifest.");
        finding.fix(
            "correct-name",
            format!("If your manifest still sets {field}, take it out or give it its new name"),
            [],
        );
    } else {
        let title = format!("Nothing to change: from provider {DROPS_STALE_FIELDS} on, the next apply clears it");
        finding.fix("apply", title, [context.terraform(&["apply"])]);
    }
    finding
}

fn is_refused_too(context: &Context, incident: &Incident) -> bool {
    context.failures_about(incident.failure.address).any(|it| it.message.says("Manifest configuration incompatible"))
}

/// Old providers print the same error for a misspelt key.
fn in_state_or_manifest(context: &Context, incident: &Incident, path: &Path) -> Finding {
    let key = path.last_key().unwrap_or_default();
    let summary = format!("The schema of {RESOURCE} lacks {}, and this provider cannot drop it.", code(path));
    let mut finding = incident.finding(key, summary);
    let show_state = ["state", "show", &incident.address().text];
    let check = context.check_with_terraform(&show_state, "and look for the field under `object`");
    let mut causes =
        ["it is in the state, from an older release of the CRD.", "it is in your manifest, perhaps misspelt."];
    match incident.block.map(|block| block.find(key).is_some()) {
        Some(true) => causes.reverse(),
        Some(false) => {}
        None => finding.undecided("The paste shows neither the manifest nor the state."),
    }
    finding.several_causes(causes, check);
    finding.fix("correct-name", "If your manifest has that key, correct or remove it", []);
    finding
}

fn advise(context: &Context, incident: &Incident, finding: &mut Finding) {
    finding.link("the plan fails");
    let version = context.version(PROVIDER);
    if version.may_be_before(DROPS_STALE_FIELDS) {
        let title = format!("Require provider {DROPS_STALE_FIELDS} or later, which drops the field");
        finding.fix("upgrade-provider", title, context.require(PROVIDER, DROPS_STALE_FIELDS));
    }
    if !version.is_before(MARKS_IMPORTS) {
        let title = format!(
            "Or import it again, on provider {MARKS_IMPORTS} or later only: an older one then plans a replacement"
        );
        finding.fix("import-again", title, context.import_again(&incident.address(), &incident.import_id()));
    }
    finding.dead_end("delete-object", "Deleting the live object", "It is healthy. Only the state is out of date.");
}
