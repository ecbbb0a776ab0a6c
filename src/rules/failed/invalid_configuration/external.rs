//! The program of an `external` data source, which is the user's own, fails or answers in another form.
//!
//! Source: `internal/provider/data_source.go` in hashicorp/terraform-provider-external.

use crate::rules::prelude::*;
use crate::value::pattern;

const SOURCE: &str = "hashicorp/terraform-provider-external, internal/provider/data_source.go";
const MAX_OUTPUT_LENGTH: usize = 600;

pub(super) const PROGRAM_FAILED: Cause = Cause {
    says: &[&["External Program Execution Failed", "failed to execute \""]],
    when: Some(|incident| incident.resource_type() == "external" || incident.message.says("External Program")),
    summary: "The program of {resource} failed. What it wrote has the cause.",
    fixes: &[
        Advice(
            "repair-command",
            "Run `program` by hand where Terraform runs, with `query` as JSON on its input. It needs its own login \
             and kubeconfig, and gets none of a provider's settings",
            &[],
        ),
        Advice(
            "order-after-cluster",
            "If it needs something that this run makes, give it a `depends_on`. Otherwise it runs while Terraform \
             plans",
            &[],
        ),
    ],
    is_general: true,
    refine: Some(quote_output),
    source: SOURCE,
    examples: &[("", "External Program Execution Failed\nProgram: /bin/sh\nError Message: no\nState: exit status 1")],
    near_misses: &[("", "failed to execute \"a\"")],
    ..Cause::NEW
};

fn quote_output(_: &Context, incident: &Incident, finding: &mut Finding) {
    if let Some(output) = incident.message.capture(pattern!(r"Error Message: (.+?)(?: State: |$)")) {
        finding.detail(format!("It wrote {}.", code(hcl::shorten(output.shown(), MAX_OUTPUT_LENGTH))));
    }
}

pub(super) const PROGRAM_NOT_FOUND: Cause = Cause {
    says: &[&["External Program Lookup Failed", "can't find external program"]],
    is_distinctive: true,
    summary: "The program of {resource} is not installed where Terraform runs, or is not executable.",
    fixes: &[Advice(
        "install",
        "Install it, also in CI. For a script of your own, start its path with `path.module`, and commit it as \
         executable",
        &[],
    )],
    source: SOURCE,
    examples: &[("", "External Program Lookup Failed\nProgram: jq")],
    near_misses: &[("", "External Program Execution Failed")],
    ..Cause::NEW
};

pub(super) const PROGRAM_ANSWER: Cause = Cause {
    says: &[&["Unexpected External Program Results", "produced invalid JSON"]],
    is_distinctive: true,
    summary: "The program of {resource} must print one JSON object whose values are all strings, and nothing else.",
    details: &["If it printed nothing, a command in it likely failed, and the script went on to exit with 0."],
    fixes: &[Advice(
        "repair-command",
        "Run it by hand. Send its other messages to stderr, and turn each number, list or object into a string",
        &[],
    )],
    source: SOURCE,
    examples: &[("", "Unexpected External Program Results\nResult Error: unexpected end of JSON input")],
    near_misses: &[("", "External Program Execution Failed")],
    ..Cause::NEW
};
