//! One plan cannot show that an update will come back, or that nobody meant it. Some shapes are rarely an edit, though,
//! and whoever pastes only a few lines of a plan is asking about those.
//!
//! Source: as for `recurring-diff`.

use crate::plan::Gap;
use crate::provider::{helm, typed};
use crate::rules::prelude::*;
use crate::rules::suspects::{self, Group};
use crate::rules::{unknowns, unseen, vanished};

pub(crate) const RULE: Rule =
    Rule { on_rest: Some(check), on_run: Some(without_changes), ..rule!("unexpected-update", Scope::Any) };

/// A plan that lacks its end and has more resources than this was cut by chance.
const MAX_IN_EXCERPT: usize = 3;

fn check<'a>(context: &Context<'a>, object: &Object<'a>, found: &[&Finding]) -> Vec<Finding> {
    if object.change.action == Action::Read {
        return Vec::from_iter(lone_read(context, object));
    }
    if object.change.action == Action::Create && found.is_empty() && !context.recurs(object) {
        return Vec::from_iter(created_again(context, object));
    }
    if !object.is_update() || context.recurs(object) || object.change.importing || object.is_after_import() {
        return Vec::new();
    }
    // That the `metadata` of a release is only an effect leaves its real change to be explained.
    let is_open = found.iter().all(|finding| object.family == Family::Helm && finding.outcome == Outcome::Fine);
    let is_excerpt = is_excerpt(context, object);
    // No rule reads another service's refusal, so what the update tried to do is all that can be told.
    let is_refused = object.family == Family::Other
        && context.failures_about(object.change.address.as_ref()).any(|failure| failure.is_error());
    let recurrence = context.recurrence(object);
    let is_asked_about = is_open && (is_excerpt || is_refused || recurrence.follows_unseen_plan);
    let waits_for_read = |group: &Group| {
        group.changes[0].kind == DeltaKind::Unknown && context.with_action(Action::Read).next().is_some()
    };
    let is_unstable = |group: &Group| unknowns::is_new_on_each_run(context, object, &group.changes[0]);
    let faults = found.iter().filter(|finding| finding.outcome != Outcome::Fine);
    let blamed = Vec::from_iter(faults.flat_map(|finding| &finding.paths));
    let mut groups = suspects::unexplained(object, &blamed, &|change| !recurrence.moved_on.contains(&change.path));
    groups.extend(suspects::with_moving_input(object, &recurrence.moved_on));
    if groups.is_empty() && found.is_empty() && is_asked_about && object.change.cut {
        let summary = format!("{RESOURCE} is updated, and the paste is cut before it shows a whole difference.");
        let mut finding = Finding::about(object, Outcome::Fine, summary);
        finding.undecided("It may be an edit of yours. If not, these are the usual causes.");
        unseen::explain_update(context, object, &mut finding);
        finding.details.extend(unchangeable_parts(object));
        finding.cite_action(object, "the update");
        return vec![finding];
    }
    if groups.is_empty() && found.is_empty() && shows_nothing(object) {
        let summary = format!("{RESOURCE} is updated, and the plan shows no value that differs.");
        let mut finding = Finding::about(object, Outcome::Fine, summary);
        finding.cite_action(object, "the update");
        suspects::explain_hidden_change(&mut finding);
        finding.put_fix_first("apply-once");
        return vec![finding];
    }
    groups.retain(|group| group.suspect.is_telling || is_asked_about || waits_for_read(group) || is_unstable(group));
    groups.iter().map(|group| hint(context, object, group)).collect()
}

/// For an update whose differences are cut away.
fn unchangeable_parts(object: &Object) -> Option<String> {
    let mut paths = unseen::forcing_arguments(&object.change.resource_type);
    paths.extend(typed::NEVER_SENT.iter().filter(|(kind, ..)| object.identity.is_kind(kind)).map(|(_, path, _)| path));
    let sentence = "cannot be updated, though some releases of the provider plan that. The apply then fails or changes \
                    nothing, and only a replacement gives the new value.";
    (object.family == Family::Typed && !paths.is_empty()).then(|| format!("{} {sentence}", listed(paths)))
}

fn is_excerpt(context: &Context, object: &Object) -> bool {
    let run = context.run;
    let lacks_changes = run.gaps.iter().any(|gap| matches!(gap, Gap::Miscounted { .. }));
    (!run.has_whole_plan || lacks_changes || object.change.cut)
        && !run.has_errors()
        && run.changes.len() <= MAX_IN_EXCERPT
}

/// Beside what it makes unknown, a read is told as that change's source.
fn lone_read(context: &Context, read: &Object) -> Option<Finding> {
    let has_only_reads = !context.plans_any_write() && context.with_action(Action::Delete).next().is_none();
    if !has_only_reads || context.run.has_whole_plan || read.change.reason == Some(Reason::CheckBlock) {
        return None;
    }
    let summary = format!(
        "{RESOURCE} is not read until apply, because it waits for a pending change: by a reference, or by a \
         `depends_on`, also that of its module. Whatever uses it then shows as changing."
    );
    let mut finding = Finding::about(read, Outcome::Fine, summary);
    finding.undecided("The paste does not show that change. If it comes back on every plan, so does this read.");
    if context.recurs(read) {
        finding.detail("Terraform 0.12 defers a read with `depends_on` on every plan, even when nothing changes.");
        finding.fix("settle-source", "Paste the whole plan, to find and end the change that comes back", []);
    } else {
        let title = "If that change is meant, apply it alone with `-target`, since what uses this read may be replaced. \
                     The next plan is then clean";
        finding.fix("apply-once", title, []);
    }
    unknowns::deferred_read(context, read, &mut finding);
    Some(finding)
}

fn created_again(context: &Context, object: &Object) -> Option<Finding> {
    let note = context.disappearance_of(object);
    let has_only_creates = || context.run.changes.iter().all(|change| change.action == Action::Create);
    let summary = match note {
        Some(_) => format!("{RESOURCE} is created again, because the refresh no longer found it."),
        None if is_excerpt(context, object) && has_only_creates() && context.run.log.is_empty() => {
            format!(
                "{RESOURCE} is created. If it should exist already, the state lacks it or the refresh did not find it."
            )
        }
        None => return None,
    };
    let may_still_run = note.is_some() && object.family == Family::Helm;
    let has_lost_data =
        note.is_some() && ["PersistentVolumeClaim", "Namespace"].iter().any(|kind| object.identity.is_kind(kind));
    let mut finding = Finding::about(
        object,
        if has_lost_data || may_still_run { Outcome::NeedsAttention } else { Outcome::Fine },
        summary,
    );
    finding.cite_action(object, "the create");
    if has_lost_data {
        finding.detail(
            "The new one starts empty. If you need the old data, restore it or bind its volume before you apply.",
        );
    }
    if note.is_none() {
        finding.undecided("A new resource would look the same.");
    }
    if note.is_none() && object.family == Family::Typed && object.desired.dig("metadata.namespace").is("default") {
        finding
            .detail("Without `metadata.namespace`, the provider takes `default`, and never your context's namespace.");
    }
    vanished::explain(context, &object.change.resource_type, note.is_some(), &mut finding);
    Some(finding)
}

fn without_changes(context: &Context) -> Option<Finding> {
    lone_counts(context).or_else(|| lone_outputs(context)).or_else(|| missed_edit(context))
}

/// Beside any change or error, the note on the missing part says enough.
fn lone_counts(context: &Context) -> Option<Finding> {
    let run = context.run;
    let line = run.lone_summary.filter(|_| !run.has_errors())?;
    let stated = run.gaps.iter().find_map(|gap| match gap {
        Gap::Miscounted { stated, .. } => Some(stated),
        _ => None,
    })?;
    let summary = format!("The plan has {stated}, and the paste shows none of those resources.");
    let mut finding = Finding::new(Outcome::Fine, summary);
    finding.cite(line, "Plan:", "only the counts");
    finding.undecided("The counts do not say what changes, or why.");
    if stated.destroy > 0 {
        finding.detail("Something is destroyed, so do not apply it unread. Look for `will be destroyed`.");
    }
    finding.check = Some(context.check_with_terraform(&["plan", "-no-color"], "and paste all that it prints"));
    finding.fix("paste-changes", "Paste the changes above the `Plan:` line too", []);
    if stated.destroy > 0 && stated.add > 0 {
        finding.detail("A replacement counts as one to add and one to destroy. Look for `forces replacement` too.");
        if let Some(address) = context.only_pasted_resource() {
            let usual = unseen::what_replaces(context, &address.resource_type);
            finding.detail(format!("It is likely {} that is replaced. {usual}", code(&address)));
            unseen::offer_update_in_place(context, &address.resource_type, &mut finding);
        }
    }
    Some(finding)
}

/// Beside a resource's change, those of outputs are only its effect.
fn lone_outputs(context: &Context) -> Option<Finding> {
    let run = context.run;
    let line = run.outputs.filter(|_| run.changes.is_empty() && !run.has_errors())?;
    let summary = "The paste shows changes to outputs, and to no resource. An output is only a value in the state.";
    let mut finding = Finding::new(Outcome::Fine, summary);
    finding.cite(line, "Changes to Outputs:", "these touch no object");
    let causes = [
        "the output is new or edited, or what it refers to has changed. One apply settles that.",
        "its value is new on each run, as from `timestamp()`, a token or a kubeconfig that is issued at each read.",
        "only its type or its sensitivity changes, as after an upgrade.",
    ];
    finding.several_causes(causes, context.check_with_terraform(&["plan"], "after an apply, to see if it comes back"));
    finding.fix("store-outputs", "If the whole plan has nothing else, apply it. That only writes the state", []);
    finding.fix("stable-output", "If it comes back, take what changes by itself out of the output", []);
    Some(finding)
}

/// Whoever pastes one resource above an empty plan expected that to change.
fn missed_edit(context: &Context) -> Option<Finding> {
    let run = context.run;
    let is_empty = run.has_whole_plan
        && run.gaps.is_empty()
        && run.changes.is_empty()
        && run.drift.is_empty()
        && !run.has_errors();
    // After an apply, an empty plan is what one expects.
    let address = context.only_pasted_resource().filter(|_| is_empty && context.index == 0)?;
    let block = context.block(&address.text).filter(|block| block.is_pasted)?;
    let unread = match Family::of(&address.resource_type) {
        _ if ["data_wo", "binary_data_wo", "set_wo"].iter().any(|name| block.has_argument(name)) => {
            "you edited a write-only value, which is only sent when you raise its revision."
        }
        Family::Helm => {
            "the provider does not compare what a chart renders. A local chart needs a new `version` in its \
             `Chart.yaml`, and a folder named like `chart` wins over `repository`."
        }
        Family::Manifest => "the field is under `computed_fields`, or the edit gives the same value.",
        Family::Typed => {
            "you took out what the provider also computes, such as `resources`, which then keeps its value. Write it \
             empty, as in `limits = {}`."
        }
        _ => "the provider does not compare that argument, or the edit gives the same value.",
    };
    let summary = format!(
        "The plan changes nothing. If you expected it to change {}, Terraform does not see your edit.",
        code(&address)
    );
    let mut finding = Finding::new(Outcome::Fine, summary);
    finding.cite(block.line, &address.text, "planned as it is stored");
    finding.undecided("The paste does not show what was edited.");
    let causes = [
        unread,
        "`ignore_changes` covers it.",
        "the file is not saved, or the plan ran in another folder or workspace, or on a cached module.",
    ];
    finding.several_causes(
        causes,
        context.check_with_terraform(&["state", "show", &address.text], "and compare it with your edit"),
    );
    Some(finding)
}

fn shows_nothing(object: &Object) -> bool {
    let change = object.change;
    change.has_values() && !change.cut && change.moved_from.is_none() && change.before.same(&change.after)
}

fn hint<'a>(context: &Context<'a>, object: &Object<'a>, group: &Group<'a>) -> Finding {
    let (paths, cause) = (listed(group.paths(object)), group.suspect.causes(false)[0]);
    let summary =
        format!("The plan changes {paths} of {RESOURCE}. If you did not edit that, it may be because {cause}.");
    let outcome = if group.suspect.does_harm { Outcome::NeedsAttention } else { Outcome::Fine };
    let mut finding = Finding::about(object, outcome, summary);
    finding.undecided(match group.may_not_take(context, object) {
        true => "If it is your edit, check after the apply that it took. Some providers plan what the cloud cannot do.",
        false => "An edit of yours would look the same, and needs none of these fixes.",
    });
    if context.recurrence(object).follows_unseen_plan {
        finding.detail("The apply above changed this resource too. If it had the same diff, that comes back.");
    }
    let is_set_block = object.family == Family::Helm && group.changes[0].path.first_key() == Some("set");
    if is_set_block && context.version(helm::PROVIDER).may_be_before(helm::FRAMEWORK) {
        finding.detail("Provider 2 can print the other `set` blocks as removed and added again. Those do not change.");
    }
    group.explain(context, object, &mut finding);
    finding
}
