//! Kubernetes cannot rename an object, so every provider replaces one whose name, namespace or type changes.
//!
//! Source: `manifest/provider/plan.go` and `kubernetes/schema_metadata.go` in
//! hashicorp/terraform-provider-kubernetes, and `ForceNew` in the kubectl and helm providers.

use crate::object::{Loss, forcing};
use crate::provider::{kubectl, manifest};
use crate::rules::prelude::*;
use crate::rules::shifts::{self, Shift};
use crate::schema::catalogue;
use crate::value::pattern;

pub(crate) const RULE: Rule = Rule { on_replacement: Some(check), ..rule!("identity-change", Scope::Kubernetes) };

/// A moved resource is held against this many other replacements.
const MAX_SEARCHED: usize = 200;

fn check(context: &Context, object: &Object) -> Option<Finding> {
    let mut paths = forcing::changed_identity(object);
    paths.retain(|path| forcing::differences_at(object, path).iter().any(|it| it.origin != Origin::Deferred));
    let differences: Vec<&Difference> = paths.iter().flat_map(|path| forcing::differences_at(object, path)).collect();
    let first = differences.first()?;
    let names: Vec<Path> = paths.iter().map(|path| object.public_path(&where_written(object, path))).collect();
    let cause =
        format!("{} changed ({}), and the provider treats that as another object", listed(&names), first.describe());
    let mut finding = Finding::replacement(object, Some(cause));
    finding.link_difference(Some(first));
    finding.link("another object");
    finding.cite_differences(differences.iter().copied(), "names the object");
    if names == [Path::parse("apiVersion")] && stays_in_group(first) {
        finding.detail("Two versions of one API group serve the same object.");
        finding.details.extend(doubt_of_version(object));
        if object.family == Family::Kubectl && context.versions().owner(kubectl::PROVIDER) != Some("gavinbunney") {
            offer_upgrade_in_place(context, object, &mut finding);
        }
        offer_import(context, object, &mut finding);
    }
    finding.blame(names);
    finding.fix(
        "revert",
        "Keep the object: put the old value back",
        differences.iter().filter_map(|it| undo(object, it)),
    );
    if object.is_destroyed() {
        let is_rotated = object.change.create_first && object.loss() == Loss::Object;
        if is_rotated {
            finding.detail(
                "If its name is meant to change with its content, this is that rotation, and you can apply it.",
            );
        }
        let loss =
            if is_rotated { Loss::Described("the old object, once the new one is there") } else { object.loss() };
        finding.destructive_fix("accept", loss, "If you mean to replace it, back it up and apply", []);
    }
    if has_hashed_name(object, &differences) && !object.change.create_first {
        let title = "If its name is meant to change with its content, set `create_before_destroy = true` in its \
                     `lifecycle`, and apply. Without that, a pod that starts in between finds neither object";
        finding.fix("create-first", title, []);
        finding.put_fix_first("create-first");
    }
    match (shifts::explain(context, object, &paths, &mut finding), &object.change.moved_from) {
        (Shift::Possible | Shift::NoSign, Some(_)) if let Some(other) = holder_of_new_name(context, object) => {
            finding.detail(format!(
                "The object with its new name is at {}, so the `moved` blocks are likely crossed. To put the names \
                 back would give each object the other's content.",
                code(other.address())
            ));
            finding.fixes.retain(|fix| fix.id != "revert");
            finding.fix("correct-moved", "Give each `moved` block the `to` whose block has that object's name", []);
            finding.put_fix_first("correct-moved");
        }
        (Shift::Possible | Shift::NoSign, Some(_)) => {
            finding.detail("A `moved` block brings it here. Check that its `to` is the address of this very object.");
        }
        (Shift::NoSign, None) => {
            let why = "It renames the address in Terraform. Kubernetes cannot rename an object.";
            finding.dead_end("moved", "A `moved` block", why);
        }
        _ => {}
    }
    Some(finding)
}

fn doubt_of_version(object: &Object) -> Option<String> {
    // `kubernetes_manifest` has asked the cluster while planning.
    if object.family != Family::Kubectl {
        return None;
    }
    let (kind, written) = object.identity.kind.as_ref().zip(object.identity.api_version.as_ref())?;
    let known = catalogue::api_versions_of(kind);
    let knows_old = object.stored_identity.api_version.as_deref().is_some_and(|old| known.contains(&old));
    (knows_old && !known.contains(&&**written)).then(|| {
        format!(
            "The bundled CRDs lack {}. Check that the cluster serves it, or the create fails after the destroy.",
            code(written)
        )
    })
}

/// Another resource of its type that is moved too, and is stored under the name that this one is to get.
fn holder_of_new_name<'c, 'a>(context: &'c Context<'a>, object: &Object) -> Option<&'c Object<'a>> {
    let has_it = |other: &&Object| {
        other.change.moved_from.is_some()
            && other.index != object.index
            && other.change.resource_type == object.change.resource_type
            && other.stored_identity.kind == object.identity.kind
            && other.stored_identity.namespace == object.identity.namespace
            && other.stored_identity.name.is_some()
            && other.stored_identity.name == object.identity.name
    };
    context.with_action(Action::Replace).take(MAX_SEARCHED).find(has_it)
}

/// Whether its data changes, and its name only in a hash at the end.
fn has_hashed_name(object: &Object, differences: &[&Difference]) -> bool {
    let stem = |name: &Value| Some(pattern!(r"^(.+)-[\da-f]{6,}$").captures(name.as_str()?)?[1].to_owned());
    let [renamed] = differences else { return false };
    ["ConfigMap", "Secret"].iter().any(|kind| object.identity.is_kind(kind))
        && stem(renamed.before).is_some_and(|old| stem(renamed.after) == Some(old))
        && object.differences.intended().any(|it| matches!(it.path.first_key(), Some("data" | "binary_data")))
}

/// `override_namespace` outranks the YAML, which the plan prints with that namespace put in.
fn undo(object: &Object, difference: &Difference) -> Option<Edit> {
    const OVERRIDE: &str = "override_namespace";
    let path = where_written(object, &difference.path);
    let overridden = object.differences.in_arguments().find(|it| it.path.is(OVERRIDE) && path.is("metadata.namespace"));
    match overridden {
        Some(it) if it.before.is_unset() => Some(Edit::remove_argument(&object.address(), OVERRIDE)),
        Some(it) => advice::is_printable(it.before)
            .then(|| Edit::set_argument(object.address(), OVERRIDE, &hcl::expression(it.before))),
        None => advice::set_field(object, &path, difference.before),
    }
}

fn where_written(object: &Object, path: &Path) -> Path {
    kubectl::place_in_yaml(path).filter(|_| object.family == Family::Kubectl).unwrap_or_else(|| path.clone())
}

fn offer_upgrade_in_place(context: &Context, object: &Object, finding: &mut Finding) {
    let since = kubectl::UPGRADES_API_VERSION;
    let upgrade =
        context.version(kubectl::PROVIDER).may_be_before(since).then(|| context.require("alekc/kubectl", since));
    let edits =
        upgrade.into_iter().flatten().chain([Edit::set_argument(object.address(), "upgrade_api_version", "true")]);
    finding.fix("upgrade-in-place", "Keep the object and take the new version, with `upgrade_api_version`", edits);
}

/// The kinds of `extensions` moved to other groups, which serve the same objects.
fn stays_in_group(change: &Difference) -> bool {
    let [old, new] = [change.before, change.after].map(|side| side.as_str().unwrap_or_default().split('/').next());
    old == new || old == Some("extensions")
}

fn offer_import(context: &Context, object: &Object, finding: &mut Finding) {
    // An older provider replaces whatever it has imported.
    let is_too_old = context.version(manifest::PROVIDER).is_before(manifest::MARKS_IMPORTS);
    if object.family == Family::Kubectl || !is_too_old {
        let id = object.family.adapter().import_id(&object.identity);
        let title = "Keep the object and take the new version: forget it, and import it in that version";
        finding.fix("import-again", title, context.import_again(&object.address(), &id));
    }
}
