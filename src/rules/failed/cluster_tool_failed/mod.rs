//! Flux, Argo CD, Rancher, Talos, EKS, kind and Kustomize have providers of their own, which fail in the tool's words.
//!
//! Source: those providers, named in each entry.

mod eks;
mod gitops;
mod rancher;

use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    causes: &Cause::list([
        TALOS_NOT_INSTALLED,
        KIND_NODE,
        TALOS_UNKNOWN_KEY,
        NO_IDENTITY_POOL,
        HELM_2_COMMAND,
        eks::NODES_DO_NOT_JOIN,
        eks::ADD_ON_CONFLICT,
        eks::ADD_ON_UNHEALTHY,
        eks::ACCESS_ENTRY_TAKEN,
        eks::NO_ACCESS_ENTRY,
        eks::NODES_UNHEALTHY,
        eks::BELOW_MINIMUM,
        eks::NODES_DO_NOT_START,
        gitops::FLUX_UNHEALTHY,
        gitops::PUSH_OVERTAKEN,
        gitops::GIT_REFUSED,
        gitops::APPLICATION_UNHEALTHY,
        gitops::KUSTOMIZE_RESOURCE,
        gitops::KUSTOMIZE_FIELD,
        gitops::KUSTOMIZE_NO_ENDPOINT,
        gitops::KUSTOMIZE_NO_KIND,
        gitops::KUSTOMIZE_NO_NAMESPACE,
        gitops::KUSTOMIZE_STRAY_NAMESPACE,
        gitops::FLUX_CANNOT_FETCH,
        gitops::KUSTOMIZE_NO_JSON,
        gitops::ARGOCD_NO_CLIENT,
        gitops::KUSTOMIZE_SLOW_GIT,
        rancher::RANCHER_NOT_READY,
        rancher::RANCHER_LOGIN,
        rancher::RANCHER_MODE,
        rancher::RANCHER_CLUSTER_ID,
        rancher::RANCHER_CONDITION,
        rancher::RANCHER_NO_AGENT,
        rancher::NOT_IN_CATALOGUE,
        rancher::RANCHER_NO_TOKEN,
        rancher::RKE_DOCKER,
        eks::NO_SUCH_ADD_ON,
        eks::ENTRY_OF_NODES,
        eks::MODULE_WAITED,
    ]),
    ..rule!("cluster-tool-failed", Scope::Any)
};

const APPLY_AGAIN: &[Recipe] = &[Recipe::Run("{terraform} apply")];

const TALOS_NOT_INSTALLED: Cause = Cause {
    says: &[
        &["bootstrap is not available yet", "method Bootstrap not implemented", "method Kubeconfig not implemented"],
        &["rpc error"],
    ],
    is_distinctive: true,
    summary: "The Talos node is not ready for {resource}.",
    candidates: &[
        "it is still in maintenance mode, or still installing: its configuration was not applied first.",
        "a patch in its configuration, such as a file or a disk, keeps it from booting.",
    ],
    check: Some(("talosctl dmesg --nodes NODE", "to see how far it got")),
    fixes: &[Advice(
        "order",
        "Order this after `talos_machine_configuration_apply`, and a kubeconfig after `talos_machine_bootstrap`. Mend what the node reports",
        &[],
    )],
    source: "siderolabs/talos, internal/app/machined/internal/server/v1alpha1/v1alpha1_server.go",
    examples: &[(
        "talos_machine_bootstrap",
        "rpc error: code = FailedPrecondition desc = bootstrap is not available yet",
    )],
    near_misses: &[(
        "talos_machine_bootstrap",
        "rpc error: code = AlreadyExists desc = etcd data directory is not empty",
    )],
    ..Cause::NEW
};

const KIND_NODE: Cause = Cause {
    says: &[&["failed to init node with kubeadm", "failed to join node with kubeadm"]],
    is_distinctive: true,
    summary: "kind started a container for {resource}, and Kubernetes did not come up in it.",
    candidates: &[
        "the cluster's name is no valid host name, as with an underscore, or a patch for kubeadm is wrong.",
        "`node_image` does not fit the release of kind in this provider.",
        "Docker lacks memory, disk or inotify watches.",
    ],
    check: Some(("kind create cluster --retain --verbosity 1", "with the same name, image and settings")),
    fixes: &[Advice(
        "inspect",
        "Use a short name of letters, digits and `-`, the default image, and mend what that shows",
        &[],
    )],
    source: "kubernetes-sigs/kind, pkg/cluster/internal/create/actions/kubeadminit/init.go",
    examples: &[("kind_cluster", "failed to init node with kubeadm: command failed with error: exit status 1")],
    near_misses: &[("kind_cluster", "node(s) already exist for a cluster with the name \"a\"")],
    ..Cause::NEW
};

const TALOS_UNKNOWN_KEY: Cause = Cause {
    says: &[&["unknown keys found during decoding"]],
    is_distinctive: true,
    summary: "Talos does not know the keys that the message lists in the configuration of {resource}.",
    candidates: &[
        "the node's Talos is older than those keys. Without `talos_version`, the provider writes for its own \
         release.",
        "a patch has them misspelt, or at the wrong depth.",
    ],
    check: Some(("talosctl version --nodes NODE", "and compare the keys with that release's reference")),
    fixes: &[Advice("match-release", "Set `talos_version` to the node's and correct the patch, or upgrade Talos", &[])],
    source: "siderolabs/talos, pkg/machinery/config/configloader/internal/decoder",
    examples: &[(
        "talos_machine_configuration_apply",
        "rpc error: code = InvalidArgument desc = unknown keys found during decoding: machine: a",
    )],
    near_misses: &[("talos_machine_configuration_apply", "rpc error: code = InvalidArgument desc = no")],
    ..Cause::NEW
};

const NO_IDENTITY_POOL: Cause = Cause {
    says: &[&["Identity Pool does not exist", "Identity namespace does not exist"]],
    is_distinctive: true,
    summary: "Google makes a project's `svc.id.goog` pool with its first cluster that has Workload Identity, and \
              that project has none yet.",
    fixes: &[Advice(
        "order",
        "Turn on `workload_identity_config` in the cluster, and order this resource after it. Check the \
         project's ID in the member",
        &[],
    )],
    source: "the GKE documentation of Workload Identity Federation",
    examples: &[(
        "google_service_account_iam_member",
        "googleapi: Error 400: Identity Pool does not exist (a.svc.id.goog).",
    )],
    near_misses: &[("google_service_account_iam_member", "googleapi: Error 400: Service account a does not exist.")],
    ..Cause::NEW
};

const HELM_2_COMMAND: Cause = Cause {
    says: &[&[
        "unknown command \"init\" for \"helm\"",
        "unknown command \"reset\" for \"helm\"",
        "unknown flag: --tiller-namespace",
    ]],
    is_distinctive: true,
    summary: "A script runs a command of Helm 2, and the `helm` on this machine is a later one, which has no Tiller.",
    check: Some(("helm version", "to see which one the script finds")),
    fixes: &[Advice(
        "helm-3",
        "Take a release of the module that is written for Helm 3, or drop that step from your script",
        &[],
    )],
    source: "the Helm documentation, \"Changes Since Helm 2\"",
    examples: &[("null_resource", "unknown command \"init\" for \"helm\"")],
    near_misses: &[("null_resource", "unknown command \"init\" for \"kubectl\"")],
    ..Cause::NEW
};
