//! Manifests and charts as their projects publish them: large, split from one file, imported and upgraded.

use serde_json::{Value, json};

use super::*;

fn fix_ids(report: &Report, rule: &str) -> Vec<String> {
    items(&report.finding(rule)["fixes"]).map(|fix| fix["id"].as_str().unwrap().to_owned()).collect()
}

fn at(mut change: Value, address: &str) -> Value {
    change["address"] = json!(address);
    change
}

fn workload(kind: &str, container: Value) -> Value {
    let template = json!({"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [container]}});
    json!({"apiVersion": "apps/v1", "kind": kind, "metadata": {"name": "a", "namespace": "shop"},
        "spec": {"selector": {"matchLabels": {"app": "a"}}, "template": template}})
}

#[test]
fn a_secret_in_an_instance_key_is_masked_in_the_report_and_in_a_link() {
    let keyed = |symbol: &str, password: &str| {
        let yaml = format!(r"apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\nstringData:\n  pin: {password}\n");
        let phrase = if symbol == "-" { "destroyed" } else { "created" };
        format!(
            "  # kubectl_manifest.a[\"{yaml}\"] will be {phrase}\n  {symbol} resource \"kubectl_manifest\" \"a\" {{\n      \
             {symbol} kind = \"Secret\"\n      {symbol} name = \"db\"\n    }}\n\n"
        )
    };
    let input = paste(keyed("-", "Zq7old") + &keyed("+", "Zq7new") + "Plan: 1 to add, 0 to change, 1 to destroy.\n");
    let report = input.report();
    assert!(report.fixes("address-change").contains("Copy the whole address"));
    assert!(!report.0.to_string().contains("Zq7"), "{}", report.0);
    let shared = input.analyzer().share(&input.paste, &input.options, "").unwrap();
    assert!(shared.differences.is_empty() && !content_of(&shared.url).to_string().contains("Zq7"));
}

#[test]
fn a_key_that_is_a_manifest_is_short_in_prose_and_whole_in_a_fix() {
    let address = format!("kubectl_manifest.a[\"kind: Widget\\n{}\"]", "size: 1\\n".repeat(40));
    let report = plan([at(kubectl("delete", widget(json!({})), json!(null)), &address)]).report();
    let finding = report.finding("planned-destroy");
    assert!(finding["summary"].as_str().unwrap().contains('…') && finding["address"] == address.as_str());
    assert!(report.fixes("planned-destroy").contains(&address));
}

#[test]
fn a_flag_that_may_only_be_unset_is_never_pinned_to_false() {
    let replaced = |flag: &str| {
        let body = format!(
            "\n      ~ spec {{\n          ~ template {{\n              ~ spec {{\n                  ~ {flag} = false -> true \
             # forces replacement\n                }}\n            }}\n        }}"
        );
        paste(text_plan("-/+", "kubernetes_job_v1.a", &body)).report()
    };
    let unset = replaced("automount_service_account_token");
    assert_eq!(fix_ids(&unset, "forced-attribute")[0], "ignore-changes");
    assert!(!unset.fixes("forced-attribute").contains("= false"));
    assert!(replaced("host_network").fixes("forced-attribute").contains("host_network = false"));
}

#[test]
fn shifted_objects_of_several_kinds_get_keys_that_differ() {
    let shift = |index: usize, kind: &str, old: &str, new: &str| {
        let side = |name: &str| {
            json!({"kind": kind, "name": name, "namespace": "shop", "api_version": "example.com/v1",
            "yaml_body_parsed": json!({"kind": kind, "metadata": {"name": name, "namespace": "shop"}}).to_string()})
        };
        let change = change(&format!("kubectl_manifest.a[{index}]"), "delete create", side(old), side(new));
        forcing(change, json!([["name"]]))
    };
    let fixes = |last: &str| {
        plan([shift(0, "Queue", "a", "b"), shift(1, "Queue", "b", "c"), shift(2, last, "c", "d")])
            .report()
            .fixes("identity-change")
    };
    assert!(fixes("Queue").contains("a[\"c\"]") && fixes("Topic").contains("a[\"Topic/shop/c\"]"));
}

#[test]
fn only_a_daemon_set_fails_on_an_edit_of_its_pods() {
    let edit = |kind: &str| {
        let [old, new] = ["a:1", "a:2"].map(|image| workload(kind, json!({"name": "a", "image": image})));
        plan([manifest("update", old, new)])
    };
    let annotation = "metadata.annotations[\"deprecated.daemonset.template.generation\"]";
    check("server-rewrite", edit("DaemonSet"), &[annotation], [edit("Deployment")]);
}

#[test]
fn a_source_that_keeps_its_index_takes_no_other_default() {
    let from_field =
        json!({"name": "POD", "valueFrom": {"fieldRef": {"apiVersion": "v1", "fieldPath": "metadata.name"}}});
    let with = |env: Value| workload("Deployment", json!({"name": "a", "image": "a", "env": env}));
    let appended =
        manifest("update", with(json!([from_field])), with(json!([from_field, {"name": "A", "value": "b"}])));
    assert!(plan([appended]).report().rules().is_empty());
}

#[test]
fn a_tainted_job_is_told_why_it_will_fail_again() {
    let job = |labels: &str| {
        let body = format!(
            "\n      ~ object = {{\n          ~ spec = {{\n              ~ template = {{\n                  ~ metadata = {{\n                      \
             ~ labels = {{\n                          - {labels} = \"a\"\n                            # (1 unchanged attribute hidden)\n                        \
             }}\n                    }}\n                }}\n            }}\n        }}\n        # (1 unchanged attribute hidden)"
        );
        paste(
            text_plan("-/+", "kubernetes_manifest.a", &body)
                .replace("must be replaced", "is tainted, so must be replaced"),
        )
    };
    check("server-rewrite", job("controller-uid"), &["spec.template.metadata.labels"], [job("tier")]);
}

#[test]
fn a_manifest_too_large_for_its_annotation_needs_server_side_apply() {
    let sized = |bytes: usize, on_server: bool| {
        let mut create = kubectl("create", json!(null), widget(json!({"text": "a".repeat(bytes)})));
        create["change"]["after"]["server_side_apply"] = json!(on_server);
        plan([create])
    };
    let silent = [sized(263_000, true), sized(260_000, false)];
    check("schema-violation", sized(263_000, false), &["metadata.annotations"], silent);
}

#[test]
fn a_list_of_objects_is_no_manifest() {
    let create = |body: Value| {
        plan([change("kubectl_manifest.a", "create", json!(null), json!({"yaml_body_parsed": body.to_string()}))])
    };
    let own_kind = json!({"apiVersion": "example.com/v1", "kind": "AllowList", "metadata": {"name": "a"}, "items": []});
    check(
        "malformed-manifest",
        create(json!({"apiVersion": "v1", "kind": "List", "items": []})),
        &["kind"],
        [create(own_kind)],
    );
}

#[test]
fn a_controller_deletes_what_it_deployed_only_if_the_object_asks_for_that() {
    let destroy = |api_version: &str, kind: &str, finalizers: Value, prune: bool| {
        let metadata = json!({"name": "a", "finalizers": finalizers});
        let object = json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "spec": {"prune": prune}});
        plan([manifest("delete", object, json!(null))])
    };
    let argo = |finalizers| destroy("argoproj.io/v1alpha1", "Application", finalizers, true);
    check("cascading-delete", argo(json!(["resources-finalizer.argocd.argoproj.io"])), &[], [argo(json!([]))]);
    let flux = |prune| destroy("kustomize.toolkit.fluxcd.io/v1", "Kustomization", json!([]), prune);
    let kept_by = |setting: Value| {
        let mut object =
            json!({"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "spec": setting});
        object["spec"]["prune"] = json!(true);
        plan([manifest("delete", object, json!(null))])
    };
    let silent = [flux(false), kept_by(json!({"deletionPolicy": "Orphan"})), kept_by(json!({"suspend": true}))];
    check("cascading-delete", flux(true), &[], silent);
}

#[test]
fn an_item_that_moves_up_was_not_changed_in_the_cluster() {
    let item = |name: &str, size: u8| json!({"name": name, "size": size});
    let [old, new] =
        [json!([item("a", 1), item("b", 2)]), json!([item("b", 3)])].map(|all| widget(json!({"all": all})));
    assert_silent("undoes-live-change", &plan([manifest("update", old, new)]));
}

#[test]
fn a_release_is_not_replaced_against_an_error_of_its_plan() {
    let fixes = |title: &str| {
        let detail = "StatefulSet.apps \"a\" is invalid: spec: Forbidden: updates to statefulset spec for fields other \
                      than 'replicas' are forbidden";
        fix_ids(&error("helm_release.a", title, detail).report(), "immutable-field")
    };
    assert_eq!(fixes("Visit Error"), ["revert", "orphan"]);
    assert_eq!(fixes("Error upgrading chart"), ["revert", "orphan", "replace"]);
}

#[test]
fn the_last_finding_within_the_limit_says_that_there_may_be_more() {
    let with = |count: usize| {
        let names = || (0..count).map(|index| format!("size{index}"));
        let crd = widget_crd(names().map(|name| (name, json!({"type": "integer", "maximum": 1}))).collect());
        let create = kubectl("create", json!(null), widget(names().map(|name| (name, json!(2))).collect()));
        plan([create]).crd(crd).report().0.to_string()
    };
    assert!(with(12).contains("may have more") && !with(9).contains("may have more"));
}

#[test]
fn a_secret_in_a_key_is_masked_in_json_and_within_an_error() {
    let json = r#"kubectl_manifest.a["{\"kind\":\"Secret\",\"stringData\":{\"pin\":\"Zq7xFirst\"}}"]"#;
    let yaml = r#"kubectl_manifest.a["kind: Secret\nstringData:\n  pin: Zq7xFirst\n"]"#;
    let destroyed = plan([at(kubectl("delete", widget(json!({})), json!(null)), json)]);
    for input in [destroyed, paste(format!("Error: Cycle: kubectl_manifest.b, {yaml}\n"))] {
        let report = input.report().0.to_string();
        assert!(report.contains("(secret ") && !report.contains("Zq7x"), "{report}");
    }
}
