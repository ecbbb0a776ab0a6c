//! The ways to keep an object that a changed attribute would replace.
//!
//! Source: `ignore_changes` in Terraform's manual, and the changelogs of the providers.

use super::selector::{self, Companions};
use crate::plan::Forced;
use crate::provider::{manifest, other, typed};
use crate::rules::prelude::*;
use crate::rules::suspects;
use crate::value::pattern;

/// These show that a fragment is of a pod spec.
const POD_SPEC_BLOCKS: [&str; 5] = ["env", "env_from", "init_container", "empty_dir", "host_aliases"];

pub(super) fn offer_upgrade(context: &Context, object: &Object, path: &Path, finding: &mut Finding) {
    let fixed = typed::LEAVES_TEMPLATE_NAMESPACE;
    let is_in_template = path.keys().any(|key| key.ends_with("template")) && path.last_key() == Some("namespace");
    if is_filled_in_namespace(object, path) {
        finding.detail(
            "The provider fills in `default` there, and a StatefulSet that was made otherwise has no namespace in its \
             claim templates. `ignore_changes` keeps it.",
        );
    } else if object.family == Family::Typed
        && is_in_template
        && was_unset(object, path)
        && context.version(manifest::PROVIDER).may_be_before(fixed)
    {
        let title = format!("Provider 2.25.0 and 2.25.1 plan that by mistake: require {fixed} or later");
        finding.fix("upgrade-provider", title, context.require(manifest::PROVIDER, fixed));
    } else if let Some(fixed) = release_that_updates(context, object, path) {
        let title =
            format!("Only old releases replace it for that. Require provider {fixed} or later, which updates it");
        finding.fix("upgrade-provider", title, context.require(manifest::PROVIDER, fixed));
    } else if object.change.address.is_none() && path.keys().any(|key| POD_SPEC_BLOCKS.contains(&key)) {
        finding.detail(
            "In a Pod or a Job, Kubernetes cannot change that. In a Deployment, a StatefulSet, a DaemonSet or a \
             CronJob, the kubernetes provider updates it in place from 2.1.0 on.",
        );
    } else if object.change.resource_type.starts_with("azurerm_kubernetes_cluster") && is_rotated(path) {
        let title = "If you need the new value, set `temporary_name_for_rotation` in the pool and use a current \
                     provider, which then cycles only the nodes";
        finding.fix("rotate-pool", title, []);
    }
}

fn release_that_updates(context: &Context, object: &Object, path: &Path) -> Option<Version> {
    let (_, fixed) = typed::UPDATES_POD_SPEC.iter().find(|(kind, _)| object.identity.is_kind(kind))?;
    // The `_v1` types came later than these releases.
    let may_be_old = object.family == Family::Typed && !object.change.resource_type.ends_with("_v1");
    let is_updated_now = may_be_old && is_in_pod_spec(path) && !always_forces(path);
    (is_updated_now && context.version(manifest::PROVIDER).may_be_before(*fixed)).then_some(*fixed)
}

fn is_in_pod_spec(path: &Path) -> bool {
    ["spec.template.spec", "spec.job_template.spec.template.spec"].iter().any(|keys| path.within(keys).is_some())
}

fn always_forces(path: &Path) -> bool {
    path.keys().any(|key| typed::FORCE_NEW_IN_POD_SPEC.contains(&key))
}

/// `website/docs/r/kubernetes_cluster.html.markdown` of the azurerm provider lists them.
fn is_rotated(path: &Path) -> bool {
    let arguments = ["vm_size", "max_pods", "os_disk_size_gb", "os_disk_type", "os_sku", "zones", "kubelet_config"];
    path.keys().any(|key| arguments.contains(&key))
}

/// `schema_persistent_volume_claim.go` gives a claim template the default of a claim.
fn is_filled_in_namespace(object: &Object, path: &Path) -> bool {
    path.is("spec.volume_claim_template.metadata.namespace")
        && was_unset(object, path)
        && object.desired.at(path).is("default")
}

fn was_unset(object: &Object, path: &Path) -> bool {
    object.stored.at(path).text().is_none_or(|it| it.is_empty())
}

/// Providers mark more than they must, and take marks back over the years.
fn may_be_updatable(context: &Context, object: &Object, path: &Path) -> bool {
    let is_in_template = path.keys().any(|key| key == "template") && !object.identity.is_kind("Job");
    let is_old = context.version(manifest::PROVIDER).is_before(Version(2, 0, 0));
    match object.family {
        Family::Typed => is_in_template && !always_forces(path) || is_old,
        Family::Other => {
            let is_identity = |key: &str| key.ends_with("name") || key == "principal_arn";
            let is_trigger = |key: &str| key.starts_with("triggers") || key == "keepers";
            !other::is_local_file(&object.change.resource_type)
                && !path.keys().any(|key| is_identity(key) || is_trigger(key))
        }
        Family::Manifest | Family::Kubectl | Family::Helm => false,
    }
}

pub(super) fn advise(
    context: &Context,
    object: &Object,
    paths: &[Path],
    differences: &[&Difference],
    finding: &mut Finding,
) {
    // A kind with a `spec` has nothing else that forces it, beside its `metadata`.
    let has_spec = object.family == Family::Typed
        && object.builtin_kind().is_some_and(|kind| kind.schema().at(&Path::parse("spec")).is_some());
    let has_lost_blocks =
        |forced: &Forced| forced.is_orphan || has_spec && !matches!(forced.path.first_key(), Some("spec" | "metadata"));
    let are_paths_whole = !object.change.forced.iter().any(has_lost_blocks) && object.change.address.is_some();
    let is_edit =
        differences.iter().all(|it| matches!(it.origin, Origin::Edit | Origin::Deferred)) && !context.recurs(object);
    let companions = Companions::of(context, object, differences);
    let in_body = differences.iter().copied().filter(|difference| !difference.path.is("yaml_body"));
    // Leaving it out is what brings the default.
    let is_default = paths.iter().any(|path| is_filled_in_namespace(object, path));
    let is_hashed = object.family == Family::Other && differences.iter().any(|it| is_stored_as_hash(it));
    let may_be_unset =
        object.family == Family::Typed && !is_edit && differences.iter().any(|it| typed::may_be_unset_flag(it));
    let can_revert = are_paths_whole && !is_hashed && !may_be_unset;
    let mut reverts = if can_revert { advice::revert(object, in_body) } else { Vec::new() };
    if !reverts.is_empty() {
        reverts.extend(companions.revert(object));
    }
    finding.details.extend(companions.caution());
    let is_all_added = !differences.is_empty() && differences.iter().all(|it| it.kind == DeltaKind::Added);
    let title = match (is_hashed, is_edit) {
        (true, _) => "put the old content back. The plan shows only its hash",
        (_, true) => "put the old value back",
        _ if may_be_unset => {
            "write `false` only if the live object says so. The provider also stores that for an unset \
             flag, which acts as `true`, and the next pods would lose their token or their links"
        }
        _ if is_all_added && differences[0].path.last_key().is_none() => "take the new item out",
        _ if is_all_added => "if your configuration sets it, leave it out",
        _ => "pin the stored value in your configuration",
    };
    if !is_default {
        // Whoever lowers a role or rotates a password must not take this for a way to have both.
        let loses_new_value = !context.recurs(object) && differences.iter().any(|it| it.kind == DeltaKind::Changed);
        let price = if loses_new_value { ", and go without the new value" } else { "" };
        finding.fix("revert", format!("Keep the object{price}: {title}"), reverts);
    }
    if !is_edit && !object.family.has_manifest() {
        let entry = |path: &Path| {
            advice::ignore_entry(object, &suspects::list_that_changes_length(object, path).unwrap_or(path.clone()))
        };
        let entries = paths.iter().chain(&companions.labels).map(entry);
        let edits = [advice::ignore_changes(object, entries)].into_iter().chain(companions.ignore_in_services());
        let title = format!(
            "{} it with `ignore_changes`, which also hides later edits there; keep any entries that you have",
            if is_default || may_be_unset { "Keep" } else { "Or keep" }
        );
        finding.fix("ignore-changes", title, edits.filter(|_| are_paths_whole));
        if may_be_unset {
            finding.put_fix_first("ignore-changes");
        }
    }
    let may_be_new_default = differences.iter().any(|it| matches!(it.origin, Origin::Default | Origin::Undetermined));
    if may_be_new_default && !object.change.importing {
        let title = "If it came with an upgrade, go back to the provider or module version of the last apply for now";
        finding.fix("earlier-release", title, []);
    }
    let has_upgrade = finding.fixes.iter().any(|fix| matches!(fix.id, "upgrade-provider" | "rotate-pool"));
    let resource_type = &object.change.resource_type;
    let has_remote_object = !other::is_only_in_state(resource_type) && !other::is_local_file(resource_type);
    if object.family == Family::Other && has_remote_object && context.recurs(object) {
        let title = "If a new object differs at once, the provider does not store this or read it back: upgrade it";
        finding.fix("newer-provider", title, []);
    } else if !has_upgrade && !is_default && may_be_updatable(context, object, &paths[0]) {
        let mut title = String::from("A newer release of the provider may update this in place. See its changelog");
        if object.family == Family::Other && has_remote_object {
            title += ". If the service's own command can make the change, use that, and the plan then finds it done";
        }
        finding.fix("newer-provider", title, []);
    }
    if object.is_destroyed() {
        finding.destructive_fix(
            "accept",
            object.loss(),
            "If you need the new value, apply when you can afford that",
            [],
        );
        advice::offer_to_orphan(finding, &object.named_identity());
    }
    if differences.iter().any(|it| selector::is_by_release(it)) {
        let title = "That label changes with each release, and would replace it each time. When you do \
                     replace it, take the label out of the selector, and keep it only on the pods";
        finding.fix("stable-selector", title, []);
    }
}

/// Providers keep a machine's start-up script as its SHA-1, in hex or in base64.
fn is_stored_as_hash(difference: &Difference) -> bool {
    let is_hash = |text| pattern!(r"^(?:[\da-f]{40}|[A-Za-z\d+/]{27}=)$").is_match(text);
    difference.path.last_key().is_some_and(|key| key.ends_with("_data"))
        && difference.before.as_str().is_some_and(is_hash)
}
