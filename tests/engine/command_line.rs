//! The binary: flags, exit codes, files and pipes.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::json;

use crate::support::*;

fn start(arguments: &[&str]) -> std::process::Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whyplan"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Output {
    let mut child = start(arguments);
    // It may refuse its arguments without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_ref());
    child.wait_with_output().unwrap()
}

fn printed(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    String::from_utf8(run(arguments, input).stdout).unwrap()
}

#[test]
fn exit_codes() {
    let (danger, warning, fine) = (fixture("upsert.txt"), fixture("rancher-keys.txt"), fixture("helm-values.txt"));
    let cut = fine.split("Plan:").next().unwrap();
    for (arguments, input, code) in [
        (&[][..], &*danger, 0),
        (&["--fail-on", "danger"], &danger, 1),
        (&["--fail-on", "danger"], &warning, 0),
        (&["--fail-on", "warning"], &warning, 1),
        (&["--fail-on", "warning"], &fine, 0),
        (&["--fail-on", "danger"], cut, 1),
        (&[], cut, 0),
        (&["-"], "hello", 2),
        (&["no-such-file"], "", 2),
        (&["--provider", "kubernetes"], &fine, 2),
        (&["--explain", "no-such-rule"], "", 2),
    ] {
        assert_eq!(run(arguments, input).status.code(), Some(code), "{arguments:?}");
    }
}

#[test]
fn formats() {
    let text = fixture("upsert.txt");
    assert!(printed(&[], &text).starts_with("danger[") && !printed(&[], &text).contains('\x1b'));
    assert!(printed(&["--format", "markdown"], &text).starts_with("## whyplan: "));
    assert!(printed(&["--format", "json"], &text).starts_with("{\"format_version\":1,"));
    assert!(
        printed(&["--share", "https://example.com/whyplan/"], &text).starts_with("https://example.com/whyplan/#v2.")
    );
    assert!(printed(&["--explain", "tainted"], "").starts_with("# tainted"));
    assert!(printed(&["--help"], "").contains("Examples:"));
    assert_eq!(printed(&["--version"], ""), format!("whyplan {}\n", env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_file_saved_by_powershell() {
    let text = fixture("kubectl-reorder.txt");
    let utf16: Vec<u8> =
        format!("\u{feff}{}", text.replace('\n', "\r\n")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(printed(&[], utf16), printed(&[], text));
}

#[test]
fn a_directory_of_crds() {
    let folder = tempfile::tempdir().unwrap();
    let input = plan([kubectl("create", json!(null), widget(json!({"size": 9})))]).paste;
    let arguments = ["--crd", folder.path().to_str().unwrap()];
    assert_eq!(run(&arguments, &input).status.code(), Some(2));
    std::fs::create_dir(folder.path().join("crds")).unwrap();
    std::fs::write(folder.path().join("crds/widget.json"), widget_crd(json!({"size": {"maximum": 5}})).to_string())
        .unwrap();
    assert!(printed(&arguments, &input).starts_with("warning[schema-violation]"));
}

#[test]
fn a_closed_pipe_is_no_crash() {
    let mut child = start(&[]);
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(fixture("upsert.txt").as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_folder_gives_its_configuration_and_its_local_modules_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let misuse =
        |name: &str| format!("resource \"kubernetes_manifest\" \"{name}\" {{\n  computed_fields = [\"a[*]\"]\n}}\n");
    let calls = "module app {\n  source = \"../app\"\n}\nmodule \"gone\" {\n  source = \"./gone\"\n}\n".to_owned();
    let lock = "provider \"registry.terraform.io/hashicorp/kubernetes\" {\n  version = \"2.32.0\"\n}\n".to_owned();
    for (path, text) in [
        ("prod/main.tf", calls),
        ("prod/.terraform.lock.hcl", lock),
        ("app/main.tf", misuse("called") + "module \"itself\" {\n  source = \"./\"\n}\n"),
        ("prod/other/main.tf", misuse("uncalled")),
        ("prod/prod.tfvars", misuse("variables")),
        ("prod/terraform.tfstate", misuse("state")),
        ("plan.txt", "No changes.".to_owned()),
    ] {
        std::fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(path), text).unwrap();
    }
    let run = |given: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_whyplan"));
        command.current_dir(folder.path().join("prod")).args(["../plan.txt", "--dir", given]).output().unwrap()
    };
    let output = String::from_utf8(run(".").stdout).unwrap();
    assert!(output.contains("--> ../app/main.tf:2") && output.contains("kubernetes 2.32.0"), "{output}");
    assert!(!["uncalled", "variables", "state"].iter().any(|name| output.contains(name)), "{output}");
    assert_eq!(run("..").status.code(), Some(2));
}
