//! What is read of a plan that was cut or changed by hand.

use super::*;

#[test]
fn a_marker_after_dots_belongs_to_the_open_block() {
    let body = "\n      ~ selector {\n          ... # forces replacement\n        }";
    assert_eq!(
        paste(text_plan("-/+", "kubernetes_job.a", body)).report().finding("forced-attribute")["paths"][0],
        "selector[0]"
    );
}

#[test]
fn lines_that_only_add_or_remove_are_a_plan_unless_there_is_other_output() {
    let added = "      + upgrade_settings {\n          + max_surge = \"10%\"\n        }\n";
    assert_eq!(paste(added).report().finding("unexpected-update")["paths"][0], "upgrade_settings[0]");
    assert_eq!(paste(format!("{added}\n{BOXED}")).report().essence(), paste(BOXED).report().essence());
    assert!(paste("- milk\n- eggs = good\n").analyze().is_err());
}

#[test]
fn a_marker_before_the_arrow_does_not_hide_the_new_value() {
    let body = "\n      ~ project = \"a\" # forces replacement -> (known after apply) # forces replacement";
    assert_eq!(
        paste(text_plan("-/+", "google_container_cluster.a", body)).report().rules(),
        ["unknown-forces-replace"]
    );
}

#[test]
fn a_label_is_found_before_a_fragment_that_has_no_header() {
    let lines =
        [r#"~ zone = "a" -> "b" # forces replacement"#, r#"~ id   = "1" -> (known after apply)"#, r#"  size = 1"#];
    let report = paste(lines.map(|line| format!("[deploy]:       {line}\n")).concat()).report();
    assert_eq!(report.finding("forced-attribute")["paths"][0], "zone");
}

#[test]
fn a_replacement_symbol_on_a_member_reads_as_a_change() {
    let report = paste("-/+ driver = \"old\" -> \"new\" # forces replacement\n").report();
    assert_eq!(report.finding("forced-attribute")["paths"][0], "driver");
}

#[test]
fn changes_to_outputs_alone_get_an_answer() {
    let outputs = "Changes to Outputs:\n  ~ address = \"a\" -> \"b\"\n";
    let whole = format!("{outputs}\nYou can apply this plan to save these new output values.\n");
    for (text, is_complete) in [(outputs.to_owned(), false), (whole, true)] {
        let report = paste(&text).report();
        assert_eq!((report.rules(), &report.0["complete"]), (vec!["unexpected-update"], &is_complete.into()));
        assert_link_agrees(paste(text));
    }
    assert_silent("unexpected-update", &paste(text_plan("+", "a_b.c", "") + outputs));
    assert_silent("unexpected-update", &paste(format!("{outputs}\n{BOXED}")));
}

#[test]
fn lines_after_dots_are_read_and_given_no_wrong_parent() {
    let deep = "\n        ...\n                      ~ image = \"shop:1\" -> \"shop:2\"\n                    }";
    for before in ["", "\n        id = \"a/web\"", "\n      ~ spec {"] {
        let input = paste(text_plan("~", "kubernetes_deployment.web", &format!("{before}{deep}")));
        let report = input.report();
        assert!(report.finding("unexpected-update")["summary"].to_string().contains("deploys new images"));
        assert!(!report.fixes("unexpected-update").contains("lifecycle"));
        assert!(!report.finding("unexpected-update")["paths"].to_string().contains("spec"));
        assert_link_agrees(input);
    }
    assert!(!paste(text_plan("~", "kubernetes_manifest.a", deep)).report().0.to_string().contains("shop:2"));
    let below_header = "# helm_release.a will be updated in-place\n...\n      ~ version = \"1\" -> \"2\"\n";
    assert_eq!(paste(below_header).report().finding("unexpected-update")["address"], "helm_release.a");
}

#[test]
fn a_lone_plan_line_gets_an_answer() {
    let answer = |text: &str| paste(text).report().finding("unexpected-update").to_string();
    assert!(answer("Plan: 2 to add, 0 to change, 1 to destroy.").contains("forces replacement"));
    assert!(answer("Plan: 0 to add, 0 to change, 3 to destroy.").contains("Something is destroyed"));
    assert!(!answer("Plan: 0 to add, 4 to change, 0 to destroy.").contains("is destroyed"));
    assert!(paste("Plan: 0 to add, 0 to change, 0 to destroy.").report().rules().is_empty());
    assert_silent("unexpected-update", &paste(format!("Plan: 1 to add, 0 to change, 0 to destroy.\n{BOXED}")));
}

#[test]
fn a_marker_under_a_lost_parent_gets_no_edit() {
    let fixes_of =
        |address: &str, body: &str| paste(text_plan("-/+", address, body)).report().fixes("forced-attribute");
    let fixes = |body: &str| fixes_of("some_server.a", body);
    let block =
        |indent: &str| format!("\n{indent}~ dns {{\n{indent}    + ndots = 2 # forces replacement\n{indent}  }}");
    assert!(!fixes(&format!("\n...{}", block(&" ".repeat(14)))).contains("dns[0]"));
    assert!(fixes(&block(&" ".repeat(6))).contains("dns[0]"));
    assert!(!fixes_of("kubernetes_pod.a", &block(&" ".repeat(6))).contains("dns[0]"));
}

#[test]
fn a_placeholder_does_not_part_a_header_from_its_lines() {
    let with = |line: &str| {
        paste(format!(
            "  # kubernetes_secret.a must be replaced\n{line}\n      ~ type = \"a\" -> \"b\" # forces replacement\n"
        ))
        .report()
        .essence()
    };
    for placeholder in ["      <redacted>", "<some lines>", "[REDACTED]", "-- snip --", "... 12 lines omitted ..."] {
        assert_eq!(with(placeholder), with("..."), "{placeholder}");
    }
    assert_ne!(with("And in another workspace I get this:"), with("..."));
}

#[test]
fn a_value_that_is_cut_while_turning_unknown_is_no_suspect() {
    let suspects = |new: &str| {
        let text = format!("-/+ resource \"example_pool\" \"a\" {{\n      ~ address = \"a\" -> {new}");
        paste(text).report().finding("unexplained-replace")["details"].to_string().contains("Suspects")
    };
    assert!(!suspects("(known") && suspects("\"b\""));
}

#[test]
fn one_redaction_on_both_sides_is_a_change() {
    let differences = |value: &str| {
        paste(text_plan("~", "cloud_pool.a", &format!("\n      ~ script = \"{value}\" -> \"{value}\"")))
            .report()
            .differences()
    };
    assert_eq!(differences("xxxx").len(), 1);
    assert_eq!(differences("***").len(), 1);
    assert!(differences("run").is_empty());
}

#[test]
fn a_replacement_marker_is_never_lost_behind_a_label() {
    let fragment = "      + policy { # forces replacement\n          + range = (known after apply)\n        }\n";
    let labelled = each_line(fragment, |_, line| format!("Step #4 - \"plan\": {line}"));
    assert_eq!(paste(&labelled).report().essence(), paste(fragment).report().essence());
    let alone = paste(labelled.lines().next().unwrap()).report();
    assert!(alone.0["verdict"].to_string().contains("destroyed and recreated"), "{}", alone.0);
}

#[test]
fn a_marker_before_the_arrow_counts_when_the_line_is_cut_after_it() {
    let body = "\n      ~ type = \"a\" # forces replacement -> (known after apply) # for";
    assert_eq!(paste(text_plan("-/+", "kubernetes_secret.a", body)).report().rules(), ["unknown-forces-replace"]);
}

#[test]
fn a_changed_heredoc_with_no_marked_line_differs_in_white_space() {
    let plan = |content: &str, end: &str| {
        let body = format!("\n      ~ values = <<-EOT\n            {content}\n            b: 2\n        EOT{end}");
        paste(text_plan("~", "aws_eks_addon.a", &body)).recurring("*").report().fixes("recurring-diff")
    };
    assert!(plan("a: 1", "").contains("trimspace()"));
    assert!(plan("plain words", "").contains("trimspace()"));
    assert!(!plan("...", "").contains("trimspace()"));
    assert!(!plan("a: 1", " -> (known after apply)").contains("trimspace()"));
}

#[test]
fn a_cut_json_string_is_never_written_as_null() {
    let cut = "  # kubernetes_config_map.a will be updated in-place\n  ~ resource \"kubernetes_config_map\" \"a\" {\n      \
               ~ text = jsonencode( # whitespace changes";
    assert!(!paste(cut).recurring("*").report().fixes("recurring-diff").contains("null"));
}

#[test]
fn a_lone_change_in_inline_code_is_read() {
    assert_eq!(paste("`status = \"failed\" -> \"deployed\"`").report().rules(), ["helm-release-failed"]);
}

#[test]
fn the_first_block_under_the_drift_note_is_drift_unless_it_forces_a_replacement() {
    let rules = |line: &str| {
        let text = format!("Note: Objects have changed outside of Terraform\n...\n  ~ {line}\n");
        paste(text).report().rules().join(" ")
    };
    assert_eq!(rules("size = 1 -> 2"), "drift-note");
    assert_eq!(rules("size = 1 -> 2 # forces replacement"), "forced-attribute");
}

#[test]
fn a_removed_line_and_an_added_one_are_one_change() {
    let differences = |body: &str| paste(text_plan("~", "some_server.a", body)).report().differences();
    assert_eq!(differences("\n      - size = 1\n      + size = 2"), differences("\n      ~ size = 1 -> 2"));
}

#[test]
fn a_quoted_key_without_its_symbol_is_a_plan_line() {
    let line = "\"storage\" = \"2560Gi\" -> \"2.5Ti\"";
    for text in [line.to_owned(), format!("resource \"kubernetes_persistent_volume\" \"a\" {{\n}}\n\n{line}")] {
        assert!(paste(text).report().rules().contains(&"unexpected-update"));
    }
}

#[test]
fn a_block_can_hide_more_than_can_be_counted() {
    let body =
        "\n~ spec {\n~ type = \"ClusterIP\" -> \"NodePort\"\n+ no_field = 1\n# (70000 unchanged attributes hidden)\n}";
    assert_silent("schema-violation", &paste(text_plan("~", "kubernetes_service_v1.a", body)));
}

#[test]
fn lines_from_inside_a_value_get_a_request_for_the_header() {
    let refusal = |text: &str| paste(text).analyze().unwrap_err();
    assert!(
        refusal("            + - \"groups\":\n            +   \"rolearn\": \"\"\n")
            .contains("inside one of its values")
    );
    assert!(refusal("- milk\n- bread\n").contains("no plan or error"));
}

#[test]
fn an_abridged_diff_belongs_to_the_header_above_it() {
    let text = "# kubernetes_namespace.a will be updated in-place\nname = \"a\"\nannotations = {\n  - \"cattle.io/status\" = \"x\" -> null\n}\n";
    let report = paste(text).report();
    assert_eq!(items(&report.0["resources"]).count(), 1);
    assert!(report.fixes("controller-metadata").contains("metadata[0].annotations[\"cattle.io/status\"]"));
}

#[test]
fn a_cut_destroy_of_aws_auth_is_known_by_its_data() {
    let removes = |key: &str| {
        let text = format!(
            "  # kubernetes_config_map.a will be destroyed\n  - resource \"kubernetes_config_map\" \"a\" {{\n      - data = {{\n          - \"{key}\" = \"[]\"\n"
        );
        details(paste(text), "planned-destroy").contains("the access of every role")
    };
    assert!(removes("mapRoles") && !removes("roles"));
}

#[test]
fn a_manifest_whose_replacement_is_not_shown_gets_the_upgrade_only_if_its_provider_needs_it() {
    let counts = "resource \"kubernetes_manifest\" \"a\" {\n  manifest = local.a\n}\n\nPlan: 1 to add, 0 to change, 1 to destroy.\n";
    let drift = "Terraform detected the following changes made outside of Terraform since the\nlast \"terraform apply\":\n\n  \
                 # kubernetes_manifest.a has changed\n  ~ resource \"kubernetes_manifest\" \"a\" {\n      ~ object = {\n          \
                 ~ spec = {\n              + size = 1\n";
    for (text, rule) in [(counts, "unexpected-update"), (drift, "drift-note")] {
        assert!(paste(text).report().fixes(rule).contains(">= 2.33.0"));
        assert!(!paste(text).provider("kubernetes=2.33.0").report().fixes(rule).contains(">= 2.33.0"));
    }
}

#[test]
fn lines_before_a_lost_bracket_are_no_siblings_of_those_after_it() {
    let renamed = |old, new| format!("      ~ env {{\n          ~ name = \"{old}\" -> \"{new}\"\n        }}\n");
    let start = "              ~ key = \"a\" -> \"b\"\n            }\n        }\n";
    let input = paste(format!("{start}{}{}", renamed("A", "B"), renamed("B", "C"))).recurring("*");
    let report = input.report();
    let first_paths = Vec::from_iter(report.findings().map(|finding| finding["paths"][0].clone()));
    assert_eq!(first_paths, ["env[0]", "[\"...\"].key"]);
    assert!(report.0["verdict"].as_str().unwrap().starts_with("1 "), "{}", report.0["verdict"]);
    assert_link_agrees(input);
}

#[test]
fn a_hint_ignores_only_its_own_difference() {
    let body = "\n      ~ spec {\n          ~ replicas = \"1\" -> \"2\"\n          ~ paused = false -> true";
    let cut = format!(
        "  # kubernetes_deployment.a will be updated in-place\n  ~ resource \"kubernetes_deployment\" \"a\" {{{body}"
    );
    let lists_both = |input: Input| {
        input
            .report()
            .findings()
            .map(|it| it["fixes"].to_string())
            .any(|it| it.contains("].replicas") && it.contains("].paused"))
    };
    assert!(!lists_both(paste(&cut)));
    assert!(lists_both(paste(&cut).recurring("kubernetes_deployment.a")));
}

#[test]
fn the_end_of_a_kubectl_create_is_no_drift() {
    let end = |symbol: &str| {
        paste(format!("      {symbol} yaml_incluster = (sensitive value)\n      {symbol} wait = true\n    }}\n"))
    };
    assert_silent("kubectl-drift", &end("+"));
    assert!(paste("      ~ yaml_incluster = (sensitive value)\n    }\n").report().rules().contains(&"kubectl-drift"));
}
