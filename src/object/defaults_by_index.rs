//! `kubernetes_manifest` plans what the server has filled in from what stands at the same place now. That goes wrong
//! when a variable, a volume or a probe there gets another kind of source: by an edit, or because its list shifts.

use super::Object;
use crate::value::{Path, Step, Value};

/// This many edits are looked at.
const MAX_EDITS: usize = 100;

/// The fields of a pod that hold such sources.
const HOLDERS: [&str; 6] = ["env", "volumes", "livenessProbe", "readinessProbe", "startupProbe", "lifecycle"];

/// A kind of source that has a default.
struct Source {
    /// How its path ends.
    keys: &'static str,
    /// Every use of it sets this field.
    field: &'static str,
    default: &'static str,
    /// In HCL.
    value: &'static str,
}

const SOURCES: [Source; 8] = [
    Source { keys: "fieldRef", field: "fieldPath", default: "apiVersion", value: "\"v1\"" },
    Source { keys: "resourceFieldRef", field: "resource", default: "divisor", value: "\"1\"" },
    Source { keys: "volumes.configMap", field: "name", default: "defaultMode", value: "420" },
    Source { keys: "volumes.secret", field: "secretName", default: "defaultMode", value: "420" },
    Source { keys: "volumes.hostPath", field: "path", default: "type", value: "\"\"" },
    Source { keys: "serviceAccountToken", field: "path", default: "expirationSeconds", value: "3600" },
    Source { keys: "httpGet", field: "port", default: "scheme", value: "\"HTTP\"" },
    Source { keys: "grpc", field: "port", default: "service", value: "\"\"" },
];

/// A source that one place has before the apply or after it, but not both.
pub(crate) struct SwappedSource<'a> {
    /// The variable, the volume or the probe.
    pub item: Path,
    pub default: Path,
    pub default_value: &'static str,
    /// The source as it is planned.
    pub shown: &'a Value,
}

/// The values that tell whether a source comes or goes. A text plan hides those that stay.
struct Signs<'a> {
    old: &'a Value,
    new: &'a Value,
    written: &'a Value,
    default: &'a Value,
}

impl<'a> Object<'a> {
    /// The source goes and its default stays, so that the item has two sources.
    pub fn default_left_behind(&self) -> Option<SwappedSource<'a>> {
        self.find_source(|Signs { old, new, written, default }| {
            // What the manifest no longer sets is planned as unknown.
            let is_unused = new.is_null() || new.is_unknown() && !written.is_unknown();
            let is_kept = default.scalar().is_some() || default.is_not_shown() && old.scalar().is_some();
            is_unused && is_kept && written.scalar().is_none()
        })
    }

    /// The source is new at its place, so its default is planned as null.
    pub fn default_left_out(&self) -> Option<SwappedSource<'a>> {
        self.find_source(|Signs { old, new, default, .. }| {
            // A text plan compares a shifted item with its old self, and so hides the field and shows the default.
            let is_shifted = new.is_not_shown() && default.is_null();
            old.is_null() && (is_shifted || new.scalar().is_some() && (default.is_null() || default.is_not_shown()))
        })
    }

    fn find_source(&self, is_wanted: impl Fn(Signs) -> bool) -> Option<SwappedSource<'a>> {
        let mut found = None;
        for mut holder in self.edited_holders() {
            self.planned.at(&holder).walk(&mut holder, &mut |path, shown| {
                let Some(source) = SOURCES.iter().find(|it| shown.is_map() && path.ends_in(it.keys)) else {
                    return found.is_none();
                };
                let [old, written] = [self.live, self.desired].map(|side| side.at(path).get(source.field));
                let signs = Signs { old, new: shown.get(source.field), written, default: shown.get(source.default) };
                if found.is_none() && is_wanted(signs) {
                    let item = Some(path.parent()).filter(|it| it.last_key() != Some("valueFrom"));
                    let (item, default) = (item.unwrap_or(path.parent().parent()), path.child(source.default));
                    found = Some(SwappedSource { item, default, default_value: source.value, shown });
                }
                false
            });
        }
        found
    }

    fn edited_holders(&self) -> Vec<Path> {
        let holder_of = |path: &Path| {
            let moves_containers = path.ends_in("containers") && matches!(path.last(), Some(Step::Index(_)));
            let end = path.iter().position(|step| step.key().is_some_and(|key| HOLDERS.contains(&key)));
            end.map(|end| path.prefix(end + 1)).or_else(|| moves_containers.then(|| path.parent()))
        };
        let is_pod_update = self.has_live_copy() && self.is_update() && !self.builtin.is_empty();
        let edits = self.differences.intended().take(MAX_EDITS).filter(|_| is_pod_update);
        let mut holders = Vec::from_iter(edits.filter_map(|edit| holder_of(&edit.path)));
        holders.dedup();
        holders
    }
}
