//! What a plan does to one resource instance.

use std::fmt;

use super::Address;
use crate::value::{Path, Value};

/// The key under which an update holds the changed lines whose surrounding blocks were cut from the paste.
pub(crate) const ORPHANS: &str = "...";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Action {
    Create,
    Update,
    Replace,
    Delete,
    Read,
    Forget,
    #[default]
    NoOp,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Replace => "replace",
            Self::Delete => "delete",
            Self::Read => "read",
            Self::Forget => "forget",
            Self::NoOp => "no-op",
        }
    }
}

/// Terraform's own reason for an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Tainted,
    Requested,
    Triggered,
    NotInConfiguration,
    ModuleRemoved,
    WrongRepetition,
    CountIndex,
    EachKey,
    NoMoveTarget,
    Disabled,
    ConfigUnknown,
    DependencyPending,
    CheckBlock,
}

/// Each reason as a JSON plan names it, and a fragment of how a text plan words it. The first match wins.
const REASONS: [(Reason, &str, &str); 13] = [
    (Reason::Tainted, "replace_because_tainted", "is tainted"),
    (Reason::Requested, "replace_by_request", "as requested"),
    (Reason::Triggered, "replace_by_triggers", "replace_triggered_by"),
    (Reason::NoMoveTarget, "delete_because_no_move_target", ", which is not in configuration"),
    (Reason::NotInConfiguration, "delete_because_no_resource_config", "is not in configuration"),
    (Reason::ModuleRemoved, "delete_because_no_module", "is not in configuration"),
    (Reason::WrongRepetition, "delete_because_wrong_repetition", "(because resource "),
    (Reason::CountIndex, "delete_because_count_index", "out of range for count"),
    (Reason::EachKey, "delete_because_each_key", "not in for_each map"),
    (Reason::Disabled, "delete_because_enabled_false", "enabled is false"),
    (Reason::ConfigUnknown, "read_because_config_unknown", "values not yet known"),
    (Reason::DependencyPending, "read_because_dependency_pending", "with changes pending"),
    (Reason::CheckBlock, "read_because_check_nested", "verify a check block"),
];

impl Reason {
    pub(super) fn from_code(code: &str) -> Option<Self> {
        REASONS.iter().find(|(_, known, _)| *known == code).map(|(reason, ..)| *reason)
    }

    pub(super) fn code(self) -> Option<&'static str> {
        REASONS.iter().find(|(reason, ..)| *reason == self).map(|(_, code, _)| *code)
    }

    pub(super) fn from_words(text: &str) -> Option<Self> {
        REASONS.iter().find(|(.., words)| text.contains(words)).map(|(reason, ..)| *reason)
    }
}

/// Where a change stands in a JSON plan, such as `resource_changes[3]`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JsonEntry(pub &'static str, pub usize);

impl fmt::Display for JsonEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}[{}]", self.0, self.1)
    }
}

/// A path that forces a replacement.
#[derive(Clone, Debug)]
pub(crate) struct Forced {
    pub path: Path,
    pub line: u32,
    /// A cut took away the blocks around its line, so `path` lacks its middle.
    pub is_orphan: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Change {
    /// `None` for a fragment that lost its header.
    pub address: Option<Address>,
    /// Guessed from the attributes of such a fragment; may be empty.
    pub resource_type: String,
    pub action: Action,
    /// A replacement in the order `+/-`.
    pub create_first: bool,
    /// A replacement that forgets the old object instead of destroying it.
    pub keeps_old: bool,
    pub reason: Option<Reason>,
    pub moved_from: Option<String>,
    pub importing: bool,
    /// The key of an old object that a failed replacement left beside the live one.
    pub deposed: Option<String>,
    /// Terraform put it off until a later plan.
    pub is_deferred: bool,
    pub line: u32,
    pub last_line: u32,
    pub json_entry: Option<JsonEntry>,
    pub before: Value,
    pub after: Value,
    pub forced: Vec<Forced>,
    /// `forced` is Terraform's whole list, and not only the markers that happened to be printed.
    pub forced_is_complete: bool,
    /// Some of the change is missing from the paste.
    pub cut: bool,
    /// A multi-line string lost the columns that tell a removed line from a YAML list item.
    pub ambiguous: bool,
}

impl Change {
    pub fn address_text(&self) -> Option<&str> {
        self.address.as_ref().map(|address| address.text.as_str())
    }

    /// What tells it apart from the other changes of its run.
    pub fn key(&self) -> Option<(&str, Option<&str>)> {
        Some((self.address_text()?, self.deposed.as_deref()))
    }

    /// Whether the plan sends the object to the server.
    pub fn writes(&self) -> bool {
        matches!(self.action, Action::Create | Action::Update | Action::Replace)
    }

    /// Completes "It is destroyed because …".
    pub fn why_deleted(&self) -> &'static str {
        match self.reason {
            _ if self.deposed.is_some() => "it is the deposed object of a replacement that did not finish",
            Some(Reason::NotInConfiguration) => "its block is no longer in the configuration",
            Some(Reason::ModuleRemoved) => "its module is no longer in the configuration, or is switched off",
            Some(Reason::WrongRepetition) => "`count` or `for_each` was added to its block or taken from it",
            Some(Reason::CountIndex) => "`count` no longer reaches its index",
            Some(Reason::EachKey) => "its key is no longer in `for_each`",
            Some(Reason::NoMoveTarget) => "a `moved` block sends it to an address that is not in the configuration",
            Some(Reason::Disabled) => "`enabled` is false",
            _ => "the configuration no longer has it, or this is a destroy run",
        }
    }

    /// False for a header alone, and for streamed JSON.
    pub fn has_values(&self) -> bool {
        self.before.is_map() || self.after.is_map()
    }
}
