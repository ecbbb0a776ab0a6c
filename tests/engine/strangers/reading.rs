//! Errors that a log, an editor or a cut has damaged are read all the same.

use super::*;

#[test]
fn a_damaged_box_gives_the_same_finding() {
    let flattened = BOXED.replace('\n', " ").replace("╷ │ ", "");
    for damaged in [
        BOXED.replace('│', "¦"),
        BOXED.replace('│', "\u{fffd}\u{fffd}\u{fffd}"),
        BOXED.replace("│ ", "│"),
        BOXED.replace("│ Error", "**Error"),
        BOXED.replacen("│ \n", "```\n│ \n", 1),
        format!("> {}", flattened.replace("\" not", "\"\n> not").replace("line 1", "line\n> 1")),
        each_line(BOXED, |_, line| format!("[tofu]: {line}")),
        each_line(BOXED, |index, line| format!("#12 {}.25 {line}", index * 7).replacen('#', "step ", 1)),
    ] {
        assert_eq!(paste(&damaged).report().essence(), paste(BOXED).report().essence(), "{damaged}");
    }
}

#[test]
fn an_unknown_label_is_taken_off_a_plan_and_off_nothing_else() {
    let plan = text_plan("-/+", "kubernetes_secret.a", "\n      ~ type = \"a\" -> \"b\" # forces replacement");
    let labelled = each_line(&plan, |_, line| format!("deploy-1  | {line}"));
    assert_eq!(paste(labelled).report().essence(), paste(plan).report().essence());
    assert!(paste("note: Error: one\nnote: Error: two\n").analyze().is_err());
}

#[test]
fn the_values_under_a_source_line_do_not_end_an_error() {
    let text = "Error: Invalid for_each argument\n\n  on main.tf line 2, in resource \"helm_release\" \"a\":\n   2:   for_each = \
                local.a\n    ├────────\n    │ local.a is a set\n\nThe \"for_each\" set cannot be determined until apply.\n";
    assert!(
        paste(text).report().finding("unknown-until-apply")["summary"].to_string().contains("not known until apply")
    );
}

#[test]
fn a_sentence_that_starts_like_an_error_is_one() {
    let configuration = "\n\nprovider \"kubernetes\" {\n  host = var.host\n}\n";
    assert_eq!(
        paste(format!("Failed to polish the widget: it is too cold{configuration}")).report().rules(),
        ["unrecognised-error"]
    );
    assert!(paste("Error handling is what I asked about. See: the manual").analyze().is_err());
}

#[test]
fn a_debug_log_after_an_error_does_not_change_whose_it_is() {
    let log = "plugin: process exited: path=.terraform/providers/registry.terraform.io/hashicorp/google/3.0.0/x";
    assert_eq!(
        paste(format!("Error: \"app\" has no deployed releases\n{log}\n")).report().rules(),
        ["helm-release-failed"]
    );
}

#[test]
fn a_block_that_is_never_closed_ends_with_its_last_line_of_hcl() {
    let sentence = "cannot re-use a name that is still in use\n";
    for rest in ["  set {\n...\n\n", "  name = \"a\"\n", "  values = [<<EOT\nsize: 1\n\n"] {
        let text = format!("resource \"helm_release\" \"a\" {{\n{rest}{sentence}");
        assert_eq!(paste(&text).report().rules(), ["already-exists"], "{text}");
    }
    let quoted = format!("resource \"helm_release\" \"a\" {{\n  description = <<EOT\n{sentence}EOT\n  name = \"a\"\n");
    assert!(paste(quoted).analyze().is_err());
}

#[test]
fn an_error_in_a_list_item_is_read() {
    let report = paste("- `Error: namespaces \"shop\" not found`\n").report();
    assert_eq!(report.rules(), ["missing-object"]);
    assert!(paste("- `Errors` are listed below\n").analyze().is_err());
}

#[test]
fn a_source_line_at_the_end_is_no_sign_of_a_cut() {
    let title = "Error: Secret \"a\" is invalid: data[b]: Invalid value: \"c\": too odd\n";
    let source = "\n  on main.tf line 1, in resource \"kubernetes_secret\" \"a\":\n   1: resource \"kubernetes_secret\" \
                  \"a_name_that_fills_the_line\" {\n";
    let seems_cut = |text: &str| paste(text).report().0.to_string().contains("seems cut off");
    assert!(seems_cut(title));
    assert!(!seems_cut(&format!("{title}{source}")));
}

#[test]
fn an_error_that_only_the_debug_log_has_is_read_once() {
    let message = "namespaces \"shop\" not found";
    let old = format!(
        "2026/01/02 03:04:05 [DEBUG] kubernetes_secret.a: apply errored, but we're indicating that via the Error pointer \
         rather than returning it: {message}\n\
         2026/01/02 03:04:05 [ERROR] <root>: eval: *terraform.EvalApplyPost, err: {message}\n\
         2026/01/02 03:04:05 [ERROR] eval: *terraform.EvalSequence, err: {message}\n"
    );
    let new = format!("2026-01-02T03:04:05.678Z [ERROR] vertex \"kubernetes_secret.a\" error: {message}\n");
    for log in [&old, &new, &format!("{new}{BOXED}")] {
        assert_eq!(paste(log).report().essence(), paste(BOXED).report().essence(), "{log}");
    }
    let unnamed = "2026/01/02 03:04:05 [ERROR] module.a: eval: *terraform.EvalApplyPost, err: the widget is cold";
    assert_eq!(paste(unnamed).report().rules(), ["unrecognised-error"]);
    for harmless in [unnamed.replace(", err", ", non-fatal err"), unnamed.replace(", err", ", early exit err")] {
        assert!(paste(harmless).analyze().is_err());
    }
}

#[test]
fn a_logged_error_keeps_the_list_below_it() {
    let log =
        "2026-01-02T03:04:05.678Z [ERROR] vertex \"helm_release.a\" error: failed pre-install: 1 error occurred:\n";
    let item = "\t* job failed: BackoffLimitExceeded\n";
    assert_eq!(paste(format!("{log}{item}")).report().rules(), ["helm-release-failed"]);
    assert_eq!(paste(format!("{log}Something else:\n{item}")).report().rules(), ["unrecognised-error"]);
}

#[test]
fn a_provider_that_logs_its_exit_is_no_part_of_the_error() {
    let closing = "rpc error: code = Unavailable desc = transport is closing";
    let log = format!("2026-01-02T03:04:05.678Z [WARN]  plugin.stdio: stopping: err=\"{closing}\"\n");
    assert_eq!(paste(format!("Error: failed to download \"a/b\"\n\n{log}")).report().rules(), ["chart-not-fetched"]);
    assert_eq!(paste(format!("Error: {closing}\n\n{log}")).report().rules(), ["provider-defect"]);
}

#[test]
fn the_verb_of_a_request_is_no_secret() {
    let text = "Error: reading \"aws-auth\": Get \"https://a.example/api/v1/namespaces/b\": dial tcp: i/o timeout\n";
    assert!(!paste(text).report().0.to_string().contains("(secret"));
}

#[test]
fn an_error_that_is_cut_after_its_source_line_is_read_by_that_line() {
    let cut = |line: &str| {
        format!("Error: Unsupported argument\n\n  on a.tf line 2, in provider \"kubernetes\":\n   2:   {line}\n")
    };
    assert!(paste(cut("load_config_file = false")).report().fixes("provider-version").contains("Delete it"));
    assert!(!paste(cut("load_config = false")).report().fixes("invalid-configuration").contains("Delete it"));
}

#[test]
fn an_old_list_of_errors_names_its_resource() {
    let old = "1 error(s) occurred:\n\n* kubernetes_pod.a: spec.0: invalid or unknown key: priority\n";
    assert_eq!(paste(old).report().finding("provider-version")["address"], "kubernetes_pod.a");
}

#[test]
fn the_log_gives_an_old_error_its_module() {
    let address = |started: &str| {
        let location = "  on a.tf line 1, in resource \"helm_release\" \"a\":\n   1: resource \"helm_release\" \"a\" {";
        let text =
            format!("{started}: Creating...\n\nError: cannot re-use a name that is still in use\n\n{location}\n");
        paste(text).report().finding("already-exists")["address"].clone()
    };
    assert_eq!(address("module.m.helm_release.a"), "module.m.helm_release.a");
    assert_eq!(address("module.m.helm_release.b"), "helm_release.a");
}

#[test]
fn each_error_of_an_old_list_is_told() {
    let list = "Error: Error refreshing state: 2 error(s) occurred:\n\n\
                * kubernetes_secret.a: 1 error(s) occurred:\n\n\
                * kubernetes_secret.a: namespaces \"b\" not found\n\
                * cloud_key.c: googleapi: Error 403: no permission\n";
    let report = paste(list).report();
    assert_eq!(report.finding("missing-object")["address"], "kubernetes_secret.a");
    assert_eq!(report.finding("service-failed")["address"], "cloud_key.c");
}

#[test]
fn inline_code_bold_and_quotation_marks_are_taken_off() {
    let plan = text_plan("-/+", "kubernetes_secret.a", "\n      ~ type = \"a\" -> \"b\" # forces replacement");
    for marked in [format!("`{}`", plan.trim()), plan.replace("forces replacement", "**forces replacement**")] {
        assert_eq!(paste(marked).report().essence(), paste(&plan).report().essence());
    }
    let beside_hcl = "resource \"a_b\" \"c\" {\n  d = true\n}\n\n` ~ d = false -> true # forces replacement`";
    assert_eq!(paste(beside_hcl).report().finding("forced-attribute")["paths"][0], "d");
    assert_eq!(paste(r#""Error: namespaces "a" not found""#).report().rules(), ["missing-object"]);
    let with_code = paste("`Error: the widget is cold: run `warm`").report();
    assert!(with_code.finding("unrecognised-error")["evidence"][0]["text"].as_str().unwrap().ends_with("`warm`"));
}

#[test]
fn a_log_label_may_end_in_a_tab() {
    let plan = text_plan("-/+", "kubernetes_secret.a", "\n      ~ type = \"a\" -> \"b\" # forces replacement");
    let logged: String = plan.lines().map(|line| format!("DEBUG\tmain\tlog/writer.go:146\t{line}\n")).collect();
    assert_eq!(paste(logged).report().essence(), paste(&plan).report().essence());
}

#[test]
fn a_provider_block_below_an_error_is_no_part_of_it() {
    let alone = "Error: something odd\n\n  with kubernetes_secret.a,\n\n";
    let with_block = format!("{alone}provider \"kubernetes\" {{\n  insecure = true\n}}\n");
    let finding = |text: &str| paste(text).report().finding("unrecognised-error").clone();
    assert_eq!(finding(&with_block), finding(alone));
}

#[test]
fn an_error_that_starts_with_an_address_is_about_that_resource() {
    let report = paste("helm_release.shop: Ingress \"a\" is invalid: spec: Required value: rules").report();
    assert!(report.finding("schema-violation")["summary"].to_string().contains("`helm_release.shop`"));
    assert!(report.fixes("schema-violation").contains("The chart renders"));
}

#[test]
fn a_whole_message_is_not_called_cut_off() {
    let is_called_cut = |text: &str| paste(text).report().findings().any(|it| it.to_string().contains("cut off"));
    for whole in [
        "Error: Failed to unmarshal prior state\n\n  with helm_release.a,\n\ninvalid JSON, expected \"[\", got \"{\"\n",
        "Error: Unauthorized\n\n  on a.tf line 1, in resource \"kubernetes_pod\" \"a\":\n   1: resource \"kubernetes_pod\" \"a\" {\n  ...\n",
        "Error: Unauthorized\non a.tf line N, in resource \"kubernetes_pod\" \"a\":\n",
    ] {
        assert!(!is_called_cut(whole), "{whole}");
    }
    assert!(is_called_cut("Error: Unauthorized: [one, two\n\n  with kubernetes_pod.a,\n"));
}

#[test]
fn a_python_log_prefix_is_taken_off() {
    let logged = each_line(BOXED, |_, line| format!("2026-01-02 03:04:05,650 - INFO    - terraform: {line}"));
    assert_eq!(paste(logged).report().essence(), paste(BOXED).report().essence());
}

#[test]
fn an_error_whose_title_is_on_the_next_line_is_read() {
    let text = "╷\n│ Error: \n│ The widget is too cold.\n│ \n│   with cloud_widget.a,\n╵\n";
    assert!(said_of(text, "unrecognised-error").contains("this error: `The widget is too cold.`"));
    assert_eq!(paste(format!("Error:\n\n{BOXED}")).report().rules(), ["missing-object"]);
}

#[test]
fn a_location_without_its_comma_or_with_a_link_is_read() {
    let address = |text: &str| paste(text).report().finding("missing-object")["address"].clone();
    let error = "Error: namespaces \"shop\" not found\n";
    assert_eq!(address(&format!("{error}with module.a.helm_release.b[0]\n")), "module.a.helm_release.b[0]");
    let linked = "on main.tf line [4](https://a.test/jobs/1#L4), in resource \"helm_release\" \"b\":\n";
    assert_eq!(address(&format!("{error}{linked}")), "helm_release.b");
    assert!(address(&format!("{error}with example.com\n")).is_null());
}

#[test]
fn a_link_keeps_what_was_read_from_a_damaged_paste() {
    for text in [
        "Note: Objects have changed outside of Terraform\n...\n  ~ size = 1 -> 2\n",
        "Note: Objects have changed outside of Terraform\n  ~ resource \"cloud_pool\" \"a\" {\n      + tags = {}\n    }\n",
        "Error:\nThe widget is too cold.\n",
        "Stack trace from the terraform-provider-helm_v2.0.0 plugin:\n\npanic: nil map\n\ngoroutine 3 [running]:\na/helm.b(0x0)\n",
        "resource \"helm_release\" \"a\" {\n  repository = \"oci://a.test/charts/app\"\n  chart = \"app\"\n}\n\
         Error: could not download chart: failed to authorize: 400 Bad Request\n",
    ] {
        assert_link_agrees(paste(text));
    }
}

#[test]
fn a_line_that_was_wrapped_out_of_its_box_stays_in_the_error() {
    let text = "╷\n│ Error: creating the user of the cluster: EntityAlreadyExists: a user\nwith that name already exists.\n\
                │ status code: 409\n│ with cloud_user.a,\n╵\n";
    let report = paste(text).report();
    assert_eq!(report.rules(), ["already-exists"]);
    assert_eq!(report.finding("already-exists")["address"], "cloud_user.a");
}

#[test]
fn a_bare_header_of_an_old_plan_is_refused_by_name() {
    for header in ["+ kubernetes_service.a", "-/+ module.b.helm_release.a (new resource required)"] {
        assert!(paste(header).analyze().unwrap_err().contains("0.11"), "{header}");
    }
    assert!(!paste("- my_notes are here").analyze().unwrap_err().contains("0.11"));
}

#[test]
fn any_dots_may_stand_for_the_rest_of_the_source() {
    for dots in ["...", "[...]", "(…)"] {
        let text = format!(
            "Error: odd\n\n  on a.tf line 1, in resource \"a_b\" \"c\":\n   1: resource \"a_b\" \"c\" {{\n{dots}\n"
        );
        assert!(!details(paste(text), "unrecognised-error").contains(dots), "{dots}");
    }
}

#[test]
fn an_error_in_a_comment_or_under_a_heading_keeps_its_address() {
    let whole = BOXED.replace("with kubernetes", "with module.b[0].kubernetes");
    for kept in [
        each_line(&whole, |_, line| format!("#{line}")),
        each_line(&whole, |_, line| format!("  # {line}")),
        each_line(&whole, |_, line| format!("// {line}")),
        whole.replace("╷\n│ ", "### ").replacen("\n│ \n", "\n\n│ \n", 1),
        whole.replace(",\n│   on ", ", on "),
    ] {
        assert_eq!(paste(&kept).report().essence(), paste(&whole).report().essence(), "{kept}");
    }
}

#[test]
fn an_error_that_is_all_in_comments_is_read_whole() {
    let bare = error("kubernetes_secret.a", "namespaces \"shop\" not found", "").paste;
    let commented = each_line(&bare, |_, line| if line.is_empty() { String::new() } else { format!("#   {line}") });
    assert_eq!(paste(commented).report().essence(), paste(&bare).report().essence());
    let plan = text_plan("+", "some_server.a", "\n      + size = 1");
    assert!(!paste(format!("# Error: this once failed\n{plan}")).report().rules().contains(&"unrecognised-error"));
}

#[test]
fn a_source_line_without_its_number_does_not_end_the_error() {
    let block = "resource \"helm_release\" \"a\"";
    let start =
        format!("Error: installation failed\nwith helm_release.a\non main.tf line 4, in {block}:\n{block} {{\n");
    assert_eq!(
        paste(format!("{start}cannot re-use a name that is still in use\n")).report().rules(),
        ["already-exists"]
    );
    let pasted_block = said_of(&format!("{start}  name = \"shop\"\n}}\n"), "unrecognised-error");
    assert!(pasted_block.contains("helm history shop"), "{pasted_block}");
}

#[test]
fn what_is_left_of_a_shortened_error_is_used() {
    let start = "Error: Invalid for_each argument\n  on main.tf line 1, in resource \"kubernetes_secret\" \"a\":\n  1:   for_each = local.a\n";
    let said = |value: &str| said_of(&format!("{start}    │ local.a {value}\n"), "unknown-until-apply");
    assert!(!said("will be known only after apply").contains("it is null") && said("is a list").contains("it is null"));
    let dotted = "Error: Provider produced inconsistent result after apply\n... .object.spec.size: was null, but now cty.NumberIntVal(1).";
    assert!(said_of(dotted, "server-rewrite").contains("filled in `spec.size`"));
}

#[test]
fn the_tail_of_a_message_is_enough() {
    let call = "failed to call webhook: Post \"https://hook.shop.svc:443/a\": proxy error while dialing 192.0.2.1:9443";
    assert!(details(paste(call), "webhook-refused").contains("NetworkPolicy"));
    let template = "executing \"a/templates/b.yaml\" at <.Values.hosts>: range can't iterate over a";
    assert_eq!(paste(template).report().rules(), ["chart-not-rendered"]);
}

#[test]
fn the_paragraphs_of_a_box_without_a_title_are_one_error() {
    let text = "│ Kubernetes cluster unreachable: no configuration has been provided\n│\n│ cannot re-use a name that is still in use\n";
    assert_eq!(paste(text).report().rules().len(), 1);
    assert_eq!(paste(text.replace("│\n", "\n")).report().rules().len(), 2);
}

#[test]
fn a_location_in_code_of_its_own_belongs_to_the_error() {
    let text = "`Error: namespaces \"shop\" not found`\n\n`on main.tf line 1, in resource \"kubernetes_secret\" \"a\":\n1: resource \"kubernetes_secret\" \"a\" {\n`\n";
    assert_eq!(paste(text).report().finding("missing-object")["address"], "kubernetes_secret.a");
}

#[test]
fn an_old_plan_beside_an_error_is_named() {
    let old = "  ~ helm_release.a\n      version: \"1\" => \"2\"\n\n";
    let notes = |plan: &str| {
        paste(format!("{plan}Plan: 0 to add, 1 to change, 0 to destroy.\n\n{BOXED}")).report().0["notes"].to_string()
    };
    assert!(notes(old).contains("0.11") && !notes("").contains("0.11"));
}

#[test]
fn an_error_that_is_copied_from_its_source_line_on_is_no_configuration() {
    let input = paste("resource \"cloud_pool\" \"a\" {\n│\n│ The size cannot be changed from 1 to 2\n");
    assert_eq!(input.report().finding("service-failed")["address"], "cloud_pool.a");
    assert_link_agrees(input);
}

#[test]
fn a_plan_of_0_11_is_named_behind_the_times_of_a_log() {
    let text = "12:00:01  -/+ cloud_pool.a (new resource required)\n12:00:01        size: \"1\" => \"2\"\n";
    assert!(paste(text).analyze().unwrap_err().contains("0.11"));
}

#[test]
fn a_long_source_excerpt_is_no_gutter() {
    let source: String = (7..12).map(|number| format!("  {number}:     size = [\n")).collect();
    let text = format!(
        "Error: Invalid function argument\n\n  on main.tf line 7, in resource \"helm_release\" \"a\":\n{source}\n\
         Invalid value for \"lists\" parameter: element 2: string required.\n"
    );
    let report = paste(text).report();
    assert_eq!(report.finding("invalid-configuration")["fixes"][0]["id"], "pass-text");
    assert!(!report.0.to_string().contains("cut off"));
}

#[test]
fn an_error_of_0_11_is_read_for_any_provider_and_a_bullet_is_not() {
    let item = "* cloud_pool.a: the size is too small\n";
    let listed = format!("Error applying plan:\n\n1 error(s) occurred:\n\n{item}");
    assert_eq!(paste(listed).report().findings().next().unwrap()["address"], "cloud_pool.a");
    assert!(paste(format!("We have these:\n\n{item}")).analyze().is_err());
}

#[test]
fn a_label_of_any_form_is_found_by_a_line_that_only_terraform_prints() {
    let plan = text_plan("-/+", "kubernetes_secret.a", "\n      ~ type = \"a\" -> \"b\" # forces replacement");
    let bare_error = error("kubernetes_secret.a", "namespaces \"shop\" not found", "").paste;
    let labels = [
        "  | [2026-01-02T03:04:0#Z] ",
        "my-stack  ",
        "    default: ",
        "[deploy/tf]   | ",
        "[apply:L#:1s] ",
        "4:07:0# PM ",
    ];
    for (text, label) in [&plan, &bare_error, &BOXED[4..]].into_iter().flat_map(|text| labels.map(|it| (text, it))) {
        let labelled = each_line(text, |index, line| label.replace('#', &index.to_string()) + line);
        assert_eq!(paste(&labelled).report().essence(), paste(text).report().essence(), "{labelled}");
    }
    let one_line = "[terraform]: kubernetes_namespace.a: Still destroying... [id=a, 9m elapsed]\n";
    assert_eq!(paste(one_line).report().rules(), ["wait-timeout"]);
}

#[test]
fn the_sentences_below_a_title_are_read_without_it() {
    let detail = "To work with kubernetes_secret.a (orphan) its original provider configuration at\n\
                  provider[\"registry.terraform.io/hashicorp/kubernetes\"].old is required, but it has been removed.\n";
    let whole = paste(format!("Error: Provider configuration not present\n\n{detail}"));
    assert_eq!(paste(detail).report().essence(), whole.report().essence());
    assert_link_agrees(paste(detail));

    let warning =
        paste("The attribute metadata is decided by the provider alone and therefore has no effect.").report();
    assert_eq!(warning.finding("invalid-configuration")["outcome"], "fine");
}

#[test]
fn a_restored_warning_hides_no_error_beside_it() {
    let text = "The attribute metadata is decided by the provider alone.\nKubernetes cluster unreachable: the server has \
                asked for the client to provide credentials\n";
    assert_eq!(paste(text).report().rules(), ["no-cluster-connection"]);
}

#[test]
fn the_inside_of_an_unknown_box_is_asked_for_its_title() {
    let asks = |text: &str| paste(text).analyze().unwrap_err().contains("its title is missing");
    assert!(asks("│ The widget has turned itself inside out.\n╵\n"));
    assert!(!asks("The widget has turned itself inside out.\n"));
}

#[test]
fn compact_warnings_are_read() {
    let list =
        "Warnings:\n\n- Check block assertion failed\n  on main.tf line 12\n- Resource targeting is in effect\n\n";
    let last = "To see the full warning notes, run Terraform without -compact-warnings.\n";
    let planned = text_plan("~", "kubernetes_config_map_v1.a", "\n      ~ immutable = false -> true");
    let report = paste(format!("{planned}\n{list}{last}")).report();
    assert!(report.notes().contains("Check block assertion failed") && report.not_checked().contains("-target"));
    assert!(!paste(format!("{planned}\n{list}Another program.\n")).report().notes().contains("Check block"));
}
