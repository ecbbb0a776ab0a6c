//! A node's taints are one list with one owner, and `kubernetes_node_taint` sends only its own.
//!
//! Source: `kubernetes/resource_kubernetes_node_taint.go` in hashicorp/terraform-provider-kubernetes.

use super::warning;
use crate::provider::typed;
use crate::rules::prelude::*;

const LIST_ALL: &str = "List all taints that the node is to keep in this one resource, or set yours on its node pool";

pub(super) fn check(object: &Object) -> Option<Finding> {
    let mut finding = match object.change.action {
        _ if object.change.resource_type != typed::NODE_TAINT => None,
        Action::Create => forced_create(object),
        Action::Update => dropped_by_update(object),
        _ => None,
    }?;
    finding.fix("list-taints", LIST_ALL, []);
    Some(finding)
}

fn forced_create(object: &Object) -> Option<Finding> {
    let force = Some(object.desired.get("force")).filter(|force| force.is_true())?;
    let summary = format!("With `force`, {RESOURCE} takes every other taint off its node.");
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.cite_value(&Path::parse("force"), force, "takes over the whole list");
    finding.unproven("That does no harm if the node has none.");
    let node = object.identity.name_to_write();
    finding.check = Some(Check::run(["kubectl", "get", "node", node, "-o", "jsonpath={.spec.taints}"], "to see them"));
    Some(finding)
}

/// Its `id` lists the taints of the last apply, as in `NODE,KEY=VALUE:EFFECT`.
fn dropped_by_update(object: &Object) -> Option<Finding> {
    let id = object.stored.get("id").as_str()?;
    let planned = object.desired.get("taint");
    let is_dropped_from_other = |key: &Guarded| {
        !id.contains(&format!(",{}=", &**key)) && !planned.items().iter().any(|taint| taint.get("key").is(key))
    };
    let stored = object.stored.get("taint").items().iter().filter_map(|taint| taint.get("key").text());
    let keys = Some(listed(stored.filter(is_dropped_from_other))).filter(|keys| !keys.is_empty())?;
    let change = object.differences.intended().find(|it| it.path.first_key() == Some("taint"))?;
    let summary = format!("{RESOURCE} takes {keys} off its node, though something else has set that.");
    let mut finding = warning(object, change, summary);
    finding.paths = vec![Path::parse("taint")];
    finding.unproven("Without `force`, the apply fails on a conflict instead.");
    Some(finding)
}
