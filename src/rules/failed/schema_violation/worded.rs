//! The refusals that are known by their wording.
//!
//! Source: named in each entry.

use super::usual;
use crate::plan::Activity;
use crate::rules::prelude::*;
use crate::value::pattern;

pub(super) const REFUSED_BY_PROVIDER: Cause = Cause {
    scope: Scope::TYPED,
    says: &[&["metadata.0.", "spec.0."], &[" must ", "expected ", "cannot parse", " should ", " expects "]],
    is_distinctive: true,
    captures: &[("field", r"((?:metadata|spec)\.0\.[\w.]*\w)")],
    summary: "The provider's own check refused the value of `{field}` in {resource}. The cluster was not asked.",
    refine: Some(explain_form),
    check: Some(("{terraform} console", "and print that value")),
    fixes: &[Advice("correct-value", "Give it a value of the form that the message asks for", &[])],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/validators.go",
    examples: &[("kubernetes_secret", "metadata.0.name a lowercase RFC 1123 subdomain must consist of lower case")],
    near_misses: &[("google_cloud_run_service", "expected spec.0.timeout to be at least 1")],
    ..Cause::NEW
};

fn explain_form(_: &Context, incident: &Incident, finding: &mut Finding) {
    let key = incident.message.capture(pattern!(r"(?:metadata|spec)\.0\.(?:\w+\.)*(\w+)"));
    if incident.message.says("octal") {
        finding
            .detail("A mode is a string in octal here. A manifest's `420` is `\"0644\"`, and its `493` is `\"0755\"`.");
    } else if let Some(known) = usual::find(key.as_deref().unwrap_or_default(), &incident.message.title()) {
        finding.detail(known.why);
        finding.retitle_fix("correct-value", known.fix);
    } else {
        finding.detail("An empty string fails too, where `null` would leave it unset.");
    }
}

pub(super) const DOCKER_CONFIG: Cause = Cause {
    says: &[
        &["data[.dockerconfigjson]: Invalid value", "data[.dockercfg]: Invalid value"],
        &["invalid character", "unexpected end of JSON input", "cannot unmarshal"],
    ],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "The registry login in {resource} is no JSON object. Most often it is encoded in base64 once too often.",
    fixes: &[Advice(
        "plain-json",
        "Give it as `jsonencode({ auths = … })`. `kubernetes_secret` encodes `data` itself; a manifest's `data` takes \
         base64, once",
        &[],
    )],
    source: "kubernetes/kubernetes, pkg/apis/core/validation/validation.go",
    examples: &[(
        "kubernetes_secret",
        "Secret \"a\" is invalid: data[.dockerconfigjson]: Invalid value: \"x\": invalid character 'e' looking for \
         beginning of value",
    )],
    near_misses: &[("kubernetes_secret", "Secret \"a\" is invalid: data[.dockerconfigjson]: Required value")],
    ..Cause::NEW
};

pub(super) const SUBJECT_GROUP: Cause = Cause {
    says: &[&["Unsupported value: \"rbac.authorization.k8s.io\": supported values: \"\""]],
    when: Some(|incident| incident.statement.field_errors().len() <= 1),
    is_distinctive: true,
    summary: "A `ServiceAccount` among the subjects of {resource} has the API group that only users and groups have.",
    fixes: &[
        Advice(
            "allowed-value",
            "Give that subject no API group. If leaving it out does not help, write it as an empty string",
            &[],
        ),
        Advice(
            "change-by-hand",
            "If a user or a group stood in its place, a typed resource keeps their API group whatever you write. \
             Change the subjects once by hand, then apply",
            &[Recipe::Run("kubectl edit {kind} {name} -n {namespace}")],
        ),
    ],
    refine: Some(|_, incident, finding| {
        finding.blame(incident.statement.field_errors().iter().map(|it| it.path.clone()));
        if incident.is_from(Family::Typed) && incident.activity() != Some(Activity::Creating) {
            finding.put_fix_first("change-by-hand");
        }
    }),
    source: "kubernetes/kubernetes, pkg/apis/rbac/validation/validation.go",
    examples: &[(
        "kubernetes_role_binding",
        "subjects[0].apiGroup: Unsupported value: \"rbac.authorization.k8s.io\": supported values: \"\"",
    )],
    near_misses: &[(
        "kubernetes_role_binding",
        "subjects[0].apiGroup: Unsupported value: \"a\": supported values: \"rbac.authorization.k8s.io\"",
    )],
    ..Cause::NEW
};

pub(super) const SERVICE_TYPE: Cause = Cause {
    says: &[
        &[
            "may not be used when `type` is 'ClusterIP'",
            "may not be set to 'None' for",
            "must be empty for ExternalName services",
            "may not be set for ExternalName services",
        ],
        &["update service", "cannot patch"],
    ],
    when: Some(|incident| {
        let changes_type = |service: &Object| service.differences.all.iter().any(|it| it.path.is("spec.type"));
        incident.planned.is_none_or(|it| it.family == Family::Helm || it.change.cut || changes_type(it))
    }),
    is_distinctive: true,
    summary: "The update of the Service has a field that its `type` forbids. If the type changes, the server filled \
              that in for the old one.",
    fixes: &[
        Advice(
            "change-by-hand",
            "If the type changes, change it and clear that field in one edit. A headless Service can only be made anew",
            &[Recipe::Run("kubectl edit service {name} -n {namespace}")],
        ),
        Advice("correct-type", "If you wrote that field, take it out, or give the Service a type that has it", &[]),
    ],
    source: "kubernetes/kubernetes, pkg/apis/core/validation/validation.go",
    examples: &[(
        "kubernetes_service",
        "Failed to update service: Service \"a\" is invalid: spec.ports[0].nodePort: Forbidden: may not be used when \
         `type` is 'ClusterIP'",
    )],
    near_misses: &[(
        "kubernetes_service",
        "Service \"a\" is invalid: spec.ports[0].nodePort: Forbidden: may not be used when `type` is 'ClusterIP'",
    )],
    ..Cause::NEW
};

pub(super) const KEY_OF_SECRET_TYPE: Cause = Cause {
    says: &[&[
        "data[.dockerconfigjson]: Required",
        "data[.dockercfg]: Required",
        "data[tls.crt]: Required",
        "data[tls.key]: Required",
        "data[ssh-privatekey]: Required",
    ]],
    when: Some(|_| true),
    is_distinctive: true,
    captures: &[("key", r"data\[([\w.-]+)\]: Required")],
    summary: "The `type` of the Secret in {resource} demands a key named exactly `{key}` in its `data`.",
    fixes: &[Advice("add-key", "Add that key. For keys of your own, use the type `Opaque`", &[])],
    refine: Some(explain_keys),
    source: "kubernetes/kubernetes, pkg/apis/core/validation/validation.go",
    examples: &[("kubernetes_secret", "Secret \"a\" is invalid: data[tls.crt]: Required value")],
    near_misses: &[("kubernetes_secret", "Secret \"a\" is invalid: metadata.name: Required value")],
    ..Cause::NEW
};

fn explain_keys(_: &Context, incident: &Incident, finding: &mut Finding) {
    if incident.message.says("data[tls.") {
        finding.detail("That type needs both `tls.crt` and `tls.key`.");
    } else if incident.message.says("data[.docker") {
        finding.detail(
            "A registry login is one key, `.dockerconfigjson`, that holds `jsonencode({ auths = … })`, with the type \
             `kubernetes.io/dockerconfigjson`.",
        );
    }
}

pub(super) const STRATEGY_LEFTOVER: Cause = Cause {
    says: &[&[
        "may not be specified when strategy `type` is 'Recreate'",
        "only allowed for updateStrategy 'RollingUpdate'",
    ]],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "The strategy of {resource} is no rolling update, and the object has `rollingUpdate` settings. If you \
              write none, the server filled them in earlier and the update leaves them.",
    fixes: &[Advice(
        "change-by-hand",
        "Take them out of your configuration. Then change the type and delete them in one edit by hand, and \
         apply",
        &[Recipe::Run("kubectl edit {kind} {name} -n {namespace}")],
    )],
    source: "kubernetes/kubernetes, pkg/apis/apps/validation/validation.go",
    examples: &[(
        "",
        "spec.strategy.rollingUpdate: Forbidden: may not be specified when strategy `type` is 'Recreate'",
    )],
    near_misses: &[("kubernetes_deployment", "spec.strategy.rollingUpdate.maxSurge: Invalid value: \"a\": no")],
    ..Cause::NEW
};

pub(super) const REFUSED_ARGUMENT: Cause = Cause {
    scope: Scope::TYPED,
    speakers: &[Speaker::Provider],
    says: &[&["must be ", "must not ", "must consist"]],
    when: Some(|incident| incident.diagnostic.has_location && !incident.is_structured()),
    is_general: true,
    summary: "A value in {resource} was refused, likely by the provider's own check of the argument on the line \
              that the error quotes.",
    fixes: &[Advice("correct-value", "Give it a value of the form that the message asks for", &[])],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/validators.go",
    examples: &[("kubernetes_token_request_v1", "must be greater than or equal to 600")],
    near_misses: &[("aws_vpc", "must be greater than or equal to 600")],
    ..Cause::NEW
};

pub(super) const NO_SUCH_CONTAINER: Cause = Cause {
    says: &[&["].image: Required value"]],
    when: Some(|incident| incident.resource_type() == "kubernetes_env"),
    summary: "{resource} names a container that the workload does not have, so the server took it for a new one \
              without an image.",
    fixes: &[Advice("correct-name", "Give `container` or `init_container` the name of one that it has", &[])],
    source: "hashicorp/terraform-provider-kubernetes, kubernetes/resource_kubernetes_env.go",
    examples: &[(
        "kubernetes_env",
        "Deployment.apps \"a\" is invalid: spec.template.spec.containers[1].image: Required value",
    )],
    near_misses: &[(
        "kubernetes_deployment",
        "Deployment.apps \"a\" is invalid: spec.template.spec.containers[1].image: Required value",
    )],
    ..Cause::NEW
};

pub(super) const KEY_TWICE: Cause = Cause {
    says: &[&["duplicate entries for key"]],
    is_distinctive: true,
    captures: &[("key", r"duplicate entries for key (\[[^\]]*\])")],
    summary: "A list in {resource} has two items with the key `{key}`. `kubectl apply` lets that pass, and a \
              server-side apply does not.",
    fixes: &[Advice(
        "remove-duplicate",
        "Take one out. If your manifest has only one, the live object has two: delete one with `kubectl edit`",
        &[],
    )],
    source: "kubernetes-sigs/structured-merge-diff, typed/validate.go",
    examples: &[(
        "kubernetes_manifest",
        "failed to create typed patch object: .spec.env: duplicate entries for key [name=\"A\"]",
    )],
    near_misses: &[("kubernetes_manifest", "duplicate manifest found")],
    ..Cause::NEW
};

pub(super) const VERSION_STILL_STORED: Cause = Cause {
    says: &[&["status.storedVersions["], &["spec.versions"]],
    when: Some(|_| true),
    is_distinctive: true,
    captures: &[("version", r#"Invalid value: "(\w+)""#)],
    summary: "The new CRD in {resource} drops the version `{version}`, in which the cluster may still store objects.",
    fixes: &[Advice(
        "migrate",
        "First install a release that has both versions, and write every object once, so that it is stored in \
             the new one. Then take `{version}` out of the CRD's `status.storedVersions`, and apply again",
        &[],
    )],
    source: "kubernetes/apiextensions-apiserver, pkg/apis/apiextensions/validation/validation.go",
    examples: &[(
        "helm_release",
        "CustomResourceDefinition.apiextensions.k8s.io \"a\" is invalid: status.storedVersions[0]: Invalid \
             value: \"v1beta1\": must appear in spec.versions",
    )],
    near_misses: &[(
        "helm_release",
        "CustomResourceDefinition.apiextensions.k8s.io \"a\" is invalid: spec.versions: Required value",
    )],
    ..Cause::NEW
};

pub(super) const ITEM_IS_NO_MAP: Cause = Cause {
    says: &[&["associative list with keys may not have non-map elements"]],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "A list in {resource} has plain values, where it takes maps. The message names it.",
    fixes: &[Advice("correct-type", "Write each item as a map, such as `{ name: A, value: b }` in `env`", &[])],
    source: "kubernetes-sigs/structured-merge-diff, typed/helpers.go",
    examples: &[("kubectl_manifest", ".spec.env: element 0: associative list with keys may not have non-map elements")],
    near_misses: &[("kubectl_manifest", ".spec.env: duplicate entries for key [name=\"A\"]")],
    ..Cause::NEW
};

pub(super) const NODE_PORT_TWICE: Cause = Cause {
    says: &[&["duplicate nodePort: {"]],
    is_distinctive: true,
    summary: "Two ports of {resource} were sent with the same node port.",
    candidates: &[
        "the ports shifted, and the provider gave a new one the node port of the one that stood at its index.",
        "you wrote the same node port twice.",
    ],
    check: Some(("{terraform} plan", "and see whether an existing port moves down the list")),
    fixes: &[Advice(
        "keep-order",
        "Put a new port at the end of the list, or write a node port of its own for each",
        &[],
    )],
    source: "kubernetes/kubernetes, pkg/registry/core/service/storage/alloc.go",
    examples: &[("kubernetes_manifest", "API response status: Failure\nduplicate nodePort: {TCP 30001}")],
    near_misses: &[("kubernetes_manifest", "API response status: Failure\nprovided port is already allocated")],
    ..Cause::NEW
};

pub(super) const RULE_TOO_NEW: Cause = Cause {
    says: &[&["x-kubernetes-validations"], &["compilation failed"], &["undeclared reference to"]],
    when: Some(calls_unknown_function),
    is_distinctive: true,
    captures: &[("word", r"reference to '(\w+)'")],
    summary: "A CRD in {resource} has a validation rule with `{word}`, which this cluster does not know.",
    candidates: &["the CRD is written for a newer Kubernetes, which has that function.", "the name is misspelt."],
    check: Some(("kubectl version", "to see the cluster's version")),
    fixes: &[
        Advice(
            "fitting-version",
            "Use the release of that CRD or chart that supports the cluster's version, or upgrade the cluster",
            &[],
        ),
        Advice("correct-value", "If the rule is your own, correct that name", &[]),
    ],
    source: "kubernetes/apiextensions-apiserver, pkg/apiserver/schema/cel/compilation.go",
    examples: &[(
        "helm_release",
        "CustomResourceDefinition \"a\" is invalid: spec.x-kubernetes-validations[0].rule: Invalid value: \
             \"isCIDR(self)\": compilation failed: undeclared reference to 'isCIDR'",
    )],
    near_misses: &[
        (
            "helm_release",
            "x-kubernetes-validations[0].rule: \"size > 0\": compilation failed: undeclared reference to 'size'",
        ),
        ("helm_release", "x-kubernetes-validations[0].rule: compilation failed: Syntax error"),
    ],
    ..Cause::NEW
};

/// A field that lacks its `self.` is refused in the same words.
fn calls_unknown_function(incident: &Incident) -> bool {
    let word = incident.message.capture(pattern!(r"undeclared reference to '(\w+)'"));
    word.is_some_and(|word| incident.message.says_or_quotes(&format!("{}(", &*word)))
}

pub(super) const ITEM_LACKS_KEY: Cause = Cause {
    says: &[&["has an element that omits key field"]],
    when: Some(|_| true),
    is_distinctive: true,
    captures: &[("key", r#"omits key field \\?"(\w+)"#)],
    summary: "An item of a list in {resource} lacks `{key}`, by which server-side apply tells the items apart. The \
              message names the list.",
    details: &[
        "A default of the field counts only if the schema has it, which for the `protocol` of ports is so from \
         Kubernetes 1.20 on.",
    ],
    fixes: &[Advice(
        "add-key",
        "Write `{key}` in each item of that list. For a port, `protocol` is `TCP` unless you mean another",
        &[],
    )],
    source: "kubernetes-sigs/structured-merge-diff, typed/helpers.go",
    examples: &[(
        "kubernetes_manifest",
        "API response status: Failure\nfailed to create typed patch object: .spec.ports: element 0: associative \
             list with keys has an element that omits key field \"protocol\"",
    )],
    near_misses: &[(
        "kubectl_manifest",
        ".spec.env: element 0: associative list with keys may not have non-map elements",
    )],
    ..Cause::NEW
};
