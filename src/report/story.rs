//! Gathers findings into one story per resource, and groups the stories that are alike.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::{Quoter, Report, ReportedFinding, Resource, Severity};
use crate::finding::{Confidence, Outcome, Placed, Summary, Target};
use crate::plan::{Action, Address, Change, Input};
use crate::rules::Context;
use crate::value::{Order, Path};

/// Everything that is said about one resource, or about several of one kind that share the same findings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Story {
    #[serde(flatten)]
    pub own: Member,
    pub outcome: Outcome,
    /// The other resources with this same story.
    pub alike: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Member {
    /// `None` for an error or a fragment that names no resource.
    pub address: Option<String>,
    pub unit: Option<String>,
    pub run: Option<usize>,
    pub deposed: Option<String>,
    /// Index into `Report::resources`.
    pub resource: Option<usize>,
    /// Indexes into `Report::findings`, the main one first. Empty for an ordinary change.
    pub findings: Vec<usize>,
    /// The chains of those findings, joined from the edit to the outcome.
    #[serde(default)]
    pub chain: Vec<String>,
}

impl Story {
    pub fn members(&self) -> impl Iterator<Item = &Member> {
        std::iter::once(&self.own).chain(&self.alike)
    }
}

/// The typed findings, worst first, each with its place in the order of causes.
pub(crate) struct Findings<'p>(Vec<(usize, &'p Placed)>);

impl<'p> Findings<'p> {
    pub fn worst_first(in_causal_order: &'p [Placed]) -> Self {
        let mut numbered: Vec<_> = in_causal_order.iter().enumerate().collect();
        numbered.order_by_key(|(_, placed)| Reverse(Severity::of(placed.finding.outcome)));
        Self(numbered)
    }

    pub(super) fn get(&self, index: usize) -> &'p Placed {
        self.0[index].1
    }

    fn joined_chain(&self, indexes: &[usize]) -> Vec<String> {
        let mut by_cause: Vec<_> = indexes.iter().map(|&index| self.0[index]).collect();
        if by_cause.iter().any(|(_, placed)| placed.finding.outcome != Outcome::Fine) {
            by_cause.retain(|(_, placed)| !placed.finding.is_aside);
        }
        by_cause.order_by_key(|(position, _)| *position);
        let mut chain: Vec<String> = Vec::new();
        for link in by_cause.iter().flat_map(|(_, placed)| &placed.finding.chain) {
            chain.extend((!chain.contains(link)).then(|| link.clone()));
        }
        chain
    }
}

impl Report {
    /// Fills in the resources and findings, and returns one story for each resource, worst first.
    pub(super) fn tell(&mut self, contexts: &[Context], findings: &Findings, quoter: &mut Quoter) -> Vec<Story> {
        let input = quoter.input;
        let mut stories = Vec::new();
        let mut positions = HashMap::new();
        let mut of_fragments = HashMap::new();
        let in_json = json_changes(input);
        for (context, object) in contexts.iter().flat_map(|it| it.objects.iter().map(move |object| (it, object))) {
            let Some(resource) = Resource::of(object, context, &input.paste) else { continue };
            let change = object.change;
            if change.action != Action::NoOp || change.importing || change.moved_from.is_some() {
                let target = Target::of(context.index, change);
                stories.push(new_story(&target, input, Some(self.resources.len())));
                positions.insert(target, stories.len() - 1);
            }
            self.resources.push(resource);
        }
        for (index, (_, placed)) in findings.0.iter().enumerate() {
            let changes = in_json.get(&placed.target).map_or(&[][..], Vec::as_slice);
            self.findings.push(ReportedFinding::of(placed, &contexts[placed.target.run], changes, quoter));
            let others = placed
                .finding
                .also_about
                .iter()
                .map(|it| Target { address: Some(it.clone()), ..placed.target.clone() });
            for target in std::iter::once(placed.target.clone()).chain(others) {
                let next = stories.len();
                let position = match (&target.address, placed.finding.fragment) {
                    (Some(_), _) => *positions.entry(target.clone()).or_insert(next),
                    (None, Some(line)) => *of_fragments.entry(line).or_insert(next),
                    (None, None) => next,
                };
                if position == next {
                    stories.push(new_story(&target, input, None));
                }
                if let Some(resource) = stories[position].own.resource {
                    self.resources[resource].can_lose_data |= placed.finding.risks_data;
                }
                stories[position].own.findings.push(index);
                stories[position].outcome = stories[position].outcome.min(placed.finding.outcome);
            }
        }
        stories.iter_mut().for_each(|story| story.own.chain = findings.joined_chain(&story.own.findings));
        stories.order_by_key(|story| (story.outcome, story.own.findings.is_empty()));
        stories
    }
}

/// The planned change and the drift of each resource in a JSON plan.
fn json_changes<'i>(input: &'i Input) -> HashMap<Target, Vec<&'i Change>> {
    let mut found = HashMap::<_, Vec<_>>::new();
    for (index, run) in input.runs.iter().enumerate() {
        for change in run.changes.iter().chain(&run.drift).filter(|change| change.json_entry.is_some()) {
            found.entry(Target::of(index, change)).or_default().push(change);
        }
    }
    found
}

fn new_story(target: &Target, input: &Input, resource: Option<usize>) -> Story {
    let run = &input.runs[target.run];
    let own = Member {
        address: target.address.as_ref().map(ToString::to_string),
        unit: run.unit.clone(),
        run: run.number,
        deposed: target.deposed.clone(),
        resource,
        findings: Vec::new(),
        chain: Vec::new(),
    };
    Story { own, outcome: Outcome::Fine, alike: Vec::new() }
}

/// Folds each story into the first that is alike, and puts the loss of data on top.
pub(super) fn group(stories: Vec<Story>, findings: &Findings, resources: &[Resource]) -> Vec<Story> {
    let resource = |story: &Story| story.own.resource.map(|index| &resources[index]);
    // That an update loses data is a guess, which must not stand above a planned loss or an error.
    let is_grave =
        |story: &Story| story.outcome != Outcome::NeedsAttention && resource(story).is_some_and(|it| it.can_lose_data);
    let (grave, others): (Vec<_>, Vec<_>) = stories.into_iter().partition(is_grave);
    let mut groups: Vec<Story> = Vec::new();
    let mut positions = HashMap::new();
    for story in grave.into_iter().chain(others) {
        let keys = likenesses(&story, resource(&story), findings);
        let position = keys.iter().find_map(|key| positions.get(key).copied()).unwrap_or(groups.len());
        keys.into_iter().for_each(|key| _ = positions.entry(key).or_insert(position));
        match groups.get_mut(position) {
            Some(group) => group.alike.push(story.own),
            None => groups.push(story),
        }
    }
    groups
}

/// The rule of each finding, and what it concludes.
type WhatIsFound<'f> = Vec<(&'static str, &'f Summary, &'f [Path], Confidence)>;

/// Two stories that have one of these in common are told as one.
#[derive(PartialEq, Eq, Hash)]
enum Likeness<'f> {
    SameKind {
        conclusions: WhatIsFound<'f>,
        resource_type: Option<String>,
        /// The kind, and the likely kind.
        kinds: Option<[&'f Option<String>; 2]>,
        can_lose_data: bool,
    },
    /// For errors whose cause fails any type alike. The wording is the details and the titles of the fixes.
    SameWords { conclusions: WhatIsFound<'f>, wording: Vec<&'f String> },
}

/// The closest first. An ordinary change has none, and stands alone.
fn likenesses<'f>(story: &Story, resource: Option<&'f Resource>, findings: &Findings<'f>) -> Vec<Likeness<'f>> {
    if story.own.findings.is_empty() {
        return Vec::new();
    }
    let placed = || story.own.findings.iter().map(|&index| findings.get(index));
    let conclude = |it: &'f Placed| (it.rule, &it.finding.summary, &it.finding.paths[..], it.finding.confidence());
    let resource_type = story.own.address.as_deref().and_then(Address::parse).map(|it| it.resource_type);
    let is_of_any_type = resource.is_none() && resource_type.is_some() && placed().all(|it| it.finding.is_of_any_type);
    let mut found = vec![Likeness::SameKind {
        conclusions: placed().map(conclude).collect(),
        resource_type,
        kinds: resource.map(|resource| [&resource.kind, &resource.likely_kind]),
        can_lose_data: resource.is_some_and(|resource| resource.can_lose_data),
    }];
    if is_of_any_type {
        let words = |it: &'f Placed| it.finding.details.iter().chain(it.finding.fixes.iter().map(|fix| &fix.title));
        let (conclusions, wording) = (placed().map(conclude).collect(), placed().flat_map(words).collect());
        found.push(Likeness::SameWords { conclusions, wording });
    }
    found
}
