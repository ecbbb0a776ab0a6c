//! Why does it never settle?

pub(super) mod computed_fields_misuse;
pub(super) mod controller_metadata;
pub(super) mod drift_note;
pub(super) mod dynamic_field_update;
pub(super) mod explicit_null;
pub(super) mod foreign_field;
pub(super) mod helm_drops_values;
pub(super) mod helm_keeps_values;
pub(super) mod helm_metadata_noise;
pub(super) mod helm_release_failed;
pub(super) mod ignore_changes_misuse;
pub(super) mod ignore_fields_ineffective;
pub(super) mod just_imported;
pub(super) mod kubectl_drift;
pub(super) mod list_reorder;
pub(super) mod recurring_diff;
pub(super) mod redundant_workaround;
pub(super) mod shared_object;
pub(super) mod undoes_live_change;
pub(super) mod unexpected_update;
pub(super) mod update_never_sent;
pub(super) mod wrong_unit;
