//! Client-side apply copies the whole manifest into an annotation, and annotations have a limit.
//!
//! Source: `TotalAnnotationSizeLimitB` in `pkg/api/validation` of kubernetes/apimachinery.

use crate::rules::prelude::*;
use crate::value::Text;

const MAX_ANNOTATION_BYTES: usize = 256 * 1024;

pub(super) fn for_annotation(object: &Object) -> Option<Finding> {
    let may_copy = object.family == Family::Kubectl && object.applies_on_server() != Some(true);
    let is_too_large = |side: &Value| least_json_length(side) > MAX_ANNOTATION_BYTES;
    if !may_copy || !object.change.writes() || !is_too_large(object.desired) {
        return None;
    }
    // What the server took at that size was applied on the server.
    if object.applies_on_server().is_none() && is_too_large(object.stored) {
        return None;
    }
    let summary =
        format!("The server will reject {RESOURCE}, because its copy in an annotation is over the limit of 256 KiB.");
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.blame([Path::parse("metadata.annotations")]);
    finding.cite_action(object, "too large");
    if object.applies_on_server().is_none() {
        finding.undecided("The plan hides `server_side_apply`. If that is set, there is no such copy.");
    }
    let edit = Edit::set_argument(object.address(), "server_side_apply", "true");
    finding.fix("server-side-apply", "Apply it on the server, which needs no such copy", [edit]);
    Some(finding)
}

/// Escapes, and the layout of a document within a string, only add to it.
fn least_json_length(value: &Value) -> usize {
    const QUOTES_COLON_AND_COMMA: usize = 4;
    let of_entry = |(key, child): &(Text, Value)| key.len() + QUOTES_COLON_AND_COMMA + least_json_length(child);
    let of_scalar = value.as_str().map(|text| text.len() + 2).or(value.scalar().map(str::len));
    of_scalar.unwrap_or(0)
        + value.entries().iter().map(of_entry).sum::<usize>()
        + value.items().iter().map(least_json_length).sum::<usize>()
}
