//! The forms of the text plan.

use serde_json::json;

use crate::support::*;

#[track_caller]
fn reads(body: &str, expected: &[&str]) {
    let report = paste(text_plan("~", "thing_a.b", body)).report();
    assert_eq!(report.differences(), expected);
    assert_eq!(report.0["complete"], true);
}

#[test]
fn hidden_counts_give_list_indexes() {
    reads(
        r#"
      ~ list = [
            # (3 unchanged elements hidden)
            "d",
          ~ "e" -> "f",
        ]"#,
        &[r#"list[4]: "e" -> "f""#],
    );
}

#[test]
fn strings_may_hold_the_syntax() {
    reads(
        r#"
      ~ a = "x -> y" -> "} # forces replacement"
      ~ m = {
          + "k = \"v\"" = -1
        }"#,
        &[r#"a: "x -> y" -> "} # forces replacement""#, r#"m["k = \"v\""]: - -> -1"#],
    );
}

#[test]
fn either_side_of_a_type_change_may_span_lines() {
    reads(
        r#"
      ~ a = "x" -> {
          + k = 1
        }
      ~ b = {
          - k = 1
        } -> [
          + 2,
        ]"#,
        &[r#"a: "x" -> {k = 1}"#, "b: {k = 1} -> [2]"],
    );
}

#[test]
fn json_strings_are_read_by_key() {
    reads(
        r#"
      ~ a = jsonencode(
          ~ {
              ~ k = 1 -> 2
                # (1 unchanged attribute hidden)
            }
        )
      ~ b = jsonencode( # whitespace changes
            {
                k = 1
            }
        )"#,
        &["a.k: 1 -> 2", "b: jsonencode({k = 1}) -> jsonencode({k = 1})"],
    );
}

#[test]
fn a_heredoc_may_hold_anything() {
    reads(
        r#"
      ~ script = <<~EOT
            cat <<EOT
            Error: not one
            EOT
          - old
          + new
        EOT"#,
        &[r#"script: line 4: "old" -> line 4: "new""#],
    );
}

#[test]
fn a_change_of_sensitivity_alone_is_no_difference() {
    reads(
        "
      # Warning: this attribute value will be marked as sensitive and will not
      # display in UI output after applying this change. The value is unchanged.
      ~ a = (sensitive value)
      ~ b = (sensitive)",
        &["b: (sensitive value) -> (sensitive value)"],
    );
}

#[test]
fn a_changed_sensitive_block_is_a_difference() {
    let body = "
      ~ set {
          # At least one attribute in this block is (or was) sensitive,
          # so its contents will not be displayed.
        }";
    reads(body, &["set[0]: (sensitive value) -> (sensitive value)"]);
}

#[test]
fn headers() {
    let text = r#"
  # module.a["x y"].b_c.d[0] is tainted, so it must be replaced
-/+ resource "b_c" "d" {
    }
  # b_c.e (deposed object 1a2b) will be destroyed
  - resource "b_c" "e" {}
  # b_c.f has moved to b_c.g
    resource "b_c" "g" {
    }
  # b_c.h will be updated in-place
  # (imported from "1")
  ~ resource "b_c" "h" {
    }
 # b_c.i will no longer be managed by Terraform, but will not be destroyed
 . resource "b_c" "i" {
    }
Plan: 1 to import, 1 to add, 1 to change, 2 to destroy."#;
    let report = paste(text).report();
    let read: Vec<_> = items(&report.0["resources"])
        .map(|r| json!([r["address"], r["action"], r["moved_from"], r["importing"]]))
        .collect();
    let expected = json!([
        ["module.a[\"x y\"].b_c.d[0]", "replace", null, false],
        ["b_c.e", "delete", null, false],
        ["b_c.g", "no-op", "b_c.f", false],
        ["b_c.h", "update", null, true],
        ["b_c.i", "forget", null, false]
    ]);
    assert_eq!(json!(read), expected);
    assert_eq!(report.0["complete"], true);
}

#[test]
fn drift_and_outputs_are_not_planned_actions() {
    let drift = "Note: Objects have changed outside of Terraform\n\n  # a_b.c has been deleted\n  - resource \"a_b\" \"c\" {\n      - id = \"c\" -> null\n    }\n\n";
    let report = paste(
        drift.to_owned()
            + &text_plan("+", "a_b.c", "")
            + "\nChanges to Outputs:\n  ~ id = \"c\" -> (known after apply)\n",
    )
    .report();
    assert_eq!(report.0["headline"], "Nothing wrong found, if you meant this change. If not, see the hint.");
}

#[test]
fn a_cut_in_the_middle_does_not_move_what_follows() {
    let body = r#"
      ~ a = {
          ~ b = {
              ~ c = 1 -> 2
...
      ~ d = 1 -> 2 # forces replacement"#;
    let report = paste(text_plan("-/+", "thing_a.b", body)).report();
    assert_eq!(report.finding("forced-attribute")["paths"], json!(["d"]));
    assert_eq!(report.finding("forced-attribute")["confidence"], "likely");
}

#[test]
fn evidence_has_the_line_of_the_original_paste() {
    let text = format!("Hello,\n\nwhy?\n{}", fixture("deferred-read.txt"));
    let evidence = &paste(text.clone()).report().finding("unknown-forces-replace")["evidence"][0].clone();
    assert_eq!(text.lines().nth(evidence["line"].as_u64().unwrap() as usize - 1), evidence["text"].as_str());
    assert!(evidence["text"].as_str().unwrap().ends_with("# forces replacement"));
}
