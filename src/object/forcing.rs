//! The paths that force a replacement. A JSON plan names them; for a manifest in text they must be worked out.

use std::collections::BTreeSet;

use super::Object;
use crate::diff::{DeltaKind, Difference};
use crate::provider::{Family, kubectl};
use crate::schema::{Lookup, Node, builtin};
use crate::value::{Path, Step, Value};

/// A plan can change thousands of list items; this many forcing paths are reported.
const MAX_PATHS: usize = 50;

/// The paths that Terraform named, relative to the manifest if it is an attribute of its own.
pub(crate) fn named(object: &Object) -> Vec<Path> {
    let paths = object.change.forced.iter().map(|forced| &forced.path).take(MAX_PATHS);
    match object.family {
        Family::Manifest => paths.filter_map(|path| path.under("manifest")).collect(),
        _ => paths.cloned().collect(),
    }
}

/// Whether the path names a Kubernetes object or a release.
pub(crate) fn is_identity(object: &Object, path: &Path) -> bool {
    let paths = object.family.adapter().identity_paths(&object.change.resource_type);
    object.family != Family::Other && paths.iter().any(|keys| path.is(keys))
}

/// The differences at a forcing path.
pub(crate) fn differences_at<'s, 'a>(object: &'s Object<'a>, path: &Path) -> Vec<&'s Difference<'a>> {
    let is_there = |difference: &&Difference| difference.path.overlaps(path);
    let differences = &object.differences;
    match object.family {
        Family::Manifest => differences.intended().filter(is_there).collect(),
        Family::Kubectl => {
            let in_yaml = differences.intended().filter(|_| path.is("yaml_body"));
            let found: Vec<_> = differences.in_arguments().filter(is_there).chain(in_yaml).collect();
            removal_behind(object, path).map_or(found, |removal| vec![removal])
        }
        Family::Typed | Family::Helm | Family::Other => differences.in_body().filter(is_there).collect(),
    }
}

/// The kubectl provider plans a `namespace` that the YAML no longer has as unknown.
fn removal_behind<'s, 'a>(object: &'s Object<'a>, path: &Path) -> Option<&'s Difference<'a>> {
    let place = kubectl::place_in_yaml(path)?;
    object.differences.intended().find(|it| it.path == place && it.kind == DeltaKind::Removed)
}

/// The identity fields that change. One whose holder turns unknown counts too.
pub(crate) fn changed_identity(object: &Object) -> Vec<Path> {
    if object.family != Family::Manifest {
        return named(object).into_iter().filter(|path| is_identity(object, path)).collect();
    }
    let old = if object.is_after_import() { object.live } else { object.stored };
    let changes = |keys: &&&str| {
        let [old, new] = [old, object.desired].map(|side| keys.split('.').fold(side, Value::get));
        let was_left_out = old.is_unset() && (new.is_unset() || object.is_after_import());
        !(old.same(new) || old.is_not_shown() || was_left_out)
    };
    let paths = object.family.adapter().identity_paths(&object.change.resource_type);
    paths.iter().filter(changes).map(|keys| Path::parse(keys)).collect()
}

/// The schemaless nodes of the new manifest that differ from what was in the same place.
#[derive(Default)]
pub(crate) struct Schemaless<'a> {
    pub nodes: Vec<(Path, &'a Value)>,
    /// A list shifted, and hides items whose nodes could not be compared.
    pub is_partly_hidden: bool,
}

impl<'a> Schemaless<'a> {
    /// `None` without a schema, given or bundled.
    pub fn changed(object: &Object<'a>) -> Option<Self> {
        let mut found = Self::default();
        found.visit(object.any_crd()?.schema()?, object.stored, object.desired, object.planned, &mut Path::default());
        Some(found)
    }

    fn visit(&mut self, node: Node<'a>, old: &Value, new: &Value, object: &Value, path: &mut Path) {
        let is_hidden = |value: &Value| value.is_not_shown() && !value.sensitive;
        let is_unset = new.is_unset() || is_hidden(new) && object.is_unknown();
        if is_unset || old.same(new) || self.nodes.len() >= MAX_PATHS || path.first_key() == Some("metadata") {
            return;
        }
        if is_hidden(new) || is_hidden(old) {
            let mut holds_schemaless = false;
            node.walk(&mut path.clone(), &mut |_, below| holds_schemaless |= below.schemaless_mark().is_some());
            self.is_partly_hidden |= holds_schemaless;
        }
        if let Some(mark) = node.schemaless_mark() {
            self.nodes.push((path.clone(), mark));
        }
        // A hidden item that moved has every field that `object` does not show as unknown.
        let steps: Vec<Step> = if is_hidden(new) && !object.is_absent() {
            node.properties().iter().map(|(key, _)| Step::Key(key.clone())).collect()
        } else {
            new.children().filter(|_| new.is_container()).map(|(step, _)| step).collect()
        };
        for step in steps {
            if let Lookup::Found(child) = node.child(&step) {
                let [old, new, object] = [old, new, object].map(|side| side.step(&step));
                path.push(step);
                self.visit(child, old, new, object, path);
                path.pop();
            }
        }
    }
}

/// Without a CRD: the highest changed nodes that show no sign of a schema.
///
/// On a replacement every unset field that has a schema turns unknown in `object`. A schemaless node has none.
pub(crate) fn suspects(object: &Object) -> Vec<Path> {
    let mut found = Vec::new();
    if object.has_live_copy() {
        let mut typed = BTreeSet::new();
        find_typed(object.desired, object.planned, &mut Path::default(), &mut typed);
        find_suspects(object.stored, object.desired, &typed, &mut Path::default(), &mut found);
    }
    // A map with a well-known name, or a flat list, is as often a typed one.
    drop_unless_all(&mut found, |path| path.last_key().is_some_and(builtin::is_map_field));
    drop_unless_all(&mut found, |path| {
        let value = object.desired.at(path);
        value.is_list() && !value.items().iter().any(Value::is_container)
    });
    found
}

fn drop_unless_all(paths: &mut Vec<Path>, is_weak: impl Fn(&Path) -> bool) {
    if !paths.iter().all(&is_weak) {
        paths.retain(|path| !is_weak(path));
    }
}

fn find_suspects(old: &Value, new: &Value, typed: &BTreeSet<Path>, path: &mut Path, found: &mut Vec<Path>) {
    if !new.is_container() || old.same(new) || path.first_key() == Some("metadata") || found.len() >= MAX_PATHS {
        return;
    }
    let is_list_of_maps = new.items().iter().any(Value::is_map);
    if !path.is_empty() && !is_list_of_maps && !typed.contains(&in_schema(path)) {
        return found.push(path.clone());
    }
    for (step, child) in new.children() {
        let old = old.step(&step);
        path.push(step);
        find_suspects(old, child, typed, path, found);
        path.pop();
    }
}

/// Collects each node that has an unset field under it, and says whether this one is or has one.
fn find_typed(manifest: &Value, object: &Value, path: &mut Path, typed: &mut BTreeSet<Path>) -> bool {
    let mut has_unset = false;
    for (step, child) in object.children() {
        let manifest = manifest.step(&step);
        path.push(step);
        has_unset |= find_typed(manifest, child, path, typed);
        path.pop();
    }
    if has_unset {
        typed.insert(in_schema(path));
    }
    // A field that is set and still unknown is one of the `computed_fields`.
    has_unset || object.is_unknown() && (manifest.is_unset() || manifest.is_not_shown())
}

/// The items of a list share one schema, so what one of them shows holds for all.
fn in_schema(path: &Path) -> Path {
    path.iter().map(|step| if step.key().is_some() { step.clone() } else { Step::Index(0) }).collect()
}
