//! What whyplan writes into a link for damage that the original paste showed by its form. Links depend on the words.

/// Below the header of a resource.
pub const CUT: &str = "# (a part of this change was not in the paste)";
pub const AMBIGUOUS: &str = "# (a multi-line string had lost its indentation)";
/// After `jsonencode(`.
pub const REPAIRED: &str = "# (this did not parse as YAML)";
pub const WAS_YAML: &str = "# (this was YAML)";
pub const KEY_TWICE: &str = "# (this had a key twice)";
/// As the last line of an error.
pub const MAY_BE_CUT: &str = "(the paste ends here)";
