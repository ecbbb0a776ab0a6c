//! Helm or a script makes a missing object anew, so a refused one that holds no data can go without the rest.
//!
//! Source: `Update` in `pkg/kube/client.go` of helm/helm, which tries every object and joins their errors.

use crate::object::Loss;
use crate::provider::Identity;
use crate::rules::prelude::*;
use crate::schema::builtin;
use crate::value::pattern;

const WITHOUT_DATA: [(&[&str], &str); 5] = [
    (&["CSIDriver", "StorageClass"], "that one object. Its volumes stay, and new ones fail until the apply"),
    (&["Deployment", "DaemonSet", "Job"], "that one object, with its pods"),
    (&["Service"], "that one object, with its address"),
    (&["IngressClass"], "that one object, and may stop its Ingresses until the apply"),
    (&["RoleBinding", "ClusterRoleBinding"], "that one object, and the access that it gives until the apply"),
];

pub(super) fn offer(incident: &Incident, refused: &Identity, finding: &mut Finding) {
    let kind_and_loss =
        |(kinds, loss): (&[&'static str], _)| Some((*kinds.iter().find(|kind| refused.is_kind(kind))?, loss));
    if let Some((kind, loss)) = WITHOUT_DATA.into_iter().find_map(kind_and_loss) {
        let kind = kind.to_lowercase();
        let mut command = vec!["kubectl", "delete", &kind, refused.name_to_write()];
        command.extend(refused.namespace.to_write().into_iter().flat_map(|namespace| ["-n", namespace]));
        let title = "If you need the new value, delete it and apply, which makes it anew";
        finding.destructive_fix("delete-object", Loss::Described(loss), title, [Edit::run(command)]);
    }
    if incident.is_from(Family::Helm) {
        add_cautions(incident, finding);
    }
}

fn add_cautions(incident: &Incident, finding: &mut Finding) {
    let others = listed(others_refused(incident));
    if !others.is_empty() {
        finding.detail(format!("The server refused {others} too."));
    }
    let has_namespace = !incident.object.kind.as_deref().is_some_and(builtin::is_cluster_wide);
    for fix in finding.fixes.iter_mut().filter(|fix| ["delete-object", "orphan"].contains(&fix.id)) {
        if !others.is_empty() {
            fix.title +=
                &format!(". Deal with {others} in the same go, or the apply fails again and this one can stay missing");
        }
        if has_namespace {
            fix.title += ". The error names no namespace, so see in `helm get manifest` that it has no other";
        }
    }
}

/// Each as `KIND/NAME`. The first that the error names is left out.
fn others_refused(incident: &Incident) -> Vec<String> {
    let diagnostic = incident.diagnostic;
    let named = pattern!(r#" && cannot patch "([^" ]+)" with kind (\w+)"#).captures_iter(&diagnostic.text);
    named.map(|found| format!("{}/{}", &found[2], diagnostic.excerpt(&found[1]))).collect()
}
