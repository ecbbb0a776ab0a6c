//! Predicts the refusal for an object of a chart, from what the plan shows of it, or from a well-known value.
//!
//! Source: as for the rule.

use crate::rules::prelude::*;
use crate::rules::release_values::{Inputs, edit_of, old_value, was_in_use};
use crate::rules::rendered::{self, Rendered};
use crate::schema::builtin;
use crate::value::quantity;

pub(super) fn predict(context: &Context, release: &Object) -> Vec<Finding> {
    // After a refused upgrade the state can have its values, and the plan that takes them back succeeds.
    if release.unfinished_release_status().is_some() {
        return Vec::new();
    }
    let errors = || context.failures_about(release.change.address.as_ref()).filter(|it| it.is_error());
    if rendered::differences(release).next().is_none() {
        return Vec::from_iter(other_size(release).filter(|_| errors().next().is_none()));
    }
    let has_error = |object: &Rendered| {
        errors().any(|it| it.object.is_kind(object.kind.name) && it.object.name.as_deref() == Some(object.name))
    };
    let mut findings: Vec<Finding> = Vec::new();
    for (change, object, within) in rendered::differences(release) {
        let frozen = object.kind.immutable().find_map(|keys| within.within(keys));
        let finding = match frozen.filter(|field| is_other_value(change, &within, field)) {
            Some(field) => explain(release, change, &object, &field),
            None if is_shrunk_claim(change, &object, &within) => shrunk(release, change, &object.describe()),
            None => continue,
        };
        if findings.len() < MAX_PER_RULE
            && findings.iter().all(|it| it.summary != finding.summary)
            && !has_error(&object)
        {
            findings.push(finding);
        }
    }
    findings
}

/// A field that is only written or left out may be the server's default, or one that can be set once.
fn is_other_value(change: &Difference, within: &Path, field: &Path) -> bool {
    let is_blank = |value: &Value| value.is_unset() || builtin::is_as_if_unset(within, value);
    match change.kind {
        DeltaKind::Changed => !change.before.is("") && !change.after.is_not_shown(),
        DeltaKind::Added | DeltaKind::Removed => {
            let is_never_default = field.is("spec.volumeClaimTemplates") || change.after.is("None");
            (within != field || is_never_default) && !(is_blank(change.before) && is_blank(change.after))
        }
        _ => false,
    }
}

fn is_shrunk_claim(change: &Difference, object: &Rendered, within: &Path) -> bool {
    object.kind.name == "PersistentVolumeClaim"
        && within.is("spec.resources.requests.storage")
        && quantity::shrinks(change.before, change.after)
}

/// Nearly all charts give these values the same meaning.
fn other_size(release: &Object) -> Option<Finding> {
    let [old, new] = Inputs::before_and_after(release)?;
    let has_own_claim = |name: &String| {
        let beside = |key: &str| old_value(release, &old, &name.replace(".size", key));
        was_in_use(release, &old, name) && beside(".existingClaim").as_str().is_none_or(str::is_empty)
    };
    let mut names = new.names_ending_in(&["persistence.size", "persistentVolume.size"]);
    names.retain(has_own_claim);
    let sizes = |name: &String| Some((old_value(release, &old, name), new.value_of(name)?));
    let smaller = names.iter().find(|name| sizes(name).is_some_and(|(was, now)| quantity::shrinks(was, now)));
    let larger = names.iter().find(|name| sizes(name).is_some_and(|(was, now)| quantity::shrinks(now, was)));
    let name = smaller.or(larger)?;
    let change = edit_of(release, name)?;
    let mut finding = if smaller.is_some() { shrunk(release, change, "its claim") } else { grown(release, change) };
    finding.undecided(format!("That is how charts use {}. The chart was not rendered.", code(name)));
    Some(finding)
}

fn grown(release: &Object, change: &Difference) -> Finding {
    let summary = format!(
        "If the chart of {RESOURCE} makes a StatefulSet, the server rejects the upgrade, because a claim template \
         cannot grow."
    );
    let mut finding = Finding::about(release, Outcome::NeedsAttention, summary);
    finding.cite_differences([change], "asks for more");
    finding.blame([change.path.clone()]);
    finding.detail("Any claim grows only if its storage class has `allowVolumeExpansion`.");
    let namespace = release.identity.namespace.to_write_or_default();
    finding.check = Some(Check::run(["kubectl", "get", "statefulsets,pvc", "-n", namespace], "to see which it makes"));
    let title = "For a StatefulSet, first raise the size in each of its claims. Then delete it with \
                 `--cascade=orphan`, which keeps its pods, and apply";
    finding.fix("grow-claims", title, []);
    finding
}

fn shrunk(release: &Object, change: &Difference, claim: &str) -> Finding {
    let summary = format!("The server will reject the upgrade of {RESOURCE}, because {claim} cannot shrink.");
    let mut finding = Finding::about(release, Outcome::WillFail, summary);
    finding.cite_differences([change], "asks for less");
    finding.unproven("That holds if the live claim has the old size, or more.");
    finding.blame([change.path.clone()]);
    finding.fix("revert", "Ask for the old size or more", []);
    finding
}

fn explain(release: &Object, change: &Difference, object: &Rendered, field: &Path) -> Finding {
    let summary = format!(
        "The server will reject the upgrade of {RESOURCE}, because {} of {} cannot be changed.",
        code(field),
        object.describe()
    );
    let mut finding = Finding::about(release, Outcome::WillFail, summary);
    finding.cite_differences([change], "changes an immutable field");
    finding.unproven("That holds if the live object is as the last revision left it.");
    finding.blame([change.path.prefix(2).join(field)]);
    finding.fix("revert", "Find the value or the chart's release that changes it, and keep the old one", []);
    finding.fix("new-object", "If it must change, the object has to be made anew. Read the chart's upgrade notes", []);
    finding
}
