//! A key that the schema lacks never reaches the cluster. `kubernetes_manifest` fails on it, except within a list,
//! where it drops the key without a word. The server prunes it, or refuses it under strict validation.
//!
//! Source: `manifest/morph/morph.go` in hashicorp/terraform-provider-kubernetes.

use crate::failure::{FieldError, FieldReason};
use crate::finding::Doubt;
use crate::provider::Identity;
use crate::rules::prelude::*;
use crate::schema::validate::{Source, Violation};
use crate::schema::{Crd, Node, builtin, catalogue, nearest};

pub(crate) const RULE: Rule = Rule {
    on_change: Some(predict),
    on_error: Some(error),
    causes: &Cause::list([NO_POD_TEMPLATE]),
    ..rule!("unknown-field", Scope::Kubernetes)
};

const NO_POD_TEMPLATE: Cause = Cause {
    says: &[&[".spec: field not declared in schema", ".spec.template: field not declared in schema"]],
    when: Some(|incident| matches!(incident.resource_type(), "kubernetes_annotations" | "kubernetes_env")),
    summary: "{resource} patches a pod template, and an object of its `kind` has none in that place.",
    fixes: &[Advice(
        "correct-kind",
        "Give it the `kind` of the workload. To annotate the object itself, write `annotations` in place of \
         `template_annotations`",
        &[],
    )],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/resource_kubernetes_annotations.go",
    examples: &[(
        "kubernetes_annotations",
        "failed to create typed patch object (a/b; /v1, Kind=ConfigMap): .spec: field not declared in schema",
    )],
    near_misses: &[(
        "kubectl_manifest",
        "failed to create typed patch object (a/b; /v1, Kind=ConfigMap): .spec: field not declared in schema",
    )],
    ..Cause::NEW
};

fn predict(_: &Context, object: &Object) -> Vec<Finding> {
    if !object.change.writes() {
        return Vec::new();
    }
    // If the live copy has the key, the cluster's schema has it, whatever the given CRD says.
    let is_kept = |path: &Path| !object.planned.at(path).is_absent() && !object.planned.at(path).is_not_shown();
    // A bundled schema may only be older than the cluster's.
    let is_telling = |it: &&Violation| it.source != Source::BundledCrd || slip_for(it.node, &it.path).is_some();
    let unknown = object.validation.violations.iter().filter(|it| it.is_unknown_field() && !is_kept(&it.path));
    let not_in_schema: Vec<&Violation> = unknown.filter(is_telling).take(MAX_PER_RULE).collect();
    let dropped = dropped_keys(object);
    let paths = advice::unique(not_in_schema.iter().map(|it| it.path.clone()).chain(dropped.clone()));
    let violation_at = |path: &Path| not_in_schema.iter().copied().find(|it| it.path == *path);
    paths
        .iter()
        .map(|path| explain(object, path, violation_at(path), dropped.contains(path)))
        .chain(slips_without_trace(object))
        .collect()
}

/// A text plan hides an `object` that does not change, and with it all that would tell the kind.
fn slips_without_trace(object: &Object) -> Vec<Finding> {
    if !object.is_update() || !object.planned.is_not_shown() || object.change.cut || object.any_crd().is_some() {
        return Vec::new();
    }
    let explain_slip = |added: &Difference| {
        let holder = builtin::holder_at(&added.path.parent()).filter(|it| it.title().is_some())?;
        let is_unknown = holder.keyword("properties").get(added.path.last_key()?).is_absent();
        let meant = slip_for(holder, &added.path).filter(|_| is_unknown)?;
        let summary = format!(
            "The schema of {RESOURCE} has no field {}, so the provider drops it without a word.",
            code(&added.path)
        );
        let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
        finding.cite_differences([added], "changes `manifest`, and not `object`");
        finding.unproven("The plan hides the kind. The name is nearly one that built-in kinds have in that place.");
        finding.check = Some(Check::JsonPlan);
        advise(object.address(), &added.path, Some(meant), &mut finding);
        Some(finding)
    };
    object.differences.intended().filter(|it| it.kind == DeltaKind::Added).filter_map(explain_slip).collect()
}

/// The keys within lists of `manifest` that `object` lacks, and that this plan adds or changes.
fn dropped_keys(object: &Object) -> Vec<Path> {
    let mut found = Vec::new();
    if object.has_live_copy() {
        find_dropped(object.stored, object.desired, object.planned, &mut Path::default(), &mut found);
    }
    found.retain(|path| {
        let is_in_list = path.iter().any(|step| step.key().is_none());
        // A computed field takes its value from the cluster, keys and all.
        let is_computed = object.list_argument("computed_fields").computes(path) == Some(true);
        is_in_list && path.first_key() != Some("metadata") && !is_computed
    });
    found
}

fn find_dropped(stored: &Value, manifest: &Value, copy: &Value, path: &mut Path, found: &mut Vec<Path>) {
    for (step, child) in manifest.children().filter(|(_, child)| !child.is_unset()) {
        let (old, kept) = (stored.step(&step), copy.step(&step));
        if old.same(child) {
            continue;
        }
        path.push(step);
        if kept.is_absent() && copy.is_map() && found.len() < MAX_PER_RULE {
            found.push(path.clone());
        } else if child.is_container() && child.items().len() == kept.items().len() {
            find_dropped(old, child, kept, path, found);
        }
        path.pop();
    }
}

fn explain(object: &Object, path: &Path, violation: Option<&Violation>, is_dropped: bool) -> Finding {
    let effect = if object.has_live_copy() {
        "the provider drops it without a word"
    } else {
        "the server drops it, or refuses the object"
    };
    let summary = format!("The schema of {RESOURCE} has no field {}, so {effect}.", code(path));
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.link(format!("{} is not in the schema", code(path)));
    finding.link("it never reaches the cluster");
    let label = if is_dropped { "in `manifest`, and not in `object`" } else { "not in the schema" };
    finding.cite_value(path, object.desired.at(path), label);
    // The keys beside it in the live copy are those of the cluster's schema.
    let siblings = object.planned.at(&path.parent()).entries().iter().map(|(key, _)| &**key);
    let among_siblings = path.last_key().and_then(|key| nearest(key, siblings).filter(|name| *name != key));
    let meant = match (violation, &object.crd) {
        (Some(it), Some(found)) if it.source == Source::Crd => cite_nearest(it.node, found.crd, path, &mut finding),
        (Some(it), _) => slip_for(it.node, path).or(among_siblings),
        (None, _) => among_siblings,
    };
    if let Some(Violation { source, .. }) = violation.filter(|_| !is_dropped) {
        finding.rests_on_schema(object, *source, path);
        if *source == Source::Builtin {
            finding.unproven(format!("Kubernetes {} has no such field. A newer release may.", builtin::RELEASES));
            finding.check = Some(Check::dry_run());
        }
    }
    advise(object.address(), path, meant, &mut finding);
    finding
}

fn cite_nearest<'a>(holder: Node<'a>, crd: &Crd, path: &Path, finding: &mut Finding) -> Option<&'a str> {
    let name = slip_for(holder, path)?;
    finding.cite_crd(crd, name, holder.keyword("properties").get(name), "the nearest real name");
    Some(name)
}

/// The property of `holder` that the last key of `path` is a slip for.
fn slip_for<'a>(holder: Node<'a>, path: &Path) -> Option<&'a str> {
    let key = path.last_key()?;
    holder.nearest_name(key).filter(|name| *name != key)
}

fn advise(address: Address, path: &Path, meant: Option<&str>, finding: &mut Finding) {
    finding.blame([path.clone()]);
    // A release's objects are written by its chart, so the path is none of the resource's.
    let is_own_path = Family::of(&address.resource_type) != Family::Helm;
    if let Some(name) = meant {
        let rename = is_own_path.then(|| Edit::RenameField { address, path: path.clone(), to: name.into() });
        let there = if is_own_path { "" } else { ", in the chart or in the value that it copies there" };
        return finding.fix("rename", format!("Rename it to {}{there}", code(name)), rename);
    }
    let removal = is_own_path.then(|| Edit::remove_field(address, path));
    if path.ends_in("metadata.creationTimestamp") {
        return finding.fix(
            "remove",
            "Remove the key. Generators such as `kubeseal` print it, and it means nothing",
            removal,
        );
    }
    finding.detail("Check its spelling and indentation against `kubectl explain`.");
    let title = "Write it under the name and in the place that the schema has. If it is too new, upgrade the CRD or \
                 the cluster";
    finding.fix("match-schema", title, []);
    finding.fix("remove", "Only if you do not need it, remove the key", removal);
}

fn error(context: &Context, incident: &Incident) -> Vec<Finding> {
    let unknown = incident.statement.field_errors().iter().filter(|field| field.reason == FieldReason::UnknownField);
    unknown.map(|field| refused(context, incident, field)).collect()
}

fn refused(context: &Context, incident: &Incident, FieldError { path, .. }: &FieldError) -> Finding {
    let summary = format!("The schema of {RESOURCE} has no field {}.", code(path));
    let mut finding = incident.finding(path.last_key().unwrap_or_default(), summary);
    // The provider words it as a warning, and then fails with an error that names no field.
    finding.outcome = Outcome::Failed;
    let kind = incident.identity().kind;
    let crds = context.crds().iter().filter(|crd| kind.as_deref().is_none_or(|kind| kind == crd.kind));
    let mut holders = crds.flat_map(|&crd| crd.served_versions().map(move |version| (version.root(), crd)));
    let near_miss = holders.find_map(|(root, crd)| {
        root.at(&path.parent()).filter(|holder| slip_for(*holder, path).is_some()).map(|holder| (holder, crd))
    });
    let meant = near_miss.and_then(|(holder, crd)| cite_nearest(holder, context.consult(crd), path, &mut finding));
    if let Some((_, crd)) = near_miss.filter(|_| kind.is_none()) {
        finding.rests_on_unnamed_crd(&crd.kind);
    }
    let meant = meant.or_else(|| slip_in_bundled(incident, path, &mut finding));
    advise(incident.address(), path, meant, &mut finding);
    finding
}

/// The error proves that the field is unknown. Only the name that was meant rests on a bundled schema.
fn slip_in_bundled(incident: &Incident, path: &Path, finding: &mut Finding) -> Option<&'static str> {
    // For a release, the message alone says which of its objects is meant.
    let Identity { kind, api_version, .. } =
        if incident.is_from(Family::Helm) { incident.object.clone() } else { incident.identity() };
    let (kind, api_version) = (kind?, api_version.as_deref());
    let slip_in = |root: Node<'static>| slip_for(root.at(&path.parent())?, path);
    if let Some(known) = builtin::named(api_version, &kind).filter(|_| api_version.is_some()) {
        return slip_in(known.schema());
    }
    let in_crd = |crd: &'static Crd| Some((crd, crd.served_versions().find_map(|version| slip_in(version.root()))?));
    let (crd, name) = catalogue::crds_of(&kind, api_version).into_iter().find_map(in_crd)?;
    finding.doubt(Doubt::BundledCrd(crd.name()));
    Some(name)
}
