//! Masks an instance key that is a whole manifest with a secret in it, as `for_each = toset(documents)` makes them.

use super::{Address, Input};
use crate::secret::Secrets;
use crate::value::{embedded, hcl, pattern};

/// Equal keys get one mask, so each address still names one resource throughout.
pub(super) fn mask(input: &mut Input, secrets: &mut Secrets) {
    let mut masked = |address: &Address| Address::parse(&masked_text(&address.text, secrets)?);
    for run in &mut input.runs {
        let of_changes = run.changes.iter_mut().chain(&mut run.drift).map(|change| &mut change.address);
        let named = of_changes.chain(run.diagnostics.iter_mut().map(|found| &mut found.address)).flatten();
        for address in named.chain(run.untouched.iter_mut().map(|it| &mut it.address)) {
            if let Some(new) = masked(address) {
                *address = new;
            }
        }
        run.log.rewrite_addresses(&mut masked);
    }
    let moved_from = input.runs.iter_mut().flat_map(|run| &mut run.changes).filter_map(|it| it.moved_from.as_mut());
    for text in moved_from {
        if let Some(new) = masked_text(text, secrets) {
            *text = new;
        }
    }
    // An error can name other resources. Once their secrets are known, they are masked like any copy.
    for found in input.runs.iter().flat_map(|run| &run.diagnostics) {
        masked_text(&found.text, secrets);
    }
    input.recurring = input.recurring.drain().map(|text| masked_text(&text, secrets).unwrap_or(text)).collect();
}

/// `None` if no key of an address in `text` holds a secret.
fn masked_text(text: &str, secrets: &mut Secrets) -> Option<String> {
    if !text.contains("\\n") && !text.contains("[\"{") {
        return None;
    }
    let masked = pattern!(r#"\["((?:[^"\\]|\\.)*)"\]"#).replace_all(text, |found: &regex_lite::Captures| {
        let (key, _) = hcl::unquote(&found[0][1..]).unwrap_or_default();
        let mut manifest = embedded::string(&key, &|_| 0, 0);
        secrets.mask_value(&mut manifest);
        if manifest.holds_secret() { format!("[\"{}\"]", secrets.note(&found[1], 0)) } else { found[0].to_owned() }
    });
    (masked != text).then(|| masked.into_owned())
}
