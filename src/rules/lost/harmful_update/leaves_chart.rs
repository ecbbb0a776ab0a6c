//! Helm deletes what its last revision had and the new one lacks, whoever else has taken the object over. An upgrade
//! spares it for an annotation on the live object, and an uninstall for one in the manifest that Helm has stored.
//!
//! Source: `Update` in `pkg/kube/client.go`, and `pkg/action/resource_policy.go`, of helm/helm.

use super::chart::annotate_to_keep;
use crate::provider::helm::RELEASE_ANNOTATION;
use crate::rules::prelude::*;

const POLICY: &str = "helm.sh/resource-policy";
const WHILE_RENDERED: &str = "That does no harm while the chart goes on rendering it.";
/// This many releases are held against each object.
const MAX_SEARCHED: usize = 200;

pub(super) fn check(context: &Context, object: &Object) -> Option<Finding> {
    let mut finding = loses_policy(object).or_else(|| taken_over(context, object))?;
    finding.risks_data = object.holds_data();
    Some(finding)
}

fn annotation<'a>(object: &Object<'a>, key: &str) -> Option<&'a Value> {
    let mut values = [object.stored, object.live].into_iter().map(|side| side.dig("metadata.annotations").get(key));
    values.find(|value| value.text().is_some())
}

/// Only a typed resource removes an annotation that it did not write.
fn loses_policy(object: &Object) -> Option<Finding> {
    if object.family != Family::Typed || !object.is_update() {
        return None;
    }
    let is_policy =
        |it: &&Difference| it.kind == DeltaKind::Removed && it.path.last_key() == Some(POLICY) && it.before.is("keep");
    let removal = object.differences.in_body().find(is_policy)?;
    let summary = format!(
        "The apply takes `{POLICY}: keep` off {RESOURCE}. An upgrade of the release {} without it then deletes it.",
        code(annotation(object, RELEASE_ANNOTATION)?.text()?)
    );
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.cite_differences([removal], "what keeps it");
    finding.unproven(WHILE_RENDERED);
    offer_to_write_policy(&mut finding);
    Some(finding)
}

fn taken_over(context: &Context, object: &Object) -> Option<Finding> {
    if !object.change.importing && !object.is_after_import() {
        return None;
    }
    let owner = annotation(object, RELEASE_ANNOTATION)?;
    let name = owner.text()?;
    let release = changing_release(context, object, &name)?;
    let warn = |fate: &str| {
        let summary =
            format!("{RESOURCE} belongs to the release {}, which this plan {fate}, imported or not.", code(&name));
        let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
        finding.cite_at(owner, format!("{RELEASE_ANNOTATION}: {name}"), "its release");
        finding.cite_action(release, "that release");
        finding
    };
    if release.is_destroyed() {
        let mut finding = warn("uninstalls. Helm deletes it");
        finding.unproven(format!("It stays only if the chart itself gives it `{POLICY}: keep`."));
        let title = "First apply an upgrade in which the chart writes that annotation, or only take the release out of \
                     the state";
        finding.fix("keep-in-chart", title, []);
        return Some(finding);
    }
    if annotation(object, POLICY).is_some() {
        return None;
    }
    let mut finding = warn("upgrades. If the chart no longer has it, Helm deletes it");
    finding.unproven(WHILE_RENDERED);
    let identity = &object.identity;
    let kind = identity.kind.as_ref().map_or("KIND", Guarded::shown);
    let annotate = annotate_to_keep(kind, identity.name_to_write(), identity.namespace.to_write());
    finding.fix("keep-imported", "Before you apply, annotate the live object", [annotate]);
    if object.family == Family::Typed {
        offer_to_write_policy(&mut finding);
    }
    Some(finding)
}

fn offer_to_write_policy(finding: &mut Finding) {
    let title = format!("Write `\"{POLICY}\" = \"keep\"` in its `annotations`, or the apply takes that off");
    finding.fix("write-policy", title, []);
}

fn changing_release<'c, 'a>(context: &'c Context<'a>, object: &Object, name: &Guarded) -> Option<&'c Object<'a>> {
    let namespace = annotation(object, "meta.helm.sh/release-namespace").and_then(Value::text);
    let is_it = |release: &&Object| {
        let namespaces = release.stored_identity.namespace.name().zip(namespace.as_ref());
        release.stored_identity.name.as_ref() == Some(name) && namespaces.is_none_or(|(one, other)| one == other)
    };
    let changed = [Action::Update, Action::Replace, Action::Delete].into_iter().flat_map(|it| context.with_action(it));
    changed.filter(|it| it.family == Family::Helm).take(MAX_SEARCHED).find(is_it)
}
