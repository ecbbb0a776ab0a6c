//! The server stores some values in another form than they were sent in. `kubernetes_manifest` had promised
//! Terraform the written form, so the apply ends in an error, although it worked.
//!
//! Source: `internal/plans/objchange/compatible.go` in hashicorp/terraform, and `pkg/api/resource/quantity.go` in
//! kubernetes/apimachinery.

mod daemon_set;
mod predicted;
mod reported;

use crate::rules::prelude::*;
use crate::value::Order;

/// One manifest can spell out an empty value for each of its mounts. This many are named.
const MAX_REWRITES: usize = 100;

const SCOPE: Scope = Scope::Only(&[Family::Manifest, Family::Typed]);
pub(crate) const RULE: Rule = Rule {
    on_change: Some(predicted::check),
    on_error: Some(reported::check),
    causes: &Cause::list([CUT_SHORT]),
    ..rule!("server-rewrite", SCOPE)
};

const CUT_SHORT: Cause = Cause {
    says: &[&["Provider produced inconsistent result"], &["after apply"]],
    when: Some(|incident| incident.is_from(Family::Manifest) && !incident.is_structured()),
    is_general: true,
    summary: "Applying {resource} worked, and the cluster stored a field otherwise than it was written. The end of the \
              error names that field.",
    candidates: &[
        "the server rewrites the value, such as a quantity, or drops an empty one.",
        "a webhook or a controller changes or adds it.",
    ],
    check: Some(("kubectl get {kind} {name} -n {namespace} -o yaml", "and compare it with your manifest")),
    fixes: &[Advice("stored-form", "Write it as it is stored, or list it in `computed_fields`", &[])],
    source: "hashicorp/terraform, internal/plans/objchange/compatible.go",
    examples: &[("kubernetes_manifest", "Provider produced inconsistent result after apply")],
    near_misses: &[("helm_release", "Provider produced inconsistent result after apply")],
    ..Cause::NEW
};

struct Rewrite {
    path: Path,
    written: Value,
    stored: Value,
    basis: Basis,
}

#[derive(Clone, Copy, PartialEq)]
enum Basis {
    /// The plan or the error shows both forms.
    Shown,
    /// The server always does it for a built-in kind.
    Rule,
    /// The server drops most empty values, but keeps them in a few fields.
    UsuallyDropped,
}

impl Rewrite {
    /// `name` is its path as findings give it.
    fn describe(&self, name: &Path) -> String {
        let field = code(name);
        if self.path.is("stringData") {
            "the server turns `stringData` into `data`".into()
        } else if self.stored.is_unset() {
            format!("the server stores no value for {field}")
        } else if self.written.is_unset() {
            format!("the server filled in {field}, which you do not set")
        } else if self.written.text().is_some() && self.stored.text().is_some() {
            format!("the server stores {field} as {}, not as {}", hcl::brief(&self.stored), hcl::brief(&self.written))
        } else {
            format!("the server changes {field}")
        }
    }

    fn is_dropped(&self) -> bool {
        self.stored.is_unset() && !self.path.is("stringData")
    }

    /// Go takes an empty string or a zero for unset, and then chooses a value, such as an address or a port.
    fn is_filled_in(&self) -> bool {
        self.written.is("") || self.written.is("0") && self.path.last_key() == Some("nodePort")
    }

    fn offer_stored_form(&self, address: Address, finding: &mut Finding) {
        if self.path.is("stringData") {
            finding.fix("use-data", "Move the entries to `data`, each as `base64encode(…)`", []);
            finding.detail("`computed_fields` ends the error only until you next change one of the values.");
        } else if self.stored.is_unset() || self.is_filled_in() {
            finding.fix("omit-key", "Leave the key out", [Edit::remove_field(address, &self.path)]);
        } else if self.written.as_str().is_some_and(|it| it.ends_with('\n') && self.stored.is(it.trim_end())) {
            finding.fix("stored-form", "Take the line break off its end, with `chomp()` or `trimspace()`", []);
        } else if self.stored.holds_secret() && !self.written.is_unset() {
            finding.fix("stored-form", "Write it as the server stores it", []);
        } else if self.stored.text().is_some() && !self.written.is_unset() {
            let value = hcl::expression(&self.stored);
            let edit = advice::is_printable(&self.stored).then(|| Edit::set_field(address, &self.path, value.clone()));
            finding.fix("stored-form", format!("Write it as the server does: {value}"), edit);
        }
    }
}

/// The values that the server drops have one cause and one cure. The order is the same in a plan and in its errors.
fn in_one_order(dropped: &mut [Rewrite]) {
    // The shorter comes first, so that `[9]` stands before `[10]`.
    dropped.order_by_key(|rewrite| {
        let text = rewrite.path.to_string();
        (text.len(), text)
    });
}

/// Completes "… because …" for one rewrite, or for several dropped values. `names` are as findings give them.
fn describe_all(rewrites: &[Rewrite], names: &[Path]) -> String {
    match rewrites {
        [only] => only.describe(&names[0]),
        _ => format!("the server stores no value for {}", listed(names)),
    }
}

fn offer_stored_forms(rewrites: &[Rewrite], address: Address, finding: &mut Finding) {
    match rewrites {
        [only] => only.offer_stored_form(address, finding),
        _ => finding.fix(
            "omit-key",
            "Leave these keys out",
            rewrites.iter().map(|rewrite| Edit::remove_field(address.clone(), &rewrite.path)),
        ),
    }
}
