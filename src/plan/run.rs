//! One run of Terraform: a plan, an apply, or a plan and then its apply.

use std::collections::HashSet;

use super::apply_log::ApplyLog;
use super::plan_summary::Counts;
use super::{Action, Address, Block, Change, Diagnostic};
use crate::value::{Guarded, Value};

#[derive(Default)]
pub(crate) struct Run {
    /// The Terragrunt unit or Atlantis project.
    pub unit: Option<String>,
    /// Its place among the runs of its unit, from 1. `None` for the only one.
    pub number: Option<usize>,
    /// The first line that belongs to it.
    pub line: u32,
    pub form: Form,
    pub changes: Vec<Change>,
    /// What refresh found, from stored state to live object. These are not planned actions.
    pub drift: Vec<Change>,
    /// The resources that were refreshed, and that the paste shows no change of.
    pub untouched: Vec<Refreshed>,
    pub diagnostics: Vec<Diagnostic>,
    /// The line of `Changes to Outputs:`. What follows it is often secret, and is not read.
    pub outputs: Option<u32>,
    /// The line of `Plan:`, if the whole paste shows no change, not even in the unread form of Terraform 0.11.
    pub lone_summary: Option<u32>,
    /// The blocks that a JSON plan describes.
    pub configuration: Vec<Block>,
    /// The part of a JSON plan that those were read from. It holds no values of resources or variables.
    pub configuration_source: Value,
    pub log: ApplyLog,
    /// How many objects passed a dry run of kubectl.
    pub accepted: usize,
    /// It is a step of `terraform test`.
    pub is_test: bool,
    /// Terraform said where its plan ends, as with a `Plan:` line or `No changes.`
    pub has_whole_plan: bool,
    pub gaps: Vec<Gap>,
}

/// A line such as `ADDRESS: Refreshing state... [id=ID]`.
#[derive(Clone)]
pub(crate) struct Refreshed {
    pub address: Address,
    pub id: Guarded,
    pub line: u32,
}

/// How a plan was printed, from the least that it tells to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Form {
    /// `plan -json`: actions without values.
    Stream,
    /// Unchanged values and most drift are hidden.
    #[default]
    Text,
    /// `show -json`: every value, and all drift.
    Json,
}

/// Why a run may do more than the paste shows.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Gap {
    /// There are only warnings, progress lines or the end of an apply.
    NoPlan,
    PlanningStopped,
    Deferred(usize),
    /// No `Plan:` line follows the changes.
    NoSummary,
    Miscounted {
        stated: Counts,
        shown: Counts,
    },
    CutDiffs {
        first: Option<Address>,
        count: usize,
    },
    /// A stream lists changes without their values.
    NoValues,
    /// An entry of a JSON plan has no readable address or action.
    SkippedEntry,
    UnreadableJson {
        fault: JsonFault,
        /// In the original paste.
        line: u32,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum JsonFault {
    Cut,
    Damaged,
    TooDeep,
    TooManyValues,
}

impl Run {
    /// Whether it was planned with `-target`, which shows only in a warning.
    pub fn is_targeted(&self) -> bool {
        self.diagnostics.iter().any(|warning| warning.title() == "Resource targeting is in effect")
    }

    pub fn shows_all_changes(&self) -> bool {
        self.has_whole_plan && self.gaps.is_empty()
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(|diagnostic| diagnostic.is_error)
    }

    /// Whether it holds more than warnings, which other programs print too.
    pub fn shows_terraform(&self) -> bool {
        self.has_plan() || self.has_errors() || !self.drift.is_empty() || !self.log.is_empty() || self.accepted > 0
    }

    /// Whether it holds a plan or a part of one.
    pub fn has_plan(&self) -> bool {
        self.has_whole_plan || !self.changes.is_empty() || self.gaps.iter().any(|gap| *gap != Gap::NoPlan)
    }

    /// Takes those out of `untouched` that a change, a drift note or the apply names.
    pub(super) fn forget_touched(&mut self) {
        if self.untouched.is_empty() {
            return;
        }
        let changes = self.changes.iter().chain(&self.drift).filter(|it| it.action != Action::NoOp);
        let named: HashSet<&str> = changes.filter_map(Change::address_text).collect();
        self.untouched.retain(|it| !named.contains(&*it.address.text) && self.log.operation_on(&it.address).is_none());
    }

    pub(super) fn add_gap(&mut self, gap: Gap) {
        if !self.gaps.contains(&gap) {
            self.gaps.push(gap);
        }
    }
}
