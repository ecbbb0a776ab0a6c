//! Reads each error or warning once: who spoke, about which object, and what was said.
//!
//! Go programs wrap errors in each other, so one message can hold several. A webhook that is down is reported with
//! the words of a refused connection, and a user's value can spell any error at all. The readers therefore run from
//! the outermost form to the innermost, and the first that fits decides.

mod admission;
mod api_server;
mod attribution;
mod fields;
mod manifest_provider;
mod speaker;
mod statement;
mod terraform;

use std::ops::Range;

pub(crate) use attribution::{Clues, Concern};
pub(crate) use fields::{FieldError, FieldReason};
pub(crate) use speaker::Speaker;
pub(crate) use statement::*;

use crate::plan::{Address, Diagnostic, Operation};
use crate::provider::{Family, Identity};
use crate::value::{Guarded, pattern};

/// No real error is wrapped more often.
const MAX_WRAPPERS: usize = 50;

/// What Terraform and the providers say when a run is stopped from outside.
pub(crate) const INTERRUPTIONS: [&str; 3] = ["execution halted", "context canceled", "operation canceled"];

pub(crate) struct Failure<'a> {
    pub diagnostic: &'a Diagnostic,
    /// Of the resource that it names, or of the only one that the apply was still at work on.
    pub address: Option<&'a Address>,
    /// What the apply log shows was being done.
    pub operation: Option<&'a Operation>,
    /// `None` when nothing shows whose error it is.
    pub family: Option<Family>,
    pub concern: Concern,
    pub speaker: Speaker,
    /// What the message itself says of the object.
    pub object: Identity,
    pub statement: Statement,
    /// It visibly stops before its end.
    pub is_cut: bool,
    pub message: Message<'a>,
}

impl<'a> Failure<'a> {
    pub fn read(diagnostic: &'a Diagnostic, clues: &Clues<'a>) -> Self {
        let (address, operation) = clues.resource_of(diagnostic);
        let family = attribution::family(diagnostic, address, operation);
        let message = Message { diagnostic, text: without_patch(&diagnostic.text), family, values: Vec::new() };
        let readers =
            [terraform::read, speaker::read_chart, manifest_provider::read, admission::read, api_server::read];
        let (speaker, statement) =
            readers.into_iter().find_map(|read| read(&message)).unwrap_or((speaker::of(&message), Statement::Other));
        let is_cut = is_cut(message.text) || statement.field_errors().iter().any(|field| field.is_cut);
        let text = without_values(message.text, &statement);
        let values = statement.field_errors().iter().filter_map(|field| field.value_span.clone()).collect();
        let message = Message { text, values, ..message };
        Self {
            diagnostic,
            address,
            operation,
            family,
            concern: attribution::concern(&message, speaker, clues),
            speaker,
            object: api_server::object(&message),
            is_cut,
            statement,
            message,
        }
    }

    pub fn is_error(&self) -> bool {
        self.diagnostic.is_error
    }

    pub fn is_interruption(&self) -> bool {
        self.message.says_any(&INTERRUPTIONS)
    }

    pub fn resource_type(&self) -> &str {
        self.address.map_or(self.family.map_or("", Family::resource_type), |address| &address.resource_type)
    }

    /// Whether it was read in a known form, and not only recognised by its wording.
    pub fn is_structured(&self) -> bool {
        !matches!(self.statement, Statement::Other | Statement::AlreadyExists { is_exact: false })
    }

    /// Whether it only accompanies another error of the same resource, which has the cause.
    pub fn is_companion(&self) -> bool {
        manifest_provider::is_companion(self.diagnostic.title())
    }
}

/// The words of a diagnostic. Only the readers here and the matching of simple causes search them.
pub(crate) struct Message<'a> {
    diagnostic: &'a Diagnostic,
    text: &'a str,
    family: Option<Family>,
    /// Where `text` quotes the value of a refused field. Those words are the user's.
    values: Vec<Range<usize>>,
}

impl<'a> Message<'a> {
    /// Go programs have changed the case of their errors' first letter over the years, so a sentence may have either.
    pub fn says(&self, words: &str) -> bool {
        const MIN_SENTENCE: usize = 20;
        let is_own = |start: usize| !self.values.iter().any(|it| it.start <= start && start + words.len() <= it.end);
        let Some(first) = words.bytes().next().filter(|it| it.is_ascii_lowercase() && words.len() >= MIN_SENTENCE)
        else {
            return self.text.contains(words) && self.text.match_indices(words).any(|(at, _)| is_own(at));
        };
        let starts_rightly = |at: usize| at > 0 && self.text.as_bytes()[at - 1].eq_ignore_ascii_case(&first);
        self.text.match_indices(&words[1..]).any(|(at, _)| starts_rightly(at) && is_own(at - 1))
    }

    /// Unlike `says`, it also looks into the values of refused fields.
    pub fn says_or_quotes(&self, words: &str) -> bool {
        self.text.contains(words)
    }

    pub fn says_any(&self, wordings: &[&str]) -> bool {
        wordings.iter().any(|words| self.says(words))
    }

    /// Whether `words` is all that it says.
    pub fn is_only(&self, words: &str) -> bool {
        self.text.trim_end_matches('.') == words
    }

    /// Whether a list of errors has the same one twice in a row.
    pub fn repeats_an_item(&self) -> bool {
        let items: Vec<&str> = self.text.split("* ").skip(1).map(str::trim).collect();
        items.windows(2).any(|pair| pair[0] == pair[1])
    }

    /// What kubectl prints of a patch before the server's answer.
    pub fn sent_patch(&self) -> Option<Guarded> {
        let whole = &self.diagnostic.text;
        let length = whole.len() - without_patch(whole).len();
        (length > 0).then(|| self.excerpt(&whole[..length]))
    }

    pub fn title(&self) -> Guarded {
        self.excerpt(self.diagnostic.title())
    }

    pub fn detail(&self) -> Guarded {
        self.excerpt(self.diagnostic.detail())
    }

    /// Go wraps an error by putting words before it, so the last part is the first thing that went wrong.
    pub fn innermost(&self) -> Option<Guarded> {
        /// A shorter part or a single word, such as a code, means nothing without the one before it.
        const MIN_LENGTH: usize = 12;
        let afterword = pattern!(
            r" This is a bug in the provider|,? (?:status code: \d+, )?request id: |\. last error: %!s| Suggestion: "
        );
        let text = afterword.split(self.text).next()?;
        let says_something = |part: &str| part.len() >= MIN_LENGTH && part.contains(' ') && !part.starts_with("[]");
        let is_outside_quotes = |at: &usize| text[..*at].matches('"').count().is_multiple_of(2);
        let starts = text.rmatch_indices(": ").map(|(at, separator)| at + separator.len());
        let start = starts.take(MAX_WRAPPERS).filter(is_outside_quotes).find(|at| says_something(&text[*at..]))?;
        Some(self.excerpt(&text[start..]))
    }

    /// The first group of `pattern` that matched.
    pub fn capture(&self, pattern: &regex_lite::Regex) -> Option<Guarded> {
        Some(self.excerpt(pattern.captures(self.text)?.iter().skip(1).flatten().next()?.as_str()))
    }

    /// Where `part`, which must be a slice of the text, stands in it. `None` if it is empty.
    fn span(&self, part: &str) -> Option<Range<usize>> {
        let start = self.text.as_bytes().element_offset(part.as_bytes().first()?)?;
        Some(start..start + part.len())
    }

    fn excerpt(&self, part: &str) -> Guarded {
        self.diagnostic.excerpt(part)
    }

    fn is_from_other_provider(&self) -> bool {
        self.family == Some(Family::Other)
    }

    fn is_from_kubernetes_provider(&self) -> bool {
        self.family.is_some_and(|family| family != Family::Other)
    }
}

/// kubectl prints the user's whole object before the server's answer.
fn without_patch(text: &str) -> &str {
    let patch = text
        .find("error when applying patch:")
        .and_then(|start| pattern!(r#" for: "[^"]*": (?:error when patching "[^"]*": )?"#).find_at(text, start));
    patch.map_or(text, |found| &text[found.end()..])
}

/// The two sides of an inconsistency can be whole manifests, whose words are no part of the error.
fn without_values<'t>(text: &'t str, statement: &Statement) -> &'t str {
    let first_string = text.find("cty.StringVal(").filter(|_| matches!(statement, Statement::Inconsistent(_)));
    &text[..first_string.unwrap_or(text.len())]
}

fn is_cut(text: &str) -> bool {
    // A trace, a parser's excerpt, a diff and a command's output end anywhere.
    if ["panic: ", "bigger context ...", ". Output:", "-exec): ", " @@ -"].iter().any(|words| text.contains(words)) {
        return false;
    }
    // A parser's error names the bracket that it wanted or met. A rollout's progress ends in dots of its own, and the
    // prefix of Kubernetes' own users in a colon.
    let text = pattern!(r#"expected [{\[]$|"\$*[{\[]"|'[{\[]'|(?:available|updated|termination)\.\.\.$|with system:$"#)
        .replace_all(text, "");
    let opened = text.matches(['{', '[']).count();
    text.ends_with([':', ',', '…']) || text.ends_with("...") || opened > text.matches(['}', ']']).count()
}
