//! The lines of `plan -json` and `apply -json`. They name changes and diagnostics, and hold no values.

use super::apply_log::{Activity, Event};
use super::plan_summary::Counts;
use super::split_runs::RunSplitter;
use super::text::Framing;
use super::{Action, Address, Change, Diagnostic, Form, Reason, Versions};
use crate::value::{Purpose, Value, json};

/// Says whether `text` was such a line.
pub(super) fn read_line(text: &str, line: u32, versions: &mut Versions, runs: &mut RunSplitter) -> bool {
    let is_record = text.starts_with('{') && text.contains("\"@level\"");
    let Some(Ok(record)) = is_record.then(|| json::parse(text, line, Purpose::Schema, 0)) else { return false };
    let field = |keys: &str| record.dig(keys).scalar().unwrap_or_default();
    match field("type") {
        "version" => {
            versions.is_opentofu |= !field("tofu").is_empty();
            versions.note_terraform(&format!("{}{}", field("terraform"), field("tofu")));
            runs.begin_plan(line);
        }
        "planned_change" => change(record.get("change"), line).into_iter().for_each(|it| runs.change(it, Form::Stream)),
        "change_summary" if field("changes.operation") == "plan" => {
            let count = |key: &str| field(&format!("changes.{key}")).parse().unwrap_or(0);
            runs.summary(Counts { add: count("add"), change: count("change"), destroy: count("remove") }, line);
        }
        "change_summary" => runs.framing(Framing::ApplyComplete, line),
        "apply_start" => progress(record.get("hook"), Event::Started, runs),
        "apply_complete" => progress(record.get("hook"), Event::Finished, runs),
        "diagnostic" => runs.diagnostic(diagnostic(record.get("diagnostic"), line)),
        _ => {}
    }
    true
}

fn progress(hook: &Value, event: fn(Activity) -> Event, runs: &mut RunSplitter) {
    let activity = match hook.get("action").as_str() {
        Some("create") => Activity::Creating,
        Some("update") => Activity::Modifying,
        Some("delete") => Activity::Destroying,
        _ => return,
    };
    if let Some(address) = hook.dig("resource.addr").as_str().and_then(Address::parse) {
        runs.progress(address, event(activity), hook.get("id_value").text(), hook.line);
    }
}

fn diagnostic(record: &Value, line: u32) -> Diagnostic {
    let field = |key: &str| record.get(key).as_str().unwrap_or_default();
    let is_error = field("severity") == "error";
    let title = format!("{}: {}", if is_error { "Error" } else { "Warning" }, field("summary"));
    let with = record.get("address").as_str().map_or(String::new(), |address| format!("  with {address},"));
    let pieces = title.lines().chain([with.as_str()]).chain(field("detail").lines());
    Diagnostic::new(is_error, pieces.filter(|piece| !piece.is_empty()).map(|piece| (line, piece.into())).collect())
}

fn change(record: &Value, line: u32) -> Option<Change> {
    let address = Address::parse(record.dig("resource.addr").as_str()?)?;
    let action = match record.get("action").as_str()? {
        "create" => Action::Create,
        "update" => Action::Update,
        "replace" => Action::Replace,
        "delete" => Action::Delete,
        "read" => Action::Read,
        "remove" => Action::Forget,
        _ => Action::NoOp,
    };
    let reason = record.get("reason").as_str().and_then(|code| match code {
        "tainted" => Some(Reason::Tainted),
        "requested" => Some(Reason::Requested),
        "replace_triggered_by" => Some(Reason::Triggered),
        _ => Reason::from_code(code),
    });
    Some(Change {
        resource_type: address.resource_type.clone(),
        address: Some(address),
        action,
        reason,
        moved_from: record.dig("previous_resource.addr").as_str().map(str::to_owned),
        importing: record.get("importing").is_map(),
        line,
        last_line: line,
        ..Change::default()
    })
}
