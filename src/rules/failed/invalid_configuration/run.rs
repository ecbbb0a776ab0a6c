//! The run as a whole cannot go on: for its modules, its order, its addresses or its saved plan.
//!
//! Source: hashicorp/terraform, as named in each entry.

use crate::failure::INTERRUPTIONS;
use crate::rules::prelude::*;

pub(super) const NO_SUCH_ADDRESS: Cause = Cause {
    says: &[&["No matching objects found", "Invalid target address", "No instance found for the given address"]],
    is_distinctive: true,
    summary: "The state has nothing at the address that you gave. An address needs its modules and its key.",
    fixes: &[Advice(
        "whole-address",
        "Copy it from this list, and put it in single quotes",
        &[Recipe::Run("{terraform} state list")],
    )],
    source: "hashicorp/terraform, internal/command/state_rm.go and state_show.go",
    examples: &[("", "Invalid target address\nNo matching objects found.")],
    near_misses: &[("", "Invalid resource type")],
    ..Cause::NEW
};

pub(super) const CYCLE: Cause = Cause {
    says: &[&["Cycle: "], &["/kubernetes", "/helm", "/kubectl", "provider.kubernetes", "provider.helm"]],
    summary: "A provider for Kubernetes takes its settings from something that in turn waits for that provider's \
              resources.",
    candidates: &[
        "this run replaces or destroys the cluster, or what the settings are read from, together with objects in it.",
        "a data source for the settings has a `depends_on` for a module that uses the provider.",
    ],
    check: Some(("{terraform} graph -draw-cycles -type=plan", "to see the loop")),
    fixes: &[Advice(
        "separate-apply",
        "Apply the objects and the cluster in separate runs, with `-target` or from two root modules",
        &[],
    )],
    source: "hashicorp/terraform, internal/dag/dag.go",
    examples: &[("", "Cycle: helm_release.a (destroy), provider[\"registry.terraform.io/hashicorp/helm\"]")],
    near_misses: &[("", "Cycle: aws_security_group.a, aws_security_group.b")],
    ..Cause::NEW
};

pub(super) const ANY_CYCLE: Cause = Cause {
    says: &[&["Cycle: "]],
    is_general: true,
    summary: "The things that the error lists each wait for the next.",
    candidates: &[
        "two of them refer to each other, perhaps through a `depends_on` on a whole module.",
        "they are being destroyed, and a provider's settings or `create_before_destroy` turn the order round.",
    ],
    examples: &[("", "Cycle: aws_security_group.a, aws_security_group.b")],
    near_misses: &[("", "Cycle: helm_release.a, provider.helm")],
    fixes: &[Advice("break-cycle", "Take one reference out, or apply one of them first with `-target`", &[])],
    ..CYCLE
};

pub(super) const MODULE: Cause = Cause {
    says: &[&[
        "Module not installed",
        "Module source has changed",
        "Module version requirements have changed",
        "Backend initialization required",
    ]],
    summary: "The working directory is not initialised for this configuration.",
    fixes: &[Advice("initialise", "Initialise it", &[Recipe::Run("{terraform} init")])],
    source: "hashicorp/terraform, internal/configs/configload/loader_load.go",
    examples: &[("", "Module not installed")],
    near_misses: &[("", "Module output value precondition failed")],
    ..Cause::NEW
};

pub(super) const MODULE_SOURCE: Cause = Cause {
    says: &[&[
        "Failed to download module",
        "Failed to expand subdir globs",
        "Unreadable module subdirectory",
        "subdir \"",
        "in the module registry",
    ]],
    is_distinctive: true,
    summary: "Terraform did not find a module at its `source`.",
    candidates: &[
        "the folder, tag or branch is not there. Without a `ref`, even a module's own modules follow their newest \
         commit.",
        "this machine cannot reach that address, or has no credentials for it.",
    ],
    check: Some(("{terraform} init", "and try the last address that it downloads")),
    fixes: &[Advice(
        "pin-module",
        "Pin a release that has the folder and pins its own modules, or log in to the source",
        &[],
    )],
    source: "hashicorp/terraform, internal/initwd/module_install.go",
    examples: &[("", "Failed to expand subdir globs\nsubdir \"parts/a\" not found")],
    near_misses: &[("helm_release", "failed to download \"a/b\"")],
    ..Cause::NEW
};

pub(super) const STALE_PLAN: Cause = Cause {
    says: &[&["Saved plan is stale"]],
    summary: "The state has changed since this plan was saved.",
    fixes: &[Advice("plan-again", "Make a new plan, and read it", &[Recipe::Run("{terraform} plan")])],
    source: "hashicorp/terraform, internal/backend/local/backend_local.go",
    examples: &[("", "Saved plan is stale")],
    near_misses: &[("", "Saved plan does not match the given state")],
    ..Cause::NEW
};

pub(super) const PLAN_OF_OTHER_RELEASE: Cause = Cause {
    says: &[&["plan files cannot be transferred between"]],
    is_distinctive: true,
    summary: "This plan was saved by another release of Terraform than the one that reads it.",
    fixes: &[Advice("same-release", "Pin one release for the plan and for the apply, and plan again", &[])],
    source: "hashicorp/terraform, internal/plans/planfile/tfplan.go",
    examples: &[(
        "",
        "Failed to read plan from plan file\nplan files cannot be transferred between different versions",
    )],
    near_misses: &[("", "Failed to read plan from plan file\nunexpected EOF")],
    ..Cause::NEW
};

pub(super) const INTERRUPTED: Cause = Cause {
    scope: Scope::Kubernetes,
    says: &[&INTERRUPTIONS],
    is_general: true,
    summary: "The run was interrupted: by Ctrl-C, by a CI job's time limit, or by another error. This message is \
              only an effect.",
    fixes: &[Advice("plan-again", "Look for an earlier error or a timeout of the job, then plan again", &[])],
    source: "hashicorp/terraform, internal/terraform/hook_stop.go",
    examples: &[("kubernetes_secret", "execution halted")],
    near_misses: &[("kubernetes_secret", "context deadline exceeded")],
    ..Cause::NEW
};

pub(super) const WHOLE_MODULE_CYCLE: Cause = Cause {
    says: &[&["Cycle: "], &["/kubernetes", "/helm", "/kubectl"], &[" (close)"]],
    unless: &["(destroy"],
    candidates: &[
        "its settings refer to a whole module, or wait for it by a `depends_on`, and that module holds such \
         resources itself.",
        "an output that they use has a `depends_on` for such a resource.",
    ],
    fixes: &[Advice(
        "single-outputs",
        "Refer to single outputs, as in `module.NAME.endpoint`, and never to the module itself. Drop that \
         `depends_on`",
        &[],
    )],
    examples: &[(
        "",
        "Cycle: module.a.helm_release.b, module.a (close), provider[\"registry.terraform.io/hashicorp/helm\"]",
    )],
    near_misses: &[(
        "",
        "Cycle: helm_release.b (destroy), module.a (close), provider[\"registry.terraform.io/hashicorp/helm\"]",
    )],
    ..CYCLE
};

pub(super) const NO_IMPORT: Cause = Cause {
    says: &[&["doesn't support import", "does not support import", "Resource Import Not Implemented"]],
    is_distinctive: true,
    summary: "This release of the provider cannot import that resource type.",
    fixes: &[
        Advice(
            "apply",
            "A type that only patches an object, such as `kubernetes_labels` or `kubernetes_node_taint`, needs no \
             import: apply it, with `force = true` if another manager has the field",
            &[],
        ),
        Advice("upgrade-provider", "For another type, a newer provider may have an import", &[]),
    ],
    source: "hashicorp/terraform-plugin-sdk, helper/schema/provider.go",
    examples: &[("", "resource kubernetes_labels doesn't support import")],
    near_misses: &[("", "Cannot import non-existent remote object")],
    ..Cause::NEW
};

pub(super) const IMPORT_WITHOUT_KEY: Cause = Cause {
    says: &[
        &["Invalid import 'to' expression", "Invalid import target"],
        &["using for_each", "using count", "not using"],
    ],
    is_distinctive: true,
    summary: "An `import` block's `to` does not fit its resource: one with `for_each` or `count` needs a key, and \
              any other takes none.",
    fixes: &[Advice("correct-address", "Write the address of one instance, as the plan prints it", &[])],
    source: "hashicorp/terraform, internal/terraform/node_resource_validate.go",
    examples: &[("", "Invalid import 'to' expression\nThe target resource is using for_each.")],
    near_misses: &[("", "Invalid for_each argument")],
    ..Cause::NEW
};

pub(super) const NO_SUCH_MODULE: Cause = Cause {
    says: &[&["Module not found", "Invalid module source address", "Unreadable module directory"]],
    is_general: true,
    summary: "Terraform finds no module at that `source`.",
    fixes: &[Advice(
        "correct-source",
        "Write a registry module as `OWNER/NAME/PROVIDER`, with `//` before a folder in it. Start a local path \
         with `./` or `../`",
        &[],
    )],
    source: "hashicorp/terraform, internal/initwd/module_install.go",
    examples: &[("", "Module not found\nThe module address \"a/b\" could not be resolved.")],
    near_misses: &[("", "Module not installed")],
    ..Cause::NEW
};

pub(super) const MOVED_BUT_DECLARED: Cause = Cause {
    says: &[&["Moved object still exists"]],
    when: Some(|_| true),
    summary: "The `from` of a `moved` block is still in the configuration. Nothing was changed.",
    fixes: &[
        Advice(
            "correct-block",
            "`from` must be the old address and `to` the new one. Swap them, or rename the block",
            &[],
        ),
        Advice("move-each", "If only a part of a module moves, write one `moved` block for each resource", &[]),
    ],
    source: "hashicorp/terraform, internal/refactoring/move_validate.go",
    examples: &[(
        "",
        "Moved object still exists\nThis statement declares a move from kubernetes_secret.a, but that resource is still declared",
    )],
    near_misses: &[("kubernetes_pod", "Pod a still exists")],
    ..Cause::NEW
};

pub(super) const REMOVED_BUT_DECLARED: Cause = Cause {
    says: &[&["Removed resource still exists", "Removed module still exists"]],
    summary: "The `from` of a `removed` block is still in the configuration. Nothing was changed.",
    fixes: &[Advice("correct-block", "Delete that block. With `destroy = false` in `removed`, its object stays", &[])],
    source: "hashicorp/terraform, internal/refactoring/remove_statement.go",
    examples: &[("kubernetes_secret", "Removed resource still exists")],
    ..MOVED_BUT_DECLARED
};

pub(super) const MOVES_CLASH: Cause = Cause {
    says: &[&["Ambiguous move statements", "Cyclic dependency in move statements"]],
    summary: "The `moved` blocks contradict each other: two share a `from` or a `to`, or they form a circle.",
    fixes: &[Advice(
        "correct-block",
        "Keep one block for each object. To swap two addresses, use `{terraform} state mv` and a spare address",
        &[],
    )],
    examples: &[("", "Ambiguous move statements")],
    ..MOVED_BUT_DECLARED
};

/// Within a block, Terraform adds that block to the location: "on main.tf line 3, in terraform".
fn is_at_top_of_file(incident: &Incident) -> bool {
    incident.failure.address.is_none() && !incident.diagnostic.lines.iter().any(|(_, line)| line.contains(", in "))
}

pub(super) const BLOCK_TOO_NEW: Cause = Cause {
    says: &[
        &["Unsupported block type"],
        &["type \"moved\"", "type \"import\"", "type \"check\"", "type \"removed\"", "type \"ephemeral\""],
    ],
    when: Some(is_at_top_of_file),
    is_distinctive: true,
    captures: &[("block", r#"of type "(\w+)""#)],
    summary: "The release of Terraform that runs is too old for `{block}` blocks.",
    details: &["`moved` came with 1.1, `import` and `check` with 1.5, `removed` with 1.7 and `ephemeral` with 1.10."],
    check: Some(("{terraform} version", "where it failed, which in CI can be another than on your machine")),
    fixes: &[
        Advice("upgrade-terraform", "Upgrade Terraform there", &[]),
        Advice("use-command", "Or take the block out, and run its command: `state mv`, `import` or `state rm`", &[]),
    ],
    source: "the changelog of hashicorp/terraform",
    examples: &[(
        "",
        "Unsupported block type\nBlocks of type \"removed\" are not expected here. Did you mean \"moved\"?",
    )],
    near_misses: &[
        ("kubernetes_secret", "Unsupported block type\nBlocks of type \"import\" are not expected here."),
        (
            "",
            "Unsupported block type\n  on a.tf line 2, in terraform:\n\nBlocks of type \"moved\" are not expected here.",
        ),
    ],
    ..Cause::NEW
};

pub(super) const MOVE_NOT_TARGETED: Cause = Cause {
    says: &[&["Moved resource instances excluded by targeting"]],
    is_distinctive: true,
    summary: "Some resources have a new address, by a `moved` block or a new `count`, and your `-target` leaves them out.",
    fixes: &[Advice("target-moves", "Add the `-target` options that the message lists, or plan once without any", &[])],
    source: "hashicorp/terraform, internal/terraform/context_plan.go",
    examples: &[("", "Moved resource instances excluded by targeting")],
    near_misses: &[("", "Moved object still exists")],
    ..Cause::NEW
};

pub(super) const VARIABLE_NOT_GIVEN: Cause = Cause {
    says: &[&["No value for required variable"]],
    is_distinctive: true,
    summary: "A variable of the root module has no default, and this run was given no value for it.",
    fixes: &[Advice(
        "give-variable",
        "Pass it with `-var-file` or as `TF_VAR_NAME`, also for a destroy. Only `terraform.tfvars` and \
         `*.auto.tfvars` are read unasked",
        &[],
    )],
    source: "hashicorp/terraform, internal/backend/backendrun/unparsed_value.go",
    examples: &[("", "No value for required variable")],
    near_misses: &[("", "Invalid value for variable")],
    ..Cause::NEW
};

pub(super) const OTHER_BACKEND: Cause = Cause {
    says: &[&["Backend configuration changed", "Backend configuration block has changed", "Backend type changed"]],
    is_distinctive: true,
    summary: "The `backend` settings differ from those that this folder was initialised with.",
    fixes: &[
        Advice(
            "reconfigure",
            "If you only switch to another environment, whose state is there already, copy nothing. With no state \
             there, the next plan creates everything anew",
            &[Recipe::Run("{terraform} init -reconfigure")],
        ),
        Advice(
            "migrate-state",
            "If the state is to move, copy it to the new place. That overwrites any state that is there",
            &[Recipe::Run("{terraform} init -migrate-state")],
        ),
    ],
    source: "hashicorp/terraform, internal/command/meta_backend.go",
    examples: &[
        ("", "Backend configuration changed"),
        ("", "Backend initialization required\nReason: Backend configuration block has changed"),
    ],
    near_misses: &[("", "Backend initialization required\nReason: Initial configuration of the requested backend")],
    ..Cause::NEW
};
