//! Terraform knows an object only by its address. A renamed block is therefore one destroy and one create.
//!
//! Source: the documentation of `moved` in hashicorp/terraform.

use crate::plan::Form;
use crate::provider::{kubectl, manifest, typed};
use crate::rules::prelude::*;
use crate::rules::renamed_modules::RenamedModule;
use crate::rules::unseen;

pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("address-change", Scope::Any) };

const BOTH_AT_ONCE: &str =
    "Terraform runs both at once, so the create can also fail, or the destroy can remove what was just created.";

fn check(context: &Context, old: &Object) -> Vec<Finding> {
    let Some(new) = context.successor_of(old) else { return Vec::new() };
    if let Some(module) = context.renamed_modules.iter().find(|it| it.moved.binary_search(&old.index).is_ok()) {
        return Vec::from_iter((module.moved[0] == old.index).then(|| renamed_module(context, module, old, new)));
    }
    let (from, to) = (old.address(), new.address());
    let summary =
        format!("{RESOURCE} will be destroyed although the same object is only moving to the address {}.", code(&to));
    let mut finding = Finding::about(old, Outcome::Destroyed, summary);
    finding.detail(BOTH_AT_ONCE);
    if from.text.contains("apiVersion") && from.text.contains("\\n") || crate::secret::is_masked(&from.text) {
        finding.detail("Its key is the text of its manifest, so every edit does this. Key the instances by name.");
    }
    if old.family == Family::Other {
        finding.unproven("The two have the same values, which does not prove that they are one object.");
    }
    if from.module_prefix() != to.module_prefix() {
        finding.unproven("If the two modules serve different clusters, these are two objects, and the plan is right.");
    } else if from.block() != to.block() && old.family != Family::Other {
        finding.unproven(
            "That goes by its name. If the new block has the `provider` of another cluster, these are two objects, and \
             the plan is right.",
        );
    }
    finding.link("the address changed");
    finding.link("one destroy and one create");
    finding.cite_action(old, "destroyed here");
    finding.cite_action(new, "created here");
    let purpose = "and check that it is the object that the new block describes";
    finding.check = Some(context.check_with_terraform(&["state", "show", &from.text], purpose));

    if from.resource_type == to.resource_type && changes_api_version(old, new) {
        finding.fix(
            "remove-and-import",
            "Forget it at the old address, and import it in its new version",
            forget_and_import(context, old, new),
        );
        finding.dead_end("moved", "A `moved` block", "Its `apiVersion` changes too, so it would still be replaced.");
    } else if from.resource_type == to.resource_type {
        finding.fix("moved", moved_title(old, new), [context.move_to(from, to)]);
    } else {
        let hand_over = (new.family == Family::Manifest && old.family != Family::Manifest).then(|| hand_over(old));
        let also = if hand_over.is_some() {
            ". Before the apply, hand its fields over, or the next edit is a conflict"
        } else {
            ""
        };
        let title = format!("Forget it at the old address, and import it at the new one{also}");
        finding.fix("remove-and-import", title, forget_and_import(context, old, new).into_iter().chain(hand_over));
        finding.dead_end("moved", "A `moved` block", "These providers cannot move an object between resource types.");
        if typed::SECRET_REVISIONS.iter().any(|name| new.desired.get(name).text().is_some()) {
            finding.detail(
                "An import reads a Secret's data into the state, write-only or not. Change the secret afterwards.",
            );
        }
    }
    if context.was_destroyed(&old.address()) && context.run.log.has_written(&new.address()) {
        finding.fix(
            "plan-again",
            "The object may be gone now. Plan and apply again at once",
            [context.terraform(&["apply"])],
        );
    }
    vec![finding]
}

fn forget_and_import(context: &Context, old: &Object, new: &Object) -> [Edit; 2] {
    [context.forget(old.address()), context.import(new.address(), new.family.adapter().import_id(&new.identity))]
}

fn changes_api_version(old: &Object, new: &Object) -> bool {
    let versions = old.stored_identity.api_version.as_ref().zip(new.identity.api_version.as_ref());
    old.family.has_manifest() && versions.is_some_and(|(old, new)| old != new)
}

/// A move keeps the object only if nothing else forces a replacement, which the two diffs show only in part.
fn moved_title(old: &Object, new: &Object) -> String {
    // The diff of a destroy hides only empty values.
    let differs = |keys: &&str| {
        let planned = new.desired.dig(keys).text().filter(|it| !it.is_empty());
        planned.is_some() && planned != old.stored.dig(keys).text() && !old.change.cut
    };
    match listed(unseen::forcing_arguments(&new.change.resource_type).into_iter().filter(differs)).as_str() {
        "" => "Tell Terraform that it moved. Plan again before you apply".into(),
        forcing => format!("Tell Terraform that it moved, and put {forcing} back, or it is replaced all the same"),
    }
}

/// Renames the old provider's entry in `managedFields`, and leaves those of other managers as they are.
fn hand_over(old: &Object) -> Edit {
    let applied = old.change.before.get("server_side_apply").is_true();
    let from = if applied { kubectl::APPLY_MANAGER } else { kubectl::MANAGER };
    let rename = format!("/^    manager: {from}$/{{s//    manager: {}/;n;s/Update/Apply/;}}", manifest::MANAGER);
    let script = format!("kubectl \"$@\" | sed \"{rename}\" | kubectl replace -f -");
    // Two groups can have a kind of one name, and this command writes.
    let get = old.named_identity().with_group_in_kind().kubectl_get(&["--show-managed-fields"]);
    Edit::run(["sh".into(), "-c".into(), script].into_iter().chain(get))
}

fn renamed_module(context: &Context, module: &RenamedModule, old: &Object, new: &Object) -> Finding {
    let RenamedModule { from, to, moved } = module;
    let (count, from_name, to_name) = (moved.len(), code(from), code(to));
    let summary =
        format!("{count} resources of {from_name} will be destroyed although they are only moving to {to_name}.");
    let mut finding = Finding::about(old, Outcome::Destroyed, summary);
    finding.also_about = moved[1..].iter().map(|index| context.objects[*index].address()).collect();
    finding.detail(BOTH_AT_ONCE);
    finding.unproven("If the two modules serve different clusters, these are other objects, and the plan is right.");
    if context.run.form != Form::Json {
        finding.detail(format!(
            "If {from_name} is still in the configuration, Terraform refuses this. Then move each resource."
        ));
    }
    finding.link("the module's address changed");
    finding.link("a destroy and a create for each resource");
    finding.cite_action(old, "destroyed here");
    finding.cite_action(new, "created here");
    let purpose = "and check that it is the object that the new module describes";
    finding.check = Some(context.check_with_terraform(&["state", "show", &old.address().text], purpose));
    finding.fix("moved", "Tell Terraform that the module moved", [context.move_module(from, to)]);
    finding
}
