//! Errors and warnings: boxed, bare, flattened onto one line, or a single sentence of one.

mod compact;
mod extent;
mod line;
mod titles;

use std::ops::{Range, RangeInclusive};

use super::Address;
use super::text::{is_ellipsis, notes};
use crate::value::{Guarded, pattern};
use line::{UNTITLED, is_block_header, is_location, is_source, opens_block, with_address, without_severity};

pub(super) use compact::read_compact;
pub(super) use extent::{is_listed_error, paragraphs, read, starts_at};
pub(super) use line::severity;

/// Terraform wraps a detail at 78 columns when it is piped.
const WRAPPED_LENGTH: RangeInclusive<usize> = 50..=78;

/// Providers on the old SDK put their whole error in the title.
const MAX_TITLE_LENGTH: usize = 300;

/// A long title ends before a word. Anything longer is an ID or a URL, which may be cut.
const MAX_WORD_LENGTH: usize = 30;

/// What stands before an address in a sentence of Terraform's.
const ADDRESS_LEADS: &[&str] = &[
    "applying changes to ",
    "expanding the plan for ",
    "Resource instance ",
    "Resource ",
    "invalid value for ",
    "produced a value for ",
    "Error decoding \"",
    "The current state of ",
    "To work with ",
    // Terraform 0.11 lists its errors like this.
    "occurred: * ",
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Diagnostic {
    pub is_error: bool,
    pub address: Option<Address>,
    /// The address comes from the source excerpt, so it lacks modules and keys.
    pub address_is_local: bool,
    /// The name of the provider whose own block it is about.
    pub provider: Option<String>,
    /// It points at a line of a `module` block.
    pub is_in_module_call: bool,
    /// It points at a file of a module that `init` has downloaded.
    pub is_in_fetched_module: bool,
    /// What its source line reads from a resource of the kubernetes or helm provider, without any quoted key.
    pub reference: Option<String>,
    /// The entries of `ignore_changes` that it refuses, without any quoted key.
    pub ignored: Vec<String>,
    /// It points at a line of the configuration.
    pub has_location: bool,
    /// The title and the detail on one line, without the source excerpt. It holds secrets; `excerpt` guards them.
    pub text: String,
    title_length: usize,
    /// The secrets in `text`, in order, each with its mask.
    pub(super) masks: Vec<(Range<usize>, String)>,
    /// Its lines as pasted, for quoting.
    pub lines: Vec<(u32, Guarded)>,
    /// The paste ends on a line of it that is long enough to have wrapped.
    pub may_be_cut: bool,
}

impl Diagnostic {
    pub fn title(&self) -> &str {
        let title = &self.text[..self.text.floor_char_boundary(self.title_length.min(MAX_TITLE_LENGTH))];
        let splits_word =
            |space: &usize| self.title_length > MAX_TITLE_LENGTH && title.len() - space <= MAX_WORD_LENGTH;
        let last_space = title.rfind(' ').filter(splits_word);
        &title[..last_space.unwrap_or(title.len())]
    }

    /// What follows the title.
    pub fn detail(&self) -> &str {
        self.text[self.title().len()..].trim_start()
    }

    /// `part`, which must be a slice of `text`, with the masks of the secrets that it touches.
    pub fn excerpt(&self, part: &str) -> Guarded {
        let Some(first_byte) = part.as_bytes().first() else { return part.into() };
        let start = self.text.as_bytes().element_offset(first_byte).expect("an excerpt is a slice of the text");
        let (mut shown, mut copied, end) = (String::new(), start, start + part.len());
        for (secret, mask) in self.masks.iter().filter(|(secret, _)| secret.start < end && start < secret.end) {
            shown.extend([&self.text[copied..secret.start.max(copied)], mask]);
            copied = secret.end.min(end);
        }
        Guarded::from(part).shown_as(shown + &part[copied - start..])
    }

    /// The same diagnostic, with its title and its detail each rewritten. `rewrite` gets slices of `text`.
    pub fn reworded(&self, mut rewrite: impl FnMut(&str) -> String) -> Self {
        let (title, detail) = self.text.split_at(self.title_length);
        let title = rewrite(title);
        let (title_length, text) = (title.len(), title + &rewrite(detail));
        Self { text, title_length, masks: Vec::new(), lines: Vec::new(), ..self.clone() }
    }

    /// The title at its full length, and the rest.
    pub(super) fn halves(&self) -> (&str, &str) {
        self.text.split_at(self.title_length)
    }

    /// For a paragraph without the word `Error:`. Prose about an error rarely has a colon after such a start.
    pub fn starts_like_an_error(&self) -> bool {
        let start = pattern!(concat!(
            r"^(?:[Ee]rror|ERROR|[Ff]ailed to|[Uu]nable to|[Cc]ould not|[Cc]annot|rpc error)\b(?:[^:.]|\.\S)*: \S",
            r"|^dial tcp \S+: |^\* (?:module\.\S+|output\.\S+|(?:kubernetes|helm)_\w+\.\S+): \S"
        ));
        start.is_match(self.title()) && !self.text.ends_with("error(s) occurred:")
    }

    pub fn line_range(&self) -> RangeInclusive<u32> {
        let number = |line: Option<&(u32, Guarded)>| line.map_or(0, |(number, _)| *number);
        number(self.lines.first())..=number(self.lines.last())
    }

    /// Terraform 0.11 prints the errors of all resources as one list. Any other diagnostic stays as it is.
    pub(super) fn split_list(self) -> Vec<Self> {
        let starts_item = |text: &str| pattern!(r"^ *\* (?:\w+\.)*[a-z\d]+_\w+\.\S+: ").is_match(text);
        let items = self.lines.chunk_by(|_, (_, next)| !next.trim_start().starts_with("* "));
        let is_error = |item: &&[(u32, Guarded)]| starts_item(&item[0].1) && !item[0].1.ends_with("occurred:");
        let errors: Vec<_> = items.filter(is_error).collect();
        if errors.len() < 2 || !self.text.contains("error(s) occurred:") {
            return vec![self];
        }
        errors.into_iter().map(|item| Self::new(true, item.to_vec())).collect()
    }

    /// Builds it from its lines, the first of which holds the title.
    pub(super) fn new(is_error: bool, lines: Vec<(u32, Guarded)>) -> Self {
        let mut diagnostic = Self { is_error, ..Self::default() };
        let mut words: Vec<&str> = Vec::new();
        let mut in_excerpt = false;
        let lacks_title = |line: &str| line == UNTITLED || is_location(line) || is_block_header(line);
        let is_untitled = lines.first().is_some_and(|(_, line)| lacks_title(line.trim()));
        for (position, (_, line)) in lines.iter().enumerate() {
            let is_first = position == 0;
            let line = if is_first { without_severity(line.trim()) } else { line.trim() };
            // People put dots for the rest of the source.
            let ends_excerpt = in_excerpt && is_ellipsis(line);
            in_excerpt = if is_first {
                opens_block(line) || is_block_header(line) || is_location(line)
            } else {
                is_location(line) || in_excerpt && (is_source(line) || is_block_header(line))
            };
            if in_excerpt || with_address(line).is_some() {
                diagnostic.read_location(line);
            } else if line == notes::MAY_BE_CUT {
                diagnostic.may_be_cut = true;
            } else if !line.starts_with("```") && line != "╵" && !ends_excerpt {
                words.extend(line.split_whitespace());
            }
            if is_first || is_untitled && diagnostic.title_length == 0 {
                diagnostic.title_length = words.join(" ").len();
            }
        }
        diagnostic.text = words.join(" ");
        diagnostic.keep_refused_entry();
        diagnostic.restore_unexpected_name(&lines);
        diagnostic.restore_unknown_value(&lines);
        diagnostic.take_location_out_of_title();
        diagnostic.find_address_in_sentence();
        diagnostic.find_provider_in_sentence();
        Self { lines, ..diagnostic }
    }

    fn of_paste(is_error: bool, lines: Vec<(u32, Guarded)>, is_last: bool) -> Self {
        // Terraform does not wrap the source line that opens a block.
        let may_wrap = |text: &str| WRAPPED_LENGTH.contains(&text.len()) && !pattern!(r"^ *\d+: .*\{$").is_match(text);
        let may_be_cut = is_last && lines.last().is_some_and(|(_, text)| may_wrap(text));
        let diagnostic = Self::new(is_error, lines);
        Self { may_be_cut: may_be_cut || diagnostic.may_be_cut, ..diagnostic }
    }

    /// Takes a line of the source excerpt, or the `with ADDRESS,` above it.
    fn read_location(&mut self, line: &str) {
        self.has_location = true;
        self.is_in_module_call |= line.contains(", in module \"");
        self.is_in_fetched_module |= pattern!(r"\.terraform[/\\]modules[/\\]\S+ line \d").is_match(line);
        let reference =
            pattern!(r"^\d+:.*?[ =({\[]((?:data\.)?(?:kubernetes_\w+|helm_release)\.[\w-]+(?:\.\w+|\[\d+\])+)");
        self.reference = self.reference.take().or_else(|| Some(reference.captures(line)?[1].to_owned()));
        self.ignored.extend(line::ignored_entries(line));
        if let Some(found) = pattern!(r#"provider(?:\["[^"]*/| ")([\w-]+)""#).captures(line) {
            self.provider = Some(found[1].to_owned());
        } else if let Some((address, _)) =
            line.strip_prefix("with ").filter(|it| !it.contains("provider[")).and_then(Address::read)
        {
            (self.address, self.address_is_local) = (Some(address), false);
        } else if self.address.is_none() {
            let header = line.find("resource \"").or_else(|| line.find("data \""));
            self.address = header.and_then(|start| Some(Address::from_block_header(&line[start..])?.0));
            self.address_is_local = self.address.is_some();
        }
    }

    /// Any other lone word in the source can be a password, and a link would carry it.
    fn keep_refused_entry(&mut self) {
        if !self.ignored.is_empty() {
            let refused = pattern!(r#"exported attribute named "(\w+)""#).captures(&self.text);
            self.ignored
                .retain(|entry| refused.as_ref().is_some_and(|it| entry.split(['.', '[']).any(|key| *key == it[1])));
        }
    }

    /// People often cut an error after its source line. For these two titles, that line tells the sentence below it.
    fn restore_unexpected_name(&mut self, lines: &[(u32, Guarded)]) {
        let Some(source) = lines.iter().find_map(|(_, line)| pattern!(r"^ *\d+: +([\w-]+) *[={]").captures(line))
        else {
            return;
        };
        match self.text.as_str() {
            "Unsupported argument" => {
                self.text += &format!(" An argument named \"{}\" is not expected here.", &source[1])
            }
            "Unsupported block type" => {
                self.text += &format!(" Blocks of type \"{}\" are not expected here.", &source[1])
            }
            _ => {}
        }
    }

    /// The same for the values below the source line.
    fn restore_unknown_value(&mut self, lines: &[(u32, Guarded)]) {
        const UNKNOWN: &str = "known only after apply";
        let is_title_alone = ["Invalid for_each argument", "Invalid count argument"].contains(&self.text.as_str());
        if is_title_alone && lines.iter().any(|(_, line)| line.contains(UNKNOWN)) {
            self.text += &format!(" Its value is {UNKNOWN}.");
        }
    }

    /// For an error that was flattened onto one line.
    fn take_location_out_of_title(&mut self) {
        let location = pattern!(r#" (?:with \S+, )?on \S+ line \d+(?:, in [^:]+)?:(?: \d+: \w+ "\S+" "\S+" \{)?"#);
        let Some(range) = location.find(&self.text[..self.title_length]).map(|found| found.range()) else { return };
        let location: String = self.text.drain(range.clone()).collect();
        self.title_length = range.start;
        self.read_location(location.trim());
    }

    /// Terraform 0.11 names a provider's block as it names a resource.
    fn find_provider_in_sentence(&mut self) {
        if let Some(found) = pattern!(r"\* (?:module\.\S+\.)?provider\.([\w-]+)(?:\.[\w-]+)?: ").captures(&self.text) {
            self.provider.get_or_insert(found[1].to_owned());
        }
    }

    fn find_address_in_sentence(&mut self) {
        let after = ADDRESS_LEADS.iter().flat_map(|lead| self.text.split(lead).skip(1));
        let starts_with_address =
            pattern!(r"^(?:module\.\S+\.)?(?:kubernetes|kubectl|helm)_\w+\.\S+: ").is_match(&self.text);
        let after = after.chain(self.text.strip_prefix("* ")).chain(starts_with_address.then_some(&*self.text));
        let named = after.filter_map(Address::read).find(|(address, _)| address.resource_type.contains('_'));
        if let Some((address, _)) = named.filter(|_| self.address.is_none() || self.address_is_local) {
            (self.address, self.address_is_local) = (Some(address), false);
        }
    }
}
