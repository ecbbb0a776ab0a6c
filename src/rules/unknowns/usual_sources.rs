//! Ranks where an unknown value usually comes from, when the paste links it to no other resource.

use super::{MAX_CANDIDATES, offer_stable_input};
use crate::diff::Delta;
use crate::provider::other;
use crate::rules::prelude::*;
use crate::rules::suspects;
use crate::value::pattern;

/// The plan's other changes. `None` if the paste may lack some.
fn other_changes<'c, 'a>(context: &'c Context<'a>, object: &Object) -> Option<impl Iterator<Item = &'c Object<'a>>> {
    let own = object.index;
    let changing = [Action::Replace, Action::Create, Action::Update, Action::Delete, Action::Read];
    let others = changing.into_iter().flat_map(|action| context.with_action(action)).filter(move |it| it.index != own);
    (context.run.has_whole_plan && context.run.gaps.is_empty()).then_some(others)
}

/// What a whole plan creates or replaces. An update makes only a few attributes unknown.
fn possible_sources(context: &Context, object: &Object) -> Vec<Address> {
    // A cloud's provider makes values unknown by itself too, so its neighbours say less.
    let Some(others) = other_changes(context, object).filter(|_| object.family != Family::Other) else {
        return Vec::new();
    };
    let may_feed_it = |it: &&Object| {
        matches!(it.change.action, Action::Replace | Action::Create)
            && it.change.resource_type != object.change.resource_type
    };
    others.take(MAX_CANDIDATES).filter(may_feed_it).map(Object::address).collect()
}

/// No other change can have made it unknown, and its old value is such as a function makes.
pub(in crate::rules) fn is_new_on_each_run(context: &Context, object: &Object, change: &Delta) -> bool {
    let made = pattern!(r"\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b|^\$2[aby]\$");
    let held_random = || change.before.any(&|inner| inner.as_str().is_some_and(|text| made.is_match(text)));
    change.kind == DeltaKind::Unknown
        && object.family != Family::Other
        && other_changes(context, object).is_some_and(|mut others| others.next().is_none())
        && (held_a_time(object, change) || held_random())
}

const FROM_READ: &str = "it comes from a data source that waits for a change in this plan: by a reference, or by a \
                         `depends_on`, also that of its module.";

fn is_name(change: &Delta) -> bool {
    change.path.last_key().is_some_and(|key| key.ends_with("name"))
}

/// The cause that another resource gives the value.
fn from_resource(object: &Object, change: &Delta) -> &'static str {
    match (is_name(change), object.family) {
        (true, Family::Other) => {
            "an upgrade of its module now generates the name: from a prefix, or from a `random_id` or `random_pet` \
             that this plan replaces."
        }
        (true, _) => {
            "it is built from a resource that this plan replaces, such as a `random_id` or `random_pet` whose \
             `keepers` a module's upgrade changed."
        }
        (false, _) => {
            "it is an attribute of a resource that this plan changes, as when a module's upgrade renames that."
        }
    }
}

/// The cause that needs no other resource.
fn from_itself(object: &Object, change: &Delta) -> &'static str {
    match object.family {
        Family::Other if object.is_update() => {
            "the provider computes it, and makes it unknown along with another difference, or on every plan by a \
             defect. Then end that difference, or change the provider's release."
        }
        Family::Other if !is_name(change) => {
            "you leave it unset or empty, so the provider computes it anew. That can be a defect of the provider."
        }
        _ => "it is new on each run, as from `timestamp()`, or by a defect of the provider if you do not set it.",
    }
}

fn is_filled_by_service(object: &Object, change: &Delta) -> bool {
    object.family == Family::Other && has_only_kubernetes_keys(change.before)
}

fn looks_computed_by_provider(context: &Context, object: &Object, change: &Delta) -> bool {
    // A reference would have had a value before too.
    let was_unset = !is_name(change) && change.before.is_unset();
    let has_known_change = object.differences.intended().any(|it| it.kind != DeltaKind::Unknown);
    let comes_with_update = object.is_update() && (has_known_change || context.recurs(object));
    object.family == Family::Other && (was_unset || comes_with_update || is_filled_by_service(object, change))
}

/// Whether the old value ends as a `random_id` or a provider's own suffix to a prefix does.
fn was_generated(change: &Delta) -> bool {
    let suffix = pattern!(r"\D20\d{16}[\da-f]{8}$|-(?:[a-f]+\d|\d+[a-f])[\da-f]{1,8}$");
    change.before.as_str().is_some_and(|old| suffix.is_match(old))
}

/// Adds the three likeliest causes, and the fix of the first if it has one of its own.
fn rank_sources(context: &Context, object: &Object, change: &Delta, sources: &[Address], finding: &mut Finding) {
    let (resource, own) = (from_resource(object, change), from_itself(object, change));
    if let Some(suspect) = suspects::of_argument(object, change) {
        finding.several_causes([&format!("{}.", suspect.causes(true)[0]), FROM_READ, own], Check::JsonPlan);
        suspect.offer_advice(finding);
    } else if held_a_time(object, change) {
        let clock = "its old value holds a time, so it is built from `timestamp()`, which is new on each run.";
        finding.several_causes([clock, FROM_READ, resource], Check::JsonPlan);
        offer_stable_input(finding);
    } else if is_new_on_each_run(context, object, change) {
        let chance = "nothing else changes, and its old value is such as `uuid()` or `bcrypt()` make anew on each run.";
        finding.several_causes([chance, FROM_READ], Check::JsonPlan);
        offer_stable_input(finding);
    } else if looks_computed_by_provider(context, object, change) {
        finding.several_causes([own, FROM_READ, resource], Check::JsonPlan);
    } else if !sources.is_empty() {
        let named = format!("it comes from a resource that this plan creates or replaces: {}.", listed(sources));
        finding.several_causes([&named, own, FROM_READ], Check::JsonPlan);
    } else if was_generated(change) {
        finding.several_causes([resource, FROM_READ, own], Check::JsonPlan);
    } else {
        finding.several_causes([FROM_READ, resource, own], Check::JsonPlan);
    }
}

/// For a paste that does not link the value to any other resource.
pub(super) fn name_usual_sources(context: &Context, object: &Object, change: &Delta, finding: &mut Finding) {
    finding.detail("The paste does not show where the value comes from.");
    let sources = possible_sources(context, object);
    rank_sources(context, object, change, &sources, finding);
    if looks_computed_by_provider(context, object, change) {
        finding.fix(
            "other-release",
            "If you cannot set it, and nothing else differs, change the provider's release",
            [],
        );
    }
    let title = "Make the value known at plan time: pass it as a variable, or drop the `depends_on` that delays it";
    finding.fix("known-value", title, []);
    let how = if sources.is_empty() { ": paste the whole plan to see why it is" } else { "" };
    finding.fix("keep-source", format!("If its source is replaced, stop that first{how}"), []);
    if object.is_update() && !context.recurs(object) {
        finding.fix(
            "apply-once",
            "If it comes out the same, this update does nothing. It goes away once its source has no change",
            [],
        );
    }
    if object.family == Family::Other {
        finding.fix(
            "pin-value",
            "Keep the object as it is: write its stored value there, or list it in `ignore_changes`",
            [],
        );
    }
    if is_filled_by_service(object, change) {
        finding.detail("Its stored keys are all Kubernetes' own, so the service likely added them.");
        finding.put_fix_first("pin-value");
    }
}

/// The labels that a cloud puts on each node, such as `node.kubernetes.io/instance-type`.
fn has_only_kubernetes_keys(map: &Value) -> bool {
    !map.entries().is_empty() && map.entries().iter().all(|(key, _)| key.contains("kubernetes.io/"))
}

/// A cloud provider also puts a time in a name that it makes from a prefix.
pub(super) fn held_a_time(object: &Object, change: &Delta) -> bool {
    let time = pattern!(r"\b20\d\d-?[01]\d-?[0-3]\d[T -]?[0-2]\d[:-]?[0-5]\d");
    let is_in_cloud = object.family == Family::Other && !other::only_runs_steps(&object.change.resource_type);
    !is_in_cloud && change.before.any(&|inner| inner.as_str().is_some_and(|text| time.is_match(text)))
}
