//! Why Terraform creates an object that it has created before.
//!
//! Source: `Read` in `helm/resource_helm_release.go` of hashicorp/terraform-provider-helm, which to 3.1.2 takes any
//! error for a missing release, and `kubernetes/resource_kubernetes_job_v1.go` of the kubernetes provider.

use super::prelude::*;
use crate::provider::{helm, other};

const DELETED: &str = "it was deleted: by hand, by a controller, or with its namespace or its cluster.";
const ELSEWHERE: &str =
    "the provider looked in the wrong place, as when its settings are unknown or name another cluster.";
const NOT_IN_STATE: &str = "this state never had it: the state is not kept between runs, or it is another workspace or \
                            address, or the last apply failed.";
const UNSERVED: &str =
    "the state has an `apiVersion` that the cluster no longer serves, and the object is still there.";
const EXPIRED: &str = "the cluster deletes a finished Job after `ttl_seconds_after_finished`.";
const READ_FAILED: &str = "Helm provider 3 drops a release from the state when it cannot read it, as with an expired \
                           token, no right to list Secrets, or a cluster that does not answer.";

/// `was_in_state` if the paste shows that the refresh lost it.
pub(super) fn explain(context: &Context, resource_type: &str, was_in_state: bool, finding: &mut Finding) {
    if other::is_local_file(resource_type) {
        finding.unproven("The file is likely missing or edited where Terraform runs, as in each fresh checkout in CI.");
        let title = "Apply it, which only writes the file. To end the diff, give the content as an output instead";
        return finding.fix("no-file", title, []);
    }
    let is_job = resource_type.starts_with("kubernetes_job");
    let may_be_dropped =
        Family::of(resource_type) == Family::Helm && !context.version(helm::PROVIDER).is_before(helm::FRAMEWORK);
    let mut causes = Vec::from_iter((!was_in_state && !is_job).then_some(NOT_IN_STATE));
    causes.push(if is_job { EXPIRED } else { DELETED });
    causes.push(if may_be_dropped { READ_FAILED } else { ELSEWHERE });
    causes.extend((!was_in_state && is_job).then_some(NOT_IN_STATE));
    let may_be_unserved = was_in_state && Family::of(resource_type) == Family::Kubectl;
    causes.extend(may_be_unserved.then_some(UNSERVED));
    let purpose = "to see whether the state has it. If so, look for the object itself";
    finding.several_causes(causes, context.check_with_terraform(&["state", "list"], purpose));
    if is_job {
        finding.fix(
            "keep-job",
            "To run it only once, leave `ttl_seconds_after_finished` out. The next apply still runs it one more time",
            [],
        );
    }
    if may_be_unserved {
        let title = "If only the `apiVersion` has changed, apply. The create then patches the live object";
        finding.fix("apply-once", title, []);
    }
    let title = "If the object is still there, do not apply. Mend the provider's settings or the backend, and import it if \
                 the state has lost it";
    finding.fix("find-object", title, []);
}

/// For an object that a controller deletes as soon as it is made.
pub(super) fn why_collected(object: &Object) -> Option<&'static str> {
    if !object.desired.dig("metadata.ownerReferences").items().is_empty() {
        return Some(
            "It has `ownerReferences`. Kubernetes deletes it at once if no owner has that `uid`: take them out.",
        );
    }
    let sentence = "Kubernetes deletes a token Secret at once if the service account in its annotation does not exist.";
    object.desired.get("type").is("kubernetes.io/service-account-token").then_some(sentence)
}
