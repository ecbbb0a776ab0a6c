//! Reads a whole `.tf` file with a real parser, into the same blocks that `hcl` finds in a fragment.

use std::collections::HashSet;

use hcl_edit::Span;
use hcl_edit::expr::{Expression, ObjectKey, Traversal};
use hcl_edit::structure::{Body, Structure};
use hcl_edit::visit::{Visit, visit_traversal};

use super::config::SEVERAL_DOCUMENTS;
use super::hcl::{LISTS, token_length};
use super::yaml_origin::{ManifestSource, decodes_yaml, has_several_manifests};
use super::{Address, Block, Setting};
use crate::value::Text;

/// The parser calls itself for each bracket, and no real file has as many open.
const MAX_NESTING: usize = 40;

#[derive(Default)]
pub(super) struct File {
    pub blocks: Vec<Block>,
    /// The local values whose expression decodes YAML.
    pub yaml_locals: HashSet<String>,
    /// One for each block.
    pub manifest_sources: Vec<ManifestSource>,
}

/// The error is the line at which the file stops making sense.
pub(super) fn read(text: &str) -> Result<File, usize> {
    if let Some(line) = too_deep_at(text) {
        return Err(line);
    }
    let body = hcl_edit::parser::parse_body(text).map_err(|error| error.location().line())?;
    let source = Source { text, line_ends: memchr::memchr_iter(b'\n', text.as_bytes()).collect() };
    let mut file = File::default();
    for block in body.blocks() {
        let labels: Vec<&str> = block.labels.iter().map(|label| label.as_str()).collect();
        let name = match (block.ident.as_str(), &labels[..]) {
            ("resource", [resource_type, name]) => format!("{resource_type}.{name}"),
            ("data", [resource_type, name]) => format!("data.{resource_type}.{name}"),
            (keyword @ ("module" | "provider" | "variable"), [name]) => format!("{keyword}.{name}"),
            ("locals", []) => {
                let decoding = block.body.attributes().filter(|local| decodes_yaml(source.of(&local.value)));
                file.yaml_locals.extend(decoding.map(|local| local.key.to_string()));
                continue;
            }
            _ => continue,
        };
        let written = |name: &str| block.body.get_attribute(name).map_or("", |argument| source.of(&argument.value));
        file.manifest_sources
            .push(ManifestSource { manifest: written("manifest").into(), for_each: written("for_each").into() });

        let read = Block { name, is_pasted: true, line: source.line(block), ..Block::default() };
        let mut reader = Reader { source: &source, block: read, parents: Vec::new() };
        reader.body(&block.body);
        file.blocks.push(reader.block);
    }
    Ok(file)
}

/// The number of the line, if there is one.
fn too_deep_at(text: &str) -> Option<usize> {
    let mut depth = 0usize;
    let is_too_deep = |line: &str| {
        let is_comment = ["#", "//"].iter().any(|start| line.trim_start().starts_with(start));
        // Each operator of a chain is a level too.
        let mut operators = 0;
        line.bytes().filter(|_| !is_comment).any(|byte| {
            match byte {
                b'{' | b'[' | b'(' => depth += 1,
                b'}' | b']' | b')' => depth = depth.saturating_sub(1),
                b'?' | b'!' => operators += 1,
                _ => {}
            }
            depth + operators > MAX_NESTING
        })
    };
    text.lines().position(is_too_deep).map(|index| index + 1)
}

struct Source<'t> {
    text: &'t str,
    line_ends: Vec<usize>,
}

impl<'t> Source<'t> {
    fn of(&self, part: &dyn Span) -> &'t str {
        part.span().and_then(|span| self.text.get(span)).unwrap_or_default().trim()
    }

    fn line(&self, part: &dyn Span) -> u32 {
        self.line_ends.partition_point(|end| *end < part.span().map_or(0, |span| span.start)) as u32 + 1
    }
}

struct Reader<'r> {
    source: &'r Source<'r>,
    block: Block,
    parents: Vec<Text>,
}

impl Reader<'_> {
    fn body(&mut self, body: &Body) {
        for structure in body.iter() {
            match structure {
                Structure::Attribute(argument) => {
                    let name = Text::from(argument.key.as_str());
                    if self.parents.is_empty() && argument.value.is_object() {
                        self.block.object_arguments.push(name.clone());
                    }
                    self.add_references(&name, &argument.value);
                    self.value(&name, &argument.value, true);
                }
                Structure::Block(block) => {
                    // `dynamic "set"` stands for blocks named `set`.
                    let name = block.labels.first().map_or(block.ident.as_str(), |label| label.as_str());
                    self.parents.push(name.into());
                    self.body(&block.body);
                    self.parents.pop();
                }
            }
        }
    }

    /// Unless `is_assigned`, the value is an item of a list or an argument of a call.
    fn value(&mut self, name: &Text, value: &Expression, is_assigned: bool) {
        match value {
            Expression::Object(object) => {
                self.parents.push(name.clone());
                for (key, entry) in object.iter() {
                    let key = match key {
                        ObjectKey::Ident(key) => key.as_str(),
                        ObjectKey::Expression(key) => key.as_str().unwrap_or(self.source.of(key)),
                    };
                    self.value(&key.into(), entry.expr(), true);
                }
                self.parents.pop();
            }
            Expression::Array(items) if is_assigned && LISTS.contains(&name.as_str()) => {
                self.set(name, None, self.source.line(value));
                self.parents.push(name.clone());
                items.iter().for_each(|item| self.set_to(name, item));
                self.parents.pop();
            }
            Expression::Array(items) => items.iter().for_each(|item| self.value(name, item, false)),
            Expression::FuncCall(call) => {
                is_assigned.then(|| self.set_to(name, value));
                call.args.iter().for_each(|argument| self.value(name, argument, false));
            }
            Expression::HeredocTemplate(_) => {
                let lines = || Vec::from_iter(self.source.of(value).lines());
                if name == "yaml_body" && is_assigned && has_several_manifests(&lines()) {
                    self.set(name, Some(SEVERAL_DOCUMENTS), self.source.line(value));
                }
            }
            _ if is_assigned => self.set_to(name, value),
            _ => {}
        }
    }

    /// A setting holds one word, such as the name of a function. A condition must not pass for its first value.
    fn set_to(&mut self, name: &Text, value: &Expression) {
        let written = self.source.of(value);
        let is_compound = matches!(
            value,
            Expression::Conditional(_) | Expression::BinaryOp(_) | Expression::ForExpr(_) | Expression::Parenthesis(_)
        );
        let word = if is_compound { "computed" } else { &written[..token_length(written)] };
        self.set(name, Some(word), self.source.line(value));
    }

    fn set(&mut self, name: &Text, value: Option<&str>, line: u32) {
        let (name, parents) = (name.clone(), self.parents.clone());
        self.block.settings.push(Setting { name, parents, value: value.map(Into::into), line });
    }

    fn add_references(&mut self, name: &Text, value: &Expression) {
        let argument = self.parents.first().unwrap_or(name).clone();
        let mut found = Traversals(self.source, Vec::new());
        found.visit_expr(value);
        let targets = found.1.into_iter().filter_map(Address::read).map(|(address, _)| address);
        let resources = targets.filter(|address| address.resource_type.contains('_') && argument != "lifecycle");
        self.block.references.extend(resources.map(|address| (argument.clone(), address.block())));
    }
}

/// Collects each such as `a.b[0].c`, as it is written.
struct Traversals<'s>(&'s Source<'s>, Vec<&'s str>);

impl Visit for Traversals<'_> {
    fn visit_traversal(&mut self, traversal: &Traversal) {
        self.1.push(self.0.of(traversal));
        visit_traversal(self, traversal);
    }
}
