//! What a plan shows of a release's chart: that it is another one, or that it no longer renders an object.
//!
//! Source: `Update` in `pkg/kube/client.go` of helm/helm.

use std::collections::HashMap;

use super::warning;
use crate::object::Loss;
use crate::provider::{Identity, helm};
use crate::rules::prelude::*;
use crate::rules::rendered::{self, Rendered};
use crate::rules::suspects::is_downgrade;
use crate::schema::builtin;
use crate::value::pattern;

const KEEP: &str = "helm.sh/resource-policy=keep";
/// A version that starts with a year says nothing of compatibility.
const FIRST_YEAR: u32 = 2000;

pub(super) fn offer_to_compare(finding: &mut Finding) {
    finding.fix("compare-names", "Compare `helm template` with `helm get manifest` before you apply", []);
}

/// Helm looks at the live object when it comes to delete it, so the same edit of the values cannot add that.
pub(super) fn annotate_to_keep(kind: &str, name: &str, namespace: Option<&str>) -> Edit {
    let place = namespace.filter(|_| !builtin::is_cluster_wide(kind)).map(|namespace| ["-n", namespace]);
    let kind = kind.to_lowercase();
    Edit::run(["kubectl", "annotate", &kind, name, KEEP].into_iter().chain(place.into_iter().flatten()))
}

/// The objects that take others with them, and that the chart no longer renders.
pub(super) fn dropped_objects(release: &Object) -> Vec<Finding> {
    let (mut removed, mut added) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for (change, object, _) in rendered::differences(release).filter(|(.., within)| within.is_empty()) {
        match change.kind {
            DeltaKind::Removed => removed.push((change, object)),
            DeltaKind::Added => added.entry((object.kind.name, object.name)).or_default().push(object.namespace),
            _ => {}
        }
    }
    // Its key changes with its `apiVersion`, and when the chart begins to write its namespace.
    let own = release.identity.namespace.name().map(|namespace| &**namespace);
    let has_successor = |old: &Rendered| {
        let may_be_same =
            |new: &Option<&str>| old.namespace.or(own).zip(new.or(own)).is_none_or(|(old, new)| old == new);
        added.get(&(old.kind.name, old.name)).is_some_and(|namespaces| namespaces.iter().any(may_be_same))
    };
    let gone = removed.iter().filter(|(_, old)| !has_successor(old));
    gone.filter_map(|(change, old)| dropped_object(release, change, old)).take(MAX_PER_RULE).collect()
}

fn dropped_object(release: &Object, change: &Difference, old: &Rendered) -> Option<Finding> {
    let identity = Identity { kind: Some(old.kind.name.into()), ..Identity::default() };
    let Loss::Cascade(_, others) = Loss::of("", &identity) else { return None };
    if change.before.dig("metadata.annotations").get("helm.sh/resource-policy").is("keep") {
        return None;
    }
    let summary = format!("Helm deletes {} of {RESOURCE}, and with it {others}.", old.describe());
    let mut finding = warning(release, change, summary);
    finding.unproven(format!("It stays if the live object has the annotation `{KEEP}`."));
    let annotate = annotate_to_keep(old.kind.name, old.name, old.namespace.or(release.identity.namespace.to_write()));
    let title = "Have the chart render it again. Or annotate the live object before you apply";
    finding.fix("keep-object", title, [annotate]);
    Some(finding)
}

pub(super) fn other_chart(object: &Object) -> Option<Finding> {
    let [old, new] = helm::exchanged_charts(object.change)?;
    let change = object.differences.intended().find(|it| it.path.is("chart"))?;
    // A folder need not be named like its chart. Then only a lower version hints at another one.
    let is_own_name = object.stored.dig("metadata.chart").as_str().is_none_or(|own| old == *own);
    if !is_own_name && !object.differences.intended().any(|it| it.path.is("version") && is_downgrade(it)) {
        return None;
    }
    let summary = format!(
        "{RESOURCE} goes from the chart {} to {} in place. Helm deletes each object that the new one does not make \
         under the same name, volume claims too.",
        code(old),
        code(new),
    );
    let mut finding = warning(object, change, summary);
    finding.unproven("That goes by the names, and does not hold if the same chart has only moved.");
    offer_to_compare(&mut finding);
    Some(finding)
}

/// By Helm's conventions, a chart's major version rises when an upgrade takes more than `helm upgrade`.
pub(super) fn next_major(context: &Context, object: &Object) -> Option<Finding> {
    if object.family != Family::Helm || helm::exchanged_charts(object.change).is_some() {
        return None;
    }
    let change = object.differences.intended().find(|it| it.path.is("version"))?;
    let major = |side: &Value| pattern!(r"^v?(\d+)\.\d+\.\d+").captures(side.as_str()?)?[1].parse::<u32>().ok();
    let (old, new) = major(change.before).zip(major(change.after))?;
    // An error says more than this guess.
    let has_failed = context.failures_about(object.change.address.as_ref()).any(|it| it.is_error());
    if new <= old || old >= FIRST_YEAR || has_failed {
        return None;
    }
    let summary = format!(
        "The chart of {RESOURCE} goes from major version {old} to {new}. Such an upgrade often takes steps by hand."
    );
    let mut finding = warning(object, change, summary);
    finding.detail(
        "Charts then rename values, change selectors, or bring a database that cannot read the old data. Helm never \
         upgrades the CRDs in `crds/`.",
    );
    finding.undecided("That goes by the number alone. The chart was not rendered.");
    finding.fix(
        "read-notes",
        "Read the chart's upgrade notes for each major version on the way, and back up its data",
        [],
    );
    offer_to_compare(&mut finding);
    Some(finding)
}

pub(super) fn dropped_post_renderer(object: &Object) -> Option<Finding> {
    // The upgrade to provider 3 stores an empty one.
    let had_program = || object.stored.dig("postrender.binary_path").text().is_some_and(|path| !path.is_empty());
    if object.family != Family::Helm || !had_program() {
        return None;
    }
    let change = object.differences.intended().find(|it| it.path.is("postrender") && it.kind == DeltaKind::Removed)?;
    let summary = format!("Without `postrender`, Helm deletes each object that the program added to {RESOURCE}.");
    let mut finding = warning(object, change, summary);
    finding.undecided("That does no harm if it only patched objects, or if the chart now does the same.");
    offer_to_compare(&mut finding);
    Some(finding)
}

/// `atomic` uninstalls a first install that fails.
pub(super) fn atomic_takeover(object: &Object) -> Option<Finding> {
    let has_both = ["take_ownership", "atomic"].iter().all(|name| object.is_on(name) == Some(true));
    if object.family != Family::Helm || object.change.action != Action::Create || !has_both {
        return None;
    }
    let summary = format!("If the install of {RESOURCE} fails, `atomic` deletes the objects that it took over.");
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.cite_value(&Path::parse("atomic"), object.desired.get("atomic"), "uninstalls after a failure");
    finding.undecided("That does no harm if none of the chart's objects exists yet.");
    finding.risks_data = true;
    finding.fix("no-atomic", "Turn it off for this apply", [Edit::set_argument(object.address(), "atomic", "false")]);
    Some(finding)
}
