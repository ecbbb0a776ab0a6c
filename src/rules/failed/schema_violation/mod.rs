//! The server checks an object against its schema only when it is applied. A plan checks no more than the types.
//!
//! Source: the Kubernetes documentation of CRD validation, and `pkg/apis/*/validation` in kubernetes/kubernetes.

mod hidden;
mod refused;
mod too_large;
mod two_sources;
mod usual;
mod worded;

use crate::rules::prelude::*;
use crate::schema::validate::{Fault, Measure, Reach, Side, Source, Violation};
use crate::schema::{Node, builtin, nearest};

pub(crate) const RULE: Rule = Rule {
    on_change: Some(predict),
    on_error: Some(refused::check),
    causes: &Cause::list([
        worded::REFUSED_BY_PROVIDER,
        worded::SERVICE_TYPE,
        worded::DOCKER_CONFIG,
        worded::SUBJECT_GROUP,
        worded::KEY_OF_SECRET_TYPE,
        worded::STRATEGY_LEFTOVER,
        worded::REFUSED_ARGUMENT,
        worded::NO_SUCH_CONTAINER,
        worded::KEY_TWICE,
        worded::NODE_PORT_TWICE,
        worded::ITEM_IS_NO_MAP,
        worded::VERSION_STILL_STORED,
        worded::RULE_TOO_NEW,
        worded::ITEM_LACKS_KEY,
    ]),
    ..rule!("schema-violation", Scope::Kubernetes)
};

const MAX_LISTED_OPTIONS: usize = 20;
/// A message can quote a whole object, and a pattern can be as long.
const MAX_QUOTED_LENGTH: usize = 300;

fn predict(context: &Context, object: &Object) -> Vec<Finding> {
    let broken =
        object.validation.violations.iter().filter(|it| !it.is_unknown_field() && it.transition_rule().is_none());
    let suspected = [
        hidden::inherited_group(object),
        hidden::label_of_selector(object),
        hidden::leftover_rolling_update(object),
        hidden::leftover_partition(object),
        hidden::mounted_volume(context, object),
        two_sources::predict(object),
        too_large::for_annotation(object),
    ];
    broken
        .take(MAX_PER_RULE)
        .map(|violation| explain(object, violation))
        .chain(suspected.into_iter().flatten())
        .collect()
}

fn explain(object: &Object, violation: &Violation) -> Finding {
    let name = object.public_path(&violation.path);
    let field = if name.is_empty() { "it".into() } else { code(&name) };
    let demand = demand(violation.fault, violation.node);
    let summary = format!("The server will reject {RESOURCE}, because {field} {demand}.");
    let mut finding = Finding::about(object, Outcome::WillFail, summary);
    if object.is_destroyed() && !object.change.create_first {
        finding.detail("The old object is destroyed first, so nothing would be left.");
    }
    finding.link(match violation.source {
        Source::Builtin => format!("{field} breaks a rule of Kubernetes"),
        Source::Crd | Source::BundledCrd => format!("{field} breaks the CRD's `{}`", violation.fault.keyword()),
    });
    finding.link("the server rejects it");
    match violation.fault {
        Fault::Required => {
            finding.cite_copy(&violation.path.parent(), &violation.value, format!("{name} is not set"), &demand)
        }
        _ => {
            // For a field that is missing, the value is the map that lacks it.
            let may_be_holder = violation.value.is_map() && matches!(violation.fault, Fault::Server { .. });
            let stand_in =
                if may_be_holder { name.to_string() } else { format!("{name} = {}", hcl::brief(&violation.value)) };
            finding.cite_copy(&violation.path, &violation.value, stand_in, &demand);
        }
    }
    finding.blame([name]);
    give_basis(object, violation, &mut finding);
    advise(object, violation, &field, &demand, &mut finding);
    finding
}

fn give_basis(object: &Object, violation: &Violation, finding: &mut Finding) {
    let Violation { path, node, fault, source, .. } = violation;
    match (object.any_crd().filter(|_| *source != Source::Builtin), fault) {
        (Some(found), Fault::Rule(rule)) => finding.cite_rule(object, found.crd, rule, "the rule"),
        (Some(found), _) => finding.cite_crd(found.crd, fault.keyword(), node.keyword(fault.keyword()), "the rule"),
        (None, Fault::Server { reach: Reach::Everywhere, .. }) if !is_in_unchecked_pod(object, path) => {}
        (None, _) => {
            let releases = builtin::RELEASES;
            finding.unproven(format!("That goes by Kubernetes {releases}. A feature gate or a webhook can change it."));
            finding.check = Some(Check::dry_run());
        }
    }
    finding.rests_on_schema(object, *source, path);
    if violation.is_stored {
        finding.unproven("The server once accepted this value, so the cluster's CRD may be less strict than this one.");
        finding.check = Some(Check::crd_of(object));
    }
}

/// Older releases store a StatefulSet without checking its pod, which then cannot be created.
fn is_in_unchecked_pod(object: &Object, path: &Path) -> bool {
    object.may_be_kind("StatefulSet") && path.within("spec.template.spec").is_some()
}

fn advise(object: &Object, violation: &Violation, field: &str, demand: &str, finding: &mut Finding) {
    let Violation { path, value, node, fault, source, .. } = violation;
    let (rule, correct) = (node.keyword(fault.keyword()), format!("Correct {field}, which {demand}"));
    match fault {
        Fault::Enum => {
            let options: Vec<Guarded> = rule.items().iter().filter_map(Value::text).collect();
            let is_slip = value.text().is_some_and(|written| nearest(&written, options.iter().cloned()).is_some());
            if *source == Source::BundledCrd && !is_slip {
                finding.undecided("It resembles none of them, and may be a value of a newer release.");
            }
            let set = |option: &Guarded| advice::set_field(object, path, rule.items().iter().find(|it| it.is(option))?);
            offer_options(&options, value.text(), set, finding);
        }
        Fault::Required => required(object, field, finding),
        Fault::Bound { measure: Measure::Number, is_exclusive: false, .. } => {
            finding.fix("correct-value", correct, advice::set_field(object, path, rule));
        }
        Fault::Rule(_) => finding.fix("correct-value", format!("Change {field} so that the rule holds"), []),
        _ => finding.fix("correct-value", correct, []),
    }
}

/// Completes "The field …".
fn demand(fault: Fault, node: Node) -> String {
    let rule = node.keyword(fault.keyword());
    let text = rule.text().map(|text| text.to_string()).unwrap_or_default();
    match fault {
        Fault::Type if text.is_empty() => "must be a whole number or a string".into(),
        Fault::Type => format!("must be of type {}", code(text)),
        Fault::Enum => format!("must be one of {}", code(hcl::brief(rule))),
        Fault::Pattern => format!("must match {}", code(hcl::shorten(&text, MAX_QUOTED_LENGTH))),
        Fault::Format if text == "byte" => "must be base64".into(),
        Fault::Format => format!("must have the format {}", code(text)),
        Fault::MultipleOf => format!("must be a multiple of {text}"),
        Fault::Required => "is required".into(),
        Fault::Duplicate => "must not repeat an earlier item".into(),
        Fault::UnknownField => "is not in the schema".into(),
        Fault::Choice(keyword) => choice(keyword, rule),
        Fault::Rule(rule) if rule.entry.get("message").as_str().is_some() => "breaks a rule of the CRD".into(),
        Fault::Rule(rule) => {
            let source = rule.entry.get("rule").text().map(|text| text.to_string()).unwrap_or_default();
            format!("breaks the rule {}", code(hcl::shorten(source.trim(), MAX_QUOTED_LENGTH)))
        }
        Fault::Server { demand, .. } => demand.into(),
        Fault::Bound { measure, side, is_exclusive } => {
            let limit = match (side, is_exclusive) {
                (Side::Lower, false) => "at least",
                (Side::Lower, true) => "more than",
                (Side::Upper, false) => "at most",
                (Side::Upper, true) => "less than",
            };
            match measure {
                Measure::Number => format!("must be {limit} {text}"),
                Measure::Characters => format!("must have {limit} {text} characters"),
                Measure::Items => format!("must have {limit} {text} items"),
                Measure::Keys => format!("must have {limit} {text} keys"),
            }
        }
    }
}

/// Most choices are between fields, which their branches then require.
fn choice(keyword: &str, branches: &Value) -> String {
    let fields = advice::unique(branches.items().iter().flat_map(|branch| branch.get("required").strings()));
    match keyword {
        "oneOf" if !fields.is_empty() => format!("must have only one of {}", listed(fields)),
        "anyOf" if !fields.is_empty() => format!("must have one of {}", listed(fields)),
        _ => format!("does not fit the schema's `{keyword}`"),
    }
}

fn required(object: &Object, field: &str, finding: &mut Finding) {
    if object.is_update() && object.family != Family::Typed {
        finding
            .unproven("The server checks the merged object, so the update passes if another manager keeps the field.");
        finding.check = Some(Check::run(object.kubectl_get(&["--show-managed-fields"]), "to see who else owns it"));
    } else if object.family == Family::Kubectl {
        finding.unproven("If the object exists already, the provider only patches it, and that passes.");
    }
    finding.fix("correct-value", format!("Set {field}"), []);
}

fn offer_options(
    options: &[Guarded],
    written: Option<Guarded>,
    set: impl Fn(&Guarded) -> Option<Edit>,
    finding: &mut Finding,
) {
    let meant = written.and_then(|written| nearest(&written, options.iter().cloned()));
    let name = |option: &Guarded| if option.is_empty() { code("\"\"") } else { code(option) };
    let names: Vec<String> = options.iter().take(MAX_LISTED_OPTIONS).map(name).collect();
    finding.fix("allowed-value", format!("Use one of {}", names.join(", ")), meant.as_ref().and_then(set));
}
