//! The run as a whole cannot go on: for its modules, its order, its saved plan or a command of the user's own.
//!
//! Source: hashicorp/terraform, as named in each entry.

use crate::plan::Activity;
use crate::rules::prelude::*;
use crate::value::pattern;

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

pub(super) const PROVISIONER: Cause = Cause {
    says: &[&["-exec provisioner error", "Error running command '", "Process exited with status ", "': exit status "]],
    is_general: true,
    summary: "A provisioner's command in {resource} failed. Its output, in the message or above it, has the cause.",
    fixes: &[Advice(
        "repair-command",
        "Run it by hand where it ran. It needs its own programs and kubeconfig, and gets none of a provider's settings",
        &[],
    )],
    refine: Some(quote_last_output),
    source: "hashicorp/terraform, internal/builtin/provisioners/local-exec",
    examples: &[("null_resource", "local-exec provisioner error\nError running command 'false': exit status 1")],
    unless: &["timeout - last error", "interrupted - last error"],
    near_misses: &[("null_resource", "remote-exec provisioner error\ntimeout - last error: dial tcp 10.0.0.1:22")],
    ..Cause::NEW
};

const MAX_OUTPUT_LENGTH: usize = 600;

/// Without the log above it, only what the command does tells when it ran.
fn is_destroy_command(incident: &Incident) -> bool {
    let says = |words: &[&str]| incident.message.says_any(words);
    let removes = || says(&["kubectl delete ", "helm uninstall "]) && !says(&[" apply ", " create ", " install "]);
    incident.activity().map_or_else(removes, |activity| activity == Activity::Destroying)
}

fn quote_last_output(context: &Context, incident: &Incident, finding: &mut Finding) {
    if let Some(end) = incident.message.capture(pattern!(r"\. Output:.*? (\S.{0,200})$")) {
        finding.detail(format!("Its output ends with {}.", code(end)));
    }
    let logged = incident.diagnostic.lines.iter().filter_map(|(_, line)| line.shown().split_once("-exec): "));
    let last: Vec<&str> = logged.map(|(_, output)| output.trim()).collect();
    if last.iter().any(|line| line.contains("output suppressed")) {
        finding
            .detail("A sensitive value in the block hides that output. To see it once, wrap that in `nonsensitive()`.");
    } else if !last.is_empty() {
        finding.detail(format!(
            "Its last lines in the log are {}.",
            code(hcl::shorten(&last.join(" "), MAX_OUTPUT_LENGTH))
        ));
    }
    if last.iter().any(|line| line.ends_with("command not found")) {
        finding.fix(
            "install",
            "Its log says that a command was not found. Install that where it runs, or mend `PATH`",
            [],
        );
        finding.put_fix_first("install");
    }
    if incident.message.says_any(&["403", "ermission", "orbidden", "AccessDenied"]) {
        finding.detail("That reads like a refusal. The command has its own login, and none of a provider's.");
    } else if is_destroy_command(incident) {
        finding.detail(
            "A destroy provisioner runs with the `triggers` that were stored at its create, and today's script.",
        );
        let title = "If it ran for a destroy, and what it removes is gone, take the resource out of the state";
        finding.fix("forget", title, [context.terraform(&["state", "rm", &incident.address().text])]);
    } else if incident.message.says_any(&["kubectl", "helm ", "luster"]) {
        finding
            .detail("Such a command often runs before the cluster, or a CRD in it, is ready. `depends_on` orders it.");
    }
}

pub(super) const NO_SUCH_PROGRAM: Cause = Cause {
    says: &[&["status 127"], &[". Output:", "Process exited with "]],
    is_general: true,
    is_distinctive: true,
    summary: "A provisioner's command in {resource} calls a program that is not installed where it runs, or not on \
              its `PATH`.",
    fixes: &[
        Advice(
            "install",
            "Install what it calls, also in CI. Its output, or the script's first line, names the program",
            &[],
        ),
        Advice(
            "wait-for-install",
            "If a second run works, the machine was still installing it. Begin with `cloud-init status --wait`, or \
             order the step after the install",
            &[],
        ),
    ],
    source: "POSIX, on the exit status of the shell",
    examples: &[
        ("null_resource", "Error running command 'a': exit status 127. Output: /bin/sh: 1: a: not found"),
        ("null_resource", "Error running command 'a': exit status 127. Output:"),
    ],
    near_misses: &[("null_resource", "Error running command 'a': exit status 1. Output: no")],
    ..Cause::NEW
};

pub(super) const INTERRUPTED: Cause = Cause {
    scope: Scope::Kubernetes,
    says: &[&["execution halted", "context canceled", "operation canceled"]],
    is_general: true,
    summary: "The run was interrupted: by Ctrl-C, by a CI job's time limit, or by another error. This message is \
              only an effect.",
    fixes: &[Advice("plan-again", "Look for an earlier error or a timeout of the job, then plan again", &[])],
    source: "hashicorp/terraform, internal/terraform/hook_stop.go",
    examples: &[("kubernetes_secret", "execution halted")],
    near_misses: &[("kubernetes_secret", "context deadline exceeded")],
    ..Cause::NEW
};

pub(super) const COMMAND_LOCKED_OUT: Cause = Cause {
    says: &[
        &["(local-exec): ", "(remote-exec): "],
        &["provide credentials", "You must be logged in", "localhost:8080"],
    ],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "A `kubectl` or `helm` in a provisioner has no working kubeconfig where it runs. It gets none of a \
              provider's settings.",
    fixes: &[Advice(
        "repair-command",
        "Give that machine and user a kubeconfig, and give its identity access to the cluster before the \
         command runs",
        &[],
    )],
    source: "hashicorp/terraform, internal/builtin/provisioners",
    examples: &[("", "null_resource.a (remote-exec): the server has asked for the client to provide credentials")],
    near_misses: &[("", "the server has asked for the client to provide credentials")],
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

pub(super) const NO_SHELL: Cause = Cause {
    says: &[&[
        "\"/bin/sh\": file does not exist",
        "\"/bin/bash\": file does not exist",
        "is not recognized as an internal or external",
        "was unexpected at this time",
    ]],
    is_distinctive: true,
    summary: "A provisioner of {resource} runs a command for a Unix shell, or a program that is not installed, and \
              Terraform runs on Windows.",
    fixes: &[Advice(
        "install",
        "Run Terraform in WSL, or give the provisioner an `interpreter` that is there, such as Git's `bash`. \
         Modules often have a variable for it",
        &[],
    )],
    source: "hashicorp/terraform, internal/builtin/provisioners/local-exec",
    examples: &[("null_resource", "Error running command 'a': exec: \"/bin/sh\": file does not exist. Output:")],
    near_misses: &[("null_resource", "Error running command 'a': exit status 1. Output:")],
    ..Cause::NEW
};

pub(super) const NO_SSH: Cause = Cause {
    says: &[&["timeout - last error", "interrupted - last error"], &["dial tcp", "SSH authentication failed", "ssh: "]],
    is_distinctive: true,
    summary: "A provisioner of {resource} never got into its host.",
    candidates: &[
        "if it says `dial tcp`: the host is not up, has another address, or a firewall keeps this machine out.",
        "if it says `authentication`: the user or the key is wrong, or the key has a passphrase and is not in the \
         agent.",
    ],
    check: Some(("ssh -v USER@HOST", "with the same key, where Terraform runs")),
    fixes: &[Advice("reach-host", "Give the `connection` block what works there, or open the way", &[])],
    source: "hashicorp/terraform, internal/communicator/communicator.go",
    examples: &[(
        "null_resource",
        "remote-exec provisioner error\ntimeout - last error: dial tcp 10.0.0.1:22: i/o timeout",
    )],
    near_misses: &[("null_resource", "remote-exec provisioner error\nProcess exited with status 1")],
    ..Cause::NEW
};

pub(super) const COMMAND_WAITED: Cause = Cause {
    says: &[&["error: timed out waiting for the condition on "]],
    captures: &[("object", r"condition on (\S+)")],
    is_distinctive: true,
    summary: "A `kubectl wait` in a provisioner gave up on `{object}`, which did not become ready.",
    candidates: &[
        "its pods are pending: no node has joined or is ready, as when the network plugin or the cloud controller \
         does not run.",
        "its pods cannot pull their image, or crash.",
    ],
    check: Some(("kubectl get nodes,pods --all-namespaces", "to see what is not ready")),
    fixes: &[Advice(
        "inspect",
        "Read the events and the log of the first thing that is not ready. Mend that, then apply again",
        &[],
    )],
    source: "kubernetes/kubectl, pkg/cmd/wait/wait.go",
    examples: &[("null_resource", "error: timed out waiting for the condition on deployments/a")],
    near_misses: &[("helm_release", "timed out waiting for the condition")],
    ..Cause::NEW
};

pub(super) const OLD_PROGRAM: Cause = Cause {
    says: &[
        &["(local-exec): ", "(remote-exec): ", ". Output: "],
        &["Invalid choice: ", "invalid choice: ", "unknown command \"", "unknown flag: "],
    ],
    is_distinctive: true,
    summary: "A program that a provisioner of {resource} calls does not know that command or flag. It is most \
              likely too old.",
    fixes: &[Advice("install", "Install its current release where the command runs, and first on the `PATH`", &[])],
    source: "the usage errors of Python's argparse and of spf13/cobra",
    examples: &[("null_resource", "(local-exec): Invalid choice: 'eks'")],
    near_misses: &[("null_resource", "Invalid choice: 'eks'")],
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
