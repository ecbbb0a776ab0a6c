//! Finds the resources that are to manage one and the same object.

use std::collections::HashMap;

use super::prelude::*;
use super::served;
use crate::plan::Refreshed;
use crate::provider::{Identity, Namespace, typed};
use crate::schema::{builtin, usual_plural};

/// Each error is held against this many blocks.
const MAX_SEARCHED_BLOCKS: usize = 1000;
/// Each resource is held against this many others with its object.
const MAX_NAMESAKES: usize = 50;

/// What two such resources have in common.
#[derive(PartialEq, Eq, Hash)]
struct ObjectKey {
    /// A built-in kind, the plural of another with its group, or else the resource type.
    kind: String,
    namespace: Option<Guarded>,
    name: Guarded,
    /// An apply drops all else that its manager had set, whichever part of the object that is.
    manager_of_patch: Option<Guarded>,
}

impl ObjectKey {
    fn of_object(object: &Object) -> Option<Self> {
        let address = object.change.address.as_ref().filter(|_| !may_share(object))?;
        Self::of(address, &object.named_identity(), |name| object.desired.get(name).text())
    }

    fn of_failed(incident: &Incident) -> Option<Self> {
        match incident.planned {
            Some(object) => Self::of_object(object),
            None => Self::of(incident.known_address()?, &incident.identity(), |_| None),
        }
    }

    /// A release's ID lacks its namespace, and a patch's lacks its manager, so those have no key.
    fn of_id(address: &Address, id: &Guarded) -> Option<Self> {
        let adapter = Family::of(&address.resource_type).adapter();
        let identity = adapter.identity(&address.resource_type, &|_| None).or(adapter.identity_in_id(id)?);
        Self::of(address, &identity, |_| None)
            .filter(|_| address.resource_type != typed::NODE_TAINT && !address.is_data_source())
    }

    fn of(address: &Address, identity: &Identity, argument: impl Fn(&str) -> Option<Guarded>) -> Option<Self> {
        let family = Family::of(&address.resource_type);
        let is_patch = typed::patched_part(&address.resource_type).is_some();
        let is_taint = address.resource_type == typed::NODE_TAINT;
        let is_placed = is_taint || identity.namespace != Namespace::NotShown;
        let is_named = is_placed && (identity.kind.is_some() || identity.plural.is_some() || !family.has_manifest());
        let name = identity.name.clone().filter(|_| is_named && family != Family::Other)?;
        let typed_as = match is_patch {
            true => Identity {
                kind: argument("kind").or(typed::patched_kind(&address.resource_type).map(Into::into)),
                api_version: argument("api_version"),
                ..Identity::default()
            },
            false => identity.clone(),
        };
        Some(Self {
            kind: kind_in_key(&typed_as).unwrap_or_else(|| address.resource_type.clone()),
            namespace: identity.namespace.name().cloned(),
            name,
            manager_of_patch: if is_patch && !is_taint { Some(argument("field_manager")?) } else { None },
        })
    }
}

/// The ID of a `kubectl_manifest` has only the plural of a custom kind.
fn kind_in_key(identity: &Identity) -> Option<String> {
    let custom = identity.api_version.as_deref().filter(|it| !builtin::is_builtin_api(it));
    let (kind, plural) = (identity.kind.as_deref(), identity.plural.as_deref());
    match custom.and_then(|it| it.split_once('/')) {
        Some((group, _)) => Some(format!("{}.{group}", kind.map(usual_plural).or(plural.map(Into::into))?)),
        None => kind.or(plural).map(Into::into),
    }
}

/// Another resource of its module among `others` that is surely about the same whole object.
pub(super) fn twin<'c, 'a>(object: &Object, others: impl Iterator<Item = &'c Object<'a>>) -> Option<&'c Object<'a>> {
    let key = |it: &Object| {
        let address = it.change.address.as_ref().filter(|it| typed::patched_part(&it.resource_type).is_none())?;
        // Two modules can serve two clusters.
        Some((ObjectKey::of(address, &it.named_identity(), |_| None)?, address.module_prefix().to_owned()))
    };
    let mut others = others.take(MAX_NAMESAKES).peekable();
    let own = others.peek().and_then(|_| key(object))?;
    others.find(|other| key(other).as_ref() == Some(&own))
}

/// A resource that has its object after the run.
#[derive(Clone, Copy)]
pub(super) struct Holder<'c, 'a> {
    pub address: &'a Address,
    pub line: u32,
    /// `None` if the plan leaves it alone.
    pub planned: Option<&'c Object<'a>>,
    /// A refresh drops a resource whose API is gone. If its block is gone too, no line of the plan says so.
    pub may_be_dropped: bool,
}

impl Holder<'_, '_> {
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
pub(super) struct HolderIndex {
    by_object: HashMap<ObjectKey, Vec<Place>>,
    /// For each module, by how many its planned holders with a namesake in another module outnumber the rest.
    shared_surplus: HashMap<String, isize>,
}

impl HolderIndex {
    fn of(context: &Context) -> Self {
        let mut by_object = HashMap::<_, Vec<_>>::new();
        let mut add = |key: Option<ObjectKey>, place| key.map(|key| by_object.entry(key).or_default().push(place));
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
        Self { by_object, shared_surplus }
    }
}

impl<'a> Context<'a> {
    /// The others that have the object of `object`. Untouched ones come first, then updates, then creates.
    pub(super) fn holders_beside(&self, object: &Object) -> Vec<Holder<'_, 'a>> {
        self.holders_but(&object.address(), ObjectKey::of_object(object))
    }

    /// The same for a resource that failed, which the paste need not plan.
    pub(super) fn holders_beside_failed(&self, incident: &Incident) -> Vec<Holder<'_, 'a>> {
        self.holders_but(&incident.address(), ObjectKey::of_failed(incident))
    }

    /// Whether the two look like one block in two calls of a module, each for a cluster of its own. Most of what such
    /// a call plans has a namesake.
    pub(super) fn are_mirrored(&self, planned: &Address, other: &Address) -> bool {
        let surplus = self.holder_index().shared_surplus.get(planned.module_prefix());
        let are_calls = !planned.modules.is_empty() && !other.modules.is_empty();
        are_calls
            && planned.module_prefix() != other.module_prefix()
            && planned.local_block() == other.local_block()
            && surplus.is_some_and(|surplus| *surplus > 0)
    }

    /// The indexes of the untouched resources that have the object of a change or an error. A link needs no others.
    pub fn untouched_in_play(&self) -> Vec<usize> {
        let failed = self.failures.iter().map(|failure| ObjectKey::of_failed(&Incident::new(self, failure)));
        let mut indexes = Vec::new();
        for key in self.objects.iter().map(ObjectKey::of_object).chain(failed) {
            for place in self.places_of(key) {
                if let Place::Untouched(index) = place {
                    indexes.push(*index);
                }
            }
        }
        indexes
    }

    fn holders_but(&self, address: &Address, key: Option<ObjectKey>) -> Vec<Holder<'_, 'a>> {
        let holders = self.places_of(key).iter().filter_map(|place| self.holder_at(*place));
        holders.filter(|it| it.address != address).collect()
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

/// A token request stores nothing, and a `kubectl_manifest` can own only a part, or go to a namespace that is unknown.
fn may_share(object: &Object) -> bool {
    let owns_part = || ["server_side_apply", "apply_only"].iter().any(|name| object.is_on(name) == Some(true));
    let is_unplaced = object.change.after.get("override_namespace").is_unknown();
    object.identity.is_kind("TokenRequest") || object.family == Family::Kubectl && (is_unplaced || owns_part())
}

/// Another block of the pasted HCL that names the same object as `block`, through the same provider.
pub(super) fn other_block<'a>(context: &Context<'a>, block: &Block) -> Option<&'a Block> {
    let key_of = |block: &Block| {
        let address = block.address().filter(|address| !address.is_data_source())?;
        let argument = |keys: &str| block.literal_at(keys);
        let identity = Family::of(&address.resource_type).adapter().identity(&address.resource_type, &argument);
        ObjectKey::of(&address, &identity.or(Identity::default()), argument)
    };
    let own = key_of(block)?;
    let name = &block.find("name")?.value;
    let has_that_name =
        |other: &&Block| other.name != block.name && other.find("name").is_some_and(|it| it.value == *name);
    let of_module = context.visible_blocks().take(MAX_SEARCHED_BLOCKS).filter(|other| other.module == block.module);
    let mut namesakes = of_module.filter(has_that_name).take(MAX_PER_RULE);
    namesakes.find(|other| key_of(other).as_ref() == Some(&own) && has_same_provider(block, other))
}

/// Whether both name the same configuration of their provider, or both take the default one.
fn has_same_provider(one: &Block, other: &Block) -> bool {
    let [one, other] =
        [one, other].map(|block| block.settings.iter().find(|it| it.name == "provider" && it.parents.is_empty()));
    one.map(|it| &it.value) == other.map(|it| &it.value)
}

/// `None` if the paste does not show their providers, or if they have two different ones. A module can be given any.
pub(super) fn is_same_cluster(context: &Context, one: &Address, other: &Address) -> Option<bool> {
    if one.module_prefix() != other.module_prefix() {
        return None;
    }
    let names = [one, other].map(Address::block);
    if names[0] == names[1] {
        // OpenTofu can give each instance of a block a provider of its own.
        return (!context.versions().is_opentofu).then_some(true);
    }
    let providers = [one, other].map(|it| Family::of(&it.resource_type).provider());
    let (own, others) =
        context.block(&names[0]).zip(context.block(&names[1])).filter(|_| providers[0] == providers[1])?;
    Some(has_same_provider(own, others))
}
