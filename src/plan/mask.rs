//! Gives every secret in the model its mask. The real text stays beside it, so masking changes no analysis.

use std::collections::HashSet;

use super::{Block, Change, Diagnostic, Input, Run, Setting, secret_keys};
use crate::paste::Paste;
use crate::secret::{self, Scanner, Secrets};
use crate::value::Value;

pub(crate) fn mask(input: &mut Input, secrets: &mut Secrets) {
    secret_keys::mask(input, secrets);
    find_secrets(input, secrets);
    let names = public_names(input);
    secrets.finish(|text| names.contains(text));
    for run in &mut input.runs {
        for change in changes(run) {
            secrets.mask_copies(&mut change.before);
            secrets.mask_copies(&mut change.after);
        }
        run.diagnostics.iter_mut().for_each(|found| mask_copies_in(found, &input.paste, secrets));
    }
    input.live.iter_mut().for_each(|live| secrets.mask_copies(&mut live.value));
    for setting in input.blocks.iter_mut().flat_map(|block| &mut block.settings) {
        setting.value = setting.value.as_ref().map(|value| value.shown_as(secrets.mask_part(value, setting.line)));
    }
}

fn find_secrets(input: &mut Input, secrets: &mut Secrets) {
    scan_other_lines(input, secrets);
    input.blocks.iter().for_each(|block| note_settings(block, secrets));
    input.live.iter_mut().for_each(|live| secrets.mask_value(&mut live.value));
    for run in &mut input.runs {
        for found in &mut run.diagnostics {
            let resource_type = found.address.as_ref().map_or("", |address| &address.resource_type);
            secrets.mask_error(&mut found.lines, resource_type, |line, text| is_verbatim(&input.paste, line, text));
        }
        for change in changes(run) {
            secrets.mask_value(&mut change.before);
            secrets.mask_value(&mut change.after);
        }
    }
}

fn changes(run: &mut Run) -> impl Iterator<Item = &mut Change> {
    run.changes.iter_mut().chain(&mut run.drift)
}

fn mask_copies_in(found: &mut Diagnostic, paste: &Paste, secrets: &mut Secrets) {
    for (line, text) in &mut found.lines {
        let shown = if is_verbatim(paste, *line, text) {
            Some(secrets.mask_line(text, *line))
        } else {
            secrets.mask_known(text.shown())
        };
        if let Some(shown) = shown {
            *text = text.shown_as(shown);
        }
    }
    let resource_type = found.address.as_ref().map_or("", |address| &address.resource_type);
    found.masks = secrets.masks_in_error(&found.text, resource_type, found.line_range());
}

/// False for a line of a diagnostic that was taken out of a JSON record.
fn is_verbatim(paste: &Paste, line: u32, text: &str) -> bool {
    paste.line(line).is_some_and(|line| line.text.trim_end() == text)
}

/// Configuration, outputs and prose: the lines that were not read into values.
fn scan_other_lines(input: &Input, secrets: &mut Secrets) {
    let mut is_read = vec![false; input.paste.lines.len() + 1];
    let changes = input.runs.iter().flat_map(|run| run.changes.iter().chain(&run.drift));
    let json = input.json_lines.iter().cloned();
    for line in changes.map(|change| change.line..=change.last_line).chain(json).flatten() {
        is_read.get_mut(line as usize).into_iter().for_each(|is_read| *is_read = true);
    }
    let mut scanner = Scanner::default();
    let unread = input.paste.lines.iter().zip(1u32..).filter(|(_, number)| !is_read[*number as usize]);
    for (line, number) in unread.chain(input.paste.file_lines()) {
        let text = line.text.trim_end();
        scanner.scan(text).into_iter().for_each(|found| drop(secrets.note(&text[found], number)));
    }
}

/// In HCL, what marks a value as secret may come after it.
fn note_settings(block: &Block, secrets: &mut Secrets) {
    let is_secret_object =
        block.settings.iter().any(|setting| setting.name == "kind" && setting.literal().as_deref() == Some("Secret"));
    let is_secret_variable = block
        .local_name()
        .strip_prefix("variable.")
        .is_some_and(|name| secret::is_secret_key(name) || block.enabled("sensitive").is_some());
    for (position, setting) in block.settings.iter().enumerate() {
        let names_secret = |next: &Setting| {
            next.name == "name"
                && next.line <= setting.line + 1
                && next.literal().is_some_and(|name| secret::is_secret_key(&name))
        };
        let is_secret = match setting.name.as_str() {
            "value"
                if setting.parent() == "set_sensitive"
                    || block.settings.get(position + 1).is_some_and(names_secret) =>
            {
                true
            }
            "description" => false,
            _ => is_secret_variable || is_secret_object && setting.parent() == "data",
        };
        if let Some(text) = setting.literal().filter(|text| is_secret && !text.is_empty()) {
            secrets.note(&text, setting.line);
        }
    }
}

/// Addresses and object names stay readable, even if a Secret holds the same word.
fn public_names(input: &Input) -> HashSet<String> {
    let mut names = HashSet::new();
    for change in input.changes() {
        let words = change.address_text().unwrap_or_default().split(['.', '[', ']', '"']);
        let objects = [&change.after, change.after.get("manifest"), change.before.get("manifest"), &change.before];
        let keys = ["name", "namespace", "metadata.name", "metadata.namespace", "kind", "apiVersion"];
        let identity =
            objects.into_iter().flat_map(|object| keys.map(|keys| object.dig(keys))).filter_map(Value::as_str);
        names.extend(words.chain(identity).map(str::to_owned));
    }
    names
}
