//! Updates that apply, and take away more than they show.

use serde_json::{Value, json};

use crate::support::*;

const RULE: &str = "harmful-update";

fn typed(resource_type: &str, old: Value, new: Value) -> Input {
    let side = |spec: Value| json!({ "metadata": [{ "name": "a" }], "spec": [spec] });
    plan([change(&format!("{resource_type}.a"), "update", side(old), side(new))])
}

#[test]
fn a_service_loses_its_load_balancer() {
    let service = |old: &str, new: &str| typed("kubernetes_service_v1", json!({ "type": old }), json!({ "type": new }));
    let silent = [service("ClusterIP", "LoadBalancer"), service("NodePort", "ClusterIP")];
    check(RULE, service("LoadBalancer", "ClusterIP"), &["spec.type"], silent);
}

#[test]
fn a_rule_without_peers_allows_everyone() {
    let peer = |range: &str| json!({ "ip_block": [{ "cidr": range }] });
    let old = || json!({ "ingress": [{ "from": [peer("10.0.0.0/8"), peer("192.0.2.0/24")] }] });
    let policy = |rules: Value| typed("kubernetes_network_policy_v1", old(), json!({ "ingress": rules }));
    let report = policy(json!([{ "from": [] }])).report();
    assert_eq!(report.finding(RULE)["confidence"], "certain");
    assert_silent(RULE, &policy(json!([{ "from": [peer("10.0.0.0/8")] }])));
    assert_silent(RULE, &policy(json!([])));

    let body = "\n      ~ spec {\n          ~ ingress {\n              - from {\n                  - a = \"b\" -> null\n                \
                }\n                # (1 unchanged block hidden)\n            }\n        }";
    let hidden = paste(text_plan("~", "kubernetes_network_policy_v1.a", body)).report();
    assert_eq!(hidden.finding(RULE)["confidence"], "possible");
}

#[test]
fn a_port_that_moves_gets_its_neighbours_target() {
    let ports = |pairs: &[(u16, &str)]| json!({ "port": Vec::from_iter(pairs.iter().map(|(port, target)| json!({ "port": port, "target_port": target }))) });
    let service = |new: &[(u16, &str)]| typed("kubernetes_service_v1", ports(&[(80, "80"), (443, "443")]), ports(new));
    let summary = service(&[(443, "80")]).report().finding(RULE)["summary"].to_string();
    assert!(summary.contains("Port `443`"), "{summary}");
    for harmless in [&[(443, "443"), (80, "80")][..], &[(80, "80")], &[(8080, "80"), (443, "443")]] {
        assert_silent(RULE, &service(harmless));
    }
}

#[test]
fn a_chart_drops_its_crds() {
    let release = |old: Value, new: Value| plan([change("helm_release.a", "update", old, new)]);
    let set = |name: &str, value: &str| json!({ "set": [{ "name": name, "value": value }] });
    let values = |value: bool| json!({ "values": [format!("crds:\n  enabled: {value}\n")] });
    let silent = [release(values(false), values(true)), release(set("debug", "true"), set("debug", "false"))];
    check(RULE, release(values(true), values(false)), &["values[0].crds.enabled"], silent);
    assert!(release(set("installCRDs", "true"), set("installCRDs", "false")).report().rules().contains(&RULE));
}

#[test]
fn an_object_is_not_renamed_in_place() {
    let named = |name: &str, size: u8| json!({ "apiVersion": "a.test/v1", "kind": "A", "metadata": { "name": name }, "size": size });
    let update = |name: &str| plan([kubectl("update", named("a", 1), named(name, 2))]);
    check(RULE, update("b"), &["metadata.name"], [update("a")]);
}

#[test]
fn a_workload_without_its_count_is_scaled_to_one() {
    let without = |kind: &str, replicas: u8| {
        let body = format!(
            "\n~ yaml_body_parsed = <<-EOT\n      apiVersion: apps/v1\n      kind: {kind}\n      spec:\n    -   replicas: {replicas}\n        paused: false\n  EOT"
        );
        paste(text_plan("~", "kubectl_manifest.a", &body))
    };
    check(RULE, without("Deployment", 6), &["spec.replicas"], [without("Deployment", 1), without("Widget", 6)]);
}

#[test]
fn a_name_override_renames_what_a_chart_makes() {
    let release = |old: Value, new: Value| plan([change("helm_release.a", "update", old, new)]);
    let values = |yaml: &str| json!({ "values": [format!("mode: a\n{yaml}\n")] });
    let set = |name: &str, mode: &str| json!({ "set": [{ "name": "fullnameOverride", "value": name }, { "name": "mode", "value": mode }] });
    let silent = [
        release(values(""), values("nameOverride: \"\"")),
        release(set("a", "a"), set("a", "b")),
        release(values("fullnameOverride: a"), set("a", "a")),
        release(values(""), values("account:\n  nameOverride: a")),
    ];
    check(RULE, release(values(""), values("fullnameOverride: db")), &["values[0].fullnameOverride"], silent);
    assert!(release(set("a", "a"), set("b", "a")).report().rules().contains(&RULE));
}

#[test]
fn a_service_gives_up_its_address() {
    let service = |old: &str, new: &str| {
        typed("kubernetes_service_v1", json!({ "load_balancer_ip": old }), json!({ "load_balancer_ip": new }))
    };
    check(RULE, service("192.0.2.1", ""), &["spec.load_balancer_ip"], [service("", "192.0.2.1")]);
}

#[test]
fn a_release_gets_another_chart() {
    let release = |installed: &str, old: &str, new: &str| {
        let side = |chart: &str| json!({ "chart": chart, "values": ["a: 1"], "metadata": { "chart": installed } });
        plan([change("helm_release.a", "update", side(old), side(new))])
    };
    let silent = [
        release("redis", "bitnami/redis", "oci://example.com/charts/redis:1.2.3"),
        release("redis", "https://example.com/redis-1.2.3.tgz", "https://example.com/redis-1.3.0-rc.1.tgz"),
        release("redis", "./charts/redis/", "redis"),
        release("shop", "./chart", "./helm"),
        release("shop", "shop", "modules/shop/chart"),
    ];
    check(RULE, release("redis", "redis", "valkey"), &["chart"], silent);
}

#[test]
fn what_only_the_storage_class_can_tell_is_said_to_be_unchecked() {
    let size = |size: &str| json!({ "resources": [{ "requests": { "storage": size } }] });
    let claim = |old, new| typed("kubernetes_persistent_volume_claim_v1", old, new).report().not_checked();
    assert!(claim(size("1Gi"), size("2Gi")).contains("allowVolumeExpansion"));

    let new_claim = |class: &str| {
        let spec = json!({ "spec": [{ "volume_name": "a", "storage_class_name": class }] });
        plan([change("kubernetes_persistent_volume_claim_v1.a", "create", Value::Null, spec)]).report().not_checked()
    };
    assert!(new_claim(UNKNOWN).contains("default storage class") && !new_claim("fast").contains("storage class"));
}

fn edited_values(old: &str, new: &str) -> Input {
    let side = |yaml: &str| json!({ "namespace": "shop", "values": [format!("mode: a\n{yaml}\n")] });
    plan([change("helm_release.a", "update", side(old), side(new))])
}

#[test]
fn a_switch_that_is_newly_off_may_have_been_on_by_default() {
    let silent = [
        edited_values("keepCRDs: true", "keepCRDs: true\ninstallCRDs: false"),
        edited_values("installCRDs: false", "crds: {enabled: false}"),
        edited_values("db: {enabled: false}", "db: {enabled: false, persistence: {enabled: false}}"),
    ];
    let report = check(RULE, edited_values("", "installCRDs: false"), &["values[0].installCRDs"], silent);
    assert_eq!(report.finding(RULE)["confidence"], "possible");
}

#[test]
fn a_chart_that_is_given_a_claim_deletes_its_own() {
    let claims =
        |old: &str, new: &str| edited_values(&format!("persistence: {{{old}}}"), &format!("persistence: {{{new}}}"));
    let silent = [
        claims("existingClaim: a", "existingClaim: b"),
        claims("enabled: false", "enabled: true, existingClaim: a"),
        claims("enabled: true", "enabled: true, existingClaim: ''"),
        claims("enabled: true", "enabled: true, type: pvc"),
    ];
    let firing = claims("enabled: true", "enabled: true, existingClaim: a");
    let report = check(RULE, firing, &["values[0].persistence.existingClaim"], silent);
    assert!(
        report
            .fixes(RULE)
            .contains("kubectl annotate persistentvolumeclaim CLAIM helm.sh/resource-policy=keep -n shop")
    );
    assert_eq!(claims("size: 1Gi", "enabled: true, existingClaim: a").report().finding(RULE)["confidence"], "possible");
    assert!(claims("enabled: true", "enabled: true, type: sts").report().rules().contains(&RULE));
}

#[test]
fn another_namespace_for_a_charts_objects() {
    let silent = [edited_values("", "namespaceOverride: shop")];
    check(RULE, edited_values("", "namespaceOverride: store"), &["values[0].namespaceOverride"], silent);
}

#[test]
fn another_chart_with_a_lower_version_is_no_downgrade() {
    let side = |chart: &str, version: &str| {
        let metadata = json!({ "chart": "shop" });
        json!({ "chart": chart, "version": version, "values": ["a: 1"], "metadata": metadata })
    };
    let report = plan([change("helm_release.a", "update", side("./old", "8.0.0"), side("./new", "0.1.0"))]).report();
    assert!(report.rules().contains(&RULE) && !report.0.to_string().contains("downgrades"));
    let aliased = plan([change("helm_release.a", "update", side("shop", "8.0.0"), side("repo/store", "0.1.0"))]);
    assert!(aliased.report().rules().contains(&RULE));
    let moved = plan([change("helm_release.a", "update", side("a/shop", "8.0.0"), side("oci://b/shop", "0.1.0"))]);
    assert!(moved.report().0.to_string().contains("downgrades"));
}

#[test]
fn another_chart_hides_no_switch() {
    let side =
        |chart: &str, is_on: bool| json!({ "chart": chart, "values": [format!("a: 1\ninstallCRDs: {is_on}\n")] });
    let report = plan([change("helm_release.a", "update", side("./a", true), side("./b", false))]).report();
    assert_eq!(report.rules().iter().filter(|rule| **rule == RULE).count(), 2);
}

#[test]
fn a_load_balancer_without_ranges_lets_all_in() {
    let ranges = |old: Value, new: Value| {
        let side = |ranges: Value| json!({ "load_balancer_source_ranges": ranges });
        typed("kubernetes_service_v1", side(old), side(new))
    };
    let silent = [
        ranges(json!(["10.0.0.0/8", "192.0.2.0/24"]), json!(["10.0.0.0/8"])),
        ranges(json!(["0.0.0.0/0"]), json!([])),
        ranges(json!(["10.0.0.0/8"]), json!(UNKNOWN)),
    ];
    check(RULE, ranges(json!(["10.0.0.0/8"]), json!([])), &["spec.load_balancer_source_ranges[0]"], silent);
}

#[test]
fn a_port_that_moves_gets_its_neighbours_node_port() {
    let ports = |pairs: &[(u16, u16)]| {
        let block =
            |(port, node): &(u16, u16)| json!({ "port": port, "target_port": port.to_string(), "node_port": node });
        json!({ "port": Vec::from_iter(pairs.iter().map(block)) })
    };
    let service = |old: &[(u16, u16)], new: &[(u16, u16)]| typed("kubernetes_service_v1", ports(old), ports(new));
    let old = [(80, 30080), (443, 30443)];
    assert!(service(&old, &[(443, 30080)]).report().finding(RULE)["summary"].to_string().contains("its node port"));
    assert_silent(RULE, &service(&old, &[(443, 30443)]));
    assert_silent(RULE, &service(&[(80, 0), (443, 0)], &[(443, 0)]));
}

#[test]
fn a_selector_that_follows_its_labels_needs_pods_that_do() {
    let service = |own_label: &str, selected: &str| {
        let side = |own: &str, selected: &str| {
            let metadata = json!([{ "name": "a", "labels": { "v": own } }]);
            json!({ "metadata": metadata, "spec": [{ "selector": { "v": selected } }] })
        };
        change("kubernetes_service_v1.a", "update", side("1", "1"), side(own_label, selected))
    };
    let pods = |label: &str| json!({ "spec": [{ "template": [{ "metadata": [{ "labels": { "v": label } }] }] }] });
    let workload = change("kubernetes_deployment_v1.a", "update", pods("1"), pods("2"));
    let pod = change("kubernetes_pod_v1.a", "create", Value::Null, json!({ "metadata": [{ "name": "a" }] }));
    let silent = [plan([service("1", "2")]), plan([service("2", "2"), pod]), plan([service("2", "2"), workload])];
    check(RULE, plan([service("2", "2")]), &["spec.selector.v"], silent);
}

#[test]
fn the_values_of_the_release_show_what_hidden_inputs_did_not_set() {
    let update = |values: &str| {
        let metadata =
            format!("\n~ metadata = {{\n~ values = {values} -> (known after apply)\n}} -> (known after apply)");
        let set =
            "\n~ set = [\n# (1 unchanged element hidden)\n+ {\n+ name = \"installCRDs\"\n+ value = \"false\"\n},\n]";
        paste(text_plan("~", "helm_release.a", &(metadata + set)))
    };
    assert!(update("jsonencode(\n{\n- a = 1\n}\n)").report().rules().contains(&RULE));
    assert_silent(RULE, &update("(sensitive value)"));
}
