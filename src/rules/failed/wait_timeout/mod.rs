//! The providers wait for a rollout, a condition or a release to become ready. Their error says only that it did not.
//!
//! Source: `manifest/provider/waiter.go` and `kubernetes/resource_kubernetes_deployment_v1.go` in
//! hashicorp/terraform-provider-kubernetes.

mod volumes;

use crate::failure::Failure;
use crate::plan::Activity;
use crate::provider::{manifest, typed};
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    on_run: Some(still_waiting),
    causes: &Cause::list([
        NOT_READY,
        JOB,
        volumes::CLAIM,
        volumes::CLAIM_OF_OTHER_SIZE,
        volumes::CLAIM_NOT_PROVISIONED,
        LOAD_BALANCER,
        TOKEN,
        POD,
        WATCH_ENDED,
        UNSIGNED,
        CONDITION,
        JOB_FAILED,
        JOB_OF_CHART_FAILED,
        QUOTA_NOT_TAKEN,
    ]),
    ..rule!("wait-timeout", Scope::Kubernetes)
};

const ROLLED_BACK: &str = "due to atomic being set";
const EVENTS: &str = "kubectl get pods,events -n {namespace}";

const NOT_READY: Cause = Cause {
    speakers: &[Speaker::Provider, Speaker::Helm, Speaker::Unknown],
    says: &[&[
        "context deadline exceeded",
        "timed out waiting for the condition",
        "timed out waiting",
        "Timed out",
        "Operation timed out",
        "Error waiting for operation",
        "timeout while waiting",
        "Waiting for rollout to",
        "exceeded its progress deadline",
        "is not finished rolling out",
        "waiting for rollout to",
        "failed to rollout",
        "failed to wait for",
        "replicas of \"",
        "would exceed context deadline",
    ]],
    // The server or the provider gave up on one request, and waited for no object.
    unless: &["request did not complete within", "cannot get OpenAPI foundry", "reading response body"],
    summary: "Terraform gave up waiting for {resource} to become ready. This error does not say what holds it up.",
    check: Some((EVENTS, "to see what is not ready")),
    fixes: &[
        Advice(
            "inspect",
            "See what is not ready: an image that cannot be pulled, a container that crashes or fails its probe, a pod \
             that fits no node or is never made",
            &[Recipe::Run(EVENTS)],
        ),
        Advice("longer-timeout", "Only if it does become ready a little later, raise the timeout", &[]),
    ],
    refine: Some(add_notes),
    source: "hashicorp/terraform-provider-kubernetes, manifest/provider/waiter.go",
    examples: &[("helm_release", "context deadline exceeded"), ("", "timed out waiting for the condition")],
    near_misses: &[
        ("aws_instance", "creating EC2 Instance: context deadline exceeded"),
        ("", "waiting for RDS DB Instance create: timeout while waiting for state to become 'available'"),
        ("helm_release", "could not download chart: context deadline exceeded"),
    ],
    ..Cause::NEW
};

const READ_JOB: Advice = Advice(
    "inspect",
    "Read why it does not complete",
    &[Recipe::Run("kubectl describe job {name} -n {namespace}"), Recipe::Run("kubectl logs job/{name} -n {namespace}")],
);

const JOB: Cause = Cause {
    says: &[&["job: "], &["is not in complete state", "is not in: Complete"]],
    is_distinctive: true,
    summary: "The Job `{name}` was still running, or still failing, when Terraform stopped waiting. Its pods know why.",
    fixes: &[
        READ_JOB,
        Advice(
            "longer-timeout",
            "If it is only slow, raise `create` in `timeouts`, or set `wait_for_completion = false`",
            &[],
        ),
    ],
    refine: Some(keep_late_job),
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/resource_kubernetes_job_v1.go",
    examples: &[("kubernetes_job", "job: shop/seed is not in complete state")],
    near_misses: &[("aws_batch_job", "job: seed is in failed state")],
    ..Cause::NEW
};

const TOKEN: Cause = Cause {
    says: &[&["context deadline exceeded", "to create service account token"]],
    when: Some(|incident| {
        let is_secret = incident.resource_type().trim_end_matches("_v1") == "kubernetes_secret";
        is_secret && incident.speaker != Speaker::Transport && incident.activity() != Some(Activity::Destroying)
    }),
    summary: "Terraform gave up on {resource}. A Secret has only one thing to wait for: a service account's token.",
    candidates: &[
        "the account that its annotation names does not exist in that namespace, or not yet.",
        "it is no such Secret, and the cluster answered too slowly.",
    ],
    check: Some(("kubectl get serviceaccounts -n {namespace}", "and look for that account")),
    fixes: &[Advice("order-after-account", "Create the account, and take its name from its resource", &[])],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/resource_kubernetes_secret_v1.go",
    examples: &[("kubernetes_secret_v1", "client rate limiter Wait returned an error: context deadline exceeded")],
    near_misses: &[("kubernetes_secret_v1 destroying", "context deadline exceeded")],
    ..Cause::NEW
};

const LOAD_BALANCER: Cause = Cause {
    says: &[&[
        "Load Balancer is not ready yet",
        "to assign IP/hostname for a load balancer",
        "context deadline exceeded",
    ]],
    when: Some(|incident| {
        let is_exposed =
            ["kubernetes_service", "kubernetes_ingress"].contains(&incident.resource_type().trim_end_matches("_v1"));
        let waits = is_exposed || !incident.message.says("deadline");
        waits && incident.speaker != Speaker::Transport && incident.activity() != Some(Activity::Destroying)
    }),
    is_distinctive: true,
    summary: "No controller gave {resource} the address of a load balancer before Terraform stopped waiting.",
    candidates: &[
        "the controller cannot make one, for lack of permissions, subnets or quota.",
        "the cluster has no controller for it, or its class names none.",
    ],
    check: Some((
        "kubectl describe {kind} {name} -n {namespace}",
        "and read the events. If there are none, no controller serves it",
    )),
    fixes: &[Advice(
        "no-wait",
        "Mend what the events say. If no address is expected, do not wait",
        &[Recipe::Set("wait_for_load_balancer", "false")],
    )],
    refine: Some(keep_with_no_wait),
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/resource_kubernetes_service_v1.go",
    examples: &[
        ("kubernetes_ingress_v1", "Load Balancer is not ready yet"),
        ("kubernetes_service", "context deadline exceeded"),
    ],
    near_misses: &[("kubernetes_service_account", "context deadline exceeded")],
    ..Cause::NEW
};

const POD: Cause = Cause {
    says: &[&["unexpected state '"], &["wanted target 'Running'"]],
    is_distinctive: true,
    summary: "The provider waits for the pod of {resource} to run, and it failed or finished first.",
    fixes: &[Advice(
        "inspect",
        "Read its log. A pod that is meant to finish belongs in a Job, or needs `target_state`",
        &[Recipe::Run("kubectl logs {name} -n {namespace}")],
    )],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/resource_kubernetes_pod_v1.go",
    examples: &[("kubernetes_pod", "unexpected state 'Failed', wanted target 'Running'")],
    near_misses: &[("aws_instance", "unexpected state 'Failed', wanted target 'Running'")],
    ..Cause::NEW
};

const WATCH_ENDED: Cause = Cause {
    says: &[&[
        "watch channel closed before",
        "watch closed before",
        "could not cast to ",
        "could not cast resource to",
    ]],
    scope: Scope::KUBECTL,
    summary: "The provider's watch on {resource} was cut off while it waited. That says nothing about the object \
              itself.",
    details: &[
        "The API server, and a load balancer before it, end a watch that lasts long. So the object was slow to get \
         there.",
    ],
    fixes: &[Advice(
        "inspect",
        "See whether it got there, and what holds it up if not. Then apply again",
        &[Recipe::Run(EVENTS)],
    )],
    source: "alekc/terraform-provider-kubectl, kubernetes/",
    examples: &[("kubectl_manifest", "a watch channel closed before Deployment rollout completed")],
    near_misses: &[("kubernetes_pod", "could not cast to string")],
    ..Cause::NEW
};

const UNSIGNED: Cause = Cause {
    says: &[&["state to become 'Issued'", "Waiting for certificate to be issued"]],
    is_distinctive: true,
    summary: "No signer issued a certificate for {resource} before Terraform stopped waiting.",
    candidates: &[
        "the cluster does not sign for that `signer_name`. EKS signs no client certificates.",
        "the request was not approved, or its `usages` are not those that the signer allows.",
    ],
    check: Some(("kubectl describe csr {name}", "to see whether it is approved, and what the signer says")),
    fixes: &[Advice(
        "other-signer",
        "Use a signer that the cluster has, with its usages. For a user's login, use the cloud's own accounts \
         or a token",
        &[],
    )],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/resource_kubernetes_certificate_signing_request_v1.go",
    examples: &[(
        "kubernetes_certificate_signing_request_v1",
        "timeout while waiting for state to become 'Issued' (last state: 'Approved')",
    )],
    near_misses: &[("aws_acm_certificate_validation", "timeout while waiting for state to become 'ISSUED'")],
    ..Cause::NEW
};

const CONDITION: Cause = Cause {
    says: &[&["timed out waiting on conditions", "timed out waiting on field matchers"]],
    is_distinctive: true,
    summary: "{resource} was written, and did not reach the state in its `wait` block before the timeout.",
    candidates: &[
        "its controller cannot make it ready, or is not running. Then `status` says why, or is missing.",
        "the `wait` block names a condition, a field or a value that this kind never has.",
    ],
    check: Some(("kubectl describe {kind} {name} -n {namespace}", "and compare its `status` with the `wait` block")),
    fixes: &[
        Advice("inspect", "Mend what its status and events say, or wait for what it really reports", &[]),
        Advice("longer-timeout", "Only if it does get there a little later, raise the timeout", &[]),
    ],
    refine: Some(add_notes),
    source: "hashicorp/terraform-provider-kubernetes, manifest/provider/waiter.go",
    examples: &[
        ("kubernetes_manifest", "Operation timed out\ntimed out waiting on conditions"),
        ("kubernetes_manifest", "Operation timed out\ntimed out waiting on field matchers"),
    ],
    near_misses: &[("helm_release", "timed out waiting for the condition")],
    ..Cause::NEW
};

const JOB_FAILED: Cause = Cause {
    says: &[&["job: "], &["is in failed state"]],
    summary: "The Job `{name}` failed: its pods ran out of tries, or it passed its deadline.",
    fixes: &[READ_JOB],
    refine: None,
    examples: &[("kubernetes_job", "job: shop/seed is in failed state")],
    ..JOB
};

/// The steps that keep an object whose create timed out, and which the next plan would replace.
fn keep_created(context: &Context, incident: &Incident, finding: &mut Finding) -> Vec<Edit> {
    let (address, version) = (incident.address(), context.version(manifest::PROVIDER));
    let has_identity = typed::has_identity(incident.resource_type());
    if has_identity && version.is_within(typed::LOSES_IDENTITY) {
        // That fails the next plan even after `untaint`. A state that is written anew has neither fault.
        return context.import_again(&address, &incident.import_id()).into();
    }
    if has_identity && version.may_be(typed::LOSES_IDENTITY) {
        finding.detail(
            "After this, provider 2.38.0 to 3.2.0 fail with `Unexpected Identity Change`, even once it is untainted. \
             With those, run `state rm` and `import` in place of `untaint`.",
        );
    }
    vec![context.terraform(&["untaint", &address.text])]
}

fn keep_late_job(context: &Context, incident: &Incident, finding: &mut Finding) {
    if incident.may_be_create() {
        let title = "If it completes after all, keep it. Otherwise the next apply deletes it and runs it again";
        let edits = keep_created(context, incident, finding);
        finding.fix("untaint", title, edits);
    }
}

fn keep_with_no_wait(context: &Context, incident: &Incident, finding: &mut Finding) {
    if !incident.may_be_create() {
        return;
    }
    finding
        .detail("A create that timed out is marked as tainted, so the next apply would delete it and make a new one.");
    let edits = keep_created(context, incident, finding);
    if let Some(fix) = finding.fixes.iter_mut().find(|fix| fix.id == "no-wait") {
        fix.title += ", and keep the one that was made";
        fix.edits.extend(edits);
    }
}

fn add_notes(context: &Context, incident: &Incident, finding: &mut Finding) {
    let is_other_cause =
        |it: &&Failure| it.is_error() && it.speaker == Speaker::ApiServer && it.address != incident.failure.address;
    if let Some(address) = context.failures.iter().filter(is_other_cause).find_map(|it| it.address) {
        finding.detail(format!(
            "The server refused {} in the same run. If the pods need that, mend it first.",
            code(address)
        ));
    }
    if incident.message.says(": 0 out of ") {
        finding.detail("No new pod was made. The events of the ReplicaSet say why: a missing service account, a quota or a policy.");
    }
    if incident.is_from(Family::Helm) {
        finding.detail(
            "Helm also waits for each load balancer's address and each claim: `kubectl get services,pvc` shows those.",
        );
        finding.detail(
            "Helm runs a chart's `post-install` hook only after this wait. If the pods need that hook, set \
             `wait = false`, and turn `atomic` off, which always waits.",
        );
    }
    if incident.message.says("on field matchers") {
        let title = "If a path leads into a map, such as `labels` or `data`, write the key in brackets: \
                     `\"data[\\\"key\\\"]\"`. With a dot it never matches";
        finding.fix("brackets", title, []);
    }
    if incident.message.says("progress deadline") {
        finding.retitle_fix(
            "longer-timeout",
            "Only if it does become ready later, raise the Deployment's `progress_deadline_seconds`, and then \
             the timeout",
        );
    }
    // Only the error of a delete lacks the lines that name its resource.
    let is_rollout = incident.message.says_any(&["rollout", "progress deadline", "failed to fetch resource"]);
    let is_unplaced = incident.address.is_none() && incident.activity().is_none() && !incident.diagnostic.has_location;
    if !is_rollout && is_unplaced {
        finding.detail(
            "If Terraform itself printed no line below it that names a resource, it was likely a delete, most often of \
             a namespace. Then a finalizer holds the object or something in it: `kubectl get namespaces` shows which \
             is `Terminating`.",
        );
    }
    offer_to_keep_failed(incident, finding);
    // After these the state has nothing of it to taint.
    let is_unsaved = incident.message.says_any(&[ROLLED_BACK, "Error waiting for operation"]);
    if incident.may_be_create() && !is_unsaved {
        finding
            .detail("If this was a create, the object may be marked as tainted, and the next plan then replaces it.");
    }
}

fn offer_to_keep_failed(incident: &Incident, finding: &mut Finding) {
    if incident.message.says(ROLLED_BACK) {
        let title = "`atomic` has taken those pods away, and only their events are left. To see them, turn it off once";
        finding.fix("keep-failed", title, [Edit::set_argument(incident.address(), "atomic", "false")]);
    }
}

/// An apply that hangs is stopped, or is pasted before it fails.
fn still_waiting(context: &Context) -> Option<Finding> {
    let run = context.run;
    let is_ours = |address: &Address| Family::of(&address.resource_type) != Family::Other;
    let waiting = run.log.operations().filter(|it| it.is_waiting && is_ours(&it.address));
    let has_own_error = context.failures.iter().any(|it| it.is_error() && !it.is_interruption());
    let last = waiting.max_by_key(|it| it.line).filter(|_| !has_own_error && !run.log.is_complete)?;
    let summary = match run.has_errors() {
        true => format!("The run was stopped while Terraform still waited for {}.", code(&last.address)),
        false => format!("The paste ends while Terraform still waits for {}.", code(&last.address)),
    };
    let mut finding = Finding::new(Outcome::Fine, summary);
    finding.cite(last.line, format!("{}: still going on", last.address), "not finished");
    finding.undecided("It may only be slow. If not, the error that follows the timeout says more.");
    let cause = if last.activity == Activity::Destroying {
        "a finalizer holds it or something in it, and its controller is gone or failing; or a pod still uses its \
         volume."
    } else {
        "it does not become ready: a pod does not start, a hook or a Job does not finish, a claim is not bound, or no \
         load balancer is made."
    };
    let causes = [cause, "the cluster does not answer, or refuses the request, and the provider tries again."];
    let check = Check::run(["kubectl", "get", "pods,events", "--all-namespaces"], "to see what it waits for");
    finding.several_causes(causes, check);
    finding.fix("inspect", "Describe the object with `kubectl` while Terraform waits, and mend what holds it up", []);
    if Family::of(&last.address.resource_type) == Family::Kubectl && last.activity != Activity::Destroying {
        let title = "If it is not there, see why the server refuses it. The provider retries in silence, as often as \
                     `apply_retry_count` says";
        finding.fix("dry-run", title, [Edit::run(["kubectl", "apply", "--dry-run=server", "-f", "MANIFEST"])]);
    }
    Some(finding)
}

const JOB_OF_CHART_FAILED: Cause = Cause {
    says: &[&["job is failed: "]],
    captures: &[("name", r"is failed: [\w-]+/([\w.-]+)"), ("namespace", r"is failed: ([\w-]+)/")],
    summary: "The Job `{name}` in the chart of {resource} ran out of tries, and `wait_for_jobs` makes that fail the \
              release.",
    fixes: &[Advice("inspect", "Read why it fails", &[Recipe::Run("kubectl logs job/{name} -n {namespace}")])],
    refine: Some(|_, incident, finding| offer_to_keep_failed(incident, finding)),
    source: "helm/helm, pkg/kube/ready.go",
    examples: &[("helm_release", "job is failed: shop/seed")],
    near_misses: &[("aws_batch_job", "job is failed: seed")],
    ..Cause::NEW
};

const QUOTA_NOT_TAKEN: Cause = Cause {
    says: &[&["Quotas don't match after "]],
    is_distinctive: true,
    summary: "{resource} was written, and its `status` did not show the same limits before Terraform stopped \
              waiting.",
    fixes: &[Advice(
        "inspect",
        "Compare `spec.hard` with `status.hard`. If the status is empty, the controller manager is behind or \
         not running",
        &[Recipe::Run("kubectl get resourcequota {name} -n {namespace} -o yaml")],
    )],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/resource_kubernetes_resource_quota_v1.go",
    examples: &[("kubernetes_resource_quota", "Quotas don't match after creation.")],
    near_misses: &[("aws_vpc", "Quotas don't match")],
    ..Cause::NEW
};
