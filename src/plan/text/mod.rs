//! The text plan of Terraform 0.12 and later, and of OpenTofu.

mod body;
mod framing;
mod header;
mod heredoc;
pub(super) mod notes;
mod rows;
mod syntax;

use super::{Action, Change, Forced, Reason, diagnostic};
use crate::paste::Line;
use crate::value::{Path, pattern};
use body::Body;
use header::{Header, Opener};
use syntax::Symbol;

pub(super) use body::Budget;
pub(super) use framing::Framing;
pub(super) use header::is_ellipsis;

/// How many lines are searched for one that only a plan has: about two nested blocks.
const REACH: usize = 12;

/// A change that was read, and where reading goes on.
pub(super) struct Read {
    pub change: Change,
    pub is_drift: bool,
    pub next: usize,
    /// The error boxes that stderr wrote into the middle of it.
    pub interruptions: Vec<usize>,
}

/// Whether `text` belongs to Terraform's framing or starts another resource, and so ends whatever came before.
pub(super) fn is_boundary(text: &str) -> bool {
    Framing::of(text).is_some()
        || Header::parse(text).is_some()
        || Opener::parse(text).is_some_and(|opener| opener.action.is_some())
}

/// Reads the resource, or the headerless piece of one, that starts at `start`.
pub(super) fn read(lines: &[Line], start: usize, budget: &mut Budget) -> Option<Read> {
    let text = lines[start].trimmed();
    let mut change = Change { line: start as u32 + 1, ..Change::default() };
    let mut next = start;
    let header = Header::parse(text);
    let is_drift = header.as_ref().is_some_and(|header| header.is_drift);
    if let Some(header) = header {
        header.fill(&mut change);
        next += 1;
        while let Some(note) = lines.get(next).map(Line::trimmed).filter(|text| header::is_note(text)) {
            header::read_note(note, &mut change);
            next += 1;
        }
    }
    let opener = lines.get(next).and_then(|line| Opener::parse(line.trimmed()));
    let opener = opener.filter(|opener| opener.action.is_some() || next > start);
    let is_lenient = budget.takes_any_diff || next > start || leads_to_plan_line(&lines[next..]);
    let is_abridged = || next > start && is_context_of_diff(&lines[next..]);
    let mut body = Body::new(lines, next, budget);
    if let Some(opener) = opener {
        let rest = opener.rest;
        opener.fill(&mut change);
        body.read_resource(&mut change, rest);
    } else if is_abridged() || lines.get(next).is_some_and(|line| starts_fragment(line.trimmed(), is_lenient)) {
        body.read_fragment(&mut change);
    } else if next == start {
        return None;
    } else {
        change.cut = true;
        // The line below the header may be cut inside its labels.
        change.create_first = lines.get(next).is_some_and(|line| line.trimmed().starts_with("+/-"));
    }
    let (next, interruptions) = body.finish();
    change.last_line = next as u32;
    match &change.address {
        Some(address) => change.resource_type.clone_from(&address.resource_type),
        None => guess_headless(&mut change, &lines[start..next]),
    }
    if change.reason == Some(Reason::NotInConfiguration) && names_module(&lines[start..next]) {
        change.reason = Some(Reason::ModuleRemoved);
    }
    add_unprinted_marker(&mut change);
    Some(Read { change, is_drift, next, interruptions })
}

/// Terraform prints no marker on an attribute of any type. In its own `terraform_data` only one can force a replacement.
fn add_unprinted_marker(change: &mut Change) {
    const TRIGGERS: &str = "triggers_replace";
    if change.resource_type != "terraform_data" || change.action != Action::Replace || !change.forced.is_empty() {
        return;
    }
    let [old, new] = [&change.before, &change.after].map(|side| side.get(TRIGGERS));
    if !old.same(new) {
        change.forced.push(Forced { path: Path::parse(TRIGGERS), line: old.line.max(new.line), is_orphan: false });
    }
}

fn names_module(lines: &[Line]) -> bool {
    /// The header, and the notes that can stand before the reason.
    const HEADER_LINES: usize = 4;
    let because = lines.iter().take(HEADER_LINES).find_map(|line| line.text.split_once("(because "));
    because.is_some_and(|(_, what)| super::Address::read(what).is_none())
}

/// Only a plan has these forms; a Markdown or YAML list has not. With `is_lenient`, so do those that a patch has too.
fn starts_fragment(text: &str, is_lenient: bool) -> bool {
    match syntax::split_symbol(text) {
        (Symbol::Update, rest) => rest.ends_with('{') || rest.contains(" = ") || syntax::has_replacement_marker(rest),
        (Symbol::None, rest) if is_lenient && pattern!(r#"^(?:\w+|"[^"]+") += ".*" -> ["(n]"#).is_match(rest) => true,
        (Symbol::None, rest) => rest.ends_with("# forces replacement") && rest.contains(['=', '{']),
        (_, rest) if is_lenient && pattern!(r#"^"?[\w./-]+"? +(?:= +["\[{(<\dtfj]|\{\}?$)"#).is_match(rest) => true,
        (_, rest) => {
            rest.contains(['=', '{'])
                && pattern!(r" = .* -> |\(known after apply\)|# forces replacement").is_match(rest)
        }
    }
}

/// Whether these added and removed lines go on to one that only a plan has.
fn leads_to_plan_line(lines: &[Line]) -> bool {
    let is_added_or_removed = |line: &Line| line.trimmed().starts_with(['+', '-']);
    let in_diff = |text: &&str| text.is_empty() || text.starts_with(['+', '-', '~', '}', ']']) && !is_boundary(text);
    let mut following = lines.iter().take(REACH).map(Line::trimmed).take_while(in_diff);
    lines.first().is_some_and(is_added_or_removed) && following.any(|text| starts_fragment(text, false))
}

/// Whether unmarked arguments and blocks go on to a marked line, as in a diff that someone shortened by hand.
fn is_context_of_diff(lines: &[Line]) -> bool {
    let is_context = |text: &&str| pattern!(r"^\w+ +(?:= \S|\{$)").is_match(text);
    let mut texts = lines.iter().take(REACH).map(Line::trimmed).peekable();
    texts.peek().is_some_and(is_context)
        && texts.find(|text| !is_context(text)).is_some_and(|text| starts_fragment(text, true))
}

fn guess_headless(change: &mut Change, lines: &[Line]) {
    // A marker counts even on a line that could not be read.
    let is_forced = !change.forced.is_empty() || lines.iter().any(|line| syntax::ends_in_marker(line.text.trim_end()));
    change.action = if is_forced { Action::Replace } else { Action::Update };
    let shows = |key: &str| change.before.entries().iter().chain(change.after.entries()).any(|(name, _)| name == key);
    let signs = [
        ("manifest", "kubernetes_manifest"),
        ("object", "kubernetes_manifest"),
        ("yaml_body_parsed", "kubectl_manifest"),
        ("yaml_incluster", "kubectl_manifest"),
        ("live_manifest_incluster", "kubectl_manifest"),
        ("yaml_body", "kubectl_manifest"),
        ("chart", "helm_release"),
        ("set", "helm_release"),
        ("set_sensitive", "helm_release"),
        ("repository_password", "helm_release"),
    ];
    let is_release =
        change.before.dig("metadata.chart").scalar().is_some() || change.after.get("status").is("deployed");
    let by_values = if is_release { "helm_release" } else { "" };
    change.resource_type = signs.iter().find(|(key, _)| shows(key)).map_or(by_values, |(_, name)| name).to_owned();
}

/// Whether a line inside a resource shows that the resource was cut off before it.
fn ends_body(text: &str) -> bool {
    is_boundary(text) || diagnostic::severity(text).is_some() || Opener::parse(text).is_some()
}
