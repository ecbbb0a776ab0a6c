//! Reads CRDs as people have them: bundles, a whole cluster's `List`, a chart's templates.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use super::crd::File;
use super::{Crd, documents};
use crate::plan::LiveObject;
use crate::value::yaml::YamlError;
use crate::value::{Purpose, Value, json, lines, pattern, yaml};

const KIND: &str = "CustomResourceDefinition";

/// More notes than this about one file would bury the others.
const MAX_NOTES_PER_FILE: usize = 5;

#[derive(Clone, Default)]
pub(crate) struct Catalog {
    pub crds: Vec<Crd>,
    /// The other objects from the cluster that were given with them.
    pub live: Vec<LiveObject>,
    pub files: Vec<Arc<File>>,
    /// What could not be read.
    pub notes: Vec<String>,
    /// Into `crds`, by group and kind.
    positions: HashMap<(String, String), usize>,
    /// Each with the position of the copy that is used.
    superseded: Vec<(usize, Crd)>,
}

impl Catalog {
    pub fn add(&mut self, name: &str, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        let text = text.trim_start_matches('\u{feff}');
        let text = if has(text, "\u{a0}") { text.replace('\u{a0}', " ").into() } else { Cow::from(text) };
        let text = if has(&text, "\n") { text } else { text.replace('\r', "\n").into() };
        let mut loader = Loader { file: Arc::new(File::new(name, &text)), crds: Vec::new(), faults: Vec::new() };
        let live_before = self.live.len();
        for (first_line, document) in documents::split(&text) {
            let read_before = loader.crds.len() + loader.faults.len();
            if has(document, KIND) {
                loader.read_document(document, first_line);
            }
            if loader.crds.len() + loader.faults.len() == read_before && LiveObject::may_be_in(document) {
                match LiveObject::read(document, first_line, Some(name)) {
                    Ok(live) => self.live.extend(live),
                    Err(fault) => loader.faults.push(fault),
                }
            }
        }
        if loader.crds.is_empty() && loader.faults.is_empty() && self.live.len() == live_before {
            let is_plan =
                text.contains("resource \"") || text.contains("Error: ") || text.contains("\"resource_changes\"");
            let hint = if is_plan {
                "It looks like Terraform's output, which goes under Plan or error."
            } else {
                "`kubectl get crd NAME -o yaml` prints one."
            };
            self.notes.push(format!("`{name}` holds no {KIND} and no live object. {hint}"));
        }
        let faults = loader.faults.iter().take(MAX_NOTES_PER_FILE);
        self.notes.extend(
            faults.map(|fault| format!("A document in `{name}` was skipped at line {}: {}.", fault.line, fault.reason)),
        );
        loader.crds.into_iter().for_each(|crd| self.insert(crd));
        self.files.push(loader.file);
    }

    /// A cluster has one CRD of a name, so the copy that came last takes the place of an earlier one.
    fn insert(&mut self, crd: Crd) {
        let position = *self.positions.entry((crd.group.clone(), crd.kind.clone())).or_insert(self.crds.len());
        match self.crds.get_mut(position) {
            Some(earlier) => self.superseded.push((position, std::mem::replace(earlier, crd))),
            None => self.crds.push(crd),
        }
    }

    /// Says which copy is used of each CRD that was given twice.
    pub fn about_copies(&self) -> Vec<String> {
        let place = |crd: &Crd| format!("`{}`, line {}", crd.file.as_ref().map_or("", |file| &file.name), crd.line);
        let describe = |(position, earlier): &(usize, Crd)| {
            let (name, used, unused) = (earlier.name(), place(&self.crds[*position]), place(earlier));
            format!("The CRD `{name}` is given twice. The later copy is used ({used}), and not that in {unused}.")
        };
        let mut notes: Vec<String> = self.superseded.iter().take(MAX_NOTES_PER_FILE).map(describe).collect();
        let more = self.superseded.len() - notes.len();
        notes.extend((more > 0).then(|| format!("{more} more CRDs are given twice. Of each, the later copy is used.")));
        notes
    }
}

/// Like `str::contains`, which has no SIMD on wasm.
fn has(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

/// Splits before each line that `starts_piece`, and gives each piece's first line number.
fn pieces(text: &str, first_line: u32, starts_piece: impl Fn(&str) -> bool) -> Vec<(u32, &str)> {
    let mut found = Vec::new();
    let (mut start, mut start_line, mut offset) = (0, first_line, 0);
    for (line, number) in lines(text).zip(first_line..) {
        if offset > 0 && starts_piece(line) {
            found.push((start_line, &text[start..offset]));
            (start, start_line) = (offset, number);
        }
        offset += line.len() + 1;
    }
    found.push((start_line, &text[start..]));
    found
}

struct Loader {
    file: Arc<File>,
    crds: Vec<Crd>,
    faults: Vec<YamlError>,
}

impl Loader {
    fn read_document(&mut self, text: &str, first_line: u32) {
        let fault = match parse(text, first_line) {
            Ok(values) => return values.iter().for_each(|value| self.collect(value)),
            Err(fault) => fault,
        };
        // One broken item of a `List` must not cost the others.
        let items = pieces(text, first_line, |line| line.starts_with(|c: char| c == '-' || c.is_ascii_alphabetic()));
        let items: Vec<_> =
            items.into_iter().filter(|(_, item)| item.starts_with("- ") && item.contains(KIND)).collect();
        if items.len() < 2 {
            return self.faults.push(fault);
        }
        items.into_iter().for_each(|(line, item)| self.read_document(item, line));
    }

    fn collect(&mut self, value: &Value) {
        if value.get("kind").as_str() != Some(KIND) {
            return value.items().iter().chain(value.get("items").items()).for_each(|item| self.collect(item));
        }
        match Crd::from_manifest(value, Some(self.file.clone())) {
            Some(crd) => self.crds.push(crd),
            None => self.faults.push(YamlError {
                line: value.get("kind").line,
                reason: "it lacks a group, a kind or a version; its indentation may be lost".into(),
            }),
        }
    }
}

fn parse(text: &str, first_line: u32) -> Result<Vec<Value>, YamlError> {
    if let Ok(value) = json::parse(text, first_line, Purpose::Schema, 0) {
        return Ok(vec![value]);
    }
    let text = without_descriptions(text);
    let text = if has(&text, "{{") { without_templates(&text) } else { text };
    yaml::parse(&text, &|index| first_line + index as u32, Purpose::Schema, 0).map(|parsed| parsed.documents)
}

/// Descriptions are most of a CRD, and blanking their lines is much faster than parsing them. Line numbers stay.
fn without_descriptions(text: &str) -> String {
    const KEY: &str = "description:";
    let mut kept = String::with_capacity(text.len() / 2);
    let mut open_at = None;
    for line in lines(text) {
        let content = line.trim_ascii_start();
        let indent = line.len() - content.len();
        if !(content.is_empty() || open_at.is_some_and(|column| indent > column)) {
            // A property of that name, an anchor, or a member of a flow map is left to the parser.
            let value = content.strip_prefix(KEY).unwrap_or_default().trim_ascii();
            let is_text = !value.is_empty() && !value.starts_with(['&', '{', '#']) && !value.ends_with('}');
            open_at = (is_text && !kept.ends_with(",\n") && !kept.ends_with("{\n")).then_some(indent);
            kept.push_str(if open_at.is_some() { &line[..indent + KEY.len()] } else { line });
        }
        kept.push('\n');
    }
    kept
}

/// Blanks a chart's `{{ if }}` lines, and the values that are only a template. Line numbers stay.
fn without_templates(text: &str) -> String {
    let mut in_action = false;
    let keep = |line: &str| {
        let content = line.trim();
        if in_action || content.starts_with("{{") && (content.ends_with("}}") || content.contains("/*")) {
            in_action = !content.ends_with("}}");
            return String::new();
        }
        match line.contains("{{") {
            true => pattern!(r"(: |- )\{\{.*\}\}").replace(line, "${1}").into_owned(),
            false => line.to_owned(),
        }
    };
    text.split('\n').map(keep).collect::<Vec<_>>().join("\n")
}
