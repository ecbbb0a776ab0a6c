//! Terraform only creates what is not in its state, and a create fails when the name is taken.
//!
//! Source: `manifest/provider/apply.go` in hashicorp/terraform-provider-kubernetes, and `pkg/action/validate.go` in
//! helm/helm.

use crate::object::Sameness;
use crate::provider::{Identity, OnExisting, helm, typed};
use crate::rules::prelude::*;
use crate::rules::{moves, shared};

pub(crate) const RULE: Rule = Rule {
    on_change: Some(predict),
    on_error: Some(error),
    causes: &Cause::list([
        IN_CHART,
        MADE_MEANWHILE,
        IN_OTHER_RELEASE,
        AWS_AUTH,
        DEFAULT_ACCOUNT,
        OWN_NAMESPACE,
        OF_PLATFORM,
        ALREADY_MANAGED,
        NAMESPACE_IN_CHART,
    ]),
    ..rule!("already-exists", Scope::Any)
};

/// Each failed create is held against this many destroys of the same apply.
const MAX_DESTROYS: usize = 200;

const OLD_KEEPS_NAME: &str = "because the old object is kept, and still has the name";

const ADOPT: Advice = Advice(
    "adopt",
    "If the release should take it over, give it the label `app.kubernetes.io/managed-by: Helm` and the annotations \
     `meta.helm.sh/release-name` and `meta.helm.sh/release-namespace`",
    &[],
);

const IN_CHART: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["cannot be imported into the current release", "a resource that already exists"]],
    unless: &["object is being deleted", "current value is"],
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
    finding.fix("take-ownership", "Or let the release take over every such object, with `take_ownership`", edits);
    finding.fix("leave-out", "If something else should keep it, turn it off in the chart's values", []);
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

/// Helm 3 looks for each object before it installs, and says `cannot be imported` of one that it finds.
const MADE_MEANWHILE: Cause = Cause {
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

fn notice_repeats(_: &Context, incident: &Incident, finding: &mut Finding) {
    if incident.message.repeats_an_item() {
        finding.detail("The error names the same object again and again, so the chart does render it several times.");
    }
}

const IN_OTHER_RELEASE: Cause = Cause {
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
    source: "helm/helm, pkg/action/validate.go",
    examples: &[("helm_release", r#"invalid ownership metadata; key "a" must equal "b": current value is "c""#)],
    near_misses: &[("helm_release", r#"invalid ownership metadata; missing key "app.kubernetes.io/managed-by""#)],
    ..Cause::NEW
};

/// With `destroy = false` a replacement forgets the old object, which keeps its name.
fn predict(context: &Context, object: &Object) -> Vec<Finding> {
    if object.change.action == Action::Create {
        return Vec::from_iter(only_forgotten(context, object).or_else(|| taken_name(context, object)));
    }
    let keeps_old = object.change.action == Action::Replace && object.change.keeps_old;
    if !keeps_old
        || object.sameness() == Sameness::Different
        || matches!(object.on_existing(), OnExisting::Overwrites(_))
    {
        return Vec::new();
    }
    let mut finding =
        Finding::about(object, Outcome::WillFail, format!("Creating {RESOURCE} will fail, {OLD_KEEPS_NAME}."));
    if object.sameness() != Sameness::Same {
        finding.unproven(
            "That holds if the new object turns out to have the same identity, which the paste does not prove.",
        );
    }
    finding.link("the create fails: it already exists");
    finding.cite_action(object, "the old object stays");
    finding.fix("rename", "Give the new object another name", []);
    vec![finding]
}

/// A `removed` block keeps the object, so its successor needs an `import` block too.
fn only_forgotten(context: &Context, object: &Object) -> Option<Finding> {
    let old = moves::twin(object, context.with_action(Action::Forget))
        .filter(|_| object.on_existing() == OnExisting::Fails)?;
    let summary = format!(
        "Creating {RESOURCE} will fail, because {} leaves that same object in the cluster.",
        code(old.address())
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.unproven("That holds if both use the same cluster.");
    finding.cite_action(old, "the object stays");
    finding.cite_action(object, "the create");
    let import = context.import(object.address(), object.family.adapter().import_id(&object.identity));
    finding.fix("import", "Import it at the new address", [import]);
    Some(finding)
}

fn taken_name(context: &Context, object: &Object) -> Option<Finding> {
    let live = object.in_cluster.filter(|it| !it.is_guessed)?.live;
    if object.on_existing() != OnExisting::Fails || context.is_successor(object) {
        return None;
    }
    let summary = format!("Creating {RESOURCE} will fail, because the cluster has that object already.");
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding
        .unproven("That holds if the live object is from the cluster that the provider talks to, and is still there.");
    let managers = advice::unique(live.writers.iter().map(|writer| &writer.manager));
    finding.details.extend((!managers.is_empty()).then(|| format!("It was written by {}.", listed(managers))));
    finding.link("the object is not in the state");
    finding.link("the create fails: it already exists");
    finding.cite_action(object, "the create");
    let name = live.value.dig("metadata.name");
    finding.cite_live(live, name.line, format!("name: {}", name.text()?));
    let import = context.import(object.address(), object.family.adapter().import_id(&object.identity));
    finding.fix("import", "If it is yours to manage, import it", [import]);
    Some(finding)
}

fn error(context: &Context, incident: &Incident) -> Vec<Finding> {
    match (&incident.statement, incident.clashes_with_old_object()) {
        (Statement::AlreadyExists { .. }, None) => {
            vec![
                shared_name(incident)
                    .or_else(|| named_by_other_block(context, incident))
                    .or_else(|| held_by_old_address(context, incident))
                    .unwrap_or_else(|| not_in_state(context, incident)),
            ]
        }
        (_, Some(object)) if !object.is_destroyed() => {
            let mut finding = incident.finding("exists", format!("Creating {RESOURCE} failed, {OLD_KEEPS_NAME}."));
            finding.fix("rename", "Give the new object another name", []);
            vec![finding]
        }
        _ => Vec::new(),
    }
}

/// An import would give one object to two addresses, which then overwrite each other.
fn shared_name(incident: &Incident) -> Option<Finding> {
    let block = incident.block.filter(|block| block.find("for_each").is_some() && incident.address().has_key())?;
    let name = block.find("name")?;
    let is_fixed = |keys| block.literal_at(keys).is_some();
    let is_same_place = is_fixed("metadata.namespace") || block.find("namespace").is_none();
    if !is_fixed("metadata.name") || !is_same_place {
        return None;
    }
    let summary = format!("Creating {RESOURCE} failed because each instance of its block has the same name.");
    let mut finding = incident.finding("exists", summary);
    finding.cite_setting(name, "the same for every key");
    finding.unproven("That holds if `for_each` has more than one key.");
    finding.fix("rename", "Put `each.key` in the name or the namespace", []);
    finding.dead_end("import", "Importing it", "Two addresses would then overwrite one object in turn.");
    Some(finding)
}

/// The same for two blocks.
fn named_by_other_block(context: &Context, incident: &Incident) -> Option<Finding> {
    let in_plan = incident.planned.and_then(|object| {
        let other =
            context.sharer_of(object).filter(|it| shared::is_same_cluster(context, object, it) != Some(false))?;
        Some((other.address().text, other.change.line))
    });
    let in_blocks = || shared::other_block(context, incident.block?).map(|other| (other.name.clone(), other.line));
    let (other, line) = in_plan.or_else(in_blocks)?;
    let summary = format!("Creating {RESOURCE} failed because {} is the same object.", code(&other));
    let mut finding = incident.finding("exists", summary);
    finding.cite(line, other, "the same kind, namespace and name");
    finding.unproven("That holds if it goes to the same cluster, and no `count` turns it off.");
    finding.fix("rename", "Give one of them another name, or join the two blocks", []);
    finding.dead_end("import", "Importing it", "Two addresses would then overwrite one object in turn.");
    Some(finding)
}

/// An import would leave the old address to destroy the object.
fn held_by_old_address(context: &Context, incident: &Incident) -> Option<Finding> {
    incident.planned.filter(|object| context.is_successor(object))?;
    let summary = format!("Creating {RESOURCE} failed because the same object still stood at its old address.");
    let mut finding = incident.finding("exists", summary);
    let title = "If the old address was destroyed in this apply, apply again, which makes a new object. If not, write the \
                 `moved` block";
    finding.fix("plan-again", title, []);
    Some(finding)
}

fn not_in_state(context: &Context, incident: &Incident) -> Finding {
    // Without an address, only the name tells two such errors apart.
    let name = incident.object.name.as_ref().filter(|_| incident.known_address().is_none());
    let taken = name.map_or("the object".into(), |name| format!("the object {}", code(name)));
    let mut finding = incident.finding("exists", format!("Creating {RESOURCE} failed because {taken} exists already."));
    finding.link("the object is not in the state");
    finding.link("Terraform tries to create it");
    if incident.planned.is_some_and(|object| object.change.action == Action::Create) {
        finding.detail(
            "Another tool, another state or an interrupted apply made it. Make sure that nothing else manages it.",
        );
        finding.detail(
            "If an old address in this state has it, as after `-target`, write a `moved` block. After an import, that \
             address would destroy it.",
        );
    } else {
        let mut causes = [
            "it is not in this state: another tool, another state or an interrupted apply made it. Make sure that \
             nothing else manages it.",
            "another resource of this configuration has the same name, or had it under an old address. Then rename \
             one, or write a `moved` block.",
            "the plan showed `+/-` for it. Then the cause is `create_before_destroy`: give the new object another \
             name, or a prefix. Importing will not help.",
        ];
        if may_create_first(context, incident) {
            causes.rotate_right(1);
            finding.fix("rename", "If it is being replaced, give the new object another name", []);
        }
        finding.several_causes(causes, context.check_with_terraform(&["plan"], "and paste the plan with this error"));
    }
    if incident.family != Some(Family::Other) {
        finding.detail("If the cluster should be empty, check first that the provider does not point at another one.");
    }
    let identity = incident.identity();
    let is_whole = incident.family.is_some_and(|family| identity.is_enough_to_import(family));
    if incident.address().has_key() {
        finding.detail("Check that no other instance of this block has the same name, before you import it.");
    }
    let title = format!("If it is yours to manage, import it{}", if is_whole { "" } else { "; fill in the capitals" });
    finding.fix("import", title, [context.import(incident.address(), incident.import_id())]);
    if !finding.fixes.iter().any(|fix| fix.id == "rename") {
        finding.fix("rename", "If something else manages it, give yours another name", []);
    }
    if incident.is_from(Family::Manifest) {
        finding.detail(
            "Whoever made it still owns its fields after an import, so your first edit needs `force_conflicts`.",
        );
    }
    if incident.is_from(Family::Helm) {
        finding.detail(
            "An install that failed or was interrupted leaves such a release. `helm list --all` shows it, and `helm \
             uninstall` deletes it with all that it made.",
        );
        finding.detail("With `upgrade_install = true`, from provider 2.15.0 and 3.1.0 on, an apply takes it over.");
        if !context.version(helm::PROVIDER).is_before(helm::FRAMEWORK) {
            finding.detail("Provider 3 also drops a release from the state when a refresh cannot read it.");
        }
    }
    notice_race(context, incident, &mut finding);
    finding
}

/// Terraform runs the destroy of an old address and the create of a new one at once. A plan would show both.
fn notice_race(context: &Context, incident: &Incident, finding: &mut Finding) {
    let Some(address) = incident.known_address().filter(|_| incident.planned.is_none()) else { return };
    let kind = |address: &Address| address.resource_type.trim_end_matches("_v1").to_owned();
    // A module's switch or a new key keeps most of the name.
    let has_like_name = |old: &Address| old.name.starts_with(&address.name) || address.name.starts_with(&old.name);
    // Helm's error does not name the release, so the only one that was destroyed may be it.
    let is_only_release = incident.is_from(Family::Helm) && context.run.log.destroyed.len() == 1;
    let taken = incident.identity();
    let may_be_it =
        |old: &Address| has_same_name(context, old, &taken).unwrap_or_else(|| is_only_release || has_like_name(old));
    let is_alike = |old: &&Address| old.text != address.text && kind(old) == kind(address) && may_be_it(old);
    let Some(old) = context.run.log.destroyed.iter().take(MAX_DESTROYS).find(is_alike) else { return };
    finding.details.insert(
        0,
        format!(
            "This apply also destroyed {}. If that is the same object at its old address, the create only came too \
             early, and the object is missing now.",
            code(old)
        ),
    );
    finding.fix("plan-again", "If it is missing now, apply again at once", [context.terraform(&["apply"])]);
    finding.put_fix_first("plan-again");
}

/// Whether the object that was destroyed at `old` had the name that is taken. `None` if the paste lacks either name.
fn has_same_name(context: &Context, old: &Address, taken: &Identity) -> Option<bool> {
    let id = context.run.log.operation_on(old)?.id.as_ref()?;
    let destroyed = Family::of(&old.resource_type).adapter().identity_in_id(id)?;
    let namespaces = destroyed.namespace.name().zip(taken.namespace.name());
    Some(destroyed.name.as_ref()? == taken.name.as_ref()? && namespaces.is_none_or(|(old, new)| old == new))
}

fn may_create_first(context: &Context, incident: &Incident) -> bool {
    incident
        .block
        .into_iter()
        .chain(context.headerless_blocks())
        .any(|it| it.enabled("create_before_destroy").is_some())
}

const AWS_AUTH: Cause = Cause {
    says: &[&["configmaps \"aws-auth\" already exists"]],
    when: Some(|incident| incident.clashes_with_old_object().is_none()),
    is_distinctive: true,
    summary: "The cluster has an `aws-auth` ConfigMap already, and {resource} tries to create it.",
    candidates: &[
        "EKS made it, with the first managed node group or Fargate profile.",
        "the provider has no settings of its own, and talks to the cluster of your current kubeconfig.",
        "a module's switch or upgrade gave it another address. Then `terraform state mv` is enough.",
    ],
    check: Some(("kubectl get configmap aws-auth -n kube-system", "against the cluster that you meant")),
    fixes: &[
        Advice(
            "configure",
            "Check first that it is this cluster. If not, give the provider this cluster's `host` and credentials",
            &[],
        ),
        Advice(
            "patch-it",
            "If it is, manage only its data, with `kubernetes_config_map_v1_data` and `force = true`, or use EKS \
             access entries",
            &[],
        ),
        Advice("import", "Or import it", &[Recipe::Run("{terraform} import {address} kube-system/aws-auth")]),
    ],
    refine: Some(notice_race),
    source: "the EKS documentation, on the aws-auth ConfigMap",
    examples: &[("kubernetes_config_map", "configmaps \"aws-auth\" already exists")],
    near_misses: &[("kubernetes_config_map", "configmaps \"auth\" already exists")],
    ..Cause::NEW
};

const DEFAULT_ACCOUNT: Cause = Cause {
    says: &[&["serviceaccounts \"default\" already exists"]],
    when: Some(|incident| !incident.is_from(Family::Helm)),
    is_distinctive: true,
    summary: "Kubernetes makes the service account `default` in each namespace, and {resource} tries to create it.",
    fixes: &[Advice(
        "adopt",
        "Use `kubernetes_default_service_account_v1`, which takes over the one that is there",
        &[],
    )],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/resource_kubernetes_default_service_account_v1.go",
    examples: &[("kubernetes_service_account", "serviceaccounts \"default\" already exists")],
    near_misses: &[("kubernetes_service_account", "serviceaccounts \"ci\" already exists")],
    ..Cause::NEW
};

const OWN_NAMESPACE: Cause = Cause {
    says: &[&[
        "namespaces \"kube-system\" already",
        "namespaces \"kube-public\" already",
        "namespaces \"default\" already",
    ]],
    when: Some(|incident| !incident.is_from(Family::Helm)),
    is_distinctive: true,
    summary: "Every cluster has that namespace, and {resource} tries to create it.",
    details: &["Do not import it: a later destroy would try to delete it, which Kubernetes refuses."],
    fixes: &[Advice(
        "leave-out",
        "Take the resource out, and use the name as it is. To label or annotate the namespace, use `kubernetes_labels` \
         or `kubernetes_annotations`",
        &[],
    )],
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

const OF_PLATFORM: Cause = Cause {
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

const ALREADY_MANAGED: Cause = Cause {
    says: &[&["Resource already managed by Terraform"]],
    is_distinctive: true,
    summary: "The state has an object at that address already, so nothing can be imported to it.",
    fixes: &[Advice(
        "skip-import",
        "If it is the same object, skip the import. If not, take the old one out with `terraform state rm` \
         first",
        &[],
    )],
    source: "hashicorp/terraform, internal/terraform/node_resource_import.go",
    examples: &[("kubernetes_secret", "Resource already managed by Terraform")],
    near_misses: &[("kubernetes_secret", "Cannot import non-existent remote object")],
    ..Cause::NEW
};

const NAMESPACE_IN_CHART: Cause = Cause {
    says: &[&["namespaces \""], &["\" already exists"]],
    unless: &["object is being deleted", "current value is", "cannot be imported"],
    summary: "The chart of {resource} makes a namespace that is there already: from `create_namespace`, or from \
              another resource.",
    details: &["Do not delete it to get past this. That deletes all that is in it."],
    fixes: &[Advice(
        "leave-out",
        "Make it in one place: turn it off in the chart's values, or else drop `create_namespace` and put the \
             release in another",
        &[],
    )],
    refine: None,
    examples: &[("helm_release", "1 error occurred: * namespaces \"a\" already exists")],
    near_misses: &[("kubernetes_namespace", "namespaces \"a\" already exists")],
    ..IN_CHART
};
