//! Terraform's output as the programs that run it pass it on.

use serde_json::json;

use super::*;

fn two_errors() -> String {
    let first = BOXED.replace("with kubernetes", "with module.b[\"c\"].kubernetes");
    first + &BOXED.replace("namespaces \"shop\" not found", "Unauthorized")
}

fn without_box(text: &str) -> String {
    each_line(text, |_, line| line.trim_start_matches(['│', '╷', '╵']).replacen(' ', "", 1))
}

#[track_caller]
fn assert_read_as(wrapped: &str, clean: &str) {
    assert_eq!(paste(wrapped).report().essence(), paste(clean).report().essence(), "{wrapped}");
}

#[test]
fn a_box_is_found_behind_any_prefix() {
    let clean = two_errors();
    assert_read_as(
        &each_line(&clean, |_, line| format!("{}  {line}", if line == "╷" { "my-stack" } else { "        " })),
        &clean,
    );
    assert_read_as(&each_line(&clean, |index, line| format!("{} {line}", "ab".repeat(index % 3 + 1))), &clean);
}

#[test]
fn a_prefix_with_a_time_is_taken_off_a_plan_and_off_errors() {
    let plan = text_plan("-/+", "kubernetes_secret.a", "\n      ~ type = \"a\" -> \"b\" # forces replacement");
    let prefixes = [
        "Wed, 01 May 2024 10:00:00 GMT ",
        "#12 3.100 ",
        "    TestAll/a 2024-05-01T10:00:10+02:00 command.go:185: ",
        "# 11:40:06.982 STDERR tofu: ",
        "level=error msg=",
    ];
    for prefix in prefixes {
        for clean in [plan.clone(), without_box(&two_errors())] {
            assert_read_as(&each_line(&clean, |_, line| format!("{prefix}{line}")), &clean);
        }
    }
}

#[test]
fn escaped_output_is_read_once() {
    let clean = without_box(&two_errors());
    let lines: Vec<&str> = clean.lines().collect();
    let escaped = json!(clean).to_string();
    for wrapped in [
        format!("fatal: [a]: FAILED! => {}", json!({ "msg": clean, "stderr": clean, "stderr_lines": lines })),
        json!({ "level": "error", "error": format!("exit status 1\n{clean}"), "msg": "failed" }).to_string(),
        format!("rpc error: code = Internal desc = exit status 1\\n{}", escaped.trim_matches('"')),
        format!("::error::{}", clean.replace('\n', "%0A")),
    ] {
        assert_read_as(&wrapped, &clean);
    }
}

#[test]
fn a_record_can_hold_a_plan_and_its_error() {
    let plan = text_plan("-/+", "kubernetes_secret.b", "\n      ~ type = \"a\" -> \"b\" # forces replacement");
    let record = json!({ "stderr": without_box(BOXED), "stdout": plan });
    assert_eq!(paste(format!("FAILED! => {record}")).report().rules(), ["forced-attribute", "missing-object"]);
}

#[test]
fn a_heading_above_a_plan_is_no_error() {
    let plan = text_plan("~", "some_server.a", "\n      ~ note = \"It **must be set**\" -> \"It must be set\"");
    let report = paste(format!("## Error: it changes each time\n\n{plan}")).report();
    assert_eq!(report.rules(), [""; 0]);
    assert!(report.differences().concat().contains("**must be set**"));
}

#[test]
fn an_error_in_a_value_of_a_plan_is_only_a_value() {
    let value = json!(format!("a\n\n{}", without_box(BOXED)));
    assert_silent("missing-object", &paste(format!("~ message = \"a\" -> {value}")));
    assert_silent("missing-object", &paste(format!("~ \"a key\" = \"a\" -> {value}")));
    let json = plan([change("some_note.a", "create", json!(null), json!({ "message": value }))]).paste;
    assert_silent("missing-object", &paste(format!("$ terraform show -json\nplan | {json}")));
}

#[test]
fn a_box_keeps_its_address_across_a_foreign_line() {
    let wrapped_title = BOXED.replace("╷\n│ ", "").replace("not found", "not\nfound");
    assert_read_as(&wrapped_title, BOXED);
    let logged = BOXED.replacen("│ \n", "│ \n2024-05-01T10:00:00.100Z [DEBUG] provider: plugin exited\n", 1);
    assert_read_as(&logged, BOXED);
}

#[test]
fn a_box_that_starts_at_its_location_keeps_its_address() {
    let rest = &BOXED[BOXED.find("│   on ").unwrap()..];
    assert_read_as(&rest.replace('╵', "│ namespaces \"shop\" not found\n╵"), BOXED);
}

#[test]
fn a_block_on_one_line_is_a_block() {
    let differences = |body: &str| paste(text_plan("~", "kubernetes_deployment.a", body)).report().differences();
    let member = "~ replicas = \"5\" -> \"2\"";
    assert_eq!(differences(&format!("\n      ~ spec {{ {member} + paused = true }}")).len(), 2);
    assert_eq!(
        differences(&format!("\n      ~ spec {{ {member} }}")),
        differences(&format!("\n      ~ spec {{\n          {member}\n        }}"))
    );
}

#[test]
fn a_resource_without_its_braces_keeps_its_lines() {
    let text = "-/+ resource \"kubernetes_secret\" \"a\"\n      ~ type = \"a\" -> \"b\" # forces replacement\n  ~ resource \"kubernetes_secret\" \"b\"\n      ~ immutable = false -> true\n";
    let report = paste(text).report();
    assert_eq!(report.finding("forced-attribute")["address"], "kubernetes_secret.a");
    assert!(!report.rules().contains(&"unexplained-replace"));
}

#[test]
fn a_go_test_adds_no_error_of_its_own() {
    let wrapped = format!("Error: Received unexpected error:\nexit status 1\n{BOXED}");
    assert_eq!(paste(wrapped).report().rules(), ["missing-object"]);
}

#[test]
fn bold_is_taken_off_a_header_and_off_a_line() {
    let line = "~ type = \"a\" -> \"b\" # forces replacement";
    let plan = text_plan("-/+", "kubernetes_secret.a", &format!("\n      {line}"));
    let bold = plan.replace("must be replaced", "**must be replaced**").replace(line, &format!("**{line}**"));
    assert_eq!(paste(bold).report().essence(), paste(&plan).report().essence());
    let glob = text_plan("~", "some_rule.a", "\n      ~ glob = \"a\" -> \"**/b/**\"");
    assert!(paste(glob).report().differences().concat().contains("**/b/**"));
}

fn plan_of_a_claim() -> String {
    let body = "\n      ~ spec {\n          ~ storage_class_name = \"standard-rwo\" -> \"premium-rwo\" # forces replacement\n        }";
    let plan = text_plan("-/+", "module.db.kubernetes_persistent_volume_claim_v1.data[\"a\"]", body);
    format!("Terraform will perform the following actions:\n\n{plan}")
}

#[test]
fn output_survives_what_other_programs_make_of_its_characters() {
    let as_bytes = |text: &str| format!("b'{}'", text.as_bytes().escape_ascii());
    let as_markdown = |text: &str| text.replace('_', "\\_").replace('#', "\\#").replace('[', "\\[").replace('~', "\\~");
    let as_list = |text: &str| format!("FAILED! => {:#}", json!({ "stderr_lines": text.lines().collect::<Vec<_>>() }));
    let as_code_page_850 = |text: &str| text.replace('│', "Ôöé").replace('╷', "ÔòÀ").replace('╵', "ÔòÁ");
    let with_lost_escapes = |text: &str| each_line(text, |_, line| format!("?[1m{line}?[0m"));
    let with_padded_label = |text: &str| each_line(text, |_, line| format!("10:00:10   Info     |       {line}"));
    let forms: [fn(&str) -> String; 6] =
        [as_bytes, as_markdown, as_list, as_code_page_850, with_lost_escapes, with_padded_label];
    for clean in [two_errors(), plan_of_a_claim()] {
        forms.iter().for_each(|form| assert_read_as(&form(&clean), &clean));
    }
}

#[test]
fn a_backslash_of_a_value_stays() {
    let differences = paste(text_plan(
        "~",
        "some_rule.a",
        r#"
~ a = "x" -> "x\\_y\\_z\\_a\\_b""#,
    ))
    .report()
    .differences()
    .concat();
    assert!(differences.contains(r"x\\_y"), "{differences}");
}

#[test]
fn lines_that_a_terminal_broke_are_joined() {
    for clean in [two_errors(), plan_of_a_claim()] {
        for width in [50, 57] {
            let broken = each_line(&clean, |_, line| {
                let characters: Vec<char> = line.chars().collect();
                characters.chunks(width).map(String::from_iter).collect::<Vec<_>>().join("\n")
            });
            assert_read_as(&broken, &clean);
        }
    }
}

#[test]
fn clean_input_that_only_looks_damaged_stays_as_it_is() {
    let created = |index: u8| {
        format!(
            "  # kubernetes_config_map_v1.a_long_enough_name[{index}] will be created\n+ resource \"a\" \"b\" {{\n+       id = \"c\"\n    }}\n\n"
        )
    };
    let atlantis = format!("{}{}Plan: 2 to add, 0 to change, 0 to destroy.\n", created(0), created(1));
    assert_eq!(paste(atlantis).report().0["complete"], true);

    let path = r"D:\a\_work\charts\_app";
    assert!(
        paste(format!("Error: odd path {path}")).report().0["findings"][0]["summary"].as_str().unwrap().contains(path)
    );

    let note = change("some_note.a", "create", json!(null), json!({ "stdout_lines": ["a", "b"] }));
    let pretty: serde_json::Value = serde_json::from_str(&plan([note]).paste).unwrap();
    let pretty = format!("{pretty:#}").replacen('{', "{\n  \"applyable\": true,", 1);
    assert_eq!(paste(format!("```json\n{pretty}\n```\n")).report().0["complete"], true);
}

fn recorded_text_plans() -> impl Iterator<Item = String> {
    let is_plan = |text: &String| text.contains("\nPlan: ") && !text.contains("Error: ") && !text.contains("Warning: ");
    fixtures(".txt").into_iter().map(|(_, text)| text).filter(is_plan)
}

#[test]
fn a_plan_on_one_line_reads_like_the_plan() {
    let plans = Vec::from_iter(recorded_text_plans().filter(|plan| !plan.contains("<<-EOT") && !plan.contains('\x1b')));
    assert!(plans.len() > 5);
    let replaced = text_plan("-/+", "kubernetes_secret.a", "\n      ~ id = \"a/b\" -> (known after apply)");
    for plan in plans.into_iter().chain([replaced.replace("must be replaced", "is tainted, so must be replaced")]) {
        assert_read_as(&plan.replace('\n', " "), &plan);
        assert_read_as(&Vec::from_iter(plan.split_whitespace()).join(" "), &plan);
    }
}

#[test]
fn no_recording_on_one_line_is_called_fine_unless_it_is() {
    let is_fine = |text: &str| paste(text).analyze().is_ok_and(|it| it.to_json().contains("Nothing wrong found"));
    // YAML and HCL below a plan are lost with their line breaks.
    let is_only_output = |text: &str| !text.contains("\napiVersion: ") && !text.contains("\n  managedFields:");
    for (name, text) in recordings().iter().filter(|(name, text)| name.ends_with("log.txt") && is_only_output(text)) {
        assert!(!is_fine(&text.replace('\n', " ")) || is_fine(text), "{name}");
    }
}

#[test]
fn a_debug_log_inside_a_plan_is_left_out() {
    let entry = "2026-01-02T03:04:05.123+0100 [DEBUG] provider: plugin exited";
    let plan = plan_of_a_claim();
    let mixed = each_line(&plan, |_, line| format!("{line}\n{entry}"));
    assert_read_as(&mixed, &plan);
    assert_eq!(paste(mixed).report().0["complete"], paste(plan).report().0["complete"]);
}

#[test]
fn a_string_that_is_cut_ends_in_dots() {
    let report = paste("  ~ resource \"helm_release\" \"a\" {\n      ~ description = \"a\" -> \"b c").report();
    assert_eq!(report.differences(), ["description: \"a\" -> \"b c…\""]);
}

#[test]
fn an_object_that_helm_kept_is_no_unit() {
    let kept = "These resources were kept due to the resource policy:\n[CustomResourceDefinition] queues.example.com";
    let report = paste(format!("Warning: Helm uninstall returned an information message\n\n{kept}\n")).report();
    assert!(!report.finding("helm-release-failed")["details"].to_string().contains("cut off"));
}

#[test]
fn a_box_without_a_title_or_its_first_edge_is_one_error() {
    let text = "Identity Change: During the read operation, the Terraform Provider unexpectedly returned a different \
                identity then the previously stored one.\n│ \n│ This is always a problem with the provider and should be \
                reported to the provider developer.\n";
    assert_eq!(paste(text).report().rules().len(), 1);
}

#[test]
fn a_label_is_taken_off_a_log_that_only_waits() {
    let log = "kubernetes_namespace.a: Still destroying... [id=a, 16m11s elapsed]\n".repeat(3);
    assert_read_as(&each_line(&log, |_, line| format!("[deploy]: {line}")), &log);
}

#[test]
fn an_error_whose_long_title_was_broken_is_read_whole() {
    let title =
        "Error: Deployment.apps \"web-shop\" is invalid: spec.selector: Invalid value: \"a\": field is immutable";
    let bare = format!("{title}\n\n  with kubectl_manifest.web,\n  on main.tf line 1:\n");
    let boxed = format!("╷\n{}╵\n", each_line(&bare, |_, line| format!("│ {line}")) + "\n");
    for clean in [&bare, &boxed] {
        let at_the_edge =
            |line: &str| Vec::from_iter(line.chars()).chunks(80).map(String::from_iter).collect::<Vec<_>>();
        assert_read_as(&each_line(clean, |_, line| at_the_edge(line).join("\n")), clean);
        assert_read_as(&clean.replace("Invalid value", "Invalid\nvalue"), clean);
    }
}

#[test]
fn lines_of_a_log_that_are_as_wide_as_each_other_stay_apart() {
    let line = |name: &str| format!("[ci] Error: namespaces \"{name}\" not found, so nothing could be made there\n");
    let report = paste(["a", "b", "c"].map(line).concat()).report();
    assert_eq!(report.rules(), ["missing-object"; 3]);
}

#[test]
fn a_fence_can_share_its_line_with_a_header() {
    let clean =
        text_plan("-", "kubernetes_secret.a", "").replace("# kubernetes_secret.a", "# module.b.kubernetes_secret.a");
    assert_read_as(&format!("```{}```\n", &clean[1..]), &clean);
}

#[test]
fn a_progress_line_is_never_the_rest_of_an_error() {
    let retry = "Error: the namespace \"shop\" is busy with something else, so this step will be tried once more\n";
    let log = format!("{retry}kubernetes_secret.b: Creating...\n{retry}kubernetes_secret.c: Creating...\n");
    let boxed = "│ Error: the namespace \"shop\" is busy with something else, and refuses\nkubernetes_secret.b: Creating...\n│\n";
    for text in [&log, boxed] {
        assert!(paste(text).report().findings().all(|finding| !finding["summary"].to_string().contains("Creating")));
    }
}

/// As a mail program does it.
fn broken_between_words(line: &str, width: usize) -> String {
    let mut pieces = vec![String::new()];
    for word in line.split_inclusive(' ') {
        let last = pieces.last_mut().unwrap();
        if last.trim().is_empty() || last.chars().count() + word.trim_end().chars().count() <= width {
            last.push_str(word);
        } else {
            pieces.push(word.into());
        }
    }
    Vec::from_iter(pieces.iter().map(|piece| piece.trim_end())).join("\n")
}

#[test]
fn an_error_that_was_wrapped_between_words_keeps_its_address() {
    let bare = "Error: Deployment.apps \"web-shop\" is invalid: spec.selector: Invalid value: \"a\": field is immutable\n\n  \
                on modules/applications/shop/main.tf line 12, in resource \"kubectl_manifest\" \"web_shop_front\":\n  \
                12: resource \"kubectl_manifest\" \"web_shop_front\" {\n";
    let logged = each_line(bare, |_, line| format!("2024-05-06T10:16:11.5474757Z │ {line}"));
    for clean in [bare, &logged] {
        for width in [60, 72, 80] {
            assert_read_as(&each_line(clean, |_, line| broken_between_words(line, width)), clean);
        }
    }
}

#[test]
fn each_item_of_a_list_can_quote_an_error() {
    let text = "1. apply says `Error: configmaps \"aws-auth\" already exists`\n\
                2. import says `Error: Get http://localhost/api/v1/namespaces: dial tcp [::1]:80: connect: connection refused`\n";
    assert_eq!(paste(text).report().rules(), ["already-exists", "no-cluster-connection"]);
}

#[test]
fn an_address_that_lost_the_edge_of_its_box_is_no_rest_of_the_title() {
    let text =
        BOXED.replace("│ \n│   with", " with").replace("not found", "not found, and a few more words to fill the line");
    assert_eq!(paste(text).report().finding("missing-object")["address"], "kubernetes_secret.a");
}

#[test]
fn each_line_may_be_quoted_in_a_record_of_its_own() {
    let record = |_, line: &str| match line {
        "" => "time=\"2026-01-02T10:00:00Z\" level=error".to_owned(),
        _ => format!("time=\"2026-01-02T10:00:00Z\" level=error msg={}", json!(line)),
    };
    let plan = text_plan("-/+", "kubernetes_secret.a", "\n      ~ type = \"a\" -> \"b\" # forces replacement");
    for clean in [plan, two_errors(), without_box(&two_errors())] {
        assert_read_as(&each_line(&clean, record), &clean);
    }
}

#[test]
fn a_record_with_a_whole_error_is_not_taken_for_one_line() {
    let plan = text_plan("+", "kubernetes_secret.a", "\n      + type = \"a\"");
    for fields in [format!("msg={}", json!(BOXED)), format!("msg=\"failed\" error={}", json!(BOXED))] {
        let report = paste(format!("{plan}\ntime=\"2026-01-02T10:00:00Z\" level=error {fields}\n")).report();
        assert_eq!(report.rules(), ["missing-object"], "{fields}");
    }
}

#[test]
fn the_prefix_of_a_record_is_its_unit() {
    let plan = text_plan("-", "kubernetes_secret.a", "\n      - type = \"a\" -> null");
    let record = |unit: &str, line: &str| format!("time=\"1\" level=info msg={} prefix=\"[{unit}] \"", json!(line));
    let report = paste(each_line(&plan, |_, line| record("east", line) + "\n" + &record("west", line))).report();
    assert_eq!(Vec::from_iter(items(&report.0["runs"]).map(|run| &run["unit"])), ["east", "west"]);
}
