//! The server refuses an update to some fields. The providers for manifests know none of them, so the plan shows an
//! update and the apply fails.
//!
//! Source: `pkg/apis/*/validation` in kubernetes/kubernetes, and the transition rules of CRDs.

mod deleting;
mod in_chart;
mod worded;

use crate::failure::{FieldError, FieldReason};
use crate::object::Loss;
use crate::object::frozen::{self, Basis, Frozen};
use crate::plan::Activity;
use crate::provider::Identity;
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    on_change: Some(predict),
    on_error: Some(error),
    causes: &Cause::list([
        worded::WITHOUT_FIELD,
        worded::BLANKED_ADDRESS,
        worded::SHRUNK_CLAIM,
        worded::CUT_OFF,
        worded::UNBOUND_CLAIM,
        worded::REPLACED_BY_FORCE,
        worded::BLANKED_VOLUME,
    ]),
    ..rule!("immutable-field", Scope::Kubernetes)
};

fn predict(context: &Context, object: &Object) -> Vec<Finding> {
    if object.family == Family::Helm {
        return in_chart::predict(context, object);
    }
    frozen::changed(object).iter().take(MAX_PER_RULE).map(|field| explain(context, object, field)).collect()
}

fn explain(context: &Context, object: &Object, field: &Frozen) -> Finding {
    let name = object.public_path(&field.path);
    let summary = format!(
        "The server will reject the update of {RESOURCE}, because {} cannot be changed in this way.",
        code(&name)
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.link(format!("{} is immutable", code(&name)));
    finding.link("the server rejects the update");
    finding.blame([name]);
    finding.cite_differences(object.intended_at(&field.path), "changes an immutable field");
    give_basis(object, field, &mut finding);
    if object.family == Family::Kubectl && !object.is_after_import() {
        finding.unproven(
            "The old value is from the state. If the last apply was rejected, the cluster may have the new one, and \
             this will succeed.",
        );
        finding.check = Some(Check::run(object.kubectl_get(&[]), "first. If it has the new value, just apply"));
    }
    let advice = Remedies { address: object.address(), loss: object.loss(), reverts: reverts(object, &field.path) };
    advice.offer(context, &mut finding);
    advice::offer_to_orphan(&mut finding, &object.named_identity());
    if !object.validation.violations.is_empty() {
        warn_of_refused_create(&mut finding);
    }
    finding
}

/// For an object that has another fault too.
fn warn_of_refused_create(finding: &mut Finding) {
    for fix in finding.fixes.iter_mut().filter(|fix| fix.loss.is_some()) {
        fix.title += ". First mend what else is refused, or the create fails and the object stays gone";
    }
}

fn give_basis(object: &Object, field: &Frozen, finding: &mut Finding) {
    match (&field.basis, object.any_crd()) {
        (Basis::Rule(rule), Some(found)) => {
            finding.cite_rule(object, found.crd, rule, "forbids the change");
            return finding.rests_on_crd(object, &field.path);
        }
        (Basis::MayBeDefault, _) => {
            finding.undecided("The value is new in the YAML, and may only spell out what the server has already.");
        }
        (Basis::LoneSelector, _) => finding.undecided("Many kinds have a selector, and most of them let it change."),
        (Basis::Unless(exception), _) => finding.unproven(format!("The server does allow it if {exception}.")),
        (Basis::Rule(_) | Basis::Builtin, _) => {}
    }
    finding.rests_on_kind(object);
}

/// A selector must go on matching the template's labels, so they go back with it.
fn reverts(object: &Object, path: &Path) -> Vec<Edit> {
    let is_label =
        |it: &&Difference| path.is("spec.selector") && it.path.within("spec.template.metadata.labels").is_some();
    advice::revert(object, object.intended_at(path).chain(object.differences.intended().filter(is_label)))
}

struct Remedies {
    address: Address,
    loss: Loss,
    reverts: Vec<Edit>,
}

impl Remedies {
    fn offer(self, context: &Context, finding: &mut Finding) {
        let family = Family::of(&self.address.resource_type);
        if family == Family::Kubectl {
            if finding.outcome == Outcome::WillFail {
                finding.detail("A rejected update still saves the new YAML, so the next plan may not show the change.");
            }
            finding
                .detail("With `apply_only`, a replacement deletes nothing and fails too. Delete the object by hand.");
        }
        finding.fix("revert", "Put the old value back", self.reverts);
        // Another provider only passes the error on, and replacing its resource may not touch the object.
        if family != Family::Other || self.address == Address::placeholder("") {
            let replace = context.replace(&self.address);
            finding.destructive_fix("replace", self.loss, "If you need the new value, replace it", [replace]);
        }
        if family.has_manifest() {
            finding.dead_end(
                "force-conflicts",
                "`force_conflicts`",
                "It settles who owns a field. Validation still applies.",
            );
        }
    }
}

fn error(context: &Context, incident: &Incident) -> Vec<Finding> {
    let fields = incident.statement.field_errors().iter().filter(|field| field.is_about_immutability());
    fields.map(|field| rejected(context, incident, field)).collect()
}

fn sends_unedited_yaml(object: &Object) -> bool {
    // The parsed YAML masks a Secret's data, so only `yaml_body` itself shows an edit of that.
    let has_same_yaml = object.differences.all.iter().all(|it| !it.path.is("yaml_body"));
    let shows_no_edit = !object.change.cut && has_same_yaml && object.differences.intended().next().is_none();
    object.family == Family::Kubectl && object.is_update() && shows_no_edit
}

fn rejected(context: &Context, incident: &Incident, field: &FieldError) -> Finding {
    // For a StatefulSet the server names only `spec`; the plan knows better.
    let predicted = incident.planned.map(|object| frozen::changed(object)).unwrap_or_default();
    let known = predicted.into_iter().map(|it| it.path).find(|known| known.starts_with(&field.path));
    let path = known.unwrap_or_else(|| field.path.clone());
    let name = if path.is_empty() { "a field".into() } else { code(&path) };
    let summary =
        format!("The server rejected the update of {RESOURCE}, because {name} cannot be changed in this way.");
    let mut finding = incident.finding("immutable", summary);
    finding.blame([path.clone()]);
    let planned = incident.planned.filter(|_| path.len() > 1);
    if field.reason == FieldReason::SoundsImmutable {
        finding.detail(format!("It says: {}", code(&field.message)));
        finding.detail("If that is so, only a new object can have the new value.");
        finding.rests_on_wording_of_message();
        finding
            .cite_differences(planned.into_iter().flat_map(|it| it.intended_at(&path)), "the change that was refused");
    }
    let reverts = planned.map(|object| reverts(object, &path)).unwrap_or_default();
    Remedies { address: incident.address(), loss: incident.loss(), reverts }.offer(context, &mut finding);
    if incident.planned.is_some_and(sends_unedited_yaml) {
        let title = "The plan shows no edit, so the object changed in the cluster. Write its live value into your YAML";
        finding.retitle_fix("revert", title);
    }
    if path.last_key().is_some_and(|key| incident.message.says(&format!("\"{key}\":null"))) {
        finding.detail("The patch deletes that field, because your manifest leaves it out and the last one had it.");
        finding.retitle_fix("revert", "Write the field into your manifest, with the value that the live object has");
    }
    if matches!(incident.family, None | Some(Family::Kubectl)) && incident.activity() != Some(Activity::Modifying) {
        finding.detail(
            "If a `kubectl_manifest` was being created, the object was there already, and `-replace` cannot reach it. \
             Give yours another name, or delete the old one by hand.",
        );
    }
    // In a release, the object that was refused is not the resource's own.
    let namespace = Identity { namespace: incident.identity().namespace, ..Identity::default() };
    let refused =
        if incident.is_from(Family::Helm) { incident.object.clone().or(namespace) } else { incident.identity() };
    advice::offer_to_orphan(&mut finding, &refused);
    if incident.is_from(Family::Helm) || incident.is_from(Family::Other) {
        deleting::offer(incident, &refused, &mut finding);
        if incident.is_from(Family::Other) {
            let title = "If you need the new value, and the next plan still sends it, delete the object and apply";
            finding.retitle_fix("delete-object", title);
        }
        // To replace a release takes all of its objects, so that comes last.
        ["revert", "delete-object", "orphan"].into_iter().rev().for_each(|id| finding.put_fix_first(id));
    }
    if incident.statement.field_errors().iter().any(|it| !it.is_about_immutability()) {
        warn_of_refused_create(&mut finding);
    }
    if incident.is_from(Family::Helm) && !incident.message.says_any(&["Visit Error", "rolled back"]) {
        finding.detail(
            "Helm has applied the release's other objects all the same, and an apply of the old values leaves what \
             that added. `helm rollback` takes it away, new claims too.",
        );
    }
    if incident.is_from(Family::Helm) && incident.message.says("Visit Error") {
        finding.fixes.retain(|fix| fix.id != "replace");
        let why = "The `manifest` experiment tries the update while planning, also for a replacement.";
        finding.dead_end("replace", "`-replace`", why);
    }
    finding
}
