//! The provider takes the type of a schemaless field from its value. When the cluster adds or drops a key there,
//! the live value has another type than the written one, and Terraform refuses that. So it does when
//! the written value is a map or a list, since the live one is always an object or a tuple.
//!
//! Source: `manifest/openapi/schema.go` in hashicorp/terraform-provider-kubernetes.

use std::collections::BTreeSet;

use crate::failure::Shapes;
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule { on_error: Some(error), ..rule!("shape-mismatch", Scope::MANIFEST) };

const TYPED_COLLECTION: &str = "you give it a map, a list or a set, as from a typed variable, `tomap()` or a \
                                conditional. The provider reads that back as an object or a tuple";
const DROP_TYPE: &str = "pass that value through `jsondecode(jsonencode(…))`, which gives it the type of a literal";

fn error(context: &Context, incident: &Incident) -> Vec<Finding> {
    let Statement::ShapeMismatch(Shapes { node, keys, is_written_as_map }) = &incident.statement else {
        return Vec::new();
    };
    // Where a plain value is wanted, there are no keys to differ.
    if [": string required", ": number required", ": bool required"].iter().any(|words| incident.message.says(words)) {
        return Vec::new();
    }
    if incident.message.says(": tuple required") {
        return vec![other_length(incident, node)];
    }
    if *is_written_as_map {
        return vec![typed_collection(incident, node)];
    }
    let place =
        if node.is_empty() { "a schemaless field".into() } else { format!("the schemaless field {}", code(node)) };
    let differs = if keys.is_some() { "other keys" } else { "other keys, or another kind of value," };
    let summary = format!(
        "In {RESOURCE}, {place} has {differs} in the cluster than in your manifest, and the provider takes that for \
         another type."
    );
    let mut finding = incident.finding("type", summary);
    let (added, missing) = match keys {
        Some((live, written)) => (only_in(live, written, node), only_in(written, live, node)),
        None => {
            finding.unproven("The message does not print the two types, so it does not show which keys differ.");
            finding.detail(format!("If the keys are the same, {TYPED_COLLECTION}."));
            name_suspects(context, incident, &mut finding);
            Default::default()
        }
    };
    if incident.message.says("from prior state") {
        finding.unproven(
            "If you have changed the `apiVersion` or upgraded the CRD, the two schemas differ instead. Then add no \
             key: take the object out of the state, and import it again.",
        );
    }
    let title = if !added.is_empty() {
        format!("Write {} into your manifest, with the live value", listed(&added))
    } else if !missing.is_empty() {
        finding.unproven(
            "If the live object has that key, the provider lost it while reading. Then keep it, and upgrade the \
             provider or use `kubectl_manifest`.",
        );
        let missing = listed(&missing);
        format!(
            "If the live object lacks {missing}, remove that from your manifest, or remove the field from \
             `computed_fields`"
        )
    } else {
        finding.blame([node.clone()]);
        "Compare the live object with your manifest, and write the keys that the server adds. Or use `kubectl_manifest`"
            .into()
    };
    finding.blame(added.into_iter().chain(missing));
    finding.link(if keys.is_some() {
        "the cluster adds or drops a key"
    } else {
        "the value is read back in another shape"
    });
    finding.link("the field's type changes");
    finding.check = Some(Check::run(incident.kubectl_get(), "and compare it with your manifest"));
    finding.fix("write-server-keys", title, [Edit::run(incident.kubectl_get())]);
    if keys.is_none() {
        finding.fix("drop-type", format!("If the keys are the same, {DROP_TYPE}"), []);
    }
    let why = "On a schemaless field whose keys differ, it fails the plan on the same types.";
    finding.dead_end("computed-fields", "`computed_fields`", why);
    vec![finding]
}

fn typed_collection(incident: &Incident, node: &Path) -> Finding {
    let summary = format!("In {RESOURCE}, {} has no schema, and {TYPED_COLLECTION}.", code(node));
    let mut finding = incident.finding("can't use", summary);
    finding.blame([node.clone()]);
    finding.unproven("That goes by the two types in the message.");
    finding.fix("drop-type", format!("Keep the keys, and {DROP_TYPE}"), []);
    finding
}

/// A list with schemaless items is a tuple, whose length is part of its type.
fn other_length(incident: &Incident, list: &Path) -> Finding {
    let summary = format!(
        "In {RESOURCE}, the list {} has more or fewer items in the cluster than in your manifest, and the provider \
         takes that for another type.",
        code(list)
    );
    let mut finding = incident.finding("tuple", summary);
    finding.blame([list.clone()]);
    finding.unproven("The message does not show the items. A webhook usually adds defaults there.");
    finding.check = Some(Check::run(incident.kubectl_get(), "and compare it with your manifest"));
    let title = "Write the list with all the items that the server has, in its order, or use `kubectl_manifest`";
    finding.fix("write-server-keys", title, [Edit::run(incident.kubectl_get())]);
    finding
}

/// The highest paths that `one` has and `other` lacks, from the root of the manifest.
fn only_in(one: &BTreeSet<Path>, other: &BTreeSet<Path>, node: &Path) -> Vec<Path> {
    let highest = one.difference(other).filter(|path| other.contains(&path.parent()) || path.len() == 1);
    highest.map(|path| node.join(path)).collect()
}

/// The dynamic nodes of the resource's CRD, or of the only CRD that can be its.
fn name_suspects(context: &Context, incident: &Incident, finding: &mut Finding) {
    let only_crd = || Some(context.only_crd(incident.identity().kind.as_deref())?.main_version()?.root());
    let Some(root) = incident.planned.and_then(Object::schema).or_else(only_crd) else { return };
    let mut suspects = Vec::new();
    root.walk(&mut Path::default(), &mut |path, node| {
        suspects.extend((node.is_dynamic() && !path.is_empty()).then(|| path.clone()));
    });
    if !suspects.is_empty() {
        finding.detail(format!("The CRD's schemaless fields are {}.", listed(suspects)));
    }
}
