//! The suspects for the arguments of a release.
//!
//! Source: `helm/resource_helm_release.go` in hashicorp/terraform-provider-helm.

use super::shapes::*;
use super::table::{COMMON, TELLING};
use super::{Remedy, Suspect};
use crate::provider::{Family, helm};

pub(super) const LOGIN: [&str; 2] = ["repository_password", "repository_username"];

pub(super) static SUSPECTS: &[Suspect] = &[
    Suspect {
        fits: |object, change| {
            object.family == Family::Helm
                && is_under(change, &LOGIN)
                && !is_removed(change)
                && !object.stored.get("repository_password").same(object.desired.get("repository_password"))
        },
        cause: "it is a short-lived token, which its data source issues anew on each run",
        remedy: Remedy::Words(
            "provider-login",
            "Move the login to `registries` in the provider block (`registry` before 3.0), which is never stored",
        ),
        cost_of_ignoring: "The stored token would expire, and the next download of the chart would fail",
        ..TELLING
    },
    Suspect {
        fits: |object, change| {
            (object.family == Family::Helm || object.change.address.is_none()) && is_left_by_helm_2(change)
        },
        cause: "the state comes from Helm provider 2, and its conversion to 3 filled that in",
        remedy: Remedy::Words("apply-once", "Apply it once. That makes a new revision with the same values"),
        is_ignorable: false,
        ..TELLING
    },
    Suspect {
        fits: |object, change| {
            let keeps_chart = || helm::exchanged_charts(object.change).is_none();
            object.family == Family::Helm && change.path.is("version") && is_downgrade(change) && keeps_chart()
        },
        cause: "the release was upgraded outside of Terraform, or from another branch. Applying this downgrades its \
                chart",
        remedy: Remedy::Words(
            "keep-version",
            "Unless you mean to go back, write the version that is installed. An older application may not read the \
             newer one's data",
        ),
        does_harm: true,
        ..TELLING
    },
    Suspect {
        fits: |object, change| object.family == Family::Helm && change.path.is("chart") && is_resolved(change),
        cause: "`chart` is a path or starts with a repository's alias, and the state has the chart's own name, as \
                after an import",
        remedy: Remedy::Words(
            "bare-name",
            "Give `chart` the bare name and `repository` the URL. For a local chart, upgrade the provider",
        ),
        ..COMMON
    },
    Suspect {
        fits: |object, change| object.family == Family::Helm && is_under(change, &["manifest", "resources"]),
        cause: "the `manifest` experiment compares what the chart renders, and it makes a password, a certificate or a \
                time anew each time",
        others: &[
            "the live objects were changed by a controller or a pipeline",
            "the provider renders it otherwise while planning",
        ],
        remedy: Remedy::Words("no-experiment", "Give the chart those values, or turn the `manifest` experiment off"),
        ..COMMON
    },
    Suspect {
        fits: |object, change| object.family == Family::Helm && change.path.is("version"),
        cause: "`version` is unset or a range, or is spelled otherwise than in the chart",
        others: &[
            "the release is upgraded elsewhere: by hand, or by a second resource of the same name",
            "the upgrade fails, and is rolled back",
        ],
        remedy: Remedy::Words("exact-version", "Pin the chart's version exactly as its `Chart.yaml` has it"),
        ..COMMON
    },
];
