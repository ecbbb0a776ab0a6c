//! An expression cannot be worked out from its values.
//!
//! Source: `hclsyntax` and `ops.go` in hashicorp/hcl.

use super::{CONSOLE, HCL};
use crate::rules::prelude::*;
use crate::value::pattern;

const FINISH_DESTROY: Advice = Advice(
    "finish-destroy",
    "If a destroy has gone half way, finish it with `-refresh=false` on a current Terraform, or `state rm` what is \
     gone",
    &[],
);

pub(super) const NO_SUCH_ATTRIBUTE: Cause = Cause {
    says: &[&["Unsupported attribute", "Missing resource instance key", "Cannot index a set value"]],
    is_general: true,
    summary: "An expression reads an attribute that its value does not have.",
    candidates: &[
        "the value is a list, and needs an index first. So is a block, as in `metadata[0].name`, and a resource with \
         `count`.",
        "this release of the provider or of the module does not have that attribute, or it is misspelt.",
        "the object comes from the cluster, and does not have that field yet.",
    ],
    check: Some(CONSOLE),
    fixes: &[Advice(
        "correct-reference",
        "Add the index, or use a name that the value has. If it may be missing, use `try(…, null)`",
        &[],
    )],
    source: HCL,
    examples: &[("", "Unsupported attribute\nCan't access attributes on a list of objects.")],
    near_misses: &[("", "Unsupported operator")],
    ..Cause::NEW
};

pub(super) const BRANCHES: Cause = Cause {
    says: &[&["Inconsistent conditional result types", "must have the same type"]],
    summary: "Both sides of a condition, and all items of a list or a map, must have one type.",
    fixes: &[
        Advice("same-shape", "Give the objects the same keys, with values of the same types", &[]),
        Advice("encode", "For manifests, choose between strings made with `yamlencode`, and decode the result", &[]),
    ],
    source: "hashicorp/hcl, hclsyntax/expression.go",
    examples: &[("", "Inconsistent conditional result types")],
    near_misses: &[("", "Inconsistent dependency lock file")],
    ..Cause::NEW
};

pub(super) const NULL_IN_LIST: Cause = Cause {
    says: &[&["Null value found in list"]],
    summary: "An item of the list in that line is null, and a provider takes none.",
    fixes: &[Advice(
        "give-value",
        "Give it a value, or drop it with `compact()`. From release 19 of the EKS module, `cluster_id` is null: use \
         `cluster_name`",
        &[],
    )],
    source: "hashicorp/terraform-plugin-sdk, helper/schema/grpc_provider.go",
    examples: &[("", "Null value found in list value\nNull values are not allowed for this attribute value.")],
    near_misses: &[("", "Null condition")],
    ..Cause::NEW
};

pub(super) const OWN_CONDITION: Cause = Cause {
    says: &[&["Resource precondition failed", "Resource postcondition failed"]],
    summary: "A condition that the configuration itself sets for {resource} is false. The last sentence is its \
              author's.",
    fixes: &[Advice(
        "give-value",
        "Change the input that the `condition` in that line reads, as that sentence asks",
        &[],
    )],
    source: "hashicorp/terraform, internal/terraform/eval_conditions.go",
    examples: &[("helm_release", "Resource precondition failed\nChoose a size.")],
    near_misses: &[("helm_release", "Operation cannot be fulfilled: precondition failed")],
    ..Cause::NEW
};

pub(super) const OWN_VALIDATION: Cause = Cause {
    says: &[&["Invalid value for variable"], &["This was checked by the validation rule"]],
    captures: &[(
        "message",
        concat!(
            // The values that the condition reads stand before the message.
            r#"for variable (?:var\S+ is (?:"(?:[^"\\]|\\.)*"|(?:empty )?(?:\w+ of )*\S+"#,
            r#"(?: with \w+ (?:elements?|attributes|attribute "[^"]*"))?) )*(.+) This was checked"#
        ),
    )],
    summary: "A variable's own `validation` refuses its value: `{message}`",
    fixes: &[Advice("allowed-value", "Give it a value that its `condition` accepts. The error names that line", &[])],
    examples: &[("", "Invalid value for variable\nToo short. This was checked by the validation rule at a.tf:3,1-11.")],
    near_misses: &[("", "Invalid value for input variable\nThe given value is not suitable for var.a")],
    ..OWN_CONDITION
};

pub(super) const NULL_IN_TEMPLATE: Cause = Cause {
    says: &[&["Cannot include a null value in a string template"]],
    when: Some(|incident| !incident.message.says_any(&["helm_release.", "data.kubernetes_"])),
    summary: "A `${…}` in a string or a template comes out as null, often a variable that is not set and has no \
              default.",
    fixes: &[Advice("give-value", "Give it a value, or wrap it in `coalesce()` or a condition", &[])],
    source: "hashicorp/hcl, hclsyntax/expression_template.go",
    examples: &[(
        "",
        "Error in function call\nCall to function \"templatefile\" failed: Cannot include a null value in a string \
         template.",
    )],
    near_misses: &[("", "Invalid template interpolation value\nCannot include the given value in a string template.")],
    ..Cause::NEW
};

pub(super) const EMPTY_OR_NULL: Cause = Cause {
    says: &[&[
        "does not identify an element in this collection",
        "This value is null, so it does not have",
        "argument must not be null",
        "The expression result is null",
        "Iteration over null value",
        "The condition value is null",
        "missing start of document",
    ]],
    is_general: true,
    summary: "An expression reads from a value that is empty or null in this run, or that lacks the key.",
    candidates: &[
        "it comes from a resource that has a `count` of 0, or is not created yet, or is already destroyed.",
        "it comes from a data source or an output that found nothing.",
        "the key is misspelt, or the map that you pass to a module lacks it.",
    ],
    check: Some(CONSOLE),
    fixes: &[
        Advice(
            "guard",
            "Create or correct what it comes from. If it may be missing, fall back with `try()` on a value \
             that you mean. `null` brings the argument's default",
            &[],
        ),
        FINISH_DESTROY,
    ],
    source: HCL,
    examples: &[("", "Invalid index\nThe given key does not identify an element in this collection value.")],
    near_misses: &[("", "Invalid index\nThis value does not have any indices.")],
    ..Cause::NEW
};

pub(super) const NOT_ITERABLE: Cause = Cause {
    says: &[&["Invalid dynamic for_each value"]],
    summary: "A `dynamic` block of {resource} cannot loop over its `for_each`.",
    candidates: &[
        "it is a list, a set or a map with something sensitive in it.",
        "it is null, or a string, as a variable without a `type` is when Terragrunt or the environment sets it.",
    ],
    check: Some(CONSOLE),
    fixes: &[Advice(
        "iterable",
        "Give the variable a `type` and an empty default. Loop over `toset(nonsensitive(keys(…)))` of a sensitive map",
        &[],
    )],
    source: "hashicorp/hcl, ext/dynblock/expand_spec.go",
    examples: &[("helm_release", "Invalid dynamic for_each value")],
    near_misses: &[("helm_release", "Invalid for_each argument")],
    ..Cause::NEW
};

pub(super) const SENSITIVE_OUTPUT: Cause = Cause {
    says: &[&["Output refers to sensitive values"]],
    summary: "An output holds something that a provider marks as sensitive.",
    fixes: &[Advice(
        "mark-sensitive",
        "Give the output `sensitive = true`, or output only the attribute that you need",
        &[],
    )],
    source: "hashicorp/terraform, internal/terraform/node_output.go",
    examples: &[("", "Output refers to sensitive values")],
    near_misses: &[("", "Output not found")],
    ..Cause::NEW
};

pub(super) const NOT_TEXT: Cause = Cause {
    says: &[&["Invalid template interpolation value"]],
    is_distinctive: true,
    summary: "A `${…}` in a string holds a null, a list or a map, and only text fits there.",
    fixes: &[Advice("encode", "Give it a value, or turn it into text with `jsonencode` or `join`", &[])],
    source: "hashicorp/hcl, hclsyntax/expression_template.go",
    examples: &[("", "Invalid template interpolation value")],
    near_misses: &[("", "Invalid template")],
    ..Cause::NEW
};

pub(super) const EMPTY_REMOTE_STATE: Cause = Cause {
    says: &[&["terraform_remote_state."], &["is object with no attributes"]],
    is_distinctive: true,
    summary: "The state that a `terraform_remote_state` reads has no outputs at all.",
    candidates: &[
        "its `config` names another path, key or workspace than the one that was applied.",
        "that root module is not applied yet, is destroyed, or has its outputs only in a child module.",
    ],
    check: Some(("{terraform} output", "in that other root module")),
    fixes: &[Advice(
        "correct-state",
        "Apply that module first, and give `config` the same settings as its `backend`",
        &[],
    )],
    source: "hashicorp/terraform, internal/builtin/providers/terraform/data_source_state.go",
    examples: &[("", "Unsupported attribute\ndata.terraform_remote_state.a.outputs is object with no attributes")],
    near_misses: &[("", "Unsupported attribute\nlocal.a is object with no attributes")],
    ..Cause::NEW
};

pub(super) const NO_REMOTE_STATE: Cause = Cause {
    says: &[&["Unable to find remote state"]],
    summary: "There is no state where a `terraform_remote_state` looks for one.",
    examples: &[("", "Unable to find remote state\nNo stored state was found for the given workspace")],
    ..EMPTY_REMOTE_STATE
};

pub(super) const NOT_THERE_IN_0_11: Cause = Cause {
    says: &[&["' does not have attribute '", "' not found for variable '"], &["for variable '"]],
    is_distinctive: true,
    unless: &["load_balancer_ingress.0."],
    summary: "Terraform 0.11 worked out a reference, and the resource in it has no such value just then.",
    candidates: &[
        "that resource is destroyed already, or was never created or found. 0.11 works out outputs and variables \
         during a destroy too.",
        "a part of the path is a list, and needs its index. So is a block, as in `metadata.0.name`.",
        "the resource has a `count`, or the attribute is misspelt.",
    ],
    check: Some(("{terraform} state list", "to see whether the resource exists")),
    fixes: &[
        Advice(
            "finish-destroy",
            "To finish a destroy, set `TF_WARN_OUTPUT_ERRORS=1`, or take what is left out of the state. 0.12 and \
             later do better",
            &[],
        ),
        Advice("guard", "Otherwise add the `.0`, correct the name, or write `join(\"\", TYPE.NAME.*.ATTRIBUTE)`", &[]),
    ],
    source: "hashicorp/terraform 0.11, terraform/interpolate.go and features.go",
    examples: &[("", "Resource 'a_b.c' does not have attribute 'd' for variable 'a_b.c.d'")],
    near_misses: &[("", "Unsupported attribute")],
    ..Cause::NEW
};

pub(super) const ATTRIBUTE_OF_PLAIN_VALUE: Cause = Cause {
    says: &[&["Can't access attributes on a primitive-typed value"]],
    is_distinctive: true,
    summary: "An expression reads an attribute of a plain string, number or boolean.",
    fixes: &[Advice(
        "correct-reference",
        "Use the value itself. In a loop over a map of strings, the name is `.key` and the text `.value`. JSON \
         or YAML must be decoded first",
        &[],
    )],
    source: HCL,
    examples: &[("", "Unsupported attribute\nCan't access attributes on a primitive-typed value (string).")],
    near_misses: &[("", "Unsupported attribute\nCan't access attributes on a list of objects.")],
    ..Cause::NEW
};

pub(super) const NOT_IN_OBJECT: Cause = Cause {
    says: &[&["Unsupported attribute"], &[" is object with ", " is a object", " is an object"]],
    candidates: &[
        "it is misspelt, or what you pass in has it under another name.",
        "this release of the module or the provider does not have it, or the object in the cluster does not yet.",
        "it is a module that is partly destroyed, and has lost the outputs of what is gone.",
    ],
    fixes: &[
        Advice(
            "correct-reference",
            "Use a name that the object has, or add that key to it. If it may be missing, use `try()`",
            &[],
        ),
        FINISH_DESTROY,
    ],
    examples: &[("", "Unsupported attribute\nitem.value is object with 2 attributes")],
    near_misses: &[("", "Unsupported attribute\nitem.value is list of object")],
    ..NO_SUCH_ATTRIBUTE
};

pub(super) const EPHEMERAL: Cause = Cause {
    says: &[&["Invalid use of ephemeral value"]],
    is_distinctive: true,
    summary: "An ephemeral value goes into an argument of {resource} that the state would keep.",
    fixes: &[Advice(
        "write-only",
        "Use the write-only argument and its revision: `data_wo` in `kubernetes_secret_v1`, or `set_wo` in \
         `helm_release`",
        &[],
    )],
    source: "hashicorp/terraform, internal/terraform/node_resource_validate.go",
    examples: &[("kubernetes_secret", "Invalid use of ephemeral value")],
    near_misses: &[("kubernetes_secret", "Invalid use of a value")],
    ..Cause::NEW
};

pub(super) const BLOCK_IS_A_LIST: Cause = Cause {
    says: &[&["is represented by a list of objects"]],
    is_distinctive: true,
    captures: &[("block", r#"Block type "(\w+)""#)],
    summary: "An expression reads from `{block}` as from an object. A block is a list, even where there can only be \
              one.",
    fixes: &[Advice("correct-reference", "Write `{block}[0]` there, and the same for each block inside it", &[])],
    source: "hashicorp/terraform, internal/configs/configschema/validate_traversal.go",
    examples: &[(
        "",
        "Invalid operation\nBlock type \"metadata\" is represented by a list of objects, so it must be indexed \
         using a numeric key.",
    )],
    near_misses: &[("", "Invalid operation\nBlock type \"rule\" is represented by a set of objects.")],
    ..Cause::NEW
};

pub(super) const NO_INDEX_IN_0_11: Cause = Cause {
    says: &[&["' does not have attribute '"], &["for variable '"]],
    when: Some(|incident| {
        incident.message.capture(pattern!(r"attribute '(metadata|spec|load_balancer_ingress)\.[a-z]")).is_some()
    }),
    is_distinctive: true,
    summary: "A reference goes through a block without its index. In Terraform 0.11 each block is a list.",
    fixes: &[Advice("add-index", "Put `.0` after the block's name, as in `metadata.0.name`", &[])],
    source: "hashicorp/terraform 0.11, terraform/interpolate.go",
    examples: &[("", "Resource 'a_b.c' does not have attribute 'metadata.name' for variable 'a_b.c.metadata.name'")],
    near_misses: &[(
        "",
        "Resource 'a_b.c' does not have attribute 'metadata.0.name' for variable 'a_b.c.metadata.0.name'",
    )],
    ..Cause::NEW
};
