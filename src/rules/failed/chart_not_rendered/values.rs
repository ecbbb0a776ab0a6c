//! The values cannot be read, or the chart refuses them.
//!
//! Source: `pkg/strvals` and `pkg/chartutil` in helm/helm.

use super::HELM;
use crate::plan::Activity;
use crate::rules::prelude::*;
use crate::value::pattern;

pub(super) const SET_SYNTAX: Cause = Cause {
    says: &[&[
        "failed parsing key",
        "Failed parsing key",
        "Failed parsing value",
        "Failed parsing string value",
        "Failed parsing sensitive",
        "unable to parse key: ",
        "has no value (cannot end with ,)",
    ]],
    is_distinctive: true,
    summary: "A `set` of {resource} is read as Helm's `--set` syntax, where a comma ends the value and a brace starts \
              a list.",
    fixes: &[
        Advice("use-values", "Unless it is secret, pass it as `values = [yamlencode({ … })]`, with no escaping", &[]),
        Advice(
            "escape",
            "Write `\\\\` before each comma and brace in the value, and before each dot within a key",
            &[],
        ),
    ],
    dead_ends: &[("type-string", "`type = \"string\"`", "It only stops the guessing of numbers and booleans.")],
    refine: Some(keep_secret_hidden),
    source: "helm/helm, pkg/strvals/parser.go",
    examples: &[(HELM, "failed parsing key \"hosts\" with value a,b, key \"b\" has no value")],
    near_misses: &[("tls_private_key", "failed parsing key")],
    ..Cause::NEW
};

fn keep_secret_hidden(_: &Context, incident: &Incident, finding: &mut Finding) {
    finding.detail("Keep a secret in `set_sensitive`. Later plans print all of `values` under `metadata`, in clear.");
    if incident.message.says("sensitive") || incident.block.is_some_and(|it| it.find("set_sensitive").is_some()) {
        finding.put_fix_first("escape");
    }
}

pub(super) const VALUES_NOT_YAML: Cause = Cause {
    says: &[&["---> error ", "Error unmarshaling values"]],
    is_distinctive: true,
    summary: "An entry of `values` in {resource} is no YAML map.",
    candidates: &[
        "a value that was put into a template spans lines or holds a colon, and so breaks the YAML.",
        "the entry is a file's name. It must be the content, as from `file()`.",
    ],
    check: Some(("{terraform} console", "and print the entry")),
    fixes: &[Advice("use-yamlencode", "Build the entry with `yamlencode`, or read it with `file()`", &[])],
    source: "hashicorp/terraform-provider-helm, helm/resource_helm_release.go",
    examples: &[(HELM, "---> error converting YAML to JSON: yaml: line 3: did not find expected key")],
    near_misses: &[(HELM, "YAML parse error on app/templates/a.yaml: error converting YAML to JSON")],
    ..Cause::NEW
};

pub(super) const VALUES_NAME_A_FILE: Cause = Cause {
    says: &[
        &[
            "---> error ",
            "Error unmarshaling values",
            "error unmarshaling JSON: json: cannot unmarshal string into Go value of type map",
        ],
        &["cannot unmarshal string into", "cannot unmarshal !!str"],
    ],
    is_distinctive: true,
    summary: "An entry of `values` in {resource} is a plain string, most often a file's name. It must be the YAML \
              itself.",
    fixes: &[Advice("use-file", "Read the file with `file()` or `templatefile()`, or use `yamlencode`", &[])],
    source: "hashicorp/terraform-provider-helm, helm/resource_helm_release.go",
    examples: &[(HELM, "---> error unmarshaling JSON: json: cannot unmarshal string into Go value of type map a.yaml")],
    near_misses: &[(HELM, "---> error converting YAML to JSON: yaml: line 3: did not find expected key")],
    ..Cause::NEW
};

pub(super) const REFUSED_BY_CHART: Cause = Cause {
    speakers: &[Speaker::Chart],
    says: &[&["execution error at ("]],
    is_distinctive: true,
    captures: &[("demand", r"execution error at \([^)]*\): (.{1,300})")],
    summary: "The chart of {resource} checks its values, and refused them: `{demand}`.",
    fixes: &[Advice(
        "give-value",
        "Set the value that it asks for. A new chart version may have added or renamed it",
        &[],
    )],
    source: "helm/helm, pkg/engine/engine.go",
    examples: &[(HELM, "execution error at (app/templates/a.yaml:3:9): clusterName is required")],
    near_misses: &[(HELM, "parse error at (app/templates/a.yaml:3): function \"dig\" not defined")],
    ..Cause::NEW
};

pub(super) const RETIRED_VALUE: Cause = Cause {
    says: &[
        &["execution error at ("],
        &["been removed", "was removed", "deprecated", "no longer", "renamed", "has moved", "been moved"],
    ],
    summary: "The values of {resource} are written for an earlier version of its chart, which now says: `{demand}`.",
    fixes: &[
        Advice("correct-values", "Take that value out, or write it as the message asks", &[]),
        Advice(
            "pin-chart",
            "If a module sets it, upgrade the module. Until then, pin the earlier chart `version`",
            &[],
        ),
    ],
    examples: &[(HELM, "execution error at (a/templates/b.yaml:1:2): runtime.kind has been removed in v2")],
    near_misses: &[(HELM, "execution error at (app/templates/a.yaml:3:9): name is required and cannot be removed")],
    ..REFUSED_BY_CHART
};

pub(super) const NEEDS_CRD: Cause = Cause {
    speakers: &[Speaker::Chart],
    says: &[&["execution error at ("], &["CRDs", "CRD ", "CustomResourceDefinition", "API version", "apiVersion"]],
    is_distinctive: true,
    captures: &[("demand", r"execution error at \([^)]*\): (.{1,300})")],
    unless: &["been removed", "deprecated"],
    summary: "The chart of {resource} stopped at a check that seems to be for CRDs: `{demand}`.",
    candidates: &[
        "the cluster lacks those CRDs, or did not have them yet.",
        "the chart asks for a value that says how to handle them.",
    ],
    check: Some(("kubectl api-resources", "to see the kinds that the cluster has")),
    fixes: &[
        Advice("order-after-crd", "Install the CRDs first, and give this resource a `depends_on` for that", &[]),
        Advice("give-value", "Or turn off the part that needs them, or set the value that it asks for", &[]),
    ],
    source: "helm/helm, pkg/engine/engine.go",
    examples: &[(HELM, "execution error at (app/templates/a.yaml:3:9): Required CRDs are missing")],
    near_misses: &[
        (HELM, "execution error at (app/templates/a.yaml:3:9): clusterName is required"),
        (HELM, "execution error at (a/templates/b.yaml:1:2): installCRDs has been removed"),
    ],
    ..Cause::NEW
};

pub(super) const STORED_PASSWORD: Cause = Cause {
    speakers: &[Speaker::Chart, Speaker::Helm, Speaker::Unknown],
    says: &[&["PASSWORDS ERROR"], &["does not contain the key", "provide your current passwords"]],
    is_distinctive: true,
    summary: "The chart of {resource} keeps passwords in a Secret between upgrades, and cannot find one of them there.",
    candidates: &[
        "the Secret is from an earlier install or chart version, and lacks a key that is needed now.",
        "the chart made the password at random, and this version wants it passed in on each upgrade.",
    ],
    check: Some(("kubectl describe secret {name} -n {namespace}", "to see which keys it has")),
    fixes: &[Advice(
        "give-password",
        "Add the missing key to that Secret, or pass the current password in the value that the message names",
        &[],
    )],
    source: "bitnami/charts, bitnami/common/templates/_secrets.tpl and _errors.tpl",
    examples: &[(
        HELM,
        "execution error at (a/b.yaml:3:9): PASSWORDS ERROR: The secret \"a\" does not contain the key \"b\"",
    )],
    near_misses: &[(HELM, "execution error at (a/b.yaml:3:9): a password is required")],
    ..Cause::NEW
};

pub(super) const AGAINST_SCHEMA: Cause = Cause {
    says: &[&["values don't meet the specifications of the schema"]],
    unless: &["failing loading"],
    is_distinctive: true,
    captures: &[("faults", r"(?:following chart\(s\):|schema\(s\) -) (.{1,300})")],
    summary: "The values of {resource} break the chart's own schema: `{faults}`.",
    fixes: &[Advice(
        "correct-values",
        "Correct those values for this chart version. `values` with `yamlencode` keeps every type, and `set` does not",
        &[],
    )],
    refine: Some(advise_on_faults),
    source: "helm/helm, pkg/chartutil/values.go",
    examples: &[(HELM, "values don't meet the specifications of the schema(s) in the following chart(s): app: - port")],
    near_misses: &[(HELM, "error validating data: ValidationError(Service.spec): unknown field \"a\"")],
    ..Cause::NEW
};

/// Helm has worded these in two ways, before and since 3.18.5.
fn advise_on_faults(_: &Context, incident: &Incident, finding: &mut Finding) {
    let says = |wordings: &[&str]| incident.message.says_any(wordings);
    if says(&["additional properties '_internal_defaults"]) {
        finding
            .detail("That key is the chart's own. Helm refuses it from 3.18.5 on, and provider 3.1 has such a Helm.");
        finding.fix("fitting-version", "Use a newer release of the chart, or stay on provider 2.17 for now", []);
        return finding.fixes.retain(|fix| fix.id == "fitting-version");
    }
    if says(&["dditional propert"]) {
        finding.detail("A key that is not allowed is misspelt, stands at the wrong depth, or is gone in this version.");
        if incident.activity() != Some(Activity::Creating) {
            let title = "If your configuration no longer has that key, the release does: an upgrade keeps the stored \
                         values if you pass none, or set `reuse_values`. Copy those that you need, and drop them";
            finding.fix("reset-values", title, [Edit::set_argument(incident.address(), "reset_values", "true")]);
        }
    }
    if says(&["given: integer", "given: boolean", "got number", "got boolean"]) {
        finding.detail("A `set` makes a number of digits and a boolean of `true`, unless it has `type = \"string\"`.");
    }
    if says(&["given: string", "got string"]) {
        finding.detail("A `set` makes a string of a fraction, and of a whole list or map.");
    }
    let title = "If the chart's documentation allows your values, its schema is wrong: use another chart version";
    finding.fix("other-version", title, []);
    if says(&["Expected: null,", "want null"]) {
        finding.detail("A schema that allows only null was generated from an empty default, and is itself at fault.");
        finding.put_fix_first("other-version");
    }
}

pub(super) const REMOTE_SCHEMA: Cause = Cause {
    says: &[&["failing loading"], &["invalid file url"]],
    is_distinctive: true,
    summary: "The schema in the chart of {resource} refers to a URL, which this Helm cannot load. Your values were not \
              checked.",
    details: &[
        "That is a defect of Helm 3.18.5, which is built into Helm provider 3.1.2. It is reported for 3.2.0 too.",
    ],
    fixes: &[Advice(
        "other-provider",
        "Require Helm provider `3.1.1`, which loads it, until a release has a newer Helm",
        &[Recipe::Run("{terraform} init -upgrade")],
    )],
    source: "helm/helm, pkg/chartutil/jsonschema.go in 3.18.4 to 3.18.6",
    examples: &[(
        HELM,
        "values don't meet the specifications of the schema(s) in the following chart(s): app: failing loading \
         \"https://a.test/b.json\": invalid file url: https://a.test/b.json",
    )],
    near_misses: &[(HELM, "app: failing loading \"https://a.test/b.json\": status 500")],
    ..Cause::NEW
};

pub(super) const UNREACHABLE_SCHEMA: Cause = Cause {
    says: &[
        &["values don't meet the specifications of the schema"],
        &["Get \"http", "Could not read schema from HTTP", "HTTP request"],
    ],
    is_distinctive: true,
    summary: "The schema in the chart of {resource} refers to a URL, which this machine cannot fetch. Your values were \
              not checked.",
    fixes: &[Advice(
        "reach-schema",
        "Let the machine reach that host, or use a copy of the chart without its `values.schema.json`",
        &[],
    )],
    source: "helm/helm, pkg/chartutil/jsonschema.go",
    examples: &[(
        HELM,
        "values don't meet the specifications of the schema(s) in the following chart(s): app: Get \
         \"https://a.test/b.json\": dial tcp: lookup a.test: no such host",
    )],
    near_misses: &[(HELM, "values don't meet the specifications of the schema(s) in the following chart(s): app: - a")],
    ..Cause::NEW
};

pub(super) const SUBCHART_VALUES: Cause = Cause {
    says: &[&["type mismatch on "]],
    captures: &[("key", r"type mismatch on ([\w-]+)")],
    summary: "In the values of {resource}, `{key}` is the name of a subchart and must hold a map. It holds \
              something else.",
    fixes: &[Advice(
        "correct-values",
        "Put that subchart's values below `{key}`. To turn it off, most charts take `{key}.enabled = false`",
        &[],
    )],
    source: "helm/helm, pkg/chartutil/coalesce.go",
    examples: &[(HELM, "type mismatch on db: false")],
    near_misses: &[("aws_vpc", "type mismatch on db: false")],
    ..Cause::NEW
};

pub(super) const DOT_IN_KEY: Cause = Cause {
    says: &[
        &["cannot unmarshal object into Go struct field"],
        &["annotations of type string", "labels of type string", "nodeSelector of type string"],
        &["unmarshal"],
    ],
    when: Some(|_| true),
    is_distinctive: true,
    summary: "A label or an annotation in {resource} came out as a map. In the `name` of a `set`, each dot of a key \
              such as `a.io/b` starts a new level.",
    fixes: &[Advice(
        "escape",
        r"Write `\\.` for each dot within the key, or pass it in `values = [yamlencode({ … })]`",
        &[],
    )],
    source: "helm/helm, pkg/strvals/parser.go",
    examples: &[(
        HELM,
        "YAML parse error on a/b.yaml: json: cannot unmarshal object into Go struct field .metadata.annotations \
         of type string",
    )],
    near_misses: &[(HELM, "json: cannot unmarshal bool into Go struct field ObjectMeta.annotations of type string")],
    ..Cause::NEW
};

pub(super) const FORBIDDEN_VALUE: Cause = Cause {
    says: &[
        &["execution error at ("],
        &["not allowed", "not supported", "unsupported", "must not be set", "cannot be set", "mutually exclusive"],
    ],
    unless: &["ubernetes", "Helm "],
    summary: "The chart of {resource} refuses a value that it is given: `{demand}`.",
    candidates: &[
        "your `values` or `set` have it, as written for another version of the chart.",
        "the release still has it. An upgrade keeps the stored values if you pass none, or set `reuse_values`.",
    ],
    check: Some(("helm get values {name} -n {namespace}", "to see the values that the release has stored")),
    fixes: &[
        Advice("correct-values", "Take that value out, or write it as the message asks", &[]),
        Advice(
            "reset-values",
            "If your configuration does not have it, drop the stored values. Copy those that you need first",
            &[Recipe::Set("reset_values", "true")],
        ),
    ],
    examples: &[(HELM, "execution error at (a/templates/b.yaml:1:2): legacy.port is not allowed")],
    near_misses: &[
        (HELM, "execution error at (app/templates/a.yaml:3:9): name is required"),
        (HELM, "execution error at (app/templates/a.yaml:3:9): Kubernetes 1.21 is not supported"),
    ],
    ..REFUSED_BY_CHART
};

pub(super) const NEEDS_API_GROUP: Cause = Cause {
    says: &[&["execution error at ("], &[".com/v1", ".io/v1"]],
    unless: &["://", "been removed", "deprecated"],
    examples: &[(HELM, "execution error at (app/templates/a.yaml:3:9): install metrics.example.com/v1 before this")],
    near_misses: &[(HELM, "execution error at (app/templates/a.yaml:3:9): set url, as in https://example.com/v1")],
    ..NEEDS_CRD
};

pub(super) const SET_BELOW_VALUE: Cause = Cause {
    says: &[&["unable to parse key: "], &["interface conversion: "]],
    is_distinctive: true,
    summary: "A `set` of {resource} names a key or an index inside something that another `set`, or `values`, gives \
              as another type.",
    fixes: &[Advice(
        "use-values",
        "Give that whole map or list in one place, as in `values = [yamlencode({ … })]`",
        &[],
    )],
    source: "helm/helm, pkg/strvals/parser.go",
    examples: &[(
        "helm_release",
        "failed parsing key \"a.b\" with value c, unable to parse key: interface conversion: interface {} is \
         string, not map[string]interface {}",
    )],
    near_misses: &[("helm_release", "unable to parse key: bad")],
    ..Cause::NEW
};

pub(super) const SET_INDEX: Cause = Cause {
    says: &[&["parsing key"], &["error parsing index", "is greater than maximum supported index"]],
    is_distinctive: true,
    when: Some(|incident| incident.message.capture(pattern!(r#"parsing key "([^"]*\[)"#)).is_some()),
    summary: "The name of a `set` of {resource} has brackets without the number of a list item in them.",
    fixes: &[Advice(
        "escape",
        "Write an index, as in `hosts[0]`. A key of a map follows a dot, with `\\\\` before each dot within it",
        &[],
    )],
    source: "helm/helm, pkg/strvals/parser.go",
    examples: &[(
        "helm_release",
        "failed parsing key \"a[b]\" with value c, error parsing index: strconv.Atoi: parsing \"b\": invalid \
         syntax",
    )],
    near_misses: &[
        ("helm_release", "failed parsing key \"a\" with value [b,c[d]], error parsing index"),
        ("helm_release", "failed parsing key \"a\" with value b,c, key \"c\" has no value"),
    ],
    ..Cause::NEW
};

pub(super) const SLASH_IN_NAME: Cause = Cause {
    scope: Scope::HELM,
    says: &[&["invalid resource name "], &["may not contain '/'"]],
    captures: &[("object", r#"invalid resource name "([^"]+)""#)],
    summary: "The chart of {resource} names an object `{object}`, and no name can have a `/`.",
    fixes: &[Advice(
        "correct-values",
        "Find the value that this name comes from, and give it a bare name. An ARN or a path belongs in another \
         value, often an annotation",
        &[],
    )],
    source: "kubernetes/client-go, rest/request.go",
    examples: &[(
        "helm_release",
        "could not get information about the resource: invalid resource name \"a/b\": [may not contain '/']",
    )],
    near_misses: &[("kubernetes_secret", "invalid resource name \"a/b\": [may not contain '/']")],
    ..Cause::NEW
};
