//! Fixes must work as they are printed, or say when they do not.

use super::*;

fn conflict(path: &str) -> Report {
    let title = format!("Apply failed with 1 conflict: conflict with \"operator\" using a.test/v1: {path}");
    error("kubernetes_manifest.a", &title, "").report()
}

#[test]
fn a_key_with_dots_in_a_conflict_is_kept_whole_and_doubted() {
    let found = |path: &str| {
        let report = conflict(path);
        ["paths", "confidence"].map(|key| report.finding("field-manager-conflict")[key].to_string()).join(" ")
    };
    assert_eq!(found(".spec.values.app.ini.port"), r#"["spec.values[\"app.ini\"].port"] "likely""#);
    assert_eq!(found(".spec.tags.example.com/team"), r#"["spec.tags[\"example.com/team\"]"] "likely""#);
    assert_eq!(found(".spec.ini.size"), r#"["spec.ini.size"] "certain""#);
    assert_eq!(found(".spec.values.port"), r#"["spec.values.port"] "certain""#);
}

#[test]
fn a_deep_computed_field_may_need_brackets() {
    let says =
        |path: &str| conflict(path).finding("field-manager-conflict")["details"].to_string().contains("brackets");
    assert!(says(".spec.sizes.main") && !says(".spec.size"));
}

#[test]
fn a_computed_field_ends_at_a_string_that_holds_json() {
    let body = "\n~ object = {\n~ spec = {\n~ config = jsonencode(\n~ {\n~ size = 2 -> 1\n}\n)\n}\n}\n# (1 unchanged attribute hidden)";
    let fixes = paste(text_plan("~", "kubernetes_manifest.a", body)).report().fixes("foreign-field");
    assert!(fixes.contains("\"spec.config\",") && fixes.contains("In the YAML of"), "{fixes}");
}

#[test]
fn a_secret_with_a_comma_is_not_sent_to_values_first() {
    let first_fix = |title: &str| {
        error("helm_release.a", title, "key \"b\" has no value").report().finding("chart-not-rendered")["fixes"][0]["id"].clone()
    };
    assert_eq!(
        [first_fix("Failed parsing sensitive value"), first_fix("Failed parsing value")],
        ["escape", "use-values"]
    );
}

#[test]
fn another_kind_of_the_same_name_is_no_move() {
    let manifest = |sign: &str, name: &str, kind: &str| {
        let body = format!("\n{sign} manifest = {{\n{sign} apiVersion = \"v1\"\n{sign} kind = \"{kind}\"\n}}");
        text_plan(sign, &format!("kubernetes_manifest.{name}"), &body).replace("Plan: ", "")
    };
    let fixes = paste(manifest("-", "a", "ServiceAccount") + &manifest("+", "b", "ConfigMap"))
        .report()
        .fixes("planned-destroy");
    assert!(!fixes.contains("it moved"), "{fixes}");
}

#[test]
fn an_edit_that_only_the_hidden_yaml_has_is_not_called_checked() {
    let verdict = |lines: &str| {
        let body = format!("\n~ yaml_body = (sensitive value)\n{lines}");
        paste(text_plan("~", "kubectl_manifest.a", &body)).report().0["verdict"].to_string()
    };
    let shown = "~ yaml_body_parsed = <<-EOT\n      data:\n    -   a: b\n    +   a: c\n  EOT";
    assert!(verdict("").contains("second YAML document") && !verdict(shown).contains("second YAML"));
}

#[test]
fn a_subresource_is_asked_about_with_its_own_flag() {
    let fixes = |resource: &str| {
        let title = format!("a is forbidden: User \"ci\" cannot update resource \"{resource}\" in API group \"apps\"");
        error("kubernetes_deployment.a", &title, "").report().fixes("access-denied")
    };
    assert!(fixes("deployments/scale").contains("update deployments.apps --as ci --subresource scale"));
    assert!(!fixes("deployments").contains("--subresource"));
}

#[test]
fn taking_the_taints_of_a_node_takes_them_all() {
    let warns =
        |path: &str| conflict(path).finding("field-manager-conflict")["details"].to_string().contains("every taint");
    assert!(warns(".spec.taints") && !warns(".spec.unschedulable"));
    let plan = text_plan(
        "~",
        "kubernetes_node_taint.a",
        "\n~ taint {\n~ key = \"node.kubernetes.io/unreachable\" -> \"a\"\n}",
    );
    let fixes = paste(plan).recurring("kubernetes_node_taint.a").report().fixes("recurring-diff");
    assert!(fixes.contains("all taints") && !fixes.contains("ignore_changes"), "{fixes}");
}

#[test]
fn an_entry_that_is_listed_already_has_the_wrong_index() {
    let fixes = |index: u8| {
        let block = format!(
            "resource \"kubernetes_pod\" \"a\" {{\n  lifecycle {{\n    ignore_changes = [spec[0].container[{index}].image]\n  }}\n}}\n"
        );
        let body = "\n~ spec {\n~ container {\n~ image = \"a:2\" -> \"a:1\"\n}\n# (1 unchanged block hidden)\n}";
        paste(block + &text_plan("~", "kubernetes_pod.a", body))
            .recurring("kubernetes_pod.a")
            .report()
            .fixes("recurring-diff")
    };
    assert!(fixes(0).contains("correct that index") && !fixes(2).contains("correct that index"));
}

#[test]
fn a_line_of_a_downloaded_module_is_not_to_be_edited() {
    let at = |file: &str| {
        paste(format!("Error: Inconsistent conditional result types\n\n  on {file} line 1:\n   1: a = b\n"))
    };
    let names_module = |file| at(file).report().fixes("invalid-configuration").contains("`init` downloads");
    assert!(names_module(".terraform/modules/eks/main.tf") && names_module(r".terraform\modules\eks\main.tf"));
    assert!(!names_module("modules/eks/main.tf"));
    assert_link_agrees(at(".terraform/modules/eks/main.tf"));
}

#[test]
fn a_token_that_vanished_needs_its_account_first() {
    let fixes = |address| {
        let title = "Provider produced inconsistent result after apply";
        error(address, title, "Root resource was present, but now absent.").report().fixes("provider-defect")
    };
    assert!(fixes("kubernetes_secret.a").contains("`secret` block") && !fixes("kubernetes_job.a").contains("`secret`"));
}

#[test]
fn only_a_namespace_that_was_unset_is_blamed_on_provider_2_25() {
    let fixes = |old: &str| {
        let blocks = "\n~ spec {\n~ template {\n~ metadata {";
        let body = format!("{blocks}\n~ namespace = \"{old}\" -> \"a\" # forces replacement\n}}\n}}\n}}");
        paste(text_plan("-/+", "kubernetes_job_v1.a", &body)).report().fixes("forced-attribute")
    };
    assert!(fixes("").contains("2.25.0") && !fixes("default").contains("2.25.0"));
}

#[test]
fn a_node_port_that_the_plan_adds_is_no_change_of_type() {
    let summary = |line: &str| {
        let planned = text_plan("~", "kubernetes_service_v1.a", &format!("\n~ spec {{\n{line}\n}}"));
        let refusal = "spec.ports[0].nodePort: Forbidden: may not be used when `type` is 'ClusterIP'";
        let failure = format!("Error: Failed to update service: Service \"a\" is invalid: {refusal}");
        said_of(&format!("{planned}\n{failure}\n\n  with kubernetes_service_v1.a,\n"), "schema-violation")
    };
    assert!(summary("~ type = \"NodePort\" -> \"ClusterIP\"").contains("If the type changes"));
    assert!(!summary("~ port {\n~ node_port = 0 -> 30080\n}").contains("If the type changes"));
}
