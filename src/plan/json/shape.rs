//! The parts of a JSON plan that are read. `planned_values`, `prior_state`, variables and constants are not.

use crate::value::json::Mark;
use crate::value::json::Shape::{self, MaskOf, Select, Skip, Whole};
use crate::value::{Text, Value};

type Earlier<'a> = &'a [(Text, Value)];

pub(super) fn plan(key: &str, _: Earlier) -> Shape {
    match key {
        "format_version" | "terraform_version" | "errored" => Whole,
        "resource_changes" | "resource_drift" => Select(resource_change),
        "deferred_changes" => Select(|key, _| if key == "reason" { Whole } else { Skip }),
        "configuration" => Select(configuration),
        _ => Skip,
    }
}

/// For a second reading, which takes the values of the resources that do not change.
pub(super) fn planned_values(key: &str, _: Earlier) -> Shape {
    match key {
        "resource_changes" => Select(|key, _| if key == "change" { Select(planned_value) } else { Skip }),
        _ => Skip,
    }
}

fn planned_value(key: &str, _: Earlier) -> Shape {
    match key {
        "after" => Select(|key, _| if key == "manifest" || key == "yaml_body_parsed" { Whole } else { Skip }),
        "after_sensitive" => MaskOf("after", Mark::Sensitive),
        _ => Skip,
    }
}

fn resource_change(key: &str, _: Earlier) -> Shape {
    match key {
        "address" | "previous_address" | "provider_name" | "deposed" | "action_reason" => Whole,
        "change" => Select(change),
        _ => Skip,
    }
}

fn change(key: &str, earlier: Earlier) -> Shape {
    let is_no_op = || earlier.iter().any(|(key, value)| key == "actions" && value.strings().eq(["no-op"]));
    match key {
        "actions" | "replace_paths" => Whole,
        "importing" => Select(|_, _| Skip),
        _ if is_no_op() => Skip,
        "before" | "after" => Whole,
        "after_unknown" => MaskOf("after", Mark::Unknown),
        "before_sensitive" => MaskOf("before", Mark::Sensitive),
        "after_sensitive" => MaskOf("after", Mark::Sensitive),
        _ => Skip,
    }
}

fn configuration(key: &str, _: Earlier) -> Shape {
    match key {
        "provider_config" => Select(|_, _| Select(provider)),
        "root_module" => Select(block),
        _ => Skip,
    }
}

fn provider(key: &str, _: Earlier) -> Shape {
    match key {
        "name" | "full_name" | "version_constraint" => Whole,
        "expressions" => Select(|argument, _| if argument.starts_with("ignore_") { Whole } else { Skip }),
        _ => Skip,
    }
}

/// A module, a resource or a module call.
fn block(key: &str, _: Earlier) -> Shape {
    match key {
        "address" | "depends_on" | "provider_config_key" => Whole,
        "resources" | "module" => Select(block),
        "module_calls" => Select(|_, _| Select(block)),
        "expressions" => Select(expression),
        _ => Skip,
    }
}

fn expression(key: &str, _: Earlier) -> Shape {
    match key {
        "constant_value" => Skip,
        "references" => Whole,
        _ => Select(expression),
    }
}
