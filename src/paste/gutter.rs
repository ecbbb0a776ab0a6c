//! Line numbers that were copied along with the text.

use super::Line;

/// Fewer rising numbers than this can be chance.
const MIN_NUMBERED_LINES: usize = 3;

/// The number at the start of a line, and where it ends.
fn number(text: &str) -> Option<(u32, usize)> {
    let start = text.len() - text.trim_ascii_start().len();
    let end = start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let number = text[start..end].parse().ok()?;
    (text[end..].is_empty() || text[end..].starts_with([' ', '\t', ':', '.', '|', '│'])).then_some((number, end))
}

/// The index, the number and the end of the number for each such line, but for the source lines that an error quotes.
fn numbered(lines: &[Line]) -> Vec<(usize, u32, usize)> {
    let mut found = Vec::new();
    let mut is_in_excerpt = false;
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_deep() && !line.trimmed().is_empty()) {
        match number(&line.text) {
            Some((_, end)) if is_in_excerpt && line.text[end..].starts_with(':') => {}
            Some((number, end)) => found.push((index, number, end)),
            None => is_in_excerpt = line.trimmed().starts_with("on ") && line.text.contains(" line "),
        }
    }
    found
}

/// Removes a gutter if a good part of the lines count up by one, and says whether it did.
pub(super) fn strip(lines: &mut Vec<Line>) -> bool {
    let numbered = numbered(lines);
    let rising = numbered.windows(2).filter(|pair| pair[1].1.wrapping_sub(pair[0].1) == 1).count();
    if rising + 1 < MIN_NUMBERED_LINES
        || (rising + 1) * 5 < lines.iter().filter(|line| !line.text.is_empty()).count() * 2
    {
        return false;
    }
    // A terminal's gutter touches the box, so `│` only separates when every line has it.
    let rests =
        || numbered.iter().map(|&(index, _, end)| &lines[index].text[end..]).filter(|rest| rest.trim().len() > 1);
    let separators = [" | ", " │ ", ":\t", ": ", ". ", "| ", "│ ", "\t", ":", "|", "│", "  ", " "];
    let separates = |separator: &&str| rests().all(|rest| rest.starts_with(separator) || rest == separator.trim_end());
    let Some(separator) = separators.into_iter().find(separates) else { return false };
    let alone = rests().next().is_none();
    for &(index, _, end) in &numbered {
        let line = &mut lines[index];
        line.drop_start(if line.text[end..].starts_with(separator) { end + separator.len() } else { line.text.len() });
    }
    if alone {
        // A web log viewer puts each number on a line of its own.
        let mut numbers = numbered.iter().map(|&(index, ..)| index).peekable();
        let mut index = 0..;
        lines.retain(|_| index.next().is_none_or(|index| numbers.next_if_eq(&index).is_none()));
    }
    true
}
