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
        [new("accountId: \"123456789012\""), new("maxBytes: 1048576"), new("chat_id: 123456789")],
    );
    check(
        "chart-not-rendered",
        new("web.replicas: 2"),
        &["values[0][\"web.replicas\"]"],
        [new("app.ini: a"), new("ca.crt: a"), new("labels:\n  web.tier: a\n")],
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
fn two_creates_of_one_object_are_found() {
    let beside = |address, name| plan([config_map("kubernetes_config_map.a[0]", "app"), config_map(address, name)]);
    let silent = [
        beside("kubernetes_config_map.b", "other"),
        beside("kubernetes_secret.b", "app"),
        beside("kubernetes_config_map_v1_data.b", "app"),
    ];
    let report = check("shared-object", beside("kubernetes_config_map_v1.b", "app"), &[], silent);
    assert_eq!(report.finding("shared-object")["severity"], "info");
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
            && after("client rate limiter Wait returned an error: context deadline exceeded")
                .fixes("address-change")
                .contains("moved {")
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
    check(
        "harmful-update",
        gains(json!([])),
        &["spec.policy_types[1]"],
        [gains(json!(UNKNOWN)), gains(json!([{"ports": [{"port": "53"}]}]))],
    );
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

#[test]
fn a_switch_was_on_if_the_release_shows_it_and_its_component_was() {
    let overridden = |live: Value| {
        let before = json!({"name": "a", "metadata": {"values": live.to_string()}});
        let set = json!([{"name": "db.persistence.enabled", "value": "false"}]);
        plan([change("helm_release.a", "update", before, json!({"name": "a", "set": set, "metadata": UNKNOWN}))])
    };
    let db = |enabled: bool| json!({"db": {"enabled": enabled, "persistence": {"enabled": true}}});
    check("harmful-update", overridden(db(true)), &["set"], [overridden(db(false))]);
    assert_eq!(overridden(json!({})).report().finding("harmful-update")["confidence"], "possible");
    assert_silent("harmful-update", &release(json!({}), "crds:\n  install: true\n  keep: true\n", "size: 1"));
}

#[test]
fn an_update_that_turns_into_a_replacement_is_one_finding_and_not_applied_again() {
    let refusal = |problem: &str| {
        format!(
            "Error: Provider produced inconsistent final plan\n\nWhen expanding the plan for kubectl_manifest.a to include new values, provider \"a\" {problem}.\n\n"
        )
    };
    let renamed =
        refusal("produced an invalid new value for .name: was cty.StringVal(\"a\"), but now cty.StringVal(\"b\")");
    let report = paste(refusal("changed the planned action from Update to DeleteThenCreate") + &renamed).report();
    assert_eq!(report.rules(), ["inconsistent-final-plan"]);
    assert!(report.finding("inconsistent-final-plan")["summary"].to_string().contains("because `name` changes"));
    assert!(!report.fixes("inconsistent-final-plan").contains("terraform apply"));
    assert!(paste(renamed).report().fixes("inconsistent-final-plan").contains("terraform apply"));
}

#[test]
fn force_conflicts_takes_a_field_back_and_removes_no_key() {
    let fixes = |live: Value| {
        let mut update = manifest("update", widget(json!({"tags": {"a": "1"}})), widget(json!({"tags": {"a": "1"}})));
        update["change"]["before"]["object"] = widget(json!({"tags": live}));
        plan([update]).report().fixes("foreign-field")
    };
    assert!(fixes(json!({"a": "2"})).contains("force_conflicts"));
    assert!(!fixes(json!({"a": "1", "b": "2"})).contains("force_conflicts"));
}

#[test]
fn a_create_of_a_retired_type_fails_unless_the_cluster_serves_another() {
    let create = |address| change(address, "create", json!(null), json!({"metadata": [{"name": "a"}]}));
    let served =
        change("kubernetes_cron_job.b", "update", json!({"id": "a/b", "size": 1}), json!({"id": "a/b", "size": 2}));
    let silent = [plan([create("kubernetes_cron_job_v1.a")]), plan([create("kubernetes_cron_job.a"), served])];
    check("version-not-served", plan([create("kubernetes_cron_job.a")]), &["apiVersion"], silent);
}

#[test]
fn a_custom_resource_loses_an_empty_list_only_in_its_metadata() {
    let create = |holder: &str| {
        let mut body = widget(json!({}));
        body[holder]["finalizers"] = json!([]);
        plan([manifest("create", json!(null), body)])
    };
    check("server-rewrite", create("metadata"), &["metadata.finalizers"], [create("spec")]);
}

#[test]
fn a_null_fails_the_apply_only_where_there_is_no_schema() {
    let with = |schema: Value| {
        plan([manifest("create", json!(null), widget(json!({"config": {"a": null}})))])
            .crd(widget_crd(json!({"config": schema})))
    };
    let typed = json!({"type": "object", "properties": {"a": {"type": "string"}}});
    check(
        "explicit-null",
        with(json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true})),
        &["spec.config.a"],
        [with(typed)],
    );
}

#[test]
fn a_lost_field_is_harmless_only_if_the_manifest_is_not_refused() {
    let lost = error(
        "kubernetes_manifest.a",
        "Attribute not found in schema",
        "Unable to find schema type for attribute:\nspec.name",
    )
    .paste;
    let warning = lost.replace("Error: ", "Warning: ");
    let refusal = error("kubernetes_manifest.a", "Manifest configuration incompatible with resource schema", "").paste;
    assert!(paste(&warning).report().fixes("stale-state-field").contains("Nothing to change"));
    assert!(paste(warning + &refusal).report().fixes("stale-state-field").contains("still sets `spec.name`"));
}

#[test]
fn a_refresh_that_meets_another_type_blames_the_crd() {
    let detail = "plugin6.(*GRPCProvider).ReadResource: rpc error: [AttributeName(\"spec\").AttributeName(\"size\")] cannot convert payload from \"int64\" to \"tftypes.String\"";
    let report = paste(format!("Error: Plugin error\n\n{detail}\n")).report();
    assert_eq!(report.finding("stale-state-field")["paths"], json!(["spec.size"]));
}

#[test]
fn what_a_target_leaves_out_is_not_called_fine() {
    let report = paste("No changes.\n\nWarning: Resource targeting is in effect\n").report();
    assert_eq!(
        report.0["verdict"],
        "No changes. Not checked: all that `-target` or `-exclude` leaves out of the plan."
    );
}

#[test]
fn a_switch_does_no_harm_where_helm_keeps_what_it_makes() {
    let claim = |state: &str| format!("persistence:\n  existingClaim: data\n  enabled: {state}\n");
    assert_silent("harmful-update", &release(json!({}), &claim("true"), &claim("false")));
    assert_silent(
        "harmful-update",
        &release(json!({}), "installCRDs: true\n", "installCRDs: false\ncrds:\n  enabled: true\n"),
    );
    let reusing = |values: &str| json!({"name": "a", "reuse_values": true, "values": [values]});
    let edit = |old: &str, new: &str| plan([change("helm_release.a", "update", reusing(old), reusing(new))]);
    assert_eq!(
        edit("installCRDs: true\nnameOverride: b\nsize: 1\n", "size: 1\n").report().rules(),
        ["helm-keeps-values"]
    );
    assert_silent("helm-keeps-values", &edit("hosts: [a, b]\n", "hosts: [a]\n"));
}

#[test]
fn resources_that_can_share_a_name_are_left_alone() {
    assert_silent(
        "shared-object",
        &plan(["a", "b"].map(|it| config_map(&format!("kubernetes_token_request_v1.{it}"), "app"))),
    );
    let applied = |on_server: bool| {
        plan(["a", "b"].map(|label| {
            let mut create = kubectl("create", json!(null), widget(json!({})));
            create["address"] = json!(format!("kubectl_manifest.{label}"));
            create["change"]["after"]["server_side_apply"] = json!(on_server);
            create
        }))
    };
    check("shared-object", applied(false), &[], [applied(true)]);
}

#[test]
fn a_typed_null_does_not_hide_a_schemaless_one() {
    let crd = widget_crd(json!({"a": {"type": "string"}, "config": {"x-kubernetes-preserve-unknown-fields": true}}));
    let create = manifest("create", json!(null), widget(json!({"a": null, "config": {"b": null}})));
    check("explicit-null", plan([create]).crd(crd), &["spec.config.b"], []);
}

#[test]
fn a_conflict_over_a_required_field_never_advises_to_drop_it() {
    let fixes = |required: Value| {
        let crd = json!({"type": "object", "required": required, "properties": {"size": {"type": "integer"}}});
        let edit = text_plan(
            "~",
            "kubernetes_manifest.w",
            "\n      ~ manifest = {\n            kind = \"Widget\"\n          ~ spec = {\n              ~ size = 1 -> 2\n            }\n        }",
        );
        let detail = "Apply failed with 1 conflict: conflict with \"scaler\" using example.com/v1: .spec.size";
        let refusal = error("kubernetes_manifest.w", "There was a field manager conflict", detail).paste;
        let report = paste(format!("{edit}\n{refusal}")).crd(widget_crd_with(crd)).report();
        report.finding("field-manager-conflict")["fixes"][0]["id"].clone()
    };
    assert_eq!([fixes(json!(["size"])), fixes(json!([]))], ["write-live-value", "drop-field"]);
}

#[test]
fn a_key_that_values_have_twice_is_told_if_it_loses_something() {
    let with = |values: &str| plan([change("helm_release.a", "create", json!(null), json!({"values": [values]}))]);
    let twice = || with("a:\n  b: 1\nc: 2\na:\n  d: 3\n");
    let silent = [with("a:\n  b: 1\nc: 2\na:\n  b: 1\n"), with("z: &z {b: 1}\na:\n  <<: *z\n  b: 2\n")];
    check("chart-not-rendered", twice(), &["values"], silent);
    let text = text_plan(
        "+",
        "helm_release.a",
        "\n      + values = [\n          + <<-EOT\n                a: 1\n                a: 2\n            EOT,\n        ]",
    );
    check("chart-not-rendered", paste(&text), &["values"], []);
    [twice(), paste(text)].into_iter().for_each(assert_link_agrees);
}

#[test]
fn yaml_in_a_set_does_not_turn_into_json_in_a_link() {
    let set = "\n      + set {\n          + name  = \"config\"\n          + value = <<-EOT\n                a:\n                  b: 1\n            EOT\n        }";
    let input = paste(text_plan("+", "helm_release.a", set));
    assert_silent("chart-not-rendered", &input);
    assert_link_agrees(input);
    let set = json!({"set": [{"name": "config", "value": "a:\n  b: 1\n"}]});
    assert_link_agrees(plan([change("helm_release.a", "create", json!(null), set)]));
}

#[test]
fn the_update_that_adds_an_ignored_field_sends_it_once_more() {
    let with = |old: Value, new: Value| {
        let mut update = kubectl("update", widget(json!({"size": 1})), widget(json!({"size": 1})));
        (update["change"]["before"]["ignore_fields"], update["change"]["after"]["ignore_fields"]) = (old, new);
        plan([update])
    };
    let says_so = |input: Input| input.report().not_checked().contains("now ignores");
    assert!(says_so(with(json!(null), json!(["spec.size"]))));
    assert!(!says_so(with(json!(["spec.size", "spec.tier"]), json!(["spec.tier"]))));
}

#[test]
fn the_headline_says_when_an_update_can_lose_data() {
    let verdict =
        |new: &str| release(json!({}), "persistence:\n  enabled: true\n", new).report().0["verdict"].to_string();
    assert!(verdict("persistence:\n  enabled: false\n").contains("1 needs a look and can lose data."));
    assert!(!verdict("persistence:\n  enabled: true\nsize: 2\n").contains("lose data"));
    let report = release(json!({}), "persistence:\n  enabled: true\n", "persistence:\n  enabled: false\n").report();
    assert_eq!(report.0["resources"][0]["can_lose_data"], true);
}
