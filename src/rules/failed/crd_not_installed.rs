//! A provider looks each kind up in the cluster. `kubernetes_manifest` does so while planning, so its CRD must be
//! there before the plan; the others do so when they apply.
//!
//! Source: `manifest/provider/plan.go` in hashicorp/terraform-provider-kubernetes, and `pkg/api/meta/errors.go` in
//! kubernetes/apimachinery.

use crate::failure::{AskedBy, MissingKind};
use crate::rules::prelude::*;
use crate::rules::served::{self, Lack};
use crate::schema::{builtin, catalogue};

pub(crate) const RULE: Rule = Rule {
    on_error: Some(error),
    causes: &Cause::list([TITLE_ALONE, NOT_ESTABLISHED, LOOKUP_CUT_SHORT]),
    ..rule!("crd-not-installed", Scope::Kubernetes)
};

/// How many creates are searched for the one that brings the CRD.
const MAX_SEARCHED: usize = 1000;

const APPLY_FIRST: &str = "Apply the CRD first, with `-target` or from a separate root module, then plan again";
const DEPENDS_ON: (&str, &str, &str) =
    ("depends-on", "`depends_on`", "It orders the apply. This fails before, in the plan.");

const NOT_ESTABLISHED: Cause = Cause {
    says: &[&["could not find the requested resource (post "]],
    when: Some(lacks_custom_endpoint),
    is_distinctive: true,
    captures: &[("plural", r"\(post ([\w.-]+)\)")],
    summary: "The cluster listed the kind of {resource}, and does not serve it.",
    candidates: &[
        "its CRD was created a moment ago, and is not established yet.",
        "its CRD, or that version of it, was removed since.",
    ],
    check: Some(("kubectl get crd {plural}", "to see whether it is there now")),
    fixes: &[Advice(
        "apply-crd-first",
        "If it is, and serves your `apiVersion`, apply again. So that it does not recur, order this after a wait for the CRD's `Established` \
         condition",
        &[],
    )],
    source: "kubernetes/apiextensions-apiserver, pkg/apiserver/customresource_handler.go",
    examples: &[("kubectl_manifest", "the server could not find the requested resource (post queues.example.com)")],
    near_misses: &[(
        "kubectl_manifest",
        "the server could not find the requested resource (post ingresses.extensions)",
    )],
    ..Cause::NEW
};

fn lacks_custom_endpoint(incident: &Incident) -> bool {
    let Statement::NoSuchEndpoint(Some(resource)) = &incident.statement else { return false };
    resource.split_once('.').is_some_and(|(_, group)| !builtin::is_builtin_group(group))
}

const LOOKUP_CUT_SHORT: Cause = Cause {
    says: &[&["Failed to determine GroupVersionResource"]],
    when: Some(|incident| incident.message.detail().is_empty() && !incident.message.title().contains(": ")),
    is_distinctive: true,
    summary: "The provider could not look up the kind of {resource}, and the paste ends before the reason.",
    candidates: &[
        "its CRD is not installed. `kubernetes_manifest` needs that before the plan.",
        "the cluster does not serve that `apiVersion`.",
        "the provider cannot reach the cluster, or the manifest is not known while planning.",
    ],
    check: Some(("kubectl api-resources", "to see the kinds that the cluster has")),
    fixes: &[Advice("apply-crd-first", APPLY_FIRST, &[])],
    dead_ends: &[DEPENDS_ON],
    source: "hashicorp/terraform-provider-kubernetes, manifest/provider/plan.go",
    examples: &[("kubernetes_manifest", "Failed to determine GroupVersionResource for manifest")],
    near_misses: &[("kubernetes_manifest", "Failed to determine GroupVersionResource for manifest\nUnauthorized")],
    ..Cause::NEW
};

const TITLE_ALONE: Cause = Cause {
    speakers: &[Speaker::Provider, Speaker::Helm, Speaker::Unknown],
    says: &[&["did not recognize GroupVersionKind", "ensure CRDs are installed first"]],
    unless: &["unknown values", "Unauthorized"],
    is_distinctive: true,
    summary: "The cluster does not know the kind of {resource}.",
    candidates: &["its CRD is not installed yet.", "its `kind` or `apiVersion` is misspelt, or no longer served."],
    check: Some(("kubectl api-resources", "to see the kinds that the cluster has")),
    fixes: &[Advice("apply-crd-first", APPLY_FIRST, &[])],
    source: "hashicorp/terraform-provider-kubernetes, manifest/provider/plan.go",
    examples: &[("kubernetes_manifest", "API did not recognize GroupVersionKind from manifest")],
    near_misses: &[(
        "kubernetes_manifest",
        "API did not recognize GroupVersionKind from manifest\nunmarshaling unknown values is not supported",
    )],
    ..Cause::NEW
};

fn error(context: &Context, incident: &Incident) -> Vec<Finding> {
    let (Statement::NoSuchKind(missing), Some(Lack::Kind)) = (&incident.statement, served::lack(context, incident))
    else {
        return Vec::new();
    };
    let kind = incident.object.kind.as_ref();
    vec![kind.and_then(|kind| misspelt(context, incident, kind)).unwrap_or_else(|| absent(context, incident, missing))]
}

fn misspelt(context: &Context, incident: &Incident, kind: &Guarded) -> Option<Finding> {
    let trimmed = kind.derive(|kind| Some(kind.trim().to_owned()))?;
    let (mut finding, meant) = if trimmed != *kind {
        let summary = format!("The `kind` of {RESOURCE} has a stray space: {}.", code(hcl::quote(kind.shown())));
        (incident.finding("kind", summary), trimmed.to_string())
    } else {
        let is_meant = |name: &str| name.eq_ignore_ascii_case(kind);
        let crd =
            context.crds().iter().find(|crd| crd.kind != **kind && (is_meant(&crd.plural) || is_meant(&crd.kind)))?;
        let summary = format!("{RESOURCE} has the kind {}, which the CRD spells {}.", code(kind), code(&crd.kind));
        let mut finding = incident.finding("kind", summary);
        finding.unproven("The cluster may lack that CRD as well.");
        (finding, context.consult(crd).kind.clone())
    };
    let path = Path::parse("kind");
    let edit =
        (!incident.is_from(Family::Helm)).then(|| Edit::set_field(incident.address(), &path, hcl::quote(&meant)));
    finding.blame([path]);
    finding.fix("correct-kind", format!("Write {}", code(meant)), edit);
    Some(finding)
}

fn absent(context: &Context, incident: &Incident, missing: &MissingKind) -> Finding {
    let kind = incident.object.kind.as_ref();
    let named = kind.map_or("of that name".into(), code);
    // The same words are said of a CRD that is there, and has only other versions.
    let version = incident.object.api_version.as_ref().filter(|_| missing.group.is_none());
    let place = version.map_or(String::new(), |version| format!(" in {}", code(version)));
    let summary = format!("The cluster has no kind {named}{place}, which {RESOURCE} needs.");
    let mut finding = incident.finding("kind", summary);
    if kind.is_some_and(|kind| kind.starts_with(char::is_lowercase) || looks_plural(kind)) {
        finding.detail("A `kind` is singular and capitalised, unlike the name that `kubectl get` takes.");
    }
    let elsewhere = kind.and_then(|kind| other_group(incident, kind));
    let is_bundled_elsewhere = elsewhere.is_some();
    if let Some(detail) = elsewhere {
        finding.detail(detail);
        finding.fix(
            "correct-api-version",
            "If the cluster has the kind under another `apiVersion`, write that one",
            [],
        );
    }
    finding.link(if is_bundled_elsewhere { "no CRD has that `apiVersion`" } else { "the CRD is not in the cluster" });
    finding.link("the kind cannot be looked up");
    let later = later_kind(incident);
    // A message that names only the group has found no version of the kind at all.
    let wrong_name = if let Some((release, _)) = later {
        &format!("the cluster has {release} or later, which has dropped that kind.")
    } else if is_bundled_elsewhere {
        "the kind has another `apiVersion` than the one that you wrote."
    } else if missing.group.is_some() {
        "the `kind`, or the group in `apiVersion`, is misspelt."
    } else {
        "the CRD is there, but does not serve that `apiVersion`."
    };
    let mut causes = [
        "its CRD is not installed, or not yet.",
        wrong_name,
        "the provider points at another cluster, as when it has no block of its own.",
    ];
    if is_bundled_elsewhere || later.is_some() {
        causes.swap(0, 1);
    }
    finding.several_causes(causes, Check::run(["kubectl", "api-resources"], "to see the kinds that the cluster has"));
    if let Some((release, kind)) = later {
        finding.fix(
            "later-kind",
            format!("With {release} or later, rewrite it as `{kind}`, by the migration guide"),
            [],
        );
    }
    advise(context, incident, missing, &mut finding);
    if !is_bundled_elsewhere && missing.group.is_none() && missing.asked_by == AskedBy::Configuration {
        let title =
            "If the cluster has the kind in another version, write that one, or install a CRD that serves yours";
        finding.fix("correct-api-version", title, []);
        if let Some(stable) = kind.zip(version).and_then(|(kind, version)| stable_successor(kind, version)) {
            finding.detail(format!("Current releases have that kind in {}, and may have dropped yours.", code(stable)));
        }
    }
    finding
}

/// The group, a kind that it has dropped, the release that did, and the kind to use instead.
const DROPPED_KINDS: [(&str, &str, &str, &str); 2] = [
    ("karpenter.sh", "Provisioner", "Karpenter 0.33", "NodePool"),
    ("karpenter.k8s.aws", "AWSNodeTemplate", "Karpenter 0.33", "EC2NodeClass"),
];

/// The release that dropped the missing kind, and the kind to use instead.
fn later_kind(incident: &Incident) -> Option<(&'static str, &'static str)> {
    let is_it = |group: &str, kind: &str| incident.object.kind.as_deref() == Some(kind) && incident.message.says(group);
    DROPPED_KINDS.iter().find(|(group, kind, ..)| is_it(group, kind)).map(|(.., release, later)| (*release, *later))
}

/// `GROUP/v1`, if the bundled CRDs have the kind there and `written` is an alpha or a beta.
fn stable_successor(kind: &str, written: &str) -> Option<String> {
    let (group, version) = written.split_once('/')?;
    let stable = format!("{group}/v1");
    let is_early = version.contains("alpha") || version.contains("beta");
    (is_early && catalogue::api_versions_of(kind).contains(&&*stable)).then_some(stable)
}

fn looks_plural(kind: &str) -> bool {
    kind.strip_suffix('s').is_some_and(|singular| !catalogue::api_versions_of(singular).is_empty())
        && catalogue::api_versions_of(kind).is_empty()
}

/// Names the bundled versions of a kind by the same project, if the written one is not among them.
fn other_group(incident: &Incident, kind: &str) -> Option<String> {
    let (written, mut known) = (incident.identity().api_version?, catalogue::api_versions_of(kind));
    known.retain(|other| other.split('.').next() == written.split('.').next());
    (!known.is_empty() && !known.contains(&&*written))
        .then(|| format!("The bundled CRDs have that kind in {}, and not in {}.", listed(known), code(written)))
}

fn advise(context: &Context, incident: &Incident, missing: &MissingKind, finding: &mut Finding) {
    if missing.asked_by == AskedBy::State {
        finding.detail("The kind is read from the state, so editing the manifest does not help.");
        let forget = context.terraform(&["state", "rm", &incident.address().text]);
        let title = "If the CRD was deleted, its objects went with it: forget this one. Until the CRD is back, take its \
                     block out too, which even a destroy plans";
        return finding.fix("forget", title, [forget]);
    }
    if incident.message.says("for read of resource") {
        let title = "This is a refresh, in the `apiVersion` of the state. If that is gone, forget the object and \
                     import it anew";
        finding.fix("forget", title, [context.terraform(&["state", "rm", &incident.address().text])]);
    }
    // Only that resource names the group without the version.
    let is_manifest = incident.is_from(Family::Manifest) || incident.family.is_none() && missing.group.is_some();
    if incident.is_from(Family::Helm) {
        finding.detail(
            "If it fails while planning, the provider's `manifest` experiment is rendering the chart, and `depends_on` \
             does not help. Turn that off, or install the CRD in an earlier apply.",
        );
    }
    if !is_manifest
        && incident.family.is_none()
        && !incident.message.says_any(&["running command", "mapping not found"])
    {
        finding.detail("For a `kubernetes_manifest`, `depends_on` does not help: apply the CRD first, with `-target`.");
    }
    if !is_manifest {
        let title = "Install the CRD first; if this run does, give this resource a `depends_on` for it";
        finding.fix("order-after-crd", title, []);
        if incident.is_from(Family::Helm) {
            advise_on_own_crd(incident, missing, finding);
        }
        if incident.is_from(Family::Kubectl) {
            let title = "If the cluster has the kind, give `provider \"kubectl\"` its own `host` and credentials";
            finding.fix("configure-provider", title, []);
        }
        return;
    }
    finding.detail(
        "`kubernetes_manifest` reads the schema from the cluster while planning, so the CRD must be there \
         before the plan.",
    );
    let makes_crds = |it: &&Object| it.identity.is_kind("CustomResourceDefinition") || it.family == Family::Helm;
    let source = context.with_action(Action::Create).take(MAX_SEARCHED).find(makes_crds);
    let target = source.map(|source| context.terraform(&["apply", &format!("-target={}", source.address())]));
    finding.fix("apply-crd-first", APPLY_FIRST, target);
    finding.dead_end(DEPENDS_ON.0, DEPENDS_ON.1, DEPENDS_ON.2);
}

/// Helm looks up every kind before it creates any template, and reads `crds/` only when it installs.
fn advise_on_own_crd(incident: &Incident, missing: &MissingKind, finding: &mut Finding) {
    if missing.asked_by == AskedBy::StoredRelease {
        finding
            .detail("The release as Helm has stored it holds such an object, so no edit of the values gets past this.");
        return finding.retitle_fix(
            "order-after-crd",
            "Put the CRD back, or have it serve that version again, and apply. Change the version only in that upgrade",
        );
    }
    let title = "If the CRD is not part of this chart, install it first; if this run does, give the release a \
                 `depends_on` for it";
    finding.retitle_fix("order-after-crd", title);
    let title = "If this chart has it in `templates/`, apply once with the objects of that kind turned off. In a chart \
                 of your own, move it to `crds/`. Helm would refuse a new one that you install by hand";
    let in_upgrade = ". If the release has such objects already, that deletes them: apply its new CRD with `kubectl apply \
                      --server-side --force-conflicts` instead";
    finding.fix("separate-crd", format!("{title}{}", if incident.may_be_upgrade() { in_upgrade } else { "" }), []);
    if incident.may_be_upgrade() {
        let title = "If this chart has it in `crds/`, an upgrade never installs it. Apply what `helm show crds` prints \
                     for the new version, with `kubectl apply --server-side`";
        finding.fix("apply-chart-crds", title, []);
    }
}
