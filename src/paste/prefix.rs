//! Prefixes that CI systems, Terragrunt, Markdown and Terraform's error box put on each line.
//!
//! Each goes with exactly one space after it, since a heredoc diff depends on its columns.

use super::{Line, characters};
use crate::value::pattern;

/// More than any real stack of wrappers; bounds the work on a line of nothing but `>`.
const MAX_PREFIXES: usize = 12;
/// A pattern looks at no more of a line than this.
const MAX_PREFIX_LENGTH: usize = 400;

pub(super) fn strip(lines: &mut Vec<Line>) {
    let (mut kept, mut was_logged) = (0, false);
    for index in 0..lines.len() {
        let is_logged = is_from_debug_log(&lines[index].text);
        if is_logged && !was_logged && lines[..kept].last().is_some_and(is_inside_resource) {
            continue;
        }
        was_logged = is_logged;
        let mut continues = false;
        for _ in 0..MAX_PREFIXES {
            if !strip_one(&mut lines[index], &mut continues) {
                break;
            }
        }
        if continues && kept > 0 {
            let rest = std::mem::take(&mut lines[index].text);
            lines[kept - 1].text.to_mut().push_str(&rest);
        } else {
            lines.swap(kept, index);
            kept += 1;
        }
    }
    lines.truncate(kept);
}

/// `TF_LOG` writes to stderr, and a CI log mixes that into the plan. Its errors are read, and so do not count here.
fn is_from_debug_log(text: &str) -> bool {
    if !text.as_bytes().first().is_some_and(u8::is_ascii_digit) {
        return false;
    }
    let start = head(text, MAX_PREFIX_LENGTH);
    start.contains("] ") && pattern!(r"[\dZ] \[(?:TRACE|DEBUG|INFO|WARN)\] +[a-z][\w./-]*: ").is_match(start)
}

fn is_inside_resource(line: &Line) -> bool {
    !line.boxed && ["  ", "-/+ ", "+/- "].iter().any(|start| line.text.starts_with(start))
}

/// Sets `continues` when GitLab marks the line as the rest of the previous one.
fn strip_one(line: &mut Line, continues: &mut bool) -> bool {
    if line.is_deep() || line.text.starts_with("    ") && !line.text.trim_ascii_start().starts_with('│') {
        return false;
    }
    let text = &*line.text;
    let mut unit = None;
    let length = if let Some(length) = error_box(text) {
        line.boxed = true;
        length
    } else if let Some(length) = timestamp(text) {
        let stream = pattern!(r"^[0-9a-f]{2}[OE](?:[ +]|$)").find(head(&text[length..], 4));
        *continues |= stream.is_some_and(|found| found.as_str().ends_with('+'));
        length + stream.map_or(0, |found| found.end())
    } else if let Some((message, unit)) = quoted_by_logrus(text) {
        line.unit = unit.map(Into::into).or(line.unit.take());
        line.text = message.into();
        return true;
    } else if let Some(found) = labelled(text) {
        unit = found.iter().skip(1).flatten().next().map(|name| name.as_str().into());
        // A label can end in the name of a program, which these words look like.
        let severity = ["Error: ", "Warning: "]
            .into_iter()
            .find(|word| found[0].strip_suffix(word).is_some_and(|it| it.ends_with(' ')));
        found[0].len() - severity.map_or(0, str::len)
    } else if let Some(length) = marker(text) {
        length
    } else {
        return false;
    };
    line.unit = unit.or(line.unit.take());
    line.drop_start(length);
    true
}

fn head(text: &str, length: usize) -> &str {
    &text[..text.floor_char_boundary(length)]
}

fn error_box(text: &str) -> Option<usize> {
    if let Some(rest) = text.trim_ascii_start().strip_prefix(['│', '¦', '┃', '║']) {
        return Some(text.len() - rest.strip_prefix(' ').unwrap_or(rest).len());
    }
    let rest = text.strip_prefix(['|', '?', '\u{fffd}', 'â']).map(|rest| rest.trim_start_matches(['?', '\u{fffd}']))?;
    (rest.is_empty() || rest.starts_with(' ')).then(|| text.len() - rest.len() + rest.len().min(1))
}

/// GitHub, Azure and GitLab (`2026-01-02T03:04:05.1234567Z`), Jenkins (in brackets, or the time alone), Terragrunt.
fn timestamp(text: &str) -> Option<usize> {
    let fits = |text: &str, form: &str| {
        let same = |(byte, wanted): (u8, u8)| if wanted == b'0' { byte.is_ascii_digit() } else { byte == wanted };
        text.len() >= form.len() && text.bytes().zip(form.bytes()).all(same)
    };
    let inside = text.strip_prefix('[').unwrap_or(text);
    let dated = ["0000-00-00T", "0000-00-00 ", "0000/00/00 "].iter().any(|form| fits(inside, form));
    let time = if dated { &inside[11..] } else { inside };
    if !fits(time, "00:00:00") {
        return None;
    }
    let end = time.trim_start_matches(|c: char| c.is_ascii_digit() || ":.,Z+-]".contains(c));
    let is_jenkins_page = text.len() - end.len() == 8 && end.starts_with("  ");
    let rest = end.strip_prefix([' ', '\t']).or(end.is_empty().then_some(end))?;
    Some(text.len() - rest.len() + usize::from(is_jenkins_page))
}

/// The one line in a record such as `time="…" level=error msg="…"`, and the unit in its `prefix`. A record with several
/// lines is for `unfold`, and one with other fields may have the error in those.
fn quoted_by_logrus(text: &str) -> Option<(String, Option<&str>)> {
    let record = text.strip_prefix("time=\"").filter(|_| !text.contains("\\n"))?;
    let (_time, record) = record.split_once("\" level=")?;
    let (record, unit) = match pattern!(r#" prefix="?\[([^\]"]+)\] ?"? *$"#).captures(record) {
        Some(found) => (&record[..found.get(0)?.start()], Some(found.get(1)?.as_str())),
        None => (record, None),
    };
    let Some((_level, fields)) = record.split_once(' ') else { return Some((String::new(), unit)) };
    // Go's quoting is JSON's, but for the byte that starts a colour code.
    let message: String = serde_json::from_str(&fields.strip_prefix("msg=")?.replace("\\x1b", "\\u001b")).ok()?;
    Some((characters::repair(&message).into_owned(), unit))
}

/// Prefixes that can name a unit, which is then the only group that matched.
fn labelled(text: &str) -> Option<regex_lite::Captures<'_>> {
    let start = head(text, MAX_PREFIX_LENGTH);
    match text.as_bytes().first()? {
        b'S' | b'I' | b'W' | b'E' | b'D' if text.as_bytes().get(1).is_some_and(u8::is_ascii_uppercase) => {
            pattern!(r"^(?:STDOUT|STDERR|INFO  |WARN  |ERROR |DEBUG ) (?:\[([^\]]+)\] )?(?:[\w.-]+:(?: |$))?")
                .captures(start)
        }
        // Python's logging, after its timestamp.
        b'-' if text.starts_with("- INFO ") || text.starts_with("- ERROR ") => {
            pattern!(r"^- (?:INFO|ERROR) +- (?:[\w.-]+:(?: |$))?").captures(start)
        }
        // Octopus Deploy, after its timestamp.
        b' ' if !text.starts_with("  ") => pattern!(r"^ (?:Info|Error|Warning|Verbose) +\| {0,7}").captures(start),
        b't' if text.starts_with("time=") => {
            pattern!(r"^time=\S+ level=\w+ (?:prefix=\[?([^\s\]]+)\]? +)?(?:(?:tf-path|binary)=\S+ )?msg=")
                .captures(start)
        }
        // Helm lists the objects that it kept as `[Kind] name`.
        b'[' if pattern!(r"^\[(?:[A-Z][a-z]+)+\] [a-z\d][a-z\d.-]+$").is_match(start) => None,
        // Drone numbers the lines of a step, as in `[apply:12]`. That names no unit.
        b'[' => pattern!(concat!(
            r"^\[(?:Pipeline|terragrunt|INFO|WARN|ERROR|DEBUG|[\w -]+:L?\d+(?::\d+s)?)\](?: |$)",
            r"|^\[([\w./][\w./ :@-]*)\](?: |$)"
        ))
        .captures(start)
        .filter(|found| found[0].ends_with(' ') || found[0].contains('/')),
        _ => None,
    }
}

fn marker(text: &str) -> Option<usize> {
    // Markdown's bold, or its inline code, around a title, also as an item of a list.
    let item = ["* `", "- `"].iter().find_map(|bullet| text.strip_prefix(bullet));
    let emphasised = item.unwrap_or(text).trim_start_matches(['*', '`']);
    if emphasised.len() < text.len() && emphasised.starts_with("Error: ") {
        return Some(text.len() - emphasised.len());
    }
    if let Some(rest) = text.trim_ascii_start().strip_prefix('>') {
        return Some(text.len() - rest.strip_prefix(' ').unwrap_or(rest).len());
    }
    if text.starts_with("##[") || text.starts_with("::") || text.starts_with("section_") {
        let command =
            pattern!(r"^(?:##\[(?:error|warning)\]|::(?:error|warning)::|section_(?:start|end):\d+:[^\r]*\r)");
        return command.find(head(text, MAX_PREFIX_LENGTH)).map(|found| found.end());
    }
    // `gh run view --log` puts the job and the step before the timestamp.
    let (_job, rest) = head(text, MAX_PREFIX_LENGTH).split_once('\t')?;
    let (_step, rest) = rest.split_once('\t')?;
    timestamp(rest).map(|_| head(text, MAX_PREFIX_LENGTH).len() - rest.len())
}
