//! Terragrunt works out a unit's inputs and runs its hooks before it starts Terraform.
//!
//! Source: the logs of Terragrunt 0.67 and 1.0.

use crate::plan::{Change, terragrunt};
use crate::rules::prelude::*;

const SOURCE: &str = "the logs of Terragrunt 0.67 and 1.0";
const SEE_OUTPUTS: (&str, &str) = ("terragrunt output", "in the folder of that dependency");

pub(super) const NO_OUTPUTS: Cause = Cause {
    says: &[&[terragrunt::NO_OUTPUTS]],
    is_distinctive: true,
    summary: "Terragrunt did not run this unit, because it got no outputs from a `dependency`.",
    candidates: &[
        "that unit has not been applied yet.",
        "its state was not found, as after its folder was renamed, or cannot be read.",
        "it has no `output` blocks. To only order the two, use `dependencies`.",
    ],
    check: Some(SEE_OUTPUTS),
    fixes: &[
        Advice(
            "apply-dependency",
            "Apply the dependency first. If it was applied, mend its backend or your access to it",
            &[],
        ),
        Advice(
            "mock-outputs",
            "To plan a new stack at once, give the `dependency` block `mock_outputs`, and allow them only for \
             `plan` and `validate` with `mock_outputs_allowed_terraform_commands`",
            &[],
        ),
    ],
    source: SOURCE,
    examples: &[("", "./a/terragrunt.hcl is a dependency of ./b/terragrunt.hcl but detected no outputs.")],
    near_misses: &[("", "Unknown variable\nThere is no variable named \"a\".")],
    ..Cause::NEW
};

pub(super) const NO_DEPENDENCY: Cause = Cause {
    says: &[&["Unknown variable"], &["no variable named \"dependency\""]],
    candidates: &[
        "that unit has not been applied yet, or its state cannot be read.",
        "the line is in `locals`, which Terragrunt works out before any `dependency`. Use it in `inputs`.",
    ],
    examples: &[("", "Unknown variable\nThere is no variable named \"dependency\".")],
    ..NO_OUTPUTS
};

pub(super) const MOCK_OUTPUTS: Cause = Cause {
    says: &[&[terragrunt::MOCKED]],
    as_warning: Some(Outcome::NeedsAttention),
    is_distinctive: true,
    summary: "Terragrunt found no outputs of a `dependency`, and gave this unit its `mock_outputs`. So some planned \
              values are made up.",
    check: Some(SEE_OUTPUTS),
    fixes: &[Advice(
        "apply-dependency",
        "Do not apply this plan. Apply the dependency, or mend its backend if it was applied, and plan again",
        &[],
    )],
    refine: Some(excuse_first_plan),
    source: SOURCE,
    examples: &[(
        "",
        "Warning: Config ./a is a dependency of ./b that has no outputs, but mock outputs provided and \
         returning those",
    )],
    near_misses: &[("", "./a is a dependency of ./b but detected no outputs.")],
    ..Cause::NEW
};

/// That is what mocks are for.
fn excuse_first_plan(context: &Context, _: &Incident, finding: &mut Finding) {
    let run = context.run;
    let is_new = |it: &Change| matches!(it.action, Action::Create | Action::Read);
    if run.has_plan() && run.changes.iter().all(is_new) && !run.log.shows_apply() {
        finding.outcome = Outcome::Fine;
    }
}

pub(super) const HOOK: Cause = Cause {
    says: &[&terragrunt::HOOK_FAILED],
    is_distinctive: true,
    summary: "A hook of Terragrunt failed. After a `before_hook` that does, Terraform is not run.",
    fixes: &[Advice(
        "repair-command",
        "Read what it printed above, and run its `execute` by hand in the unit's working folder",
        &[],
    )],
    source: SOURCE,
    examples: &[("", "Hook \"a\" (command: false) exited with non-zero exit code 1")],
    near_misses: &[("helm_release", "Hook pre-install a.yaml failed")],
    ..Cause::NEW
};
