//! The Helm provider always plans `status = "deployed"`, so a release that failed is upgraded again on every run.
//!
//! When that upgrade works, provider 3 reports an inconsistent `metadata`, for which it had planned no new revision.
//!
//! Source: `helm/resource_helm_release.go` in hashicorp/terraform-provider-helm.

use crate::rules::prelude::*;
use crate::value::pattern;

pub(crate) const RULE: Rule = Rule {
    on_change: Some(check),
    on_error: Some(error),
    causes: &Cause::list([
        FAILED_STATUS,
        NEVER_DEPLOYED,
        HOOK,
        STARTUP_CHECK,
        GONE,
        PATCH_ORDER,
        ROLLBACK_FAILED,
        NOT_IN_LAST_REVISION,
        KEPT,
        DELETE_HOOK,
        DELETE_REFUSED,
    ]),
    ..rule!("helm-release-failed", Scope::HELM)
};

const HELM: &str = "helm_release";
const HISTORY: &str = "helm history {name} -n {namespace}";

const FAILED_STATUS: Cause = Cause {
    says: &[&["was created but has a failed status", "Helm release created with warnings"]],
    is_distinctive: true,
    as_warning: Some(Outcome::NeedsAttention),
    captures: &[("name", r#"Helm release "([^"]+)""#)],
    summary: "Helm installed {resource} and recorded it as failed.",
    refine: Some(point_to_cause),
    fixes: &[Advice(
        "inspect",
        "See why it failed, and what is not ready. Mend that, then apply again",
        &[Recipe::Run(HISTORY), Recipe::Run("kubectl get pods,events -n {namespace}")],
    )],
    source: "hashicorp/terraform-provider-helm, helm/resource_helm_release.go",
    examples: &[(HELM, "Warning: Helm release \"app\" was created but has a failed status.")],
    near_misses: &[(HELM, "Warning: Argument is deprecated")],
    ..Cause::NEW
};

fn point_to_cause(context: &Context, warning: &Incident, finding: &mut Finding) {
    let has_error = context
        .failures
        .iter()
        .any(|it| it.is_error() && it.address.zip(warning.address).is_none_or(|(one, other)| one == other));
    finding.detail(if has_error {
        "This warning is only an effect. See the error beside it."
    } else {
        "The cause is in an error that the paste lacks. Most often the release's pods did not become ready in time."
    });
    // Provider 2 has no such title.
    finding.detail(if warning.message.says("Helm release created with warnings") {
        "Provider 3 leaves it out of the state, so the next apply finds its name taken. Import it first. An uninstall \
         deletes each object of the chart, also one that was there before."
    } else {
        "Provider 2 marks it as tainted, so the next plan replaces it. Provider 3 leaves it out of the state."
    });
}

const NEVER_DEPLOYED: Cause = Cause {
    says: &[&["has no deployed releases"]],
    is_distinctive: true,
    captures: &[("name", r#""([^"]+)" has no deployed"#)],
    summary: "Helm cannot upgrade {resource}, because no revision of it ever succeeded, or it is half uninstalled.",
    details: &[
        "A revision that is `uninstalling` can be rolled back to as well. If all have failed, only `helm uninstall` \
         helps, which deletes what the release has made.",
    ],
    fixes: &[Advice(
        "inspect",
        "Read the history. Roll back to a good revision, or uninstall it, then apply",
        &[Recipe::Run(HISTORY)],
    )],
    source: "helm/helm, pkg/storage/driver/driver.go",
    examples: &[(HELM, "UPGRADE FAILED: \"app\" has no deployed releases")],
    near_misses: &[(HELM, "cannot re-use a name that is still in use")],
    ..Cause::NEW
};

const HOOK: Cause = Cause {
    speakers: &[Speaker::Helm, Speaker::Unknown],
    says: &[
        &[
            "failed pre-install",
            "failed post-install",
            "-upgrade hooks failed",
            "-delete hooks failed",
            "BackoffLimitExceeded",
        ],
        &["timed out", "deadline", "Exceeded", " failed"],
    ],
    unless: &["already exists"],
    is_distinctive: true,
    summary: "A hook in the chart of {resource}, usually a Job, failed or did not finish in time. Its pod knows why.",
    candidates: &[
        "its image cannot be pulled, or does not run. Charts often take a `kubectl` image by the cluster's version, \
         whose tag is gone or lacks a shell.",
        "its command fails: it cannot reach a database or the API server, or lacks rights.",
        "its pod is not scheduled or not admitted, or a mesh's sidecar keeps it from ending.",
    ],
    check: Some((
        "kubectl logs -n {namespace} -l job-name --prefix",
        "for what the Jobs printed. If nothing, read their events",
    )),
    fixes: &[Advice(
        "inspect",
        "Find the hook's pod and read its log and events. Mend that, such as by pinning its image in the values, then \
         apply again",
        &[Recipe::Run("kubectl get jobs,pods,events -n {namespace}")],
    )],
    refine: Some(offer_more_time),
    source: "helm/helm, pkg/action/install.go and upgrade.go",
    examples: &[(HELM, "failed pre-install: timed out waiting for the condition")],
    near_misses: &[(HELM, "timed out waiting for the condition")],
    ..Cause::NEW
};

/// A Job that has given up says so in other words.
fn offer_more_time(_: &Context, incident: &Incident, finding: &mut Finding) {
    if incident.message.says_any(&["timed out", "context deadline exceeded"]) {
        let title = "If it is only slow, as when it pulls images or migrates data, raise the release's `timeout`";
        finding.fix("longer-timeout", title, []);
    }
}

const STARTUP_CHECK: Cause = Cause {
    says: &[
        &["startupapicheck"],
        &["post-install", "post-upgrade"],
        &["BackoffLimitExceeded", "timed out", "deadline"],
    ],
    is_distinctive: true,
    summary: "The hook of {resource} waits until the API server can call cert-manager's webhook, and that never \
              worked.",
    candidates: &[
        "the control plane cannot reach the webhook's port, because of a firewall, a security group or the network \
         plugin.",
        "the webhook's pod does not become ready in time, or the CRDs are not installed.",
    ],
    check: Some(("kubectl logs -n {namespace} -l app=startupapicheck", "to see what the API server answers")),
    fixes: &[
        Advice("reach-webhook", "Let the control plane reach the webhook on the nodes, then apply again", &[]),
        Advice(
            "longer-timeout",
            "If it is only slow, raise `startupapicheck.timeout`. For the CRDs, set `crds.enabled`",
            &[],
        ),
    ],
    source: "cert-manager/cert-manager, deploy/charts/cert-manager/values.yaml",
    examples: &[(HELM, "failed post-install: job cert-manager-startupapicheck failed: BackoffLimitExceeded")],
    near_misses: &[(HELM, "failed post-install: job migrate failed: BackoffLimitExceeded")],
    ..Cause::NEW
};

const GONE: Cause = Cause {
    says: &[&["Release name: "], &["does not exist"]],
    is_distinctive: true,
    as_warning: Some(Outcome::NeedsAttention),
    captures: &[("name", r"Release name: (\S+)")],
    summary: "The provider found no release `{name}`, so Terraform plans to install it again.",
    candidates: &[
        "it was uninstalled outside of Terraform.",
        "the provider looks at another cluster, or has no settings yet.",
    ],
    check: Some(("helm list --all --all-namespaces", "on the cluster that you mean")),
    fixes: &[Advice(
        "apply",
        "If it is gone, apply to install it. If it is there, mend the provider's settings first",
        &[],
    )],
    source: "hashicorp/terraform-provider-helm, helm/resource_helm_release.go",
    examples: &[(HELM, "Warning: Release does not exist\nRelease name: app does not exist.")],
    near_misses: &[(HELM, "context \"prod\" does not exist")],
    ..Cause::NEW
};

const PATCH_ORDER: Cause = Cause {
    says: &[&["The order in patch list"]],
    is_distinctive: true,
    summary: "A list that {resource} renders has the same key twice, such as a variable in `env`, so it cannot be \
              patched.",
    fixes: &[Advice("no-duplicates", "Take the second entry out of your values, and out of the live object", &[])],
    source: "kubernetes/apimachinery, pkg/util/strategicpatch/patch.go",
    examples: &[(HELM, "failed to create patch: The order in patch list: [] doesn't match $setElementOrder list")],
    near_misses: &[(HELM, "cannot patch \"a\" with kind Job: field is immutable")],
    ..Cause::NEW
};

fn check(_: &Context, object: &Object) -> Vec<Finding> {
    let Some(status) = object.unfinished_release_status() else { return Vec::new() };
    if status == *"uninstalled" {
        return vec![uninstalled(object)];
    }
    if status == *"uninstalling" {
        return vec![half_uninstalled(object)];
    }
    let summary = format!(
        "The release of {RESOURCE} is {}, so every plan tries the upgrade again until one succeeds.",
        code(&status)
    );
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.blame([Path::parse("status")]);
    if status == *"pending-install" {
        finding
            .detail("While it is pending, Helm refuses an upgrade, and a first install has no revision to go back to.");
    } else if status.starts_with("pending") {
        finding.detail(
            "While it is pending, Helm refuses another upgrade. If no other run is at work, roll it back first.",
        );
    }
    finding.link("an earlier upgrade did not finish");
    finding.link("the plan wants `deployed`");
    finding.cite_at(object.desired.get("status"), format!("status: {status} → deployed"), "left by an earlier run");
    let history = advice::helm("history", &object.identity);
    finding.fix("inspect", "See why the last upgrade failed, fix that, and apply", [history]);
    vec![finding]
}

/// The provider finds the record that is left, and plans an upgrade, which Helm refuses.
fn uninstalled(object: &Object) -> Finding {
    let summary = format!("The release of {RESOURCE} was uninstalled with its history kept, and cannot be upgraded.");
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.blame([Path::parse("status")]);
    finding.cite_at(object.desired.get("status"), "status: uninstalled → deployed", "only its history is left");
    let title = "Its objects are gone already. Delete the history too, and the next apply installs it anew";
    finding.fix("purge-history", title, [advice::helm("uninstall", &object.identity)]);
    finding
}

fn half_uninstalled(object: &Object) -> Finding {
    let summary = format!("An uninstall of {RESOURCE} has not finished, and Helm upgrades no such release.");
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.blame([Path::parse("status")]);
    finding.cite_at(object.desired.get("status"), "status: uninstalling → deployed", "left by an uninstall");
    let title =
        "See what stopped it. Then finish the uninstall, which deletes all that the release made, or roll it back";
    finding.fix("inspect", title, [advice::helm("history", &object.identity)]);
    finding
}

fn error(context: &Context, incident: &Incident) -> Vec<Finding> {
    if !incident.follows_failed_release(context) {
        return Vec::new();
    }
    let summary = format!(
        "The upgrade of {RESOURCE} worked. The provider reports an error because it planned no new revision for a \
         release that had failed."
    );
    let mut finding = incident.finding("new value", summary);
    finding.blame([Path::parse("metadata")]);
    if incident.planned.and_then(Object::unfinished_release_status).is_none() {
        finding.unproven("The paste does not show the release's status, but this provider has no other known cause.");
    }
    finding.check = Some(context.check_with_terraform(&["plan"], "and see that it is clean"));
    finding.fix("plan-again", "Nothing to change: the next plan is clean", [context.terraform(&["plan"])]);
    vec![finding]
}

const ROLLBACK_FAILED: Cause = Cause {
    says: &[&["an error occurred while rolling back the release"]],
    is_general: true,
    summary: "The upgrade of {resource} failed, and so did the rollback that `atomic` asks for. The words after \
              `original upgrade error` are the cause.",
    fixes: &[Advice(
        "inspect",
        "Read the history. Roll back to a good revision by hand, mend the cause, then apply",
        &[Recipe::Run("helm history {name} -n {namespace}")],
    )],
    source: "helm/helm, pkg/action/upgrade.go",
    examples: &[("helm_release", "an error occurred while rolling back the release. original upgrade error: a: b")],
    near_misses: &[("helm_release", "release a failed")],
    ..Cause::NEW
};

const NOT_IN_LAST_REVISION: Cause = Cause {
    says: &[&["with the name \""], &["\" found"]],
    when: Some(|incident| incident.message.capture(pattern!(r"\bno ([A-Z]\w+) with the name")).is_some()),
    captures: &[("kind", r"no (\w+) with the name"), ("object", r#"with the name "([^"]+)""#)],
    unless: &["original upgrade error"],
    is_distinctive: true,
    summary: "The {kind} `{object}` is in the cluster, and not in the revision of {resource} that Helm upgrades \
              from. An upgrade that failed half way usually left it.",
    fixes: &[
        Advice(
            "delete-leftover",
            "If nothing needs it, delete that object and apply again. Helm then creates it anew",
            &[Recipe::Run("kubectl get {kind} {object} -n {namespace} -o yaml")],
        ),
        Advice(
            "cleanup-on-fail",
            "To keep it from coming back, have a failed upgrade remove what it made",
            &[Recipe::Set("cleanup_on_fail", "true")],
        ),
    ],
    source: "helm/helm, pkg/kube/client.go",
    examples: &[(HELM, "no ConfigMap with the name \"a\" found")],
    near_misses: &[("aws_vpc", "no subnet with the name \"a\" found")],
    ..Cause::NEW
};

const KEPT: Cause = Cause {
    says: &[&["kept due to the resource policy"]],
    is_distinctive: true,
    as_warning: Some(Outcome::Fine),
    summary: "Helm uninstalled {resource}, and left the listed objects, which the chart marks with \
              `helm.sh/resource-policy: keep`.",
    details: &[
        "Deleting a CRD deletes every object of its kind, and deleting a claim its data. A release of the same name \
         and namespace takes them over again.",
        "If a namespace then stays `Terminating`, objects of those kinds still have finalizers, and their controller \
         is gone. Delete such objects before the release.",
    ],
    fixes: &[Advice("leave", "Leave them, unless you are sure that nothing needs them", &[])],
    source: "helm/helm, pkg/action/uninstall.go",
    examples: &[(
        HELM,
        "Warning: Helm uninstall returned an information message\nThese resources were kept due to the resource \
         policy: [Secret] a",
    )],
    near_misses: &[(HELM, "Warning: Helm uninstall returned an information message")],
    ..Cause::NEW
};

const DELETE_HOOK: Cause = Cause {
    says: &[&["uninstallation completed with", "Error uninstalling release"], &["job "], &[" failed: "]],
    when: Some(|_| true),
    is_distinctive: true,
    captures: &[("job", r"job (\S+) failed")],
    summary: "A hook in the chart of {resource}, the Job `{job}`, failed while Helm uninstalled it.",
    fixes: &[
        Advice(
            "inspect",
            "Read its log and mend that, then destroy again",
            &[Recipe::Run("kubectl logs job/{job} -n {namespace}")],
        ),
        Advice(
            "no-hooks",
            "If its clean-up is not needed, apply `disable_webhooks = true` first, which skips the chart's hooks",
            &[],
        ),
    ],
    source: "helm/helm, pkg/action/uninstall.go",
    examples: &[(HELM, "uninstallation completed with 1 error(s): job app-post-delete failed: BackoffLimitExceeded")],
    near_misses: &[(HELM, "uninstallation completed with 1 error(s): context deadline exceeded")],
    ..Cause::NEW
};

/// Helm says this before it waits for any object to go, so no finalizer is the cause.
const DELETE_REFUSED: Cause = Cause {
    says: &[&["failed to delete release: "]],
    // With `atomic` this is only the clean-up, and the first error is the one to mend.
    unless: &["original install error"],
    is_distinctive: true,
    captures: &[("name", r"failed to delete release: (\S+)")],
    summary: "Helm could not send the delete for an object of {resource}, and keeps the reason to its debug log.",
    candidates: &[
        "the cluster no longer has the kind or the `apiVersion` of one: its CRD went first, or the cluster was \
         upgraded.",
        "a webhook refuses the delete, or is gone already and cannot be called.",
        "these credentials may not delete one of the objects.",
    ],
    check: Some((
        "helm get manifest {name} -n {namespace}",
        "and pipe that to `kubectl delete --dry-run=server -f -` for the same namespace. It deletes nothing, and gives \
         the reason",
    )),
    fixes: &[
        Advice(
            "restore-kind",
            "If a kind is missing, put its CRD back and destroy again. Give the release a `depends_on` for what brings \
             the CRD, so that it goes first. For a withdrawn `apiVersion`, use the `helm mapkubeapis` plugin",
            &[],
        ),
        Advice("inspect", "Otherwise mend the webhook or the rights that the reason names", &[]),
    ],
    source: "helm/helm, pkg/action/uninstall.go",
    examples: &[
        ("", "failed to delete release: app"),
        ("", "Error uninstalling release\nUnable to uninstall Helm release app: failed to delete release: app"),
    ],
    near_misses: &[
        (HELM, "uninstallation completed with 1 error(s): context deadline exceeded"),
        (HELM, "original install error: context deadline exceeded: failed to delete release: app"),
    ],
    ..Cause::NEW
};
