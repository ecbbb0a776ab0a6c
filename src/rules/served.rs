//! Tells apart what a cluster lacks when it does not know a kind: the CRD, one version, or a whole API server.

use super::{Context, Incident};
use crate::failure::Statement;
use crate::plan::Action;
use crate::provider::{Family, Identity, typed};
use crate::schema::{Crd, builtin};

/// The `PLURAL.GROUP` of the beta APIs that typed resources still use.
const RETIRED_ENDPOINTS: [&str; 5] = [
    "ingresses.extensions",
    "cronjobs.batch",
    "poddisruptionbudgets.policy",
    "podsecuritypolicies.policy",
    "horizontalpodautoscalers.autoscaling",
];

#[derive(Clone, Copy)]
pub(super) enum Lack<'a> {
    Kind,
    /// One version of a custom resource. Holds the CRD, if it was given.
    Version(Option<&'a Crd>),
    BuiltinVersion,
}

/// `None` for other errors, and for a kind of the core API, which every cluster serves.
pub(super) fn lack<'a>(context: &Context<'a>, incident: &Incident) -> Option<Lack<'a>> {
    let missing = match &incident.statement {
        Statement::NoSuchKind(missing) => missing,
        Statement::NoSuchEndpoint(_) => return uses_retired_api(incident).then_some(Lack::BuiltinVersion),
        _ => return None,
    };
    let identity = if incident.is_from(Family::Helm) { incident.object.clone() } else { incident.identity() };
    let in_api_version = identity.api_version.as_deref().map(|it| it.rsplit_once('/').map_or("", |(group, _)| group));
    match missing.group.as_deref().or(in_api_version) {
        Some("") if !missing.is_version_only && !identity.kind.as_deref().is_some_and(is_of_other_group) => None,
        Some(group) if builtin::is_builtin_group(group) => Some(Lack::BuiltinVersion),
        _ => match crd_without_version(context, &identity) {
            None if !missing.is_version_only => Some(Lack::Kind),
            crd => Some(Lack::Version(crd)),
        },
    }
}

/// The CRD of that kind, if none of those given serves that version.
pub(super) fn crd_without_version<'a>(context: &Context<'a>, identity: &Identity) -> Option<&'a Crd> {
    let (group, version) = identity.api_version.as_deref()?.split_once('/')?;
    let kind = identity.kind.as_deref()?;
    let mut crds = context.crds().iter().copied().filter(|crd| crd.kind == kind && crd.group == group);
    let is_served = crds.clone().any(|crd| crd.served_versions().any(|served| served.name == version));
    crds.next().filter(|_| !is_served).map(|crd| context.consult(crd))
}

/// Only a cluster that serves a type lets a resource of it be refreshed, and then be updated or destroyed.
pub(super) fn is_shown_served(context: &Context, resource_type: &str) -> bool {
    const MAX_SEARCHED: usize = 200;
    let mut refreshed = context.run.changes.iter().take(MAX_SEARCHED).filter(|it| it.action != Action::Create);
    refreshed.any(|it| it.resource_type == resource_type)
}

fn uses_retired_api(incident: &Incident) -> bool {
    match (&incident.statement, incident.failure.address) {
        (_, Some(address)) => typed::retirement(&address.resource_type).is_some(),
        (Statement::NoSuchEndpoint(Some(resource)), None) => RETIRED_ENDPOINTS.contains(&&**resource),
        _ => false,
    }
}

/// A 404 for a kind of a group that has kept its `v1` for as long as providers have used it.
pub(super) fn lacks_what_every_cluster_has(incident: &Incident) -> bool {
    let Statement::NoSuchEndpoint(Some(resource)) = &incident.statement else { return false };
    resource
        .split_once('.')
        .is_none_or(|(_, group)| ["apps", "storage.k8s.io", "rbac.authorization.k8s.io"].contains(&group))
}

/// The message itself names an API that every cluster serves.
pub(super) fn lacks_core_kind(incident: &Incident) -> bool {
    let Statement::NoSuchKind(missing) = &incident.statement else { return false };
    let is_always_served = |version: &str| match version {
        "v1" => incident.object.kind.as_ref().is_none_or(|kind| !is_of_other_group(kind)),
        "apps/v1" | "rbac.authorization.k8s.io/v1" | "apiextensions.k8s.io/v1" => {
            // Only the kubectl provider says the same when it could not list the APIs.
            incident.is_from(Family::Kubectl)
                && incident.object.kind.as_ref().is_some_and(|kind| builtin::named(Some(version), kind).is_some())
        }
        _ => false,
    };
    let is_core_group = missing.group.as_deref() == Some("") && is_always_served("v1");
    is_core_group || incident.object.api_version.as_deref().is_some_and(is_always_served)
}

/// A built-in kind that the core API does not have, such as `Deployment`.
fn is_of_other_group(kind: &str) -> bool {
    builtin::named(Some("v1"), kind).is_some_and(|known| known.api_version != "v1")
}
