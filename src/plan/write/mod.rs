//! Prints the model, in forms that the readers turn back into the same model. What they did not read is not there.

mod diagnostic;
mod diff;
mod hcl;
mod json;
mod live;
mod resource;
mod stream;

use std::collections::HashSet;

use super::apply_log::Event;
use super::kubectl_answer;
use super::plan_summary::Counts;
use super::{Activity, Address, Block, Form, Gap, JsonFault, LiveObject, Refreshed, Run, Versions};
use crate::value::{Order, VersionRange};

/// Values are printed as they are shown, so a secret that has a mask is printed as that.
pub(crate) fn write(runs: &[Run], blocks: &[Block], live: &[LiveObject], versions: &Versions) -> String {
    if let ([run], [], []) = (runs, blocks, live)
        && is_lone_json(run, versions)
    {
        return json::plan(run, versions);
    }
    let mut text = version_lines(versions);
    text.extend(live.iter().map(live::object));
    // Configuration goes first, since below a header that lost its body it would be read as that body.
    blocks.iter().for_each(|block| add_in_unit(&mut text, &block.unit, &hcl::block(block)));
    for run in runs {
        let divider = if run.number.is_some_and(|number| number > 1) { "(next run)\n\n" } else { "" };
        add_in_unit(&mut text, &run.unit, &format!("{divider}{}", whole_run(run, versions)));
    }
    text
}

/// Whether the JSON says all that there is, and can so be read on the fast path.
fn is_lone_json(run: &Run, versions: &Versions) -> bool {
    let is_bare = run.unit.is_none() && run.diagnostics.is_empty() && run.log.is_empty() && run.accepted == 0;
    run.form == Form::Json && is_bare && !versions.has_installed_provider()
}

/// As Terragrunt does it.
fn add_in_unit(text: &mut String, unit: &Option<String>, part: &str) {
    let prefix = unit.as_ref().map_or(String::new(), |unit| format!("STDOUT [{unit}] terraform: "));
    part.lines().for_each(|line| text.extend([&prefix, line, "\n"]));
}

fn version_lines(versions: &Versions) -> String {
    let program = if versions.is_opentofu { "OpenTofu" } else { "Terraform" };
    let line = |(source, range): (String, VersionRange)| match range.exact() {
        Some(version) if source == "terraform" => format!("{program} v{version}\n"),
        Some(version) => format!("- Using {source} v{version}\n"),
        None => format!("- Finding {source} versions matching \"{range}\"...\n"),
    };
    let mut text: String = versions.in_paste().map(line).collect();
    if versions.is_opentofu && !text.contains(program) {
        text.push_str("OpenTofu printed this.\n");
    }
    if text.is_empty() { text } else { text + "\n" }
}

fn whole_run(run: &Run, versions: &Versions) -> String {
    let refresh = |it: &Refreshed| format!("{}: {} [id={}]\n", it.address, Event::Refreshing.words(), it.id);
    let mut text: String = run.untouched.iter().map(refresh).collect();
    text += &match run.form {
        Form::Json => json::plan(run, versions) + "\n",
        Form::Stream => stream::changes(run) + &ending(run),
        Form::Text => text_changes(run) + &ending(run),
    };
    text.push_str(&progress(run));
    text.push_str(&format!("an object{}\n", kubectl_answer::ACCEPTED).repeat(run.accepted));
    text.extend(run.diagnostics.iter().map(diagnostic::boxed));
    text.push_str(if run.log.is_complete { "Apply complete!\n\n" } else { "" });
    text + if run.is_test { "Failure! 0 passed, 1 failed.\n\n" } else { "" }
}

fn text_changes(run: &Run) -> String {
    let mut text = String::new();
    if !run.drift.is_empty() {
        text.push_str("Note: Objects have changed outside of Terraform\n\n");
        text.extend(run.drift.iter().map(resource::drifted));
    }
    if !run.changes.is_empty() {
        text.push_str("Terraform will perform the following actions:\n\n");
        text.extend(run.changes.iter().map(resource::planned));
    }
    text
}

/// The lines from which the reader works out the run's gaps again.
fn ending(run: &Run) -> String {
    let mut summary = (run.has_whole_plan && !run.changes.is_empty()).then(|| Counts::of(&run.changes));
    let mut failure = "";
    for gap in &run.gaps {
        match gap {
            Gap::Miscounted { stated, .. } => summary = Some(*stated),
            Gap::PlanningStopped => failure = "Planning failed.\n\n",
            Gap::UnreadableJson { fault: JsonFault::Cut, .. } => failure = "{\"format_version\":\n\n",
            Gap::UnreadableJson { .. } => failure = "{\"format_version\": (unreadable)}\n\n",
            _ => {}
        }
    }
    let outputs = if run.outputs.is_some() && run.changes.is_empty() { "Changes to Outputs:\n\n" } else { "" };
    match summary {
        Some(counts) => format!("Plan: {counts}.\n\n{outputs}{failure}"),
        None if run.has_whole_plan => format!("{outputs}No changes.\n\n{failure}"),
        None => format!("{outputs}{failure}"),
    }
}

fn progress(run: &Run) -> String {
    let log = &run.log;
    let mut operations: Vec<_> = log.operations().collect();
    operations.order_by_key(|operation| operation.line);
    let destruction = Event::Finished(Activity::Destroying);
    let line = |address: &Address, event: Event| {
        let id = log.operation_on(address).and_then(|operation| operation.id.as_ref());
        format!("{address}: {}{}\n", event.words(), id.map_or(String::new(), |id| format!(" [id={id}]")))
    };

    // Of a resource that was only refreshed, no more than its type was read, which tells whose an error may be.
    let types_matter = run.changes.is_empty() || !run.diagnostics.is_empty();
    let operated: HashSet<&String> = operations.iter().map(|operation| &operation.address.resource_type).collect();
    let others = log.resource_types.iter().filter(|name| types_matter && !operated.contains(name));
    let mut text: String = others.map(|name| line(&Address::placeholder(name), Event::Other)).collect();
    text.extend(log.destroyed.iter().map(|address| line(address, destruction)));
    for operation in operations {
        let unfinished = if operation.is_waiting { Event::Waiting } else { Event::Started };
        let event = if operation.is_done { Event::Finished } else { unfinished }(operation.activity);
        text.extend((event != destruction).then(|| line(&operation.address, event)));
    }
    if text.is_empty() { text } else { text + "\n" }
}
