//! The suspects for the fields of Kubernetes objects that a controller, a webhook or the provider is known to write.
//!
//! Source: `kubernetes/` in hashicorp/terraform-provider-kubernetes, and the documentation of each controller.

use super::shapes::*;
use super::table::{CHANGED_OUTSIDE, COMMON, TELLING, UNSTABLE};
use super::{Remedy, Suspect};
use crate::diff::{Delta, DeltaKind};
use crate::object::Object;
use crate::provider::{Family, typed};

pub(super) static SUSPECTS: &[Suspect] = &[
    Suspect {
        fits: |object, change| {
            may_be_typed(object) && change.path.is("spec.external_traffic_policy") && is_added(change)
        },
        cause: "only a Service that is reached from outside has that field, and the server clears it on a `ClusterIP`",
        remedy: Remedy::Words("leave-out", "Leave it out, unless `type` is `NodePort` or `LoadBalancer`"),
        ..COMMON
    },
    Suspect {
        fits: |object, change| {
            object.identity.is_kind("ServiceAccount")
                && is_under(change, &["secret", "image_pull_secret"])
                && !is_added(change)
        },
        cause: "the cluster, or a controller for registry logins, adds a Secret to each service account, and adds \
                it again when that is taken away",
        ..TELLING
    },
    Suspect {
        fits: |_, change| change.path.ends_in("mapRoles.rolearn") && names_two_roles(change),
        cause: "the provider points at another cluster, whose roles these are",
        others: &[
            "EKS added the role of a managed node group or Fargate profile, or someone did by hand, and the list \
             shifted",
            "the role was renamed or replaced",
        ],
        remedy: Remedy::Words(
            "check-cluster",
            "Do not apply yet: the old role loses its access. If it is another cluster's, give each cluster a provider \
             with its own `host`, and pass that to its module. If not, add the role to your configuration",
        ),
        does_harm: true,
        cost_of_ignoring: "If the provider points at another cluster, that only hides it.",
        ..TELLING
    },
    Suspect {
        fits: |_, change| loses_access(change, "mapRoles"),
        cause: "EKS adds the role of each managed node group and Fargate profile to `aws-auth`. Without it, those \
                nodes drop out of the cluster",
        others: &[
            "a role was added by hand or by another module, or only the order or the layout differs",
            "the provider points at another cluster, whose roles these are",
        ],
        remedy: Remedy::Words(
            "add-roles",
            "Before you apply, add every role that is removed here to your configuration",
        ),
        does_harm: true,
        ..TELLING
    },
    Suspect {
        fits: |object, change| {
            may_be_typed(object) && !is_added(change) && change.path.keys().any(|key| key == "claim_ref")
        },
        cause: "Kubernetes writes the claim there when it binds the volume, and the provider plans its own default \
                over that",
        remedy: Remedy::Words("write-claim", "Write a `claim_ref` block with that claim's name and namespace"),
        ..TELLING
    },
    Suspect {
        fits: |object, change| {
            let is_class =
                |it: &Delta| matches!(it.path.last_key(), Some("kubernetes.io/ingress.class" | "ingress_class_name"));
            let takes_its_place = |it: &Delta| {
                it.after.same(change.before) && it.before.is_unset()
                    || it.before.same(change.after) && it.after.is_unset()
            };
            is_class(change)
                && object.differences.in_body().any(|it| is_class(it) && it.path != change.path && takes_its_place(it))
        },
        cause: "the same class only moves between the deprecated annotation and `ingress_class_name`, as in a \
                module's upgrade",
        remedy: Remedy::Words("apply-once", "Apply it once, if the cluster has an IngressClass of that name"),
        is_ignorable: false,
        ..COMMON
    },
    // `kubernetes/structures_container.go` of the kubernetes provider, 1.13.3 against 2.0.0.
    Suspect {
        fits: |object, change| {
            let is_id = |key: &str| ["run_as_user", "run_as_group", "fs_group"].contains(&key);
            may_be_typed(object)
                && is_removed(change)
                && change.before.is("0")
                && change.path.last_key().is_some_and(is_id)
        },
        cause: "provider 1 sent 0, which is root, for an ID that you left out, and provider 2 sends none",
        remedy: Remedy::Words(
            "apply-once",
            "Apply it once. The pods restart, and run as their image's own user. Write `0` only if they need root",
        ),
        ..TELLING
    },
    Suspect {
        fits: |_, change| loses_access(change, "mapUsers") || loses_access(change, "mapAccounts"),
        cause: "someone added that entry to `aws-auth` by hand or with another tool. Applying this takes their access \
                away",
        remedy: Remedy::Words(
            "add-roles",
            "Before you apply, add every entry that is still needed to your configuration",
        ),
        does_harm: true,
        ..TELLING
    },
    Suspect {
        fits: |object, change| may_be_typed(object) && typed::may_be_unset_flag(change),
        cause: "the provider reads an unset flag as `false`, and its own default is `true`, as after an import or from \
                provider 1",
        others: &["it was turned off outside of Terraform"],
        remedy: Remedy::Words(
            "apply-once",
            "If the live object really says `false`, write that. If not, apply it once, which restarts a workload's \
             pods",
        ),
        ..COMMON
    },
    Suspect {
        fits: |object, change| object.change.resource_type == typed::NODE_TAINT && !is_added(change),
        cause: "a node's taints are one list, so this resource takes away those of a controller or of a \
                second resource",
        remedy: Remedy::Words("one-place", "List all taints of the node in one resource, or set them on its node pool"),
        is_ignorable: false,
        ..TELLING
    },
    Suspect {
        fits: |object, _| {
            let removes_a_key = object.differences.in_body().any(|it| is_removed(it));
            typed::patched_part(&object.change.resource_type).is_some() && removes_a_key
        },
        cause: "a second resource patches the same object under the same `field_manager`, so each takes the other's \
                keys away",
        remedy: Remedy::Words("own-manager", "Give each of them a `field_manager` of its own, and `force = true` once"),
        cost_of_ignoring: "The other resource would have the diff instead",
        ..COMMON
    },
    Suspect {
        fits: |object, change| {
            let data = object.desired.get("data");
            let is_emptied = data.is_unset() || data.is_map() && data.entries().is_empty() && data.hidden == 0;
            object.identity.is_kind("ConfigMap") && is_under(change, &["data"]) && is_emptied && !object.change.cut
        },
        cause: "something else writes it, and your configuration has no `data`",
        first_time: &[
            "its data comes from a data source or a pattern that found nothing, which is no error",
            "something else writes it, and your configuration has no `data`",
        ],
        remedy: Remedy::Words(
            "find-source",
            "Unless you mean to empty it, do not apply. See where `data` comes from, or write it as it is stored",
        ),
        ..TELLING
    },
    Suspect {
        fits: |object, change| object.family == Family::Typed && is_under(change, &["subject"]) && is_removed(change),
        cause: "someone added that subject, by hand or with another tool. Applying this takes their access away",
        remedy: Remedy::Words(
            "own-binding",
            "If they should keep it, add them here, or give them a binding of their own",
        ),
        cost_of_ignoring: "Taking a subject out would no longer take its access away",
        ..COMMON
    },
    Suspect {
        fits: |object, change| {
            may_be_typed(object)
                && change.path.is("subject.namespace")
                && change.before.is_unset()
                && change.after.is("default")
        },
        cause: "the provider's own default for a subject's namespace is `default`, and the stored subject has none, as \
                a `User` or a `Group` that something else wrote",
        remedy: Remedy::Words("write-stored", "For a `User` or a `Group`, write `namespace = \"\"`"),
        cost_of_ignoring: "Taking a subject out would no longer take its access away",
        ..COMMON
    },
    Suspect {
        fits: |object, change| may_be_typed(object) && adds_telling_empty_block(change),
        cause: "the provider does not send an empty block there, or does not read it back",
        others: &["something else takes it away"],
        remedy: Remedy::Words(
            "upgrade-provider",
            "Upgrade the provider, or write the object as a manifest. Do not leave the block out: it means something \
             even when it is empty",
        ),
        cost_of_ignoring: "If the live object lacks it, it would stay so",
        ..COMMON
    },
    Suspect {
        fits: |object, change| object.identity.is_kind("Endpoints") && is_under(change, &["subset"]),
        cause: "the Service of that name has a `selector`, and Kubernetes then writes its endpoints itself",
        remedy: Remedy::Words("no-selector", "Take the `selector` out of that Service"),
        cost_of_ignoring: "The Service would not get your addresses",
        ..COMMON
    },
    Suspect {
        fits: |object, change| {
            may_be_typed(object) && is_removed(change) && change.path.ends_in("http_get.path") && change.before.is("/")
        },
        cause: "the server fills in `/` for a probe without a `path`, and does so again after each apply",
        remedy: Remedy::WriteStored,
        ..TELLING
    },
    // `webhooks/core/service_mutator.go` of the AWS Load Balancer Controller.
    Suspect {
        fits: |_, change| {
            let is_of_aws =
                ["service.k8s.aws/nlb", "eks.amazonaws.com/nlb"].iter().any(|class| change.before.is(class));
            is_of_aws && is_removed(change) && change.path.last_key() == Some("load_balancer_class")
        },
        cause: "the AWS Load Balancer Controller, or EKS Auto Mode, gives that class to each new \
                `LoadBalancer` Service that has none",
        remedy: Remedy::WriteStored,
        ..TELLING
    },
    Suspect {
        fits: |_, change| is_removed(change) && change.path.last_key() == Some("rollouts-pod-template-hash"),
        cause: "Argo Rollouts adds it to the selector, to send traffic to one version",
        ..TELLING
    },
    Suspect {
        fits: |_, change| {
            change.path.last_key() == Some("persistent_volume_reclaim_policy")
                && change.before.is("Retain")
                && change.after.is("Delete")
        },
        cause: "someone set `Retain` in the cluster, to protect the data. With `Delete`, it goes along with its claim",
        remedy: Remedy::WriteStored,
        does_harm: true,
        ..TELLING
    },
    Suspect {
        fits: |object, change| {
            matches!(object.family, Family::Typed | Family::Helm) && change.kind == DeltaKind::Respelled
        },
        cause: "only its layout differs: its line ends, as when one machine checks the file out with CRLF, or its \
                quotes and key order, as after a change to `yamlencode`",
        others: &["something else writes the same content in another layout"],
        remedy: Remedy::Words(
            "stored-text",
            r#"For line ends, wrap the text in `replace(…, "\r\n", "\n")`. Otherwise apply it once, or write it as it is stored"#,
        ),
        ..COMMON
    },
    Suspect {
        fits: |object, change| typed::patched_part(&object.change.resource_type).is_some() && !means_the_same(change),
        cause: "whatever manages the whole object puts it back: another resource, a chart or the cloud's add-on \
                manager",
        others: &["a second resource patches the same object under the same `field_manager`", UNSTABLE],
        remedy: Remedy::Words(
            "one-place",
            "Set it in one place only: in what manages the object, or here, with `ignore_changes` for that key there. \
             Give each patch of one object a `field_manager` of its own",
        ),
        cost_of_ignoring: "The object would stay without your value",
        ..COMMON
    },
    Suspect {
        fits: |object, change| {
            object.desired.get("aggregation_rule").any(&|it| it.is_map())
                && is_under(change, &["rule"])
                && !means_the_same(change)
        },
        cause: "the role has an `aggregation_rule`, and Kubernetes then writes its rules itself",
        others: &["an operator or an upgrade of the cluster restores its own role"],
        first_time: &[CHANGED_OUTSIDE, "the role has an `aggregation_rule`, and Kubernetes writes its rules itself"],
        remedy: Remedy::Words("no-rules", "Give an aggregated role no `rule`. Put yours in a role that it selects"),
        ..COMMON
    },
    Suspect {
        fits: |object, change| {
            let may_aggregate =
                object.identity.is_kind("ClusterRole") && object.desired.get("aggregation_rule").is_not_shown();
            may_aggregate && is_under(change, &["rule"]) && !means_the_same(change)
        },
        cause: "an operator or an upgrade of the cluster restores its own role, whose rules are compared by position",
        others: &["the role has an `aggregation_rule`, and Kubernetes then writes its rules itself"],
        first_time: &[CHANGED_OUTSIDE, "the role has an `aggregation_rule`, and Kubernetes writes its rules itself"],
        remedy: Remedy::Words(
            "no-rules",
            "Write the rules as they are stored, in that order. Only if the role is aggregated, give it no `rule`",
        ),
        ..COMMON
    },
    Suspect {
        fits: |object, change| {
            may_be_typed(object) && is_added(change) && change.path.keys().any(|key| key == "session_affinity_config")
        },
        cause: "the server drops that block unless `session_affinity` is `ClientIP`",
        remedy: Remedy::Words("turn-on", "Set `session_affinity = \"ClientIP\"`, or leave the block out"),
        ..COMMON
    },
    Suspect {
        fits: |object, change| object.family == Family::Typed && adds_empty_pod_block(change),
        cause: "that block is empty, so the server stores nothing for it, and the provider plans it again each time",
        remedy: Remedy::Words(
            "leave-out",
            "Leave the empty block out, with a `dynamic` block if it is only at times empty",
        ),
        ..TELLING
    },
    // The README of stakater/Reloader, on its strategies.
    Suspect {
        fits: |object, change| may_be_typed(object) && !is_added(change) && holds(change.before, &["STAKATER_"]),
        cause: "Reloader injects that variable, to restart the pods when a ConfigMap or a Secret changes",
        remedy: Remedy::Words(
            "reload-by-annotation",
            "Start Reloader with `--reload-strategy=annotations`, and list only the annotation \
             `reloader.stakater.com/last-reloaded-from` of the pod template in `ignore_changes`",
        ),
        ..TELLING
    },
    Suspect {
        fits: |object, change| {
            may_be_typed(object) && loses_item_with(object, change, "path", "/.well-known/acme-challenge/")
        },
        cause: "cert-manager adds a path for as long as it proves that you own the host, which shifts your own paths",
        remedy: Remedy::Words(
            "finish-challenge",
            "Apply once the certificate is issued. If the path stays, `kubectl describe challenges -A` says why. \
             Without `acme.cert-manager.io/http01-edit-in-place`, cert-manager makes an Ingress of its own",
        ),
        ..TELLING
    },
    // The FAQ of AKS, on admission controller webhooks.
    Suspect {
        fits: |object, change| {
            may_be_typed(object)
                && loses_item_with(object, change, "namespace_selector", "kubernetes.azure.com/managedby")
        },
        cause: "AKS adds that to each webhook, to keep it away from the namespaces that AKS manages",
        remedy: Remedy::WriteStored,
        ..TELLING
    },
    Suspect {
        fits: |object, change| may_be_typed(object) && adds_builtin_toleration(object, change),
        cause: "the provider drops tolerations of `node.kubernetes.io/` taints when it reads them back",
        remedy: Remedy::Upgrade("hashicorp/kubernetes", typed::KEEPS_TOLERATIONS),
        ..TELLING
    },
    Suspect {
        fits: |object, change| {
            may_be_typed(object)
                && (is_removed(change) && is_injected(change) || follows_injected_container(object, change))
        },
        cause: "a webhook or a controller injects it, as for a service account's token, a service mesh or \
                GKE Autopilot",
        ..TELLING
    },
    Suspect {
        fits: |object, change| {
            may_be_typed(object) && change.path.last_key() == Some("ca_bundle") && loses_certificate(change)
        },
        cause: "cert-manager or the webhook itself injects its certificate there. Until it does so again, the API \
                server cannot call that service",
        remedy: Remedy::Ignore,
        does_harm: true,
        ..TELLING
    },
    Suspect {
        fits: |object, change| change.path.first_key() == Some("data") && is_filled_by_cert_manager(object),
        cause: "cert-manager writes the certificate into this Secret. Applying this takes away what you do not give",
        remedy: Remedy::Ignore,
        does_harm: true,
        ..TELLING
    },
    Suspect {
        fits: |_, change| {
            change.path.last_key().is_some_and(|key| key == "ca_bundle" || key == "caBundle") && !is_added(change)
        },
        cause: "cert-manager or the webhook itself injects its certificate there",
        ..COMMON
    },
    Suspect {
        fits: |_, change| !is_added(change) && is_in_controller_key(change),
        cause: "a controller writes that label or annotation, and extends or overwrites what you give",
        ..TELLING
    },
    Suspect {
        fits: |object, change| may_be_typed(object) && change.path.last_key() == Some("image") && is_changed(change),
        cause: "a pipeline deploys new images, or a webhook rewrites the image's name",
        ..COMMON
    },
];

/// People blank out an ARN, and not always in the same way on both sides.
fn names_two_roles(change: &Delta) -> bool {
    is_changed(change)
        && [change.before, change.after].iter().all(|arn| arn.as_str().is_none_or(|it| it.contains(":role/")))
}

fn loses_certificate(change: &Delta) -> bool {
    change.after.is_unset() && change.before.text().is_some_and(|text| !text.is_empty())
}

fn is_filled_by_cert_manager(object: &Object) -> bool {
    let is_marked = object.stored.dig("metadata.annotations").get("cert-manager.io/certificate-name").text().is_some();
    object.family == Family::Typed && object.identity.is_kind("Secret") && is_marked
}
