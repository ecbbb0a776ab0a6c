//! The kubernetes provider compares blocks by position. What it computed for one stays in that place when the blocks
//! shift: a port's target, or a container's requests and limits.
//!
//! Source: `kubernetes/resource_kubernetes_service_v1.go` and `schema_container.go` in
//! hashicorp/terraform-provider-kubernetes.

use super::warning;
use crate::rules::prelude::*;
use crate::rules::suspects;

const MAX_BLOCKS: usize = 100;

pub(super) fn ports(object: &Object) -> Option<Finding> {
    let [old, new] = [object.stored, object.desired].map(|side| side.dig("spec.port").items());
    let is_crossed = |(was, now): (&Value, &Value)| {
        let target = now.get("target_port");
        let is_inherited =
            !was.get("port").same(now.get("port")) && (target.is_not_shown() || target.same(was.get("target_port")));
        is_inherited
            && match find_by("port", old, now) {
                Some(origin) => target.is_not_shown() || !target.same(origin.get("target_port")),
                // A new port pushes the old one down.
                None => find_by("port", new, was).is_some(),
            }
    };
    let is_service = object.family == Family::Typed && object.identity.is_kind("Service");
    let position = old.iter().zip(new).take(MAX_BLOCKS).position(is_crossed).filter(|_| is_service)?;
    let change = object.differences.intended().find(|it| it.path.within("spec.port").is_some())?;
    let summary = format!(
        "Port {} of {RESOURCE} takes the place of another in the list, and gets that one's `target_port` and `node_port`.",
        code(new[position].get("port").text()?)
    );
    let mut finding = warning(object, change, summary);
    let doubt = "That does no harm if you write the same `target_port` for both, and use no node ports.";
    let is_new = find_by("port", old, &new[position]).is_none();
    // Whoever writes the target of one port has likely written that of the new one too.
    let writes_targets = find_by("port", new, &old[position]).is_some_and(|it| it.get("target_port").text().is_some());
    if is_new && writes_targets {
        finding.undecided(doubt)
    } else {
        finding.unproven(doubt)
    }
    finding.fix("write-targets", "Write `target_port` in each block, and `node_port` where it matters", []);
    Some(finding)
}

/// The same for a node port alone, where each block has its own target.
pub(super) fn node_ports(object: &Object) -> Option<Finding> {
    let [old, new] = [object.stored, object.desired].map(|side| side.dig("spec.port").items());
    let is_open = |block: &Value| block.get("node_port").text().is_some_and(|port| port != *"0");
    let is_crossed = |(was, now): &(&Value, &Value)| {
        let has_moved = find_by("port", old, now).is_some() || find_by("port", new, was).is_some();
        let keeps_node_port = now.get("node_port").is_not_shown() || now.get("node_port").same(was.get("node_port"));
        !was.get("port").same(now.get("port")) && now.get("port").text().is_some() && has_moved && keeps_node_port
    };
    let is_service = object.family == Family::Typed && object.identity.is_kind("Service");
    let (was, now) = old.iter().zip(new).take(MAX_BLOCKS).filter(|_| is_service).find(is_crossed)?;
    let has_node_ports = old.iter().any(is_open);
    let has_none =
        !has_node_ports && !was.get("node_port").is_not_shown() || object.desired.dig("spec.type").is("ClusterIP");
    if has_none || ports(object).is_some() {
        return None;
    }
    let condition = if has_node_ports { "Port" } else { "If it has node ports, port" };
    let summary = format!(
        "{condition} {} of {RESOURCE} takes the place of {} in the list, and gets its node port.",
        code(now.get("port").text()?),
        code(was.get("port").text()?)
    );
    let change = object.differences.intended().find(|it| it.path.within("spec.port").is_some())?;
    let mut finding = warning(object, change, summary);
    finding.unproven("That matters where a firewall or a load balancer of your own names the node ports.");
    if !has_node_ports {
        finding.outcome = Outcome::Fine;
        finding.undecided("The plan hides whether it has any.");
    }
    finding.fix("write-node-ports", "Write `node_port` in each block, or keep the order and add new ports last", []);
    Some(finding)
}

/// The server made the target equal to the port that stood at that index.
pub(super) fn ports_of_manifest(object: &Object) -> Option<Finding> {
    let [live, planned, written] = [object.live, object.planned, object.desired].map(|side| side.dig("spec.ports"));
    let keeps_target = |index: &usize| {
        let ports = live.index(*index).get("port").text().zip(planned.index(*index).get("port").text());
        let target = planned.index(*index).get("targetPort");
        let is_stale = |(old, new): (Guarded, Guarded)| {
            old != new && (target.is_not_shown() || target.scalar().is_some() && !target.is(&new))
        };
        ports.is_some_and(is_stale) && written.index(*index).get("targetPort").is_absent()
    };
    let index =
        (0..planned.items().len().min(MAX_BLOCKS)).find(keeps_target).filter(|_| object.may_be_kind("Service"))?;
    let change = object.differences.intended().find(|it| it.path.within("spec.ports").is_some())?;
    let summary = format!(
        "Port {} of {RESOURCE} has no `targetPort`, and keeps that of the port which stood at its index. Its traffic goes \
         there.",
        code(planned.index(index).get("port").text()?)
    );
    let mut finding = warning(object, change, summary);
    finding.rests_on_kind(object);
    finding.fix("write-targets", "Write `targetPort` for each port", []);
    Some(finding)
}

pub(super) fn containers(object: &Object, recurs: bool) -> Option<Finding> {
    let in_list = |it: &Difference| {
        ["container", "init_container"].iter().find_map(|key| it.path.iter().position(|step| step.key() == Some(key)))
    };
    let changes = object.differences.intended().filter(|_| object.family == Family::Typed);
    let (change, list) = changes.filter_map(|it| Some((it, it.path.prefix(in_list(it)? + 1)))).next()?;
    // That diff comes back with each injection, and has other fixes.
    if recurs && suspects::follows_injected_container(object, change) {
        return None;
    }
    let [old, new] = [object.stored, object.desired].map(|side| side.at(&list).items());
    let is_crossed = |(was, now): &(&Value, &Value)| {
        let resources = now.get("resources");
        let has_amounts = |resources: &Value| resources.any(&|it| it.text().is_some());
        let stays = resources.is_not_shown() || resources.same(was.get("resources")) && has_amounts(resources);
        // Each is printed whole at its other place. One that has amounts there has them in the configuration.
        let gets_others = match (find_by("name", old, now), find_by("name", new, was)) {
            (Some(origin), _) => !has_amounts(origin.get("resources")),
            (None, pushed) => pushed.is_some_and(|pushed| has_amounts(pushed.get("resources"))),
        };
        !was.get("name").same(now.get("name")) && stays && gets_others
    };
    let (was, now) = old.iter().zip(new).take(MAX_BLOCKS).find(is_crossed)?;
    let summary = format!(
        "The container {} of {RESOURCE} takes the place of {}, and gets any requests and limits of that one.",
        code(now.get("name").text()?),
        code(was.get("name").text()?)
    );
    let mut finding = warning(object, change, summary);
    if now.get("resources").is_not_shown() {
        finding.undecided("That does no harm if it had none, or if you write the same for both. The plan hides them.");
        finding.check = Some(Check::JsonPlan);
    } else {
        finding.unproven("That does no harm if you write the same for both.");
    }
    let title = "Write `resources` in each container, with `limits = {}` or `requests = {}` where it should have none";
    finding.fix("write-resources", title, []);
    Some(finding)
}

/// The block that has the same value under `key` as `wanted`.
fn find_by<'v>(key: &str, blocks: &'v [Value], wanted: &Value) -> Option<&'v Value> {
    blocks.iter().take(MAX_BLOCKS).find(|it| it.get(key).text().is_some() && it.get(key).same(wanted.get(key)))
}
