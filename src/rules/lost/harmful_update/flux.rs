//! Flux cannot rename or move the release of a `HelmRelease`, or give it another chart. It uninstalls it instead.
//!
//! Source: `ReleaseTargetChanged` in `internal/action/verify.go` of fluxcd/helm-controller.

use super::warning;
use crate::rules::prelude::*;

const NAMING_FIELDS: [&str; 4] =
    ["spec.releaseName", "spec.targetNamespace", "spec.storageNamespace", "spec.chart.spec.chart"];
/// Stands for a value that the plan hides, and that so stays as it is.
const HIDDEN: &str = "?";

pub(super) fn other_release(object: &Object) -> Option<Finding> {
    let change = object.differences.intended().find(|it| NAMING_FIELDS.iter().any(|keys| it.path.is(keys)))?;
    let identity = &object.identity;
    let is_of_flux = identity.api_version.as_deref().is_none_or(|it| it.starts_with("helm.toolkit.fluxcd.io/"));
    // A `Kustomization` has that field too.
    let is_telling = !change.path.is("spec.targetNamespace");
    let is_release = identity.kind.as_deref().map_or(is_telling, |kind| kind == "HelmRelease");
    if !is_of_flux || !is_release || target(object, object.stored) == target(object, object.desired) {
        return None;
    }
    let summary = format!(
        "With another {}, Flux uninstalls the release of {RESOURCE} and installs a new one.",
        code(&change.path)
    );
    let mut finding = warning(object, change, summary);
    finding.unproven("That is how Flux treats a `HelmRelease`. What its chart has made goes with the old release.");
    if change.after.is_unknown() {
        finding.undecided("The new value is not known until apply. It does no harm if it comes out the same.");
    } else if change.kind != DeltaKind::Changed && identity.name.is_none() {
        finding.undecided("It does no harm if that value is the default, which the plan does not show.");
    }
    finding.risks_data = true;
    finding.fix("revert", "Keep the release: put the old value back", []);
    Some(finding)
}

/// The values of `NAMING_FIELDS` on one side, with Flux's defaults.
fn target(object: &Object, side: &Value) -> [String; 4] {
    let [name, namespace, storage, chart] = NAMING_FIELDS.map(|keys| {
        let value = side.dig(keys);
        (!value.is_unset()).then(|| value.as_str().unwrap_or(HIDDEN))
    });
    let own_name = object.identity.name.as_deref().unwrap_or(HIDDEN);
    let own_namespace = object.identity.namespace.name().map_or(HIDDEN, |it| &**it);
    let default_name = namespace.map_or(own_name.into(), |namespace| format!("{namespace}-{own_name}"));
    // A chart from a Git repository is named by its path, whose last part is the chart.
    let chart = chart.and_then(|chart| chart.rsplit('/').next()).unwrap_or_default();
    [name.unwrap_or(&default_name), namespace.unwrap_or(own_namespace), storage.unwrap_or(own_namespace), chart]
        .map(String::from)
}
