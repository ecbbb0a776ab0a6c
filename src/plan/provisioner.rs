//! The error of a provisioner often says only that its command failed. What the command said stands in the log above it.

use super::{Address, Diagnostic, Run, kubectl_answer};
use crate::paste::Line;

const MAX_PROVISIONERS: usize = 20;
const MAX_SEARCHED_LINES: usize = 5_000;
const MAX_QUOTED_LINES: usize = 5;

/// What a command says of its own set-up. The same words from a provider have another cause.
const OWN_FAULTS: [&str; 4] = ["localhost:8080", "provide credentials", "You must be logged in", "Invalid choice: "];

/// For each failed provisioner of `run`, the last known error among the lines at `indexes`, if its own lacks it.
pub(super) fn errors(lines: &[Line], indexes: &[usize], run: &Run) -> Vec<Diagnostic> {
    let last_error = |failed: &Diagnostic| {
        let mut logged = indexes.iter().rev().take(MAX_SEARCHED_LINES);
        logged.find_map(|&index| logged_error(lines[index].trimmed(), index as u32 + 1, failed))
    };
    let mut found: Vec<_> =
        run.diagnostics.iter().filter(|it| is_failure(it)).take(MAX_PROVISIONERS).filter_map(last_error).collect();
    found.dedup_by_key(|error| error.line_range());
    found
}

/// Lets the error of each failed provisioner quote its last lines in the log. Only `local-exec` repeats them itself.
pub(super) fn add_last_output(lines: &[Line], indexes: &[usize], run: &mut Run) {
    let lacks_output = |it: &&mut Diagnostic| is_failure(it) && !it.text.contains(" Output:");
    for failed in run.diagnostics.iter_mut().filter(lacks_output).take(MAX_PROVISIONERS) {
        let start = *failed.line_range().start() as usize;
        let above = indexes.iter().rev().take(MAX_SEARCHED_LINES).filter(|&&index| index + 1 < start);
        let logged = above.filter(|&&index| output_of(lines[index].trimmed(), failed).is_some());
        let last: Vec<usize> = logged.take(MAX_QUOTED_LINES).copied().collect();
        let numbered = last.into_iter().rev().map(|index| (index as u32 + 1, lines[index].text.trim_end().into()));
        failed.lines.splice(..0, numbered);
    }
}

/// The address, and what follows it with and without its label, if the line is of the provisioner that `failed`.
fn output_of<'l>(line: &'l str, failed: &Diagnostic) -> Option<(Address, &'l str, &'l str)> {
    let (address, labelled) = Address::read(line)?;
    let output = labelled.strip_prefix(" (remote-exec): ").or_else(|| labelled.strip_prefix(" (local-exec): "))?;
    failed.address.as_ref().is_none_or(|it| it.text == address.text).then_some((address, labelled, output))
}

/// Terraform before 0.15 gives it no title of its own.
fn is_failure(diagnostic: &Diagnostic) -> bool {
    let title = diagnostic.title();
    title.ends_with("-exec provisioner error")
        || title.starts_with("Error running command '")
        || diagnostic.text.contains("error executing \"")
}

fn logged_error(line: &str, number: u32, failed: &Diagnostic) -> Option<Diagnostic> {
    let (address, labelled, output) = output_of(line, failed)?;
    if failed.text.contains(output) {
        return None;
    }
    let text = if OWN_FAULTS.iter().any(|words| output.contains(words)) {
        labelled.trim_start()
    } else if kubectl_answer::starts_error(output) || output.starts_with("error: timed out waiting") {
        output
    } else {
        return None;
    };
    let mut found = Diagnostic::new(true, vec![(number, text.into())]);
    (found.address, found.has_location) = (Some(address), true);
    Some(found)
}
