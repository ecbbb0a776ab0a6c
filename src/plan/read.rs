//! Goes through a paste, and hands each part to the reader for its form.

use std::borrow::Cow;
use std::ops::Range;

use super::plan_summary::Counts;
use super::split_runs::RunSplitter;
use super::text::Framing;
use super::{Action, Address, Block, Diagnostic, Form, Gap, Input, JsonFault, LiveObject, Run};
use super::{
    apply_log, debug_log, diagnostic, hcl, input_kind, json, kubectl_answer, provisioner, repeats, sensitive, stream,
    terragrunt, text,
};
use crate::paste::{self, Line};

/// Never fails as a whole: what is missing becomes a gap of its run.
///
/// `is_known_error` judges a paragraph that lost the word `Error:`, in a paste that holds no other output.
pub(crate) fn read<'a>(text: &'a str, is_known_error: impl Fn(&Diagnostic) -> bool) -> Input<'a> {
    let mut input = read_lone_json(text).unwrap_or_else(|| read_lines(text, &is_known_error, false));
    // Beside HCL, only an arrow between two strings is surely a plan's.
    let may_have_diff = || input.blocks.is_empty() || text.contains("\" -> \"");
    if input.runs.is_empty() && may_have_diff() && !input_kind::is_data(text) {
        input = read_lines(text, &is_known_error, true);
    }
    repeats::drop_repeated_diagnostics(&mut input.runs);
    // Configuration is checked as part of a run.
    if input.runs.is_empty() && !input.blocks.is_empty() {
        input.runs.push(Run { unit: input.blocks[0].unit.clone(), line: input.blocks[0].line, ..Run::default() });
    }
    let has_changes = input.changes().next().is_some();
    input.has_old_plan = !has_changes && input_kind::is_old_plan(text);
    if has_changes || input.has_old_plan {
        input.runs.iter_mut().for_each(|run| run.lone_summary = None);
    }
    note_missing_plans(&mut input.runs);
    number_runs(&mut input.runs);
    for run in &mut input.runs {
        run.changes.iter_mut().chain(&mut run.drift).for_each(sensitive::flag_by_resource_type);
    }
    input
}

/// The usual form of a JSON plan needs no cleaning, and is too large to be gone through twice.
fn read_lone_json(text: &str) -> Option<Input<'_>> {
    let mut input = Input::default();
    let (run, length) = text.trim_start().starts_with('{').then(|| json::read(text, 1, &mut input).ok())???;
    input.runs.push(run);
    text[length..].trim().is_empty().then_some(input)
}

fn read_lines(text: &str, is_known_error: impl Fn(&Diagnostic) -> bool, takes_any_diff: bool) -> Input<'_> {
    let paste = paste::clean(text);
    let mut input = Input::default();
    let mut budget = text::Budget::default();
    budget.takes_any_diff = takes_any_diff;
    let mut unread = Vec::new();
    for section in &paste.sections {
        let mut reader = SectionReader {
            lines: &paste.lines[..section.lines.end],
            unit: &section.unit,
            input: &mut input,
            budget: &mut budget,
            runs: RunSplitter::default(),
            in_outputs: false,
            follows_drift_note: false,
        };
        let log = reader.read(section.lines.clone());
        let mut runs = repeats::join_runs(reader.runs.finish());
        if let Some(run) = runs.last_mut() {
            let logged = provisioner::errors(&paste.lines, &log, run);
            provisioner::add_last_output(&paste.lines, &log, run);
            // What the command said is the cause, and so comes first.
            run.diagnostics.splice(..0, logged);
        }
        unread.push(log);
        input.runs.extend(runs.into_iter().map(|run| Run { unit: section.unit.clone(), ..run }));
    }
    terragrunt::add_messages(&mut input.runs, &paste, &unread);
    if !input.runs.iter().any(Run::has_errors) {
        for (section, unread) in paste.sections.iter().zip(&unread) {
            add_sentences(&mut input.runs, &section.unit, debug_log::errors(&paste.lines, unread));
        }
    }
    if input.runs.iter().all(|run| !run.has_plan() && run.diagnostics.is_empty()) && !input_kind::is_data(text) {
        for (section, unread) in paste.sections.iter().zip(unread) {
            add_sentences(&mut input.runs, &section.unit, lone_sentences(&paste.lines, &unread, &is_known_error));
        }
    }
    Input { paste, was_too_deep: budget.was_too_deep, ..input }
}

/// The paragraphs that are errors or warnings without that word.
fn lone_sentences(lines: &[Line], unread: &[usize], is_known_error: impl Fn(&Diagnostic) -> bool) -> Vec<Diagnostic> {
    let is_error = |it: &Diagnostic| is_known_error(it) || diagnostic::is_listed_error(lines, it);
    let paragraphs = diagnostic::paragraphs(lines, unread).into_iter();
    paragraphs.filter_map(|it| if is_error(&it) { Some(it) } else { it.with_lost_title() }).collect()
}

fn add_sentences(runs: &mut Vec<Run>, unit: &Option<String>, sentences: Vec<Diagnostic>) {
    let Some(first) = sentences.first() else { return };
    match runs.iter_mut().rfind(|run| run.unit == *unit) {
        Some(run) => run.diagnostics.extend(sentences),
        None => {
            let line = *first.line_range().start();
            runs.push(Run { unit: unit.clone(), line, diagnostics: sentences, ..Run::default() });
        }
    }
}

struct SectionReader<'r, 'a> {
    /// All lines up to the end of the section.
    lines: &'r [Line<'a>],
    unit: &'r Option<String>,
    input: &'r mut Input<'a>,
    budget: &'r mut text::Budget,
    runs: RunSplitter,
    /// Changes to outputs look like pieces of a resource.
    in_outputs: bool,
    /// The note on changes outside of Terraform was read, and no resource or framing since.
    follows_drift_note: bool,
}

impl SectionReader<'_, '_> {
    /// Returns the indexes of the lines that no reader took.
    fn read(&mut self, range: Range<usize>) -> Vec<usize> {
        let mut unread = Vec::new();
        let mut next = range.start;
        while next < range.end {
            if self.lines[next].trimmed().is_empty() {
                next += 1;
            } else if let Some(end) = self.read_part(next) {
                next = end.max(next + 1);
            } else {
                unread.push(next);
                next += 1;
            }
        }
        unread
    }

    /// Reads what starts at `start`, and returns the index of the line after it.
    fn read_part(&mut self, start: usize) -> Option<usize> {
        let (content, number) = (self.lines[start].trimmed(), start as u32 + 1);
        if stream::read_line(content, number, &mut self.input.versions, &mut self.runs) {
            return Some(start + 1);
        }
        self.input.versions.scan(content);
        let framing = Framing::of(content);
        if text::is_boundary(content) {
            self.in_outputs = framing == Some(Framing::Outputs);
        }
        if framing.is_some() {
            self.follows_drift_note = content.starts_with("Note: Objects have changed");
        }
        if let Some(counts) = Counts::from_summary(content) {
            self.runs.summary(counts, number);
        } else if let Some(framing) = framing {
            self.runs.framing(framing, number);
        } else if let Some((address, event)) = apply_log::parse(content) {
            self.runs.progress(address, event, apply_log::id_in(content), number);
        } else if kubectl_answer::is_acceptance(content) {
            self.runs.accepted(number);
        } else {
            let readers = [
                Self::json_plan,
                Self::resource,
                Self::diagnostic,
                Self::compact_warnings,
                Self::kubectl_error,
                Self::configuration,
                Self::manifest,
            ];
            return readers.into_iter().find_map(|read| read(self, start));
        }
        Some(start + 1)
    }

    fn resource(&mut self, start: usize) -> Option<usize> {
        let read = (!self.in_outputs).then(|| text::read(self.lines, start, self.budget))??;
        // People cut the header away. Whatever could be a planned loss stays a change.
        let has_header = self.lines[start].trimmed().starts_with('#');
        let is_plain_update = read.change.action == Action::Update && read.change.forced.is_empty();
        let follows_note = std::mem::take(&mut self.follows_drift_note);
        if read.is_drift || follows_note && !has_header && is_plain_update {
            self.runs.drift(read.change);
        } else {
            self.runs.change(read.change, Form::Text);
        }
        for at in read.interruptions {
            self.runs.diagnostic(diagnostic::read(self.lines, at, ends_diagnostic).0);
        }
        Some(read.next)
    }

    fn diagnostic(&mut self, start: usize) -> Option<usize> {
        let (found, end) =
            diagnostic::starts_at(self.lines, start).then(|| diagnostic::read(self.lines, start, ends_diagnostic))?;
        found.split_list().into_iter().for_each(|error| self.runs.diagnostic(error));
        Some(end)
    }

    fn compact_warnings(&mut self, start: usize) -> Option<usize> {
        let (warnings, end) = diagnostic::read_compact(self.lines, start)?;
        warnings.into_iter().for_each(|warning| self.runs.diagnostic(warning));
        Some(end)
    }

    fn kubectl_error(&mut self, start: usize) -> Option<usize> {
        let (found, end) =
            kubectl_answer::read_error(self.lines, start, |text| starts_output(text) || ends_diagnostic(text))?;
        self.runs.diagnostic(found);
        Some(end)
    }

    fn configuration(&mut self, start: usize) -> Option<usize> {
        if let Some(end) = hcl::comment_end(self.lines, start, starts_output) {
            return Some(end);
        }
        let name = hcl::block_start(self.lines[start].trimmed())?;
        let (block, end) = hcl::read_block(self.lines, start, name, starts_output);
        self.input.blocks.push(Block { unit: self.unit.clone(), ..block });
        Some(end)
    }

    /// Takes a live object, and passes over any other, whose messages and descriptions can read like errors.
    fn manifest(&mut self, start: usize) -> Option<usize> {
        let first = &self.lines[start];
        if first.trimmed().starts_with("{\"") && LiveObject::may_be_in(&first.text) {
            let live = LiveObject::read(first.trimmed(), start as u32 + 1, None).ok().filter(|it| !it.is_empty())?;
            self.input.live.extend(live);
            return Some(start + 1);
        }
        if !first.trimmed().starts_with("apiVersion: ") {
            return None;
        }
        let goes_on = |line: &&Line| {
            let is_key = crate::value::pattern!(r"^(?:[a-z]\w*:|- |#|$)").is_match(line.trimmed());
            line.boxed == first.boxed
                && (line.indent() > first.indent() && !text::is_boundary(line.trimmed()) || is_key)
        };
        let is_header = |line: &&Line| text::is_boundary(line.trimmed());
        let lines = self.lines[start..].iter().take_while(|line| goes_on(line) && !is_header(line));
        let lines: Vec<&str> = lines.map(|line| &*line.text).collect();
        let text = lines.join("\n");
        let live = LiveObject::may_be_in(&text).then(|| LiveObject::read(&text, start as u32 + 1, None).ok()).flatten();
        self.input.live.extend(live.unwrap_or_default());
        Some(start + lines.len())
    }

    fn json_plan(&mut self, start: usize) -> Option<usize> {
        let (text, end) = json_text(self.lines, start)?;
        let first_line = start as u32 + 1;
        match json::read(&text, first_line, self.input) {
            Ok(Some((run, _))) => {
                self.runs.whole_plan(run);
                return self.input.json_lines.last().map(|lines| *lines.end() as usize);
            }
            Ok(None) => {}
            Err(error) => {
                let line = self.lines.get(start + error.line().saturating_sub(1)).unwrap_or(&self.lines[start]).number;
                let gap = Gap::UnreadableJson { fault: JsonFault::of(&error), line };
                self.runs.whole_plan(Run { line: first_line, gaps: vec![gap], ..Run::default() });
            }
        }
        Some(end)
    }
}

fn starts_output(text: &str) -> bool {
    text::is_boundary(text) || diagnostic::severity(text).is_some()
}

fn ends_diagnostic(text: &str) -> bool {
    const LOG_LINES: [&str; 10] = [
        "```",
        "ERRO[",
        "##[",
        "::",
        "Releasing state lock",
        "exit status ",
        "$ ",
        "Process completed",
        "Cleaning up ",
        "* Failed to execute",
    ];
    text::is_boundary(text)
        || apply_log::parse(text).is_some()
        || LOG_LINES.iter().any(|start| text.starts_with(start))
        || text.starts_with("{\"format_version\"")
        || text.starts_with("{\"@level\"")
        || Address::from_block_header(text).is_some()
        || hcl::block_start(text).is_some_and(|name| !name.is_empty())
}

/// The text of the JSON plan that starts at `start`, on one line or pretty-printed, with the index of the next line.
fn json_text<'l>(lines: &'l [Line], start: usize) -> Option<(Cow<'l, str>, usize)> {
    const FIRST_KEYS: [&str; 3] = ["\"format_version\"", "\"applyable\"", "\"resource_changes\""];
    let starts_plan = |text: &str| FIRST_KEYS.iter().any(|key| text.trim_start().starts_with(key));
    let first = lines[start].trimmed();
    if first != "{" {
        let brace = first.find('{').filter(|brace| starts_plan(&first[brace + 1..]))?;
        return Some((first[brace..].into(), start + 1));
    }
    let second = lines.get(start + 1).filter(|line| starts_plan(line.trimmed()))?;
    let is_end = |line: &Line| line.trimmed() == "}" && line.indent() <= lines[start].indent();
    let is_indented = second.indent() > lines[start].indent();
    let length = lines[start..].iter().position(is_end).filter(|_| is_indented);
    let end = length.map_or(lines.len(), |length| start + length + 1);
    Some((lines[start..end].iter().map(|line| &*line.text).collect::<Vec<_>>().join("\n").into(), end))
}

/// An error stands for itself. Stray warnings beside a plan are another program's, and lack nothing.
fn note_missing_plans(runs: &mut [Run]) {
    let is_alone = runs.len() == 1;
    for run in runs.iter_mut().filter(|run| !run.has_plan() && !run.has_errors()) {
        if is_alone || run.shows_terraform() {
            run.add_gap(Gap::NoPlan);
        }
    }
}

fn number_runs(runs: &mut [Run]) {
    for of_unit in runs.chunk_by_mut(|a, b| a.unit == b.unit).filter(|of_unit| of_unit.len() > 1) {
        of_unit.iter_mut().zip(1..).for_each(|(run, number)| run.number = Some(number));
    }
}
