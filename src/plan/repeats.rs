//! Joins what is printed twice. An apply repeats its plan, and Terragrunt repeats errors in its summary.

use std::collections::HashSet;

use super::{Action, Change, Diagnostic, Run};
use crate::value::Order;

/// Takes the runs of one unit, in order.
pub(super) fn join_runs(runs: Vec<Run>) -> Vec<Run> {
    let mut joined: Vec<Run> = Vec::new();
    for run in runs {
        let can_go_on =
            |earlier: &Run| !earlier.log.shows_apply() && !earlier.has_errors() && earlier.is_test == run.is_test;
        match joined.last_mut().filter(|earlier| can_go_on(earlier)) {
            Some(earlier) if repeats_plan(earlier, &run) || applies_plan(earlier, &run) => absorb(earlier, run),
            _ => joined.push(run),
        }
    }
    joined
}

/// Two directories can print equal plans, so a repeat must be in another form or go on to apply.
fn repeats_plan(earlier: &Run, later: &Run) -> bool {
    let (first, second) = (actions(earlier), actions(later));
    let has_same_actions = first
        .iter()
        .map(|change| (change.key(), change.action))
        .eq(second.iter().map(|change| (change.key(), change.action)));
    let has_same_values = || first.iter().zip(&second).all(|(a, b)| looks_same(a, b));
    has_same_actions
        && !first.is_empty()
        && (earlier.form != later.form || later.log.shows_apply() && has_same_values())
}

fn actions(run: &Run) -> Vec<&Change> {
    let mut changes: Vec<&Change> = run.changes.iter().filter(|change| change.action != Action::NoOp).collect();
    changes.order_by(|a, b| a.key().cmp(&b.key()));
    changes
}

/// Hidden and unknown values equal nothing, so two printings of one change are compared as they print.
fn looks_same(a: &Change, b: &Change) -> bool {
    use crate::value::hcl::expression;
    expression(&a.before) == expression(&b.before) && expression(&a.after) == expression(&b.after)
}

/// An apply log whose own copy of the plan was left out.
fn applies_plan(earlier: &Run, later: &Run) -> bool {
    if later.has_plan() {
        return false;
    }
    let planned: HashSet<&str> = earlier.changes.iter().filter_map(Change::address_text).collect();
    let operated = later.log.operations().map(|operation| &operation.address);
    let failed = later.diagnostics.iter().filter_map(|diagnostic| diagnostic.address.as_ref());
    let mut named = operated.chain(failed).peekable();
    named.peek().is_some() && named.all(|address| planned.contains(address.text.as_str()))
}

/// Keeps the plan that tells most, and all that either printed around it.
fn absorb(earlier: &mut Run, mut later: Run) {
    let mut diagnostics = std::mem::take(&mut earlier.diagnostics);
    diagnostics.append(&mut later.diagnostics);
    let mut log = std::mem::take(&mut earlier.log);
    log.append(std::mem::take(&mut later.log));
    let untouched =
        std::mem::take(if later.untouched.is_empty() { &mut earlier.untouched } else { &mut later.untouched });
    if later.has_plan() && later.form >= earlier.form {
        *earlier = Run { line: earlier.line, ..later };
    }
    (earlier.diagnostics, earlier.log, earlier.untouched) = (diagnostics, log, untouched);
    earlier.forget_touched();
}

pub(super) fn drop_repeated_diagnostics(runs: &mut Vec<Run>) {
    let key = |found: &Diagnostic| (found.address.clone(), found.text.clone());
    let in_units: HashSet<_> =
        runs.iter().filter(|run| run.unit.is_some()).flat_map(|run| &run.diagnostics).map(key).collect();
    for run in runs.iter_mut() {
        let mut seen = HashSet::new();
        let is_summary = run.unit.is_none();
        run.diagnostics.retain(|found| !(is_summary && in_units.contains(&key(found))) && seen.insert(key(found)));
        drop_exit_notices(run);
    }
    runs.retain(|run| run.shows_terraform() || !run.diagnostics.is_empty());
}

/// GitHub Actions words an exit code like an error. It adds nothing to a real one, and 2 only means "changes".
fn drop_exit_notices(run: &mut Run) {
    let exit_code = |found: &Diagnostic| {
        let notice =
            crate::value::pattern!(r"^(?:Process completed with exit|(?:Terraform|OpenTofu) exited with) code (\d+)");
        notice.captures(&found.text).map(|code| code[1].to_owned())
    };
    let has_real_error = run.diagnostics.iter().any(|found| found.is_error && exit_code(found).is_none());
    run.diagnostics.retain(|found| exit_code(found).is_none_or(|code| !has_real_error && code != "2"));
}
