//! Terraform's own errors point at a line, and the user cannot mend one in a module that `init` downloads.
//!
//! Source: "Module Sources" in Terraform's manual.

use super::Incident;
use crate::failure::Speaker;
use crate::finding::Finding;

pub(super) fn add_fix(incident: &Incident, finding: &mut Finding) {
    let is_about_line = incident.is_error() && incident.speaker == Speaker::Terraform && !incident.is_structured();
    if is_about_line && incident.diagnostic.is_in_fetched_module {
        let title = "That line is in a module that `init` downloads, so do not edit it. Change what you pass to the \
                     module, or take a release of it that fits your Terraform and providers";
        finding.fix("change-module-call", title, []);
    }
}
