//! Terraform refuses a plan or a result that differs from what the provider had promised.
//!
//! Source: `internal/plans/objchange` in hashicorp/terraform.

use super::UPGRADE;
use crate::rules::prelude::*;

const CONTRACT: &str = "hashicorp/terraform, internal/terraform/node_resource_abstract_instance.go";

pub(super) const VANISHED: Cause = Cause {
    says: &[&["was present, but now absent"]],
    summary: "{resource} was written, and was not there when the provider read it back.",
    candidates: &[
        "a controller deleted it at once, as happens to a token Secret whose service account does not exist yet.",
        "it is stored under another name or namespace than the provider looked up.",
        "it is a Job or a release that finished or failed, and was cleaned up.",
    ],
    check: Some(("kubectl get {kind} --all-namespaces --watch", "while you apply again")),
    fixes: &[Advice(
        "order-after-object",
        "Create what it refers to first, and give its namespace and name exactly as they are stored",
        &[],
    )],
    refine: Some(|_, incident, finding| {
        if incident.identity().is_kind("Secret") {
            let title = "For a token, take the account's name from its resource, so that it is made first. Take any \
                         `secret` block that names this one out of the account";
            finding.retitle_fix("order-after-object", title);
        }
    }),
    source: CONTRACT,
    examples: &[(
        "kubernetes_secret",
        "Provider produced inconsistent result after apply\nRoot resource was present, but now absent.",
    )],
    near_misses: &[(
        "aws_vpc",
        "Provider produced inconsistent result after apply\nRoot resource was present, but now absent.",
    )],
    ..Cause::NEW
};

pub(super) const RENDERED_OTHERWISE: Cause = Cause {
    scope: Scope::HELM,
    says: &[&[" .manifest: ", " .resources[", " .resources: "]],
    when: Some(|incident| matches!(incident.statement, Statement::Inconsistent(_))),
    summary: "With the `manifest` experiment on, the provider promises the objects of {resource} in the plan, and they \
              came out otherwise.",
    candidates: &[
        "the chart makes a password, a certificate or a time anew each time that it is rendered.",
        "a controller or the server changed one of the objects at once.",
        "a value was unknown or sensitive while planning, so the plan rendered without it.",
    ],
    check: Some(("helm template {chart} --repo {repository}", "twice, and compare")),
    fixes: &[Advice(
        "no-experiment",
        "Turn the `manifest` experiment off in the provider block, or give the chart fixed values",
        &[],
    )],
    source: "hashicorp/terraform-provider-helm, helm/resource_helm_release.go",
    examples: &[(
        "helm_release",
        "Provider produced inconsistent final plan\ninvalid new value for .manifest: was a, but now b.",
    )],
    near_misses: &[(
        "helm_release",
        "Provider produced inconsistent final plan\ninvalid new value for .version: was a, but now b.",
    )],
    ..Cause::NEW
};

/// Its two sides hold a whole object, which a link must not need. So they do not decide between the causes.
pub(super) const STORED_OTHERWISE: Cause = Cause {
    says: &[&[" .resources["], &["after apply"]],
    candidates: &[
        "Helm has added the label `app.kubernetes.io/managed-by`, which the chart does not write.",
        "the chart makes a password, a certificate or a time anew each time that it is rendered.",
        "a controller or the server changed one of the objects at once.",
    ],
    check: Some(("helm get manifest {name} -n {namespace}", "and hold it against the two sides in the message")),
    fixes: &[Advice(
        "no-experiment",
        "Turn the `manifest` experiment off in the provider block, or have the chart write what differs",
        &[],
    )],
    examples: &[(
        "helm_release",
        "Provider produced inconsistent result after apply\nunexpected new value: .resources[\"a\"]: was a, but now b.",
    )],
    near_misses: &[(
        "helm_release",
        "Provider produced inconsistent final plan\ninvalid new value for .resources[\"a\"]: was a, but now b.",
    )],
    ..RENDERED_OTHERWISE
};

pub(super) const PLANS_STORED_VALUE: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["planned an invalid value"], &[".keyring: ", ".description: ", ".devel: "]],
    when: Some(|_| true),
    captures: &[("argument", r"\.(keyring|description|devel): ")],
    summary: "Helm provider 3 plans another `{argument}` for {resource} than yours, and Terraform refuses that.",
    fixes: &[
        Advice(
            "write-planned",
            "Set `{argument}` to the planned value in the message. If that is null or empty, leave it out or pass `null`",
            &[],
        ),
        Advice("upgrade-provider", "Or try the newest provider, or stay on 2.17 for now", &[]),
    ],
    source: "hashicorp/terraform-provider-helm, the plan modifiers in helm/resource_helm_release.go",
    examples: &[(
        "helm_release",
        "Provider produced invalid plan\nIt planned an invalid value for helm_release.a.keyring: no",
    )],
    near_misses: &[(
        "helm_release",
        "Provider produced invalid plan\nIt planned an invalid value for helm_release.a.id: no",
    )],
    ..Cause::NEW
};

pub(super) const BROKEN_CONTRACT: Cause = Cause {
    says: &[&[
        "Provider produced ",
        "Provider returned invalid result",
        "Value Conversion Error",
        "produced an unexpected new value",
    ]],
    when: Some(|_| true),
    is_distinctive: true,
    is_general: true,
    summary: "The provider returned something else for {resource} than it had planned or than its schema allows.",
    candidates: &[
        "it is a defect of this release, often with values that were unknown or sensitive while planning.",
        "the value is made anew each time, or the server or a controller changed it at once.",
    ],
    check: Some(("{terraform} apply", "again: if the values were only unknown, it now works")),
    fixes: &[UPGRADE],
    source: CONTRACT,
    examples: &[("helm_release", "Provider produced invalid plan")],
    near_misses: &[("aws_vpc", "Provider produced invalid plan")],
    ..Cause::NEW
};

/// Terraform forgives the old SDK every other inconsistency.
pub(super) const VANISHED_CUT_SHORT: Cause = Cause {
    says: &[&["Provider produced inconsistent result"], &["after app"]],
    when: Some(|incident| {
        matches!(incident.family, Some(Family::Typed | Family::Kubectl)) && !incident.is_structured()
    }),
    is_general: true,
    examples: &[("kubernetes_secret", "Provider produced inconsistent result after apply")],
    near_misses: &[("helm_release", "Provider produced inconsistent result after apply")],
    ..VANISHED
};

pub(super) const TOLERATED: Cause = Cause {
    says: &[&["we are tolerating it because it is using the legacy plugin"]],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "This line of the debug log is harmless. Terraform writes it for nearly every resource of a provider \
              on the old SDK.",
    refine: Some(|_, _, finding| finding.outcome = Outcome::Fine),
    fixes: &[Advice(
        "look-further",
        "If the run failed, paste its `Error:` instead. If a diff comes back, paste the plan",
        &[],
    )],
    source: "hashicorp/terraform, internal/terraform/node_resource_abstract_instance.go",
    examples: &[(
        "",
        "Provider \"kubernetes\" produced an invalid plan for kubernetes_pod.a, but we are tolerating it \
         because it is using the legacy plugin SDK.",
    )],
    near_misses: &[("kubernetes_secret", "Provider produced invalid plan")],
    ..Cause::NEW
};

pub(super) const OLD_MISMATCH: Cause = Cause {
    says: &[&["diffs didn't match during apply", "Mismatch reason: "]],
    is_distinctive: true,
    summary: "Terraform 0.11 planned {resource} again while applying, and an input had changed since the plan.",
    fixes: &[Advice(
        "plan-again",
        "Plan and apply again; the values are known now. Terraform 0.12 and later track such values better",
        &[Recipe::Run("{terraform} apply")],
    )],
    source: "hashicorp/terraform 0.11, terraform/eval_diff.go",
    examples: &[("", "Mismatch reason: attribute mismatch: values.0")],
    near_misses: &[("helm_release", "mismatch")],
    ..Cause::NEW
};

pub(super) const SET_BLOCKS_SHIFT: Cause = Cause {
    scope: Scope::HELM,
    says: &[
        &["inconsistent final plan"],
        &[" .set: ", " .set_sensitive: "],
        &["does not correlate with any element", "block set length changed", "block count changed"],
    ],
    when: Some(|_| true),
    summary: "One of the `set` blocks of {resource} was unknown while planning, and the provider's SDK cannot match \
              them up again. The message may name another of them. Nothing was written.",
    fixes: &[
        Advice("plan-again", "Apply again; the values are known now", &[Recipe::Run("{terraform} apply")]),
        Advice("use-values", "So that it does not recur, pass those values in `values = [yamlencode({ … })]`", &[]),
    ],
    source: "hashicorp/terraform, internal/plans/objchange/compatible.go",
    examples: &[(
        "helm_release",
        "Provider produced inconsistent final plan\nan invalid new value for .set: block set length changed \
         from 1 to 5.",
    )],
    near_misses: &[(
        "helm_release",
        "Provider produced inconsistent final plan\nan invalid new value for .version: was a, but now b.",
    )],
    ..Cause::NEW
};

pub(super) const CHART_LOST: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["inconsistent final plan"], &[" .version: was known, but now unknown"]],
    when: Some(|_| true),
    summary: "The provider found the chart of {resource} while planning, and could not load it while applying.",
    candidates: &[
        "the apply runs on another machine, which lacks the repository's alias, its cache or the local folder.",
        "the repository did not answer, or its login had expired.",
    ],
    check: Some(("helm show chart {chart} --repo {repository}", "where the apply runs")),
    fixes: &[Advice(
        "use-url",
        "Write the repository's URL as `repository`, and pin the chart's exact `version`. A local chart must be there \
         for the apply too",
        &[],
    )],
    source: "hashicorp/terraform-provider-helm 1.x, helm/resource_release.go",
    examples: &[(
        "helm_release",
        "Provider produced inconsistent final plan\nan invalid new value for .version: was known, but now \
         unknown.",
    )],
    near_misses: &[(
        "helm_release",
        "Provider produced inconsistent final plan\nan invalid new value for .version: was a, but now b.",
    )],
    ..Cause::NEW
};

pub(super) const DEFAULT_LOST: Cause = Cause {
    says: &[&["inconsistent final plan"], &["was cty.False, but now null", "was null, but now cty.False"]],
    when: Some(|_| true),
    captures: &[("argument", r"new value for \.(\w+)")],
    summary: "The provider planned the default of `{argument}` for {resource} once, and left it out the other time. \
              That is a defect of this release, often with an argument that the state is too old to have.",
    fixes: &[
        Advice("plan-again", "Plan and apply again", &[Recipe::Run("{terraform} apply")]),
        Advice(
            "other-release",
            "If it recurs, set `{argument}` yourself, or change to the release before or the newest",
            &[],
        ),
    ],
    source: "hashicorp/terraform, internal/plans/objchange/compatible.go",
    examples: &[(
        "kubectl_manifest",
        "Provider produced inconsistent final plan\nan invalid new value for .apply_only: was cty.False, but \
         now null.",
    )],
    near_misses: &[(
        "kubectl_manifest",
        "Provider produced inconsistent final plan\nan invalid new value for .name: was a, but now null.",
    )],
    ..Cause::NEW
};

pub(super) const FORCES_WHAT_IS_NOT_THERE: Cause = Cause {
    says: &[&["\"requires replacement\" on"], &["non-existent attribute path"]],
    when: Some(|_| true),
    is_distinctive: true,
    captures: &[("block", r#"Name:"(\w+)""#)],
    summary: "The provider wants to replace {resource} for something in `{block}`, which neither the state nor the plan \
              has. That is a defect of this release, and it comes back on every plan.",
    fixes: &[
        UPGRADE,
        Advice("write-block", "Until then, write `{block}` as the object has it, or take the release before", &[]),
    ],
    source: CONTRACT,
    examples: &[(
        "kubernetes_service",
        "Provider produced invalid plan\nProvider \"a\" has indicated \"requires replacement\" on kubernetes_service.a \
         for a non-existent attribute path cty.Path{cty.GetAttrStep{Name:\"network\"}}.",
    )],
    near_misses: &[("helm_release", "Provider produced invalid plan")],
    ..Cause::NEW
};

pub(super) const OTHER_CHART_VERSION: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["after apply"], &[" .version: was "]],
    when: Some(|_| true),
    summary: "Helm installed another version of the chart for {resource} than the plan had. The release itself is \
              in place.",
    details: &[
        "That happens when `version` is partial, a range or unset, or when a local chart has another one in its \
         `Chart.yaml`.",
    ],
    fixes: &[Advice(
        "exact-version",
        "Write the version after `but now` as `version`, if it is the one that you want",
        &[],
    )],
    source: "hashicorp/terraform-provider-helm, setReleaseAttributes in helm/resource_helm_release.go",
    examples: &[(
        "helm_release",
        "Provider produced inconsistent result after apply\nunexpected new value: .version: was \
             cty.StringVal(\"1.2\"), but now cty.StringVal(\"1.2.3\").",
    )],
    near_misses: &[(
        "helm_release",
        "Provider produced inconsistent final plan\ninvalid new value for .version: was a, but now b.",
    )],
    ..Cause::NEW
};
