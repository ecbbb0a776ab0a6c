//! A whole plan, or a well-known value, tells where a difference comes from.

use super::*;

/// A resource whose `blocks`, each inside the last, hold `lines`.
fn nested(symbol: &str, address: &str, blocks: &str, lines: &str) -> String {
    let opened: String = blocks.split(' ').map(|name| format!("\n~ {name} {{")).collect();
    text_plan(symbol, address, &format!("{opened}\n{lines}{}", "\n}".repeat(blocks.split(' ').count())))
}

fn said(text: &str) -> String {
    paste(text).report().0["findings"].to_string()
}

#[test]
fn the_only_change_of_a_plan_is_made_unknown_by_a_function() {
    let plan = |old: &str| {
        let line = format!("~ annotations = {{\n- \"run\" = \"{old}\"\n}} -> (known after apply)");
        nested("~", "kubernetes_deployment_v1.a", "spec template metadata", &line)
    };
    assert!(said(&plan("0d737670-50bf-4af9-8d97-ae0fc23bff71")).contains("The likeliest cause: nothing else changes"));
    assert_silent("unexpected-update", &paste(plan("blue")));
}

#[test]
fn a_whole_plan_names_what_it_replaces_as_the_source_of_an_unknown_name() {
    let line = "~ name = \"db-calm-otter\" -> (known after apply) # forces replacement";
    let secret = nested("-/+", "kubernetes_secret_v1.a", "metadata", line);
    let beside = |address: &str, old: &str| {
        let body = format!("\n~ id = \"{old}\" -> (known after apply)\n~ length = 2 -> 3 # forces replacement");
        let both = secret.split("Plan:").next().unwrap().to_owned() + &text_plan("-/+", address, &body);
        details(paste(both.replace("1 to", "2 to")), "unknown-forces-replace")
    };
    assert!(beside("random_pet.a", "calm-otter").contains("that this plan creates or replaces: `random_pet.a`"));
    assert!(details(paste(&secret), "unknown-forces-replace").contains("The likeliest cause: it comes from a data"));
}

#[test]
fn what_a_known_controller_writes_is_named() {
    let removed = |resource_type: &str, blocks: &str, block: &str, line: &str| {
        said(&nested("~", &format!("{resource_type}.a"), blocks, &format!("- {block} {{\n- {line} -> null\n}}")))
    };
    let variable = |line| removed("kubernetes_deployment_v1", "spec template spec container", "env", line);
    assert!(variable("name = \"STAKATER_APP_SECRET\"").contains("--reload-strategy"));
    assert!(!variable("name = \"APP_SECRET\"").contains("Reloader"));
    let path = |line| removed("kubernetes_ingress_v1", "spec rule http", "path", line);
    assert!(path("path = \"/.well-known/acme-challenge/a\"").contains("cert-manager"));
    assert!(!path("path = \"/.well-known/jwks\"").contains("cert-manager"));
    let webhook = "kubernetes_validating_webhook_configuration_v1";
    let selector = |line| removed(webhook, "webhook namespace_selector", "match_expressions", line);
    assert!(selector("key = \"kubernetes.azure.com/managedby\"").contains("AKS"));
    assert!(!selector("key = \"team\"").contains("AKS"));
}

#[test]
fn an_empty_block_of_a_pod_gets_a_hint_and_a_filled_one_none() {
    let plan = |inside: &str| {
        nested("~", "kubernetes_deployment_v1.a", "spec template spec", &format!("+ security_context {{\n{inside}}}"))
    };
    assert!(said(&plan("")).contains("Leave the empty block out"));
    assert_silent("unexpected-update", &paste(plan("+ run_as_non_root = true\n")));
    assert_silent("unexpected-update", &paste(plan("+ run_as_user = (known after apply)\n")));
}

#[test]
fn ignoring_a_list_says_that_it_freezes_the_own_items_too() {
    let fixes = |rest: &str| {
        let lines = format!("- env {{\n- name = \"EXTRA\" -> null\n}}{rest}");
        let plan = nested("~", "kubernetes_deployment_v1.a", "spec template spec container", &lines);
        paste(plan).recurring("*").report().fixes("recurring-diff")
    };
    assert!(fixes("\n# (2 unchanged blocks hidden)").contains("anything in `env`"));
    assert!(!fixes("").contains("anything in `env`"));
}

#[test]
fn a_routine_replacement_is_offered_before_its_workarounds() {
    let second_fix = |address: &str, block: &str| {
        let plan = nested("-/+", address, block, "~ name = \"a\" -> \"b\" # forces replacement");
        paste(plan).report().finding("forced-attribute")["fixes"][1]["id"].clone()
    };
    assert_eq!(second_fix("kubernetes_role_binding_v1.a", "role_ref"), "accept");
    assert_eq!(second_fix("kubernetes_persistent_volume_v1.a", "spec claim_ref"), "ignore-changes");
}

#[test]
fn a_label_of_the_release_is_to_leave_the_selector() {
    let fixes = |label: &str| {
        let lines = format!("~ match_labels = {{ # forces replacement\n~ \"{label}\" = \"1\" -> \"2\"\n}}");
        paste(nested("-/+", "kubernetes_deployment_v1.a", "spec selector", &lines)).report().fixes("forced-attribute")
    };
    assert!(fixes("app.kubernetes.io/version").contains("out of the selector"));
    assert!(!fixes("app").contains("out of the selector"));
}

#[test]
fn only_a_name_that_follows_its_content_is_to_be_created_first() {
    let fixes = |new_name: &str| {
        let lines = format!(
            "\n~ data = {{\n~ \"a\" = \"1\" -> \"2\"\n}}\n~ metadata {{\n\
             ~ name = \"app-1708d735\" -> \"{new_name}\" # forces replacement\n}}"
        );
        paste(text_plan("-/+", "kubernetes_config_map_v1.a", &lines)).report().fixes("identity-change")
    };
    assert!(fixes("app-3b970293").contains("create_before_destroy"));
    assert!(!fixes("web-3b970293").contains("create_before_destroy"));
}

#[test]
fn an_import_that_is_replaced_is_not_blamed_on_an_upgrade() {
    let line = "~ storage_class_name = \"a\" -> \"b\" # forces replacement";
    let plan = nested("-/+", "kubernetes_persistent_volume_claim_v1.a", "spec", line);
    let imported = plan.replacen('\n', "\n  # (imported from \"default/a\")\n", 1);
    assert!(said(&imported).contains("This plan imports it") && !said(&imported).contains("came with an upgrade"));
    assert!(said(&plan).contains("came with an upgrade"));
}

#[test]
fn a_destroy_says_what_the_plan_shows_would_go_with_it() {
    let destroyed = |address: &str, lines: &str| said(&text_plan("-", address, lines));
    let patch = |name: &str| {
        destroyed("kubernetes_config_map_v1_data.a", &format!("\n- metadata {{\n- name = \"{name}\" -> null\n}}"))
    };
    assert!(patch("aws-auth").contains("access of every role") && !patch("settings").contains("access of every role"));
    let pool = |group: &str| {
        let lines = format!("\n- api_version = \"{group}/v1\" -> null\n- kind = \"NodePool\" -> null");
        destroyed("kubectl_manifest.a", &lines)
    };
    assert!(pool("karpenter.sh").contains("all the nodes") && !pool("example.com").contains("all the nodes"));
    let volume = |policy: &str| {
        let lines = format!("\n- spec {{\n- persistent_volume_reclaim_policy = \"{policy}\" -> null\n}}");
        destroyed("kubernetes_persistent_volume_v1.a", &lines)
    };
    assert!(volume("Retain").contains("its storage stays") && !volume("Delete").contains("its storage stays"));
}

#[test]
fn a_drift_note_names_what_matters_and_not_the_bookkeeping_beside_it() {
    let paths = |more: &str| {
        let text = format!(
            "  # kubernetes_deployment_v1.a has changed\n  ~ resource \"kubernetes_deployment_v1\" \"a\" {{\n\
             ~ metadata {{\n~ generation = 1 -> 2\n}}\n{more}}}\n"
        );
        paste(text).report().finding("drift-note")["paths"].clone()
    };
    assert_eq!(paths("~ spec {\n~ replicas = \"1\" -> \"2\"\n}\n"), serde_json::json!(["spec.replicas"]));
    assert_eq!(paths(""), serde_json::json!(["metadata.generation"]));
}

#[test]
fn a_name_that_was_generated_comes_from_a_resource() {
    let first_cause = |old: &str| {
        let line = format!("\n~ name = \"{old}\" -> (known after apply) # forces replacement");
        details(paste(text_plan("-/+", "google_container_node_pool.a", &line)), "unknown-forces-replace")
    };
    for generated in ["pool-04b2", "pool20240607121210331800000002"] {
        assert!(first_cause(generated).contains("The likeliest cause: an upgrade of its module"), "{generated}");
    }
    for chosen in ["pool", "pool-face", "pool-2024", "pool-e2"] {
        assert!(first_cause(chosen).contains("The likeliest cause: it comes from a data source"), "{chosen}");
    }
}

#[test]
fn a_config_map_that_loses_all_its_data_gets_a_hint() {
    let plan = |rest: &str| {
        let lines = format!("\n~ data = {{\n- \"a\" = \"1\" -> null\n{rest}}}");
        paste(text_plan("~", "kubernetes_config_map_v1.a", &lines))
    };
    assert!(details(plan(""), "unexpected-update").contains("found nothing"));
    assert_silent("unexpected-update", &plan("# (1 unchanged element hidden)\n"));
}
