//! Helm merges the values and renders the chart's templates before it sends anything to the cluster.
//!
//! Source: `pkg/strvals`, `pkg/engine`, `pkg/chartutil` and `pkg/action` in helm/helm.

mod planned_set;
mod planned_values;
mod templates;
mod values;

use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    on_change: Some(|_, object| [planned_set::check(object), planned_values::check(object)].concat()),
    causes: &Cause::list([
        KUBERNETES_VERSION,
        ASSUMED_VERSION,
        LINT,
        RELEASE_NAME,
        RELEASE_TOO_LARGE,
        POST_RENDERER,
        EMPTY_POST_RENDERER,
        templates::WRONG_SHAPE,
        templates::BROKEN_OUTPUT,
        templates::NEWER_HELM,
        templates::NOT_BUILT,
        templates::BAD_CHART_FILES,
        templates::NO_MERGE_KEY,
        templates::BROKEN_CHART_FILE,
        templates::NO_SUCH_TEMPLATE,
        templates::NO_OBJECTS,
        templates::FAULTY_TEMPLATE,
        templates::NO_SUCH_HELPER,
        templates::NUMBER_FOR_TEXT,
        values::SET_SYNTAX,
        values::VALUES_NOT_YAML,
        values::VALUES_NAME_A_FILE,
        values::REFUSED_BY_CHART,
        values::RETIRED_VALUE,
        values::FORBIDDEN_VALUE,
        values::STORED_PASSWORD,
        values::NEEDS_CRD,
        values::NEEDS_API_GROUP,
        values::AGAINST_SCHEMA,
        values::REMOTE_SCHEMA,
        values::UNREACHABLE_SCHEMA,
        values::SUBCHART_VALUES,
        values::DOT_IN_KEY,
        templates::CLUSTER_SCHEMA_BROKEN,
        templates::UNREADABLE_FILE,
        templates::DOUBLE_STAR,
        templates::FIELD_UNKNOWN_TO_HELM,
        values::SET_BELOW_VALUE,
        values::SET_INDEX,
        values::SLASH_IN_NAME,
    ]),
    ..rule!("chart-not-rendered", Scope::HELM)
};

const HELM: &str = "helm_release";

const KUBERNETES_VERSION: Cause = Cause {
    says: &[&["kubeVersion: "], &["incompatible with Kubernetes"]],
    is_distinctive: true,
    captures: &[("wanted", r"kubeVersion: (.+?) which"), ("found", r"with Kubernetes (\S+)")],
    summary: "The chart of {resource} needs Kubernetes `{wanted}`, and Helm saw `{found}`.",
    candidates: &[
        "the cluster is too old or too new for this version of the chart.",
        "Helm did not ask the cluster and assumed 1.20, as `helm_template` does without `kube_version`.",
        "the cluster's version has a suffix such as `-eks`, and the chart's range lacks the `-0` that allows one.",
    ],
    check: Some(("kubectl version", "to see the cluster's version")),
    fixes: &[Advice(
        "fitting-version",
        "Pin a chart `version` that fits the cluster; in `helm_template`, set `kube_version`",
        &[],
    )],
    source: "helm/helm, pkg/action/action.go",
    examples: &[(HELM, "chart requires kubeVersion: >=1.25.0-0 which is incompatible with Kubernetes v1.20.0")],
    near_misses: &[(HELM, "chart \"app\" version \"9\" not found in https://a.test repository")],
    ..Cause::NEW
};

const ASSUMED_VERSION: Cause = Cause {
    when: Some(|incident| incident.resource_type() == "helm_template" && incident.message.says("Kubernetes v1.20.0")),
    summary: "{resource} renders without the cluster, so Helm assumed Kubernetes 1.20. The chart needs `{wanted}`.",
    candidates: &[],
    fixes: &[Advice("fitting-version", "Set `kube_version` to the cluster's version", &[])],
    examples: &[(
        "data.helm_template",
        "chart requires kubeVersion: >=1.25.0-0 which is incompatible with Kubernetes v1.20.0",
    )],
    near_misses: &[(
        "data.helm_template",
        "chart requires kubeVersion: >=1.30.0-0 which is incompatible with Kubernetes v1.29.0",
    )],
    ..KUBERNETES_VERSION
};

const LINT: Cause = Cause {
    says: &[&["malformed chart or values"], &[":"], &["chart"]],
    is_distinctive: true,
    summary: "`lint = true` makes the provider run Helm's linter, which refused the chart of {resource}.",
    details: &[
        "The linter can run without your values and before `dependency_update`, so a template that fails there may \
         well install. Provider 1.2 lints unasked, and needs an upgrade.",
    ],
    fixes: &[
        Advice(
            "correct-chart",
            "Correct what it names. If `helm template` fails with your values, so will an install",
            &[],
        ),
        Advice(
            "no-lint",
            "If only the linter minds it, and the chart is not yours, stop linting",
            &[Recipe::Unset("lint")],
        ),
    ],
    source: "hashicorp/terraform-provider-helm, helm/resource_helm_release.go",
    examples: &[(HELM, "malformed chart or values: templates/a.yaml: unable to parse YAML")],
    near_misses: &[(HELM, "YAML parse error on app/templates/a.yaml")],
    ..Cause::NEW
};

const RELEASE_NAME: Cause = Cause {
    says: &[&["invalid release name", "exceeds max length of 53", "release name is invalid"]],
    is_distinctive: true,
    summary: "The `name` of {resource} is no valid release name.",
    fixes: &[Advice("correct-name", "Use at most 53 lower-case letters, digits, hyphens and dots", &[])],
    source: "helm/helm, pkg/chartutil/validate_name.go",
    examples: &[(HELM, "release name \"My_App\": invalid release name, must match regex")],
    near_misses: &[("github_release", "invalid release name")],
    ..Cause::NEW
};

const RELEASE_TOO_LARGE: Cause = Cause {
    says: &[
        &["sh.helm.release", "create: failed to create"],
        &["Too long", "entity too large", "request is too large"],
    ],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "Helm stores each revision with its whole chart in one Secret, and that of {resource} is over 1 MiB.",
    fixes: &[
        Advice(
            "helmignore",
            "List what does not belong to the chart in `.helmignore`, such as `.terraform` and archives, or split the \
             chart",
            &[],
        ),
        Advice(
            "smaller-chart",
            "If the chart is not yours, try its newest version, or install its CRDs apart from it",
            &[],
        ),
    ],
    source: "helm/helm, pkg/storage/driver/secrets.go",
    examples: &[(
        HELM,
        "Secret \"sh.helm.release.v1.a.v1\" is invalid: data: Too long: must have at most 1048576 bytes",
    )],
    near_misses: &[("kubernetes_secret", "Secret \"a\" is invalid: data: Too long: must have at most 1048576 bytes")],
    ..Cause::NEW
};

const EMPTY_POST_RENDERER: Cause = Cause {
    says: &[&["unable to find binary at : "], &["exec: \"\""]],
    is_distinctive: true,
    summary: "The `postrender` of {resource} names no program. The conversion of a state from Helm provider 2 to 3 \
              leaves such an empty one.",
    fixes: &[Advice("omit-key", "Take `postrender` out of `ignore_changes`, or set it to `null`, and apply", &[])],
    source: "hashicorp/terraform-provider-helm, helm/resource_helm_release_stateupgrader.go",
    examples: &[(HELM, "Could not create post-renderer: unable to find binary at : exec: \"\": not found")],
    near_misses: &[(HELM, "unable to find binary at ./a: exec: \"./a\": not found")],
    ..Cause::NEW
};

const POST_RENDERER: Cause = Cause {
    says: &[&["while running post render", "Error creating post-renderer", "unable to find binary at"]],
    is_distinctive: true,
    summary: "The `postrender` program of {resource} is missing or failed.",
    fixes: &[
        Advice(
            "repair-program",
            "Run it by hand where Terraform runs. It must be executable, at a path from the root module",
            &[],
        ),
        Advice(
            "upgrade-provider",
            "If it gets none of its `args`, require Helm provider 2.17.0 or later, which mends that",
            &[],
        ),
    ],
    source: "helm/helm, pkg/postrender/exec.go",
    examples: &[(HELM, "error while running post render on files: exit status 1")],
    near_misses: &[("null_resource", "unable to find binary at ./a")],
    ..Cause::NEW
};
