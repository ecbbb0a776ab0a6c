//! What Terragrunt says itself, between the output of its units. None of it starts with `Error:`.
//!
//! Source: the logs of Terragrunt 0.67 and 1.0.

use std::collections::HashSet;

use super::{Diagnostic, Run};
use crate::paste::{Line, Paste};
use crate::value::pattern;

/// Terragrunt has planned with made-up inputs.
pub(crate) const MOCKED: &str = "has no outputs, but mock outputs provided";
pub(crate) const NO_OUTPUTS: &str = " but detected no outputs";
pub(crate) const HOOK_FAILED: [&str; 2] = [") exited with non-zero exit code ", "Error running hook "];

/// A unit warns of each dependency in each run.
const MAX_WARNINGS: usize = 20;
/// Each item of a list of errors can hold a page of advice.
const MAX_LIST_LINES: usize = 200;

/// `unread` has, for each section, the indexes of the lines that no reader took.
pub(super) fn add_messages(runs: &mut Vec<Run>, paste: &Paste, unread: &[Vec<usize>]) {
    let sections = || paste.sections.iter().map(|section| &section.unit).zip(unread);
    // Terragrunt repeats each error of Terraform in words of its own, so those count only where there is no other.
    let failed: HashSet<_> = runs.iter().filter(|run| run.has_errors()).map(|run| run.unit.clone()).collect();
    for (unit, unread) in sections() {
        let mocked = unread.iter().filter(|&&index| paste.lines[index].text.contains(MOCKED)).take(MAX_WARNINGS);
        mocked.for_each(|&index| place(runs, unit, message(false, &paste.lines, &[index])));
        if unit.is_some() && !failed.contains(unit) {
            first_error(&paste.lines, unread).into_iter().for_each(|error| place(runs, unit, error));
        }
    }
    // The lines without a unit hold the summary of the whole stack.
    if !runs.iter().any(Run::has_errors) {
        let summary = sections().find(|(unit, _)| unit.is_none()).and_then(|(_, it)| first_error(&paste.lines, it));
        summary.into_iter().for_each(|error| place(runs, &None, error));
    }
}

/// A warning is about the run that follows it. An error that a run follows was a try of its own.
fn place(runs: &mut Vec<Run>, unit: &Option<String>, message: Diagnostic) {
    let line = *message.line_range().start();
    let next = runs.iter().position(|run| run.unit == *unit && run.line > line);
    let last = || runs.iter().rposition(|run| run.unit == *unit);
    let joined = if message.is_error && next.is_some() { None } else { next.or_else(last) };
    match joined {
        Some(index) => runs[index].diagnostics.push(message),
        None => {
            let own = Run { unit: unit.clone(), line, diagnostics: vec![message], ..Run::default() };
            runs.insert(next.unwrap_or(runs.len()), own);
        }
    }
}

fn message(is_error: bool, lines: &[Line], indexes: &[usize]) -> Diagnostic {
    Diagnostic::new(is_error, indexes.iter().map(|&index| (index as u32 + 1, lines[index].trimmed().into())).collect())
}

fn first_error(lines: &[Line], unread: &[usize]) -> Option<Diagnostic> {
    unread.iter().find_map(|&index| error_at(lines, index))
}

fn error_at(lines: &[Line], index: usize) -> Option<Diagnostic> {
    let text = &*lines[index].text;
    if !tells_of_failure(text) {
        return None;
    }
    if !text.trim_end().ends_with("occurred:") {
        let is_hook = HOOK_FAILED.iter().any(|words| text.contains(words));
        return (is_hook || !only_has_changes(text)).then(|| message(true, lines, &[index]));
    }
    let below = (index + 1..lines.len()).take(MAX_LIST_LINES);
    let mut items = below.filter(|&item| lines[item].trimmed().starts_with("* ")).peekable();
    if items.peek().is_none() {
        return Some(message(true, lines, &[index]));
    }
    let item = items.find(|&item| !only_has_changes(&lines[item].text))?;
    Some(message(true, lines, &[index, item]))
}

/// Every line of a log comes here, so a plain search goes before the pattern.
fn tells_of_failure(text: &str) -> bool {
    let start = pattern!(concat!(
        // Older releases log through logrus, whose quote stays on a record of several lines.
        r#"^(?:ERRO\[\d+\] |")?"#,
        r#"(?:(?:Module|Unit) \S+ has finished|Hook "|Error running hook |Run failed: .*occurred: *$"#,
        r"|(?:\* )?(?:resolving .*)?\S+ is a dependency of )"
    ));
    let mut signs = [" has finished with an error: ", "Run failed: ", NO_OUTPUTS].into_iter().chain(HOOK_FAILED);
    signs.any(|words| text.contains(words)) && start.is_match(text)
}

/// With that flag, a plan that has changes ends with status 2. One that fails has an error of Terraform's.
fn only_has_changes(text: &str) -> bool {
    text.contains("-detailed-exitcode") || pattern!(r"exit status 2\b").is_match(text)
}
