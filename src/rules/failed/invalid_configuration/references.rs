//! Mistakes that the source line of an error gives away: how it reads from a Kubernetes resource, or names a field.
//!
//! Source: the schemas of the kubernetes and helm providers.

use crate::rules::prelude::*;
use crate::schema::builtin;
use crate::value::pattern;

const SCHEMAS: &str = "the schemas of hashicorp/terraform-provider-kubernetes and hashicorp/terraform-provider-helm";

pub(super) const NAME_IN_METADATA: Cause = Cause {
    says: &[&["exported attribute named"]],
    when: Some(|incident| {
        incident.reads(pattern!(r"kubernetes_\w+\.[\w-]+(?:\[\d+\])?\.(?:name|namespace|labels|annotations|uid)$"))
    }),
    captures: &[("field", r#"attribute named "(\w+)""#)],
    summary: "A Kubernetes resource has its `{field}` in its `metadata` block, and an expression reads it from the \
              top.",
    fixes: &[Advice(
        "correct-reference",
        "Write `.metadata[0].{field}`. For a `kubernetes_manifest`, write `.object.metadata.{field}`",
        &[],
    )],
    source: SCHEMAS,
    examples: &[(
        "",
        "Unsupported attribute\non a.tf line 1:\n1: a = kubernetes_namespace.b.name\nThis object has no \
         argument, nested block, or exported attribute named \"name\".",
    )],
    near_misses: &[(
        "",
        "Unsupported attribute\non a.tf line 1:\n1: a = aws_vpc.b.name\nThis object has no argument, nested \
         block, or exported attribute named \"name\".",
    )],
    ..Cause::NEW
};

pub(super) const INDEX_ON_OBJECT: Cause = Cause {
    says: &[&["An object only supports looking up attributes by name"]],
    summary: "An expression indexes an object as if it were a list.",
    details: &[
        "`metadata` of a release is a list of one up to Helm provider 2, and an object from 3 on. A manifest has no \
         such lists either.",
    ],
    fixes: &[Advice("correct-reference", "Take the `[0]` out. For instances of a `for_each`, give the key", &[])],
    source: "hashicorp/hcl, ops.go",
    examples: &[(
        "",
        "Invalid index\nThe given key does not identify an element in this collection value. An object only \
         supports looking up attributes by name, not by numeric index.",
    )],
    near_misses: &[("", "Invalid index\nThe given key does not identify an element in this collection value.")],
    ..Cause::NEW
};

pub(super) const STATUS_NOT_KEPT: Cause = Cause {
    says: &[&["does not have an attribute named \"status\""]],
    when: Some(|incident| incident.reads(pattern!(r"^kubernetes_manifest\."))),
    summary: "`kubernetes_manifest` never keeps the `status` of its object.",
    fixes: &[Advice(
        "read-status",
        "Read it with a `kubernetes_resource` data source that depends on this resource, and give this one a \
         `wait` block for that field",
        &[],
    )],
    dead_ends: &[("try", "`try()`", "It would give the fallback for ever.")],
    source: "hashicorp/terraform-provider-kubernetes, manifest/provider/resource.go",
    examples: &[(
        "",
        "Unsupported attribute\non a.tf line 1:\n1: a = kubernetes_manifest.b.object.status\nThis object does \
         not have an attribute named \"status\".",
    )],
    near_misses: &[(
        "",
        "Unsupported attribute\non a.tf line 1:\n1: a = data.kubernetes_resource.b.object.status\nThis object \
         does not have an attribute named \"status\".",
    )],
    ..Cause::NEW
};

pub(super) const DECODED_ALREADY: Cause = Cause {
    says: &[&["function \"base64decode\" failed"]],
    when: Some(|incident| incident.reads(pattern!(r"kubernetes_secret(?:_v1)?\.[\w-]+\.data\b"))),
    summary: "The provider gives the `data` of a Secret decoded already, and an expression decodes it again.",
    fixes: &[Advice("drop-decode", "Take `base64decode()` out", &[])],
    source: SCHEMAS,
    examples: &[(
        "",
        "Error in function call\non a.tf line 1:\n1: a = base64decode(data.kubernetes_secret.b.data.c)\nCall to \
         function \"base64decode\" failed: failed to decode base64 data",
    )],
    near_misses: &[(
        "",
        "Error in function call\non a.tf line 1:\n1: a = base64decode(var.b)\nCall to function \"base64decode\" \
         failed: failed to decode base64 data",
    )],
    ..Cause::NEW
};

pub(super) const NO_DEFAULT_SECRET: Cause = Cause {
    says: &[&["RFC 1123 subdomain", "resource name may not be empty", "Deprecated"], &["name"]],
    as_warning: Some(Outcome::NeedsAttention),
    when: Some(|incident| incident.reads(pattern!(r"\.default_secret_name$"))),
    summary: "`default_secret_name` is empty. From Kubernetes 1.24 on, a service account gets no Secret of its own.",
    fixes: &[Advice(
        "token-secret",
        "Make a `kubernetes_secret_v1` of type `kubernetes.io/service-account-token`, with the annotation \
         `kubernetes.io/service-account.name`, and read that",
        &[],
    )],
    source: SCHEMAS,
    examples: &[(
        "",
        "metadata.0.name a lowercase RFC 1123 subdomain must consist\non a.tf line 1:\n1: a = \
         kubernetes_service_account.b.default_secret_name\n",
    )],
    near_misses: &[(
        "",
        "metadata.0.name a lowercase RFC 1123 subdomain must consist\non a.tf line 1:\n1: a = \
         kubernetes_service_account.b.id\n",
    )],
    ..Cause::NEW
};

pub(super) const NAMED_AS_IN_YAML: Cause = Cause {
    scope: Scope::TYPED,
    says: &[&["not expected here"]],
    when: Some(|incident| own_name(incident).is_some()),
    captures: &[("name", r#"(?:named|type) "(\w+)""#)],
    summary: "`{name}` is how a manifest spells it. A typed resource uses snake case, and the singular for a \
              repeated block.",
    refine: Some(offer_own_name),
    source: SCHEMAS,
    examples: &[
        ("kubernetes_pod", "Unsupported argument\nAn argument named \"imagePullPolicy\" is not expected here."),
        ("kubernetes_pod", "Unsupported block type\nBlocks of type \"volumes\" are not expected here."),
    ],
    near_misses: &[
        ("kubernetes_pod", "Unsupported argument\nAn argument named \"image_policy\" is not expected here."),
        ("kubernetes_manifest", "Unsupported argument\nAn argument named \"apiVersion\" is not expected here."),
    ],
    ..Cause::NEW
};

pub(super) const NAMESPACE_OF_CLUSTER_WIDE: Cause = Cause {
    scope: Scope::TYPED,
    says: &[&["named \"namespace\" is not expected"]],
    when: Some(|incident| incident.identity().kind.is_some_and(|kind| builtin::is_cluster_wide(&kind))),
    summary: "The kind of {resource} is cluster-wide, so its `metadata` takes no `namespace`.",
    fixes: &[Advice(
        "remove-namespace",
        "Delete `namespace`. For a role in one namespace, use `kubernetes_role_v1` and its binding",
        &[],
    )],
    source: SCHEMAS,
    examples: &[(
        "kubernetes_cluster_role",
        "Unsupported argument\nAn argument named \"namespace\" is not expected here.",
    )],
    near_misses: &[("kubernetes_role", "Unsupported argument\nAn argument named \"namespace\" is not expected here.")],
    ..Cause::NEW
};

pub(super) const METADATA_IS_AN_OBJECT: Cause = Cause {
    says: &[&["must be a list, set, or tuple", "cannot be indexed", "must be a list"]],
    when: Some(|incident| incident.reads(pattern!(r"^helm_release\..*\.metadata$"))),
    summary: "From Helm provider 3 on, `metadata` of a release is an object, and an expression takes it for a list.",
    fixes: &[Advice("correct-reference", "Take `one()` or `element()` out", &[])],
    source: SCHEMAS,
    examples: &[(
        "",
        "Invalid function argument\non a.tf line 1:\n1: a = one(helm_release.b.metadata).name\nIt must be a \
         list, set, or tuple value.",
    )],
    near_misses: &[(
        "",
        "Invalid function argument\non a.tf line 1:\n1: a = one(var.b).name\nIt must be a list, set, or tuple \
         value.",
    )],
    ..Cause::NEW
};

pub(super) const NO_SUCH_KEY: Cause = Cause {
    says: &[&["does not identify an element"], &["Invalid index"]],
    when: Some(|incident| incident.reads(pattern!(r"kubernetes_(?:secret|config_map)(?:_v1)?\.[\w-]+\.data$"))),
    summary: "The Secret or ConfigMap that an expression reads has no such key.",
    candidates: &[
        "its key has another name, or is written later by a controller.",
        "there is no object of that name in that namespace.",
    ],
    check: Some(("kubectl describe secret,configmap NAME -n NAMESPACE", "to see its keys, without the secret values")),
    fixes: &[Advice("correct-key", "Use a key that it has, or read it after what writes it, with `depends_on`", &[])],
    dead_ends: &[("try", "`try()`", "The apply then goes on without that value.")],
    source: SCHEMAS,
    examples: &[(
        "",
        "Invalid index\non a.tf line 1:\n1: a = data.kubernetes_secret.b.data[\"c\"]\nThe given key does not \
         identify an element in this collection value.",
    )],
    near_misses: &[(
        "",
        "Invalid index\non a.tf line 1:\n1: a = var.b[\"c\"]\nThe given key does not identify an element in \
         this collection value.",
    )],
    ..Cause::NEW
};

/// Of the name that is not expected, if a typed resource would spell it otherwise.
fn own_name(incident: &Incident) -> Option<Path> {
    let written = Path::parse(&incident.message.capture(pattern!(r#"(?:named|type) "(\w+)""#))?);
    let own = incident.in_own_names(&written);
    (incident.is_from(Family::Typed) && own != written && !written.is("apiVersion")).then_some(own)
}

fn offer_own_name(_: &Context, incident: &Incident, finding: &mut Finding) {
    let Some(name) = own_name(incident) else { return };
    finding.fix("correct-name", format!("Write {}. What holds further fields is a block, without `=`", code(name)), []);
}
