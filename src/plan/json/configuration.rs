//! The `configuration` of a JSON plan: provider constraints, `depends_on` and references.

use crate::plan::{Address, Block, Setting, Versions};
use crate::value::{Order, Path, Value, hcl};

pub(super) fn read(configuration: &Value, versions: &mut Versions) -> Vec<Block> {
    let mut blocks = Vec::new();
    for (_, provider) in configuration.get("provider_config").entries() {
        let Some(name) = provider.get("name").as_str() else { continue };
        if let Some(constraint) = provider.get("version_constraint").as_str() {
            versions.note_constraint(provider.get("full_name").as_str().unwrap_or(name), constraint);
        }
        let mut block = Block { name: format!("provider.{name}"), line: provider.line, ..Block::default() };
        for (argument, expression) in provider.get("expressions").entries() {
            block.settings.extend(list_settings(argument, expression.get("constant_value"), hcl::quote));
        }
        blocks.push(block);
    }
    read_module(configuration.get("root_module"), "", &mut blocks);
    blocks
}

/// `prefix` is the module's address with a closing dot, or empty for the root.
fn read_module(module: &Value, prefix: &str, blocks: &mut Vec<Block>) {
    for resource in module.get("resources").items() {
        let name = format!("{prefix}{}", resource.get("address").as_str().unwrap_or_default());
        blocks.push(block(name, resource, prefix));
    }
    for (name, call) in module.get("module_calls").entries() {
        let call_block = block(format!("{prefix}module.{name}"), call, prefix);
        // Each input is one block, so that its references are not copied to every resource that uses it.
        for references in call_block.references.chunk_by(|a, b| a.0 == b.0) {
            let name = format!("{}.var.{}", call_block.name, references[0].0);
            blocks.push(Block { name, is_module_input: true, references: references.to_vec(), ..Block::default() });
        }
        read_module(call.get("module"), &format!("{}.", call_block.name), blocks);
        blocks.push(call_block);
    }
}

fn block(name: String, source: &Value, prefix: &str) -> Block {
    let expressions = source.get("expressions");
    let mut block = Block { name, line: source.line, expressions: expressions.clone(), ..Block::default() };
    block.settings.extend(list_settings("depends_on", source.get("depends_on"), |entry| format!("{prefix}{entry}")));
    if let Some(provider) = source.get("provider_config_key").text() {
        block.settings.push(Setting {
            name: "provider".into(),
            parents: Vec::new(),
            value: Some(provider),
            line: source.line,
        });
    }
    for (argument, expression) in expressions.entries() {
        let mut targets = Vec::new();
        expression.walk(&mut Path::default(), &mut |_, value| {
            targets.extend(value.get("references").strings().filter_map(block_named_by));
            true
        });
        targets.order_by(Ord::cmp);
        targets.dedup();
        block.references.extend(targets.into_iter().map(|target| (argument.clone(), format!("{prefix}{target}"))));
    }
    block
}

/// `module.a` for `module.a.output`, and `aws_subnet.b` for `aws_subnet.b[0].id`.
pub(in crate::plan) fn block_named_by(reference: &str) -> Option<String> {
    match reference.split_once('.')? {
        (scope @ ("module" | "var"), rest) => Some(format!("{scope}.{}", rest.split(['.', '[']).next()?)),
        _ => Address::read(reference).map(|(address, _)| address.block()),
    }
}

fn list_settings(name: &str, list: &Value, write: impl Fn(&str) -> String) -> Vec<Setting> {
    let setting = |entry: &str| Setting {
        name: name.into(),
        parents: Vec::new(),
        value: Some(write(entry).into()),
        line: list.line,
    };
    list.strings().map(setting).collect()
}
