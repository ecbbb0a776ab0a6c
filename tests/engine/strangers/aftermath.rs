//! What a failed apply leaves behind, and what the next one would then do.

use super::*;

const LOST_EDIT: &str = "your edit never sent";
const BUSY: &str = "default/a failed to run apply: etcdserver: leader changed";

fn after(progress: &str, address: &str, title: &str) -> Input {
    paste(format!("{address}: {progress}\n\nError: {title}\n\n  with {address},\n"))
}

#[test]
fn a_retry_of_a_failed_kubectl_update_sends_it_again() {
    let report = after("Modifying... [id=a]", "kubectl_manifest.a", BUSY).report();
    assert!(report.finding("server-busy").to_string().contains(LOST_EDIT));
    assert!(report.fixes("server-busy").contains("terraform state rm kubectl_manifest.a"));
}

#[test]
fn any_error_of_a_kubectl_write_may_have_been_an_update() {
    let report = error("kubectl_manifest.a", "default/a failed to run apply: something new", "").report();
    assert!(report.finding("unrecognised-error").to_string().contains("if this was an update"));
    assert!(!error("kubectl_manifest.a", BUSY, "").report().fixes("server-busy").contains("state rm"));
}

#[test]
fn a_create_a_read_and_other_resources_lose_no_edit() {
    for input in [
        after("Creating...", "kubectl_manifest.a", BUSY),
        error("kubectl_manifest.a", "failed to get resource: etcdserver: leader changed", ""),
        after("Modifying... [id=a]", "kubernetes_secret.a", "etcdserver: leader changed"),
    ] {
        assert!(!input.report().finding("server-busy").to_string().contains(LOST_EDIT));
    }
}

#[test]
fn a_failed_install_of_provider_3_keeps_its_name() {
    let hook = "failed pre-install: timed out waiting for the condition";
    let keeps_name =
        |title| details(error("helm_release.a", title, hook), "helm-release-failed").contains("name taken");
    assert!(keeps_name("Helm release error"));
    assert!(!keeps_name("Error upgrading chart"));
}

#[test]
fn a_claim_that_is_no_longer_waited_for_is_kept() {
    let fixes = |progress, version| {
        let input = after(progress, "kubernetes_persistent_volume_claim_v1.a", "context deadline exceeded");
        input.provider(version).report().fixes("wait-timeout")
    };
    assert!(fixes("Creating...", "kubernetes=2.33.0").contains("terraform untaint"));
    assert!(!fixes("Modifying... [id=a]", "kubernetes=2.33.0").contains("terraform untaint"));
}

#[test]
fn reused_values_are_blamed_only_where_they_may_be_set() {
    let nil = "template: a/b.yaml:1:2: executing \"a\" at <.Values.c.d>: nil pointer evaluating interface {}.d";
    let first_and_all = |argument: &str| {
        let block = format!("resource \"helm_release\" \"a\" {{\n  {argument}\n}}");
        let report = paste(format!("{block}\n\nError: {nil}\n\n  with helm_release.a,\n")).report();
        let ids = Vec::from_iter(items(&report.finding("chart-not-rendered")["fixes"]).map(|it| it["id"].to_string()));
        (ids[0].contains("no-reuse"), ids.concat().contains("no-reuse"))
    };
    assert_eq!(first_and_all("reuse_values = true"), (true, true));
    assert_eq!(first_and_all("name = \"a\""), (false, false));
    assert!(!after("Creating...", "helm_release.a", nil).report().fixes("chart-not-rendered").contains("reuse_values"));
}

#[test]
fn only_a_create_is_said_to_be_tainted() {
    let after = |activity: &str| {
        let failure = "Error: job: a/b is not in complete state\n\n  with kubernetes_job_v1.a,\n";
        paste(format!("kubernetes_job_v1.a: {activity}...\n\n{failure}")).report().fixes("wait-timeout")
    };
    assert!(after("Creating").contains("untaint"));
    assert!(!after("Modifying").contains("untaint"));
    let read = "Error: context deadline exceeded\n\n  with data.kubernetes_service_v1.a,\n";
    assert!(!paste(read).report().fixes("wait-timeout").contains("untaint"));
}

#[test]
fn a_write_conflict_is_not_blamed_on_a_version_that_the_plan_lacks() {
    let failure = "Error: the object has been modified; please apply your changes\n\n  with kubectl_manifest.a,\n";
    let summary = |more: &str| {
        let yaml = ["apiVersion: v1", "kind: ConfigMap", "metadata:", "  name: a", more].join("\n            ");
        let planned = text_plan(
            "+",
            "kubectl_manifest.a",
            &format!("\n      + yaml_body_parsed = <<-EOT\n            {yaml}\n        EOT"),
        );
        paste(planned + failure).report().finding("server-busy")["summary"].to_string()
    };
    assert!(summary("  resourceVersion: \"7\"").contains("sent a `resourceVersion`"));
    assert!(summary("  namespace: b").contains("Something else wrote"));
}

#[test]
fn a_wait_that_fails_leaves_an_object_to_import_unless_that_is_gone() {
    let said = |detail| {
        error("kubernetes_manifest.a", "Error waiting for operation to complete", detail).report().0.to_string()
    };
    assert!(said("invalid regular expression: \"(\"").contains("the state lacks it"));
    assert!(!said("jobs.batch \"a\" not found").contains("the state lacks it"));
}

#[test]
fn the_fixes_of_a_prediction_untaint_once_the_create_has_failed() {
    let fields = "+ apiVersion = \"v1\"\n+ kind = \"Namespace\"\n+ spec = {\n+ finalizers = []\n}";
    let plan = text_plan(
        "+",
        "kubernetes_manifest.a",
        &format!("\n+ manifest = {{\n{fields}\n}}\n+ object = {{\n{fields}\n}}"),
    );
    let failure = "kubernetes_manifest.a: Creating...\nError: Provider produced inconsistent result after apply\n\n\
                   When applying changes to kubernetes_manifest.a, provider \"p\" produced an unexpected new value: \
                   .object.spec.finalizers: new element 0 has appeared.\n";
    let untaints = |text: &str| {
        let report = paste(text).report();
        Vec::from_iter(
            items(&report.finding("server-rewrite")["fixes"]).map(|it| it.to_string().contains("terraform untaint")),
        )
    };
    assert_eq!(untaints(&format!("{plan}{failure}")), [true, true]);
    assert_eq!(untaints(&plan), [false, false]);
}

#[test]
fn a_namespace_that_is_terminating_is_not_to_be_put_back() {
    let plan = text_plan("-", "kubernetes_namespace_v1.a", "\n- id = \"a\" -> null");
    let stuck = format!("{plan}kubernetes_namespace_v1.a: Destroying... [id=a]\n\nError: context deadline exceeded\n");
    let report = paste(stuck).report();
    assert!(!report.finding("cascading-delete").to_string().contains("put it back"));
    assert_eq!(report.0["headline"], "1 will be destroyed (1 with an error).");
    assert!(paste(plan).report().fixes("cascading-delete").contains("put it back"));
}

#[test]
fn only_a_type_with_an_identity_is_imported_again_after_a_timeout() {
    let fixes = |address: &str, title: &str| {
        error(address, title, "").provider("kubernetes=2.38.0").report().fixes("wait-timeout")
    };
    assert!(fixes("kubernetes_ingress_v1.a", "Load Balancer is not ready yet").contains("state rm"));
    assert!(fixes("kubernetes_persistent_volume_claim_v1.a", "context deadline exceeded").contains("untaint"));
}

#[test]
fn a_refused_update_is_blamed_on_the_cluster_only_if_the_yaml_is_the_same() {
    let blames_cluster = |line: &str| {
        let plan = text_plan("~", "kubectl_manifest.a", &format!("\n{line}\n# (15 unchanged attributes hidden)"));
        let refusal = "a failed to run apply: Secret \"a\" is invalid: data: Forbidden: field is immutable";
        let text = plan + &error("kubectl_manifest.a", refusal, "").paste;
        paste(text).report().fixes("immutable-field").contains("changed in the cluster")
    };
    assert!(blames_cluster("~ yaml_incluster = (sensitive value)"));
    assert!(!blames_cluster("~ yaml_body = (sensitive value)"));
}

fn other_result(progress: &str, address: &str, difference: &str) -> Report {
    let title = "Provider produced inconsistent result after apply";
    let detail =
        format!("When applying changes to {address}, provider produced an unexpected new value: {difference}.");
    paste(format!("{address}: {progress}...\n\nError: {title}\n\n{detail}\n")).report()
}

#[test]
fn each_create_with_another_result_than_was_planned_is_tainted() {
    let difference = r#".description: was null, but now cty.StringVal("a")"#;
    for address in ["helm_release.a", "aws_eks_addon.a"] {
        let is_tainted = |progress| {
            other_result(progress, address, difference).findings().any(|it| it["details"].to_string().contains("taint"))
        };
        assert!(is_tainted("Creating") && !is_tainted("Modifying"), "{address}");
    }
    let labels = r#".object.metadata.labels: new element "a" has appeared"#;
    let report = other_result("Creating", "kubernetes_manifest.a", labels);
    assert!(report.fixes("computed-fields-misuse").contains("terraform untaint kubernetes_manifest.a"));
}

#[test]
fn a_fix_in_words_that_comes_from_the_prediction_names_the_taint() {
    let secret = serde_json::json!({
        "apiVersion": "v1", "kind": "Secret", "metadata": {"name": "a", "namespace": "b"}, "stringData": {"c": "d"}
    });
    let planned = manifest("create", serde_json::Value::Null, secret);
    let address = planned["address"].as_str().unwrap().to_owned();
    let failure = format!(
        "Error: Provider produced inconsistent result after apply\n\nWhen applying changes to {address}, provider \
         produced an unexpected new value: .object.stringData: was cty.MapVal(), but now null.\n"
    );
    let report = paste(format!("{}\n{failure}", plan([planned]).paste)).report();
    assert!(items(&report.finding("server-rewrite")["fixes"]).all(|fix| fix.to_string().contains("untaint")));
}

#[test]
fn a_test_is_not_told_to_import() {
    let failure = "Error: configmaps \"a\" already exists\n\n  with kubernetes_config_map_v1.a,\n\n";
    let imports = |text: &str| paste(text).report().fixes("already-exists").contains("import");
    for text in [
        format!("  run \"a\"... fail\n\n{failure}"),
        format!("{failure}  run \"b\"... skip\n"),
        format!("{failure}Failure! 0 passed, 1 failed.\n"),
    ] {
        assert!(!imports(&text), "{text}");
        assert_link_agrees(paste(text));
    }
    assert!(imports(&format!("a.tftest.hcl... pass\n\nSuccess! 1 passed, 0 failed.\n\n{failure}")));
    assert!(imports(&format!("{failure}a.tftest.hcl... in progress\n\nSuccess! 1 passed, 0 failed.\n")));
}
