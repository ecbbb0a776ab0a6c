//! What `repository`, `chart` and `version` name is not there, or is no chart that can be installed.
//!
//! Source: `pkg/repo`, `pkg/registry` and `pkg/chart/loader` of helm/helm.

use super::{HELM, NAMES_ONLY_THE_CHART, PULL, SOURCE};
use crate::rules::prelude::*;
use crate::value::pattern;

const URL: (&str, &str) = ("repository", r#"looks like "\[?([^"\]]+?)/?["\]]|not found in (\S+) repository"#);

pub(super) const WEB_PAGE: Cause = Cause {
    says: &[&[
        "does not appear to be a gzipped archive",
        "does not appear to be a valid archive",
        "expected a gzipped archive",
    ]],
    is_distinctive: true,
    summary: "What Helm downloaded for {resource} is no chart archive. Usually it is a web page: a project's own \
              page or a login form, in place of the repository.",
    fixes: &[Advice("correct-repository", NAMES_ONLY_THE_CHART, &[])],
    source: "helm/helm, pkg/chart/loader/archive.go",
    examples: &[(HELM, "file '/c/app' does not appear to be a gzipped archive; got 'text/html; charset=utf-8'")],
    near_misses: &[("archive_file", "file does not appear to be a gzipped archive")],
    ..Cause::NEW
};

pub(super) const NO_INDEX: Cause = Cause {
    says: &[
        &["not a valid chart repository", "/index.yaml"],
        &["404", "error unmarshaling JSON", "error converting YAML", "no API version specified", "empty index"],
    ],
    is_distinctive: true,
    captures: &[URL],
    summary: "Helm found no chart repository at `{repository}`: it got no `index.yaml`.",
    candidates: &[
        "it is the address of the source code, of an archive or of one chart, or it is misspelt.",
        "the project has moved its charts, often to an `oci://` registry, or that address is down for now.",
        "it is private, and hides from a request without access, as GitLab does.",
    ],
    check: Some((
        "curl -sIL {repository}/index.yaml",
        "to see what is there, and again with `--user` if it is private",
    )),
    fixes: &[
        Advice("correct-repository", NAMES_ONLY_THE_CHART, &[]),
        Advice(
            "current-address",
            "If it used to work, take the address that the project's documentation gives now, or try again later",
            &[],
        ),
        Advice(
            "log-in",
            "If it is private, set a `repository_username` and `repository_password` that can read it",
            &[],
        ),
    ],
    source: SOURCE,
    examples: &[(
        HELM,
        "looks like \"https://a.test/b\" is not a valid chart repository or cannot be reached: failed to fetch \
         https://a.test/b/index.yaml : 404 Not Found",
    )],
    near_misses: &[(HELM, "looks like \"https://a.test\" is not a valid chart repository or cannot be reached: 403")],
    ..Cause::NEW
};

pub(super) const RETIRED_REPOSITORY: Cause = Cause {
    says: &[
        &["kubernetes-charts.storage.googleapis.com"],
        &["403", "no longer available"],
        &["chart repository", "failed to fetch", "repo \""],
    ],
    is_distinctive: true,
    summary: "The old `stable` and `incubator` repositories were shut down in November 2020.",
    fixes: &[Advice(
        "archive",
        "Use the chart's new home. Its last old release is in the archive",
        &[Recipe::Set("repository", r#""https://charts.helm.sh/stable""#)],
    )],
    source: "helm/helm, cmd/helm/repo_add.go",
    examples: &[(HELM, "failed to fetch https://kubernetes-charts.storage.googleapis.com/index.yaml : 403 Forbidden")],
    near_misses: &[(HELM, "failed to download \"https://kubernetes-charts.storage.googleapis.com/a-1.0.0.tgz\"")],
    ..Cause::NEW
};

pub(super) const NO_SCHEME: Cause = Cause {
    says: &[&[
        "could not find protocol handler for",
        "scheme \"oci\" not supported",
        "no getter for",
        "object required",
    ]],
    unless: &["Inappropriate value"],
    summary: "Helm has no way to fetch the `repository` of {resource}.",
    candidates: &[
        "it lacks `https://` or `oci://`, or has the scheme of a plugin that is not installed, such as `s3://`.",
        "it is an OCI registry, and the provider is older than 2.5.0.",
    ],
    check: Some(("{terraform} version", "to see the provider's release")),
    fixes: &[Advice(
        "correct-repository",
        "Write the whole URL; for a registry, `oci://HOST/PATH` without the chart's name. For a local chart, leave it \
         out and give `chart` the path",
        &[],
    )],
    source: "helm/helm, pkg/getter/getter.go",
    examples: &[(HELM, "could not download chart: could not find protocol handler for: ")],
    near_misses: &[
        ("null_resource", "no getter for scheme"),
        (HELM, "Incorrect attribute value type\nInappropriate value for attribute \"set\": list of object required."),
    ],
    ..Cause::NEW
};

pub(super) const NOT_IN_INDEX: Cause = Cause {
    says: &[&[
        "\" not found in http",
        "no chart version found",
        "no chart name found",
        "index. (try 'helm repo update')",
    ]],
    is_distinctive: true,
    captures: &[("chart", r#"chart "([^"]+)""#), URL],
    summary: "The repository does not list the chart of {resource} in that version.",
    candidates: &[
        "`version` is the application's version and not the chart's, or that release was removed. With an alias, run \
         `helm repo update` first.",
        "`chart` is misspelt, or is in another repository. If the message names one that you have left, the provider \
         took it from the state.",
        "there are only pre-releases, which need an exact `version` or `devel = true`.",
    ],
    check: Some(("helm show chart {chart} --repo {repository} --devel", "to see its newest version")),
    fixes: &[
        Advice("listed-version", "Use a name and a version that the repository lists", &[]),
        Advice(
            "whole-url",
            "If it names a repository that you have left, upgrade the provider, or give `chart` the archive's URL for \
             one apply",
            &[],
        ),
    ],
    source: SOURCE,
    examples: &[(HELM, "chart \"app\" version \"9.9.9\" not found in https://a.test repository")],
    near_misses: &[(HELM, "chart \"a/app\" version \"1.0.0\" not found in https://a.test repository")],
    ..Cause::NEW
};

pub(super) const ALIAS_IN_NAME: Cause = Cause {
    says: &[&["\" not found in http"]],
    when: Some(|incident| incident.message.capture(pattern!(r#"chart "[\w.-]+/([\w.-]+)""#)).is_some()),
    is_distinctive: true,
    captures: &[("bare", r#"chart "[\w.-]+/([\w.-]+)""#)],
    summary: "The `chart` of {resource} starts with a repository's alias, which `repository` takes the place of.",
    fixes: &[Advice("bare-name", "Write `chart = \"{bare}\"`", &[])],
    source: SOURCE,
    examples: &[(HELM, "chart \"a/app\" version \"1.0.0\" not found in https://a.test repository")],
    near_misses: &[(HELM, "chart \"app\" not found in https://a.test/b repository")],
    ..Cause::NEW
};

pub(super) const NOT_IN_REGISTRY: Cause = Cause {
    speakers: &[Speaker::ChartRepository],
    says: &[&[
        ": not found",
        "manifest unknown",
        "name unknown",
        "locate any tags",
        "locate a version matching",
        "404 Not Found",
    ]],
    summary: "The repository does not have the chart of {resource} at that path and version.",
    candidates: &[
        "`version` does not exist. In a registry it must equal the tag, with its `v` if it has one.",
        "the tag starts with `v`, which the provider takes off `version`. Then write the tag after a colon in `chart`.",
        "the path is wrong: `repository` lacks a part, or ends in the chart's name, which Helm then adds once more.",
    ],
    check: Some(("helm show chart {repository}/{chart}", "to see its newest version in a registry")),
    fixes: &[Advice("listed-version", "Use a path and a version that the repository has", &[])],
    refine: Some(notice_lost_v),
    source: "helm/helm, pkg/registry/client.go",
    examples: &[(HELM, "could not download chart: a.test/charts/app:9.9.9: not found")],
    near_misses: &[(HELM, "release: not found")],
    ..Cause::NEW
};

fn notice_lost_v(_: &Context, incident: &Incident, finding: &mut Finding) {
    let is_asked_bare =
        |tag: &Guarded| tag.strip_prefix('v').is_some_and(|bare| incident.message.says(&format!(":{bare}:")));
    if let Some(tag) = incident.argument("version").filter(is_asked_bare) {
        finding.detail(format!(
            "You wrote {}, and Helm asked for it without the `v`. So try that cause first.",
            code(tag)
        ));
    }
}

pub(super) const INDEX_POINTS_AT_REGISTRY: Cause = Cause {
    says: &[&["invalid_reference", "invalid reference: invalid tag"]],
    is_distinctive: true,
    summary: "Helm cannot use the registry address of the chart of {resource}.",
    candidates: &[
        "the repository's index now points at an OCI registry, as Bitnami's does, and this provider's Helm cannot \
         follow that.",
        "`chart` or `repository` ends in `:TAG`, or is no address in a registry.",
    ],
    check: Some(("helm show chart {chart} --repo {repository} --debug", "to see the address that it fetches")),
    fixes: &[Advice(
        "use-registry",
        "Name the registry itself as `repository`, such as `oci://registry-1.docker.io/bitnamicharts`, and give the \
         tag only as `version`",
        &[],
    )],
    source: SOURCE,
    examples: &[(HELM, "could not download chart: invalid_reference: invalid tag")],
    near_misses: &[("docker_image", "invalid_reference: invalid tag")],
    ..Cause::NEW
};

pub(super) const REGISTRY_AS_INDEX: Cause = Cause {
    says: &[&["looks like \"oci://"], &["not a valid chart repository"], &["cannot be reached"]],
    is_distinctive: true,
    summary: "The Helm provider took the OCI registry of {resource} for a repository with an index. Releases before \
              2.5.0 know no registries.",
    fixes: &[Advice(
        "upgrade-provider",
        "Require a release that does",
        &[Recipe::Require("hashicorp/helm", Version(2, 8, 0))],
    )],
    source: "hashicorp/terraform-provider-helm, CHANGELOG.md",
    examples: &[(
        HELM,
        "looks like \"oci://a.test\" is not a valid chart repository or cannot be reached: tag explicitly required",
    )],
    near_misses: &[(HELM, "looks like \"https://a.test\" is not a valid chart repository or cannot be reached: EOF")],
    ..Cause::NEW
};

pub(super) const NOT_INSTALLABLE: Cause = Cause {
    says: &[&["charts are not installable"]],
    is_distinctive: true,
    summary: "The chart of {resource} is a library for other charts, and has nothing to install.",
    fixes: &[Advice("application-chart", "Install a chart that depends on it", &[])],
    source: "hashicorp/terraform-provider-helm, helm/resource_helm_release.go",
    examples: &[(HELM, "library charts are not installable")],
    near_misses: &[(HELM, "Chart.yaml file is missing")],
    ..Cause::NEW
};

pub(super) const NO_VERSION: Cause = Cause {
    says: &[&["improper constraint"]],
    summary: "The `version` of {resource} is neither a version nor a range. Helm knows no `latest`.",
    fixes: &[Advice("exact-version", "Write the chart's exact version, or leave `version` out", &[])],
    source: "Masterminds/semver, constraints.go",
    examples: &[("helm_release", "could not download chart: improper constraint: latest")],
    near_misses: &[("aws_vpc", "improper constraint: a")],
    ..Cause::NEW
};

pub(super) const NOT_SIGNED: Cause = Cause {
    says: &[&["failed to fetch provenance", "openpgp: ", "failed to load keyring"]],
    summary: "`verify` is set on {resource}, and the chart has no signature, or none by a key in the `keyring`.",
    fixes: &[Advice("keyring", "Give `keyring` the publisher's key. If the chart is not signed, delete `verify`", &[])],
    source: "helm/helm, pkg/downloader/chart_downloader.go",
    examples: &[("helm_release", "failed to fetch provenance \"https://charts.example.com/a.tgz.prov\"")],
    near_misses: &[("aws_vpc", "openpgp: invalid data")],
    ..Cause::NEW
};

pub(super) const NO_CHART_IN_REGISTRY: Cause = Cause {
    says: &[&[
        "manifest does not contain minimum number of descriptors",
        "could not load config with mediatype",
        "manifest does not contain a layer with mediatype",
    ]],
    is_distinctive: true,
    summary: "What the registry holds under the name and tag of {resource} is no Helm chart.",
    candidates: &[
        "it is the application's container image. The chart has another path, often below `charts/` or `helm/`.",
        "the chart was pushed by another tool, or by Helm before 3.7, with other media types.",
    ],
    check: Some(("helm show chart {repository}/{chart}", "to see whether Helm takes it for a chart")),
    fixes: &[Advice(
        "correct-repository",
        "Use the chart's own path, or push it again with a current `helm push`",
        &[],
    )],
    source: "helm/helm, pkg/registry/client.go",
    examples: &[(
        HELM,
        "could not download chart: manifest does not contain minimum number of descriptors (2), descriptors \
         found: 1",
    )],
    near_misses: &[(HELM, "could not download chart: manifest unknown")],
    ..Cause::NEW
};

pub(super) const TWO_VERSIONS: Cause = Cause {
    says: &[&["chart reference and version mismatch"]],
    is_distinctive: true,
    summary: "The `chart` of {resource} ends in a tag, and `version`, or the version in the state, is another.",
    fixes: &[Advice("one-version", "Take the tag out of `chart`, and give it as `version` alone", &[])],
    source: "helm/helm, pkg/registry/client.go",
    examples: &[(
        HELM,
        "Unable to locate chart oci://a.test/b:1.0.0: chart reference and version mismatch: 2.0.0 is not 1.0.0",
    )],
    near_misses: &[(HELM, "Unable to locate chart oci://a.test/b:1.0.0: not found")],
    ..Cause::NEW
};

pub(super) const NAME_TWICE: Cause = Cause {
    says: &[&["download ", "locate chart", "locating chart"]],
    when: Some(has_name_twice),
    summary: "Helm could not fetch the chart of {resource}, and its path in the registry ends in the same name twice.",
    candidates: &[
        "`repository` ends in the chart's name, and Helm adds `chart` to it once more.",
        "the path is right, and the login is missing or has expired, or there is no such version.",
    ],
    check: Some(("helm show chart {repository}", "to see whether `repository` alone is the chart")),
    fixes: &[
        Advice("correct-repository", "If it is, take its last part off", &[]),
        Advice("log-in", "If not, give the provider a fresh login, and a version that the registry has", &[]),
    ],
    source: "hashicorp/terraform-provider-helm, helm/resource_helm_release.go",
    examples: &[
        (HELM, "could not download chart: failed to download \"oci://a.test/charts/app/app\" at version \"1.0.0\""),
        (
            HELM,
            "could not download chart: GET \"https://a.test/v2/charts/app/app/tags/list\": status code 401: \
             unauthorized",
        ),
    ],
    near_misses: &[(
        HELM,
        "could not download chart: failed to download \"oci://a.test/app/app\" at version \"1.0.0\"",
    )],
    ..Cause::NEW
};

pub(super) const ARCHIVE_GONE: Cause = Cause {
    says: &[&["failed to fetch "], &[".tgz : 404", ".tgz: 404"]],
    is_distinctive: true,
    summary: "There is no archive at the address from which Helm tried to download the chart of {resource}.",
    candidates: &[
        "the repository's index still lists that version, and its file was removed or moved.",
        "`chart` is that URL itself, and is misspelt, or is private and hides from a request without access.",
    ],
    check: Some(PULL),
    fixes: &[Advice(
        "listed-version",
        "Take a version that can be downloaded, or the chart's new home. For a private one, give credentials",
        &[],
    )],
    source: "helm/helm, pkg/getter/httpgetter.go",
    examples: &[(HELM, "could not download chart: failed to fetch https://a.test/app-1.0.0.tgz : 404 Not Found")],
    near_misses: &[(HELM, "could not download chart: failed to fetch https://a.test/app-1.0.0.tgz : 401 Unauthorized")],
    ..Cause::NEW
};

/// A project often has its own name as its first folder in a registry, so only a later one counts.
fn has_name_twice(incident: &Incident) -> bool {
    let is_refused = incident.speaker == Speaker::ChartRepository && !incident.message.says_any(&["dial tcp", "x509"]);
    let Some(address) = chart_address(incident).filter(|_| is_refused) else { return false };
    let Some(in_registry) = address.strip_prefix("oci://") else { return false };
    let parts: Vec<&str> = in_registry.split('/').collect();
    matches!(parts[..], [_host, _first_folder, .., last_folder, chart] if last_folder == chart)
}

/// A registry's API has the chart's path between `/v2/` and what is asked for.
fn address_in_request(incident: &Incident) -> Option<String> {
    let request = incident.message.capture(pattern!(r"https://([\w.-]+/v2/[\w./-]+)/(?:tags/list|manifests/)"))?;
    Some(format!("oci://{}", request.replacen("/v2/", "/", 1)))
}

/// From the resource's arguments, or else from the message.
fn chart_address(incident: &Incident) -> Option<String> {
    if let Some((repository, chart)) = incident.argument("repository").zip(incident.argument("chart")) {
        return Some(format!("{}/{}", &*repository, &*chart));
    }
    let as_written = incident.message.capture(pattern!(r"(oci://[\w./-]+)"));
    as_written.map(|address| address.to_string()).or_else(|| address_in_request(incident))
}

pub(super) const NO_URL: Cause = Cause {
    says: &[&["invalid chart URL format"]],
    is_distinctive: true,
    summary: "The `repository` or `chart` of {resource} is no valid URL, as when a password in it has a `#`, \
              `/` or `%`.",
    fixes: &[Advice(
        "correct-repository",
        "Move a login to `repository_username` and `repository_password`, and take out any space or line break",
        &[],
    )],
    source: "helm/helm, pkg/downloader/chart_downloader.go",
    examples: &[(HELM, "could not download chart: invalid chart URL format: https://a:b#c@a.test/app")],
    near_misses: &[(HELM, "could not download chart: repo stable not found")],
    ..Cause::NEW
};

pub(super) const RETIRED_INCUBATOR: Cause = Cause {
    says: &[
        &["kubernetes-charts-incubator.storage.googleapis.com", "storage.googleapis.com/kubernetes-charts-incubator"],
        RETIRED_REPOSITORY.says[1],
        RETIRED_REPOSITORY.says[2],
    ],
    fixes: &[Advice(
        "archive",
        "Use the chart's new home. Its last old release is in the archive",
        &[Recipe::Set("repository", r#""https://charts.helm.sh/incubator""#)],
    )],
    examples: &[(HELM, "failed to fetch https://kubernetes-charts-incubator.storage.googleapis.com/index.yaml : 403")],
    near_misses: RETIRED_REPOSITORY.examples,
    ..RETIRED_REPOSITORY
};

pub(super) const NO_INDEX_FILE: Cause = Cause {
    says: &[&["no API version specified", "empty index.yaml file"]],
    unless: &["no cached repo"],
    summary: "What Helm got as the index for {resource} is empty, or is other text than a repository's index.",
    fixes: &[
        Advice("correct-repository", "Set `repository` to the address that `helm repo add` takes", &[]),
        Advice("update", "If it is that, fill the cache again", &[Recipe::Run("helm repo update")]),
    ],
    source: "helm/helm, pkg/repo/index.go",
    examples: &[("helm_release", "could not download chart: no API version specified")],
    near_misses: &[
        ("helm_release", "no cached repo found: error loading a-index.yaml: empty index.yaml file"),
        ("kubernetes_manifest", "no API version specified"),
    ],
    ..Cause::NEW
};

pub(super) const SOURCE_CODE: Cause = Cause {
    says: &[
        &["not a valid chart repository"],
        &["\"https://github.com/", "\"https://www.github.com/"],
        &["404", "error unmarshaling JSON", "error converting YAML"],
    ],
    unless: &["/raw/", "/releases/"],
    summary: "`{repository}` is a page of GitHub that shows source code. It is no chart repository.",
    fixes: &[
        Advice(
            "correct-repository",
            "Set `repository` to the address that the project gives for `helm repo add`, or to its `oci://` \
             registry",
            &[],
        ),
        Advice(
            "local-chart",
            "If it publishes neither, copy the chart's folder beside your configuration. Give its path as `chart`, \
             with no `repository`",
            &[],
        ),
    ],
    candidates: &[],
    check: None,
    examples: &[(
        "helm_release",
        "looks like \"https://github.com/a/b/tree/main/charts\" is not a valid chart repository or cannot be \
             reached: 404 Not Found",
    )],
    near_misses: &[
        (
            "helm_release",
            "looks like \"https://a.github.io/b\" is not a valid chart repository or cannot be reached: 404",
        ),
        (
            "helm_release",
            "looks like \"https://github.com/a/b/raw/main\" is not a valid chart repository or cannot be reached: \
             404",
        ),
    ],
    ..NO_INDEX
};
