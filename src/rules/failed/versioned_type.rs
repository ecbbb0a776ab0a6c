//! Most typed resources have a twin that ends in `_v1`. Provider 3 deprecates the plain names, and cannot move a
//! state from one to the other.
//!
//! Source: `docs/guides/versioned-resources.md` and `kubernetes/provider.go` in
//! hashicorp/terraform-provider-kubernetes.

use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    causes: &Cause::list([MOVE_REFUSED, DEPRECATED, OTHER_TYPE, MOVED_TO_MANIFEST, MOVED_TO_KUBECTL]),
    ..rule!("versioned-type", Scope::Kubernetes)
};

const SOURCE: &str = "hashicorp/terraform-provider-kubernetes, kubernetes/provider.go";

const MOVE_REFUSED: Cause = Cause {
    says: &[
        &[
            "does not support moving resource state",
            "Resource type mismatch",
            "resource types don't match",
            "Unsupported `moved` across",
            "Unable to Move Resource State",
        ],
        &["kubernetes_", "kubernetes\"", "/kubernetes"],
    ],
    is_distinctive: true,
    summary: "The kubernetes provider cannot move a state to another resource type, not even to its `_v1` twin.",
    fixes: &[Advice(
        "remove-and-import",
        "Delete any `moved` block. Forget the old address, and import the object at the new one; it is not touched",
        &[Recipe::Run("{terraform} state rm OLD_ADDRESS"), Recipe::Run("{terraform} import NEW_ADDRESS ID")],
    )],
    details: &[
        "The ID is `NAMESPACE/NAME`, or the name alone. From Terraform 1.7 on, a `removed` block and an `import` block do \
         the same in one plan.",
    ],
    source: SOURCE,
    examples: &[(
        "",
        "The \"kubernetes_secret_v1\" resource type does not support moving resource state across resource types.",
    )],
    near_misses: &[("", "The \"aws_alb\" resource type does not support moving resource state across resource types.")],
    ..Cause::NEW
};

const DEPRECATED: Cause = Cause {
    says: &[&["Deprecated; use kubernetes_"]],
    is_distinctive: true,
    as_warning: Some(Outcome::Fine),
    captures: &[("twin", r"Deprecated; use (\w+)")],
    summary: "Kubernetes provider 3 deprecates the type of {resource} in favour of `{twin}`. That alone breaks nothing.",
    details: &["Only changing the type in the configuration destroys the object, and a `moved` block is refused."],
    fixes: &[Advice(
        "remove-and-import",
        "To change the type and keep the object, rename the block, then forget the old address and import the new",
        &[Recipe::Run("{terraform} state rm {address}"), Recipe::Run("{terraform} import NEW_ADDRESS ID")],
    )],
    source: SOURCE,
    examples: &[("kubernetes_secret", "Warning: Deprecated Resource\nDeprecated; use kubernetes_secret_v1.")],
    near_misses: &[("aws_s3_bucket_object", "Warning: Deprecated Resource\nDeprecated; use aws_s3_object.")],
    ..Cause::NEW
};

const OTHER_TYPE: Cause = Cause {
    says: &[&["Resource type mismatch"]],
    is_general: true,
    summary: "A `moved` block changes a resource's type. Terraform before 1.8 refuses that, and the kubernetes \
              provider always does.",
    examples: &[("", "Resource type mismatch")],
    near_misses: &[("", "Provider type mismatch")],
    ..MOVE_REFUSED
};

const MOVED_TO_MANIFEST: Cause = Cause {
    scope: Scope::MANIFEST,
    says: &[&["Failed to find object value in existing resource state"]],
    is_distinctive: true,
    summary: "The state of {resource} has no `object`. Most often a `moved` block brought it from another resource \
              type.",
    fixes: &[Advice(
        "remove-and-import",
        "Delete that block. Forget the old address with a `removed` block, and import the object at the new one",
        &[],
    )],
    source: "hashicorp/terraform-provider-kubernetes, manifest/provider/read.go",
    examples: &[("kubernetes_manifest", "Failed to find object value in existing resource state")],
    near_misses: &[("kubernetes_manifest", "Failed to find the kind")],
    ..Cause::NEW
};

const MOVED_TO_KUBECTL: Cause = Cause {
    says: &[&["Unsupported `moved` across", "MoveResourceState method is not supported"]],
    when: Some(|incident| incident.is_from(Family::Kubectl) || incident.message.says("/kubectl\"")),
    is_distinctive: true,
    summary: "The kubectl provider cannot take over the state of another resource type.",
    fixes: &[Advice(
        "remove-and-import",
        "Delete the `moved` block. Forget the old address, and import the object at the new one; it is not \
             touched",
        &[
            Recipe::Run("{terraform} state rm OLD_ADDRESS"),
            Recipe::Run("{terraform} import NEW_ADDRESS API_VERSION//KIND//NAME//NAMESPACE"),
        ],
    )],
    source: "hashicorp/terraform, internal/refactoring/cross_provider_move.go",
    examples: &[
        (
            "",
            "Unsupported `moved` across resource types\nThe provider \"registry.terraform.io/alekc/kubectl\" does \
             not support moved operations",
        ),
        (
            "kubectl_manifest",
            "Unsupported plugin method\nThe MoveResourceState method is not supported by this plugin.",
        ),
    ],
    near_misses: &[(
        "aws_vpc",
        "Unsupported plugin method\nThe MoveResourceState method is not supported by this plugin.",
    )],
    ..Cause::NEW
};
