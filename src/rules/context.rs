//! What rules may ask about one run as a whole.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeSet, HashMap, HashSet};

use super::blocks::BlockIndex;
use super::recurrence::{self, Recurrence};
use super::shared::{self, HolderIndex};
use super::{moves, renamed_modules};
use crate::failure::{Clues, Failure};
use crate::object::{LiveIndex, Object};
use crate::plan::{Action, Address, Block, Change, Input, Run, Versions, terragrunt};
use crate::provider::Sources;
use crate::schema::{Crd, Index};
use crate::value::{Guarded, VersionRange};

/// Enough of a block's instances, or of its dependents, to point the way.
const MAX_RELATED: usize = 100;

/// What all runs of a paste share.
pub(crate) struct Background<'a> {
    pub input: &'a Input<'a>,
    crds: Index<'a>,
    live: LiveIndex<'a>,
    pasted: BlockIndex<'a>,
    consulted: RefCell<BTreeSet<String>>,
}

impl<'a> Background<'a> {
    pub fn new(input: &'a Input<'a>, crds: Vec<&'a Crd>) -> Self {
        Self {
            input,
            crds: Index::new(crds),
            live: LiveIndex::of(&input.live),
            pasted: BlockIndex::of(&input.blocks),
            consulted: RefCell::default(),
        }
    }

    /// One for each run, in order.
    pub fn contexts(&'a self) -> Vec<Context<'a>> {
        let mut contexts = Vec::new();
        for (index, run) in self.input.runs.iter().enumerate() {
            contexts.push(Context::new(self, index, run));
            contexts[index].recurrences = recurrence::find(&contexts, &self.input.recurring);
        }
        contexts
    }

    /// Whether a finding rests on a CRD that was matched to no change. Known once the rules have run.
    pub fn was_consulted(&self, crd: &Crd) -> bool {
        self.consulted.borrow().contains(&crd.name())
    }
}

pub(crate) struct Context<'a> {
    background: &'a Background<'a>,
    /// Of the run, among those of the input.
    pub index: usize,
    pub run: &'a Run,
    /// One for each change, in order.
    pub objects: Vec<Object<'a>>,
    /// One for each diagnostic, in order.
    pub failures: Vec<Failure<'a>>,
    /// Terragrunt has warned that it planned with `mock_outputs`.
    pub(super) has_mocked_inputs: bool,
    configuration: BlockIndex<'a>,
    by_address: HashMap<&'a Address, usize>,
    /// By the address without instance keys, with its modules and without them.
    by_block: HashMap<String, Vec<usize>>,
    by_local_block: HashMap<String, Vec<usize>>,
    by_action: HashMap<Action, Vec<usize>>,
    failures_by_address: HashMap<Option<&'a Address>, Vec<usize>>,
    /// For each destroyed object that is created again at another address, the index of that create.
    successors: HashMap<usize, usize>,
    /// The indexes of those creates.
    arrivals: HashSet<usize>,
    pub(super) holders: OnceCell<HolderIndex>,
    pub(super) renamed_modules: Vec<renamed_modules::RenamedModule>,
    /// By the index of the object.
    recurrences: HashMap<usize, Recurrence>,
    gone: HashMap<&'a Address, &'a Change>,
    destroyed_by_apply: HashSet<&'a Address>,
    /// By their name, the indexes of the namespaces and CRDs that the plan destroys. Only a CRD's name has a dot.
    destroyed_parents: HashMap<Guarded, Vec<usize>>,
    /// What `changing_source` found behind each module input.
    input_sources: RefCell<HashMap<String, Option<usize>>>,
}

impl<'a> Context<'a> {
    fn new(background: &'a Background<'a>, index: usize, run: &'a Run) -> Self {
        let clues = Clues::of(run, &background.input.blocks);
        let deleted = run.drift.iter().filter(|drift| drift.action == Action::Delete);
        let mut context = Self {
            background,
            index,
            run,
            objects: Vec::with_capacity(run.changes.len()),
            failures: run.diagnostics.iter().map(|diagnostic| Failure::read(diagnostic, &clues)).collect(),
            has_mocked_inputs: run.diagnostics.iter().any(|it| it.text.contains(terragrunt::MOCKED)),
            configuration: BlockIndex::of(&run.configuration),
            by_address: HashMap::new(),
            by_block: HashMap::new(),
            by_local_block: HashMap::new(),
            by_action: HashMap::new(),
            failures_by_address: HashMap::new(),
            successors: HashMap::new(),
            arrivals: HashSet::new(),
            holders: OnceCell::new(),
            renamed_modules: Vec::new(),
            recurrences: HashMap::new(),
            gone: deleted.filter_map(|drift| Some((drift.address.as_ref()?, drift))).collect(),
            destroyed_by_apply: run.log.destroyed.iter().collect(),
            destroyed_parents: HashMap::new(),
            input_sources: RefCell::default(),
        };
        for (position, failure) in context.failures.iter().enumerate() {
            context.failures_by_address.entry(failure.address).or_default().push(position);
        }
        let drift: HashMap<_, _> = run.drift.iter().filter_map(|drift| Some((drift.key()?, drift))).collect();
        for change in &run.changes {
            context.add_object(change, change.key().and_then(|key| drift.get(&key).copied()));
        }
        context.successors = moves::pair_up(&context);
        context.arrivals = context.successors.values().copied().collect();
        context.renamed_modules = renamed_modules::find(&context);
        context
    }

    fn add_object(&mut self, change: &'a Change, drift: Option<&'a Change>) {
        let index = self.objects.len();
        let address = change.address.as_ref();
        let configuration = address.and_then(|address| self.configuration.named(&address.block()).first().copied());
        let pasted = address.and_then(|address| self.pasted_block(address));
        self.objects.push(Object::new(
            index,
            Sources { change, drift, configuration },
            pasted,
            &self.background.crds,
            &self.background.live,
        ));
        let object = &self.objects[index];
        let is_parent =
            || ["Namespace", "CustomResourceDefinition"].iter().any(|it| object.stored_identity.is_kind(it));
        if object.is_destroyed()
            && is_parent()
            && let Some(name) = object.stored_identity.name.clone()
        {
            self.destroyed_parents.entry(name).or_default().push(index);
        }
        self.by_action.entry(change.action).or_default().push(index);
        if let Some(address) = address.filter(|_| change.deposed.is_none()) {
            self.by_address.insert(address, index);
            self.by_block.entry(address.block()).or_default().push(index);
            self.by_local_block.entry(address.local_block()).or_default().push(index);
        }
    }

    pub fn versions(&self) -> &'a Versions {
        &self.background.input.versions
    }

    pub(super) fn version(&self, provider: &str) -> VersionRange {
        self.versions().provider(provider)
    }

    pub(super) fn crds(&self) -> &'a [&'a Crd] {
        self.background.crds.all()
    }

    /// Records that a finding rests on a CRD that was matched to no change, so that a link keeps it.
    pub(super) fn consult(&self, crd: &'a Crd) -> &'a Crd {
        self.background.consulted.borrow_mut().insert(crd.name());
        crd
    }

    /// The only given CRD of that kind, or the only one at all if the kind is not known.
    pub(super) fn only_crd(&self, kind: Option<&str>) -> Option<&'a Crd> {
        let mut fitting = self.crds().iter().filter(|crd| kind.is_none_or(|kind| kind == crd.kind));
        fitting.next().filter(|_| fitting.next().is_none()).map(|crd| self.consult(crd))
    }

    pub(super) fn with_action(&self, action: Action) -> impl Iterator<Item = &Object<'a>> {
        self.by_action.get(&action).into_iter().flatten().map(|&index| &self.objects[index])
    }

    /// A destroy run does not.
    pub(super) fn plans_any_write(&self) -> bool {
        [Action::Create, Action::Update, Action::Replace].iter().any(|action| self.by_action.contains_key(action))
    }

    /// The namespace and the CRD of `object`, where this plan destroys them. Each cluster can have its own.
    pub(super) fn destroyed_parents_of(&self, object: &Object) -> Vec<Address> {
        let (identity, address) = (&object.stored_identity, object.address());
        let names = [identity.namespace.name().cloned(), shared::qualified_kind(identity).map(Guarded::from)];
        let mut found = Vec::new();
        for name in names.iter().flatten() {
            let parents = self.objects_at(self.destroyed_parents.get(name)).map(Object::address);
            let (own, others): (Vec<_>, _) = parents.partition(|it| it.module_prefix() == address.module_prefix());
            found.extend(if own.is_empty() { others } else { own });
        }
        found
    }

    /// The live object at that address, and never a deposed one.
    pub fn object_at(&self, address: &Address) -> Option<&Object<'a>> {
        self.by_address.get(address).map(|&index| &self.objects[index])
    }

    /// The instances of a block. Pasted HCL does not say which module it is in, so its name fits any.
    pub(super) fn instances(&self, block: &str) -> impl Iterator<Item = &Object<'a>> + use<'_, 'a> {
        self.objects_at(self.by_block.get(block).or_else(|| self.by_local_block.get(block)))
    }

    /// The instances of the blocks with this name in all modules.
    pub(super) fn instances_anywhere(&self, block: &str) -> impl Iterator<Item = &Object<'a>> + use<'_, 'a> {
        self.objects_at(self.by_local_block.get(block))
    }

    fn objects_at<'s>(&'s self, indexes: Option<&'s Vec<usize>>) -> impl Iterator<Item = &'s Object<'a>> {
        indexes.into_iter().flatten().take(MAX_RELATED).map(|&index| &self.objects[index])
    }

    /// The create that a destroyed object only moves to.
    pub(super) fn successor_of(&self, object: &Object) -> Option<&Object<'a>> {
        self.successors.get(&object.index).map(|&index| &self.objects[index])
    }

    /// The changes of this run and of those beside it. Without its key, a second instance reads as another run.
    pub(super) fn changes_of_excerpt(&self) -> impl Iterator<Item = &'a Change> {
        let runs = &self.background.input.runs;
        let goes_on = |index: usize| {
            let (run, next) = (&runs[index], runs.get(index + 1));
            !run.has_whole_plan && run.log.is_empty() && !run.has_errors() && next.is_some_and(|it| it.unit == run.unit)
        };
        let first = self.index - usize::from(self.index > 0 && goes_on(self.index - 1));
        let last = self.index + usize::from(goes_on(self.index));
        runs[first..=last].iter().flat_map(|run| run.changes.iter().take(MAX_RELATED))
    }

    /// The note that the refresh no longer found this object.
    pub(super) fn disappearance_of(&self, object: &Object) -> Option<&'a Change> {
        self.gone.get(object.change.address.as_ref()?).copied()
    }

    pub(super) fn has_any_disappearance(&self) -> bool {
        !self.gone.is_empty()
    }

    /// Whether the apply's log shows that.
    pub(super) fn was_destroyed(&self, address: &Address) -> bool {
        self.destroyed_by_apply.contains(address)
    }

    /// Whether it is the create that a destroyed object only moves to.
    pub(super) fn is_successor(&self, object: &Object) -> bool {
        self.arrivals.contains(&object.index)
    }

    /// Whether all of its diff comes back after every apply.
    pub fn recurs(&self, object: &Object) -> bool {
        self.recurrence(object).is_whole
    }

    pub(super) fn recurrence(&self, object: &Object) -> &Recurrence {
        self.recurrences.get(&object.index).unwrap_or(Recurrence::NONE)
    }

    pub(super) fn failures_about<'s>(&'s self, address: Option<&'s Address>) -> impl Iterator<Item = &'s Failure<'a>> {
        let by_address: &HashMap<Option<&'s Address>, _> = &self.failures_by_address;
        let positions = by_address.get(&address).into_iter().flatten();
        positions.take(MAX_RELATED).map(|&position| &self.failures[position])
    }

    /// HCL that was pasted outside of any unit serves them all.
    fn is_visible(&self, block: &Block) -> bool {
        block.unit.is_none() || block.unit == self.run.unit
    }

    /// A block whose module is not known fits an address in any.
    pub fn pasted_block(&self, address: &Address) -> Option<&'a Block> {
        let named = |name: String| self.written_blocks(&name);
        named(address.block()).next().or_else(|| named(address.local_block()).find(|block| block.module.is_none()))
    }

    /// The blocks of that name in the pasted HCL or the given folder.
    pub(super) fn written_blocks(&self, name: &str) -> impl Iterator<Item = &'a Block> + use<'_, 'a> {
        self.background.pasted.named(name).iter().copied().filter(|block| self.is_visible(block))
    }

    /// Pieces of HCL that were pasted without the header of their resource.
    pub(super) fn headerless_blocks(&self) -> impl Iterator<Item = &'a Block> {
        self.written_blocks("")
    }

    /// All of the pasted HCL and of the given folder.
    pub(super) fn visible_blocks(&self) -> impl Iterator<Item = &'a Block> + use<'_, 'a> {
        self.background.input.blocks.iter().filter(|block| self.is_visible(block))
    }

    /// The address of the one resource whose HCL is in the paste.
    pub(super) fn only_pasted_resource(&self) -> Option<Address> {
        let mut resources =
            self.visible_blocks().filter_map(Block::address).filter(|address| !address.is_data_source());
        resources.next().filter(|_| resources.next().is_none())
    }

    /// The block of that name in a JSON plan, or else the pasted one.
    pub(super) fn block(&self, name: &str) -> Option<&'a Block> {
        let exact = self.configuration.named(name).iter().copied().chain(self.written_blocks(name)).next();
        exact.or_else(|| self.pasted_block(&Address::parse(name)?))
    }

    /// The blocks that refer to `name` or depend on it, directly or through others.
    pub(super) fn dependents(&self, name: &'a str) -> Vec<&'a Block> {
        let mut found: Vec<&Block> = Vec::new();
        let mut pending = vec![name];
        while let Some(name) = pending.pop().filter(|_| found.len() < MAX_RELATED) {
            let referring =
                self.configuration.referring_to(name).iter().chain(self.background.pasted.referring_to(name));
            for &block in referring.take(MAX_RELATED).filter(|block| self.is_visible(block)) {
                if !found.iter().any(|known| known.name == block.name) {
                    found.push(block);
                    pending.push(&block.name);
                }
            }
        }
        found.retain(|block| !block.is_module_input);
        found
    }

    /// Of the resources that `targets` name, directly or through module inputs, one that this plan changes.
    /// A deferred read comes first.
    pub(super) fn changing_source(&self, targets: impl Iterator<Item = &'a str>) -> Option<&Object<'a>> {
        let behind = |target: &'a str| match self.configuration.named(target) {
            [input] if input.is_module_input => self.source_of_input(input),
            _ => self.instances(target).find(|object| object.change.action != Action::NoOp),
        };
        targets.filter_map(behind).min_by_key(|source| source.change.action != Action::Read)
    }

    /// Many resources can use one input that refers to many others, so each input is followed once.
    fn source_of_input(&self, input: &'a Block) -> Option<&Object<'a>> {
        let known = self.input_sources.borrow().get(input.name.as_str()).copied();
        let index = known.unwrap_or_else(|| {
            let targets = input.references.iter().map(|(_, target)| target.as_str());
            self.changing_source(targets).map(|source| source.index)
        });
        self.input_sources.borrow_mut().insert(input.name.clone(), index);
        index.map(|index| &self.objects[index])
    }
}
