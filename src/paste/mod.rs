//! Undoes what logs, chat and editors did to Terraform's output. Every line keeps its original number.

mod characters;
mod gutter;
pub(crate) mod json_keys;
mod label;
mod markup;
mod one_line;
mod prefix;
mod unfold;
mod units;
mod wrap;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

#[cfg(any(feature = "page", test))]
pub(crate) use characters::repair;

use crate::value::Text;

#[derive(Clone, Debug)]
pub(crate) struct Line<'a> {
    /// Counted from 1 in the original paste. Lines that were flattened onto one share it.
    pub number: u32,
    pub text: Cow<'a, str>,
    /// It stood inside the `│` box of an error or warning.
    pub boxed: bool,
    unit: Option<Text>,
}

impl<'a> Line<'a> {
    pub fn trimmed(&self) -> &str {
        unindented(&self.text).trim_ascii_end()
    }

    pub fn indent(&self) -> usize {
        self.text.len() - unindented(&self.text).len()
    }

    /// Indented further than any wrapper is. Most lines of a plan are, and need no closer look.
    fn is_deep(&self) -> bool {
        self.text.starts_with("          ")
    }

    fn drop_start(&mut self, length: usize) {
        self.text = slice(&self.text, length..self.text.len());
    }

    fn with_text(&self, text: &str) -> Self {
        Self { number: self.number, text: text.to_owned().into(), boxed: self.boxed, unit: self.unit.clone() }
    }
}

/// Like `trim_ascii_start`, but eight spaces at a time. More than half of a text plan is indentation.
pub(crate) fn unindented(mut text: &str) -> &str {
    while let Some(rest) = text.strip_prefix("        ") {
        text = rest;
    }
    text.trim_ascii_start()
}

fn slice<'a>(text: &Cow<'a, str>, range: std::ops::Range<usize>) -> Cow<'a, str> {
    match text {
        Cow::Borrowed(text) => text[range].into(),
        Cow::Owned(text) => text[range].to_owned().into(),
    }
}

/// The lines of one Terragrunt unit or Atlantis project, or those that belong to none.
pub(crate) struct Section {
    pub unit: Option<String>,
    pub lines: std::ops::Range<usize>,
}

/// The cleaned lines, sorted by section. The readers count lines in this list, and a report translates them back.
#[derive(Default)]
pub(crate) struct Paste<'a> {
    pub lines: Vec<Line<'a>>,
    pub sections: Vec<Section>,
    files: Vec<FileLines<'a>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TextFile {
    pub name: String,
    pub text: String,
}

/// A file beside the paste. The readers count its lines from `offset + 1`.
struct FileLines<'a> {
    name: &'a str,
    offset: u32,
    lines: Vec<Line<'a>>,
}

/// No paste has as many lines, so the files are counted from here.
const FIRST_FILE_OFFSET: u32 = 1 << 30;
/// Keeps the lines around a quoted one from reaching into the next file.
const LINES_BETWEEN_FILES: u32 = 10;

impl<'a> Paste<'a> {
    pub fn line(&self, line: u32) -> Option<&Line<'_>> {
        let (lines, offset) = self.file_at(line).map_or((&self.lines, 0), |file| (&file.lines, file.offset));
        lines.get(((line - offset) as usize).checked_sub(1)?)
    }

    /// `None` for a line of the paste itself.
    pub fn file_name(&self, line: u32) -> Option<&str> {
        self.file_at(line).map(|file| file.name)
    }

    fn file_at(&self, line: u32) -> Option<&FileLines<'a>> {
        self.files[..self.files.partition_point(|file| file.offset < line)].last()
    }

    /// Returns its lines, and what the readers add to their numbers.
    pub fn add_file(&mut self, file: &'a TextFile) -> (&[Line<'a>], u32) {
        let after = |last: &FileLines| last.offset + last.lines.len() as u32 + LINES_BETWEEN_FILES;
        let offset = self.files.last().map_or(FIRST_FILE_OFFSET, after);
        self.files.push(FileLines { name: &file.name, offset, lines: repaired_lines(&file.text) });
        (&self.files[self.files.len() - 1].lines, offset)
    }

    pub fn file_lines(&self) -> impl Iterator<Item = (&Line<'a>, u32)> {
        self.files.iter().flat_map(|file| file.lines.iter().zip(file.offset + 1..))
    }

    pub fn original_number(&self, line: u32) -> u32 {
        self.line(line).map_or(line, |line| line.number)
    }
}

/// How many layers of wrappers are undone. Real pastes have up to four.
const MAX_LAYERS: usize = 6;

/// Each line costs memory of its own. A real plan of the largest size has about half as many.
pub(crate) const MAX_LINES: usize = 4_000_000;

pub(crate) fn line_ends(text: &str) -> impl Iterator<Item = usize> {
    let separator = if memchr::memchr(b'\n', text.as_bytes()).is_some() { b'\n' } else { b'\r' };
    memchr::memchr_iter(separator, text.as_bytes()).chain([text.len()])
}

pub(crate) fn repaired_lines(paste: &str) -> Vec<Line<'_>> {
    let (mut start, repair) = (0, characters::repair_for(paste));
    let mut lines = Vec::with_capacity(line_ends(paste).count());
    for (end, number) in line_ends(paste).zip(1..) {
        let text = repair(&paste[std::mem::replace(&mut start, end + 1)..end]);
        lines.push(Line { number, text, boxed: false, unit: None });
    }
    lines
}

pub(crate) fn clean(paste: &str) -> Paste<'_> {
    let mut lines = repaired_lines(paste);
    wrap::rejoin(&mut lines);
    markup::strip(&mut lines, paste);
    for _ in 0..MAX_LAYERS {
        prefix::strip(&mut lines);
        if !(gutter::strip(&mut lines) || label::strip(&mut lines) || unfold::unfold(&mut lines)) {
            break;
        }
    }
    characters::unescape_html(&mut lines);
    units::split(lines)
}
