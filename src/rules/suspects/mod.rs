//! Guesses from its shape why a difference is there that nobody meant, and offers what ends it.

mod arguments;
mod helm;
mod ignoring;
mod kubernetes;
mod shapes;
mod table;

pub(super) use ignoring::list_that_changes_length;
pub(super) use shapes::{
    follows_injected_container, is_downgrade, is_injected, is_other_form, is_setting, is_time, looks_generated,
};

use super::{Context, advice, unknowns};
use crate::diff::{Delta, DeltaKind, deltas};
use crate::finding::{Check, Finding, code, listed};
use crate::object::Object;
use crate::plan::ORPHANS;
use crate::provider::{Family, other};
use crate::value::{Order, Path, Step, Value, Version, hcl};

/// An operator can rewrite a whole object. This many differences are looked at.
const MAX_CHANGES: usize = 200;

pub(super) struct Suspect {
    fits: fn(&Object, &Delta) -> bool,
    /// Completes "… likely because …".
    cause: &'static str,
    /// What else looks the same, likeliest first.
    others: &'static [&'static str],
    /// If they are others than these: the causes of a diff that is not known to come back.
    first_time: &'static [&'static str],
    /// An edit rarely has this shape, so it is worth a hint on any plan.
    pub is_telling: bool,
    /// Applying it does harm, as by shutting people out of the cluster, so it is never called fine.
    pub does_harm: bool,
    remedy: Remedy,
    /// Whether `ignore_changes` can end it.
    is_ignorable: bool,
    /// A sentence on what `ignore_changes` breaks here, beyond hiding edits. Empty if nothing.
    cost_of_ignoring: &'static str,
}

enum Remedy {
    /// Make the configuration say what the state has.
    WriteStored,
    /// Make the value known at plan time.
    MakeKnown,
    /// The source of a provider, and the release that has the defect no more.
    Upgrade(&'static str, Version),
    /// The id and the title of advice.
    Words(&'static str, &'static str),
    /// Only `ignore_changes` helps.
    Ignore,
}

/// Differences that have the same suspect.
pub(super) struct Group<'a> {
    pub suspect: &'static Suspect,
    pub changes: Vec<Delta<'a>>,
}

/// What an update changes. When that is nothing but effects, the unknown or empty values that it shows.
pub(super) fn changes<'a>(object: &Object<'a>) -> Vec<Delta<'a>> {
    let mut found: Vec<Delta> = object.differences.all.iter().take(MAX_CHANGES).map(|it| it.delta.clone()).collect();
    if found.is_empty() && !object.family.has_manifest() && object.change.has_values() {
        found = deltas(object.stored, object.desired);
        found.retain(|it| object.family != Family::Helm || !matches!(it.path.first_key(), Some("metadata" | "id")));
        if found.iter().any(|it| it.kind == DeltaKind::Unknown) {
            found.retain(|it| it.kind == DeltaKind::Unknown);
        }
        found.truncate(MAX_CHANGES);
    } else if object.family == Family::Helm && object.is_update() {
        found.extend(deltas(object.stored, object.desired).into_iter().filter(is_emptied_argument).take(MAX_CHANGES));
    }
    if !found.iter().all(|change| is_issued(object, change)) {
        found.retain(|change| !is_issued(object, change));
    }
    found
}

/// It counts as an effect, yet would keep a release's diff alive once the rest is cured.
fn is_emptied_argument(change: &Delta) -> bool {
    change.path.len() == 1 && change.before.is("") && change.after.is_unset()
}

fn is_issued(object: &Object, change: &Delta) -> bool {
    object.family == Family::Other && other::is_hidden_credential(&object.change.resource_type, change)
}

fn is_orphan(change: &Delta) -> bool {
    change.path.first_key() == Some(ORPHANS)
}

/// The list of blocks that `change` is in, if another of its blocks changes too, as when they have shifted.
fn shifted_list(object: &Object, change: &Delta) -> Option<Path> {
    let is_block_list = |length: &usize| {
        let list = &change.path[..*length];
        let has_other_item = |other: &Delta| {
            other.path.starts_with(list) && other.path.get(*length).is_some_and(|step| *step != change.path[*length])
        };
        matches!(change.path[*length], Step::Index(_))
            && object.stored.at(list).items().iter().any(Value::is_map)
            && !keeps_its_names(object.stored.at(list).items(), object.desired.at(list).items())
            && object.differences.in_body().take(MAX_CHANGES).any(|other| has_other_item(other))
    };
    let is_positional = matches!(object.family, Family::Typed | Family::Other);
    (1..change.path.len()).find(is_block_list).filter(|_| is_positional).map(|length| change.path.prefix(length))
}

fn keeps_its_names(old: &[Value], new: &[Value]) -> bool {
    let has_same_name =
        |(old, new): (&Value, &Value)| old.get("name").text().is_some() && old.get("name").same(new.get("name"));
    old.len() == new.len() && old.iter().zip(new).take(MAX_CHANGES).all(has_same_name)
}

pub(super) fn of(object: &Object, change: &Delta) -> &'static Suspect {
    let in_order = [table::FIRST, helm::SUSPECTS, kubernetes::SUSPECTS, table::BY_SHAPE];
    let by_shape = || in_order.into_iter().flatten().find(|suspect| (suspect.fits)(object, change));
    let by_argument = of_argument(object, change).filter(|_| change.kind != DeltaKind::Unknown);
    by_argument.or_else(by_shape).unwrap_or(&table::OVERWRITTEN)
}

/// What is known of this very argument.
pub(super) fn of_argument(object: &Object, change: &Delta) -> Option<&'static Suspect> {
    arguments::SUSPECTS.iter().find(|suspect| (suspect.fits)(object, change))
}

/// The wanted changes that no finding has blamed, by suspect.
pub(super) fn unexplained<'a>(
    object: &Object<'a>,
    blamed: &[&Path],
    is_wanted: &dyn Fn(&Delta) -> bool,
) -> Vec<Group<'a>> {
    let mut groups: Vec<Group> = Vec::new();
    let is_blamed = |change: &Delta| blamed.iter().any(|path| path.overlaps(&object.public_path(&change.path)));
    for change in changes(object).into_iter().filter(|change| is_wanted(change) && !is_blamed(change)) {
        let suspect = of(object, &change);
        match groups.iter_mut().find(|group| group.suspect.cause == suspect.cause) {
            Some(group) => group.changes.push(change),
            None => groups.push(Group { suspect, changes: vec![change] }),
        }
    }
    groups.order_by_key(|group| {
        // A line that has lost its blocks says least, and is often a part of what the others show.
        let has_no_place = group.changes.iter().all(is_orphan);
        (!group.suspect.is_telling, group.suspect.cause == table::EMPTY_OR_UNSET, has_no_place)
    });
    groups
}

/// The changes at `paths`, whose planned value is another in each plan.
pub(super) fn with_moving_input<'a>(object: &Object<'a>, paths: &[Path]) -> Option<Group<'a>> {
    let changes: Vec<Delta> = changes(object).into_iter().filter(|change| paths.contains(&change.path)).collect();
    (!changes.is_empty()).then_some(Group { suspect: &table::MOVING_INPUT, changes })
}

/// For an update that shows no difference at all.
pub(super) fn explain_hidden_change(finding: &mut Finding) {
    let causes = [
        "only the type or the sensitivity of a value changes, such as a number to a string or a tuple to a list.",
        "an input that the plan hides changes or is unknown, such as a sensitive or write-only one.",
        "the provider plans a change by mistake, or rewrites its state once after an upgrade or an import.",
    ];
    finding.several_causes(causes, Check::JsonPlan);
    let title = "Give the value one fixed type: with `tostring()`, `tolist()` or `sensitive()`, or for a map in a \
                 manifest with `jsondecode(jsonencode(…))`. Or upgrade the provider";
    finding.fix("fixed-type", title, []);
    let title =
        "Where the plan says `The value is unchanged`, only its sensitivity changes. One apply settles that safely";
    finding.fix("apply-once", title, []);
}

impl Suspect {
    /// Likeliest first. There is at least one.
    pub fn causes(&self, recurs: bool) -> Vec<&'static str> {
        if recurs || self.first_time.is_empty() {
            [&[self.cause], self.others].concat()
        } else {
            self.first_time.to_vec()
        }
    }

    /// For a rule that offers the stored value and `ignore_changes` itself.
    pub fn offer_advice(&self, finding: &mut Finding) {
        if let Remedy::Words(id, title) = self.remedy {
            finding.fix(id, title, []);
        }
    }
}

impl<'a> Group<'a> {
    pub fn paths(&self, object: &Object) -> Vec<Path> {
        let whole = Path::parse(if object.family == Family::Kubectl { "yaml_body" } else { "manifest" });
        let name =
            |change: &Delta| if change.path.is_empty() { whole.clone() } else { object.public_path(&change.path) };
        advice::unique(self.changes.iter().map(name))
    }

    /// Adds the evidence, the other causes and the fixes to a finding that has the summary.
    pub fn explain(&self, context: &Context<'a>, object: &Object<'a>, finding: &mut Finding) {
        finding.blame(self.paths(object));
        for change in self.changes.iter().take(crate::finding::MAX_CITED_DIFFERENCES) {
            finding.cite_at(change.shown(), format!("{}: {}", change.path, change.describe()), "the difference");
        }
        let check = self.check(context, object);
        let causes = self.suspect.causes(self.recurs(context, object));
        if causes.len() == 1 {
            let is_seen_twice = self.suspect.cause == table::MOVING_INPUT.cause;
            finding.unproven(if is_seen_twice {
                "The last apply stored the value that was planned then."
            } else {
                "That goes by the shape of the difference."
            });
            finding.check = Some(check);
        } else {
            finding.several_causes(causes.iter().map(|cause| format!("{cause}.")), check);
        }
        self.offer_remedy(context, object, finding);
        if self.suspect.is_ignorable {
            ignoring::offer(object, &self.to_ignore(context, object), self.suspect.cost_of_ignoring, finding);
        }
        if causes[0] == table::CHANGED_OUTSIDE {
            finding.fix("apply-once", "If your own value is the right one, apply. That puts it back", []);
        }
        if causes[0] == table::NEW_DEFAULT {
            finding.fix("apply-once", "If it only spells out what the object has by default, apply it once", []);
        }
        if self.may_not_take(context, object) {
            let title = "If the update does not take and you need it, upgrade the provider, or move to a new object";
            finding.fix("new-object", title, []);
        }
    }

    /// All that is known to come back, or else only this group. Any other difference may be an edit, to be applied.
    fn to_ignore(&self, context: &Context, object: &Object<'a>) -> Vec<Delta<'a>> {
        if !self.recurs(context, object) {
            return self.changes.clone();
        }
        changes(object).into_iter().filter(|change| context.recurrence(object).covers(change)).collect()
    }

    fn recurs(&self, context: &Context, object: &Object) -> bool {
        context.recurrence(object).covers(&self.changes[0])
    }

    /// A cloud can accept an update that it cannot make, such as another size for a node pool.
    pub fn may_not_take(&self, context: &Context, object: &Object) -> bool {
        let is_suspected = [table::OVERWRITTEN.cause, table::NOT_TAKEN].contains(&self.suspect.cause);
        let is_size = self.suspect.cause == table::NOT_TAKEN;
        object.family == Family::Other && (self.recurs(context, object) && is_suspected || is_size)
    }

    fn check(&self, context: &Context, object: &Object) -> Check {
        if self.suspect.cause == table::EFFECT_OF_REPLACEMENT {
            return Check::JsonPlan;
        }
        if self.suspect.cause == table::MOVING_INPUT.cause {
            return context
                .check_with_terraform(&["plan"], "twice, with no edit, to see if the planned value is new each time");
        }
        let is_hidden = |change: &Delta| change.after.is_not_shown() || change.kind == DeltaKind::Unknown;
        if object.family == Family::Typed && !self.changes.iter().any(is_hidden) {
            return Check::run(object.kubectl_get(&["--show-managed-fields"]), "to see its value, and who wrote it");
        }
        if self.recurs(context, object) || self.may_not_take(context, object) {
            let purpose = "right after an apply. If the planned value is new, your input changes. If the same diff is \
                           back at once, the update likely did not take; if only later, something else writes it";
            return context.check_with_terraform(&["plan"], purpose);
        }
        if self.changes.iter().any(is_hidden) {
            let purpose = "for a saved plan. It shows both values, or that the new one is unknown";
            return context.check_with_terraform(&["show", "-json", "PLAN_FILE"], purpose);
        }
        let purpose = "to see which side moved. It lists the field only if the object itself has changed";
        context.check_with_terraform(&["plan", "-refresh-only"], purpose)
    }

    fn offer_remedy(&self, context: &Context<'a>, object: &Object<'a>, finding: &mut Finding) {
        match self.suspect.remedy {
            Remedy::WriteStored => self.offer_stored_value(object, finding),
            Remedy::MakeKnown => unknowns::trace(context, object, &self.changes[0], finding),
            Remedy::Upgrade(source, fixed) => {
                finding.fix(
                    "upgrade-provider",
                    format!("Require provider {fixed} or later"),
                    context.require(source, fixed),
                );
            }
            Remedy::Words(..) => self.suspect.offer_advice(finding),
            Remedy::Ignore => {}
        }
    }

    fn offer_stored_value(&self, object: &Object, finding: &mut Finding) {
        // A block is not written as a value, and a fragment does not show where its lines belong.
        let is_argument = |change: &Delta| {
            matches!(change.path.last(), Some(Step::Key(_))) && !change.before.is_list() && !is_orphan(change)
        };
        let edit =
            |change: &Delta| advice::set_field(object, &change.path, change.before).filter(|_| is_argument(change));
        let edits: Option<Vec<_>> = self.changes.iter().map(edit).collect();
        let edits = edits.filter(|edits| edits.len() <= advice::MAX_REVERTED && object.change.address.is_some());
        let title = match &self.changes[..] {
            all if all.iter().all(|change| change.before.is_unset()) => {
                format!("Leave {} out of your configuration", listed(self.paths(object)))
            }
            [only] if only.before.scalar().is_some() && advice::is_printable(only.before) => {
                format!("Write it as it is stored, {}, unless it keeps changing", code(hcl::brief(only.before)))
            }
            _ => format!("Write {} in your configuration as the plan shows it stored", listed(self.paths(object))),
        };
        let title = if self.suspect.cause == table::OVERWRITTEN.cause {
            format!("{title}. If the stored value is wrong, stop the other writer instead")
        } else {
            title
        };
        finding.fix("write-stored", title, edits.unwrap_or_default());
    }
}
