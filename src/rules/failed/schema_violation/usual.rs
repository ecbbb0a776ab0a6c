//! What the commonest refusals of built-in kinds mean, where the message alone does not say what to do.
//!
//! Source: `pkg/apis/*/validation` in kubernetes/kubernetes.

pub(super) struct Usual {
    /// The last key of the field. Empty for any.
    key: &'static str,
    says: &'static str,
    pub why: &'static str,
    pub fix: &'static str,
    /// It lists the objects that may hold the value already.
    pub command: Option<&'static str>,
}

/// The first entry that fits.
pub(super) fn find(key: &str, message: &str) -> Option<&'static Usual> {
    ALL.iter().find(|it| (it.key.is_empty() || it.key == key) && message.contains(it.says))
}

static ALL: &[Usual] = &[
    Usual {
        key: "name",
        says: "Not found: ",
        why: "A mount names a volume, or a claim template, of the same pod. A volume that is itself invalid counts \
              as missing.",
        fix: "Declare a volume of that name in the pod, or give the mount the name of one that it has",
        command: None,
    },
    Usual {
        key: "",
        says: "must specify a handler type",
        why: "A probe or a hook must say how it is made, and an empty block counts as one.",
        fix: "Give it an HTTP request, a TCP socket or a command, or leave the whole block out",
        command: None,
    },
    Usual {
        key: "",
        says: "may not specify more than 1 ",
        why: "It takes one kind only. If you swapped one for another, the update may have kept the old one beside \
              it.",
        fix: "Keep one. If you write only one, delete the other from the live object with `kubectl edit`, and apply",
        command: None,
    },
    Usual {
        key: "maxSurge",
        says: "when maxUnavailable is non-zero",
        why: "A DaemonSet either starts the new pod first or stops the old one first, and `maxUnavailable` is 1 by \
              default.",
        fix: "To start the new pod first, set the unavailable count to 0 too",
        command: None,
    },
    Usual {
        key: "valueFrom",
        says: "when `value` is not empty",
        why: "A variable has a value or a source, and not both. If you swapped one for the other, or the variables \
              shifted, the update may have kept the old one.",
        fix: "Keep one. If you write only one, delete the other from the live object with `kubectl edit`, and apply",
        command: None,
    },
    Usual {
        key: "nodePort",
        says: "already allocated",
        why: "Another Service holds that port, on all nodes and across namespaces. It may be the one that this \
              replaces.",
        fix: "Choose a free port, or leave it out and get one",
        command: Some("kubectl get services --all-namespaces"),
    },
    Usual {
        key: "nodePort",
        says: "not in the valid range",
        why: "That is the port on each node. The Service's own is `port`, and the pod's is the target port.",
        fix: "Take one from the range in the message, or leave it out and get one",
        command: None,
    },
    Usual {
        key: "nodePort",
        says: "may not be used when",
        why: "A Service without a `type` is a `ClusterIP`, which opens no port on the nodes.",
        fix: "Set `type` to `NodePort` or `LoadBalancer`, or leave the node port out",
        command: None,
    },
    Usual {
        key: "clusterIPs",
        says: "failed to allocate IP",
        why: "A fixed address must be free, and in this cluster's range. One from an exported manifest rarely is.",
        fix: "Leave the cluster IP out and get one",
        command: Some("kubectl get services --all-namespaces"),
    },
    Usual {
        key: "labels",
        says: "`selector` does not match template `labels`",
        why: "A workload finds its pods by the selector. The labels of the workload itself do not count.",
        fix: "Give the pod template every label of the selector. Leave the selector as it is, since it cannot change",
        command: None,
    },
    Usual {
        key: "selector",
        says: "`selector` not auto-generated",
        why: "A Job gets its selector from the server, and an exported manifest has the old Job's.",
        fix: "Delete the selector, and the template's `controller-uid` labels",
        command: None,
    },
    Usual {
        key: "requests",
        says: "must be less than or equal to",
        why: "A request cannot be above its limit, which may be the default of a LimitRange. `1` is a whole CPU, \
              and `m` is a thousandth, also of a byte.",
        fix: "Lower the request, or set a higher limit",
        command: None,
    },
    Usual {
        key: "limits",
        says: "Limit must be set for non overcommitable",
        why: "A GPU or another extended resource cannot be shared.",
        fix: "Give it a limit that equals the request",
        command: None,
    },
    Usual {
        key: "",
        says: "1048576 bytes",
        why: "A ConfigMap or a Secret holds at most 1 MiB in all.",
        fix: "Split or compress the content, or put it in an image or a volume",
        command: None,
    },
    Usual {
        key: "nodeAffinity",
        says: "Local volume requires",
        why: "A local volume exists on one node, which the scheduler must know.",
        fix: "Add a required node affinity that selects that node by `kubernetes.io/hostname`",
        command: None,
    },
    Usual {
        key: "mountPath",
        says: "must be unique",
        why: "Two mounts of this container have the same path.",
        fix: "Give each its own path. To put several sources in one folder, use one projected volume",
        command: None,
    },
    Usual {
        key: "",
        says: "Duplicate value",
        why: "Two items of this list have the same name or key.",
        fix: "Rename one, or take it out. If a default or a loop adds it, look there",
        command: None,
    },
    Usual {
        key: "host",
        says: "RFC 1123",
        why: "That is a bare host name in lower case, with no scheme, port or path.",
        fix: "Write only the name, such as `app.example.com`",
        command: None,
    },
    Usual {
        key: "externalName",
        says: "RFC 1123",
        why: "That is a bare host name in lower case, with no scheme, port or path.",
        fix: "Write only the name. A database's `endpoint` often ends in its port, and its `address` does not",
        command: None,
    },
    Usual {
        key: "values",
        says: "must be specified when `operator` is",
        why: "`In` and `NotIn` need at least one value, and this list is empty.",
        fix: "Give it a value, or leave the whole expression out while the list is empty",
        command: None,
    },
    Usual {
        key: "",
        says: "RFC 1123",
        why: "Such a name takes lower-case letters, digits and `-`, and only a subdomain takes dots. An empty \
              string fails too.",
        fix: "Take out or replace every other character. For capitals and `_`, `lower(replace(NAME, \"_\", \"-\"))` does that",
        command: None,
    },
    Usual {
        key: "",
        says: "DNS-1035",
        why: "A Service's name becomes a host name, so it starts with a letter and has no dots.",
        fix: "Correct the name",
        command: None,
    },
    Usual {
        key: "",
        says: "no more than 15 characters",
        why: "A port's name has at most 15 lower-case letters, digits and `-`.",
        fix: "Shorten it, and whatever refers to it",
        command: None,
    },
    Usual {
        key: "",
        says: "no more than 63 ",
        why: "A label, and a name that becomes a label or a host name, has at most 63 characters.",
        fix: "Shorten it, as with `substr(VALUE, 0, 63)`. It must end in a letter or a digit",
        command: None,
    },
    Usual {
        key: "",
        says: "e+0",
        why: "A long number was read as a float, and printed with an exponent.",
        fix: "Put the value in quotes where it is written",
        command: None,
    },
    Usual {
        key: "schedule",
        says: "cannot use TZ",
        why: "The time zone has a field of its own.",
        fix: "Move it there",
        command: None,
    },
    Usual {
        key: "",
        says: "a valid label must be",
        why: "A label's value takes no `@`, `/`, `:`, `+` or space.",
        fix: "Replace those characters, or make it an annotation, which takes any text",
        command: None,
    },
    Usual {
        key: "",
        says: "a valid config key",
        why: "Each key becomes the name of one file, so it has no folders or spaces.",
        fix: "Use `basename()` or `replace()` for the key. A volume's `items` can give it a longer path",
        command: None,
    },
    Usual {
        key: "schedule",
        says: "",
        why: "A schedule has five fields, from the minute to the day of the week, with no seconds and no year. Sunday is \
              0, and not 7. A zone has a field of its own, and cannot stand before it as `CRON_TZ=`.",
        fix: "Write the same times in that form",
        command: None,
    },
    Usual {
        key: "restartPolicy",
        says: "OnFailure",
        why: "A pod restarts `Always` by default, and a Job's must end.",
        fix: "Set it to `Never` or `OnFailure`",
        command: None,
    },
    Usual {
        key: "restart_policy",
        says: "[\"Always\"]",
        why: "The pods of this workload always restart.",
        fix: "Leave it out. For a pod that is meant to end, use a Job",
        command: None,
    },
    Usual {
        key: "path",
        says: "must be an absolute path",
        why: "An Ingress path starts with `/`. A pattern needs the path type `ImplementationSpecific`.",
        fix: "Start it with `/`",
        command: None,
    },
    Usual {
        key: "",
        says: "port name or number is required",
        why: "An Ingress names its Service's port in a block, by number or by name.",
        fix: "Give the backend a `port` with one of them",
        command: None,
    },
    Usual {
        key: "",
        says: "must match `ingressClassName`",
        why: "The annotation `kubernetes.io/ingress.class` is the old form of the class name.",
        fix: "Keep only the class name",
        command: None,
    },
    Usual {
        key: "",
        says: "must be a valid CIDR",
        why: "A range needs the length of its prefix.",
        fix: "Add it. One address is `/32`",
        command: None,
    },
    Usual {
        key: "name",
        says: "name or generateName is required",
        why: "The object's own name is empty, as from a variable that is null or has no value here.",
        fix: "Give `metadata` a name, or that variable a value",
        command: None,
    },
    Usual {
        key: "",
        says: "0777 (octal)",
        why: "HCL and JSON have no octal numbers, so `0644` is read as 644.",
        fix: "Write the mode in decimal: 420 for `0644`, and 493 for `0755`",
        command: None,
    },
    Usual {
        key: "",
        says: "must contain at least one letter",
        why: "The name of a port needs a letter. Where a field takes a number or a name, a number in quotes is a name.",
        fix: "If you mean the port's number, write it without quotes. If it is a name, give it a letter",
        command: None,
    },
    Usual {
        key: "nodeSelectorTerms",
        says: "Required value",
        why: "An affinity that is null or empty, as in a rendered chart, is sent as a rule without terms.",
        fix: "Leave the empty affinity out, key and all, or give it a term",
        command: None,
    },
    Usual {
        key: "name",
        says: "Required value",
        why: "A Service with more than one port needs a name for each, and so does each container, volume and \
              variable.",
        fix: "Give each item a name of its own",
        command: None,
    },
];
