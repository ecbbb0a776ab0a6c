//! Copies parts of the model, with each value replaced by what the link is to show of it.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use super::kept;
use super::ledger::{Masker, Why};
use super::message::{self, Piece};
use super::parts::{OfRun, Part};
use crate::plan::{self, Block, Change, Diagnostic, Gap, Input, LiveObject, Refreshed, Run, Setting, Writer};
use crate::provider::Family;
use crate::value::{Data, Document, Guarded, Path, Step, Text, Value, hcl, pattern};

pub(super) struct Redactor<'d> {
    pub masker: Masker<'d>,
    /// The kinds, names and namespaces of the input's objects.
    pub names: &'d HashSet<Text>,
}

impl Redactor<'_> {
    /// The text of a link's plan.
    pub fn write(&mut self, input: &Input, parts: &BTreeSet<Part>) -> String {
        let (mut blocks, mut live, mut in_runs) = (Vec::new(), Vec::new(), Vec::new());
        for part in parts {
            match *part {
                Part::Block(index) => blocks.push(self.block(&input.blocks[index])),
                Part::Live(index) => live.push(self.live_object(&input.live[index])),
                Part::InRun(run, part) => in_runs.push((run, part)),
            }
        }
        let of_runs = in_runs.chunk_by(|a, b| a.0 == b.0);
        let runs = of_runs.map(|parts| self.run(&input.runs[parts[0].0], parts.iter().map(|(_, part)| *part)));
        plan::write(&Vec::from_iter(runs), &blocks, &live, &input.versions)
    }

    fn run(&mut self, run: &Run, parts: impl Iterator<Item = OfRun>) -> Run {
        let mut copy = Run { unit: run.unit.clone(), number: run.number, form: run.form, ..Run::default() };
        copy.is_test = run.is_test;
        copy.gaps.extend(run.gaps.iter().filter(|gap| **gap == Gap::PlanningStopped).cloned());
        let mut has_whole_log = false;
        for part in parts {
            match part {
                OfRun::Change(index) => copy.changes.push(self.change(&run.changes[index])),
                OfRun::Drift(index) => copy.drift.push(self.change(&run.drift[index])),
                OfRun::Untouched(index) => {
                    let refreshed = &run.untouched[index];
                    let id = self.masker.value(&refreshed.id, "id", Why::Identity).into();
                    copy.untouched.push(Refreshed { id, ..refreshed.clone() });
                }
                OfRun::Diagnostic(index) => copy.diagnostics.push(self.diagnostic(&run.diagnostics[index])),
                OfRun::Configuration => copy.configuration_source = self.configuration(&run.configuration_source),
                OfRun::Log => has_whole_log = true,
                OfRun::Ending => {
                    (copy.has_whole_plan, copy.gaps) = (run.has_whole_plan, run.gaps.clone());
                    (copy.outputs, copy.accepted) = (run.outputs, run.accepted);
                }
            }
        }
        copy.log = run.log.clone();
        if !has_whole_log {
            let changed = copy.changes.iter().map(|change| &change.address);
            let named: HashSet<_> = changed.chain(copy.diagnostics.iter().map(|it| &it.address)).flatten().collect();
            copy.log.keep(|address| named.contains(address));
        }
        copy.log.rewrite_ids(|address, id| {
            id_is_name(&address.resource_type).then(|| self.masker.value(id, "id", Why::Identity).into())
        });
        copy
    }

    fn change(&mut self, change: &Change) -> Change {
        let id_is_name = id_is_name(&change.resource_type);
        let [before, after] = [&change.before, &change.after].map(|side| self.value(side, &mut Vec::new(), id_is_name));
        let mut forced = change.forced.clone();
        forced.iter_mut().for_each(|forced| forced.path = self.path(&forced.path));
        Change { before, after, forced, ..change.clone() }
    }

    /// The names of managers and their times are what a live object is given for, so they stay.
    fn live_object(&mut self, live: &LiveObject) -> LiveObject {
        let value = self.value(&live.value, &mut Vec::new(), false);
        let writer = |writer: &Writer| Writer {
            manager: self.masker.value(&writer.manager, "a manager", Why::Identity).into(),
            time: writer.time.as_ref().map(|time| self.masker.value(time, "a time", Why::Measure).into()),
            fields: writer.fields.iter().map(|path| self.path(path)).collect(),
            ..*writer
        };
        LiveObject { value, writers: live.writers.iter().map(writer).collect(), file: None }
    }

    fn path(&mut self, path: &Path) -> Path {
        path.iter().map(|step| step.key().map_or(step.clone(), |key| Step::Key(self.key(key)))).collect()
    }

    fn value<'v>(&mut self, value: &'v Value, keys: &mut Vec<&'v str>, id_is_name: bool) -> Value {
        let place = keys.last().copied().unwrap_or_default();
        let data = match &value.data {
            Data::String(text) => {
                let is_name = kept::is_identity(keys) || id_is_name && keys[..] == ["id"];
                Data::String(self.masker.value(text, place, if is_name { Why::Identity } else { Why::Masked }).into())
            }
            Data::Number(text) => match self.masker.value(text, place, Why::Measure) {
                number if *text == *number => Data::Number(number.into()),
                mask => Data::String(mask.into()),
            },
            Data::List(items) => Data::List(items.iter().map(|item| self.value(item, keys, id_is_name)).collect()),
            Data::Map(entries) => {
                let entry = |(key, child): &'v (Text, Value)| {
                    keys.push(key);
                    let child = self.value(child, keys, id_is_name);
                    keys.pop();
                    (self.key(key), child)
                };
                Value::map(entries.iter().map(entry).collect(), value.line).data
            }
            Data::Document(document) => match &document.mask {
                Some(mask) => Data::String(mask.clone().into()),
                None => {
                    let root = self.value(&document.root, keys, id_is_name);
                    Data::Document(Arc::new(Document { root, ..(**document).clone() }))
                }
            },
            other => other.clone(),
        };
        Value { data, ..*value }
    }

    fn key(&mut self, key: &str) -> Text {
        if kept::is_key(key) { key.into() } else { self.masker.value(&key.into(), "a key", Why::Masked) }
    }

    /// All of it is addresses and the names of arguments, but for providers, and the patterns in `ignore_annotations`.
    fn configuration(&mut self, source: &Value) -> Value {
        let data = match &source.data {
            Data::List(items) => Data::List(items.iter().map(|item| self.configuration(item)).collect()),
            Data::Map(entries) => {
                let entry = |(key, child): &(Text, Value)| match key.as_str() {
                    "constant_value" => (key.clone(), self.value(child, &mut vec!["a pattern"], false)),
                    "provider_config_key" => (key.clone(), self.value(child, &mut vec!["a provider"], false)),
                    _ => (key.clone(), self.configuration(child)),
                };
                Data::Map(entries.iter().map(entry).collect())
            }
            other => other.clone(),
        };
        Value { data, ..*source }
    }

    fn diagnostic(&mut self, diagnostic: &Diagnostic) -> Diagnostic {
        let address = diagnostic.address.as_ref().map(|address| address.text.as_str());
        diagnostic.reworded(|text| {
            let pieces = |text| message::split(text).into_iter();
            let mut reword = |text| -> String {
                pieces(text).map(|(piece, part)| self.piece(piece, &diagnostic.excerpt(part)).to_string()).collect()
            };
            match address {
                Some(address) => text.split(address).map(&mut reword).collect::<Vec<_>>().join(address),
                None => reword(text),
            }
        })
    }

    fn piece(&mut self, piece: Piece, text: &Guarded) -> Text {
        let is_own_wording = piece == Piece::Structure || piece == Piece::Wording && !self.masker.is_copy(text);
        if is_own_wording && !text.holds_secret() || text.trim().is_empty() {
            return (**text).into();
        }
        // kubectl and Helm write `NAMESPACE/NAME`.
        let is_name = piece == Piece::Name || text.split('/').all(|part| self.names.contains(part));
        self.masker.value(text, "an error", if is_name { Why::Identity } else { Why::Masked })
    }

    fn block(&mut self, block: &Block) -> Block {
        let settings = block.settings.iter().map(|setting| self.setting(setting)).collect();
        Block { settings, ..block.clone() }
    }

    fn setting(&mut self, setting: &Setting) -> Setting {
        let keys: Vec<&str> = setting.parents.iter().chain([&setting.name]).map(Text::as_str).collect();
        let value = setting.value.as_ref().map(|written| {
            let is_reference = pattern!(r"^[a-z][\w-]*(?:\.[A-Za-z_][\w-]*|\[[\d*]+\])+$").is_match(written);
            let names_field = setting.is_entry() && kept::is_key(&written.replace(['"', '\\'], ""));
            if (is_reference || names_field) && !written.holds_secret() {
                return written.clone();
            }
            let literal = setting.literal();
            let is_name = kept::is_identity(&keys) && literal.is_some();
            let text = literal.as_ref().unwrap_or(written);
            match self.masker.value(text, &setting.name, if is_name { Why::Identity } else { Why::Masked }) {
                shown if *text == *shown => Guarded::from(&**written),
                mask => hcl::quote(&mask).into(),
            }
        });
        let parents = setting.parents.iter().map(|key| self.key(key)).collect();
        Setting { name: self.key(&setting.name), parents, value, line: setting.line }
    }
}

/// The ID of a Kubernetes object is its namespace and name.
fn id_is_name(resource_type: &str) -> bool {
    Family::of(resource_type) != Family::Other
}
