//! Kubernetes quantities, and the spelling of each that the API server stores.
//!
//! `0.5` is stored as `500m`, `1024Mi` as `1Gi`, `1.5Gi` as `1536Mi` and `1000` as `1k`. `2.500` stays as it is.
//!
//! Source: `ParseQuantity` in `pkg/api/resource/quantity.go` of kubernetes/apimachinery.

const DECIMAL: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const NANOS_PER_UNIT: u128 = 1_000_000_000;
const NANOS_PER_MILLI: u128 = 1_000_000;

/// Signs and exponents are not handled.
struct Quantity {
    nanos: u128,
    is_binary: bool,
    /// The parser takes it for canonical, and keeps the text.
    keeps_spelling: bool,
}

impl Quantity {
    fn parse(text: &str) -> Option<Self> {
        let (number, suffix) = text.split_at(text.find(|c: char| c.is_ascii_alphabetic()).unwrap_or(text.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits: u128 = format!("{whole}{fraction}").parse().ok()?;
        let power = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix).map(|index| index as u32);
        let (factor, is_binary) = match power(&DECIMAL) {
            Some(power) => (1000u128.pow(power), false),
            None => (1024u128.pow(power(&BINARY)?) * NANOS_PER_UNIT, true),
        };
        let divisor = 10u128.checked_pow(fraction.len().try_into().ok()?)?;
        let has_whole_part = !whole.trim_start_matches('0').is_empty();
        let keeps_spelling =
            !is_binary && has_whole_part && fraction.len().is_multiple_of(3) && !digits.is_multiple_of(1000);
        Some(Self { nanos: digits.checked_mul(factor)?.div_ceil(divisor), is_binary, keeps_spelling })
    }
}

/// How the server stores it in a list of requests, limits or quotas, where it rounds up to thousandths.
pub(crate) fn stored_form(text: &str) -> Option<String> {
    let quantity = Quantity::parse(text)?;
    let nanos = quantity.nanos.checked_next_multiple_of(NANOS_PER_MILLI)?;
    if quantity.keeps_spelling && nanos == quantity.nanos {
        return Some(text.to_owned());
    }
    if nanos == 0 {
        return Some("0".into());
    }
    let stays_binary = quantity.is_binary && nanos % NANOS_PER_UNIT == 0 && nanos >= 1024 * NANOS_PER_UNIT;
    let (mut amount, base, suffixes) =
        if stays_binary { (nanos / NANOS_PER_UNIT, 1024, &BINARY[..]) } else { (nanos, 1000, &DECIMAL[..]) };
    let mut power = 0;
    while amount % base == 0 && power + 1 < suffixes.len() {
        amount /= base;
        power += 1;
    }
    Some(format!("{amount}{}", suffixes[power]))
}

pub(crate) fn equal(a: &str, b: &str) -> bool {
    Quantity::parse(a).zip(Quantity::parse(b)).is_some_and(|(a, b)| a.nanos == b.nanos)
}

/// Whether both are quantities, and `new` is the smaller.
pub(crate) fn shrinks(old: &super::Value, new: &super::Value) -> bool {
    old.scalar().zip(new.scalar()).is_some_and(|(old, new)| is_less(new, old))
}

pub(crate) fn is_less(a: &str, b: &str) -> bool {
    Quantity::parse(a).zip(Quantity::parse(b)).is_some_and(|(a, b)| a.nanos < b.nanos)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stored_forms() {
        for (written, stored) in [
            ("0.5", "500m"),
            ("1000m", "1"),
            ("1024Mi", "1Gi"),
            ("1.5Gi", "1536Mi"),
            ("0.1Gi", "107374182400m"),
            ("2000", "2k"),
            ("1000Mi", "1000Mi"),
            ("1500m", "1500m"),
            ("0Gi", "0"),
            ("1.125", "1.125"),
            ("2.500", "2.500"),
            ("1.250G", "1.250G"),
            ("0.125", "125m"),
            ("2.5", "2500m"),
            ("1.000", "1"),
            ("100u", "1m"),
        ] {
            assert_eq!(stored_form(written).as_deref(), Some(stored));
        }
        assert_eq!(stored_form("1GB"), None);
    }
}
