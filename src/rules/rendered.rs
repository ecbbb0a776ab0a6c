//! The objects of a chart, which a release's `manifest` holds when the provider's experiment of that name is on.
//!
//! Source: `helm/manifest_json.go` in hashicorp/terraform-provider-helm.

use super::prelude::*;
use crate::schema::builtin::{self, Kind};
use crate::value::pattern;

/// What a key of `manifest` tells of a built-in object.
pub(super) struct Rendered<'k> {
    pub kind: &'static Kind,
    /// `None` if the chart leaves it to the release.
    pub namespace: Option<&'k str>,
    pub name: &'k str,
}

impl<'k> Rendered<'k> {
    /// A key is `NAMESPACE/KIND.GROUP/GROUP/VERSION/NAME`, without the parts that the object lacks.
    pub fn of_key(key: &'k str) -> Option<Self> {
        let form = pattern!(r"^(?:([a-z\d-]+)/)?([a-z\d]+)(?:/v1|\.([^/]+)/[^/]+/v\w+)/(.+)$");
        let parts = form.captures(key)?;
        let is_builtin = parts.get(3).is_none_or(|group| builtin::is_builtin_group(group.as_str()));
        let kind = builtin::named_in_any_case(&parts[2]).filter(|_| is_builtin)?;
        Some(Self { kind, namespace: parts.get(1).map(|it| it.as_str()), name: parts.get(4)?.as_str() })
    }

    /// Such as "the Service `shop`".
    pub fn describe(&self) -> String {
        format!("the {} {}", self.kind.name, code(self.name))
    }
}

/// Each difference of a release's update within one such object, with that object and the path from there.
pub(super) fn differences<'o, 'a>(
    object: &'o Object<'a>,
) -> impl Iterator<Item = (&'o Difference<'a>, Rendered<'o>, Path)> {
    let is_upgrade = object.family == Family::Helm && object.is_update();
    let in_manifest =
        object.differences.intended().filter(move |it| is_upgrade && it.path.first_key() == Some("manifest"));
    in_manifest
        .filter_map(|it| Some((it, Rendered::of_key(it.path.get(1)?.key()?)?, it.path[2..].iter().cloned().collect())))
}
