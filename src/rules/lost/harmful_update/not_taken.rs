//! Edits of a manifest that apply without an error, and leave the object otherwise than they say. The next plan is clean.
//!
//! Source: the patch merge keys in `staging/src/k8s.io/api/core/v1/types.go`, `pkg/apis/core/v1/conversion.go` and
//! `pkg/registry/core/service/storage` of kubernetes/kubernetes.

use std::collections::HashSet;

use super::{may_be_service, warning};
use crate::rules::prelude::*;

/// A client-side patch tells ports apart by their number alone.
pub(super) fn port_on_two_protocols(object: &Object) -> Option<Finding> {
    let has_number_twice = |ports: &Value| {
        let mut numbers =
            ports.items().iter().filter_map(|it| it.get("port").scalar().or(it.get("containerPort").scalar()));
        let mut seen = HashSet::new();
        numbers.any(|number| !seen.insert(number))
    };
    let is_in_such_list = |it: &&Difference| {
        let Some(end) = it.path.iter().position(|step| step.key() == Some("ports")) else { return false };
        // A list that is new, or goes as a whole, is not merged.
        it.path.len() > end + 1
            && [object.stored, object.desired].iter().any(|side| has_number_twice(side.at(&it.path[..=end])))
    };
    let is_merged_by_number = object.builtin_kind().is_some_and(|kind| kind.name != "NetworkPolicy");
    if object.family != Family::Kubectl || !is_merged_by_number || object.applies_on_server() == Some(true) {
        return None;
    }
    let change = object.differences.intended().find(is_in_such_list)?;
    let summary = format!(
        "{RESOURCE} has one port number on two protocols, which a client-side patch takes for one port. To edit or remove \
         one can hit the other, and to add one does nothing."
    );
    let mut finding = warning(object, change, summary);
    finding.unproven("An edit of another port in the list is safe.");
    if object.applies_on_server().is_none() {
        finding.undecided("The plan hides `server_side_apply`. If that is set already, this does not hold.");
    }
    let edits = ["server_side_apply", "force_conflicts"].map(|name| Edit::set_argument(object.address(), name, "true"));
    finding.fix(
        "server-side-apply",
        "Apply it on the server, and take the fields over from the earlier patches",
        edits,
    );
    Some(finding)
}

/// The server copies the name to the old field `serviceAccount`, and back from there.
pub(super) fn service_account(object: &Object) -> Option<Finding> {
    let is_removed = |it: &&Difference| {
        it.path.ends_in("template.spec.serviceAccountName") && it.kind == DeltaKind::Removed && !it.before.is("default")
    };
    let change = object.differences.intended().find(is_removed).filter(|_| !object.builtin.is_empty())?;
    let summary =
        format!("The pods of {RESOURCE} keep their service account, though you take `serviceAccountName` out.");
    let mut finding = warning(object, change, summary);
    finding.unproven("The server restores it from the old field `serviceAccount`, unless the edit removes that too.");
    finding.fix("name-default", "Write `default` as its name", []);
    Some(finding)
}

pub(super) fn headless(object: &Object) -> Option<Finding> {
    let is_removed =
        |it: &&Difference| it.path.is("spec.clusterIP") && it.kind == DeltaKind::Removed && it.before.is("None");
    let change = object.differences.intended().find(is_removed).filter(|_| may_be_service(object))?;
    let summary =
        format!("{RESOURCE} stays headless, though you take `clusterIP: None` out. The server keeps that field.");
    let mut finding = warning(object, change, summary);
    finding.rests_on_kind(object);
    finding.fix("new-object", "To give it an address, make a new Service, or apply with `-replace`", []);
    Some(finding)
}
