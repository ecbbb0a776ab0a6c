//! Flux, Argo CD and Kustomize cannot fetch, build or sync what a repository holds.
//!
//! Source: their providers, named in each entry.

use super::APPLY_AGAIN;
use crate::rules::prelude::*;

const FLUX: &str = "flux_bootstrap_git";
const FLUX_SOURCE: &str = "fluxcd/terraform-provider-flux, internal/provider/resource_bootstrap_git.go";

pub(super) const FLUX_UNHEALTHY: Cause = Cause {
    says: &[&["Bootstrap run error", "bootstrap failed with", "Flux is not ready"], &["health check", "is failing"]],
    is_distinctive: true,
    summary: "{resource} installed Flux, which then did not become healthy. The cause is in the cluster.",
    candidates: &[
        "Flux cannot fetch the repository, with its key or from the cluster's network.",
        "it cannot apply what the repository holds, such as an `apiVersion` of another Flux release.",
        "its pods do not start.",
    ],
    check: Some((
        "kubectl get gitrepositories,kustomizations,pods -n flux-system",
        "to see which is not ready, and why",
    )),
    fixes: &[Advice("inspect", "Mend what that shows, then apply again", APPLY_AGAIN)],
    source: FLUX_SOURCE,
    examples: &[(FLUX, "Bootstrap run error\nbootstrap failed with 1 health check failure(s)")],
    near_misses: &[(FLUX, "Bootstrap run error\nthe path is empty")],
    ..Cause::NEW
};

pub(super) const FLUX_CANNOT_FETCH: Cause = Cause {
    says: &[
        &["bootstrap failed with"],
        &["GitRepository to be ready"],
        &["unable to authenticate", "authentication required", "authorization failed", "knownhosts: "],
    ],
    summary: "{resource} installed Flux, and the Git server refuses the key or the token that Flux has in the \
              cluster.",
    candidates: &[
        "the key is not, or no longer, a deploy key of that repository, or the organisation forbids deploy keys.",
        "the Secret `flux-system` holds an older key, or another host key.",
    ],
    fixes: &[Advice(
        "grant",
        "Register the public key in that Secret with the repository, or use a token, then apply again",
        &[],
    )],
    examples: &[(
        FLUX,
        "bootstrap failed with 1 health check failure(s): waiting for GitRepository to be ready: ssh: unable to \
         authenticate",
    )],
    near_misses: &[(
        FLUX,
        "bootstrap failed with 1 health check failure(s): waiting for GitRepository to be ready: i/o timeout",
    )],
    ..FLUX_UNHEALTHY
};

pub(super) const PUSH_OVERTAKEN: Cause = Cause {
    says: &[&["failed to push"], &["non-fast-forward", "cannot lock ref"]],
    is_distinctive: true,
    summary: "Something else pushed to the branch after {resource} had cloned it, such as the bootstrap of another \
              cluster.",
    fixes: &[
        Advice("apply-again", "Apply again", APPLY_AGAIN),
        Advice("one-at-a-time", "If it recurs, let one writer at a time push to that branch", &[]),
    ],
    source: FLUX_SOURCE,
    examples: &[(FLUX, "Bootstrap run error\nfailed to push manifests: non-fast-forward update: refs/heads/a")],
    near_misses: &[(FLUX, "Bootstrap run error\nfailed to push manifests: authorization failed")],
    ..Cause::NEW
};

pub(super) const GIT_REFUSED: Cause = Cause {
    says: &[
        &["could not clone git repository", "failed to clone repository", "failed to push", "unable to clone"],
        &["unable to authenticate", "authentication required", "authorization failed", "knownhosts: ", "hook declined"],
    ],
    is_distinctive: true,
    summary: "The Git server did not let {resource} clone or push.",
    candidates: &[
        "its key or token is not known there yet, or may only read.",
        "the branch is protected against direct pushes.",
        "the server's host key is not the expected one.",
    ],
    check: Some(("git push --dry-run", "in a clone, with the same key or token")),
    fixes: &[Advice(
        "grant",
        "Give the key write access to that branch. If this run adds the key, give this resource a `depends_on` for it",
        &[],
    )],
    source: FLUX_SOURCE,
    examples: &[(FLUX, "Bootstrap run error\nfailed to push manifests: authorization failed")],
    near_misses: &[(FLUX, "Bootstrap run error\nfailed to push manifests: non-fast-forward update")],
    ..Cause::NEW
};

pub(super) const APPLICATION_UNHEALTHY: Cause = Cause {
    says: &[&["while waiting for application "], &["to be created", "to be updated", "synced and healthy"]],
    is_distinctive: true,
    captures: &[("name", r"waiting for application (\S+)")],
    summary: "Argo CD has the application `{name}`, and it did not become synced and healthy while Terraform waited.",
    candidates: &[
        "nothing syncs it, because its sync policy is not automated.",
        "the sync fails, or one of its objects does not become healthy in time.",
    ],
    check: Some(("argocd app get {name}", "to see its conditions and objects")),
    fixes: &[Advice("inspect", "Mend what that shows, or do not wait", &[Recipe::Set("wait", "false")])],
    source: "argoproj-labs/terraform-provider-argocd, argocd/resource_argocd_application.go",
    examples: &[("argocd_application", "error while waiting for application shop to be created")],
    near_misses: &[("argocd_application", "error while waiting for application shop to be deleted")],
    ..Cause::NEW
};

pub(super) const ARGOCD_NO_CLIENT: Cause = Cause {
    says: &[&["failed to create new API client", "failed to create new session client", "failed to init clients"]],
    when: Some(|incident| incident.resource_type().starts_with("argocd_")),
    summary: "The provider of {resource} could not open a session with Argo CD.",
    candidates: &[
        "its settings do not fit the server: one that runs `--insecure` needs `plain_text`, one behind an ingress \
         `grpc_web`, and port forwarding its own kubeconfig or `kubernetes` block.",
        "Argo CD, or its password, is not there yet in this run.",
        "it is a defect of this release of the provider, as an empty `app.kubernetes.io/name=` in the message is.",
    ],
    check: Some(("argocd login SERVER", "with the same flags and password, where Terraform runs")),
    fixes: &[
        Advice(
            "configure",
            "Give the provider the settings with which that works. If this run installs Argo CD, apply that first \
             with `-target`",
            &[],
        ),
        Advice("upgrade-provider", "If they are the same already, upgrade the provider", &[]),
    ],
    source: "argoproj-labs/terraform-provider-argocd, internal/provider/model_provider.go",
    examples: &[("argocd_repository", "failed to create new session client")],
    near_misses: &[("cloud_cluster", "failed to create new API client")],
    ..Cause::NEW
};

pub(super) const KUSTOMIZE_RESOURCE: Cause = Cause {
    says: &[&["accumulating resources"], &["accumulation err", "accumulating resources from"]],
    is_distinctive: true,
    summary: "Kustomize could not load an entry of `resources`. The end of the message says why.",
    candidates: &[
        "its path is absolute, or leads to a file outside of the kustomization's folder.",
        "nothing is at that path or URL, seen from where Terraform runs.",
        "the file is no valid manifest, or repeats an object.",
    ],
    check: Some(("kubectl kustomize FOLDER", "on a kustomization with the same entries")),
    fixes: &[Advice(
        "correct-path",
        "Give it a relative path to a valid manifest, or to a folder with a kustomization",
        &[],
    )],
    source: "kubernetes-sigs/kustomize, api/internal/target/kusttarget.go",
    examples: &[("", "accumulating resources: accumulation err='a': new root '/a' cannot be absolute")],
    near_misses: &[("", "accumulating costs for resources")],
    ..Cause::NEW
};

const KUSTOMIZATION_PROVIDER: &str = "the errors of kbst/terraform-provider-kustomization";

pub(super) const KUSTOMIZE_NO_ENDPOINT: Cause = Cause {
    says: &[&["kind: \""], &["create failed: the server could not find the requested resource"]],
    when: Some(|incident| incident.family.is_none_or(|family| family == Family::Other)),
    is_distinctive: true,
    captures: &[("kind", r#"kind: "(\w+)""#)],
    summary: "The cluster has no place for the `{kind}` that {resource} sends.",
    candidates: &[
        "that kind is cluster-wide, and Kustomize gave it the kustomization's `namespace`; or it needs one, and has none.",
        "its CRD is not established yet, or does not serve that `apiVersion`.",
    ],
    check: Some(("kubectl api-resources", "and read that kind's version, and its column NAMESPACED")),
    fixes: &[
        Advice("correct-namespace", "Keep cluster-wide objects in a kustomization that sets no `namespace`", &[]),
        Advice("order-after-crd", "If its namespace is right, apply its CRD first", &[]),
    ],
    source: KUSTOMIZATION_PROVIDER,
    examples: &[(
        "kustomization_resource",
        "kind: \"Widget\", namespace: \"a\" name: \"b\": create failed: the server could not find the requested resource",
    )],
    near_misses: &[("kustomization_resource", "kind: \"Widget\", name: \"b\": create failed: Unauthorized")],
    ..Cause::NEW
};

pub(super) const KUSTOMIZE_NO_KIND: Cause = Cause {
    says: &[&["timed out waiting for apiVersion: "], &[" to exist"]],
    is_distinctive: true,
    captures: &[("kind", r#"kind: "(\w+)""#)],
    summary: "The provider waited in vain for the cluster to know the kind `{kind}`, which {resource} needs.",
    candidates: &[
        "an operator registers that CRD, and does not run yet.",
        "nothing installs that CRD, or not in that `apiVersion`.",
    ],
    check: Some(("kubectl api-resources", "to see whether the cluster has it now")),
    fixes: &[Advice("order-after-crd", "Install the CRD, or get its operator running, and order this after that", &[])],
    source: KUSTOMIZATION_PROVIDER,
    examples: &[(
        "kustomization_resource",
        "timed out waiting for apiVersion: \"a/v1\", kind: \"Widget\" to exist: no",
    )],
    near_misses: &[("kustomization_resource", "timed out waiting for the namespace to exist")],
    ..Cause::NEW
};

pub(super) const KUSTOMIZE_FIELD: Cause = Cause {
    says: &[
        &["Kustomizer Run", "kustomizationBuild", "rendering kustomization", "kustomize render failed"],
        &["unknown field \""],
    ],
    when: Some(|_| true),
    is_distinctive: true,
    captures: &[("field", r#"unknown field "([^"]+)""#)],
    summary: "The Kustomize that is built into the provider does not know `{field}` in a `kustomization.yaml`.",
    candidates: &[
        "it is older than that field. The `kustomize` on your machine plays no part.",
        "the field is misspelt or misplaced.",
    ],
    check: Some(("kubectl kustomize FOLDER", "to see whether a current one takes it")),
    fixes: &[Advice(
        "upgrade-provider",
        "If it does, allow a newer release of the provider, and upgrade",
        &[Recipe::Run("{terraform} init -upgrade")],
    )],
    source: "kubernetes-sigs/kustomize, api/types/kustomization.go",
    examples: &[("data.kustomization", "Kustomizer Run for path 'a' failed: json: unknown field \"components\"")],
    near_misses: &[("cloud_cluster", "json: unknown field \"components\"")],
    ..Cause::NEW
};

pub(super) const KUSTOMIZE_NO_JSON: Cause = Cause {
    says: &[&["kustomizationResourceDiff", "ResourceExists: "], &["unexpected end of JSON input"]],
    is_distinctive: true,
    summary: "The kustomization provider got an empty text where it expects the JSON of {resource}.",
    candidates: &[
        "`manifest` is unknown while planning, because its data source waits for a `depends_on`, also that of its \
         module.",
        "the object was imported, and has no annotation with the configuration last applied.",
    ],
    check: Some(("{terraform} plan", "and look for `will be read during apply`")),
    fixes: &[
        Advice("drop-depends-on", "Drop that `depends_on`, or put it on the resources alone", &[]),
        Advice(
            "upgrade-provider",
            "After an import, apply the object once with `kubectl apply`, or upgrade the provider",
            &[],
        ),
    ],
    source: "kbst/terraform-provider-kustomization, kustomize/resource_kustomization.go",
    examples: &[("", "ResourceExists: unexpected end of JSON input")],
    near_misses: &[("", "reading: unexpected end of JSON input")],
    ..Cause::NEW
};

pub(super) const KUSTOMIZE_SLOW_GIT: Cause = Cause {
    says: &[&["accumulating resources"], &["s timeout running "], &["git"]],
    is_distinctive: true,
    summary: "Kustomize gave up fetching a remote base for {resource}. It allows Git 27 seconds by default.",
    fixes: &[Advice(
        "longer-timeout",
        "Add `&timeout=120s` to that URL, or keep a copy of the base beside the module",
        &[],
    )],
    source: "kubernetes-sigs/kustomize, api/internal/git/repospec.go",
    examples: &[("", "accumulating resources: accumulation err='a': hit 27s timeout running 'git fetch'")],
    near_misses: &[("", "accumulating resources: accumulation err='a': no such file")],
    ..Cause::NEW
};

pub(super) const KUSTOMIZE_NO_NAMESPACE: Cause = Cause {
    says: &[&["is namespace scoped and must set metadata.namespace"]],
    is_distinctive: true,
    summary: "The manifest of {resource} has no namespace. Unlike `kubectl`, this provider takes none from the context.",
    fixes: &[Advice(
        "correct-namespace",
        "Set `namespace` in the kustomization or the overlay. What a Helm chart renders there often has none",
        &[],
    )],
    source: KUSTOMIZATION_PROVIDER,
    examples: &[("kustomization_resource", "\"_/Secret/_/a\": is namespace scoped and must set metadata.namespace")],
    near_misses: &[(
        "kustomization_resource",
        "\"_/Node/a/b\": is not namespace scoped but has metadata.namespace set",
    )],
    ..Cause::NEW
};

pub(super) const KUSTOMIZE_STRAY_NAMESPACE: Cause = Cause {
    says: &[&["is not namespace scoped but has metadata.namespace set"]],
    summary: "The kind of {resource} is cluster-wide, and its manifest has a namespace. Kustomize gives one to every kind \
              that it does not know.",
    fixes: &[Advice("correct-namespace", "Keep cluster-wide objects in a kustomization that sets no `namespace`", &[])],
    examples: KUSTOMIZE_NO_NAMESPACE.near_misses,
    near_misses: KUSTOMIZE_NO_NAMESPACE.examples,
    ..KUSTOMIZE_NO_NAMESPACE
};
