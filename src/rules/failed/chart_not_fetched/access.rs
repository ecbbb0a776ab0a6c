//! The repository cannot be reached, or does not let Helm in.
//!
//! Source: `pkg/getter` and `pkg/registry` of helm/helm.

use super::{HELM, PULL, SOURCE, notice_verify};
use crate::rules::prelude::*;

pub(super) const REFUSED: Cause = Cause {
    speakers: &[Speaker::ChartRepository],
    says: &[&[
        "401",
        "403",
        "Unauthorized",
        "unauthorized",
        "denied",
        "no basic auth credentials",
        "credential not found",
        "failed to authorize",
    ]],
    unless: &["Access is denied"],
    summary: "The repository refused to hand out the chart of {resource}. The cluster was not asked.",
    candidates: &[
        "it needs credentials, and they are missing or have expired. A stale login also fails on a public registry.",
        "the path does not exist, which registries answer in the same way. `repository` must not end in the chart's \
         name.",
        "the repository was closed and its charts moved, or it blocks the network that Terraform runs in.",
    ],
    check: Some(PULL),
    fixes: &[
        Advice(
            "repository-credentials",
            "Set `repository_username` and `repository_password`, or run `helm registry logout` for a public registry",
            &[],
        ),
        Advice(
            "new-home",
            "If it never needed a login, take its present address from the chart's own documentation. `chart` is \
             appended to `repository`, so leave it out there",
            &[],
        ),
    ],
    source: SOURCE,
    examples: &[(
        HELM,
        "could not download chart: unexpected status from HEAD request to https://a.test/v2/b: 403 Forbidden",
    )],
    near_misses: &[(HELM, "Kubernetes cluster unreachable: Unauthorized")],
    ..Cause::NEW
};

/// A registry that wants a login answers 401 or 403.
pub(super) const NO_SUCH_SCOPE: Cause = Cause {
    says: &[&["failed to fetch anonymous token", "failed to fetch oauth token"], &["400 Bad Request"]],
    unless: &[],
    summary: "The registry takes the path to the chart of {resource} for no valid name. The cluster was not asked.",
    candidates: &[
        "`repository` ends in the chart's name or in a slash, or `chart` repeats a part of it. Helm joins the two.",
        "a stored login for that registry is damaged.",
    ],
    fixes: &[
        Advice("correct-repository", "Set `chart` to the last part of the address, and `repository` to the rest", &[]),
        Advice("log-in", "If the address is right, run `helm registry logout` for it, or log in again", &[]),
    ],
    examples: &[(
        HELM,
        "could not download chart: failed to fetch anonymous token: unexpected status: 400 Bad Request",
    )],
    near_misses: &[(
        HELM,
        "could not download chart: failed to fetch anonymous token: unexpected status: 403 Forbidden",
    )],
    ..REFUSED
};

pub(super) const LOGIN_FAILED: Cause = Cause {
    says: &[&["OCI registry", "OCI Registry"], &["not login", "Login Failed", "Failed to log in"]],
    is_distinctive: true,
    summary: "The registry did not accept the login for the chart of {resource}.",
    candidates: &[
        "`repository_password` is a short-lived token. The provider logs in with the one in the state, which has \
         expired.",
        "the user name or the password is wrong, or is for another registry or region.",
    ],
    check: Some(("helm registry login HOST", "with a fresh token: if that works, the stored one has expired")),
    fixes: &[
        Advice(
            "provider-login",
            "Move the login to `registries` in the provider block (`registry` before 3.0), which is never stored. A \
             public chart needs none",
            &[],
        ),
        Advice(
            "refresh-token",
            "If it is there already, a saved plan or a destroy has an old token. Renew that first",
            &[Recipe::Run("{terraform} apply -refresh-only")],
        ),
    ],
    source: "hashicorp/terraform-provider-helm, helm/provider.go",
    examples: &[(HELM, "could not login to OCI registry \"a.test\": login attempt failed with status: 403 Forbidden")],
    near_misses: &[(
        HELM,
        "could not login to OCI registry \"a.test\": error storing credentials - err: exit status 1",
    )],
    ..Cause::NEW
};

pub(super) const PLAIN_HTTP: Cause = Cause {
    speakers: &[Speaker::ChartRepository],
    says: &[&["server gave HTTP response to HTTPS client"]],
    summary: "The registry or repository of {resource} speaks plain HTTP on that port, and Helm asked it with HTTPS.",
    fixes: &[
        Advice("use-tls", "Serve it with TLS. For a repository with an index, `http://` works too", &[]),
        Advice("local-copy", "Or fetch the chart with `helm pull --plain-http`, and give that file as `chart`", &[]),
    ],
    source: "golang/go, net/http/client.go",
    examples: &[(
        HELM,
        "Unable to locate chart oci://a.test/b: Head \"https://a.test/v2/b\": http: server gave HTTP response to \
         HTTPS client",
    )],
    near_misses: &[(HELM, "Kubernetes cluster unreachable: http: server gave HTTP response to HTTPS client")],
    ..Cause::NEW
};

pub(super) const UNREACHABLE: Cause = Cause {
    speakers: &[Speaker::ChartRepository],
    says: &[&[
        "dial tcp",
        "x509: ",
        "tls: ",
        "TLS handshake",
        "deadline exceeded",
        "timed out",
        "i/o timeout",
        "proxyconnect",
        "connection reset",
        ": EOF",
    ]],
    summary: "The machine that Terraform runs on cannot reach the repository of {resource}. The cluster was not asked.",
    candidates: &[
        "a firewall, a proxy or DNS is in the way. Helm reads `HTTPS_PROXY` and `NO_PROXY`.",
        "its certificate is from a private authority, which `repository_ca_file` must name.",
        "the address is wrong, or the host is down.",
    ],
    check: Some(PULL),
    fixes: &[Advice(
        "reach-repository",
        "Apply again. If it recurs, open the way to the repository, or keep a copy of the chart beside the module",
        &[],
    )],
    source: SOURCE,
    examples: &[(
        HELM,
        "could not download chart: Get \"https://a.test/index.yaml\": dial tcp: lookup a.test: no such host",
    )],
    near_misses: &[(HELM, "Kubernetes cluster unreachable: Get \"https://a.test/version\": dial tcp: i/o timeout")],
    ..Cause::NEW
};

pub(super) const UNKNOWN_AUTHORITY: Cause = Cause {
    says: &[&["x509: "], &["signed by unknown authority"]],
    summary: "The machine that Terraform runs on does not trust the certificate of the repository of {resource}.",
    candidates: &[
        "the repository, or a proxy that inspects TLS, has a certificate from a private authority.",
        "the machine or its container image has no root certificates, or very old ones.",
    ],
    fixes: &[Advice(
        "trust",
        "Name that authority in `repository_ca_file`, or add it to the machine's certificates, as with `SSL_CERT_FILE`",
        &[],
    )],
    examples: &[(
        HELM,
        "could not download chart: Get \"https://a.test/index.yaml\": x509: certificate signed by unknown authority",
    )],
    near_misses: &[(HELM, "Kubernetes cluster unreachable: x509: certificate signed by unknown authority")],
    ..UNREACHABLE
};

pub(super) const RATE_LIMITED: Cause = Cause {
    says: &[&["toomanyrequests", "429 Too Many Requests", "status code 429"]],
    summary: "The registry of {resource} limits how often it is asked, and this machine is over that.",
    fixes: &[Advice(
        "log-in",
        "Log in to the registry in the provider block, which raises the limit, or mirror the chart",
        &[],
    )],
    source: "the OCI distribution specification, on error codes",
    examples: &[("helm_release", "could not download chart: toomanyrequests: Rate exceeded")],
    near_misses: &[("aws_vpc", "status code 429")],
    ..Cause::NEW
};

pub(super) const REASON_HIDDEN: Cause = Cause {
    says: &[&[
        "failed to download \"",
        "could not download chart",
        "Error locating chart",
        "Unable to locate chart",
        "not a valid chart repository",
    ]],
    is_distinctive: true,
    is_general: true,
    summary: "Helm could not fetch the chart of {resource}, and does not say why in words that I know.",
    candidates: &[
        "this machine's own list of repositories, or their cache, is out of date.",
        "the repository needs credentials, cannot be reached from here, or has moved and left an old index behind.",
        "that chart or version is not there, or `repository` is a web page with no `index.yaml` below it, or `verify` \
         is set and the chart has no signature.",
    ],
    check: Some(PULL),
    fixes: &[
        Advice("update", "Refresh Helm's cache, then apply again", &[Recipe::Run("helm repo update")]),
        Advice("use-url", "If `repository` is an alias, or comes from `helm_repository`, write its URL there", &[]),
        Advice("find-chart", "If `helm pull` fails too, look up where the project publishes that version now", &[]),
    ],
    refine: Some(notice_verify),
    source: "helm/helm, pkg/action/install.go",
    examples: &[(
        HELM,
        "failed to download \"https://a.test/app-1.0.0.tgz\" (hint: running `helm repo update` may help)",
    )],
    near_misses: &[("", "Failed to download module")],
    ..Cause::NEW
};

pub(super) const FROM_REGISTRY: Cause = Cause {
    says: &[&["failed to download \"oci://"]],
    is_distinctive: true,
    is_general: true,
    captures: &[("reference", r#"download "(oci://[^"]+)""#)],
    summary: "Helm could not fetch the chart of {resource} from its registry, and does not say why.",
    candidates: &[
        "the login is missing, or a stored one has expired. That fails even for a public registry.",
        "it has no such version, or no such path. `chart` is appended to `repository`, and is its last part alone.",
        "the provider is older than 2.5.0, and knows no registries.",
    ],
    check: Some(("helm pull {reference} --debug", "where Terraform runs, to see the cause")),
    fixes: &[
        Advice("log-in", "Give the provider a fresh login, or drop a stale one with `helm registry logout`", &[]),
        Advice("listed-version", "Use a path and a version that the registry has, with a current provider", &[]),
    ],
    source: "helm/helm, pkg/action/install.go",
    examples: &[(HELM, "could not download chart: failed to download \"oci://a.test/b/app\" at version \"v1.0.0\"")],
    near_misses: &[(HELM, "failed to download \"https://a.test/app-1.0.0.tgz\"")],
    ..Cause::NEW
};

pub(super) const PLUGIN_FAILED: Cause = Cause {
    says: &[&["plugin \""], &["\" exited with error"]],
    captures: &[("plugin", r#"plugin "([^"]+)""#)],
    summary: "Helm's plugin `{plugin}` could not fetch from the repository of {resource}, and the provider hides \
              what it said.",
    candidates: &[
        "it has no credentials or region. It reads the environment, and not the cloud provider's settings.",
        "the bucket or the path is wrong, or has no `index.yaml` yet.",
    ],
    check: Some(PULL),
    fixes: &[Advice(
        "repository-credentials",
        "Give Terraform's environment the credentials with which that works, and make the index if there is none",
        &[],
    )],
    source: "helm/helm, pkg/getter/plugingetter.go",
    examples: &[(
        HELM,
        "looks like \"s3://a\" is not a valid chart repository or cannot be reached: plugin \"bin/a\" exited \
         with error",
    )],
    near_misses: &[(HELM, "Plugin did not respond")],
    ..Cause::NEW
};

pub(super) const NOT_SIGNED: Cause = Cause {
    says: &[&["unpacked charts cannot be verified", "failed to fetch provenance"]],
    is_distinctive: true,
    summary: "`verify` is set in {resource}, and its chart has no signature to check. A folder never has one.",
    fixes: &[Advice("no-verify", "Delete `verify`, or use a signed archive", &[])],
    source: "helm/helm, pkg/downloader/chart_downloader.go",
    examples: &[(HELM, "could not download chart: unpacked charts cannot be verified")],
    near_misses: &[(HELM, "could not download chart: no chart name found")],
    ..Cause::NEW
};

pub(super) const REGISTRY_REFUSES_REQUEST: Cause = Cause {
    says: &[&["/manifests/"], &["400 Bad Request"]],
    is_general: true,
    summary: "The registry did not understand the request for the chart of {resource}. Helm's cache has no part in that.",
    candidates: &[
        "the Helm in this release of the provider has a defect with that registry.",
        "a stored login for the registry is malformed or has expired, and is sent even for a public chart.",
        "the path or the version has a character that a registry does not take.",
    ],
    check: Some(PULL),
    fixes: &[
        Advice("other-release", "If that works, take the newest release of the provider, or the last that worked", &[]),
        Advice("log-in", "If it fails too, run `helm registry logout` for that host, and check the path", &[]),
    ],
    source: "the OCI distribution specification, on error codes",
    examples: &[(
        HELM,
        "could not download chart: HEAD request to https://a.test/v2/b/manifests/1.0.0: 400 Bad Request",
    )],
    near_misses: &[(HELM, "could not download chart: failed to fetch https://a.test/b-1.0.0.tgz : 400 Bad Request")],
    ..Cause::NEW
};
