//! What was changed in the cluster, as the drift, the provider's copy or the live object shows it.

use std::collections::{HashMap, HashSet};

use super::Object;
use crate::diff::{Delta, DeltaKind, Difference, Origin, Part, deltas, is_empty, is_rewrite};
use crate::provider::{Family, kubectl, manifest};
use crate::value::{ABSENT, Path, Step, Value};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

/// A field that went from `earlier` to `live` in the cluster, and that the apply writes.
#[derive(Clone, Copy)]
pub(crate) struct LiveChange<'o, 'a> {
    pub difference: &'o Difference<'a>,
    pub earlier: &'a Value,
    pub live: &'a Value,
}

impl<'o, 'a> LiveChange<'o, 'a> {
    /// For a difference that only sets the earlier value again.
    pub fn undone(difference: &'o Difference<'a>) -> Self {
        Self { difference, earlier: difference.after, live: difference.before }
    }
}

impl<'a> Object<'a> {
    /// Those that a typed or any other plain resource undoes, and those that an edit of any resource overwrites.
    pub fn live_changes(&self) -> Vec<LiveChange<'_, 'a>> {
        if self.family.has_manifest() {
            return self.differences.intended().filter_map(|difference| self.under_edit(difference)).collect();
        }
        // An item that comes or goes shifts the indexes, so a change is found by its keys and its live value.
        let key = |path: &Path, live: &Value| {
            (path.keys().collect::<String>(), if is_empty(live) { 0 } else { live.fingerprint() })
        };
        let drifted = self.drift.into_iter().flat_map(|drift| deltas(&drift.before, &drift.after));
        let real =
            drifted.filter(|it| it.kind != DeltaKind::SameQuantity && !(is_empty(it.before) && is_empty(it.after)));
        let earlier: HashMap<_, _> = real.map(|delta| (key(&delta.path, delta.after), delta.before)).collect();
        let behind = |difference| match Difference::clone(difference) {
            Difference { origin: Origin::Live, .. } => Some(LiveChange::undone(difference)),
            Difference { origin: Origin::Controller { .. } | Origin::Rewrite | Origin::Deferred, .. } => None,
            Difference { delta: Delta { path, before: live, after, .. }, .. } => {
                let earlier = *earlier.get(&key(&path, live))?;
                (!is_empty(live) || earlier.same(after)).then_some(LiveChange { difference, earlier, live })
            }
        };
        self.differences.in_body().filter_map(behind).collect()
    }

    /// An edit of a manifest goes from the old manifest to the new one, whatever the cluster has by now.
    fn under_edit<'o>(&self, difference: &'o Difference<'a>) -> Option<LiveChange<'o, 'a>> {
        let Delta { path, before: earlier, after, .. } = &difference.delta;
        let cluster = if self.family == Family::Manifest { self.live } else { &self.in_cluster?.live.value };
        let live = cluster.at(path);
        let is_same_item =
            |length: usize| cluster.at(&path[..length]).get("name").same(self.stored.at(&path[..length]).get("name"));
        // The path has the planned indexes, which are not the stored ones once a list has shifted.
        let is_same_place = self.stored.at(path).same(earlier)
            && (1..path.len()).filter(|length| path[length - 1].key().is_none()).all(is_same_item);
        let is_own = |value: &Value| live.scalar() == value.scalar() || deltas(live, value).iter().all(is_rewrite);
        let is_quantity =
            || live.scalar().zip(earlier.scalar()).is_some_and(|(a, b)| crate::value::quantity::equal(a, b));
        let is_computed = manifest::is_computed_by_default(path)
            || self.list_argument("computed_fields").computes(path) == Some(true);
        let is_comparable =
            live.scalar().is_some() && earlier.scalar().is_some() && !earlier.is(kubectl::HIDDEN) && is_same_place;
        let has_changed = is_comparable && !is_own(earlier) && !is_own(after) && !is_quantity();
        (has_changed && !is_computed && difference.origin == Origin::Edit).then_some(LiveChange {
            difference,
            earlier,
            live,
        })
    }

    /// The plan of a `kubectl_manifest` has only fingerprints of the cluster's values.
    pub(super) fn compare_with_live_object(&mut self) {
        let has_fingerprints = self.family == Family::Kubectl && self.is_update() && !self.is_after_import();
        let Some(live) = self.in_cluster.filter(|_| has_fingerprints).map(|it| &it.live.value) else { return };
        let last_applied = Path::parse("metadata.annotations").child(LAST_APPLIED);
        let is_terraforms = self.foreign_writers(&last_applied).is_empty();
        let shows_yaml = self.stored.content().is_map() && self.stored.is_fully_known();
        let configured = if shows_yaml {
            self.stored
        } else if is_terraforms {
            live.at(&last_applied)
        } else {
            &ABSENT
        };
        if !configured.content().is_map() {
            return;
        }
        self.differences.all.retain(|difference| !difference.origin.is_from_cluster());
        let ignored = self.list_argument("ignore_fields");
        let edited = self.differences.intended().map(|difference| difference.path.dotted());
        let skipped: HashSet<String> =
            ignored.entries().iter().map(|it| (**it).to_owned()).chain(edited).chain(["status".into()]).collect();
        for mut delta in deltas(live, configured.content()).into_iter().filter(is_compared) {
            if delta.kind == DeltaKind::Removed {
                delta.path.pop();
            }
            if !(1..=delta.path.len()).any(|length| skipped.contains(&delta.path.prefix(length).dotted())) {
                self.differences.add(delta, Part::Body, Origin::Live);
            }
        }
        // Only the plan's own YAML hides what `sensitive_fields` names.
        self.knows_live_values = shows_yaml;
    }
}

/// The provider compares the fields that the YAML names, and the length of its lists.
fn is_compared(delta: &Delta) -> bool {
    let is_named = !delta.after.is_unset() || matches!(delta.path.last(), Some(Step::Index(_)));
    let is_dropped = is_empty(delta.after) && delta.before.is_unset();
    is_named
        && !is_dropped
        && !delta.after.is(kubectl::HIDDEN)
        && delta.kind != DeltaKind::Respelled
        && !is_rewrite(delta)
}
