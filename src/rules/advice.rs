//! Fixes that several rules offer, each in the form that the user's versions accept.

use super::Context;
use super::shifts;
use crate::diff::Difference;
use crate::finding::{Check, Edit, Finding, code, listed};
use crate::object::{ListArgument, Loss, Object};
use crate::plan::{Action, Address, Block, Reason};
use crate::provider::{Family, Identity, kubectl, manifest, terraform, typed};
use crate::schema::builtin;
use crate::value::{Data, Guarded, Path, Step, Value, Version, hcl, json, pattern};

/// A fix that would undo more differences than this is left to the user.
pub(super) const MAX_REVERTED: usize = 20;

impl Context<'_> {
    pub(super) fn lacks(&self, feature: Version) -> bool {
        self.versions().terraform().is_before(feature)
    }

    /// A command of Terraform, or of OpenTofu if that made the plan.
    pub(super) fn terraform(&self, arguments: &[&str]) -> Edit {
        Edit::run([self.versions().program()].iter().chain(arguments).copied())
    }

    pub(super) fn check_with_terraform(&self, arguments: &[&str], purpose: &str) -> Check {
        Check::run([self.versions().program()].iter().chain(arguments).copied(), purpose)
    }

    /// `usual_source` is `OWNER/NAME`. The owner that the paste shows wins, since it may be a fork.
    pub(super) fn require(&self, usual_source: &str, at_least: Version) -> [Edit; 2] {
        let (usual_owner, name) = usual_source.split_once('/').unwrap_or(("hashicorp", usual_source));
        self.require_from(&format!("{}/{name}", self.versions().owner(name).unwrap_or(usual_owner)), at_least)
    }

    /// `source` is `OWNER/NAME`.
    pub(super) fn require_from(&self, source: &str, at_least: Version) -> [Edit; 2] {
        let name = source.rsplit('/').next().unwrap_or(source).into();
        let requirement = Edit::RequireProvider { name, source: source.into(), at_least: at_least.to_string() };
        [requirement, self.terraform(&["init", "-upgrade"])]
    }

    /// Stops managing an object without destroying it. A `removed` block cannot take one instance of several.
    pub(super) fn forget(&self, address: Address) -> Edit {
        let is_opentofu = self.versions().is_opentofu;
        let needed = if is_opentofu { terraform::OPENTOFU_REMOVED_BLOCKS } else { terraform::REMOVED_BLOCKS };
        if self.lacks(needed) || address.has_key() {
            return self.terraform(&["state", "rm", &address.text]);
        }
        Edit::Removed { address }
    }

    pub(super) fn import(&self, address: Address, id: String) -> Edit {
        if self.lacks(terraform::IMPORT_BLOCKS) {
            return self.terraform(&["import", &address.text, &id]);
        }
        Edit::Import { address, id }
    }

    /// For a create whose object is in the cluster already.
    pub(super) fn import_planned(&self, object: &Object) -> Edit {
        self.import(object.address(), object.family.adapter().import_id(&object.identity))
    }

    /// Writes the state anew from the live object. Blocks cannot do that at one address.
    pub(super) fn import_again(&self, address: &Address, id: &str) -> [Edit; 2] {
        [self.terraform(&["state", "rm", &address.text]), self.terraform(&["import", &address.text, id])]
    }

    pub(super) fn move_to(&self, from: Address, to: Address) -> Edit {
        if self.lacks(terraform::MOVED_BLOCKS) {
            return self.terraform(&["state", "mv", &from.text, &to.text]);
        }
        Edit::Moved { from, to }
    }

    pub(super) fn move_module(&self, from: &str, to: &str) -> Edit {
        if self.lacks(terraform::MOVED_BLOCKS) {
            return self.terraform(&["state", "mv", from, to]);
        }
        Edit::MovedModule { from: from.into(), to: to.into() }
    }

    pub(super) fn replace(&self, address: &Address) -> Edit {
        self.terraform(&["apply", &format!("-replace={address}")])
    }

    pub(super) fn offer_kubectl(&self, finding: &mut Finding, object: &Object) {
        let from = object.address();
        let mut title = "Manage it with `kubectl_manifest` instead, which takes over the live object".to_owned();
        if from.has_key() {
            title += ". Take every instance of its block out of the state, or the apply destroys the others";
        }
        let mut edits = vec![self.forget(from.clone()), Edit::AdoptWithKubectl { name: from.name.clone(), from }];
        let is_installed =
            self.versions().owner(kubectl::PROVIDER).is_some() || self.version(kubectl::PROVIDER).exact().is_some();
        if !is_installed {
            edits.extend(self.require("alekc/kubectl", kubectl::OLDEST_VERIFIED));
        }
        finding.fix("kubectl-manifest", title, edits);
    }

    /// The two ways to keep an object that is planned to be deleted.
    pub(super) fn offer_to_keep(&self, finding: &mut Finding, object: &Object) {
        if object.change.deposed.is_some() {
            return finding.detail("If its replacement has the same name, they are one object, and this destroys it.");
        }
        if let Some(heir) = shifts::heir_of(self, object) {
            return finding.detail(format!(
                "Its name passes to {}, so the items of a list shifted. Mend that. Taking this one out of the state \
                 would save none of the others.",
                code(heir.address())
            ));
        }
        let may_be_by_key = matches!(object.change.reason, None | Some(Reason::EachKey | Reason::CountIndex));
        let has_key_with_version =
            pattern!(r#"\["[^"]*\bv\d+(?:(?:alpha|beta)\d+)?/"#).is_match(&object.address().text);
        let may_get_new_key = !self.run.has_whole_plan || self.with_action(Action::Create).next().is_some();
        if may_be_by_key && has_key_with_version && may_get_new_key {
            finding.detail(
                "Its key holds the `apiVersion`, so a new version of the same object is another key. Then take it \
                 out of the state and import it at the new key. After a `moved` block it would still be replaced.",
            );
        } else if may_be_by_key && pattern!(r"\[[1-9]\d*\]$").is_match(&object.address().text) {
            finding.detail(
                "A `count` always loses its last index. If you took an earlier item out, the later instances each get \
                 their neighbour's values: key them by name, with `moved` blocks. If you took none out, see what the \
                 `count` is computed from.",
            );
        } else if may_be_by_key && object.address().has_key() {
            finding.detail(
                "If you did not take its key out, `for_each` or `count` is computed from something that changed, such as a \
                 data source that lists what exists, or a pattern that matches no file. Build it from fixed values.",
            );
        }
        let may_be_destroy_run = object.change.reason.is_none() && !self.plans_any_write();
        let title = match may_be_destroy_run {
            true => "To go on managing it, run no destroy. If its block is gone, put it back in the configuration",
            false => "To go on managing it, put it back in the configuration",
        };
        finding.fix("restore", title, []);
        let forget = match &object.change.moved_from {
            // Until the apply, the state has it at the address that it moves from.
            Some(stored) => self.terraform(&["state", "rm", stored]),
            None if may_be_destroy_run => self.terraform(&["state", "rm", &object.address().text]),
            None => self.forget(object.address()),
        };
        let mut title = "To stop managing it and keep the object, take it out of the state".to_owned();
        let parents = listed(self.destroyed_parents_of(object));
        if !parents.is_empty() {
            title += &format!(". Keep {parents} too, or it goes with that");
        }
        if object.change.reason == Some(Reason::ModuleRemoved) && matches!(forget, Edit::Removed { .. }) {
            title += ". If the module is only switched off, that takes `state rm`";
        }
        finding.fix("forget", title, [forget]);
        if may_be_destroy_run {
            let why = "It passes over that block, and deletes the object.";
            finding.dead_end("removed-block", "A `removed` block, if this is a destroy run", why);
        }
    }
}

/// Only the StatefulSet itself is made anew. It adopts the pods, if its selector still matches them.
pub(super) fn offer_to_orphan(finding: &mut Finding, identity: &Identity) {
    if identity.is_kind("StatefulSet") {
        let namespace = identity.namespace.to_write_or_default();
        let delete =
            ["kubectl", "delete", "statefulset", identity.name_to_write(), "-n", namespace, "--cascade=orphan"];
        let loss = Loss::Described("only the StatefulSet object. Its pods and claims stay, and claims keep their size");
        let title = "Unless the selector or the name of a claim template changes, delete it without its pods, and \
                     apply: the new one adopts them";
        finding.destructive_fix("orphan", loss, title, [Edit::run(delete)]);
    }
}

/// Such as `helm history NAME -n NAMESPACE`.
pub(super) fn helm(verb: &str, release: &Identity) -> Edit {
    Edit::run(["helm", verb, release.name_to_write(), "-n", release.namespace.to_write_or_default()])
}

/// The edit that sets `path` to `value`, if all of that value can be printed.
pub(super) fn set_field(object: &Object, path: &Path, value: &Value) -> Option<Edit> {
    let (address, is_in_string) = (object.address(), string_around(object, path).is_some());
    if value.is_unset() {
        return Some(Edit::RemoveField { address, path: path.clone(), is_in_string });
    }
    if !is_printable(value) {
        return None;
    }
    let value = if is_in_string || object.family == Family::Kubectl || object.block.is_some_and(Block::takes_yaml) {
        json::export(value, &mut |_, text| text).to_string()
    } else {
        hcl::expression(value)
    };
    Some(Edit::SetField { address, path: path.clone(), value, is_in_string })
}

/// The YAML or JSON string that `path` goes on into.
fn string_around(object: &Object, path: &Path) -> Option<Path> {
    let sides = [object.stored, object.desired, object.live];
    let is_document =
        |length: &usize| sides.iter().any(|side| matches!(side.at(&path[..*length]).data, Data::Document(_)));
    (1..path.len()).find(is_document).map(|length| path.prefix(length))
}

/// A mask must never be pasted into a configuration, whether this run made it or a link brought it.
pub(super) fn is_printable(value: &Value) -> bool {
    let is_mask = |part: &Value| part.text().is_some_and(|text| crate::secret::is_masked(&text));
    value.is_fully_known() && !value.content().is_absent() && !value.holds_secret() && !value.any(&is_mask)
}

/// The edits that undo `differences`; none unless all of them can be written.
pub(super) fn revert<'d>(object: &Object, differences: impl IntoIterator<Item = &'d Difference<'d>>) -> Vec<Edit> {
    let undo = |difference: &Difference| {
        let is_item = matches!(difference.path.last(), Some(Step::Index(_)));
        // A block is not written as a value.
        if is_item && !object.family.has_manifest() && (difference.before.is_map() || difference.after.is_map()) {
            return None;
        }
        // An index alone does not say where an item goes back in, so the whole list is written.
        if is_item && (object.family.has_manifest() || !difference.before.is_container()) {
            let list = difference.path.parent();
            return set_field(object, &list, object.stored.at(&list));
        }
        // The live copy has a null for each unset field, which nobody should write.
        let is_from_live_copy = object.is_after_import() && object.has_live_copy();
        if is_from_live_copy && difference.before.is_container() {
            return None;
        }
        set_field(object, &difference.path, difference.before)
    };
    let edits: Option<Vec<_>> = differences.into_iter().take(MAX_REVERTED + 1).map(undo).collect();
    let mut edits = edits.filter(|edits| edits.len() <= MAX_REVERTED).unwrap_or_default();
    edits.dedup();
    edits
}

/// The entry of `computed_fields` that covers `path`. Keys and items come and go, so it names their holder.
pub(super) fn computed_entry(object: Option<&Object>, path: &Path) -> String {
    let path = &object.and_then(|object| string_around(object, path)).unwrap_or(path.clone());
    let is_map_key = |position: usize| {
        let Some(holder_name) = position.checked_sub(1).and_then(|above| path[above].key()) else { return false };
        let holder = object.and_then(Object::any_schema).and_then(|root| root.at(&path[..position]));
        holder.map_or(builtin::is_map_field(holder_name), |node| node.is_map())
    };
    let is_field = !is_map_key(path.len().saturating_sub(1)) && path.last_key().is_some_and(hcl::is_identifier);
    (if is_field { path.clone() } else { path.parent() }).with_brackets(is_map_key)
}

/// The whole `computed_fields` list: the defaults, which any list drops, and `entries`.
pub(super) fn computed_fields(address: Address, entries: impl IntoIterator<Item = String>) -> Edit {
    let entries = unique(manifest::DEFAULT_COMPUTED_FIELDS.map(String::from).into_iter().chain(entries));
    Edit::SetList { address, argument: "computed_fields".into(), entries }
}

/// The provider tells a map's key from a field by its brackets, and only a schema shows which one a name is.
pub(super) fn warn_of_map_keys(object: Option<&Object>, path: &Path, finding: &mut Finding) {
    let entry = Path::parse(&computed_entry(object, path));
    let has_deep_key = entry.iter().skip(2).any(|step| step.key().is_some());
    if entry.len() < path.len() {
        finding.detail(format!("The entry {} covers all in it, and an edit there sends all of it again.", code(entry)));
    } else if has_deep_key && object.and_then(Object::any_schema).is_none() {
        finding.detail(
            "In `computed_fields`, a key of a map needs brackets, as in `spec.sizes[\"a\"]`. Give the CRD, and I can \
             tell which names are such keys.",
        );
    }
}

pub(super) fn offer_computed_fields(
    finding: &mut Finding,
    address: Address,
    existing: &ListArgument,
    added: impl IntoIterator<Item = String>,
) {
    let entries = existing.entries().iter().map(Guarded::to_string).chain(added);
    let title = format!("Let the cluster own it, with `computed_fields`{}", keep_hidden_entries(existing));
    finding.fix("computed-fields", title, [computed_fields(address, entries)]);
}

/// The end of a title, for a fix that prints a whole list.
pub(super) fn keep_hidden_entries(existing: &ListArgument) -> &'static str {
    if existing.is_shown() { "" } else { "; keep any entries that you have, which the paste does not show" }
}

/// The whole `ignore_changes` list: the pasted entries that still parse, and `added`.
pub(super) fn ignore_changes(object: &Object, added: impl IntoIterator<Item = String>) -> Edit {
    let existing = object.block.into_iter().flat_map(|block: &Block| block.entries("ignore_changes"));
    let valid = existing.map(|(_, entry)| entry.to_string()).filter(|entry| is_traversal(entry));
    Edit::IgnoreChanges { address: object.address(), entries: unique(valid.chain(added)) }
}

/// `ignore_changes` only acts on a key that comes or goes if it is written in brackets. In most providers a block is a
/// list, so a key that follows a key is a map's.
pub(super) fn ignore_entry(object: &Object, path: &Path) -> String {
    let has_objects = object.family.has_manifest() || typed::WITHOUT_BLOCKS.contains(&&*object.change.resource_type);
    let holder = |position: usize| position.checked_sub(1).and_then(|above| path[above].key());
    path.with_brackets(|position| holder(position).is_some_and(|name| !has_objects || builtin::is_map_field(name)))
}

pub(super) fn is_traversal(text: &str) -> bool {
    pattern!(r#"^[A-Za-z_][\w-]*(?:\.[A-Za-z_][\w-]*|\.\d+|\[\d+\]|\["(?:[^"\\$%]|\\["\\])*"\])*$"#).is_match(text)
}

pub(super) fn unique<T: Clone + Eq + std::hash::Hash>(entries: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut seen = std::collections::HashSet::new();
    entries.into_iter().filter(|entry| seen.insert(entry.clone())).collect()
}
