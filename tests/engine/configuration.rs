//! Whole `.tf` files, and fixes that fit them and the whole plan.

use serde_json::{Value, json};
use whyplan::Analyzer;

use crate::support::*;

const ROOT: &str = "module \"app\" {\n  source = \"../modules/app\"\n}\n\nresource \"kubernetes_manifest\" \"w\" {\n  \
                    manifest = {}\n  lifecycle {\n    ignore_changes = [object]\n  }\n}\n";
const MODULE: &str = "# The widgets.\nresource \"kubernetes_manifest\" \"w\" {\n  for_each = local.all\n  manifest = each.value\n  \
                      computed_fields = [\n    \"metadata.labels\", \"metadata.annotations\", \"spec.colour\",\n  ]\n}\n";

fn with_files(mut input: Input, files: &[(&str, &str)]) -> Input {
    for (path, text) in files {
        input.options.add_configuration(path, text);
    }
    input
}

/// The cluster changed `spec.size`.
fn drifted(address: &str) -> Value {
    let sized = |size: u8| {
        let mut body = widget(json!({"size": size}));
        body["metadata"]["name"] = json!(address.rsplit('.').next());
        body
    };
    let mut update = manifest("update", sized(3), sized(3));
    update["change"]["before"]["object"] = sized(7);
    update["address"] = json!(address);
    update
}

fn rename(from: &str, to: &str) -> [Value; 2] {
    let object = json!({"metadata": [{"name": from.rsplit('.').next(), "namespace": "shop"}]});
    [change(from, "delete", object.clone(), json!(null)), change(to, "create", json!(null), object)]
}

#[test]
fn a_fix_names_the_file_and_line_in_the_right_module() {
    let input = plan([drifted(r#"module.app.kubernetes_manifest.w["a"]"#)]);
    assert_eq!(input.clone().options.add_configuration("prod/main.tf", ROOT), ["modules/app"]);
    let input = with_files(input, &[("prod/main.tf", ROOT), ("modules/app/main.tf", MODULE)]);
    let report = input.report();
    let step = &report.finding("foreign-field")["fixes"][0]["steps"][0];
    assert_eq!((&step["file"], &step["line"]), (&json!("modules/app/main.tf"), &json!(5)));
    assert!(step["text"].to_string().contains("reaches every instance"), "{step}");
    assert_eq!(report.finding("ignore-changes-misuse")["address"], "kubernetes_manifest.w");
    assert_eq!(report.finding("ignore-changes-misuse")["evidence"][0]["file"], "prod/main.tf");

    let link = input.analyzer().share(&input.paste, &input.options, "").unwrap();
    assert_eq!(
        Report::of(&Analyzer::new().analyze(&link.url, &Default::default()).unwrap()).essence(),
        report.essence()
    );
}

#[test]
fn a_manifest_from_yaml_gets_yaml() {
    let language = |main: &str| {
        let report = with_files(plan([drifted("kubernetes_manifest.w")]), &[("main.tf", main)]).report();
        report.finding("foreign-field")["fixes"][1]["steps"][0]["language"].clone()
    };
    let block = |inside: &str| format!("resource \"kubernetes_manifest\" \"w\" {{\n{inside}\n}}\n");
    let decode = r#"yamldecode(file("w.yaml"))"#;
    for main in [
        block(&format!("manifest = {decode}")),
        block(r#"manifest = provider::kubernetes::manifest_decode(file("w.yaml"))"#),
        block("manifest = local.w") + &format!("locals {{\n  w = {decode}\n}}\n"),
        block(&format!("for_each = {{ for f in var.files : f => {decode} }}\nmanifest = each.value")),
    ] {
        assert_eq!(language(&main), "yaml", "{main}");
    }
    assert_eq!(language(&block(&format!("manifest = {{ spec = {{ config = {decode} }} }}"))), "hcl");
}

#[test]
fn the_parser_is_not_fooled_by_what_only_looks_like_a_setting() {
    let main = "resource \"kubernetes_manifest\" \"w\" {\n  manifest = yamldecode(<<-EOT\n    ${\"}\"}\n    EOT\n  )\n  \
                /* lifecycle {\n ignore_changes = [object]\n } */\n}\n";
    let report = with_files(plan([drifted("kubernetes_manifest.w")]), &[("main.tf", main)]).report();
    assert_eq!((report.rules(), report.notes().as_str()), (vec!["foreign-field"], "[]"));
}

#[test]
fn a_broken_file_is_named_and_costs_only_itself() {
    let lock = "provider \"registry.terraform.io/hashicorp/kubernetes\" {\r\n  version = \"2.32.0\"\r\n}\r\n";
    let deep = format!("locals {{\n  a = {}", "[".repeat(100_000));
    let files =
        [("broken.tf", "resource \"a_b\" \"c\" {\n  a = = 1\n"), ("deep.tf", &deep), (".terraform.lock.hcl", lock)];
    let report = with_files(plan([drifted("kubernetes_manifest.w")]), &files).report();
    assert!(report.notes().contains("`broken.tf` is no valid HCL at line 2") && report.notes().contains("`deep.tf`"));
    assert!(report.notes().contains("no block for any change"), "{}", report.notes());
    assert_eq!(report.0["versions"], json!(["hashicorp/kubernetes 2.32.0"]));
}

#[test]
fn a_sibling_is_not_reported_for_the_list_that_it_shares() {
    let update = |address: &str| {
        let map = |value: &str| json!({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "a", "labels": {}, "annotations": {}}, "data": {"a": value}});
        let mut update = manifest("update", map("1"), map("2"));
        update["change"]["after"]["computed_fields"] =
            json!(["metadata.labels", "metadata.annotations", "metadata.size"]);
        update["address"] = json!(address);
        plan([update])
    };
    check(
        "computed-fields-misuse",
        update("kubernetes_manifest.a"),
        &["metadata.size"],
        [update(r#"kubernetes_manifest.a["x"]"#)],
    );
}

#[test]
fn the_fix_of_a_group_covers_every_member() {
    let report = plan(["a", "b", "c"].map(|name| drifted(&format!("kubernetes_manifest.{name}")))).analyze().unwrap();
    for output in [report.to_text(false), report.to_markdown()] {
        assert_eq!(output.matches("foreign-field").count(), 1);
        assert!(
            output.contains("# In kubernetes_manifest.c:") && output.matches("computed_fields = [").count() == 3,
            "{output}"
        );
    }
}

#[test]
fn a_renamed_module_is_one_finding_with_one_moved_block() {
    let resources = ["kubernetes_secret_v1.a", "kubernetes_service_v1.b", "module.inner.kubernetes_service_v1.c"];
    let moves = || {
        resources.iter().flat_map(|it| rename(&format!(r#"module.old["x"].{it}"#), &format!(r#"module.new["x"].{it}"#)))
    };
    let input = plan(moves());
    let report = input.report();
    assert_eq!(report.rules(), ["address-change"]);
    assert!(report.fixes("address-change").ends_with("moved {\n  from = module.old\n  to   = module.new\n}"));
    assert!(report.0["headline"].to_string().contains("3 will be destroyed"));
    assert_eq!(input.analyze().unwrap().to_text(false).matches("address-change").count(), 1);

    let inwards = resources.iter().flat_map(|it| rename(&format!("module.a.{it}"), &format!("module.a.module.b.{it}")));
    assert_eq!(plan(inwards).report().rules(), ["address-change"; 3]);
    let staying = change(r#"module.old["x"].kubernetes_secret_v1.z"#, "no-op", json!({}), json!({}));
    assert_eq!(plan(moves().chain([staying])).report().rules(), ["address-change"; 3]);
}

#[test]
fn one_block_holds_every_statement_about_the_state() {
    let moves = [
        rename("kubernetes_secret_v1.a", "kubernetes_secret_v1.b"),
        rename("kubernetes_service.c", "kubernetes_service_v1.c"),
    ];
    let unwanted = change("helm_release.gone", "delete", json!({}), json!(null));
    let report = plan(moves.concat().into_iter().chain([unwanted])).report();
    let body = hcl::parse(report.0["statements"].as_str().unwrap()).unwrap();
    assert_eq!(body.blocks().map(|block| block.identifier()).collect::<Vec<_>>(), ["moved", "removed", "import"]);
    assert!(plan(moves[0].clone()).report().0["statements"].is_null());
}

#[test]
fn several_documents_in_a_file_are_noticed() {
    let with = |second: &str| {
        let file = format!(
            "resource \"kubectl_manifest\" \"a\" {{\n  yaml_body = <<-YAML\n    kind: A\n    ---\n    {second}\n  YAML\n}}\n"
        );
        with_files(paste(text_plan("+", "kubectl_manifest.a", "\n      + kind = \"A\"")), &[("main.tf", &file)])
    };
    check("malformed-manifest", with("kind: B"), &["yaml_body"], [with("# Nothing more.")]);
}
