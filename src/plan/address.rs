//! Resource addresses such as `module.a["x"].kubernetes_manifest.b[0]`.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::value::hcl;

/// What comes before the type of anything but a managed resource.
const MODES: [&str; 2] = ["data.", "ephemeral."];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub text: String,
    /// The names of the module calls around it, outermost first.
    pub modules: Vec<String>,
    /// One of `MODES`, or empty.
    mode: &'static str,
    pub resource_type: String,
    pub name: String,
    /// Where the part after the modules starts in `text`.
    local_start: usize,
}

impl Address {
    /// Reads an address at the start of `text`, and returns it with what follows.
    pub fn read(text: &str) -> Option<(Self, &str)> {
        let mut modules = Vec::new();
        let mut rest = text;
        while let Some(call) = rest.strip_prefix("module.") {
            let (name, after) = name_and_key(call)?;
            modules.push(name.to_owned());
            rest = after.strip_prefix('.')?;
        }
        let local_start = text.len() - rest.len();
        let mode = MODES.into_iter().find(|mode| rest.starts_with(mode)).unwrap_or_default();
        let (resource_type, after) = name_and_key(&rest[mode.len()..])?;
        let (name, rest) = name_and_key(after.strip_prefix('.')?)?;
        let (text, resource_type, name) = (text[..text.len() - rest.len()].into(), resource_type.into(), name.into());
        Some((Self { text, modules, mode, resource_type, name, local_start }, rest))
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::read(text).filter(|(_, rest)| rest.is_empty()).map(|(address, _)| address)
    }

    /// Stands in a fix for an address that the paste does not show.
    pub fn placeholder(resource_type: &str) -> Self {
        let of_type = |resource_type: &str| Self::parse(&format!("{resource_type}.NAME"));
        of_type(resource_type).or_else(|| of_type("TYPE")).expect("`TYPE.NAME` is an address")
    }

    /// The address of `resource "TYPE" "NAME"` or `data "TYPE" "NAME"` at the start of `text`, with what follows.
    pub fn from_block_header(text: &str) -> Option<(Self, &str)> {
        let (mode, labels) = match text.strip_prefix("resource ") {
            Some(labels) => ("", labels),
            None => ("data.", text.strip_prefix("data ")?),
        };
        let (resource_type, rest) = hcl::unquote(labels.trim_start())?;
        let (name, rest) = hcl::unquote(rest.trim_start())?;
        Some((Self::parse(&format!("{mode}{resource_type}.{name}"))?, rest.trim()))
    }

    /// The modules with their keys and a closing dot; empty in the root module.
    pub fn module_prefix(&self) -> &str {
        &self.text[..self.local_start]
    }

    /// Without modules and instance key.
    pub fn local_block(&self) -> String {
        format!("{}{}.{}", self.mode, self.resource_type, self.name)
    }

    /// Without any instance keys, as a `removed` block takes it.
    pub fn block(&self) -> String {
        self.modules.iter().map(|name| format!("module.{name}.")).collect::<String>() + &self.local_block()
    }

    pub fn is_data_source(&self) -> bool {
        self.mode == "data."
    }

    /// Such as `resource "TYPE" "NAME"`.
    pub fn block_header(&self) -> String {
        let keyword = if self.is_data_source() { "data" } else { "resource" };
        format!("{keyword} \"{}\" \"{}\"", self.resource_type, self.name)
    }

    /// One of several instances of a `count` or `for_each`.
    pub fn has_key(&self) -> bool {
        self.text.contains('[')
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text)
    }
}

impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).ok_or_else(|| serde::de::Error::custom("no address"))
    }
}

fn name_and_key(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '-').unwrap_or(text.len());
    let (name, rest) = text.split_at(end);
    let rest = match rest.strip_prefix('[') {
        Some(key) => match hcl::unquote(key) {
            Some((_, rest)) => rest.strip_prefix(']')?,
            None => key.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(']')?,
        },
        None => rest,
    };
    name.starts_with(|c: char| c.is_alphabetic() || c == '_').then_some((name, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_may_hold_anything() {
        let (address, rest) = Address::read(r#"module.a["x.y] z"].data.t_u.n[0] will be read"#).unwrap();
        assert_eq!(
            (address.block().as_str(), address.local_block().as_str(), rest),
            ("module.a.data.t_u.n", "data.t_u.n", " will be read")
        );
        assert_eq!(Address::parse("module.a"), None);
    }
}
