//! The provider fetches a chart as the `helm` command does: a local path of that name first, then the repository's
//! index or the OCI registry, through Helm's own cache and settings on the machine that Terraform runs on.
//!
//! Source: `LocateChart` in `pkg/action/install.go`, `pkg/downloader` and `pkg/repo` of helm/helm.

mod access;
mod address;
mod machine;

use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    causes: &Cause::list([
        access::REFUSED,
        access::NO_SUCH_SCOPE,
        access::LOGIN_FAILED,
        access::FROM_REGISTRY,
        access::REGISTRY_REFUSES_REQUEST,
        access::PLAIN_HTTP,
        access::UNREACHABLE,
        access::UNKNOWN_AUTHORITY,
        access::REASON_HIDDEN,
        access::RATE_LIMITED,
        access::PLUGIN_FAILED,
        access::NOT_SIGNED,
        address::WEB_PAGE,
        address::NO_INDEX,
        address::RETIRED_REPOSITORY,
        address::RETIRED_INCUBATOR,
        address::NO_SCHEME,
        address::NOT_IN_INDEX,
        address::ALIAS_IN_NAME,
        address::REGISTRY_AS_INDEX,
        address::NOT_INSTALLABLE,
        address::NOT_IN_REGISTRY,
        address::INDEX_POINTS_AT_REGISTRY,
        address::NO_VERSION,
        address::NOT_SIGNED,
        address::NO_CHART_IN_REGISTRY,
        address::TWO_VERSIONS,
        address::NAME_TWICE,
        address::ARCHIVE_GONE,
        address::NO_URL,
        machine::CACHE_UNWRITABLE,
        machine::CACHE_CONTENDED,
        machine::STALE_REPOSITORY,
        machine::SHADOWED,
        machine::NO_SUCH_PATH,
        machine::CREDENTIAL_HELPER,
        machine::CERTIFICATES_UNREADABLE,
        machine::UNKNOWN_ALIAS,
        machine::MISSING_DEPENDENCIES,
        machine::PACKED_WITHOUT_DEPENDENCIES,
        machine::RETIRED_ALIAS,
        machine::REPOSITORY_DATA_SOURCE,
        machine::NO_SUCH_DEPENDENCY,
        machine::NO_PLUGIN,
        machine::NO_SUCH_FOLDER,
        machine::NO_LOCAL_DEPENDENCY,
        machine::TLS_FILES,
        address::NO_INDEX_FILE,
        address::SOURCE_CODE,
    ]),
    ..rule!("chart-not-fetched", Scope::HELM)
};

const SOURCE: &str = "helm/helm, pkg/downloader/chart_downloader.go and pkg/repo/chartrepo.go";
const HELM: &str = "helm_release";
const PULL: (&str, &str) = ("helm pull {chart} --repo {repository} --debug", "where Terraform runs, to see the cause");
const NAMES_ONLY_THE_CHART: &str =
    "Set `repository` to the address that `helm repo add` takes, and `chart` to the bare name";

/// Old releases of Helm hide every reason for a failed download, this one too.
fn notice_verify(_: &Context, incident: &Incident, finding: &mut Finding) {
    if incident.block.is_some_and(|block| block.enabled("verify").is_some()) {
        finding.detail("`verify` is set, and a chart without a signature fails in these same words.");
        finding.fix("no-verify", "If the chart is not signed, delete `verify`", []);
    }
}
