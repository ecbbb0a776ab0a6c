//! What the progress lines of an apply add to its errors.

use super::*;

fn after_log(log: &str, address: &str, title: &str) -> Input {
    paste(format!("{log}\n{}", error(address, title, "").paste))
}

#[test]
fn the_id_in_a_progress_line_names_the_object_in_commands() {
    const BUSY: &str = "another operation (install/upgrade/rollback) is in progress";
    for (address, line, title, command) in [
        ("kubernetes_deployment.a", "Modifying... [id=shop/web]", "Waiting for rollout to finish", "-n shop"),
        (
            "kubernetes_namespace.a",
            "Still destroying... [id=shop, 5m0s elapsed]",
            "context deadline exceeded",
            "namespace shop",
        ),
        ("helm_release.a", "Modifying... [id=web]", BUSY, "helm history web"),
        ("helm_release.a", "Modifying... [id=a-lo...ng]", BUSY, "helm history NAME"),
    ] {
        let input = after_log(&format!("{address}: {line}"), address, title);
        assert!(input.report().0["findings"].to_string().contains(command), "{line}");
        assert_link_agrees(input);
    }
}

#[test]
fn a_create_does_not_inherit_the_id_of_the_object_that_it_replaces() {
    let log =
        "helm_release.a: Destroying... [id=old]\nhelm_release.a: Destruction complete\nhelm_release.a: Creating...";
    let report = after_log(log, "helm_release.a", "cannot re-use a name that is still in use").report();
    assert!(report.fixes("already-exists").contains("NAMESPACE/NAME"));
}

#[test]
fn a_link_holds_no_id_of_another_provider() {
    let input = after_log("vault_token.a: Modifying... [id=hunter2]", "vault_token.a", "it broke");
    let link = input.analyzer().share(&input.paste, &input.options, "").unwrap();
    let plan = content_of(&link.url)["plan"].to_string();
    assert!(plan.contains("it broke") || plan.contains("vault_token.a"));
    assert!(!plan.contains("hunter2"));
}

#[test]
fn a_create_races_only_with_the_destroy_of_an_object_of_its_name() {
    let races = |old: &str, id: &str| {
        let log =
            format!("{old}: Destroying... [id={id}]\nkubernetes_secret.web: Creating...\n{old}: Destruction complete");
        let input = after_log(&log, "kubernetes_secret.web", "secrets \"db\" already exists");
        assert_link_agrees(input.clone());
        details(input, "already-exists").contains("only came too early")
    };
    assert!(races("kubernetes_secret.other", "shop/db"));
    assert!(!races("kubernetes_secret.web_old", "shop/cache"));
}

#[test]
fn a_slow_delete_can_get_more_time() {
    let log = "kubernetes_namespace.a: Destroying... [id=shop]";
    let report = after_log(log, "kubernetes_namespace.a", "context deadline exceeded").report();
    assert!(report.fixes("stuck-deleting").contains("`timeouts`"));
}

#[test]
fn a_link_keeps_the_resource_of_an_error_in_a_provisioners_log() {
    let log = "null_resource.a (remote-exec): The CSIDriver \"b\" is invalid: spec.fsGroupPolicy: Invalid value: \"File\": \
               field is immutable";
    assert_link_agrees(after_log(log, "null_resource.a", "remote-exec provisioner error"));
}
