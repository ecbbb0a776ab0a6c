//! `kubernetes_manifest` plans a key that is set to null as unknown, on every run.
//!
//! Source: `DeepUnknown` in `manifest/morph/scaffold.go` of hashicorp/terraform-provider-kubernetes.

use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("explicit-null", Scope::MANIFEST) };

/// YAML from a generator can hold a null for every unset field; this many are named.
const MAX_NULLS: usize = 50;

struct Null {
    path: Path,
    line: u32,
    /// A text plan hides an unchanged null, and shows only its effect.
    is_shown: bool,
}

fn check(_: &Context, object: &Object) -> Vec<Finding> {
    let nulls = if object.change.writes() { find(object) } else { Vec::new() };
    let Some(first) = nulls.first() else { return Vec::from_iter(schemaless_null(object)) };
    let paths = || nulls.iter().map(|null| null.path.clone());
    let is = if first.is_shown { "is" } else { "seems to be" };
    let summary =
        format!("{} {is} set to null in {RESOURCE}, so every plan shows it as `(known after apply)`.", listed(paths()));
    let mut finding = Finding::about(object, Outcome::NeverSettles, summary);
    finding.blame(paths());
    finding.detail("In YAML, a key with nothing after its colon is a null too.");
    if !first.is_shown && object.differences.in_body().next().is_some() {
        finding.undecided("The plan hides the key, and one of its other changes could turn the field unknown too.");
    } else if !first.is_shown {
        finding.unproven("The plan hides the key, and shows only that the field turns unknown.");
    } else if !object.is_update() {
        finding.unproven("It shows from the next plan on, unless the server fills the field in.");
    }
    finding.link("a null in the manifest");
    finding.link("planned as unknown");
    finding.link("the same diff on every run");
    let label = if first.is_shown { "the null" } else { "unknown, though nothing was edited here" };
    finding.cite(first.line, format!("{} = null", first.path), label);
    finding.check = (!first.is_shown).then_some(Check::JsonPlan);
    finding.fix("omit-key", "Leave the key out", paths().map(|path| Edit::remove_field(object.address(), &path)));
    finding.dead_end("nullable", "`nullable: true` in the CRD", "The provider does not read it.");
    vec![finding]
}

/// Without a schema the null is planned as it is. It is not sent, so the result lacks a key that the plan had.
fn schemaless_null(object: &Object) -> Option<Finding> {
    if !object.change.writes() || !object.desired.any(&Value::is_null) {
        return None;
    }
    // On an update, an unset field that has a schema is a null in `object` too. One that was set turns unknown.
    let may_be_unset_field = |path: &Path| {
        let is_added = object.live.at(&path.parent()).is_map() && object.live.at(path).is_absent();
        let was_set = object.stored.at(path).text().is_some();
        object.is_update() && !is_added && !was_set
    };
    let is_schemaless = |path: &Path| match object.schema() {
        Some(root) => root.is_dynamic_along(&path.parent()),
        None => !may_be_unset_field(path) && object.builtin.is_empty() && path.first_key() != Some("metadata"),
    };
    let is_new = |path: &Path| !object.is_update() || !object.stored.at(path).is_null();
    let mut found = None;
    object.desired.walk(&mut Path::default(), &mut |path, value| {
        let is_planned_null = value.is_null() && path.last_key().is_some() && object.planned.at(path).is_null();
        if is_planned_null && is_new(path) && is_schemaless(path) {
            found.get_or_insert((path.clone(), value.line));
        }
        found.is_none()
    });
    let (path, line) = found?;
    let summary =
        format!("Applying {RESOURCE} will fail, because {} is null in a field without a schema.", code(&path));
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.unproven("The provider does not send a null, and then reports an inconsistent result.");
    finding.cite(line, format!("{path} = null"), "the null");
    finding.fix("omit-key", "Leave the key out", [Edit::remove_field(object.address(), &path)]);
    finding.blame([path]);
    Some(finding)
}

fn find(object: &Object) -> Vec<Null> {
    let mut nulls = Vec::new();
    if object.desired.any(&Value::is_null) {
        object.desired.walk(&mut Path::default(), &mut |path, value| {
            if value.is_null() && object.planned.at(path).any(&Value::is_unknown) {
                nulls.push(Null { path: path.clone(), line: value.line, is_shown: true });
            }
            true
        });
    }
    // People trim the `manifest` half, with its note on what is hidden, off a paste.
    let is_hidden = |path: &Path| object.desired.is_absent() || object.desired.at(path).is_not_shown();
    for effect in object.differences.unexplained_unknowns.iter().filter(|it| is_hidden(&it.path)) {
        nulls.push(Null { path: effect.path.clone(), line: effect.line(), is_shown: false });
    }
    if nulls.is_empty() {
        return nulls;
    }
    // A computed field is unknown for its own reason, after an edit.
    let is_whole_map = |path: &Path| path.is("metadata.annotations") || path.is("metadata.labels");
    let list = object.list_argument("computed_fields");
    let is_computed = |path: &Path| list.computes(path).unwrap_or(ListArgument::Unset.computes(path) == Some(true));
    let is_edited = !object.differences.all.is_empty() || object.desired.is_absent();
    let is_its_doing =
        |null: &Null| !is_computed(&null.path) || is_whole_map(&null.path) && (null.is_shown || !is_edited);
    nulls.into_iter().filter(is_its_doing).take(MAX_NULLS).collect()
}
