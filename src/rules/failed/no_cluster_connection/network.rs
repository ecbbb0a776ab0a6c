//! The provider has an address, and the request does not get through to the API server there.
//!
//! Source: the `net`, `net/http` and `crypto/x509` packages of Go.

use crate::plan::Activity;
use crate::rules::connection::{ABOUT_CLUSTER, CLUSTER_INFO, NO_ADDRESS};
use crate::rules::prelude::*;
use crate::rules::served;

const TYPED: &str = "kubernetes_secret";

/// What these causes share.
const IN_TRANSIT: Cause = Cause {
    speakers: &[Speaker::Transport],
    unless: NO_ADDRESS,
    captures: &[("host", r#"(https?://[^/"\\ ]+|[\d.]+:6?443\b)"#)],
    check: Some(CLUSTER_INFO),
    source: "the net, net/http and crypto/x509 packages of Go",
    near_misses: &[
        ("postgresql_role", "dial tcp: connect: connection refused"),
        ("", r#"Get "https://api.example.com/api/v1/monitor": dial tcp: i/o timeout"#),
        ("vault_mount", r#"Get "https://a.test/v1": x509: certificate signed by unknown authority"#),
    ],
    ..Cause::NEW
};

pub(super) const REFUSED: Cause = Cause {
    says: &[&["connection refused", "actively refused it"]],
    summary: "Nothing listens at `{host}`, where the provider looks for the cluster.",
    candidates: &[
        "the cluster, or a tunnel to it, is stopped or is not up yet.",
        "the address or the port is that of an earlier cluster, or of another context in the kubeconfig.",
    ],
    fixes: &[Advice(
        "check-endpoint",
        "Start the cluster or wait for it, or give the provider its current address",
        &[],
    )],
    refine: Some(|context, incident, finding| {
        notice_own_kubeconfig(incident, finding);
        offer_to_forget(context, incident, finding);
    }),
    examples: &[(TYPED, r#"Get "https://10.0.0.1/api": dial tcp 10.0.0.1:443: connect: connection refused"#)],
    ..IN_TRANSIT
};

/// Unlike the other providers, kubectl's reads `~/.kube/config` unasked.
fn notice_own_kubeconfig(incident: &Incident, finding: &mut Finding) {
    if incident.is_from(Family::Kubectl) {
        let title = "If that is not the cluster that you meant, the kubectl provider has taken it from your \
                     kubeconfig. Give it a block of its own, with `host`, credentials and `load_config_file = false`";
        finding.fix("configure", title, []);
    }
}

fn offer_to_forget(context: &Context, incident: &Incident, finding: &mut Finding) {
    let is_stored = incident.activity().is_none_or(|it| it == Activity::Destroying);
    if is_stored && !incident.address().is_data_source() {
        let forget = context.terraform(&["state", "rm", &incident.address().text]);
        finding.fix("forget", "If the cluster is gone for good, so is this object", [forget]);
    }
}

pub(super) const NO_ANSWER: Cause = Cause {
    says: &[&[
        "i/o timeout",
        "TLS handshake timeout",
        "Client.Timeout",
        "timed out",
        "no route to host",
        "network is unreachable",
        "network is down",
        "did not properly respond",
        "context deadline exceeded",
    ]],
    summary: "The cluster at `{host}` does not answer the machine that Terraform runs on.",
    candidates: &[
        "its endpoint is private, or a firewall or a list of authorised networks leaves this machine out.",
        "its control plane is starting, being upgraded or overloaded.",
        "that is the address of an earlier cluster, from a kubeconfig, and this one is gone or is not created yet.",
    ],
    fixes: &[
        Advice(
            "check-endpoint",
            "Allow this machine's address, or run Terraform inside the cluster's network, or set `proxy_url`. If the \
             cluster was only starting, apply again",
            &[],
        ),
        Advice(
            "separate-apply",
            "If it is not this cluster's address, create the cluster first, and take `host` from it",
            &[],
        ),
    ],
    examples: &[(TYPED, r#"Get "https://10.0.0.1/api/v1/namespaces/a": dial tcp: i/o timeout"#)],
    ..IN_TRANSIT
};

pub(super) const NO_SUCH_HOST: Cause = Cause {
    says: &[&["no such host", "server misbehaving", "failure in name resolution"]],
    summary: "The name in `{host}` does not resolve where Terraform runs.",
    candidates: &[
        "that cluster was deleted or made anew, and the state or the kubeconfig still has its address.",
        "it is a private cluster, whose name resolves only inside its network.",
        "the cluster is new, and its name has not spread yet.",
    ],
    fixes: &[
        Advice("check-endpoint", "Give the provider the current address, and run it where that resolves", &[]),
        Advice("forget", "If the cluster is gone, so is this object", &[Recipe::Run("{terraform} state rm {address}")]),
    ],
    examples: &[(TYPED, r#"Get "https://a.test/api": dial tcp: lookup a.test: no such host"#)],
    ..IN_TRANSIT
};

pub(super) const NO_ANSWER_FROM_DNS: Cause = Cause {
    says: &[&["dial tcp: lookup "], &["i/o timeout", "connection refused"]],
    summary: "The name server of the machine that Terraform runs on does not answer, so `{host}` was never asked.",
    check: Some(("nslookup HOST", "there, and again with another name server")),
    fixes: &[Advice(
        "mend-dns",
        "Apply again. If it recurs, give that machine, its VPN or its container a name server that answers",
        &[],
    )],
    examples: &[(TYPED, r#"Get "https://a.test/api": dial tcp: lookup a.test: i/o timeout"#)],
    near_misses: &[(TYPED, r#"Get "https://a.test/api": dial tcp 10.0.0.1:443: i/o timeout"#)],
    ..IN_TRANSIT
};

pub(super) const PORT_OF_HTTP: Cause = Cause {
    says: &[&[" http://", " \"http://"], &[":80: connect: ", ":80: i/o timeout"]],
    when: Some(|incident| !incident.is_structured() && !incident.message.says_any(&["https://", "proxyconnect"])),
    summary: "The provider asks `{host}` in plain HTTP, where no cluster listens. A `host` without a scheme is taken \
              for that unless a certificate comes with it.",
    fixes: &[Advice("check-endpoint", "Write `host` as `https://…`, and give it `cluster_ca_certificate`", &[])],
    source: "kubernetes/client-go, rest/url_utils.go",
    examples: &[(TYPED, r#"Get "http://10.0.0.1/api/v1": dial tcp 10.0.0.1:80: i/o timeout"#)],
    near_misses: &[(TYPED, r#"Get "http://localhost/api/v1": dial tcp [::1]:80: connect: connection refused"#)],
    ..IN_TRANSIT
};

pub(super) const UNKNOWN_AUTHORITY: Cause = Cause {
    says: &[&["signed by unknown authority", "certificate is not trusted", "not standards compliant"]],
    summary: "The certificate of `{host}` is not signed by the authority that the provider was given.",
    candidates: &[
        "`cluster_ca_certificate` is missing, or is that of another or an earlier cluster.",
        "a proxy that inspects TLS, or a gateway such as Rancher, answers with its own certificate.",
    ],
    check: Some(("curl -vk {host}", "where Terraform runs, and read who issued the certificate")),
    fixes: &[Advice(
        "check-endpoint",
        "Set `cluster_ca_certificate` to that issuer's, decoded from base64, or go round the proxy with `NO_PROXY`",
        &[],
    )],
    examples: &[(TYPED, r#"Get "https://a.test/api": x509: certificate signed by unknown authority"#)],
    ..IN_TRANSIT
};

pub(super) const WRONG_CERTIFICATE: Cause = Cause {
    says: &[&[
        "certificate is valid for",
        "contain any IP SANs",
        "not valid for any names",
        "expired or is not yet valid",
    ]],
    summary: "The certificate of `{host}` is for other names, or for another time.",
    check: Some(("curl -vk {host}", "and read the certificate's names and dates")),
    fixes: &[Advice(
        "check-endpoint",
        "Use a name that it lists, as `host` or `tls_server_name`. If it has expired, renew it or correct the clock",
        &[],
    )],
    examples: &[(TYPED, r#"Get "https://a.test/api": x509: certificate is valid for kubernetes, not a.test"#)],
    ..IN_TRANSIT
};

pub(super) const DROPPED: Cause = Cause {
    says: &[&[": EOF", "unexpected EOF", "connection reset", "connection lost", "forcibly closed", "broken pipe"]],
    summary: "The connection to `{host}` was closed before the cluster answered.",
    candidates: &[
        "a proxy, a firewall, a VPN or a load balancer on the way cut it.",
        "the API server was starting or restarting.",
    ],
    fixes: &[Advice(
        "check-endpoint",
        "Apply again. If it recurs, put the host in `NO_PROXY`, or mend the network on the way",
        &[],
    )],
    examples: &[(TYPED, r#"Post "https://a.test/api/v1/namespaces": EOF"#)],
    ..IN_TRANSIT
};

pub(super) const PROXY: Cause = Cause {
    says: &[
        &[
            "proxyconnect",
            "\": Forbidden",
            "\": Service Unavailable",
            "\": Bad Gateway",
            "\": Proxy Authentication",
            "socks connect",
        ],
        &["://"],
    ],
    summary: "A proxy did not let the request through to `{host}`. The cluster was never reached, so this is not RBAC.",
    check: Some(("printenv HTTPS_PROXY https_proxy NO_PROXY no_proxy", "where Terraform runs")),
    fixes: &[Advice(
        "no-proxy",
        "Add the cluster's host to `NO_PROXY`, or set `proxy_url` to a proxy that reaches it",
        &[],
    )],
    examples: &[(TYPED, r#"Post "https://a.test/api/v1/namespaces": Forbidden"#)],
    ..IN_TRANSIT
};

pub(super) const NOT_THE_API_SERVER: Cause = Cause {
    says: &[&["the server could not find the requested resource"]],
    when: Some(served::lacks_what_every_cluster_has),
    summary: "The server answered 404 for a kind that every cluster has, so it is probably not the API server.",
    candidates: &[
        "the provider's `host` is wrong or empty, as when its block is missing or this run creates or replaces the \
         cluster. Then another web server answers at `localhost`.",
        "the `host` lacks the path that a proxy or Rancher puts before the API.",
    ],
    check: Some(CLUSTER_INFO),
    fixes: &[Advice(
        "check-endpoint",
        "Give the provider a block whose `host` is the address of the cluster that you mean",
        &[],
    )],
    source: "kubernetes/apimachinery, pkg/api/errors/errors.go",
    examples: &[("kubernetes_config_map", "the server could not find the requested resource (post configmaps)")],
    near_misses: &[(
        "kubernetes_ingress",
        "the server could not find the requested resource (post ingresses.extensions)",
    )],
    ..Cause::NEW
};

pub(super) const WEB_SERVER: Cause = Cause {
    speakers: ABOUT_CLUSTER,
    says: &[&[
        "invalid character '<'",
        "serializer for text/html",
        "<html",
        "<!DOCTYPE",
        "<!doctype",
        "HTTP response to HTTPS client",
        "HTTP request to an HTTPS server",
        "does not allow this method",
    ]],
    when: None,
    summary: "What answered the provider is a web server or speaks another protocol, and is not the API server.",
    examples: &[(TYPED, "couldn't get version/kind; json parse error: invalid character '<' looking for beginning")],
    near_misses: &[("grafana_folder", "invalid character '<' looking for beginning of value")],
    ..NOT_THE_API_SERVER
};

pub(super) const UNREACHABLE: Cause = Cause {
    speakers: ABOUT_CLUSTER,
    says: &[&[
        "Kubernetes cluster unreachable",
        "failed to create kubernetes rest client",
        "Invalid configuration for API client",
        "Failed to configure client",
        "RESTMapper client",
        "Dynamic client",
        "from discovery client",
        "failed to download openapi",
        "cannot get OpenAPI",
        "Failed to determine GroupVersionResource",
        "Failed to determine resource GroupVersion",
        "was supplied an invalid configuration",
        "x509: ",
        "dial tcp",
        "failed to validate provider configuration",
    ]],
    is_general: true,
    summary: "The provider could not talk to the cluster.",
    candidates: &[
        "its settings are missing or not known yet. Each provider needs its own.",
        "its credentials have expired, or are not accepted.",
        "the network does not let this machine through.",
    ],
    check: Some(CLUSTER_INFO),
    fixes: &[Advice(
        "check-endpoint",
        "Give the provider the address and the credentials with which that command works",
        &[],
    )],
    source: "hashicorp/terraform-provider-helm and -kubernetes",
    examples: &[("helm_release", "Kubernetes cluster unreachable"), ("", "Kubernetes cluster unreachable: unknown")],
    near_misses: &[("postgresql_role", "dial tcp: lookup failed")],
    ..Cause::NEW
};

pub(super) const SLOW_SCHEMA: Cause = Cause {
    speakers: ABOUT_CLUSTER,
    says: &[
        &["failed to download openapi", "cannot get OpenAPI foundry"],
        &["reading response body", "spec: context deadline"],
    ],
    summary: "The cluster began to send its schema, which {resource} is checked against, and did not finish in time.",
    candidates: &["its API server is overloaded, as right after many CRDs were installed.", "the way to it is slow."],
    check: Some(("kubectl get --raw /openapi/v2", "where Terraform runs, and see how long it takes")),
    fixes: &[Advice(
        "apply-again",
        "Apply again when it is quiet. A release skips this with `disable_openapi_validation = true`",
        &[],
    )],
    source: "kubernetes/client-go, rest/request.go",
    examples: &[
        (
            "helm_release",
            "failed to download openapi: unexpected error when reading response body. Please retry. Original error: \
         context deadline exceeded",
        ),
        ("kubernetes_manifest", "cannot get OpenAPI foundry: failed get OpenAPI spec: context deadline exceeded"),
    ],
    near_misses: &[(
        "helm_release",
        "failed to download openapi: Get \"https://a.test/openapi/v2\": dial tcp: i/o timeout",
    )],
    ..Cause::NEW
};

pub(super) const ANOTHER_APPLICATION: Cause = Cause {
    says: &[&["an error on the server (\""], &["has prevented the request"]],
    when: Some(is_answered_by_web_page),
    examples: &[(
        TYPED,
        "an error on the server (\"Visit http://localhost:3000/ instead\") has prevented the request from \
         succeeding",
    )],
    near_misses: &[(TYPED, "an error on the server (\"\") has prevented the request from succeeding")],
    ..WEB_SERVER
};

pub(super) const PROXY_WITHOUT_TLS: Cause = Cause {
    says: &[&["proxyconnect tcp: "], &["first record does not look like a TLS handshake"]],
    is_distinctive: true,
    summary: "The proxy's address starts with `https://`, and the proxy speaks plain HTTP.",
    fixes: &[Advice(
        "no-proxy",
        "Write `http://` in `proxy_url` or `HTTPS_PROXY`. The request itself stays encrypted",
        &[],
    )],
    source: "golang/go, src/net/http/transport.go",
    examples: &[("", "proxyconnect tcp: tls: first record does not look like a TLS handshake")],
    near_misses: &[(TYPED, "tls: first record does not look like a TLS handshake")],
    ..Cause::NEW
};

pub(super) const GONE_BEFORE_UNINSTALL: Cause = Cause {
    says: &[
        &["uninstall"],
        &["i/o timeout", "operation timed out", "no such host", "connection refused", "no route to host"],
    ],
    when: Some(|incident| !incident.message.says_any(NO_ADDRESS) && !incident.message.says("webhook")),
    scope: Scope::HELM,
    summary: "The cluster stopped answering before Helm had uninstalled {resource}.",
    candidates: &[
        "this destroy took the cluster, its network or its firewall rules first, since nothing orders the two.",
        "the release itself, or another part of this destroy, carried the way to it, as a CNI or a VPN does.",
        "this machine has no way to it.",
    ],
    check: Some(CLUSTER_INFO),
    fixes: &[
        Advice(
            "order-after-object",
            "Give the release a `depends_on` for the whole cluster and its network, so that it goes first",
            &[],
        ),
        Advice(
            "forget",
            "If the cluster is gone, so is the release: take it out of the state",
            &[Recipe::Run("{terraform} state rm {address}")],
        ),
    ],
    source: "helm/helm, pkg/action/uninstall.go",
    examples: &[(
        "helm_release",
        "uninstallation completed with 1 error(s): Get \"https://a.test/api\": dial tcp: i/o timeout",
    )],
    near_misses: &[("helm_release", "Get \"https://a.test/api\": dial tcp: i/o timeout")],
    ..Cause::NEW
};

pub(super) const DAMAGED_ON_THE_WAY: Cause = Cause {
    says: &[&["tls: bad record MAC"]],
    is_distinctive: true,
    summary: "Data was damaged between this machine and the server. Neither the configuration nor the credentials \
              are at fault.",
    fixes: &[Advice(
        "apply-again",
        "Try again. If it recurs, try without the VPN, with a lower MTU, or outside of WSL or the virtual \
         machine",
        &[],
    )],
    source: "the crypto/tls package of Go",
    examples: &[("", "local error: tls: bad record MAC")],
    near_misses: &[(TYPED, "remote error: tls: bad certificate")],
    ..Cause::NEW
};

pub(super) const PLAIN_HTTP: Cause = Cause {
    says: &[&["the server rejected our request for an unknown reason", "HTTP request to an HTTPS server"]],
    is_general: true,
    summary: "Something answered the provider with a bare \"400 Bad Request\".",
    candidates: &[
        "`host` starts with `http://`, or has no scheme, and the cluster speaks only TLS.",
        "a proxy or a gateway before the cluster refuses the request.",
    ],
    check: Some(CLUSTER_INFO),
    fixes: &[Advice(
        "check-endpoint",
        "Write `host` as `https://…`, with the CA certificate. If it is, go round the proxy",
        &[],
    )],
    source: "kubernetes/apimachinery, pkg/api/errors/errors.go",
    examples: &[(TYPED, "the server rejected our request for an unknown reason (post configmaps)")],
    near_misses: &[("vault_mount", "the server rejected our request for an unknown reason")],
    ..Cause::NEW
};

/// client-go quotes the body of an answer that is no `Status`. A proxy's own failure names no local address.
fn is_answered_by_web_page(incident: &Incident) -> bool {
    incident.message.says_any(&["localhost", "<html", "<!DOCTYPE", "<!doctype"])
        && !incident.message.says_any(&["502", "503", "504"])
}
