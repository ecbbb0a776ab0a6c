//! A controller adds a label, an annotation or a finalizer. Terraform removes it, and the controller adds it again.
//!
//! Source: `flattenMetadata` in `kubernetes/structures.go` of hashicorp/terraform-provider-kubernetes, and
//! `rancher2/schema_common.go` of rancher/terraform-provider-rancher2.

use std::collections::HashSet;

use crate::diff::Removal;
use crate::plan::Form;
use crate::provider::helm::RELEASE_ANNOTATION;
use crate::provider::{manifest, other, terraform, typed};
use crate::rules::prelude::*;

const SCOPE: Scope = Scope::Only(&[Family::Manifest, Family::Typed, Family::Other]);
pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("controller-metadata", SCOPE) };

const MANAGED_BY: &str = "app.kubernetes.io/managed-by";

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    /// The plan shows that the cluster wrote the keys.
    Drift,
    /// A known controller writes keys of that name.
    KnownName,
    /// The removal comes back after every apply.
    Recurrence,
    /// Nothing else changes, and the keys are in some tool's domain.
    ForeignDomain,
}

struct Found<'d, 'a> {
    removals: Vec<(Removal, &'d Difference<'a>)>,
    basis: Basis,
}

fn check(context: &Context, object: &Object) -> Vec<Finding> {
    // A resource that patches an object reads back only the keys of its own field manager.
    let sees_others = typed::patched_part(&object.change.resource_type).is_none();
    let found = (object.is_update() && sees_others).then(|| find(context, object)).flatten();
    found.map(|found| explain(context, object, &found)).into_iter().collect()
}

fn removals<'d, 'a>(differences: impl Iterator<Item = &'d Difference<'a>>) -> Vec<(Removal, &'d Difference<'a>)> {
    differences.flat_map(|it| Removal::all_in(it).into_iter().map(move |removal| (removal, it))).collect()
}

fn find<'d, 'a>(context: &Context, object: &'d Object<'a>) -> Option<Found<'d, 'a>> {
    let is_drift = |it: &Difference| it.origin != Origin::Controller { is_proven: false };
    let comes_back = |it: &Difference| context.recurrence(object).covers(it);
    let mut undone = removals(object.differences.undone());
    // In a manifest, a key of no known controller is a foreign field like any other.
    undone.retain(|(removal, it)| removal.owner.is_some() || is_drift(it) && object.family != Family::Manifest);
    if !undone.is_empty() {
        // A chart that has the object too writes all of its labels.
        let is_charted =
            object.differences.all.iter().any(|it| it.path.last_key() == Some(MANAGED_BY) && it.before.is("Helm"));
        undone.extend(removals(object.differences.intended().filter(|it| comes_back(it) || is_charted)));
        let basis = if undone.iter().any(|(_, it)| is_drift(it)) { Basis::Drift } else { Basis::KnownName };
        return Some(Found { removals: undone, basis });
    }
    let all = removals(object.differences.intended());
    let recurring = removals(object.differences.intended().filter(|it| comes_back(it)));
    if object.family != Family::Manifest && !recurring.is_empty() {
        return Some(Found { removals: recurring, basis: Basis::Recurrence });
    }
    let removes_only = object.differences.intended().all(|it| !Removal::all_in(it).is_empty());
    if object.family == Family::Manifest || context.run.form == Form::Json || !removes_only {
        return None;
    }
    let mut foreign = all;
    foreign.retain(|(removal, _)| removal.has_unknown_domain());
    (!foreign.is_empty()).then_some(Found { removals: foreign, basis: Basis::ForeignDomain })
}

fn explain(context: &Context, object: &Object, found: &Found) -> Finding {
    let removals: Vec<&Removal> = found.removals.iter().map(|(removal, _)| removal).collect();
    let owners = advice::unique(removals.iter().filter_map(|removal| removal.owner));
    let owner = if owners.is_empty() { "something in the cluster".into() } else { owners.join(" and ") };
    let removes = format!("The plan removes {} from {RESOURCE}", listed(removals.iter().map(|removal| &removal.key)));
    let mut finding = if found.basis == Basis::ForeignDomain {
        let summary = format!("{removes}. If you did not remove that yourself, a controller wrote it.");
        Finding::about(object, Outcome::Fine, summary)
    } else {
        let summary = format!("{removes}, which {owner} wrote and your configuration lacks.");
        Finding::about(object, Outcome::NeverSettles, summary)
    };
    finding.link(format!("{owner} writes metadata"));
    tell_effect(object, &removals, &mut finding);
    if removals.iter().any(|removal| removal.key == *MANAGED_BY) {
        finding.detail(
            "Another tool manages this object too, such as a chart that renders it. Best keep it in one place.",
        );
    }
    let told: HashSet<Path> = removals.iter().map(|removal| removal.path()).collect();
    let is_told = |other: &Removal| told.contains(&other.path());
    let others: Vec<Removal> =
        object.differences.intended().flat_map(|it| Removal::all_in(it)).filter(|it| !is_told(it)).collect();
    if !others.is_empty() {
        let keys = listed(others.iter().map(|removal| &removal.key));
        finding.detail(format!("The plan also removes {keys}. If you did not do that either, add it to the fix."));
    }
    match found.basis {
        Basis::Drift => {}
        Basis::Recurrence => {
            finding.unproven("That goes by the diff coming back. The plan does not show who wrote it.")
        }
        Basis::KnownName => finding.unproven("That goes by the key's name. The plan does not show who wrote it."),
        Basis::ForeignDomain => finding.undecided("A text plan does not show who wrote a key."),
    }
    finding.blame(removals.iter().map(|removal| object.public_path(&removal.path())));
    finding.cite_differences(found.removals.iter().map(|(_, difference)| *difference), "removed by the plan");
    finding.check = Some(Check::run(object.kubectl_get(&["--show-managed-fields"]), "to see which manager wrote it"));
    if removals.iter().any(|removal| removal.key == *RELEASE_ANNOTATION) {
        let title = "If it is to leave its chart, it first needs the annotation `helm.sh/resource-policy: keep`, in \
                     the cluster and in this resource. Otherwise the next upgrade without it deletes it";
        finding.fix("keep-from-helm", title, []);
    }
    advise(context, object, &removals, &mut finding);
    finding
}

fn tell_effect(object: &Object, removals: &[&Removal], finding: &mut Finding) {
    if object.family == Family::Manifest {
        finding.detail(
            "Server-side apply leaves another manager's key where it is. So each apply ends in an \"inconsistent \
             result\" error, and the diff stays.",
        );
        return finding.link("the apply cannot remove it");
    }
    finding.detail("Applying removes it, and the same diff returns when it is written again.");
    if removals.iter().any(|removal| removal.holder.within("spec.template").is_some()) {
        finding.detail("It is in the pod template, so that also restarts the pods.");
    }
    finding.link("Terraform removes it");
    finding.link("it is written again");
}

fn advise(context: &Context, object: &Object, removals: &[&Removal], finding: &mut Finding) {
    if object.family == Family::Manifest {
        return advise_for_manifest(context, object, removals, finding);
    }
    if object.family == Family::Typed {
        offer_provider_filter(context, object, removals, finding);
        if removals.iter().any(|removal| holder_of(object, removal) != removal.holder) {
            finding.detail("The paste leaves out the blocks around these lines. The fixes take them for the object's own `metadata`.");
        }
    } else if object.change.resource_type.starts_with("rancher2_") {
        offer_rancher_upgrade(context, removals, finding);
    }
    offer_ignore_changes(context, object, removals, finding);
}

/// To list the default `computed_fields` changes nothing in a block that sets none. Then the provider is too old.
fn advise_for_manifest(context: &Context, object: &Object, removals: &[&Removal], finding: &mut Finding) {
    let holders = removals.iter().map(|removal| advice::computed_entry(Some(object), &removal.holder));
    let (existing, first) = (object.list_argument("computed_fields"), manifest::COMPUTES_METADATA);
    let may_be_too_old = holders.clone().all(|holder| manifest::DEFAULT_COMPUTED_FIELDS.contains(&holder.as_str()))
        && existing.entries().is_empty()
        && context.version(manifest::PROVIDER).may_be_before(first);
    if !(may_be_too_old && existing.is_shown()) {
        advice::offer_computed_fields(finding, object.address(), &existing, holders);
    }
    if may_be_too_old {
        let title =
            format!("If you set no `computed_fields`, require provider {first} or later, which leaves these alone");
        finding.fix("upgrade-provider", title, context.require(manifest::PROVIDER, first));
    }
}

/// A typed resource has no such map at its top, so a paste that shows one there was shortened.
fn holder_of(object: &Object, removal: &Removal) -> Path {
    match removal.holder.first_key() {
        Some(map @ ("annotations" | "labels")) if object.family == Family::Typed => {
            Path::parse("metadata[0]").child(map)
        }
        _ => removal.holder.clone(),
    }
}

/// The provider filters only an object's own metadata, and not that of a pod template.
fn offer_provider_filter(context: &Context, object: &Object, removals: &[&Removal], finding: &mut Finding) {
    let mut holders = removals.iter().map(|removal| holder_of(object, removal));
    if !holders.all(|holder| holder.is("metadata.annotations") || holder.is("metadata.labels")) {
        let title = "The provider's `ignore_annotations` and `ignore_labels`";
        return finding.dead_end("provider-ignore", title, "They do not reach into a pod template.");
    }
    let mut steps = Vec::new();
    if context.version(manifest::PROVIDER).is_before(typed::IGNORES_METADATA) {
        steps.extend(context.require(manifest::PROVIDER, typed::IGNORES_METADATA));
    }
    for (map, argument) in [("annotations", "ignore_annotations"), ("labels", "ignore_labels")] {
        let in_map = removals.iter().filter(|removal| removal.holder.last_key() == Some(map));
        let patterns: Vec<String> =
            in_map.map(|removal| format!("^{}$", removal.key.shown().replace('.', "\\."))).collect();
        if !patterns.is_empty() {
            let existing = context.block("provider.kubernetes").into_iter().flat_map(|block| block.literals(argument));
            let entries = advice::unique(existing.map(|entry| entry.to_string()).chain(patterns));
            steps.push(Edit::SetProviderList {
                provider: manifest::PROVIDER.into(),
                argument: argument.into(),
                entries,
            });
        }
    }
    let mut title = "Have the provider ignore these keys on every resource".to_owned();
    // A Terraform of that age hints at a provider from before this argument.
    if context.lacks(terraform::MOVED_BLOCKS)
        && context.version(manifest::PROVIDER).may_be_before(typed::IGNORES_METADATA)
    {
        title += &format!(". That takes provider {} or later", typed::IGNORES_METADATA);
    }
    title += ". Where a resource has no key of its own in that map, the update that adds its first wipes them";
    finding.fix("provider-ignore", title, steps);
}

fn offer_rancher_upgrade(context: &Context, removals: &[&Removal], finding: &mut Finding) {
    let is_suppressed = |removal: &&Removal| {
        let is_ranchers = other::RANCHER_DOMAINS.iter().any(|domain| removal.key.contains(domain));
        removal.holder.len() == 1 && is_ranchers && !removal.key.ends_with(other::RANCHER_EXCEPTION)
    };
    let version = other::RANCHER_SUPPRESSES;
    if removals.iter().any(is_suppressed) && context.version("rancher2").may_be_before(version) {
        let title = format!("Require rancher2 {version} or later, which leaves Rancher's own keys alone");
        finding.fix("upgrade-provider", title, context.require("rancher/rancher2", version));
    }
}

fn offer_ignore_changes(context: &Context, object: &Object, removals: &[&Removal], finding: &mut Finding) {
    let takes_whole_maps = context.lacks(terraform::IGNORES_ABSENT_KEYS);
    let entry = |removal: &&Removal| {
        let holder = holder_of(object, removal);
        if takes_whole_maps || removal.is_finalizer() {
            return holder.to_string();
        }
        format!("{holder}[{}]", hcl::quote(removal.key.shown()))
    };
    let title = if takes_whole_maps {
        "Ignore the whole map with `ignore_changes`; Terraform before 0.14 cannot ignore a key that you do not set"
    } else if object.block.is_some() {
        "Ignore these keys on this resource, with `ignore_changes`"
    } else {
        "Ignore these keys on this resource, with `ignore_changes`; keep any entries that you have"
    };
    finding.fix("ignore-changes", title, [advice::ignore_changes(object, removals.iter().map(entry))]);
    let why = "They are really sent, and overwrite the controller's values.";
    finding.dead_end("placeholder-keys", "Placeholder values for these keys", why);
    let why = "That is Terraform 0.11 syntax, and an error since 0.12.";
    finding.dead_end("flat-string", "`\"annotations.%\"` in `ignore_changes`", why);
}
