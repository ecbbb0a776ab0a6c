//! Edits of what runs already, whose plan looks harmless or points the wrong way.

use serde_json::{Value, json};

use super::*;

fn release(live: Value, old: &str, new: &str) -> Input {
    let before = json!({"name": "a", "values": [old], "metadata": {"values": live.to_string()}});
    plan([change("helm_release.a", "update", before, json!({"name": "a", "values": [new], "metadata": UNKNOWN}))])
}

#[test]
fn a_value_of_one_line_is_read_as_yaml() {
    let edited = |live| release(live, "size: 3", "size: 4");
    check("helm-drops-values", edited(json!({"size": 3, "disk": "5Gi"})), &["values"], [edited(json!({"size": 3}))]);
}

#[test]
fn a_value_that_only_the_release_shows_is_mentioned_unless_the_configuration_decides() {
    let body = "\n      ~ metadata = {\n          ~ values = jsonencode(\n                {\n                  - disk = \"5Gi\"\n                }\n            ) -> \
                (known after apply)\n        } -> (known after apply)\n      ~ values = [\n          ~ \"size: 3\" -> \"size: 4\",\n        ]\n        # (9 unchanged attributes hidden)";
    let text = text_plan("~", "helm_release.a", body);
    assert!(details(paste(&text), "helm-metadata-noise").contains("also has `disk`"));
    let with = |argument: &str| paste(format!("resource \"helm_release\" \"a\" {{\n  {argument}\n}}\n{text}"));
    check("helm-drops-values", with("values = [local.values]"), &["values"], [paste(&text), with("set = local.set")]);
}

#[test]
fn a_switch_that_is_turned_off_or_left_out_can_delete_data() {
    let on = "db:\n  persistence:\n    enabled: true\nsize: 1\n";
    let edited = |new: &str| release(json!({}), on, new);
    let silent = [edited(&on.replace("size: 1", "size: 2")), release(json!({}), &on.replace("true", "false"), on)];
    let report =
        check("harmful-update", edited(&on.replace("true", "false")), &["values[0].db.persistence.enabled"], silent);
    assert_eq!(report.finding("harmful-update")["confidence"], "likely");
    assert_eq!(edited("size: 1\n").report().finding("harmful-update")["confidence"], "possible");
    assert_silent("harmful-update", &release(json!({}), "installCRDs: true\n", "crds:\n  enabled: true\n"));
}

#[test]
fn values_that_a_chart_gets_in_another_form_are_named() {
    let new = |values: &str| release(json!({}), "size: 1", values);
    check(
        "chart-not-rendered",
        new("accountId: 123456789012"),
        &["values[0].accountId"],
        [new("accountId: \"123456789012\""), new("maxBytes: 1048576")],
    );
    check(
        "chart-not-rendered",
        new("web.replicas: 2"),
        &["values[0][\"web.replicas\"]"],
        [new("app.ini: a"), new("labels:\n  web.tier: a\n")],
    );
    assert_silent("chart-not-rendered", &release(json!({}), "tag: 1.10\nsize: 1\n", "tag: 1.10\nsize: 2\n"));
}

#[test]
fn no_key_of_a_sensitive_entry_is_named() {
    let values = |state: &str| json!({"name": "a", "values": [format!("hunter2:\n  tag: 1.10\n  persistence:\n    enabled: {state}\n")]});
    for (action, before) in [("create", json!(null)), ("update", values("true"))] {
        let mut entry = change("helm_release.a", action, before, values("false"));
        ["before_sensitive", "after_sensitive"].iter().for_each(|key| entry["change"][key] = json!({"values": [true]}));
        assert!(!plan([entry]).report().0.to_string().contains("hunter2"), "{action}");
    }
}

fn config_map(address: &str, name: &str) -> Value {
    change(
        address,
        "create",
        json!(null),
        json!({"field_manager": "Terraform", "metadata": [{"name": name, "namespace": "shop"}]}),
    )
}

#[test]
fn two_creates_of_one_object_are_found_within_a_module() {
    let beside = |address, name| plan([config_map("kubernetes_config_map.a[0]", "app"), config_map(address, name)]);
    let silent = [
        beside("kubernetes_config_map.b", "other"),
        beside("kubernetes_secret.b", "app"),
        beside("module.m.kubernetes_config_map.b", "app"),
        beside("kubernetes_config_map_v1_data.b", "app"),
    ];
    let report = check("shared-object", beside("kubernetes_config_map_v1.b", "app"), &[], silent);
    assert_eq!(report.finding("shared-object")["confidence"], "possible");
    assert_eq!(beside("kubernetes_config_map.a[1]", "app").report().finding("shared-object")["confidence"], "likely");
}

#[test]
fn two_blocks_share_no_object_through_two_providers() {
    let through = |provider: &str| {
        let resources = json!([
            {"address": "kubernetes_config_map.a", "provider_config_key": "kubernetes"},
            {"address": "kubernetes_config_map.b", "provider_config_key": provider},
        ]);
        let changes = [config_map("kubernetes_config_map.a", "app"), config_map("kubernetes_config_map.b", "app")];
        let configuration = json!({"root_module": {"resources": resources}});
        paste(format!(
            r#"{{"format_version":"1.2","resource_changes":{},"configuration":{configuration}}}"#,
            json!(changes)
        ))
    };
    check("shared-object", through("kubernetes"), &[], [through("kubernetes.east")]);
    ["kubernetes", "kubernetes.east"].map(through).into_iter().for_each(assert_link_agrees);
}

#[test]
fn two_patches_clash_only_under_one_manager() {
    let second = |manager: &str| {
        let mut patch = config_map("kubernetes_config_map_v1_data.b", "app");
        patch["change"]["after"]["field_manager"] = json!(manager);
        plan([config_map("kubernetes_config_map_v1_data.a", "app"), patch])
    };
    assert!(
        check("shared-object", second("Terraform"), &[], [second("b")])
            .fixes("shared-object")
            .contains("`field_manager`")
    );
}

#[test]
fn a_name_that_another_pasted_block_has_is_not_imported() {
    let fixes = |other: &str| {
        let block = |label: &str, rest: &str| {
            format!(
                "resource \"kubernetes_secret\" \"{label}\" {{\n  {rest}\n  metadata {{\n    name = \"db\"\n    namespace = \"shop\"\n  }}\n}}\n"
            )
        };
        let error = error("kubernetes_secret.b", "secrets \"db\" already exists", "").paste;
        paste(block("a", other) + &block("b", "") + &error).report().fixes("already-exists")
    };
    assert!(!fixes("").contains("import") && fixes("provider = kubernetes.east").contains("import"));
}

#[test]
fn an_instance_that_moves_is_forgotten_at_the_address_that_the_state_has() {
    let mut destroy = change("kubernetes_secret.a[\"x\"]", "delete", json!({"metadata": [{"name": "x"}]}), json!(null));
    destroy["previous_address"] = json!("kubernetes_secret.a[0]");
    assert!(plan([destroy]).report().fixes("planned-destroy").contains("state rm 'kubernetes_secret.a[0]'"));
}

#[test]
fn the_last_instance_of_a_shifted_list_is_not_forgotten() {
    let named = |name: &str| json!({"metadata": [{"name": name, "namespace": "shop"}]});
    let fixes = |new_name: &str| {
        let first = forcing(
            change("kubernetes_secret.a[0]", "delete create", named("a"), named(new_name)),
            json!([["metadata", 0, "name"]]),
        );
        plan([first, change("kubernetes_secret.a[1]", "delete", named("b"), json!(null))])
            .report()
            .fixes("planned-destroy")
    };
    assert!(!fixes("b").contains("state rm") && fixes("c").contains("state rm"));
}

#[test]
fn a_delete_that_was_sent_cannot_be_moved() {
    let space = |symbol: &str, label: &str| {
        let body = format!("\n      {symbol} metadata {{\n          {symbol} name = \"shop\"\n        }}");
        text_plan(symbol, &format!("kubernetes_namespace.{label}"), &body).split("Plan: ").next().unwrap().to_owned()
    };
    let after = |reason: &str| {
        let log = format!(
            "kubernetes_namespace.a: Destroying... [id=shop]\nkubernetes_namespace.b: Creating...\nError: {reason}\n\n"
        );
        let clash = error("kubernetes_namespace.b", "namespaces \"shop\" already exists", "").paste;
        paste(space("-", "a") + &space("+", "b") + &log + &clash).report()
    };
    let timed_out = after("context deadline exceeded");
    assert_eq!(timed_out.finding("stuck-deleting")["address"], "kubernetes_namespace.a");
    assert!(
        !timed_out.fixes("address-change").contains("moved {")
            && after("Unauthorized").fixes("address-change").contains("moved {")
    );
}

#[test]
fn a_conflict_over_an_image_never_advises_to_drop_it() {
    let fixes = |manager: &str, field: &str| {
        let detail = format!("Apply failed with 1 conflict: conflict with \"{manager}\" using apps/v1: .spec.{field}");
        let report = error("kubernetes_manifest.a", "There was a field manager conflict", &detail).report();
        Vec::from_iter(
            items(&report.finding("field-manager-conflict")["fixes"]).map(|fix| fix["id"].as_str().unwrap().to_owned()),
        )
    };
    assert_eq!(fixes("kubectl-set", "containers[name=\"a\"].image"), ["write-live-value", "force-conflicts"]);
    assert_eq!(fixes("autoscaler", "replicas")[0], "drop-field");
}

#[test]
fn a_policy_that_gains_egress_and_no_rule_is_harmful() {
    let gains = |rules: Value| {
        let policy = |types: Value, rules: Value| json!({"spec": [{"policy_types": types, "egress": rules}]});
        let [old, new] = [policy(json!(["Ingress"]), json!([])), policy(json!(["Ingress", "Egress"]), rules)];
        plan([change("kubernetes_network_policy.a", "update", old, new)])
    };
    check("harmful-update", gains(json!([])), &["spec.policy_types[1]"], [gains(json!([{"ports": [{"port": "53"}]}]))]);
}

#[test]
fn hidden_attributes_hide_no_volume_and_a_hidden_container_may_mount_one() {
    let pod = |lines: &str| {
        let lines = lines.replace('\n', "\n                  ");
        let body = format!(
            "\n      ~ spec {{\n          ~ template {{\n              ~ spec {{\n                    # (9 unchanged attributes hidden)\n                  {lines}\n                }}\n            }}\n        }}"
        );
        paste(text_plan("~", "kubernetes_deployment.a", &body))
    };
    let both = |symbol: &str, mount: &str| {
        pod(&format!(
            "~ container {{\n    {symbol} volume_mount {{\n        {symbol} name = \"{mount}\"\n      }}\n  }}\n{symbol} volume {{\n    {symbol} name = \"data\"\n  }}"
        ))
    };
    check(
        "schema-violation",
        both("+", "dat"),
        &["spec.template.spec.container.volume_mount.name"],
        [both("+", "data")],
    );
    let removed = pod("- volume {\n    - name = \"data\" -> null\n  }\n  # (1 unchanged block hidden)");
    check("schema-violation", removed, &["spec.template.spec.volume[0]"], [both("-", "data")]);
}
