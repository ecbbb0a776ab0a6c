//! Helm runs a chart's `pre-delete` hooks, deletes its objects, waits for them, and runs its `post-delete` hooks.
//!
//! Source: `pkg/action/uninstall.go` and `hooks.go` in helm/helm.

use super::cite_delete;
use crate::plan::Activity;
use crate::rules::prelude::*;

/// An install that `atomic` takes back says "uninstalled" too.
const OF_UNINSTALL: [&str; 2] = ["uninstallation completed with", "Error uninstalling release"];

pub(super) const UNINSTALL_TIMED_OUT: Cause = Cause {
    scope: Scope::HELM,
    says: &[&OF_UNINSTALL, &["timed out waiting for the condition", "context deadline exceeded"]],
    unless: &["error occurred: * timed out"],
    when: Some(|incident| incident.speaker != Speaker::Transport),
    is_distinctive: true,
    summary: "Helm gave up waiting while it uninstalled {resource}.",
    candidates: &[
        "a finalizer holds one of its objects, and that controller is gone or failing.",
        "one of the chart's delete hooks does not finish.",
        "a clean-up, such as that of a load balancer, is only slow.",
    ],
    check: Some((
        "kubectl get all,pvc,ingress -n {namespace}",
        "to see what is left. A Job that has not completed is a hook",
    )),
    fixes: &[
        Advice("inspect", "If an object is left, read its `metadata.finalizers`, and get that controller running", &[]),
        Advice("skip-hooks", "If a hook hangs, mend its pod. `helm uninstall --no-hooks` skips what it does", &[]),
        Advice("longer-timeout", "If it is only slow, raise `timeout`", &[]),
    ],
    source: "helm/helm, pkg/action/uninstall.go",
    examples: &[(
        "",
        "Error uninstalling release\nUnable to uninstall Helm release a: uninstallation completed with 1 error(s): \
         context deadline exceeded",
    )],
    near_misses: &[("", "Error uninstalling release\nUnable to uninstall Helm release a: Unauthorized")],
    ..Cause::NEW
};

pub(super) const HOOK_TIMED_OUT: Cause = Cause {
    scope: Scope::HELM,
    // Helm lists the errors of a hook's objects like this, and not those of its wait for the deletes.
    says: &[&["error occurred: * "], &["* timed out waiting for the condition"]],
    when: Some(|incident| {
        incident.activity() == Some(Activity::Destroying) || incident.message.says_any(&OF_UNINSTALL)
    }),
    refine: Some(offer_to_skip_hooks),
    is_distinctive: true,
    summary: "A delete hook in the chart of {resource} did not finish before the timeout.",
    check: Some(("kubectl get jobs,pods -n {namespace}", "to find the hook that has not completed")),
    fixes: &[
        Advice(
            "inspect",
            "Read the events and the log of its pod, and mend what holds it up. It often needs something that the \
             destroy has taken already",
            &[],
        ),
        Advice("longer-timeout", "If it is only slow, raise `timeout`, and apply that before the destroy", &[]),
    ],
    source: "helm/helm, pkg/action/hooks.go and pkg/kube/client.go",
    examples: &[
        ("helm_release destroying", "1 error occurred: * timed out waiting for the condition"),
        (
            "",
            "Error uninstalling release\nUnable to uninstall Helm release a: 1 error occurred: * timed out waiting \
             for the condition",
        ),
    ],
    near_misses: &[(
        "helm_release",
        "release a failed, and has been uninstalled due to atomic being set: failed pre-install: 1 error occurred: * \
         timed out waiting for the condition",
    )],
    ..Cause::NEW
};

fn offer_to_skip_hooks(_: &Context, incident: &Incident, finding: &mut Finding) {
    if let Some(operation) = incident.operation {
        cite_delete(operation, finding);
    }
    finding.unproven("The error does not name the hook.");
    let release = incident.identity();
    let namespace = release.namespace.to_write_or_default();
    let uninstall = Edit::run(["helm", "uninstall", release.name_to_write(), "-n", namespace, "--no-hooks"]);
    finding.destructive_fix("skip-hooks", incident.loss(), "Or go on without what the hook does", [uninstall]);
}

pub(super) const HOOK_LEFT_OVER: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["Hook pre-delete", "Hook post-delete"], &["\" already exists"]],
    when: Some(|_| true),
    is_distinctive: true,
    captures: &[("hook", r#"([\w.]+ "[^"]+") already exists"#)],
    summary: "A delete hook of {resource} cannot start, because `{hook}` is still there from an earlier try.",
    fixes: &[
        Advice("delete-hook", "Read its log to see why that try failed. Then delete it, and destroy again", &[]),
        Advice(
            "hook-policy",
            "In a chart of your own, add `before-hook-creation` to its `helm.sh/hook-delete-policy`",
            &[],
        ),
    ],
    source: "helm/helm, pkg/action/hooks.go",
    examples: &[(
        "",
        "Error uninstalling release\nUnable to uninstall Helm release a: warning: Hook pre-delete \
         a/templates/b.yaml failed: 1 error occurred: * jobs.batch \"c\" already exists",
    )],
    near_misses: &[(
        "helm_release",
        "warning: Hook pre-install a/templates/b.yaml failed: jobs.batch \"c\" already exists",
    )],
    ..Cause::NEW
};
