//! `kubectl_manifest` plans an update when a field that its YAML names has changed since the last apply. The plan
//! shows only that a fingerprint differs.
//!
//! Source: `kubernetes/resource_kubectl_manifest.go` in both forks of the kubectl provider.

use crate::plan::Form;
use crate::rules::prelude::*;
use crate::rules::writers;

pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("kubectl-drift", Scope::KUBECTL) };

/// An operator can rewrite a whole object; this many of its fields are named.
const MAX_FIELDS: usize = 50;
const FINGERPRINTS: [&str; 2] = ["yaml_incluster", "drift"];

fn check(context: &Context, object: &Object) -> Vec<Finding> {
    let change = object.change;
    // A piece without a header that only gains or loses a fingerprint is the end of a create or of a destroy.
    let has_both_sides = |key: &str| !change.before.get(key).is_unset() && !change.after.get(key).is_unset();
    let mut compared = FINGERPRINTS.into_iter().filter(|key| change.address.is_some() || has_both_sides(key));
    let changed = compared.find(|key| !change.before.get(key).same(change.after.get(key)));
    let Some(attribute) = changed.filter(|_| object.is_update() && !object.is_after_import()) else {
        return Vec::new();
    };
    let differences: Vec<&Difference> = object.differences.undone().take(MAX_FIELDS).collect();
    let is_edited = object.differences.all.iter().any(|it| it.origin != Origin::Live);
    if is_edited && differences.is_empty() && !has_drifted_under_edit(object) {
        return Vec::new();
    }
    // The server's refusal names the field, and is as likely the cause of this plan as its effect.
    let is_refused = || {
        let mut failures = context.failures_about(change.address.as_ref());
        change.address.is_some() && failures.any(|it| !it.statement.field_errors().is_empty())
    };
    if differences.is_empty() && is_refused() {
        return Vec::new();
    }
    let paths = advice::unique(differences.iter().map(|difference| difference.path.clone()));
    let fields = if paths.is_empty() { "a configured field".into() } else { listed(&paths) };
    let has_more_items = differences.iter().any(|it| it.kind == DeltaKind::Removed && object.in_cluster.is_some());
    let summary = match object.knows_live_values && !paths.is_empty() && !has_more_items {
        true => writers::summary_of_undoing(object, &differences),
        false => format!(
            "In the cluster, {fields} of {RESOURCE} changed after the last apply, and this one sends your YAML again."
        ),
    };
    // One edit by hand goes with one apply.
    let outcome = if context.recurs(object) { Outcome::NeverSettles } else { Outcome::NeedsAttention };
    let mut finding = Finding::about(object, outcome, summary);
    finding.link("the cluster changed a field");
    finding.link("Terraform sends your YAML again");
    finding.cite_at(change.after.get(attribute), format!("{attribute} changes"), "the fingerprint changes");
    if context.recurs(object) && !object.has_known_writers() {
        finding.detail("A controller changes it, or a second resource or a chart manages the same object.");
    }
    if has_more_items {
        finding.unproven("A list has gained an item. Where kubectl merges that list by name, the item stays.");
    }
    if !writers::name(&mut finding, object, &Vec::from_iter(&paths)) {
        finding.unproven(
            "An apply that the server rejected leaves the same plan, so check first that the last one succeeded.",
        );
    }
    if paths.is_empty() && object.in_cluster.is_some() && context.run.form != Form::Json {
        finding.check = Some(Check::JsonPlan);
    }
    let copies = if object.knows_live_values { copy_live_values(object, &differences) } else { Vec::new() };
    finding.fix("keep-live-value", "To keep the change, write the live value into your YAML", copies);
    offer_ignore_fields(object, &paths, &mut finding);
    finding.blame(paths);
    vec![finding]
}

/// An edit changes the fingerprint too. A JSON plan has both that of the last apply and that of this refresh.
fn has_drifted_under_edit(object: &Object) -> bool {
    let [applied, live] = ["yaml_incluster", "live_manifest_incluster"].map(|key| object.change.before.get(key));
    let is_shown = |fingerprint: &Value| fingerprint.as_str().is_some_and(|text| !text.is_empty());
    // With the live object, a change that is left lies under the edit, and has a rule of its own.
    is_shown(applied) && is_shown(live) && !applied.same(live) && !object.knows_live_values
}

/// None unless all can be written.
fn copy_live_values(object: &Object, differences: &[&Difference]) -> Vec<Edit> {
    let copy = |it: &&Difference| {
        advice::set_field(object, &it.path, it.before)
            .filter(|_| it.kind == DeltaKind::Changed && it.path.last_key().is_some())
    };
    differences.iter().map(copy).collect::<Option<_>>().unwrap_or_default()
}

fn offer_ignore_fields(object: &Object, paths: &[Path], finding: &mut Finding) {
    finding.detail(
        "`ignore_fields` only hides the diff. Any update still sends all that your YAML has, that field too. To add it \
         is such an update, so write the live value in the same edit.",
    );
    if paths.is_empty() {
        let title = "If a controller owns the field, add its path, such as `spec.replicas` or `spec.ports.0.port`, to `ignore_fields`";
        return finding.fix("ignore-fields", title, []);
    }
    let existing = object.list_argument("ignore_fields");
    let entries =
        advice::unique(existing.entries().iter().map(Guarded::to_string).chain(paths.iter().map(Path::dotted)));
    let edit = Edit::SetList { address: object.address(), argument: "ignore_fields".into(), entries };
    let title = "If a controller owns the field, list it in `ignore_fields`";
    finding.fix("ignore-fields", format!("{title}{}", advice::keep_hidden_entries(&existing)), [edit]);
}
