//! Runs the table of rules over each run of a paste.

use std::collections::HashSet;

use super::replaced::unexplained_replace;
use super::{Context, RULES, Rule, cautions, diagnose, mocked_inputs, other_holder, shared, too_late, under_test};
use crate::finding::{Confidence, Finding, Outcome, Placed, Target};
use crate::object::{Object, Sameness};
use crate::plan::{Action, Address, Block, Form};
use crate::provider::Family;
use crate::value::Guarded;

/// One rule reports at most this many findings on one resource.
pub(super) const MAX_PER_RULE: usize = 10;

#[derive(Default)]
pub(crate) struct Conclusions {
    /// By run, and within one in the order of their causes.
    pub findings: Vec<Placed>,
    /// The titles of the warnings that no rule knows.
    pub unknown_warnings: Vec<Guarded>,
}

/// There is a context for each run, and at least one.
pub(crate) fn check_all(contexts: &[Context], pasted: &[Block]) -> Conclusions {
    let mut blocks_by_run = vec![Vec::new(); contexts.len()];
    pasted.iter().for_each(|block| blocks_by_run[run_of(contexts, block)].push(block));
    let mut conclusions = Conclusions::default();
    for (context, blocks) in contexts.iter().zip(blocks_by_run) {
        let mut findings: Vec<Placed> = context.objects.iter().flat_map(|it| check_change(context, it)).collect();
        findings.extend(check_drift(context));
        findings.extend(check_whole_run(context));
        findings.extend(blocks.into_iter().flat_map(|block| check_block(context, block)));
        conclusions.unknown_warnings.extend(diagnose::add_findings(context, &mut findings));
        let further = check_findings(context, &findings);
        findings.extend(further);
        for Placed { finding, .. } in &mut findings {
            under_test::correct(context, finding);
            mocked_inputs::correct(context, finding);
        }
        conclusions.findings.extend(findings);
    }
    shared::note_moves(contexts, &mut conclusions.findings);
    for Placed { target, finding, .. } in &mut conclusions.findings {
        cautions::add(&contexts[target.run], finding);
    }
    conclusions
}

/// Pasted HCL is checked once: with the first run of its unit that plans it, or else the first of its unit.
fn run_of(contexts: &[Context], block: &Block) -> usize {
    let mut of_unit = contexts.iter().filter(|context| block.unit.is_none() || block.unit == context.run.unit);
    let planning = of_unit.clone().find(|context| context.instances(&block.name).next().is_some());
    planning.or(of_unit.next()).map_or(0, |context| context.index)
}

fn rules_for(family: Family) -> impl Iterator<Item = &'static Rule> {
    RULES.iter().copied().filter(move |rule| rule.scope.covers(family))
}

fn check_change<'a>(context: &Context<'a>, object: &Object<'a>) -> Vec<Placed> {
    let change = object.change;
    if change.action == Action::NoOp && !change.importing {
        return Vec::new();
    }
    let mut found = Vec::from_iter(explain_replacement(context, object));
    for rule in rules_for(object.family) {
        let findings = rule.on_change.map(|check| check(context, object)).unwrap_or_default();
        found.extend(within_limit(findings).map(|finding| (rule.id, finding)));
    }
    for rule in rules_for(object.family) {
        let so_far = || Vec::from_iter(found.iter().map(|(_, finding)| finding));
        let findings = rule.on_rest.map(|check| check(context, object, &so_far())).unwrap_or_default();
        found.extend(findings.into_iter().take(MAX_PER_RULE).map(|finding| (rule.id, finding)));
    }
    if change.address.as_ref().is_some_and(|address| context.run.log.has_written(address)) {
        found.retain(|(_, finding)| finding.outcome != Outcome::WillFail);
    }
    for (_, finding) in &mut found {
        too_late::correct(context, object, finding);
        finding.fragment = change.address.is_none().then_some(change.line);
    }
    let is_loss = |it: &Finding| matches!(it.outcome, Outcome::Destroyed | Outcome::Replaced);
    if let Some((_, loss)) = found.iter_mut().find(|(_, finding)| is_loss(finding)) {
        other_holder::warn(context, object, loss);
    }
    found
        .into_iter()
        .map(|(rule, finding)| Placed { rule, target: Target::of(context.index, change), finding })
        .collect()
}

/// Whoever mends all that is told must learn that it may not be all.
fn within_limit(mut findings: Vec<Finding>) -> impl Iterator<Item = Finding> {
    if let Some(last) = findings.get_mut(MAX_PER_RULE - 1) {
        last.detail(format!("I stop at {MAX_PER_RULE} of these for one resource, so it may have more."));
    }
    findings.into_iter().take(MAX_PER_RULE)
}

/// The first cause that fits, which mentions a second that would remain.
fn explain_replacement(context: &Context, object: &Object) -> Option<(&'static str, Finding)> {
    let mut rules = rules_for(object.family).filter(|_| object.change.action == Action::Replace);
    let explain = |rule: &Rule| Some((rule.id, rule.on_replacement?(context, object)?));
    let (rule, mut finding) = rules.by_ref().find_map(explain)?;
    // The last resort fits every replacement, and names no cause.
    let mut causes = rules.filter(|rule| rule.id != unexplained_replace::RULE.id).filter_map(explain);
    let second = causes.find(|(_, other)| other.confidence() > Confidence::Possible && other.paths != finding.paths);
    finding.second_cause = second.map(|(rule, other)| (rule, Box::new(other)));
    if let Some(argument) = object.kept_by() {
        finding.detail(format!("`{argument}` is set, so the provider leaves the old object in the cluster."));
    } else if object.change.keeps_old {
        finding.detail("The old object is only forgotten. It stays where it is, and nothing manages it any more.");
    } else {
        if may_patch_dying_object(object) {
            finding.detail(
                "Unless `wait = true` was applied before, the provider does not wait for the delete. If a finalizer \
                 holds the old object, the create only patches that, and then it goes.",
            );
        }
        finding.link(if object.change.create_first { "create, then destroy (`+/-`)" } else { "destroy, then create" });
    }
    Some((rule, finding))
}

fn may_patch_dying_object(object: &Object) -> bool {
    let deletes_first = !object.change.create_first && object.sameness() == Sameness::Same;
    object.family == Family::Kubectl && deletes_first && object.is_on("wait") != Some(true)
}

/// Beside a planned change, drift is evidence for that change's rules. A JSON plan lists all drift, unasked.
fn check_drift(context: &Context) -> Vec<Placed> {
    let stands_alone = context.run.form == Form::Text && context.run.changes.is_empty();
    let mut found = Vec::new();
    for drift in context.run.drift.iter().filter(|_| stands_alone) {
        let explained = RULES.iter().filter_map(|rule| Some((rule.id, rule.on_drift?(context, drift))));
        found.extend(explained.map(|(rule, finding)| Placed {
            rule,
            target: Target::of(context.index, drift),
            finding,
        }));
    }
    found
}

fn check_whole_run(context: &Context) -> Vec<Placed> {
    let found = RULES.iter().filter_map(|rule| Some((rule.id, rule.on_run?(context)?)));
    let target = Target { run: context.index, address: None, deposed: None };
    found.map(|(rule, finding)| Placed { rule, target: target.clone(), finding }).collect()
}

fn check_block(context: &Context, block: &Block) -> Vec<Placed> {
    let family = block.address().map(|address| Family::of(&address.resource_type));
    let is_its = |address: &Address| block.module.is_none() || address.block() == block.name;
    let planned = context.instances(&block.name).filter_map(|object| object.change.address.clone()).find(is_its);
    let target = Target { run: context.index, address: planned.or(block.address()), deposed: None };
    let mut found = Vec::new();
    for rule in RULES.iter().filter(|rule| family.is_none_or(|family| rule.scope.covers(family))) {
        let findings = rule.on_block.map(|check| check(context, block)).unwrap_or_default();
        let place = |finding| Placed { rule: rule.id, target: target.clone(), finding };
        found.extend(findings.into_iter().take(MAX_PER_RULE).map(place));
    }
    found
}

fn check_findings(context: &Context, findings: &[Placed]) -> Vec<Placed> {
    let mut further = Vec::new();
    let mut seen = HashSet::new();
    for Placed { rule: fired, target, .. } in findings.iter().filter(|it| seen.insert((&it.target, it.rule))) {
        let object = target.address.as_ref().and_then(|address| context.object_at(address));
        let block = target.address.as_ref().and_then(|address| context.pasted_block(address));
        for rule in RULES {
            let found = rule.on_finding.map(|check| check(fired, object, block)).unwrap_or_default();
            further.extend(found.into_iter().map(|finding| Placed { rule: rule.id, target: target.clone(), finding }));
        }
    }
    further
}
