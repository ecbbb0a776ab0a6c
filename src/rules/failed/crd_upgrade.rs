//! A new release of a CRD can stop serving a version, or take less in one. The plan shows an ordinary update, and
//! what breaks are the objects of that kind: at their next plan, or their next write.
//!
//! Source: the Kubernetes documentation of versions in CRDs, and `pkg/apis/apiextensions/validation` in
//! kubernetes/apiextensions-apiserver.

use crate::plan::Form;
use crate::rules::prelude::*;
use crate::schema::upgrade::{Narrowing, NarrowingKind, narrowings};
use crate::schema::validate::{Request, Source, Validation};
use crate::schema::{Node, builtin};
use crate::value::ABSENT;

pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("crd-upgrade", Scope::Kubernetes) };

const MAX_CITED: usize = 3;

/// One entry of `spec.versions`, before and after.
struct VersionChange<'a> {
    /// `None` if a text plan hides it.
    name: Option<Guarded>,
    old: &'a Value,
    new: &'a Value,
    /// The cluster stores the objects in this version, and the new CRD lacks it.
    drops_storage: bool,
}

fn check(context: &Context, object: &Object) -> Vec<Finding> {
    let is_crd = object.may_be_kind("CustomResourceDefinition");
    if !is_crd || !object.is_update() || !object.family.has_manifest() {
        return Vec::new();
    }
    let explain = |change: VersionChange| match change.new.is_absent() || change.new.get("served").is("false") {
        true if change.drops_storage => Some(still_stored(context, object, &change)),
        true => Some(unserved(context, object, &change)),
        false => narrowed(context, object, &change),
    };
    version_changes(object).into_iter().filter_map(explain).collect()
}

fn version_changes<'a>(object: &Object<'a>) -> Vec<VersionChange<'a>> {
    let [old, new] = [object.stored, object.desired].map(|side| side.get("spec").get("versions"));
    let pair = |(index, entry): (usize, &'a Value)| {
        let name = entry.get("name").text();
        let named = new.items().iter().find(|it| name.as_ref().is_some_and(|name| it.get("name").is(name)));
        let is_any_name_hidden = new.items().iter().any(|it| it.is_map() && it.get("name").text().is_none());
        let new = match named {
            Some(named) => named,
            None if name.is_some() && !is_any_name_hidden && !new.any(&Value::is_unknown) => &ABSENT,
            None => new.items().get(index).filter(|_| name.is_none() && old.items().len() == new.items().len())?,
        };
        let was_served = entry.is_map() && !entry.get("served").is("false");
        let drops_storage = new.is_absent() && (entry.get("storage").is_true() || old.items().len() == 1);
        (was_served && !entry.same(new)).then_some(VersionChange { name, old: entry, new, drops_storage })
    };
    if new.is_list() { old.items().iter().enumerate().filter_map(pair).collect() } else { Vec::new() }
}

impl VersionChange<'_> {
    fn describe(&self) -> String {
        self.name.as_ref().map_or("one of its versions".into(), code)
    }
}

/// kubectl takes the name of a CRD, which is `PLURAL.GROUP`, for its kind.
fn list_objects(crd: &Object) -> Edit {
    Edit::run(["kubectl", "get", crd.identity.name_to_write(), "--all-namespaces"])
}

/// The resources of this run that are objects of the CRD, in that version.
fn users<'c, 'a>(context: &'c Context<'a>, crd: &Object, change: &VersionChange) -> Vec<&'c Object<'a>> {
    let Some(((plural, group), version)) =
        crd.identity.name.as_ref().and_then(|it| it.split_once('.')).zip(change.name.as_ref())
    else {
        return Vec::new();
    };
    let api_version = format!("{group}/{}", &**version);
    let is_kind = |kind: &str| crd.desired.dig("spec.names.kind").is(kind) || builtin::plural(kind) == plural;
    let is_user = |it: &&Object| {
        it.change.action != Action::Delete
            && it.identity.api_version.as_deref() == Some(&api_version)
            && it.identity.kind.as_deref().is_some_and(is_kind)
    };
    context.objects.iter().filter(is_user).collect()
}

fn name_users(context: &Context, affected: &[&Object], effect: &str, finding: &mut Finding) {
    if !affected.is_empty() {
        finding.detail(format!("{effect}: {}.", listed(affected.iter().map(|it| it.address()))));
    }
    if context.run.form != Form::Json {
        finding.detail("A text plan leaves out the resources that do not change. The JSON plan names those too.");
    }
}

fn offer_to_migrate(object: &Object, finding: &mut Finding) {
    let list = list_objects(object);
    finding.fix("migrate-first", "First change the objects of this kind to fit the new CRD. This lists them", [list]);
    finding.fix("keep-release", "Or stay on the old release of the CRD until they do", []);
}

fn still_stored(context: &Context, object: &Object, change: &VersionChange) -> Finding {
    let version = change.describe();
    let summary =
        format!("The server will reject the CRD of {RESOURCE}, because it drops its storage version, {version}.");
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    finding.blame([Path::parse("spec.versions")]);
    finding.cite_value(&Path::parse("spec.versions"), change.old.get("name"), "the storage version");
    finding.detail("The CRD's `status.storedVersions` still lists it, even if there are no objects.");
    name_users(context, &users(context, object, change), "These use it", &mut finding);
    let title = format!(
        "First apply a release that has both versions and stores the new one. Write each object again, and take \
         {version} out of `status.storedVersions`. This lists the objects"
    );
    finding.fix("migrate-first", title, [list_objects(object)]);
    finding.fix("keep-release", "Or stay on the old release of the CRD for now", []);
    let replace = context.replace(&object.address());
    finding.destructive_fix("replace", object.loss(), "Only if there are no objects, replace the CRD", [replace]);
    finding.rests_on_kind(object);
    finding
}

fn unserved(context: &Context, object: &Object, change: &VersionChange) -> Finding {
    let version = change.describe();
    let summary = format!("After this apply the CRD of {RESOURCE} no longer serves {version}.");
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.blame([Path::parse("spec.versions")]);
    finding.link(format!("{version} is no longer served"));
    finding.link("a resource that is stored with it cannot be read");
    let shown = if change.new.is_absent() { change.old.get("name") } else { change.new.get("served") };
    finding.cite_value(&Path::parse("spec.versions"), shown, "no longer served");
    finding.detail("Every later plan fails for a resource whose manifest or state still has that `apiVersion`.");
    if change.new.is_absent() {
        finding.detail(
            "If that was ever the storage version, the server refuses this update, even with no objects. First make \
             another the storage version, write the objects again, and take it out of `status.storedVersions`.",
        );
    }
    name_users(context, &users(context, object, change), "These use it", &mut finding);
    offer_to_migrate(object, &mut finding);
    finding.rests_on_kind(object);
    finding
}

fn narrowed(context: &Context, object: &Object, change: &VersionChange) -> Option<Finding> {
    let [old, new] = [change.old, change.new].map(|entry| Node(entry.get("schema").get("openAPIV3Schema")));
    let found = narrowings(old, new);
    if found.is_empty() {
        return None;
    }
    let is_whole = old.0.is_fully_known() && new.0.is_fully_known();
    let mut broken = users(context, object, change);
    broken.retain(|user| is_whole && fault_count(new, user) > fault_count(old, user));
    let summary = format!("The new schema of {} in {RESOURCE} takes less than the old one.", change.describe());
    let mut finding = Finding::about(object, Outcome::NeedsAttention, summary);
    finding.blame(found.iter().take(MAX_PER_RULE).map(|it| it.path.clone()));
    finding.details.extend(describe(&found));
    for Narrowing { path, place, .. } in found.iter().take(MAX_CITED) {
        finding.cite(place.line, path.to_string(), "takes less");
    }
    name_users(context, &broken, "These no longer fit", &mut finding);
    offer_to_migrate(object, &mut finding);
    finding.rests_on_kind(object);
    Some(finding)
}

fn fault_count(root: Node, user: &Object) -> usize {
    let mut validation = Validation::default();
    validation.check_content(root, Source::Crd, Request { before: &ABSENT, ..user.request() });
    validation.violations.len()
}

fn describe(found: &[Narrowing]) -> Vec<String> {
    let sentence = |lead: &str, is_wanted: fn(NarrowingKind) -> bool| {
        let names = found.iter().filter(|it| is_wanted(it.kind)).map(|it| match it.kind {
            NarrowingKind::Narrower(keyword) => format!("{} ({keyword})", it.path),
            NarrowingKind::Gone | NarrowingKind::Required => it.path.to_string(),
        });
        Some(listed(names)).filter(|names| !names.is_empty()).map(|names| format!("{lead}: {names}."))
    };
    let sentences = [
        sentence("Gone, so the server drops them from every object", |kind| kind == NarrowingKind::Gone),
        sentence("Newly required", |kind| kind == NarrowingKind::Required),
        sentence("Narrower", |kind| matches!(kind, NarrowingKind::Narrower(_))),
    ];
    sentences.into_iter().flatten().collect()
}
