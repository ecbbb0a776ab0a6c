//! With the `manifest` experiment on, a release's plan shows the objects of its chart.

use super::*;

const CLAIM: &str = "persistentvolumeclaim/v1/data";

fn upgrade(old: Value, new: Value) -> Input {
    let side = |objects: Value| json!({ "name": "a", "manifest": objects.to_string() });
    plan([change("helm_release.a", "update", side(old), side(new))])
}

#[test]
fn an_object_that_holds_data_is_no_longer_rendered() {
    let claim = || json!({ "kind": "PersistentVolumeClaim" });
    let kept = json!({ "metadata": { "annotations": { "helm.sh/resource-policy": "keep" } } });
    let other = || json!({ "configmap/v1/a": {} });
    let silent = [
        upgrade(json!({ CLAIM: kept }), other()),
        upgrade(json!({ CLAIM: claim() }), json!({ format!("shop/{CLAIM}"): claim() })),
        upgrade(json!({ CLAIM: { "spec": { "a": 1 } } }), json!({ CLAIM: {} })),
        upgrade(json!({ "namespace.example.com/example.com/v1/a": claim() }), other()),
        upgrade(json!({ "shop/service/v1/a": { "kind": "Service" } }), other()),
    ];
    let path = format!(r#"manifest["{CLAIM}"]"#);
    check("harmful-update", upgrade(json!({ CLAIM: claim() }), other()), &[&path], silent);
}

#[test]
fn an_immutable_field_of_an_object_changes() {
    let edit =
        |key: &str, old: Value, new: Value| upgrade(json!({ key: { "spec": old } }), json!({ key: { "spec": new } }));
    let selector = |labels: Value| json!({ "selector": { "matchLabels": labels } });
    let silent = [
        edit("service/v1/a", json!({ "selector": { "a": "1" } }), json!({ "selector": { "a": "2" } })),
        edit("service/v1/a", json!({ "clusterIP": "" }), json!({ "clusterIP": "None" })),
        edit(CLAIM, json!({ "a": 1 }), json!({ "a": 1, "storageClassName": "fast" })),
        edit("deployment.example.com/example.com/v1/a", selector(json!({ "a": "1" })), selector(json!({ "a": "2" }))),
    ];
    let firing = edit("shop/deployment.apps/apps/v1/a", selector(json!({ "a": "1" })), selector(json!({ "b": "2" })));
    check("immutable-field", firing, &[r#"manifest["shop/deployment.apps/apps/v1/a"].spec.selector"#], silent);
}

#[test]
fn an_error_takes_the_place_of_the_prediction_for_its_own_object_alone() {
    let class = |name: &str| json!({ CLAIM: { "spec": { "storageClassName": name } } });
    let count = |refused: &str| {
        let refusal = "is invalid: spec: Forbidden: spec is immutable after creation";
        let failure = format!("Error: PersistentVolumeClaim \"{refused}\" {refusal}\n\n  with helm_release.a,\n");
        let report = paste(format!("{}\n{failure}", upgrade(class("a"), class("b")).paste)).report();
        report.rules().iter().filter(|rule| **rule == "immutable-field").count()
    };
    assert_eq!([count("data"), count("logs")], [1, 2]);
}

#[test]
fn a_claim_is_kept_in_its_own_namespace_and_lost_by_a_move() {
    let at = |namespace: &str| json!({ format!("{namespace}/{CLAIM}"): { "kind": "PersistentVolumeClaim" } });
    assert!(upgrade(at("logs"), at("shop")).report().fixes("harmful-update").contains("resource-policy=keep -n logs"));
}

#[test]
fn a_claim_of_a_chart_cannot_shrink() {
    let size = |size: &str| json!({ CLAIM: { "spec": { "resources": { "requests": { "storage": size } } } } });
    let path = format!(r#"manifest["{CLAIM}"].spec.resources.requests.storage"#);
    check("immutable-field", upgrade(size("2Gi"), size("1Gi")), &[&path], [upgrade(size("2Gi"), size("3000Mi"))]);

    let by_value = |status: &str, new: &str| {
        let side =
            |status, size| json!({ "status": status, "set": [{ "name": "db.persistence.size", "value": size }] });
        plan([change("helm_release.a", "update", side(status, "2Gi"), side("deployed", new))])
    };
    check(
        "immutable-field",
        by_value("deployed", "1Gi"),
        &["set[0].value"],
        [by_value("deployed", "2048Mi"), by_value("failed", "1Gi")],
    );
    assert!(by_value("deployed", "3Gi").report().fixes("immutable-field").contains("For a StatefulSet"));
}

#[test]
fn a_stateful_set_loses_its_claim_templates() {
    let set = |spec: Value| json!({ "statefulset.apps/apps/v1/a": { "spec": spec } });
    let claims = || set(json!({ "replicas": 1, "volumeClaimTemplates": [{ "metadata": { "name": "a" } }] }));
    let none = || set(json!({ "replicas": 1 }));
    let silent = [upgrade(set(json!({ "replicas": 1, "volumeClaimTemplates": [] })), none())];
    check(
        "immutable-field",
        upgrade(claims(), none()),
        &[r#"manifest["statefulset.apps/apps/v1/a"].spec.volumeClaimTemplates"#],
        silent,
    );
}
