//! What a fix can do wrong in another situation that gives the same paste.

use serde_json::{Value, json};

use super::*;

fn left_out(address: &str, reason: &str, before: Value) -> Value {
    because(change(address, "delete", before, Value::Null), reason)
}

fn refused_by_helm(names: &[&str]) -> Input {
    let refusal = |name: &&str| {
        format!(
            "cannot patch \"{name}\" with kind Deployment: Deployment.apps \"{name}\" is invalid: spec.selector: Invalid \
             value: {{}}: field is immutable"
        )
    };
    error("helm_release.a", &names.iter().map(refusal).collect::<Vec<_>>().join(" && "), "")
}

#[test]
fn a_delete_names_the_other_objects_that_helm_could_not_patch() {
    let fixes = |names: &[&str]| refused_by_helm(names).report().fixes("immutable-field");
    assert!(fixes(&["web", "api"]).contains("Deal with `Deployment/api` in the same go"));
    assert!(!fixes(&["web"]).contains("in the same go"));
    assert_link_agrees(refused_by_helm(&["web", "api"]));
}

#[test]
fn only_a_command_that_writes_asks_for_the_context() {
    let report = error("helm_release.a", "another operation (install/upgrade/rollback) is in progress", "").report();
    let asks = |fix: &Value| fix["title"].to_string().contains("current context");
    let fixes = items(&report.finding("release-busy")["fixes"]).map(|fix| (fix["id"].as_str().unwrap(), asks(fix)));
    assert_eq!(Vec::from_iter(fixes), [("inspect", false), ("delete-record", true), ("rollback", true)]);
}

#[test]
fn a_removed_block_says_where_it_does_not_work() {
    let fixes = |input: Input| input.report().fixes("planned-destroy");
    let gone = || plan([left_out("helm_release.a", "delete_because_no_resource_config", json!({}))]);
    assert!(fixes(gone()).contains("a saved plan") && fixes(gone()).contains("Before Terraform 1.7"));
    assert!(!fixes(gone().terraform("1.9.0")).contains("state rm"));
    assert!(!fixes(gone().terraform("1.5.7")).contains("a saved plan"));
    let off = plan([left_out("module.m.helm_release.a", "delete_because_no_module", json!({}))]).terraform("1.9.0");
    assert!(fixes(off).contains("only switched off"));
}

#[test]
fn an_import_block_asks_for_a_new_plan() {
    let refused = || error("kubernetes_secret.a", "secrets \"a\" already exists", "");
    assert!(refused().report().fixes("already-exists").contains("Read a new plan first"));
    assert!(!refused().terraform("1.3.9").report().fixes("already-exists").contains("Read a new plan first"));
}

#[test]
fn a_custom_resource_is_only_kept_with_its_crd() {
    let beside = |name: &str| {
        let crd = json!({ "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition", "metadata": { "name": name } });
        let crd = change("kubernetes_manifest.crd", "delete", json!({ "manifest": crd, "object": crd }), Value::Null);
        plan([manifest("delete", widget(json!({})), Value::Null), crd]).report().fixes("planned-destroy")
    };
    assert!(beside("widgets.example.com").contains("Keep `kubernetes_manifest.crd` too"));
    assert!(!beside("gadgets.example.com").contains("kubernetes_manifest.crd"));
}

#[test]
fn a_release_can_delete_what_it_did_not_render() {
    let install = |atomic: bool| {
        plan([change("helm_release.a", "create", Value::Null, json!({ "take_ownership": true, "atomic": atomic }))])
    };
    check("harmful-update", install(true), &[], [install(false)]);
    let program = json!({ "postrender": { "binary_path": "a.sh" } });
    let update =
        |before: &Value, after: &Value| plan([change("helm_release.a", "update", before.clone(), after.clone())]);
    let silent = [update(&json!({}), &program), update(&json!({ "postrender": { "binary_path": "" } }), &json!({}))];
    check("harmful-update", update(&program, &json!({})), &["postrender"], silent);
    let as_block = |blocks: Value| json!({ "postrender": blocks });
    let removed = update(&as_block(json!([{ "binary_path": "a.sh" }])), &as_block(json!([])));
    assert!(removed.report().rules().contains(&"harmful-update"));
}

#[test]
fn a_create_that_can_be_an_upgrade_is_named_as_not_checked() {
    let not_checked = |is_on: bool| {
        plan([change("helm_release.a", "create", Value::Null, json!({ "upgrade_install": is_on }))])
            .report()
            .not_checked()
    };
    assert!(not_checked(true).contains("`upgrade_install`") && !not_checked(false).contains("`upgrade_install`"));
}

#[test]
fn a_selector_is_kept_when_its_last_key_goes() {
    let fixes = |peer: Value| {
        let spec = json!({ "podSelector": {}, "ingress": [{ "from": [peer] }] });
        let policy = json!({ "apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "metadata": { "name": "a", "namespace": "b" }, "spec": spec });
        plan([manifest("create", Value::Null, policy)]).report().fixes("server-rewrite")
    };
    let said = fixes(json!({ "podSelector": { "matchLabels": {} } }));
    assert!(said.contains("Keep the selector itself") && !said.contains("also delete a key"), "{said}");
    assert!(!fixes(json!({ "ipBlock": { "cidr": "10.0.0.0/8", "except": [] } })).contains("selector"));
}

#[test]
fn a_rule_that_loses_its_peers_is_told_also_where_the_plan_hides_the_kind() {
    check("harmful-update", paste(fixture("policy-loses-peers.txt")), &["spec.ingress[0].from"], []);
}

#[test]
fn turning_an_object_off_can_only_delete_others_in_an_upgrade() {
    let warns = |start: &str| {
        let title =
            format!("{start}: Secret \"a\" in namespace \"b\" exists and cannot be imported into the current release");
        error("helm_release.a", &title, "").report().fixes("already-exists").contains("behind the same switch")
    };
    assert!(warns("Upgrade failed") && !warns("installation failed"));
}

#[test]
fn a_reset_can_drop_what_only_the_release_has() {
    let with = |values: &str, switch: &str| {
        let body = format!(
            "\n      ~ metadata = {{\n          ~ values = jsonencode(\n                {{\n                  - {values}\n                }}\n            ) \
             -> (known after apply)\n        }} -> (known after apply)\n      ~ {switch}\n        # (27 unchanged attributes hidden)"
        );
        paste(text_plan("~", "helm_release.a", &body))
    };
    let (guard, reset) = ("installCRDs = true", "reset_values = false -> true");
    let silent = [with("debug = true", reset), with(guard, "reset_values = true -> false")];
    check("helm-drops-values", with(guard, reset), &["reset_values"], silent);
    check("helm-drops-values", with(guard, "reuse_values = true -> false"), &["reuse_values"], []);
}

#[test]
fn a_replacement_waits_for_the_other_faults_of_its_object() {
    let warns = |other: &str| {
        let title = format!(
            "Deployment.apps \"a\" is invalid: [{other}spec.selector: Invalid value: {{}}: field is immutable]"
        );
        error("kubectl_manifest.a", &title, "").report().fixes("immutable-field").contains("stays gone")
    };
    assert!(warns("spec.template.spec.containers[0].image: Required value, ") && !warns(""));
}

#[test]
fn a_refresh_is_not_recorded_beside_an_object_that_was_not_found() {
    let changed = "  # kubernetes_secret.a has changed\n  ~ resource \"kubernetes_secret\" \"a\" {\n      ~ type = \"a\" -> \"b\"\n    }\n\n";
    let gone = "  # helm_release.b has been deleted\n  - resource \"helm_release\" \"b\" {\n    }\n\n";
    let offers = |text: String| paste(text).report().0["findings"].to_string().contains("apply -refresh-only");
    assert!(offers(changed.into()) && !offers(format!("{changed}{gone}")));
}

#[test]
fn only_a_release_that_is_kept_misses_its_install_hook() {
    let warns =
        |title: &str| error("helm_release.a", title, "").report().0["findings"].to_string().contains("that hook again");
    let failed = "failed post-install: job a failed: BackoffLimitExceeded";
    assert!(warns(failed));
    assert!(!warns(&format!("release a failed, and has been uninstalled due to atomic being set: {failed}")));
    assert!(!warns("post-upgrade hooks failed: job a failed: BackoffLimitExceeded"));
}

#[test]
fn an_ignored_field_of_a_container_goes_by_position() {
    let warns = |before: Value, after: Value| {
        let update = change("kubernetes_pod_v1.a", "update", json!({ "spec": [before] }), json!({ "spec": [after] }));
        plan([update]).recurring("kubernetes_pod_v1.a").report().fixes("recurring-diff").contains("goes by position")
    };
    let container = |image: &str| json!({ "container": [{ "name": "a", "image": image }] });
    assert!(warns(container("a:2"), container("a:1")));
    assert!(!warns(json!({ "hostname": "a" }), json!({ "hostname": "b" })));
}
