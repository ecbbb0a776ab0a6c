//! The resources that change a part of an object that something else has made.

use super::*;

fn taints(keys: &[&str]) -> Value {
    let taints = Vec::from_iter(keys.iter().map(|key| json!({ "key": key, "value": "a", "effect": "NoSchedule" })));
    json!({ "id": "worker,gpu=a:NoSchedule,ssd=a:NoSchedule", "metadata": [{ "name": "worker" }], "taint": taints })
}

fn create(address: &str, after: Value) -> Value {
    change(address, "create", json!(null), after)
}

fn labels(address: &str, labels: Value) -> Value {
    let metadata = json!([{ "name": "a", "namespace": "b" }]);
    let patch = json!({
        "api_version": "v1", "kind": "ConfigMap", "metadata": metadata, "field_manager": "Terraform", "labels": labels,
        "id": UNKNOWN
    });
    create(address, patch)
}

#[test]
fn a_forced_taint_removes_the_others() {
    let tainting = |force: bool| {
        let mut after = taints(&["gpu"]);
        after["force"] = json!(force);
        plan([create("kubernetes_node_taint.a", after)])
    };
    check("harmful-update", tainting(true), &[], [tainting(false)]);
}

#[test]
fn only_the_taint_of_another_is_missed() {
    let update =
        |old: &[&str], new: &[&str]| plan([change("kubernetes_node_taint.a", "update", taints(old), taints(new))]);
    let silent = [update(&["gpu", "ssd"], &["gpu"]), update(&["spot", "gpu"], &["gpu", "spot"])];
    check("harmful-update", update(&["gpu", "spot"], &["gpu"]), &["taint"], silent);
}

#[test]
fn two_resources_taint_one_node() {
    let both =
        plan([create("kubernetes_node_taint.a", taints(&["a"])), create("kubernetes_node_taint.b", taints(&["b"]))]);
    assert!(both.report().fixes("shared-object").contains("in one resource"));
}

#[test]
fn the_same_patch_twice_may_be_for_two_clusters() {
    let severity = |second: Value| {
        let both = plan([labels("kubernetes_labels.a", json!({ "a": "1" })), labels("kubernetes_labels.b", second)]);
        both.report().finding("shared-object")["severity"].clone()
    };
    assert_eq!([severity(json!({ "a": "1" })), severity(json!({ "b": "1" }))], ["info", "warning"]);
}

#[test]
fn a_label_of_a_patch_is_checked() {
    let owner = |name: &str| plan([labels("kubernetes_labels.a", json!({ "owner": name }))]);
    check("schema-violation", owner("a@example.com"), &["labels.owner"], [owner("a")]);
}

#[test]
fn a_patch_cannot_take_the_place_of_its_object() {
    let first_fix = |name: &str| {
        let named = |name: &str| json!({ "metadata": [{ "name": name, "namespace": "b" }] });
        let destroy = change("kubernetes_config_map_v1.a", "delete", named("a"), json!(null));
        let report = plan([destroy, create("kubernetes_config_map_v1_data.a", named(name))]).report();
        report.finding("planned-destroy")["fixes"][0]["id"].clone()
    };
    assert_eq!([first_fix("a"), first_fix("other")], ["forget", "restore"]);
}
