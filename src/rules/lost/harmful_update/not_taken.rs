//! Edits of a manifest that apply without an error, and leave the object otherwise than they say. The next plan is clean.
//!
//! Source: the patch merge keys in `staging/src/k8s.io/api/core/v1/types.go`, `pkg/apis/core/v1/conversion.go` and
//! `pkg/registry/core/service/storage` of kubernetes/kubernetes.

use super::warning;
use crate::rules::prelude::*;

/// This many edits are held against their list of ports.
const MAX_EDITS: usize = 200;

/// A client-side patch tells ports apart by their number alone.
pub(super) fn port_on_two_protocols(object: &Object) -> Option<Finding> {
    let is_merged_by_number = object.builtin_kind().is_some_and(|kind| kind.name != "NetworkPolicy");
    if object.family != Family::Kubectl || !is_merged_by_number || object.applies_on_server() == Some(true) {
        return None;
    }
    let change = object.differences.intended().take(MAX_EDITS).find(|it| edits_shared_number(object, it))?;
    let summary = format!(
        "{RESOURCE} has one port number on two protocols, which a client-side patch takes for one port. To edit or remove \
         one can hit the other, and to add one does nothing."
    );
    let mut finding = warning(object, change, summary);
    finding.unproven("The patch may happen to come out right. Check the ports after the apply.");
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

/// Whether the edit is of a port whose number another port of its list has too, before or after.
fn edits_shared_number(object: &Object, edit: &Difference) -> bool {
    let number = |port: &Value| port.get("port").text().or(port.get("containerPort").text());
    let list_end = edit.path.iter().position(|step| step.key() == Some("ports")).map(|position| position + 1);
    // A list that is new, or goes as a whole, is not merged.
    let Some(list_end) = list_end.filter(|end| edit.path.len() > *end) else { return false };
    let is_removed = edit.path.len() == list_end + 1 && edit.kind == DeltaKind::Removed;
    let port = if is_removed { edit.before } else { object.desired.at(&edit.path[..=list_end]) };
    let is_twice_in = |side: &Value| {
        side.at(&edit.path[..list_end]).items().iter().filter(|it| number(it) == number(port)).count() > 1
    };
    number(port).is_some() && (is_twice_in(object.stored) || is_twice_in(object.desired))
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
    let needs_no_address = object.desired.dig("spec.type").is("ExternalName");
    let is_removed =
        |it: &&Difference| it.path.is("spec.clusterIP") && it.kind == DeltaKind::Removed && it.before.is("None");
    let change = object
        .differences
        .intended()
        .find(is_removed)
        .filter(|_| object.may_be_kind("Service") && !needs_no_address)?;
    let summary =
        format!("{RESOURCE} stays headless, though you take `clusterIP: None` out. The server keeps that field.");
    let mut finding = warning(object, change, summary);
    finding.rests_on_kind(object);
    finding.fix("new-object", "To give it an address, make a new Service, or apply with `-replace`", []);
    Some(finding)
}
