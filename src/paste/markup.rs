//! Markdown's escapes, inline code and bold, quotation marks and comment signs that a person put around Terraform's lines.

use super::{Line, slice};
use crate::value::pattern;

pub(super) fn strip(lines: &mut [Line], paste: &str) {
    unescape(lines, paste);
    uncomment(lines);
    strip_headings(lines);
    let has_bold = memchr::memmem::find(paste.as_bytes(), b"**").is_some();
    let mut in_code = false;
    for line in lines {
        let mut is_due_to_close = in_code;
        // A fence can share its line with the first line of the output.
        if line.text.starts_with("```") && opens_code(&line.text[2..]) {
            line.drop_start(3);
        }
        if opens_code(&line.text) {
            line.drop_start(1);
            is_due_to_close = true;
        }
        // A message can have code of its own, whose backticks come in pairs.
        let closes_code = is_due_to_close && line.trimmed().ends_with('`') && line.text.matches('`').count() % 2 == 1;
        if closes_code {
            line.text = slice(&line.text, 0..line.text.trim_end().trim_end_matches('`').len());
        }
        in_code = is_due_to_close && !closes_code;
        if line.text.starts_with("\"Error: ") && line.trimmed().ends_with('"') {
            line.text = slice(&line.text, 1..line.text.trim_end().len() - 1);
        }
        if has_bold && line.text.contains("**") {
            let words = pattern!(r"\*\*([^*]+ replacement)\*\*|^( *# \S+ )\*\*((?:will|must) be [a-z -]+)\*\*");
            // The bold that opens before a symbol may close on a later line.
            let whole_line = pattern!(r"^( *)\*\*([~+-] [^*]+)(?:\*\*)?$");
            line.text = whole_line.replace(&words.replace_all(&line.text, "$1$2$3"), "$1$2").into_owned().into();
        }
    }
}

/// An editor that saves text as Markdown puts a backslash before each sign that could be markup.
fn unescape(lines: &mut [Line], paste: &str) {
    let escaped = memchr::memmem::find_iter(paste.as_bytes(), b"\\_").count();
    // Terraform doubles a backslash of a value, and a path of Windows has others before its letters.
    if escaped == 0 || escaped * 2 <= paste.matches('_').count() || pattern!(r"\\\\_|\\[A-Za-z\d]").is_match(paste) {
        return;
    }
    for line in lines.iter_mut().filter(|line| line.text.contains('\\')) {
        line.text = pattern!(r"\\([_#~*+<>=|`\[\]-])").replace_all(&line.text, "$1").into_owned().into();
    }
}

/// Takes the comment sign off a box, and off an error that is all in comments. Any other comment is only that.
fn uncomment(lines: &mut [Line]) {
    let is_comment = |line: &Line| line.trimmed().starts_with('#') || line.trimmed().starts_with("//");
    let is_all_comments = lines.iter().all(|line| line.trimmed().is_empty() || is_comment(line));
    let is_commented_error = is_all_comments && lines.iter().any(is_title);
    for line in lines.iter_mut().filter(|line| !line.is_deep() && is_comment(line)) {
        let rest = line.text.trim_start_matches(['#', '/', ' ', '\t']);
        if is_commented_error || rest.starts_with(['│', '╷', '╵']) {
            line.drop_start(line.text.len() - rest.len());
        }
    }
}

/// A heading is an error's title only if the rest of its box follows.
fn strip_headings(lines: &mut [Line]) {
    for index in 0..lines.len() {
        let is_heading = lines[index].text.starts_with("##") && is_title(&lines[index]);
        if is_heading && lines[index + 1..].iter().take(2).any(|next| next.text.starts_with('│')) {
            let line = &mut lines[index];
            line.drop_start(line.text.len() - line.text.trim_start_matches(['#', ' ']).len());
        }
    }
}

fn is_title(line: &Line) -> bool {
    line.trimmed().trim_start_matches(['#', '/', ' ', '│']).starts_with("Error: ")
}

fn opens_code(text: &str) -> bool {
    text.starts_with('`')
        && pattern!(r"^` *(?:[~+-] +\S|-/\+ |\+/- |# \S+ (?:will|must) be |[│╷]|Error: |on \S+ line \d|\w+ += .* -> )")
            .is_match(text)
}
