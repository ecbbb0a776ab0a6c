//! Finds the resources that are to manage one and the same object.

mod holders;
mod units;

pub(super) use holders::{Holder, HolderIndex};
pub(super) use units::note_moves;

use super::prelude::*;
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
            kind: qualified_kind(&typed_as).unwrap_or_else(|| address.resource_type.clone()),
            namespace: identity.namespace.name().cloned(),
            name,
            manager_of_patch: if is_patch && !is_taint { Some(argument("field_manager")?) } else { None },
        })
    }
}

/// A built-in kind, or else the name of its CRD. The ID of a `kubectl_manifest` has only the plural of a custom kind.
pub(super) fn qualified_kind(identity: &Identity) -> Option<String> {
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
