//! Values, paths and versions, and the readers that turn YAML and JSON text into values.

mod broken_yaml;
pub(crate) mod embedded;
mod guarded;
pub(crate) mod hcl;
pub(crate) mod json;
mod limits;
mod order;
mod path;
mod pool;
pub(crate) mod quantity;
mod regex;
mod version;
pub(crate) mod yaml;

use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

pub(crate) use broken_yaml::UNPLACED;
pub(crate) use guarded::Guarded;
use limits::MAX_VALUES;
pub(crate) use limits::{Excess, MAX_DEPTH};
pub(crate) use order::{Order, tree_of};
pub(crate) use path::{Path, Step};
pub(crate) use pool::Pool;
pub(crate) use regex::{LazyRegex, pattern};
pub(crate) use version::{Version, VersionRange};

/// One pointer wide, which keeps a large plan small. Readers share equal ones through a `Pool`.
pub(crate) type Text = arcstr::ArcStr;

const HASHING: foldhash::quality::FixedState = foldhash::quality::FixedState::with_seed(0);

/// Like `text.split('\n')`, which has no SIMD on wasm.
pub(crate) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Value {
    pub data: Data,
    /// The line that it was read from, counted from 1.
    pub line: u32,
    /// How many members of this map the text plan folded away. For a list of blocks, how many blocks of any name it
    /// folded away beside them.
    pub hidden: u16,
    pub sensitive: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) enum Data {
    #[default]
    Absent,
    Null,
    /// `(known after apply)`.
    Unknown,
    /// There is a value, but the plan hides it. Equal ids stand for the same value.
    NotShown(u32),
    Bool(bool),
    Number(Guarded),
    String(Guarded),
    List(Arc<[Value]>),
    /// Sorted by key.
    Map(Arc<[(Text, Value)]>),
    Document(Arc<Document>),
}

/// A string that holds YAML or JSON.
#[derive(Clone, Debug, Default)]
pub(crate) struct Document {
    pub root: Value,
    /// Tells apart strings that differ only in comments, layout or key order.
    pub spelling: u64,
    pub is_json: bool,
    /// The text did not parse, so `root` comes from its indentation alone.
    pub repaired: bool,
    /// The line of a value that `root` lacks, because its key is written again.
    pub overridden_line: Option<u32>,
    /// What is printed in place of a sensitive one, whose keys are secret too.
    pub mask: Option<Text>,
}

/// What a reader does with strings.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// Look inside those that hold YAML or JSON.
    Plan,
    /// Drop descriptions, which are most of a CRD.
    Schema,
}

pub(crate) static ABSENT: Value = Value::new(Data::Absent, 0);
static NOT_SHOWN: Value = Value::new(Data::NotShown(0), 0);

/// In a map this small a scan beats a binary search, since most keys differ in length.
const MAX_SCANNED_ENTRIES: usize = 12;

fn position_of(key: &str, entries: &[(Text, Value)]) -> Option<usize> {
    if entries.len() <= MAX_SCANNED_ENTRIES {
        return entries.iter().position(|(name, _)| name == key);
    }
    entries.binary_search_by(|(name, _)| key_order(name, key)).ok()
}

/// Like `str::cmp`, which calls `memcmp`. Most keys differ in their first letters, sooner than that call returns.
#[inline(always)]
pub(crate) fn key_order(a: &str, b: &str) -> Ordering {
    if std::ptr::eq(a, b) {
        return Ordering::Equal;
    }
    a.bytes().zip(b.bytes()).find(|(a, b)| a != b).map_or(a.len().cmp(&b.len()), |(a, b)| a.cmp(&b))
}

impl Value {
    pub const fn new(data: Data, line: u32) -> Self {
        Self { data, line, hidden: 0, sensitive: false }
    }

    pub fn string(text: impl Into<Guarded>, line: u32) -> Self {
        Self::new(Data::String(text.into()), line)
    }

    pub fn list(items: impl IntoIterator<Item = Value>, line: u32) -> Self {
        Self::new(Data::List(items.into_iter().collect()), line)
    }

    pub fn map(mut entries: Vec<(Text, Value)>, line: u32) -> Self {
        Self::map_from_tail(&mut entries, 0, line)
    }

    /// Takes `entries[start..]`, so that a reader can share one buffer between levels. The last duplicate wins.
    pub fn map_from_tail(entries: &mut Vec<(Text, Value)>, start: usize, line: u32) -> Self {
        if entries[start..].is_sorted_by(|a, b| key_order(&a.0, &b.0).is_lt()) {
            return Self::new(Data::Map(entries.drain(start..).collect()), line);
        }
        let mut tail: Vec<_> = entries.drain(start..).rev().collect();
        tail.sort_by(|a, b| a.0.cmp(&b.0));
        tail.dedup_by(|a, b| a.0 == b.0);
        Self::new(Data::Map(tail.into()), line)
    }

    /// Tells it from every other value of the same input, equal or not.
    pub fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// The parsed content of a document, or else the value itself. A sensitive document stays shut.
    pub fn content(&self) -> &Value {
        match &self.data {
            Data::Document(document) if !self.sensitive => &document.root,
            _ => self,
        }
    }

    pub fn get(&self, key: &str) -> &Value {
        let content = self.content();
        match &content.data {
            Data::Map(entries) => match position_of(key, entries) {
                Some(index) => &entries[index].1,
                None if content.hidden > 0 => &NOT_SHOWN,
                None => &ABSENT,
            },
            Data::Unknown | Data::NotShown(_) => content,
            _ => &ABSENT,
        }
    }

    pub fn index(&self, index: usize) -> &Value {
        match &self.content().data {
            Data::List(items) => items.get(index).unwrap_or(&ABSENT),
            Data::Unknown | Data::NotShown(_) => self,
            _ => &ABSENT,
        }
    }

    pub fn step(&self, step: &Step) -> &Value {
        match step {
            Step::Key(key) => self.get(key),
            Step::Index(index) => self.index(*index),
            Step::Match(_) => &NOT_SHOWN,
        }
    }

    pub fn at(&self, steps: &[Step]) -> &Value {
        steps.iter().fold(self, Value::step)
    }

    /// Follows dotted keys, and passes through the one-element lists that Terraform makes of blocks.
    pub fn dig(&self, keys: &str) -> &Value {
        keys.split('.').fold(self, |value, key| value.items().first().unwrap_or(value).get(key))
    }

    pub fn items(&self) -> &[Value] {
        match &self.content().data {
            Data::List(items) => items,
            _ => &[],
        }
    }

    pub fn entries(&self) -> &[(Text, Value)] {
        match &self.content().data {
            Data::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn children(&self) -> impl Iterator<Item = (Step, &Value)> {
        let items = self.items().iter().enumerate().map(|(index, item)| (Step::Index(index), item));
        items.chain(self.entries().iter().map(|(key, value)| (Step::Key(key.clone()), value)))
    }

    /// Calls `visit` on this value and all below it. Returning false skips what is below.
    pub fn walk<'a>(&'a self, path: &mut Path, visit: &mut impl FnMut(&Path, &'a Value) -> bool) {
        if visit(path, self) {
            for (step, child) in self.children() {
                path.push(step);
                child.walk(path, visit);
                path.pop();
            }
        }
    }

    /// Whether `test` holds here or anywhere below.
    pub fn any(&self, test: &impl Fn(&Value) -> bool) -> bool {
        test(self)
            || match &self.content().data {
                Data::List(items) => items.iter().any(|item| item.any(test)),
                Data::Map(entries) => entries.iter().any(|(_, value)| value.any(test)),
                _ => false,
            }
    }

    /// A string, number or boolean, in the form that is safe to print.
    pub fn text(&self) -> Option<Guarded> {
        match &self.data {
            Data::String(text) | Data::Number(text) => Some(text.clone()),
            Data::Bool(_) => self.scalar().map(Guarded::from),
            _ => None,
        }
    }

    /// Whether it is a string, number or boolean with this text.
    pub fn is(&self, text: &str) -> bool {
        self.scalar() == Some(text)
    }

    pub fn holds_secret(&self) -> bool {
        self.any(&|part| match &part.data {
            Data::String(text) | Data::Number(text) => text.holds_secret(),
            Data::Document(document) => document.mask.is_some(),
            _ => false,
        })
    }

    /// The real text of a string. This, `scalar` and `strings` give secrets away, so rules use `text`.
    pub fn as_str(&self) -> Option<&str> {
        match &self.data {
            Data::String(text) => Some(text),
            _ => None,
        }
    }

    /// The text of a string, number or boolean.
    pub fn scalar(&self) -> Option<&str> {
        match &self.data {
            Data::String(text) | Data::Number(text) => Some(text),
            Data::Bool(truth) => Some(if *truth { "true" } else { "false" }),
            _ => None,
        }
    }

    pub fn strings(&self) -> impl Iterator<Item = &str> {
        self.items().iter().filter_map(Value::as_str)
    }

    pub fn is_true(&self) -> bool {
        matches!(self.data, Data::Bool(true))
    }

    pub fn is_absent(&self) -> bool {
        matches!(self.data, Data::Absent)
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null)
    }

    pub fn is_unset(&self) -> bool {
        self.is_absent() || self.is_null()
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown)
    }

    pub fn is_not_shown(&self) -> bool {
        matches!(self.data, Data::NotShown(_))
    }

    pub fn is_map(&self) -> bool {
        matches!(self.data, Data::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.data, Data::List(_))
    }

    pub fn is_container(&self) -> bool {
        self.is_map() || self.is_list()
    }

    /// Set, and all of it is visible and known.
    pub fn is_fully_known(&self) -> bool {
        !self.is_unset() && !self.any(&|v| v.is_unknown() || v.is_not_shown() || v.content().hidden > 0)
    }

    /// Equal as Terraform sees it, wherever each stands in the input. An unknown equals nothing.
    pub fn same(&self, other: &Value) -> bool {
        match (&self.data, &other.data) {
            (Data::Absent, Data::Absent) | (Data::Null, Data::Null) => true,
            (Data::NotShown(a), Data::NotShown(b)) => a == b,
            (Data::Bool(a), Data::Bool(b)) => a == b,
            (Data::Number(a), Data::Number(b)) | (Data::String(a), Data::String(b)) => a == b,
            (Data::List(a), Data::List(b)) => a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.same(b)),
            (Data::Map(a), Data::Map(b)) => {
                a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| a.0 == b.0 && a.1.same(&b.1))
            }
            (Data::Document(a), Data::Document(b)) => a.spelling == b.spelling && a.root.same(&b.root),
            _ => false,
        }
    }

    /// Equal for values that are the `same`.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = HASHING.build_hasher();
        self.feed(&mut hasher);
        hasher.finish()
    }

    fn feed(&self, hasher: &mut impl Hasher) {
        std::mem::discriminant(&self.data).hash(hasher);
        match &self.data {
            Data::Absent | Data::Null | Data::Unknown => {}
            Data::NotShown(id) => id.hash(hasher),
            Data::Bool(truth) => truth.hash(hasher),
            Data::Number(text) | Data::String(text) => text.hash(hasher),
            Data::Document(document) => (document.spelling, document.root.fingerprint()).hash(hasher),
            Data::List(items) => {
                items.len().hash(hasher);
                items.iter().for_each(|item| item.feed(hasher));
            }
            Data::Map(entries) => {
                entries.len().hash(hasher);
                for (key, value) in entries.iter() {
                    key.hash(hasher);
                    value.feed(hasher);
                }
            }
        }
    }
}
