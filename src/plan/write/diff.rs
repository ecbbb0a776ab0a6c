//! Prints the values before and after a change as the diff between a resource's braces.
//!
//! Each value knows the line that it was read from. That gives the order of a map's members, and shows which items
//! of two lists stood on one row.

use crate::plan::text::notes;
use crate::plan::{Change, Forced};
use crate::value::{ABSENT, Data, Document, Order, Path, Step, Value, hcl};

const INDENT: usize = 4;
/// Where the names of a resource's own attributes start.
const FIRST_COLUMN: usize = 8;

pub(super) fn body(change: &Change) -> String {
    let mut printer = Printer::new(change);
    printer.members(Pair(&change.before, &change.after), 0);
    printer.text
}

/// For a change without a header. The reader counts its open end as one hidden member.
pub(super) fn fragment(change: &Change) -> String {
    let mut printer = Printer { must_show_change: true, ..Printer::new(change) };
    printer.members(Pair(&change.before, &change.after), 1);
    printer.text
}

/// A value before and after. Either side may be absent.
#[derive(Clone, Copy)]
struct Pair<'v>(&'v Value, &'v Value);

impl<'v> Pair<'v> {
    fn either(self) -> &'v Value {
        if self.1.is_absent() { self.0 } else { self.1 }
    }

    fn present(self) -> impl Iterator<Item = &'v Value> {
        [self.0, self.1].into_iter().filter(|side| !side.is_absent())
    }

    fn line(self) -> u32 {
        self.present().map(|side| side.line).min().unwrap_or(0)
    }

    /// Whether one term can stand for both sides, with no `->` between them.
    fn is_one_term(self) -> bool {
        match (&self.0.data, &self.1.data) {
            (Data::Absent, _) | (_, Data::Absent) => true,
            (Data::Map(_), Data::Map(_)) => self.0.hidden == self.1.hidden,
            (Data::List(_), Data::List(_)) | (Data::Document(_), Data::Document(_)) => true,
            (Data::NotShown(_), Data::NotShown(_)) | (Data::Unknown, Data::Unknown) => true,
            _ => self.0.same(self.1),
        }
    }

    /// The reader gives a list of blocks the line of its first block, where an attribute has a line of its own.
    fn is_blocks(self) -> bool {
        let items = || self.present().flat_map(Value::items);
        self.0.is_list()
            && self.1.is_list()
            && items().all(Value::is_map)
            && items().any(|item| item.line == self.line())
            && rows(self).iter().all(|row| row.is_one_term())
    }
}

/// The items of two lists, with those together that stood on one line.
fn rows(lists: Pair) -> Vec<Pair> {
    let (mut old, mut new) = (lists.0.items().iter().peekable(), lists.1.items().iter().peekable());
    let mut rows = Vec::new();
    while let Some(line) = old.peek().into_iter().chain(new.peek()).map(|item| item.line).min() {
        let [before, after] = [&mut old, &mut new].map(|items| items.next_if(|item| item.line == line));
        rows.push(Pair(before.unwrap_or(&ABSENT), after.unwrap_or(&ABSENT)));
    }
    rows
}

/// Unlike `Value::get`, it does not take a missing key for a hidden one.
fn entry<'v>(map: &'v Value, key: &str) -> &'v Value {
    let entries = map.entries();
    entries.binary_search_by(|(name, _)| name.as_str().cmp(key)).map_or(&ABSENT, |index| &entries[index].1)
}

struct Printer<'c> {
    text: String,
    forced: &'c [Forced],
    path: Path,
    column: usize,
    in_document: bool,
    /// A fragment is only recognised if its first line has a symbol.
    must_show_change: bool,
}

impl<'c> Printer<'c> {
    fn new(change: &'c Change) -> Self {
        let (text, path) = Default::default();
        Self { text, forced: &change.forced, path, column: FIRST_COLUMN, in_document: false, must_show_change: false }
    }

    fn start_line(&mut self, symbol: char) {
        self.text.push_str(&format!("{symbol:>0$} ", self.column - 1));
    }

    fn comment(&mut self, text: &str) {
        self.start_line(' ');
        self.text.extend([text, "\n"]);
    }

    fn forced_here(&self) -> Option<&'c Forced> {
        self.forced.iter().find(|forced| forced.path == self.path).filter(|_| !self.in_document)
    }

    fn marker(&self) -> &'static str {
        if self.forced_here().is_some() { " # forces replacement" } else { "" }
    }

    /// `gaps` of the hidden members are not to be counted, since the reader adds them again.
    fn members(&mut self, maps: Pair, mut gaps: u16) {
        let mut keys: Vec<&str> = maps.present().flat_map(Value::entries).map(|(key, _)| key.as_str()).collect();
        let member = |key: &str| Pair(entry(maps.0, key), entry(maps.1, key));
        keys.order_by_key(|key| (member(key).line(), *key));
        keys.dedup();
        for key in keys {
            self.path.push(Step::Key(key.into()));
            if self.forced_here().is_some_and(|forced| forced.is_orphan) {
                gaps = 1;
                self.comment("...");
                self.indented(|printer| printer.member(key, member(key)));
            } else {
                self.member(key, member(key));
            }
            self.path.pop();
        }
        let hidden = maps.either().hidden.saturating_sub(gaps);
        let lists = maps.present().flat_map(Value::entries).filter(|(_, member)| member.is_list());
        let blocks = lists.map(|(_, list)| list.hidden.saturating_sub(gaps)).max().unwrap_or(0).min(hidden);
        for (count, what) in [(hidden - blocks, "attributes"), (blocks, "blocks")] {
            if count > 0 {
                self.comment(&format!("# ({count} unchanged {what} hidden)"));
            }
        }
    }

    fn member(&mut self, key: &str, pair: Pair) {
        let name = if hcl::is_identifier(key) { key.to_owned() } else { quoted(key) };
        if self.in_document || !pair.is_blocks() {
            return self.row(&format!("{name} = "), pair, if pair.1.is_absent() { " -> null" } else { "" });
        }
        let mut index = 0;
        for block in rows(pair) {
            self.path.push(Step::Index(index));
            self.row(&format!("{name} "), block, "");
            self.path.pop();
            index += usize::from(!block.1.is_absent());
        }
    }

    fn items(&mut self, lists: Pair) {
        let is_folded = |row: &Pair| row.either().is_not_shown() && !row.either().sensitive;
        let (mut old_index, mut new_index) = (0, 0);
        for group in rows(lists).chunk_by(|a, b| is_folded(a) && is_folded(b)) {
            let row = group[0];
            if is_folded(&row) {
                self.comment(&format!("# ({} unchanged elements hidden)", group.len()));
            } else {
                self.path.push(Step::Index(if row.1.is_absent() { old_index } else { new_index }));
                self.row("", row, ",");
                self.path.pop();
            }
            old_index += group.iter().filter(|row| !row.0.is_absent()).count();
            new_index += group.iter().filter(|row| !row.1.is_absent()).count();
        }
    }

    /// One member or item, which may span lines.
    fn row(&mut self, lead: &str, pair: Pair, end: &str) {
        let must_show_change = std::mem::take(&mut self.must_show_change);
        self.start_line(match pair {
            Pair(before, _) if before.is_absent() => '+',
            Pair(_, after) if after.is_absent() => '-',
            Pair(before, after) if before.same(after) && !must_show_change => ' ',
            _ => '~',
        });
        self.text.push_str(lead);
        let has_marked = if pair.is_one_term() {
            self.term(pair)
        } else {
            let has_marked = self.term(Pair(pair.0, &ABSENT));
            self.text.push_str(" -> ");
            self.term(Pair(&ABSENT, pair.1)) || has_marked
        };
        let marker = if has_marked { "" } else { self.marker() };
        self.text.extend([end, marker, "\n"]);
    }

    /// Returns whether it spans lines, in which case its first line has the marker.
    fn term(&mut self, pair: Pair) -> bool {
        let value = pair.either();
        let is_filled = pair.present().any(|side| side.hidden > 0 || side.children().next().is_some());
        match &value.data {
            Data::Document(document) => self.document(pair, document),
            Data::Map(_) => self.bracketed("{", "}", |printer| printer.members(pair, 0), is_filled),
            Data::List(_) => self.bracketed("[", "]", |printer| printer.items(pair), is_filled),
            _ => {
                self.text.push_str(&scalar(value));
                false
            }
        }
    }

    fn document(&mut self, pair: Pair, document: &Document) -> bool {
        let roots = Pair(pair.0.content(), pair.1.content());
        let is_repaired = |side: &Value| matches!(&side.data, Data::Document(document) if document.repaired);
        let mut opening = "jsonencode(".to_owned();
        if roots.0.same(roots.1) && !pair.0.same(pair.1) {
            opening.push_str(" # whitespace changes");
        }
        if document.repaired || is_repaired(pair.0) {
            opening.extend([" ", notes::REPAIRED]);
        }
        if !document.is_json {
            opening.extend([" ", notes::WAS_YAML]);
        }
        if document.overridden_line.is_some() {
            opening.extend([" ", notes::KEY_TWICE]);
        }
        let content = |printer: &mut Self| {
            let was_in_document = std::mem::replace(&mut printer.in_document, true);
            printer.row("", roots, "");
            printer.in_document = was_in_document;
        };
        self.bracketed(&opening, ")", content, true)
    }

    fn bracketed(&mut self, opening: &str, closing: &str, content: impl FnOnce(&mut Self), is_filled: bool) -> bool {
        self.text.push_str(opening);
        if is_filled {
            self.text.extend([self.marker(), "\n"]);
            self.indented(content);
            self.start_line(' ');
        }
        self.text.push_str(closing);
        is_filled
    }

    fn indented(&mut self, print: impl FnOnce(&mut Self)) {
        self.column += INDENT;
        print(self);
        self.column -= INDENT;
    }
}

fn scalar(value: &Value) -> String {
    match &value.data {
        Data::String(text) => quoted(text.shown()),
        Data::NotShown(_) => "(sensitive value)".into(),
        _ => hcl::expression(value),
    }
}

/// A plan prints `${` as it is, unlike HCL.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}
