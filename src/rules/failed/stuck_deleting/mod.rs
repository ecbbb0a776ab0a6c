//! An object with a finalizer stays until its controller has cleaned up. Terraform waits for that, and gives up.
//!
//! Source: the Kubernetes documentation of finalizers.

mod uninstall;

use crate::object::Loss;
use crate::plan::{Activity, Operation};
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    causes: &Cause::list([
        STATED,
        STATED_BY_HELM,
        STATED_BY_PROVIDER,
        STILL_BOUND,
        TIMED_OUT,
        STILL_THERE,
        IN_USE,
        DELETED_TWICE,
        NAMESPACE_GOES,
        uninstall::UNINSTALL_TIMED_OUT,
        CRD_GOES,
        uninstall::HOOK_TIMED_OUT,
        uninstall::HOOK_LEFT_OVER,
    ]),
    ..rule!("stuck-deleting", Scope::Kubernetes)
};

const STATED: Cause = Cause {
    says: &[&[
        "Timed out when waiting for resource",
        "object is being deleted",
        "because it is being terminated",
        "last state: 'Terminating'",
        "still exists",
        "waiting for deletion",
    ]],
    unless: &[
        "Unauthorized",
        "provide credentials",
        "not found",
        "Failed to purge",
        "This statement declares",
        "failed to delete release",
    ],
    // "Timed out" and the like come with each of these, and must not win.
    when: Some(|incident| !incident.is_structured() && incident.speaker != Speaker::Transport),
    summary: "A delete that {resource} waits for has not finished, most likely because a finalizer holds it.",
    chain: &["a finalizer is not cleared", "the object stays in `Terminating`"],
    refine: Some(advise),
    source: "hashicorp/terraform-provider-kubernetes, manifest/provider/apply.go",
    examples: &[
        ("kubernetes_manifest", r#"Timed out when waiting for resource "w" to be deleted"#),
        ("kubernetes_namespace", r#"object is being deleted: namespaces "a" already exists"#),
    ],
    near_misses: &[("aws_vpc", "waiting for deletion: the VPC still exists")],
    ..Cause::NEW
};

const TIMED_OUT: Cause = Cause {
    says: &[&["context deadline exceeded", "timed out waiting", "timeout while waiting"]],
    when: Some(|incident| {
        let was_held_up = matches!(incident.statement, Statement::WebhookDown(_));
        let was_accepted = incident.speaker != Speaker::Transport && !was_held_up;
        incident.activity() == Some(Activity::Destroying) && was_accepted
    }),
    examples: &[("kubernetes_namespace destroying", "context deadline exceeded")],
    near_misses: &[
        ("kubernetes_namespace", "context deadline exceeded"),
        ("aws_vpc destroying", "context deadline exceeded"),
        ("kubernetes_secret destroying", "failed calling webhook \"a.test\": context deadline exceeded"),
    ],
    ..STATED
};

fn cite_delete(delete: &Operation, finding: &mut Finding) {
    finding.cite(delete.line, format!("{}: destroying", delete.address), "never completes");
}

fn advise(_: &Context, incident: &Incident, finding: &mut Finding) {
    if let Some(operation) = incident.operation.filter(|operation| operation.activity == Activity::Destroying) {
        cite_delete(operation, finding);
    }
    if incident.identity().is_kind("Namespace") {
        finding.detail(
            "A namespace waits for everything in it, also what Terraform does not manage. Its `status.conditions` name \
             what is left, which must go first.",
        );
    }
    finding.unproven("A slow clean-up, such as that of a load balancer, looks the same.");
    finding.check = Some(Check::run(incident.kubectl_get(), "and read `metadata.finalizers` and `status`"));
    let title = "See which finalizer is left, and get its controller running so that it can clean up";
    finding.fix("inspect", title, [Edit::run(incident.kubectl_get())]);
    if matches!(incident.family, Some(Family::Typed | Family::Manifest)) {
        let title = "If it goes by itself a little later, raise `delete` in a `timeouts` block. Apply that before the \
                     destroy, which reads it from the state";
        finding.fix("longer-timeout", title, []);
    }
    let loss = Loss::Described("the object without its clean-up, which can leave cloud resources behind");
    finding.destructive_fix(
        "remove-finalizer",
        loss,
        "If that controller is gone for good, remove the finalizer by hand",
        [],
    );
}

const STILL_THERE: Cause = Cause {
    says: &[&["object is being deleted: "], &["already exists"]],
    when: Some(|incident| incident.family.is_none()),
    is_distinctive: true,
    summary: "The old object is still being deleted, so the new one cannot take its name yet.",
    refine: Some(advise),
    fixes: &[Advice("apply-again", "Apply again once it is gone. If it stays, a finalizer holds it", &[])],
    source: "kubernetes/apiserver, pkg/registry/generic/registry/store.go",
    examples: &[("", "object is being deleted: services \"a\" already exists")],
    near_misses: &[("kubernetes_namespace", "object is being deleted: namespaces \"a\" already exists")],
    ..Cause::NEW
};

const STATED_BY_HELM: Cause = Cause {
    says: &[&["status: Terminating"], &["Resource scheduled for deletion"]],
    is_distinctive: true,
    examples: &[("", "resource Topic/a/b still exists. status: Terminating, message: Resource scheduled for deletion")],
    ..STATED
};

const STATED_BY_PROVIDER: Cause = Cause {
    says: &[&["Ingress (", "Service (", "Deployment (", "Namespace ("], &[") still exists"]],
    when: Some(|incident| incident.family.is_none()),
    is_distinctive: true,
    examples: &[("", "Ingress (a/b) still exists")],
    ..STATED
};

const STILL_BOUND: Cause = Cause {
    says: &[&["Persistent volume "], &["still exists"]],
    unless: &["finalizers: ["],
    examples: &[("", "Persistent volume a still exists (Bound)")],
    near_misses: &[("", "Persistent volume a is not ready")],
    ..IN_USE
};

const IN_USE: Cause = Cause {
    says: &[&["kubernetes.io/pvc-protection", "kubernetes.io/pv-protection"]],
    when: Some(|incident| incident.statement.field_errors().is_empty()),
    is_distinctive: true,
    summary: "Something still uses {resource}. Kubernetes keeps a claim for as long as a pod mounts it, and a \
              volume for as long as its claim exists.",
    check: Some(("kubectl describe pvc {name} -n {namespace}", "and read `Used By`")),
    fixes: &[Advice(
        "order-after-object",
        "Delete or scale down what uses it, finished Jobs too. Have that refer to this resource, so that it \
         goes first",
        &[],
    )],
    source: "kubernetes/kubernetes, pkg/controller/volume/pvcprotection",
    examples: &[("", "Persistent volume claim a still exists with finalizers: [kubernetes.io/pvc-protection]")],
    near_misses: &[
        ("kubernetes_service", "a still exists with finalizers: [example.com/a]"),
        ("helm_release", "Job.batch \"a\" is invalid: spec.a: Invalid value: \"kubernetes.io/pv-protection\": no"),
    ],
    ..Cause::NEW
};

const DELETED_TWICE: Cause = Cause {
    says: &[&["is ensuring all content is removed from this namespace"]],
    is_distinctive: true,
    captures: &[("namespace", r#"on namespaces "([^"]+)""#)],
    summary: "The namespace `{namespace}` is being deleted already, and something in it has not gone yet. Older \
              clusters refuse a second delete.",
    check: Some(("kubectl get namespace {namespace} -o yaml", "and read in `status` what is left")),
    fixes: &[Advice(
        "apply-again",
        "Run it again once the namespace is gone. If it stays, get the controller of what is left running, so \
         that it can clean up",
        &[],
    )],
    source: "kubernetes/kubernetes, pkg/registry/core/namespace/storage/storage.go",
    examples: &[(
        "",
        "Operation cannot be fulfilled on namespaces \"a\": The system is ensuring all content is removed from \
         this namespace.",
    )],
    near_misses: &[("", "Operation cannot be fulfilled on namespaces \"a\": the object has been modified")],
    ..Cause::NEW
};

const NAMESPACE_GOES: Cause = Cause {
    says: &[&["unable to create new content in namespace"], &["because it is being terminated"]],
    when: Some(|_| true),
    is_distinctive: true,
    captures: &[("namespace", r"in namespace (\S+)")],
    summary: "The namespace `{namespace}` is being deleted, so {resource} cannot be made in it.",
    check: Some(("kubectl get namespace {namespace} -o yaml", "and read in `status` what is left in it")),
    fixes: &[Advice(
        "apply-again",
        "Apply again once it is gone, and make it anew. If it stays, a finalizer holds something in it: get \
         that controller running",
        &[],
    )],
    source: "kubernetes/apiserver, pkg/admission/plugin/namespace/lifecycle/admission.go",
    examples: &[(
        "kubernetes_secret",
        "secrets \"a\" is forbidden: unable to create new content in namespace b because it is being terminated",
    )],
    near_misses: &[("kubernetes_secret", "secrets \"a\" is forbidden: exceeded quota: b")],
    ..Cause::NEW
};

const CRD_GOES: Cause = Cause {
    says: &[&["not allowed while custom resource definition is terminating"]],
    is_distinctive: true,
    summary: "The CRD behind {resource} is being deleted, with all its objects, so no new one can be made.",
    check: Some(("kubectl get {kind} --all-namespaces", "to see which objects are left")),
    fixes: &[Advice(
        "apply-again",
        "Install the CRD anew once it is gone. If it stays, a finalizer holds one of its objects: get that \
         controller running",
        &[],
    )],
    source: "kubernetes/apiextensions-apiserver, pkg/apiserver/customresource_handler.go",
    examples: &[("kubectl_manifest", "create not allowed while custom resource definition is terminating")],
    near_misses: &[("kubectl_manifest", "create not allowed")],
    ..Cause::NEW
};
