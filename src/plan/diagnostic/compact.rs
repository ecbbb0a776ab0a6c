//! With `-compact-warnings`, Terraform lists only the title of each warning, and where it points.
//!
//! Source: `DiagnosticWarningsCompact` in `internal/command/format/diagnostic.go` of hashicorp/terraform.

use super::Diagnostic;
use crate::paste::Line;

const LAST_LINE: &str = "To see the full warning notes";

/// The warnings of the list that starts at `start`, and the index of the line after it.
pub(in crate::plan) fn read_compact(lines: &[Line], start: usize) -> Option<(Vec<Diagnostic>, usize)> {
    if lines[start].trimmed() != "Warnings:" {
        return None;
    }
    let is_of_list = |text: &str| text.is_empty() || text.starts_with("- ") || text.starts_with("on ");
    let end = (start + 1..lines.len()).find(|index| !is_of_list(lines[*index].trimmed()))?;
    let warning = |index: usize| {
        let title = lines[index].trimmed().strip_prefix("- ")?;
        let lines = vec![(index as u32 + 1, (*lines[index].text).into())];
        Some(Diagnostic { text: title.into(), title_length: title.len(), lines, ..Diagnostic::default() })
    };
    lines[end].trimmed().starts_with(LAST_LINE).then(|| ((start + 1..end).filter_map(warning).collect(), end + 1))
}
