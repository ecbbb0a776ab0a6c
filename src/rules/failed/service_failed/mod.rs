//! A cluster comes with a cloud, whose provider passes on what its service answered. Nothing that is known of the
//! Kubernetes providers holds there, so only the status and the common codes are read.
//!
//! Source: the error types of the SDKs, named below.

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

mod progress;
mod request;

use crate::failure::Concern;
use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule {
    causes: &Cause::list([
        request::INVALID,
        request::UNCHANGEABLE,
        DENIED,
        NO_LOGIN,
        request::DUPLICATE,
        request::NOT_TOGETHER,
        MISSING,
        MISSING_ARGUMENT,
        CONFLICT,
        BROKEN,
        NOT_FOUND_IN_WORDS,
        request::INVALID_IN_WORDS,
        request::VERSION_REFUSED,
        request::NOT_ENABLED,
        NOT_CONFIGURED,
        request::MISMATCH,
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
        request::INCOMPLETE,
    ]),
    ..rule!("service-failed", Scope::Any)
};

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
    let coded =
        [&request::INVALID, &DENIED, &MISSING, &CONFLICT, &BROKEN, &progress::UNEXPECTED_STATE, &progress::NOT_READY];
    let has_code = coded.iter().any(|cause| incident.message.says_any(cause.says[0]));
    incident.speaker == Speaker::Cloud && has_no_finer_code(incident) && !has_code
}

const OTHER_RELEASE: Advice =
    Advice("other-release", "Try the newest release of the provider, or pin the one that worked before", &[]);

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
        "returned 0 results",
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
