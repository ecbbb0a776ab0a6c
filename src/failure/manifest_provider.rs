//! What `kubernetes_manifest` says when it cannot fit a manifest to the cluster's schema.
//!
//! Source: `manifest/provider/plan.go` and `manifest/morph/morph.go` in hashicorp/terraform-provider-kubernetes.

use std::collections::BTreeSet;

use super::{FieldError, FieldReason, Message, Shapes, Speaker, Statement};
use crate::value::{MAX_DEPTH, Path, Step, hcl, pattern};

/// The type of a pod template has about 3,000 tokens.
const MAX_TYPE_TOKENS: usize = 20_000;

/// Titles that only accompany the error that has the cause.
const COMPANIONS: [&str; 8] = [
    "<nil>",
    "String value doesn't parse as",
    "Failed to get namespacing requirement",
    "Kubernetes API Error:",
    "Manifest configuration incompatible",
    "Failed to transform",
    "API response status:",
    "Failed to morph",
];

/// Wording that no other provider has.
pub(super) const SIGNS: [&str; 16] = [
    "cannot convert payload from",
    "...at attribute: ",
    "Unable to find schema type",
    "Failed to morph",
    "Failed to update proposed state from prior state",
    "can't use tftypes.Object[",
    "attribute key is not allowed in manifest",
    "[computed_fields]",
    "associated OpenAPI schema",
    "x-kubernetes-preserve-unknown-field",
    "API response status:",
    "did not recognize GroupVersionKind",
    "cannot select exact GV",
    "There was a field manager conflict",
    "Cannot create resource that already exists",
    ".object.",
];

pub(super) fn is_companion(title: &str) -> bool {
    // For a cause without a field, the provider prints an error without a title.
    title.is_empty() || COMPANIONS.iter().any(|start| title.starts_with(start))
}

pub(super) fn read(message: &Message) -> Option<(Speaker, Statement)> {
    if message.is_from_other_provider() {
        return None;
    }
    let readers = [field_not_in_schema, wrong_type, shape_mismatch, argument, warning];
    Some((Speaker::Provider, readers.into_iter().find_map(|read| read(message))?))
}

fn field_not_in_schema(message: &Message) -> Option<Statement> {
    if message.says("type is nil") {
        return Some(Statement::LostField { path: typed_path(message.text)?, is_fatal: true });
    }
    let path = attribute(message).filter(|_| message.says("Unable to find schema type"))?;
    // The path starts with `object` when the field is in the configuration, and without it when it is in the state.
    Some(match path.under("object") {
        Some(path) => Statement::Invalid(vec![FieldError::of_client(path, FieldReason::UnknownField, "".into())]),
        None => Statement::LostField { path, is_fatal: false },
    })
}

fn wrong_type(message: &Message) -> Option<Statement> {
    // The refresh converts the live object, which still has the type that it was stored with.
    if message.says("ReadResource") && message.says("cannot convert payload from") {
        return Some(Statement::RetypedField(typed_path(message.text)?));
    }
    let reason = message.capture(pattern!(r"(Cannot transform \w+ value into (?:type )?\S+)"));
    let reason = reason.or_else(|| {
        message.capture(pattern!(r#"(Value incompatible with expected type|parsing "[^"]*": invalid syntax)"#))
    })?;
    let path = attribute(message)?;
    // As for a field that is not in the schema, only a path in the configuration starts with `object`.
    if path.first_key() != Some("object") && message.says("...at attribute") {
        return Some(Statement::RetypedField(path));
    }
    let path = path.under("object").unwrap_or(path);
    Some(Statement::Invalid(vec![FieldError::of_client(path, FieldReason::WrongType, reason)]))
}

fn shape_mismatch(message: &Message) -> Option<Statement> {
    const LIST: &str = "tftypes.List[";
    const WORDINGS: [&str; 4] = [
        "wrong final value type",
        "can't use tftypes",
        "Failed to update proposed state from prior state",
        "incorrect object attributes",
    ];
    if !message.says_any(&WORDINGS) || message.says("panic: ") {
        return None;
    }
    let types = message.text.split_once("can't use ").and_then(|(_, types)| types.split_once(" as "));
    // Only a schema makes a list of a stored value. Without one it is a tuple.
    let is_typed_list = types.is_some_and(|(stored, written)| stored.contains(LIST) && written.starts_with(LIST));
    if is_typed_list && message.says("from prior state") {
        return Some(Statement::RetypedField(typed_path(message.text)?));
    }
    // A type that was cut off would seem to lack keys.
    let is_whole = |text: &str| text.contains("tftypes.") && text.matches('[').count() <= text.matches(']').count();
    let keys = types.filter(|(_, written)| is_whole(written));
    let maps = |text: &str| text.matches("tftypes.Map[").count();
    let is_written_as_map = keys.is_some_and(|(live, written)| maps(written) > maps(live));
    let keys = keys.map(|(live, written)| (paths_in_type(live), paths_in_type(written)));
    Some(Statement::ShapeMismatch(Shapes {
        node: typed_path(message.text).unwrap_or_default(),
        keys,
        is_written_as_map,
    }))
}

fn argument(message: &Message) -> Option<Statement> {
    if let Some(key) = message.capture(pattern!(r"'(\w+)' attribute key is not allowed")) {
        return Some(Statement::ForbiddenKey(Path::parse(&key)));
    }
    // At apply the provider spells it "filed".
    let entry = message.capture(pattern!(r"\[computed_fields\] cannot parse fi(?:eld|led) path element: (\S+)"))?;
    Some(Statement::UnreadableComputedField(entry))
}

fn warning(message: &Message) -> Option<Statement> {
    if message.says("does not have an associated OpenAPI schema") {
        return Some(Statement::NoSchemaWarning);
    }
    let is_schemaless = message.says("is an x-kubernetes-preserve-unknown-field");
    is_schemaless.then(|| Statement::SchemalessWarning(typed_path(message.text).unwrap_or_default()))
}

/// The path after `attribute:`.
fn attribute(message: &Message) -> Option<Path> {
    Some(Path::parse(&message.capture(pattern!(r#"(?:for|at) attribute:? ((?:[^\s"]|"[^"]*")+)"#))?))
}

/// The last `AttributeName("a").ElementKeyInt(0)` chain.
fn typed_path(text: &str) -> Option<Path> {
    let chains = pattern!(r#"(?:\.?(?:AttributeName|ElementKeyString|ElementKeyInt)\([^)]*\))+"#).find_iter(text);
    let step = |inside: &str| match hcl::unquote(inside) {
        Some((key, _)) => Step::Key(key.into()),
        None => inside.split(')').next().and_then(|index| index.parse().ok()).map_or(Step::any(), Step::Index),
    };
    Some(chains.last()?.as_str().split('(').skip(1).map(step).collect())
}

/// The path of each attribute in a type such as `tftypes.Object["a":tftypes.Tuple[tftypes.String]]`.
fn paths_in_type(text: &str) -> BTreeSet<Path> {
    let mut paths = BTreeSet::new();
    // An object whose first key has not come yet ends in `Step::any()`.
    let mut open = Path::default();
    for token in pattern!(r#""([^"]*)": ?|tftypes\.\w+\[?|[\],]"#).captures_iter(text).take(MAX_TYPE_TOKENS) {
        let next_sibling = match (token.get(1), open.last()) {
            (Some(key), Some(_)) => Some(Step::Key(key.as_str().into())),
            (None, Some(Step::Index(index))) if &token[0] == "," => Some(Step::Index(index + 1)),
            _ => None,
        };
        if let Some(step) = next_sibling {
            open.pop();
            open.push(step);
        } else if &token[0] == "]" {
            open.pop();
        } else if token[0].ends_with('[') && open.len() < MAX_DEPTH {
            open.push(if &token[0] == "tftypes.Object[" { Step::any() } else { Step::Index(0) });
        }
        if open.last().is_some_and(|last| *last != Step::any()) {
            paths.insert(open.clone());
        }
    }
    paths
}
