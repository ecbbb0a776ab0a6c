//! Edits of a Service that lose its address, open it to all, or cut it off from its pods.
//!
//! Source: the Kubernetes documentation of Services.

use super::warning;
use crate::rules::prelude::*;

/// In a larger plan, no selector is held against the other changes.
const MAX_SEARCHED: usize = 200;

pub(super) fn lost_address(object: &Object) -> Option<Finding> {
    let is_taken_in = |it: &&Difference| {
        let is_internal = it.after.is("ClusterIP") || it.after.is("NodePort") || it.kind == DeltaKind::Removed;
        it.path.is("spec.type") && it.before.is("LoadBalancer") && is_internal
    };
    let change = object.differences.intended().find(is_taken_in).filter(|_| object.may_be_kind("Service"))?;
    let summary =
        format!("{RESOURCE} loses its load balancer. Unless you reserved its address, you won't get that back.");
    let mut finding = warning(object, change, summary);
    finding.rests_on_kind(object);
    finding.fix("revert", "If it is still needed, put the old value back", advice::revert(object, [change]));
    Some(finding)
}

/// The clouds' controllers replace the load balancer, or its front end, to give it another address.
pub(super) fn moved_address(object: &Object) -> Option<Finding> {
    let is_given_up = |it: &&Difference| {
        let is_address = it.path.is("spec.loadBalancerIP") || it.path.is("spec.load_balancer_ip");
        is_address && it.before.text().is_some_and(|address| !address.is_empty()) && it.kind != DeltaKind::Unknown
    };
    let change = object.differences.intended().find(is_given_up).filter(|_| lost_address(object).is_none())?;
    let summary = format!(
        "{RESOURCE} no longer asks for the address {}, so its load balancer can get another.",
        hcl::brief(change.before)
    );
    let mut finding = warning(object, change, summary);
    finding.unproven("It stays if an annotation now asks for it, or if the controller never read that field.");
    finding.fix("revert", "If DNS or a firewall still names it, put it back", advice::revert(object, [change]));
    Some(finding)
}

/// An empty list of ranges is no list for nobody.
pub(super) fn opened_load_balancer(object: &Object) -> Option<Finding> {
    let key = if object.family == Family::Typed {
        "spec.load_balancer_source_ranges"
    } else {
        "spec.loadBalancerSourceRanges"
    };
    let [old, new] = [object.stored, object.desired].map(|side| side.dig(key));
    let is_emptied =
        !old.items().is_empty() && (new.is_unset() || new.is_list() && new.items().is_empty() && new.hidden == 0);
    let was_open = old.strings().any(|range| range.ends_with("/0"));
    let change = object.differences.intended().find(|it| it.path.within(key).is_some());
    let change = change.filter(|_| is_emptied && !was_open && lost_address(object).is_none())?;
    let summary = format!("{RESOURCE} loses its last source range, so its load balancer lets every address in.");
    let mut finding = warning(object, change, summary);
    finding.unproven("An annotation, a firewall or a private address may still keep them out.");
    finding.fix("keep-ranges", "Unless you mean that, keep a range in the list", []);
    Some(finding)
}

/// Modules use one map for the labels of a Service and for its selector, so a new label gets into both.
pub(super) fn selector_follows_labels(context: &Context, object: &Object) -> Option<Finding> {
    let shows_all = context.run.has_whole_plan && context.objects.len() <= MAX_SEARCHED;
    if !object.identity.is_kind("Service") || !shows_all {
        return None;
    }
    let is_same_label = |label: &Difference, selected: &Difference| {
        label.path.last_key() == selected.path.last_key() && label.after.same(selected.after)
    };
    let has_label = |holder: &Object, keys: &str, selected: &Difference| {
        holder.differences.intended().any(|it| it.path.parent().ends_in(keys) && is_same_label(it, selected))
    };
    let mut selected = object.differences.intended().filter(|it| it.path.parent().is("spec.selector"));
    let change = selected.find(|it| it.after.text().is_some() && has_label(object, "metadata.labels", it))?;
    let may_bring_pods = |other: &Object| {
        let is_scaled = || other.differences.intended().any(|it| it.path.is("spec.replicas"));
        match other.change.action {
            _ if other.index == object.index || !other.change.writes() => false,
            _ if other.family == Family::Helm || other.identity.is_kind("Pod") => true,
            Action::Update => has_label(other, "template.metadata.labels", change) || is_scaled(),
            _ => !other.desired.dig("spec.template").is_absent(),
        }
    };
    if context.objects.iter().any(may_bring_pods) {
        return None;
    }
    let label = code(change.path.last_key()?);
    let summary = format!("{RESOURCE} now selects by a new value of {label}, which this plan gives to no pod.");
    let mut finding = warning(object, change, summary);
    finding.undecided("Unless its pods have that label already, it reaches none of them.");
    let namespace = object.identity.namespace.to_write_or_default();
    finding.check = Some(Check::run(["kubectl", "get", "pods", "--show-labels", "-n", namespace], "before you apply"));
    finding.fix("keep-selector", "Keep the selector as it is, or label the pods first", []);
    Some(finding)
}
