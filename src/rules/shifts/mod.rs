//! Explains instances that are replaced because the items of a list moved up or down, and keys them by name.

mod find;

use super::prelude::*;
use crate::provider::{Identity, Namespace};
use crate::value::pattern;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shift {
    /// A name passes between two instances.
    Shown,
    /// Its key is a position, and that is all that the plan shows.
    Possible,
    NoSign,
}

/// Adds to `finding` what the plan shows of a shift. `paths` force the replacement.
pub(super) fn explain<'a>(context: &Context<'a>, object: &Object<'a>, paths: &[Path], finding: &mut Finding) -> Shift {
    if !object.change.address.as_ref().is_some_and(Address::has_key) {
        return explain_without_keys(context, object, paths, finding);
    }
    let siblings = find::siblings(context, object);
    let shift = find::name_holder(&siblings, object, paths).or_else(|| find::name_heir(context, object, paths));
    if let Some((path, other)) = shift {
        drop_code_of_revert(finding);
        if object.change.moved_from.is_some() {
            explain_crossed_moves(&siblings, path, finding);
        } else {
            explain_shifted_list(context, other, &siblings, path, finding);
        }
        return Shift::Shown;
    }
    if let Some(other) = find::in_other_module_instance(context, object, paths) {
        explain_shifted_modules(object, other, finding);
        return Shift::Shown;
    }
    if !may_have_shifted(context, object, &siblings, paths) {
        return Shift::NoSign;
    }
    finding.detail(
        "Its key is a position. If you took an item out of that list, or reordered it, this instance only got its \
         neighbour's values.",
    );
    finding.fix("key-by-name", "If the list shifted, key the instances by name, with a `moved` block for each", []);
    Shift::Possible
}

/// The instance of the same block that is replaced to get the name of this destroyed one.
pub(super) fn heir_of<'c, 'a>(context: &'c Context<'a>, object: &Object) -> Option<&'c Object<'a>> {
    let Identity { name, namespace, .. } = &object.stored_identity;
    let takes_name = |it: &&Object| {
        let is_renamed = it.change.action == Action::Replace && it.stored_identity.name != *name;
        is_renamed
            && it.identity.name == *name
            && it.identity.namespace.name().is_none_or(|it| Some(it) == namespace.name())
    };
    name.as_ref().and_then(|_| find::siblings(context, object).into_iter().find(takes_name))
}

fn may_have_shifted(context: &Context, object: &Object, siblings: &[&Object], paths: &[Path]) -> bool {
    let address = object.address().text;
    let is_shortened = siblings.iter().any(|it| it.change.action == Action::Delete);
    // Modules turn a resource on and off with a `count` of one.
    let is_alone = context.run.has_whole_plan && context.instances(&object.address().block()).nth(1).is_none();
    let is_switch = address.ends_with(".this[0]") || address.ends_with("[0]") && is_alone;
    pattern!(r#"\["?\d+"?\]$"#).is_match(&address) && (is_shortened || !is_switch && paths.iter().any(find::is_name))
}

fn explain_shifted_list(context: &Context, other: &Object, siblings: &[&Object], path: &Path, finding: &mut Finding) {
    let address = other.address();
    finding.detail(format!(
        "A name passes between this and {}, so the items of a list shifted, and objects that should stay are destroyed \
         too.",
        code(&address)
    ));
    let name = |it: &Object| find::names(it, path)[0].clone().filter(|name| !name.holds_secret());
    // One file of manifests gives one name to objects of several kinds.
    let kinds = advice::unique(siblings.iter().filter_map(|it| it.stored_identity.kind.clone()));
    let names: Vec<_> = siblings.iter().filter_map(|it| name(it)).collect();
    let is_name_enough = kinds.len() <= 1 && advice::unique(&names).len() == names.len();
    let move_to_name = |it: &&Object| {
        let key = hcl::quote(&if is_name_enough { name(it)?.to_string() } else { whole_name(it)? });
        let to = Address::parse(&format!("{}{}[{key}]", address.module_prefix(), address.local_block()))?;
        Some(context.move_to(it.address(), to))
    };
    let keys = if is_name_enough { "the names" } else { "`KIND/NAMESPACE/NAME`, or `KIND/NAME` without a namespace," };
    let title = format!(
        "Use `for_each` with {keys} as keys, and move every instance to its name. Add a block for each that this plan \
         leaves alone, or it is destroyed"
    );
    finding.fix("for-each", title, siblings.iter().filter_map(move_to_name));
    finding.put_fix_first("for-each");
}

/// `None` if the paste hides a part of it.
fn whole_name(object: &Object) -> Option<String> {
    let Identity { kind, namespace, name, .. } = object.named_identity();
    let namespace = match namespace {
        Namespace::Named(namespace) => format!("{namespace}/"),
        Namespace::None => String::new(),
        Namespace::NotShown => return None,
    };
    Some(format!("{}/{namespace}{}", kind?, name.filter(|name| !name.holds_secret())?))
}

/// The `moved` blocks are there, and send each object to the key of another.
fn explain_crossed_moves(siblings: &[&Object], path: &Path, finding: &mut Finding) {
    finding
        .detail("A `moved` block brings it here, and another instance is to have its name. So the blocks are crossed.");
    let correct = |old: &&Object| {
        let [name, _] = find::names(old, path);
        let new = siblings.iter().find(|it| name.is_some() && find::names(it, path)[1] == name)?;
        Some(Edit::Moved { from: Address::parse(old.change.moved_from.as_ref()?)?, to: new.address() })
    };
    let title = "Write these in place of the `moved` blocks that you have";
    finding.fix("moved", title, siblings.iter().filter_map(correct));
    finding.put_fix_first("moved");
}

fn explain_shifted_modules(object: &Object, other: &Object, finding: &mut Finding) {
    finding.detail(format!(
        "A name passes between this and {}, so the module's instances shifted, and objects that should stay are \
         destroyed too.",
        code(other.address())
    ));
    finding.unproven("If you renamed each of them on purpose, nothing shifted.");
    drop_code_of_revert(finding);
    let title = format!(
        "Key the module's instances by name, with `for_each`. Move each, such as {}, to the key of the item that it has \
         now, with a `moved` block",
        code(object.address().module_prefix().trim_end_matches('.'))
    );
    finding.fix("for-each", title, []);
    finding.put_fix_first("for-each");
}

/// Only the header of a resource shows its key, and excerpts often lack it.
fn explain_without_keys(context: &Context, object: &Object, paths: &[Path], finding: &mut Finding) -> Shift {
    match find::has_neighbour(context, object, paths) {
        Some(true) => {
            finding.detail(
                "Its name passes to or from another resource of this paste. So they are likely instances of one \
                 `count`, whose list lost an item or changed its order.",
            );
            let title = "Use `for_each` with the names as keys, and a `moved` block from each index to its name";
            finding.fix("for-each", title, []);
            Shift::Shown
        }
        // After an apply, a shift is over.
        Some(false) if object.change.address.is_none() && !context.recurs(object) => {
            finding.detail(
                "The missing header may end in an index. If its list lost an item or changed its order, this instance \
                 only got its neighbour's name. Then key the instances by name, with a `moved` block for each.",
            );
            Shift::Possible
        }
        _ => Shift::NoSign,
    }
}

/// One value for all instances would undo nothing, so the fix keeps only its title.
fn drop_code_of_revert(finding: &mut Finding) {
    finding.fixes.iter_mut().filter(|fix| fix.id == "revert").for_each(|fix| fix.edits.clear());
}
