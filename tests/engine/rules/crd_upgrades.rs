//! A plan that changes a CRD.

use super::*;

fn crd(size: Value) -> Value {
    let mut crd = widget_crd(json!({"size": size, "tier": {"type": "string", "enum": ["Gold", "Tin"]}}));
    crd["metadata"] = json!({"name": "widgets.example.com"});
    crd
}

/// Beside it stand two resources that do not change.
fn upgrade(edit: impl Fn(&mut Value)) -> Input {
    let (old, mut new) = (crd(json!({"type": "integer"})), crd(json!({"type": "integer"})));
    edit(&mut new["spec"]["versions"][0]);
    let unchanged = |name: &str, spec: Value| {
        let side = json!({"manifest": widget(spec)});
        let body = format!(r#"{{"actions":["no-op"],"before":{side},"after":{side}}}"#);
        format!(r#"{{"address":"kubernetes_manifest.{name}","change":{body}}}"#)
    };
    let (small, large) =
        (unchanged("small", json!({"size": 1})), unchanged("large", json!({"size": 9, "tier": "Tin"})));
    paste(format!(
        r#"{{"format_version":"1.2","resource_changes":[{},{small},{large}]}}"#,
        manifest("update", old, new)
    ))
}

fn spec(version: &mut Value) -> &mut Value {
    &mut version["schema"]["openAPIV3Schema"]["properties"]["spec"]
}

fn details(report: &Report) -> String {
    report.finding("crd-upgrade")["details"].to_string()
}

#[test]
fn a_version_that_is_no_longer_served_breaks_all_its_resources() {
    for (field, value) in [("served", json!(false)), ("name", json!("v2"))] {
        let deprecated = upgrade(|version| version["deprecated"] = json!(true));
        let report =
            check("crd-upgrade", upgrade(|version| version[field] = value.clone()), &["spec.versions"], [deprecated]);
        assert!(details(&report).contains("`kubernetes_manifest.small` and `kubernetes_manifest.large`"));
    }
}

#[test]
fn a_narrower_schema_breaks_the_resources_that_no_longer_fit() {
    let wider = || {
        upgrade(|version| {
            spec(version)["properties"]["size"] = json!({"type": "number"});
            spec(version)["properties"]["tier"]["enum"] = json!(["Gold", "Tin", "Lead"]);
            spec(version)["properties"]["zone"] = json!({"type": "string", "default": "a"});
            spec(version)["required"] = json!(["zone"]);
        })
    };
    let edits: [(fn(&mut Value), _, _); 4] = [
        (|spec| spec["properties"]["size"]["maximum"] = json!(5), "spec.size", "large"),
        (|spec| spec["properties"]["tier"]["enum"] = json!(["Gold"]), "spec.tier", "large"),
        (|spec| spec["properties"] = json!({"size": {"type": "integer"}}), "spec.tier", "large"),
        (|spec| spec["required"] = json!(["tier"]), "spec.tier", "small"),
    ];
    for (edit, path, broken) in edits {
        let report = check("crd-upgrade", upgrade(|version| edit(spec(version))), &[path], [wider()]);
        assert!(
            details(&report).contains(&format!("no longer fit: `kubernetes_manifest.{broken}`.")),
            "{}",
            details(&report)
        );
    }
}

#[test]
fn the_storage_version_cannot_be_dropped() {
    let outcome = |field: &str, value: Value| {
        upgrade(|version| version[field] = value.clone()).report().finding("crd-upgrade")["outcome"].clone()
    };
    assert_eq!([outcome("name", json!("v2")), outcome("served", json!(false))], ["will-fail", "needs-attention"]);
}
