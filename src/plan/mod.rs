//! One model of runs, changes, diagnostics and configuration, with a reader for each form that they come in.

mod address;
mod apply_log;
mod change;
mod config;
mod debug_log;
mod diagnostic;
mod files;
mod hcl;
mod input_kind;
mod json;
mod kubectl_answer;
mod live;
mod mask;
mod plan_summary;
mod provisioner;
mod read;
mod repeats;
mod run;
mod secret_keys;
mod sensitive;
mod split_runs;
mod stream;
pub(crate) mod terragrunt;
mod text;
mod versions;
mod whole_hcl;
mod write;
mod yaml_origin;

use std::collections::HashSet;
use std::ops::RangeInclusive;

pub(crate) use address::Address;
pub(crate) use apply_log::{Activity, Operation};
pub(crate) use change::{Action, Change, Forced, JsonEntry, ORPHANS, Reason};
pub(crate) use config::{Block, Setting};
pub(crate) use diagnostic::Diagnostic;
pub(crate) use files::{add_files, local_modules};
pub(crate) use input_kind::InputKind;
pub(crate) use live::{LiveObject, Writer};
pub(crate) use mask::mask;
pub(crate) use plan_summary::Counts;
pub(crate) use read::read;
pub(crate) use run::{Form, Gap, JsonFault, Refreshed, Run};
pub(crate) use versions::Versions;
pub(crate) use write::write;

use crate::paste::Paste;

/// Stands for every address in `Input::recurring`.
pub(crate) const EVERY_RESOURCE: &str = "*";

/// Everything that was understood of a paste.
#[derive(Default)]
pub(crate) struct Input<'a> {
    pub paste: Paste<'a>,
    /// By unit, and within a unit in the order of the paste.
    pub runs: Vec<Run>,
    /// The pasted HCL, and that of the files.
    pub blocks: Vec<Block>,
    /// The files that are no valid HCL, each with the line of its fault. They are read as fragments.
    pub unparsed_files: Vec<(&'a str, usize)>,
    pub live: Vec<LiveObject>,
    pub versions: Versions,
    /// The addresses whose diff, the user says, comes back after every apply.
    pub recurring: HashSet<String>,
    /// Where each JSON plan stands.
    pub json_lines: Vec<RangeInclusive<u32>>,
    /// A value was nested past the limit, and was not read to its end.
    pub was_too_deep: bool,
    /// It holds changes in the form of Terraform 0.11, which are not read.
    pub has_old_plan: bool,
}

impl Input<'_> {
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.runs.iter().flat_map(|run| &run.changes)
    }

    pub fn diagnostics(&self) -> impl Iterator<Item = &Diagnostic> {
        self.runs.iter().flat_map(|run| &run.diagnostics)
    }
}
