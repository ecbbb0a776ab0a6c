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
    /// The only resources on which it is in vain, if it works on others.
    only_on: Option<Family>,
    /// The title of the fix.
    advice: &'static str,
}

const USUAL: TriedInVain = TriedInVain {
    against: &[],
    argument: "",
    value: "",
    why: "",
    only_on: None,
    advice: "Take it out, unless you need it for something else",
};

const TRIED_IN_VAIN: [TriedInVain; 7] = [
    TriedInVain {
        against: &["preserve-unknown-replace", "no-schema-replace"],
        argument: "force_conflicts",
        value: "true",
        why: "it settles who owns a field during apply, and has no say in a replacement",
        ..USUAL
    },
    TriedInVain {
        against: &["preserve-unknown-replace", "no-schema-replace"],
        argument: "computed_fields",
        value: "spec",
        why: "it covers what the cluster changes, and has no say in a replacement",
        ..USUAL
    },
    TriedInVain {
        against: &["immutable-field"],
        argument: "force_conflicts",
        value: "true",
        why: "it settles who owns a field, and does not get past validation",
        ..USUAL
    },
    TriedInVain {
        against: &["list-reorder"],
        argument: "force_conflicts",
        value: "true",
        why: "it settles who owns a field, and leaves the order as you wrote it",
        ..USUAL
    },
    TriedInVain {
        against: &["foreign-field"],
        argument: "ignore_changes",
        value: "manifest",
        why: "it acts on `manifest`, and the difference is in `object`",
        ..USUAL
    },
    TriedInVain {
        against: &["crd-not-installed"],
        argument: "depends_on",
        value: "",
        why: "it orders the apply, and the CRD is needed for the plan",
        only_on: Some(Family::Manifest),
        advice: "Take it out only if another state installs the CRD. In one state, it also orders the destroy",
    },
    TriedInVain {
        against: &["create-before-destroy"],
        argument: "create_before_destroy",
        value: "false",
        why: "a resource cannot refuse the setting that a dependent passes on",
        ..USUAL
    },
];

fn check(rule: &str, object: Option<&Object>, block: Option<&Block>) -> Vec<Finding> {
    let family = block.and_then(Block::address).map(|address| Family::of(&address.resource_type));
    let applies =
        |tried: &&TriedInVain| tried.against.contains(&rule) && (tried.only_on.is_none() || tried.only_on == family);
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
    finding.fix("remove", tried.advice, []);
    Some(finding)
}

fn adds(difference: &Difference, tried: &TriedInVain) -> bool {
    let is_at_argument = difference.path.keys().any(|key| key == tried.argument);
    let value = if is_at_argument { difference.after } else { difference.after.dig(tried.argument) };
    value.any(&|part| part.text().is_some_and(|text| text.contains(tried.value)))
}
