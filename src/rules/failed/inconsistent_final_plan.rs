//! Terraform plans each resource again just before it applies it, and stops if a value that was known has changed.
//!
//! Source: `checkPlannedChange` in `internal/terraform/node_resource_apply_instance.go` of hashicorp/terraform.

use crate::failure::Inconsistency;
use crate::provider::helm;
use crate::rules::prelude::*;
use crate::value::VersionRange;

pub(crate) const RULE: Rule = Rule { on_error: Some(error), ..rule!("inconsistent-final-plan", Scope::Any) };

fn error(context: &Context, incident: &Incident) -> Vec<Finding> {
    let Statement::Inconsistent(found) = &incident.statement else { return Vec::new() };
    let changed_input = || found.is_before_write.then(|| changed_input(context, incident, found));
    let known = turned_replacement(context, incident).or_else(|| helm_defect(context, incident, found));
    known.or_else(changed_input).into_iter().collect()
}

/// Each attribute that the replacement makes unknown gets an error too. All of them are told as this one finding.
fn turned_replacement(context: &Context, incident: &Incident) -> Option<Finding> {
    const TURNS: [&str; 2] = ["from Update to DeleteThenCreate", "from Update to CreateThenDelete"];
    let of_resource = || context.failures_about(incident.failure.address);
    of_resource().find(|it| it.message.says_any(&TURNS))?;
    let naming = incident.family.unwrap_or(Family::Other).adapter().identity_paths(incident.resource_type());
    let is_identity = |path: &&Path| naming.iter().any(|keys| path.is(keys));
    let renamed = of_resource().filter_map(|it| match &it.statement {
        Statement::Inconsistent(found) => Some(&found.path).filter(is_identity),
        _ => None,
    });
    let renamed = listed(renamed);
    let why = if renamed.is_empty() { String::new() } else { format!(", because {renamed} changes") };
    let summary = format!(
        "While applying, the update of {RESOURCE} turned into a replacement{why}, so Terraform stopped. The next apply \
         destroys it."
    );
    let mut finding = incident.finding("planned action", summary);
    finding.detail("A value that was unknown in the plan is known now, and cannot be changed in place.");
    finding.unproven("That holds if the next plan gets the same value.");
    finding.detail(format!("A replacement destroys {}.", incident.loss()));
    let title = "Plan again, and read what forces it before you apply. To keep the object, put that value back";
    finding.fix("plan-again", title, [context.terraform(&["plan"])]);
    Some(finding)
}

fn changed_input(context: &Context, incident: &Incident, found: &Inconsistency) -> Finding {
    let field = if found.path.is_empty() { "its planned action".into() } else { code(&found.path) };
    let summary = format!(
        "While applying, Terraform planned {RESOURCE} again and {field} came out differently, so it stopped before \
         writing it."
    );
    let mut finding = incident.finding("new value", summary);
    finding.blame([found.path.clone()]);
    let purpose = "twice. If the planned value differs, an input is new on each run. If it names another resource \
                   that changes, that is the source. If neither, suspect the provider";
    let check = context.check_with_terraform(&["plan"], purpose);
    let source = "the value comes from another resource, whose provider planned the old one and then changed it.";
    let was_unplanned = incident.is_from(Family::Helm) && found.sides.as_ref().is_some_and(|(was, _)| was.is_null());
    let first = if was_unplanned {
        "the provider left it out of the plan, as when its cluster was not known yet."
    } else if is_in_other_folder(found) {
        "the plan and the apply ran in different folders, or the folder's name is new on each run."
    } else {
        usual_cause(incident.family)
    };
    let causes = [first, source, "a defect of the provider, which a newer one may fix."];
    finding.several_causes(causes, check);
    if is_in_other_folder(found) {
        let title = "Give it a path that is the same in both, such as a relative one without `abspath()` or \
                     `path.cwd`. Where `path.module` itself moves, take a chart from a repository";
        finding.fix("stable-path", title, []);
    }
    finding.fix("plan-again", "Plan and apply again; the values are known now", [context.terraform(&["apply"])]);
    if incident.is_from(Family::Helm) && found.path.is("version") {
        finding.fix("exact-version", "So that it does not recur, pin the chart's exact `version`", []);
    } else {
        let title = "If it recurs, end the diff of the resource that the value comes from, or upgrade its provider";
        finding.fix("settle-source", title, []);
    }
    finding
}

fn is_in_other_folder(found: &Inconsistency) -> bool {
    let Some((was, now)) = found.sides.as_ref().and_then(|(was, now)| was.as_str().zip(now.as_str())) else {
        return false;
    };
    matches!(found.path.last_key(), Some("chart" | "filename")) && was.rsplit('/').next() == now.rsplit('/').next()
}

fn usual_cause(family: Option<Family>) -> &'static str {
    match family {
        Some(Family::Kubectl) => {
            "the YAML or `override_namespace` was not fully known at plan time, and older providers then keep the old `yaml_body_parsed`. \
             That is fixed in gavinbunney/kubectl 1.15.0 and alekc/kubectl 2.0.3."
        }
        Some(Family::Helm) => {
            "the chart or its rendering changed between plan and apply: a `version` that is unset or a range, or random or time-based \
             values with the `manifest` experiment on."
        }
        _ => {
            "an input changed between plan and apply: a value that was unknown, a file that the run writes, or a \
             function such as `timestamp()`."
        }
    }
}

/// A known defect of the Helm provider, which a later release fixed.
fn helm_defect(context: &Context, incident: &Incident, found: &Inconsistency) -> Option<Finding> {
    let (attribute, fixed) = helm::INCONSISTENCIES.into_iter().find(|(it, _)| found.path.first_key() == Some(it))?;
    let may_be_affected = context.version(helm::PROVIDER).may_be(VersionRange { from: helm::FRAMEWORK, until: fixed });
    if !incident.is_from(Family::Helm) || !may_be_affected || incident.follows_failed_release(context) {
        return None;
    }
    let summary = format!(
        "From {} and before {fixed}, the Helm provider plans `{attribute}` of {RESOURCE} wrongly. Your \
         configuration is not at fault.",
        helm::FRAMEWORK
    );
    let mut finding = incident.finding(attribute, summary);
    finding.blame([Path::parse(attribute)]);
    // A create plans all of `metadata` as unknown.
    finding.is_of_update = attribute == "metadata";
    finding.unproven("The error has the form of that defect, but a retry of a failed release gives it too.");
    finding.check = Some(context.check_with_terraform(&["version"], "and paste the output with the error"));
    if attribute == "metadata" && !found.is_before_write {
        let title = "The upgrade itself worked. If it was the retry of a failed release, the next plan is clean";
        finding.fix("plan-again", title, [context.terraform(&["plan"])]);
    }
    let title = format!("Require Helm provider {fixed} or later");
    finding.fix("upgrade-provider", title, context.require(helm::PROVIDER, fixed));
    Some(finding)
}
