//! Some updates apply without an error, and take away more than their one line shows.
//!
//! Source: the Kubernetes documentation of workloads and network policies.

mod chart;
mod crossed;
mod flux;
mod layout;
mod leaves_chart;
mod not_taken;
mod release;
mod services;
mod taints;

use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("harmful-update", Scope::Kubernetes) };

fn check(context: &Context, object: &Object) -> Vec<Finding> {
    if !object.is_update() {
        return taints::check(object)
            .into_iter()
            .chain(leaves_chart::check(context, object))
            .chain(chart::atomic_takeover(object))
            .collect();
    }
    let checks = [
        services::lost_address,
        services::moved_address,
        services::opened_load_balancer,
        opened_rule,
        closed_egress,
        crossed::ports,
        crossed::node_ports,
        crossed::ports_of_manifest,
        not_taken::port_on_two_protocols,
        not_taken::service_account,
        not_taken::headless,
        dropped_replicas,
        renamed_in_place,
        flux::other_release,
        chart::dropped_post_renderer,
        taints::check,
    ];
    let found = checks.into_iter().filter_map(|find| find(object));
    let in_context = [
        crossed::containers(object, context.recurs(object)),
        services::selector_follows_labels(context, object),
        leaves_chart::check(context, object),
    ];
    let of_release = release::check(object).into_iter().map(|mut finding| {
        finding.risks_data = true;
        finding
    });
    found.chain(in_context.into_iter().flatten()).chain(of_release).chain(chart::next_major(context, object)).collect()
}

fn warning(object: &Object, difference: &Difference, summary: String) -> Finding {
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.cite_changes([difference]);
    finding.blame([object.public_path(&difference.path)]);
    finding
}

/// A rule without peers is no rule for nobody. It allows everyone.
fn opened_rule(object: &Object) -> Option<Finding> {
    let emptied = |it: &Difference| {
        let peers = ["spec.ingress.from", "spec.egress.to"].iter().find_map(|keys| it.path.within(keys))?;
        let rule = object.desired.at(&peers.parent());
        let had_peers = !object.stored.at(&peers).items().is_empty();
        (had_peers && rule.is_map() && object.desired.at(&peers).items().is_empty()).then_some(rule)
    };
    let mut removals = object.differences.intended().filter(|it| it.kind == DeltaKind::Removed);
    let may_be_policy = object.builtin.iter().any(|kind| kind.name == "NetworkPolicy");
    let is_policy = object.identity.is_kind("NetworkPolicy") || may_be_policy;
    let (change, rule) = removals.find_map(|it| Some((it, emptied(it)?))).filter(|_| is_policy)?;
    let summary = format!("A rule of {RESOURCE} loses a peer. If that is its last, the rule allows all addresses.");
    let mut finding = warning(object, change, summary);
    finding.rests_on_kind(object);
    if rule.hidden > 0 && object.family == Family::Typed {
        finding.undecided("The plan hides the rule's other blocks, which may be peers or only ports.");
        finding.check = Some(Check::JsonPlan);
    }
    finding.fix("remove-rule", "To allow nobody, take the whole rule out", []);
    Some(finding)
}

/// An apply removes a field that only it had set, and the server then fills in its default.
fn dropped_replicas(object: &Object) -> Option<Finding> {
    let is_dropped =
        |it: &&Difference| it.path.is("spec.replicas") && it.kind == DeltaKind::Removed && !it.before.is("1");
    let may_be_workload = object.builtin.iter().any(|kind| ["Deployment", "StatefulSet"].contains(&kind.name));
    let change =
        object.differences.intended().find(is_dropped).filter(|_| object.family.has_manifest() && may_be_workload)?;
    let summary = format!("Without `spec.replicas`, the apply scales {RESOURCE} to one pod.");
    let mut finding = warning(object, change, summary);
    finding.unproven(
        "An autoscaler scales it up again afterwards. With server-side apply, a count that it has set stays.",
    );
    let title = "To hand it to an autoscaler, apply at a quiet time. Or keep the field, and list it in \
                 `computed_fields` or `ignore_fields`";
    finding.fix("keep-replicas", title, []);
    Some(finding)
}

/// A policy that names `Egress` and has no rule for it allows none.
fn closed_egress(object: &Object) -> Option<Finding> {
    let key = if object.family == Family::Typed { "spec.policy_types" } else { "spec.policyTypes" };
    let has_type = |side: &Value| side.dig(key).strings().any(|kind| kind == "Egress");
    let rules = object.desired.dig("spec.egress");
    let closes =
        has_type(object.desired) && !has_type(object.stored) && rules.items().is_empty() && !rules.is_unknown();
    let change = object.differences.intended().find(|it| it.path.within(key).is_some()).filter(|_| closes)?;
    let summary =
        format!("{RESOURCE} now covers `Egress` and gains no rule for it. Its pods reach nothing, not even DNS.");
    let mut finding = warning(object, change, summary);
    finding.unproven("They still reach what another policy allows.");
    if rules.is_not_shown() {
        finding.undecided("It may have such a rule already, which the plan hides as unchanged.");
    }
    finding.fix(
        "allow-egress",
        "Unless you mean that, add an `egress` rule for DNS and for all else that they need",
        [],
    );
    Some(finding)
}

/// The provider normally replaces an object to rename it.
fn renamed_in_place(object: &Object) -> Option<Finding> {
    let is_rename =
        |it: &&Difference| it.path.is("metadata.name") && it.before.text().is_some() && it.after.text().is_some();
    let change = object.differences.intended().find(is_rename).filter(|_| object.family == Family::Kubectl)?;
    let summary = format!(
        "{RESOURCE} gets another name in place, which no object can. The apply fails, or leaves the old object behind."
    );
    let mut finding = warning(object, change, summary);
    finding.unproven("That is reported for alekc/kubectl 3.0.0-beta3.");
    finding.fix("revert", "Put the old name back, or apply with `-replace`, which destroys the old object", []);
    Some(finding)
}
