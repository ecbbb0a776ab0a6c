//! What a plan shows of a release's chart: that it is another one, or that it no longer renders an object.
//!
//! Source: `Update` in `pkg/kube/client.go` of helm/helm.

use super::warning;
use crate::object::Loss;
use crate::provider::{Identity, helm};
use crate::rules::prelude::*;
use crate::rules::rendered::{self, Rendered};
use crate::rules::suspects::is_downgrade;
use crate::schema::builtin;
use crate::value::Text;

pub(super) fn check(release: &Object) -> Vec<Finding> {
    let deleted = Vec::from_iter(rendered::differences(release).filter_map(|found| dropped_object(release, found)));
    if deleted.is_empty() { Vec::from_iter(other_chart(release)) } else { deleted }
}

pub(super) fn offer_to_compare(finding: &mut Finding) {
    finding.fix("compare-names", "Compare `helm template` with `helm get manifest` before you apply", []);
}

/// Helm looks at the live object when it comes to delete it, so the same edit of the values cannot add that.
pub(super) fn annotate_to_keep(release: &Object, kind: &str, name: &str) -> Edit {
    let namespace = release.identity.namespace.to_write().filter(|_| !builtin::is_cluster_wide(kind));
    let words = ["kubectl", "annotate", &kind.to_lowercase(), name, "helm.sh/resource-policy=keep"].map(String::from);
    Edit::run(words.into_iter().chain(namespace.into_iter().flat_map(|namespace| ["-n".into(), namespace.into()])))
}

/// An object that takes others with it, and that the chart no longer renders.
fn dropped_object(release: &Object, (change, old, within): (&Difference, Rendered, Path)) -> Option<Finding> {
    let identity = Identity { kind: Some(old.kind.name.into()), ..Identity::default() };
    let Loss::Cascade(_, others) = Loss::of("", &identity) else { return None };
    let is_kept = change.before.dig("metadata.annotations").get("helm.sh/resource-policy").is("keep");
    // Its key changes with its `apiVersion`, and when the chart begins to write its namespace.
    let is_successor = |(key, new): &(Text, Value)| {
        !new.is_unset() && Rendered::of_key(key).is_some_and(|it| it.kind.name == old.kind.name && it.name == old.name)
    };
    let is_gone = within.is_empty() && change.kind == DeltaKind::Removed;
    if !is_gone || is_kept || release.desired.get("manifest").entries().iter().any(is_successor) {
        return None;
    }
    let summary = format!("Helm deletes {} of {RESOURCE}, and with it {others}.", old.describe());
    let mut finding = warning(release, change, summary);
    finding.unproven("It stays if the live object has the annotation `helm.sh/resource-policy: keep`.");
    let annotate = annotate_to_keep(release, old.kind.name, old.name);
    finding.fix(
        "keep-object",
        "Have the chart render it again. Or annotate the live object before you apply",
        [annotate],
    );
    Some(finding)
}

fn other_chart(object: &Object) -> Option<Finding> {
    let is_chart = |it: &&Difference| it.path.is("chart") && object.family == Family::Helm;
    let change = object.differences.intended().find(is_chart)?;
    let [old, new] = [change.before, change.after].map(|side| side.text()?.derive(helm::chart_name));
    // A folder need not be named like its chart. After an import, the state has only the chart's own name.
    let is_folder = |side: &Value| side.as_str().is_some_and(|chart| chart.starts_with(['.', '/']));
    if is_folder(change.after) && !is_folder(change.before) {
        return None;
    }
    let is_own_name = |name: &Guarded| object.stored.dig("metadata.chart").as_str().is_none_or(|own| *name == *own);
    let has_lower_version = object.differences.intended().any(|it| it.path.is("version") && is_downgrade(it));
    let (old, new) = old.zip(new).filter(|(old, new)| old != new && (is_own_name(old) || has_lower_version))?;
    let summary = format!(
        "{RESOURCE} goes from the chart {} to {} in place. Helm deletes each object that the new one does not make \
         under the same name, volume claims too.",
        code(old),
        code(new),
    );
    let mut finding = warning(object, change, summary);
    finding.unproven("That goes by the names. It does no harm if the same chart has only moved.");
    offer_to_compare(&mut finding);
    Some(finding)
}
