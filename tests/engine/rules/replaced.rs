//! Why is it replaced?

use super::*;

#[test]
fn preserve_unknown_replace() {
    let text = || paste(text_plan("-/+", "kubernetes_manifest.w", SCHEMALESS_EDIT));
    let silent = [
        text().provider("kubernetes=2.33.0"),
        text().provider("kubernetes=2.10.0"),
        plan([renamed("x")]).crd(free_form()),
    ];
    let report = check("preserve-unknown-replace", text().crd(free_form()), &["spec.config"], silent);
    assert_eq!(report.finding("preserve-unknown-replace")["evidence"][1]["source"], "crd");
    assert!(report.fixes("preserve-unknown-replace").contains(">= 2.33.0"));

    let without_crd = check("preserve-unknown-replace", text(), &["spec.config"], []);
    assert_eq!(without_crd.finding("preserve-unknown-replace")["confidence"], "likely");
}

#[test]
fn the_warning_of_a_newer_provider_rules_out_a_schemaless_cause() {
    let warning = error(
        "kubernetes_manifest.w",
        "The attribute path AttributeName(\"spec\") value's type is an x-kubernetes-preserve-unknown-field",
        "",
    );
    let text = text_plan("-/+", "kubernetes_manifest.w", SCHEMALESS_EDIT) + &warning.paste.replace("Error", "Warning");
    assert_eq!(paste(text).report().rules()[0], "unexplained-replace");
}

#[test]
fn a_second_cause_is_mentioned() {
    let mut new = widget(json!({"config": {"mode": "b"}}));
    new["metadata"]["name"] = json!("x");
    let paths = json!([["manifest", "metadata", "name"], ["manifest", "spec", "config"]]);
    let report = plan([forcing(manifest(REPLACE, widget(json!({"config": {"mode": "a"}})), new), paths)]).report();
    assert_eq!(report.rules(), ["identity-change"]);
    assert_eq!(report.finding("identity-change")["second_cause"]["paths"], json!(["spec.config"]));
    assert!(report.finding("identity-change")["details"].to_string().contains("preserve-unknown-replace"));
}

#[test]
fn no_schema_replace() {
    let cut = fixture("no-schema.txt").split("      ~ object").next().unwrap().to_owned();
    let silent = [paste(text_plan("-/+", "kubernetes_manifest.w", SCHEMALESS_EDIT)), paste(cut)];
    let report = check("no-schema-replace", paste(fixture("no-schema.txt")), &[], silent);
    assert_eq!(report.rules(), ["no-schema-replace"]);
    assert_eq!(report.notes(), "[]");
}

#[test]
fn identity_change() {
    check(
        "identity-change",
        plan([renamed("x")]),
        &["metadata.name"],
        [plan([renamed(UNKNOWN)]), paste(fixture("import-replace.txt"))],
    );
}

#[test]
fn import_replace() {
    let body = widget(json!({"size": 1}));
    let imported = |actions| {
        change("kubernetes_manifest.w", actions, json!({"object": body}), json!({"manifest": body, "object": body}))
    };
    let firing = plan([forcing(imported(REPLACE), json!([["manifest", "kind"]]))]);
    let report =
        check("import-replace", firing, &[], [plan([imported("update")]), paste(fixture("import-replace.json"))]);
    assert!(report.fixes("import-replace").contains("apiVersion=example.com/v1,kind=Widget,namespace=shop,name=w"));
}

#[test]
fn forced_attribute() {
    let engine = |after: &str| {
        plan([forcing(
            change("aws_db.a", REPLACE, json!({"engine": "a"}), json!({"engine": after})),
            json!([["engine"]]),
        )])
    };
    check("forced-attribute", engine("b"), &["engine"], [engine(UNKNOWN), plan([renamed("x")])]);
}

#[test]
fn unknown_forces_replace() {
    for name in ["deferred-read.txt", "deferred-read.json"] {
        let report =
            check("unknown-forces-replace", paste(fixture(name)), &["metadata.namespace"], [plan([renamed("x")])]);
        assert!(
            report
                .fixes("unknown-forces-replace")
                .contains("In data.kubernetes_namespace_v1.target, delete depends_on")
        );
    }
}

#[test]
fn tainted_and_requested() {
    let with = |reason| plan([because(size_edit(REPLACE), reason)]);
    check("tainted", with("replace_because_tainted"), &[], [with("replace_by_request")]);
    check("requested-replace", with("replace_by_request"), &[], [with("replace_because_tainted")]);
    check("requested-replace", with("replace_by_triggers"), &[], []);
}

#[test]
fn unexplained_replace() {
    let report = check("unexplained-replace", paste("  # aws_db.a must be replaced"), &[], [plan([renamed("x")])]);
    assert_eq!(
        report.finding("unexplained-replace")["confirm_command"],
        "terraform plan -out=plan.tfplan && terraform show -json plan.tfplan"
    );
}

#[test]
fn a_json_plan_names_the_module_that_has_depends_on() {
    let fixes = paste(fixture("module-depends-on.json")).report().fixes("unknown-forces-replace");
    assert!(fixes.contains("In module.m, delete depends_on"), "{fixes}");
}

#[test]
fn a_shifted_count_is_cured_by_moving() {
    let named = |name: &str| json!({"metadata": [{"name": name}]});
    let shifted =
        forcing(change("kubernetes_secret.a[1]", REPLACE, named("b"), named("c")), json!([["metadata", 0, "name"]]));
    let report = plan([shifted, change("kubernetes_secret.a[2]", "delete", named("c"), json!(null))]).report();
    assert!(report.fixes("identity-change").contains("for_each"));
    assert_eq!(report.finding("identity-change")["dead_ends"], json!([]));
}

#[test]
fn what_a_paste_leaves_out_is_no_evidence() {
    let without = |words: &str, text: String| {
        paste(text.lines().filter(|line| !line.contains(words)).collect::<Vec<_>>().join("\n"))
    };
    let renamed = text_plan(
        "-/+",
        "kubernetes_manifest.w",
        &SCHEMALESS_EDIT.replacen("~ spec = {", "~ kind = \"A\" -> \"B\"\n          ~ spec = {", 1),
    );
    assert_eq!(without("known after apply", renamed).report().rules()[0], "identity-change");

    let cut = fixture("import-replace.txt").split("      ~ object").next().unwrap().to_owned();
    assert_eq!(paste(cut).report().rules()[0], "unexplained-replace");

    let masked =
        plan([kubectl("create", json!(null), widget(json!({"config": "(sensitive value)"})))]).crd(free_form());
    assert!(masked.report().rules().is_empty());
}

#[test]
fn a_shifted_list_is_keyed_by_name() {
    let pool = |name: &str| json!({"node_group_name": name});
    let renamed = |to: &str| {
        forcing(change("aws_eks_node_group.a[0]", REPLACE, pool("blue"), pool(to)), json!([["node_group_name"]]))
    };
    let last = || change("aws_eks_node_group.a[1]", "delete", pool("green"), json!(null));
    let fixes = plan([renamed("green"), last()]).report().fixes("forced-attribute");
    assert!(fixes.contains("from = aws_eks_node_group.a[1]\n  to   = aws_eks_node_group.a[\"green\"]"), "{fixes}");
    let unproven = plan([renamed("red"), last()]).report().fixes("forced-attribute");
    assert!(unproven.contains("If the list shifted") && !unproven.contains("moved {"), "{unproven}");
}

#[test]
fn a_name_that_is_now_generated_is_pinned() {
    let fixes = |old_prefix: Value| {
        let (before, after) =
            (json!({"name": "a-17", "name_prefix": old_prefix}), json!({"name": UNKNOWN, "name_prefix": "a-"}));
        plan([forcing(change("aws_iam_role.a", REPLACE, before, after), json!([["name"]]))])
            .report()
            .fixes("unknown-forces-replace")
    };
    assert!(fixes(json!(null)).contains("name = \"a-17\""));
    assert!(!fixes(json!("a-")).contains("a-17"));
}

#[test]
fn another_resource_of_the_plan_is_named_as_the_source() {
    let source = |old: &str, new: &str| {
        forcing(
            change("random_pet.a", REPLACE, json!({"id": old, "length": 1}), json!({"id": new, "length": 2})),
            json!([["length"]]),
        )
    };
    let user = || {
        let (before, after) = (json!({"cluster": "calm-heron"}), json!({"cluster": UNKNOWN}));
        forcing(change("aws_eks_addon.a", REPLACE, before, after), json!([["cluster"]]))
    };
    let details = |source| plan([source, user()]).report().finding("unknown-forces-replace")["details"].to_string();
    assert!(details(source("calm-heron", UNKNOWN)).contains("random_pet.a"));
    assert!(!details(source("wild-otter", UNKNOWN)).contains("random_pet.a"));
}

#[test]
fn a_manifest_without_its_object_half_still_gets_a_possible_cause() {
    let trimmed = text_plan("-/+", "kubernetes_manifest.w", SCHEMALESS_EDIT.split("\n      ~ object").next().unwrap());
    let rule = "preserve-unknown-replace";
    let report = check(rule, paste(&trimmed), &["spec.config"], [paste(&trimmed).provider("kubernetes=2.33.0")]);
    assert_eq!(report.finding(rule)["confidence"], "possible");
}

#[test]
fn a_claim_templates_default_namespace_is_not_cured_by_an_upgrade() {
    let fixes = |template: &str| {
        let spec = |namespace: Value| json!({"spec": [{template: [{"metadata": [{"namespace": namespace}]}]}]});
        let replaced = change("kubernetes_stateful_set_v1.a", REPLACE, spec(json!("")), spec(json!("default")));
        let report = plan([forcing(replaced, json!([["spec", 0, template, 0, "metadata", 0, "namespace"]]))]).report();
        report.finding("forced-attribute")["fixes"].to_string()
    };
    assert!(fixes("template").contains("2.25.2"));
    assert!(
        !fixes("volume_claim_template").contains("2.25.2") && fixes("volume_claim_template").contains("ignore_changes")
    );
}

#[test]
fn only_the_workloads_own_service_is_kept_with_its_selector() {
    let labels = |app: &str, version: &str| json!({ "app": app, "v": version });
    let workload = |version: &str| {
        let template = json!([{ "metadata": [{ "labels": labels("web", version) }] }]);
        json!({ "spec": [{ "selector": [{ "match_labels": labels("web", version) }], "template": template }] })
    };
    let fixes = |app: &str| {
        let service = |version: &str| json!({ "spec": [{ "selector": labels(app, version) }] });
        let replaced = change("kubernetes_deployment_v1.a", "delete create", workload("1"), workload("2"));
        let replaced = forcing(replaced, json!([["spec", 0, "selector", 0, "match_labels"]]));
        plan([replaced, change("kubernetes_service_v1.a", "update", service("1"), service("2"))])
            .report()
            .fixes("forced-attribute")
    };
    assert!(fixes("web").contains("kubernetes_service_v1.a") && !fixes("api").contains("kubernetes_service_v1.a"));
}
