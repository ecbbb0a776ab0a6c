//! The parts of an input that a link can hold or leave out.

use std::collections::BTreeSet;

use super::Only;
use crate::plan::{Address, Change, Input};
use crate::rules::Context;
use crate::value::tree_of;

/// A block or a live object by its place in the input, and the others by their run and their place in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Block(usize),
    Live(usize),
    InRun(usize, OfRun),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum OfRun {
    Change(usize),
    Drift(usize),
    Untouched(usize),
    Diagnostic(usize),
    /// That of a JSON plan.
    Configuration,
    /// What the apply did to resources that have no other part in the link.
    Log,
    /// How the run ended, which says whether its plan is whole.
    Ending,
}

pub(super) fn all(input: &Input, contexts: &[Context]) -> BTreeSet<Part> {
    // No rule reads a variable, or a live object that belongs to no change.
    let blocks = (0..input.blocks.len()).filter(|index| !input.blocks[*index].local_name().starts_with("variable."));
    let live = contexts.iter().flat_map(|context| &context.objects).filter_map(|object| object.in_cluster);
    let mut parts: BTreeSet<Part> = tree_of(blocks.map(Part::Block).chain(live.map(|it| Part::Live(it.index))));
    for (index, run) in input.runs.iter().enumerate() {
        let changes = (0..run.changes.len()).map(OfRun::Change).chain((0..run.drift.len()).map(OfRun::Drift));
        let untouched = contexts[index].untouched_in_play().into_iter().map(OfRun::Untouched);
        let others = (0..run.diagnostics.len()).map(OfRun::Diagnostic).chain(untouched);
        let once = [OfRun::Configuration, OfRun::Log, OfRun::Ending];
        parts.extend(changes.chain(others).chain(once).map(|part| Part::InRun(index, part)));
    }
    parts
}

/// Those that name one resource.
pub(super) fn about(only: &Only, input: &Input, contexts: &[Context]) -> BTreeSet<Part> {
    let local = Address::parse(&only.address).map(|address| address.local_block());
    let is_it = |address: &str| address == only.address;
    let blocks = input.blocks.iter().enumerate().filter(|(_, block)| Some(block.local_name()) == local.as_deref());
    let mut parts: BTreeSet<Part> = tree_of(blocks.map(|(index, _)| Part::Block(index)));
    for context in contexts.iter().filter(|context| context.run.unit == only.unit) {
        let among = |changes: &[Change], part: fn(usize) -> OfRun| -> Vec<OfRun> {
            (0..changes.len()).filter(|index| changes[*index].address_text().is_some_and(is_it)).map(part).collect()
        };
        let failures = context.failures.iter().enumerate().filter(|(_, failure)| {
            let is_local = |text: &String| failure.diagnostic.address_is_local && Some(text) == local.as_ref();
            failure.address.is_some_and(|address| is_it(&address.text) || is_local(&address.text))
        });
        let changes = [among(&context.run.changes, OfRun::Change), among(&context.run.drift, OfRun::Drift)].concat();
        let own = changes.into_iter().chain(failures.map(|(index, _)| OfRun::Diagnostic(index)));
        let objects = context.objects.iter().filter(|object| object.change.address_text().is_some_and(is_it));
        parts.extend(objects.filter_map(|object| object.in_cluster).map(|it| Part::Live(it.index)));
        parts.extend(own.map(|part| Part::InRun(context.index, part)));
    }
    parts
}
