//! The mistakes in `values` that a plan shows, before Helm has read it.
//!
//! Source: `getValues` in hashicorp/terraform-provider-helm, and `pkg/engine` in helm/helm.

use crate::rules::prelude::*;
use crate::rules::release_values::find_in_values;
use crate::value::{Data, UNPLACED, pattern};

pub(super) fn check(object: &Object) -> Vec<Finding> {
    [file_name, broken_yaml, key_twice, reformatted_number, path_as_key]
        .into_iter()
        .filter_map(|find| find(object))
        .collect()
}

fn file_name(object: &Object) -> Option<Finding> {
    let is_file_name =
        |it: &&Value| it.as_str().is_some_and(|text| pattern!(r"^[\w./-]+\.(?:ya?ml|json|tpl)$").is_match(text));
    let entry = object.desired.get("values").items().iter().find(is_file_name).filter(|_| object.change.writes())?;
    let mut finding =
        unreadable(object, entry, "will fail, because an entry of `values` is a file's name, and not its content");
    finding.unproven("That goes by its form.");
    finding.fix("use-file", "Read the file with `file()` or `templatefile()`", []);
    Some(finding)
}

fn broken_yaml(object: &Object) -> Option<Finding> {
    // A mask of a CI log, such as `***`, breaks YAML too, but leaves each line with its key.
    let is_broken = |it: &&Value| match &it.data {
        Data::Document(document) => document.repaired && it.content().any(&|part| part.get(UNPLACED).is_list()),
        // It starts as YAML does, and too little of it is to be read by its indentation.
        _ => it.as_str().is_some_and(|text| pattern!(r"^[\w-]+:\s.*\n.").is_match(text)),
    };
    let [old, new] = [object.stored, object.desired].map(|side| side.get("values").items());
    // Whoever redacts a paste damages both sides.
    let was_whole = !old.is_empty() && !old.iter().any(|it| is_broken(&it)) && !object.change.cut;
    let entry = new.iter().find(is_broken).filter(|_| was_whole)?;
    let mut finding = unreadable(object, entry, "may fail, because an entry of `values` seems to be no valid YAML");
    finding.undecided("If you changed those lines in the paste, this does not hold.");
    finding.fix("use-yamlencode", "Build it with `yamlencode`, or `indent()` a value that spans lines", []);
    Some(finding)
}

/// The provider's parser keeps the last of two equal keys, with nothing of what stood below the first.
fn key_twice(object: &Object) -> Option<Finding> {
    let overridden_line = |entry: &Value| match &entry.data {
        Data::Document(document) if !entry.sensitive => document.overridden_line,
        _ => None,
    };
    // Lines that are left out of a paste can bring two keys of different maps together.
    let is_whole = object.change.writes() && !object.change.cut && !object.change.ambiguous;
    let line = object.desired.get("values").items().iter().find_map(overridden_line).filter(|_| is_whole)?;
    let summary =
        format!("An entry of `values` in {RESOURCE} has a key twice, so the chart gets nothing of the first.");
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.cite(line, "values", "this key comes again");
    finding.blame([Path::parse("values")]);
    finding.unproven("If you left lines out of the paste, this may not hold.");
    let title = "Write the key once, with all that belongs below it. Helm merges only separate entries of `values`";
    finding.fix("join-keys", title, []);
    Some(finding)
}

fn unreadable(object: &Object, entry: &Value, fault: &str) -> Finding {
    let summary = format!("Applying {RESOURCE} {fault}.");
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.cite(entry.line, "values", "Helm cannot read this");
    finding.blame([Path::parse("values")]);
    finding
}

/// About the first value in `values` that is new or changes, and that `fits`.
fn misread(object: &Object, fits: impl Fn(&Path, &Value) -> bool, effect: &str) -> Option<Finding> {
    let new = Some(find_in_values(object.desired, &fits)).filter(|found| !found.is_empty())?;
    let old = find_in_values(object.stored, &fits);
    let is_stored = |path: &Path, value: &Value| old.iter().any(|(_, its, old)| its == path && old.same(value));
    let (index, path, value) =
        new.iter().find(|(_, path, value)| !is_stored(path, value)).filter(|_| object.change.writes())?;
    let path: Path =
        [Step::Key("values".into()), Step::Index(*index)].into_iter().chain(path.iter().cloned()).collect();
    let mut finding =
        Finding::about(object, Outcome::NeedsAttention, format!("{} of {RESOURCE} {effect}.", code(&path)));
    finding.cite_value(&path, value, "the chart gets something else");
    finding.blame([path]);
    finding.unproven("That goes by how Helm reads it. The chart was not rendered.");
    Some(finding)
}

/// Helm reads each number as a float. A template prints `1.10` as `1.1`, and `1234567` as `1.234567e+06`.
fn reformatted_number(object: &Object) -> Option<Finding> {
    const DIGITS_OF_A_MILLION: usize = 7;
    let is_reformatted = |path: &Path, value: &Value| {
        let is_label = |key: &str| pattern!("(?i)(?:tag|version|account(?:_?id)?)$").is_match(key);
        let Data::Number(text) = &value.data else { return false };
        let has_exponent = text.len() >= DIGITS_OF_A_MILLION && text.bytes().all(|byte| byte.is_ascii_digit());
        let loses_zero = text.contains('.') && text.ends_with('0');
        (has_exponent || loses_zero) && path.last_key().is_some_and(is_label)
    };
    let effect = "has no quotes, so it is a number, which a template prints without a last zero, or with an exponent";
    let mut finding = misread(object, is_reformatted, effect)?;
    finding.fix("as-string", "Put it in quotes", []);
    Some(finding)
}

/// Only `set` takes a path. Charts do have keys that are the names of files, such as `grafana.ini`.
fn path_as_key(object: &Object) -> Option<Finding> {
    let is_path = |path: &Path, value: &Value| {
        let Some(key) = path.last_key().filter(|key| path.len() == 1 && key.contains('.')) else { return false };
        let endings = pattern!(r"\.(?:ini|ya?ml|json|toml|conf|cfg|xml|txt|properties|sh|env|crt|key|pem|csv|tm?pl)$");
        let is_file = endings.is_match(key) || value.as_str().is_some_and(|text| text.contains('\n'));
        pattern!(r"^\w+(?:\.\w+)+$").is_match(key) && !is_file && value.scalar().is_some()
    };
    let mut finding = misread(object, is_path, "is one key with dots in it, which charts pass over")?;
    finding.fix("nest-keys", "Write it as nested maps, or pass it with `set`", []);
    Some(finding)
}
