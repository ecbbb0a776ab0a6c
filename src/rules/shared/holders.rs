//! The index of a run's resources by the object that each has after it.

use std::collections::HashMap;

use super::{MAX_NAMESAKES, ObjectKey, is_same_cluster};
use crate::plan::Refreshed;
use crate::provider::typed;
use crate::rules::prelude::*;
use crate::rules::served;

/// A resource that has its object after the run.
#[derive(Clone, Copy)]
pub(in crate::rules) struct Holder<'c, 'a> {
    pub address: &'a Address,
    pub line: u32,
    /// `None` if the plan leaves it alone.
    pub planned: Option<&'c Object<'a>>,
    /// A refresh drops a resource whose API is gone. If its block is gone too, no line of the plan says so.
    pub may_be_dropped: bool,
}

impl Holder<'_, '_> {
    /// Whether the refresh has found its object.
    fn is_stored(self) -> bool {
        !self.may_be_dropped && self.planned.is_none_or(|it| it.is_update())
    }

    pub fn is_in_other_module_than(&self, address: &Address) -> bool {
        self.address.module_prefix() != address.module_prefix()
    }

    pub fn cite_in(&self, finding: &mut Finding) {
        const LABEL: &str = "the same object";
        match self.planned {
            Some(object) => finding.cite_action(object, LABEL),
            None => finding.cite(self.line, &self.address.text, LABEL),
        }
    }
}

#[derive(Clone, Copy)]
enum Place {
    /// An index into the run's `untouched`.
    Untouched(usize),
    /// An index into its changes.
    Planned(usize),
}

/// Where the run has each holder, by its object and whatever its module is.
pub(in crate::rules) struct HolderIndex {
    by_object: HashMap<ObjectKey, Vec<Place>>,
    /// For each namespace, the first holder of an object that is in it before the run.
    residents: HashMap<Guarded, Place>,
    /// For each module, by how many its planned holders with a namesake in another module outnumber the rest.
    shared_surplus: HashMap<String, isize>,
}

impl HolderIndex {
    fn of(context: &Context) -> Self {
        let mut by_object = HashMap::<_, Vec<_>>::new();
        let mut residents = HashMap::new();
        let mut add = |key: Option<ObjectKey>, place| {
            let Some(key) = key else { return };
            if let Some(namespace) = &key.namespace
                && !residents.contains_key(namespace)
                && context.holder_at(place).is_some_and(Holder::is_stored)
            {
                residents.insert(namespace.clone(), place);
            }
            by_object.entry(key).or_default().push(place);
        };
        for (index, Refreshed { address, id, .. }) in context.run.untouched.iter().enumerate() {
            add(ObjectKey::of_id(address, id), Place::Untouched(index));
        }
        for object in context.with_action(Action::Update).chain(context.with_action(Action::Create)) {
            add(ObjectKey::of_object(object), Place::Planned(object.index));
        }
        let mut shared_surplus = HashMap::new();
        for places in by_object.values() {
            let holders = Vec::from_iter(places.iter().filter_map(|it| context.holder_at(*it)));
            let modules = || holders.iter().map(|it| it.address.module_prefix());
            let vote = if modules().min() == modules().max() { -1 } else { 1 };
            for holder in holders.iter().filter(|it| it.planned.is_some()) {
                *shared_surplus.entry(holder.address.module_prefix().to_owned()).or_default() += vote;
            }
        }
        Self { by_object, residents, shared_surplus }
    }
}

impl<'a> Context<'a> {
    /// The others that have the object of `object`, unless their provider is seen to be another. Untouched ones come
    /// first, then updates, then creates.
    pub(in crate::rules) fn holders_beside(&self, object: &Object) -> Vec<Holder<'_, 'a>> {
        self.holders_but(&object.address(), ObjectKey::of_object(object))
    }

    /// The same for a resource that failed, which the paste need not plan.
    pub(in crate::rules) fn holders_beside_failed(&self, incident: &Incident) -> Vec<Holder<'_, 'a>> {
        self.holders_but(&incident.address(), ObjectKey::of_failed(incident))
    }

    /// A resource whose object is in the namespace that `object` creates.
    pub(in crate::rules) fn resident_of(&self, object: &Object) -> Option<Holder<'_, 'a>> {
        let resident = self.holder_at(self.place_of_resident(object)?)?;
        (is_same_cluster(self, &object.address(), resident.address) != Some(false)).then_some(resident)
    }

    fn place_of_resident(&self, object: &Object) -> Option<Place> {
        let is_new_namespace = object.change.action == Action::Create && object.identity.is_kind("Namespace");
        let name = object.identity.name.as_ref().filter(|_| is_new_namespace)?;
        // A second resource for the namespace hints at a second cluster, where its residents may be.
        let is_only_holder = self.places_of(ObjectKey::of_object(object)).len() == 1;
        self.holder_index().residents.get(name).copied().filter(|_| is_only_holder)
    }

    /// Whether the two look like one block in two calls of a module, each for a cluster of its own. Most of what such
    /// a call plans has a namesake.
    pub(in crate::rules) fn are_mirrored(&self, planned: &Address, other: &Address) -> bool {
        let surplus = self.holder_index().shared_surplus.get(planned.module_prefix());
        let are_calls = !planned.modules.is_empty() && !other.modules.is_empty();
        are_calls
            && planned.module_prefix() != other.module_prefix()
            && planned.local_block() == other.local_block()
            && surplus.is_some_and(|surplus| *surplus > 0)
    }

    /// The indexes of the untouched resources that have the object of a change or an error, or that are in a namespace
    /// which is to be created. A link needs no others.
    pub fn untouched_in_play(&self) -> Vec<usize> {
        let failed = self.failures.iter().map(|failure| ObjectKey::of_failed(&Incident::new(self, failure)));
        let keys = self.objects.iter().map(ObjectKey::of_object).chain(failed);
        let namesakes = keys.flat_map(|key| self.places_of(key)).copied();
        let residents = self.objects.iter().filter_map(|it| self.place_of_resident(it));
        let index_of = |place| match place {
            Place::Untouched(index) => Some(index),
            Place::Planned(_) => None,
        };
        namesakes.chain(residents).filter_map(index_of).collect()
    }

    fn holders_but(&self, address: &Address, key: Option<ObjectKey>) -> Vec<Holder<'_, 'a>> {
        let holders = self.places_of(key).iter().filter_map(|place| self.holder_at(*place));
        holders
            .filter(|it| it.address != address && is_same_cluster(self, address, it.address) != Some(false))
            .collect()
    }

    fn places_of(&self, key: Option<ObjectKey>) -> &[Place] {
        let places = key.and_then(|key| self.holder_index().by_object.get(&key));
        places.map_or(&[], |places| &places[..places.len().min(MAX_NAMESAKES)])
    }

    fn holder_at(&self, place: Place) -> Option<Holder<'_, 'a>> {
        Some(match place {
            Place::Untouched(index) => {
                let Refreshed { address, line, .. } = &self.run.untouched[index];
                let resource_type = &address.resource_type;
                let may_be_retired = typed::retirement(resource_type).is_some() || resource_type == typed::AUTOSCALER;
                let may_be_dropped = may_be_retired && !served::is_shown_served(self, resource_type);
                Holder { address, line: *line, planned: None, may_be_dropped }
            }
            Place::Planned(index) => {
                let object = &self.objects[index];
                let address = object.change.address.as_ref()?;
                Holder { address, line: object.change.line, planned: Some(object), may_be_dropped: false }
            }
        })
    }

    fn holder_index(&self) -> &HolderIndex {
        self.holders.get_or_init(|| HolderIndex::of(self))
    }
}
