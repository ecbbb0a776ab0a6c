//! What whyplan did not check. Silence about a resource is only as good as this list is short.

use std::collections::{BTreeMap, BTreeSet};

use crate::diff::DeltaKind;
use crate::finding::{code, listed};
use crate::object::Object;
use crate::plan::{Action, Run};
use crate::provider::{Family, helm};
use crate::schema::builtin;
use crate::schema::validate::{Skipped, Source, Violation};
use crate::value::hcl;

/// Enough of a rule to find it in its CRD.
const MAX_RULE_LENGTH: usize = 80;

/// In the order in which they are told.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Topic {
    Untargeted,
    MissingCrd,
    BundledCrd,
    /// A bundled schema may only be older than the cluster's.
    FieldsNotBundled,
    CelRules,
    CostlyRules,
    Keyword(&'static str),
    HiddenValues,
    /// Only the sensitive `yaml_body` differs, and not its parsed copy.
    HiddenYaml,
    /// The server has copied each key to `data`, where no apply removes it.
    RemovedSecretKey,
    UnknownYaml,
    /// The update that adds an entry to `ignore_fields` still sends that field.
    NewlyIgnored,
    GrowingClaim,
    /// The provider leaves out `storage_class_name = ""`, so the claim gets the default class.
    ClassOfNamedVolume,
    BuiltinRules,
    /// Those that compare a new value with one that a text plan hides.
    RulesOnHiddenValues,
    Chart,
    /// A text plan hides an unchanged `set_wo_revision`.
    WriteOnlyValues,
    /// With `upgrade_install`, a create can be an upgrade.
    ExistingRelease,
    OtherProvider,
    /// That of a fragment without a header.
    UnnamedProvider,
    Admission,
}

/// Each topic once, with the names of what it concerns.
#[derive(Default)]
pub(super) struct Unchecked(BTreeMap<Topic, BTreeSet<String>>);

impl Unchecked {
    /// `is_called_fine` if the report has nothing against the object.
    pub fn add(&mut self, object: &Object, is_called_fine: bool) {
        if !object.change.writes() {
            return;
        }
        if let Some(found) = &object.crd {
            object.validation.skipped.iter().for_each(|skipped| self.note_skipped(*skipped, &found.crd.kind));
        }
        if !is_called_fine {
            return;
        }
        let identity = &object.identity;
        let name = identity.kind.as_ref().map_or_else(|| object.address().text, ToString::to_string);
        if object.family == Family::Kubectl
            && object.is_update()
            && object.differences.all.iter().any(|it| it.path.is("yaml_body"))
        {
            self.note(Topic::HiddenYaml, &name);
            if identity.is_kind("Secret") && !object.desired.get("stringData").is_absent() {
                self.0.entry(Topic::RemovedSecretKey).or_default();
            }
        }
        if object.family == Family::Kubectl && object.is_update() && object.desired.is_unknown() {
            self.note(Topic::UnknownYaml, &name);
        }
        if object.family == Family::Kubectl && ignores_more(object) {
            self.note(Topic::NewlyIgnored, &name);
        }
        if object.family == Family::Helm && may_drop_write_only_values(object) {
            self.note(Topic::WriteOnlyValues, &name);
        }
        if object.change.action == Action::Create && object.is_on("upgrade_install") == Some(true) {
            self.note(Topic::ExistingRelease, &name);
        }
        if let Some(topic) = topic_of_claim(object) {
            self.0.entry(topic).or_default();
        }
        let is_not_bundled = |it: &&Violation| it.source == Source::BundledCrd && it.is_unknown_field();
        for violation in object.validation.violations.iter().filter(is_not_bundled) {
            self.note(Topic::FieldsNotBundled, &violation.path.to_string());
        }
        let is_builtin = identity.api_version.as_deref().is_some_and(builtin::is_builtin_api);
        let has_own_schema = object.schema().is_some() && object.crd.as_ref().is_some_and(|it| it.rivals.is_empty());
        match object.family {
            Family::Other => {
                let provider = object.change.resource_type.split('_').next().unwrap_or_default();
                match provider {
                    // Terraform's own resource calls no service.
                    "terraform" => {}
                    "" => self.note(Topic::UnnamedProvider, provider),
                    _ => self.note(Topic::OtherProvider, provider),
                }
                return;
            }
            Family::Helm => self.note(Topic::Chart, &name),
            Family::Typed if hides_spec(object) => self.note(Topic::RulesOnHiddenValues, &name),
            _ if object.family == Family::Typed || is_builtin => self.note(Topic::BuiltinRules, &name),
            _ if let Some(found) = &object.bundled => self.note(Topic::BundledCrd, &found.crd.kind),
            _ if object.builtin_kind().is_some() => self.note(Topic::BuiltinRules, &name),
            _ if !has_own_schema => self.note(Topic::MissingCrd, &name),
            _ => {}
        }
        self.0.entry(Topic::Admission).or_default();
    }

    pub fn add_run(&mut self, run: &Run) {
        if run.is_targeted() {
            self.0.entry(Topic::Untargeted).or_default();
        }
    }

    fn note_skipped(&mut self, skipped: Skipped, kind: &str) {
        match skipped {
            Skipped::CelRule => self.note(Topic::CelRules, kind),
            Skipped::CostlyRule(rule) => self.note(Topic::CostlyRules, &hcl::shorten(rule.trim(), MAX_RULE_LENGTH)),
            Skipped::Keyword(keyword) => self.note(Topic::Keyword(keyword), kind),
            Skipped::HiddenValue => self.note(Topic::HiddenValues, kind),
        }
    }

    fn note(&mut self, topic: Topic, name: &str) {
        self.0.entry(topic).or_default().insert(name.to_owned());
    }

    /// Each completes "Not checked: …".
    pub fn phrases(&self) -> Vec<String> {
        let phrase = |(topic, names): (&Topic, &BTreeSet<String>)| {
            let names = listed(names);
            match topic {
                Topic::Untargeted => "all that `-target` or `-exclude` leaves out of the plan".into(),
                Topic::UnknownYaml => {
                    format!("the new YAML of {names}, which is unknown, and can still force a replacement")
                }
                Topic::NewlyIgnored => {
                    format!(
                        "the live value of what {names} now ignores, which this update still sets back to your YAML"
                    )
                }
                Topic::MissingCrd => format!("the schema of {names}, for lack of a CRD"),
                Topic::BundledCrd => format!("the limits and CEL rules of {names}, which a bundled schema lacks"),
                Topic::FieldsNotBundled => format!(
                    "whether the cluster's CRD has {names} (the bundled one does not, and the server drops or refuses \
                     such a field)"
                ),
                Topic::CelRules => format!("some CEL rules of {names}"),
                Topic::CostlyRules => format!("the CEL rule {names}, which takes too long on this object"),
                Topic::Keyword(keyword) => format!("{} in the schema of {names}", code(keyword)),
                Topic::HiddenValues => format!("the hidden and unknown values of {names}"),
                Topic::HiddenYaml => format!(
                    "the hidden edit of {names} (of secret data, comments or layout, or of a second YAML document, which \
                     the provider ignores)"
                ),
                Topic::RemovedSecretKey => {
                    "whether that takes a key out of `stringData`, which would stay in the Secret all the same".into()
                }
                Topic::GrowingClaim => {
                    "whether the claim may grow, which takes `allowVolumeExpansion` in its storage class".into()
                }
                Topic::ClassOfNamedVolume => {
                    "whether the named volume has the default storage class, which a claim gets even with \
                     `storage_class_name = \"\"`, and which must match"
                        .into()
                }
                Topic::BuiltinRules => format!("some of the server's own rules for {names}"),
                Topic::RulesOnHiddenValues => {
                    format!("some of the server's own rules for {names}, and any on values that a text plan hides")
                }
                Topic::Chart => format!("what the chart of {names} renders"),
                Topic::WriteOnlyValues => {
                    format!("whether {names} has a `set_wo`, which an upgrade drops unless its revision rises")
                }
                Topic::ExistingRelease => {
                    format!("whether the release of {names} exists, whose values `upgrade_install` would replace")
                }
                Topic::OtherProvider => format!("whether {names} will accept the changes"),
                Topic::UnnamedProvider => "whether the provider will accept the changes".into(),
                Topic::Admission => "webhooks, quota and permissions, which only the cluster can tell".into(),
            }
        };
        self.0.iter().map(phrase).collect()
    }
}

fn topic_of_claim(object: &Object) -> Option<Topic> {
    if !object.may_be_kind("PersistentVolumeClaim") {
        return None;
    }
    if object.is_update() {
        let grows = object.differences.intended().any(|it| it.path.is("spec.resources.requests.storage"));
        return grows.then_some(Topic::GrowingClaim);
    }
    let names_volume = object.desired.dig("spec.volume_name").text().is_some();
    (names_volume && object.desired.dig("spec.storage_class_name").is_unknown()).then_some(Topic::ClassOfNamedVolume)
}

fn hides_spec(object: &Object) -> bool {
    object.desired.get("spec").any(&|value| value.hidden > 0)
}

fn may_drop_write_only_values(object: &Object) -> bool {
    let is_hidden = object.desired.get("set_wo_revision").is_not_shown() && object.block.is_none();
    object.is_update() && is_hidden && helm::stores_no_values(object.change)
}

fn ignores_more(object: &Object) -> bool {
    let mut changes = object.differences.in_arguments();
    changes.any(|it| it.path.first_key() == Some("ignore_fields") && it.kind == DeltaKind::Added)
}
