//! Puts the report together, and sums it up.

use std::collections::HashSet;

use super::unchecked::Unchecked;
use super::{FORMAT_VERSION, Findings, Quoter, Report, ReportedFinding, ReportedRun, RunStatus, Story, story};
use crate::finding::{Confidence, Outcome, Placed, Target};
use crate::plan::{Gap, Run};
use crate::rules::Context;

impl Report {
    /// `placed` are in the order of their causes.
    pub(crate) fn of_runs(contexts: &[Context], placed: &[Placed], mut quoter: Quoter) -> Self {
        let input = quoter.input;
        // Stray warnings beside a plan are no run of their own.
        let runs = || input.runs.iter().filter(|run| run.shows_terraform() || !run.gaps.is_empty());
        let worst_gap = runs().flat_map(|run| &run.gaps).map(Gap::status).min();
        let mut report = Self {
            format_version: FORMAT_VERSION,
            complete: worst_gap.is_none(),
            runs: runs().map(|run| ReportedRun::of(run, input)).collect(),
            not_checked: unchecked(contexts, placed).phrases(),
            ..Self::default()
        };
        let findings = Findings::worst_first(placed);
        let stories = report.tell(contexts, &findings, &mut quoter);
        report.set_headline(report.sum_up(&stories, &findings, &Vec::from_iter(runs()), worst_gap));
        report.stories = story::group(stories, &findings, &report.resources);
        report.statements = report.gather_statements();
        let objects = contexts.iter().flat_map(|context| &context.objects);
        let mut from_json = objects.filter(|object| object.change.json_entry.is_some());
        report.has_manifests = from_json.any(|object| object.family.has_manifest() && object.change.writes());
        let accepted: usize = input.runs.iter().map(|run| run.accepted).sum();
        if accepted > 0 {
            let objects = if accepted == 1 { "object" } else { "objects" };
            let before = if report.stories.is_empty() { String::new() } else { format!("{} ", report.headline) };
            report.set_headline(format!("{before}The server accepted {accepted} {objects} in a dry run."));
        }
        report
    }

    pub(crate) fn set_headline(&mut self, headline: String) {
        self.verdict =
            self.not_checked_sentence().map_or(headline.clone(), |sentence| format!("{headline} {sentence}"));
        self.headline = headline;
    }

    /// A report that was read back from older JSON has only a verdict.
    pub(super) fn headline(&self) -> &str {
        if self.headline.is_empty() { &self.verdict } else { &self.headline }
    }

    pub(crate) fn not_checked_sentence(&self) -> Option<String> {
        (!self.not_checked.is_empty()).then(|| format!("Not checked: {}.", self.not_checked.join("; ")))
    }

    /// Whoever pastes an empty plan often expected a change. With the HCL, a finding says how an edit gets lost.
    pub(crate) fn help_for_empty_plan(&self) -> Option<&'static str> {
        let is_empty = self.complete && !self.runs.is_empty() && self.stories.is_empty();
        is_empty.then_some("If you expected a change, paste the HCL of that resource above the plan.")
    }

    /// `stories` has one for each resource, worst first.
    fn sum_up(&self, stories: &[Story], findings: &Findings, runs: &[&Run], worst_gap: Option<RunStatus>) -> String {
        let gap = worst_gap.filter(|_| runs.iter().any(|run| needs_telling(run)));
        let reservation = gap.and_then(RunStatus::reservation);
        let has_plan = runs.iter().any(|run| run.has_plan());
        let changes_outputs = runs.iter().any(|run| run.outputs.is_some());
        if stories.iter().all(|story| story.outcome == Outcome::Fine) {
            let leaves_doubt =
                !self.not_checked.is_empty() || self.findings.iter().any(|it| it.confidence == Confidence::Possible);
            let has_hint = self.findings.iter().any(|it| it.to_confirm.is_some() && !it.fixes.is_empty());
            return match (reservation, stories.iter().filter(|story| story.own.resource.is_some()).count()) {
                (Some(reservation), _) if !self.findings.is_empty() => {
                    format!("I can't tell whether that is all: {reservation}.")
                }
                (Some(reservation), _) => format!("I can't tell: {reservation}."),
                (None, 0) if !has_plan && !self.findings.is_empty() => {
                    "The paste shows no failure, and no plan.".into()
                }
                (None, 0) if changes_outputs => "Only outputs change, and no resource does.".into(),
                (None, 0) if leaves_doubt || has_hint => "No changes.".into(),
                (None, 0) => "No changes, and nothing wrong.".into(),
                (None, count) if has_hint => {
                    let changes = if count == 1 { "this change" } else { "these changes" };
                    format!("Nothing wrong found, if you meant {changes}. If not, see the hint.")
                }
                (None, 1) => "Nothing wrong found: 1 ordinary change.".into(),
                (None, count) => format!("Nothing wrong found: {count} ordinary changes."),
            };
        }
        // A harmless warning that names no resource is not one more that is fine.
        let counts = |story: &&Story| story.outcome != Outcome::Fine || story.own.resource.is_some();
        let counted: Vec<&Story> = stories.iter().filter(counts).collect();
        let parts: Vec<String> =
            counted.chunk_by(|a, b| a.outcome == b.outcome).map(|same| self.count(same, findings)).collect();
        format!("{}{}.", parts.join(", "), reservation.map_or(String::new(), |reservation| format!("; {reservation}")))
    }

    /// Such as "2 will likely fail". The least sure of them decides the wording.
    fn count(&self, same: &[&Story], findings: &Findings) -> String {
        let outcome = same[0].outcome;
        let is_unplaced_error = |it: &ReportedFinding| it.outcome == Outcome::Failed && it.address.is_none();
        if outcome == Outcome::Fine && self.findings.iter().any(is_unplaced_error) {
            let verb = if same.len() > 1 { "look" } else { "looks" };
            return format!("{} {verb} ordinary, but an error names no resource", same.len());
        }
        let has_happened = |story: &&Story| story.own.findings.iter().any(|&it| findings.get(it).finding.has_happened);
        if same.iter().all(has_happened) {
            let verb = if same.len() > 1 { "were" } else { "was" };
            let purpose = if outcome == Outcome::Replaced { " to be recreated" } else { "" };
            return format!("{} {verb} destroyed{purpose}", same.len());
        }
        let surest = |story: &&Story| {
            let findings = story.own.findings.iter().map(|&index| &self.findings[index]);
            findings.filter(|finding| finding.outcome == outcome).map(|finding| finding.confidence).max()
        };
        let is_planned =
            |story: &&Story| story.own.resource.is_some_and(|index| self.resources[index].action == "delete");
        let confidence = same.iter().filter(|story| !is_planned(story)).filter_map(surest).min();
        let predicate = outcome.predicate(same.len() > 1, confidence.unwrap_or(Confidence::Certain));
        // A loss outranks an error of the same resource, which must not go unsaid.
        let has_error =
            |story: &&&Story| story.own.findings.iter().any(|&it| self.findings[it].outcome == Outcome::Failed);
        let errors = match same.iter().filter(has_error).count() {
            count if count > 0 && outcome < Outcome::Failed => format!(" ({count} with an error)"),
            _ => String::new(),
        };
        let risks_data = |story: &&&Story| story.own.findings.iter().any(|&it| findings.get(it).finding.risks_data);
        let risk = match same.iter().filter(risks_data).count() {
            0 => String::new(),
            count if count == same.len() => " and can lose data".into(),
            count => format!(" ({count} can lose data)"),
        };
        format!("{} {predicate}{errors}{risk}", same.len())
    }
}

/// That planning stopped goes without saying when the paste is only the error that stopped it.
fn needs_telling(run: &Run) -> bool {
    let is_only_error = run.has_errors() && run.changes.is_empty();
    run.gaps.iter().any(|gap| !is_only_error || *gap != Gap::PlanningStopped)
}

fn unchecked(contexts: &[Context], placed: &[Placed]) -> Unchecked {
    let faulted: HashSet<&Target> =
        placed.iter().filter(|placed| placed.finding.outcome != Outcome::Fine).map(|placed| &placed.target).collect();
    let mut unchecked = Unchecked::default();
    for context in contexts {
        unchecked.add_run(context.run);
        // What the apply wrote has passed every check that there is.
        let is_applied = |address| context.run.log.has_written(address);
        for object in context.objects.iter().filter(|object| !object.change.address.as_ref().is_some_and(is_applied)) {
            unchecked.add(object, !faulted.contains(&Target::of(context.index, object.change)));
        }
    }
    unchecked
}

impl RunStatus {
    /// Why the verdict may not be the whole truth.
    fn reservation(self) -> Option<&'static str> {
        match self {
            Self::Failed => Some("planning stopped, so changes may be missing"),
            Self::Cut => Some("the paste is incomplete"),
            Self::Deferred => Some("Terraform deferred a part of the plan"),
            Self::NoPlan => Some("a plan is missing from the paste"),
            Self::Whole => None,
        }
    }
}

impl Outcome {
    /// What is said of one resource, or of several.
    fn predicate(self, plural: bool, confidence: Confidence) -> String {
        let will = match confidence {
            Confidence::Certain => "will",
            Confidence::Likely => "will likely",
            Confidence::Possible => "may",
        };
        match self {
            Self::Destroyed => format!("{will} be destroyed"),
            // Only the cause of a replacement is ever in doubt.
            Self::Replaced => "will be destroyed and recreated".into(),
            Self::Failed => "failed".into(),
            Self::WillFail => format!("{will} fail"),
            Self::NeverSettles => format!("{will} never settle"),
            Self::NeedsAttention => if plural { "need a look" } else { "needs a look" }.into(),
            Self::Fine => if plural { "are fine" } else { "is fine" }.into(),
        }
    }
}
