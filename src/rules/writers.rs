//! What a finding says about who changed a field in the cluster.

use super::advice;
use crate::diff::{Difference, passages};
use crate::finding::{Check, Finding, RESOURCE, code, listed};
use crate::object::{LiveChange, Object};
use crate::plan::Writer;
use crate::value::{Path, hcl};

/// A value in a summary is cut here.
const MAX_VALUE_LENGTH: usize = 60;

/// Names each other manager of these fields with its time, or else asks for the live object. True if there is one.
pub(super) fn name(finding: &mut Finding, object: &Object, paths: &[&Path]) -> bool {
    let Some(in_cluster) = object.in_cluster.filter(|it| !it.live.writers.is_empty()) else {
        finding.check = Some(ask_for_live_object(object));
        return false;
    };
    let owners: Vec<_> = paths.iter().map(|path| object.foreign_writers(path)).collect();
    for writer in &in_cluster.live.writers {
        let is_its = |(_, owners): &(_, &Vec<&Writer>)| owners.iter().any(|owner| std::ptr::eq(*owner, writer));
        let fields = advice::unique(paths.iter().zip(&owners).filter(is_its).map(|(path, _)| object.public_path(path)));
        if !fields.is_empty() {
            let time =
                writer.time.as_ref().map_or(String::new(), |time| format!(" Its last write was at {}.", code(time)));
            finding.detail(format!("{} wrote {}.{time}", code(&writer.manager), listed(fields)));
            finding.cite_writer(in_cluster.live, writer);
        }
    }
    if in_cluster.is_guessed {
        finding.unproven("The plan hides the name, so the live object was matched by the values that it shows.");
    }
    owners.iter().any(|owners| !owners.is_empty())
}

pub(super) fn ask_for_live_object(object: &Object) -> Check {
    let purpose = "and add its output to the paste, to see who changed what, and when";
    Check::run(object.kubectl_get(&["--show-managed-fields"]), purpose)
}

/// In the order in which it happened: "went from 2 to 9 in the cluster, and the apply sets 2 again".
fn history(LiveChange { difference, earlier, live }: LiveChange) -> String {
    let plain = |side: String| code(hcl::shorten(side.trim_matches('"'), 2 * MAX_VALUE_LENGTH));
    let [from, to] = passages::sides(earlier, live, MAX_VALUE_LENGTH).map(plain);
    let [_, planned] = passages::sides(live, difference.after, MAX_VALUE_LENGTH).map(plain);
    match (live.is_unset(), difference.after.is_unset()) {
        (true, _) => "was removed in the cluster, and the apply puts it back".into(),
        (_, true) if earlier.is_unset() => "was added in the cluster, and the plan removes it".into(),
        (_, true) => "was changed in the cluster, and the apply removes it".into(),
        _ if from == to || live.as_str().is_some_and(|text| text.contains('\n')) => {
            "was changed in the cluster, and the apply overwrites that".into()
        }
        _ if earlier.same(difference.after) => {
            format!("went from {from} to {to} in the cluster, and the apply sets {from} again")
        }
        _ => format!("went from {from} to {to} in the cluster, and the apply sets {planned}"),
    }
}

/// A sentence on the first of `changes`, which names the others.
pub(super) fn summary(object: &Object, changes: &[LiveChange]) -> String {
    let name = |change: &LiveChange| object.public_path(&change.difference.path);
    let others = listed(changes[1..].iter().map(name));
    let too = if others.is_empty() { others } else { format!(" It also overwrites the change to {others}.") };
    format!("{} of {RESOURCE} {}.{too}", code(name(&changes[0])), history(changes[0]))
}

pub(super) fn summary_of_undoing(object: &Object, differences: &[&Difference]) -> String {
    summary(object, &Vec::from_iter(differences.iter().map(|difference| LiveChange::undone(difference))))
}
