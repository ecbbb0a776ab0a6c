//! The provider's process ended. A stack trace below the errors says where.
//!
//! Source: `internal/plugin/grpc_error.go` in hashicorp/terraform.

use super::UPGRADE;
use crate::plan::Activity;
use crate::rules::prelude::*;
use crate::value::pattern;

pub(super) const CRASH: Cause = Cause {
    says: &[&[
        "Plugin did not respond",
        "plugin crashed",
        "failed to respond to the plugin",
        "transport is closing",
        "request was cancelled",
        "Stack trace from the terraform-provider-",
    ]],
    is_distinctive: true,
    is_general: true,
    summary: "The provider's process ended while it worked on {resource}.",
    candidates: &[
        "it crashed, and a stack trace follows the errors. An empty block, a null in a list, an OCI chart or a provider \
         setting that is not known yet often sets that off.",
        "the machine ran out of memory and killed it. Then there is no stack trace.",
        "the run was interrupted, or another provider crashed.",
    ],
    check: Some(("{terraform} plan -parallelism=1", "and look for `panic:` in all of its output")),
    fixes: &[
        UPGRADE,
        Advice("more-memory", "Without a stack trace, give the machine more memory or lower `-parallelism`", &[]),
    ],
    refine: Some(look_in_the_apply),
    source: "hashicorp/terraform, internal/plugin/grpc_error.go",
    examples: &[("kubernetes_manifest", "Plugin did not respond")],
    near_misses: &[("aws_vpc", "Plugin did not respond")],
    ..Cause::NEW
};

pub(super) const PANIC: Cause = Cause {
    says: &[&["Stack trace from the terraform-provider-", "Plugin did not respond"], &["panic: ", "fatal error: "]],
    when: Some(|_| true),
    is_distinctive: true,
    is_general: true,
    captures: &[(
        "panic",
        r"(?:panic|fatal error): (.{1,120}?)(?: \[signal| goroutine |$)|(?:panic|fatal error): (.{120})",
    )],
    summary: "The provider crashed while it worked on {resource}: `{panic}`. That is a defect of this release.",
    refine: Some(name_function),
    fixes: &[
        UPGRADE,
        Advice("other-release", "If the newest crashes too, pin the release that worked before", &[]),
        Advice(
            "no-nulls",
            "An empty block, or a null in a list or a map, often sets a crash off. Fill it, or leave it out",
            &[],
        ),
    ],
    source: "hashicorp/terraform, internal/logging/panic.go",
    examples: &[(
        "kubernetes_pod",
        "Plugin did not respond\nStack trace from the terraform-provider-kubernetes_v2.0.0 plugin: panic: index \
         out of range goroutine 1 [running]: a/kubernetes.expandProbe(0x0)",
    )],
    near_misses: &[("kubernetes_pod", "Plugin did not respond")],
    ..Cause::NEW
};

pub(super) const NO_REGISTRY_CLIENT: Cause = Cause {
    says: &[&["registry.(*Client).Tags(0x0"]],
    is_distinctive: true,
    summary: "Helm met an `oci://` address for {resource} where the provider had given it no client for registries, \
              and crashed.",
    candidates: &[
        "the repository's index now points at a registry, as Bitnami's does.",
        "`dependency_update` is set, and the chart depends on one in a registry.",
    ],
    check: Some(("helm show chart {chart} --repo {repository}", "and read its `dependencies`")),
    fixes: &[
        Advice(
            "use-registry",
            "Name the registry itself as `repository`, such as `oci://registry-1.docker.io/bitnamicharts`",
            &[],
        ),
        Advice(
            "build-dependencies",
            "For a local chart, delete `dependency_update` and fetch them before Terraform runs",
            &[Recipe::Run("helm dependency update {chart}")],
        ),
    ],
    source: "helm/helm, pkg/registry/client.go and internal/resolver/resolver.go",
    examples: &[(
        "helm_release",
        "Plugin did not respond\npanic: nil pointer dereference \
         helm.sh/helm/v3/pkg/registry.(*Client).Tags(0x0, {0x1})",
    )],
    near_misses: &[("helm_release", "Plugin did not respond")],
    ..Cause::NEW
};

pub(super) const SET_THROUGH_VALUE: Cause = Cause {
    says: &[&["strvals.(*parser)."], &["interface conversion"]],
    is_distinctive: true,
    summary: "The `name` of a `set` in {resource} leads through a key that `values`, or another `set`, makes null \
              or a single value. Helm's parser crashes on that.",
    fixes: &[Advice(
        "use-values",
        "Drop the `set` that gives that key a value. In `values`, make it `{}` or leave it out. A key with nothing after its colon is null",
        &[],
    )],
    source: "helm/helm, pkg/strvals/parser.go",
    examples: &[(
        "helm_release",
        "Request cancelled\npanic: interface conversion: interface {} is nil \
         k8s.io/helm/pkg/strvals.(*parser).key(0x1)",
    )],
    near_misses: &[("helm_release", "Request cancelled\npanic: interface conversion: interface {} is nil")],
    ..Cause::NEW
};

pub(super) const UNTYPED_LIST: Cause = Cause {
    says: &[&["panic: "], &["can't use tftypes.", "must only contain one type of element"]],
    is_distinctive: true,
    summary: "The provider crashed on a list in {resource} whose items have free-form parts, or values that are \
              unknown while planning, and so differ in type. Your manifest may well be valid.",
    fixes: &[UPGRADE, Advice("kubectl-manifest", "Or use `kubectl_manifest`, which needs no types", &[])],
    source: "hashicorp/terraform-plugin-go, tftypes/list.go",
    examples: &[(
        "kubernetes_manifest",
        "Plugin did not respond\npanic: ElementKeyInt(0): can't use tftypes.Object[] as tftypes.Object[]",
    )],
    near_misses: &[("kubernetes_manifest", "Plugin did not respond\npanic: nil map")],
    ..Cause::NEW
};

fn name_function(_: &Context, incident: &Incident, finding: &mut Finding) {
    let top_frame =
        pattern!(r"\[running\]: (?:(?:panic|runtime)\S*\(.*?\.go:\d+ \S+ )*\S*/([\w.]+(?:\(\*\w+\)[\w.]+)?)");
    if let Some(function) = incident.message.capture(top_frame) {
        finding.detail(format!("It happened in {}, whose name can tell the argument.", code(function)));
    }
    // The old SDK gives a provider nil for a block that holds no value.
    if incident.message.says("interface {} is nil, not map") && incident.message.says(".expand") {
        finding.put_fix_first("no-nulls");
    }
}

/// A plan does not get as far as the crash. To apply again is only right for a run that was no destroy.
fn look_in_the_apply(context: &Context, incident: &Incident, finding: &mut Finding) {
    if incident.is_from(Family::Typed) && incident.address.is_some() {
        let title = "If it always fails on this resource, look there for a block that comes out empty or a null in a \
                     list, and fill that or leave it out";
        finding.fix("fill-block", title, []);
    }
    if matches!(incident.activity(), Some(Activity::Creating | Activity::Modifying)) {
        let purpose = "and look for `panic:` in all of its output";
        finding.check = Some(context.check_with_terraform(&["apply", "-parallelism=1"], purpose));
    } else if incident.activity().is_some() || incident.message.says("ApplyResourceChange") {
        finding.detail("A plan may not get that far. Look for `panic:` in the output of the run that failed, too.");
    }
}

pub(super) const ANSWER_NOT_TEXT: Cause = Cause {
    says: &[&["grpc: error while marshaling"], &["invalid UTF-8"]],
    is_distinctive: true,
    summary: "The provider's answer about {resource} holds bytes that are no text, so it could not be sent to \
              Terraform.",
    candidates: &[
        "it is an error that quotes binary data, such as a body that a proxy sent, or a value cut within a \
         character.",
        "it is a value that the provider read, such as a key of a Secret.",
    ],
    check: Some(("{terraform} plan", "with `TF_LOG_PROVIDER=debug`. The log has what was lost")),
    fixes: &[Advice(
        "read-log",
        "If it is an error, mend that. Binary content belongs in `binary_data`, as base64",
        &[],
    )],
    source: "protocolbuffers/protobuf-go, internal/impl/codec_field.go",
    examples: &[(
        "kubernetes_secret",
        "rpc error: code = Internal desc = grpc: error while marshaling: string field contains invalid UTF-8",
    )],
    near_misses: &[(
        "kubernetes_secret",
        "rpc error: code = Internal desc = grpc: error while marshaling: message too large",
    )],
    ..Cause::NEW
};
