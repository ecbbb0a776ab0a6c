//! A finding in the released form, and the wording that turns a typed one into it.

use serde::{Deserialize, Serialize};

use super::quote::Quoter;
use super::site::Site;
use super::{Evidence, Severity, Verification};
use crate::finding::{Check, Confidence, DeadEnd, Edit, Finding, Fix, Outcome, Placed, RESOURCE, SchemaNode, Summary};
use crate::finding::{code, shell_line};
use crate::paste::Paste;
use crate::plan::{Address, Change};
use crate::rules::Context;

/// Prose fields mark code with backticks, and hold no other markup.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReportedFinding {
    pub rule: String,
    pub address: Option<String>,
    pub unit: Option<String>,
    pub run: Option<usize>,
    pub deposed: Option<String>,
    /// Further resources that it is about, such as the others of a renamed module.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also_about: Vec<String>,
    pub severity: Severity,
    pub confidence: Confidence,
    pub outcome: Outcome,
    pub paths: Vec<String>,
    /// The cause in one sentence.
    pub summary: String,
    /// The same without the name of the resource, for a line that has it already.
    #[serde(default)]
    pub brief: String,
    /// Further sentences: the mechanism, why the confidence is limited, a second cause.
    pub details: Vec<String>,
    /// For a replacement, another cause that would remain after the fix. `details` words it.
    pub second_cause: Option<SecondCause>,
    /// What would raise the confidence, with the command if there is one.
    pub to_confirm: Option<String>,
    /// That command alone, ready for a shell.
    pub confirm_command: Option<String>,
    /// Short links from the edit to the outcome.
    pub chain: Vec<String>,
    pub evidence: Vec<Evidence>,
    /// The way from the schema's root to the first of `paths`.
    pub schema_path: Vec<SchemaNode>,
    pub fixes: Vec<ReportedFix>,
    pub dead_ends: Vec<DeadEnd>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SecondCause {
    pub rule: String,
    pub paths: Vec<String>,
    pub confidence: Confidence,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReportedFix {
    /// Names this fix within its rule.
    pub id: String,
    /// Starts with what is destroyed, if anything is.
    pub title: String,
    /// The text of all steps.
    pub snippet: Option<String>,
    pub destroys: bool,
    /// To be carried out in order. Empty for advice that only the user can turn into an edit.
    pub steps: Vec<ReportedStep>,
    pub verification: Verification,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReportedStep {
    /// The page shows only the text, and a reader for every kind of edit would add to its size.
    #[cfg_attr(feature = "page", serde(skip_deserializing, default = "Edit::nothing"))]
    pub edit: Edit,
    pub language: Language,
    /// Ready to paste. A leading comment says where it goes.
    pub text: String,
    /// Where it goes, when the configuration was given as files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Language {
    Hcl,
    Yaml,
    Shell,
}

impl Severity {
    pub(super) fn of(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Destroyed | Outcome::Replaced => Self::Danger,
            Outcome::Failed | Outcome::WillFail | Outcome::NeverSettles | Outcome::NeedsAttention => Self::Warning,
            Outcome::Fine => Self::Info,
        }
    }
}

const IN_MODULE: &str = "Its block is in a module. If you cannot edit that, make the change through the module's \
                         variables, or take another release of it.";

impl ReportedFinding {
    pub(super) fn of(
        Placed { rule, target, finding }: &Placed,
        context: &Context,
        changes: &[&Change],
        quoter: &mut Quoter,
    ) -> Self {
        let input = quoter.input;
        let (run, address) = (&input.runs[target.run], target.address.as_ref());
        let name = address.map_or("this resource".into(), code);
        let mut details = finding.details.clone();
        details.extend(finding.doubts().iter().flat_map(|doubt| doubt.sentences()));
        if let Some((rule, second)) = &finding.second_cause {
            details.push(format!("A second cause would remain after the fix (`{rule}`): {}", summary(second, &name)));
        }
        let edits_block = |fix: &Fix| fix.edits.iter().any(|edit| Site::of(edit, context, &input.paste).is_some());
        let is_in_unseen_module =
            address.is_some_and(|it| !it.modules.is_empty() && context.pasted_block(it).is_none());
        if is_in_unseen_module && finding.offered_fixes().any(edits_block) {
            let mut edits = finding.offered_fixes().flat_map(|fix| &fix.edits);
            let sets_lifecycle = edits.any(|edit| matches!(edit, Edit::IgnoreChanges { .. }));
            details.push([IN_MODULE, if sets_lifecycle { " A caller cannot add `lifecycle`." } else { "" }].concat());
        }
        let check = finding.needed_check().map(|check| word_check(&check, input.versions.program()));
        let (to_confirm, confirm_command) = check.unzip();
        Self {
            rule: (*rule).into(),
            address: address.map(Address::to_string),
            unit: run.unit.clone(),
            run: run.number,
            deposed: target.deposed.clone(),
            also_about: finding.also_about.iter().map(Address::to_string).collect(),
            severity: Severity::of(finding.outcome),
            confidence: finding.confidence(),
            outcome: finding.outcome,
            paths: paths(finding),
            summary: summary(finding, &name),
            brief: summary(finding, "this resource"),
            details: details.iter().map(|detail| detail.replace(RESOURCE, &name)).collect(),
            second_cause: finding.second_cause.as_ref().map(|(rule, second)| SecondCause {
                rule: (*rule).into(),
                paths: paths(second),
                confidence: second.confidence(),
            }),
            to_confirm,
            confirm_command,
            chain: finding.chain.clone(),
            evidence: quoter.quote_all(&finding.evidence, changes),
            schema_path: finding.schema_path.clone(),
            fixes: finding
                .offered_fixes()
                .map(|fix| ReportedFix::of(fix, rule, address, context, &input.paste))
                .collect(),
            dead_ends: finding.dead_ends.clone(),
        }
    }
}

fn paths(finding: &Finding) -> Vec<String> {
    finding.paths.iter().map(ToString::to_string).collect()
}

fn summary(finding: &Finding, name: &str) -> String {
    let mut sentence = match &finding.summary {
        Summary::Sentence(sentence) => sentence.replace(RESOURCE, name),
        Summary::Replacement { cause, keeps_old } => {
            let fate = if *keeps_old { "is replaced by a new object" } else { "will be destroyed and recreated" };
            // The replacement is in the plan, so only its cause is ever in doubt.
            let because = match finding.confidence() {
                Confidence::Certain => " because",
                Confidence::Likely => ", likely because",
                Confidence::Possible => ", possibly because",
            };
            match cause {
                Some(cause) => format!("{name} {fate}{because} {cause}."),
                None => format!("{name} {fate}, and I can't tell why from this paste."),
            }
        }
    };
    sentence.get_mut(..1).into_iter().for_each(|first| first.make_ascii_uppercase());
    sentence + if finding.has_happened { " The apply in this paste has destroyed it already." } else { "" }
}

/// The advice, and its command alone.
fn word_check(check: &Check, program: &str) -> (String, String) {
    let (line, purpose) = match check {
        Check::JsonPlan => (
            format!("{program} plan -out=plan.tfplan && {program} show -json plan.tfplan"),
            "and paste the output here. It hides nothing, not even secrets, so post it nowhere else",
        ),
        Check::Run(command, purpose) => (shell_line(command), purpose.as_str()),
    };
    (format!("Run {} {purpose}.", code(&line)), line)
}

impl ReportedFix {
    fn of(fix: &Fix, rule: &str, address: Option<&Address>, context: &Context, paste: &Paste) -> Self {
        let steps = ReportedStep::all(&fix.edits, context, paste);
        Self {
            id: fix.id.into(),
            title: fix.loss.map_or(fix.title.clone(), |loss| format!("Destroys {loss}. {}", fix.title)),
            snippet: ReportedStep::text_of_all(&steps),
            destroys: fix.loss.is_some(),
            verification: Verification::of(rule, fix, address.map_or("", |address| &address.resource_type)),
            steps,
        }
    }
}
