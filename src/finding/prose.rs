//! The pieces that the sentences of a finding are made of.

use std::borrow::Cow;
use std::fmt::Display;

use crate::plan::Address;
use crate::value::pattern;

/// Stands for the name of the resource, which is filled in last. It is Unicode's object replacement character.
pub(crate) const RESOURCE: &str = "\u{fffc}";

/// A sentence names this many, and counts the rest.
const MAX_NAMED: usize = 3;

/// Marks text from the paste as code, which it cannot break out of.
pub(crate) fn code(text: impl Display) -> String {
    format!("`{}`", with_short_keys(&text.to_string()).replace('`', "'").replace(RESOURCE, ""))
}

/// An instance key can be a whole manifest. Its two ends are enough to find it in the plan.
pub(crate) fn with_short_keys(address: &str) -> Cow<'_, str> {
    if !address.contains("\\n") || Address::parse(address).is_none() {
        return address.into();
    }
    pattern!(r#"(\["(?:[^"\\]|\\.){40})(?:[^"\\]|\\.){20,}((?:[^"\\]|\\.){40}"\])"#).replace_all(address, "$1…$2")
}

/// Such as "`a`, `b`, `c` and 2 more".
pub(crate) fn listed(names: impl IntoIterator<Item = impl Display>) -> String {
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names.by_ref().take(MAX_NAMED).map(code).collect();
    shown.extend(Some(names.count()).filter(|rest| *rest > 0).map(|rest| format!("{rest} more")));
    match shown.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => shown.concat(),
    }
}
