//! The pieces that the sentences of a finding are made of.

use std::borrow::Cow;
use std::fmt::Display;

use crate::plan::Address;
use crate::value::{Value, pattern};

/// Stands for the name of the resource, which is filled in last. It is Unicode's object replacement character.
pub(crate) const RESOURCE: &str = "\u{fffc}";

/// A sentence names this many, and counts the rest.
const MAX_NAMED: usize = 3;

/// Marks text from the paste as code, which it cannot break out of.
pub(crate) fn code(text: impl Display) -> String {
    format!("`{}`", with_short_keys(&text.to_string()).replace('`', "'").replace(RESOURCE, ""))
}

/// An instance key can be a whole manifest. Its middle gives way to a few digits that tell two such keys apart.
pub(crate) fn with_short_keys(address: &str) -> Cow<'_, str> {
    if !address.contains("\\n") || Address::parse(address).is_none() {
        return address.into();
    }
    let long_key = pattern!(r#"(\["(?:[^"\\]|\\.){40})((?:[^"\\]|\\.){20,})((?:[^"\\]|\\.){40}"\])"#);
    long_key.replace_all(address, |found: &regex_lite::Captures| {
        let digest = Value::string(&found[2], 0).fingerprint() as u16;
        format!("{}…{digest:04x}…{}", &found[1], &found[3])
    })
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
