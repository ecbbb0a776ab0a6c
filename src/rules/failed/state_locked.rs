//! Terraform locks the state for each run. A run that was killed leaves its lock behind, and one that
//! lost its backend leaves its state in a file.
//!
//! Source: `internal/command/clistate/state.go` in hashicorp/terraform.

use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    on_error: Some(error),
    causes: &Cause::list([HELD, NOT_SAVED, TOO_LARGE]),
    ..rule!("state-locked", Scope::Any)
};

const NO_LOCK: (&str, &str, &str) = ("no-lock", "`-lock=false`", "Two runs that write one state can corrupt it.");

const HELD: Cause = Cause {
    says: &[&["acquiring the state lock", "Error locking state"]],
    unless: &["AccessDenied", "not authorized", "Forbidden", "NotFound", "ermission"],
    is_distinctive: true,
    summary: "The state is locked by another run.",
    details: &["The whole error names that run and the lock's ID, under `Lock Info`."],
    fixes: &[Advice(
        "wait",
        "If that run may still be going, wait for it",
        &[Recipe::Run("{terraform} plan -lock-timeout=10m")],
    )],
    dead_ends: &[NO_LOCK],
    source: "hashicorp/terraform, internal/command/clistate/state.go",
    examples: &[("", "Error acquiring the state lock")],
    near_misses: &[("", "Error acquiring the state lock\nAccessDeniedException: not authorized to perform: PutItem")],
    ..Cause::NEW
};

const NOT_SAVED: Cause = Cause {
    says: &[&["Failed to persist state to backend"]],
    is_distinctive: true,
    summary: "The apply changed things, and could not save that in the backend, as when its credentials have expired. \
              The state is in `errored.tfstate`, where Terraform ran.",
    fixes: &[Advice(
        "push-state",
        "Keep that file, which CI deletes with its job. Once the backend answers, push it before any other run",
        &[Recipe::Run("{terraform} state push errored.tfstate")],
    )],
    dead_ends: &[(
        "apply-again",
        "Applying again",
        "That starts from the old state, and creates the same objects anew.",
    )],
    source: "hashicorp/terraform, internal/backend/local/backend_apply.go",
    examples: &[("", "Failed to persist state to backend")],
    near_misses: &[("", "Failed to load state")],
    ..Cause::NEW
};

fn error(context: &Context, incident: &Incident) -> Vec<Finding> {
    let Statement::StateLocked(lock) = &incident.statement else { return Vec::new() };
    let holder = lock.holder.as_ref().map_or("another run".into(), |who| format!("a run by {}", code(who)));
    let since = lock.since.as_ref().map_or(String::new(), |time| format!(" since {}", code(time)));
    let mut finding = incident.finding("lock", format!("The state is locked by {holder}{since}."));
    let wait = context.terraform(&["plan", "-lock-timeout=10m"]);
    finding.fix("wait", "If that run may still be going, wait for it", [wait]);
    let unlock = context.terraform(&["force-unlock", lock.id.as_ref().map_or("LOCK_ID", Guarded::shown)]);
    finding.fix("force-unlock", "Only when you know that it is dead, release its lock", [unlock]);
    finding.dead_end(NO_LOCK.0, NO_LOCK.1, NO_LOCK.2);
    vec![finding]
}

const TOO_LARGE: Cause = Cause {
    says: &[&["\"tfstate-"], &["Too long: "]],
    unless: &["Failed to persist state to backend"],
    when: Some(|incident| incident.known_address().is_none()),
    is_distinctive: true,
    summary: "The `kubernetes` backend keeps the state in a Secret, and this state no longer fits in one.",
    fixes: &[Advice(
        "other-backend",
        "Keep `errored.tfstate` if the run wrote one. Then push it to another backend, or split the root module",
        &[],
    )],
    source: "hashicorp/terraform, internal/backend/remote-state/kubernetes/client.go",
    examples: &[(
        "",
        "Error saving state: Secret \"tfstate-default-a\" is invalid: data: Too long: must have at most 1048576 \
         bytes",
    )],
    near_misses: &[(
        "kubernetes_secret",
        "Secret \"tfstate-default-a\" is invalid: data: Too long: must have at most 1048576 bytes",
    )],
    ..Cause::NEW
};
