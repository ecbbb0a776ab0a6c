//! Recognises YAML and JSON inside strings, so that diffs and masks can work by key.

use std::hash::BuildHasher;
use std::sync::Arc;

use super::yaml::LineMap;
use super::{Data, Document, HASHING, MAX_DEPTH, Purpose, Value, broken_yaml, json, yaml};

/// Counted as this many levels, so that strings within strings cannot nest for long.
const DEPTH_OF_A_STRING: usize = 16;

/// A string value; a document if it holds a JSON or YAML map or list.
pub(crate) fn string(text: &str, lines: LineMap, depth: usize) -> Value {
    document(text, lines, depth).unwrap_or_else(|| Value::string(text, lines(0)))
}

pub(super) fn document(text: &str, lines: LineMap, depth: usize) -> Option<Value> {
    let read = structure(text, lines, depth + DEPTH_OF_A_STRING)?;
    let document = Document { spelling: HASHING.hash_one(text), ..read };
    Some(Value::new(Data::Document(Arc::new(document)), lines(0)))
}

fn starts_as_json(text: &str) -> bool {
    text.trim_start().starts_with(['{', '['])
}

fn structure(text: &str, lines: LineMap, depth: usize) -> Option<Document> {
    if depth >= MAX_DEPTH || memchr::memchr3(b'{', b'[', b'\n', text.as_bytes()).is_none() {
        return None;
    }
    if starts_as_json(text) {
        // Inside a JSON plan the whole string is on one line, whatever line breaks it holds.
        let root = if lines(0) == lines(1) && text.contains('\n') {
            json::parse(&text.replace('\n', " "), lines(0), Purpose::Plan, depth)
        } else {
            json::parse(text, lines(0), Purpose::Plan, depth)
        };
        return root.ok().map(|root| Document { root, is_json: true, ..Document::default() });
    }
    if !text.contains('\n') {
        return None;
    }
    let content = || text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let is_yaml = |line: &&str| line.starts_with("- ") || *line == "---" || broken_yaml::split_key(line).is_some();
    content().next().filter(is_yaml)?;
    match yaml::parse(text, lines, Purpose::Plan, depth) {
        Ok(yaml::Parsed { mut documents, overridden_line }) => {
            documents.retain(|document| !document.is_null());
            let root = if documents.len() == 1 { documents.remove(0) } else { Value::list(documents, lines(0)) };
            root.is_container().then_some(Document { root, overridden_line, ..Document::default() })
        }
        Err(_) if content().filter(is_yaml).count() * 2 > content().count() => {
            Some(Document { root: broken_yaml::parse(text, lines, depth), repaired: true, ..Document::default() })
        }
        Err(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::hcl;

    fn read(text: &str) -> String {
        hcl::expression(&string(text, &|index| index as u32 + 1, 0))
    }

    #[test]
    fn yaml_and_json_are_opened_and_other_text_is_not() {
        assert_eq!(read("b: [1]\na: x\n"), r#"jsonencode({a = "x", b = [1]})"#);
        assert_eq!(read(r#"{"a": null}"#), "jsonencode({a = null})");
        assert_eq!(read("#!/bin/sh\necho a: b\n"), r##""#!/bin/sh\necho a: b\n""##);
        assert_eq!(read("[section]\nkey=1\n"), r#""[section]\nkey=1\n""#);
    }

    #[test]
    fn broken_yaml_is_read_by_indentation() {
        let text = "spec:\n  extra:\n     - config:\n      kind: X\n  zones:\n  - b\n  - a\nstatus:\n[REDACTED]\n";
        let value = string(text, &|index| index as u32 + 1, 0);
        assert_eq!(hcl::expression(value.dig("spec.zones")), r#"["b", "a"]"#);
        assert_eq!(value.dig("spec.zones").line, 5);
    }

    #[test]
    fn anchors_and_merges_are_followed() {
        assert_eq!(
            read("a: &x {k: 1, m: 1}\nb:\n  <<: *x\n  k: 2\n"),
            "jsonencode({a = {k = 1, m = 1}, b = {k = 2, m = 1}})"
        );
    }
}
