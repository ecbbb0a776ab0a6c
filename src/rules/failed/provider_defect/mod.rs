//! Known defects of the providers, and the errors with which Terraform reports that a provider broke its contract.
//!
//! Source: the changelogs of the kubernetes, helm and kubectl providers, and `internal/plugin/grpc_error.go` in
//! hashicorp/terraform.

mod contract;
mod crashes;

use crate::provider::{kubectl, typed};
use crate::rules::prelude::*;
use crate::value::pattern;

pub(crate) const RULE: Rule = Rule {
    causes: &Cause::list([
        IDENTITY,
        READ_BACK,
        UNSET_FIELD,
        INTERACTIVE_MODE,
        STALE_PATCH,
        MESSAGE_TOO_LARGE,
        NO_TYPE_FROM_SCHEMA,
        KEPT_AS_ERROR,
        PLACEHOLDER_CHECKED,
        MIXED_LIST,
        DEPENDENCY_PATH,
        contract::VANISHED,
        contract::VANISHED_CUT_SHORT,
        contract::RENDERED_OTHERWISE,
        contract::STORED_OTHERWISE,
        contract::PLANS_STORED_VALUE,
        contract::BROKEN_CONTRACT,
        contract::TOLERATED,
        contract::OLD_MISMATCH,
        contract::SET_BLOCKS_SHIFT,
        contract::CHART_LOST,
        contract::FORCES_WHAT_IS_NOT_THERE,
        contract::DEFAULT_LOST,
        crashes::CRASH,
        crashes::PANIC,
        crashes::NO_REGISTRY_CLIENT,
        crashes::SET_THROUGH_VALUE,
        crashes::UNTYPED_LIST,
        WRONG_KIND_OF_PATCH,
        crashes::ANSWER_NOT_TEXT,
        contract::OTHER_CHART_VERSION,
    ]),
    ..rule!("provider-defect", Scope::Kubernetes)
};

const CHANGELOG: &str = "the provider's CHANGELOG.md";
const UPGRADE: Advice = Advice(
    "upgrade-provider",
    "Allow the newest release of the provider, and upgrade",
    &[Recipe::Run("{terraform} init -upgrade")],
);

const IDENTITY: Cause = Cause {
    says: &[&["Unexpected Identity Change", "Missing Resource Identity", "returned a different identity"]],
    unless: &["\"account_id\"", "\"project\"", "\"subscription_id\""],
    is_distinctive: true,
    summary: "The provider stored no identity for {resource}, and now stumbles over that. That happens after a create \
              that failed or timed out, and for a Secret with `data_wo`.",
    details: &["Kubernetes provider 2.38.0 up to 3.2.0 have this defect. The object itself is not at fault."],
    fixes: &[
        Advice(
            "upgrade-provider",
            "Require provider 3.2.1 or later",
            &[Recipe::Require("hashicorp/kubernetes", typed::KEEPS_IDENTITY)],
        ),
        Advice("import-again", "Or write its state anew. The object is not touched", &[Recipe::ImportAgain]),
    ],
    source: CHANGELOG,
    examples: &[("kubernetes_deployment_v1", "Unexpected Identity Change: During the read operation")],
    near_misses: &[("aws_vpc", "Unexpected Identity Change: During the read operation")],
    ..Cause::NEW
};

const READ_BACK: Cause = Cause {
    scope: Scope::KUBECTL,
    says: &[&["failed to fetch resource from kubernetes"], &["could not find the requested resource", "not found"]],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "{resource} was applied, and the provider then failed to read it back. gavinbunney/kubectl 1.14 and older \
              do that on Kubernetes 1.27 and later.",
    candidates: &[
        "that defect of the provider.",
        "the object was gone again: it was still being deleted from an earlier run, or a controller removed it.",
        "the manifest gives a `namespace` to a cluster-wide kind.",
    ],
    check: Some(("kubectl get {kind} {name} -n {namespace}", "to see whether the object is there")),
    fixes: &[
        Advice(
            "change-fork",
            "Use gavinbunney/kubectl 1.15 or later, or move the state to the fork alekc/kubectl",
            &[
                Recipe::Run("{terraform} state replace-provider gavinbunney/kubectl alekc/kubectl"),
                Recipe::RequireFork("alekc/kubectl", kubectl::OLDEST_VERIFIED),
            ],
        ),
        Advice("apply-again", "If the object is gone, apply again once nothing deletes it any more", &[]),
        Advice("no-namespace", "If its kind is cluster-wide, take `metadata.namespace` out", &[]),
    ],
    source: "gavinbunney/terraform-provider-kubectl, kubernetes/resource_kubectl_manifest.go",
    examples: &[(
        "kubectl_manifest",
        "a/b failed to fetch resource from kubernetes: the server could not find the requested resource",
    )],
    near_misses: &[("kubectl_manifest", "a/b failed to fetch resource from kubernetes: Unauthorized")],
    ..Cause::NEW
};

const UNSET_FIELD: Cause = Cause {
    says: &[&["Invalid address to set"]],
    is_distinctive: true,
    summary: "The provider reads a field of {resource} that its own schema lacks. That is a defect of this release, \
              and not of your configuration.",
    fixes: &[UPGRADE],
    source: "hashicorp/terraform-plugin-sdk, helper/schema/field_writer_map.go",
    examples: &[("kubernetes_ingress", "Invalid address to set: []string{\"spec\", \"0\", \"a\"}")],
    near_misses: &[("aws_vpc", "Invalid address to set: []string{\"a\"}")],
    ..Cause::NEW
};

const INTERACTIVE_MODE: Cause = Cause {
    says: &[&["interactiveMode must be specified"]],
    is_distinctive: true,
    summary: "The `exec` settings lack `interactiveMode`. Helm provider 2.4.0 leaves it out by mistake.",
    fixes: &[
        Advice(
            "upgrade-provider",
            "Require Helm provider 2.4.1 or later",
            &[Recipe::Require("hashicorp/helm", Version(2, 4, 1))],
        ),
        Advice("kubeconfig", "If the settings are in a kubeconfig, add `interactiveMode: Never` there", &[]),
    ],
    source: CHANGELOG,
    examples: &[(
        "helm_release",
        "invalid configuration: interactiveMode must be specified for to use exec authentication",
    )],
    near_misses: &[("helm_release", "invalid configuration: no configuration has been provided")],
    ..Cause::NEW
};

const STALE_PATCH: Cause = Cause {
    scope: Scope::TYPED,
    says: &[&["jsonpatch ", "the server rejected our request"]],
    unless: &["(post "],
    summary: "The provider sent a patch that does not fit the live object, as when it replaces a key or an item \
              that the server does not have.",
    fixes: &[
        Advice("plan-again", "Plan again, with a refresh, and apply", &[]),
        Advice(
            "upgrade-provider",
            "If it recurs, upgrade the provider, or make this one change with `kubectl edit` first",
            &[],
        ),
    ],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/patch_operations.go",
    examples: &[(
        "kubernetes_deployment",
        "Failed to update deployment: jsonpatch replace operation does not apply: doc is missing key",
    )],
    near_misses: &[("kubernetes_deployment", "Failed to update deployment: timeout")],
    ..Cause::NEW
};

const MESSAGE_TOO_LARGE: Cause = Cause {
    says: &[&["grpc: received message larger than max", "grpc: trying to send message larger than max"]],
    summary: "{resource} is larger than Terraform and this provider can pass to each other.",
    fixes: &[Advice(
        "upgrade-provider",
        "Upgrade the provider, since newer ones raise the limit, or split the resource",
        &[],
    )],
    source: "grpc/grpc-go, rpc_util.go",
    examples: &[(
        "kubernetes_secret",
        "rpc error: code = ResourceExhausted desc = grpc: received message larger than max (5 vs. 4)",
    )],
    near_misses: &[("kubernetes_secret", "exceeded quota: a")],
    ..Cause::NEW
};

const NO_TYPE_FROM_SCHEMA: Cause = Cause {
    says: &[&[
        "cannot get resource type from OpenAPI",
        "failed to generate tftypes for",
        "failed construct OpenAPI foundry",
    ]],
    is_distinctive: true,
    is_general: true,
    summary: "The provider found the kind of {resource}, and cannot make a type from the cluster's schema for it.",
    candidates: &[
        "the kind is served by an extension of the API and not by a CRD, as in Calico or OpenShift, or its schema \
         is not published yet.",
        "the schema uses something that this release of the provider cannot read.",
    ],
    check: Some(("kubectl explain {kind}", "to see whether the cluster publishes its schema")),
    fixes: &[UPGRADE, Advice("kubectl-manifest", "Or use `kubectl_manifest`, which needs no schema", &[])],
    source: "hashicorp/terraform-provider-kubernetes, manifest/provider/resource.go",
    examples: &[(
        "kubernetes_manifest",
        "failed to determine resource type ID: cannot get resource type from OpenAPI (a/v1, Kind=B): resource \
         not found in OpenAPI index",
    )],
    near_misses: &[("kubernetes_manifest", "failed to determine resource type ID: failed to look up GVK")],
    ..Cause::NEW
};

const KEPT_AS_ERROR: Cause = Cause {
    says: &[&["manifest-"]],
    when: Some(|incident| incident.message.capture(pattern!(r"^(manifest-\d+ ?)+$")).is_some()),
    is_distinctive: true,
    summary: "Helm uninstalled the release and kept the objects with `helm.sh/resource-policy: keep`. Helm \
              providers before 2.0.3 report their list as an error.",
    fixes: &[Advice(
        "upgrade-provider",
        "Upgrade the provider, and destroy again",
        &[Recipe::Require("hashicorp/helm", Version(2, 0, 3))],
    )],
    source: CHANGELOG,
    examples: &[("", "manifest-3\nmanifest-4")],
    near_misses: &[("helm_release", "manifest-3 is broken")],
    ..Cause::NEW
};

const PLACEHOLDER_CHECKED: Cause = Cause {
    says: &[&["74D93920-ED2"], &["must ", "expected ", "invalid", "cannot parse"]],
    when: Some(|_| true),
    summary: "A value in {resource} is not known until apply, and the provider checks the placeholder that stands \
              for it. Your value is not at fault.",
    fixes: &[UPGRADE, Advice("known-value", "Or make that value known at plan time", &[])],
    source: "hashicorp/terraform-plugin-sdk, internal/configs/hcl2shim/values.go",
    examples: &[(
        "kubernetes_resource_quota",
        "spec.0.hard.pods (\"74D93920-ED26-11E3-AC10-0800200C9A66\"): quantities must match the regular \
         expression",
    )],
    near_misses: &[(
        "kubernetes_resource_quota",
        "spec.0.hard.pods (\"a\"): quantities must match the regular expression",
    )],
    ..Cause::NEW
};

const MIXED_LIST: Cause = Cause {
    says: &[&["incompatible tuple"]],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "A list in {resource} has items of different shapes, or another length than its type, and this release \
              of the provider cannot convert that.",
    fixes: &[
        UPGRADE,
        Advice(
            "kubectl-manifest",
            "Or use `kubectl_manifest` for a resource, and the typed data source for a lookup",
            &[],
        ),
    ],
    source: "hashicorp/terraform-provider-kubernetes, manifest/morph/morph.go and scaffold.go",
    examples: &[(
        "data.kubernetes_resources",
        "Failed to save resource state\nAttributeName(\"metadata\"): incompatible tuple types",
    )],
    near_misses: &[("aws_vpc", "incompatible tuple types")],
    ..Cause::NEW
};

const DEPENDENCY_PATH: Cause = Cause {
    says: &[&["could not find : stat ", "could not find : Stat "]],
    is_distinctive: true,
    summary: "With `dependency_update`, old Helm providers look for the chart of {resource} at an empty path.",
    fixes: &[
        UPGRADE,
        Advice(
            "build-dependencies",
            "Or delete that argument, and fetch them before Terraform runs",
            &[Recipe::Run("helm dependency update {chart}")],
        ),
    ],
    source: "helm/helm, pkg/downloader/manager.go",
    examples: &[("helm_release", "could not find : stat : no such file or directory")],
    near_misses: &[("helm_release", "could not find ./a: stat ./a: no such file or directory")],
    ..Cause::NEW
};

const WRONG_KIND_OF_PATCH: Cause = Cause {
    says: &[&["the body of the request was in an unknown format"], &["accepted media types include"]],
    is_distinctive: true,
    summary: "The provider sent {resource} a kind of patch that the server does not take for it. A custom resource \
              takes no strategic merge patch, and an old server no apply.",
    fixes: &[
        UPGRADE,
        Advice("kubectl-manifest", "Or manage this object with `kubectl_manifest`, which picks a patch that fits", &[]),
    ],
    source: "kubernetes/apiserver, pkg/endpoints/handlers/negotiation/errors.go",
    examples: &[(
        "kustomization_resource",
        "the body of the request was in an unknown format - accepted media types include: a",
    )],
    near_misses: &[("cloud_cluster", "the body of the request was empty")],
    ..Cause::NEW
};
