//! What must stay as it is along with a workload's selector: the labels of its pods, and the Services that select them.
//!
//! Source: `ValidateDeploymentSpec` in `pkg/apis/apps/validation` of kubernetes/kubernetes.

use crate::rules::prelude::*;
use crate::value::Text;

const SELECTOR: &str = "spec.selector.match_labels";

/// A workload is held against this many updates.
const MAX_SEARCHED: usize = 200;

pub(super) struct Companions<'c, 'a> {
    pub labels: Vec<Path>,
    /// Each with the differences in its own selector.
    services: Vec<(&'c Object<'a>, Vec<&'c Difference<'a>>)>,
}

impl<'c, 'a> Companions<'c, 'a> {
    /// `differences` force the replacement of `workload`.
    pub fn of(context: &'c Context<'a>, workload: &Object, differences: &[&Difference]) -> Self {
        Self { labels: pod_labels(workload, differences), services: followers(context, workload, differences) }
    }

    pub fn revert(&self, workload: &Object) -> Vec<Edit> {
        let labels = self.labels.iter().filter_map(|path| advice::set_field(workload, path, workload.stored.at(path)));
        let services = self.services.iter().flat_map(|(it, changes)| advice::revert(it, changes.iter().copied()));
        labels.chain(services).collect()
    }

    pub fn ignore_in_services(&self) -> impl Iterator<Item = Edit> {
        self.services.iter().map(|(service, changes)| {
            advice::ignore_changes(service, changes.iter().map(|it| advice::ignore_entry(service, &it.path)))
        })
    }

    pub fn caution(&self) -> Option<String> {
        if self.services.is_empty() {
            let general = "If you keep this selector, also keep that of any Service which selects its pods.";
            return (!self.labels.is_empty()).then(|| general.into());
        }
        Some(format!(
            "The selector of {} changes with it. If you keep this one, keep that too, or it finds no pods.",
            listed(self.services.iter().map(|(service, _)| service.address()))
        ))
    }
}

fn selected<'d>(differences: &'d [&Difference]) -> impl Iterator<Item = &'d Difference<'d>> {
    differences.iter().copied().filter(|it| it.path.parent().is(SELECTOR))
}

pub(super) fn is_by_release(difference: &Difference) -> bool {
    let is_of_release = |key: &str| ["version", "chart", "revision", "commit"].iter().any(|end| key.ends_with(end));
    difference.kind == DeltaKind::Changed
        && difference.path.within(SELECTOR).is_some()
        && difference.path.last_key().is_some_and(is_of_release)
}

/// The paths of the pods' labels that change with the selector. In a replacement, a removed one is no `Difference`.
fn pod_labels(object: &Object, differences: &[&Difference]) -> Vec<Path> {
    let labels = Path::parse("spec[0].template[0].metadata[0].labels");
    let paths = selected(differences).filter_map(|it| Some(labels.child(it.path.last_key()?)));
    let changes = |path: &Path| {
        let [old, new] = [object.stored, object.desired].map(|side| side.at(path));
        (old.text().is_some() || new.text().is_some()) && !old.same(new)
    };
    paths.filter(changes).collect()
}

/// The Services whose selector this plan changes in the same way, each with those differences.
fn followers<'c, 'a>(
    context: &'c Context<'a>,
    workload: &Object,
    differences: &[&Difference],
) -> Vec<(&'c Object<'a>, Vec<&'c Difference<'a>>)> {
    if selected(differences).next().is_none() {
        return Vec::new();
    }
    let is_alike = |change: &&Difference| {
        let is_same = |own: &Difference| {
            own.path.last_key() == change.path.last_key()
                && own.before.text() == change.before.text()
                && own.after.text() == change.after.text()
        };
        change.path.parent().is("spec.selector") && selected(differences).any(is_same)
    };
    let is_its = |it: &&Object| {
        it.identity.is_kind("Service") && it.identity.namespace == workload.identity.namespace && selects(it, workload)
    };
    let services = context.with_action(Action::Update).take(MAX_SEARCHED).filter(is_its);
    let with_changes = services.map(|it| (it, Vec::from_iter(it.differences.intended().filter(is_alike))));
    with_changes.filter(|(_, changes)| !changes.is_empty()).collect()
}

/// Whether the stored selector of the Service fits the workload's pods. Where a text plan hides a part, the names tell.
fn selects(service: &Object, workload: &Object) -> bool {
    let (wanted, labels) = (service.stored.dig("spec.selector"), workload.stored.dig("spec.template.metadata.labels"));
    let fits = |(key, value): &(Text, Value)| value.is_unset() || labels.get(key).same(value);
    if wanted.hidden == 0 && labels.hidden == 0 {
        return wanted.entries().iter().all(fits);
    }
    let names = service.named_identity().name.zip(workload.named_identity().name);
    names.is_some_and(|(service, workload)| service == workload)
}
