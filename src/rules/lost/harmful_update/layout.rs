//! Some values have a chart make other workloads, whose names and claims differ from the old ones.
//!
//! Source: the templates of Bitnami's database charts, and of the Prometheus community's.

use super::release::{drops_omissions, is_newly_enabled, offer_to_keep_claim, shows_old_inputs};
use super::{chart, warning};
use crate::rules::prelude::*;
use crate::rules::release_values::{Inputs, LAYOUT_SWITCHES, edit_of, old_value, was_in_use};

const ARCHITECTURES: [&str; 3] = ["standalone", "replication", "replicaset"];
/// These charts name their first server alike in each architecture.
const KEEPING_PRIMARY: [&str; 2] = ["redis", "valkey"];

/// Whether the value `name` of `LAYOUT_SWITCHES` gets another setting. Those that are switches are off by default.
fn switches_layout(object: &Object, old: &Inputs, new: &Inputs, name: &str) -> bool {
    let is_choice = |text: &Guarded| *text == *"true" || ARCHITECTURES.contains(&&**text);
    match (old_value(object, old, name).text(), new.value_of(name).map(Value::text)) {
        (Some(was), Some(Some(now))) => was != now && (is_choice(&was) || is_choice(&now)),
        (None, Some(Some(now))) => is_choice(&now) && shows_old_inputs(object),
        (Some(was), None) => is_choice(&was) && drops_omissions(object),
        _ => false,
    }
}

pub(super) fn check(object: &Object, old: &Inputs, new: &Inputs) -> Option<Finding> {
    let keeps_primary = |name: &str| {
        let chart = name.strip_suffix(".architecture").or(object.stored.dig("metadata.chart").as_str());
        name.ends_with("architecture") && chart.is_some_and(|chart| KEEPING_PRIMARY.contains(&chart))
    };
    let is_switched = |name: &String| {
        let switch = name.trim_end_matches(".enabled");
        let has_run_before = was_in_use(object, old, switch) && !is_newly_enabled(object, old, new, switch);
        has_run_before && switches_layout(object, old, new, name) && !keeps_primary(name)
    };
    let name = [new, old].into_iter().flat_map(|inputs| inputs.names_ending_in(&LAYOUT_SWITCHES)).find(is_switched)?;
    let summary = format!(
        "With another {}, the chart of {RESOURCE} makes other workloads. Helm deletes the old ones and any claim that \
         it made, and the new ones start with empty volumes.",
        code(&name)
    );
    let mut finding = warning(object, edit_of(object, &name)?, summary);
    finding.undecided(
        "That is how common charts use this value. It does no harm if the old and the new setting come to the same.",
    );
    chart::offer_to_compare(&mut finding);
    offer_to_keep_claim(object, &mut finding);
    Some(finding)
}
