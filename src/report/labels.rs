//! The short wordings that the text and Markdown reports share.

use super::{Attribution, Evidence, Member, ReportedDifference, RiskyField, Severity};
use crate::diff::passages::Sign;
use crate::finding::Confidence;
use crate::schema::Mark;

pub(crate) const ALL_STATEMENTS: &str = "All `moved`, `import` and `removed` blocks of these fixes, for one file";

impl Severity {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Danger => "danger",
        }
    }
}

impl Confidence {
    pub fn name(self) -> &'static str {
        match self {
            Self::Possible => "possible",
            Self::Likely => "likely",
            Self::Certain => "certain",
        }
    }
}

impl Mark {
    pub fn name(self) -> &'static str {
        match self {
            Self::Schemaless => "schemaless",
            Self::Immutable => "immutable",
            Self::Atomic => "atomic",
        }
    }
}

impl Attribution {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Edit => "your edit",
            Self::Default => "the provider's default",
            Self::Undetermined => "differs from the state",
            Self::Deferred => "not known until apply",
            Self::LiveChange => "undoes a change in the cluster",
            Self::Rewrite => "rewritten by the server",
        }
    }
}

impl ReportedDifference {
    /// The edit of a multi-line string, in the form of a diff. Empty for any other.
    pub fn diff_lines(&self) -> Vec<String> {
        let is_multi_line = self.rows.first().is_some_and(|row| row.line > 0);
        self.rows.iter().filter(|_| is_multi_line).map(|row| format!("{} {}", row.sign.symbol(), row.text())).collect()
    }

    pub fn describe(&self) -> String {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) => format!("{before} → {after}"),
            (None, Some(after)) => format!("added {after}"),
            (Some(before), None) => format!("removed {before}"),
            (None, None) => "changed".into(),
        }
    }
}

impl RiskyField {
    pub fn describe(&self) -> String {
        let marks: Vec<&str> = self.marks.iter().map(|mark| mark.name()).collect();
        format!("{}: {}", if self.path.is_empty() { "(root)" } else { &self.path }, marks.join(", "))
    }
}

impl Sign {
    pub fn symbol(self) -> char {
        match self {
            Self::Kept | Self::Gap => ' ',
            Self::Removed => '-',
            Self::Added => '+',
        }
    }
}

impl Evidence {
    pub fn file_name(&self) -> &str {
        self.file.as_deref().unwrap_or("plan")
    }
}

impl Member {
    pub fn name(&self) -> String {
        let address = crate::finding::with_short_keys(self.address.as_deref().unwrap_or("unnamed resource"));
        place(&self.unit, self.run, &self.deposed).map_or(address.to_string(), |place| format!("{address} ({place})"))
    }
}

/// What tells a resource apart from others of the same address, such as "in prod, run 2".
pub(crate) fn place(unit: &Option<String>, run: Option<usize>, deposed: &Option<String>) -> Option<String> {
    let parts = [
        deposed.as_ref().map(|key| format!("deposed object {key}")),
        unit.as_ref().map(|unit| format!("in {unit}")),
        run.map(|run| format!("run {run}")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
