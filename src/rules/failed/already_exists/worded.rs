//! The taken names that a message alone explains: those in a chart, and those that a cluster comes with.
//!
//! Source: as named in each entry.

use super::refused::notice_race;
use crate::provider::{helm, typed};
use crate::rules::prelude::*;

const ADOPT: Advice = Advice(
    "adopt",
    "If the release should take it over, give it the label `app.kubernetes.io/managed-by: Helm` and the annotations \
     `meta.helm.sh/release-name` and `meta.helm.sh/release-namespace`",
    &[],
);

pub(super) const IN_CHART: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["cannot be imported into the current release", "a resource that already exists"]],
    // Helm puts the same words before any error of its search for such objects.
    unless: &["object is being deleted", "current value is", "could not get information about"],
    when: Some(|incident| incident.is_from(Family::Helm) && matches!(incident.statement, Statement::Other)),
    is_distinctive: true,
    summary: "The chart of {resource} has an object that is in the cluster already, and belongs to no release or to \
              another.",
    fixes: &[ADOPT],
    refine: Some(offer_to_take_over),
    source: "helm/helm, pkg/action/validate.go",
    examples: &[("", r#"Secret "a" in namespace "b" exists and cannot be imported into the current release"#)],
    near_misses: &[("kubernetes_secret", r#"secrets "admin" already exists"#)],
    ..Cause::NEW
};

fn offer_to_take_over(context: &Context, incident: &Incident, finding: &mut Finding) {
    let version = context.version(helm::PROVIDER);
    let upgrade =
        version.may_be_before(helm::TAKES_OWNERSHIP).then(|| context.require("hashicorp/helm", helm::TAKES_OWNERSHIP));
    let edits = upgrade.into_iter().flatten().chain([Edit::set_argument(incident.address(), "take_ownership", "true")]);
    let title = "Or let the release take over every such object, with `take_ownership`. That takes them from other \
                 releases too, and the error names only the first";
    finding.fix("take-ownership", title, edits);
    finding.detail(
        "An uninstall deletes all that the release took over. With `atomic`, so does a first install that fails, so \
         turn that off for it.",
    );
    finding.fix("leave-out", "If something else should keep it, turn it off in the chart's values", []);
    warn_of_wide_switch(context, incident, finding);
    let is_made_beside = |it: &Address| {
        let kind = typed::kind_of(&it.resource_type).filter(|_| Family::of(&it.resource_type) == Family::Typed);
        kind.is_some_and(|kind| incident.message.says(&format!("{kind} \"")))
    };
    let mut others =
        context.run.log.operations().map(|it| &it.address).chain(context.run.changes.iter().flat_map(|it| &it.address));
    if let Some(address) = others.find(|it| is_made_beside(it)) {
        finding.detail(format!(
            "This run also has {}. If that is the object, it must not get a second owner.",
            code(address)
        ));
        finding.put_fix_first("leave-out");
    }
}

fn warn_of_wide_switch(_: &Context, incident: &Incident, finding: &mut Finding) {
    for fix in finding.fixes.iter_mut().filter(|fix| fix.id == "leave-out" && incident.may_be_upgrade()) {
        fix.title += ". In an upgrade, Helm deletes all else behind the same switch, such as other CRDs. First annotate \
                      those with `helm.sh/resource-policy=keep`";
    }
}

/// Helm 3 looks for each object before it installs, and says `cannot be imported` of one that it finds.
pub(super) const MADE_MEANWHILE: Cause = Cause {
    says: &[&["already exists"]],
    unless: &["object is being deleted", "current value is", "cannot be imported", "a resource that already exists"],
    summary: "Helm could not create an object of {resource}, because its name was taken by then.",
    candidates: &[
        "the object is left over: from a hook, which Helm does not track, or from an install that failed.",
        "the chart renders it twice, as when two subcharts have it.",
        "a controller or another release made it at the same time.",
    ],
    check: Some((
        "helm template {name} {chart}",
        "with your values: see whether the object is a hook, or is there twice",
    )),
    fixes: &[
        Advice(
            "clear",
            "If it is left over, it must go before the next apply. For a hook, set `helm.sh/hook-delete-policy` to \
             `before-hook-creation`",
            &[],
        ),
        Advice("leave-out", "Otherwise turn one of the two off in the chart's values, or give it another name", &[]),
        ADOPT,
    ],
    refine: Some(notice_repeats),
    source: "helm/helm, pkg/action/install.go and hooks.go",
    examples: &[("helm_release", r#"failed to create resource: secrets "admin" already exists"#)],
    ..IN_CHART
};

fn notice_repeats(context: &Context, incident: &Incident, finding: &mut Finding) {
    warn_of_wide_switch(context, incident, finding);
    if incident.message.repeats_an_item() {
        finding.detail("The error names the same object again and again, so the chart does render it several times.");
    }
}

pub(super) const IN_OTHER_RELEASE: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["invalid ownership metadata"], &["current value is"]],
    is_distinctive: true,
    captures: &[("owner", r#"current value is "([^"]*)""#)],
    summary: "The chart of {resource} has an object that is marked as belonging to `{owner}`: another release, the \
              same in another namespace, or another tool.",
    details: &["A cluster-wide object exists only once, and CRDs often outlive their release."],
    fixes: &[
        Advice(
            "leave-out",
            "If `{owner}` is in use, turn the object off in this chart's values, or give it another name",
            &[],
        ),
        Advice(
            "adopt",
            "If it is left over, set its `meta.helm.sh/` annotations to this release's name and namespace",
            &[],
        ),
    ],
    refine: Some(warn_of_wide_switch),
    source: "helm/helm, pkg/action/validate.go",
    examples: &[("helm_release", r#"invalid ownership metadata; key "a" must equal "b": current value is "c""#)],
    near_misses: &[("helm_release", r#"invalid ownership metadata; missing key "app.kubernetes.io/managed-by""#)],
    ..Cause::NEW
};

pub(super) const AWS_AUTH: Cause = Cause {
    says: &[&["configmaps \"aws-auth\" already exists"]],
    when: Some(|incident| incident.clashes_with_old_object().is_none()),
    is_distinctive: true,
    summary: "The cluster has an `aws-auth` ConfigMap already, and {resource} tries to create it.",
    candidates: &[
        "EKS made it, with the first managed node group or Fargate profile.",
        "the provider has no settings of its own, and talks to the cluster of your current kubeconfig.",
        "a module's switch or upgrade gave it another address.",
    ],
    check: Some((
        "{terraform} state list",
        "to see whether another address has it. If none does, `kubectl get configmap aws-auth -n kube-system` shows \
         whether the cluster that you meant has one",
    )),
    fixes: &[
        Advice(
            "configure",
            "Check first that it is this cluster. If not, give the provider this cluster's `host` and credentials",
            &[],
        ),
        Advice(
            "patch-it",
            "If it is, use EKS access entries, or manage only its data, with `kubernetes_config_map_v1_data` and \
             `force = true`",
            &[],
        ),
        Advice(
            "moved",
            "If the state has it at another address, move it. The destroy of that address would delete it",
            &[Recipe::Run("{terraform} state mv OLD_ADDRESS {address}")],
        ),
        Advice(
            "import",
            "Only if it does not, import it",
            &[Recipe::Run("{terraform} import {address} kube-system/aws-auth")],
        ),
    ],
    details: &[
        "Your `mapRoles` takes the place of the one that is there. Copy the roles of the nodes into it first, or they \
         drop out of the cluster.",
    ],
    refine: Some(notice_race),
    source: "the EKS documentation, on the aws-auth ConfigMap",
    examples: &[("kubernetes_config_map", "configmaps \"aws-auth\" already exists")],
    near_misses: &[("kubernetes_config_map", "configmaps \"auth\" already exists")],
    ..Cause::NEW
};

pub(super) const ADOPT_ACCOUNT: &str = "Use `kubernetes_default_service_account_v1`, which takes over the one that is \
    there. Write all that it has into that, such as its annotations and pull secrets, or a later apply removes them";
pub(super) const USE_NAMESPACE: &str = "Take the resource out, and use the name as it is. To label or annotate the \
    namespace, use `kubernetes_labels` or `kubernetes_annotations`";

pub(super) const DEFAULT_ACCOUNT: Cause = Cause {
    says: &[&["serviceaccounts \"default\" already exists"]],
    when: Some(|incident| !incident.is_from(Family::Helm)),
    is_distinctive: true,
    summary: "Kubernetes makes the service account `default` in each namespace, and {resource} tries to create it.",
    fixes: &[Advice("adopt", ADOPT_ACCOUNT, &[])],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/resource_kubernetes_default_service_account_v1.go",
    examples: &[("kubernetes_service_account", "serviceaccounts \"default\" already exists")],
    near_misses: &[("kubernetes_service_account", "serviceaccounts \"ci\" already exists")],
    ..Cause::NEW
};

pub(super) const OWN_NAMESPACE: Cause = Cause {
    says: &[&[
        "namespaces \"kube-system\" already",
        "namespaces \"kube-public\" already",
        "namespaces \"default\" already",
    ]],
    when: Some(|incident| !incident.is_from(Family::Helm)),
    is_distinctive: true,
    summary: "Every cluster has that namespace, and {resource} tries to create it.",
    details: &["Do not import it: a later destroy would try to delete it, which Kubernetes refuses."],
    fixes: &[Advice("leave-out", USE_NAMESPACE, &[])],
    source: "kubernetes/apiserver, pkg/admission/plugin/namespace/lifecycle/admission.go",
    examples: &[("kubernetes_namespace", "namespaces \"kube-system\" already exists")],
    near_misses: &[("kubernetes_namespace", "namespaces \"shop\" already exists")],
    ..Cause::NEW
};

/// A platform keeps its objects in `kube-system`.
fn may_be_of_platform(incident: &Incident) -> bool {
    let is_elsewhere = incident.identity().namespace.name().is_some_and(|namespace| &**namespace != "kube-system");
    incident.is_from(Family::Typed) && !is_elsewhere && incident.clashes_with_old_object().is_none()
}

pub(super) const OF_PLATFORM: Cause = Cause {
    says: &[&[
        "\"aws-node\" already exists",
        "\"coredns\" already exists",
        "\"kube-proxy\" already exists",
        "\"gp2\" already exists",
    ]],
    when: Some(may_be_of_platform),
    summary: "Clusters come with an object of that name, and {resource} tries to create it.",
    details: &["After an import, a destroy of this resource would delete it from under the cluster."],
    fixes: &[Advice(
        "patch-it",
        "Leave it to the cluster. Change parts of it with `kubernetes_annotations`, `kubernetes_labels`, \
         `kubernetes_env` or `kubernetes_config_map_v1_data`, or through the cloud's add-on",
        &[],
    )],
    source: "the Amazon EKS user guide, on its add-ons and default storage class",
    examples: &[("kubernetes_service_account_v1", "serviceaccounts \"aws-node\" already exists")],
    near_misses: &[("kubernetes_service_account_v1", "serviceaccounts \"app\" already exists")],
    ..Cause::NEW
};

pub(super) const ALREADY_MANAGED: Cause = Cause {
    says: &[&["Resource already managed by Terraform", "Resource already managed by OpenTofu"]],
    is_distinctive: true,
    summary: "The state has an object at that address already, so nothing can be imported to it.",
    fixes: &[Advice(
        "skip-import",
        "If it is the same object, skip the import. If not, take the old one out with `{terraform} state rm` \
         first",
        &[],
    )],
    source: "hashicorp/terraform, internal/terraform/node_resource_import.go",
    examples: &[("kubernetes_secret", "Resource already managed by Terraform")],
    near_misses: &[("kubernetes_secret", "Cannot import non-existent remote object")],
    ..Cause::NEW
};

pub(super) const NAMESPACE_IN_CHART: Cause = Cause {
    says: &[&["namespaces \""], &["\" already exists"]],
    unless: &["object is being deleted", "current value is", "cannot be imported"],
    summary: "The chart of {resource} makes a namespace that is there already: from `create_namespace`, or from \
              another resource.",
    details: &[
        "Do not delete it to get past this. That deletes all that is in it.",
        "The failed install counts that namespace as its own. So an uninstall deletes it too, and so does the \
         replacement that provider 2 plans next.",
    ],
    fixes: &[Advice(
        "leave-out",
        "Turn it off in the chart's values, or else drop `create_namespace` and put the release in another. Before \
         you apply, delete Helm's record of the failed install, which touches no object",
        &[Recipe::Run("kubectl delete secret -n {namespace} -l owner=helm,name={name},version=1,status=failed")],
    )],
    refine: None,
    examples: &[("helm_release", "1 error occurred: * namespaces \"a\" already exists")],
    near_misses: &[("kubernetes_namespace", "namespaces \"a\" already exists")],
    ..IN_CHART
};
