//! Renames and shifted lists, where a fix that is incomplete destroys what should stay.

use serde_json::{Value, json};

use super::*;

const CLAIM: &str = "kubernetes_persistent_volume_claim_v1";

fn named(namespace: &str, name: &str) -> Value {
    json!({ "metadata": [{ "namespace": namespace, "name": name }] })
}

/// The diff of a resource with these lines in its `metadata`, as one of several in a plan.
fn with_metadata(action: &str, address: &str, lines: &str) -> String {
    let words = [("+", "will be created"), ("-", "will be destroyed"), ("-/+", "must be replaced")];
    let (_, words) = words.iter().find(|(symbol, _)| *symbol == action).unwrap();
    let symbol = if action == "-/+" { "~" } else { action };
    format!("# {address} {words}\n{action} resource \"a_b\" \"c\" {{\n{symbol} metadata {{\n{lines}\n}}\n}}\n\n")
}

fn renamed(address: &str, key: &str, old: &str, new: &str) -> String {
    with_metadata("-/+", address, &format!("~ {key} = \"{old}\" -> \"{new}\" # forces replacement"))
}

#[test]
fn a_claim_whose_namespace_is_unknown_moves_with_its_module() {
    let with_claim = |name: &str| {
        let text = [
            with_metadata("-", "module.a.kubernetes_namespace_v1.n", "- name = \"shop\" -> null"),
            with_metadata("+", "module.b.kubernetes_namespace_v1.n", "+ name = \"shop\""),
            with_metadata(
                "-",
                &format!("module.a.{CLAIM}.d"),
                "- name = \"data\" -> null\n- namespace = \"shop\" -> null",
            ),
            with_metadata(
                "+",
                &format!("module.b.{CLAIM}.d"),
                &format!("+ name = \"{name}\"\n+ namespace = (known after apply)"),
            ),
        ];
        paste(text.concat()).report().fixes("address-change")
    };
    assert!(with_claim("data").contains("the module moved") && !with_claim("other").contains("the module moved"));
}

#[test]
fn the_blocks_for_one_file_name_what_they_do_not_keep() {
    let moved = |resource_type: &str| {
        [("old", "delete", named("a", "b"), json!(null)), ("new", "create", json!(null), named("a", "b"))]
            .map(|(name, action, before, after)| change(&format!("{resource_type}.{name}"), action, before, after))
    };
    let mut changes = [moved("kubernetes_secret"), moved("kubernetes_config_map")].concat();
    let statements = |changes: &[Value]| plan(changes.to_vec()).report().0["statements"].to_string();
    assert!(statements(&changes).contains("Plan again") && !statements(&changes).contains("do not keep"));
    changes.push(change(&format!("{CLAIM}.d"), "delete", named("a", "c"), json!(null)));
    assert!(statements(&changes).contains(&format!("do not keep `{CLAIM}.d`")));
}

#[test]
fn a_name_that_passes_between_module_instances_is_a_shift() {
    let fixes = |second: &str| {
        let text = renamed(&format!("module.t[0].{CLAIM}.d"), "namespace", "a", "b")
            + &renamed(&format!("module.t[1].{CLAIM}.d"), "namespace", second, "c");
        paste(text).report().0["findings"][0].to_string()
    };
    assert!(fixes("b").contains("Key the module's instances") && !fixes("b").contains("set-field"));
    assert!(!fixes("x").contains("Key the module's instances"));
}

#[test]
fn a_namespace_that_passes_between_instances_is_a_shift() {
    let text = renamed(&format!("{CLAIM}.d[0]"), "namespace", "a", "b")
        + &renamed(&format!("{CLAIM}.d[1]"), "namespace", "b", "c");
    let finding = paste(text).report().0["findings"][0].clone();
    assert_eq!((&finding["fixes"][0]["id"], &finding["dead_ends"]), (&json!("for-each"), &json!([])));
}

#[test]
fn an_object_that_joins_another_in_its_namespace_has_not_shifted() {
    let side = |key: &str, action: &str, old: &str, new: &str| {
        let mut entry = change(&format!("{CLAIM}.d[\"{key}\"]"), action, named(old, key), named(new, key));
        entry["change"]["replace_paths"] = json!([["metadata", 0, "namespace"]]);
        entry
    };
    let report = plan([side("a", "delete create", "x", "y"), side("b", "no-op", "y", "y")]).report();
    assert_eq!(report.finding("identity-change")["fixes"][0]["id"], "revert");
}

#[test]
fn crossed_moved_blocks_are_written_anew() {
    let moved = |key: &str, index: u8, old: &str| {
        renamed(&format!("{CLAIM}.d[\"{key}\"]"), "name", old, key).replacen(
            '\n',
            &format!("\n# (moved from {CLAIM}.d[{index}])\n"),
            1,
        )
    };
    let fixes =
        paste(moved("a", 0, "z") + &moved("z", 1, "a")).report().0["findings"][0]["fixes"][0]["snippet"].clone();
    assert!(fixes.as_str().unwrap().contains(&format!("from = {CLAIM}.d[0]\n  to   = {CLAIM}.d[\"z\"]")), "{fixes}");
}

#[test]
fn a_move_that_also_changes_a_forcing_argument_says_so() {
    let fixes = |class: &str| {
        let side = |class: &str| json!({ "metadata": [{ "name": "a" }], "spec": [{ "storage_class_name": class }] });
        let old = change(&format!("{CLAIM}.old"), "delete", side("slow"), json!(null));
        plan([old, change(&format!("{CLAIM}.new"), "create", json!(null), side(class))])
            .report()
            .fixes("address-change")
    };
    assert!(fixes("fast").contains("replaced all the same") && !fixes("slow").contains("replaced all the same"));
}

#[test]
fn nothing_is_offered_to_keep_what_the_apply_has_destroyed() {
    let said = |progress: &str| {
        let plan = renamed(&format!("{CLAIM}.d"), "name", "a", "b");
        said_of(
            &format!("{plan}Plan: 1 to add, 0 to change, 1 to destroy.\n{CLAIM}.d: {progress}\n"),
            "identity-change",
        )
    };
    let (gone, going) = (said("Destruction complete after 0s"), said("Destroying..."));
    assert!(gone.contains("destroyed it already") && gone.contains("backup") && !gone.contains("Keep the object"));
    assert!(!going.contains("destroyed it already") && going.contains("Keep the object"));
}

#[test]
fn the_verdict_says_when_a_destroy_has_happened() {
    let verdict = |progress: &str| {
        let plan = text_plan("-", "kubernetes_secret.a", "\n      - id = \"a/b\" -> null");
        paste(format!("{plan}kubernetes_secret.a: {progress}\n")).report().0["headline"].clone()
    };
    assert_eq!(verdict("Destruction complete after 0s"), "1 was destroyed.");
    assert_eq!(verdict("Destroying..."), "1 will be destroyed.");
}

#[test]
fn an_object_that_its_old_address_holds_is_not_imported() {
    let fixes = |old_name: &str| {
        let old = with_metadata("-", "kubernetes_secret.old", &format!("- name = \"{old_name}\" -> null"));
        let new = with_metadata("+", "kubernetes_secret.new", "+ name = \"a\"");
        paste(old + &new + &error("kubernetes_secret.new", "secrets \"a\" already exists", "").paste)
            .report()
            .fixes("already-exists")
    };
    assert!(!fixes("a").contains("import") && fixes("b").contains("import"));
}

#[test]
fn a_claim_that_was_deleted_by_hand_comes_back_empty() {
    let outcome = |address: &str| {
        let text =
            format!("{address}: Refreshing state... [id=a/b]\n") + &with_metadata("+", address, "+ name = \"b\"");
        paste(text).report().finding("unexpected-update")["outcome"].clone()
    };
    assert_eq!([outcome(&format!("{CLAIM}.d")), outcome("kubernetes_config_map.c")], ["needs-attention", "fine"]);
}

#[test]
fn module_instances_with_names_for_keys_do_not_shift() {
    let text = renamed("module.t[\"dev\"].kubernetes_secret.s", "name", "v2", "v3")
        + &renamed("module.t[\"prod\"].kubernetes_secret.s", "name", "v1", "v2");
    assert!(!paste(text).report().0.to_string().contains("shifted"));
}

#[test]
fn patches_of_different_parts_clash_under_one_manager() {
    let patches = |manager: &str| {
        let metadata = serde_json::json!([{"name": "a", "namespace": "b"}]);
        let labels = serde_json::json!({"kind": "ConfigMap", "metadata": metadata, "field_manager": "Terraform"});
        let data = serde_json::json!({"metadata": metadata, "field_manager": manager});
        plan(
            [("kubernetes_labels.a", labels), ("kubernetes_config_map_v1_data.a", data)]
                .map(|(address, after)| change(address, "create", serde_json::Value::Null, after)),
        )
    };
    check("shared-object", patches("Terraform"), &[], [patches("data")]);
}

#[test]
fn an_error_in_a_generated_block_is_told_apart_from_ones_own() {
    let refusal = "Error: spec.0.active_deadline_seconds must be greater than 0\n\n  with kubernetes_pod_v1.a,\n  on gen.tf line 4:\n";
    let first_fix =
        |above: &str| paste(format!("{above}{refusal}")).report().finding("schema-violation")["fixes"][0]["id"].clone();
    assert_eq!(first_fix("Warning: Config generation is experimental\n\n"), "edit-generated");
    assert_eq!(first_fix(""), "correct-value");
}

#[test]
fn another_block_may_go_to_another_cluster() {
    let confidence = |from: &str, to: &str| {
        let named = || serde_json::json!({ "metadata": [{ "name": "a", "namespace": "b" }] });
        let destroy = change(from, "delete", named(), serde_json::Value::Null);
        let report = plan([destroy, change(to, "create", serde_json::Value::Null, named())]).report();
        report.finding("address-change")["confidence"].clone()
    };
    assert_eq!(confidence("kubernetes_secret.a", "kubernetes_secret.b"), "likely");
    assert_eq!(confidence("kubernetes_secret.a[0]", r#"kubernetes_secret.a["a"]"#), "certain");
}

#[test]
fn only_crossed_moves_are_told_to_be_corrected() {
    let first_fix = |second_name: &str| {
        let moved = |name: &str, old: &str, new: &str| {
            let line = format!("\n~ metadata {{\n~ name = \"{old}\" -> \"{new}\" # forces replacement\n}}");
            let block = text_plan("-/+", &format!("kubernetes_secret.{name}"), &line);
            let header = format!("must be replaced\n  # (moved from kubernetes_secret.old_{name})");
            block.split("Plan:").next().unwrap().replace("must be replaced", &header)
        };
        let both = moved("a", "b", "a") + &moved("b", second_name, "d");
        let report = paste(both.replace("Terraform will perform the following actions:", "")).report();
        report.finding("identity-change")["fixes"][0]["id"].clone()
    };
    assert_eq!([first_fix("a"), first_fix("c")], ["correct-moved", "revert"]);
}

#[test]
fn one_object_in_two_modules_is_named_beside_its_error_and_its_destroy() {
    use serde_json::{Value, json};
    let named = |name: &str| json!({ "metadata": [{ "name": name, "namespace": "b" }] });
    let other = |name: &str| change("module.b.kubernetes_secret.a", "create", Value::Null, named(name));
    let failed = |name: &str| {
        let planned = plan([change("module.a.kubernetes_secret.a", "create", Value::Null, named("a")), other(name)]);
        let failure = "Error: secrets \"a\" already exists\n\n  with module.a.kubernetes_secret.a,\n";
        paste(format!("{}\n{failure}", planned.paste)).report().finding("already-exists")["fixes"][0]["id"].clone()
    };
    assert_eq!([failed("a"), failed("c")], ["rename", "import"]);

    let destroyed = |name: &str| {
        let kept = change("module.b.kubernetes_secret.a", "update", named(name), named(name));
        details(
            plan([change("module.a.kubernetes_secret.a", "delete", named("a"), Value::Null), kept]),
            "planned-destroy",
        )
    };
    assert!(destroyed("a").contains("deletes its object too") && !destroyed("c").contains("deletes its object too"));
}

#[test]
fn the_only_instance_of_a_whole_plan_has_not_shifted() {
    let line = "\n~ metadata {\n~ name = \"a\" -> \"b\" # forces replacement\n}";
    let whole = text_plan("-/+", "kubernetes_secret.a[0]", line);
    assert!(!said_of(&whole, "identity-change").contains("Its key is a position"));
    assert!(said_of(whole.split("Plan:").next().unwrap(), "identity-change").contains("Its key is a position"));
}
