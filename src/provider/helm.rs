//! `helm_release`. The plan shows the release's inputs, and nothing of the objects that its chart makes.
//!
//! Source: `helm/resource_release.go` (2.x) and `helm/resource_helm_release.go` (3.x) in
//! hashicorp/terraform-provider-helm, and its changelog.

use super::attributes::{self, Class};
use super::{Adapter, Identity, Lookup, OnExisting, Sources};
use crate::diff::{Delta, DeltaKind, Differences, Origin, is_empty};
use crate::plan::Change;
use crate::value::{Guarded, Value, Version, VersionRange, pattern};

pub(crate) const PROVIDER: &str = "helm";

/// A `version` that differs in text from the chart's blanks `metadata` on every plan.
pub(crate) const VERSION_LOOP: VersionRange = VersionRange { from: Version(2, 10, 0), until: Version(2, 16, 0) };

/// The first release on the plugin framework. Terraform applies `ignore_changes` to what the older SDK computes,
/// though it warns that the entry has no effect.
pub(crate) const FRAMEWORK: Version = Version(3, 0, 0);

/// The first release of 3.x that converts the state of 2.x, and plans `metadata` rightly.
pub(crate) const SETTLED_FRAMEWORK: Version = Version(3, 1, 1);

/// `take_ownership` lets a release adopt objects that exist.
pub(crate) const TAKES_OWNERSHIP: Version = Version(3, 1, 0);

/// The attribute of an "inconsistent" error, and the release that fixed it.
pub(crate) const INCONSISTENCIES: [(&str, Version); 2] =
    [("description", Version(3, 0, 2)), ("metadata", SETTLED_FRAMEWORK)];

/// What the provider fills in by itself.
pub(crate) const COMPUTED: [&str; 5] = ["id", "manifest", "metadata", "resources", "status"];

/// Arguments that have no default and are not read back from the cluster, so only an edit changes them.
pub(crate) const INPUTS: [&str; 6] = ["values", "set", "set_list", "set_sensitive", "chart", "repository"];

/// Helm gives each object this annotation, with the name of its release.
pub(crate) const RELEASE_ANNOTATION: &str = "meta.helm.sh/release-name";

/// Whether a value of `chart` is surely a local path.
pub(crate) fn is_folder(chart: &str) -> bool {
    chart.starts_with(['.', '/'])
}

/// The `import` command leaves no mark. It stores no `repository`, and only the bare name of a local chart.
pub(crate) fn looks_imported(change: &Change) -> bool {
    let [old, new] = [&change.before, &change.after];
    let is_path = |side: &Value| side.get("chart").as_str().map(is_folder);
    let gains_repository = old.get("repository").is_unset() && new.get("repository").as_str().is_some();
    let gains_path =
        is_path(old) == Some(false) && is_path(new) == Some(true) && old.get("repository").text().is_none();
    // A move from a local chart to a repository changes `chart` too.
    let had_no_inputs = ["values", "set"].iter().all(|input| old.get(input).items().is_empty());
    change.importing || had_no_inputs && (gains_repository && is_path(old) != Some(true) || gains_path)
}

/// Provider 3 does that for a release with `set_wo_revision`, and for one without values. In 2, `metadata` is a list.
pub(crate) fn stores_no_values(change: &Change) -> bool {
    let metadata = change.before.get("metadata");
    let values = metadata.get("values").content();
    metadata.is_map() && (values.is("{}") || values.is_map() && values.entries().is_empty() && values.hidden == 0)
}

/// The conversion of the state sets a revision that provider 2 did not have, and sorts `set`.
pub(crate) fn is_converted_from_2(change: &Change) -> bool {
    change.before.get("set_wo_revision").is("1") && change.after.get("set_wo_revision").is_unset()
}

/// The names in the old and the new `chart`, if they differ.
pub(crate) fn exchanged_charts(change: &Change) -> Option<[Guarded; 2]> {
    let (old, new) = change.before.get("chart").text().zip(change.after.get("chart").text())?;
    // A folder can have any name. The state has the chart's own after an import, and before a chart is copied to one.
    let becomes_folder = is_folder(&new) && !is_folder(&old) || !old.contains('/') && new.contains('/');
    let keeps_version = change.before.get("version").text() == change.after.get("version").text();
    let may_be_its_folder = becomes_folder && keeps_version;
    let names = [old.derive(chart_name)?, new.derive(chart_name)?];
    (!may_be_its_folder && names[0] != names[1]).then_some(names)
}

/// The name in a value of `chart`: without the folder, alias or URL before it, and without a version.
fn chart_name(reference: &str) -> Option<String> {
    let form = pattern!(r"(?:^|/)([A-Za-z][\w-]*?)(?:[-:]v?\d+\.[\w.+-]*|\.tgz)?/?$");
    Some(form.captures(reference)?[1].into())
}

pub(super) struct Helm;

impl Adapter for Helm {
    fn identity(&self, _: &str, lookup: Lookup) -> Identity {
        let namespace = lookup("namespace").or_else(|| lookup("metadata.namespace"));
        Identity { namespace: namespace.into(), name: lookup("name"), ..Identity::default() }
    }

    fn identity_in_id(&self, id: &Guarded) -> Option<Identity> {
        Some(Identity { name: Some(id.clone()), ..Identity::default() })
    }

    fn identity_paths(&self, _: &str) -> &'static [&'static str] {
        &["name", "namespace"]
    }

    fn classify<'a>(&self, sources: Sources<'a>) -> Differences<'a> {
        attributes::classify(sources, |delta: &Delta| match delta.path.first_key()? {
            "metadata" => Some(Class::Effect),
            "status" if delta.kind == DeltaKind::Changed => Some(Class::From(Origin::Live)),
            // To a chart, `false` is not the same as no value.
            "values" if delta.path.len() > 2 && !looks_imported(sources.change) => Some(Class::From(Origin::Edit)),
            _ if is_empty(delta.before) && is_empty(delta.after) => None,
            "set" if delta.kind == DeltaKind::Reordered && is_converted_from_2(sources.change) => None,
            // An import stores none of the inputs.
            input if INPUTS.contains(&input) && !looks_imported(sources.change) => Some(Class::From(Origin::Edit)),
            _ => None,
        })
    }

    fn import_id(&self, identity: &Identity) -> String {
        identity.slashed()
    }

    fn on_existing(&self, _: &str, is_set: &dyn Fn(&str) -> Option<bool>) -> OnExisting {
        match is_set("upgrade_install") {
            Some(true) => OnExisting::Overwrites("the release, with all that its chart made"),
            Some(false) => OnExisting::Fails,
            None => OnExisting::DependsOn("upgrade_install"),
        }
    }
}
