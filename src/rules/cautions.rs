//! Ends the title of each fix with what its kind of step can do wrong, whichever rule offers it.

use super::Context;
use crate::finding::{Edit, Finding};
use crate::provider::terraform;
use crate::value::{Version, VersionRange};

/// Few still run a provider before 2.0, so that one is not assumed where the paste shows no version.
const LATEST_MAJOR: u32 = 3;
/// The verbs of `kubectl` and `helm` that change a cluster.
const WRITING_VERBS: [&str; 7] = ["delete", "edit", "annotate", "label", "patch", "uninstall", "rollback"];

pub(super) fn add(context: &Context, finding: &mut Finding) {
    for fix in &mut finding.fixes {
        let cautions = [major_upgrade, new_plan, old_terraform, other_cluster, ignored_position];
        for caution in cautions.iter().filter_map(|find| find(context, &fix.edits)) {
            fix.title += &format!(". {caution}");
        }
    }
}

/// A provider's next major release also brings the changes that break configurations.
fn major_upgrade(context: &Context, edits: &[Edit]) -> Option<String> {
    let major_step = |edit: &Edit| {
        let Edit::RequireProvider { name, at_least, .. } = edit else { return None };
        let major = VersionRange::parse(at_least)?.from.0;
        let (in_use, first) = (context.version(name), Version(major, 0, 0));
        (in_use.is_before(first) || major >= LATEST_MAJOR && in_use.may_be_before(first)).then_some(major)
    };
    let major = edits.iter().find_map(major_step)?;
    Some(format!("From a release before {major}.0, follow the provider's upgrade guide"))
}

fn has_removed_block(edits: &[Edit]) -> bool {
    edits.iter().any(|edit| matches!(edit, Edit::Removed { .. }))
}

fn new_plan(_: &Context, edits: &[Edit]) -> Option<String> {
    if edits.iter().any(|edit| matches!(edit, Edit::Import { .. })) {
        return Some("Read a new plan first, since that apply also makes the object match your configuration".into());
    }
    has_removed_block(edits).then(|| "Then plan again: a saved plan does not see that block".into())
}

/// Many have stayed on Terraform 1.5.7, the last release under its old licence.
fn old_terraform(context: &Context, edits: &[Edit]) -> Option<String> {
    let versions = context.versions();
    let may_lack_block = !versions.is_opentofu && versions.terraform().may_be_before(terraform::REMOVED_BLOCKS);
    (may_lack_block && has_removed_block(edits)).then(|| "Before Terraform 1.7, use `state rm`".into())
}

/// Staging and production have the same names, and a provider rarely takes its cluster from the current context.
fn other_cluster(_: &Context, edits: &[Edit]) -> Option<String> {
    let writes = |edit: &Edit| match edit {
        Edit::Run { command } => match &command[..] {
            [program, verb, ..] if program == "kubectl" || program == "helm" => WRITING_VERBS.contains(&&**verb),
            _ => false,
        },
        _ => false,
    };
    edits.iter().any(writes).then(|| "Check first that your current context is this cluster".into())
}

/// A container that is put in front would get the ignored value of the one that stood there.
fn ignored_position(_: &Context, edits: &[Edit]) -> Option<String> {
    let is_in_container = |edit: &Edit| match edit {
        Edit::IgnoreChanges { entries, .. } => entries.iter().any(|entry| entry.contains("container[")),
        _ => false,
    };
    edits.iter().any(is_in_container).then(|| "That goes by position, so add any new container at the end".into())
}
