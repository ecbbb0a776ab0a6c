//! The refusals of an update that are known by their wording.
//!
//! Source: named in each entry.

use crate::object::frozen;
use crate::plan::Activity;
use crate::rules::prelude::*;
use crate::value::pattern;

pub(super) const WITHOUT_FIELD: Cause = Cause {
    says: &[&["field is immutable"]],
    summary: "The server rejected the update of {resource}, because a field cannot be changed.",
    details: &["The whole error names the field, before the word `Invalid`."],
    fixes: &[Advice("revert", "Put the old value back", &[])],
    source: "kubernetes/apimachinery, pkg/api/validation/objectmeta.go",
    examples: &[("helm_release", "field is immutable"), ("", "v1.LabelSelectorRequirement(nil)}: field is immutable")],
    near_misses: &[
        ("aws_db_instance", "modifying instance: the engine field is immutable"),
        ("", "400: field is immutable"),
    ],
    ..Cause::NEW
};

pub(super) const BLANKED_ADDRESS: Cause = Cause {
    says: &[&["spec.clusterIP: Invalid value: \"\": field is immutable"]],
    when: Some(|incident| incident.statement.field_errors().len() <= 1),
    is_distinctive: true,
    summary: "{resource} would clear the address which the server gave a Service. Its manifest has an empty \
              `clusterIP`, or has none and replaces the whole Service in place of patching it.",
    fixes: &[
        Advice("patch", "For a release, turn `force_update` off, and take an empty `clusterIP` out of its values", &[]),
        Advice("write-live-value", "Otherwise write the Service's present address into the manifest", &[]),
    ],
    refine: Some(blame_fields),
    source: "kubernetes/kubernetes, pkg/apis/core/validation/validation.go",
    examples: &[("helm_release", "Service \"a\" is invalid: spec.clusterIP: Invalid value: \"\": field is immutable")],
    near_misses: &[(
        "helm_release",
        "Service \"a\" is invalid: spec.clusterIP: Invalid value: \"None\": field is immutable",
    )],
    ..Cause::NEW
};

pub(super) const SHRUNK_CLAIM: Cause = Cause {
    says: &[&["field can not be less than previous value", "field can not be less than status.capacity"]],
    when: Some(|incident| !has_prediction(incident) && incident.statement.field_errors().len() <= 1),
    is_distinctive: true,
    captures: &[("name", r#"PersistentVolumeClaim "([^"]+)""#)],
    summary: "{resource} asks for less storage than the claim has, and a volume cannot shrink.",
    details: &["If you did not lower it, someone grew the claim in the cluster, or a chart's default is smaller."],
    check: Some(("kubectl get pvc {name} -n {namespace}", "to see its size")),
    fixes: &[
        Advice("revert", "Ask for that size or more. In a release, set the chart's value for it", &[]),
        Advice("new-claim", "If it must be smaller, make a second claim and copy the data over", &[]),
    ],
    refine: Some(blame_fields),
    source: "kubernetes/kubernetes, pkg/apis/core/validation/validation.go",
    examples: &[(
        "helm_release",
        "PersistentVolumeClaim \"a\" is invalid: spec.resources.requests.storage: Forbidden: field can not be less \
         than previous value",
    )],
    near_misses: &[(
        "helm_release",
        "PersistentVolumeClaim \"a\" is invalid: spec: Forbidden: spec is immutable after creation",
    )],
    ..Cause::NEW
};

/// The server prints the whole value before its reason, so people cut the reason off.
pub(super) const CUT_OFF: Cause = Cause {
    says: &[&["spec.selector: Invalid value: ", "spec.template: Invalid value: ", "roleRef: Invalid value: "]],
    when: Some(|incident| {
        let has_no_reason =
            matches!(incident.statement.field_errors(), [only] if only.is_cut && only.message.is_empty());
        has_no_reason && incident.activity() != Some(Activity::Creating)
    }),
    summary: "The server rejected {resource}, and the paste ends before the reason. For this field it is nearly always \
              that it cannot be changed.",
    details: &["In a chart, a label that holds the version or the release's name often ends up there."],
    fixes: &[
        Advice("revert", "Keep that field as the live object has it", &[]),
        Advice("whole-error", "If it must change, the object has to be made anew. Paste the whole error first", &[]),
    ],
    refine: Some(blame_fields),
    source: "kubernetes/kubernetes, pkg/apis/apps/validation/validation.go",
    examples: &[(
        "helm_release",
        "Deployment.apps \"a\" is invalid: spec.selector: Invalid value: v1.LabelSelector{Match",
    )],
    near_misses: &[(
        "helm_release",
        "Deployment.apps \"a\" is invalid: spec.selector: Invalid value: {}: empty selector",
    )],
    ..Cause::NEW
};

pub(super) const UNBOUND_CLAIM: Cause = Cause {
    says: &[&["for bound claims"], &["\"VolumeName\": \"\"", "VolumeName: \"\""], &["\"storage\": "]],
    when: Some(|incident| incident.message.says_any(&["- \"storage\": ", "- s\"storage\": "])),
    is_distinctive: true,
    summary: "The claim of {resource} is not bound to a volume yet, and only a bound claim can change its size.",
    check: Some(("kubectl describe pvc {name} -n {namespace}", "to see why it is not bound")),
    fixes: &[
        Advice("revert", "Put the old size back. Once a pod has used it, it can grow, but never shrink", &[]),
        Advice("new-claim", "While it is `Pending` it holds no data, so you can also delete it, and apply", &[]),
    ],
    refine: Some(blame_fields),
    source: "kubernetes/kubernetes, pkg/apis/core/validation/validation.go",
    examples: &[(
        "kubernetes_persistent_volume_claim",
        "PersistentVolumeClaim \"a\" is invalid: spec: Forbidden: spec is immutable after creation except \
             resources.requests for bound claims\n- \"storage\": \"1Gi\"\n+ \"storage\": \"5Gi\"\n\"VolumeName\": \
             \"\",",
    )],
    near_misses: &[(
        "kubernetes_persistent_volume_claim",
        "PersistentVolumeClaim \"a\" is invalid: spec: Forbidden: spec is immutable after creation except \
             resources.requests for bound claims\n- \"storage\": \"1Gi\"\n\"VolumeName\": \"b\",",
    )],
    ..Cause::NEW
};

pub(super) const REPLACED_BY_FORCE: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["failed to replace object"], &["immutable", "may not change once set"]],
    unless: &["spec.selector", "updates to statefulset", "spec.clusterIP: Invalid value: \"\""],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "`force_update` makes {resource} send whole objects in place of patches. That clears what the server \
              had filled in, and the server refuses.",
    candidates: &[
        "the chart does not render a field that the server set, such as a claim's `volumeName` or a Job's selector.",
        "you also changed a field that cannot change.",
    ],
    check: Some(("{terraform} apply", "without `force_update`. If it still fails, that error names your change")),
    fixes: &[Advice("patch", "Turn `force_update` off", &[Recipe::Unset("force_update")])],
    refine: Some(blame_fields),
    source: "helm/helm, pkg/kube/client.go",
    examples: &[(
        "helm_release",
        "failed to replace object: PersistentVolumeClaim \"a\" is invalid: spec: Forbidden: spec is immutable \
             after creation",
    )],
    near_misses: &[(
        "helm_release",
        "cannot patch \"a\": PersistentVolumeClaim \"a\" is invalid: spec: Forbidden: spec is immutable after \
             creation",
    )],
    ..Cause::NEW
};

pub(super) const BLANKED_VOLUME: Cause = Cause {
    says: &[&["spec is immutable after creation"]],
    unless: &["failed to replace object"],
    when: Some(|incident| {
        incident.message.capture(pattern!(r#"- "?VolumeName"?: "([^"]+)", \+ "?VolumeName"?: """#)).is_some()
    }),
    is_distinctive: true,
    captures: &[("volume", r#"- "?VolumeName"?: "([^"]+)""#)],
    summary: "Kubernetes bound the claim of {resource} to the volume `{volume}`, and this update would clear that \
              name.",
    details: &[
        "Do not replace the claim for this, which would delete its data.",
        "Any other `-` and `+` lines in the message are changes that the server refuses too.",
    ],
    fixes: &[Advice(
        "write-live-value",
        "Write `volumeName: {volume}` in place of the empty one. In a release, set the chart's value for it. To \
         only delete the key fails too",
        &[],
    )],
    refine: Some(blame_fields),
    source: "kubernetes/kubernetes, pkg/apis/core/validation/validation.go",
    examples: &[(
        "kubectl_manifest",
        "PersistentVolumeClaim \"a\" is invalid: spec: Forbidden: spec is immutable after creation\n- \
         \"VolumeName\": \"pvc-1\",\n+ \"VolumeName\": \"\",",
    )],
    near_misses: &[(
        "kubectl_manifest",
        "PersistentVolumeClaim \"a\" is invalid: spec: Forbidden: spec is immutable after creation\n- \
         \"VolumeName\": \"pvc-1\",\n+ \"VolumeName\": \"b\",",
    )],
    ..Cause::NEW
};

fn has_prediction(incident: &Incident) -> bool {
    incident.planned.is_some_and(|object| !frozen::changed(object).is_empty())
}

fn blame_fields(_: &Context, incident: &Incident, finding: &mut Finding) {
    finding.blame(incident.statement.field_errors().iter().map(|field| field.path.clone()));
}
