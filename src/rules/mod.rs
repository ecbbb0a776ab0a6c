//! The rules, one file each, and the table that lists them. No rule imports another.

/// A rule with its id, its page from `docs/rules` and the providers that it is for, and no checks yet.
macro_rules! rule {
    ($id:literal, $scope:expr) => {
        $crate::rules::Rule {
            id: $id,
            page: match cfg!(feature = "worker") {
                true => "",
                false => include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/rules/", $id, ".md")),
            },
            scope: $scope,
            on_replacement: None,
            on_change: None,
            on_rest: None,
            on_drift: None,
            on_run: None,
            on_error: None,
            causes: &[],
            on_block: None,
            on_finding: None,
        }
    };
}

mod advice;
mod aftermath;
mod blocks;
mod cause;
mod cautions;
mod check_run;
mod connection;
mod context;
mod diagnose;
mod failed;
mod fetched_module;
mod generated;
mod incident;
mod lost;
mod merge;
mod mocked_inputs;
mod moves;
mod other_holder;
mod recurrence;
mod release_values;
mod renamed_modules;
mod rendered;
mod replaced;
mod served;
mod shared;
mod shifts;
mod suspects;
mod template;
mod too_late;
mod under_test;
mod unexpected_name;
mod unknowns;
mod unseen;
mod unsettled;
mod vanished;
mod writers;

pub(crate) use check_run::{Conclusions, check_all};
pub(crate) use context::{Background, Context};
pub(crate) use diagnose::is_known_error;

use crate::failure::Concern;
use crate::finding::Finding;
use crate::object::Object;
use crate::plan::{Block, Change};
use crate::provider::Family;
use cause::Cause;
use incident::Incident;

/// What nearly every rule needs.
mod prelude {
    pub(super) use super::cause::{Advice, Cause};
    pub(super) use super::check_run::MAX_PER_RULE;
    pub(super) use super::template::Recipe;
    pub(super) use super::{Context, Incident, Rule, Scope, advice};
    pub(super) use crate::diff::{DeltaKind, Difference, Origin};
    pub(super) use crate::failure::{Speaker, Statement};
    pub(super) use crate::finding::{Check, Edit, Finding, Outcome, RESOURCE, code, listed};
    pub(super) use crate::object::{ListArgument, Object};
    pub(super) use crate::plan::{Action, Address, Block, Reason};
    pub(super) use crate::provider::Family;
    pub(super) use crate::value::{Guarded, Path, Step, Value, Version, hcl};
}

/// Sees the id of a rule that fired on a resource, with that resource's change and pasted HCL.
type FindingCheck = fn(&str, Option<&Object>, Option<&Block>) -> Vec<Finding>;

type RestCheck = for<'a> fn(&Context<'a>, &Object<'a>, &[&Finding]) -> Vec<Finding>;

pub(crate) struct Rule {
    pub id: &'static str,
    /// Empty in the worker, which shows none.
    page: &'static str,
    scope: Scope,
    /// Of the rules that explain a replacement, the first in the table wins.
    on_replacement: Option<fn(&Context, &Object) -> Option<Finding>>,
    on_change: Option<fn(&Context, &Object) -> Vec<Finding>>,
    /// Comes after all `on_change`, and sees what they found.
    on_rest: Option<RestCheck>,
    /// Sees a text plan's note on what changed outside of Terraform, if nothing is planned.
    on_drift: Option<fn(&Context, &Change) -> Finding>,
    /// For what is about no resource.
    on_run: Option<fn(&Context) -> Option<Finding>>,
    /// Every rule sees every error or warning that no simple cause fits, so their conditions must not overlap.
    on_error: Option<fn(&Context, &Incident) -> Vec<Finding>>,
    causes: &'static [Cause],
    on_block: Option<fn(&Context, &Block) -> Vec<Finding>>,
    on_finding: Option<FindingCheck>,
}

/// The providers that a rule or a cause is for.
#[derive(Clone, Copy)]
enum Scope {
    /// It is about Terraform itself.
    Any,
    /// The providers for Kubernetes, and the API server's own errors whoever passes them on.
    Kubernetes,
    Only(&'static [Family]),
}

impl Scope {
    const MANIFEST: Self = Self::Only(&[Family::Manifest]);
    const TYPED: Self = Self::Only(&[Family::Typed]);
    const KUBECTL: Self = Self::Only(&[Family::Kubectl]);
    const HELM: Self = Self::Only(&[Family::Helm]);

    fn covers(self, family: Family) -> bool {
        match self {
            Self::Any => true,
            Self::Kubernetes => family != Family::Other,
            Self::Only(families) => families.contains(&family),
        }
    }

    fn only_family(self) -> Option<Family> {
        match self {
            Self::Only([family]) => Some(*family),
            _ => None,
        }
    }

    fn covers_incident(self, incident: &Incident) -> bool {
        match (self, incident.family) {
            (Self::Any, _) => true,
            (Self::Only(_), Some(family)) => self.covers(family),
            (Self::Kubernetes | Self::Only(_), _) => incident.concern == Concern::Kubernetes,
        }
    }
}

/// Each rule's id and page. A module that only shows them then holds none of the rules' code.
pub(crate) static PAGES: [(&str, &str); RULES.len()] = {
    let mut pages = [("", ""); RULES.len()];
    let mut index = 0;
    while index < pages.len() {
        pages[index] = (RULES[index].id, RULES[index].page);
        index += 1;
    }
    pages
};

/// In the order of cause and effect, which is the order in which a resource's story is told.
pub(crate) static RULES: &[&Rule] = &[
    &replaced::tainted::RULE,
    &replaced::requested_replace::RULE,
    &replaced::no_schema_replace::RULE,
    &replaced::unknown_forces_replace::RULE,
    &replaced::identity_change::RULE,
    &replaced::preserve_unknown_replace::RULE,
    &replaced::import_replace::RULE,
    &replaced::forced_attribute::RULE,
    &replaced::unexplained_replace::RULE,
    &lost::address_change::RULE,
    &lost::create_before_destroy::RULE,
    &lost::cascading_delete::RULE,
    &lost::planned_destroy::RULE,
    &lost::prevent_destroy::RULE,
    &lost::harmful_update::RULE,
    &lost::write_only_value::RULE,
    &unsettled::shared_object::RULE,
    &unsettled::list_reorder::RULE,
    &unsettled::controller_metadata::RULE,
    &unsettled::computed_fields_misuse::RULE,
    &unsettled::foreign_field::RULE,
    &unsettled::explicit_null::RULE,
    &unsettled::wrong_unit::RULE,
    &unsettled::kubectl_drift::RULE,
    &unsettled::update_never_sent::RULE,
    &unsettled::helm_release_failed::RULE,
    &unsettled::helm_drops_values::RULE,
    &unsettled::helm_metadata_noise::RULE,
    &unsettled::helm_keeps_values::RULE,
    &unsettled::ignore_fields_ineffective::RULE,
    &unsettled::ignore_changes_misuse::RULE,
    &unsettled::redundant_workaround::RULE,
    &unsettled::just_imported::RULE,
    &unsettled::dynamic_field_update::RULE,
    &unsettled::recurring_diff::RULE,
    &unsettled::undoes_live_change::RULE,
    &unsettled::unexpected_update::RULE,
    &unsettled::drift_note::RULE,
    &failed::state_locked::RULE,
    &failed::provider_setup::RULE,
    &failed::provider_version::RULE,
    &failed::versioned_type::RULE,
    &failed::invalid_configuration::RULE,
    &failed::unknown_until_apply::RULE,
    &failed::chart_not_fetched::RULE,
    &failed::chart_not_rendered::RULE,
    &failed::malformed_manifest::RULE,
    &failed::webhook_refused::RULE,
    &failed::field_manager_conflict::RULE,
    &failed::stale_state_field::RULE,
    &failed::unknown_field::RULE,
    &failed::forbidden_key::RULE,
    &failed::immutable_field::RULE,
    &failed::schema_violation::RULE,
    &failed::inconsistent_final_plan::RULE,
    &failed::shape_mismatch::RULE,
    &failed::server_rewrite::RULE,
    &failed::version_not_served::RULE,
    &failed::crd_upgrade::RULE,
    &failed::crd_not_installed::RULE,
    &failed::already_exists::RULE,
    &failed::missing_object::RULE,
    &failed::quota_exceeded::RULE,
    &failed::access_denied::RULE,
    &failed::no_cluster_connection::RULE,
    &failed::server_busy::RULE,
    &failed::release_busy::RULE,
    &failed::stuck_deleting::RULE,
    &failed::wait_timeout::RULE,
    &failed::provider_defect::RULE,
    &failed::cluster_tool_failed::RULE,
    &failed::service_failed::RULE,
    &failed::unrecognised_error::RULE,
];
