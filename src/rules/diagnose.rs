//! Gives each error and warning of a run to the rules.

use std::collections::HashSet;

use super::check_run::MAX_PER_RULE;
use super::failed::unrecognised_error;
use super::merge::Merger;
use super::{Cause, Context, Incident, RULES, Rule, aftermath, fetched_module, generated};
use crate::failure::{Clues, Concern, Failure, Speaker, Statement};
use crate::finding::{Finding, Outcome, Placed, Target};
use crate::plan::Diagnostic;
use crate::value::{Guarded, Order};

const STACK_TRACE: &str = "Stack trace from the ";

/// Whether a paragraph that lost the word `Error:` is one all the same.
pub(crate) fn is_known_error(paragraph: &Diagnostic) -> bool {
    let failure = Failure::read(paragraph, &Clues::default());
    let incident = Incident { failure: &failure, planned: None, block: None };
    let is_ours = failure.concern == Concern::Kubernetes || failure.speaker == Speaker::Terraform;
    let has_cause = [false, true].into_iter().any(|is_general| best_cause(&incident, is_general).is_some());
    failure.is_structured() && is_ours || has_cause || paragraph.starts_like_an_error()
}

fn best_cause(incident: &Incident, is_general: bool) -> Option<(&'static Rule, &'static Cause)> {
    let all = RULES.iter().flat_map(|&rule| rule.causes.iter().map(move |cause| (rule, cause)));
    let all = all.filter(|(_, cause)| cause.is_general == is_general);
    let fitting = all.filter_map(|(rule, cause)| Some((cause.fit(rule.scope, incident)?, rule, cause)));
    fitting.max_by(|a, b| a.0.cmp(&b.0)).map(|(_, rule, cause)| (rule, cause))
}

/// A finding that was made of an error or a warning.
struct Diagnosis<'i, 'a> {
    placed: Placed,
    /// That message, for the first of its findings.
    leads: Option<&'i Incident<'i, 'a>>,
}

impl<'i, 'a> Diagnosis<'i, 'a> {
    fn new(context: &Context, incident: &'i Incident<'i, 'a>, rule: &'static str, finding: Finding) -> Self {
        Self { placed: Placed { rule, target: target_of(context, incident), finding }, leads: Some(incident) }
    }

    fn is_failure(&self) -> bool {
        self.placed.finding.outcome == Outcome::Failed
    }
}

fn target_of(context: &Context, incident: &Incident) -> Target {
    Target { run: context.index, address: incident.known_address().cloned(), deposed: None }
}

/// Adds to `findings`, which holds those of this run's plan. Returns the titles of the warnings that no rule knows.
pub(super) fn add_findings(context: &Context, findings: &mut Vec<Placed>) -> Vec<Guarded> {
    if context.failures.is_empty() {
        return Vec::new();
    }
    let incidents = incidents_of(context);
    let mut diagnoses = Vec::new();
    let mut unknown = Vec::new();
    for incident in &incidents {
        let found = match recognise(context, incident) {
            Recognised::ByWording(_, cause) if cause.is_general && incident.is_companion() => Vec::new(),
            Recognised::ByWording(rule, cause) => vec![(rule.id, cause.explain(rule.scope, context, incident))],
            Recognised::ByRules(found) => found,
        };
        unknown.extend(found.is_empty().then_some(incident));
        for (index, (rule, finding)) in found.into_iter().enumerate() {
            let leads = (index == 0).then_some(incident);
            diagnoses.push(Diagnosis { leads, ..Diagnosis::new(context, incident, rule, finding) });
        }
    }
    let (errors, warnings): (Vec<_>, Vec<_>) = unknown.into_iter().partition(|incident| incident.is_error());
    add_unknown_errors(context, errors, &mut diagnoses);
    // A warning is often only an effect of the error below it.
    diagnoses.order_by_key(|diagnosis| !diagnosis.is_failure());
    let mut merger = Merger::new(findings);
    for Diagnosis { placed, leads } in diagnoses {
        // These hold whatever the cause is, and so for the fixes of a prediction too.
        if let Some((finding, incident)) = merger.add(placed).zip(leads) {
            generated::add_fix(context, incident, finding);
            fetched_module::add_fix(incident, finding);
            aftermath::add(context, incident, finding);
        }
    }
    // A rule that knows a warning and says nothing has found it to repeat another.
    let unread = warnings.into_iter().filter(|it| !matches!(it.statement, Statement::SchemalessWarning(_)));
    unread.map(|incident| incident.message.title()).collect()
}

/// The errors and warnings of a run, without those that only repeat another.
fn incidents_of<'c, 'a>(context: &'c Context<'a>) -> Vec<Incident<'c, 'a>> {
    let has_trace = context.failures.iter().any(|it| it.message.says(STACK_TRACE));
    let is_echo = |it: &Failure| has_trace && only_reports_crash(it);
    let is_from_go_test =
        |it: &Failure| context.failures.len() > 1 && it.message.title().starts_with("Received unexpected error");
    let own = context.failures.iter().filter(|it| !is_echo(it) && !is_from_go_test(it));
    own.map(|failure| Incident::new(context, failure)).collect()
}

fn add_unknown_errors<'i, 'a>(
    context: &Context,
    mut errors: Vec<&'i Incident<'i, 'a>>,
    diagnoses: &mut Vec<Diagnosis<'i, 'a>>,
) {
    // A companion is only told if nothing else is, and then the one that has most to say.
    errors.order_by_key(|it| it.is_companion().then(|| std::cmp::Reverse(it.message.detail().len())));
    let failed = diagnoses.iter().filter(|diagnosis| diagnosis.is_failure());
    let mut told: HashSet<Target> = failed.map(|diagnosis| diagnosis.placed.target.clone()).collect();
    for incident in errors {
        if told.insert(target_of(context, incident)) || !incident.is_companion() {
            let (rule, finding) = match best_cause(incident, true) {
                Some((rule, cause)) => (rule.id, cause.explain(rule.scope, context, incident)),
                None => (unrecognised_error::RULE.id, unrecognised_error::explain(context, incident)),
            };
            diagnoses.push(Diagnosis::new(context, incident, rule, finding));
        }
    }
}

/// Terraform puts errors of its own around a stack trace, which add nothing to it unless they name a resource.
fn only_reports_crash(failure: &Failure) -> bool {
    let title = failure.message.title();
    let is_bare = failure.address.is_none() && !failure.message.says(STACK_TRACE);
    title.ends_with(" plugin crashed!") || is_bare && matches!(&*title, "Request cancelled" | "Plugin did not respond")
}

pub(super) enum Recognised {
    ByWording(&'static Rule, &'static Cause),
    /// Each finding with the id of its rule. There may be none.
    ByRules(Vec<(&'static str, Finding)>),
}

/// A specific cause comes first, then the rules for messages that were read into parts, then a general cause.
pub(super) fn recognise(context: &Context, incident: &Incident) -> Recognised {
    if let Some((rule, cause)) = best_cause(incident, false) {
        return Recognised::ByWording(rule, cause);
    }
    let mut found = Vec::new();
    for rule in RULES.iter().filter(|rule| rule.scope.covers_incident(incident)) {
        let findings = rule.on_error.map(|check| check(context, incident)).unwrap_or_default();
        found.extend(findings.into_iter().take(MAX_PER_RULE).map(|finding| (rule.id, finding)));
    }
    let general = found.is_empty().then(|| best_cause(incident, true)).flatten();
    general.map_or(Recognised::ByRules(found), |(rule, cause)| Recognised::ByWording(rule, cause))
}
