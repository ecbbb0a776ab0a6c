//! Explains why Terraform replaces a Kubernetes resource, shows the same diff for ever, or fails.
//!
//! ```
//! let plan = "  # helm_release.db will be destroyed\n  - resource \"helm_release\" \"db\" {\n    }";
//! let report = whyplan::Analyzer::new().analyze(plan, &whyplan::Options::default())?;
//! assert_eq!(report.worst_severity(), Some(whyplan::Severity::Danger));
//! # Ok::<(), whyplan::Error>(())
//! ```

mod analysis;
mod diff;
mod error;
mod failure;
mod finding;
mod object;
mod paste;
mod plan;
mod provider;
mod report;
mod rules;
mod schema;
mod secret;
mod share;
mod value;
#[cfg(any(target_arch = "wasm32", test))]
mod web;

use std::borrow::Cow;

pub use error::Error;
pub use report::{Report, Severity};

/// The most that one plan or one CRD file may hold.
pub const MAX_INPUT_BYTES: usize = 128_000_000;

/// Holds the loaded CRDs, and turns a paste into a [`Report`]. It does no I/O.
#[derive(Clone, Default)]
pub struct Analyzer {
    catalog: schema::Catalog,
    /// A link or shared file that was given as CRDs. It is opened when there is no paste.
    among_crds: Option<share::Shared>,
}

/// A link, and what its recipient will see differently.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    pub url: String,
    /// Sentences for the sender. Empty when the link gives the sender's findings.
    pub differences: Vec<String>,
}

/// What a paste turned out to be.
pub(crate) enum Pasted<T> {
    Own(T),
    Shared(share::Shared),
}

/// What the user knows beyond the paste.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Options {
    /// Each as `[OWNER/]NAME=VERSION`.
    pub providers: Vec<String>,
    /// The version of Terraform or OpenTofu.
    pub terraform: Option<String>,
    pub show_secrets: bool,
    /// The addresses of the resources whose diff comes back after every apply. `*` stands for all.
    pub recurring: Vec<String>,
    /// `.tf` files and the lock file.
    pub(crate) configuration: Vec<paste::TextFile>,
}

impl Options {
    /// Adds a `.tf` file or the lock file. `path` has `/` between its folders, and evidence and fixes name it.
    ///
    /// Returns the folders of the local modules that the file calls, whose `.tf` files are to be added too.
    pub fn add_configuration(&mut self, path: &str, text: &str) -> Vec<String> {
        let file = paste::TextFile { name: path.into(), text: text.into() };
        let modules = plan::local_modules(&file);
        self.configuration.push(file);
        modules
    }
}

impl Analyzer {
    pub fn new() -> Self {
        Self::default()
    }

    /// Loads the CRDs and live objects in a YAML or JSON text, a link or a shared file. What cannot be read becomes a note in later
    /// reports.
    pub fn add_crds(&mut self, name: &str, text: &str) {
        if let Some(excess) = analysis::excess(text) {
            return self.catalog.notes.push(format!("`{name}` was skipped: it {excess}."));
        }
        let link = || {
            (!text.contains("CustomResourceDefinition") && !plan::LiveObject::may_be_in(text))
                .then(|| share::Shared::from_link_in(text))?
        };
        match share::Shared::from_file(text).or_else(link) {
            Some(Ok(shared)) => self.among_crds.insert(shared).add_crds_to(&mut self.catalog),
            Some(Err(error)) => self.catalog.notes.push(format!("`{name}` was skipped. {error}")),
            None => self.catalog.add(name, text),
        }
    }

    /// Explains a plan or an error, or what a link or shared file holds. With an empty paste, it lists the risky
    /// fields of the CRDs.
    pub fn analyze(&self, paste: &str, options: &Options) -> Result<Report, Error> {
        self.with_input(paste, options, analysis::analyze)
    }

    /// The planned objects of a JSON plan as YAML, for `kubectl apply --server-side --dry-run=server -f -`. Its first
    /// comments name those that are left out.
    pub fn manifests(&self, paste: &str, options: &Options) -> Result<String, Error> {
        analysis::manifests::write(paste, options)
    }

    /// A link that opens this input on the page at `base_url`. It holds only what the explanation needs.
    pub fn share(&self, paste: &str, options: &Options, base_url: &str) -> Result<Link, Error> {
        let by_default =
            |catalog: &_, paste: &_, options: &_| share::prepare(catalog, paste, options, &share::Scope::default());
        let share::Prepared { shared, differences, .. } = self.with_input(paste, options, by_default)?;
        let page = base_url.split('#').next().unwrap_or_default();
        Ok(Link { url: format!("{page}#{}", shared.to_fragment()), differences })
    }

    /// The `url` of [`Analyzer::share`].
    pub fn share_link(&self, paste: &str, options: &Options, base_url: &str) -> Result<String, Error> {
        Ok(self.share(paste, options, base_url)?.url)
    }

    fn with_input<T>(
        &self,
        paste: &str,
        options: &Options,
        work: impl Fn(&schema::Catalog, &str, &Options) -> Result<T, Error>,
    ) -> Result<T, Error> {
        match self.sort_out(paste, || work(&self.catalog, paste, options))? {
            Pasted::Own(result) => Ok(result),
            Pasted::Shared(shared) => {
                let mut catalog = self.catalog.clone();
                if self.among_crds.as_ref() != Some(&shared) {
                    shared.add_crds_to(&mut catalog);
                }
                work(&catalog, &shared.plan, &shared.options(options))
            }
        }
    }

    /// A link counts only where `work` finds nothing else to explain, so that none can hide the user's own report.
    pub(crate) fn sort_out<T>(&self, paste: &str, work: impl FnOnce() -> Result<T, Error>) -> Result<Pasted<T>, Error> {
        let beside = || self.among_crds.clone().filter(|_| paste.trim().is_empty()).map(Ok);
        let shared = match share::Shared::from_file(paste).or_else(beside) {
            Some(shared) => shared,
            None => match work() {
                Ok(result) => return Ok(Pasted::Own(result)),
                Err(refusal) => share::Shared::from_link_in(paste).unwrap_or(Err(refusal)),
            },
        };
        shared.map(Pasted::Shared)
    }
}

/// The text of a file: UTF-8, or UTF-16 with a byte order mark, as PowerShell saves it.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    // encoding_rs does this too, but its tables of other encodings would add a sixth to the page.
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).into()
    };
    match bytes {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        // Validating is several times faster than the lossy conversion.
        [0xef, 0xbb, 0xbf, rest @ ..] | rest => {
            str::from_utf8(rest).map_or_else(|_| String::from_utf8_lossy(rest), Cow::from)
        }
    }
}

/// The page of a rule, as Markdown.
pub fn explain(rule: &str) -> Option<&'static str> {
    rules::PAGES.iter().find(|(id, _)| *id == rule).map(|(_, page)| *page)
}

/// Opens a link or a shared file, and returns both written anew.
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub fn reopen(text: &str) -> Result<[String; 2], Error> {
    let shared = share::Shared::from_file(text).unwrap_or_else(|| share::Shared::from_fragment(text))?;
    Ok([shared.to_fragment(), shared.to_file()])
}
