//! What the major releases of the Helm provider changed.
//!
//! Source: as named in each entry.

use super::VERSION;
use crate::provider::helm;
use crate::rules::prelude::*;

const HELM_GUIDE: &str = "hashicorp/terraform-provider-helm, docs/guides/v3-upgrade-guide.md";

const STAY_ON_HELM_2: Advice = Advice(
    "pin-provider",
    "Or, as for a module that is not yours, require Helm provider `~> 2.17` and run `{terraform} init -upgrade`. That \
     cannot read a state that provider 3 has written",
    &[],
);

pub(super) const HELM_SET_BLOCK: Cause = Cause {
    scope: Scope::HELM,
    says: &[&[
        "Blocks of type \"set\"",
        "Blocks of type \"set_list\"",
        "Blocks of type \"set_sensitive\"",
        "Blocks of type \"postrender\"",
    ]],
    is_distinctive: true,
    summary: "{resource} has blocks such as `set`, as for Helm provider 2. Provider 3 runs, which takes arguments.",
    fixes: &[
        Advice(
            "new-syntax",
            "Write one list in place of the blocks: `set = [{ name = …, value = … }]`. Use `for` in place of \
             `dynamic`. So too for `set_list` and `set_sensitive`; `postrender` is one object",
            &[],
        ),
        STAY_ON_HELM_2,
    ],
    source: HELM_GUIDE,
    examples: &[("helm_release", "Unsupported block type\nBlocks of type \"set\" are not expected here.")],
    near_misses: &[("aws_wafv2_rule", "Unsupported block type\nBlocks of type \"set\" are not expected here.")],
    ..Cause::NEW
};

pub(super) const HELM_PROVIDER_BLOCK: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["Blocks of type \"kubernetes\"", "Blocks of type \"registry\"", "Blocks of type \"experiments\""]],
    is_distinctive: true,
    summary: "The `helm` provider's block is written for provider 2. Provider 3 runs, which takes arguments in place \
              of nested blocks.",
    fixes: &[
        Advice(
            "new-syntax",
            "Write `kubernetes = { … }` with `exec = { … }` in it, `experiments = { … }` and `registries = [{ … }]`",
            &[],
        ),
        STAY_ON_HELM_2,
    ],
    source: HELM_GUIDE,
    examples: &[("", "Unsupported block type\nBlocks of type \"kubernetes\" are not expected here.")],
    near_misses: &[(
        "vault_auth_backend",
        "Unsupported block type\nBlocks of type \"kubernetes\" are not expected here.",
    )],
    ..Cause::NEW
};

pub(super) const HELM_3_SYNTAX_ON_2: Cause = Cause {
    scope: Scope::HELM,
    says: &[&[
        "argument named \"set\"",
        "argument named \"set_sensitive\"",
        "argument named \"kubernetes\"",
        "argument named \"registries\"",
    ]],
    is_distinctive: true,
    summary: "The configuration is written for Helm provider 3, and provider 2 runs.",
    fixes: &[Advice(
        "upgrade-provider",
        "Require provider 3, and lift any constraint that holds it back",
        &[Recipe::Require("hashicorp/helm", helm::SETTLED_FRAMEWORK)],
    )],
    source: HELM_GUIDE,
    examples: &[("helm_release", "Unsupported argument\nAn argument named \"set\" is not expected here.")],
    near_misses: &[("helm_release", "Unsupported argument\nAn argument named \"sets\" is not expected here.")],
    ..Cause::NEW
};

const IMPORT_RELEASE: Advice =
    Advice("import-again", "Or write its state anew. The release itself is not touched", &[Recipe::ImportAgain]);

pub(super) const HELM_STATE_TOO_OLD: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["implementation for version 0 upgrade"]],
    summary: "The state of {resource} is from a Helm provider before 2.9.0, and provider 3 only converts later ones.",
    fixes: &[
        Advice("step-up", "Pin provider 2.17.0, run `{terraform} apply -refresh-only`, and only then go to 3", &[]),
        IMPORT_RELEASE,
    ],
    source: "hashicorp/terraform-provider-helm, helm/resource_helm_release_stateupgrader.go",
    examples: &[(
        "helm_release",
        "Unable to Upgrade Resource State\nexpecting an implementation for version 0 upgrade.",
    )],
    near_misses: &[(
        "aws_s3_bucket",
        "Unable to Upgrade Resource State\nexpecting an implementation for version 0 upgrade.",
    )],
    ..Cause::NEW
};

pub(super) const HELM_STATE_UNREADABLE: Cause = Cause {
    scope: Scope::HELM,
    says: &[&[
        "Failed to unmarshal prior state",
        "Failed to decode resource from state",
        "Unable to Read Previously Saved State",
        "Unable to Upgrade Resource State",
        "missing expected {",
        "missing expected [",
    ]],
    as_warning: Some(Outcome::NeedsAttention),
    summary: "The state of {resource} was written by another major release of the Helm provider, and this one cannot \
              read it as it is.",
    candidates: &[
        "it is from provider 2. The conversion is broken in 3.0.0, and commands such as `import` skip it.",
        "it is from a pre-release of 3, or from 3 while 2 runs.",
    ],
    check: Some(VERSION),
    fixes: &[
        Advice(
            "upgrade-provider",
            "Upgrade to a release that converts it, then apply once so that the state is written anew",
            &[Recipe::Require("hashicorp/helm", helm::SETTLED_FRAMEWORK)],
        ),
        IMPORT_RELEASE,
    ],
    source: "hashicorp/terraform-provider-helm, CHANGELOG.md",
    examples: &[
        ("helm_release", "Failed to unmarshal prior state\nAttributeName(\"values\"): unsupported type"),
        ("", "Warning: Failed to decode resource from state\nError decoding \"helm_release.a\" from prior state"),
    ],
    near_misses: &[(
        "",
        "Warning: Failed to decode resource from state\nError decoding \"aws_vpc.a\" from prior state",
    )],
    ..Cause::NEW
};

pub(super) const HELM_VERSION_RANGE: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["Planned version is different from configured version"]],
    is_distinctive: true,
    summary: "Helm provider 3 needs the `version` of {resource} to equal the chart's own. A range or an empty string \
              will not do, and a value that is not known until apply counts as empty.",
    fixes: &[
        Advice("exact-version", "Write the exact version that the message names. A local chart needs none", &[]),
        Advice(
            "known-value",
            "If it comes from a data source, drop the `depends_on` that delays that, also its module's",
            &[],
        ),
    ],
    source: "hashicorp/terraform-provider-helm, helm/resource_helm_release.go",
    examples: &[("helm_release", "Planned version is different from configured version")],
    near_misses: &[("helm_release", "chart \"app\" version \"9\" not found in https://a.test repository")],
    ..Cause::NEW
};

pub(super) const UPGRADE_INSTALL: Cause = Cause {
    says: &[&["An argument named \"upgrade_install\""], &["is not expected here"]],
    is_distinctive: true,
    summary: "This release of the Helm provider lacks `upgrade_install`. It came with 2.15.0, is missing in 3.0, and \
              is back in 3.1.0.",
    fixes: &[Advice(
        "upgrade-provider",
        "Allow the newest release of your major version, and upgrade",
        &[Recipe::Run("{terraform} init -upgrade")],
    )],
    source: "hashicorp/terraform-provider-helm, CHANGELOG.md",
    examples: &[("helm_release", "Unsupported argument\nAn argument named \"upgrade_install\" is not expected here.")],
    near_misses: &[("helm_release", "Unsupported argument\nAn argument named \"upgrade\" is not expected here.")],
    ..Cause::NEW
};

pub(super) const TILLER: Cause = Cause {
    scope: Scope::HELM,
    says: &[&[
        "could not find tiller",
        "could not find a ready tiller",
        "incompatible versions client[",
        "error installing: ",
        "tiller was not found",
        "error creating tunnel",
    ]],
    unless: &["Unauthorized", "provide credentials", "x509: ", "dial tcp"],
    when: Some(|incident| incident.is_from(Family::Helm) && !matches!(incident.statement, Statement::Forbidden(_))),
    summary: "This is Helm provider 0.x, which speaks Helm 2 and needs its server, Tiller. That is missing, not \
              ready, of another version, or lacks rights.",
    check: Some(("kubectl get pods -A -l name=tiller", "to see whether it runs")),
    fixes: &[
        Advice(
            "helm-3",
            "Move to Helm provider 2 or later, which needs no Tiller, after converting the releases with `helm \
             2to3`",
            &[],
        ),
        Advice("mend-tiller", "Or give Tiller a service account with rights, and the client's version", &[]),
        Advice("apply-again", "If this run has only just installed it, apply again once its pod is ready", &[]),
    ],
    source: "hashicorp/terraform-provider-helm 0.10, helm/provider.go",
    examples: &[("helm_release", "could not find tiller")],
    near_misses: &[("aws_instance", "error installing: agent")],
    ..Cause::NEW
};

pub(super) const TILLER_ARGUMENTS: Cause = Cause {
    says: &[
        &["unknown key: ", "argument named \""],
        &["install_tiller", "tiller_image", "provider.helm: ", "init_helm_home", "enable_tls"],
    ],
    is_distinctive: true,
    summary: "The `helm` provider's block has an argument that this release lacks. Provider 1.0 moved to Helm 3, \
              and dropped those for Tiller.",
    fixes: &[
        Advice(
            "remove-argument",
            "Delete `install_tiller`, `tiller_image`, `namespace`, `service_account` and the TLS settings from \
             the block",
            &[],
        ),
        Advice(
            "pin-provider",
            "Or, until the releases are converted with `helm 2to3`, require the provider `~> 0.10`",
            &[],
        ),
    ],
    source: "the changelog of hashicorp/terraform-provider-helm, 1.0.0",
    examples: &[("", "provider.helm: : invalid or unknown key: service_account")],
    near_misses: &[("", "provider.aws: : invalid or unknown key: zone")],
    ..Cause::NEW
};

pub(super) const TILLER_DENIED: Cause = Cause {
    says: &[
        &["rpc error: code = Unknown desc = "],
        &["configmaps is forbidden: User "],
        &["in the namespace \"kube-system\""],
    ],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "This is Helm provider 0.x. It asked Helm 2's server, Tiller, and Tiller's own service account has no \
              rights.",
    fixes: &[
        Advice(
            "mend-tiller",
            "Bind a service account to `cluster-admin`, name it as `service_account` in the provider, and install \
             Tiller anew",
            &[],
        ),
        Advice("helm-3", "Or move to Helm provider 2 or later, which needs no Tiller", &[]),
    ],
    source: "hashicorp/terraform-provider-helm 0.10, helm/provider.go",
    examples: &[(
        "",
        "rpc error: code = Unknown desc = configmaps is forbidden: User \"a\" cannot list resource \
         \"configmaps\" in API group \"\" in the namespace \"kube-system\"",
    )],
    near_misses: &[(
        "",
        "configmaps is forbidden: User \"a\" cannot list resource \"configmaps\" in API group \"\" in the \
         namespace \"kube-system\"",
    )],
    ..Cause::NEW
};
