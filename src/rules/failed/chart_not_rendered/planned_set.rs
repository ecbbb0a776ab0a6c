//! The mistakes in `set` and `set_list` that a plan shows, before Helm has read it.
//!
//! Source: `pkg/strvals/parser.go` in helm/helm.

use crate::rules::prelude::*;
use crate::value::{Data, pattern};

const BY_SYNTAX: &str = "That goes by Helm's syntax for `--set`. The chart was not rendered.";
const USE_VALUES: &str = "Pass it as `values = [yamlencode({ … })]`, which needs no escaping";

pub(super) fn check(object: &Object) -> Vec<Finding> {
    let is_stored = |item: &Value| {
        let is_same = |old: &Value| ["name", "value"].iter().all(|key| old.get(key).same(item.get(key)));
        object.is_update() && object.stored.get("set").items().iter().any(is_same)
    };
    let sent = object.desired.get("set").items().iter().filter(|item| object.change.writes() && !is_stored(item));
    // Provider 3 passes a `literal` on as it is.
    let parsed = sent.filter(|item| !item.get("type").is("literal"));
    let find_mistake = |item| [json, comma, dotted_key, altered].into_iter().find_map(|find| find(object, item));
    let lists = object.desired.get("set_list").items().iter().filter(|_| object.change.writes());
    let altered_lists = lists.filter_map(|item| altered_list(object, item));
    parsed.filter_map(find_mistake).chain(altered_lists).take(MAX_PER_RULE).collect()
}

/// The provider joins the items with commas, puts them in braces, and has Helm read that.
fn altered_list(object: &Object, item: &Value) -> Option<Finding> {
    let (name, list) = (item.get("name").text()?, item.get("value"));
    let is_stored = |old: &Value| old.get("name").is(&name) && old.get("value").same(list);
    if !list.is_list() || object.is_update() && object.stored.get("set_list").items().iter().any(is_stored) {
        return None;
    }
    let effect = if list.items().is_empty() && list.hidden == 0 {
        "an empty list reaches it as one with an empty string"
    } else if list.strings().any(|text| pattern!(r"[^\\],").is_match(text)) {
        "Helm splits an item at each comma"
    } else {
        return None;
    };
    let summary = format!("The chart of {RESOURCE} gets another value for {} than you wrote: {effect}.", code(name));
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.cite_value(&Path::parse("set_list.value"), list, "read as `--set` syntax");
    finding.unproven(BY_SYNTAX);
    finding.blame([Path::parse("set_list")]);
    if list.any(&Value::holds_secret) {
        finding.fix("escape", r"Write `\\,` for each comma. A secret belongs in `set_sensitive`", []);
    } else {
        finding.fix("use-values", USE_VALUES, []);
    }
    Some(finding)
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
        "Applying {RESOURCE} will fail or lose the key, because each dot in {} starts a new level, also within the key \
         at its end.",
        code(name.text()?)
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.cite_value(&Path::parse("set.name"), name, "this makes a map, and no key");
    Some(advise(finding, item, r"Write `\\.` for each dot within the key"))
}

fn advise(mut finding: Finding, item: &Value, escape: &str) -> Finding {
    finding.unproven(BY_SYNTAX);
    finding.blame([Path::parse("set")]);
    if item.get("value").holds_secret() {
        finding.detail("A secret belongs in `set_sensitive`. Later plans print `set` and `values` under `metadata`.");
    } else {
        finding.fix("use-values", USE_VALUES, []);
    }
    finding.fix("escape", escape, []);
    finding
}
