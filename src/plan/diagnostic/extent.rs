//! Where an error or a warning starts and ends among the lines of a paste.

use super::line::{UNTITLED, is_block_header, is_location, is_source, severity, with_address};
use super::{Diagnostic, WRAPPED_LENGTH};
use crate::paste::Line;
use crate::plan::debug_log;
use crate::value::Guarded;

/// Nothing marks the end of a bare error, so a log that follows it is cut off here.
const MAX_BARE_LINES: usize = 200;

const STACK_TRACE: &str = "Stack trace from the terraform-provider-";

/// Whether a diagnostic starts at `start`. Kubernetes provider 2.13.0 prints a warning with no prefix.
pub(in crate::plan) fn starts_at(lines: &[Line], start: usize) -> bool {
    let text = lines[start].trimmed();
    let lost_its_title = start == 0 && (lines[0].boxed && is_location(text) || starts_at_source_line(lines));
    if severity(text).is_some() || text.starts_with(STACK_TRACE) || lost_its_title {
        return true;
    }
    // One blank line parts a title from its address.
    let trimmed = |offset: usize| lines.get(start + offset).map(Line::trimmed).filter(|text| !text.is_empty());
    let next = trimmed(1).or_else(|| trimmed(2));
    let is_prose = |next: &str| next.starts_with(|c: char| c.is_uppercase() || c == '=') && severity(next).is_none();
    if text == UNTITLED && next.is_some_and(is_prose) {
        return true;
    }
    text.contains(char::is_alphabetic) && next.is_some_and(|next| with_address(next).is_some())
}

/// The selection began within the line that opens the resource's block, and the box goes on below it.
fn starts_at_source_line(lines: &[Line]) -> bool {
    is_block_header(lines[0].trimmed()) && lines.get(1).is_some_and(|next| next.boxed && next.trimmed().is_empty())
}

/// Reads the diagnostic at `start`, and returns it with the index of the next line.
///
/// `starts_other` tells the lines that are no part of a diagnostic without a box.
pub(in crate::plan) fn read(lines: &[Line], start: usize, starts_other: fn(&str) -> bool) -> (Diagnostic, usize) {
    let end = Extent::new(lines, start, starts_other).end();
    let end = stack_trace_end(lines, end).unwrap_or(end);
    let is_error = severity(lines[start].trimmed())
        .map_or(!lines[start].text.contains("not found in schema"), |(is_error, _)| is_error);
    let own = (start..end).filter(|&index| index == start || !debug_log::is_about_plugin(lines[index].trimmed()));
    (Diagnostic::of_paste(is_error, numbered(lines, own), end == lines.len()), end)
}

/// Follows a diagnostic down from its title.
struct Extent<'l> {
    lines: &'l [Line<'l>],
    start: usize,
    starts_other: fn(&str) -> bool,
    is_boxed: bool,
    /// Its box only begins on the second line below the title.
    has_gap: bool,
    has_location: bool,
    /// Among the values under a source line, which have an edge of their own, also without colour.
    is_in_values: bool,
}

impl<'l> Extent<'l> {
    fn new(lines: &'l [Line<'l>], start: usize, starts_other: fn(&str) -> bool) -> Self {
        let has_gap = lines.get(start + 2).is_some_and(goes_on_in_box) && is_gap(&lines[start + 1]);
        // People often miss the box's edge on the first line that they select.
        let is_boxed = has_gap || lines[start..].iter().take(2).any(|line| line.boxed);
        Self { lines, start, starts_other, is_boxed, has_gap, has_location: false, is_in_values: false }
    }

    fn end(mut self) -> usize {
        let mut end = self.end_of_program_output().unwrap_or(self.start + 1);
        while end < self.lines.len() && self.takes(end) {
            let text = self.lines[end].trimmed();
            self.is_in_values = self.is_value(end) && !text.is_empty();
            self.has_location |= is_location(text);
            end += 1;
        }
        end
    }

    /// The `external` data source quotes all that its program wrote, whose lines can start with `Error:` too.
    fn end_of_program_output(&self) -> Option<usize> {
        const TITLE: &str = "External Program Execution Failed";
        let is_title = |index: &usize| self.lines[*index].trimmed().ends_with(TITLE);
        let below = Some(self.start).filter(is_title)? + 1..self.lines.len();
        let mut own =
            below.take(MAX_BARE_LINES).take_while(|index| !is_title(index) && self.lines[*index].trimmed() != "╵");
        own.find(|&index| self.lines[index].trimmed().starts_with("State: exit status "))
    }

    fn takes(&self, index: usize) -> bool {
        let (line, text) = (&self.lines[index], self.lines[index].trimmed());
        let is_next_title = severity(text).is_some() && line.indent() <= self.lines[self.start].indent();
        if text.starts_with(['╵', '╷']) || is_next_title {
            return false;
        }
        if text.starts_with("```") {
            return goes_on_after_fence(self.lines, index, self.is_boxed);
        }
        self.is_value(index) || if self.is_boxed { self.box_takes(index) } else { self.bare_text_takes(index) }
    }

    fn is_value(&self, index: usize) -> bool {
        let follows_bare_source = !self.is_boxed && is_source(self.lines[index - 1].trimmed());
        let line = &self.lines[index];
        line.trimmed().starts_with('├') || line.boxed && (self.is_in_values || follows_bare_source)
    }

    fn box_takes(&self, index: usize) -> bool {
        let (line, text) = (&self.lines[index], self.lines[index].trimmed());
        let is_in_gap = self.has_gap && index == self.start + 1;
        line.boxed
            || text.is_empty()
            || is_in_gap
            || is_wrapped_in_box(self.lines, index)
            || debug_log::is_about_plugin(text)
    }

    fn bare_text_takes(&self, index: usize) -> bool {
        let (line, text) = (&self.lines[index], self.lines[index].trimmed());
        if line.boxed || index - self.start > MAX_BARE_LINES {
            return false;
        }
        let has_body = self.lines.get(index + 1).is_some_and(|next| next.indent() > line.indent());
        let is_excerpt = is_location(self.lines[index - 1].trimmed()) && is_block_header(text) && !has_body;
        let starts_next = self.has_location && starts_at(self.lines, index);
        !starts_next && (is_excerpt || !(self.starts_other)(text))
    }
}

fn goes_on_in_box(line: &Line) -> bool {
    line.boxed && severity(line.trimmed()).is_none()
}

/// A blank line, or the rest of a title that the console wrapped.
fn is_gap(line: &Line) -> bool {
    severity(line.trimmed()).is_none() && !line.text.contains(['╷', '╵', '`']) && !is_source(line.trimmed())
}

/// Terraform prints the trace of a crashed provider below the last error. Only its top says what went wrong.
fn stack_trace_end(lines: &[Line], from: usize) -> Option<usize> {
    const TOP_LINES: usize = 24;
    let start = (from..lines.len()).find(|&index| !matches!(lines[index].trimmed(), "" | "╵"))?;
    if !lines[start].trimmed().starts_with(STACK_TRACE) {
        return None;
    }
    let is_in_trace = |line: &&Line| severity(line.trimmed()).is_none() && !line.trimmed().starts_with(['╷', '`']);
    Some(start + lines[start..].iter().take(TOP_LINES).take_while(is_in_trace).count())
}

/// A mail or an editor wraps a long line of a box, and the rest of it has no edge.
fn is_wrapped_in_box(lines: &[Line], index: usize) -> bool {
    let may_have_wrapped = |line: &Line| line.boxed && line.text.len() >= *WRAPPED_LENGTH.start();
    may_have_wrapped(&lines[index - 1]) && lines.get(index + 1).is_some_and(goes_on_in_box)
}

/// People open or close a code fence in the middle of an error.
fn goes_on_after_fence(lines: &[Line], fence: usize, boxed: bool) -> bool {
    let next = lines[fence + 1..].iter().find(|line| !line.trimmed().is_empty());
    next.is_some_and(|next| {
        boxed && next.boxed || is_location(next.trimmed()) || with_address(next.trimmed()).is_some()
    })
}

fn numbered(lines: &[Line], indexes: impl IntoIterator<Item = usize>) -> Vec<(u32, Guarded)> {
    let filled = indexes.into_iter().filter(|&index| !lines[index].trimmed().is_empty());
    filled.map(|index| (index as u32 + 1, lines[index].text.trim_end().into())).collect()
}

/// Each paragraph of the lines at `indexes`, read as if it were an error that lost the word `Error:`.
pub(in crate::plan) fn paragraphs(lines: &[Line], indexes: &[usize]) -> Vec<Diagnostic> {
    // A blank line within a box does not end it, even if the selection missed the edge of the first line.
    let are_neighbours = |a: usize, b: usize| a + 1 == b || a + 2 == b && lines[a + 1..=b].iter().all(|it| it.boxed);
    // People list what they tried, and quote another error in each item.
    let quotes_error = |index: usize| lines[index].text.contains("`Error: ");
    let belong_together = |a: &usize, b: &usize| are_neighbours(*a, *b) && !(quotes_error(*a) && quotes_error(*b));
    let paragraphs = indexes.chunk_by(belong_together).filter(|paragraph| paragraph.len() <= MAX_BARE_LINES);
    paragraphs.map(|paragraph| Diagnostic::of_paste(true, numbered(lines, paragraph.iter().copied()), true)).collect()
}

/// Terraform 0.11 puts a count above its errors, and a star before each.
pub(in crate::plan) fn is_listed_error(lines: &[Line], paragraph: &Diagnostic) -> bool {
    const COUNT: &str = "error(s) occurred:";
    let above = &lines[..*paragraph.line_range().start() as usize - 1];
    let previous = above.iter().map(Line::trimmed).rfind(|text| !text.is_empty());
    paragraph.text.starts_with("* ")
        && !paragraph.text.ends_with(COUNT)
        && previous.is_some_and(|it| it.ends_with(COUNT))
}
