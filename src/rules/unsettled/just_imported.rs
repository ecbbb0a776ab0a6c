//! An import stores the live object and not the configuration, so the first plan after it looks larger than it is.
//!
//! Source: `manifest/provider/import.go` in hashicorp/terraform-provider-kubernetes, and the importer in
//! `kubernetes/resource_kubectl_manifest.go` of the kubectl provider.

use crate::provider::{helm, typed};
use crate::rules::prelude::*;
use crate::rules::{shared, suspects};

pub(crate) const RULE: Rule =
    Rule { on_change: Some(check), causes: &Cause::list([APPLY_NEEDED]), ..rule!("just-imported", Scope::Any) };

fn check(context: &Context, object: &Object) -> Vec<Finding> {
    let change = object.change;
    let is_imported_release =
        object.family == Family::Helm && object.is_update() && helm::looks_imported(change) && !context.recurs(object);
    if !object.is_after_import() && !change.importing && !is_imported_release {
        return Vec::new();
    }
    let (harmless, line) = if !object.is_after_import() {
        ("The import itself changes nothing in the live object.", change.line)
    } else if object.family == Family::Manifest {
        (
            "An import stores no `manifest`, so all of it shows as added. That alone changes nothing.",
            object.desired.line,
        )
    } else {
        let harmless = "An import stores the whole live object. The removed `status`, `managedFields` and \
                        `generation`, and the added provider defaults, change nothing.";
        (harmless, change.after.get("validate_schema").line)
    };
    let mut finding =
        Finding::about(object, Outcome::Fine, format!("This is the first plan after {RESOURCE} was imported."));
    finding.detail(harmless);
    finding.detail(what_differs(object));
    if object.is_update() && object.differences.in_body().any(|it| typed::may_be_unset_flag(it)) {
        finding.detail(
            "The provider reads an unset `automount_service_account_token` or `enable_service_links` as `false`, though \
             it acts as `true`. Do not copy that value unless the live object has it. The update restarts the pods.",
        );
        finding.outcome = Outcome::NeedsAttention;
    }
    warn_of_overwriting(object, &mut finding);
    if let Some(old) = shared::twin(object, context.with_action(Action::Delete).filter(|it| it.is_destroyed())) {
        finding.outcome = Outcome::NeedsAttention;
        finding
            .detail(format!("The plan also destroys {}, which likely deletes this same object.", code(old.address())));
        finding.cite_action(old, "the same kind and name");
        finding.fix("forget-old", "Before you apply, forget the old address", [context.forget(old.address())]);
        finding.put_fix_first("forget-old");
    }
    if object.family == Family::Helm && object.is_update() {
        finding.detail("An import stores no `repository`, `values` or `set`, so one upgrade follows that adds them.");
        finding.fix("apply-once", "Check your values against `helm get values`, then apply once", []);
    }
    if !change.importing {
        finding.unproven("The `import` command leaves no mark in a plan, so this goes by what the state lacks.");
    }
    finding.cite(line, format!("{}: imported", object.address()), "a mark of an import");
    vec![finding]
}

/// Whoever imports an object means to keep it as it is, and a configuration that was written for it often lacks a part.
fn warn_of_overwriting(object: &Object, finding: &mut Finding) {
    let is_lost = |it: &&Difference| {
        // To the server, a file with other white space is another value.
        let is_other_text = it.kind == DeltaKind::Respelled && object.family == Family::Manifest;
        // Server-side apply leaves alone what a manifest leaves out.
        let is_removed = it.kind == DeltaKind::Removed && object.family == Family::Typed;
        (it.kind == DeltaKind::Changed || is_removed || is_other_text)
            && !suspects::is_setting(object, it)
            && !typed::may_be_unset_flag(it)
    };
    let lost: Vec<&Difference> = object.differences.in_body().filter(is_lost).collect();
    if !matches!(object.family, Family::Typed | Family::Manifest) || !object.is_update() || lost.is_empty() {
        return;
    }
    finding.outcome = Outcome::NeedsAttention;
    finding.detail(match (object.family, object.respects_owners()) {
        (Family::Typed, _) => "The update in the same apply overwrites that, and removes what your configuration leaves out.",
        (_, Some(false)) => "The update in the same apply overwrites that.",
        _ => "Whoever made the object still owns its fields. Unless that was Terraform, the server refuses another value \
              until you set `force_conflicts`.",
    });
    finding.cite_differences(lost.iter().copied(), "what the apply overwrites");
    finding.blame(lost.iter().map(|it| object.public_path(&it.path)));
    let title =
        "To keep the object as it is, write its live values into your configuration until the plan only imports";
    finding.fix("keep-live-value", title, []);
}

fn what_differs(object: &Object) -> String {
    let of_object = object.differences.intended().filter(|it| !suspects::is_setting(object, it));
    let paths = listed(of_object.map(|difference| object.public_path(&difference.path)));
    if !paths.is_empty() {
        format!("Your configuration differs from the live object in {paths}.")
    } else if object.change.cut {
        "The paste does not show whether your configuration differs from the live object.".into()
    } else {
        "I see no difference between your configuration and the live object.".into()
    }
}

const APPLY_NEEDED: Cause = Cause {
    says: &[&["Apply needed after 'import'"]],
    as_warning: Some(Outcome::Fine),
    is_distinctive: true,
    summary: "An import stores no `manifest` for {resource}, so the next plan shows all of it as added.",
    fixes: &[Advice("apply", "Check that this plan is an update and no replacement, then apply it", &[])],
    source: "hashicorp/terraform-provider-kubernetes, manifest/provider/import.go",
    examples: &[("kubernetes_manifest", "Warning: Apply needed after 'import'")],
    near_misses: &[("kubernetes_manifest", "Cannot import non-existent remote object")],
    ..Cause::NEW
};
