//! Failures that come with no status: the service is busy, full or slow, holds on to the object, or its provider fails.
//!
//! Source: the error types of the SDKs, and `helper/retry` in hashicorp/terraform-plugin-sdk.

use super::{ANSWER, OTHER_RELEASE, QUOTAS, WAITS, is_from_service};
use crate::failure::Concern;
use crate::rules::prelude::*;

pub(super) const FAULTY: Cause = Cause {
    says: &[&[
        "Invalid address to set",
        "Plugin did not respond",
        "plugin crashed",
        "interface conversion: ",
        "Provider produced invalid",
        "This is a bug with the Terraform provider",
        "always an error in the provider",
        "Internal validation of the provider failed",
    ]],
    when: Some(|incident| {
        incident.concern == Concern::Elsewhere || incident.message.says("Internal validation of the")
    }),
    summary: "The provider of {resource} failed in its own code. That is a defect of this release.",
    details: &["An empty block, a null or a value that is unknown while planning often sets it off."],
    fixes: &[OTHER_RELEASE],
    source: "hashicorp/terraform-plugin-sdk, helper/schema/field_writer_map.go",
    examples: &[
        ("cloud_cluster", "Invalid address to set: []string{\"a\"}"),
        ("cloud_tunnel", "Provider produced invalid ephemeral resource instance"),
        ("cloud_cluster", "Value Conversion Error\nThis is always an error in the provider."),
    ],
    near_misses: &[("kubernetes_pod", "Invalid address to set: []string{\"a\"}")],
    ..ANSWER
};

pub(super) const OVER_QUOTA: Cause = Cause {
    says: &[QUOTAS],
    unless: &["RequestLimitExceeded"],
    summary: "{resource} does not fit in a quota of the account. That is the cloud's quota, and none in the cluster.",
    fixes: &[Advice("raise", "Ask for less, delete what is unused, or have the quota in the message raised", &[])],
    examples: &[("azurerm_kubernetes_cluster", "StatusCode=400 Code=\"QuotaExceeded\"")],
    near_misses: &[("aws_vpc", "RequestLimitExceeded: slow down")],
    ..ANSWER
};

pub(super) const BUSY: Cause = Cause {
    says: &[WAITS],
    summary: "The service behind {resource} was busy: with another operation on the same cluster, or with too many \
              requests.",
    fixes: &[
        Advice("apply-again", "Apply again once that has ended", &[Recipe::Run("{terraform} apply")]),
        Advice("one-at-a-time", "If it recurs, order the resources with `depends_on`, or lower `-parallelism`", &[]),
    ],
    examples: &[("google_container_node_pool", "googleapi: Error 400: Cluster is running incompatible operation a")],
    near_misses: &[("helm_release", "another operation (install/upgrade/rollback) is in progress")],
    ..ANSWER
};

pub(super) const UNEXPECTED_STATE: Cause = Cause {
    says: &[&["unexpected state '"]],
    captures: &[("state", r"unexpected state '([^']*)'")],
    summary: "The provider waited for {resource}, and gave up when the service called it `{state}`.",
    candidates: &[
        "it failed there, as when nodes cannot join the cluster. The end of the message or the service's console says \
         why.",
        "that state is only a step on the way, which this release of the provider does not know.",
    ],
    check: Some(("{terraform} plan", "a little later: if the object got there by itself, the provider is at fault")),
    fixes: &[
        Advice("inspect", "If it failed, mend what the service says of it, and apply again", &[]),
        Advice("upgrade-provider", "If it got there, upgrade the provider", &[]),
    ],
    source: "hashicorp/terraform-plugin-sdk, helper/retry/error.go",
    examples: &[("rancher2_cluster", "unexpected state 'updating', wanted target 'active'")],
    near_misses: &[("kubernetes_pod", "unexpected state 'Failed', wanted target 'Running'")],
    ..ANSWER
};

pub(super) const NOT_READY: Cause = Cause {
    says: &[&["timeout while waiting for state to become", "Timeout waiting for cluster"]],
    summary: "The provider gave up waiting for {resource}. The cause is in the service, and not in this output.",
    candidates: &[
        "it cannot get there: a cluster or an add-on has no node that joined, or something still uses what is deleted.",
        "it is only slower than the timeout.",
    ],
    check: Some(("{terraform} plan", "a little later, to see whether it got there")),
    fixes: &[
        Advice(
            "inspect",
            "Read its health and events in the service, and mend that. An add-on must follow the nodes",
            &[],
        ),
        Advice("longer-timeout", "Only if it does get there a little later, raise the value in `timeouts`", &[]),
    ],
    source: "hashicorp/terraform-plugin-sdk, helper/retry/error.go",
    examples: &[("aws_eks_addon", "timeout while waiting for state to become 'ACTIVE' (last state: 'DEGRADED')")],
    near_misses: &[("kubernetes_pod", "timeout while waiting for state to become 'Running'")],
    ..ANSWER
};

pub(super) const MISREAD: Cause = Cause {
    says: &[&["Provider produced ", "Provider returned invalid result"]],
    when: Some(|incident| incident.concern == Concern::Elsewhere),
    summary: "The provider read something else back for {resource} than it had planned. The object may exist all the \
              same.",
    candidates: &[
        "the service fills in or rewrites that value, which this release of the provider does not expect.",
        "the object was not there yet when it was read, as when what holds it is not ready.",
    ],
    check: Some(("{terraform} plan", "to see whether the state has the object, and whether it is tainted")),
    fixes: &[
        Advice("stored-form", "Write the value as the message shows it stored, or upgrade the provider", &[]),
        Advice("keep-object", "If the object is healthy, `untaint` or import it, so that it is not made again", &[]),
    ],
    source: "hashicorp/terraform, internal/terraform/node_resource_abstract_instance.go",
    examples: &[("cloud_cluster", "Provider produced inconsistent result after apply")],
    near_misses: &[("helm_release", "Provider produced inconsistent result after apply")],
    ..ANSWER
};

pub(super) const STILL_USED: Cause = Cause {
    says: &[&[
        "DependencyViolation",
        "resourceInUseByAnotherResource",
        "is already being used by",
        "InUseSubnetCannotBeDeleted",
        "InUseNetworkSecurityGroupCannotBeDeleted",
    ]],
    when: Some(|incident| is_from_service(incident) && !incident.message.says("already exists")),
    summary: "The cloud will not delete {resource}, because something that this state does not hold still uses it.",
    candidates: &[
        "a controller in the cluster made a load balancer, a security group or a network interface there, and the \
         cluster went before its Services and Ingresses.",
        "the cloud is still releasing the interfaces of nodes that were just deleted.",
    ],
    check: Some(("{terraform} destroy", "again, some minutes later")),
    fixes: &[Advice(
        "delete-leftovers",
        "If it stays, delete those leftovers in the cloud's console. Next time, delete the Services of type \
         `LoadBalancer` and the Ingresses before the cluster",
        &[],
    )],
    examples: &[("aws_subnet", "deleting EC2 Subnet: DependencyViolation: it has dependencies, status code: 400")],
    near_misses: &[("helm_release", "DependencyViolation")],
    ..ANSWER
};

pub(super) const NO_CAPACITY: Cause = Cause {
    says: &[&[
        "resource_unavailable",
        "UnsupportedAvailabilityZone",
        "InsufficientInstanceCapacity",
        "ZONE_RESOURCE_POOL_EXHAUSTED",
        "GCE_STOCKOUT",
        "AllocationFailed",
        "SkuNotAvailable",
        "Out of host capacity",
        "not supported in your requested Availability Zone",
    ]],
    is_general: false,
    summary: "The cloud has no room for {resource} in that zone, or does not offer that type of machine there. That \
              is no quota of yours.",
    fixes: &[Advice("other-zone", "Choose another zone or type, or apply again later", &[])],
    examples: &[("cloud_server", "error during placement (resource_unavailable)")],
    near_misses: &[("helm_release", "resource_unavailable")],
    ..ANSWER
};

pub(super) const PROTECTED: Cause = Cause {
    says: &[
        &["deletion_protection", "deletion protection", "DeletionProtection"],
        &["annot d", "is set to true", "is enabled"],
    ],
    is_distinctive: true,
    summary: "{resource} is protected against deletion. GKE's clusters are by default, from Google provider 5.0 on.",
    details: &["If you did not mean to delete it, the plan replaces it. Paste that plan."],
    fixes: &[Advice(
        "apply-first",
        "To delete it, set `deletion_protection = false` and apply that alone. A destroy goes by the state, and \
         not by the configuration",
        &[],
    )],
    examples: &[("", "Cannot destroy cluster because deletion_protection is set to true.")],
    near_misses: &[("", "Cannot destroy cluster")],
    ..ANSWER
};

pub(super) const REQUEST_INCOMPLETE: Cause = Cause {
    says: &[&["missing required field, ", "minimum field size of"], &["validation error(s) found"], &["Input."]],
    summary: "The AWS provider built a request for {resource} that its own SDK refused before sending it.",
    candidates: &[
        "a value that you pass is empty or null in this run.",
        "it is a defect of this release of the provider, if you have no such argument.",
    ],
    check: Some(("{terraform} plan", "and look for the field that the message names")),
    fixes: &[Advice("give-value", "Give it a value, or leave its block out", &[]), OTHER_RELEASE],
    examples: &[("", "InvalidParameter: 1 validation error(s) found.\n- missing required field, AInput.B.")],
    near_misses: &[("aws_vpc", "InvalidParameter: no")],
    ..ANSWER
};

pub(super) const NOTHING_MATCHES: Cause = Cause {
    says: &[&["mpty result", "returned no results", "no matching ", " found for selector", " found matching"]],
    when: Some(|incident| is_from_service(incident) && incident.address.is_some_and(Address::is_data_source)),
    summary: "The lookup in {resource} found nothing.",
    candidates: &[
        "there is no such thing for that name, filter, version or region. Not every add-on is offered for every \
         cluster.",
        "it has not been made yet: by a step before Terraform, or by this same run.",
    ],
    check: Some((
        "{terraform} console",
        "to print the lookup's arguments, and list what matches them with the cloud's own command",
    )),
    fixes: &[Advice(
        "correct-name",
        "Look up something that exists, or make it first. If this run makes it, refer to that resource",
        &[],
    )],
    examples: &[("data.cloud_image", "reading image (a): Empty result")],
    near_misses: &[("cloud_image", "reading image (a): Empty result")],
    ..ANSWER
};

pub(super) const EMPTY_UPDATE: Cause = Cause {
    says: &[&["Error 400: "], &["At least one of [", "Must specify a field to update"]],
    summary: "The provider planned an update of {resource}, and then sent a request with nothing in it.",
    details: &["That happens when the plan removes a block which the cloud, or someone by hand, had set."],
    fixes: &[
        Advice("write-stored", "Write what the plan changes as it is stored, or list it in `ignore_changes`", &[]),
        OTHER_RELEASE,
    ],
    examples: &[("google_container_node_pool", "googleapi: Error 400: Must specify a field to update.")],
    near_misses: &[("google_container_node_pool", "googleapi: Error 400: Must specify a name.")],
    ..ANSWER
};
