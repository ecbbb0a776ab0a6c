//! YAML text into values that know their line.

use std::collections::HashMap;

use granit_parser::{Event, Parser, ScalarStyle};

use super::{Data, Excess, MAX_DEPTH, MAX_VALUES, Pool, Purpose, Text, Value, embedded};

/// How many times its own size a text may grow through aliases. Real anchors stay far below.
const MAX_ALIAS_GROWTH: usize = 50;
const MAX_ALIAS_WEIGHT: usize = 50_000_000;
/// Nobody writes a larger map by hand, so it is not searched for a key that stands twice.
const MAX_KEYS_BY_HAND: usize = 1000;

pub(crate) struct YamlError {
    pub line: u32,
    /// Never quotes the input, which may be secret.
    pub reason: String,
}

pub(crate) struct Parsed {
    /// One value per document.
    pub documents: Vec<Value>,
    /// The line of the first value that is lost, because its map has the same key again with another.
    pub overridden_line: Option<u32>,
}

/// Gives the input line for a line of the text, counted from 0.
pub(crate) type LineMap<'a> = &'a dyn Fn(usize) -> u32;

/// A finished node, with what a copy of it would cost.
#[derive(Clone)]
struct Node {
    value: Value,
    weight: usize,
    height: usize,
}

#[derive(Default)]
struct Open {
    is_map: bool,
    anchor: usize,
    line: u32,
    weight: usize,
    height: usize,
    key: Option<(Text, u32)>,
    entries: Vec<(Text, Value)>,
    merged: Vec<(Text, Value)>,
    items: Vec<Value>,
}

impl Open {
    fn add(&mut self, node: Node, pool: &mut Pool) {
        self.weight += node.weight;
        self.height = self.height.max(node.height);
        let value = node.value;
        match self.key.take() {
            _ if !self.is_map => self.items.push(value),
            None => self.key = Some((pool.text(value.scalar().unwrap_or("null")), value.line)),
            Some((key, _)) if key == "<<" => {
                let sources = value.items().iter().rev().chain([&value]);
                self.merged.extend(sources.flat_map(|source| source.entries().iter().cloned()));
            }
            Some((key, line)) => self.entries.push((key, Value { line, ..value })),
        }
    }

    fn overridden_line(&self) -> Option<u32> {
        // What a program has encoded is sorted, and so has no key twice.
        if self.entries.is_sorted_by(|a, b| a.0 < b.0) {
            return None;
        }
        let mut earlier = HashMap::new();
        self.entries.iter().find_map(|(key, value)| Some(earlier.insert(key, value).filter(|it| !it.same(value))?.line))
    }

    fn close(mut self) -> Node {
        self.merged.append(&mut self.entries);
        let value = if self.is_map { Value::map(self.merged, self.line) } else { Value::list(self.items, self.line) };
        Node { value, weight: self.weight + 1, height: self.height + 1 }
    }
}

/// `depth` is how deep the text already stands in another value.
pub(crate) fn parse(text: &str, lines: LineMap, purpose: Purpose, depth: usize) -> Result<Parsed, YamlError> {
    let mut anchors: HashMap<usize, Node> = HashMap::new();
    let mut open: Vec<Open> = Vec::new();
    let (mut documents, mut pool) = (Vec::new(), Pool::default());
    let mut overridden_line = None;
    let mut alias_budget = text.len().saturating_mul(MAX_ALIAS_GROWTH).min(MAX_ALIAS_WEIGHT);
    for (count, event) in Parser::new_from_str(text).enumerate() {
        let (event, span) = event.map_err(|error| YamlError {
            line: lines(error.marker().line().saturating_sub(1)),
            reason: error.info(),
        })?;
        let index = span.start.line().saturating_sub(1);
        let line = lines(index);
        let fail = |reason: String| Err(YamlError { line, reason });
        let too_deep = || fail(format!("it {}", Excess::Depth));
        if count > MAX_VALUES {
            return fail(format!("it {}", Excess::Values));
        }
        let (node, anchor) = match event {
            Event::MappingStart { anchor_id, .. } | Event::SequenceStart { anchor_id, .. } => {
                if depth + open.len() >= MAX_DEPTH {
                    return too_deep();
                }
                let is_map = matches!(event, Event::MappingStart { .. });
                open.push(Open { is_map, anchor: anchor_id, line, ..Open::default() });
                continue;
            }
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                let Some(finished) = open.pop() else { continue };
                let anchor = finished.anchor;
                if purpose == Purpose::Plan && finished.entries.len() <= MAX_KEYS_BY_HAND {
                    overridden_line = overridden_line.or_else(|| finished.overridden_line());
                }
                (finished.close(), anchor)
            }
            Event::Alias { anchor_id, .. } => {
                let Some(node) = anchors.get(&anchor_id) else { return fail("an alias refers to itself".into()) };
                let Some(left) = alias_budget.checked_sub(node.weight) else {
                    return fail("its aliases expand without bound".into());
                };
                if depth + open.len() + node.height > MAX_DEPTH {
                    return too_deep();
                }
                alias_budget = left;
                (node.clone(), 0)
            }
            Event::Scalar { value: text, style, anchor_id, .. } => {
                let parent_key = open.last_mut().map(|parent| &mut parent.key);
                if let Some(key) = parent_key.filter(|_| purpose == Purpose::Schema && anchor_id == 0)
                    && key.take_if(|(key, _)| key == "description").is_some()
                {
                    continue;
                }
                let is_key = open.last().is_some_and(|parent| parent.is_map && parent.key.is_none());
                let value = match style {
                    _ if is_key => Value::string(pool.text(&text), line),
                    ScalarStyle::Plain { .. } => plain_scalar(&text, line),
                    _ if purpose == Purpose::Schema => Value::string(&*text, line),
                    ScalarStyle::Literal { .. } => {
                        embedded::string(&text, &|inner| lines(index + inner), depth + open.len())
                    }
                    _ => embedded::string(&text, &|_| line, depth + open.len()),
                };
                (Node { value, weight: text.len() + 1, height: 0 }, anchor_id)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, node.clone());
        }
        match open.last_mut() {
            Some(parent) => parent.add(node, &mut pool),
            None => documents.push(node.value),
        }
    }
    Ok(Parsed { documents, overridden_line })
}

/// The value of an unquoted scalar.
pub(super) fn plain_scalar(text: &str, line: u32) -> Value {
    let data = match text {
        "" | "~" | "null" | "Null" | "NULL" => Data::Null,
        "true" | "True" | "TRUE" => Data::Bool(true),
        "false" | "False" | "FALSE" => Data::Bool(false),
        _ if text.ends_with(|c: char| c.is_ascii_digit()) && text.parse::<f64>().is_ok() => Data::Number(text.into()),
        _ => Data::String(text.into()),
    };
    Value::new(data, line)
}
