//! Predicts the refusal for an object of a chart, where the plan shows what that renders.
//!
//! Source: as for the rule.

use crate::rules::prelude::*;
use crate::rules::rendered::{self, Rendered};
use crate::schema::builtin;

pub(super) fn predict(release: &Object) -> Vec<Finding> {
    let mut findings: Vec<Finding> = Vec::new();
    for (change, object, within) in rendered::differences(release) {
        let Some(field) = object.kind.immutable().find_map(|keys| within.within(keys)) else { continue };
        if !is_other_value(change, &within, &field) {
            continue;
        }
        let finding = explain(release, change, &object, field);
        if findings.len() < MAX_PER_RULE && findings.iter().all(|told| told.summary != finding.summary) {
            findings.push(finding);
        }
    }
    findings
}

/// A field that is only written or left out may be the server's default, or one that can be set once.
fn is_other_value(change: &Difference, within: &Path, field: &Path) -> bool {
    let is_blank = |value: &Value| value.is_unset() || builtin::is_as_if_unset(within, value);
    match change.kind {
        DeltaKind::Changed => !change.before.is("") && !change.after.is_not_shown(),
        DeltaKind::Added | DeltaKind::Removed => {
            within != field && !(is_blank(change.before) && is_blank(change.after))
        }
        _ => false,
    }
}

fn explain(release: &Object, change: &Difference, object: &Rendered, field: Path) -> Finding {
    let summary = format!(
        "The server will reject the upgrade of {RESOURCE}, because {} of {} cannot be changed.",
        code(&field),
        object.describe()
    );
    let mut finding = Finding::about(release, Outcome::WillFail, summary);
    finding.cite_differences([change], "changes an immutable field");
    finding.unproven("That holds if the live object is as the last revision left it.");
    finding.blame([field]);
    finding.fix("revert", "Find the value or the chart's release that changes it, and keep the old one", []);
    finding.fix("new-object", "If it must change, the object has to be made anew. Read the chart's upgrade notes", []);
    finding
}
