//! Finds the resources that are to manage one and the same object.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use super::prelude::*;
use crate::provider::{Identity, Namespace, typed};

/// Each error is held against this many blocks.
const MAX_SEARCHED_BLOCKS: usize = 1000;

/// What two such resources have in common.
#[derive(PartialEq, Eq, Hash)]
struct ObjectKey {
    /// Two modules can serve two clusters.
    module: String,
    /// The kind with its group, or else the resource type.
    kind: String,
    namespace: Option<Guarded>,
    name: Guarded,
    /// An apply drops all else that its manager had set, whichever part of the object that is.
    manager_of_patch: Option<Guarded>,
}

impl ObjectKey {
    fn of(address: &Address, identity: &Identity, argument: impl Fn(&str) -> Option<Guarded>) -> Option<Self> {
        let family = Family::of(&address.resource_type);
        let is_patch = typed::patched_part(&address.resource_type).is_some();
        let is_taint = address.resource_type == typed::NODE_TAINT;
        let is_placed = is_taint || identity.namespace != Namespace::NotShown;
        let is_named = is_placed && (identity.kind.is_some() || !family.has_manifest());
        let name = identity.name.clone().filter(|_| is_named && family != Family::Other)?;
        let typed_as = match is_patch {
            true => Identity {
                kind: argument("kind").or(typed::patched_kind(&address.resource_type).map(Into::into)),
                api_version: argument("api_version"),
                ..Identity::default()
            },
            false => identity.clone(),
        };
        let kind = typed_as.with_group_in_kind().kind;
        Some(Self {
            module: address.module_prefix().into(),
            kind: kind.map_or(address.resource_type.clone(), |kind| (*kind).into()),
            namespace: identity.namespace.name().cloned(),
            name,
            manager_of_patch: if is_patch && !is_taint { Some(argument("field_manager")?) } else { None },
        })
    }
}

/// The index of each create or update whose object another one has too, with the index of that one.
pub(super) fn pair_up(context: &Context) -> HashMap<usize, usize> {
    let (mut first, mut pairs) = (HashMap::new(), HashMap::new());
    for object in context.with_action(Action::Update).chain(context.with_action(Action::Create)) {
        let Some(address) = object.change.address.as_ref().filter(|_| !may_share(object)) else { continue };
        let Some(key) = ObjectKey::of(address, &object.identity, |name| object.desired.get(name).text()) else {
            continue;
        };
        match first.entry(key) {
            Entry::Occupied(earlier) => pairs.extend([(object.index, *earlier.get()), (*earlier.get(), object.index)]),
            Entry::Vacant(place) => _ = place.insert(object.index),
        }
    }
    pairs
}

/// The creates and updates of whole objects, by kind, namespace and name, whatever their modules are.
pub(super) struct Keepers(HashMap<ObjectKey, Vec<usize>>);

impl Keepers {
    pub fn of(context: &Context) -> Self {
        let mut found = HashMap::<_, Vec<_>>::new();
        let keeps = |it: &&Object| matches!(it.change.action, Action::Create | Action::Update);
        for object in context.objects.iter().filter(keeps) {
            Self::key(object).into_iter().for_each(|key| found.entry(key).or_default().push(object.index));
        }
        Self(found)
    }

    fn key(object: &Object) -> Option<ObjectKey> {
        let address = object.change.address.as_ref().filter(|it| typed::patched_part(&it.resource_type).is_none())?;
        let key = ObjectKey::of(address, &object.named_identity(), |_| None).filter(|_| !may_share(object))?;
        Some(ObjectKey { module: String::new(), ..key })
    }

    /// The index of one that is not `object` itself.
    pub fn beside(&self, object: &Object) -> Option<usize> {
        self.0.get(&Self::key(object)?)?.iter().copied().find(|index| *index != object.index)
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
    let mut namesakes = context.visible_blocks().take(MAX_SEARCHED_BLOCKS).filter(has_that_name).take(MAX_PER_RULE);
    namesakes.find(|other| key_of(other).as_ref() == Some(&own) && has_same_provider(block, other))
}

/// Whether both name the same configuration of their provider, or both take the default one.
fn has_same_provider(one: &Block, other: &Block) -> bool {
    let [one, other] =
        [one, other].map(|block| block.settings.iter().find(|it| it.name == "provider" && it.parents.is_empty()));
    one.map(|it| &it.value) == other.map(|it| &it.value)
}

/// `None` if the paste does not show their providers, or if they have two different ones.
pub(super) fn is_same_cluster(context: &Context, one: &Object, other: &Object) -> Option<bool> {
    let names = [one, other].map(|object| object.address().block());
    if names[0] == names[1] {
        // OpenTofu can give each instance of a block a provider of its own.
        return (!context.versions().is_opentofu).then_some(true);
    }
    let blocks = context.block(&names[0]).zip(context.block(&names[1]));
    let (own, others) = blocks.filter(|_| one.family.provider() == other.family.provider())?;
    Some(has_same_provider(own, others))
}
