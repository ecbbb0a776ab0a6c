//! What a rule concludes, as types. `report/` words and renders it last.

mod citation;
mod confidence;
mod fix;
mod prose;

use serde::{Deserialize, Serialize};

pub(crate) use citation::{Citation, Cited, LIVE_LABEL, MAX_CITED_DIFFERENCES, SchemaNode};
pub(crate) use confidence::{Check, Confidence, Doubt};
pub(crate) use fix::{DeadEnd, Edit, Fix, shell_line};
pub(crate) use prose::{RESOURCE, code, listed, with_short_keys};

use crate::diff::Difference;
use crate::object::{Loss, Object};
use crate::plan::{Address, Change};
use crate::value::{Data, Path, Value};

/// A value in a link of the chain is cut here.
const MAX_LINK_VALUE_LENGTH: usize = 40;

/// Its prose marks code with backticks, and holds no other markup.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub outcome: Outcome,
    /// The apply in the paste has destroyed the object already.
    pub has_happened: bool,
    /// An update in place can delete stored data, which the headline must say.
    pub risks_data: bool,
    /// Only an update can fail this way, whether or not the paste shows what was being done.
    pub is_of_update: bool,
    /// Its cause fails resources of any type alike.
    pub is_of_any_type: bool,
    /// It leads to no fault of its resource, so its chain is no part of theirs.
    pub is_aside: bool,
    pub summary: Summary,
    /// The fields that are the cause.
    pub paths: Vec<Path>,
    /// Further sentences, such as the mechanism.
    pub details: Vec<String>,
    /// Short links from the edit to the outcome.
    pub chain: Vec<String>,
    pub evidence: Vec<Citation>,
    /// The way from the schema's root to the first of `paths`.
    pub schema_path: Vec<SchemaNode>,
    doubts: Vec<Doubt>,
    /// What would settle the doubts.
    pub check: Option<Check>,
    pub fixes: Vec<Fix>,
    pub dead_ends: Vec<DeadEnd>,
    /// For a replacement, another rule's cause that would remain after the fix.
    pub second_cause: Option<(&'static str, Box<Finding>)>,
    /// Further resources of the same run that it is about, and that get no such finding of their own.
    pub also_about: Vec<Address>,
    /// The first line of the change that it is about, if that has no address to tell it from others.
    pub fragment: Option<u32>,
}

/// The cause in one sentence. It is the same for two resources with the same problem.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Summary {
    /// `RESOURCE` stands for the resource's name.
    Sentence(String),
    /// `cause` completes "It is replaced because …"; `None` if it is not known.
    Replacement { cause: Option<String>, keeps_old: bool },
}

/// What happens to a resource, worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Outcome {
    Destroyed,
    Replaced,
    Failed,
    WillFail,
    NeverSettles,
    NeedsAttention,
    Fine,
}

/// A finding with the rule that made it, and the resource that it is about.
#[derive(Clone, Debug)]
pub(crate) struct Placed {
    pub rule: &'static str,
    pub target: Target,
    pub finding: Finding,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Target {
    /// Index into the runs of the input.
    pub run: usize,
    pub address: Option<Address>,
    pub deposed: Option<String>,
}

impl Target {
    pub fn of(run: usize, change: &Change) -> Self {
        Self { run, address: change.address.clone(), deposed: change.deposed.clone() }
    }
}

impl Finding {
    /// It is `possible` at most until it cites evidence.
    pub fn new(outcome: Outcome, summary: impl Into<String>) -> Self {
        Self::with_summary(outcome, Summary::Sentence(summary.into()))
    }

    /// A finding that was read from the diff of `object`, and so is no surer than that diff is whole.
    pub fn about(object: &Object, outcome: Outcome, summary: impl Into<String>) -> Self {
        let mut finding = Self::new(outcome, summary);
        finding.doubts.extend(damage(object));
        finding
    }

    /// Explains why `object` is replaced.
    pub fn replacement(object: &Object, cause: Option<String>) -> Self {
        let keeps_old = !object.is_destroyed();
        let outcome = if keeps_old { Outcome::NeedsAttention } else { Outcome::Replaced };
        let mut finding = Self::with_summary(outcome, Summary::Replacement { cause, keeps_old });
        finding.doubts.extend(damage(object));
        finding
    }

    fn with_summary(outcome: Outcome, summary: Summary) -> Self {
        Self {
            outcome,
            has_happened: false,
            risks_data: false,
            is_of_update: false,
            is_of_any_type: false,
            summary,
            paths: Vec::new(),
            details: Vec::new(),
            chain: Vec::new(),
            evidence: Vec::new(),
            schema_path: Vec::new(),
            doubts: Vec::new(),
            check: None,
            fixes: Vec::new(),
            dead_ends: Vec::new(),
            second_cause: None,
            also_about: Vec::new(),
            fragment: None,
            is_aside: false,
        }
    }

    pub fn blame(&mut self, paths: impl IntoIterator<Item = Path>) {
        self.paths.extend(paths.into_iter().filter(|path| !path.is_empty()));
        self.paths.dedup();
    }

    pub fn detail(&mut self, sentence: impl Into<String>) {
        self.details.push(sentence.into());
    }

    pub fn link(&mut self, link: impl Into<String>) {
        self.chain.push(link.into());
    }

    /// Starts the chain with a link such as "`size` 1 → 2".
    pub fn link_difference(&mut self, difference: Option<&Difference>) {
        if let Some(difference) = difference {
            let name = difference.path.last_key().map_or_else(|| code(&difference.path), code);
            self.link(format!("{name} {}", difference.describe_within(MAX_LINK_VALUE_LENGTH)));
        }
    }

    /// With no edits, it is advice that only the user can turn into one.
    pub fn fix(&mut self, id: &'static str, title: impl Into<String>, edits: impl IntoIterator<Item = Edit>) {
        self.fixes.push(Fix { id, title: title.into(), edits: edits.into_iter().collect(), loss: None });
    }

    /// It is only offered if the finding rests on more than a wording; see `offered_fixes`.
    pub fn destructive_fix(
        &mut self,
        id: &'static str,
        loss: Loss,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) {
        self.fixes.push(Fix { id, title: title.into(), edits: edits.into_iter().collect(), loss: Some(loss) });
    }

    /// For a fix that the paste lets a rule put more exactly.
    pub fn retitle_fix(&mut self, id: &str, title: &str) {
        self.fixes.iter_mut().filter(|fix| fix.id == id).for_each(|fix| fix.title = title.into());
    }

    pub fn put_fix_first(&mut self, id: &str) {
        if let Some(position) = self.fixes.iter().position(|fix| fix.id == id) {
            self.fixes[..=position].rotate_right(1);
        }
    }

    pub fn dead_end(&mut self, id: &str, title: impl Into<String>, why: impl Into<String>) {
        self.dead_ends.push(DeadEnd { id: id.into(), title: title.into(), why: why.into() });
    }
}

fn damage(object: &Object) -> Option<Doubt> {
    let is_repaired = |side: &Value| matches!(&side.data, Data::Document(document) if document.repaired);
    if object.change.ambiguous {
        Some(Doubt::LostColumns)
    } else if object.change.cut {
        Some(Doubt::CutDiff)
    } else {
        (is_repaired(object.stored) || is_repaired(object.desired)).then_some(Doubt::RepairedYaml)
    }
}
