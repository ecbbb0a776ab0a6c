//! Masks an instance key that is a whole manifest with a secret in it, as `for_each = toset(documents)` makes them.

use super::{Address, Input};
use crate::secret::Secrets;
use crate::value::{embedded, hcl, pattern};

/// Equal keys get one mask, so each address still names one resource throughout.
pub(super) fn mask(input: &mut Input, secrets: &mut Secrets) {
    let mut masked = |address: &Address| Address::parse(&masked_text(&address.text, secrets)?);
    for run in &mut input.runs {
        let of_changes = run.changes.iter_mut().chain(&mut run.drift).map(|change| &mut change.address);
        for address in of_changes.chain(run.diagnostics.iter_mut().map(|found| &mut found.address)).flatten() {
            masked(address).into_iter().for_each(|new| *address = new);
        }
        run.log.rewrite_addresses(&mut masked);
    }
    let moved_from = input.runs.iter_mut().flat_map(|run| &mut run.changes).filter_map(|it| it.moved_from.as_mut());
    for text in moved_from {
        masked_text(text, secrets).into_iter().for_each(|new| *text = new);
    }
    input.recurring = input.recurring.drain().map(|text| masked_text(&text, secrets).unwrap_or(text)).collect();
}

/// `None` if no key of the address holds a secret.
fn masked_text(address: &str, secrets: &mut Secrets) -> Option<String> {
    if !address.contains("\\n") {
        return None;
    }
    let masked = pattern!(r#""(?:[^"\\]|\\.)*""#).replace_all(address, |found: &regex_lite::Captures| {
        let (key, _) = hcl::unquote(&found[0]).unwrap_or_default();
        let mut manifest = embedded::string(&key, &|_| 0, 0);
        secrets.mask_value(&mut manifest);
        let as_printed = &found[0][1..found[0].len() - 1];
        if manifest.holds_secret() { format!("\"{}\"", secrets.note(as_printed, 0)) } else { found[0].to_owned() }
    });
    (masked != address).then(|| masked.into_owned())
}
