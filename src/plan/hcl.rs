//! Reads the arguments that matter from pasted HCL. People cut and edit it, so no real parser would take it.

use super::config::SEVERAL_DOCUMENTS;
use super::yaml_origin::has_several_manifests;
use super::{Address, Block, Setting};
use crate::paste::Line;
use crate::value::{Guarded, MAX_DEPTH, Text, hcl, pattern};

pub(super) const LISTS: [&str; 7] = [
    "ignore_changes",
    "computed_fields",
    "ignore_fields",
    "depends_on",
    "replace_triggered_by",
    "ignore_annotations",
    "ignore_labels",
];

/// In a link, this ends the header of a block whose module is known. The module's address and a dot follow.
pub(super) const IN_MODULE: &str = "{ # In the module: ";
pub(super) const ROOT_MODULE: &str = "root";

/// The name of the block that `text` opens; empty for a piece without a header.
pub(super) fn block_start(text: &str) -> Option<String> {
    if let Some((address, rest)) = Address::from_block_header(text) {
        return rest.starts_with('{').then_some(address.text);
    }
    if ["module ", "provider \"", "variable \""].iter().any(|start| text.starts_with(start)) {
        return pattern!(r#"^(\w+) +"?([\w-]+)"? *\{"#)
            .captures(text)
            .map(|found| format!("{}.{}", &found[1], &found[2]));
    }
    let opens_list = |name: &&str| text.strip_prefix(name).is_some_and(|rest| rest.trim_start().starts_with('='));
    (text.starts_with("lifecycle {") || LISTS[..3].iter().any(opens_list)).then(String::new)
}

/// The index of the line after the `/* … */` that starts at `start`, if it ends before any output.
pub(super) fn comment_end(lines: &[Line], start: usize, ends: impl Fn(&str) -> bool) -> Option<usize> {
    if !lines[start].trimmed().starts_with("/*") {
        return None;
    }
    let is_another = |(offset, line): &(usize, &Line)| *offset > 0 && line.trimmed().starts_with("/*");
    let mut inside = lines[start..].iter().enumerate().take_while(|line| !ends(line.1.trimmed()) && !is_another(line));
    inside.find(|(_, line)| line.text.contains("*/")).map(|(offset, _)| start + offset + 1)
}

/// Reads the block that starts at `start`, and returns it with the index of the next line.
pub(super) fn read_block(lines: &[Line], start: usize, name: String, ends: impl Fn(&str) -> bool) -> (Block, usize) {
    let (reader, next) = read_lines(lines, start, name, &ends);
    if reader.open.is_empty() {
        return (in_named_module(reader.block, lines[start].trimmed()), next);
    }
    // No bracket ends a block that was cut, so it ends with its last line of HCL. An error may follow.
    let last = (start..next).rfind(|&index| looks_like_hcl(lines[index].trimmed())).unwrap_or(start);
    let (reader, next) = read_lines(&lines[..=last], start, reader.block.name, &ends);
    (reader.block, next)
}

fn in_named_module(block: Block, header: &str) -> Block {
    let Some((_, module)) = header.split_once(IN_MODULE) else { return block };
    // A link writes the references with their modules already.
    Block { references: block.references.clone(), ..block.in_module(module.trim_start_matches(ROOT_MODULE)) }
}

/// An argument, a block's first or last line, a comment, or a lone item of a list.
fn looks_like_hcl(text: &str) -> bool {
    pattern!(r#"^(?:[\w"./-]+ +=|[\w-]+=[\w"]\S*$|[\w-]+(?: "[^"]*")* *\{|[}\])#]|//|\S+(?: *#.*)?$|\S+(?:, \S+)+$)"#)
        .is_match(text)
}

fn read_lines(lines: &[Line], start: usize, name: String, ends: &impl Fn(&str) -> bool) -> (Reader, usize) {
    let block = Block { name, is_pasted: true, line: start as u32 + 1, ..Block::default() };
    let mut reader = Reader { block, open: Vec::new(), name: Text::default(), heredoc_end: None, in_comment: false };
    let mut next = start;
    while let Some(text) = lines.get(next).map(Line::trimmed) {
        let starts_another = !reader.in_comment && block_start(text).is_some_and(|name| !name.is_empty());
        if next > start && (reader.open.is_empty() || starts_another || ends(text)) {
            break;
        }
        next += 1;
        let was_in_heredoc = reader.heredoc_end.is_some();
        reader.read_line(text, next as u32);
        if !was_in_heredoc && reader.name == "yaml_body" {
            let rest = lines[next..].iter().take_while(|line| !ends(line.trimmed()));
            reader.note_several_manifests(rest, next as u32);
        }
    }
    (reader, next)
}

struct Reader {
    block: Block,
    /// The name that each open bracket belongs to.
    open: Vec<Text>,
    /// The argument or block name that was read last.
    name: Text,
    heredoc_end: Option<String>,
    /// Within `/* … */`.
    in_comment: bool,
}

impl Reader {
    fn read_line(&mut self, text: &str, line: u32) {
        if let Some(end) = &self.heredoc_end {
            self.heredoc_end = (text != end).then(|| end.clone());
            return;
        }
        let mut rest = self.skip_comments(text);
        let mut assigned = false;
        while !rest.is_empty() && !rest.starts_with('#') && !rest.starts_with("//") {
            let (token, after) = rest.split_at(token_length(rest));
            rest = self.skip_comments(after.trim_start());
            match token {
                "{" | "[" | "(" => {
                    if token == "[" && assigned && LISTS.contains(&self.name.as_str()) {
                        self.set(self.name.clone(), None, line);
                    }
                    if token == "{" && assigned && self.open.len() == 1 {
                        self.block.object_arguments.push(self.name.clone());
                    }
                    self.open.push(std::mem::take(&mut self.name));
                }
                "}" | "]" | ")" => drop(self.open.pop()),
                "," | "=" | ":" => {}
                _ if token.starts_with("<<") => self.heredoc_end = Some(token.trim_start_matches(['<', '-']).into()),
                _ if !assigned && rest.starts_with(['=', ':', '{']) => {
                    self.name = hcl::unquote(token).map_or(token.into(), |(name, _)| name.into());
                }
                _ => self.value(token, assigned, line),
            }
            assigned = matches!(token, "=" | ":");
        }
    }

    /// `rest` follows the line that was just read, which may have opened a heredoc.
    fn note_several_manifests<'l>(&mut self, rest: impl Iterator<Item = &'l Line<'l>>, line: u32) {
        let Some(end) = &self.heredoc_end else { return };
        let content = rest.take_while(|line| line.trimmed() != end).map(|line| &*line.text);
        if has_several_manifests(&Vec::from_iter(content)) {
            self.set(self.name.clone(), Some(SEVERAL_DOCUMENTS.into()), line);
        }
    }

    /// What follows any block comments at the start of `text`.
    fn skip_comments<'t>(&mut self, mut text: &'t str) -> &'t str {
        while self.in_comment || text.starts_with("/*") {
            let after = text.split_once("*/").map(|(_, after)| after.trim_start());
            self.in_comment = after.is_none();
            let Some(after) = after else { return "" };
            text = after;
        }
        text
    }

    fn value(&mut self, token: &str, assigned: bool, line: u32) {
        let list = self.open.last().filter(|name| LISTS.contains(&name.as_str())).cloned();
        if let Some(name) = list.or(assigned.then(|| self.name.clone())).filter(|_| !token.starts_with('.')) {
            self.set(name, Some(token.into()), line);
        }
        let argument = self.open.get(1).unwrap_or(&self.name);
        let expressions = token.split("${").filter(|piece| !piece.starts_with('"') && argument != "lifecycle");
        let targets = expressions.filter_map(Address::read).filter(|(address, _)| address.resource_type.contains('_'));
        self.block.references.extend(targets.map(|(address, _)| (argument.clone(), address.block())));
    }

    fn set(&mut self, name: Text, value: Option<Guarded>, line: u32) {
        // The first bracket is the block's own, unless the piece lost its header.
        let named = self.open.iter().skip(usize::from(!self.block.name.is_empty())).filter(|name| !name.is_empty());
        self.block.settings.push(Setting { name, parents: named.take(MAX_DEPTH).cloned().collect(), value, line });
    }
}

/// A bracket, a separator, a string, or a word with its traversal, such as `metadata[0].labels["a/b"]`.
pub(super) fn token_length(text: &str) -> usize {
    if text.starts_with(['{', '}', '[', ']', '(', ')', ',', '=', ':']) {
        return 1;
    }
    let (mut in_string, mut escaped, mut depth) = (false, false, 0usize);
    for (position, c) in text.char_indices() {
        match c {
            '"' if !escaped => in_string = !in_string,
            _ if in_string => {}
            '[' => depth += 1,
            ']' if depth > 0 => depth -= 1,
            _ if position > 0 && (c.is_whitespace() || "{}]()=,:".contains(c)) => return position,
            _ => {}
        }
        escaped = c == '\\' && !escaped;
    }
    text.len()
}
