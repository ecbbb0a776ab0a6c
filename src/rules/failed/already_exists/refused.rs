//! Tells from the plan, the log and the HCL who has the name that a create was refused.
//!
//! Source: Terraform's manual, on `import`, `moved` and `create_before_destroy`.

use super::{MADE_BY_RELEASE, OLD_KEEPS_NAME};
use crate::provider::{Identity, helm};
use crate::rules::prelude::*;
use crate::rules::shared::{self, Holder};

/// Each failed create is held against this many destroys of the same apply.
const MAX_DESTROYS: usize = 200;

/// The kinds that people move out of a chart, and that take data with them when they go.
const HOLDING_DATA: [&str; 3] = ["PersistentVolumeClaim", "CustomResourceDefinition", "Namespace"];

pub(super) fn check(context: &Context, incident: &Incident) -> Vec<Finding> {
    match (&incident.statement, incident.clashes_with_old_object()) {
        (Statement::AlreadyExists { .. }, None) => {
            vec![
                shared_name(incident)
                    .or_else(|| named_by_other_block(context, incident))
                    .or_else(|| held_by_old_address(context, incident))
                    .unwrap_or_else(|| not_in_state(context, incident)),
            ]
        }
        (_, Some(object)) if !object.is_destroyed() => {
            let mut finding = incident.finding("exists", format!("Creating {RESOURCE} failed, {OLD_KEEPS_NAME}."));
            finding.fix("rename", "Give the new object another name", []);
            vec![finding]
        }
        _ => Vec::new(),
    }
}

/// An import would give one object to two addresses, which then overwrite each other.
fn shared_name(incident: &Incident) -> Option<Finding> {
    let block = incident.block.filter(|block| block.find("for_each").is_some() && incident.address().has_key())?;
    let name = block.find("name")?;
    let is_fixed = |keys| block.literal_at(keys).is_some();
    let is_same_place = is_fixed("metadata.namespace") || block.find("namespace").is_none();
    if !is_fixed("metadata.name") || !is_same_place {
        return None;
    }
    let summary = format!("Creating {RESOURCE} failed because each instance of its block has the same name.");
    let mut finding = incident.finding("exists", summary);
    finding.cite_setting(name, "the same for every key");
    finding.unproven("That holds if `for_each` has more than one key.");
    finding.fix("rename", "Put `each.key` in the name or the namespace", []);
    finding.dead_end("import", "Importing it", "Two addresses would then overwrite one object in turn.");
    Some(finding)
}

/// The same for two blocks.
fn named_by_other_block(context: &Context, incident: &Incident) -> Option<Finding> {
    let address = incident.address();
    let mut others = context.holders_beside_failed(incident);
    others.retain(|it| !it.may_be_dropped);
    let is_elsewhere = |it: &Holder| it.is_in_other_module_than(&address);
    let in_run = others.into_iter().min_by_key(is_elsewhere);
    let in_blocks = || shared::other_block(context, incident.block?).map(|other| (other.name.clone(), other.line));
    // With two clusters, every run refreshes a namesake of each object.
    let is_unplaced =
        |it: &Holder| it.planned.is_none() && shared::is_same_cluster(context, &address, it.address).is_none();
    let may_be_apart = in_run.as_ref().is_some_and(|it| is_elsewhere(it) || is_unplaced(it));
    let (other, line) = in_run.map(|it| (it.address.text.clone(), it.line)).or_else(in_blocks)?;
    let summary = match may_be_apart {
        true => format!(
            "Creating {RESOURCE} failed because the object exists. In one cluster, {} is that object.",
            code(&other)
        ),
        false => format!("Creating {RESOURCE} failed because {} is the same object.", code(&other)),
    };
    let mut finding = incident.finding("exists", summary);
    finding.cite(line, other, "the same kind, namespace and name");
    finding.unproven("That holds if it goes to the same cluster, and no `count` turns it off.");
    finding.fix("rename", "If both go to one cluster, give this one another name, or join the two blocks", []);
    let may_be_leaving = in_run.is_some_and(|it| it.planned.is_none()) && !context.run.shows_all_changes();
    if may_be_leaving {
        let title = "If that is only its old address, and no longer in the configuration, write a `moved` block";
        finding.fix("moved", title, []);
    }
    if may_be_apart {
        finding.undecided("If the two go to different clusters, something else has made it.");
        let import = context.import(incident.address(), incident.import_id());
        finding.fix("import", "Only if they go to different clusters, and it is yours to manage, import it", [import]);
    } else {
        finding.dead_end("import", "Importing it", "Two addresses would then overwrite one object in turn.");
    }
    Some(finding)
}

/// An import would leave the old address to destroy the object.
fn held_by_old_address(context: &Context, incident: &Incident) -> Option<Finding> {
    incident.planned.filter(|object| context.is_successor(object))?;
    let summary = format!("Creating {RESOURCE} failed because the same object still stood at its old address.");
    let mut finding = incident.finding("exists", summary);
    let title = "If the old address was destroyed in this apply, apply again, which makes a new object. If not, write the \
                 `moved` block";
    finding.fix("plan-again", title, []);
    Some(finding)
}

fn not_in_state(context: &Context, incident: &Incident) -> Finding {
    // Without an address, only the name tells two such errors apart.
    let name = incident.object.name.as_ref().filter(|_| incident.known_address().is_none());
    let taken = name.map_or("the object".into(), |name| format!("the object {}", code(name)));
    let mut finding = incident.finding("exists", format!("Creating {RESOURCE} failed because {taken} exists already."));
    finding.link("the object is not in the state");
    finding.link("Terraform tries to create it");
    if context.run.is_test {
        finding.detail("A real deployment has that name, or an earlier test was stopped before it had cleaned up.");
        finding.unproven("Two resources with one name give the same error.");
    } else if incident.planned.is_some_and(|object| object.change.action == Action::Create) {
        finding.detail(
            "Another tool, another state or an interrupted apply made it, or another resource of this configuration \
             has the same name. Make sure that nothing else manages it.",
        );
        finding.detail(
            "If an old address in this state has it, as after `-target`, write a `moved` block. After an import, that \
             address would destroy it.",
        );
    } else {
        let mut causes = [
            "it is not in this state: another tool, another state or an interrupted apply made it. Make sure that \
             nothing else manages it.",
            "another resource of this configuration has the same name, or had it under an old address. Then rename \
             one, or write a `moved` block. If that apply has destroyed the old one, only apply again.",
            "the plan showed `+/-` for it. Then the cause is `create_before_destroy`: give the new object another \
             name, or a prefix. Importing will not help.",
        ];
        if may_create_first(context, incident) {
            causes.rotate_right(1);
            finding.fix("rename", "If it is being replaced, give the new object another name", []);
        }
        finding.several_causes(causes, context.check_with_terraform(&["plan"], "and paste the plan with this error"));
    }
    if incident.family != Some(Family::Other) {
        finding.detail("If the cluster should be empty, check first that the provider does not point at another one.");
    }
    let identity = incident.identity();
    let is_whole = incident.family.is_some_and(|family| identity.is_enough_to_import(family));
    if incident.address().has_key() {
        finding.detail("Check that no other instance of this block has the same name, before you import it.");
    }
    let title = format!("If it is yours to manage, import it{}", if is_whole { "" } else { "; fill in the capitals" });
    // Before 0.15, which has no `import` blocks either, an error names no resource above its source line.
    let import = match incident.diagnostic.address_is_local {
        true => context.terraform(&["import", &incident.address().text, &incident.import_id()]),
        false => context.import(incident.address(), incident.import_id()),
    };
    finding.fix("import", title, [import]);
    if !finding.fixes.iter().any(|fix| fix.id == "rename") {
        finding.fix("rename", "If something else manages it, give yours another name", []);
    }
    if identity.is_kind("Namespace") {
        finding.detail(MADE_BY_RELEASE);
    }
    if HOLDING_DATA.iter().any(|kind| identity.is_kind(kind)) {
        finding.detail(
            "If a Helm release made it, an upgrade that no longer has it deletes it, imported or not. The annotation \
             `helm.sh/resource-policy: keep` stops that.",
        );
    }
    if incident.is_from(Family::Manifest) {
        finding.detail(
            "Whoever made it still owns its fields after an import, so your first edit needs `force_conflicts`.",
        );
    }
    if incident.is_from(Family::Helm) {
        finding.detail(
            "An install that failed or was interrupted leaves such a release. `helm list --all` shows it, and `helm \
             uninstall` deletes it with all that it made.",
        );
        finding.detail(
            "With `upgrade_install = true`, from provider 2.15.0 and 3.1.0 on, an apply takes it over. No plan shows \
             which of its values that drops, so copy them from `helm get values` first.",
        );
        if !context.version(helm::PROVIDER).is_before(helm::FRAMEWORK) {
            finding.detail("Provider 3 also drops a release from the state when a refresh cannot read it.");
        }
    }
    notice_empty_state(context, &mut finding);
    notice_race(context, incident, &mut finding);
    finding
}

/// Two states that import one object each destroy it.
fn notice_empty_state(context: &Context, finding: &mut Finding) {
    let run = context.run;
    let is_first_run = || run.untouched.is_empty() && context.with_action(Action::Create).count() == run.changes.len();
    let mut refused = context.failures.iter().filter(|it| matches!(it.statement, Statement::AlreadyExists { .. }));
    if !run.shows_all_changes() || run.is_test || refused.nth(1).is_none() || !is_first_run() {
        return;
    }
    let title = "This plan only creates, and several of its objects exist. So see first whether another workspace, or \
                 another key of the backend, has them. If so, import nothing: a destroy of either would delete them";
    finding.fix("check-state", title, [context.terraform(&["workspace", "list"])]);
    finding.put_fix_first("check-state");
}

/// Terraform runs the destroy of an old address and the create of a new one at once. A plan would show both.
pub(super) fn notice_race(context: &Context, incident: &Incident, finding: &mut Finding) {
    let Some(address) = incident.known_address().filter(|_| incident.planned.is_none()) else { return };
    let kind = |address: &Address| address.resource_type.trim_end_matches("_v1").to_owned();
    // A module's switch or a new key keeps most of the name.
    let has_like_name = |old: &Address| old.name.starts_with(&address.name) || address.name.starts_with(&old.name);
    // Helm's error does not name the release, so the only one that was destroyed may be it.
    let is_only_release = incident.is_from(Family::Helm) && context.run.log.destroyed.len() == 1;
    let taken = incident.identity();
    let may_be_it =
        |old: &Address| has_same_name(context, old, &taken).unwrap_or_else(|| is_only_release || has_like_name(old));
    let is_alike = |old: &&Address| old.text != address.text && kind(old) == kind(address) && may_be_it(old);
    let Some(old) = context.run.log.destroyed.iter().take(MAX_DESTROYS).find(is_alike) else { return };
    let race = format!(
        "this apply also destroyed {}. If that is the same object at its old address, the create only came too early, \
         and the object is missing now.",
        code(old)
    );
    finding.put_cause_first(race);
    finding.fix("plan-again", "If it is missing now, apply again at once", [context.terraform(&["apply"])]);
    finding.put_fix_first("plan-again");
}

/// Whether the object that was destroyed at `old` had the name that is taken. `None` if the paste lacks either name.
fn has_same_name(context: &Context, old: &Address, taken: &Identity) -> Option<bool> {
    let id = context.run.log.operation_on(old)?.id.as_ref()?;
    let destroyed = Family::of(&old.resource_type).adapter().identity_in_id(id)?;
    let namespaces = destroyed.namespace.name().zip(taken.namespace.name());
    Some(destroyed.name.as_ref()? == taken.name.as_ref()? && namespaces.is_none_or(|(old, new)| old == new))
}

fn may_create_first(context: &Context, incident: &Incident) -> bool {
    incident
        .block
        .into_iter()
        .chain(context.headerless_blocks())
        .any(|it| it.enabled("create_before_destroy").is_some())
}
