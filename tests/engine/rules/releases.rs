//! Updates of a release that look ordinary, and lose something.

use serde_json::{Value, json};

use crate::support::*;

fn release(old: Value, new: Value, live: Value) -> Input {
    let side = |inputs: Value, metadata: Value| {
        let mut all = json!({ "name": "a", "namespace": "b", "chart": "c", "metadata": metadata });
        all.as_object_mut().unwrap().extend(inputs.as_object().unwrap().clone());
        all
    };
    let stored = side(old, json!({ "values": live.to_string() }));
    plan([change("helm_release.a", "update", stored, side(new, json!(null)))])
}

fn values(yaml: &str) -> Value {
    json!({ "values": [format!("{yaml}\n")] })
}

#[test]
fn a_value_that_only_the_release_has_is_dropped() {
    let live = || json!({ "mode": "a", "web": { "replicas": 3 } });
    let set = |name: &str| json!({ "values": ["mode: b\n"], "set": [{ "name": name, "value": "3" }] });
    let report = check(
        "helm-drops-values",
        release(values("mode: a"), values("mode: b"), live()),
        &["values"],
        [
            release(values("mode: a"), values("mode: b"), json!({ "mode": "a" })),
            release(values("mode: a\nweb:\n  replicas: 3"), values("mode: b"), live()),
            release(values("mode: a"), values("mode: b\nweb: null"), live()),
            release(values("mode: a"), set("web.replicas"), live()),
            release(values("mode: a"), json!({ "values": ["mode: b\n"], "reuse_values": true }), live()),
            release(values("mode: a"), json!({ "values": ["mode: b\n"], "set_wo_revision": 1 }), live()),
            release(values("mode: a"), json!({ "version": "2.0.0" }), live()),
            release(values("mode: a"), values("mode: b"), json!({ "token": "(sensitive value)" })),
        ],
    );
    assert!(report.finding("helm-drops-values")["summary"].to_string().contains("`web.replicas`"));
}

#[test]
fn a_text_plan_that_hides_inputs_is_compared_only_after_an_import() {
    let with = |line: &str| {
        let body = format!(
            r#"
      {line}
      ~ metadata = {{
          ~ values = jsonencode(
                {{
                  - extra = 1
                }}
            ) -> (known after apply)
        }} -> (known after apply)
      + values   = [
          + <<-EOT
                mode: a
            EOT,
        ]
        # (9 unchanged attributes hidden)"#
        );
        paste(text_plan("~", "helm_release.a", &body))
    };
    let imported = with(r#"+ repository = "https://charts.example.com""#);
    assert!(imported.report().rules().contains(&"just-imported"));
    check("helm-drops-values", imported, &["values"], [with(r#"~ version = "1.0.0" -> "1.1.0""#)]);
}

#[test]
fn a_downgrade_needs_a_look() {
    let verdict = |new: &str| {
        let body = format!("\n      ~ version = \"1.10.0\" -> \"{new}\"");
        paste(text_plan("~", "helm_release.a", &body)).analyze().unwrap().to_json()
    };
    assert!(verdict("1.9.2").contains("downgrades") && verdict("1.9.2").contains("needs a look"));
    assert!(!verdict("1.11.0").contains("downgrades") && !verdict("~> 1.9").contains("downgrades"));
}

#[test]
fn what_the_conversion_from_provider_2_filled_in_is_named() {
    let said = |old: u32| {
        let body = format!("\n      - set_wo_revision = {old} -> null");
        paste(text_plan("~", "helm_release.a", &body)).analyze().unwrap().to_json()
    };
    assert!(said(1).contains("Helm provider 2") && !said(4).contains("Helm provider 2"));
}

#[test]
fn a_set_that_helm_will_misread_is_foreseen() {
    let adding = |item: Value| release(json!({}), json!({ "set": [item] }), json!({}));
    let value = |text: &str| adding(json!({ "name": "a", "value": text }));
    let name = |text: &str| adding(json!({ "name": text, "value": "a" }));
    let kept = json!({ "set": [{ "name": "a", "value": "b,c" }] });
    let mut raised = kept.clone();
    raised["version"] = "2.0.0".into();
    let silent = [
        value(r"b\,c"),
        value("{b,c}"),
        value("b,c=d"),
        adding(json!({ "name": "a", "value": "b,c", "type": "literal" })),
        release(kept, raised, json!({})),
    ];
    check("chart-not-rendered", value("b,c"), &["set"], silent);
    let silent = [name(r"pod.annotations.example\.com/role"), name("pod.annotations.role")];
    check("chart-not-rendered", name("pod.annotations.example.com/role"), &["set"], silent);
}

#[test]
fn a_release_keeps_the_last_values_that_are_removed() {
    let live = || json!({ "mode": "a" });
    let set = json!({ "set": [{ "name": "mode", "value": "a" }] });
    check(
        "helm-keeps-values",
        release(values("mode: a"), json!({}), live()),
        &["values"],
        [
            release(values("mode: a"), json!({ "reset_values": true }), live()),
            release(values("mode: a"), set, live()),
            release(values("mode: a"), values("size: 1"), live()),
            release(values("mode: a"), json!({}), json!({ "mode": "a", "size": 1 })),
            release(values("mode: a"), json!({}), json!({ "mode": "a", "token": "(sensitive value)" })),
            release(json!({ "version": "1.0.0" }), json!({ "version": "2.0.0" }), live()),
        ],
    );
}

#[test]
fn a_set_that_helm_alters_is_noticed() {
    let set = |value: &str| release(json!({}), json!({ "set": [{ "name": "a", "value": value }] }), json!({}));
    for altered in ["env=prod,team=web", r"^\d+$"] {
        let silent = [r"env=prod\,team=web", r"^\\d+$", "{a=b,c=d}", "1,b=2", r"a\.b"].map(set);
        check("chart-not-rendered", set(altered), &["set"], silent);
    }
}

#[test]
fn values_that_helm_cannot_read_fail() {
    let from = |old: &str, new: &str| release(json!({ "values": [old] }), json!({ "values": [new] }), json!({}));
    let broken = "a: 1\nb: 2\nstray line\nd: 3\n";
    check("chart-not-rendered", from("a: 1\n", "./values.yaml"), &["values"], [from("a: 1\n", "a: b.yaml")]);
    check(
        "chart-not-rendered",
        from("a: 1\n", broken),
        &["values"],
        [from(&broken.replace('3', "4"), broken), from("a: 1\n", "a: 1\nb: ***\n")],
    );
}

#[test]
fn a_version_without_quotes_loses_its_last_zero() {
    let to = |line: &str| release(values("tag: 1.9\nratio: 0.5"), values(line), json!({}));
    let silent = ["tag: \"1.10\"\nratio: 0.5", "tag: 1.11\nratio: 0.5", "tag: 1.9\nratio: 0.50"].map(to);
    check("chart-not-rendered", to("tag: 1.10\nratio: 0.5"), &["values[0].tag"], silent);
}

#[test]
fn a_secret_in_a_set_is_not_sent_to_values() {
    let set = json!({ "set": [{ "name": "auth.password", "value": "hunter2,hunter3" }] });
    assert!(!release(json!({}), set, json!({})).report().fixes("chart-not-rendered").contains("yamlencode"));
}

#[test]
fn the_order_of_a_converted_state_is_no_edit() {
    let [a, b] = ["a", "b"].map(|name| json!({ "name": name, "value": name }));
    let said = |revision: serde_json::Value| {
        let (old, new) = (json!({ "set": [a, b], "set_wo_revision": revision }), json!({ "set": [b, a] }));
        plan([change("helm_release.a", "update", old, new)]).report().finding("list-reorder").to_string()
    };
    assert!(said(json!(1)).contains("conversion") && !said(json!(null)).contains("conversion"));
}

#[test]
fn a_list_that_set_list_alters() {
    let side = |value: Value| json!({ "name": "a", "set_list": [{ "name": "a", "value": value }] });
    let update = |old: Value, new: Value| plan([change("helm_release.a", "update", side(old), side(new))]);
    for altered in [json!([]), json!(["a,b"])] {
        let silent = [update(altered.clone(), json!(["a", r"b\,c"])), update(json!(["a"]), json!(UNKNOWN))];
        check("chart-not-rendered", update(json!(["a"]), altered), &["set_list"], silent);
    }
}
