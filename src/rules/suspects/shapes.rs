//! The questions that suspects ask about a difference.

use super::is_orphan;
use crate::diff::{Delta, DeltaKind, deltas, is_empty, is_rewrite, owner_of};
use crate::object::Object;
use crate::provider::Family;
use crate::value::{Value, pattern, quantity};

/// Parts of the names and values that admission controllers add to a pod.
const INJECTED: [&str; 16] = [
    "STAKATER_",
    "AZURE_FEDERATED",
    "AWS_STS_REGIONAL",
    "kubernetes.azure.com/",
    "kube-api-access",
    "-token-",
    "/var/run/secrets/",
    "aws-iam-token",
    "AWS_WEB_IDENTITY",
    "AWS_ROLE_ARN",
    "istio-",
    "linkerd-",
    "vault-agent",
    "kubernetes.io/arch",
    "NET_RAW",
    "RuntimeDefault",
];

/// A fragment does not show its type.
pub(super) fn may_be_typed(object: &Object) -> bool {
    object.family == Family::Typed || object.change.resource_type.is_empty()
}

pub(super) fn changes_cloud_version(object: &Object, change: &Delta) -> bool {
    let is_version = change.path.last_key().is_some_and(|key| key.ends_with("version"));
    object.family == Family::Other && is_version && is_changed(change) && !means_the_same(change)
}

/// Whether the first number that differs goes up. A cloud's versions have more parts than `Version`.
pub(super) fn is_upgrade(change: &Delta) -> bool {
    first_other_numbers(change).is_some_and(|(old, new)| old < new)
}

/// A range that holds the stored version is none.
pub(in crate::rules) fn is_downgrade(change: &Delta) -> bool {
    let is_exact = change.after.as_str().is_some_and(|it| pattern!(r"^v?\d+\.\d+\.\d+$").is_match(it));
    is_exact && first_other_numbers(change).is_some_and(|(old, new)| old > new)
}

fn first_other_numbers(change: &Delta) -> Option<(u64, u64)> {
    let numbers = |side: &Value| -> Vec<u64> {
        let parts = side.scalar().unwrap_or_default().split(|c: char| !c.is_ascii_digit());
        parts.filter_map(|part| part.parse().ok()).collect()
    };
    numbers(change.before).into_iter().zip(numbers(change.after)).find(|(old, new)| old != new)
}

/// `helm/resource_helm_release_stateupgrader.go` of the Helm provider fills these in.
pub(super) fn is_left_by_helm_2(change: &Delta) -> bool {
    let is_empty_renderer = change.path.is("postrender") && change.before.get("binary_path").is("");
    is_removed(change) && (is_empty_renderer || change.path.is("set_wo_revision") && change.before.is("1"))
}

/// The server fills in values, and never a whole variable, toleration, volume or container.
pub(super) fn is_in_removed_pod_block(object: &Object, change: &Delta) -> bool {
    const BLOCKS: [&str; 6] = ["env", "toleration", "volume", "volume_mount", "container", "init_container"];
    let list = super::ignoring::list_that_changes_length(object, &change.path);
    is_removed(change) && list.is_some_and(|list| list.last_key().is_some_and(|key| BLOCKS.contains(&key)))
}

/// Kubernetes never fills these in by itself.
pub(super) fn has_no_default(change: &Delta) -> bool {
    let fields = ["load_balancer_ip", "external_ips", "node_selector", "namespace_selector", "object_selector"];
    let is_content = is_under(change, &["data", "binary_data"]) || change.path.keys().any(|key| fields.contains(&key));
    is_content && change.before.any(&|it| it.scalar().is_some())
}

/// Of a machine or a disk. Few clouds can change that in place, and nothing else writes it.
pub(super) fn is_size(change: &Delta) -> bool {
    let names = pattern!(r"(?:^|_)(?:size|plan|flavor|sku|shape|(?:machine|instance|node|disk)_type)(?:_|$)");
    change.path.last_key().is_some_and(|key| names.is_match(key)) && change.before.as_str().is_some()
}

/// No configuration sets these, so no edit removes them.
pub(super) fn loses_own_id(object: &Object) -> bool {
    let is_lost = |key| object.change.before.get(key).text().is_some() && object.change.after.get(key).is_unset();
    object.is_update() && object.family == Family::Kubectl && ["uid", "live_uid"].into_iter().all(is_lost)
}

/// Whether the provider makes attributes unknown that a plan does show.
pub(super) fn recomputes_others(object: &Object) -> bool {
    let has_unknown = object.desired.entries().iter().any(|(_, value)| value.is_unknown());
    object.family == Family::Other && object.is_update() && has_unknown
}

pub(super) fn is_added(change: &Delta) -> bool {
    change.kind == DeltaKind::Added
}

pub(super) fn is_removed(change: &Delta) -> bool {
    change.kind == DeltaKind::Removed
}

pub(super) fn is_changed(change: &Delta) -> bool {
    change.kind == DeltaKind::Changed
}

pub(super) fn is_under(change: &Delta, arguments: &[&str]) -> bool {
    change.path.first_key().is_some_and(|key| arguments.contains(&key))
}

pub(super) fn holds(value: &Value, parts: &[&str]) -> bool {
    value.any(&|inner| inner.as_str().is_some_and(|text| parts.iter().any(|part| text.contains(part))))
}

pub(in crate::rules) fn is_injected(change: &Delta) -> bool {
    let is_under = |names: &[&str]| change.path.keys().any(|key| names.contains(&key));
    let may_be_in_spec =
        is_under(&["spec", "container", "resources", "toleration", "volume_mount"]) || is_orphan(change);
    let is_in_pod = may_be_in_spec && !is_under(&["metadata"]);
    is_in_pod && (holds(change.before, &INJECTED) || change.path.last_key() == Some("ephemeral-storage"))
}

/// A sidecar that is injected in front shifts your own containers, so any change among them counts.
pub(in crate::rules) fn follows_injected_container(object: &Object, change: &Delta) -> bool {
    let list = change.path.iter().position(|step| matches!(step.key(), Some("container" | "init_container")));
    let leads =
        |side: &Value| list.is_some_and(|at| holds(side.at(&change.path[..=at]).index(0).get("name"), &INJECTED));
    leads(object.stored) && !leads(object.desired)
}

/// The missing ones shift the others, so any change among the tolerations counts.
pub(super) fn adds_builtin_toleration(object: &Object, change: &Delta) -> bool {
    let has_one = |side: &Value| list_holds(side, change, "toleration", "node.kubernetes.io/");
    has_one(object.desired) && !has_one(object.stored)
}

/// Whether `change` is in a list of `block`s that had `text`, and has it no more. That shifts the others too.
pub(super) fn loses_item_with(object: &Object, change: &Delta, block: &str, text: &str) -> bool {
    list_holds(object.stored, change, block, text) && !list_holds(object.desired, change, block, text)
}

/// Whether `change` is in a list of `block`s, and that list has `text` somewhere on this `side`.
fn list_holds(side: &Value, change: &Delta, block: &str, text: &str) -> bool {
    let list = change.path.iter().position(|step| step.key() == Some(block));
    list.is_some_and(|at| holds(side.at(&change.path[..=at]), &[text]))
}

fn holds_nothing(block: &Value) -> bool {
    !block.any(&|it| it.is_not_shown() || it.is_unknown() || it.scalar().is_some())
}

pub(super) fn adds_empty_pod_block(change: &Delta) -> bool {
    let is_named = change.path.keys().last().is_some_and(|key| ["affinity", "security_context"].contains(&key));
    let is_of_pod = change.path.keys().rev().nth(1) == Some("spec");
    is_added(change) && is_named && is_of_pod && holds_nothing(change.after)
}

/// An alias against a version, or a name against a path that ends in it.
pub(super) fn is_resolved(change: &Delta) -> bool {
    let Some((stored, written)) = change.before.as_str().zip(change.after.as_str()) else { return false };
    let is_alias =
        ["latest", "default"].iter().any(|alias| written.trim_start_matches('$').eq_ignore_ascii_case(alias));
    let ends_in =
        |long: &str, short: &str| !short.is_empty() && long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
    is_alias
        && stored.contains(|c: char| c.is_ascii_digit())
        && change.path.last_key().is_some_and(|key| key.ends_with("version"))
        || ends_in(stored, written)
        || ends_in(written, stored)
}

pub(super) fn means_the_same(change: &Delta) -> bool {
    let plain = |value: &Value| value.scalar().map(|text| text.trim().trim_end_matches(['/', '.']).to_lowercase());
    let is_respelled = plain(change.before).is_some() && plain(change.before) == plain(change.after);
    let digits = |value: &Value| value.scalar().map(|text| text.trim_start_matches('0').to_owned());
    let is_same_mode = change.path.last_key().is_some_and(|key| key.ends_with("mode"))
        && digits(change.before).is_some_and(|old| digits(change.after) == Some(old));
    let is_same_value = is_same_mode || !is_added(change) && is_rewrite(change);
    is_respelled || is_same_value || matches!(change.kind, DeltaKind::Respelled | DeltaKind::Reordered)
}

pub(in crate::rules) fn is_time(value: &Value) -> bool {
    value.as_str().is_some_and(|text| pattern!(r"^\d{4}-\d\d-\d\d[T ]\d\d:").is_match(text))
}

/// Both sides are times, UUIDs, password hashes or tokens.
pub(in crate::rules) fn looks_generated(change: &Delta) -> bool {
    let generated = pattern!(r"^(?:[\da-f]{8}-[\da-f]{4}-|\$2[aby]\$|eyJ|ya29\.|k8s-aws-v1\.)");
    let is_generated = |side: &Value| is_time(side) || side.as_str().is_some_and(|text| generated.is_match(text));
    is_generated(change.before) && is_generated(change.after)
}

/// It tells the provider how to work, and is no part of the object.
pub(in crate::rules) fn is_setting(object: &Object, change: &Delta) -> bool {
    let settings = ["computed_fields", "field_manager", "wait", "timeouts", "ignore_fields", "force_conflicts"];
    let is_in_manifest = object.family.has_manifest() && object.differences.intended().any(|it| it.path == change.path);
    let is_wait = change.path.first_key().is_some_and(|key| key.starts_with("wait_"));
    object.family != Family::Helm && !is_in_manifest && (is_under(change, &settings) || is_wait)
}

/// Whether both sides name the same thing, as an ID does in another case or without its prefix.
pub(in crate::rules) fn is_other_form(change: &Delta) -> bool {
    is_changed(change) && (means_the_same(change) || is_resolved(change))
}

pub(super) fn only_adds(object: &Object) -> bool {
    object.differences.intended().all(|difference| is_added(difference))
}

fn is_item(change: &Delta) -> bool {
    change.path.last().is_some_and(|step| step.key().is_none())
}

pub(super) fn removes_empty_block(change: &Delta) -> bool {
    let has_content = change.before.any(&|it| it.is_not_shown() || it.scalar().is_some());
    is_removed(change) && is_item(change) && change.before.is_map() && !has_content
}

/// An empty selector selects all, an empty rule allows all, and an empty `empty_dir` is a volume's whole source.
pub(super) fn adds_telling_empty_block(change: &Delta) -> bool {
    let names = ["namespace_selector", "pod_selector", "ingress", "egress", "empty_dir"];
    let is_named = change.path.keys().last().is_some_and(|key| names.contains(&key));
    is_added(change) && is_named && holds_nothing(change.after)
}

pub(super) fn removes_named_block(change: &Delta) -> bool {
    is_removed(change) && is_item(change) && change.before.get("name").as_str().is_some()
}

/// A plan prints a sensitive value that turns unknown like one that changes. At the top level, any effect is a sibling.
pub(super) fn has_unknown_sibling(object: &Object, change: &Delta) -> bool {
    let siblings = object.desired.at(&change.path.parent()).entries();
    object.family == Family::Other && change.path.len() > 1 && siblings.iter().any(|(_, value)| value.is_unknown())
}

/// An item that names another object of the cloud.
pub(super) fn is_reference_in_list(change: &Delta) -> bool {
    let is_list = change.before.is_list() || is_item(change);
    is_list && holds(change.before, &["arn:", "sg-", "/subscriptions/"])
}

/// `list` is a key of EKS's `aws-auth`.
pub(super) fn loses_access(change: &Delta, list: &str) -> bool {
    change.path.keys().any(|key| key == list)
        && !is_added(change)
        && !is_empty(change.before)
        && !means_the_same(change)
}

/// A label or a tag with an empty value is still there.
pub(super) fn is_empty_label(change: &Delta) -> bool {
    change
        .path
        .parent()
        .last_key()
        .is_some_and(|map| ["labels", "annotations", "tags"].iter().any(|it| map.ends_with(it)))
        && change.before.is("")
}

pub(super) fn is_in_controller_key(change: &Delta) -> bool {
    let mut keys = change.path.keys().skip_while(|key| !matches!(*key, "annotations" | "labels"));
    // A fragment can lack the map's own line, and only labels and annotations have such keys.
    let lone_key = || change.path.last_key().filter(|key| change.path.keys().count() == 1 && key.contains('/'));
    keys.nth(1).or_else(lone_key).and_then(owner_of).is_some()
}

/// A fragment has no header to say so. A replacement also turns the `false` and `[]` that the old SDK stored into null.
pub(super) fn looks_replaced(object: &Object) -> bool {
    const MIN_UNKNOWNS: usize = 3;
    if object.change.address.is_some() {
        return false;
    }
    let all = deltas(object.stored, object.desired);
    all.iter().filter(|change| change.kind == DeltaKind::Unknown).count() >= MIN_UNKNOWNS
        && all.iter().any(|change| is_removed(change) && is_empty(change.before))
}

pub(super) fn is_smaller_quantity(change: &Delta) -> bool {
    quantity::shrinks(change.before, change.after)
}
