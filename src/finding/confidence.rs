//! How sure a finding is. No rule sets that: it follows from the evidence, and the weakest part decides.
//!
//! A rule can only add a doubt, and each doubt is told to the user.

use serde::{Deserialize, Serialize};

use super::{Citation, Finding, Fix, code, listed};
use crate::object::Object;
use crate::provider::Family;
use crate::schema::builtin;
use crate::schema::validate::Source;
use crate::value::Path;

/// A longer list of candidates is no answer.
const MAX_CAUSES: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Confidence {
    Possible,
    Likely,
    Certain,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Doubt {
    /// A message was recognised by its wording, and nothing else in the paste bears it out.
    WordingAlone,
    CutMessage,
    /// Other providers print the same words, and nothing shows which one spoke.
    UnknownProvider,
    /// The message names no resource, so it was joined to the only change that fits.
    GuessedResource,
    CutDiff,
    LostColumns,
    RepairedYaml,
    /// The plan hides the kind. Holds the kinds that its fields fit.
    GuessedKind(Vec<String>),
    /// The plan hides the kind, and the fields fit other kinds as well as the CRD that was used.
    RivalKinds(Vec<String>),
    CrdDiffers,
    /// Holds the name of the CRD.
    BundledCrd(String),
    /// One message has several causes, likeliest first.
    SeveralCauses(Vec<String>),
    /// One step of the reasoning is usually true, and the paste does not show it. Holds the sentence that says so.
    Unproven(String),
    /// Another explanation fits the paste just as well. Holds the sentence that says so.
    Undecided(String),
}

/// What would settle a doubt.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Check {
    /// The JSON plan, which names what forces a replacement and hides nothing.
    JsonPlan,
    /// A command, and the words that complete "Run COMMAND …".
    Run(Vec<String>, String),
}

impl Check {
    pub fn run(command: impl IntoIterator<Item = impl Into<String>>, purpose: impl Into<String>) -> Self {
        Self::Run(command.into_iter().map(Into::into).collect(), purpose.into())
    }

    /// Asks the cluster whether it takes a manifest.
    pub fn dry_run() -> Self {
        Self::run(
            ["kubectl", "apply", "--dry-run=server", "-f", "FILE"],
            "with the manifest, to ask the cluster itself",
        )
    }

    /// Asks for the CRD of `object`.
    pub fn crd_of(object: &Object) -> Self {
        let identity = &object.identity;
        let guessed = || {
            let (group, _) = identity.api_version.as_ref()?.shown().split_once('/')?;
            Some(format!("{}.{group}", builtin::plural(identity.kind.as_ref()?.shown())))
        };
        let name = object.any_crd().map(|found| found.crd.name()).or_else(guessed);
        let command = ["kubectl", "get", "crd"].into_iter().chain(name.as_deref()).chain(["-o", "yaml"]);
        let is_guess = name.is_some() && object.crd.is_none() && identity.kind.is_none();
        let doubt = if is_guess { ". That name is a guess, since the plan hides the kind" } else { "" };
        Self::run(command, format!("and give the output as CRDs{doubt}"))
    }
}

impl Doubt {
    fn allows(&self) -> Confidence {
        match self {
            Self::UnknownProvider | Self::LostColumns | Self::RivalKinds(_) | Self::Undecided(_) => {
                Confidence::Possible
            }
            _ => Confidence::Likely,
        }
    }

    pub fn sentences(&self) -> Vec<String> {
        let sentence = match self {
            Self::WordingAlone => "This rests on the wording of the message alone.",
            Self::CutMessage => "The message seems cut off, and its end can change its meaning. Paste all of it.",
            Self::UnknownProvider => {
                "The error names no resource. This holds only if it comes from the kubernetes, kubectl or helm \
                 provider."
            }
            Self::GuessedResource => "The error names no resource. This is the only one in the plan that fits it.",
            Self::CutDiff => "Part of this resource's diff is missing from the paste.",
            Self::LostColumns => "The paste lost the columns that tell a removed line from a YAML list item.",
            Self::RepairedYaml => "The YAML was edited and no longer parses, so it was read by its indentation.",
            Self::GuessedKind(kinds) => {
                &format!("The plan hides the kind. The fields that it shows fit {}.", listed(kinds))
            }
            Self::RivalKinds(kinds) => &format!("{} would fit as well.", listed(kinds)),
            Self::CrdDiffers => "The CRD differs in some fields from the one in the cluster.",
            Self::BundledCrd(name) => &format!(
                "This rests on the bundled schema of {}, which may be another release than the cluster's.",
                code(name)
            ),
            Self::SeveralCauses(causes) => return in_order(causes),
            Self::Unproven(sentence) | Self::Undecided(sentence) => sentence,
        };
        vec![sentence.to_owned()]
    }

    fn is_settled_by_json(&self) -> bool {
        matches!(
            self,
            Self::CutDiff | Self::LostColumns | Self::RepairedYaml | Self::GuessedKind(_) | Self::RivalKinds(_)
        )
    }
}

fn in_order(causes: &[String]) -> Vec<String> {
    let lead = |position: usize| if position == 0 { "The likeliest cause" } else { "Or else" };
    causes.iter().enumerate().map(|(position, cause)| format!("{}: {cause}", lead(position))).collect()
}

impl Finding {
    pub fn doubt(&mut self, doubt: Doubt) {
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    /// See `Doubt::Unproven`.
    pub fn unproven(&mut self, sentence: impl Into<String>) {
        self.doubt(Doubt::Unproven(sentence.into()));
    }

    /// See `Doubt::Undecided`.
    pub fn undecided(&mut self, sentence: impl Into<String>) {
        self.doubt(Doubt::Undecided(sentence.into()));
    }

    /// Names the causes that print the same message, likeliest first, and what tells them apart.
    pub fn several_causes(&mut self, causes: impl IntoIterator<Item = impl Into<String>>, check: Check) {
        // A later list knows more, and two lists would each name a likeliest cause.
        self.doubts.retain(|doubt| !matches!(doubt, Doubt::SeveralCauses(_)));
        self.doubt(Doubt::SeveralCauses(causes.into_iter().map(Into::into).collect()));
        self.check = Some(check);
    }

    /// For a cause that the paste makes likelier than all that were named. The least likely of those gives way.
    pub fn put_cause_first(&mut self, cause: String) {
        let named = self.doubts.iter_mut().find_map(|doubt| match doubt {
            Doubt::SeveralCauses(causes) => Some(causes),
            _ => None,
        });
        let Some(causes) = named else { return self.doubt(Doubt::SeveralCauses(vec![cause])) };
        causes.insert(0, cause);
        causes.truncate(MAX_CAUSES);
    }

    /// For a claim that rests on which built-in kind `object` is.
    pub fn rests_on_kind(&mut self, object: &Object) {
        let is_hidden =
            object.family != Family::Typed && object.identity.kind.is_none() && object.stored_identity.plural.is_none();
        if is_hidden || object.in_cluster.is_some_and(|it| it.is_guessed) {
            self.doubt(Doubt::GuessedKind(object.builtin.iter().map(|kind| kind.name.to_owned()).collect()));
        }
    }

    /// For a claim that rests on the schema which `source` names.
    pub fn rests_on_schema(&mut self, object: &Object, source: Source, path: &Path) {
        match source {
            Source::Crd | Source::BundledCrd => self.rests_on_crd(object, path),
            // `metadata` is the same in every kind.
            Source::Builtin if path.first_key() == Some("metadata") && !path.is("metadata.name") => {}
            Source::Builtin => self.rests_on_kind(object),
        }
    }

    /// All that keeps it from being certain.
    pub fn doubts(&self) -> Vec<Doubt> {
        let mut doubts = self.doubts.clone();
        // A list of causes says more about the same doubt.
        let is_explained = doubts.iter().any(|it| matches!(it, Doubt::SeveralCauses(_) | Doubt::Undecided(_)));
        if self.rests_on_wording() && !is_explained {
            doubts.push(Doubt::WordingAlone);
        }
        doubts
    }

    pub fn confidence(&self) -> Confidence {
        let evidence_allows = if self.evidence.is_empty() { Confidence::Possible } else { Confidence::Certain };
        self.doubts().iter().map(Doubt::allows).fold(evidence_allows, Confidence::min)
    }

    /// `None` when it is certain, or when no command would help.
    pub fn needed_check(&self) -> Option<Check> {
        let by_json = self.doubts.iter().any(Doubt::is_settled_by_json).then_some(Check::JsonPlan);
        self.check.clone().filter(|_| self.confidence() < Confidence::Certain).or(by_json)
    }

    /// A fix that destroys is left out when the finding rests on a wording, or on a message that is cut.
    pub fn offered_fixes(&self) -> impl Iterator<Item = &Fix> {
        let is_weak = self.rests_on_wording() || self.doubts.contains(&Doubt::CutMessage);
        self.fixes.iter().filter(move |fix| fix.loss.is_none() || !is_weak)
    }

    pub fn rests_on_wording(&self) -> bool {
        self.evidence.iter().all(Citation::is_wording_alone)
    }

    /// For a claim that rests on a CRD which the error does not name.
    pub fn rests_on_unnamed_crd(&mut self, kind: &str) {
        self.unproven(format!("The error does not name the kind. It fits the {} CRD that was given.", code(kind)));
    }
}
