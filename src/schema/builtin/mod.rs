//! The kinds that Kubernetes itself serves. `cargo xtask builtin` takes them from its OpenAPI.
//!
//! What OpenAPI lacks is kept by hand in this folder.

mod demand;
mod fields;
mod guess;
mod immutable;
mod pods;
mod relations;
mod rewrites;
mod services;
mod workloads;

use std::sync::LazyLock;

pub(crate) use demand::Demand;
pub(crate) use fields::{enforces_required, naming_of};
pub(crate) use guess::{could_be_builtin, guess, holder_at};
pub(crate) use immutable::{SET_ONCE, is_as_if_unset};
pub(super) use relations::{Breach, breaches};
pub(crate) use rewrites::{is_dropped, is_gated, is_map_field, is_quantity};

use super::Node;
use super::bundled::format::NodeId;
pub(crate) use super::bundled::format::Retired;
use super::bundled::{Pack, usual_plural};
use crate::value::Order;

/// The releases whose OpenAPI is bundled.
pub(crate) const RELEASES: &str = "1.21 to 1.34";

/// One version of one kind.
pub(crate) struct Kind {
    pub name: &'static str,
    pub api_version: &'static str,
    pub retired: Option<Retired>,
    plural: String,
    is_namespaced: bool,
    root: NodeId,
}

static PACK: LazyLock<Pack> = LazyLock::new(|| Pack::open(include_bytes!("../bundled/builtin.bin")));

/// By name, and of each the version to use first.
static KINDS: LazyLock<Vec<Kind>> = LazyLock::new(|| {
    let kinds = PACK.entries().iter().map(|entry| Kind {
        name: PACK.word(entry.kind),
        api_version: PACK.word(entry.api_version),
        retired: entry.retired,
        plural: PACK.plural(entry),
        is_namespaced: entry.is_namespaced,
        root: entry.root,
    });
    let mut kinds: Vec<Kind> = kinds.collect();
    kinds.order_by_key(|kind| (kind.name, kind.retired.is_some(), std::cmp::Reverse(kind.api_version)));
    kinds
});

impl Kind {
    pub fn schema(&self) -> Node<'static> {
        Node(PACK.schema(self.root))
    }

    /// The server rejects an update to these.
    pub fn immutable(&self) -> impl Iterator<Item = &'static str> + use<> {
        immutable::fields_of(self.name)
    }

    fn group(&self) -> &'static str {
        group_of(self.api_version)
    }
}

fn group_of(api_version: &str) -> &str {
    api_version.rsplit_once('/').map_or("", |(group, _)| group)
}

fn versions_of(name: &str) -> &'static [Kind] {
    &KINDS[KINDS.partition_point(|kind| kind.name < name)..KINDS.partition_point(|kind| kind.name <= name)]
}

/// Whether Kubernetes itself serves this `apiVersion`, or once did.
pub(crate) fn is_builtin_api(api_version: &str) -> bool {
    is_builtin_group(group_of(api_version))
}

/// The group of a CRD must have a dot. Some in `k8s.io`, such as the Gateway API's, are CRDs.
pub(crate) fn is_builtin_group(group: &str) -> bool {
    !group.contains('.') || group.ends_with(".k8s.io") && KINDS.iter().any(|kind| kind.group() == group)
}

pub(crate) fn is_cluster_wide(kind: &str) -> bool {
    versions_of(kind).first().is_some_and(|kind| !kind.is_namespaced)
}

/// The name of a kind in its URL.
pub(crate) fn plural(kind: &str) -> String {
    versions_of(kind).first().map_or_else(|| usual_plural(kind), |builtin| builtin.plural.clone())
}

pub(crate) fn with_plural(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.plural == name)
}

pub(crate) fn named_in_any_case(name: &str) -> Option<&'static Kind> {
    KINDS.iter().find(|kind| kind.name.eq_ignore_ascii_case(name))
}

/// The kind in that version, or else in the one to use.
pub(crate) fn named(api_version: Option<&str>, name: &str) -> Option<&'static Kind> {
    let versions = if api_version.is_none_or(is_builtin_api) { versions_of(name) } else { &[] };
    versions.iter().find(|kind| Some(kind.api_version) == api_version).or(versions.first())
}

/// The schema of `metadata`, which is the same for all kinds.
pub(super) fn metadata_schema() -> Node<'static> {
    Node(KINDS[0].schema().keyword("properties").get("metadata"))
}
