//! Which Terraform and provider versions are in use, as far as the paste and the user say.

use std::collections::BTreeMap;

use crate::value::{VersionRange, pattern};

const TERRAFORM: &str = "terraform";

#[derive(Clone, Debug, Default)]
struct Known {
    given: Option<VersionRange>,
    /// Spans all versions that the paste names, since it may hold several runs.
    installed: Option<VersionRange>,
    constraint: Option<VersionRange>,
    owner: Option<String>,
}

impl Known {
    fn source(&self, name: &str) -> String {
        self.owner.as_ref().map_or(name.to_owned(), |owner| format!("{owner}/{name}"))
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Versions {
    known: BTreeMap<String, Known>,
    pub is_opentofu: bool,
    /// The provider whose lock file or `required_providers` entry is being read, and whether it is the lock file.
    open_entry: Option<(String, bool)>,
}

impl Versions {
    pub fn provider(&self, name: &str) -> VersionRange {
        let known = self.known.get(name);
        known.and_then(|known| known.given.or(known.installed).or(known.constraint)).unwrap_or(VersionRange::ANY)
    }

    pub fn terraform(&self) -> VersionRange {
        self.provider(TERRAFORM)
    }

    pub fn was_given(&self, name: &str) -> bool {
        self.known.get(name).is_some_and(|known| known.given.is_some())
    }

    /// The registry namespace, which tells forks apart.
    pub fn owner(&self, provider: &str) -> Option<&str> {
        self.known.get(provider)?.owner.as_deref()
    }

    pub fn program(&self) -> &'static str {
        if self.is_opentofu { "tofu" } else { TERRAFORM }
    }

    /// Each known version as `([OWNER/]NAME, range)`, Terraform's under its own name.
    pub fn all(&self) -> impl Iterator<Item = (String, VersionRange)> {
        let named = self.known.iter().map(|(name, known)| (known.source(name), self.provider(name)));
        named.filter(|(_, range)| *range != VersionRange::ANY)
    }

    /// What the paste itself says, as `([OWNER/]NAME, range)`. A provider may be named with no version.
    pub(super) fn in_paste(&self) -> impl Iterator<Item = (String, VersionRange)> {
        let range = |known: &Known| known.installed.or(known.constraint).unwrap_or(VersionRange::ANY);
        self.known.iter().map(move |(name, known)| (known.source(name), range(known)))
    }

    /// Only lines beside a JSON plan can say that.
    pub(super) fn has_installed_provider(&self) -> bool {
        self.known.iter().any(|(name, known)| name != TERRAFORM && known.installed.is_some())
    }

    /// The entry for `[HOST/][OWNER/]NAME`.
    fn entry(&mut self, source: &str) -> &mut Known {
        let source = source.to_ascii_lowercase();
        let mut parts = source.rsplit('/');
        let known = self.known.entry(parts.next().unwrap_or_default().to_owned()).or_default();
        known.owner = parts.next().map(str::to_owned).or(known.owner.take());
        known
    }

    /// What the user says outranks the paste.
    pub fn give(&mut self, source: &str, range: VersionRange) {
        self.entry(source).given = Some(range);
    }

    pub(super) fn note_source(&mut self, source: &str) {
        self.is_opentofu |= source.contains("opentofu");
        if !source.contains("builtin") {
            self.entry(source);
        }
    }

    pub(super) fn note_installed(&mut self, source: &str, version: &str) {
        if let Some(range) = VersionRange::parse(version) {
            let known = self.entry(source);
            known.installed = Some(known.installed.map_or(range, |other| other.span(range)));
        }
    }

    pub(super) fn note_constraint(&mut self, source: &str, constraint: &str) {
        if let Some(range) = VersionRange::parse(constraint) {
            let known = self.entry(source);
            known.constraint =
                Some(known.constraint.map_or(range, |other| other.intersect(range).unwrap_or(other.span(range))));
        }
    }

    pub(super) fn note_terraform(&mut self, version: &str) {
        self.note_installed(TERRAFORM, version);
    }

    /// Reads `init` and `version` output, a lock file, `required_providers`, and the lines of a bug report.
    pub(super) fn scan(&mut self, line: &str) {
        self.is_opentofu |= line.starts_with("OpenTofu ");
        if line.starts_with("An execution plan has been generated") {
            // Later releases open a plan with other words.
            self.note_constraint(TERRAFORM, "< 0.15.0");
        }
        if line.len() > 300 {
            return;
        }
        if line.starts_with("provider \"") {
            let source = line.split('"').nth(1).filter(|source| source.contains('/'));
            self.open_entry = source.map(|source| (source.to_owned(), true));
        } else if line.contains("source")
            && let Some(found) = pattern!(r#"\bsource\s*=\s*"((?:[\w-]+\.[\w.]+/)?[\w-]+/[\w-]+)""#).captures(line)
        {
            self.open_entry = Some((found[1].to_owned(), false));
        }
        if let Some((source, locked)) = self.open_entry.clone() {
            match pattern!(r#"\bversion\s*=\s*"([^"]+)""#).captures(line) {
                Some(found) if locked => self.note_installed(&source, &found[1]),
                Some(found) => self.note_constraint(&source, &found[1]),
                None => {}
            }
            self.open_entry.take_if(|_| line.contains('}'));
        }
        if !["erraform", "Tofu", "rovider", "- Install", "- Using", "- Finding"].iter().any(|hint| line.contains(hint))
        {
            return;
        }
        let installed = pattern!(concat!(
            r"^(?:- (?:Installing|Installed|Using(?: previously-installed)?)|\+ provider) ?\.?([\w./-]+) v(\d\S*\d)",
            r#"|^- Downloading plugin for provider "\w+" \(([\w/-]+)\) (\d\S*\d)"#,
            r"|(?i)^(\w+) provider version:? v?(\d+\.\d+\.\d+)"
        ));
        if let Some(found) = installed.captures(line) {
            let mut groups = found.iter().skip(1).flatten().map(|group| group.as_str());
            self.note_installed(groups.next().unwrap_or_default(), groups.next().unwrap_or_default());
        } else if let Some(found) = pattern!(r#"^- Finding (\S+) versions matching "([^"]+)""#).captures(line) {
            self.note_constraint(&found[1], &found[2]);
        } else if let Some(found) =
            pattern!(r"^(?:Terraform|OpenTofu) (?:v|[Vv]ersion:? v?)(\d+\.\d+\.\d+)").captures(line)
        {
            self.note_terraform(&found[1]);
        }
    }
}
