//! The rules between the fields of the other kinds: services, ingresses, storage, secrets and RBAC.
//!
//! Source: `pkg/apis/{core,networking,rbac}/validation` in kubernetes/kubernetes.

use core::net::Ipv4Addr;
use std::collections::HashSet;

use super::Demand;
use super::demand::{integer, is_blank, shown};
use super::relations::{Checker, is_given};
use crate::schema::validate::Reach;
use crate::schema::validate::formats::is_ip;
use crate::value::quantity;

/// Higher ones are for the classes of Kubernetes itself.
const HIGHEST_OWN_PRIORITY: i64 = 1_000_000_000;

/// A type of Secret, and the keys that it must have.
const SECRET_KEYS: [(&str, &[&str]); 4] = [
    ("kubernetes.io/tls", &["tls.crt", "tls.key"]),
    ("kubernetes.io/dockerconfigjson", &[".dockerconfigjson"]),
    ("kubernetes.io/dockercfg", &[".dockercfg"]),
    ("kubernetes.io/ssh-auth", &["ssh-privatekey"]),
];

pub(super) fn check(title: &str, it: &mut Checker) {
    match title {
        "core.ServiceSpec" => {
            service(it);
            ports(it);
        }
        "core.EndpointSubset" => {
            it.forbid(it.lacks("addresses") && it.lacks("notReadyAddresses"), "addresses", "is required");
            named_ports(it);
        }
        "networking.IngressSpec" => {
            let is_empty = ["rules", "defaultBackend", "backend"].iter().all(|field| it.lacks(field));
            it.forbid(is_empty, "", "must have `rules` or a `defaultBackend`");
        }
        "networking.IPBlock" => {
            let whole = shown(it.get("cidr"));
            for (path, part) in it.items("except") {
                let is_outside = whole.zip(shown(part)).and_then(|(whole, part)| holds(whole, part)) == Some(false);
                it.forbid(is_outside, &path, "must be a smaller range within `cidr`");
            }
        }
        "scheduling.PriorityClass" => {
            let is_own = shown(it.get("metadata.name")).is_some_and(|name| !name.starts_with("system-"));
            let is_too_high = integer(it.get("value")).is_some_and(|value| value > HIGHEST_OWN_PRIORITY);
            it.forbid(is_own && is_too_high, "value", "must be at most 1000000000");
        }
        "networking.IngressRule" => {
            it.forbid(shown(it.get("host")).is_some_and(is_ip), "host", "must be a name, and no address")
        }
        "networking.HTTPIngressPath" => {
            // `kubernetes_ingress` is for a beta version that did not ask for it.
            it.forbid_in(Reach::Manifests, it.lacks("pathType"), "pathType", "is required");
            let may_be_empty = !matches!(shown(it.get("pathType")), Some("Exact" | "Prefix"));
            let is_relative = |path: &str| if path.is_empty() { !may_be_empty } else { !path.starts_with('/') };
            it.forbid(it.text_or("path", "").is_some_and(is_relative), "path", "must start with `/`");
        }
        "networking.IngressBackend" => {
            it.exactly_one_of("service resource serviceName", "must have exactly one target")
        }
        "networking.ServiceBackendPort" => it.exactly_one_of("name number", "must have either a name or a number"),
        "networking.NetworkPolicyPeer" => {
            it.forbid(
                ["ipBlock", "podSelector", "namespaceSelector"].iter().all(|field| it.lacks(field)),
                "",
                "must name a peer",
            );
            let has_both = it.has("ipBlock") && (it.has("podSelector") || it.has("namespaceSelector"));
            it.forbid(has_both, "ipBlock", "cannot stand beside a selector");
        }
        "networking.NetworkPolicyPort" => {
            let range = integer(it.get("port")).zip(integer(it.get("endPort")));
            it.forbid(range.is_some_and(|(first, last)| last < first), "endPort", "must be at least `port`");
            it.forbid(it.has("endPort") && it.lacks("port"), "endPort", "needs a `port`");
        }
        "core.LimitRangeSpec" => it.unique("limits", "type"),
        "core.LimitRangeItem" => limit_range(it),
        "core.PersistentVolumeClaimSpec" => {
            it.forbid(it.lacks("resources.requests.storage"), "resources.requests.storage", "is required");
        }
        "core.Secret" => {
            let wanted = SECRET_KEYS.iter().filter(|(kind, _)| it.get("type").is(kind)).flat_map(|(_, keys)| *keys);
            let is_missing = |key: &&str| ["data", "stringData"].iter().all(|map| is_blank_map_key(it, map, key));
            it.forbid(wanted.into_iter().any(is_missing), "data", "lacks a key that its `type` requires");
        }
        "rbac.PolicyRule" => {
            let is_for_urls = !it.lacks("nonResourceURLs");
            for field in ["apiGroups", "resources"] {
                it.forbid(!is_for_urls && it.lacks(field), field, "is required");
                it.forbid(it.has("nonResourceURLs") && it.has(field), field, "cannot stand beside `nonResourceURLs`");
            }
        }
        "rbac.Subject" if it.get("kind").is("ServiceAccount") => {
            it.forbid_in(
                Reach::ManifestsAndCreates,
                it.has("apiGroup"),
                "apiGroup",
                "must be empty for a service account",
            );
            it.forbid(Demand::Subdomain.is_broken_by(it.get("name")), "name", Demand::Subdomain.words());
        }
        "rbac.ClusterRoleBinding" => {
            it.forbid(it.get("roleRef.kind").is("Role"), "roleRef.kind", "must be `ClusterRole`");
            for (path, subject) in it.items("subjects") {
                let is_lost = subject.get("kind").is("ServiceAccount") && is_blank(subject.get("namespace"));
                it.forbid(is_lost, &format!("{path}.namespace"), "is required for a service account");
            }
        }
        _ => {}
    }
}

/// Whether `part` is a smaller range within `whole`. `None` unless both are of IPv4.
fn holds(whole: &str, part: &str) -> Option<bool> {
    let read = |range: &str| {
        let (address, length) = range.split_once('/')?;
        Some((address.parse::<Ipv4Addr>().ok()?.to_bits(), length.parse::<u32>().ok()?))
    };
    let ((network, length), (inner, inner_length)) = (read(whole)?, read(part)?);
    Some(inner_length > length && (network ^ inner).leading_zeros() >= length)
}

/// A map that the kubectl provider hides is a string.
fn is_blank_map_key(it: &Checker, map: &str, key: &str) -> bool {
    it.get(map).is_unset() || it.get(map).is_map() && it.get(map).get(key).is_unset()
}

fn limit_range(it: &mut Checker) {
    const RISING: [&str; 4] = ["min", "defaultRequest", "default", "max"];
    for (position, lower) in RISING.iter().enumerate() {
        for (name, amount) in it.get(lower).entries() {
            let is_less = |upper: &&str| {
                shown(it.get(upper).get(name))
                    .zip(shown(amount))
                    .is_some_and(|(upper, amount)| quantity::is_less(upper, amount))
            };
            let is_out_of_order = RISING[position + 1..].iter().any(is_less);
            it.forbid(is_out_of_order, lower, "must keep the order `min`, `defaultRequest`, `default`, `max`");
        }
    }
}

fn service(it: &mut Checker) {
    let Some(kind) = it.text_or("type", "ClusterIP") else { return };
    let is_headless = it.get("clusterIP").is("None");
    let is_bad_address = shown(it.get("clusterIP")).is_some_and(|address| !address.is_empty() && !is_ip(address));
    it.forbid(is_bad_address && !is_headless, "clusterIP", "must be an IP address or `None`");
    it.forbid(is_headless && kind != "ClusterIP", "clusterIP", "can only be `None` for the type `ClusterIP`");
    it.forbid(kind == "ExternalName" && it.lacks("externalName"), "externalName", "is required for this type");
    let may_be_headless = is_headless || it.text_or("clusterIP", "").is_none();
    it.forbid(kind != "ExternalName" && !may_be_headless && it.lacks("ports"), "ports", "is required");
    let (ranges, only_balanced) = ("loadBalancerSourceRanges", "is only for the type `LoadBalancer`");
    it.forbid(kind != "LoadBalancer" && it.has(ranges), ranges, only_balanced);
    for field in ["loadBalancerClass", "allocateLoadBalancerNodePorts", "healthCheckNodePort"] {
        it.forbid_in(Reach::Manifests, kind != "LoadBalancer" && it.has(field), field, only_balanced);
    }
    let is_needless = kind == "ClusterIP" && it.lacks("externalIPs") && it.has("externalTrafficPolicy");
    it.forbid_in(Reach::ManifestsAndCreates, is_needless, "externalTrafficPolicy", "is only for external traffic");
    for (path, port) in it.items("ports") {
        let is_opened = is_given(port.get("nodePort")) && !port.get("nodePort").is("0");
        let (is_wrong, path) = (kind == "ClusterIP" && is_opened, format!("{path}.nodePort"));
        it.forbid_in(Reach::ManifestsAndCreates, is_wrong, &path, "is not for the type `ClusterIP`");
    }
}

fn named_ports(it: &mut Checker) {
    let ports = it.items("ports");
    for (path, port) in &ports {
        let is_unnamed = ports.len() > 1 && is_blank(port.get("name"));
        it.forbid(is_unnamed, &format!("{path}.name"), "is required when there are several ports");
    }
}

fn ports(it: &mut Checker) {
    it.unique("ports", "name");
    named_ports(it);
    let mut seen = HashSet::new();
    for (path, port) in it.items("ports") {
        let protocol = if is_blank(port.get("protocol")) { Some("TCP") } else { shown(port.get("protocol")) };
        let repeats = shown(port.get("port")).zip(protocol).is_some_and(|both| !seen.insert(both));
        it.forbid(repeats, &format!("{path}.port"), "must not repeat that of an earlier item");
    }
}
