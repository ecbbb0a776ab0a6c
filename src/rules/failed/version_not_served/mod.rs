//! The cluster has the kind, or once had it, but does not serve it in the version that is asked for.
//!
//! That version need not come from the configuration: the state and a stored Helm release hold one too.
//!
//! Source: `manifest/provider/resource.go` and `upgrade_state.go` in hashicorp/terraform-provider-kubernetes, and
//! the Kubernetes guide to deprecated APIs.

mod retired_type;

use crate::failure::{AskedBy, MissingKind};
use crate::rules::prelude::*;
use crate::rules::served::{self, Lack};
use crate::schema::Crd;
use crate::schema::builtin::{self, Retired};

pub(crate) const RULE: Rule = Rule {
    on_change: Some(predict),
    on_error: Some(error),
    causes: &Cause::list([retired_type::BETA_AUTOSCALER, STORED_IN_DROPPED_VERSION]),
    ..rule!("version-not-served", Scope::Kubernetes)
};

const STORED_IN_DROPPED_VERSION: Cause = Cause {
    says: &[&[
        "request to convert CR from an invalid group/version",
        "request to convert CR to an invalid group/version",
    ]],
    when: Some(|_| true),
    is_distinctive: true,
    captures: &[("version", r"invalid group/version: ([\w./-]+)")],
    summary: "The server met an object in `{version}` while it worked on {resource}, and the CRD no longer has that \
              version.",
    candidates: &["the object is still stored in that version.", "its `managedFields` still name that version."],
    check: Some((
        "kubectl get crds -o custom-columns=:.metadata.name,:.status.storedVersions",
        "to see which versions each CRD has stored",
    )),
    fixes: &[Advice(
        "restore-version",
        "Put that version back in the CRD, as by the release that had both. Write every object of the kind \
         once, from a manifest in the new version, and only then drop the old one",
        &[],
    )],
    source: "kubernetes/apiextensions-apiserver, pkg/apiserver/conversion/converter.go",
    examples: &[("kubernetes_manifest", "request to convert CR from an invalid group/version: example.com/v1alpha2")],
    near_misses: &[("kubernetes_manifest", "request to convert CR failed")],
    ..Cause::NEW
};

const KIND_IS_GONE: &str = "The kind itself is gone, so delete this resource";
const API_RESOURCES: [&str; 2] = ["kubectl", "api-resources"];

fn predict(context: &Context, object: &Object) -> Vec<Finding> {
    if object.family == Family::Typed {
        return Vec::from_iter(retired_type::predict(context, object));
    }
    // `kubernetes_manifest` has already asked the cluster by the time that it prints a plan.
    let is_unasked = object.family == Family::Kubectl && object.change.writes();
    if let Some(finding) = is_unasked.then(|| retired_version(object)).flatten() {
        return vec![finding];
    }
    let Some(crd) = is_unasked.then(|| served::crd_without_version(context, &object.identity)).flatten() else {
        return Vec::new();
    };
    let (path, written) = (Path::parse("apiVersion"), object.desired.get("apiVersion"));
    let version = object.identity.api_version.as_ref().map(code).unwrap_or_default();
    let summary = format!("Applying {RESOURCE} will fail, because the CRD does not serve {version}.");
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.unproven("That holds if the cluster has the same release of the CRD as the one that was given.");
    finding.check = Some(Check::crd_of(object));
    finding.cite_value(&path, written, "not served");
    finding.blame([path]);
    offer_served_version(object.address(), Some(crd), &mut finding);
    vec![finding]
}

/// An object that is updated in the same version was just read in it, so its cluster is old enough.
fn retired_version(object: &Object) -> Option<Finding> {
    let kind = object.builtin_kind().filter(|_| object.identity.api_version.is_some())?;
    let (path, written) = (Path::parse("apiVersion"), object.desired.get("apiVersion"));
    let Retired { last_served_in, gone_in } =
        kind.retired.filter(|_| !object.stored.get("apiVersion").same(written))?;
    let (version, name) = (code(kind.api_version), code(kind.name));
    let summary = format!(
        "Applying {RESOURCE} will fail, because Kubernetes 1.{gone_in} and later do not serve {name} in {version}."
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.unproven(format!("The plan does not show the cluster's release. 1.{last_served_in} still serves it."));
    finding.check = Some(Check::run(API_RESOURCES, "to see the version that the cluster serves"));
    finding.cite_value(&path, written, "retired");
    match builtin::named(None, kind.name).filter(|current| current.retired.is_none()) {
        Some(current) => {
            let title = format!("Use {}, whose fields can differ", code(current.api_version));
            finding.fix(
                "served-version",
                title,
                [Edit::set_field(object.address(), &path, hcl::quote(current.api_version))],
            );
        }
        None => finding.fix("remove", KIND_IS_GONE, []),
    }
    finding.blame([path]);
    Some(finding)
}

fn error(context: &Context, incident: &Incident) -> Vec<Finding> {
    let mut finding = match (&incident.statement, served::lack(context, incident)) {
        (Statement::NoSuchKind(missing), Some(lack @ (Lack::Version(_) | Lack::BuiltinVersion))) => {
            unserved(context, incident, missing, lack)
        }
        (Statement::NoSuchEndpoint(_), Some(Lack::BuiltinVersion)) => retired_type::explain(incident),
        _ => return Vec::new(),
    };
    finding.blame([Path::parse("apiVersion")]);
    vec![finding]
}

fn unserved<'a>(context: &Context<'a>, incident: &Incident, missing: &MissingKind, lack: Lack<'a>) -> Finding {
    let api_version = if incident.is_from(Family::Helm) {
        incident.object.api_version.clone()
    } else {
        incident.identity().api_version
    };
    let version = match (&api_version, missing.asked_by) {
        (_, AskedBy::State) => "the `apiVersion` that the state holds".into(),
        (Some(version), _) => code(version),
        (None, _) => "its `apiVersion`".into(),
    };
    let kind = incident.object.kind.as_ref().map_or("the kind".into(), code);
    let mut finding = incident.finding("GV", format!("The cluster does not serve {kind} of {RESOURCE} in {version}."));
    finding.check = Some(Check::run(API_RESOURCES, "to see the version that the cluster serves"));
    let crd = match lack {
        Lack::Version(crd) => crd,
        _ => None,
    };
    let is_stable =
        api_version.as_deref().is_some_and(|it| is_late_stable_version(it, incident.object.kind.as_deref()));
    let is_retired_beta = api_version.is_some_and(|it| it.contains("beta")) && matches!(lack, Lack::BuiltinVersion);
    if is_retired_beta {
        finding.detail("Kubernetes retires beta versions, and some kinds with them.");
    }
    // The kubectl provider says the same when it could list only a part of the cluster's APIs.
    if !missing.is_version_only && (!is_retired_beta || incident.is_from(Family::Kubectl)) {
        finding.unproven("The same error comes when the cluster lacks the kind altogether, or cannot list its APIs.");
    }
    match missing.asked_by {
        AskedBy::Configuration if is_stable => offer_newer_cluster(incident, &mut finding),
        AskedBy::Configuration => {
            offer_served_version(incident.address(), crd, &mut finding);
            if is_retired_beta && incident.is_from(Family::Helm) && incident.may_be_upgrade() {
                let title = "If the installed release has that object too, the next try fails on Helm's stored copy. \
                             Rewrite that with the `helm mapkubeapis` plugin";
                finding.fix("mapkubeapis", title, []);
            }
        }
        AskedBy::State => offer_import(context, incident, &mut finding),
        AskedBy::StoredRelease => {
            finding.detail("The old version is in Helm's stored release, so a newer chart alone does not help.");
            finding.fix("mapkubeapis", "Rewrite the stored release with the `helm mapkubeapis` plugin", []);
            offer_served_version(incident.address(), None, &mut finding);
        }
    }
    if let Some(only) = incident.identity().kind.is_none().then(|| context.only_crd(None)).flatten() {
        let served = listed(only.served_versions().map(|version| &version.name));
        finding.detail(format!("The given CRD, {}, serves {served}.", code(only.name())));
    }
    finding
}

fn is_late_stable_version(api_version: &str, kind: Option<&str>) -> bool {
    /// Every cluster that a provider still supports has these.
    const OLD: [&str; 3] = ["v1", "apps/v1", "rbac.authorization.k8s.io/v1"];
    let known = kind.filter(|_| !OLD.contains(&api_version)).and_then(|kind| builtin::named(Some(api_version), kind));
    known.is_some_and(|it| it.api_version == api_version && it.retired.is_none())
}

fn offer_newer_cluster(incident: &Incident, finding: &mut Finding) {
    finding.detail("Kubernetes has not withdrawn that version, so the cluster is likely older than it.");
    let otherwise = match incident.family {
        Some(Family::Helm) => "pin an older chart `version`",
        _ => "write the version that it serves",
    };
    finding.fix("served-version", format!("Upgrade the cluster, or {otherwise}"), [Edit::run(API_RESOURCES)]);
}

fn offer_import(context: &Context, incident: &Incident, finding: &mut Finding) {
    finding.detail("The provider reads the state before your manifest, so editing the manifest alone does not help.");
    let title = "Write a served `apiVersion` in the manifest. Then forget the object and import it in that version";
    finding.fix("import-again", title, context.import_again(&incident.address(), &incident.import_id()));
}

fn offer_served_version(address: Address, crd: Option<&Crd>, finding: &mut Finding) {
    let family = Family::of(&address.resource_type);
    if family == Family::Helm {
        let title = "The chart writes that `apiVersion`. Use a version of the chart that fits the cluster, most often \
                     a newer one";
        return finding.fix("served-version", title, [Edit::run(API_RESOURCES)]);
    }
    let has_manifest = family.has_manifest();
    let Some((crd, version)) = crd.filter(|_| has_manifest).and_then(|crd| Some((crd, crd.main_version()?))) else {
        return finding.fix("served-version", "Use a version that the cluster serves", [Edit::run(API_RESOURCES)]);
    };
    let api_version = format!("{}/{}", crd.group, version.name);
    finding.cite_crd(crd, "name", &Value::string(&version.name, version.line), "a served version");
    let title = format!(
        "Use {}; for an object that is in the state, check the next plan for a replacement",
        code(&api_version)
    );
    finding.fix(
        "served-version",
        title,
        [Edit::set_field(address, &Path::parse("apiVersion"), hcl::quote(&api_version))],
    );
}
