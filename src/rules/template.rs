//! Fills the prose and the fixes of a simple cause with what the paste shows.
//!
//! A template can use the entry's own `captures`, and `{resource}`, `{address}`, `{type}`, `{provider}`, `{kind}`,
//! `{name}`, `{namespace}`, `{chart}`, `{repository}` and `{terraform}`. What is not shown is printed in capitals in a
//! command, and as `…` in prose, where capitals would read as a name.
//! `{resource}` is for the summary, the details and the candidates alone.

use super::{Context, Incident};
use crate::finding::{Edit, RESOURCE};
use crate::plan::Address;
use crate::provider::{Family, helm};
use crate::value::{Guarded, Path, Version, pattern};

/// A step of a fix, before the templates are filled.
pub(super) enum Recipe {
    Run(&'static str),
    /// An argument of the resource, and an HCL expression. Neither is a template.
    Set(&'static str, &'static str),
    Unset(&'static str),
    /// The same for the block of the resource's provider.
    SetInProvider(&'static str, &'static str),
    /// A path in the resource's manifest.
    RemoveField(&'static str),
    /// `OWNER/NAME`, and the first release that will do.
    Require(&'static str, Version),
    /// The same, whichever owner the paste shows.
    RequireFork(&'static str, Version),
    ImportAgain,
}

pub(super) struct Values<'v, 'a> {
    pub captures: &'static [(&'static str, &'static str)],
    /// By the paste, or else because only one provider has this cause.
    pub family: Option<Family>,
    pub context: &'v Context<'a>,
    pub incident: &'v Incident<'v, 'a>,
}

impl Values<'_, '_> {
    fn address(&self) -> Address {
        let placeholder = || Address::placeholder(self.family.map_or("", Family::resource_type));
        self.incident.shown_address().unwrap_or_else(placeholder)
    }

    fn get(&self, name: &str) -> String {
        self.find(name).unwrap_or_else(|| name.to_uppercase())
    }

    fn find(&self, name: &str) -> Option<String> {
        let own = self.captures.iter().find(|(known, _)| *known == name).and_then(|(_, source)| {
            self.incident.message.capture(&regex_lite::Regex::new(source).expect("a valid pattern"))
        });
        own.or_else(|| self.common(name)).map(|value| value.to_string())
    }

    fn common(&self, name: &str) -> Option<Guarded> {
        match name {
            "address" => Some(self.address().text.into()),
            "type" => Some(self.incident.known_address()?.resource_type.as_str().into()),
            "provider" => Some(self.family?.provider()?.into()),
            "kind" => self.incident.identity().kind?.derive(|kind| Some(kind.to_lowercase())),
            "name" => self.incident.identity().name,
            "namespace" => self.incident.identity().namespace.name().cloned(),
            "chart" | "repository" => self.incident.argument(name),
            "terraform" => Some(self.context.versions().program().into()),
            _ => None,
        }
    }

    fn fill(&self, template: &str, write: impl Fn(&str) -> String) -> String {
        pattern!(r"\{([a-z_]+)\}").replace_all(template, |found: &regex_lite::Captures| write(&found[1])).into_owned()
    }

    pub fn prose(&self, template: &str) -> String {
        self.fill(template, |name| match name {
            "resource" => RESOURCE.into(),
            _ => self.find(name).map_or("…".into(), |value| value.replace('`', "'")),
        })
    }

    /// The template is split before it is filled, so that a value stays one word.
    pub fn command(&self, template: &str) -> Vec<String> {
        let mut words: Vec<String> = template.split(' ').map(|word| self.fill(word, |name| self.get(name))).collect();
        // Helm's `--repo` takes no registry. That goes before the chart's name, which is the word before the flag.
        let is_registry = |it: &[String]| it[1] == "--repo" && it[2].starts_with("oci://");
        let is_local = |it: &[String]| it[1] == "--repo" && helm::is_folder(&it[0]);
        if let Some(chart) = words.windows(3).position(is_registry) {
            let reference = format!("{}/{}", words[chart + 2].trim_end_matches('/'), words[chart]);
            words.splice(chart..chart + 3, [reference]);
        } else if let Some(chart) = words.windows(3).position(is_local) {
            words.drain(chart + 1..chart + 3);
        }
        words
    }

    pub fn edits(&self, recipe: &Recipe) -> Vec<Edit> {
        match *recipe {
            Recipe::Run(command) => vec![Edit::run(self.command(command))],
            Recipe::Set(argument, value) => vec![Edit::set_argument(self.address(), argument, value)],
            Recipe::Unset(argument) => vec![Edit::remove_argument(&self.address(), argument)],
            Recipe::RemoveField(path) => vec![Edit::remove_field(self.address(), &Path::parse(path))],
            Recipe::SetInProvider(argument, value) => {
                let provider = self.get("provider");
                vec![Edit::SetProviderArgument { provider, argument: argument.into(), value: value.into() }]
            }
            Recipe::Require(source, at_least) => self.context.require(source, at_least).into(),
            Recipe::RequireFork(source, at_least) => self.context.require_from(source, at_least).into(),
            Recipe::ImportAgain => {
                let id = self.family.unwrap_or(Family::Other).adapter().import_id(&self.incident.identity());
                self.context.import_again(&self.address(), &id).into()
            }
        }
    }
}
