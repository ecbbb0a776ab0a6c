//! The arguments of a resource, from the plan or else from its pasted HCL.

use super::Object;
use crate::plan::{Action, Block};
use crate::provider::{Family, OnExisting, manifest};
use crate::value::{Guarded, Path, Value};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ListArgument {
    Unset,
    Set(Vec<Guarded>),
    NotShown,
}

impl ListArgument {
    pub fn in_block(block: &Block, name: &'static str) -> Self {
        if block.find(name).is_none() {
            Self::Unset
        } else if block.entries(name).count() > block.literals(name).count() {
            Self::NotShown
        } else {
            Self::Set(block.literals(name).collect())
        }
    }

    /// Those that the paste shows.
    pub fn entries(&self) -> &[Guarded] {
        match self {
            Self::Set(entries) => entries,
            Self::Unset | Self::NotShown => &[],
        }
    }

    /// For `computed_fields`: whether it covers `path`. `None` if the paste does not show the list.
    pub fn computes(&self, path: &Path) -> Option<bool> {
        match self {
            Self::Unset => Some(manifest::is_computed_by_default(path)),
            Self::Set(entries) => Some(entries.iter().any(|entry| path.starts_with(&Path::parse(entry)))),
            Self::NotShown => None,
        }
    }

    pub fn is_shown(&self) -> bool {
        *self != Self::NotShown
    }
}

impl Object<'_> {
    pub fn list_argument(&self, name: &'static str) -> ListArgument {
        let planned = self.change.after.get(name);
        if planned.is_unset() && self.change.has_values() {
            ListArgument::Unset
        } else if planned.is_fully_known() {
            ListArgument::Set(planned.items().iter().filter_map(Value::text).collect())
        } else if let Some(block) = self.block {
            ListArgument::in_block(block, name)
        } else if planned.is_not_shown() && self.hides_no_argument() {
            ListArgument::Unset
        } else {
            ListArgument::NotShown
        }
    }

    /// A manifest always has `manifest` and `object`, so the count shows whether anything else is hidden.
    pub(super) fn hides_no_argument(&self) -> bool {
        let hidden_bodies = [self.desired, self.planned].into_iter().filter(|body| body.is_not_shown()).count();
        self.family == Family::Manifest && usize::from(self.change.after.hidden) == hidden_bodies
    }

    /// Whether a boolean argument is true on that side of the change. `None` if the paste hides it.
    fn is_set(&self, side: &Value, name: &str) -> Option<bool> {
        if side.is_map() && !side.get(name).is_not_shown() {
            return Some(side.get(name).is_true());
        }
        self.block.map(|block| block.enabled(name).is_some())
    }

    /// Whether a boolean argument is true in the plan. `None` if the paste hides it.
    pub fn is_on(&self, name: &str) -> Option<bool> {
        self.is_set(&self.change.after, name)
    }

    /// Whether the server merges what is sent. `None` if the paste hides that.
    pub fn applies_on_server(&self) -> Option<bool> {
        match self.family {
            Family::Kubectl => self.is_on("server_side_apply"),
            family => Some(family == Family::Manifest),
        }
    }

    pub fn on_existing(&self) -> OnExisting {
        self.family.adapter().on_existing(&self.change.resource_type, &|name| self.is_on(name))
    }

    /// The argument with which the provider's destroy leaves the object alone, if it is set.
    pub fn kept_by(&self) -> Option<&'static str> {
        self.family.adapter().keep_argument().filter(|name| self.is_set(&self.change.before, name) == Some(true))
    }

    /// The same argument, if the paste hides whether it is set.
    pub fn may_be_kept_by(&self) -> Option<&'static str> {
        self.family.adapter().keep_argument().filter(|name| self.is_set(&self.change.before, name).is_none())
    }

    /// Whether the object that is there now will be deleted.
    pub fn is_destroyed(&self) -> bool {
        matches!(self.change.action, Action::Delete | Action::Replace)
            && !self.change.keeps_old
            && self.kept_by().is_none()
    }
}
