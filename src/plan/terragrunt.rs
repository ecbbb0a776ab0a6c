//! What Terragrunt says itself, between the output of its units. None of it starts with `Error:`.
//!
//! Source: the logs of Terragrunt 0.67 and 1.0.

use super::Diagnostic;
use crate::paste::Line;

/// Terragrunt has planned with made-up inputs.
pub(crate) const MOCKED: &str = "has no outputs, but mock outputs provided";

/// Each is said of a unit that Terraform did not run in, or of the whole stack.
const FAILURES: [&str; 5] = [
    " has finished with an error: ",
    " but detected no outputs",
    ") exited with non-zero exit code ",
    "Error running hook ",
    "Run failed: ",
];
/// With `-detailed-exitcode`, a plan that has changes ends like this.
const ONLY_CHANGES: &str = "exit status 2";
/// The summary of a stack has its errors on the lines below.
const MAX_SUMMARY_LINES: usize = 8;

/// The first line at `indexes` that tells of mock outputs.
pub(super) fn mock_warning(lines: &[Line], indexes: &[usize]) -> Option<Diagnostic> {
    let index = *indexes.iter().find(|&&index| lines[index].text.contains(MOCKED))?;
    Some(Diagnostic::new(false, vec![(index as u32 + 1, lines[index].trimmed().into())]))
}

/// The first line at `indexes` that tells of a failure.
pub(super) fn error(lines: &[Line], indexes: &[usize]) -> Option<Diagnostic> {
    let is_failure = |index: &usize| FAILURES.iter().any(|words| lines[*index].text.contains(words));
    let index = indexes.iter().copied().find(is_failure)?;
    let mut below = (index..lines.len()).take(MAX_SUMMARY_LINES);
    if below.clone().any(|index| lines[index].trimmed().ends_with(ONLY_CHANGES)) {
        return None;
    }
    let has_list = lines[index].trimmed().ends_with("occurred:");
    let first_item = below.find(|&index| has_list && lines[index].trimmed().starts_with("* "));
    let own = [index].into_iter().chain(first_item);
    Some(Diagnostic::new(true, own.map(|index| (index as u32 + 1, lines[index].trimmed().into())).collect()))
}
