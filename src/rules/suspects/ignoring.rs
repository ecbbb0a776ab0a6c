//! The `ignore_changes` list that covers all of an update.

use super::{is_issued, is_orphan, shifted_list};
use crate::diff::{Delta, DeltaKind};
use crate::finding::{Edit, Finding, code};
use crate::object::Object;
use crate::provider::{Family, helm, typed};
use crate::rules::advice;
use crate::value::{Data, Path, Step};

/// `cost` is a sentence on what else it breaks, or empty.
pub(super) fn offer(object: &Object, changes: &[Delta], cost: &str, finding: &mut Finding) {
    let lacks_its_map = |change: &Delta| change.path.first_key().is_some_and(|key| key.contains('/'));
    if changes.iter().any(|change| is_orphan(change) || lacks_its_map(change)) {
        let title = "Ignore it with `ignore_changes`, and add the blocks around it that the paste leaves out";
        return finding.fix("ignore-changes", title, []);
    }
    let paths: Option<Vec<Path>> = changes.iter().map(|change| ignorable(object, change)).collect();
    let Some(paths) = paths.map(advice::unique).filter(|paths| !paths.is_empty()) else { return };
    let is_outermost = |path: &&Path| !paths.iter().any(|other| other.len() < path.len() && path.starts_with(other));
    let entries: Vec<&Path> = paths.iter().filter(is_outermost).collect();
    let may_be_miscounted = |path: &&Path| !object.hidden_positions(path).is_empty();
    let caution = if object.change.address.is_none() {
        "; put the blocks around this excerpt before each path"
    } else if object.change.cut {
        "; the paste is cut, so check that each path is whole"
    } else if entries.iter().any(may_be_miscounted) {
        "; a text plan hides unchanged blocks, so check each index"
    } else {
        "; keep any entries that you have"
    };
    let is_listed = |path: &&Path| {
        let mut listed = object.block.into_iter().flat_map(|block| block.entries("ignore_changes"));
        listed.any(|(_, entry)| Path::parse(entry) == **path)
    };
    if entries.iter().filter(|path| may_be_miscounted(path)).any(is_listed) {
        finding.detail("Your `ignore_changes` has this path already, so its index is that of another block.");
        return finding.fix(
            "ignore-changes",
            "Count the blocks in your configuration from 0, and correct that index",
            [],
        );
    }
    let holds_all = |path: &&Path| ["yaml_body", "values", "set", "set_sensitive"].iter().any(|key| path.is(key));
    let cost = if !cost.is_empty() {
        cost.into()
    } else if entries.iter().any(holds_all) {
        "No later edit of anything in it would be applied".into()
    } else if entries.iter().any(|path| path.last_key() == Some("container")) {
        "No later edit of any container would be applied, not even a new image".into()
    } else {
        let frozen = entries.iter().find(|entry| holds_own_items(object, entry)).and_then(|entry| entry.last_key());
        frozen.map_or(String::new(), |key| format!("No later edit of anything in {} there would be applied", code(key)))
    };
    if object.identity.is_kind("Secret") && entries.iter().any(|entry| entry.is("data")) {
        offer_one_key(object, finding);
    }
    let title = if cost.is_empty() {
        let what =
            if changes.len() < super::changes(object).len() { "that part of the diff" } else { "all of this diff" };
        format!("Ignore {what} with `ignore_changes`, which also hides your later edits there{caution}")
    } else {
        format!("Only as a stopgap, list it in `ignore_changes`{caution}. {cost}")
    };
    finding.fix(
        "ignore-changes",
        title,
        [advice::ignore_changes(object, entries.iter().map(|path| advice::ignore_entry(object, path)))],
    );
}

/// Whether the entry is a whole list or map in which the configuration has, or may have, items of its own.
fn holds_own_items(object: &Object, entry: &Path) -> bool {
    let own = object.desired.at(entry);
    let is_hidden_data = entry.is("data") && own.is_not_shown();
    let is_repeated = entry.last_key().is_some_and(|key| key == "path" || typed::REPEATED_BLOCKS.contains(&key));
    let has_items = own.is_list() && (own.hidden > 0 || !own.items().is_empty());
    object.family == Family::Typed && (is_hidden_data || is_repeated && has_items)
}

/// A plan hides the keys of a Secret along with their values.
fn offer_one_key(object: &Object, finding: &mut Finding) {
    let title = "If a controller adds a key, each apply deletes that. List only that key in `ignore_changes`, as in \
                 `data[\"KEY\"]`. This shows the keys, and no value";
    let secret = object.named_identity();
    let (name, namespace) = (secret.name_to_write(), secret.namespace.to_write_or_default());
    finding.fix("ignore-key", title, [Edit::run(["kubectl", "describe", "secret", name, "-n", namespace])]);
}

/// `None` for what the provider computes, which `ignore_changes` does not act on.
fn ignorable(object: &Object, change: &Delta) -> Option<Path> {
    let is_in_manifest = object.differences.intended().any(|it| it.path == change.path);
    match object.family {
        Family::Kubectl => (is_in_manifest || change.path.is("yaml_body")).then(|| Path::parse("yaml_body")),
        Family::Manifest => is_in_manifest.then(|| Path::parse("manifest").join(&addressable(object, change))),
        Family::Helm => Some(change.path.prefix(1)).filter(|path| !helm::COMPUTED.iter().any(|key| path.is(key))),
        Family::Other if is_issued(object, change) => None,
        Family::Typed | Family::Other => shifted_list(object, change).or(Some(addressable(object, change))),
    }
}

/// Terraform cannot name a place in a string, an item that comes or goes, or a member of a set.
fn addressable(object: &Object, change: &Delta) -> Path {
    let path = &change.path;
    let ends_at = |length: &usize| {
        let sides = [object.stored, object.desired].map(|side| side.at(&path[..*length]));
        let is_item = matches!(path[*length], Step::Index(_));
        let comes_or_goes = *length + 1 == path.len() && matches!(change.kind, DeltaKind::Added | DeltaKind::Removed);
        let may_be_set = object.family == Family::Other && sides.iter().any(|side| side.items().len() > 1);
        sides.iter().any(|side| matches!(side.data, Data::Document(_))) || is_item && (comes_or_goes || may_be_set)
    };
    path.prefix((1..path.len()).find(ends_at).unwrap_or(path.len()))
}

/// The list above `path` whose item comes or goes as a whole. Its fields can only be ignored along with that list.
pub(in crate::rules) fn list_that_changes_length(object: &Object, path: &Path) -> Option<Path> {
    let comes_or_goes = |length: &usize| {
        let sides = [object.stored, object.desired].map(|side| side.at(&path[..=*length]));
        matches!(path[*length], Step::Index(_)) && sides.iter().any(|item| item.is_absent())
    };
    (1..path.len()).find(comes_or_goes).map(|length| path.prefix(length))
}
