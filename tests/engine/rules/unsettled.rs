//! Why does it never settle?

use super::*;

#[test]
fn controller_metadata() {
    let removes = |address, key: &str| {
        typed("update", address, json!({"annotations": {key: "x", "a": "b"}}), json!({"annotations": {"a": "b"}}))
    };
    let silent =
        [removes("rancher2_namespace.a", "team"), removes("rancher2_namespace.a", "cert-manager.io/cluster-issuer")];
    let rancher = || removes("rancher2_namespace.a", "cattle.io/status");
    let report = check("controller-metadata", rancher(), &[r#"annotations["cattle.io/status"]"#], silent);
    assert!(report.fixes("controller-metadata").contains(">= 1.16.0"));
    assert_eq!(report.finding("controller-metadata")["fixes"][0]["verification"]["status"], "from-source");
    assert!(!rancher().provider("rancher2=8.0.0").report().fixes("controller-metadata").contains("1.16"));
}

#[test]
fn foreign_field() {
    let size = |size: i32| widget(json!({"size": size}));
    let report =
        check("foreign-field", live_differs(size(1), size(7), size(1)), &["spec.size"], [plan([size_edit("update")])]);
    assert!(
        report.fixes("foreign-field").contains("\"metadata.labels\",\n  \"metadata.annotations\",\n  \"spec.size\"")
    );

    let (written, live) = (widget(json!({"config": {"a": 1}})), widget(json!({"config": {"a": 1, "b": 2}})));
    let fixes = live_differs(written.clone(), live, written).crd(free_form()).report().fixes("foreign-field");
    assert!(fixes.contains("b = 2") && !fixes.contains("computed_fields"), "{fixes}");
}

#[test]
fn computed_fields_misuse() {
    let with = |entries: Value| {
        let body = widget(json!({"ports": [{"port": 1}]}));
        typed(
            "create",
            "kubernetes_manifest.w",
            json!(null),
            json!({"manifest": body, "object": body, "computed_fields": entries}),
        )
    };
    let report = check(
        "computed-fields-misuse",
        with(json!(["spec.ports.port"])),
        &["spec.ports.port"],
        [with(json!(["spec.ports[0].port"]))],
    );
    assert!(report.fixes("computed-fields-misuse").contains("\"spec.ports[0].port\""));
    let configured =
        |entry: &str| paste(format!("computed_fields = [\"metadata.labels\", \"metadata.annotations\", \"{entry}\"]"));
    check("computed-fields-misuse", configured("spec.a[*].b"), &["spec.a[*].b"], [configured("spec.a[0].b")]);
}

#[test]
fn ignore_changes_misuse() {
    let ignoring = |resource_type: &str, entry: &str| {
        paste(format!("resource \"{resource_type}\" \"a\" {{\n  lifecycle {{\n    ignore_changes = [{entry}]\n"))
    };
    for (resource_type, wrong, right) in [
        ("rancher2_namespace", "\"annotations.cattle.io/status\"", "annotations[\"cattle.io/status\"]"),
        ("rancher2_namespace", "labels.team", "labels[\"team\"]"),
        ("kubernetes_namespace", "metadata.labels[\"a/b\"]", "metadata[0].labels[\"a/b\"]"),
        ("kubernetes_manifest", "manifest[\"spec\"].replicas", "manifest.spec.replicas"),
        ("kubernetes_manifest", "manifest.spec[\"replicas\"]", "manifest.spec.replicas"),
    ] {
        let report =
            check("ignore-changes-misuse", ignoring(resource_type, wrong), &[], [ignoring(resource_type, right)]);
        assert!(report.fixes("ignore-changes-misuse").contains(&format!("{right},")), "{wrong}");
    }
    let placeholder = || {
        paste(
            "resource \"rancher2_cluster\" \"a\" {\n labels = { \"a/b\" = \"placeholder\" }\n lifecycle { ignore_changes = [labels[\"a/b\"]] }\n}",
        )
    };
    check("ignore-changes-misuse", placeholder(), &["labels[\"a/b\"]"], [placeholder().terraform("0.13.7")]);
}

#[test]
fn redundant_workaround() {
    let with = |setting: &str| {
        paste(
            text_plan("-/+", "kubernetes_manifest.w", SCHEMALESS_EDIT)
                + &format!("resource \"kubernetes_manifest\" \"w\" {{\n{setting}\n}}"),
        )
    };
    check(
        "redundant-workaround",
        with("field_manager { force_conflicts = true }"),
        &[],
        [with("field_manager { force_conflicts = false }")],
    );
}

#[test]
fn explicit_null() {
    let (null, unset, unknown) = (widget(json!({"size": null})), widget(json!({})), widget(json!({"size": UNKNOWN})));
    let removal = change(
        "kubernetes_manifest.w",
        "update",
        json!({"manifest": null, "object": null}),
        json!({"manifest": unset, "object": unknown}),
    );
    check("explicit-null", live_differs(null.clone(), null, unknown), &["spec.size"], [plan([removal])]);
}

#[test]
fn list_reorder() {
    let zones =
        |after: Value| plan([kubectl("update", widget(json!({"zones": ["a", "b"]})), widget(json!({"zones": after})))]);
    let report = check(
        "list-reorder",
        zones(json!(["b", "a"])),
        &["spec.zones"],
        [zones(json!(["b", "c"])), zones(json!(["b", "a", "a"]))],
    );
    assert!(report.fixes("list-reorder").contains(r#"zones: ["a","b"]"#));
    assert_eq!(report.0["resources"][0]["differences"][0]["reorder"]["after"], json!(["\"b\"", "\"a\""]));
}

#[test]
fn ignore_fields_ineffective() {
    let ignoring = |entry: &str| {
        let mut update = kubectl("update", widget(json!({"size": 1})), widget(json!({"size": 2})));
        update["change"]["after"]["ignore_fields"] = json!([entry]);
        plan([update])
    };
    check("ignore-fields-ineffective", ignoring("spec"), &["spec.size"], [ignoring("spec.siz"), ignoring("metadata")]);
    check("ignore-fields-ineffective", ignoring("yaml_incluster"), &["yaml_incluster"], []);
}

#[test]
fn kubectl_drift() {
    check(
        "kubectl-drift",
        paste(fixture("kubectl-drift.json")),
        &["spec.replicas"],
        [paste(fixture("kubectl-reorder.json"))],
    );
    let from_text = check("kubectl-drift", paste(fixture("kubectl-drift.txt")), &[], []);
    assert_eq!(from_text.finding("kubectl-drift")["confidence"], "likely");
}

#[test]
fn just_imported() {
    check(
        "just-imported",
        paste(fixture("kubectl-reorder.txt")),
        &[],
        [paste(fixture("kubectl-drift.txt")), plan([size_edit("update")])],
    );
}

#[test]
fn update_never_sent() {
    let claim = |size: &str| json!({"spec": [{"volume_claim_template": [{"spec": [{"resources": [{"requests": {"storage": size}}]}]}]}]});
    let replicas = typed(
        "update",
        "kubernetes_stateful_set.a",
        json!({"spec": [{"replicas": 1}]}),
        json!({"spec": [{"replicas": 2}]}),
    );
    let path = "spec.volume_claim_template.spec.resources.requests.storage";
    check(
        "update-never-sent",
        typed("update", "kubernetes_stateful_set.a", claim("1Gi"), claim("2Gi")),
        &[path],
        [replicas],
    );
}

#[test]
fn helm() {
    let release = |before: Value, after: Value| typed("update", "helm_release.a", before, after);
    let timeout = || release(json!({"timeout": 1, "status": "deployed"}), json!({"timeout": 2, "status": "deployed"}));
    check("helm-metadata-noise", paste(fixture("helm-values.txt")), &["values[0].mode"], [timeout()]);
    check(
        "helm-release-failed",
        release(json!({"status": "failed"}), json!({"status": "deployed"})),
        &["status"],
        [timeout()],
    );

    let looping = || release(json!({"metadata": [{"version": "1.2.3"}]}), json!({"metadata": UNKNOWN}));
    assert!(looping().report().fixes("helm-metadata-noise").contains("version = \"1.2.3\""));
    assert_eq!(looping().provider("helm=2.17.0").report().fixes("helm-metadata-noise"), "");
}

#[test]
fn wrong_unit() {
    let setting = |key: &str, old: &str, new: &str| {
        let limits = |amount: &str| json!({ "replicas": new, "resources": { "limits": { key: amount } } });
        let mut stored = limits(old);
        stored["replicas"] = "1".into();
        plan([manifest("update", widget(stored), widget(limits(new)))])
    };
    let silent = [
        setting("cpu", "1", "500m"),
        setting("memory", "1Gi", "512Mi"),
        setting("memory", "1Gi", "1181116006400m"),
        setting("memory", "512m", "512m"),
    ];
    let report = check("wrong-unit", setting("memory", "1Gi", "512m"), &["spec.resources.limits.memory"], silent);
    assert!(report.fixes("wrong-unit").contains("\"512Mi\""));
}

#[test]
fn an_import_takes_other_white_space_for_another_value() {
    let imported = |live: &str| {
        let with = |text: &str| json!({ "apiVersion": "v1", "kind": "ConfigMap", "data": { "a.yaml": text } });
        let wanted = with("a: 1\nb: 2");
        let sides =
            [json!({ "manifest": null, "object": with(live) }), json!({ "manifest": wanted, "object": wanted })];
        let [before, after] = sides;
        plan([change("kubernetes_manifest.a", "update", before, after)]).report().finding("just-imported")["severity"]
            .clone()
    };
    assert_eq!([imported("a: 1\nb: 2\n"), imported("a: 1\nb: 2")], ["warning", "info"]);
}

#[test]
fn unknown_labels_are_a_null_only_if_the_manifest_is_seen_to_be_unchanged() {
    let update = |rest: &str| {
        let body = format!("\n~ object = {{\n~ metadata = {{\n+ labels = (known after apply)\n}}\n}}{rest}");
        paste(text_plan("~", "kubernetes_manifest.a", &body))
    };
    check("explicit-null", update("\n# (1 unchanged attribute hidden)"), &["metadata.labels"], [update("")]);
}
