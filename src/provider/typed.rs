//! The typed resources of the kubernetes provider, such as `kubernetes_deployment_v1`.
//!
//! Their fields are in snake case, and each nested object is a block, which a plan holds as a list of one.
//!
//! Source: `kubernetes/` in hashicorp/terraform-provider-kubernetes, to 3.2.1.

use super::attributes::{self, Class};
use super::{Adapter, Identity, Lookup, OnExisting, Sources};
use crate::diff::{Delta, DeltaKind, Differences, Origin};
use crate::plan::Action;
use crate::schema::builtin;
use crate::value::{Guarded, Version, VersionRange};

/// `provider.go` has `ignore_annotations` and `ignore_labels`.
pub(crate) const IGNORES_METADATA: Version = Version(2, 12, 0);

/// The resources that change a part of an object that exists already, and that part. Their argument for taking
/// over a field is `force`.
const PATCHES: [(&str, &str); 6] = [
    ("kubernetes_labels", "the labels"),
    ("kubernetes_annotations", "the annotations"),
    ("kubernetes_env", "the variables"),
    (NODE_TAINT, "the taints"),
    ("kubernetes_config_map_v1_data", "the data"),
    ("kubernetes_secret_v1_data", "the data"),
];

/// The one patch that sends a whole list, so that no `field_manager` keeps two of them apart.
pub(crate) const NODE_TAINT: &str = "kubernetes_node_taint";

/// A create that fails no longer stores an empty resource identity.
pub(crate) const KEEPS_IDENTITY: Version = Version(3, 2, 1);

/// The releases that do store one, on which the next plan then fails.
pub(crate) const LOSES_IDENTITY: VersionRange = VersionRange { from: Version(2, 38, 0), until: KEEPS_IDENTITY };

/// Of the types that wait for their object, volumes and their claims have no resource identity to lose.
pub(crate) fn has_identity(resource_type: &str) -> bool {
    !resource_type.contains("persistent_volume")
}

/// A Secret's write-only arguments are sent only when these change.
pub(crate) const SECRET_REVISIONS: [&str; 2] = ["data_wo_revision", "binary_data_wo_revision"];

/// A pod template keeps its tolerations of `node.kubernetes.io/` taints when it is read back.
pub(crate) const KEEPS_TOLERATIONS: Version = Version(2, 38, 0);

/// 2.25.0 and 2.25.1 gave the metadata of templates a `namespace`, whose default replaced what existed.
pub(crate) const LEAVES_TEMPLATE_NAMESPACE: Version = Version(2, 25, 2);

/// The release from which an edit of a kind's pod spec no longer replaces the object.
pub(crate) const UPDATES_POD_SPEC: [(&str, Version); 4] = [
    ("Deployment", Version(2, 0, 0)),
    ("StatefulSet", Version(2, 0, 0)),
    ("DaemonSet", Version(2, 0, 0)),
    ("CronJob", Version(2, 1, 0)),
];

/// The arguments of a pod spec that replace it all the same.
pub(crate) const FORCE_NEW_IN_POD_SPEC: [&str; 3] = ["match_fields", "secret_namespace", "volume_claim_template"];

/// The blocks that often stand more than once, and have others inside.
pub(crate) const REPEATED_BLOCKS: [&str; 9] =
    ["container", "init_container", "env", "volume", "volume_mount", "port", "rule", "toleration", "webhook"];

/// The kinds whose names do not follow from their resource's.
const IRREGULAR_KINDS: [(&str, &str); 4] = [
    ("daemonset", "DaemonSet"),
    ("api_service", "APIService"),
    ("csi_driver", "CSIDriver"),
    ("default_service_account", "ServiceAccount"),
];

/// `internal/framework`: these have attributes in place of blocks, so their paths take no `[0]`.
pub(crate) const WITHOUT_BLOCKS: [&str; 1] = ["kubernetes_validating_admission_policy_v1"];

/// It uses a beta API only with some arguments.
pub(crate) const AUTOSCALER: &str = "kubernetes_horizontal_pod_autoscaler";

/// For a resource that uses a beta API: the Kubernetes release that retired it, and any resource to use instead.
pub(crate) fn retirement(resource_type: &str) -> Option<(&'static str, Option<&'static str>)> {
    Some(match resource_type.strip_prefix("kubernetes_")? {
        "ingress" => ("1.22", Some("kubernetes_ingress_v1")),
        "csi_driver" => ("1.22", Some("kubernetes_csi_driver_v1")),
        "certificate_signing_request" => ("1.22", Some("kubernetes_certificate_signing_request_v1")),
        "cron_job" => ("1.25", Some("kubernetes_cron_job_v1")),
        "pod_disruption_budget" => ("1.25", Some("kubernetes_pod_disruption_budget_v1")),
        "pod_security_policy" | "pod_security_policy_v1beta1" => ("1.25", None),
        "horizontal_pod_autoscaler_v2beta2" => ("1.26", Some("kubernetes_horizontal_pod_autoscaler_v2")),
        _ => return None,
    })
}

/// A kind, a path that its update function leaves out of the patch, and what to do instead.
pub(crate) const NEVER_SENT: &[(&str, &str, &str)] = &[
    (
        "StatefulSet",
        "spec.volume_claim_template.spec.resources.requests",
        "Kubernetes does not let a claim template change. To grow the volumes, edit each PersistentVolumeClaim itself.",
    ),
    (
        "StatefulSet",
        "spec.volume_claim_template.metadata",
        "Kubernetes does not let a claim template change. Keep labels that change, such as a version, out of it.",
    ),
    (
        "Job",
        "spec.template.metadata",
        "Kubernetes does not let a Job's pod template change. Only a new Job can have the new value.",
    ),
    (
        "Job",
        "spec.template.spec.container.image",
        "Kubernetes does not let a Job's pod template change. Provider 2 plans a replacement for this.",
    ),
    (
        "Job",
        "spec.ttl_seconds_after_finished",
        "Kubernetes would accept the change, so `kubectl patch` can make it. The provider sends it only on create.",
    ),
    (
        "PersistentVolume",
        "spec.persistent_volume_source.csi.volume_attributes",
        "Kubernetes does not let a volume's source change. Replace it only with `Retain`, and once no claim is bound.",
    ),
    (
        "StorageClass",
        "reclaim_policy",
        "Kubernetes does not let it change. Replacing a storage class does not touch the volumes that it made.",
    ),
];

/// A kind, and a path that is planned as an update, which the server rejects.
pub(crate) const REJECTED_UPDATES: [(&str, &str); 2] =
    [("DaemonSet", "spec.selector"), ("IngressClass", "spec.controller")];

/// `diff_supress_funcs.go` is not applied to these kinds, so equal quantities differ for ever.
pub(crate) const COMPARES_QUANTITIES_AS_TEXT: [&str; 2] = ["LimitRange", "HorizontalPodAutoscaler"];

/// Attributes marked `ForceNew`, for a plan whose markers are missing.
pub(crate) const FORCE_NEW: [(&str, &str); 12] = [
    ("Deployment", "spec.selector"),
    ("StatefulSet", "spec.selector spec.service_name spec.pod_management_policy spec.revision_history_limit"),
    ("Job", "spec.template.spec spec.selector spec.completions spec.completion_mode"),
    ("Pod", "spec"),
    ("Service", "spec.cluster_ip spec.cluster_ips spec.load_balancer_class spec.health_check_node_port"),
    ("Secret", "type"),
    ("PersistentVolumeClaim", "spec.access_modes spec.storage_class_name spec.volume_name spec.volume_mode"),
    ("StorageClass", "storage_provisioner parameters volume_binding_mode mount_options"),
    ("RoleBinding", "role_ref"),
    ("ClusterRoleBinding", "role_ref"),
    ("PodDisruptionBudget", "spec"),
    ("PriorityClass", "value preemption_policy"),
];

/// The part of an object that a resource of this type manages, if it is not the whole.
pub(crate) fn patched_part(resource_type: &str) -> Option<&'static str> {
    PATCHES.iter().find(|(patch, _)| *patch == resource_type).map(|(_, part)| *part)
}

/// `StatefulSet` for `kubernetes_stateful_set` and its `_v1` twin.
pub(crate) fn kind_of(resource_type: &str) -> Option<String> {
    let name = resource_type.strip_prefix("kubernetes_").filter(|_| patched_part(resource_type).is_none())?;
    let versioned = name.rsplit_once("_v").filter(|(_, version)| version.starts_with(|c: char| c.is_ascii_digit()));
    let name = versioned.map_or(name, |(base, _)| base);
    if let Some((_, kind)) = IRREGULAR_KINDS.iter().find(|(irregular, _)| *irregular == name) {
        return Some((*kind).to_owned());
    }
    let capitalised = |word: &str| Some(word.get(..1)?.to_uppercase() + word.get(1..)?);
    name.split('_').map(capitalised).collect()
}

/// The kind of the object that such a resource patches, unless its `kind` argument says that.
pub(crate) fn patched_kind(resource_type: &str) -> Option<&'static str> {
    match resource_type {
        NODE_TAINT => Some("Node"),
        "kubernetes_config_map_v1_data" => Some("ConfigMap"),
        "kubernetes_secret_v1_data" => Some("Secret"),
        _ => None,
    }
}

/// `flattenPodSpec` stores `false` for these when the object does not set them, though they then act as `true`.
pub(crate) fn may_be_unset_flag(change: &Delta) -> bool {
    let is_flag = |key: &str| ["automount_service_account_token", "enable_service_links"].contains(&key);
    change.before.is("false") && change.path.last_key().is_some_and(is_flag)
}

pub(super) struct Typed;

impl Adapter for Typed {
    fn identity(&self, resource_type: &str, lookup: Lookup) -> Identity {
        let kind = kind_of(resource_type);
        let known = kind.as_deref().and_then(|kind| builtin::named(None, kind));
        let in_metadata = Identity {
            api_version: known.map(|kind| kind.api_version.into()),
            kind: kind.map(Into::into),
            plural: None,
            namespace: lookup("metadata.namespace").into(),
            name: lookup("metadata.name"),
        };
        // A text plan hides an unchanged namespace, but never the `id` that holds it.
        let in_id = lookup("id").and_then(|id| self.identity_in_id(&id)).unwrap_or_default();
        in_metadata.or(Identity { name: None, ..in_id })
    }

    /// `NAMESPACE/NAME`, or the name alone. The resources that patch an object have pairs with `=` instead.
    fn identity_in_id(&self, id: &Guarded) -> Option<Identity> {
        let namespace = id.derive(|text| Some(text.split_once('/')?.0.to_owned()));
        let name = id.derive(|text| Some(text.rsplit('/').next()?.to_owned()));
        (!id.contains('=')).then(|| Identity { namespace: namespace.into(), name, ..Identity::default() })
    }

    fn identity_paths(&self, _: &str) -> &'static [&'static str] {
        &["metadata.name", "metadata.namespace", "metadata.generate_name"]
    }

    fn classify<'a>(&self, sources: Sources<'a>) -> Differences<'a> {
        attributes::classify(sources, |delta: &Delta| {
            let is_rewrite = delta.kind == DeltaKind::SameQuantity && sources.change.action == Action::Update;
            is_rewrite.then_some(Class::From(Origin::Rewrite))
        })
    }

    fn import_id(&self, identity: &Identity) -> String {
        identity.slashed()
    }

    fn on_existing(&self, resource_type: &str, _: &dyn Fn(&str) -> Option<bool>) -> OnExisting {
        let adopts = resource_type.starts_with("kubernetes_default_service_account").then_some("the service account");
        patched_part(resource_type).or(adopts).map_or(OnExisting::Fails, OnExisting::Overwrites)
    }
}
