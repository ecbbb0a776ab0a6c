//! Pairs each destroyed object with a create of the same object at another address.

use std::collections::{HashMap, HashSet};

use super::Context;
use crate::object::Object;
use crate::plan::{Action, Address};
use crate::provider::{Family, Identity, typed};
use crate::schema::builtin;
use crate::value::{Guarded, Value, pattern};

/// Resources without a name are compared value by value, with this many creates each.
const MAX_CANDIDATES: usize = 50;

/// What two addresses of one object have in common.
#[derive(PartialEq, Eq, Hash)]
struct RemoteName<'o> {
    /// The Kubernetes kind, or else the resource type.
    kind: &'o str,
    /// Of a custom resource.
    group: Option<&'o str>,
    namespace: Option<&'o Guarded>,
    name: Option<&'o Guarded>,
}

/// The index of each such delete, with the index of its create.
pub(super) fn pair_up(context: &Context) -> HashMap<usize, usize> {
    let mut creates: HashMap<RemoteName, Vec<&Object>> = HashMap::new();
    for object in context.with_action(Action::Create) {
        remote_name(object).into_iter().for_each(|name| creates.entry(name).or_default().push(object));
    }
    let mut pairs = HashMap::new();
    for old in context.with_action(Action::Delete).filter(|old| old.change.deposed.is_none() && old.is_destroyed()) {
        let Some(candidates) = remote_name(old).and_then(|name| creates.get_mut(&name)) else { continue };
        if let Some(position) = candidates.iter().take(MAX_CANDIDATES).position(|new| is_same_object(old, new)) {
            pairs.insert(old.index, candidates.remove(position).index);
        }
    }
    pair_within_moved_modules(context, &mut pairs);
    pairs
}

/// A name that comes from another resource is unknown at the new address. Its place in a module that moved tells then.
fn pair_within_moved_modules(context: &Context, pairs: &mut HashMap<usize, usize>) {
    let module = |index: usize| context.objects[index].change.address.as_ref().map_or("", Address::module_prefix);
    let mut targets: HashMap<&str, Option<&str>> = HashMap::new();
    for (from, to) in pairs.iter().map(|(old, new)| (module(*old), module(*new))) {
        // A module that is split has no one target.
        targets.entry(from).and_modify(|known| *known = known.filter(|it| *it == to)).or_insert(Some(to));
    }
    let mut taken: HashSet<usize> = pairs.values().copied().collect();
    for old in context.with_action(Action::Delete).filter(|old| old.change.deposed.is_none() && old.is_destroyed()) {
        let from = module(old.index);
        let Some(to) = targets.get(from).copied().flatten().filter(|_| !pairs.contains_key(&old.index)) else {
            continue;
        };
        let address = Address::parse(&format!("{to}{}", &old.address().text[from.len()..]));
        let new = address.and_then(|address| context.object_at(&address));
        if let Some(new) = new.filter(|new| new.change.action == Action::Create && may_have_same_name(old, new))
            && taken.insert(new.index)
        {
            pairs.insert(old.index, new.index);
        }
    }
}

/// Whether a part of the new name is unknown, and no other part differs.
fn may_have_same_name(old: &Object, new: &Object) -> bool {
    let paths = new.family.adapter().identity_paths(&new.change.resource_type);
    let parts = || paths.iter().map(|keys| (old.stored.dig(keys), new.desired.dig(keys)));
    let differs = |(old, new): (&Value, &Value)| old.text().zip(new.text()).is_some_and(|(old, new)| old != new);
    parts().any(|(_, new)| new.is_unknown()) && !parts().any(differs)
}

fn remote_name<'o>(object: &'o Object) -> Option<RemoteName<'o>> {
    let identity = &object.identity;
    let kind = identity.kind.as_deref().filter(|_| object.family != Family::Other);
    if kind.is_none() && object.family.has_manifest() {
        return None;
    }
    let custom_api = identity.api_version.as_deref().filter(|version| !builtin::is_builtin_api(version));
    Some(RemoteName {
        kind: kind.unwrap_or(&object.change.resource_type),
        group: custom_api.and_then(|version| version.split('/').next()),
        namespace: identity.namespace.name().filter(|namespace| *namespace != "default"),
        name: identity.name.as_ref(),
    })
}

fn is_same_object(old: &Object, new: &Object) -> bool {
    if old.family == Family::Other || old.identity.name.is_none() {
        return has_same_values(old, new);
    }
    // A release of another chart, or labels on another kind, only share the name.
    let differs = |key: &str| {
        let sides = old.stored.get(key).text().zip(new.desired.get(key).text());
        sides.is_some_and(|(old, new)| old != new)
    };
    !differs("chart") && !differs("kind")
}

fn has_same_values(old: &Object, new: &Object) -> bool {
    let configured = || new.desired.entries().iter().filter(|(_, value)| value.is_fully_known());
    let has_telling_value = configured().any(|(_, value)| !value.is("true") && !value.is("false"));
    has_telling_value && configured().all(|(key, value)| old.stored.get(key).same(value))
}

fn agree_where_shown(old: &Object, new: &Object) -> bool {
    let pairs = new.desired.entries().iter().filter_map(|(key, value)| old.stored.get(key).text().zip(value.text()));
    let mut pairs = pairs.peekable();
    pairs.peek().is_some() && pairs.all(|(stored, planned)| stored == planned)
}

/// The only create that may be `old` at another address, where nothing proves it: the paste lacks the values, or a
/// module's upgrade changed them along with the address.
pub(super) fn lookalike<'c, 'a>(context: &'c Context<'a>, old: &Object) -> Option<&'c Object<'a>> {
    let from = old.change.address.as_ref().filter(|_| old.change.deposed.is_none())?;
    let of_type = |action| {
        let searched = context.with_action(action).take(MAX_CANDIDATES);
        searched.filter(|it| it.change.resource_type == from.resource_type).collect::<Vec<_>>()
    };
    let is_other_object = |new: &Object| {
        let names = old.identity.name.as_ref().zip(new.identity.name.as_ref());
        let kinds = old.identity.kind.as_ref().zip(new.identity.kind.as_ref());
        old.family != Family::Other && [names, kinds].iter().flatten().any(|(old, new)| old != new)
    };
    let is_cut = |new: &Object| old.change.cut || new.change.cut;
    let mut creates = of_type(Action::Create);
    // Another key of the same block is most often another item. Only a cut diff can hide that it is the same.
    let is_other_item =
        |new: &Object| new.address().block() == from.block() && !(is_cut(new) && agree_where_shown(old, new));
    creates.retain(|new| !context.is_successor(new) && !is_other_object(new) && !is_other_item(new));
    if creates.len() > 1 || of_type(Action::Delete).len() > 1 {
        let key = pattern!(r#"\["[^"]+"\]"#).find_iter(&from.text).last()?;
        creates.retain(|new| new.address().text.contains(key.as_str()));
    }
    creates.pop().filter(|_| creates.is_empty())
}

/// A resource that this plan creates to patch the very object that `old` has.
pub(super) fn patch_of<'c, 'a>(context: &'c Context<'a>, old: &Object) -> Option<&'c Object<'a>> {
    let Identity { kind, namespace, name, .. } = &old.stored_identity;
    let patches_it = |new: &&Object| {
        let resource_type = &new.change.resource_type;
        let patched = typed::patched_kind(resource_type).or(new.desired.get("kind").as_str());
        typed::patched_part(resource_type).is_some()
            && kind.as_deref().is_some_and(|kind| patched == Some(kind))
            && name.is_some()
            && new.identity.name == *name
            && new.identity.namespace.name() == namespace.name()
    };
    context.with_action(Action::Create).take(MAX_CANDIDATES).find(patches_it)
}
