//! Prints a run as a JSON plan. It holds what the reader took from the original, and nothing else.

use serde_json::json;

use crate::plan::json::block_named_by;
use crate::plan::{Action, Change, Gap, Run, Versions};
use crate::value::{Document, Step, Value, VersionRange, json::export};

pub(super) fn plan(run: &Run, versions: &Versions) -> String {
    let entries = |changes: &[Change]| Vec::from_iter(changes.iter().map(|change| entry(change, versions)));
    let mut changes = entries(&run.changes);
    let mut plan = json!({ "resource_drift": entries(&run.drift) });
    for gap in &run.gaps {
        match gap {
            Gap::PlanningStopped => plan["errored"] = true.into(),
            Gap::Deferred(count) => plan["deferred_changes"] = vec![json!({}); *count].into(),
            Gap::SkippedEntry => changes.push(json!({})),
            _ => {}
        }
    }
    plan["resource_changes"] = changes.into();
    if let Some((_, range)) = versions.in_paste().find(|(name, _)| name == "terraform") {
        plan["terraform_version"] = range.to_string().into();
    }
    if run.configuration_source.is_map() {
        plan["configuration"] = configuration("", &run.configuration_source);
    }
    // The reader finds a plan among other lines by this first key.
    format!("{{\"format_version\":\"1.2\",{}", &plan.to_string()[1..])
}

/// Of a reference only the block is read, and of a constraint only its range.
fn configuration(key: &str, value: &Value) -> serde_json::Value {
    match (key, value.as_str()) {
        ("references", _) if value.strings().next().is_some() => value.strings().filter_map(block_named_by).collect(),
        ("version_constraint", Some(text)) => VersionRange::parse(text).map(|range| range.to_string()).into(),
        _ if value.is_list() => value.items().iter().map(|item| configuration("", item)).collect(),
        _ if value.is_map() => {
            value.entries().iter().map(|(key, child)| (key.as_str(), configuration(key, child))).collect()
        }
        _ => export(value, &mut |_, text| text),
    }
}

fn entry(change: &Change, versions: &Versions) -> serde_json::Value {
    let old = if change.keeps_old { "forget" } else { "delete" };
    let actions = match change.action {
        Action::Replace if change.create_first => vec!["create", old],
        Action::Replace => vec![old, "create"],
        action => vec![action.name()],
    };
    let is_read_by_helm = change.resource_type == "helm_release";
    // Documents lose their comments and layout, so trailing spaces keep the spellings apart.
    let mut spellings = Vec::new();
    let mut spell = |document: &Document, text: String| {
        let same_content = spellings.iter().filter(|(content, _)| *content == text);
        let spaces = same_content.take_while(|(_, spelling)| *spelling != document.spelling).count();
        spellings.push((text.clone(), document.spelling));
        let text = if is_read_by_helm && !document.is_json { as_yaml(document, text) } else { text };
        text + &" ".repeat(spaces)
    };
    let step = |step: &Step| match step {
        Step::Index(index) => json!(index),
        Step::Key(key) | Step::Match(key) => json!(key.as_str()),
    };
    let paths: Vec<Vec<_>> = change.forced.iter().map(|forced| forced.path.iter().map(step).collect()).collect();
    let provider = change.resource_type.split('_').next().unwrap_or_default();
    let registry = if versions.is_opentofu { "opentofu/" } else { "" };
    let mut entry = json!({
        "address": change.address_text(),
        "previous_address": change.moved_from,
        "provider_name": versions.owner(provider).map(|owner| format!("{registry}{owner}/{provider}")),
        "deposed": change.deposed,
        "action_reason": change.reason.and_then(|reason| reason.code()),
        "change": {
            "actions": actions,
            "importing": change.importing.then(|| json!({})),
            "replace_paths": change.forced_is_complete.then_some(paths),
            "before": export(&change.before, &mut spell),
            "after": export(&change.after, &mut spell),
            "after_unknown": mask(&change.after, &Value::is_unknown),
            "before_sensitive": mask(&change.before, &|value| value.sensitive),
            "after_sensitive": mask(&change.after, &|value| value.sensitive),
        },
    });
    for pointer in ["/change", ""] {
        let object = entry.pointer_mut(pointer).and_then(|value| value.as_object_mut());
        object.into_iter().for_each(|object| object.retain(|_, value| !value.is_null()));
    }
    entry
}

/// Helm treats YAML otherwise than JSON, and only YAML can have a key twice. After `---`, JSON is read as YAML.
fn as_yaml(document: &Document, json: String) -> String {
    match document.root.entries().first().filter(|_| document.overridden_line.is_some()) {
        Some((key, _)) => format!("---\n{{{}:\"(overridden)\",{}", json!(key.as_str()), &json[1..]),
        None => format!("---\n{json}"),
    }
}

fn mask(value: &Value, test: &impl Fn(&Value) -> bool) -> serde_json::Value {
    if test(value) || !value.any(test) {
        test(value).into()
    } else if value.is_list() {
        value.items().iter().map(|item| mask(item, test)).collect()
    } else {
        let marked = value.entries().iter().filter(|(_, child)| child.any(test));
        marked.map(|(key, child)| (key.as_str(), mask(child, test))).collect()
    }
}
