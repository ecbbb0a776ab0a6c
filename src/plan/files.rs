//! Reads the files of configuration that are given beside the paste, and places each folder among the modules.

use std::collections::{BTreeMap, HashSet};

use super::config::FROM_YAML;
use super::{Block, Gap, Input, Run, hcl, whole_hcl};
use crate::paste::{self, Line, TextFile};

/// A module can call itself, and many calls can each bring many more.
const MAX_MODULE_DEPTH: usize = 10;
const MAX_BLOCKS: usize = 100_000;

/// The blocks of each folder.
type Folders<'a> = BTreeMap<&'a str, Vec<Block>>;

pub(crate) fn add_files<'a>(input: &mut Input<'a>, files: &'a [TextFile]) {
    let mut folders = Folders::new();
    let (mut yaml_locals, mut manifest_sources) = (HashSet::new(), Vec::new());
    // The block that an override changes has the lines that a fix goes to.
    let (overrides, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| file.name.ends_with("override.tf"));
    for file in others.into_iter().chain(overrides) {
        let folder = folder_of(&file.name);
        let (lines, offset) = input.paste.add_file(file);
        lines.iter().for_each(|line| input.versions.scan(line.trimmed()));
        let read = whole_hcl::read(&file.text.replace("\r\n", "\n")).unwrap_or_else(|line| {
            input.unparsed_files.push((&file.name, line));
            whole_hcl::File { blocks: scan(lines), ..Default::default() }
        });
        let blocks = folders.entry(folder).or_default();
        yaml_locals.extend(read.yaml_locals.into_iter().map(|name| (folder, name)));
        manifest_sources
            .extend(read.manifest_sources.into_iter().zip(blocks.len()..).map(|(text, at)| (folder, at, text)));
        blocks.extend(read.blocks.into_iter().map(|block| shifted(block, offset)));
    }
    for (folder, position, source) in manifest_sources {
        let is_yaml = source.is_yaml(|name| yaml_locals.contains(&(folder, name.to_owned())));
        let settings = folders.get_mut(folder).into_iter().flat_map(|blocks| &mut blocks[position].settings);
        settings.filter(|it| is_yaml && it.name == "manifest").for_each(|it| it.value = Some(FROM_YAML.into()));
    }
    let locked = files.iter().filter(|file| file.name.ends_with(".lock.hcl")).map(|file| folder_of(&file.name));
    add_modules(&folders, &locked.collect(), &mut input.blocks);
    // Configuration is checked as part of a run.
    if let ([], [first, ..]) = (&input.runs[..], &input.blocks[..]) {
        input.runs.push(Run { line: first.line, gaps: vec![Gap::NoPlan], ..Run::default() });
    }
}

/// The folders of the local modules that a file calls, in the form of its own name. The page asks this too, and would
/// grow by the whole parser, so the file is only scanned.
pub(crate) fn local_modules(file: &TextFile) -> Vec<String> {
    let blocks = scan(&paste::repaired_lines(&file.text));
    blocks.iter().filter_map(|block| called_folder(block, folder_of(&file.name))).collect()
}

fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// Terraform takes a source for a local path only if it starts with `./` or `../`.
fn called_folder(call: &Block, folder: &str) -> Option<String> {
    let source = call.literal_at("source").filter(|_| call.name.starts_with("module."))?;
    let mut steps: Vec<&str> = folder.split('/').filter(|_| !folder.is_empty()).collect();
    for step in source.split('/').filter(|step| !["", "."].contains(step)) {
        if step == ".." && steps.last().is_some_and(|last| !["..", ".", ""].contains(last)) {
            steps.pop();
        } else {
            steps.push(step);
        }
    }
    (source.starts_with("./") || source.starts_with("../")).then(|| steps.join("/"))
}

/// A folder that none calls is the root if it has a lock file, a provider or a call. Otherwise it may be any module.
fn add_modules(folders: &Folders, locked: &HashSet<&str>, all: &mut Vec<Block>) {
    let calls = folders.iter().flat_map(|(folder, blocks)| blocks.iter().filter_map(|it| called_folder(it, folder)));
    let called: HashSet<String> = calls.collect();
    for (folder, blocks) in folders.iter().filter(|(folder, _)| !called.contains(**folder)) {
        let is_of_root = |block: &Block| block.name.starts_with("module.") || block.name.starts_with("provider.");
        if locked.contains(folder) || blocks.iter().any(is_of_root) {
            add_module(folders, folder, "", all);
        } else {
            all.extend(blocks.iter().cloned());
        }
    }
}

/// `prefix` is the module's address with a closing dot, or empty for the root.
fn add_module(folders: &Folders, folder: &str, prefix: &str, all: &mut Vec<Block>) {
    for block in folders.get(folder).into_iter().flatten() {
        all.push(block.clone().in_module(prefix));
        let has_room = prefix.matches("module.").count() < MAX_MODULE_DEPTH && all.len() < MAX_BLOCKS;
        if let Some(inner) = called_folder(block, folder).filter(|_| has_room) {
            add_module(folders, &inner, &format!("{prefix}{}.", block.name), all);
        }
    }
}

/// Finds the blocks line by line, so it also takes a file that does not parse.
fn scan(lines: &[Line]) -> Vec<Block> {
    let never = |_: &str| false;
    let (mut blocks, mut next) = (Vec::new(), 0);
    while let Some(line) = lines.get(next) {
        let read = hcl::block_start(line.trimmed()).map(|name| hcl::read_block(lines, next, name, never));
        let end = read.as_ref().map(|(_, end)| *end).or_else(|| hcl::comment_end(lines, next, never));
        blocks.extend(read.map(|(block, _)| block));
        next = end.unwrap_or(next + 1);
    }
    blocks
}

fn shifted(mut block: Block, offset: u32) -> Block {
    block.line += offset;
    block.settings.iter_mut().for_each(|setting| setting.line += offset);
    block
}
