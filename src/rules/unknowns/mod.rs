//! Finds where a value comes from that is not known until apply, and how to make it known.
//!
//! Source: `planDataSource` in `internal/terraform/node_resource_abstract_instance.go` of hashicorp/terraform.

mod usual_sources;

pub(super) use usual_sources::is_new_on_each_run;

use super::prelude::*;
use crate::diff::Delta;
use crate::plan::Setting;
use crate::provider::terraform;
use crate::value::pattern;
use usual_sources::{held_a_time, name_usual_sources};

/// How many reads and changes are weighed as the source when nothing links one to the resource.
const MAX_CANDIDATES: usize = 200;

pub(super) fn trace<'a>(context: &Context<'a>, object: &Object<'a>, change: &Delta, finding: &mut Finding) {
    let argument = match object.family {
        Family::Manifest => "manifest",
        Family::Kubectl => "yaml_body",
        _ => change.path.first_key().unwrap_or_default(),
    };
    let block = context.block(&object.address().block());
    if let Some(call) = block.and_then(|block| unstable_call(block, argument)) {
        finding.cite_setting(call, "new on each run");
        finding.detail("Your configuration builds it with a function that gives a new value on each run.");
        finding.link("a function gives a new value on each run");
        return offer_stable_input(finding);
    }
    let references = block.into_iter().flat_map(|block| &block.references).filter(|(name, _)| name == argument);
    match context.changing_source(references.map(|(_, target)| &**target)) {
        Some(read) if read.change.action == Action::Read => deferred_read(context, read, finding),
        Some(source) => changing_resource(source, finding),
        None => match holder_of_old_value(context, object, change) {
            Some(source) => {
                finding
                    .detail(format!("The likely source is {}, which has the old value too.", code(source.address())));
                changing_resource(source, finding);
            }
            None => guess_source(context, object, change, finding),
        },
    }
}

/// A call in `argument` of a function whose result is not known until apply.
fn unstable_call<'b>(block: &'b Block, argument: &str) -> Option<&'b Setting> {
    let call = pattern!(r"^(?:timestamp|uuid|bcrypt)$|\$\{.*\b(?:timestamp|uuid|bcrypt)\(");
    let mut of_argument = block.settings.iter().filter(|it| it.parents.first().unwrap_or(&it.name) == argument);
    // A typed resource keeps nearly all in one block, so a call there may be in another field.
    of_argument.find(|it| argument != "spec" && it.value.as_ref().is_some_and(|value| call.is_match(value)))
}

fn offer_stable_input(finding: &mut Finding) {
    let title = "Take `timestamp()`, `uuid()` or `bcrypt()` out. To change it only when something else does, use a \
                 hash of that, or a `time_static` with `triggers`";
    finding.fix("stable-input", title, []);
    if finding.outcome == Outcome::Replaced {
        finding.detail("Any other value than the stored one replaces it a last time. To keep it, write that one.");
    }
}

/// Another resource of this plan in which the same value turns unknown, and does not itself force anything.
fn holder_of_old_value<'c, 'a>(context: &'c Context<'a>, object: &Object, change: &Delta) -> Option<&'c Object<'a>> {
    let old = change.before.as_str().filter(|old| !old.is_empty())?;
    let loses_it = |other: &&Object| {
        let is_forced = |key: &str| other.change.forced.iter().any(|forced| forced.path.first_key() == Some(key));
        let mut entries = other.stored.entries().iter();
        entries.any(|(key, value)| value.is(old) && other.desired.get(key).is_unknown() && !is_forced(key))
    };
    let mut replaced = context.with_action(Action::Replace).take(MAX_CANDIDATES);
    // Resources of one type have the same inputs, so one is rarely the source of another.
    replaced.find(|other| other.change.resource_type != object.change.resource_type && loses_it(other))
}

fn changing_resource(source: &Object, finding: &mut Finding) {
    let name = code(source.address());
    finding.link(format!("{name} changes"));
    finding.cite_action(source, "the value comes from here");
    let title = format!("Take the value from a variable, or from an argument of {name} that you set yourself");
    finding.fix("known-value", title, []);
}

fn guess_source(context: &Context, object: &Object, change: &Delta, finding: &mut Finding) {
    let reads = context.with_action(Action::Read).take(MAX_CANDIDATES);
    let mut reads: Vec<&Object> = reads.filter(|read| read.change.reason != Some(Reason::CheckBlock)).collect();
    let own = object.address();
    // A read that waits for this resource is no source of it.
    let waiting =
        object.change.address.as_ref().and_then(|it| context.block(&it.block())).map(|it| context.dependents(&it.name));
    reads.retain(|read| !waiting.iter().flatten().any(|block| read.address().block().ends_with(&block.name)));
    if held_a_time(object, change) {
        reads.clear();
    }
    let is_neighbour = |read: &&Object| read.address().module_prefix() == own.module_prefix();
    if reads.iter().any(is_neighbour) {
        reads.retain(is_neighbour);
    }
    let Some(read) = reads.first() else {
        return match release_with_old_value(context, change) {
            Some(release) => upgraded_release(release, finding),
            None => name_usual_sources(context, object, change, finding),
        };
    };
    finding.unproven(format!(
        "The likely source is {}, which is not read until apply. The paste does not show the reference itself.",
        listed(reads.iter().map(|read| read.address()))
    ));
    deferred_read(context, read, finding);
}

/// Any upgrade of a release makes all of its `metadata` unknown, its name and namespace too.
fn release_with_old_value<'c, 'a>(context: &'c Context<'a>, change: &Delta) -> Option<&'c Object<'a>> {
    let old = change.before.as_str()?;
    let loses_it = |release: &&Object| {
        let had_it = ["metadata.name", "metadata.namespace"].iter().any(|keys| release.stored.dig(keys).is(old));
        release.family == Family::Helm && had_it && release.desired.get("metadata").any(&Value::is_unknown)
    };
    context.with_action(Action::Update).take(MAX_CANDIDATES).find(loses_it)
}

fn upgraded_release(release: &Object, finding: &mut Finding) {
    finding.unproven(format!(
        "The likely source is the `metadata` of {}, which has the old value and turns unknown with every upgrade. Its \
         `name` and `namespace` arguments stay known.",
        code(release.address())
    ));
    changing_resource(release, finding);
}

pub(super) fn deferred_read(context: &Context, read: &Object, finding: &mut Finding) {
    finding.cite_action(read, "not read until apply");
    let address = read.address();
    let name = code(&address);
    let holders = depends_on_holders(&address);
    let declaring = holders.iter().filter_map(|it| context.block(it)).find(|it| it.find("depends_on").is_some());
    let is_configuration_known = context.block(&holders[0]).is_some_and(|block| !block.is_pasted);
    let has_unknown_argument =
        read.change.reason == Some(Reason::ConfigUnknown) && !context.lacks(terraform::TELLS_READ_REASONS_APART);
    if declaring.is_none() && has_unknown_argument {
        finding.link("an argument is unknown");
        let title = format!(
            "Give {name} only arguments that are known at plan time, or use the attribute of the resource that it \
             looks up"
        );
        finding.fix("known-value", title, []);
        if context.recurs(read) {
            let title = "If all its arguments are known, an old Terraform says that of a `depends_on`: drop it, there \
                         or on its module";
            finding.fix("drop-depends-on", title, []);
        }
    } else if declaring.is_none() && is_configuration_known {
        finding.link("a dependency changes");
        let title = format!(
            "{name} refers to a resource that changes; use that resource's attribute directly, or pass it through a \
             local value"
        );
        finding.fix("known-value", title, []);
    } else {
        drop_depends_on(&holders, declaring, finding);
    }
    finding.link(format!("{name} is read during apply"));
}

/// The blocks whose `depends_on` delays a data source: its own, then its module calls from the inside out.
fn depends_on_holders(address: &Address) -> Vec<String> {
    let call = |depth: usize| format!("module.{}", address.modules[..depth].join(".module."));
    [address.block()].into_iter().chain((1..=address.modules.len()).rev().map(call)).collect()
}

fn drop_depends_on(holders: &[String], declaring: Option<&Block>, finding: &mut Finding) {
    let (holder, place) = match (declaring, holders) {
        (Some(block), _) => (Some(block.name.clone()), code(&block.name)),
        (None, [own, call, ..]) => (None, format!("{} or its module call {}", code(own), code(call))),
        (None, only) => (only.first().cloned(), listed(only)),
    };
    let targets = listed(declaring.into_iter().flat_map(|block| block.entries("depends_on")).map(|(_, it)| it));
    finding.link(if targets.is_empty() {
        "a dependency changes".into()
    } else {
        format!("`depends_on` covers {targets}")
    });
    if let Some(setting) = declaring.and_then(|block| block.find("depends_on")) {
        finding.cite_setting(setting, "delays the read");
    }
    let title = format!("Drop `depends_on` from {place}; where order matters, refer to the attribute that you need");
    finding.fix("drop-depends-on", title, [Edit::RemoveArgument { address: holder, argument: "depends_on".into() }]);
}
