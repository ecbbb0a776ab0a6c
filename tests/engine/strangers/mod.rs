//! Errors and pieces of plans in the shapes that bug reports give them.

mod aftermath;
mod cautions;
mod day_two;
mod destroys;
mod edits;
mod errors;
mod fixes;
mod fragments;
mod logs;
mod mistakes;
mod names;
mod namesakes;
mod origins;
mod plans;
mod positions;
mod provider_block;
mod reading;
mod refactors;
mod terragrunt;
mod unseen_values;
mod upgrades;
mod upstream;
mod wrappers;

use crate::support::*;

const BOXED: &str = "╷\n│ Error: namespaces \"shop\" not found\n│ \n│   with kubernetes_secret.a,\n│   on main.tf line 1, in \
                     resource \"kubernetes_secret\" \"a\":\n│    1: resource \"kubernetes_secret\" \"a\" {\n│ \n╵\n";

fn each_line(text: &str, change: impl Fn(usize, &str) -> String) -> String {
    text.lines().enumerate().map(|(index, line)| change(index, line).trim_end().to_owned() + "\n").collect()
}

#[track_caller]
fn assert_link_agrees(input: Input) {
    assert_eq!(input.analyzer().share(&input.paste, &input.options, "").unwrap().differences, [""; 0]);
}

fn details(input: Input, rule: &str) -> String {
    input.report().finding(rule)["details"].to_string()
}

/// A release with these arguments, and an error in fetching its chart.
fn failed_download(arguments: &str, reason: &str) -> String {
    let block = format!("resource \"helm_release\" \"a\" {{\n  chart = \"app\"\n  {arguments}\n}}");
    let text = format!("{block}\n\nError: could not download chart: {reason}\n\n  with helm_release.a,\n");
    paste(text).report().finding("chart-not-fetched").to_string()
}

fn said_of(text: &str, rule: &str) -> String {
    paste(text).report().finding(rule).to_string()
}
