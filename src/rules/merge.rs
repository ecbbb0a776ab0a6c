//! One cause is one finding, however often it is printed. An error takes the place of its prediction.

use std::collections::HashMap;

use crate::finding::{Finding, Outcome, Placed, Summary, Target, listed};
use crate::provider::{Family, typed, typed_names};
use crate::value::{Path, Step};

#[derive(PartialEq, Eq, Hash)]
struct SameCause {
    rule: &'static str,
    target: Target,
    paths: Vec<Path>,
    /// Only where nothing else tells two causes apart.
    summary: Option<Summary>,
}

impl SameCause {
    fn of(Placed { rule, target, finding }: &Placed) -> Self {
        // One rule holds many simple causes, and a resource can meet two of them.
        let is_vague = finding.paths.is_empty() && (target.address.is_none() || finding.rests_on_wording());
        let summary = is_vague.then(|| finding.summary.clone());
        let paths = match target.address.as_ref().filter(|it| Family::of(&it.resource_type) == Family::Typed) {
            Some(address) => finding.paths.iter().map(|path| as_typed(&address.resource_type, path)).collect(),
            None => finding.paths.clone(),
        };
        Self { rule, target: target.clone(), paths, summary }
    }
}

/// The server names a field as the API does, and a prediction as the resource does.
fn as_typed(resource_type: &str, path: &Path) -> Path {
    let kind = typed::kind_of(resource_type).unwrap_or_default();
    typed_names::in_own_names(&kind, path).iter().filter(|step| **step != Step::Index(0)).cloned().collect()
}

pub(super) struct Merger<'f> {
    findings: &'f mut Vec<Placed>,
    /// Each cause so far, with the position of its finding while that is only from the plan.
    causes: HashMap<SameCause, Option<usize>>,
    /// The positions of the findings that predict a failure, by rule and resource.
    predictions: HashMap<(&'static str, Target), Vec<usize>>,
}

impl<'f> Merger<'f> {
    /// `findings` are those of the plan.
    pub fn new(findings: &'f mut Vec<Placed>) -> Self {
        let (mut causes, mut predictions) = (HashMap::new(), HashMap::<_, Vec<_>>::new());
        for (position, placed) in findings.iter().enumerate() {
            causes.insert(SameCause::of(placed), Some(position));
            if placed.finding.outcome == Outcome::WillFail && placed.target.address.is_some() {
                predictions.entry((placed.rule, placed.target.clone())).or_default().push(position);
            }
        }
        Self { findings, causes, predictions }
    }

    /// Adds the finding of a message and returns it, unless it repeats another.
    pub fn add(&mut self, placed: Placed) -> Option<&mut Finding> {
        let has_failed = placed.finding.outcome == Outcome::Failed;
        let predicted = match self.causes.insert(SameCause::of(&placed), None) {
            None => self.only_prediction_near(&placed).filter(|_| has_failed),
            Some(Some(position)) if has_failed => Some(position),
            Some(_) => return None,
        };
        // Another error may have taken its place meanwhile.
        let Some(position) = predicted.filter(|it| self.findings[*it].finding.outcome != Outcome::Failed) else {
            self.findings.push(placed);
            return self.findings.last_mut().map(|placed| &mut placed.finding);
        };
        let prediction = std::mem::replace(&mut self.findings[position], placed);
        absorb(&mut self.findings[position].finding, prediction.finding);
        Some(&mut self.findings[position].finding)
    }

    /// An error can name only the parent of the field that was predicted, or neither names any.
    fn only_prediction_near(&self, error: &Placed) -> Option<usize> {
        let [position] = self.predictions.get(&(error.rule, error.target.clone()))?[..] else { return None };
        let (predicted, named) = (&self.findings[position].finding.paths, &error.finding.paths);
        let is_within_named = |path: &Path| named.iter().any(|parent| path.starts_with(parent));
        (predicted.is_empty() == named.is_empty() && predicted.iter().all(is_within_named)).then_some(position)
    }
}

/// The error proves the failure; the plan knows the values and the CRD, and so often has the fuller fixes.
fn absorb(proven: &mut Finding, predicted: Finding) {
    let steps = |finding: &Finding| finding.fixes.iter().map(|fix| fix.edits.len()).sum::<usize>();
    if steps(&predicted) >= steps(proven).max(1) || proven.fixes.is_empty() {
        (proven.fixes, proven.dead_ends) = (predicted.fixes, predicted.dead_ends);
    }
    if predicted.paths.iter().any(|path| proven.paths.iter().any(|it| path.len() > it.len() && path.starts_with(it))) {
        proven.detail(format!("The plan shows the very field: {}.", listed(&predicted.paths)));
    }
    proven.evidence.extend(predicted.evidence);
    proven.schema_path = predicted.schema_path;
    if proven.chain.is_empty() {
        proven.chain = predicted.chain;
    }
}
