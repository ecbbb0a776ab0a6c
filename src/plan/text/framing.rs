//! The sentences that Terraform and OpenTofu print around the changes of a plan.

use crate::value::pattern;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::plan) enum Framing {
    /// A plan begins, or its drift section.
    Opening,
    /// Changes follow, but planning stopped before it had all of them.
    PartialPlan,
    PlanningFailed,
    /// The plan is whole and changes no resource, so it has no `Plan:` line.
    NothingToDo,
    Outputs,
    ApplyComplete,
    /// whyplan's own line between two runs, in a link.
    NextRun,
    /// A line of `terraform test` on a whole file. The first one stands above all errors of the tests.
    TestFile,
    /// One on a run or on the teardown, which can follow an error.
    TestStep,
    TestsEnded {
        has_failed: bool,
    },
    /// It only parts one section from the next.
    Divider,
}

/// How each sentence starts, without the program's name.
const SENTENCES: [(&str, Framing); 17] = [
    ("used the selected providers", Framing::Opening),
    ("will perform the following", Framing::Opening),
    ("An execution plan has been generated", Framing::Opening),
    ("Note: Objects have changed", Framing::Opening),
    ("planned the following actions", Framing::PartialPlan),
    ("Planning failed", Framing::PlanningFailed),
    ("No changes.", Framing::NothingToDo),
    ("This is a refresh-only plan", Framing::NothingToDo),
    ("You can apply this plan to save these new output", Framing::NothingToDo),
    ("Changes to Outputs:", Framing::Outputs),
    ("Apply complete!", Framing::ApplyComplete),
    ("Destroy complete!", Framing::ApplyComplete),
    ("(next run)", Framing::NextRun),
    ("Plan: ", Framing::Divider),
    ("───", Framing::Divider),
    ("Unless you have made equivalent", Framing::Divider),
    ("Saved the plan to", Framing::Divider),
];

impl Framing {
    pub fn of(line: &str) -> Option<Self> {
        let sentence = line.strip_prefix("Terraform ").or_else(|| line.strip_prefix("OpenTofu ")).unwrap_or(line);
        let fixed = || SENTENCES.iter().find(|(start, _)| sentence.starts_with(start)).map(|(_, framing)| *framing);
        Self::of_test(line).or_else(fixed)
    }

    /// Every line of a paste comes here, so a plain search goes before each pattern.
    fn of_test(line: &str) -> Option<Self> {
        let progress = || pattern!(r#"^(?:run "[^"]*"|\S+test\.(?:hcl|json))\.\.\. [a-z ]+$"#);
        if line.contains("... ") && progress().is_match(line) {
            let is_within_file = line.starts_with("run ") || line.ends_with("tearing down");
            return Some(if is_within_file { Self::TestStep } else { Self::TestFile });
        }
        let is_last = line.contains(" passed, ") && pattern!(r"^(?:Success|Failure)! \d+ passed, ").is_match(line);
        is_last.then(|| Self::TestsEnded { has_failed: line.starts_with("Failure") })
    }
}
