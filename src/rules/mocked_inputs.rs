//! A plan that Terragrunt made with `mock_outputs` can replace or destroy what the real values would keep.

use super::Context;
use crate::finding::{Finding, Outcome};

pub(super) fn correct(context: &Context, finding: &mut Finding) {
    let is_planned_loss = matches!(finding.outcome, Outcome::Destroyed | Outcome::Replaced) && !finding.has_happened;
    if !is_planned_loss || !context.has_mocked_inputs {
        return;
    }
    finding.details.insert(0, "Terragrunt gave this unit mock outputs, which may be all that differs.".into());
    let title = "Before you edit anything, plan again with the real outputs of the dependency";
    finding.fix("real-outputs", title, []);
    finding.put_fix_first("real-outputs");
}
