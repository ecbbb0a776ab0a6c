//! Helm marks a release as pending while it works on it, and refuses to start while that mark is there. A run that
//! was killed leaves the mark behind.
//!
//! Source: `errPending` in `pkg/action/action.go` of helm/helm.

use crate::provider::Identity;
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule { causes: &Cause::list([PENDING, RACE]), ..rule!("release-busy", Scope::HELM) };

const PENDING: Cause = Cause {
    says: &[&["another operation (install/upgrade/rollback)"]],
    is_distinctive: true,
    summary: "Helm has the release of {resource} marked as pending, from a run that is still going or was interrupted.",
    fixes: &[Advice(
        "inspect",
        "First see when that run started, and make sure that it is over",
        &[Recipe::Run("helm history {name} -n {namespace}")],
    )],
    dead_ends: &[("apply-again", "Applying again", "The mark does not expire.")],
    refine: Some(clear_mark),
    source: "helm/helm, pkg/action/action.go",
    examples: &[("helm_release", "another operation (install/upgrade/rollback) is in progress")],
    near_misses: &[("azurerm_kubernetes_cluster", "another operation is in progress on the cluster")],
    ..Cause::NEW
};

/// Helm checks that the name is free before it writes the record, and has other words for one that is taken.
const RACE: Cause = Cause {
    says: &[&["release: already exists"]],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "Helm could not write the record of {resource}, because one appeared under the same name and revision.",
    candidates: &[
        "two resources or instances have the same `name` and `namespace`, and were applied at once.",
        "another run, or a controller, worked on that release at the same time.",
    ],
    check: Some(("{terraform} plan", "and see whether two releases have that name")),
    fixes: &[Advice("one-writer", "Give each release its own name or namespace, and let only one run manage it", &[])],
    source: "helm/helm, pkg/action/install.go and pkg/storage/driver/secrets.go",
    examples: &[("helm_release", "release: already exists"), ("", "release: already exists")],
    near_misses: &[("helm_release", "cannot re-use a name that is still in use")],
    ..Cause::NEW
};

fn clear_mark(_: &Context, incident: &Incident, finding: &mut Finding) {
    let status = incident.planned.map(|object| object.stored.get("status"));
    let pending = status.filter(|status| status.text().is_some_and(|text| text.starts_with("pending")));
    if let Some(status) = pending {
        finding.cite_value(&Path::parse("status"), status, "the mark");
    }
    let title = "Then delete Helm's record of that revision, and apply again. The objects stay as they are";
    finding.fix("delete-record", title, [delete_pending_record(&incident.identity())]);
    if pending.is_some_and(|status| status.is("pending-install")) {
        let title = "Or uninstall it, and apply again";
        return finding.destructive_fix(
            "uninstall",
            incident.loss(),
            title,
            [advice::helm("uninstall", &incident.identity())],
        );
    }
    let title = "Or roll back, which deletes what the interrupted upgrade had added, claims too. If the previous \
                 revision failed or is gone, add the number of the last good one. A first install has none";
    finding.fix("rollback", title, [advice::helm("rollback", &incident.identity())]);
}

/// Helm keeps each revision in a Secret. The next run adopts what that one made, by its annotations.
fn delete_pending_record(release: &Identity) -> Edit {
    let name = release.name_to_write();
    let selector = format!("owner=helm,name={name},status in (pending-install,pending-upgrade,pending-rollback)");
    Edit::run(["kubectl", "delete", "secret", "-n", release.namespace.to_write_or_default(), "-l", &selector])
}
