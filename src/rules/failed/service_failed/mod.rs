//! A cluster comes with a cloud, whose provider passes on what its service answered. Nothing that is known of the
//! Kubernetes providers holds there, so only the status and the common codes are read.
//!
//! Source: the error types of the SDKs, named below.

mod progress;

use crate::failure::Concern;
use crate::rules::prelude::*;
use crate::value::pattern;

pub(crate) const RULE: Rule = Rule {
    causes: &Cause::list([
        INVALID,
        UNCHANGEABLE,
        DENIED,
        NO_LOGIN,
        DUPLICATE,
        NOT_TOGETHER,
        MISSING,
        MISSING_ARGUMENT,
        CONFLICT,
        BROKEN,
        NOT_FOUND_IN_WORDS,
        INVALID_IN_WORDS,
        VERSION_REFUSED,
        NOT_ENABLED,
        NOT_CONFIGURED,
        MISMATCH,
        progress::OVER_QUOTA,
        progress::BUSY,
        progress::UNEXPECTED_STATE,
        progress::NOT_READY,
        progress::MISREAD,
        progress::FAULTY,
        progress::STILL_USED,
        progress::REQUEST_INCOMPLETE,
        progress::NO_CAPACITY,
        progress::PROTECTED,
        progress::NOTHING_MATCHES,
        progress::EMPTY_UPDATE,
        INCOMPLETE,
    ]),
    ..rule!("service-failed", Scope::Any)
};

/// How the SDKs print an HTTP status, and then further wordings.
macro_rules! statuses {
    ($($status:literal),+; $($words:literal),*) => {
        &[
            $(
                concat!("googleapi: Error ", $status),
                concat!("status code: ", $status),
                concat!("status code ", $status),
                concat!("StatusCode: ", $status),
                concat!("StatusCode=", $status),
                concat!("unexpected status ", $status),
                concat!("[", $status, "]"),
                concat!(": ", $status, " "),
                concat!("Status=", $status),
                concat!("HTTP ", $status),
            )+
            $($words),*
        ]
    };
}

const ANSWER: Cause = Cause {
    when: Some(is_from_service),
    is_general: true,
    source: "the error types of aws-sdk-go, go-autorest, go-azure-sdk, google-api-go-client and rancher/norman",
    ..Cause::NEW
};

const DENIALS: &[&str] = &["AccessDenied", "UnauthorizedOperation", "AuthorizationFailed", "is not authorized to"];
const QUOTAS: &[&str] = &[
    "LimitExceeded",
    "QuotaExceeded",
    "QUOTA_EXCEEDED",
    "uota exceeded",
    "nsufficient quota",
    " quota for ",
    "' exceeded",
];
const REFUSED_UPDATES: &[&str] = &[
    "is immutable",
    "are immutable",
    "cannot be changed",
    "can't be changed",
    "cannot be updated",
    "cannot be modified",
];
const PREREQUISITES: &[&str] = &[
    "must be enabled",
    "has not been used in project",
    "is not enabled",
    "MissingSubscriptionRegistration",
    "is not registered to use",
    "FeatureNotRegistered",
];
const WAITS: &[&str] = &[
    "Throttling",
    "RequestLimitExceeded",
    "Rate exceeded",
    "OperationInProgress",
    "operation in progress",
    "update in progress",
    "running incompatible operation",
    "wait and try again",
    "Too Many Requests",
];

/// Terraform's own errors about a backend or a registry hold the same codes, and so do the Kubernetes providers'.
fn is_from_service(incident: &Incident) -> bool {
    const ABOUT_TERRAFORM: [&str; 5] = ["state", "backend", "provider", "module", "workspace"];
    let title = incident.message.title().to_lowercase();
    let subject = title.split(": ").next().unwrap_or_default();
    let may_be_terraform = !incident.message.says_any(&["unexpected state '", "waiting for state"])
        && subject.split(' ').any(|word| ABOUT_TERRAFORM.contains(&word.trim_end_matches('s')));
    let may_be_chart_registry = incident.message.says("unexpected status code");
    let is_service = match incident.speaker {
        Speaker::Unknown => !may_be_terraform && !may_be_chart_registry,
        speaker => speaker == Speaker::Cloud,
    };
    is_service && incident.concern != Concern::Kubernetes && !incident.is_structured()
}

/// AWS and Google give these a status of 400 or 403, which says less than their code.
fn has_no_finer_code(incident: &Incident) -> bool {
    let mut codes = DENIALS.iter().chain(QUOTAS).chain(WAITS).chain(REFUSED_UPDATES).chain(PREREQUISITES);
    is_from_service(incident) && !codes.any(|code| incident.message.says(code))
}

/// A status or a code says more than the words beside it.
fn is_plain_words(incident: &Incident) -> bool {
    let coded = [&INVALID, &DENIED, &MISSING, &CONFLICT, &BROKEN, &progress::UNEXPECTED_STATE, &progress::NOT_READY];
    let has_code = coded.iter().any(|cause| incident.message.says_any(cause.says[0]));
    incident.speaker == Speaker::Cloud && has_no_finer_code(incident) && !has_code
}

/// The evidence is the line with the status, and the reason often stands far from that.
fn quote_reason(_: &Context, incident: &Incident, finding: &mut Finding) {
    const MAX_LENGTH: usize = 300;
    let in_json = incident.message.capture(pattern!(r#"(?i)"(?:description|message)": ?"((?:[^"\\]|\\.){12,})""#));
    let after_code = || incident.message.capture(pattern!(r"\b[A-Z]+(?:_[A-Z]+)+: (\S+ \S.*)"));
    let reason = in_json.or_else(after_code);
    finding.details.extend(reason.map(|it| format!("It says: {}", code(hcl::shorten(it.shown(), MAX_LENGTH)))));
}

const OTHER_RELEASE: Advice =
    Advice("other-release", "Try the newest release of the provider, or pin the one that worked before", &[]);

const INVALID: Cause = Cause {
    says: &[statuses!(400, 422; "ValidationError: ", "InvalidParameter", "code = InvalidArgument")],
    unless: &[
        "NotFound",
        "not found",
        "does not exist",
        "already exists",
        "DependencyViolation",
        "Expired",
        "InUse",
        "unknown keys found",
    ],
    when: Some(has_no_finer_code),
    summary: "The service behind {resource} refused the request as invalid. Its message says what is wrong or missing.",
    refine: Some(quote_reason),
    candidates: &[
        "a value that you wrote is not allowed there: not in this region, version or mode, or not with another \
         setting.",
        "you did not write it, and a newer release of the provider or of a module sends it by default.",
        "something that it needs is not set, or has not been made yet.",
    ],
    check: Some(("{terraform} plan", "and see whether that value is one that you wrote")),
    fixes: &[
        Advice(
            "allowed-value",
            "Give that argument, or the module's variable for it, a value that is allowed. If it needs something else, add that first",
            &[],
        ),
        Advice("other-release", "If you cannot set it, pin the provider or the module to the release that worked", &[]),
    ],
    examples: &[
        ("google_container_cluster", "googleapi: Error 400: Setting a.b is not allowed on this cluster"),
        ("", "creating launch template: ValidationError: gp9 is invalid"),
    ],
    near_misses: &[
        ("helm_release", "request failed with status code 400"),
        ("aws_eks_addon", "AccessDeniedException: no\nstatus code: 400"),
        ("", "loading state: status code: 400"),
    ],
    ..ANSWER
};

const VERSION_REFUSED: Cause = Cause {
    says: &[
        &["version", "Version"],
        &[
            "version slug",
            "nsupported Kubernetes version",
            "aster version",
            "ddon version",
            "K8sVersionNotSupported",
            "rchestratorVersion",
            "No valid versions",
            "Orchestrator Version",
        ],
        &["invalid", "nsupported", "not supported", "NotSupported", "No valid versions", "is not available"],
    ],
    summary: "The service behind {resource} does not offer that version.",
    candidates: &[
        "it has been retired, or is not offered yet, in this region or channel.",
        "it does not fit the cluster's version, or skips a minor version.",
    ],
    check: Some(("{terraform} console", "and compare your version with the provider's data source of versions")),
    fixes: &[Advice(
        "offered-version",
        "Set the version to one that is offered for this cluster. A pool's must not be ahead of the control plane's",
        &[],
    )],
    examples: &[("cloud_cluster", "POST https://a.test/clusters: 422 validation error: invalid version slug")],
    near_misses: &[("cloud_cluster", "POST https://a.test/clusters: 422 validation error: invalid size")],
    ..ANSWER
};

const NOT_ENABLED: Cause = Cause {
    says: &[PREREQUISITES],
    summary: "The service behind {resource} needs something else turned on first. Its message names that.",
    fixes: &[
        Advice(
            "enable",
            "Turn that on, in its argument or for the project or subscription, or do without this setting",
            &[],
        ),
        Advice("one-at-a-time", "If this run turns it on, apply that change first, and wait a few minutes", &[]),
    ],
    examples: &[
        ("google_container_cluster", "googleapi: Error 400: Workload Identity must be enabled before this add-on"),
        ("google_container_cluster", "googleapi: Error 403: The API has not been used in project 1 before"),
    ],
    near_misses: &[("helm_release", "persistence must be enabled")],
    ..ANSWER
};

const UNCHANGEABLE: Cause = Cause {
    says: &[REFUSED_UPDATES],
    when: Some(|incident| is_from_service(incident) && incident.speaker == Speaker::Cloud),
    summary: "The provider planned an update of {resource}, and the service cannot change that value on an existing \
              object.",
    fixes: &[
        Advice("revert", "Put the old value back. If you did not change it, list it in `ignore_changes`", &[]),
        Advice(
            "new-object",
            "If you need the new value, add a second object that has it, and move over. `-replace` gives it too, and destroys the object first",
            &[],
        ),
    ],
    examples: &[("cloud_node_pool", "disk_size is immutable")],
    near_misses: &[("helm_release", "disk_size is immutable"), ("", "disk_size is immutable")],
    ..ANSWER
};

const DENIED: Cause = Cause {
    says: &[
        statuses!(401, 403; "AccessDenied", "UnauthorizedOperation", "AuthorizationFailed", "is not authorized to",
            "ExpiredToken", "code = PermissionDenied", "code = Unauthenticated"),
    ],
    unless: &["LimitExceeded", "uota", "has not been used in project", "billing"],
    summary: "The service behind {resource} refused the credentials of its provider. The cluster's RBAC has no part \
              in that.",
    candidates: &[
        "they lack a permission, or a policy of the organisation forbids it.",
        "they have expired, or are those of another account, project or user than you meant.",
    ],
    check: Some((
        "{terraform} apply",
        "after a new login: expired credentials then pass, and a missing permission stays",
    )),
    fixes: &[Advice("grant", "Check who the provider logs in as, then renew the login or grant that permission", &[])],
    examples: &[
        ("aws_eks_cluster", "UnauthorizedOperation: no"),
        ("rancher2_project", "Bad response statusCode [401]"),
    ],
    near_misses: &[
        ("helm_release", "status code 403"),
        ("", "Error acquiring the state lock: AccessDeniedException"),
        ("", "Failed to get existing workspaces: AccessDenied"),
        ("", "error configuring S3 Backend: AccessDenied"),
        ("", "unexpected status code 401: unauthorized"),
    ],
    ..ANSWER
};

/// The SDK gets its token before it sends the request, so this reads like an error of the network.
const NO_LOGIN: Cause = Cause {
    says: &[&[
        "invalid_grant",
        "oauth2: cannot fetch token",
        "could not find default credentials",
        "No valid credential sources found",
        "no valid credential sources",
        "NoCredentialProviders",
        "failed to refresh cached credentials",
        "SSO session has expired",
        "run 'az login'",
        "run `az login`",
        "AADSTS",
    ]],
    when: Some(|incident| incident.concern != Concern::Kubernetes),
    summary: "Terraform has no working login to the cloud.",
    candidates: &[
        "the login on this machine has expired, or its key or secret was revoked.",
        "there is none where Terraform runs, or the provider is set to another profile or tenant.",
    ],
    check: Some(("{terraform} plan", "after a new login")),
    fixes: &[Advice(
        "log-in",
        "Log in again: `gcloud auth application-default login`, `aws sso login` or `az login`. In CI, renew the key",
        &[],
    )],
    source: "golang/oauth2, the credential chains of aws-sdk-go, and Azure's identity platform",
    examples: &[
        ("google_container_cluster", "Get \"https://a.test/b\": oauth2: \"invalid_grant\" \"reauth related error\""),
        ("", "No valid credential sources found"),
    ],
    near_misses: &[("helm_release", "Get \"https://a.test/b\": oauth2: \"invalid_grant\"")],
    ..Cause::NEW
};

const DUPLICATE: Cause = Cause {
    says: &[&["Duplicate ", "duplicate ", "duplicated"], INVALID.says[0]],
    summary: "The request for {resource} lists something twice. The message names it.",
    candidates: &[
        "two of your blocks or items have the same name or key.",
        "a module, or the service, adds one that you also give, or the module repeats it by mistake.",
    ],
    check: Some(("{terraform} plan", "and look for it among the planned blocks")),
    fixes: &[Advice("remove-duplicate", "Take one out, or rename it. If a module repeats it, upgrade that", &[])],
    examples: &[("google_container_cluster", "googleapi: Error 400: Duplicate key: a")],
    near_misses: &[("google_container_cluster", "googleapi: Error 400: Invalid key: a")],
    ..ANSWER
};

const NOT_TOGETHER: Cause = Cause {
    says: &[
        &["simultaneously", "at the same time", "in the same request", "in conjunction with", "mutually exclusive"],
        &["annot ", "an't ", "not allowed", "not supported", "nly one", "mutually exclusive"],
    ],
    summary: "The service behind {resource} does not take two settings, or two changes, together. Its message names \
              both.",
    details: &["The provider can send one that you did not set or change."],
    fixes: &[Advice(
        "one-at-a-time",
        "Turn one of them off or leave it unset. If you need both changes, make the second in a later apply",
        &[],
    )],
    examples: &[("cloud_pool", "409-Conflict, Cannot cycle and move the nodes simultaneously.")],
    near_misses: &[("cloud_pool", "409-Conflict, Cannot cycle the nodes now.")],
    ..ANSWER
};

/// Google and AWS give a status of 400 when it is an argument that names the missing object.
const MISSING_ARGUMENT: Cause = Cause {
    says: &[statuses!(400, 422; "InvalidParameter"), &["does not exist", "not found"]],
    unless: &["API Key", "API key", "token", "credential"],
    summary: "An argument of {resource} names an object that its service does not find.",
    candidates: &[
        "it is given in another form than the argument takes, such as a whole ID for a name or an email address.",
        "it is made in this run, and nothing orders the two, or the service does not see it yet.",
        "it is misspelt or deleted, or is in another project, account or region.",
    ],
    check: Some(("{terraform} state list", "to see whether Terraform has made it, and compare its attributes")),
    fixes: &[Advice(
        "correct-reference",
        "Refer to the attribute of that resource which the argument's documentation names. If it is right, apply again",
        &[],
    )],
    examples: &[("google_container_cluster", "googleapi: Error 400: Service account \"projects/a/b\" does not exist.")],
    near_misses: &[
        ("google_container_cluster", "googleapi: Error 404: Cluster a not found"),
        ("google_container_cluster", "googleapi: Error 400: API Key not found."),
    ],
    ..ANSWER
};

const MISSING: Cause = Cause {
    says: &[
        statuses!(404; "ResourceNotFound", "NoSuchEntity", "404-NotAuthorizedOrNotFound", "code = NotFound", "NotFoundError",
        "Your query returned no results"),
    ],
    summary: "The service behind {resource} has no such object as the request names.",
    candidates: &[
        "it is made later in this run, and nothing orders the two. A data source is read while planning.",
        "it was deleted outside of Terraform, or with the cluster or project that held it.",
        "its name or id is wrong, or the provider looks in another place: by its settings, or by a defect of this \
         release.",
    ],
    check: Some(("{terraform} state list", "to see whether Terraform has made it yet")),
    fixes: &[
        Advice("order", "If this run makes it, take its name from that resource, or add a `depends_on`", &[]),
        Advice(
            "forget",
            "If it is gone, take what was in it out of the state. Otherwise correct the name, or upgrade the provider",
            &[],
        ),
    ],
    examples: &[("aws_eks_node_group", "ResourceNotFoundException: No cluster found for name: a")],
    near_misses: &[("kubernetes_secret", "status code 404")],
    ..ANSWER
};

/// Any program says these, so they count only if the error names its resource.
const NOT_FOUND_IN_WORDS: Cause = Cause {
    says: &[&[
        "not found",
        "nable to find",
        "ailed to find",
        "ould not find",
        "couldn't find",
        "not exist",
        "as found",
    ]],
    when: Some(|incident| {
        let is_found = incident.message.says("as found") && !incident.message.says_any(&["No ", "no ", "othing "]);
        is_plain_words(incident) && !is_found && !incident.message.says("onfiguration")
    }),
    examples: &[("cloud_cluster", "Unable to find cluster with name: a"), ("cloud_cluster", "No cluster was found")],
    near_misses: &[
        ("", "Unable to find cluster with name: a"),
        ("helm_release", "Unable to find cluster"),
        ("cloud_cluster", "A fault was found"),
    ],
    ..MISSING
};

const INVALID_IN_WORDS: Cause = Cause {
    says: &[&["nvalid ", "not supported", "nsupported ", "not allowed", "not valid"]],
    when: Some(|incident| {
        is_plain_words(incident)
            && !incident.message.says_any(&["Invalid address to set", "invalid provider configuration"])
    }),
    summary: "The provider of {resource}, or its service, does not take a value. The message names it.",
    candidates: &[
        "a value that you wrote is not allowed there: not in this region, version or mode, or not with another \
         setting.",
        "this release of the provider is too old for it, or a newer one sends it by default.",
    ],
    fixes: &[
        Advice("allowed-value", "Give that argument, or the module's variable for it, a value that is allowed", &[]),
        OTHER_RELEASE,
    ],
    examples: &[("cloud_cluster", "creating the cluster: invalid size")],
    near_misses: &[("", "creating the cluster: invalid size"), ("cloud_cluster", "HTTP 401: invalid token")],
    ..INVALID
};

const NOT_CONFIGURED: Cause = Cause {
    says: &[&[
        "Missing configuration",
        "onfiguration not found",
        "not configured",
        "error initializing ",
        "must specify",
        "invalid provider configuration",
        " token found",
        "o credentials",
        "o API token",
        "issing credentials",
    ]],
    when: Some(|incident| incident.speaker == Speaker::Cloud && !incident.is_structured()),
    summary: "The provider of {resource} seems to lack some of its own settings.",
    candidates: &[
        "its `provider` block does not set them, or this module does not get that block.",
        "they come from a resource that this run creates or changes, so they are not known yet.",
    ],
    check: Some(("{terraform} providers", "to see which modules use it")),
    fixes: &[Advice(
        "configure",
        "Set what the message names. If this run makes it, apply that first with `-target`",
        &[],
    )],
    examples: &[
        ("flux_bootstrap_git", "Missing configuration\nGit and Kubernetes configuration not found"),
        ("", "1 error(s) occurred:\n* provider.vault: no vault token found"),
    ],
    near_misses: &[("helm_release", "Missing configuration")],
    ..ANSWER
};

const CONFLICT: Cause = Cause {
    says: &[statuses!(409; "409-Conflict")],
    unless: &["already exist", "AlreadyExists"],
    when: Some(has_no_finer_code),
    summary: "The service behind {resource} cannot do that in the object's present state. Its message says why.",
    candidates: &[
        "another operation on it is still running, or something still uses it.",
        "it cannot make these changes in one request.",
        "a value does not fit what is there, as when a pool's version is ahead of its cluster's.",
    ],
    check: Some(("{terraform} apply", "a little later: a running operation has ended by then")),
    fixes: &[Advice(
        "one-at-a-time",
        "If it fails again, correct the value that it names, or apply one change at a time",
        &[],
    )],
    examples: &[("", "409-Conflict, Cannot change a and b at once.")],
    near_misses: &[("helm_release", "status code 409")],
    ..ANSWER
};

const BROKEN: Cause = Cause {
    says: &[statuses!(500, 502, 503, 504;)],
    summary: "The service behind {resource}, or a proxy before it, failed while it handled the request.",
    candidates: &[
        "it was starting, being upgraded or overloaded.",
        "it cannot handle this request, as when a chart does not render, and its own error got lost on the way.",
    ],
    check: Some(("{terraform} apply", "again: a passing fault is gone by then")),
    fixes: &[Advice(
        "read-log",
        "If it fails again, read the real error in that service's own log, and mend that",
        &[],
    )],
    examples: &[("argocd_application", "rpc error: POST https://a/b failed with status code 502")],
    near_misses: &[("helm_release", "failed with status code 502")],
    ..ANSWER
};

const MISMATCH: Cause = Cause {
    says: &[
        &[
            "does not match",
            "must match",
            "is not compatible with",
            "is incompatible with",
            "cannot be greater than",
            "cannot be newer than",
        ],
        &["version"],
    ],
    when: Some(|incident| is_from_service(incident) && !incident.message.says_any(DENIALS)),
    summary: "The service behind {resource} needs two versions to fit each other, and they do not.",
    fixes: &[Advice(
        "fitting-version",
        "Give the image, the pool or the add-on a version that fits the cluster's. For a newer one, raise the control \
         plane's first, in an apply of its own",
        &[],
    )],
    examples: &[("", "409-Conflict, the version of the pool does not match that of the image")],
    near_misses: &[("", "409-Conflict, the name does not match")],
    ..ANSWER
};

const INCOMPLETE: Cause = Cause {
    says: &[
        &[
            "is required",
            "are required",
            "must be set",
            "must be specified",
            "must be provided",
            "cannot be empty",
            "must not be empty",
        ],
        INVALID.says[0],
    ],
    when: Some(has_no_finer_code),
    unless: &["At least one of ["],
    summary: "The request for {resource} lacks a value that its service requires. The message names it.",
    details: &["A variable that is null or empty counts as not set."],
    fixes: &[
        Advice("give-value", "Set the argument of that name, which the provider spells in snake case", &[]),
        Advice("other-release", "If it is set, or there is no such argument, upgrade the provider", &[]),
    ],
    examples: &[("argocd_application", "rpc error: code = InvalidArgument desc = spec.source.path is required")],
    near_misses: &[
        ("argocd_application", "rpc error: code = InvalidArgument desc = spec.source.path is wrong"),
        ("google_container_node_pool", "googleapi: Error 400: At least one of [a, b] must be specified."),
    ],
    ..ANSWER
};
