//! Prints an error or a warning in its box, without the excerpt of the source but for the references in it.

use crate::plan::Diagnostic;
use crate::plan::text::notes;

const WIDTH: usize = 76;

/// The file and the line were not read, so these stand for them.
const LOCATION: &str = "on (file) line 0";

pub(super) fn boxed(diagnostic: &Diagnostic) -> String {
    let (title, detail) = diagnostic.halves();
    let mut lines = vec![format!("{}: {title}", if diagnostic.is_error { "Error" } else { "Warning" })];
    for paragraph in [location(diagnostic), wrapped(detail)].into_iter().filter(|lines| !lines.is_empty()) {
        lines.push(String::new());
        lines.extend(paragraph);
    }
    lines.extend(diagnostic.may_be_cut.then(|| notes::MAY_BE_CUT.to_owned()));
    let inside: String = lines.iter().map(|line| format!("│ {line}\n")).collect();
    format!("╷\n{inside}╵\n\n")
}

fn location(diagnostic: &Diagnostic) -> Vec<String> {
    let in_provider = diagnostic.provider.iter().map(|name| format!("  {LOCATION}, in provider \"{name}\":"));
    let of_resource = match &diagnostic.address {
        _ if !diagnostic.has_location => None,
        Some(address) if diagnostic.address_is_local => Some(format!("  {LOCATION}, in {}:", address.block_header())),
        Some(address) => Some(format!("  with {address},")),
        None if diagnostic.is_in_module_call => Some(format!("  {LOCATION}, in module \"(name)\":")),
        None => diagnostic.provider.is_none().then(|| format!("  {LOCATION}:")),
    };
    let read = diagnostic.reference.iter().map(|reference| format!("value = {reference}"));
    let ignored = diagnostic.ignored.iter().map(|entry| format!("ignore_changes = [{entry}]"));
    let source = read.chain(ignored).flat_map(|line| [format!("  {LOCATION}:"), format!("   0: {line}")]);
    let in_module = diagnostic.is_in_fetched_module.then(|| "  on .terraform/modules/(file) line 0:".to_owned());
    of_resource.into_iter().chain(in_module).chain(in_provider).chain(source).collect()
}

fn wrapped(detail: &str) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in detail.split_whitespace() {
        // At the start of a line, these would be read as a location, another diagnostic or a part of the box.
        let must_follow = matches!(word, "with" | "on" | "Error:" | "Warning:") || !word.is_ascii();
        match lines.last_mut() {
            Some(line) if must_follow || line.len() + word.len() < WIDTH => {
                line.extend([" ", word]);
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
