//! The server stores some values in another form than they were sent in. `kubernetes_manifest` had promised
//! Terraform the written form, so the apply ends in an error, although it worked.
//!
//! Source: `internal/plans/objchange/compatible.go` in hashicorp/terraform, and `pkg/api/resource/quantity.go` in
//! kubernetes/apimachinery.

use crate::diff::owner_of;
use crate::failure::Inconsistency;
use crate::plan::Activity;
use crate::provider::{manifest, typed};
use crate::rules::prelude::*;
use crate::schema::builtin;
use crate::value::{Data, pattern, quantity};

const SCOPE: Scope = Scope::Only(&[Family::Manifest, Family::Typed]);
pub(crate) const RULE: Rule = Rule {
    on_change: Some(predict),
    on_error: Some(error),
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

fn predict(_: &Context, object: &Object) -> Vec<Finding> {
    let compares_text =
        object.family == Family::Manifest || object.identity.is_kind(typed::COMPARES_QUANTITIES_AS_TEXT);
    if !object.change.writes() || !compares_text {
        return Vec::new();
    }
    let shown = object.differences.undone().filter(|it| it.origin == Origin::Rewrite && object.is_update());
    let rewrite = |it: &Difference| Rewrite {
        path: it.path.clone(),
        written: it.after.clone(),
        stored: it.before.clone(),
        basis: Basis::Shown,
    };
    let mut rewrites: Vec<Rewrite> = shown.take(MAX_PER_RULE).map(rewrite).collect();
    foresee(object, &mut rewrites);
    rewrites.extend(labels_of_job(object));
    rewrites.iter().map(|rewrite| explain(object, rewrite)).collect()
}

/// Adds the values that this plan sends, and that the server will rewrite.
fn foresee(object: &Object, found: &mut Vec<Rewrite>) {
    let is_builtin = object.identity.api_version.as_deref().map_or(!object.builtin.is_empty(), builtin::is_builtin_api);
    let (live, sent) =
        if object.has_live_copy() { (object.live, object.planned) } else { (object.stored, object.desired) };
    // A CRD keeps whatever its schema holds, such as `default: []`.
    let drops_blanks = object.has_live_copy() && object.builtin.iter().all(|it| it.name != "CustomResourceDefinition");
    sent.walk(&mut Path::default(), &mut |path, value| {
        let is_sent = || !object.is_update() || !live.at(path).same(value);
        // Of a custom resource, only `metadata` is Kubernetes' own.
        let is_known = is_builtin || path.first_key().is_none_or(|key| key == "metadata");
        if !is_known || !is_sent() || found.len() >= MAX_PER_RULE || found.iter().any(|known| known.path == *path) {
            return false;
        }
        // The provider can empty a map by mistake, so only the manifest shows that it was written empty.
        let may_be_lost = !live.at(path).entries().is_empty() && object.desired.at(path).is_not_shown();
        if let Some((stored, basis)) = stored_form(path, value, drops_blanks && !may_be_lost) {
            let written = Some(object.desired.at(path)).filter(|it| !it.is_not_shown()).unwrap_or(value).clone();
            found.extend((!written.is_unset()).then(|| Rewrite { path: path.clone(), written, stored, basis }));
        }
        value.is_container()
    });
}

/// The server adds the labels by which a new Job finds its pods.
fn labels_of_job(object: &Object) -> Option<Rewrite> {
    let path = Path::parse("spec.template.metadata.labels");
    let is_new_job = object.identity.is_kind("Job") && object.builtin_kind().is_some() && !object.is_update();
    let is_labelled =
        !object.planned.at(&path).entries().is_empty() && object.desired.dig("spec.manualSelector").is_unset();
    let (written, stored) = (object.desired.at(&path).clone(), Value::new(Data::NotShown(0), 0));
    (is_new_job && is_labelled && written.is_map()).then_some(Rewrite { path, written, stored, basis: Basis::Rule })
}

/// `None` if the server keeps the value as it is.
fn stored_form(path: &Path, value: &Value, drops_blanks: bool) -> Option<(Value, Basis)> {
    if builtin::is_quantity(path) {
        let stored = value.text()?.derive(quantity::stored_form).filter(|stored| !value.is(stored))?;
        return Some((Value::string(stored, 0), Basis::Rule));
    }
    if path.is("stringData") && !value.entries().is_empty() {
        return Some((Value::default(), Basis::Rule));
    }
    (drops_blanks && builtin::is_dropped(path, value)).then(|| (Value::default(), Basis::UsuallyDropped))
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

fn explain(object: &Object, rewrite: &Rewrite) -> Finding {
    let name = object.public_path(&rewrite.path);
    let cause = rewrite.describe(&name);
    let is_manifest = object.family == Family::Manifest;
    let mut finding = if is_manifest {
        let summary = format!("Applying {RESOURCE} will end in an \"inconsistent result\" error, because {cause}.");
        Finding::about(object, Outcome::WillFail, summary)
    } else {
        Finding::about(
            object,
            Outcome::NeverSettles,
            format!("{RESOURCE} will show this diff on every plan, because {cause}."),
        )
    };
    finding.blame([name]);
    if is_manifest && !object.is_update() {
        finding.detail("The object is created all the same and marked as tainted, so the next plan replaces it.");
    }
    if rewrite.basis != Basis::Shown {
        finding.rests_on_kind(object);
    }
    if is_manifest && rewrite.basis == Basis::Shown && object.builtin.is_empty() {
        finding.unproven("That holds if a webhook rewrites it. If a controller does so later, only the diff returns.");
    }
    if rewrite.basis == Basis::UsuallyDropped {
        finding.unproven("The server drops an empty value in most fields, but not in all.");
    }
    finding.link("the server rewrites a value");
    finding.link("the result differs from the plan");
    let stand_in = format!("{} = {}", rewrite.path, hcl::brief(&rewrite.written));
    finding.cite_copy(&rewrite.path, &rewrite.written, stand_in, "rewritten by the server");
    rewrite.offer_stored_form(object.address(), &mut finding);
    if is_manifest {
        let entry = advice::computed_entry(Some(object), &rewrite.path);
        advice::offer_computed_fields(
            &mut finding,
            object.address(),
            &object.list_argument("computed_fields"),
            [entry],
        );
    }
    finding
}

fn error(context: &Context, incident: &Incident) -> Vec<Finding> {
    let is_ours = incident.is_from(Family::Manifest) && incident.exposed_metadata().is_none();
    let Some(found) = incident.statement.inconsistent_result().filter(|_| is_ours) else { return Vec::new() };
    let mut finding = if manifest::is_computed_by_default(&found.path) {
        raced_by_controller(context, incident, found)
    } else {
        rewritten(context, incident, found)
    };
    finding.blame([found.path.clone()]);
    // A create that failed after writing leaves a taint, so without this each fix would end in a replacement.
    if incident.activity() != Some(Activity::Modifying) {
        finding.detail(
            "If this was a create, the object is now tainted. Unless you `untaint` it, the next plan replaces it. \
             After an update, leave that command out.",
        );
        let untaint = context.terraform(&["untaint", &incident.address().text]);
        finding.fixes.iter_mut().filter(|fix| !fix.edits.is_empty()).for_each(|fix| fix.edits.push(untaint.clone()));
    }
    vec![finding]
}

fn raced_by_controller(context: &Context, incident: &Incident, found: &Inconsistency) -> Finding {
    let summary = format!(
        "Applying {RESOURCE} worked, but a controller changed {} before the provider read it back.",
        code(&found.path)
    );
    let mut finding = incident.finding("new value", summary);
    finding.unproven("A webhook that sets the key on every write gives the same error, and gives it again.");
    let title = "Plan again: your change is in place. It can recur whenever the provider waits for that controller";
    finding.fix("plan-again", title, [context.terraform(&["plan"])]);
    finding.fix("no-wait", "To end it, take `wait` out, or use a typed resource or `kubectl_manifest`", []);
    finding
}

fn rewritten(context: &Context, incident: &Incident, found: &Inconsistency) -> Finding {
    let not_shown = || Value::new(Data::NotShown(0), 0);
    let (written, stored) = found.sides.clone().unwrap_or((not_shown(), not_shown()));
    let rewrite = Rewrite { path: found.path.clone(), written, stored, basis: Basis::Shown };
    let cause = rewrite.describe(&found.path);
    let summary = format!("Applying {RESOURCE} worked, but {cause}. Terraform reports that as an error.");
    let mut finding = incident.finding("new value", summary);
    let is_servers_own = ["resourceVersion", "uid", "creationTimestamp", "generation", "selfLink"]
        .iter()
        .any(|key| found.path == Path::parse("metadata").child(key));
    finding.detail(match incident.message.capture(pattern!(r#"new element "([^"]+)" has appeared"#)) {
        _ if is_servers_own => "That field is the server's own, and is left over from an exported manifest.".into(),
        Some(key) => format!(
            "The live object has {}, which {} wrote.",
            code(&key),
            owner_of(&key).unwrap_or("a webhook, a controller or a person")
        ),
        None => "A webhook or the server's own defaulting does that. It is no bug to report.".to_owned(),
    });
    // The value may be the server's free choice, such as a node port, which must not be pinned.
    if rewrite.written.is_unset() {
        let title = "Plan again: your change is in place, and the state now has the server's value";
        finding.fix("plan-again", title, [context.terraform(&["plan"])]);
    }
    if let Some(key) = incident.message.capture(pattern!(r#"element "([^"]+)" has vanished"#)) {
        finding.fix(
            "omit-key",
            format!("Leave {} out if its value is null, since the server drops such a key", code(key)),
            [],
        );
    }
    rewrite.offer_stored_form(incident.address(), &mut finding);
    if found.path.first_key() == Some("data") {
        finding
            .unproven("If your manifest has `stringData`, an edit of that is the cause. Move the entries to `data`.");
    }
    let entry = advice::computed_entry(incident.planned, &found.path);
    advice::offer_computed_fields(
        &mut finding,
        incident.address(),
        &incident.list_argument("computed_fields"),
        [entry],
    );
    finding
}
