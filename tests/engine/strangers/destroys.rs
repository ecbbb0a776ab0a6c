//! Destroy runs, and what a failed one has done already.

use serde_json::{Value, json};

use super::*;

fn deleted(address: &str, name: &str, namespace: Option<&str>) -> Value {
    change(address, "delete", json!({ "metadata": [{ "name": name, "namespace": namespace }] }), Value::Null)
}

fn destroying(address: &str, log: &str) -> Input {
    let plan = text_plan("-", address, "\n      - name = \"app\" -> null\n      - namespace = \"shop\" -> null");
    paste(format!("{plan}{address}: Destroying... [id=app]\n{log}\n"))
}

#[test]
fn a_removed_block_is_not_offered_where_a_destroy_would_pass_over_it() {
    let secret = || deleted("kubernetes_secret.a", "a", Some("shop"));
    let fixes = |input: Input| input.report().fixes("planned-destroy");
    let in_destroy_run = fixes(plan([secret()]));
    assert!(in_destroy_run.contains("state rm kubernetes_secret.a") && !in_destroy_run.contains("removed {"));
    assert!(fixes(plan([because(secret(), "delete_because_no_resource_config")])).contains("removed {"));
}

#[test]
fn an_object_is_only_kept_with_its_namespace() {
    let beside = |namespace: &str| {
        let changes =
            [deleted("kubernetes_secret.a", "a", Some("shop")), deleted("kubernetes_namespace.b", namespace, None)];
        plan(changes).report().fixes("planned-destroy")
    };
    assert!(beside("shop").contains("Keep `kubernetes_namespace.b` too"));
    assert!(!beside("web").contains("kubernetes_namespace.b"));
    let of_two_clusters = plan([
        deleted("module.eu.kubernetes_secret.a", "a", Some("shop")),
        deleted("module.eu.kubernetes_namespace.b", "shop", None),
        deleted("module.us.kubernetes_namespace.b", "shop", None),
    ]);
    assert!(of_two_clusters.report().fixes("planned-destroy").contains("Keep `module.eu.kubernetes_namespace.b` too"));
}

#[test]
fn a_release_may_outlive_its_destroy_when_the_cluster_is_out_of_reach() {
    let after = |error: &str| {
        let log =
            format!("helm_release.a: Destruction complete after 0s\nkubernetes_secret.b: Destroying...\n\n{error}");
        destroying("helm_release.a", &log)
    };
    let says_gone =
        |input: Input| input.report().finding("planned-destroy").to_string().contains("destroyed it already");
    assert!(after("Error: Unauthorized").report().fixes("planned-destroy").contains("import helm_release.a shop/app"));
    assert!(!says_gone(after("Error: Unauthorized")));
    assert!(says_gone(after("Error: Unauthorized").provider("helm=2.17.0")));
    assert!(says_gone(after("Error: secrets \"b\" is forbidden: exceeded quota")));
    assert_link_agrees(after("Error: Unauthorized"));
}

#[test]
fn a_delete_that_was_sent_is_not_offered_to_be_kept() {
    let is_sent = |address: &str, log: &str| {
        let report = destroying(address, log).report();
        let is_sent = report.finding("planned-destroy").to_string().contains("has sent the delete");
        assert_eq!(is_sent, !report.fixes("planned-destroy").contains("keep the object"));
        is_sent
    };
    let stopped = |address: &str| format!("{address}: Still destroying... [10s elapsed]\n\nError: operation canceled");
    assert!(!is_sent("kubernetes_service.a", &stopped("kubernetes_service.a")));
    let waiting = destroying("kubernetes_service.a", &stopped("kubernetes_service.a"));
    assert!(said_of(&waiting.paste, "planned-destroy").contains("likely sent the delete"));
    let uninstall =
        |reason: &str| format!("\nError: Error uninstalling release\n\nUnable to uninstall Helm release app: {reason}");
    assert!(is_sent(
        "helm_release.a",
        &uninstall("uninstallation completed with 1 error(s): context deadline exceeded")
    ));
    assert!(!is_sent("helm_release.a", &uninstall("1 error occurred:\n\t* timed out waiting for the condition")));
    assert!(
        said_of(&destroying("kubernetes_service.a", &stopped("kubernetes_service.a")).paste, "wait-timeout")
            .contains("finalizer")
    );
}

#[test]
fn an_unknown_error_of_an_uninstall_is_not_blamed_on_a_finalizer() {
    let log = "\nError: Error uninstalling release\n\nUnable to uninstall Helm release app: something new";
    assert_silent("stuck-deleting", &destroying("helm_release.a", log));
}

#[test]
fn an_application_set_takes_its_applications_with_it() {
    let with = |spec: Value| {
        let set = json!({ "apiVersion": "argoproj.io/v1alpha1", "kind": "ApplicationSet", "metadata": { "name": "a" }, "spec": spec });
        plan([manifest("delete", set, Value::Null)])
    };
    let preserving = with(json!({ "syncPolicy": { "preserveResourcesOnDeletion": true } }));
    check("cascading-delete", with(json!({})), &[], [preserving]);
}

#[test]
fn a_refused_connection_offers_to_forget_only_what_the_state_has() {
    let fixes = |method: &str| {
        let title = format!("{method} \"https://10.0.0.1/api/v1\": dial tcp 10.0.0.1:443: connect: connection refused");
        error("kubernetes_secret.a", &title, "").report().fixes("no-cluster-connection")
    };
    assert!(fixes("Delete").contains("state rm") && fixes("Get").contains("state rm"));
    assert!(!fixes("Post").contains("state rm"));
}
