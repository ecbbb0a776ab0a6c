//! `ignore_fields` only leaves paths out of the comparison with the cluster. It has no say in what is sent, and it
//! takes nothing but dots and numbers between the keys.
//!
//! Source: `kubernetes/resource_kubectl_manifest.go` in both forks of the kubectl provider.

use std::collections::HashSet;

use crate::provider::kubectl::DERIVED;
use crate::rules::prelude::*;

pub(crate) const RULE: Rule =
    Rule { on_change: Some(check), on_block: Some(block), ..rule!("ignore-fields-ineffective", Scope::KUBECTL) };

const ARGUMENT: &str = "ignore_fields";

fn check(_: &Context, object: &Object) -> Vec<Finding> {
    let planned = object.change.after.get(ARGUMENT);
    let entries: Vec<Guarded> = match object.list_argument(ARGUMENT) {
        ListArgument::NotShown => planned.items().iter().filter_map(Value::text).collect(),
        list => list.entries().to_vec(),
    };
    if entries.is_empty() || !object.change.writes() {
        return Vec::new();
    }
    let found = covered_edits(object, &entries).or_else(|| useless_entries(object.address(), &entries));
    let Some(mut finding) = found else { return Vec::new() };
    let label = "only hides changes made in the cluster";
    match object.block.and_then(|block| block.find(ARGUMENT)).filter(|_| planned.is_not_shown()) {
        Some(setting) => finding.cite_setting(setting, label),
        None => finding.cite_value(&Path::parse(ARGUMENT), planned, label),
    }
    vec![finding]
}

/// `a` and `a.b` for `a.b.c`.
fn ancestors(dotted: &str) -> impl Iterator<Item = &str> {
    dotted.match_indices('.').map(|(end, _)| &dotted[..end])
}

fn covered_edits(object: &Object, entries: &[Guarded]) -> Option<Finding> {
    let exact: HashSet<&str> = entries.iter().map(|entry| &**entry).collect();
    let above_entries: HashSet<&str> = entries.iter().flat_map(|entry| ancestors(entry)).collect();
    let is_covered = |difference: &&Difference| {
        let dotted = difference.path.dotted();
        let is_named = exact.contains(&*dotted) || ancestors(&dotted).any(|above| exact.contains(above));
        difference.origin != Origin::Deferred && (is_named || above_entries.contains(&*dotted))
    };
    let covered: Vec<&Difference> = object.differences.intended().filter(is_covered).collect();
    covered.first()?;
    let paths = || covered.iter().map(|difference| difference.path.clone());
    let summary = format!(
        "`{ARGUMENT}` does not stop the change to {} of {RESOURCE}, because that change is in your YAML.",
        listed(paths())
    );
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.blame(paths());
    finding.detail(
        "It only leaves paths out of the comparison with the cluster. An update sends the whole YAML, ignored fields \
         included.",
    );
    let attributes = listed(entries.iter().filter(|entry| is_attribute(entry)));
    if !attributes.is_empty() {
        finding.detail(format!("{attributes} is an attribute of the Terraform resource, and means nothing there."));
    }
    finding.link(format!("`{ARGUMENT}` does not apply"));
    finding.link("your value is sent");
    finding.cite_differences(covered.iter().copied(), "will be sent");
    let title = "To leave the field as it is, put the stored value back in the YAML";
    finding.fix("change-yaml", title, advice::revert(object, covered));
    Some(finding)
}

fn is_attribute(entry: &str) -> bool {
    DERIVED.contains(&entry)
}

fn useless_entries(address: Address, entries: &[Guarded]) -> Option<Finding> {
    let useless: Vec<&Guarded> = entries.iter().filter(|it| is_attribute(it) || it.contains(['[', '*'])).collect();
    useless.first()?;
    let summary = format!("In `{ARGUMENT}`, {} matches nothing.", listed(&useless));
    let mut finding = Finding::new(Outcome::NeedsAttention, summary);
    finding.blame(useless.into_iter().map(|entry| Path::parse(entry)));
    finding.detail(
        "An entry is a path in the Kubernetes object, with dots only, as in `spec.containers.0.image`. Wildcards and \
         Terraform's attribute names do nothing.",
    );
    let plain = |entry: &Guarded| Path::parse(entry.shown()).dotted().trim_end_matches(".*").replace('*', "0");
    let entries = advice::unique(entries.iter().filter(|entry| !is_attribute(entry)).map(plain));
    let edit = Edit::SetList { address, argument: ARGUMENT.into(), entries };
    finding.fix("correct-list", "Use this list, with one entry for each index", [edit]);
    Some(finding)
}

fn block(context: &Context, block: &Block) -> Vec<Finding> {
    // `check` reports the list of a resource that the plan writes. A piece without a header may be that of any.
    let is_checked = |object: &Object| object.family == Family::Kubectl && object.change.writes();
    let is_planned = if block.name.is_empty() {
        context.objects.iter().any(is_checked)
    } else {
        context.instances(&block.name).any(is_checked)
    };
    let Some(setting) = block.find(ARGUMENT).filter(|_| !is_planned) else { return Vec::new() };
    let address = block.address().unwrap_or_else(|| Address::placeholder("kubectl_manifest"));
    let Some(mut finding) = useless_entries(address, &block.literals(ARGUMENT).collect::<Vec<_>>()) else {
        return Vec::new();
    };
    finding.cite_setting(setting, "paths in the Kubernetes object");
    vec![finding]
}
