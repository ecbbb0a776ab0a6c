//! Terraform's progress lines, such as `ADDRESS: Creating...`.

use std::collections::{BTreeMap, BTreeSet};

use super::Address;
use crate::value::Guarded;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Activity {
    Creating,
    Modifying,
    Destroying,
}

/// The last thing that an apply did to one resource.
#[derive(Clone, Debug)]
pub(crate) struct Operation {
    pub address: Address,
    pub activity: Activity,
    pub is_done: bool,
    /// Its last line says that it is still going on.
    pub is_waiting: bool,
    /// The provider's ID of the object, which a create does not have yet.
    pub id: Option<Guarded>,
    pub line: u32,
}

#[derive(Clone, Default)]
pub(crate) struct ApplyLog {
    /// By address.
    operations: BTreeMap<String, Operation>,
    /// The types of all resources that a line names, refreshed ones too.
    pub resource_types: BTreeSet<String>,
    pub destroyed: Vec<Address>,
    /// It ends in `Apply complete!`.
    pub is_complete: bool,
}

/// What a progress line says.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Event {
    /// Only a plan starts this way.
    Refreshing,
    Started(Activity),
    Waiting(Activity),
    Finished(Activity),
    Other,
}

const EVENTS: [(&str, Event); 16] = [
    ("Refreshing state", Event::Refreshing),
    ("Preparing import", Event::Refreshing),
    ("Creating", Event::Started(Activity::Creating)),
    ("Still creating", Event::Waiting(Activity::Creating)),
    ("Creation complete", Event::Finished(Activity::Creating)),
    ("Modifying", Event::Started(Activity::Modifying)),
    ("Still modifying", Event::Waiting(Activity::Modifying)),
    ("Modifications complete", Event::Finished(Activity::Modifying)),
    ("Destroying", Event::Started(Activity::Destroying)),
    ("Still destroying", Event::Waiting(Activity::Destroying)),
    ("Destruction complete", Event::Finished(Activity::Destroying)),
    ("Read", Event::Other),
    ("Still ", Event::Other),
    ("Import", Event::Other),
    ("Opening", Event::Other),
    ("Closing", Event::Other),
];

pub(super) fn parse(line: &str) -> Option<(Address, Event)> {
    let (address, rest) = Address::read(line)?;
    let words = rest.strip_prefix(": ")?;
    EVENTS.iter().find(|(start, _)| words.starts_with(start)).map(|(_, event)| (address, *event))
}

/// The `[id=…]` of a progress line. Terraform cuts the middle out of a long one, which is then of no use.
pub(super) fn id_in(line: &str) -> Option<Guarded> {
    let (_, rest) = line.rsplit_once(" [id=")?;
    let id = rest.split_once(", ").map(|(id, _elapsed)| id).or(rest.strip_suffix(']'))?;
    (!id.is_empty() && !id.contains("...")).then(|| id.into())
}

impl Event {
    /// How a progress line words it.
    pub(super) fn words(self) -> String {
        let words = EVENTS.iter().find(|(_, event)| *event == self).map_or("", |(words, _)| words);
        match self {
            Self::Finished(_) => words.into(),
            Self::Other => "Reading...".into(),
            Self::Refreshing | Self::Started(_) | Self::Waiting(_) => format!("{words}..."),
        }
    }
}

impl ApplyLog {
    pub(super) fn note(&mut self, address: Address, event: Event, id: Option<Guarded>, line: u32) {
        self.resource_types.insert(address.resource_type.clone());
        let (activity, is_done) = match event {
            Event::Started(activity) | Event::Waiting(activity) => (activity, false),
            Event::Finished(activity) => (activity, true),
            Event::Refreshing | Event::Other => return,
        };
        self.destroyed.extend((event == Event::Finished(Activity::Destroying)).then(|| address.clone()));
        let is_waiting = event == Event::Waiting(activity);
        let earlier = self.operation_on(&address).filter(|earlier| earlier.activity == activity);
        let id = id.or_else(|| earlier?.id.clone());
        self.operations.insert(address.text.clone(), Operation { address, activity, is_done, is_waiting, id, line });
    }

    pub(super) fn append(&mut self, later: Self) {
        self.operations.extend(later.operations);
        self.resource_types.extend(later.resource_types);
        self.destroyed.extend(later.destroyed);
        self.is_complete |= later.is_complete;
    }

    /// Forgets the operations on other resources.
    pub fn keep(&mut self, is_wanted: impl Fn(&Address) -> bool) {
        self.operations.retain(|_, operation| is_wanted(&operation.address));
        self.destroyed.retain(is_wanted);
    }

    /// Gives each address what `rewrite` makes of it, if that is anything.
    pub(super) fn rewrite_addresses(&mut self, mut rewrite: impl FnMut(&Address) -> Option<Address>) {
        let addresses = self.operations.values_mut().map(|operation| &mut operation.address);
        for address in addresses.chain(&mut self.destroyed) {
            if let Some(new) = rewrite(address) {
                *address = new;
            }
        }
        let operations = std::mem::take(&mut self.operations).into_values();
        self.operations.extend(operations.map(|operation| (operation.address.text.clone(), operation)));
    }

    /// Gives each ID what `rewrite` makes of it.
    pub fn rewrite_ids(&mut self, mut rewrite: impl FnMut(&Address, &Guarded) -> Option<Guarded>) {
        for operation in self.operations.values_mut() {
            operation.id = operation.id.as_ref().and_then(|id| rewrite(&operation.address, id));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.resource_types.is_empty() && !self.is_complete
    }

    pub fn shows_apply(&self) -> bool {
        !self.operations.is_empty() || self.is_complete
    }

    pub fn operation_on(&self, address: &Address) -> Option<&Operation> {
        self.operations.get(&address.text)
    }

    pub fn operations(&self) -> impl Iterator<Item = &Operation> {
        self.operations.values()
    }

    /// Whether the server accepted what the plan sent for this resource.
    pub fn has_written(&self, address: &Address) -> bool {
        self.operation_on(address).is_some_and(|last| last.is_done && last.activity != Activity::Destroying)
    }
}
