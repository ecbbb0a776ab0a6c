//! What is known of the configuration: from pasted HCL, or from the `configuration` of a JSON plan.

use super::Address;
use crate::value::{Guarded, Text, Value, hcl};

/// The value of a `manifest` setting that comes from YAML, by whichever way.
pub(super) const FROM_YAML: &str = "yamldecode";
/// The value of a setting whose heredoc holds more than one manifest. No other heredoc gives a setting.
pub(super) const SEVERAL_DOCUMENTS: &str = "several_documents";

/// One `resource`, `data`, `module`, `provider` or `variable` block.
#[derive(Clone, Debug, Default)]
pub(crate) struct Block {
    /// `kubernetes_manifest.a`, `module.b` or `provider.kubernetes`; empty for a piece that lost its header.
    /// Pasted HCL does not say which module it is in, so it has no module prefix.
    pub name: String,
    /// For a block from a folder: its module's address with a closing dot, which `name` starts with. Empty in the root.
    pub module: Option<String>,
    pub is_pasted: bool,
    /// A module's input in a JSON plan. It links the module's call to the resources that use the input.
    pub is_module_input: bool,
    pub unit: Option<String>,
    pub line: u32,
    /// Arguments at any depth, in order. A list gives one setting per entry, and one without a value.
    pub settings: Vec<Setting>,
    /// The top-level arguments that are written `name = {`, and so are no nested blocks.
    pub object_arguments: Vec<Text>,
    /// The top-level argument, and the name of a block that it refers to.
    pub references: Vec<(Text, String)>,
    /// From a JSON plan: the arguments and nested blocks that are set, without their values.
    pub expressions: Value,
}

#[derive(Clone, Debug)]
pub(crate) struct Setting {
    pub name: Text,
    /// The arguments and blocks around it, outermost first.
    pub parents: Vec<Text>,
    /// As written, with any quotes.
    pub value: Option<Guarded>,
    pub line: u32,
}

impl Setting {
    /// The value without its quotes, if it is a string literal.
    pub fn literal(&self) -> Option<Guarded> {
        let unquoted = |text: &str| hcl::unquote(text).filter(|(_, rest)| rest.is_empty()).map(|(content, _)| content);
        self.value.as_ref()?.derive(unquoted)
    }

    /// Whether it is an entry of a list such as `ignore_changes`, which names fields or blocks.
    pub fn is_entry(&self) -> bool {
        self.value.is_some() && self.parent() == self.name && super::hcl::LISTS.contains(&self.parent())
    }

    pub fn holds_several_documents(&self) -> bool {
        self.value.as_deref() == Some(SEVERAL_DOCUMENTS)
    }

    /// The argument or block that holds it.
    pub fn parent(&self) -> &str {
        self.parents.last().map_or("", Text::as_str)
    }
}

impl Block {
    pub fn address(&self) -> Option<Address> {
        let is_resource = |address: &Address| !["provider", "variable"].contains(&&*address.resource_type);
        Address::parse(&self.name).filter(is_resource)
    }

    /// Without its module.
    pub fn local_name(&self) -> &str {
        &self.name[self.module.as_ref().map_or(0, String::len)..]
    }

    pub(super) fn in_module(mut self, prefix: &str) -> Self {
        self.references.iter_mut().for_each(|(_, target)| target.insert_str(0, prefix));
        Self { name: format!("{prefix}{}", self.name), module: Some(prefix.into()), ..self }
    }

    /// Whether its `manifest` is decoded from YAML, so that an edit of a field goes there.
    pub fn takes_yaml(&self) -> bool {
        let manifest = self.settings.iter().find(|setting| setting.name == "manifest" && setting.parents.is_empty());
        manifest.is_some_and(|setting| setting.value.as_deref() == Some(FROM_YAML))
    }

    /// The first setting of that name, at any depth.
    pub fn find(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.name == name)
    }

    /// Whether it has an argument or a block of that name at its top.
    pub fn has_argument(&self, name: &str) -> bool {
        self.settings.iter().any(|setting| setting.parents.first().unwrap_or(&setting.name) == name)
    }

    /// The string at exactly these dotted keys, unless part of it is computed.
    pub fn literal_at(&self, keys: &str) -> Option<Guarded> {
        let is_there = |setting: &&Setting| setting.parents.iter().chain([&setting.name]).eq(keys.split('.'));
        self.settings.iter().find(is_there)?.literal().filter(|text| !text.contains("${"))
    }

    /// The setting, if it is there and `true`.
    pub fn enabled(&self, name: &str) -> Option<&Setting> {
        self.find(name).filter(|setting| setting.value.as_deref() == Some("true"))
    }

    /// The entries of a list argument.
    pub fn entries(&self, name: &'static str) -> impl Iterator<Item = (&Setting, &Guarded)> {
        let named = self.settings.iter().filter(move |setting| setting.name == name);
        named.filter_map(|setting| Some((setting, setting.value.as_ref()?)))
    }

    /// The entries of a list argument that are written out, not computed by an expression.
    pub fn literals(&self, name: &'static str) -> impl Iterator<Item = Guarded> {
        self.entries(name).filter_map(|(setting, _)| setting.literal())
    }
}
