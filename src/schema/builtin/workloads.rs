//! The rules between the fields of what runs and scales pods.
//!
//! Source: `pkg/apis/{apps,batch,autoscaling,policy}/validation` in kubernetes/kubernetes.

use super::demand::{integer, shown};
use super::pods;
use super::relations::Checker;
use crate::schema::validate::Reach;
use crate::value::{Path, Value};

const DEFAULT_PROGRESS_DEADLINE: i64 = 600;

pub(super) fn check(title: &str, it: &mut Checker) {
    match title {
        "apps.DeploymentSpec" => {
            long_running(it);
            let deadline = if it.lacks("progressDeadlineSeconds") {
                Some(DEFAULT_PROGRESS_DEADLINE)
            } else {
                integer(it.get("progressDeadlineSeconds"))
            };
            let is_too_short =
                deadline.zip(integer(it.get("minReadySeconds"))).is_some_and(|(limit, wait)| limit <= wait);
            it.forbid(is_too_short, "progressDeadlineSeconds", "must be more than `minReadySeconds`");
        }
        "apps.DaemonSetSpec" | "apps.ReplicaSetSpec" => long_running(it),
        "apps.StatefulSetSpec" => stateful_set(it),
        "apps.DeploymentStrategy" | "apps.StatefulSetUpdateStrategy" => {
            let is_other = shown(it.get("type")).is_some_and(|kind| matches!(kind, "Recreate" | "OnDelete"));
            let is_wrong = is_other && it.has("rollingUpdate");
            // The provider clears it when a Deployment changes its type.
            let reach = if title == "apps.DeploymentStrategy" { Reach::ManifestsAndCreates } else { Reach::Usually };
            it.forbid_in(reach, is_wrong, "rollingUpdate", "is only for the type `RollingUpdate`");
        }
        "apps.RollingUpdateDeployment" => {
            let is_stuck =
                ["maxSurge", "maxUnavailable"].iter().all(|field| matches!(shown(it.get(field)), Some("0" | "0%")));
            it.forbid(is_stuck, "maxUnavailable", "cannot be 0 when `maxSurge` is 0");
        }
        "apps.RollingUpdateDaemonSet" => {
            let is_above_zero = |field: &str| shown(it.get(field)).is_some_and(|value| !matches!(value, "0" | "0%"));
            let has_both = is_above_zero("maxSurge") && (it.lacks("maxUnavailable") || is_above_zero("maxUnavailable"));
            it.forbid(has_both, "maxSurge", "must be 0 unless `maxUnavailable`, which is 1 by default, is 0");
        }
        "batch.JobSpec" => job(it),
        "core.Pod" => pods::mounts(it, "spec", &[]),
        "autoscaling.HorizontalPodAutoscalerSpec" => {
            let range = integer(it.get("minReplicas")).zip(integer(it.get("maxReplicas")));
            it.forbid(range.is_some_and(|(least, most)| most < least), "maxReplicas", "must be at least `minReplicas`");
        }
        "autoscaling.MetricSpec" => {
            it.exactly_one_of("resource containerResource pods object external", "must have exactly one source");
        }
        "autoscaling.MetricTarget" => {
            let is_empty = ["value", "averageValue", "averageUtilization"].iter().all(|field| it.lacks(field));
            it.forbid(is_empty, "", "must have a value or a utilisation to aim at");
        }
        "autoscaling.HPAScalingRules" => {
            it.forbid_in(
                Reach::Typed,
                it.lacks("selectPolicy"),
                "selectPolicy",
                "must be set, as to `Max`: the provider sends an empty one",
            );
        }
        "policy.PodDisruptionBudgetSpec" => {
            it.at_most_one_of("minAvailable maxUnavailable", "cannot have both `minAvailable` and `maxUnavailable`");
        }
        _ => {}
    }
}

fn template(it: &mut Checker) {
    selector(it);
    let stops = shown(it.get("template.spec.restartPolicy")).is_some_and(|it| matches!(it, "Never" | "OnFailure"));
    it.forbid(stops, "template.spec.restartPolicy", "must be `Always`");
    let deadline = "template.spec.activeDeadlineSeconds";
    it.forbid(it.has(deadline), deadline, "is only for pods that end");
}

fn long_running(it: &mut Checker) {
    template(it);
    pods::mounts(it, "template.spec", &[]);
}

/// Its claims are volumes too.
fn stateful_set(it: &mut Checker) {
    template(it);
    let claims = it.get("volumeClaimTemplates");
    if claims.is_list() || claims.is_unset() {
        let names: Vec<&Value> = claims.items().iter().map(|claim| claim.get("metadata").get("name")).collect();
        pods::mounts(it, "template.spec", &names);
    }
}

fn selector(it: &mut Checker) {
    let (wanted, labels) = (it.get("selector.matchLabels"), it.get("template.metadata.labels"));
    let selects_all = wanted.hidden == 0 && (wanted.is_unset() || wanted.is_map()) && wanted.entries().is_empty();
    it.forbid(
        selects_all && it.has("selector") && it.lacks("selector.matchExpressions"),
        "selector",
        "must not be empty",
    );
    for (key, value) in wanted.entries().iter().filter(|(_, value)| !value.is_unset()) {
        let label = labels.get(key);
        if label.is_unset() || shown(label).zip(shown(value)).is_some_and(|(label, value)| label != value) {
            it.report(Path::parse("template.metadata.labels").child(key), "must match the selector", Reach::Everywhere);
        }
    }
}

fn job(it: &mut Checker) {
    pods::mounts(it, "template.spec", &[]);
    let restarts = it.has("template.spec") && it.text_or("template.spec.restartPolicy", "Always") == Some("Always");
    it.forbid(restarts, "template.spec.restartPolicy", "must be `Never` or `OnFailure` in a Job");
    let is_generated = it.has("selector") && it.text_or("manualSelector", "false") == Some("false");
    it.forbid_in(
        Reach::ManifestsAndCreates,
        is_generated && it.has("selector.matchLabels"),
        "selector",
        "is made by the server, unless `manualSelector` is set",
    );
    let is_plain = it.text_or("completionMode", "NonIndexed") == Some("NonIndexed");
    for field in ["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"] {
        it.forbid(is_plain && it.has(field), field, "needs `completionMode: Indexed`");
    }
    let restarts_in_place = it.get("template.spec.restartPolicy").is("OnFailure");
    let is_wrong = restarts_in_place && it.has("podFailurePolicy");
    it.forbid_in(Reach::ManifestsAndCreates, is_wrong, "podFailurePolicy", "needs `restartPolicy: Never`");
}
