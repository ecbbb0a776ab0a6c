//! Why will it fail?

use super::*;

#[test]
fn immutable_field_by_cel() {
    let edit = |rule: &str, after: Value| {
        let fields = json!({"size": {"type": "integer"}, "tier": {"type": "string"}, "tags": {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"}});
        let crd = widget_crd_with(
            json!({"type": "object", "properties": fields, "x-kubernetes-validations": [{"rule": rule}]}),
        );
        plan([manifest("update", widget(json!({"size": 2, "tags": ["a", "b"]})), widget(after))]).crd(crd)
    };
    let smaller = || json!({"size": 1, "tags": ["b", "a"]});
    let silent = [
        "self.tags == oldSelf.tags",
        "self.size <= oldSelf.size || self.size == 9",
        "self.size == oldSelf.size || true",
    ]
    .map(|rule| edit(rule, smaller()));
    check("immutable-field", edit("self.size == oldSelf.size", smaller()), &["spec.size"], silent);
    check(
        "immutable-field",
        edit("self.size >= oldSelf.size", smaller()),
        &["spec.size"],
        [edit("self.size >= oldSelf.size", json!({"size": 3}))],
    );
    check("immutable-field", edit("has(self.tier) == has(oldSelf.tier)", json!({"tier": "a"})), &["spec.tier"], []);
    let no_jump = "self.size <= oldSelf.size * 2";
    check("immutable-field", edit(no_jump, json!({"size": 5})), &["spec"], [edit(no_jump, json!({"size": 4}))]);
}

#[test]
fn immutable_field_of_a_builtin_kind() {
    let edit = |api_version: &str, kind: &str| {
        let object = |app: &str| json!({"apiVersion": api_version, "kind": kind, "spec": {"selector": {"matchLabels": {"app": app}}}});
        plan([kubectl("update", object("a"), object("b"))])
    };
    check(
        "immutable-field",
        edit("apps/v1", "Deployment"),
        &["spec.selector"],
        [edit("v1", "Service"), edit("example.com/v1", "Deployment")],
    );
}

#[test]
fn server_rewrite() {
    let create = |api_version: &str, cpu: Value| {
        plan([manifest(
            "create",
            json!(null),
            json!({"apiVersion": api_version, "kind": "Pod", "spec": {"resources": {"limits": {"cpu": cpu}}}}),
        )])
    };
    let silent = [create("v1", json!("500m")), create("v1", json!(1)), create("example.com/v1", json!("0.5"))];
    let report = check("server-rewrite", create("v1", json!("0.5")), &["spec.resources.limits.cpu"], silent);
    assert!(report.fixes("server-rewrite").contains("cpu = \"500m\""));
}

#[test]
fn server_rewrite_of_the_pod_labels_of_a_job() {
    let create = |kind: &str, labels: Value| {
        let spec = json!({"template": {"metadata": {"labels": labels}}});
        plan([manifest("create", json!(null), json!({"apiVersion": "batch/v1", "kind": kind, "spec": spec}))])
    };
    let silent = [create("Job", Value::Null), create("CronJob", json!({"a": "b"}))];
    check("server-rewrite", create("Job", json!({"a": "b"})), &["spec.template.metadata.labels"], silent);
}

#[test]
fn server_rewrite_of_a_zero() {
    let create = |field: &str| {
        plan([manifest(
            "create",
            json!(null),
            json!({"apiVersion": "apps/v1", "kind": "Deployment", "spec": {field: 0}}),
        )])
    };
    check("server-rewrite", create("minReadySeconds"), &["spec.minReadySeconds"], [create("replicas")]);
}

#[test]
fn server_rewrite_of_a_blank_value() {
    let create =
        |spec: Value| plan([manifest("create", json!(null), json!({"apiVersion": "v1", "kind": "Pod", "spec": spec}))]);
    for (key, blank) in [("hostNetwork", json!(false)), ("tolerations", json!([])), ("nodeSelector", json!({}))] {
        check(
            "server-rewrite",
            create(json!({key: blank})),
            &[&format!("spec.{key}")],
            [create(json!({"automountServiceAccountToken": false}))],
        );
    }
}

#[test]
fn a_hidden_builtin_kind_is_inferred_from_its_fields() {
    let report = paste(fixture("builtin-kinds.txt")).report();
    let found: Vec<_> = report.findings().map(|finding| json!([finding["paths"][0], finding["confidence"]])).collect();
    let expected = json!([
        ["spec.template", "likely"],
        ["spec.storageClassName", "likely"],
        ["roleRef", "likely"],
        ["spec.volumeClaimTemplates", "likely"]
    ]);
    assert_eq!(json!(found), expected);
}

#[test]
fn schema_violation() {
    let crd = widget_crd_with(json!({"type": "object", "required": ["size", "tier"], "properties": {
        "size": {"type": "integer", "minimum": 1},
        "tier": {"type": "string", "enum": ["Gold"], "default": "Gold"},
        "host": {"type": "string", "pattern": "^[a-z]+$"},
        "tags": {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"}}}));
    let create = |spec: Value| plan([manifest("create", json!(null), widget(spec))]).crd(&crd);
    for (spec, path) in [
        (json!({}), "spec.size"),
        (json!({"size": 0}), "spec.size"),
        (json!({"size": "many"}), "spec.size"),
        (json!({"size": 1, "tier": "gold"}), "spec.tier"),
        (json!({"size": 1, "host": "A"}), "spec.host"),
        (json!({"size": 1, "tags": ["a", "a"]}), "spec.tags[1]"),
    ] {
        check(
            "schema-violation",
            create(spec),
            &[path],
            [create(json!({"size": "1"})), create(json!({"size": UNKNOWN}))],
        );
    }
}

#[test]
fn unknown_field() {
    let create = |spec: Value| plan([kubectl("create", json!(null), widget(spec))]).crd(free_form());
    let newer_cluster =
        plan([manifest("create", json!(null), widget(json!({"size": 1, "colour": "red"})))]).crd(free_form());
    let report = check(
        "unknown-field",
        create(json!({"szie": 1})),
        &["spec.szie"],
        [create(json!({"config": {"any": 1}})), newer_cluster],
    );
    assert!(report.fixes("unknown-field").contains("rename spec.szie to size"));
}

#[test]
fn version_not_served() {
    let create = |api_version: &str| {
        plan([kubectl("create", json!(null), json!({"apiVersion": api_version, "kind": "Widget"}))]).crd(free_form())
    };
    check(
        "version-not-served",
        create("example.com/v1beta1"),
        &["apiVersion"],
        [create("example.com/v1"), create("other.com/v2")],
    );
}

#[test]
fn a_claim_cannot_shrink() {
    let claim = |size: &str| json!({"apiVersion": "v1", "kind": "PersistentVolumeClaim", "spec": {"resources": {"requests": {"storage": size}}}});
    let resize = |size| plan([kubectl("update", claim("2Gi"), claim(size))]);
    check("immutable-field", resize("1024Mi"), &["spec.resources.requests.storage"], [resize("3Gi")]);
}

#[test]
fn the_maximum_of_a_container_becomes_its_default() {
    let range = |kind: &str, default: Value| {
        let spec = json!({ "spec": [{ "limit": [{ "type": kind, "max": { "cpu": "2" }, "default": default }] }] });
        plan([change("kubernetes_limit_range_v1.a", "create", json!(null), spec)])
    };
    let silent =
        [range("Pod", json!(null)), range("Container", json!({ "cpu": "1" })), range("Container", json!(UNKNOWN))];
    check("server-rewrite", range("Container", json!({ "memory": "1Gi" })), &["spec.limit.default"], silent);
}
