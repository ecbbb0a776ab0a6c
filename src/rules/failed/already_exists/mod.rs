//! Terraform only creates what is not in its state, and a create fails when the name is taken.
//!
//! Source: `manifest/provider/apply.go` in hashicorp/terraform-provider-kubernetes, and `pkg/action/validate.go` in
//! helm/helm.

mod refused;
mod worded;

use crate::object::Sameness;
use crate::provider::OnExisting;
use crate::rules::prelude::*;
use crate::rules::shared::{self, Holder};

pub(crate) const RULE: Rule = Rule {
    on_change: Some(predict),
    on_error: Some(refused::check),
    causes: &Cause::list([
        worded::IN_CHART,
        worded::MADE_MEANWHILE,
        worded::IN_OTHER_RELEASE,
        worded::AWS_AUTH,
        worded::DEFAULT_ACCOUNT,
        worded::OWN_NAMESPACE,
        worded::OF_PLATFORM,
        worded::ALREADY_MANAGED,
        worded::NAMESPACE_IN_CHART,
    ]),
    ..rule!("already-exists", Scope::Any)
};

const OLD_KEEPS_NAME: &str = "because the old object is kept, and still has the name";
const MADE_BY_RELEASE: &str =
    "A `helm_release` with `create_namespace = true` makes its namespace outside of the state.";

/// With `destroy = false` a replacement forgets the old object, which keeps its name.
fn predict(context: &Context, object: &Object) -> Vec<Finding> {
    if object.change.action == Action::Create {
        return Vec::from_iter(
            only_forgotten(context, object)
                .or_else(|| outlived_its_api(context, object))
                .or_else(|| taken_name(context, object))
                .or_else(|| made_by_kubernetes(object))
                .or_else(|| namespace_in_use(context, object)),
        );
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
    let old = shared::twin(object, context.with_action(Action::Forget))
        .filter(|_| object.on_existing() == OnExisting::Fails)?;
    let summary = format!(
        "Creating {RESOURCE} will fail, because {} leaves that same object in the cluster.",
        code(old.address())
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.unproven("That holds if both use the same cluster.");
    finding.cite_action(old, "the object stays");
    finding.cite_action(object, "the create");
    let import = context.import_planned(object);
    finding.fix("import", "Import it at the new address", [import]);
    Some(finding)
}

/// An object stays when the API that it was made in goes.
fn outlived_its_api(context: &Context, object: &Object) -> Option<Finding> {
    let is_whole = context.run.shows_all_changes() && !context.run.untouched.is_empty();
    let address = object.change.address.as_ref().filter(|_| is_whole && object.on_existing() == OnExisting::Fails)?;
    let is_forerunner = |it: &Holder| {
        it.may_be_dropped && !it.is_in_other_module_than(address) && it.address.resource_type != address.resource_type
    };
    let old = context.holders_beside(object).into_iter().find(is_forerunner)?;
    let summary = format!("Creating {RESOURCE} will fail, because the object of {} is still there.", code(old.address));
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding
        .unproven("That holds if the cluster no longer serves that type's API, so that the refresh lost the object.");
    old.cite_in(&mut finding);
    finding.cite_action(object, "the create");
    let import = context.import_planned(object);
    finding.fix("import", "Import it at the new address", [import]);
    Some(finding)
}

fn made_by_kubernetes(object: &Object) -> Option<Finding> {
    let (kind, name) = object.identity.kind.as_deref().zip(object.identity.name.as_deref())?;
    // A custom resource can have a kind of the same name.
    if !object.identity.is_kind(kind) || object.on_existing() != OnExisting::Fails {
        return None;
    }
    let (id, title) = match (kind, name) {
        ("ServiceAccount", "default") => ("adopt", worded::ADOPT_ACCOUNT),
        ("Namespace", "default" | "kube-system" | "kube-public") => ("leave-out", worded::USE_NAMESPACE),
        _ => return None,
    };
    let summary = format!("Creating {RESOURCE} will fail, because Kubernetes makes that object by itself.");
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.cite_action(object, "the create");
    finding.unproven("That goes by its name.");
    finding.fix(id, title, []);
    Some(finding)
}

/// The refresh has found an object in it, so it is there.
fn namespace_in_use(context: &Context, object: &Object) -> Option<Finding> {
    if object.on_existing() != OnExisting::Fails || context.is_successor(object) {
        return None;
    }
    // The rest of a cut plan may create a refreshed resource again.
    let resident = context.resident_of(object).filter(|it| it.planned.is_some() || context.run.shows_all_changes())?;
    let summary =
        format!("Creating {RESOURCE} will fail, because that namespace exists: {} is in it.", code(resident.address));
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.detail(MADE_BY_RELEASE);
    match resident.is_in_other_module_than(&object.address()) {
        true => finding.undecided("That holds if both use the same cluster. Each module can be given another."),
        false => finding.unproven("That holds if both use the same cluster."),
    }
    finding.cite(resident.line, &resident.address.text, "in that namespace");
    finding.cite_action(object, "the create");
    let title = "If nothing else manages it, import it. A later destroy then deletes all that is in it";
    finding.fix("import", title, [context.import_planned(object)]);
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
    let import = context.import_planned(object);
    finding.fix("import", "If it is yours to manage, import it", [import]);
    Some(finding)
}
