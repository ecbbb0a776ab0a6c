//! Helm deletes what its last revision had and the new one lacks, whoever else has taken the object over. Only an
//! annotation on the live object stops that.
//!
//! Source: `Update` in `pkg/kube/client.go` of helm/helm.

use super::chart::annotate_to_keep;
use crate::rules::prelude::*;

const POLICY: &str = "helm.sh/resource-policy";
/// This many releases are held against each object.
const MAX_SEARCHED: usize = 200;

pub(super) fn check(context: &Context, object: &Object) -> Option<Finding> {
    let is_taken_over = object.change.importing || object.is_after_import();
    let annotations = [object.stored, object.live].map(|side| side.dig("metadata.annotations"));
    let live = |key: &str| annotations.iter().map(|it| it.get(key)).find(|value| value.text().is_some());
    let is_policy =
        |it: &&Difference| it.kind == DeltaKind::Removed && it.path.last_key() == Some(POLICY) && it.before.is("keep");
    // Only a typed resource removes an annotation that it did not write.
    let removal =
        object.differences.in_body().find(is_policy).filter(|_| object.family == Family::Typed && object.is_update());
    let owner = live("meta.helm.sh/release-name").filter(|_| removal.is_some() || is_taken_over)?;
    let release = code(owner.text()?);
    let mut finding = if let Some(removal) = removal {
        let summary = format!(
            "The apply takes `{POLICY}: keep` off {RESOURCE}. An upgrade of the release {release} without it then deletes it."
        );
        let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
        finding.cite_differences([removal], "what keeps it");
        finding
    } else {
        let upgraded = changing_release(context, &owner.text()?).filter(|_| live(POLICY).is_none())?;
        let summary = format!(
            "{RESOURCE} belongs to the release {release}, which this plan changes too. If the chart no longer has it, Helm \
             deletes it, imported or not."
        );
        let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
        finding.cite_at(owner, format!("meta.helm.sh/release-name: {}", owner.text()?), "its release");
        finding.cite_action(upgraded, "that release");
        let identity = &object.identity;
        let kind = identity.kind.as_ref().map_or("KIND", Guarded::shown);
        let annotate = annotate_to_keep(kind, identity.name_to_write(), identity.namespace.to_write());
        finding.fix("keep-imported", "Before you apply, annotate the live object", [annotate]);
        finding
    };
    finding.unproven("That does no harm while the chart goes on rendering it.");
    finding.risks_data = object.holds_data();
    if object.family == Family::Typed {
        let title = format!("Write `\"{POLICY}\" = \"keep\"` in its `annotations`, or the apply takes that off");
        finding.fix("write-policy", title, []);
    }
    Some(finding)
}

fn changing_release<'c, 'a>(context: &'c Context<'a>, name: &Guarded) -> Option<&'c Object<'a>> {
    let changed = [Action::Update, Action::Replace, Action::Delete].into_iter().flat_map(|it| context.with_action(it));
    let mut releases = changed.filter(|it| it.family == Family::Helm).take(MAX_SEARCHED);
    releases.find(|it| it.stored_identity.name.as_ref() == Some(name))
}
