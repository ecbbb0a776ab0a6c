//! The values that a `helm_release` passes to Helm, held against those that its release has.

use super::prelude::*;
use crate::provider::helm;
use crate::value::{Data, embedded, pattern};

const SETS: [&str; 3] = ["set", "set_list", "set_sensitive"];
const MAX_NAMED: usize = 50;

/// How the names of the values end with which common charts turn their CRDs on, and their volume claims.
pub(super) const CRD_SWITCHES: [&str; 4] = ["installCRDs", "crds.enabled", "crds.install", "crds.create"];
pub(super) const CLAIM_SWITCHES: [&str; 2] = ["persistence.enabled", "persistentVolume.enabled"];
pub(super) const GIVEN_CLAIMS: [&str; 2] = ["persistence.existingClaim", "persistentVolume.existingClaim"];
pub(super) const NAME_OVERRIDES: [&str; 3] = ["fullnameOverride", "nameOverride", "namespaceOverride"];
/// With these they choose between workloads that have other names or claims.
pub(super) const LAYOUT_SWITCHES: [&str; 5] =
    ["architecture", "sentinel.enabled", "statefulSet.enabled", "statefulset.enabled", "useStatefulSet"];

/// The values that one side of the change passes to Helm.
pub(super) struct Inputs {
    documents: Vec<Value>,
    /// The name of each `set` item, without its backslashes, and its value.
    items: Vec<(String, Value)>,
}

impl Inputs {
    pub fn is_argument(name: &str) -> bool {
        name == "values" || SETS.contains(&name)
    }

    /// `None` unless all can be read. What a text plan hides is not there if the resource's `block` lacks it.
    pub fn all(side: &Value, block: Option<&Block>) -> Option<Self> {
        Self::of(side, &|argument| block.is_some_and(|block| !block.has_argument(argument)))
    }

    /// Leaves out the arguments that a text plan hides as unchanged.
    pub fn shown(side: &Value) -> Option<Self> {
        Self::of(side, &|_| true)
    }

    fn of(side: &Value, skips_if_hidden: &dyn Fn(&str) -> bool) -> Option<Self> {
        let list = |argument: &str| {
            let value = side.get(argument);
            let is_none = value.is_unset() || value.is_not_shown() && !value.sensitive && skips_if_hidden(argument);
            (is_none || value.is_list() && value.hidden == 0).then(|| value.items())
        };
        let documents = list("values")?.iter().map(document).collect::<Option<_>>()?;
        let items = SETS.into_iter().map(list).collect::<Option<Vec<_>>>()?;
        let items = items.into_iter().flatten().map(set_item).collect::<Option<_>>()?;
        Some(Self { documents, items })
    }

    /// Those that can be read and named, also where others cannot.
    pub fn readable(side: &Value) -> Self {
        let documents = side.get("values").items().iter().filter_map(open_document).collect();
        let items = SETS.into_iter().flat_map(|argument| side.get(argument).items());
        Self { documents, items: items.filter_map(set_item).collect() }
    }

    /// What the release has now, whoever gave it.
    pub fn of_release(object: &Object) -> Self {
        Self { documents: vec![object.stored.dig("metadata.values").content().clone()], items: Vec::new() }
    }

    /// The old and the new inputs of a release's update, unless an import or an unknown value hides what changes.
    pub fn before_and_after(object: &Object) -> Option<[Self; 2]> {
        let is_unknown = || ["values", "set"].iter().any(|key| object.desired.get(key).any(&Value::is_unknown));
        let is_upgrade = object.family == Family::Helm && object.is_update();
        let can_compare = is_upgrade && !helm::looks_imported(object.change) && !is_unknown();
        can_compare.then(|| [object.stored, object.desired].map(Self::readable))
    }

    /// A later entry of `values` outranks an earlier one, and `set` outranks them all.
    pub fn value_of(&self, name: &str) -> Option<&Value> {
        let in_values = self.documents.iter().map(|document| name.split('.').fold(document, Value::get));
        let in_set = self.items.iter().filter(|(its, _)| its == name).map(|(_, value)| value);
        in_values.filter(|value| !value.is_absent()).chain(in_set).next_back()
    }

    /// The dotted names that end in one of `endings`, in `values` and in `set`.
    pub fn names_ending_in(&self, endings: &[&str]) -> Vec<String> {
        let has_ending = |path: &Path, _: &Value| endings.iter().any(|ending| path.ends_in(ending));
        let mut in_values = Vec::new();
        for document in &self.documents {
            find_leaves(document, &mut Path::default(), &has_ending, &mut in_values);
        }
        let in_set =
            self.items.iter().map(|(name, _)| name.clone()).filter(|name| endings.iter().any(|it| name.ends_with(it)));
        in_values.iter().map(Path::dotted).chain(in_set).collect()
    }

    /// The names of the values without which a chart may delete its CRDs, or delete or leave its claims.
    pub fn guards_of_data(&self) -> impl Iterator<Item = String> {
        let is_in_force = |name: &String| {
            self.value_of(name).and_then(Value::text).is_some_and(|it| !it.is_empty() && it != *"false")
        };
        let endings = [
            &CRD_SWITCHES[..],
            &CLAIM_SWITCHES,
            &GIVEN_CLAIMS,
            &NAME_OVERRIDES,
            &LAYOUT_SWITCHES,
            &["persistence.type"],
        ]
        .concat();
        self.names_ending_in(&endings).into_iter().filter(is_in_force)
    }

    pub fn is_empty(&self) -> bool {
        self.documents.is_empty() && self.items.is_empty()
    }

    pub fn has_any_value(&self) -> bool {
        !self.items.is_empty() || self.documents.iter().any(|document| !document.entries().is_empty())
    }

    /// The first of the release's `values` that these do not set, and that are wanted.
    pub fn leaves_not_set(&self, values: &Value, is_wanted: impl Fn(&Path) -> bool) -> Vec<Path> {
        let mut found = Vec::new();
        find_leaves(values, &mut Path::default(), &|path, _| !self.sets(path) && is_wanted(path), &mut found);
        found
    }

    pub fn sets(&self, path: &Path) -> bool {
        // A null or a merge key above it decides about all that is below.
        let decides = |document: &Value, length: usize| {
            let value = document.at(&path[..length]);
            !value.is_absent() && (length == path.len() || !value.is_map()) || !value.get("<<").is_absent()
        };
        let dotted = path.dotted();
        self.documents.iter().any(|document| (1..=path.len()).any(|length| decides(document, length)))
            || self.items.iter().any(|(name, _)| name.starts_with(&dotted) || dotted.starts_with(name))
    }
}

/// The first wanted values in the `values` of one side, each with its entry's index and its path in that.
pub(super) fn find_in_values(side: &Value, is_wanted: impl Fn(&Path, &Value) -> bool) -> Vec<(usize, Path, Value)> {
    let mut found = Vec::new();
    for (index, entry) in side.get("values").items().iter().enumerate() {
        let Some(document) = open_document(entry) else { continue };
        let mut paths = Vec::new();
        find_leaves(&document, &mut Path::default(), &is_wanted, &mut paths);
        found.extend(paths.into_iter().map(|path| (index, path.clone(), document.at(&path).clone())));
    }
    found
}

/// An entry of `values`. The readers take a string of one line for text, but here it can only be YAML.
fn document(entry: &Value) -> Option<Value> {
    let line = entry.as_str().filter(|_| !entry.holds_secret());
    let document =
        line.map_or_else(|| entry.clone(), |line| embedded::string(&format!("{line}\n"), &|_| entry.line, 0));
    (document.content().is_map() && document.is_fully_known()).then_some(document)
}

/// The same, unless it is sensitive as a whole. Then its keys are secret too.
fn open_document(entry: &Value) -> Option<Value> {
    document(entry).filter(|it| !matches!(&it.data, Data::Document(inner) if inner.mask.is_some()))
}

fn set_item(item: &Value) -> Option<(String, Value)> {
    Some((item.get("name").as_str()?.replace('\\', ""), item.get("value").clone()))
}

/// Helm merges maps, and takes a list as one value.
fn find_leaves(value: &Value, path: &mut Path, is_wanted: &dyn Fn(&Path, &Value) -> bool, found: &mut Vec<Path>) {
    for (key, child) in value.entries() {
        path.push(Step::Key(key.clone()));
        if child.is_map() {
            find_leaves(child, path, is_wanted, found);
        } else if found.len() < MAX_NAMED && !child.is_unset() && is_wanted(path, child) {
            found.push(path.clone());
        }
        path.pop();
    }
}

/// The command that prints the values of the release.
pub(super) fn get_values<'o>(object: &'o Object) -> [&'o str; 6] {
    let namespace = object.identity.namespace.to_write_or_default();
    ["helm", "get", "values", object.identity.name_to_write(), "-n", namespace]
}

/// The release's values that neither side of the change gives, and that the upgrade so takes away.
pub(super) fn only_in_release(object: &Object, old: &Inputs, new: &Inputs) -> Vec<Path> {
    let live = object.stored.dig("metadata.values");
    // The provider writes that in place of a sensitive or write-only value.
    let is_dropped = |path: &Path| !new.sets(path) && !live.at(path).is("(sensitive value)");
    // With no values at all, Helm keeps those that the release has.
    if new.is_empty() { Vec::new() } else { old.leaves_not_set(live, is_dropped) }
}

/// The release's values that both sides of the change give otherwise, and that the upgrade so overwrites.
pub(super) fn changed_in_release(object: &Object, old: &Inputs, new: &Inputs) -> Vec<Path> {
    let differs = |inputs: &Inputs, path: &Path, live: &Value| {
        let given = inputs.value_of(&path.dotted()).and_then(Value::text);
        given
            .zip(live.text())
            .is_some_and(|(given, live)| is_kept_as_written(&given) && is_kept_as_written(&live) && given != live)
    };
    let mut found = Vec::new();
    let is_changed = |path: &Path, live: &Value| differs(old, path, live) && differs(new, path, live);
    find_leaves(object.stored.dig("metadata.values"), &mut Path::default(), &is_changed, &mut found);
    found
}

/// Helm reads other words, such as `yes`, `010`, `1.0` or `a,b`, into values that print differently.
fn is_kept_as_written(text: &str) -> bool {
    let is_plain =
        pattern!(r"^(?:[A-Za-z][\w.:/@-]*|[1-9]\d{0,5}|0|\d+\.\d+\.[\w.-]+|\d+[KMGT]i|\d+m)$").is_match(text);
    is_plain
        && (["true", "false"].contains(&text)
            || !pattern!("(?i)^(?:y|n|yes|no|on|off|true|false|null)$").is_match(text))
}

/// The difference that is nearest to the value `name`.
pub(super) fn edit_of<'o, 'a>(object: &'o Object<'a>, name: &str) -> Option<&'o Difference<'a>> {
    let edits = || object.differences.intended().filter(|it| matches!(it.path.first_key(), Some("values" | "set")));
    let is_its_item = |it: &Difference| object.stored.at(&it.path.prefix(2)).get("name").is(name);
    edits().find(|it| it.path.ends_in(name) || is_its_item(it)).or_else(|| edits().next())
}

/// A text plan hides an input that stays as it is, and the release's own values still show it.
pub(super) fn old_value<'v>(object: &Object<'v>, old: &'v Inputs, name: &str) -> &'v Value {
    old.value_of(name).unwrap_or_else(|| object.stored.dig("metadata.values").dig(name))
}

/// `a.enabled` and `a.b.enabled` for `a.b.c`.
pub(super) fn switches_above(name: &str) -> impl Iterator<Item = String> {
    name.match_indices('.').map(|(end, _)| format!("{}.enabled", &name[..end]))
}

/// Whether no component that holds the value was turned off.
pub(super) fn was_in_use(object: &Object, old: &Inputs, name: &str) -> bool {
    !switches_above(name).any(|switch| old_value(object, old, &switch).is("false"))
}
