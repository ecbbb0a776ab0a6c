//! `kubernetes_manifest` plans what the server has filled in from the item that has the same index now. That goes wrong
//! when a variable or a volume at that index gets another kind of source: by an edit, or because its list shifts.

use super::Object;
use crate::value::{Path, Step, Value};

/// This many edits are searched for their lists.
const MAX_EDITS: usize = 100;

/// A kind of source that has a default.
struct Source {
    /// Where it stands in its item.
    keys: &'static str,
    /// Every use of it sets this field.
    field: &'static str,
    default: &'static str,
    /// In HCL.
    value: &'static str,
}

const SOURCES: [Source; 4] = [
    Source { keys: "valueFrom.fieldRef", field: "fieldPath", default: "apiVersion", value: "\"v1\"" },
    Source { keys: "configMap", field: "name", default: "defaultMode", value: "420" },
    Source { keys: "secret", field: "secretName", default: "defaultMode", value: "420" },
    Source { keys: "hostPath", field: "path", default: "type", value: "\"\"" },
];

/// A source that one index has before the apply or after it, but not both.
pub(crate) struct SwappedSource<'a> {
    pub item: Path,
    pub default: Path,
    pub default_value: &'static str,
    /// The field that shows the source.
    pub shown: &'a Value,
    is_new: bool,
}

impl<'a> Object<'a> {
    /// The source goes and its default stays, so that the item has two sources.
    pub fn default_left_behind(&self) -> Option<SwappedSource<'a>> {
        let is_kept = |default: &Value| default.scalar().is_some() || default.is_not_shown();
        self.swapped_sources().into_iter().find(|it| !it.is_new && is_kept(self.planned.at(&it.default)))
    }

    /// The source is new at its index, so its default is planned as null.
    pub fn default_left_out(&self) -> Option<SwappedSource<'a>> {
        let is_null = |default: &Value| default.is_null() || default.is_not_shown();
        self.swapped_sources().into_iter().find(|it| it.is_new && is_null(self.planned.at(&it.default)))
    }

    fn swapped_sources(&self) -> Vec<SwappedSource<'a>> {
        if !self.has_live_copy() || !self.is_update() || self.builtin.is_empty() {
            return Vec::new();
        }
        let list_around = |path: &Path| {
            let end = path.iter().position(|step| matches!(step.key(), Some("env" | "volumes")))?;
            Some(path.prefix(end + 1))
        };
        let mut lists =
            Vec::from_iter(self.differences.intended().take(MAX_EDITS).filter_map(|it| list_around(&it.path)));
        lists.dedup();
        let items = lists.iter().flat_map(|list| {
            let shared = self.live.at(list).items().len().min(self.planned.at(list).items().len());
            (0..shared).map(|index| list.iter().cloned().chain([Step::Index(index)]).collect::<Path>())
        });
        items.flat_map(|item| SOURCES.map(|source| self.swapped(&item, source))).flatten().collect()
    }

    fn swapped(&self, item: &Path, Source { keys, field, default, value }: Source) -> Option<SwappedSource<'a>> {
        let source = item.join(&Path::parse(keys));
        let [old, new, written] = [self.live, self.planned, self.desired].map(|side| side.at(&source).get(field));
        // A text plan compares a shifted item with its old self, and so hides the field and shows the default.
        let is_used = new.scalar().is_some() || new.is_not_shown() && self.planned.at(&source).get(default).is_null();
        let is_new = old.is_null() && is_used;
        // What the manifest no longer sets is planned as unknown.
        let is_gone = old.scalar().is_some() && (new.is_null() || new.is_unknown() && !written.is_unknown());
        let shown = if is_new { self.planned.at(&source) } else { old };
        (is_new || is_gone).then(|| SwappedSource {
            item: item.clone(),
            default: source.child(default),
            default_value: value,
            shown,
            is_new,
        })
    }
}
