//! What upgrades of a chart, a CRD and a cluster lead to.

use serde_json::{Value, json};

use super::*;

fn release(before: Value, after: Value) -> Input {
    let side = |mut side: Value| {
        (side["name"], side["chart"]) = (json!("a"), json!("app"));
        side
    };
    plan([change("helm_release.a", "update", side(before), side(after))])
}

fn values(old: &str, new: &str) -> Input {
    release(json!({ "values": [old] }), json!({ "values": [new] }))
}

#[test]
fn a_new_major_version_of_a_chart_needs_a_look() {
    let versions = |old: &str, new: &str| release(json!({ "version": old }), json!({ "version": new }));
    let silent =
        [("12.1.0", "12.9.3"), ("0.1.0", "0.2.0"), ("2024.1.0", "2025.1.0"), ("12.1.0", ">= 13"), ("2.0.0", "1.0.0")];
    let report = check(
        "harmful-update",
        versions("v12.1.0", "v16.0.1"),
        &["version"],
        silent.map(|(old, new)| versions(old, new)),
    );
    assert_eq!(report.finding("harmful-update")["confidence"], "possible");
    assert_link_agrees(versions("12.1.0", "16.0.1"));
}

#[test]
fn a_switch_between_workloads_can_lose_data() {
    for (old, new) in [
        ("architecture: standalone\n", "architecture: replication\n"),
        ("a: 1\n", "a: 1\nserver:\n  statefulSet:\n    enabled: true\n"),
        ("sentinel:\n  enabled: true\n", "sentinel:\n  enabled: false\n"),
        ("a: 1\narchitecture: replication\n", "a: 1\n"),
    ] {
        assert!(said_of(&values(old, new).paste, "harmful-update").contains("other workloads"), "{new}");
    }
    for (old, new) in [
        ("architecture: amd64\n", "architecture: arm64\n"),
        ("redis:\n  architecture: replication\n", "redis:\n  architecture: standalone\n"),
        ("a: 1\n", "a: 1\ndb:\n  enabled: true\n  architecture: replication\n"),
        ("a: 1\n", "a: 1\nsentinel:\n  enabled: false\n"),
        ("architecture: standalone\na: 1\n", "architecture: standalone\na: 2\n"),
        ("db:\n  enabled: false\n  architecture: standalone\n", "db:\n  enabled: true\n  architecture: replication\n"),
    ] {
        assert_silent("harmful-update", &values(old, new));
    }
}

#[test]
fn a_reset_is_not_offered_where_it_would_delete_crds() {
    let dropping = |old: &str, resets: bool| {
        let live = json!({ "values": json!({ old: true }).to_string() });
        let before = json!({ "values": [format!("{old}: true\n")], "metadata": live, "reset_values": false });
        release(before, json!({ "reset_values": resets }))
    };
    assert!(dropping("debug", false).report().fixes("helm-keeps-values").contains("reset_values"));
    assert!(!dropping("installCRDs", false).report().fixes("helm-keeps-values").contains("reset_values"));
    assert!(!dropping("useStatefulSet", false).report().fixes("helm-keeps-values").contains("reset_values"));
    assert!(said_of(&dropping("installCRDs", true).paste, "harmful-update").contains("deletes the CRDs"));
    assert_silent("harmful-update", &dropping("debug", true));
}

#[test]
fn a_half_uninstalled_release_had_no_failed_upgrade() {
    let input = release(json!({ "status": "uninstalling" }), json!({ "status": "deployed" }));
    assert!(said_of(&input.paste, "helm-release-failed").contains("uninstall of"));
}

#[test]
fn only_an_upgrade_can_fail_on_the_stored_release() {
    let fixes = |start: &str| {
        let detail = format!(r#"{start}: no matches for kind "PodSecurityPolicy" in version "policy/v1beta1""#);
        error("helm_release.a", &detail, "").report().fixes("version-not-served")
    };
    assert!(fixes("Upgrade failed").contains("mapkubeapis"));
    assert!(!fixes("installation failed").contains("mapkubeapis"));
}

fn created_again(resource_type: &str, spec: &str) -> Input {
    let body = format!(
        "\n      + metadata {{\n          + name = \"a\"\n          + namespace = \"b\"\n        }}\n      + spec {{\n{spec}        }}"
    );
    paste(
        format!("{resource_type}.a: Refreshing state... [id=b/a]\n\n")
            + &text_plan("+", &format!("{resource_type}.a"), &body),
    )
}

#[test]
fn an_object_outlives_its_api() {
    let fixes = created_again("kubernetes_cron_job", "").report().fixes("version-not-served");
    assert!(fixes.contains("to = kubernetes_cron_job_v1.a"), "{fixes}");
    let gone = created_again("kubernetes_pod_security_policy", "").report().fixes("version-not-served");
    assert!(gone.contains("delete this resource") && !gone.contains("import"), "{gone}");
}

#[test]
fn an_autoscaler_uses_its_beta_api_only_for_metrics_and_behavior() {
    let with = |spec| created_again("kubernetes_horizontal_pod_autoscaler", spec);
    let metric = "          + metric {\n              + type = \"Resource\"\n            }\n";
    check("version-not-served", with(metric), &["apiVersion"], [with("          + max_replicas = 2\n")]);
    let behavior = "          + behavior {\n              + scale_up {}\n            }\n";
    check("version-not-served", with(behavior), &["apiVersion"], []);
}

#[test]
fn a_kind_that_its_project_has_dropped_names_its_successor() {
    let fixes = |kind: &str| {
        let title = format!(
            "a failed to create kubernetes rest client for update of resource: resource [{kind}] isn't valid for cluster"
        );
        error("kubectl_manifest.a", &title, "").report().fixes("crd-not-installed")
    };
    assert!(fixes("karpenter.sh/v1alpha5/Provisioner").contains("NodePool"));
    assert!(!fixes("example.com/v1alpha5/Provisioner").contains("NodePool"));
}

#[test]
fn a_key_of_the_chart_itself_is_not_the_users_to_correct() {
    let fixes = |key: &str| {
        let title = format!(
            "values don't meet the specifications of the schema(s) in the following chart(s): a: - at '': additional \
             properties '{key}' not allowed"
        );
        error("helm_release.a", &title, "").report().fixes("chart-not-rendered")
    };
    assert!(!fixes("_internal_defaults_do_not_set").contains("Correct"));
    assert!(fixes("replicas").contains("Correct"));
}

#[test]
fn an_error_of_an_old_terraform_gets_the_import_command() {
    let new = error("kubernetes_secret.a", "secrets \"a\" already exists", "");
    let old = paste(new.paste.replace("  with kubernetes_secret.a,\n", ""));
    assert!(new.report().fixes("already-exists").contains("import {"));
    assert!(old.report().fixes("already-exists").contains("terraform import"));
}

#[test]
fn a_claim_that_is_no_longer_given_is_left_behind() {
    let given = "a: 1\npersistence:\n  existingClaim: data\n";
    assert!(said_of(&values(given, "a: 1\n").paste, "harmful-update").contains("empty volume"));
    assert_silent("harmful-update", &values(given, &given.replace("a: 1", "a: 2")));
}

#[test]
fn the_size_of_a_component_that_is_off_does_not_matter() {
    let sized = |size: &str| format!("db:\n  enabled: false\n  persistence:\n    size: {size}\n");
    assert_silent("immutable-field", &values(&sized("1Gi"), &sized("2Gi")));
}

#[test]
fn a_typed_resource_must_write_the_annotation_that_keeps_it_from_helm() {
    let claim =
        |annotations: Value| json!({ "metadata": [{ "name": "data", "namespace": "b", "annotations": annotations }] });
    let (owner, kept) = ("meta.helm.sh/release-name", "helm.sh/resource-policy");
    let update =
        |before, after| plan([change("kubernetes_persistent_volume_claim.a", "update", claim(before), claim(after))]);
    let silent = [
        update(json!({ owner: "a", kept: "keep" }), json!({ kept: "keep" })),
        update(json!({ kept: "keep" }), json!({})),
    ];
    let report = check("harmful-update", update(json!({ owner: "a", kept: "keep" }), json!({})), &[], silent);
    assert!(report.fixes("harmful-update").contains("in its `annotations`"));
}

#[test]
fn flux_cannot_rename_or_move_a_release() {
    let edit = |group: &str, old: Value, new: Value| {
        let metadata = json!({ "name": "w", "namespace": "b" });
        let object = |spec| json!({ "apiVersion": format!("{group}/v2"), "kind": "HelmRelease", "metadata": metadata, "spec": spec });
        plan([kubectl("update", object(old), object(new))])
    };
    let of_flux = |old, new| edit("helm.toolkit.fluxcd.io", old, new);
    let named = |name: &str| json!({ "releaseName": name });
    let silent = [
        edit("example.com", named("old"), named("new")),
        of_flux(json!({}), named("w")),
        of_flux(named("c"), json!({ "releaseName": "c", "targetNamespace": "b" })),
    ];
    check("harmful-update", of_flux(json!({}), named("new")), &["spec.releaseName"], silent);
    check("harmful-update", of_flux(json!({}), json!({ "targetNamespace": "b" })), &["spec.targetNamespace"], []);
    let waiting =
        |name| json!({ "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "spec": named(name) });
    let report = plan([manifest("update", waiting("old"), waiting(UNKNOWN))]).report();
    assert_eq!(report.finding("harmful-update")["confidence"], "possible");
}

#[test]
fn an_import_does_not_keep_an_object_from_its_release() {
    let beside = |action: &str, namespace: &str| {
        let annotations = json!({ "meta.helm.sh/release-name": "a", "meta.helm.sh/release-namespace": "b" });
        let claim = json!({ "metadata": [{ "name": "data", "namespace": "b", "annotations": annotations }] });
        let mut import = change("kubernetes_persistent_volume_claim.a", "update", claim.clone(), claim);
        import["change"]["importing"] = json!({ "id": "b/data" });
        let release = |version| json!({ "name": "a", "namespace": namespace, "version": version });
        let after = if action == "delete" { Value::Null } else { release("1.1.0") };
        plan([import, change("helm_release.a", action, release("1.0.0"), after)])
    };
    let upgraded = check("harmful-update", beside("update", "b"), &[], [beside("update", "other")]);
    assert!(upgraded.fixes("harmful-update").contains("kubectl annotate"));
    assert!(!beside("delete", "b").report().fixes("harmful-update").contains("kubectl annotate"));
}

#[test]
fn two_schemas_differ_where_the_stored_type_has_a_list() {
    let rule = |stored: &str| {
        let detail = format!(
            r#"AttributeName("a"): can't use tftypes.Tuple[{stored}] as tftypes.List[tftypes.Object["b":tftypes.String]]"#
        );
        error("kubernetes_manifest.a", "Failed to update proposed state from prior state", &detail)
            .report()
            .rules()
            .join(" ")
    };
    assert_eq!(rule(r#"tftypes.Object["b":tftypes.String, "c":tftypes.List[tftypes.String]]"#), "stale-state-field");
    assert_eq!(rule(r#"tftypes.Object["b":tftypes.String, "c":tftypes.String]"#), "shape-mismatch");
}

#[test]
fn a_version_that_no_bundled_crd_has_may_fail_after_the_destroy() {
    let said = |version: &str| {
        let route = |version: &str| json!({ "apiVersion": format!("gateway.networking.k8s.io/{version}"), "kind": "HTTPRoute", "metadata": { "name": "a" } });
        let mut replacement =
            forcing(kubectl("delete create", route("v1beta1"), route(version)), json!([["api_version"]]));
        replacement["change"]["before"]["api_version"] = route("v1beta1")["apiVersion"].clone();
        replacement["change"]["after"]["api_version"] = route(version)["apiVersion"].clone();
        details(plan([replacement]), "identity-change")
    };
    assert!(said("v9").contains("bundled CRDs lack") && !said("v1").contains("bundled CRDs lack"));
}
