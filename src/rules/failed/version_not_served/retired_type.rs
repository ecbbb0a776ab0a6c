//! The typed resources that use a beta API, which Kubernetes has removed.
//!
//! Source: as for the rule.

use super::{API_RESOURCES, KIND_IS_GONE};
use crate::provider::typed::{self, AUTOSCALER};
use crate::rules::prelude::*;
use crate::rules::served;

const AUTOSCALER_V2: &str = "kubernetes_horizontal_pod_autoscaler_v2";
const IMPORT_IT: &str = "An object from before the cluster's upgrade is still there, and has to be imported";

/// Unlike the types of `typed::retirement`, this one uses its beta API only with some arguments.
pub(super) const BETA_AUTOSCALER: Cause = Cause {
    says: &[&["the server could not find the requested resource"]],
    when: Some(|incident| incident.resource_type() == AUTOSCALER),
    summary: "With a `metric` or a `behavior` block, {resource} uses `autoscaling/v2beta2`, which Kubernetes 1.26 \
              removed.",
    check: Some(("kubectl api-versions", "to see the versions that the cluster serves")),
    refine: Some(|_, _, finding| offer_successor(Some(AUTOSCALER_V2), finding)),
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/resource_kubernetes_horizontal_pod_autoscaler.go",
    examples: &[("kubernetes_horizontal_pod_autoscaler", "the server could not find the requested resource")],
    near_misses: &[("kubernetes_horizontal_pod_autoscaler_v2", "the server could not find the requested resource")],
    ..Cause::NEW
};

/// A typed resource asks the cluster nothing while it plans a create.
pub(super) fn predict(context: &Context, object: &Object) -> Option<Finding> {
    let resource_type = &object.change.resource_type;
    let has_block = |keys: &str| {
        let block = object.desired.dig(keys);
        block.is_map() || !block.items().is_empty()
    };
    let uses_beta = resource_type == AUTOSCALER && (has_block("spec.metric") || has_block("spec.behavior"));
    let (release, successor) =
        if uses_beta { ("1.26", Some(AUTOSCALER_V2)) } else { typed::retirement(resource_type)? };
    if object.change.action != Action::Create || served::is_shown_served(context, resource_type) {
        return None;
    }
    let summary =
        format!("Creating {RESOURCE} will fail, because its type uses an API that Kubernetes {release} removed.");
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.unproven("The plan does not show the cluster's release. An older one still serves it.");
    finding.check = Some(Check::run(["kubectl", "version"], "to see the cluster's release"));
    finding.cite_action(object, "the create");
    finding.blame([Path::parse("apiVersion")]);
    offer_successor(successor, &mut finding);
    if let Some(successor) = successor.filter(|_| context.disappearance_of(object).is_some()) {
        let address = object.address();
        let moved = address.text.replacen(&address.local_block(), &format!("{successor}.{}", address.name), 1);
        let import = context.import(Address::parse(&moved)?, object.family.adapter().import_id(&object.identity));
        finding.detail("The state had this object. It is likely still there, and only its old API is gone.");
        finding.fix("import", "Then import the object at its new address", [import]);
    }
    Some(finding)
}

fn offer_successor(successor: Option<&str>, finding: &mut Finding) {
    match successor {
        Some(current) => {
            finding.fix("served-version", format!("Use `{current}`, whose arguments can differ. {IMPORT_IT}"), [])
        }
        None => finding.fix("remove", KIND_IS_GONE, []),
    }
}

pub(super) fn explain(incident: &Incident) -> Finding {
    let summary = format!("The cluster no longer serves the beta API that {RESOURCE} uses.");
    let mut finding = incident.finding("could not find", summary);
    finding.unproven("A `host` that is not the API server gives the same 404, but for every resource.");
    finding.check = Some(Check::run(API_RESOURCES, "to see the version that the cluster serves"));
    match typed::retirement(incident.resource_type()) {
        Some((release, successor)) => {
            finding.detail(format!("`{}` uses an API that Kubernetes {release} removed.", incident.resource_type()));
            offer_successor(successor, &mut finding);
        }
        None => {
            let title = format!("Use the resource's `_v1` twin, such as `kubernetes_ingress_v1`. {IMPORT_IT}");
            finding.fix("served-version", title, []);
        }
    }
    finding
}
