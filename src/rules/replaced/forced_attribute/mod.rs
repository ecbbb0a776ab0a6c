//! A provider marks the attributes that it cannot update, and Terraform names those that changed.
//!
//! The plan says that the value differs from the state, which is not always the user's doing.
//!
//! Source: `getRequiredReplaces` in `internal/terraform/node_resource_abstract_instance.go` of hashicorp/terraform.

mod keep;
mod selector;

use crate::diff::is_empty;
use crate::object::forcing;
use crate::provider::{other, typed};
use crate::rules::prelude::*;
use crate::rules::shifts::{self, Shift};
use crate::rules::suspects;
use crate::value::Order;

const SCOPE: Scope = Scope::Only(&[Family::Typed, Family::Kubectl, Family::Helm, Family::Other]);
pub(crate) const RULE: Rule = Rule { on_replacement: Some(check), ..rule!("forced-attribute", SCOPE) };

fn check<'a>(context: &Context<'a>, object: &Object<'a>) -> Option<Finding> {
    let mut paths = forcing::named(object);
    paths.retain(|path| is_plain_cause(object, path));
    // A block that forces as a whole also marks its empty and its computed values.
    paths.order_by_key(|path| !forcing::differences_at(object, path).iter().any(|it| is_real(it)));
    let first = paths.first()?;
    let mut differences: Vec<&Difference> =
        paths.iter().flat_map(|path| forcing::differences_at(object, path)).collect();
    differences.order_by_key(|it| !is_real(it));
    let names: Vec<Path> = paths.iter().map(|path| object.public_path(path)).collect();
    let by_force_new = object.family == Family::Kubectl && first.is("yaml_body");
    // `CustomizeDiff` of both resources.
    let is_immutable = ["Secret", "ConfigMap"].iter().any(|kind| object.identity.is_kind(kind))
        && matches!(first.first_key(), Some("data" | "binary_data"));
    let why = match (by_force_new, is_immutable) {
        (true, _) => "`force_new` is set",
        (_, true) => "the object is `immutable`",
        _ => "the provider cannot update that in place",
    };
    let mut finding = Finding::replacement(object, Some(format!("{} changed, and {why}", listed(&names))));
    finding.link_difference(differences.first().copied());
    finding.link(format!("{} forces replacement", code(&names[0])));
    finding.blame(names);

    let marker = object.change.forced.iter().find(|forced| forced.path == *first)?;
    finding.cite_marker(marker);
    let is_on_another_line = |it: &&Difference| it.line() != marker.line || object.change.forced_is_complete;
    finding.cite_changes(differences.iter().copied().filter(is_on_another_line));
    let known =
        differences.iter().find_map(|it| suspects::of_argument(object, it).filter(|_| it.origin != Origin::Edit));
    if let Some(suspect) = known {
        let causes = suspect.causes(true).join("; or else because ");
        finding.detail(format!("If you did not edit it, it likely differs because {causes}."));
        suspect.offer_advice(&mut finding);
    } else if shifts::explain(context, object, &paths, &mut finding) != Shift::Shown {
        finding.details.extend(why_it_differs(context, object, &differences));
    }
    if differences.is_empty() && !object.change.forced_is_complete {
        finding.check = Some(Check::JsonPlan);
        finding.unproven("The paste shows the marker, and not what changed.");
    }
    if other::only_runs_steps(&object.change.resource_type) {
        finding.detail(
            "It exists only in the state. Replacing it runs its provisioners or its wait once more, and makes what \
             reads from it unknown.",
        );
        if context.recurs(object) {
            finding.fix(
                "stable-input",
                "Keep what is new on each run, such as a token or a time, out of its triggers",
                [],
            );
        } else {
            let title = "Apply it, if its provisioners can safely run again and nothing else is replaced along with it";
            finding.fix("apply-once", title, []);
        }
    }
    if is_immutable {
        finding.detail("To change such an object without a gap, end its name in a hash of its data.");
    }
    keep::offer_upgrade(context, object, first, &mut finding);
    if by_force_new {
        let removal = Edit::remove_argument(&object.address(), "force_new");
        finding.fix("remove-force-new", "Remove `force_new`, so that the object is updated in place", [removal]);
    }
    keep::advise(context, object, &paths, &differences, &mut finding);
    if is_routine(context, object, &differences) {
        // This leaves `accept` second, behind the fix that destroys nothing.
        finding.put_fix_first("accept");
        finding.put_fix_first("revert");
    }
    Some(finding)
}

fn is_real(difference: &Difference) -> bool {
    difference.kind != DeltaKind::Unknown && !(is_empty(difference.before) && is_empty(difference.after))
}

/// Such an object holds nothing, and only an edit gives it another value. So applying it ranks above ignoring it.
fn is_routine(context: &Context, object: &Object, differences: &[&Difference]) -> bool {
    const KINDS: [&str; 5] = ["RoleBinding", "ClusterRoleBinding", "PodDisruptionBudget", "StorageClass", "Job"];
    let is_edit = |it: &&Difference| {
        it.kind == DeltaKind::Changed && !typed::may_be_unset_flag(it) && !suspects::of(object, it).is_telling
    };
    object.family == Family::Typed
        && KINDS.iter().any(|kind| object.identity.is_kind(kind))
        && !context.recurs(object)
        && !object.change.importing
        && !differences.is_empty()
        && differences.iter().all(is_edit)
}

/// A new name and an unknown value have rules of their own.
fn is_plain_cause(object: &Object, path: &Path) -> bool {
    let differences = forcing::differences_at(object, path);
    differences.is_empty()
        || !forcing::is_identity(object, path) && differences.iter().any(|it| it.origin != Origin::Deferred)
}

/// `None` for an edit, which needs no telling.
fn why_it_differs(context: &Context, object: &Object, differences: &[&Difference]) -> Option<String> {
    let Some(first) = differences.iter().find(|difference| difference.origin != Origin::Deferred) else {
        let sentence = "The plan shows no difference there. A change of type alone, or of an empty string to null, \
                        also forces it.";
        return (!object.change.cut).then(|| sentence.into());
    };
    if object.change.importing {
        let sentence = "This plan imports it, and your configuration does not say there what the live object does.";
        return Some(sentence.into());
    }
    let telling = differences.iter().map(|it| suspects::of(object, it)).find(|suspect| suspect.is_telling);
    let suspect = telling.unwrap_or_else(|| suspects::of(object, first));
    if suspect.is_telling || context.recurs(object) {
        let causes = suspect.causes(true).join("; or else because ");
        return Some(format!("It likely differs because {causes}. Then the new object is replaced again."));
    }
    if object.family == Family::Other && suspects::is_other_form(first) {
        let sentence = "Both sides name the same thing in another form, as after an import or an upgrade of the \
                        provider. The replacement would gain nothing.";
        return Some(sentence.into());
    }
    if let Some(other) = with_same_change(context, object, first) {
        return Some(format!(
            "{} changes in the same way, so the value likely comes from there.",
            code(other.address())
        ));
    }
    if other::only_runs_steps(&object.change.resource_type) {
        let sentence = "Its triggers come from the configuration alone. If you did not edit them, one of their inputs \
                        has changed, such as a file, or a token that is new on each run.";
        return Some(sentence.into());
    }
    let told = who_changed_it(first)?;
    let command = format!("{} plan -refresh-only", context.versions().program());
    Some(match first.origin {
        Origin::Undetermined => format!("{told} {} lists it only if the live object has changed.", code(command)),
        _ => told.into(),
    })
}

/// A resource of another type that this plan gives the same new value, in place of the same old one.
fn with_same_change<'c, 'a>(context: &'c Context<'a>, object: &Object, change: &Difference) -> Option<&'c Object<'a>> {
    /// A shorter value, such as a count or `true`, is the same by chance.
    const MIN_LENGTH: usize = 6;
    const MAX_SEARCHED: usize = 200;
    let (old, new) = change.before.as_str().zip(change.after.as_str()).filter(|(old, _)| old.len() >= MIN_LENGTH)?;
    let is_source = |other: &&Object| {
        let is_own_name = |it: &Difference| it.path.last_key() == Some("name") && it.before.is(old) && it.after.is(new);
        other.change.resource_type != object.change.resource_type && other.differences.in_body().any(is_own_name)
    };
    context.with_action(Action::Replace).take(MAX_SEARCHED).find(is_source)
}

fn who_changed_it(difference: &Difference) -> Option<&'static str> {
    // An item that comes or goes is a change of its list.
    let is_item = matches!(difference.path.last(), Some(Step::Index(_)))
        && !difference.before.is_map()
        && !difference.after.is_map();
    Some(match (difference.origin, if is_item { DeltaKind::Changed } else { difference.kind }) {
        (Origin::Edit | Origin::Deferred, _) => return None,
        (Origin::Default, _) => {
            "Your configuration does not set it, so the planned value is the provider's default. A provider upgrade \
             can bring a new one, and so can deleting the argument."
        }
        (Origin::Undetermined, DeltaKind::Added) => {
            "The state has no value there. If you did not add it, it is a new default from a provider or module \
             upgrade, or an import or the provider's read left it out."
        }
        (Origin::Undetermined, DeltaKind::Removed) => {
            "Your configuration has no value there. If you did not remove it, the server or a controller filled it in, \
             or a provider or module upgrade dropped its default."
        }
        (Origin::Undetermined, _) => {
            "The plan does not show who changed it. If you did not, an upgrade of the provider or of a module brought \
             another default; or a variable or a data source gives another value, as for another user; or the live \
             object was changed, or is stored in another form."
        }
        (Origin::Live | Origin::Controller { .. } | Origin::Rewrite, _) => {
            "The live object was changed outside of Terraform; your configuration was not."
        }
    })
}
