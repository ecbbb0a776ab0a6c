//! The fields of a rejection. Each is `PATH: REASON`, then for some reasons `: VALUE`, then `: MESSAGE`.
//!
//! The value is the user's, so it is passed over before anything is looked for in the message.
//!
//! Source: `pkg/util/validation/field/errors.go` in kubernetes/apimachinery.

use std::ops::Range;

use super::{Message, Statement};
use crate::value::{Guarded, Path, hcl, pattern};

/// One error can name very many fields; this many are read.
const MAX_FIELDS: usize = 20;

/// How the server's own validation says that a field may not change.
const IMMUTABLE: [&str; 8] = [
    "field is immutable",
    "is immutable after creation",
    "may not change once set",
    "may not be changed in an update",
    "pod updates may not change fields",
    "cannot change roleRef",
    "field can not be less than",
    "updates to statefulset spec for fields other than",
];

/// How the authors of CRDs tend to say it.
const SOUNDS_IMMUTABLE: [&str; 6] =
    ["immutable", "cannot be changed", "cannot change", "can't be changed", "may not be changed", "cannot be modified"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FieldReason {
    Immutable,
    /// A rule's own message reads as if the field may not change.
    SoundsImmutable,
    Unsupported,
    TooLong,
    UnknownField,
    WrongType,
    /// Any other fault of the value, which `whole` words.
    Invalid,
}

pub(crate) struct FieldError {
    /// Empty for the object as a whole.
    pub path: Path,
    pub reason: FieldReason,
    /// Without its quotes.
    pub value: Option<Guarded>,
    /// Where the message has the value.
    pub(super) value_span: Option<Range<usize>>,
    /// What follows the value.
    pub message: Guarded,
    /// The reason, the value and the message as printed.
    pub whole: Guarded,
    /// Its message is missing, or may go on past the end of the paste.
    pub is_cut: bool,
    /// The provider or Helm refused it by the server's schema, before sending it.
    pub is_from_client: bool,
}

impl FieldError {
    pub(super) fn of_client(path: Path, reason: FieldReason, message: Guarded) -> Self {
        let whole = message.clone();
        Self { path, reason, value: None, value_span: None, whole, message, is_cut: false, is_from_client: true }
    }

    pub fn is_about_immutability(&self) -> bool {
        matches!(self.reason, FieldReason::Immutable | FieldReason::SoundsImmutable)
    }

    /// The members of the enum, for an unsupported value.
    pub fn supported_values(&self) -> Vec<Guarded> {
        let quoted = |index: usize| self.message.derive(|text| text.split('"').nth(2 * index + 1).map(str::to_owned));
        (0..).map_while(quoted).collect()
    }
}

pub(super) fn read(message: &Message) -> Option<Statement> {
    let mut fields = from_server(message);
    // Any provider that applies on the server passes those words on.
    let may_be_kubernetes = !message.is_from_other_provider() || message.says("failed to create typed patch object");
    if fields.is_empty() && may_be_kubernetes {
        fields = from_client(message);
    }
    (!fields.is_empty()).then_some(Statement::Invalid(fields))
}

fn from_server(message: &Message) -> Vec<FieldError> {
    let Some(header) = pattern!(r#"\b[A-Z][\w.-]* "[^"]*" is invalid: ?"#).find(message.text) else {
        return without_header(message);
    };
    let list = &message.text[header.end()..];
    let is_bracketed = list.starts_with('[') && !list.starts_with("[]");
    let list = if is_bracketed { list[1..].rsplit_once(']').map_or(&list[1..], |(inside, _)| inside) } else { list };
    let mut fields = field_list(message, list);
    if fields.is_empty() && message.is_from_kubernetes_provider() && !list.starts_with("<nil>") {
        fields.push(field_error(message, "", "Invalid", list));
    }
    fields
}

/// `kubernetes_manifest` repeats each field as an error of its own, and people paste single fields.
fn without_header(message: &Message) -> Vec<FieldError> {
    let title = message.diagnostic.title();
    let start = if message.is_from_kubernetes_provider() && !title.contains(' ') {
        Some(0)
    } else {
        let field = pattern!(r"(?:^| )((?:spec|metadata)[.\[:]\S*) (?:Invalid|Unsupported|Required|Forbidden)");
        // Not every kind keeps its fields under `spec`.
        let indexed =
            || pattern!(r"(?:^| )([a-z]\w*\[\d+\]\S*:) (?:Invalid|Unsupported|Required) value").captures(message.text);
        let found = field.captures(message.text).or_else(indexed).filter(|_| !message.is_from_other_provider());
        found.and_then(|found| Some(found.get(1)?.start()))
    };
    start.map_or(Vec::new(), |start| field_list(message, &message.text[start..]))
}

fn field_list(message: &Message, list: &str) -> Vec<FieldError> {
    let start = pattern!(concat!(
        r"(?:^|, |\* )(<nil>|[a-z\[][^ ]*?|):? ",
        r"((?:Invalid|Unsupported|Required|Duplicate) value|Forbidden|Too (?:long|many|short|few)|Not found)(?::|,|$)"
    ));
    let mut fields = Vec::new();
    let mut found = start.captures(list);
    while let Some(this) = found.filter(|_| fields.len() < MAX_FIELDS) {
        let Some(reason) = this.get(2) else { break };
        let value_end = reason.end() + value_length(reason.as_str(), &list[reason.end()..]);
        found = start.captures_at(list, value_end);
        let end = found.as_ref().and_then(|next| next.get(0)).map_or(list.len(), |next| next.start());
        // The server adds this when it skipped the CEL rules of an object that was invalid already.
        if !list[value_end..end].contains("some validation rules were not checked") {
            fields.push(field_error(message, &this[1], reason.as_str(), &list[reason.start()..end]));
        }
    }
    fields
}

/// The length of the `: VALUE` at the start of `rest`, or 0 if there is none.
fn value_length(reason: &str, rest: &str) -> usize {
    let has_value = !["Required value", "Forbidden", "Too long", "Too short"].contains(&reason);
    let starts_value = pattern!(r#"^: (?:[\w.*&-]*["{\[(]|-?\d|(?:true|false|null|<nil>)(?:[:,]|$))"#);
    if !has_value || !starts_value.is_match(rest) {
        return 0;
    }
    let (mut depth, mut position) = (0usize, ": ".len());
    while let Some(next) = rest[position..].chars().next() {
        match next {
            '"' => position = hcl::unquote(&rest[position..]).map_or(rest.len(), |(_, after)| rest.len() - after.len()),
            ':' | ',' if depth == 0 => break,
            _ => position += next.len_utf8(),
        }
        depth = (depth + usize::from("{[(".contains(next))).saturating_sub(usize::from("}])".contains(next)));
    }
    position
}

/// `whole` starts with `reason`, unless the error has no fields at all.
fn field_error(message: &Message, path: &str, reason: &str, whole: &str) -> FieldError {
    let rest = whole.strip_prefix(reason).unwrap_or(whole);
    let (value, said) = rest.split_at(value_length(reason, rest));
    let (value, said) = (value.trim_start_matches(": "), said.trim_start_matches(": "));
    let unquoted = |text: &str| Some(hcl::unquote(text).map_or(text.to_owned(), |(content, _)| content));
    let classified = classify(reason, said);
    // The words that would make it a forbidden change come last.
    let may_turn_out_immutable =
        classified == FieldReason::Invalid && (reason.starts_with("Invalid") || reason == "Forbidden");
    let ends_paste = message.diagnostic.may_be_cut && message.text.ends_with(whole);
    FieldError {
        // A password can end up as a key.
        path: field_path(message.excerpt(path).shown()),
        reason: classified,
        value: (!value.is_empty()).then(|| message.excerpt(value).derive(unquoted)).flatten(),
        value_span: message.span(value),
        message: message.excerpt(said),
        whole: message.excerpt(whole),
        is_cut: may_turn_out_immutable && (said.is_empty() || ends_paste),
        is_from_client: false,
    }
}

fn field_path(printed: &str) -> Path {
    // An Ingress is refused with this path, in which the key has dots of its own.
    match printed.strip_prefix("annotations.") {
        Some(key) => Path::parse("metadata.annotations").child(key),
        None => Path::parse(printed.trim_start_matches("<nil>").trim_start_matches("[]")),
    }
}

fn classify(reason: &str, said: &str) -> FieldReason {
    // A message may quote a pattern or a value.
    let own_words = pattern!(r#"'[^' ]*'|"[^"]*""#).replace_all(said, "");
    let is_storage_class = pattern!(r"^updates to \w+ (?:is|are) forbidden").is_match(said);
    match reason {
        "Unsupported value" => FieldReason::Unsupported,
        "Too long" => FieldReason::TooLong,
        _ if is_storage_class || IMMUTABLE.iter().any(|words| own_words.contains(words)) => FieldReason::Immutable,
        _ if SOUNDS_IMMUTABLE.iter().any(|words| own_words.to_lowercase().contains(words)) => {
            FieldReason::SoundsImmutable
        }
        _ => FieldReason::Invalid,
    }
}

/// kubectl's and Helm's validation, strict decoding, and the conversion for server-side apply.
fn from_client(message: &Message) -> Vec<FieldError> {
    let forms = pattern!(concat!(
        r#"ValidationError\(\w+\.?(?<holder>[^)]*)\): (?:unknown field "(?<name>[^"]+)""#,
        r"|(?<fault>invalid type[^,]*, expected \S+|missing required field \S+))",
        r"|failed to create typed patch object[^:]*(?:: errors)?: +\.(?<typed>\S+): (?<expected>expected [^,]+)",
        r"|\.(?<undeclared>\S+): field not declared in schema",
        r#"|unknown field \\?"(?<strict>[^"\\]+)"#
    ));
    // Go's own JSON decoder says "unknown field" too.
    let is_kubernetes = message.is_from_kubernetes_provider() || message.says("strict decoding error");
    let field = |found: regex_lite::Captures| {
        let group = |name: &str| found.name(name).map(|it| it.as_str());
        let path = Path::parse(["holder", "typed", "undeclared", "strict"].into_iter().find_map(group)?);
        if let Some(fault) = group("fault").or(group("expected")) {
            let reason = if fault.starts_with("missing") { FieldReason::Invalid } else { FieldReason::WrongType };
            return Some(FieldError::of_client(path, reason, message.excerpt(fault)));
        }
        let path = group("name").map_or(path.clone(), |name| path.child(name));
        (is_kubernetes || group("strict").is_none())
            .then(|| FieldError::of_client(path, FieldReason::UnknownField, "".into()))
    };
    forms.captures_iter(message.text).take(MAX_FIELDS).filter_map(field).collect()
}
