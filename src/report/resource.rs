//! A planned change in the released form, with the differences that matter.

use serde::{Deserialize, Serialize};

use super::{gist, json_part};
use crate::diff::passages::{self, Row};
use crate::diff::{DeltaKind, Difference, Origin};
use crate::object::Object;
use crate::paste::Paste;
use crate::rules::Context;
use crate::value::{Value, hcl};

/// More than anyone reads; the rest is counted.
const MAX_DIFFERENCES: usize = 100;
const MAX_REORDERED_ITEMS: usize = 200;
/// In a longer string, the eye does not find the edit by itself.
const MAX_PLAIN_LENGTH: usize = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Resource {
    pub address: String,
    /// The Terragrunt unit or Atlantis project.
    pub unit: Option<String>,
    /// Which run of that unit, if the paste has several.
    pub run: Option<usize>,
    /// The key of an old object that a failed replacement left behind.
    pub deposed: Option<String>,
    /// `create`, `update`, `replace`, `delete`, `read`, `forget` or `no-op`.
    pub action: String,
    pub moved_from: Option<String>,
    pub importing: bool,
    /// The Kubernetes kind, when it is known.
    pub kind: Option<String>,
    /// Where the plan hides the kind, the only one that fits its fields.
    pub likely_kind: Option<String>,
    /// Of the object in the cluster, when the paste shows them.
    pub name: Option<String>,
    pub namespace: Option<String>,
    /// It is destroyed or replaced, and is of a kind that holds data. Or a finding says so of its update.
    #[serde(default)]
    pub can_lose_data: bool,
    /// What changes, in one line. Empty where the action says it all.
    #[serde(default)]
    pub gist: String,
    /// Where it starts in the paste, and in a JSON plan the path to it.
    #[serde(default)]
    pub line: u32,
    pub json_path: Option<String>,
    /// The differences that matter.
    pub differences: Vec<ReportedDifference>,
    /// How many more that matter are left out of a very long list.
    pub more_differences: usize,
    /// How many differences are only an effect of the action.
    pub noise: usize,
    /// The paths of the first few of those.
    pub noise_sample: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReportedDifference {
    /// Continues into YAML and JSON strings, as in `values[0].image.tag`.
    pub path: String,
    pub origin: Side,
    #[serde(default)]
    pub attribution: Attribution,
    /// `None` when that side is absent.
    pub before: Option<String>,
    pub after: Option<String>,
    /// Both orders, when a list kept its members.
    pub reorder: Option<Reorder>,
    /// The edit within a long or multi-line string.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Row>,
    pub line: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub json_path: Option<String>,
}

/// The coarse form of `Attribution`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Side {
    /// The plan asks for a new value, and does not show that the cluster changed.
    Edit,
    Cluster,
    Unknown,
}

/// Who made a difference, as far as the plan shows it. See `diff::Origin`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Attribution {
    Edit,
    Default,
    #[default]
    Undetermined,
    Deferred,
    LiveChange,
    Rewrite,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reorder {
    pub before: Vec<String>,
    pub after: Vec<String>,
}

impl Resource {
    pub(super) fn noise_in_words(&self) -> String {
        format!(
            "{} more {} only an effect of the {}",
            self.noise,
            if self.noise == 1 { "is" } else { "are" },
            self.action
        )
    }

    /// `None` for a fragment without an address.
    pub(super) fn of(object: &Object, context: &Context, paste: &Paste) -> Option<Self> {
        let (run, recurs) = (context.run, context.recurs(object));
        let (change, differences) = (object.change, &object.differences);
        let ordered = differences.intended().chain(differences.in_arguments()).chain(differences.undone());
        // A new release of a CRD rewords hundreds of descriptions, which must not push out what matters.
        let is_prose =
            |it: &&Difference| it.path.last_key() == Some("description") && it.path.within("spec.versions").is_some();
        let (prose, mut ordered): (Vec<&Difference>, Vec<&Difference>) = ordered.partition(is_prose);
        ordered.extend(prose);
        let identity = if object.is_destroyed() { &object.stored_identity } else { &object.identity };
        let report = |difference: &&Difference| ReportedDifference::of(object, difference, recurs, paste);
        Some(Self {
            address: change.address_text()?.to_owned(),
            unit: run.unit.clone(),
            run: run.number,
            deposed: change.deposed.clone(),
            action: change.action.name().into(),
            moved_from: change.moved_from.clone(),
            importing: change.importing,
            kind: identity.kind.as_ref().or(object.identity.kind.as_ref()).map(ToString::to_string),
            likely_kind: object.likely_kind().map(str::to_owned),
            name: identity.name.clone().or_else(|| object.name_in_id()).map(|name| name.to_string()),
            namespace: identity.namespace.name().map(ToString::to_string),
            can_lose_data: object.is_destroyed() && object.holds_data(),
            gist: gist::of(object, &ordered),
            line: paste.original_number(change.line),
            json_path: change.json_entry.map(|entry| entry.to_string()),
            differences: ordered.iter().take(MAX_DIFFERENCES).map(report).collect(),
            more_differences: differences.all.len().saturating_sub(MAX_DIFFERENCES),
            noise: differences.effects,
            noise_sample: differences.effect_sample.iter().map(|path| object.public_path(path).to_string()).collect(),
        })
    }
}

impl ReportedDifference {
    fn of(object: &Object, difference: &Difference, recurs: bool, paste: &Paste) -> Self {
        let (origin, attribution) = match difference.origin {
            // Nobody makes the same edit before every plan.
            Origin::Edit if recurs => (Side::Edit, Attribution::Undetermined),
            Origin::Edit => (Side::Edit, Attribution::Edit),
            Origin::Default => (Side::Edit, Attribution::Default),
            Origin::Undetermined => (Side::Edit, Attribution::Undetermined),
            Origin::Deferred => (Side::Unknown, Attribution::Deferred),
            Origin::Live | Origin::Controller { .. } => (Side::Cluster, Attribution::LiveChange),
            Origin::Rewrite => (Side::Cluster, Attribution::Rewrite),
        };
        let has_values = object.knows_live_values || origin != Side::Cluster;
        let (old, new) = (difference.before, difference.after);
        let [before, after] = passages::sides(old, new, hcl::BRIEF_LENGTH);
        let items = |list: &Value| list.items().iter().take(MAX_REORDERED_ITEMS).map(hcl::brief).collect();
        let is_reordered = difference.kind == DeltaKind::Reordered && new.is_list();
        Self {
            path: if difference.path.is_empty() {
                "(all)".into()
            } else {
                object.public_path(&difference.path).to_string()
            },
            origin,
            attribution,
            before: (has_values && !old.is_absent()).then_some(before),
            after: (has_values && !new.is_absent()).then_some(after),
            reorder: is_reordered.then(|| Reorder { before: items(old), after: items(new) }),
            rows: if has_values { passages::rows(old, new, MAX_PLAIN_LENGTH) } else { Vec::new() },
            line: paste.original_number(difference.line()),
            json_path: json_part::path_of_difference(object, difference),
        }
    }
}
