//! A list that keeps its members in another order is a new value to Terraform and, unless its schema says
//! otherwise, to the server too.
//!
//! Source: `x-kubernetes-list-type` in the Kubernetes documentation of server-side apply.

use crate::provider::helm;
use crate::rules::prelude::*;
use crate::schema::Fit;

pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("list-reorder", Scope::Any) };

/// Lists of built-in kinds whose order has a meaning, and that meaning.
const ORDERED: [(&[&str], &str); 4] = [
    (&["args", "command"], "it is a command line"),
    (&["env", "envFrom", "env_from"], "later entries override earlier ones, or refer to them"),
    (&["initContainers", "init_container"], "they run in this order"),
    (&["values"], "later entries may override earlier ones"),
];

fn check(_: &Context, object: &Object) -> Vec<Finding> {
    // Where the columns were lost, a reordered list shows only as reordered lines.
    let is_list = |it: &&Difference| it.kind == DeltaKind::Reordered && (it.after.is_list() || object.change.ambiguous);
    object.differences.in_body().filter(is_list).take(MAX_PER_RULE).map(|it| explain(object, it)).collect()
}

fn explain(object: &Object, difference: &Difference) -> Finding {
    let path = difference.after.is_list().then(|| object.public_path(&difference.path));
    let list = path.as_ref().map_or("a list".into(), code);
    let by_cluster = difference.origin.is_from_cluster();
    let mut finding = if by_cluster {
        let summary = format!("The cluster keeps {list} of {RESOURCE} in another order than your configuration.");
        Finding::about(object, Outcome::NeverSettles, summary)
    } else {
        let summary = format!("In {RESOURCE}, {list} keeps its members and only changes their order.");
        Finding::about(object, Outcome::Fine, summary)
    };
    finding.blame(path);
    if difference.path.is("set") && helm::is_converted_from_2(object.change) {
        finding.detail("The conversion of the state to provider 3 has sorted it. One apply stores your own order.");
    } else {
        finding.details.extend(meaning_of_order(object, &difference.path));
    }
    if object.is_after_import() {
        finding.detail(
            "The state holds the live order from the import. The provider reorders nothing; it sends your order.",
        );
    }
    finding.link(format!("{list} is reordered"));
    finding.cite_differences([difference], "same members, other order");
    if object.crd.as_ref().is_some_and(|found| found.fit == Fit::Sure) {
        finding.show_schema_path(object, &difference.path);
    }
    let edit = advice::set_field(object, &difference.path, difference.before).filter(|_| can_copy(object, difference));
    finding.fix("stored-order", "Unless you mean the new order, write the list in its stored order", edit);
    if object.family == Family::Kubectl {
        let why = "It only hides changes made in the cluster. An update still sends your whole YAML.";
        finding.dead_end("ignore-fields", "`ignore_fields`", why);
    }
    finding
}

fn meaning_of_order(object: &Object, path: &Path) -> Option<String> {
    if object.family == Family::Other {
        return None;
    }
    if let Some((_, why)) = ORDERED.iter().find(|(names, _)| path.last_key().is_some_and(|key| names.contains(&key))) {
        return Some(format!("The order matters here: {why}."));
    }
    let sentence = match object.schema().and_then(|root| root.at(path)).map(|node| node.list_type()) {
        Some(Some("set" | "map")) => "The CRD declares that its order has no meaning.",
        Some(_) => "The list is atomic, so the server takes a new order for a new value.",
        None => "Unless its schema says otherwise, the server takes a new order for a new value.",
    };
    Some(sentence.into())
}

/// The live copy fills in fields that the manifest lacks, and blocks are not written as a list.
fn can_copy(object: &Object, difference: &Difference) -> bool {
    let is_written_as_is = object.family.has_manifest() && !difference.origin.is_from_cluster();
    difference.before.is_list() && (is_written_as_is || !difference.before.items().iter().any(Value::is_container))
}
