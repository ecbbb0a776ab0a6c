//! One view of a planned change, whichever provider made it.

mod arguments;
mod defaults_by_index;
pub(crate) mod forcing;
pub(crate) mod frozen;
mod in_cluster;
mod live_changes;
mod loss;
mod ownership;
mod positions;
mod sameness;
mod schema;

pub(crate) use arguments::ListArgument;
pub(crate) use in_cluster::{InCluster, LiveIndex};
pub(crate) use live_changes::LiveChange;
pub(crate) use loss::Loss;
pub(crate) use sameness::Sameness;

use crate::diff::{Difference, Differences};
use crate::plan::{Action, Address, Block, Change};
use crate::provider::{Family, Identity, Namespace, Sources, typed};
use crate::schema::validate::Validation;
use crate::schema::{Crd, Index, Match, builtin};
use crate::value::{Guarded, Path, UNPLACED, Value};

pub(crate) struct Object<'a> {
    /// Its place among the changes of its run.
    pub index: usize,
    pub change: &'a Change,
    pub family: Family,
    /// The manifest, or else the resource, as it is in the state and as the configuration wants it.
    pub stored: &'a Value,
    pub desired: &'a Value,
    /// The provider's copy of the server's object, now and as planned. Absent unless it keeps one.
    pub live: &'a Value,
    pub planned: &'a Value,
    pub differences: Differences<'a>,
    /// Of the object that the plan wants. What the plan hides as unchanged comes from the other sources.
    pub identity: Identity,
    /// Of the object that is there now.
    pub stored_identity: Identity,
    pub crd: Option<Match<'a>>,
    /// The bundled CRD that fits, if no given one does.
    pub bundled: Option<Match<'a>>,
    /// A given CRD that has the right kind, and is too far from the cluster's to use.
    pub misfit_crd: Option<&'a Crd>,
    /// The built-in kind; if the plan hides it, each that fits.
    pub builtin: Vec<&'static builtin::Kind>,
    /// Its pasted HCL.
    pub block: Option<&'a Block>,
    /// Its live object, if that was given.
    pub in_cluster: Option<InCluster<'a>>,
    claims: Vec<ownership::Claim<'a>>,
    /// What the refresh found.
    drift: Option<&'a Change>,
    /// False where the cluster's side of a difference is only a fingerprint.
    pub knows_live_values: bool,
    /// What the server will have against it.
    pub validation: Validation<'a>,
}

impl<'a> Object<'a> {
    pub fn new(
        index: usize,
        sources: Sources<'a>,
        block: Option<&'a Block>,
        crds: &Index<'a>,
        live: &LiveIndex<'a>,
    ) -> Self {
        let change = sources.change;
        let family = Family::of(&change.resource_type);
        let adapter = family.adapter();
        let has_differences = matches!(change.action, Action::Update | Action::Replace) && change.has_values();
        let [before, after] = [&change.before, &change.after].map(|side| identity_in(family, change, side));
        let configured = block.map(|block| adapter.identity(&change.resource_type, &|keys| block.literal_at(keys)));
        let identity = after.or(before.clone()).or(configured.unwrap_or_default());
        let mut object = Self {
            index,
            change,
            family,
            stored: adapter.body(&change.before),
            desired: adapter.body(&change.after),
            live: adapter.live_copy(&change.before),
            planned: adapter.live_copy(&change.after),
            differences: if has_differences { adapter.classify(sources) } else { Differences::default() },
            stored_identity: stored_identity(before, &identity),
            identity,
            crd: None,
            bundled: None,
            misfit_crd: None,
            builtin: Vec::new(),
            block,
            in_cluster: None,
            claims: Vec::new(),
            drift: sources.drift,
            knows_live_values: family != Family::Kubectl,
            validation: Validation::default(),
        };
        object.join_live_object(live);
        object.find_schema(crds);
        object.claims = object.find_claims();
        object.compare_with_live_object();
        object.validation = object.validate();
        object
    }

    pub fn has_live_copy(&self) -> bool {
        self.planned.is_map()
    }

    /// Whether the server has the planned value at `path` already.
    pub fn is_live_already(&self, path: &Path) -> bool {
        self.has_live_copy() && self.live.at(path).same(self.planned.at(path))
    }

    pub fn is_update(&self) -> bool {
        self.change.action == Action::Update
    }

    pub fn is_after_import(&self) -> bool {
        self.differences.is_after_import
    }

    /// A text plan hides an unchanged name, but not the `id` of a typed resource, which ends in it.
    pub fn name_in_id(&self) -> Option<Guarded> {
        let id = self.change.before.get("id").text().filter(|_| self.family == Family::Typed)?;
        self.family.adapter().identity_in_id(&id)?.name
    }

    /// For fixes. A fragment has a placeholder.
    pub fn address(&self) -> Address {
        self.change.address.clone().unwrap_or_else(|| Address::placeholder(&self.change.resource_type))
    }

    /// A path as findings give it: without the `[0]` of blocks, which a text plan does not print.
    pub fn public_path(&self, path: &Path) -> Path {
        let placed = path.prefix(path.iter().position(|step| step.key() == Some(UNPLACED)).unwrap_or(path.len()));
        match self.family {
            Family::Typed | Family::Other => placed.without_block_indexes(),
            Family::Manifest | Family::Kubectl | Family::Helm => placed,
        }
    }

    /// What the plan sets out to change at, above or below `path`.
    pub fn intended_at<'s>(&'s self, path: &'s Path) -> impl Iterator<Item = &'s Difference<'a>> {
        self.differences.intended().filter(|difference| difference.path.overlaps(path))
    }

    /// The status of a release that the plan wants `deployed` again.
    pub fn unfinished_release_status(&self) -> Option<Guarded> {
        let wants_deployed =
            self.family == Family::Helm && self.is_update() && self.desired.get("status").is("deployed");
        self.stored.get("status").text().filter(|status| wants_deployed && status != "deployed")
    }

    /// The `kubectl` command that prints the live object.
    pub fn kubectl_get(&self, flags: &[&str]) -> Vec<String> {
        let matched = Identity { kind: self.any_crd().map(|found| (&found.crd.kind).into()), ..Identity::default() };
        self.named_identity().or(matched).kubectl_get(flags)
    }

    /// For commands. It also takes what the `id` says, which for a resource that patches an object is that object.
    pub fn named_identity(&self) -> Identity {
        let id = self.change.before.get("id").text().filter(|_| self.family == Family::Typed);
        let part = |key: &str| {
            id.as_ref()?.derive(|id| id.split(',').find_map(|part| part.strip_prefix(key)).map(str::to_owned))
        };
        let name = part("name=").or_else(|| self.name_in_id());
        let namespace =
            part("kind=").map_or(Namespace::NotShown, |_| part("namespace=").map_or(Namespace::None, Namespace::Named));
        let holder = self.change.resource_type.strip_suffix("_data").and_then(typed::kind_of).map(Into::into);
        self.stored_identity.clone().or(Identity {
            kind: part("kind=").or(holder),
            name,
            namespace,
            ..Identity::default()
        })
    }
}

fn identity_in(family: Family, change: &Change, side: &Value) -> Identity {
    let adapter = family.adapter();
    let lookup = |keys: &str| side.dig(keys).text().filter(|text| !text.is_empty());
    let mut identity = adapter.identity(&change.resource_type, &lookup);
    let metadata = adapter.body(side).get("metadata");
    let names_none = metadata.is_map() && metadata.get("namespace").is_unset();
    // In a replacement, an unset namespace turns unknown in the live copy.
    let is_unset =
        metadata.get("namespace").is_not_shown() && adapter.live_copy(side).dig("metadata.namespace").is_unknown();
    if family.has_manifest() && identity.namespace == Namespace::NotShown && (names_none || is_unset) {
        identity.namespace = Namespace::None;
    }
    identity
}

/// What the state hides is unchanged, unless its URL names a kind, which may then be another than the planned one.
fn stored_identity(before: Identity, planned: &Identity) -> Identity {
    let is_other_kind = |plural: &str| planned.kind.as_deref().is_some_and(|kind| builtin::plural(kind) != plural);
    if before.plural.as_deref().is_some_and(is_other_kind) { before } else { before.or(planned.clone()) }
}
