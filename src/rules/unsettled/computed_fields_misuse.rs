//! `computed_fields` replaces its defaults, and matches each path exactly. So a list can bring back the diffs that
//! the defaults hid, and an entry can do nothing at all.
//!
//! Source: `manifest/provider/plan.go` in hashicorp/terraform-provider-kubernetes.

use crate::provider::manifest::{DEFAULT_COMPUTED_FIELDS, is_computed_by_default};
use crate::rules::prelude::*;
use crate::schema::{Lookup, Node, builtin};

pub(crate) const RULE: Rule = Rule {
    on_change: Some(check),
    on_error: Some(error),
    on_block: Some(block),
    ..rule!("computed-fields-misuse", Scope::MANIFEST)
};

const ARGUMENT: &str = "computed_fields";
/// An entry that lacks an index is corrected to at most this many.
const MAX_INDEXES: usize = 20;

fn check(_: &Context, object: &Object) -> Vec<Finding> {
    if !object.change.writes() {
        return Vec::new();
    }
    let list = object.list_argument(ARGUMENT);
    dropped_defaults(object, &list).into_iter().chain(useless_entries(object, &list)).collect()
}

fn dropped_defaults(object: &Object, list: &ListArgument) -> Option<Finding> {
    let exposed: Vec<_> = object.differences.undone().filter(|it| is_computed_by_default(&it.path)).collect();
    let holders = advice::unique(exposed.iter().map(|difference| difference.path.prefix(2)));
    if !object.is_update() || holders.iter().all(|holder| list.computes(holder) == Some(true)) {
        return None;
    }
    let summary = format!(
        "Setting `{ARGUMENT}` on {RESOURCE} dropped its defaults, so the plan fights the cluster over {}.",
        listed(&holders)
    );
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.blame(holders);
    if !list.is_shown() {
        finding.unproven(format!("The plan hides `{ARGUMENT}`, but with its defaults there would be no such diff."));
    }
    finding.link(format!("`{ARGUMENT}` lacks its defaults"));
    finding.link("the cluster's metadata shows as a diff");
    finding.link("the apply cannot remove it");
    finding.cite_differences(exposed, "written by the cluster");
    finding.check = Some(Check::JsonPlan);
    offer_list(&mut finding, object.address(), list, list.entries().iter().map(Guarded::to_string));
    Some(finding)
}

/// Why an entry matches nothing, and what to write instead.
struct Fault {
    why: &'static str,
    better: Vec<String>,
}

fn useless_entries(object: &Object, list: &ListArgument) -> Option<Finding> {
    let judged: Vec<(&Guarded, Option<Fault>)> = list.entries().iter().map(|it| (it, judge(object, it))).collect();
    let useless = || judged.iter().filter_map(|(entry, fault)| Some((*entry, fault.as_ref()?)));
    let (_, first) = useless().next()?;
    let names = listed(useless().map(|(entry, _)| entry));
    let summary = format!("In `{ARGUMENT}` of {RESOURCE}, {names} matches nothing: {}.", first.why);
    let outcome = if object.differences.undone().next().is_some() { Outcome::NeedsAttention } else { Outcome::Fine };
    let mut finding = Finding::about(object, outcome, summary);
    finding.unproven("That goes by the shape that the paste shows. The provider goes by the cluster's schema.");
    finding.blame(useless().map(|(entry, _)| Path::parse(entry)));
    match object.block.and_then(|block| block.find(ARGUMENT)) {
        Some(setting) => finding.cite_setting(setting, "paths must match exactly"),
        None => {
            finding.cite_value(&Path::parse(ARGUMENT), object.change.after.get(ARGUMENT), "paths must match exactly")
        }
    }
    let corrected = judged.into_iter().flat_map(|(entry, fault)| fault.map_or(vec![entry.to_string()], |it| it.better));
    offer_list(&mut finding, object.address(), list, corrected);
    Some(finding)
}

fn judge(object: &Object, entry: &str) -> Option<Fault> {
    let path = Path::parse(entry);
    if let Some(rest) = path.under("manifest").or(path.under("object")) {
        return Some(Fault { why: "paths start inside the manifest", better: vec![rest.to_string()] });
    }
    let mut keys = (0..path.len()).filter(|&position| path[position].key().is_some());
    keys.find_map(|position| judge_key(object, &path, position, entry.contains("[\"")))
}

fn judge_key(object: &Object, path: &Path, position: usize, has_brackets: bool) -> Option<Fault> {
    let holder = Holder::at(object, path.prefix(position));
    if holder.is_list() {
        let count = holder.value.map_or(1, |list| list.items().len().clamp(1, MAX_INDEXES));
        let indexed = |index| holder.path.join(&[Step::Index(index)]).join(&path[position..]).to_string();
        return Some(Fault { why: "a list needs its index", better: (0..count).map(indexed).collect() });
    }
    if holder.is_map(object) {
        let better = vec![advice::computed_entry(Some(object), &path.prefix(position + 1))];
        return (!has_brackets).then_some(Fault { why: "a map key needs brackets", better });
    }
    let nearest = holder.node.zip(path[position].key()).and_then(|(node, key)| node.nearest_name(key));
    let better = nearest.map(|name| holder.path.child(name).to_string()).into_iter().collect();
    // The instances of a block share one list, so the entry may be there for an object of another kind.
    let is_for_all = !object.address().has_key();
    (is_for_all && holder.lacks(object, &path[position])).then_some(Fault { why: "there is no such field", better })
}

/// What is known of the map, object or list that one step of an entry goes into.
struct Holder<'a> {
    path: Path,
    value: Option<&'a Value>,
    node: Option<Node<'a>>,
}

impl<'a> Holder<'a> {
    fn at(object: &Object<'a>, path: Path) -> Self {
        let value = [object.planned, object.live].into_iter().map(|side| side.at(&path)).find(|it| it.is_container());
        // `metadata` has the cluster's schema, whatever the CRD says.
        let node = object.schema().filter(|_| path.first_key() != Some("metadata")).and_then(|root| root.at(&path));
        Self { path, value, node }
    }

    fn is_list(&self) -> bool {
        self.value.is_some_and(Value::is_list) || self.node.is_some_and(|node| node.type_name() == Some("array"))
    }

    /// Whether its keys are free, as opposed to the fields of an object.
    fn is_map(&self, object: &Object) -> bool {
        if let Some(node) = self.node {
            return node.is_map();
        }
        let has_builtin_schema = !object.builtin.is_empty() || self.path.first_key() == Some("metadata");
        has_builtin_schema && self.path.last_key().is_some_and(builtin::is_map_field)
    }

    fn lacks(&self, object: &Object, key: &Step) -> bool {
        if self.path.is_empty() {
            return false;
        }
        if let Some(node) = self.node {
            return matches!(node.child(key), Lookup::Missing);
        }
        !object.builtin.is_empty() && self.value.is_some_and(|value| value.step(key).is_absent())
    }
}

fn offer_list(finding: &mut Finding, address: Address, list: &ListArgument, entries: impl Iterator<Item = String>) {
    let title = format!("Use this list{}", advice::keep_hidden_entries(list));
    finding.fix("correct-list", title, [advice::computed_fields(address, entries)]);
}

fn explain_wildcard(finding: &mut Finding, address: Address, entry: &Guarded, list: &ListArgument) {
    finding.blame([Path::parse(entry)]);
    finding.detail("Paths are matched exactly: repeat the entry for each index, or name the whole list or map.");
    let entries = if list.is_shown() { list.entries() } else { std::slice::from_ref(entry) };
    let plain = |entry: &Guarded| entry.shown().replace("[*]", "[0]").trim_end_matches(".*").replace(".*", "[0]");
    offer_list(finding, address, list, entries.iter().map(plain));
}

fn error(_: &Context, incident: &Incident) -> Vec<Finding> {
    match &incident.statement {
        Statement::UnreadableComputedField(entry) => vec![unreadable_entry(incident, entry)],
        _ => incident.exposed_metadata().map(|holder| exposed_at_apply(incident, holder)).into_iter().collect(),
    }
}

fn unreadable_entry(incident: &Incident, entry: &Guarded) -> Finding {
    let summary = format!("{} in `{ARGUMENT}` of {RESOURCE} is no path that the provider can read.", code(entry));
    let mut finding = incident.finding(ARGUMENT, summary);
    if entry.contains('*') {
        explain_wildcard(&mut finding, incident.address(), entry, &incident.list_argument(ARGUMENT));
    } else {
        finding.blame([Path::parse(entry)]);
        // An entry for one key that the manifest sets keeps the provider from sending that key.
        let title =
            "For a key with a dot or a slash, name its whole map, as in `metadata.labels`. Write an index as `a[0]`";
        finding.fix("brackets", title, []);
    }
    finding
}

fn exposed_at_apply(incident: &Incident, holder: Path) -> Finding {
    let summary = format!(
        "The cluster changed `{holder}` of {RESOURCE}, which the provider allows unless `{ARGUMENT}` is set without \
         its defaults."
    );
    let mut finding = incident.finding("new value", summary);
    finding.blame([holder]);
    let list = incident.list_argument(ARGUMENT);
    if !list.is_shown() {
        finding.unproven(
            "With the defaults in place, a controller that writes during the apply causes this too. A provider before \
             2.5.0 has no such list, and needs an upgrade.",
        );
    }
    offer_list(&mut finding, incident.address(), &list, list.entries().iter().map(Guarded::to_string));
    finding
}

fn block(context: &Context, block: &Block) -> Vec<Finding> {
    let Some(setting) = block.find(ARGUMENT) else { return Vec::new() };
    let list = ListArgument::in_block(block, ARGUMENT);
    let address = block.address().unwrap_or_else(|| Address::placeholder("kubernetes_manifest"));
    if let Some(entry) = block.literals(ARGUMENT).find(|entry| entry.contains('*')) {
        let summary = format!("`{ARGUMENT}` takes no wildcard, so {} fails the plan.", code(&entry));
        let mut finding = Finding::new(Outcome::WillFail, summary);
        finding.cite_setting(setting, "has a wildcard");
        explain_wildcard(&mut finding, address, &entry, &list);
        return vec![finding];
    }
    let mut missing: Vec<Path> = DEFAULT_COMPUTED_FIELDS.into_iter().map(Path::parse).collect();
    missing.retain(|default| list.computes(default) == Some(false));
    let shows_in_plan = |object: &Object| object.differences.undone().any(|it| is_computed_by_default(&it.path));
    if missing.is_empty() || context.instances(&block.name).any(shows_in_plan) {
        return Vec::new();
    }
    let summary = format!(
        "Setting `{ARGUMENT}` drops its defaults, so a controller that writes to {} will cause a diff.",
        listed(&missing)
    );
    let mut finding = Finding::new(Outcome::Fine, summary);
    finding.blame(missing);
    finding.cite_setting(setting, "replaces the defaults");
    offer_list(&mut finding, address, &list, list.entries().iter().map(Guarded::to_string));
    vec![finding]
}
