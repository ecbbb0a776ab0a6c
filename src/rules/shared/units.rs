//! A block that moves to another Terragrunt unit or Atlantis project is a destroy in one plan and a create in the other.

use std::collections::HashMap;

use super::ObjectKey;
use crate::finding::Placed;
use crate::rules::prelude::*;

/// Adds that to each finding which offers to keep such an object.
pub(in crate::rules) fn note_moves(contexts: &[Context], findings: &mut [Placed]) {
    let mut arrivals = HashMap::new();
    for context in contexts {
        let Some(unit) = &context.run.unit else { continue };
        for object in context.with_action(Action::Create) {
            arrivals.extend(ObjectKey::of_object(object).map(|key| (key, (unit, object))));
        }
    }
    if arrivals.is_empty() {
        return;
    }
    for Placed { target, finding, .. } in findings.iter_mut().filter(|it| it.finding.outcome == Outcome::Destroyed) {
        let context = &contexts[target.run];
        let old = target.address.as_ref().and_then(|address| context.object_at(address));
        let key = old.filter(|it| it.change.action == Action::Delete).and_then(ObjectKey::of_object);
        if let Some(&(unit, new)) = key.and_then(|key| arrivals.get(&key))
            && context.run.unit.as_ref() != Some(unit)
        {
            offer_move(unit, new, finding);
        }
    }
}

fn offer_move(unit: &str, new: &Object, finding: &mut Finding) {
    let Some(forget) = finding.fixes.iter_mut().find(|fix| fix.id == "forget") else { return };
    let id = new.family.adapter().import_id(&new.identity);
    forget.title += &format!(". If it only moves, import it in {} as {}", code(unit), code(id));
    finding.detail(format!(
        "In {}, {} creates an object of the same kind, namespace and name. Unless that is in another cluster, it only \
         moves, and no `moved` block reaches another state.",
        code(unit),
        code(new.address())
    ));
}
