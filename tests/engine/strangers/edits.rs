//! Everyday edits of built-in objects that the server's defaults, or the way of patching, get in the way of.

use serde_json::{Value, json};

use super::*;

fn object(kind: &str, spec: Value) -> Value {
    let api_version = if kind == "Service" { "v1" } else { "apps/v1" };
    json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "a", "namespace": "shop"}, "spec": spec})
}

fn workload(kind: &str, pod: Value, mut spec: Value) -> Value {
    spec["selector"] = json!({"matchLabels": {"app": "a"}});
    spec["template"] = json!({"metadata": {"labels": {"app": "a"}}, "spec": pod});
    spec["template"]["spec"]["containers"] = json!([{"name": "a", "image": "a"}]);
    object(kind, spec)
}

fn patched(old: Value, new: Value, on_server: bool) -> Input {
    let mut update = kubectl("update", old, new);
    for side in ["before", "after"] {
        update["change"][side]["server_side_apply"] = json!(on_server);
    }
    plan([update])
}

#[test]
fn a_port_number_on_two_protocols_is_only_a_risk_in_a_client_side_patch() {
    let port = |name: &str, number: u16, protocol: &str| json!({"name": name, "port": number, "protocol": protocol});
    let adding = |number: u16, on_server: bool| {
        let [old, new] = [json!([port("a", 53, "TCP")]), json!([port("a", 53, "TCP"), port("b", number, "UDP")])];
        patched(object("Service", json!({"ports": old})), object("Service", json!({"ports": new})), on_server)
    };
    check("harmful-update", adding(53, false), &["spec.ports[1]"], [adding(53, true), adding(54, false)]);
    let beside = |number: u16| {
        object("Service", json!({"ports": [port("a", 53, "TCP"), port("b", 53, "UDP"), port("c", number, "TCP")]}))
    };
    assert_silent("harmful-update", &patched(beside(80), beside(81), false));
}

#[test]
fn a_port_keeps_the_old_target_only_if_it_has_none_of_its_own() {
    let edit = |written: Value| {
        let service = |port: Value| object("Service", json!({"ports": [port]}));
        let mut update = manifest("update", service(json!({"port": 80})), service(written));
        for side in ["before", "after"] {
            update["change"][side]["object"]["spec"]["ports"][0]["targetPort"] = json!("80");
        }
        plan([update])
    };
    let silent = [edit(json!({"port": 81, "targetPort": 80})), edit(json!({"port": 80, "name": "web"}))];
    check("harmful-update", edit(json!({"port": 81})), &["spec.ports[0].port"], silent);
}

#[test]
fn a_removal_that_the_server_does_not_follow_is_told() {
    let named = |name: &str| workload("Deployment", json!({"serviceAccountName": name}), json!({}));
    let unnamed = || workload("Deployment", json!({}), json!({}));
    let silent = [patched(named("a"), named("b"), false), patched(named("default"), unnamed(), false)];
    check("harmful-update", patched(named("a"), unnamed(), false), &["spec.template.spec.serviceAccountName"], silent);

    let without = |address: &str| {
        let ports = json!([{"port": 80}]);
        let old = object("Service", json!({"clusterIP": address, "ports": ports}));
        patched(old, object("Service", json!({"ports": ports})), false)
    };
    check("harmful-update", without("None"), &["spec.clusterIP"], [without("10.0.0.9")]);
    let external = object("Service", json!({"type": "ExternalName", "externalName": "a.test"}));
    assert_silent("harmful-update", &patched(object("Service", json!({"clusterIP": "None"})), external, false));
}

#[test]
fn on_delete_clashes_only_with_the_strategy_that_the_server_filled_in() {
    let from = |old: Value| {
        let [old, new] = [old, json!({"updateStrategy": {"type": "OnDelete"}})];
        patched(workload("StatefulSet", json!({}), old), workload("StatefulSet", json!({}), new), false)
    };
    let written = from(json!({"updateStrategy": {"type": "RollingUpdate"}}));
    check("schema-violation", from(json!({})), &["spec.updateStrategy.rollingUpdate"], [written]);
}

#[test]
fn a_service_account_takes_the_group_of_a_user_in_a_manifest_too() {
    let edit = |group: Value| {
        let binding = |subject: Value| json!({"kind": "RoleBinding", "subjects": [subject]});
        let old = binding(json!({"kind": "User", "name": "a"}));
        let mut update =
            manifest("update", old, binding(json!({"kind": "ServiceAccount", "name": "b", "namespace": "c"})));
        update["change"]["after"]["object"]["subjects"][0]["apiGroup"] = group.clone();
        update["change"]["after_unknown"]["object"]["subjects"][0]["apiGroup"] = json!(group.is_null());
        plan([update]).report().0.to_string()
    };
    assert!(
        edit(json!("rbac.authorization.k8s.io")).contains("takes the place")
            && !edit(json!(null)).contains("takes the place")
    );
}

#[test]
fn a_field_that_the_server_keeps_in_step_is_not_to_be_written() {
    let fixes = |field: &str| {
        let detail = format!(
            "When applying changes to kubernetes_manifest.a, provider produced an unexpected new value: \
             .object.spec.template.spec.{field}: was cty.StringVal(\"a\"), but now cty.StringVal(\"b\")."
        );
        error("kubernetes_manifest.a", "Provider produced inconsistent result after apply", &detail)
            .report()
            .fixes("server-rewrite")
    };
    assert!(!fixes("serviceAccount").contains("Write it") && fixes("hostname").contains("Write it"));
}

#[test]
fn a_daemon_set_surges_only_with_no_unavailable_pods() {
    let with = |rolling: Value| {
        let spec = json!({"updateStrategy": {"rollingUpdate": rolling}});
        plan([kubectl("create", json!(null), workload("DaemonSet", json!({}), spec))])
    };
    let silent = [with(json!({"maxSurge": 1, "maxUnavailable": 0})), with(json!({"maxSurge": 0}))];
    check("schema-violation", with(json!({"maxSurge": 1})), &["spec.updateStrategy.rollingUpdate.maxSurge"], silent);
}

#[test]
fn a_node_port_of_zero_is_the_manifests_own() {
    let detail = "When applying changes to kubernetes_manifest.a, provider produced an unexpected new value: \
                  .object.spec.ports[0].nodePort: was cty.NumberIntVal(0), but now cty.NumberIntVal(30001).";
    let report = error("kubernetes_manifest.a", "Provider produced inconsistent result after apply", detail).report();
    assert_eq!(report.finding("server-rewrite")["fixes"][0]["id"], "omit-key");
}

#[test]
fn a_typed_block_that_the_api_spells_otherwise_is_checked() {
    let surging = |unavailable: &str| {
        let body = format!(
            "\n~ spec {{\n~ strategy {{\n~ rolling_update {{\n~ max_surge = \"0\" -> \"1\"\n\
             ~ max_unavailable = \"10%\" -> \"{unavailable}\"\n}}\n}}\n}}"
        );
        paste(text_plan("~", "kubernetes_daemon_set_v1.a", &body))
    };
    check("schema-violation", surging("1"), &["spec.strategy.rolling_update.max_surge"], [surging("0")]);
}

#[test]
fn a_hidden_edit_of_a_secret_may_remove_a_key_that_stays() {
    let hidden_edit = |plural: &str| {
        let body = format!(
            "\nid = \"/api/v1/namespaces/a/{plural}/b\"\n~ yaml_body = (sensitive value)\n# (15 unchanged attributes hidden)"
        );
        paste(text_plan("~", "kubectl_manifest.a", &body)).report().not_checked()
    };
    assert!(hidden_edit("secrets").contains("stringData"));
    assert!(!hidden_edit("configmaps").contains("stringData"));
}

#[test]
fn what_cert_manager_has_filled_in_is_not_removed_in_silence() {
    let bundle = |change: &str| {
        let body = format!("\n~ webhook {{\n~ client_config {{\n{change}\n}}\n}}");
        paste(text_plan("~", "kubernetes_mutating_webhook_configuration_v1.a", &body))
    };
    assert_eq!(bundle("- ca_bundle = \"abc\" -> null").report().finding("unexpected-update")["severity"], "warning");
    assert_silent("unexpected-update", &bundle("~ ca_bundle = \"abc\" -> \"def\""));
    let secret = |key: &str| {
        let body = format!(
            "\n~ data = (sensitive value)\n~ metadata {{\n~ annotations = {{\n- \"{key}\" = \"a\" -> null\n}}\n}}"
        );
        paste(text_plan("~", "kubernetes_secret_v1.a", &body))
    };
    assert!(secret("cert-manager.io/certificate-name").report().fixes("unexpected-update").contains("data,"));
    assert_silent("unexpected-update", &secret("team"));
}

#[test]
fn a_diff_that_comes_back_every_second_run_recurs() {
    let applied = |address: &str, line: &str| {
        let planned = text_plan("~", address, &format!("\n~ data = {{\n{line}\n}}"));
        format!(
            "{planned}\n{address}: Modifications complete after 0s\n\nApply complete! Resources: 0 added, 1 changed, 0 destroyed.\n\n"
        )
    };
    let removal = |key: &str| applied("kubernetes_config_map_v1.a", &format!("- \"{key}\" = \"2\" -> null"));
    let runs = |last: &str| {
        paste(removal("b") + &applied("kubernetes_config_map_v1_data.a", "+ \"b\" = \"2\"") + &removal(last))
    };
    assert!(runs("b").report().rules().contains(&"recurring-diff"));
    assert_silent("recurring-diff", &runs("c"));
}

#[test]
fn a_sidecar_in_front_is_one_cause_for_all_containers() {
    let shifted = |first: &str| {
        let body = format!(
            "\n~ spec {{\n~ container {{\n~ image = \"a:1\" -> \"web:1\"\n~ name = \"{first}\" -> \"web\"\n}}\n\
             - container {{\n- image = \"web:1\" -> null\n- name = \"web\" -> null\n}}\n}}"
        );
        paste(text_plan("~", "kubernetes_pod_v1.a", &body)).recurring("kubernetes_pod_v1.a").report()
    };
    let injected = shifted("istio-proxy");
    assert_eq!(injected.rules(), ["recurring-diff"]);
    assert!(injected.finding("recurring-diff")["summary"].to_string().contains("injects"));
    assert!(!shifted("worker").finding("recurring-diff")["summary"].to_string().contains("injects"));
}

#[test]
fn a_key_that_comes_back_in_a_config_map_is_no_default_of_the_server() {
    let summary = |address: &str, body: &str| {
        paste(text_plan("~", address, body)).recurring(address).report().finding("recurring-diff")["summary"]
            .to_string()
    };
    let key = summary("kubernetes_config_map_v1.a", "\n~ data = {\n- \"b\" = \"2\" -> null\n}");
    assert!(key.contains("something else writes it"), "{key}");
    let field = summary("kubernetes_service_v1.a", "\n~ spec {\n- ip_family_policy = \"SingleStack\" -> null\n}");
    assert!(field.contains("fills in a default"), "{field}");
}

#[test]
fn an_empty_block_is_only_left_out_where_it_means_nothing() {
    let fixes = |address: &str, block: &str| {
        let planned = text_plan("~", address, &format!("\n~ spec {{\n+ {block} {{}}\n}}"));
        paste(planned).recurring(address).report().fixes("recurring-diff")
    };
    assert!(fixes("kubernetes_network_policy_v1.a", "egress").contains("Do not leave the block out"));
    assert!(fixes("kubernetes_pod_v1.a", "security_context").starts_with("Leave "));
}

#[test]
fn a_subject_that_gets_the_providers_default_namespace_is_told_to_have_none() {
    let fixes = |namespace: &str| {
        let address = "kubernetes_cluster_role_binding_v1.a";
        let planned = text_plan("~", address, &format!("\n~ subject {{\n+ namespace = \"{namespace}\"\n}}"));
        paste(planned).recurring(address).report().fixes("recurring-diff")
    };
    assert!(fixes("default").contains("namespace = \"\""));
    assert!(!fixes("shop").contains("namespace = \"\""));
}

#[test]
fn a_null_that_an_update_adds_to_the_object_has_no_schema() {
    let half = |name: &str, line: &str| {
        format!("\n      ~ {name} = {{\n          ~ spec = {{\n              {line}\n            }}\n        }}")
    };
    let with = |line| {
        paste(text_plan("~", "kubernetes_manifest.a", &(half("manifest", "+ a = null") + &half("object", line))))
    };
    check("explicit-null", with("+ a = null"), &["spec.a"], [with("  a = null")]);
    let emptied = |line| {
        let halves = half("manifest", "~ a = 1 -> null") + &half("object", line);
        paste(text_plan("~", "kubernetes_manifest.a", &halves)).report().finding("explicit-null")["summary"].to_string()
    };
    assert!(emptied("~ a = 1 -> null").contains("will fail"));
    assert!(emptied("~ a = 1 -> (known after apply)").contains("every plan"));
}

#[test]
fn a_field_that_the_bundled_schema_lacks_is_named_as_not_checked() {
    let not_checked = |field: &str| {
        let spec = serde_json::json!({ "scaleTargetRef": { "name": "a" }, "triggers": [], field: 2 });
        let object = serde_json::json!({ "apiVersion": "keda.sh/v1alpha1", "kind": "ScaledObject", "metadata": { "name": "a" }, "spec": spec });
        plan([kubectl("create", serde_json::Value::Null, object)]).report().not_checked()
    };
    assert!(not_checked("minReplicas").contains("`spec.minReplicas`"));
    assert!(!not_checked("minReplicaCount").contains("minReplica"));
}

#[test]
fn a_generated_timestamp_is_only_to_be_removed() {
    let fixes = |key: &str| {
        let detail = format!("Unable to find schema type for attribute: object.spec.template.metadata.{key}");
        error("kubernetes_manifest.a", "Attribute not found in schema", &detail).report().fixes("unknown-field")
    };
    assert!(!fixes("creationTimestamp").contains("upgrade the CRD") && fixes("owner").contains("upgrade the CRD"));
}
