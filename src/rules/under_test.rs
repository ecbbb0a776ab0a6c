//! `terraform test` destroys all that its state holds when it ends, so it must not take over what was there before.
//!
//! Source: `internal/moduletest` in hashicorp/terraform.

use super::Context;
use crate::finding::{Edit, Finding, Fix};

/// The fixes that take an object over in words, or through an argument.
const ADOPTING: [&str; 3] = ["import", "adopt", "take-ownership"];

pub(super) fn correct(context: &Context, finding: &mut Finding) {
    let adopts =
        |fix: &Fix| ADOPTING.contains(&fix.id) || fix.edits.iter().any(|edit| matches!(edit, Edit::Import { .. }));
    if !context.run.is_test || !finding.fixes.iter().any(adopts) {
        return;
    }
    finding.fixes.retain(|fix| !adopts(fix) && fix.id != "rename");
    let warning = "This is a test, which starts with an empty state and destroys all that it holds at the end. Do not \
                   import the object or take it over: the test would delete it.";
    finding.details.insert(0, warning.into());
    finding.fix("rename", "Give the test names, a namespace or a cluster of its own, through its `variables`", []);
    finding.put_fix_first("rename");
}
