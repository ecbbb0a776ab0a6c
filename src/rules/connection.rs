//! What the causes of a failed connection have in common.

use crate::failure::Speaker;

pub(super) const CLUSTER_INFO: (&str, &str) =
    ("kubectl cluster-info", "with the same credentials, from where Terraform runs");

/// Anyone but a chart's repository, which fails in the same words.
pub(super) const ABOUT_CLUSTER: &[Speaker] =
    &[Speaker::Transport, Speaker::ApiServer, Speaker::Provider, Speaker::Helm, Speaker::Unknown];

/// A provider without settings says so, or falls back to `localhost`.
pub(super) const NO_ADDRESS: &[&str] = &[
    "cannot load Kubernetes client config",
    "no server defined",
    "no client config",
    "Failed to construct REST client",
    "no configuration has been provided",
    "you must configure a path to your kubeconfig",
    "://localhost/",
    "://localhost:8080/",
    "127.0.0.1:80:",
    "[::1]:80:",
    // Long enough to count in an error that names no resource.
    "dial tcp 127.0.0.1:80: connect: connection refused",
];
