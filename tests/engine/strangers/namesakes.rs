//! One object at two addresses, where one of them is in another module or is not planned at all.

use serde_json::json;

use super::*;

const REFRESH: &str = "kubernetes_namespace.first: Refreshing state... [id=shop]\n\
                       kubernetes_namespace.other: Refreshing state... [id=not-for-a-link]\n\n";

fn namespace(symbol: &str, name: &str) -> String {
    let body = format!("\n      {symbol} metadata {{\n          {symbol} name = \"{name}\"\n        }}");
    text_plan(symbol, "kubernetes_namespace_v1.second", &body)
}

fn refusal() -> String {
    error("kubernetes_namespace_v1.second", "namespaces \"shop\" already exists", "").paste
}

#[test]
fn a_create_is_held_against_what_was_only_refreshed() {
    let beside = |name: &str| paste(REFRESH.to_owned() + &namespace("+", name));
    let cut = paste(beside("shop").paste.split("Plan:").next().unwrap());
    let of_other_kind =
        paste(beside("shop").paste.replace("kubernetes_namespace.first", "kubernetes_storage_class.first"));
    let report = check("shared-object", beside("shop"), &[], [beside("web"), cut, of_other_kind]);
    assert!(report.finding("shared-object").to_string().contains("kubernetes_namespace.first"));
    assert_link_agrees(beside("shop"));
}

#[test]
fn an_object_that_the_state_has_at_another_address_is_imported_only_in_another_cluster() {
    let input = paste(REFRESH.to_owned() + &refusal());
    let fixes = input.report().fixes("already-exists");
    assert!(fixes.contains("`moved`") && fixes.contains("Only if they go to different clusters"), "{fixes}");

    let link = input.analyzer().share(&input.paste, &input.options, "").unwrap().url;
    let shared = content_of(&link).to_string();
    assert!(
        shared.contains("kubernetes_namespace.first") && !shared.contains("kubernetes_namespace.other"),
        "{shared}"
    );
    assert_link_agrees(input);
}

#[test]
fn an_address_that_the_apply_destroyed_has_no_object() {
    let log = format!("{REFRESH}kubernetes_namespace.first: Destruction complete after 1s\n\n{}", refusal());
    assert!(!said_of(&log, "already-exists").contains("is that object"));
}

#[test]
fn a_destroy_says_who_else_has_the_object() {
    let secret = "\n      - id = \"shop/db\" -> null\n      - metadata {\n          - name = \"db\" -> null\n          \
                  - namespace = \"shop\" -> null\n        }";
    let beside = |id: &str| {
        let refresh = format!("kubernetes_secret_v1.new: Refreshing state... [id={id}]\n\n");
        said_of(&(refresh + &text_plan("-", "kubernetes_secret.old", secret)), "planned-destroy")
    };
    assert!(beside("shop/db").contains("deletes its object too"));
    assert!(!beside("web/db").contains("deletes its object too"));
}

#[test]
fn two_calls_of_a_module_share_an_object_unless_most_of_theirs_are_alike() {
    let calls = |secrets: [&str; 2]| {
        let create = |module: &str, block: &str, name: &str| {
            let metadata = json!({ "metadata": [{ "name": name, "namespace": "shop" }] });
            change(&format!("module.{module}.{block}"), "create", json!(null), metadata)
        };
        plan([
            create("a", "kubernetes_config_map.this", "settings"),
            create("b", "kubernetes_config_map.this", "settings"),
            create("a", "kubernetes_secret.this", secrets[0]),
            create("b", "kubernetes_secret.this", secrets[1]),
        ])
    };
    check("shared-object", calls(["a", "b"]), &[], [calls(["db", "db"])]);
    assert_link_agrees(calls(["a", "b"]));
}

#[test]
fn a_data_source_holds_no_object() {
    let log = format!("data.kubernetes_namespace.first: Refreshing state... [id=shop]\n\n{}", refusal());
    assert!(paste(log).report().fixes("already-exists").contains("If it is yours to manage"));
}

#[test]
fn a_cut_plan_may_hide_that_the_other_address_is_the_old_one() {
    let plan = namespace("+", "shop").replace("0 to destroy", "1 to destroy");
    assert!(paste(format!("{REFRESH}{plan}\n{}", refusal())).report().fixes("already-exists").contains("`moved`"));
}

#[test]
fn an_object_of_a_retired_type_is_imported_unless_its_api_is_still_served() {
    let metadata = "\n      + metadata {\n          + name = \"a\"\n          + namespace = \"b\"\n        }";
    let successor = |old: &str, new: &str| {
        format!("{old}.a: Refreshing state... [id=b/a]\n\n") + &text_plan("+", &format!("{new}.a"), metadata)
    };
    let autoscaler = successor("kubernetes_horizontal_pod_autoscaler", "kubernetes_horizontal_pod_autoscaler_v2");
    assert!(paste(autoscaler).report().fixes("already-exists").contains("import"));

    let cron_job = successor("kubernetes_cron_job", "kubernetes_cron_job_v1");
    let update = text_plan("~", "kubernetes_cron_job.b", "\n      ~ a = 1 -> 2").replace("0 to add", "1 to add");
    let beside_update = paste(cron_job.split("Plan:").next().unwrap().to_owned() + &update);
    check("already-exists", paste(cron_job), &[], [beside_update]);
}

const WIDGET_ID: &str = "/apis/example.com/v1/namespaces/shop/widgets/a";

#[test]
fn a_custom_resource_is_known_by_the_plural_in_its_id() {
    let beside = |id: &str| {
        let body = "\n      + api_version = \"example.com/v1\"\n      + kind = \"Widget\"\n      + name = \"a\"\n      + namespace = \"shop\"";
        let refresh = format!("module.m.kubectl_manifest.a: Refreshing state... [id={id}]\n\n");
        paste(refresh + &text_plan("+", "kubectl_manifest.a", body))
    };
    let others = [WIDGET_ID.replace("widgets", "gadgets"), WIDGET_ID.replace("example.com", "example.org")];
    check("shared-object", beside(WIDGET_ID), &[], others.map(|id| beside(&id)));
    assert_link_agrees(beside(WIDGET_ID));
}

#[test]
fn a_rename_deletes_the_object_of_another_holder_too() {
    let beside = |id: &str| {
        let body = "\n      ~ id = \"shop/a\" -> (known after apply)\n      ~ metadata {\n          \
                    ~ name = \"a\" -> \"b\" # forces replacement\n            namespace = \"shop\"\n        }";
        let refresh = format!("kubernetes_secret.first: Refreshing state... [id={id}]\n\n");
        paste(refresh + &text_plan("-/+", "kubernetes_secret.copy", body))
    };
    let first_fix = |id| beside(id).report().finding("identity-change")["fixes"][0]["id"].clone();
    assert_eq!(first_fix("shop/a"), "forget");
    assert_eq!(first_fix("shop/c"), "revert");
    assert_link_agrees(beside("shop/a"));
}

#[test]
fn a_second_import_of_an_object_is_not_renamed() {
    let import = namespace("~", "shop").replace("in-place\n", "in-place\n  # (imported from \"shop\")\n");
    let import = import.replace("~ name", "  name").replace("Plan: ", "Plan: 1 to import, ");
    assert!(
        paste(REFRESH.to_owned() + &import).report().fixes("shared-object").contains("Take out the `import` block")
    );
}

#[test]
fn a_namespace_exists_if_a_refreshed_object_is_in_it() {
    let beside = |refresh: &str| paste(format!("{refresh}\n{}", namespace("+", "shop")));
    let resident = "kubernetes_secret.db: Refreshing state... [id=shop/db]\n";
    let made_again = {
        let metadata = |metadata| json!({ "metadata": [metadata] });
        let secret = metadata(json!({ "name": "db", "namespace": "shop" }));
        plan([
            change("kubernetes_secret.db", "create", json!(null), secret),
            change("kubernetes_namespace.a", "create", json!(null), metadata(json!({ "name": "shop" }))),
        ])
    };
    let silent = [
        beside("kubernetes_secret.db: Refreshing state... [id=web/db]\n"),
        beside(&format!("{resident}kubernetes_namespace.east: Refreshing state... [id=shop]\n")),
        paste(beside(resident).paste.split("Plan:").next().unwrap()),
        made_again,
    ];
    let report = check("already-exists", beside(resident), &[], silent);
    assert_eq!(report.finding("already-exists")["confidence"], "likely");
    assert_link_agrees(beside(resident));
    assert!(said_of(&refusal(), "already-exists").contains("`create_namespace = true`"));
}

#[test]
fn several_taken_names_in_an_empty_state_hint_at_another_workspace() {
    let first_fix = |refresh: &str, errors: &str| {
        let text = format!("{refresh}{}\n{errors}", namespace("+", "shop"));
        paste(text).report().finding("already-exists")["fixes"][0]["id"].clone()
    };
    let both = refusal() + &error("kubernetes_secret.b", "secrets \"b\" already exists", "").paste;
    assert_eq!(first_fix("", &both), "check-state");
    assert_eq!(first_fix("", &refusal()), "import");
    assert_eq!(first_fix("kubernetes_secret.c: Refreshing state... [id=web/c]\n", &both), "import");
}
