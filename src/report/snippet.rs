//! Writes the steps of a fix as text to paste. What came from the user is quoted, or confined to a comment.

use std::collections::HashSet;

use super::site::Site;
use super::{Language, ReportedStep, positions};
use crate::finding::{Edit, shell_line};
use crate::object::Object;
use crate::paste::Paste;
use crate::plan::Block;
use crate::provider::Family;
use crate::rules::Context;
use crate::value::{Path, Step, hcl};

impl ReportedStep {
    /// The steps of one fix. What holds for several of them is said once.
    pub(super) fn all(edits: &[Edit], context: &Context, paste: &Paste) -> Vec<Self> {
        let mut said = HashSet::new();
        edits.iter().map(|edit| Self::of(edit, Site::of(edit, context, paste), context, &mut said)).collect()
    }

    fn of(original: &Edit, site: Option<Site>, context: &Context, said: &mut HashSet<&'static str>) -> Self {
        let (edit, cautions) = &positions::spelled_out(original, context);
        let name = site.as_ref().map(Site::name).unwrap_or_default();
        let is_yaml = site.as_ref().is_some_and(|site| site.is_yaml);
        let (language, text) = match edit {
            Edit::Run { command } => (Language::Shell, shell_line(command)),
            Edit::SetField { address, path, value, is_in_string }
                if is_yaml || *is_in_string || Family::of(&address.resource_type) == Family::Kubectl =>
            {
                (Language::Yaml, set_in_yaml(&name, path, value))
            }
            edit if is_yaml => (Language::Yaml, configuration(edit, &format!("the YAML of {name}"))),
            edit => (Language::Hcl, configuration(edit, &name)),
        };
        // What comes from YAML is mostly one file for each instance.
        let reaches_all = site.as_ref().is_some_and(|site| site.has_instances && !is_yaml);
        let general = [
            reaches_all.then(|| reach(edit)),
            text.contains("[\"(secret ").then_some(MASKED_KEY),
            if cuts_selector(original) {
                Some(KEPT_SELECTOR)
            } else {
                empties_map(original, context).then_some(EMPTIED_MAP)
            },
        ];
        let general = general.into_iter().flatten().filter(|remark| said.insert(*remark)).map(comment);
        let text = cautions.iter().map(|caution| comment(caution)).chain(general).collect::<String>() + &text;
        let (file, line) = site.and_then(|site| site.file).unzip();
        Self { edit: original.clone(), language, text, file, line }
    }

    pub(super) fn text_of_all(steps: &[Self]) -> Option<String> {
        let texts: Vec<&str> = steps.iter().map(|step| step.text.as_str()).collect();
        (!steps.is_empty()).then(|| texts.join("\n\n"))
    }
}

const MASKED_KEY: &str = "A key holds a secret, and is masked here. Copy the whole address from your plan.";
const EMPTIED_MAP: &str = "In YAML, also delete a key that has nothing left below it, or it becomes a null.";
const KEPT_SELECTOR: &str =
    "Keep the selector itself, as {} if nothing is left in it. Without it, other pods or addresses are meant.";

/// A rule of a network policy that loses its only selector allows everyone.
fn cuts_selector(edit: &Edit) -> bool {
    let Edit::RemoveField { path, .. } = edit else { return false };
    let of_selector = ["matchLabels", "matchExpressions", "podSelector", "namespaceSelector"];
    path.keys().any(|key| of_selector.contains(&key))
}

/// Whether it takes the only key out of a map that may be written in YAML.
fn empties_map(edit: &Edit, context: &Context) -> bool {
    let Edit::RemoveField { address, path, .. } = edit else { return false };
    let may_be_yaml = |it: &&Object| it.family == Family::Manifest && it.block.is_none_or(Block::takes_yaml);
    let holder = context.object_at(address).filter(may_be_yaml).map(|object| object.desired.at(&path.parent()));
    path.len() > 1 && holder.is_some_and(|map| map.entries().len() == 1 && map.hidden == 0)
}

fn reach(edit: &Edit) -> &'static str {
    match edit {
        Edit::IgnoreChanges { .. } => "This reaches every instance of the block, and `lifecycle` takes no condition.",
        Edit::SetField { address, .. } | Edit::RemoveField { address, .. }
            if Family::of(&address.resource_type).has_manifest() =>
        {
            "If the instance's manifest comes from YAML, edit that. In the block, this reaches every instance."
        }
        _ => "This reaches every instance of the block. For one alone, make it depend on the instance's key.",
    }
}

fn set_in_yaml(site: &str, path: &Path, value: &str) -> String {
    let place = comment(&format!("In the YAML of {site}, at {}:", or_root(&path.parent())));
    let is_template = value.contains("${") || value.contains("%{");
    let escape = is_template.then(|| comment("In a heredoc or a template, write $${ for ${, and %%{ for %{."));
    place
        + &escape.unwrap_or_default()
        + &path.last_key().map_or(format!("- {value}"), |key| format!("{}: {value}", hcl::key(key)))
}

fn or_root(path: &Path) -> String {
    if path.is_empty() { "the top level".into() } else { path.to_string() }
}

pub(super) fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(char::is_control, " "))
}

fn list(entries: impl Iterator<Item = String>, indent: &str) -> String {
    format!("[\n{}{indent}]", entries.map(|entry| format!("{indent}  {entry},\n")).collect::<String>())
}

fn strings(entries: &[String], indent: &str) -> String {
    list(entries.iter().map(|entry| hcl::quote(entry)), indent)
}

fn in_provider(provider: &str, argument: &str, value: &str) -> String {
    format!("provider \"{provider}\" {{\n  # Add this to the block that you have.\n  {argument} = {value}\n}}")
}

/// `site` names the block that it goes into, if it goes into one.
fn configuration(edit: &Edit, site: &str) -> String {
    let inside = || comment(&format!("In {site}:"));
    let instruction = |text: String| comment(&text).trim_end().to_owned();
    match edit {
        Edit::RequireProvider { name, source, at_least } => {
            let entry = format!("      source  = {}\n      version = \">= {at_least}\"", hcl::quote(source));
            format!("terraform {{\n  required_providers {{\n    {name} = {{\n{entry}\n    }}\n  }}\n}}")
        }
        Edit::SetProviderList { provider, argument, entries } => {
            in_provider(provider, argument, &strings(entries, "  "))
        }
        Edit::SetProviderArgument { provider, argument, value } => in_provider(provider, argument, value),
        Edit::SetList { argument, entries, .. } => {
            format!("{}{argument} = {}", inside(), strings(entries, ""))
        }
        Edit::SetArgument { argument, value, .. } => format!("{}{argument} = {value}", inside()),
        Edit::IgnoreChanges { entries, .. } => {
            format!("{}lifecycle {{\n  ignore_changes = {}\n}}", inside(), list(entries.iter().cloned(), "  "))
        }
        Edit::ForceConflicts { .. } => inside() + "field_manager {\n  force_conflicts = true\n}",
        Edit::RemoveArgument { address: Some(address), argument } => {
            instruction(format!("In {}, delete {argument}.", if site.is_empty() { address } else { site }))
        }
        Edit::RemoveArgument { address: None, argument } => {
            instruction(format!("Delete {argument} from the block that has it."))
        }
        Edit::SetField { path, value, .. } => set_field(site, path, value),
        Edit::RemoveField { path, .. } => instruction(format!("In {site}, delete {path}.")),
        Edit::RenameField { path, to, .. } => instruction(format!("In {site}, rename {path} to {to}.")),
        Edit::Moved { from, to } => moved(&from.text, &to.text),
        Edit::MovedModule { from, to } => moved(from, to),
        Edit::Removed { address } => format!(
            "{}removed {{\n  from = {address}\n  lifecycle {{\n    destroy = false\n  }}\n}}",
            comment(&format!("In the root module. It takes the place of the block of {site}."))
        ),
        Edit::Import { address, id } => format!("import {{\n  to = {address}\n  id = {}\n}}", hcl::quote(id)),
        Edit::AdoptWithKubectl { from, name } => format!(
            "{}resource \"kubectl_manifest\" {} {{\n  yaml_body = yamlencode(local.{name}_manifest)\n}}",
            comment(&format!("Move the manifest of {from} to local.{name}_manifest."))
                + &comment("The kubectl provider needs its own block, with the settings of your kubernetes provider."),
            hcl::quote(name)
        ),
        Edit::Run { command } => shell_line(command),
    }
}

fn moved(from: &str, to: &str) -> String {
    format!("moved {{\n  from = {from}\n  to   = {to}\n}}")
}

fn set_field(site: &str, path: &Path, value: &str) -> String {
    let place = |path: &Path| comment(&format!("In {site}, at {}:", or_root(path)));
    match &path[..] {
        [.., Step::Key(key)] if hcl::is_identifier(key) => format!("{}{key} = {value}", place(&path.parent())),
        [.., Step::Key(map), Step::Key(key)] if hcl::is_identifier(map) => format!(
            "{}{map} = {{\n  # The other keys stay.\n  {} = {value}\n}}",
            place(&path.parent().parent()),
            hcl::key(key)
        ),
        _ => comment(&format!("In {site}, set {path} to {value}")).trim_end().to_owned(),
    }
}
