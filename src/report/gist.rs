//! One line for what a change does, such as `image 1.4.0 → 1.5.0, replicas 2 → 3`.

use crate::diff::{DeltaKind, Difference, Part, passages};
use crate::object::Object;
use crate::plan::Action;
use crate::value::{Path, Value, hcl};

/// This many differences get their values, that many more only their names, and the rest are counted.
const MAX_DESCRIBED: usize = 3;
const MAX_NAMED: usize = 8;
/// Of a longer value, only what differs is quoted.
const VALUE_ROOM: usize = 48;
/// Keys that say nothing about the field below them.
const STRUCTURAL: [&str; 8] = ["spec", "metadata", "data", "values", "container", "containers", "template", "set"];

pub(super) fn of(object: &Object, differences: &[&Difference]) -> String {
    let change = object.change;
    // A chart's release touches many labels, which must not push out what matters.
    let is_label = |it: &&Difference| it.path.keys().any(|key| key == "labels" || key == "annotations");
    let (labels, others): (Vec<&Difference>, Vec<&Difference>) = differences.iter().copied().partition(is_label);
    let mut ordered = others.into_iter().chain(labels);
    let mut parts: Vec<String> = ordered.by_ref().take(MAX_DESCRIBED).map(|it| describe(object, it)).collect();
    // `kubectl_manifest` shows its name both as an attribute and in its YAML.
    parts.dedup();
    let named: Vec<String> = ordered.by_ref().take(MAX_NAMED).map(|it| name(object, it)).collect();
    parts.extend((!named.is_empty()).then(|| format!("also {}", named.join(", "))));
    parts.extend(Some(ordered.count()).filter(|rest| *rest > 0).map(|rest| format!("and {rest} more")));
    if parts.is_empty() {
        parts.extend(without_differences(object).map(str::to_owned));
    }
    parts.extend(change.moved_from.as_ref().map(|from| format!("moved from {from}")));
    parts.extend(change.importing.then(|| "imported".to_owned()));
    parts.join(", ")
}

fn without_differences(object: &Object) -> Option<&'static str> {
    Some(match object.change.action {
        Action::Read => "read during apply",
        Action::Forget => "leaves the state, and is not destroyed",
        Action::Update | Action::Replace if object.differences.effects == 0 || object.change.cut => {
            "the paste does not show what changes"
        }
        Action::Update | Action::Replace => "what changes is empty, or not known until apply",
        Action::Create | Action::Delete | Action::NoOp => return None,
    })
}

fn describe(object: &Object, difference: &Difference) -> String {
    let name = name(object, difference);
    if !object.knows_live_values && difference.origin.is_from_cluster() {
        return format!("{name} is set back");
    }
    let (before, after) = (difference.before, difference.after);
    match difference.kind {
        DeltaKind::Added if after.is_container() => format!("{name} added"),
        DeltaKind::Added => format!("{name} added as {}", plain(&hcl::shorten(&hcl::brief(after), VALUE_ROOM))),
        DeltaKind::Unknown => format!("{name} not known until apply"),
        DeltaKind::Changed if [before, after].iter().any(|side| side.as_str().is_some_and(passages::has_lines)) => {
            format!("{name} {}", difference.describe_within(VALUE_ROOM))
        }
        DeltaKind::Changed | DeltaKind::SameQuantity if !(before.is_not_shown() && after.is_not_shown()) => {
            let [old, new] = tags(difference).unwrap_or_else(|| passages::sides(before, after, VALUE_ROOM));
            format!("{name} {} → {}", plain(&old), plain(&new))
        }
        _ => format!("{name} {}", difference.describe()),
    }
}

/// The two tags of one image.
fn tags(difference: &Difference) -> Option<[String; 2]> {
    let (old, new) = difference.before.text().zip(difference.after.text())?;
    let ((old_image, old_tag), (new_image, new_tag)) = (old.shown().rsplit_once(':')?, new.shown().rsplit_once(':')?);
    let is_same_image = difference.path.last_key() == Some("image") && old_image == new_image && !old_tag.contains('/');
    is_same_image.then(|| [old_tag, new_tag].map(|tag| hcl::shorten(tag, VALUE_ROOM)))
}

/// One word needs no quotes.
fn plain(value: &str) -> &str {
    let inside = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|word| !word.is_empty() && !word.contains([' ', ',', '"'])).unwrap_or(value)
}

/// The end of the path. A variable or a Helm setting goes by its own name.
fn name(object: &Object, difference: &Difference) -> String {
    let path = &difference.path;
    let root = if difference.part == Part::Body { object.desired } else { &object.change.after };
    let own_name = |item: &Value| Some(item.get("name").text()?.to_string());
    if path.last_key() == Some("value")
        && let Some(name) = own_name(root.at(&path.parent()))
    {
        // The item itself stays, as when it takes its value from elsewhere.
        let is_partial = matches!(difference.kind, DeltaKind::Added | DeltaKind::Removed);
        return if is_partial { format!("value of {name}") } else { name };
    }
    let item = [difference.after, difference.before].into_iter().find_map(own_name);
    let mut keys = path.keys().rev();
    let short = match (keys.next(), keys.next()) {
        (None, _) => return "everything".into(),
        (Some(last), Some(parent)) if item.is_none() && !STRUCTURAL.contains(&parent) => {
            Path::default().child(parent).child(last).to_string()
        }
        (Some(last), _) => last.to_owned(),
    };
    item.map_or(short.clone(), |item| format!("{short} {item}"))
}
