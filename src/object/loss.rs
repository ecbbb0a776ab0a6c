//! What is lost when an object is destroyed.

use std::fmt;

use super::Object;
use crate::provider::{Family, Identity, other, typed};
use crate::schema::builtin;
use crate::value::pattern;

/// Kinds whose deletion takes other objects with it, and those objects.
const CASCADES: [(&str, &str); 4] = [
    ("CustomResourceDefinition", "every object of that kind in the cluster, whoever manages it"),
    ("Namespace", "everything in the namespace, volume claims included"),
    ("PersistentVolumeClaim", "its volume and the data, unless the volume's reclaim policy is `Retain`"),
    ("PersistentVolume", "the storage behind it, unless its reclaim policy is `Retain`"),
];

/// Other built-in kinds, separated by spaces, and what the user misses while they are gone.
const INTERRUPTIONS: [(&str, &str); 7] = [
    ("Deployment DaemonSet ReplicationController", "its pods, all at once"),
    ("StatefulSet", "its pods, all at once; their volume claims stay, unless its retention policy deletes them"),
    ("Job", "its pods and their logs; a new one runs from the start"),
    ("CronJob Pod", "its pods and their logs"),
    ("Service Ingress", "its addresses and any load balancer"),
    ("ServiceAccount", "its tokens, which running pods still use"),
    (
        "Role ClusterRole RoleBinding ClusterRoleBinding",
        "the access that it grants, until it is back. If Terraform's own comes from it, it cannot make a new one",
    ),
];

/// How the resource types of other providers end, separated by spaces, and what they hold.
const CLOUD_RESOURCES: [(&str, &str); 2] = [
    ("node_group node_pool nodepool", "the nodes, with the pods and local data on them"),
    (
        "eks_cluster kubernetes_cluster container_cluster k8s_cluster rancher2_cluster rancher2_cluster_v2 \
         containerengine_cluster lke_cluster _kubernetes",
        "the whole cluster, with every workload and all data in it",
    ),
];

/// A StatefulSet can take its volume claims with it, and a Secret often holds the only copy of a key.
const DATA_HOLDERS: [&str; 2] = ["StatefulSet", "Secret"];

/// How the types of other providers end that store data.
const CLOUD_STORES: &str =
    r"_(?:bucket|database|db_instance|database_instance|rds_cluster|disk|volume|table|storage_account)$";

const AWS_AUTH: Loss =
    Loss::Described("the access of every role, user and node that `aws-auth` maps, which can be your own");

/// Reads as the object of "Destroys".
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Loss {
    /// The kind, and the objects that go with it.
    Cascade(&'static str, &'static str),
    /// The object, and what stops with it.
    Interruption(&'static str),
    /// A built-in object that holds only what the configuration gives it.
    Object,
    CustomResource,
    Described(&'static str),
    Unknown,
}

impl Loss {
    pub fn of(resource_type: &str, identity: &Identity) -> Self {
        let is_one_of = |kinds: &str| kinds.split(' ').any(|kind| identity.is_kind(kind));
        if identity.name.as_deref() == Some("aws-auth")
            && (identity.is_kind("ConfigMap") || resource_type.contains("config_map"))
        {
            return AWS_AUTH;
        }
        if let Some(part) = typed::patched_part(resource_type) {
            return Self::Described(part);
        }
        if other::only_runs_steps(resource_type) || other::is_local_file(resource_type) {
            return Self::Object;
        }
        if resource_type.starts_with("random_") {
            return Self::Described("its value, so whatever is named after it or locked with it changes too");
        }
        if pattern!(r"_iam_(?:\w*policy_attachment|member)$|_role_assignment$").is_match(resource_type) {
            return Self::Interruption("the access that it grants, until it is back");
        }
        if Family::of(resource_type) == Family::Helm {
            return Self::Described("the whole release, with all that its chart made, which can include volumes");
        }
        if let Some((kind, others)) = CASCADES.into_iter().find(|(kind, _)| identity.is_kind(kind)) {
            return Self::Cascade(kind, others);
        }
        if let Some((_, missed)) = INTERRUPTIONS.into_iter().find(|(kinds, _)| is_one_of(kinds)) {
            return Self::Interruption(missed);
        }
        let is_that_type = |endings: &str| endings.split(' ').any(|ending| resource_type.ends_with(ending));
        if let Some((_, held)) = CLOUD_RESOURCES.into_iter().find(|(endings, _)| is_that_type(endings)) {
            return Self::Described(held);
        }
        match (identity.api_version.as_deref(), identity.kind.as_deref()) {
            (Some(api_version), _) if !builtin::is_builtin_api(api_version) => Self::CustomResource,
            (Some(_), Some(_)) => Self::Object,
            // An error names the kind alone.
            (None, Some(kind)) if builtin::named(None, kind).is_some() => Self::Object,
            _ => Self::Unknown,
        }
    }
}

impl Object<'_> {
    /// Whether it may hold something that the configuration cannot bring back.
    pub fn holds_data(&self) -> bool {
        let resource_type = &self.change.resource_type;
        match self.loss() {
            Loss::Cascade(..) | Loss::CustomResource => true,
            Loss::Described(_) => typed::patched_part(resource_type).is_none(),
            Loss::Interruption(_) | Loss::Object => DATA_HOLDERS.iter().any(|kind| self.stored_identity.is_kind(kind)),
            Loss::Unknown => self.family.has_manifest() || pattern!(CLOUD_STORES).is_match(resource_type),
        }
    }

    /// Some controllers delete what they have made for an object, always or when the object asks for that.
    fn controller_cascade(&self) -> Option<Loss> {
        let (identity, spec) = (&self.stored_identity, self.stored.get("spec"));
        let is_argos = |name: &str| name.starts_with("resources-finalizer.argocd.argoproj.io");
        let is_active_flux = identity.api_version.as_deref().is_some_and(|it| it.contains(".toolkit.fluxcd.io/"))
            && !spec.get("suspend").is_true();
        let prunes = match spec.get("deletionPolicy").as_str() {
            Some("Orphan") => false,
            Some("Delete" | "WaitForTermination") => true,
            _ => spec.get("prune").is_true(),
        };
        Some(match identity.kind.as_deref()? {
            "Application" if self.stored.dig("metadata.finalizers").strings().any(is_argos) => {
                Loss::Cascade("Application", "all that Argo CD has deployed for it, which its finalizer asks for")
            }
            "ApplicationSet" if !spec.dig("syncPolicy.preserveResourcesOnDeletion").is_true() => Loss::Cascade(
                "ApplicationSet",
                "its Applications, and all that Argo CD has deployed for them, unless it is set to preserve that",
            ),
            "Kustomization" if is_active_flux && prunes => {
                Loss::Cascade("Kustomization", "all that Flux has deployed for it, unless it is suspended")
            }
            "HelmRelease" if is_active_flux => {
                Loss::Cascade("HelmRelease", "all that its chart has made, unless it is suspended")
            }
            "NodePool" if identity.api_version.as_deref().is_some_and(|it| it.starts_with("karpenter.sh/")) => {
                Loss::Cascade("NodePool", "all the nodes that Karpenter made for it, whose pods are evicted")
            }
            _ => return None,
        })
    }

    pub fn loss(&self) -> Loss {
        if let Some(cascade) = self.family.has_manifest().then(|| self.controller_cascade()).flatten() {
            return cascade;
        }
        // Its data comes before its name, so a diff that is cut shows only that.
        if self.stored_identity.name.is_none()
            && self.stored.get("data").entries().iter().any(|(key, _)| key == "mapRoles")
        {
            return AWS_AUTH;
        }
        let guessed = match (self.any_crd(), &self.builtin[..]) {
            (Some(_), []) => return Loss::CustomResource,
            (None, [only]) => Identity {
                api_version: Some(only.api_version.into()),
                kind: Some(only.name.into()),
                ..Identity::default()
            },
            _ => Identity::default(),
        };
        let is_named = self.stored_identity.kind.is_some() || self.stored_identity.plural.is_some();
        let guessed = Identity { name: self.stored_identity.name.clone(), ..guessed };
        Loss::of(&self.change.resource_type, if is_named { &self.stored_identity } else { &guessed })
    }
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cascade(kind, others) => write!(f, "the {kind}, and with it {others}"),
            Self::Interruption(missed) => write!(f, "the object and {missed}"),
            Self::Object => f.write_str("the object, which is missing until it is created again"),
            Self::CustomResource => f.write_str("the object and what its operator made for it, which can include data"),
            Self::Described(what) => f.write_str(what),
            Self::Unknown => f.write_str("the object and any data that it holds"),
        }
    }
}
