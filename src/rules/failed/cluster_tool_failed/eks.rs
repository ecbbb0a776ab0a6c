//! The health issues and refusals of EKS that the AWS provider passes on.
//!
//! Source: hashicorp/terraform-provider-aws, and the health issue codes of the EKS API.

use crate::rules::prelude::*;

const SOURCE: &str = "hashicorp/terraform-provider-aws, internal/service/eks";

pub(super) const NODES_DO_NOT_JOIN: Cause = Cause {
    says: &[&["NodeCreationFailure"]],
    unless: &["AsgInstanceLaunchFailures"],
    is_distinctive: true,
    summary: "The nodes of {resource} started, and did not become ready in the cluster.",
    candidates: &[
        "they cannot reach the cluster's endpoint or the registry: no route, NAT or VPC endpoint, or a security group.",
        "their network plugin does not run: the `vpc-cni` add-on comes after the nodes, or lacks its IAM policy.",
        "their image or user data does not join the cluster, or their role has no access to it.",
    ],
    check: Some(("kubectl get nodes", "while it waits. A node that is listed has got as far as the network plugin")),
    fixes: &[Advice(
        "inspect",
        "Mend that, then apply again. In the EKS module, `before_compute = true` installs an add-on first",
        &[],
    )],
    source: SOURCE,
    examples: &[("aws_eks_node_group", "unexpected state 'CREATE_FAILED'. last error: i-1: NodeCreationFailure: no")],
    near_misses: &[("aws_eks_node_group", "unexpected state 'CREATE_FAILED'. last error: AsgInstanceLaunchFailures")],
    ..Cause::NEW
};

pub(super) const ADD_ON_CONFLICT: Cause = Cause {
    says: &[&["ConfigurationConflict", "Conflicts found when trying to apply"]],
    is_distinctive: true,
    summary: "The add-on's objects are in the cluster already with other values, and EKS does not overwrite them \
              unasked.",
    fixes: &[Advice(
        "overwrite",
        "Put what you changed in them into `configuration_values`, then set `resolve_conflicts_on_create` or \
         `resolve_conflicts_on_update` to `OVERWRITE`",
        &[],
    )],
    source: SOURCE,
    examples: &[("aws_eks_addon", "unexpected state 'CREATE_FAILED'. last error: : ConfigurationConflict: a")],
    near_misses: &[("aws_eks_addon", "unexpected state 'DEGRADED'")],
    ..Cause::NEW
};

pub(super) const ACCESS_ENTRY_TAKEN: Cause = Cause {
    says: &[&["ResourceInUseException"], &["access entry", "Access Entry"]],
    is_distinctive: true,
    summary: "The principal of {resource} has an access entry already, and can have only one.",
    candidates: &[
        "it created the cluster, so it has one from EKS or from the module's \
         `enable_cluster_creator_admin_permissions`.",
        "EKS made one for a node role, or when the cluster's `authentication_mode` changed.",
        "two node groups share a role, and each makes one. In the EKS module, give the second \
         `create_access_entry = false`.",
    ],
    check: Some(("aws eks list-access-entries --cluster-name CLUSTER", "and compare it with your configuration")),
    fixes: &[Advice("one-entry", "Declare that principal once. If the state lacks its entry, import it", &[])],
    source: SOURCE,
    examples: &[(
        "aws_eks_access_entry",
        "creating EKS Access Entry (a:b): StatusCode: 409, ResourceInUseException: no",
    )],
    near_misses: &[("aws_eks_cluster", "StatusCode: 409, ResourceInUseException: Cluster has nodegroups attached")],
    ..Cause::NEW
};

pub(super) const NO_ACCESS_ENTRY: Cause = Cause {
    says: &[&["Access Policy Association"], &["principalArn could not be found"]],
    is_distinctive: true,
    summary: "The principal of {resource} has no access entry in that cluster, and a policy can only be tied to one.",
    check: Some(("aws eks list-access-entries --cluster-name CLUSTER", "to see whether it has one now")),
    fixes: &[Advice(
        "add-entry",
        "Add an `aws_eks_access_entry` for it, and take `principal_arn` from that, so that it is made first",
        &[],
    )],
    source: SOURCE,
    examples: &[("", "creating EKS Access Policy Association (a): The specified principalArn could not be found.")],
    near_misses: &[("", "creating EKS Access Policy Association (a): The specified policyArn could not be found.")],
    ..Cause::NEW
};

pub(super) const ADD_ON_UNHEALTHY: Cause = Cause {
    says: &[&["EKS Add-On (", "EKS add-on ("], &["'DEGRADED'", "timeout while waiting"]],
    unless: &["ConfigurationConflict", "'DELETING'"],
    is_distinctive: true,
    summary: "The pods of the add-on in {resource} did not become ready.",
    candidates: &[
        "no node takes them: the add-on is created before the nodes, or they are tainted, or there is only Fargate.",
        "they get no address, because the VPC CNI does not run or lacks its IAM policy.",
        "they crash, as when their own IAM role lacks a permission.",
    ],
    check: Some(("kubectl get pods -n kube-system -o wide", "to see whether they are pending, starting or crashing")),
    fixes: &[
        Advice("order-after-nodes", "Give the add-on a `depends_on` for the node group or the Fargate profile", &[]),
        Advice(
            "place-pods",
            "On Fargate, set `computeType` to `Fargate` in CoreDNS's `configuration_values`. For taints, add \
             tolerations",
            &[],
        ),
        Advice("grant", "If they or `aws-node` crash, attach the policy that their log asks for", &[]),
    ],
    source: SOURCE,
    examples: &[("", "unexpected EKS Add-On (a:coredns) state returned during creation: unexpected state 'DEGRADED'")],
    near_misses: &[("aws_eks_addon", "creating EKS Add-On (a:coredns): InvalidParameterException: no")],
    ..Cause::NEW
};

pub(super) const NODES_UNHEALTHY: Cause = Cause {
    says: &[&["NodeCreationFailure"], &["Unhealthy nodes"]],
    summary: "The nodes of {resource} joined the cluster, and did not become ready.",
    candidates: &[
        "their network plugin does not run: the `vpc-cni` add-on comes after the nodes, or is missing.",
        "it runs and fails, for lack of its IAM policy, of addresses, or of a way to the registry.",
    ],
    check: Some(("kubectl get pods -n kube-system -o wide", "while it waits, and look for `aws-node`")),
    examples: &[("aws_eks_node_group", "NodeCreationFailure: Unhealthy nodes in the kubernetes cluster")],
    near_misses: &[("aws_eks_node_group", "NodeCreationFailure: Instances failed to join the kubernetes cluster")],
    ..NODES_DO_NOT_JOIN
};

pub(super) const BELOW_MINIMUM: Cause = Cause {
    says: &[&["can't be greater than desired size", "can't be greater than max size"]],
    is_distinctive: true,
    summary: "The sizes of {resource} do not fit the number of nodes that it wants now.",
    details: &[
        "The EKS module ignores changes to `desired_size`, so that an autoscaler can own it. Editing that there \
         does nothing.",
    ],
    fixes: &[Advice(
        "scale-first",
        "Bring the desired size within the new bounds by hand, then apply",
        &[Recipe::Run(
            "aws eks update-nodegroup-config --cluster-name CLUSTER --nodegroup-name GROUP --scaling-config \
             desiredSize=SIZE",
        )],
    )],
    source: SOURCE,
    examples: &[(
        "",
        "StatusCode: 400, InvalidParameterException: Minimum capacity 2 can't be greater than desired size 1",
    )],
    near_misses: &[("", "StatusCode: 400, InvalidParameterException: no")],
    ..Cause::NEW
};

pub(super) const NODES_DO_NOT_START: Cause = Cause {
    says: &[&["AsgInstanceLaunchFailures"]],
    is_distinctive: true,
    captures: &[("reason", r"AsgInstanceLaunchFailures: ([^*]{1,200}?)\.?(?: Launching EC2| \*|$)")],
    summary: "EC2 did not start the nodes of {resource}: `{reason}`.",
    fixes: &[Advice(
        "inspect",
        "Mend that: raise the quota, choose another type or zone, or let the Auto Scaling role use the volume's \
         key. Then apply again",
        &[],
    )],
    source: SOURCE,
    examples: &[(
        "aws_eks_node_group",
        "a: AsgInstanceLaunchFailures: The quota is used up. Launching EC2 instance failed. * b: \
         NodeCreationFailure: no",
    )],
    near_misses: &[("aws_eks_node_group", "NodeCreationFailure: no")],
    ..Cause::NEW
};

pub(super) const NO_SUCH_ADD_ON: Cause = Cause {
    says: &[&["EKS Add-On version info"], &["mpty result"]],
    is_distinctive: true,
    captures: &[("add_on", r"version info \(([^,]+),"), ("release", r"version info \([^,]+, ([\d.]+)\)")],
    summary: "EKS offers no add-on `{add_on}` for Kubernetes `{release}` in this region.",
    check: Some((
        "aws eks describe-addon-versions --kubernetes-version {release} --query addons[].addonName",
        "to see which there are",
    )),
    fixes: &[Advice(
        "list-add-ons",
        "Correct the name, or wait with that Kubernetes version until it is offered. What EKS does not offer, \
         install with Helm",
        &[],
    )],
    source: SOURCE,
    examples: &[("", "reading EKS Add-On version info (a, 1.30): empty result")],
    near_misses: &[("", "reading EKS Add-On version info (a, 1.30): AccessDeniedException")],
    ..Cause::NEW
};

pub(super) const ENTRY_OF_NODES: Cause = Cause {
    says: &[&["updating EKS Access Entry"], &["must not begin with system:"]],
    is_distinctive: true,
    summary: "EKS chooses the user and the groups of a node role's access entry itself, and refuses them when an \
              update of {resource} sends them back.",
    fixes: &[Advice(
        "leave-out",
        "Take `kubernetes_groups` and `user_name` out of that entry, also an empty list, so that nothing \
         differs",
        &[],
    )],
    source: SOURCE,
    examples: &[(
        "aws_eks_access_entry",
        "updating EKS Access Entry (a): StatusCode: 400, InvalidParameterException: The username must not begin \
         with system:",
    )],
    near_misses: &[(
        "aws_eks_access_entry",
        "creating EKS Access Entry (a): StatusCode: 400, InvalidParameterException: The username must not begin \
         with system:",
    )],
    ..Cause::NEW
};

pub(super) const MODULE_WAITED: Cause = Cause {
    says: &[&["/healthz\""], &["timeout", "timed out", "deadline exceeded", "no such host", "connection refused"]],
    when: Some(|incident| incident.resource_type() == "http" && incident.message.says(".eks.amazonaws.com")),
    is_distinctive: true,
    summary: "The EKS module asks the cluster's endpoint whether it is up, and {resource} got no answer.",
    candidates: &[
        "the endpoint is private, or its list of networks leaves this machine out.",
        "the cluster is new, and took longer than the module waits.",
    ],
    check: Some(("curl --insecure ENDPOINT/healthz", "where Terraform runs")),
    fixes: &[
        Advice(
            "check-endpoint",
            "Run Terraform where it reaches the endpoint, or allow this machine in \
             `cluster_endpoint_public_access_cidrs`",
            &[],
        ),
        Advice("longer-timeout", "If it answers by now, apply again, and raise `wait_for_cluster_timeout`", &[]),
    ],
    source: "terraform-aws-modules/terraform-aws-eks 15 to 17, data.tf",
    examples: &[(
        "data.http",
        "Error making request: Get \"https://a.eks.amazonaws.com/healthz\": dial tcp 10.0.0.1:443: i/o timeout",
    )],
    near_misses: &[(
        "data.http",
        "Error making request: Get \"https://a.test/healthz\": dial tcp 10.0.0.1:443: i/o timeout",
    )],
    ..Cause::NEW
};
