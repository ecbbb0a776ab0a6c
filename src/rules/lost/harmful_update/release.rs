//! Helm deletes what the last revision had and the new one lacks. Nearly all charts give some values the same meaning.
//!
//! Source: `Update` in `pkg/kube/client.go` of helm/helm.

use super::{chart, layout, warning};
use crate::rules::prelude::*;
use crate::rules::release_values::{
    CLAIM_SWITCHES, CRD_SWITCHES, GIVEN_CLAIMS, Inputs, NAME_OVERRIDES, edit_of, old_value, switches_above, was_in_use,
};
use crate::rules::rendered;

pub(super) fn check(object: &Object) -> Vec<Finding> {
    if object.family != Family::Helm {
        return Vec::new();
    }
    let mut findings = chart::dropped_objects(object);
    if !findings.is_empty() {
        return findings;
    }
    if let Some([old, new]) = Inputs::before_and_after(object) {
        // What the plan shows of the chart's objects beats a guess that some of them go.
        if rendered::differences(object).next().is_none() {
            let guesses = [
                dropped_crds,
                dropped_claim,
                claim_given_instead,
                claim_no_longer_given,
                other_kind_of_storage,
                layout::check,
            ];
            findings.extend(guesses.into_iter().filter_map(|find| find(object, &old, &new)));
        }
        findings.extend(renamed_by_chart(object, &old, &new));
    }
    findings.extend(chart::other_chart(object));
    findings
}

/// Whether a value that the old inputs lack was really not set.
pub(super) fn shows_old_inputs(object: &Object) -> bool {
    Inputs::shown(object.stored).is_some() || object.stored.dig("metadata.values").content().is_map()
}

/// Whether this edit sets `enabled` for a component that holds the value.
pub(super) fn is_newly_enabled(object: &Object, old: &Inputs, new: &Inputs, name: &str) -> bool {
    let is_on_now = |switch: &str| new.value_of(switch).is_some_and(|value| value.is("true"));
    switches_above(name).any(|switch| is_on_now(&switch) && !old_value(object, old, &switch).is("true"))
}

/// Whether a value that the new inputs lack is really taken away from the release.
pub(super) fn drops_omissions(object: &Object) -> bool {
    let has_inputs = Inputs::shown(object.desired).is_some_and(|it| !it.is_empty());
    let starts_afresh =
        has_inputs && object.is_on("reuse_values") != Some(true) || object.is_on("reset_values") == Some(true);
    starts_afresh && !object.change.cut
}

/// A value that was on and is now off, where one of the two may be the chart's default.
struct Switch {
    name: String,
    turn: Turn,
}

#[derive(PartialEq)]
enum Turn {
    Off,
    ToDefault,
    FromDefault,
}

impl Switch {
    fn turned_off(object: &Object, old: &Inputs, new: &Inputs, endings: &[&str]) -> Option<Self> {
        // A chart's upgrade can give the switch another name.
        let has_successor = new.names_ending_in(endings).iter().any(|name| old.value_of(name).is_none());
        let was_left_to_chart = old.names_ending_in(endings).is_empty() && shows_old_inputs(object);
        let drops_omissions = drops_omissions(object);
        let names = [old, new].into_iter().flat_map(|inputs| inputs.names_ending_in(endings));
        names.filter(|name| was_in_use(object, old, name)).find_map(|name| {
            let was = old_value(object, old, &name);
            let turn = match new.value_of(&name).map(|now| now.is("false")) {
                Some(true) if was.is("true") => Turn::Off,
                Some(true) if was.text().is_none() && was_left_to_chart => Turn::FromDefault,
                None if was.is("true") && drops_omissions && !has_successor => Turn::ToDefault,
                _ => return None,
            };
            Some(Self { name, turn })
        })
    }

    /// `effect` completes "With NAME off, …".
    fn warn(&self, object: &Object, effect: &str) -> Option<Finding> {
        let name = code(&self.name);
        let condition = match self.turn {
            Turn::Off => format!("With {name} off"),
            Turn::ToDefault => format!("If {name} is off by default"),
            Turn::FromDefault => format!("If {name} was on by default"),
        };
        let mut finding = warning(object, edit_of(object, &self.name)?, format!("{condition}, {effect}."));
        if self.turn != Turn::Off {
            finding.undecided(match self.turn {
                Turn::ToDefault => "You no longer set it, so the chart's default decides.",
                _ => "You did not set it before, so the chart's default decided.",
            });
            finding.check = Some(Check::run(["helm", "show", "values", "CHART"], "to see that default"));
        }
        Some(finding)
    }
}

fn dropped_crds(object: &Object, old: &Inputs, new: &Inputs) -> Option<Finding> {
    // With these values, charts have given each CRD the annotation that keeps it.
    let are_kept = ["crds.keep", "keepCRDs"].iter().any(|name| old_value(object, old, name).is("true"));
    if are_kept || CRD_SWITCHES.iter().any(|name| new.value_of(name).is_some_and(|value| value.is("true"))) {
        return None;
    }
    let effect = format!("Helm deletes the CRDs of {RESOURCE}, and with them every object of those kinds");
    let mut finding = Switch::turned_off(object, old, new, &CRD_SWITCHES)?.warn(object, &effect)?;
    finding.unproven("They stay if another value turns them on, or if they have `helm.sh/resource-policy: keep`.");
    let annotate = chart::annotate_to_keep("CustomResourceDefinition", "CRD", None);
    finding.fix("keep-crds", "Before you apply, annotate each of them in the cluster", [annotate]);
    Some(finding)
}

fn dropped_claim(object: &Object, old: &Inputs, new: &Inputs) -> Option<Finding> {
    let effect = format!("Helm deletes the volume claim of {RESOURCE}, and most often the data with it");
    let switch = Switch::turned_off(object, old, new, &CLAIM_SWITCHES)?;
    // Helm does not own a claim that the chart only mounts.
    let given_claim = old_value(object, old, &format!("{}existingClaim", switch.name.strip_suffix("enabled")?));
    let mut finding = switch.warn(object, &effect).filter(|_| given_claim.as_str().is_none_or(str::is_empty))?;
    finding.unproven("That is how charts use this value. For a StatefulSet, the server refuses the upgrade instead.");
    offer_to_keep_claim(object, &mut finding);
    Some(finding)
}

pub(super) fn offer_to_keep_claim(object: &Object, finding: &mut Finding) {
    let title = "Before you apply, annotate the claim in the cluster. To add that through the values comes too late";
    let annotate = chart::annotate_to_keep("PersistentVolumeClaim", "CLAIM", object.identity.namespace.to_write());
    finding.fix("keep-claim", title, [annotate]);
}

/// The name of a value that is new where the chart may have made a claim, with what it was before.
fn new_in_persistence<'v>(
    object: &Object<'v>,
    old: &'v Inputs,
    new: &Inputs,
    endings: &[&str],
) -> Option<(String, &'v Value)> {
    new.names_ending_in(endings).into_iter().find_map(|name| {
        let (was, now) = (old_value(object, old, &name), new.value_of(&name)?.text()?);
        let had_claim = was_in_use(object, old, &name);
        (!now.is_empty() && !was.is(&now) && had_claim && shows_old_inputs(object)).then_some((name, was))
    })
}

/// A chart that is given a claim makes none, even if that is the one which it made.
fn claim_given_instead(object: &Object, old: &Inputs, new: &Inputs) -> Option<Finding> {
    let (name, _) = new_in_persistence(object, old, new, &GIVEN_CLAIMS)
        .filter(|(_, was)| was.text().is_none_or(|it| it.is_empty()))?;
    let summary = format!(
        "With {}, the chart of {RESOURCE} no longer makes a claim. Helm deletes the one that it made, even if you name \
         that very one.",
        code(&name)
    );
    let mut finding = warning(object, edit_of(object, &name)?, summary);
    finding.unproven("That is how charts use this value. It does no harm if the chart had made no claim.");
    if is_newly_enabled(object, old, new, &name) {
        finding.undecided("You only now turn it on, so it made one only if that was its default.");
    }
    offer_to_keep_claim(object, &mut finding);
    Some(finding)
}

/// Charts choose with this between a claim of their own and those of a StatefulSet.
fn other_kind_of_storage(object: &Object, old: &Inputs, new: &Inputs) -> Option<Finding> {
    let (name, was) = new_in_persistence(object, old, new, &["persistence.type"])?;
    if was.text().is_some_and(|kind| kind != *"pvc") || new.value_of(&name)?.is("pvc") {
        return None;
    }
    let summary =
        format!("With another {}, Helm deletes the claim of {RESOURCE}, and its volume starts empty.", code(&name));
    let mut finding = warning(object, edit_of(object, &name)?, summary);
    finding.undecided("That is how some charts use this value, such as Grafana's.");
    offer_to_keep_claim(object, &mut finding);
    Some(finding)
}

/// The claim stays, and the application no longer mounts it.
fn claim_no_longer_given(object: &Object, old: &Inputs, new: &Inputs) -> Option<Finding> {
    let is_taken_away = |name: &String| {
        let is_gone = new.value_of(name).map_or_else(|| drops_omissions(object), |now| now.is(""));
        is_gone
            && old_value(object, old, name).text().is_some_and(|was| !was.is_empty())
            && was_in_use(object, old, name)
    };
    let name = old.names_ending_in(&GIVEN_CLAIMS).into_iter().find(is_taken_away)?;
    let summary = format!("Without {}, the application of {RESOURCE} starts on an empty volume.", code(&name));
    let mut finding = warning(object, edit_of(object, &name)?, summary);
    finding.undecided("That is how charts use this value. It does no harm if the value only has another name now.");
    chart::offer_to_compare(&mut finding);
    Some(finding)
}

fn renamed_by_chart(object: &Object, old: &Inputs, new: &Inputs) -> Option<Finding> {
    let is_default = |name: &str, text: &Guarded| {
        text.is_empty() || name == "namespaceOverride" && object.identity.namespace.name() == Some(text)
    };
    let given = |inputs: &Inputs, name: &str| inputs.value_of(name)?.text().filter(|text| !is_default(name, text));
    let is_shown =
        |name: &str| new.value_of(name).map_or_else(|| drops_omissions(object), |value| !value.is_not_shown());
    let name = NAME_OVERRIDES.iter().find(|name| given(old, name) != given(new, name) && is_shown(name))?;
    let summary = format!(
        "With another {}, the chart of {RESOURCE} makes its objects anew. Helm deletes the old ones, and volumes \
         start empty.",
        code(name)
    );
    let mut finding = warning(object, edit_of(object, name)?, summary);
    finding.unproven("That is how charts use this value. It does no harm if the names come out the same.");
    chart::offer_to_compare(&mut finding);
    Some(finding)
}
