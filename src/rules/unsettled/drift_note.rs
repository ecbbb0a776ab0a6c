//! Terraform lists what its refresh found above the plan. That is a report: only the plan below it acts.
//!
//! Source: `renderHumanDiffDrift` in `internal/command/jsonformat/plan.go` of hashicorp/terraform.

use crate::diff::{Delta, deltas, is_empty, owner_of};
use crate::finding::Doubt;
use crate::plan::Change;
use crate::rules::prelude::*;
use crate::rules::{unseen, vanished};

pub(crate) const RULE: Rule = Rule { on_drift: Some(explain), ..rule!("drift-note", Scope::Any) };

/// What the server counts up or reports by itself.
const BOOKKEEPING: [&str; 7] = [
    "resource_version",
    "resourceVersion",
    "generation",
    "status",
    "managedFields",
    "yaml_incluster",
    "live_manifest_incluster",
];

fn explain(context: &Context, drift: &Change) -> Finding {
    if drift.action == Action::Delete {
        let mut finding = Finding::new(Outcome::Fine, format!("Terraform notes that it no longer finds {RESOURCE}."));
        finding.cite(drift.line, "has been deleted", "a report, and no action");
        vanished::explain(context, &drift.resource_type, true, &mut finding);
        return finding;
    }
    let changes = deltas(&drift.before, &drift.after);
    let is_noise = |change: &Delta| {
        is_empty(change.before) && is_empty(change.after) || change.path.keys().any(|key| BOOKKEEPING.contains(&key))
    };
    let is_harmless = !changes.is_empty() && changes.iter().all(is_noise);
    let telling = changes.iter().filter(|change| is_harmless || !is_noise(change));
    let paths: Vec<Path> = telling.take(MAX_PER_RULE).map(|it| it.path.without_block_indexes()).collect();
    let what = if paths.is_empty() { RESOURCE.into() } else { format!("{} of {RESOURCE}", listed(&paths)) };
    let writer = changes.iter().find_map(|change| owner_of(change.path.last_key()?));
    let summary = if is_harmless {
        format!(
            "Terraform notes that {what} changed outside of it. That is harmless: an empty value or the server's own bookkeeping."
        )
    } else {
        let writer = writer.map_or("such as a controller".into(), |name| format!("likely {name}"));
        format!("Terraform notes that something outside of it, {writer}, changed {what}.")
    };
    let mut finding = Finding::new(Outcome::Fine, summary);
    finding.blame(paths);
    finding.cite_header(drift, "changed outside of Terraform", "a report, and no action");
    if drift.cut {
        finding.doubt(Doubt::CutDiff);
    }
    finding.detail("Terraform 1.2 and later print such a note only where it affects the plan.");
    if !context.run.has_whole_plan {
        finding.unproven("The paste lacks the plan below the note, which says whether Terraform will undo it.");
    }
    let title = "Record it in the state, which changes nothing in the cluster";
    // That would also record the loss of an object which the provider only could not read.
    if !context.has_any_disappearance() {
        finding.fix("refresh-only", title, [context.terraform(&["apply", "-refresh-only"])]);
    }
    if !is_harmless {
        let title = "If the plan then undoes it and a controller owns it, list it in `ignore_changes`, or for a manifest in \
                     `computed_fields`";
        finding.fix("leave-to-controller", title, []);
    }
    let is_in_spec = changes.iter().any(|change| !is_noise(change) && change.path.keys().nth(1) == Some("spec"));
    if is_in_spec && !context.run.has_whole_plan && Family::of(&drift.resource_type) == Family::Manifest {
        finding.detail("If the plan below replaces it, that change of `spec` is the first suspect.");
        unseen::offer_update_in_place(context, &drift.resource_type, &mut finding);
    }
    if let Some(writer) = writer.filter(|_| changes.iter().any(|it| it.path.first_key() == Some("data"))) {
        let title =
            format!("An apply would overwrite the `data` from {writer}. Let only one of the two manage this object");
        finding.fix("one-owner", title, []);
        finding.put_fix_first("one-owner");
    }
    finding
}
