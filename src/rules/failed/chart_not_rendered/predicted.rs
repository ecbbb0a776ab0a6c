//! The mistakes in `set` and `values` that a plan shows, before Helm has read it.
//!
//! Source: `pkg/strvals/parser.go` in helm/helm.

use crate::rules::prelude::*;
use crate::rules::release_values::find_in_values;
use crate::value::{Data, UNPLACED, pattern};

pub(super) fn check(_: &Context, object: &Object) -> Vec<Finding> {
    let is_stored = |item: &Value| {
        let is_same = |old: &Value| ["name", "value"].iter().all(|key| old.get(key).same(item.get(key)));
        object.is_update() && object.stored.get("set").items().iter().any(is_same)
    };
    let sent = object.desired.get("set").items().iter().filter(|item| object.change.writes() && !is_stored(item));
    // Provider 3 passes a `literal` on as it is.
    let parsed = sent.filter(|item| !item.get("type").is("literal"));
    let in_set =
        parsed.filter_map(|item| [json, comma, dotted_key, altered].into_iter().find_map(|find| find(object, item)));
    let in_values =
        [file_name, broken_yaml, reformatted_number, path_as_key].into_iter().filter_map(|find| find(object));
    in_set.take(MAX_PER_RULE).chain(in_values).collect()
}

/// Helm reads a value in braces as a list, up to the first closing brace. Anywhere else, a comma ends a value.
fn json(object: &Object, item: &Value) -> Option<Finding> {
    let (name, value) = (code(item.get("name").text()?), item.get("value"));
    let Data::Document(document) = &value.data else { return None };
    let root = Some(&document.root).filter(|_| document.is_json)?;
    let has_inner_map = root.children().any(|(_, child)| child.any(&Value::is_map));
    // A piece with `=` after a comma passes for another setting.
    let has_lone_piece = root.any(&|part| part.children().count() > 1)
        && !root.any(&|part| part.as_str().is_some_and(|text| text.contains('=')));
    let (outcome, summary) = if root.is_map() && !has_inner_map {
        let effect = "Helm reads braces as a list, so the chart gets a list of strings";
        (Outcome::NeedsAttention, format!("The value of {name} in the `set` of {RESOURCE} is JSON. {effect}."))
    } else if root.is_map() || has_lone_piece {
        (
            Outcome::WillFail,
            format!("Applying {RESOURCE} will fail, because Helm cannot read the JSON in {name} in `set`."),
        )
    } else {
        return None;
    };
    let mut finding = Finding::about(object, outcome, summary);
    finding.cite(value.line, "value = (JSON)", "read as `--set` syntax");
    Some(advise(finding, item, r"Write `\\` before each brace and each comma"))
}

/// Helm takes these without an error, and passes the chart something else.
fn altered(object: &Object, item: &Value) -> Option<Finding> {
    let (name, value) = (item.get("name").text()?, item.get("value"));
    let text = value.as_str()?;
    // Two pairs are one value, as a label selector is. After a lone value, a pair is a second setting.
    let (effect, escape) = if pattern!(r"^[^{][^,]*=[^,]*[^\\],[^,=]+=").is_match(text) {
        ("ends it at the first comma, and takes the rest for other settings", r"Write `\\,` for each comma")
    } else if pattern!(r"(?:^|[^\\])\\[A-Za-z]").is_match(text) {
        ("drops each backslash", r"Double each backslash once more")
    } else {
        return None;
    };
    let summary =
        format!("The chart of {RESOURCE} gets another value for {} than you wrote: Helm {effect}.", code(name));
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.cite_value(&Path::parse("set.value"), value, "read as `--set` syntax");
    Some(advise(finding, item, escape))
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

/// What follows a comma is read as the next `NAME=VALUE`.
fn comma(object: &Object, item: &Value) -> Option<Finding> {
    let (name, value) = (item.get("name").text()?, item.get("value"));
    let text = value.as_str().filter(|text| !text.starts_with('{'))?.replace("\\,", "");
    text.split(',').skip(1).find(|piece| !piece.is_empty() && !piece.contains('='))?;
    let summary = format!("Applying {RESOURCE} will fail, because a comma ends the value of {} in `set`.", code(name));
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.cite_value(&Path::parse("set.value"), value, "Helm reads this as several settings");
    Some(advise(finding, item, r"Write `\\,` for each comma"))
}

fn dotted_key(object: &Object, item: &Value) -> Option<Finding> {
    let name = item.get("name");
    name.as_str().filter(|it| {
        pattern!(r"(?i)(?:annotations|labels|nodeSelector)\.[\w-]+\.[\w.-]+/|[^\\]\.(?:io|com|dev|sh|org)/")
            .is_match(it)
    })?;
    let summary = format!(
        "Applying {RESOURCE} will fail, because each dot in {} starts a new level, also within the key at its end.",
        code(name.text()?)
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.cite_value(&Path::parse("set.name"), name, "this makes a map, and no key");
    Some(advise(finding, item, r"Write `\\.` for each dot within the key"))
}

fn advise(mut finding: Finding, item: &Value, escape: &str) -> Finding {
    finding.unproven("That goes by Helm's syntax for `--set`. The chart was not rendered.");
    finding.blame([Path::parse("set")]);
    if item.get("value").holds_secret() {
        finding.detail("A secret belongs in `set_sensitive`. Later plans print `set` and `values` under `metadata`.");
    } else {
        finding.fix("use-values", "Pass it as `values = [yamlencode({ … })]`, which needs no escaping", []);
    }
    finding.fix("escape", escape, []);
    finding
}
