//! An error or warning, joined to the planned change and the pasted HCL that it is about.

use std::ops::Deref;

use super::Context;
use crate::failure::{Failure, Statement};
use crate::finding::{Doubt, Finding};
use crate::object::{ListArgument, Loss, Object};
use crate::plan::{Action, Activity, Address, Block};
use crate::provider::{Family, Identity, helm, manifest, other, typed, typed_names};
use crate::value::{Guarded, Path};

pub(super) struct Incident<'c, 'a> {
    pub failure: &'c Failure<'a>,
    pub planned: Option<&'c Object<'a>>,
    pub block: Option<&'a Block>,
}

impl<'a> Deref for Incident<'_, 'a> {
    type Target = Failure<'a>;

    fn deref(&self) -> &Failure<'a> {
        self.failure
    }
}

impl<'c, 'a> Incident<'c, 'a> {
    pub fn new(context: &'c Context<'a>, failure: &'c Failure<'a>) -> Self {
        let planned = match failure.address {
            Some(address) if failure.diagnostic.address_is_local => only(context.instances_anywhere(&address.text)),
            Some(address) => context.object_at(address),
            None if matches!(failure.statement, Statement::AlreadyExists { .. }) => {
                let can_clash =
                    |it: &&Object| it.change.create_first && !other::is_only_in_state(&it.change.resource_type);
                only(context.with_action(Action::Replace).filter(can_clash))
            }
            None => None,
        };
        let address = planned.and_then(|object| object.change.address.as_ref()).or(failure.address);
        let block = match address {
            Some(address) => context.pasted_block(address),
            None => only_pasted_block(context, failure),
        };
        Self { failure, planned, block }
    }

    /// The full address, which the plan may know better than the error.
    pub fn known_address(&self) -> Option<&'a Address> {
        self.planned.and_then(|object| object.change.address.as_ref()).or(self.failure.address)
    }

    /// That, or else the address of the one block that was pasted beside it.
    pub fn shown_address(&self) -> Option<Address> {
        self.known_address().cloned().or_else(|| self.block?.address())
    }

    /// For fixes. It has placeholders if the paste does not show it.
    pub fn address(&self) -> Address {
        self.shown_address().unwrap_or_else(|| Address::placeholder(self.resource_type()))
    }

    pub fn is_from(&self, family: Family) -> bool {
        self.family == Some(family)
    }

    /// Whether the line that the error points at reads from a resource in a way that `pattern` fits.
    pub fn reads(&self, pattern: &regex_lite::Regex) -> bool {
        self.diagnostic.reference.as_deref().is_some_and(|reference| pattern.is_match(reference))
    }

    /// Of the resource's object. For a release that is the release, whichever of its objects the message names.
    pub fn identity(&self) -> Identity {
        let adapter = self.family.unwrap_or(Family::Typed).adapter();
        let configured = adapter.identity(self.resource_type(), &|keys| self.block?.literal_at(keys));
        let logged = self.operation.and_then(|operation| adapter.identity_in_id(operation.id.as_ref()?));
        let planned = self.planned.map(|object| object.identity.clone());
        let known = planned.unwrap_or_default().or(configured).or(logged.unwrap_or_default());
        if self.is_from(Family::Helm) { known } else { self.object.clone().or(known) }
    }

    /// A string argument at the top of the resource, from the plan or the pasted HCL.
    pub fn argument(&self, name: &str) -> Option<Guarded> {
        self.planned.and_then(|object| object.desired.get(name).text()).or_else(|| self.block?.literal_at(name))
    }

    /// A path of the API as its resource spells it, if that is a typed one.
    pub fn in_own_names(&self, path: &Path) -> Path {
        typed_names::in_own_names(&typed::kind_of(self.resource_type()).unwrap_or_default(), path)
    }

    pub fn import_id(&self) -> String {
        self.family.unwrap_or(Family::Other).adapter().import_id(&self.identity())
    }

    pub fn loss(&self) -> Loss {
        match self.planned {
            Some(object) if self.object.kind.is_none() => object.loss(),
            _ => Loss::of(self.resource_type(), &self.identity()),
        }
    }

    pub fn list_argument(&self, name: &'static str) -> ListArgument {
        match (self.planned, self.block) {
            (Some(object), _) => object.list_argument(name),
            (None, Some(block)) => ListArgument::in_block(block, name),
            (None, None) => ListArgument::NotShown,
        }
    }

    /// What was being done to the resource, by the apply log, or else by the plan or the request that failed.
    pub fn activity(&self) -> Option<Activity> {
        let planned = || match self.planned?.change.action {
            Action::Create => Some(Activity::Creating),
            Action::Update => Some(Activity::Modifying),
            Action::Delete => Some(Activity::Destroying),
            _ => None,
        };
        self.operation.map(|operation| operation.activity).or_else(planned).or_else(|| self.activity_of_request())
    }

    /// A typed resource passes the error of its request on as it is, or says first what it tried.
    fn activity_of_request(&self) -> Option<Activity> {
        let title = self.message.title();
        let (start, _) = title.split_once(" \"http").filter(|_| self.is_from(Family::Typed))?;
        match start {
            _ if start.starts_with("Failed to create ") => Some(Activity::Creating),
            "Post" => Some(Activity::Creating),
            "Delete" => Some(Activity::Destroying),
            _ => None,
        }
    }

    /// Also when the paste does not show what was being done.
    pub fn may_be_create(&self) -> bool {
        let is_read = self.known_address().is_some_and(Address::is_data_source);
        !is_read && self.activity().is_none_or(|activity| activity == Activity::Creating)
    }

    /// The same for the upgrade of a release.
    pub fn may_be_upgrade(&self) -> bool {
        self.activity() != Some(Activity::Creating) && !self.message.says("installation failed")
    }

    /// The replacement, if its create failed on an old object that is destroyed later or not at all.
    pub fn clashes_with_old_object(&self) -> Option<&'c Object<'a>> {
        let is_clash = matches!(self.statement, Statement::AlreadyExists { .. });
        let old_stays = |object: &&Object| object.change.create_first || object.change.keeps_old;
        self.planned.filter(|object| is_clash && object.change.action == Action::Replace).filter(old_stays)
    }

    /// `metadata.labels` or `metadata.annotations`, if the error is best explained by `computed_fields` lacking it.
    pub fn exposed_metadata(&self) -> Option<Path> {
        let found = self.statement.inconsistent_result().filter(|it| manifest::is_computed_by_default(&it.path))?;
        let holder = found.path.prefix(2);
        // With the defaults in place, only the value of a single key can differ.
        let is_one_value = found.sides.is_some() && found.path.len() > holder.len();
        let is_exposed = self.list_argument("computed_fields").computes(&holder).map_or(!is_one_value, |it| !it);
        is_exposed.then_some(holder)
    }

    /// Whether it is the inconsistent `metadata` that Helm provider 3 reports after it retries a failed release.
    pub fn follows_failed_release(&self, context: &Context) -> bool {
        let is_metadata =
            self.statement.inconsistent_result().is_some_and(|it| it.path.first_key() == Some("metadata"));
        let has_no_older_defect =
            helm::INCONSISTENCIES.iter().all(|(_, fixed)| !context.version(helm::PROVIDER).may_be_before(*fixed));
        let is_shown = self.planned.and_then(Object::unfinished_release_status).is_some();
        self.is_from(Family::Helm) && is_metadata && (is_shown || has_no_older_defect)
    }

    /// The `kubectl` command that prints the live object.
    pub fn kubectl_get(&self) -> Vec<String> {
        match self.planned {
            _ if self.is_from(Family::Helm) => Identity { name: None, ..self.identity() }.kubectl_get(&[]),
            Some(object) => object.kubectl_get(&[]),
            None => self.identity().kubectl_get(&[]),
        }
    }

    /// A finding that quotes the line with `words`.
    pub fn finding(&self, words: &str, summary: impl Into<String>) -> Finding {
        let mut finding = Finding::from_message(self, words, summary);
        if self.failure.address.is_none() && self.planned.is_some() {
            finding.doubt(Doubt::GuessedResource);
        }
        finding
    }
}

/// Whoever pastes one resource beside an error of its provider means that one.
fn only_pasted_block<'a>(context: &Context<'a>, failure: &Failure) -> Option<&'a Block> {
    let address = context.only_pasted_resource()?;
    let is_meant = !failure.diagnostic.has_location && failure.family == Some(Family::of(&address.resource_type));
    context.pasted_block(&address).filter(|_| is_meant)
}

fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
