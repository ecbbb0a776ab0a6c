//! Points out a popular non-fix that the user has already tried, so that it can come out again.
//!
//! Source: the dead ends of the other rules, each of which the lab has tried.

use crate::rules::prelude::*;

pub(crate) const RULE: Rule = Rule { on_finding: Some(check), ..rule!("redundant-workaround", Scope::Any) };

struct TriedInVain {
    /// The ids of the rules whose problem people try it against.
    against: &'static [&'static str],
    argument: &'static str,
    /// A part of the value that they give it.
    value: &'static str,
    why: &'static str,
}

const TRIED_IN_VAIN: [TriedInVain; 7] = [
    TriedInVain {
        against: &["preserve-unknown-replace", "no-schema-replace"],
        argument: "force_conflicts",
        value: "true",
        why: "it settles who owns a field during apply, and has no say in a replacement",
    },
    TriedInVain {
        against: &["preserve-unknown-replace", "no-schema-replace"],
        argument: "computed_fields",
        value: "spec",
        why: "it covers what the cluster changes, and has no say in a replacement",
    },
    TriedInVain {
        against: &["immutable-field"],
        argument: "force_conflicts",
        value: "true",
        why: "it settles who owns a field, and does not get past validation",
    },
    TriedInVain {
        against: &["list-reorder"],
        argument: "force_conflicts",
        value: "true",
        why: "it settles who owns a field, and leaves the order as you wrote it",
    },
    TriedInVain {
        against: &["foreign-field"],
        argument: "ignore_changes",
        value: "manifest",
        why: "it acts on `manifest`, and the difference is in `object`",
    },
    TriedInVain {
        against: &["crd-not-installed"],
        argument: "depends_on",
        value: "",
        why: "it orders the apply, and the CRD is needed for the plan",
    },
    TriedInVain {
        against: &["create-before-destroy"],
        argument: "create_before_destroy",
        value: "false",
        why: "a resource cannot refuse the setting that a dependent passes on",
    },
];

fn check(rule: &str, object: Option<&Object>, block: Option<&Block>) -> Vec<Finding> {
    // Only `kubernetes_manifest` needs its CRD for the plan. For the others `depends_on` is the cure.
    let is_manifest =
        block.and_then(Block::address).is_some_and(|it| Family::of(&it.resource_type) == Family::Manifest);
    let applies =
        |tried: &&TriedInVain| tried.against.contains(&rule) && (tried.argument != "depends_on" || is_manifest);
    TRIED_IN_VAIN.iter().filter(applies).filter_map(|tried| explain(tried, object, block)).collect()
}

fn explain(tried: &TriedInVain, object: Option<&Object>, block: Option<&Block>) -> Option<Finding> {
    let summary = format!("Your `{}` does nothing against this problem: {}.", tried.argument, tried.why);
    let mut finding = Finding::new(Outcome::Fine, summary);
    match block.and_then(|block| block.entries(tried.argument).find(|(_, value)| value.contains(tried.value))) {
        Some((setting, _)) => finding.cite_setting(setting, "no effect here"),
        // A plan is evidence only when it adds the argument: one that was there before may serve another purpose.
        None => {
            finding.cite_differences([object?.differences.in_arguments().find(|it| adds(it, tried))?], "no effect here")
        }
    }
    let title = match tried.argument {
        "depends_on" => "Take it out only if another state installs the CRD. In one state, it also orders the destroy",
        _ => "Take it out, unless you need it for something else",
    };
    finding.fix("remove", title, []);
    Some(finding)
}

fn adds(difference: &Difference, tried: &TriedInVain) -> bool {
    let is_at_argument = difference.path.keys().any(|key| key == tried.argument);
    let value = if is_at_argument { difference.after } else { difference.after.dig(tried.argument) };
    value.any(&|part| part.text().is_some_and(|text| text.contains(tried.value)))
}
