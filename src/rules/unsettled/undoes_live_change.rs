//! A refresh reads the live value into the state, and the plan then sets the configured one again. It shows as an
//! ordinary update, although it takes back what an autoscaler or a person did.
//!
//! Source: `resource_drift` in Terraform's documentation of the JSON plan.

use crate::finding::shell_line;
use crate::object::LiveChange;
use crate::rules::prelude::*;
use crate::rules::writers;

pub(crate) const RULE: Rule = Rule { on_rest: Some(check), ..rule!("undoes-live-change", Scope::Any) };

/// An operator can rewrite a whole object; this many of its fields are named.
const MAX_FIELDS: usize = 50;

fn check<'a>(context: &Context<'a>, object: &Object<'a>, found: &[&Finding]) -> Vec<Finding> {
    // A diff that comes back has a rule of its own.
    if !object.is_update() || context.recurs(object) || object.change.importing {
        return Vec::new();
    }
    let faults = found.iter().filter(|finding| finding.outcome != Outcome::Fine);
    let mut told: Vec<Path> = faults.flat_map(|finding| &finding.paths).take(MAX_FIELDS).cloned().collect();
    // The provider or the server keeps it, and other rules read it.
    told.push(Path::parse("status"));
    let is_open = |difference: &Difference, told: &[Path]| {
        !told.iter().any(|it| it.overlaps(&object.public_path(&difference.path)))
    };

    let changes = object.live_changes().into_iter().filter(|change| is_open(change.difference, &told));
    let changes: Vec<LiveChange> = changes.take(MAX_FIELDS).collect();
    let differences: Vec<&Difference> = changes.iter().map(|change| change.difference).collect();
    let shown = (!changes.is_empty()).then(|| explain(object, &differences, writers::summary(object, &changes)));

    told.extend(differences.iter().map(|difference| object.public_path(&difference.path)));
    let foreign = object.differences.in_body().filter(|it| is_foreign(object, it) && is_open(it, &told));
    let foreign: Vec<&Difference> = foreign.take(MAX_FIELDS).collect();
    let names = listed(foreign.iter().map(|difference| object.public_path(&difference.path)));
    let summary = format!("The apply overwrites {names} of {RESOURCE}, which someone else set in the cluster.");
    shown.into_iter().chain((!foreign.is_empty()).then(|| explain(object, &foreign, summary))).collect()
}

/// A text plan hides most drift of a typed resource, and the live object still tells who wrote last.
fn is_foreign(object: &Object, difference: &Difference) -> bool {
    let replaces_value = matches!(difference.kind, DeltaKind::Changed | DeltaKind::Removed);
    let is_unexplained = object.family == Family::Typed && !difference.origin.is_from_cluster() && replaces_value;
    is_unexplained && object.has_known_writers() && !object.foreign_writers(&difference.path).is_empty()
}

fn explain(object: &Object, differences: &[&Difference], summary: String) -> Finding {
    let paths: Vec<&Path> = differences.iter().map(|difference| &difference.path).collect();
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.blame(paths.iter().map(|path| object.public_path(path)));
    finding.link("changed in the cluster");
    finding.link("the configuration has another value");
    finding.link("the apply overwrites the change");
    finding.cite_differences(differences.iter().copied(), "what the apply writes");
    // The old SDK saves the planned values even when the update fails.
    if object.family == Family::Typed && !object.has_known_writers() {
        finding.detail("An apply that the server refused leaves the same trace, so check that the last one succeeded.");
    }
    let is_object = object.family == Family::Typed || object.family.has_manifest();
    if is_object && !writers::name(&mut finding, object, &paths) && object.in_cluster.is_none() {
        let command = code(shell_line(&object.kubectl_get(&["--show-managed-fields"])));
        finding.detail(format!("To see who changed it and when, run {command} and add its output to the paste."));
    }
    if object.respects_owners() != Some(false) {
        finding
            .unproven("If another manager now owns the field, which is usual, the server refuses the apply instead.");
        finding.detail("If your value is the right one, apply with `force_conflicts`.");
    } else {
        finding.detail("If your value is the right one, apply.");
    }
    // The old side of a manifest's difference is the old manifest, and no list keeps an edited field from being sent.
    let is_plain = !object.family.has_manifest();
    let copies = if is_plain { advice::revert(object, differences.iter().copied()) } else { Vec::new() };
    finding.fix("keep-live-value", "To keep the change, write the live value into your configuration", copies);
    if is_plain {
        let entries = paths.iter().map(|path| advice::ignore_entry(object, &whole_list_if_shifting(path, differences)));
        let title = "If something else is to manage the field, ignore it; keep any entries that you have";
        finding.fix("ignore-changes", title, [advice::ignore_changes(object, entries)]);
    }
    finding
}

/// Where items come or go, an index ignores the wrong one, and can even copy it over its neighbour.
fn whole_list_if_shifting(path: &Path, differences: &[&Difference]) -> Path {
    let items = differences.iter().filter(|it| it.path.last_key().is_none() && it.kind != DeltaKind::Changed);
    let lists = items.map(|item| item.path.parent());
    lists
        .filter(|list| !list.is_empty() && path.starts_with(list))
        .min_by_key(|list| list.len())
        .unwrap_or(path.clone())
}
