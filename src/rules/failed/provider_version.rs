//! The configuration or the state was written for another release of the provider than the one that runs. Without an
//! upper bound on its version, a fresh `init` installs the newest.
//!
//! Source: the changelogs and upgrade guides of the kubernetes and helm providers.

use crate::provider::{helm, typed};
use crate::rules::prelude::*;
use crate::value::pattern;

pub(crate) const RULE: Rule = Rule {
    causes: &Cause::list([
        HELM_SET_BLOCK,
        HELM_PROVIDER_BLOCK,
        HELM_3_SYNTAX_ON_2,
        HELM_STATE_TOO_OLD,
        HELM_STATE_UNREADABLE,
        HELM_VERSION_RANGE,
        RESOURCES_BLOCK,
        LOAD_CONFIG_FILE,
        KUBECONFIG_ARGUMENT,
        LOAD_BALANCER_INGRESS,
        INGRESS_BACKEND,
        UNKNOWN_TYPE,
        UNKNOWN_NAME,
        UPGRADE_INSTALL,
        STATE_IS_NEWER,
        TILLER,
        TILLER_ARGUMENTS,
        INTERNAL_KEY,
        MANIFEST_EXPERIMENT,
        TILLER_DENIED,
    ]),
    ..rule!("provider-version", Scope::Kubernetes)
};

const HELM_GUIDE: &str = "hashicorp/terraform-provider-helm, docs/guides/v3-upgrade-guide.md";
const KUBERNETES_GUIDE: &str = "hashicorp/terraform-provider-kubernetes, docs/guides/v2-upgrade-guide.md";
const VERSION: (&str, &str) = ("{terraform} version", "to see which release of the provider runs");
const STAY_ON_HELM_2: Advice = Advice(
    "pin-provider",
    "Or, as for a module that is not yours, require Helm provider `~> 2.17` and run `{terraform} init -upgrade`",
    &[],
);

const HELM_SET_BLOCK: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["Blocks of type \"set\"", "Blocks of type \"set_", "Blocks of type \"postrender\""]],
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

const HELM_PROVIDER_BLOCK: Cause = Cause {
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

const HELM_3_SYNTAX_ON_2: Cause = Cause {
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

const HELM_STATE_TOO_OLD: Cause = Cause {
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

const HELM_STATE_UNREADABLE: Cause = Cause {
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

const HELM_VERSION_RANGE: Cause = Cause {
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

const RESOURCES_BLOCK: Cause = Cause {
    says: &[
        &["\"limits\" are not", "\"requests\" are not", "\"limits\" is not", "\"requests\" is not"],
        &["Did you mean to define"],
    ],
    is_distinctive: true,
    summary: "`limits` and `requests` are blocks in kubernetes provider 1, and maps from 2.0 on. The configuration is \
              written for the other one.",
    fixes: &[Advice("new-syntax", "On provider 2.0 or later, write `limits = { … }` and `requests = { … }`", &[])],
    source: KUBERNETES_GUIDE,
    examples: &[("kubernetes_pod", "Blocks of type \"limits\" are not expected here. Did you mean to define argument")],
    near_misses: &[(
        "google_cloud_run_service",
        "Blocks of type \"limits\" are not expected here. Did you mean to define",
    )],
    ..Cause::NEW
};

const LOAD_CONFIG_FILE: Cause = Cause {
    says: &[&["argument named \"load_config_file\""]],
    is_distinctive: true,
    summary: "The kubernetes and helm providers dropped `load_config_file` in 2.0. They read a kubeconfig only when \
              they are given one.",
    fixes: &[Advice("remove-argument", "Delete it. If it was `true`, set `config_path` in its place", &[])],
    source: KUBERNETES_GUIDE,
    examples: &[("", "Unsupported argument\nAn argument named \"load_config_file\" is not expected here.")],
    near_misses: &[("", "Unsupported argument\nAn argument named \"config_file\" is not expected here.")],
    ..Cause::NEW
};

const LOAD_BALANCER_INGRESS: Cause = Cause {
    says: &[&["attribute named \"load_balancer_ingress\""]],
    is_distinctive: true,
    summary: "Kubernetes provider 2.0 moved `load_balancer_ingress` into `status`.",
    fixes: &[Advice("new-syntax", "Read `status[0].load_balancer[0].ingress[0].hostname`, or `.ip`", &[])],
    source: KUBERNETES_GUIDE,
    examples: &[("", "Unsupported attribute\nno exported attribute named \"load_balancer_ingress\".")],
    near_misses: &[("", "Unsupported attribute\nno exported attribute named \"ingress\".")],
    ..Cause::NEW
};

const INGRESS_BACKEND: Cause = Cause {
    says: &[&["named \"service_name\"", "named \"service_port\"", "type \"backend\" are not"]],
    when: Some(|incident| incident.resource_type() == "kubernetes_ingress_v1"),
    summary: "{resource} has the arguments of `kubernetes_ingress`. The `_v1` type names a backend in another way.",
    fixes: &[Advice(
        "new-syntax",
        "In `backend`, write a `service` block with `name` and a `port` block. In `spec` itself it is \
         `default_backend`",
        &[],
    )],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/schema_backend_spec_v1.go",
    examples: &[(
        "kubernetes_ingress_v1",
        "Unsupported argument\nAn argument named \"service_name\" is not expected here.",
    )],
    near_misses: &[(
        "kubernetes_service",
        "Unsupported argument\nAn argument named \"service_name\" is not expected here.",
    )],
    ..Cause::NEW
};

const UPGRADE: Advice = Advice(
    "upgrade-provider",
    "If the current release has it, lift the constraint that holds the provider back, then upgrade",
    &[Recipe::Run("{terraform} init -upgrade")],
);

const UNKNOWN_TYPE: Cause = Cause {
    says: &[
        &["does not support resource type", "does not support data source"],
        &["\"kubernetes_", "\"kubectl_", "\"helm_"],
    ],
    is_distinctive: true,
    captures: &[("type", r#"(?:type|source) "(\w+)""#)],
    summary: "The release of the provider that runs has no `{type}`.",
    candidates: &[
        "it is older than that type. A constraint in any module, or the lock file, holds it back.",
        "the name is misspelt, or the type was removed.",
    ],
    check: Some(VERSION),
    fixes: &[UPGRADE],
    refine: Some(name_first_release),
    source: "hashicorp/terraform, internal/terraform/node_resource_validate.go",
    examples: &[("", "Invalid resource type\nThe provider does not support resource type \"kubernetes_env\".")],
    near_misses: &[("", "Invalid resource type\nThe provider does not support resource type \"aws_env\".")],
    ..Cause::NEW
};

fn name_first_release(context: &Context, incident: &Incident, finding: &mut Finding) {
    let is_named = |(name, _): &&(&str, Version)| incident.message.says(&format!("\"{name}\""));
    if let Some((name, since)) = typed::ADDED_IN.iter().find(is_named) {
        finding.fixes.clear();
        let title = format!("Require provider {since} or later, which has `{name}`");
        finding.fix("upgrade-provider", title, context.require("hashicorp/kubernetes", *since));
    } else if incident.message.says("\"kubernetes_pod_security_policy") {
        let causes =
            ["provider 3 removed it, as Kubernetes 1.25 did the kind.", "the provider is older than that type."];
        finding.several_causes(causes, context.check_with_terraform(&["version"], VERSION.1));
        finding.fixes.clear();
        finding.fix(
            "remove-type",
            "Take it out of the configuration and the state, and label namespaces for Pod Security Admission",
            [],
        );
    } else if let Some(meant) = incident.message.capture(pattern!(r#"Did you mean "(\w+)""#)) {
        let meant = code(meant);
        let causes = [format!("it is a slip for {meant}."), "the provider is older than that type.".into()];
        finding.several_causes(causes, context.check_with_terraform(&["version"], VERSION.1));
        finding.fix("correct-name", format!("If you meant {meant}, write that"), []);
        finding.put_fix_first("correct-name");
    }
}

const KUBECONFIG_ARGUMENT: Cause = Cause {
    says: &[
        &["named \"kubeconfig", "named \"kube_config", "named \"config_raw", "named \"config_file"],
        &["is not expected here"],
    ],
    when: Some(|incident| incident.diagnostic.provider.is_some()),
    summary: "No release of the provider has that argument. It takes a kubeconfig only as a file.",
    fixes: &[Advice(
        "configure-provider",
        "Name the file in `config_path`. For a kubeconfig in a value, take `host`, the certificates and the token \
         out of it with `yamldecode`",
        &[],
    )],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/provider.go",
    examples: &[(
        "",
        "Unsupported argument\n  on main.tf line 2, in provider \"kubernetes\":\nAn argument named \"kubeconfig\" \
         is not expected here.",
    )],
    near_misses: &[("kubernetes_pod", "Unsupported argument\nAn argument named \"kubeconfig\" is not expected here.")],
    ..Cause::NEW
};

const UNKNOWN_NAME: Cause = Cause {
    says: &[&[
        "is not expected here",
        "are not expected here",
        "Unsupported argument",
        "Unsupported block type",
        "no argument, nested block, or exported attribute",
        "invalid or unknown key: ",
    ]],
    is_distinctive: true,
    is_general: true,
    summary: "The release of the provider that runs does not know this name, in this place.",
    refine: Some(|_, incident, finding| {
        if incident.message.capture(pattern!(r#"named "(create|read|update|delete)""#)).is_some() {
            finding.fix("no-timeout", "Take it out of `timeouts`: each resource has only some of those", []);
            finding.put_fix_first("no-timeout");
        }
    }),
    candidates: &[
        "the provider, or the module that is called, is older than the documentation that you follow.",
        "it is misspelt, in the wrong block, or an argument that is written as a block. Typed resources use snake \
         case, and the singular for a repeated block.",
        "a major release of the provider or the module removed it.",
    ],
    check: Some(("{terraform} version", "and read the documentation of exactly that release")),
    fixes: &[
        UPGRADE,
        Advice(
            "match-release",
            "Otherwise write it as the documentation of your release does. For a module, \
             `.terraform/modules/modules.json` has the release: pin the one that you wrote this for",
            &[],
        ),
    ],
    source: "hashicorp/hcl, hclsyntax/structure.go",
    examples: &[("kubernetes_pod", "Unsupported argument\nAn argument named \"optional\" is not expected here.")],
    near_misses: &[("aws_vpc", "Unsupported argument\nAn argument named \"optional\" is not expected here.")],
    ..Cause::NEW
};

const UPGRADE_INSTALL: Cause = Cause {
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

const STATE_IS_NEWER: Cause = Cause {
    says: &[&["by newer provider version", "by a newer provider version"]],
    is_of_any_type: true,
    summary: "The state of {resource} was written by a newer provider than the one that runs. A state cannot go back.",
    fixes: &[
        Advice("upgrade-provider", "Allow the newer release again", &[Recipe::Run("{terraform} init -upgrade")]),
        Advice(
            "import-again",
            "Or, to stay on the older one, write its state anew. With several, run every `state rm` before the first import",
            &[Recipe::ImportAgain],
        ),
    ],
    source: "hashicorp/terraform, internal/terraform/upgrade_resource_state.go",
    examples: &[("helm_release", "Resource instance managed by newer provider version")],
    near_misses: &[("aws_vpc", "Resource instance managed by newer provider version")],
    ..Cause::NEW
};

const TILLER: Cause = Cause {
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
    ],
    source: "hashicorp/terraform-provider-helm 0.10, helm/provider.go",
    examples: &[("helm_release", "could not find tiller")],
    near_misses: &[("aws_instance", "error installing: agent")],
    ..Cause::NEW
};

const TILLER_ARGUMENTS: Cause = Cause {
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

const INTERNAL_KEY: Cause = Cause {
    says: &[&["is internal Kubernetes annotation"]],
    is_distinctive: true,
    summary: "Early 1.x releases of the provider refuse every annotation under `kubernetes.io`. The cluster was \
              not asked.",
    fixes: &[Advice(
        "upgrade-provider",
        "Allow a newer release of the provider, and upgrade",
        &[Recipe::Run("{terraform} init -upgrade")],
    )],
    source: "hashicorp/terraform-provider-kubernetes 1.5, kubernetes/validators.go",
    examples: &[(
        "kubernetes_secret",
        "metadata.0.annotations: \"a.kubernetes.io/b\" is internal Kubernetes annotation",
    )],
    near_misses: &[("kubernetes_secret", "metadata.0.annotations: Too long")],
    ..Cause::NEW
};

const MANIFEST_EXPERIMENT: Cause = Cause {
    says: &[&["Experimental feature not enabled"]],
    summary: "Before provider 2.8.0, `kubernetes_manifest` works only with a provider block that turns it on.",
    fixes: &[
        Advice(
            "upgrade-provider",
            "Upgrade the provider",
            &[Recipe::Require("hashicorp/kubernetes", Version(2, 8, 0))],
        ),
        Advice(
            "enable-experiment",
            "Or write `manifest_resource = true` under `experiments`. If that block has an alias, name it in the \
             resource's `provider`",
            &[],
        ),
    ],
    source: "hashicorp/terraform-provider-kubernetes 2.7, manifest/provider/configure.go",
    examples: &[("", "Experimental feature not enabled.")],
    near_misses: &[("aws_vpc", "Experimental feature not enabled.")],
    ..Cause::NEW
};

const TILLER_DENIED: Cause = Cause {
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
