//! What Terragrunt says itself, beside the plans of its units.

use super::*;

const MOCKS: &str = "Config ./base is a dependency of ./app that has no outputs, but mock outputs provided and \
                     returning those in dependency output.";

fn logged(level: &str, unit: &str, text: &str) -> String {
    let label = if unit.is_empty() { String::new() } else { format!("[{unit}] ") };
    let program = if level == "STDOUT" { "terraform: " } else { "" };
    text.lines().map(|line| format!("10:00:00.000 {level:6} {label}{program}{line}\n")).collect()
}

fn beside_clean_plan(log: &str) -> Input {
    paste(logged("STDOUT", "base", "No changes. Your infrastructure matches the configuration.") + log)
}

#[test]
fn a_unit_that_did_not_run_is_a_failure() {
    for (unit, text) in [
        (
            "app",
            "Error: Unsupported attribute\n  on terragrunt.hcl line 5:\nThis object does not have an attribute named \"a\".",
        ),
        ("app", "Module ./app has finished with an error: ./base is a dependency of ./app but detected no outputs."),
        ("app", "Module ./app has finished with an error: something new"),
        ("app", "Module ./app has finished with an error: 1 error occurred:"),
        ("app", "Hook \"check\" (command: false) exited with non-zero exit code 1"),
        ("", "Run failed: error occurred:\n\n* something new"),
    ] {
        let input = beside_clean_plan(&logged("ERROR", unit, text));
        assert!(input.report().0["verdict"].to_string().contains("1 failed"), "{text}");
        assert_link_agrees(input);
    }
}

#[test]
fn its_echo_of_an_error_or_of_an_exit_code_is_no_failure() {
    let ended =
        |status: u8| logged("ERROR", "app", &format!("Module ./app has finished with an error: exit status {status}"));
    let summary = logged("ERROR", "", "Run failed: error occurred:\n\n* Failed to execute \"terraform\"");
    let failed = logged("STDERR", "app", &error("helm_release.a", "context deadline exceeded", "").paste);
    assert_eq!(beside_clean_plan(&(failed + &summary)).report().rules(), ["wait-timeout"]);
    assert_eq!(beside_clean_plan(&ended(2)).report().rules(), [""; 0]);
    assert_eq!(beside_clean_plan(&ended(1)).report().rules(), ["unrecognised-error"]);
    let record = |status: u8| {
        format!(
            r#"time="" level=error msg="Module a has finished with an error: 1 error occurred:\n\t* exit status {status}\n""#
        )
    };
    assert_eq!(beside_clean_plan(&record(2)).report().rules(), [""; 0]);
    assert_eq!(beside_clean_plan(&record(1)).report().rules(), ["unrecognised-error"]);
}

#[test]
fn mock_outputs_are_ruled_out_before_any_edit() {
    let with = |warning: &str, symbol: &str, body: &str| {
        let plan = text_plan(symbol, "helm_release.a", body);
        paste(logged("WARN", "app", warning) + &logged("STDOUT", "app", &plan))
    };
    let moved = |warning| with(warning, "-/+", "\n      ~ namespace = \"shop\" -> \"mock\" # forces replacement");
    let report = moved(MOCKS).report();
    assert_eq!(report.finding("identity-change")["fixes"][0]["id"], "real-outputs");
    assert_eq!(report.finding("invalid-configuration")["severity"], "warning");
    assert_link_agrees(moved(MOCKS));
    assert!(!moved("Something else.").report().fixes("identity-change").contains("real outputs"));
    let first_plan = with(MOCKS, "+", "\n      + namespace = \"mock\"").report();
    assert_eq!(first_plan.finding("invalid-configuration")["severity"], "info");
}

#[test]
fn an_object_that_moves_to_another_unit_is_imported_there() {
    let plan = |unit: &str, symbol: &str, name: &str| {
        let body = format!(
            "\n      {symbol} metadata {{\n          {symbol} name = \"{name}\"\n          {symbol} namespace = \"shop\"\n        }}"
        );
        logged("STDOUT", unit, &text_plan(symbol, "kubernetes_secret.a", &body))
    };
    let beside = |name: &str| paste(plan("db", "-", "key") + &plan("app", "+", name));
    assert!(beside("key").report().fixes("planned-destroy").contains("import it in `app` as `shop/key`"));
    assert!(!beside("other").report().fixes("planned-destroy").contains("import"));
    assert_link_agrees(beside("key"));
}

#[test]
fn a_warning_of_mocks_is_about_the_plan_that_follows_it() {
    let plan = |symbol: &str| {
        let body = "\n      ~ namespace = \"shop\" -> \"web\" # forces replacement";
        let plan = text_plan(symbol, "helm_release.a", if symbol == "+" { "" } else { body });
        logged("STDOUT", "app", &format!("Terraform will perform the following actions:\n\n{plan}"))
    };
    let report = paste(logged("WARN", "app", MOCKS) + &plan("+") + &plan("-/+")).report();
    assert_eq!(report.finding("invalid-configuration")["run"], 1);
    assert!(!report.fixes("identity-change").contains("real outputs"));

    let unlabelled =
        paste(logged("WARN", "app", MOCKS) + &text_plan("~", "helm_release.a", "\n      ~ timeout = 1 -> 2"));
    assert_eq!(unlabelled.report().finding("invalid-configuration")["severity"], "warning");
}

#[test]
fn each_error_of_its_summary_is_judged_alone() {
    let summary =
        |items: &str| beside_clean_plan(&format!("{}\n{items}", logged("ERROR", "", "Run failed: 2 errors occurred:")));
    let has_changes = "* Failed to execute \"terraform plan -detailed-exitcode\" in ./a\n\n  exit status 2\n\n";
    assert_eq!(summary(has_changes).report().rules(), [""; 0]);
    assert_eq!(summary(&format!("{has_changes}* something new\n")).report().rules(), ["unrecognised-error"]);
}

#[test]
fn the_same_words_from_another_program_are_no_failure() {
    for line in
        ["Run failed: retrying", "  a = \"Run failed: error occurred:", "2027-01-01 10:00:00 - ERROR - ValueError: no"]
    {
        assert_eq!(beside_clean_plan(line).report().rules(), [""; 0], "{line}");
    }
}
