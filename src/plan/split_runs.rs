//! Decides where one run ends and the next begins, as the parts of one unit's output come in.
//!
//! A run goes from refresh through plan to apply. Output from an earlier stage than it has reached starts a new one.

use std::collections::{HashMap, HashSet};

use super::apply_log::Event;
use super::plan_summary::Counts;
use super::text::Framing;
use super::{Action, Address, Change, Diagnostic, Form, Gap, Refreshed, Run};
use crate::value::Guarded;

#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
enum Stage {
    #[default]
    NotStarted,
    Refreshing,
    ListingChanges,
    /// The plan has ended, so only errors and an apply can follow.
    Planned,
}

#[derive(Default)]
pub(super) struct RunSplitter {
    finished: Vec<Run>,
    run: Run,
    stage: Stage,
    /// The addresses of the run's changes, each with its deposed key.
    planned: HashSet<(String, Option<String>)>,
    /// The line at which each resource was refreshed.
    refreshed: HashMap<String, u32>,
    /// Pull request comments also put the `Plan:` line above the changes, or repeat it below them.
    summary: Option<Counts>,
    /// `terraform test` has begun, and has not printed its last line.
    is_testing: bool,
}

impl RunSplitter {
    /// The run that `line` belongs to.
    pub fn current(&mut self, line: u32) -> &mut Run {
        if self.run.line == 0 {
            self.run.line = line;
        }
        &mut self.run
    }

    /// For the lines that come before the changes of a plan.
    pub fn begin_plan(&mut self, line: u32) {
        let failed_before_planning = self.stage == Stage::Refreshing && self.run.has_errors();
        if self.stage > Stage::Refreshing || failed_before_planning {
            self.end_run();
        }
        self.stage = Stage::Refreshing;
        self.current(line);
    }

    pub fn framing(&mut self, framing: Framing, line: u32) {
        match framing {
            Framing::Opening => self.begin_plan(line),
            Framing::PartialPlan => {
                self.begin_plan(line);
                self.run.add_gap(Gap::PlanningStopped);
            }
            Framing::PlanningFailed => self.end_plan(line).add_gap(Gap::PlanningStopped),
            Framing::NothingToDo => {
                // Atlantis repeats it below the plan, and a run that lists changes never says it.
                if !self.run.changes.is_empty() {
                    self.end_run();
                }
                self.end_plan(line).has_whole_plan = true;
            }
            Framing::ApplyComplete => self.end_plan(line).log.is_complete = true,
            Framing::NextRun => self.end_run(),
            Framing::Outputs => self.current(line).outputs = Some(line),
            Framing::TestFile if !self.is_testing => {
                self.end_run();
                self.is_testing = true;
            }
            Framing::TestFile | Framing::TestStep => self.is_testing = true,
            Framing::TestsEnded { has_failed } => {
                self.is_testing |= has_failed;
                self.end_run();
                self.is_testing = false;
            }
            Framing::Divider => {}
        }
    }

    pub fn progress(&mut self, address: Address, event: Event, id: Option<Guarded>, line: u32) {
        match event {
            Event::Refreshing => {
                self.begin_plan(line);
                self.refreshed.insert(address.text.clone(), line);
                self.run.untouched.extend(id.clone().map(|id| Refreshed { address: address.clone(), id, line }));
            }
            Event::Started(_) | Event::Waiting(_) | Event::Finished(_) => {
                if self.run.log.is_complete {
                    self.end_run();
                }
                self.stage = Stage::Planned;
            }
            Event::Other => {}
        }
        self.current(line).log.note(address, event, id, line);
    }

    pub fn change(&mut self, change: Change, form: Form) {
        let key = change.address_text().map(|address| (address.to_owned(), change.deposed.clone()));
        if self.stage == Stage::Planned || key.as_ref().is_some_and(|key| self.planned.contains(key)) {
            self.end_run();
        }
        self.planned.extend(key);
        self.stage = Stage::ListingChanges;
        let run = self.current(change.line);
        run.form = form;
        run.changes.push(change);
    }

    pub fn accepted(&mut self, line: u32) {
        self.current(line).accepted += 1;
    }

    pub fn drift(&mut self, change: Change) {
        self.begin_plan(change.line);
        self.run.drift.push(change);
    }

    pub fn diagnostic(&mut self, diagnostic: Diagnostic) {
        self.current(*diagnostic.line_range().start()).diagnostics.push(diagnostic);
    }

    pub fn summary(&mut self, stated: Counts, line: u32) {
        if self.stage == Stage::Planned {
            if self.summary == Some(stated) {
                return;
            }
            self.end_run();
        }
        self.summary = Some(stated);
        self.current(line).has_whole_plan = true;
        self.run.lone_summary = Some(line);
        if self.stage == Stage::ListingChanges {
            self.stage = Stage::Planned;
        }
    }

    /// For a JSON plan, which is a run by itself. Errors printed above it go with it.
    pub fn whole_plan(&mut self, mut plan: Run) {
        self.begin_plan(plan.line);
        plan.diagnostics = std::mem::take(&mut self.run.diagnostics);
        self.run = plan;
        self.stage = Stage::Planned;
    }

    pub fn finish(mut self) -> Vec<Run> {
        self.end_run();
        self.finished
    }

    fn end_plan(&mut self, line: u32) -> &mut Run {
        self.stage = Stage::Planned;
        self.current(line)
    }

    fn end_run(&mut self) {
        let Self { mut finished, mut run, summary, refreshed, is_testing, .. } = std::mem::take(self);
        (run.is_test, self.is_testing) = (is_testing, is_testing);
        let shown = Counts::of(&run.changes);
        let lists_changes = !run.changes.is_empty() || run.outputs.is_some();
        match summary {
            Some(stated) if stated != shown => run.add_gap(Gap::Miscounted { stated, shown }),
            None if !run.has_whole_plan && lists_changes => run.add_gap(Gap::NoSummary),
            _ => {}
        }
        note_gaps_in_changes(&mut run);
        note_lost_objects(&mut run, refreshed);
        run.forget_touched();
        if run.shows_terraform() || !run.diagnostics.is_empty() {
            finished.push(run);
        }
        self.finished = finished;
    }
}

fn note_gaps_in_changes(run: &mut Run) {
    let mut cut = run.changes.iter().filter(|change| change.cut);
    if let Some(first) = cut.next() {
        run.add_gap(Gap::CutDiffs { first: first.address.clone(), count: 1 + cut.count() });
    }
    let deferred = run.changes.iter().filter(|change| change.is_deferred).count();
    if deferred > 0 {
        run.add_gap(Gap::Deferred(deferred));
    }
    if run.form == Form::Stream {
        run.add_gap(Gap::NoValues);
    }
}

/// Only what the state has is refreshed, so a create of it means that the refresh lost it. From 1.2 on, Terraform
/// prints no note of that.
fn note_lost_objects(run: &mut Run, mut refreshed: HashMap<String, u32>) {
    run.drift.iter().filter_map(Change::address_text).for_each(|address| _ = refreshed.remove(address));
    for created in run.changes.iter().filter(|change| change.action == Action::Create) {
        let Some(line) = created.address_text().and_then(|address| refreshed.remove(address)) else { continue };
        let (address, resource_type) = (created.address.clone(), created.resource_type.clone());
        run.drift.push(Change {
            address,
            resource_type,
            action: Action::Delete,
            line,
            last_line: line,
            ..Change::default()
        });
    }
}
