//! An upgrade turns the `metadata` of a release unknown, which a plan prints as if all of it were removed.
//!
//! That is an effect of some other change, except on provider 2.10.0 to 2.15.0, which could plan it for ever.
//!
//! Source: `resourceDiff` in `helm/resource_release.go` of hashicorp/terraform-provider-helm.

use crate::provider::helm::{INPUTS, PROVIDER, VERSION_LOOP, looks_imported};
use crate::rules::prelude::*;
use crate::rules::release_values::{Inputs, changed_in_release, only_in_release};

pub(crate) const RULE: Rule = Rule { on_change: Some(check), ..rule!("helm-metadata-noise", Scope::HELM) };

fn check(context: &Context, object: &Object) -> Vec<Finding> {
    let metadata = object.desired.get("metadata");
    // Its old value can fill a whole paste, which then ends before the `(known after apply)`.
    let is_cut_off = object.change.cut && metadata.is_container() && !metadata.any(&|it| it.scalar().is_some());
    if !object.is_update() || !metadata.any(&Value::is_unknown) && !is_cut_off {
        return Vec::new();
    }
    // Provider 2 holds `metadata` in a list.
    let is_provider_3 = object.stored.get("metadata").is_map();
    let real = real_changes(object);
    let mut finding = if !real.is_empty() {
        effect_of(object, &real)
    } else if context.version(PROVIDER).may_be(VERSION_LOOP)
        && !is_provider_3
        && (!is_cut_off || context.recurs(object))
    {
        version_loop(context, object)
    } else {
        let summary = format!("The `metadata` lines of {RESOURCE} are only an effect, and I can't tell of what.");
        let mut finding = Finding::about(object, Outcome::Fine, summary);
        finding.detail(
            "From provider 2.10.0 on, any update makes `metadata` unknown, so the plan prints all old values as removed. \
             Nothing is removed. Secrets show there too, unless they are passed with `set_sensitive`.",
        );
        finding.undecided("The paste shows no other change of the release. Look below those lines.");
        finding.check = Some(Check::JsonPlan);
        finding
    };
    finding.cite_at(metadata, "metadata = (known after apply)", "an upgrade prints all of it as removed");
    mention_other_values(object, &mut finding);
    if is_provider_3 {
        let why = "From provider 3.0.0 on, `ignore_changes` only acts on what you configure.";
        finding.dead_end("ignore-changes", "`ignore_changes = [metadata]`", why);
    }
    vec![finding]
}

/// A text plan hides an input that does not change, so such values are as likely from there as set by hand.
fn mention_other_values(object: &Object, finding: &mut Finding) {
    let hides_inputs = Inputs::all(object.desired, object.block).is_none() && !looks_imported(object.change);
    if !hides_inputs {
        return;
    }
    let Some((old, new)) = Inputs::shown(object.stored).zip(Inputs::shown(object.desired)) else { return };
    let changed = changed_in_release(object, &old, &new);
    if !changed.is_empty() {
        finding.detail(format!(
            "The release has another value for {} than your `values`. Unless a hidden `set` gives that, someone set it \
             with `helm upgrade`, and the apply overwrites it.",
            listed(changed)
        ));
    }
    let others = only_in_release(object, &old, &new);
    if !others.is_empty() {
        finding.detail(format!(
            "The release also has {}, most likely from a `set` or `values` that the plan hides. If not, someone set it \
             with `helm upgrade`, and the apply takes it away.",
            listed(others)
        ));
    }
}

/// With the name of the `set` item that it is in.
fn name_of(object: &Object, difference: &Difference) -> String {
    let path = &difference.path;
    let item = path.is("set.value").then(|| object.desired.at(&path.parent()).get("name").text()).flatten();
    item.map_or_else(|| object.public_path(path).to_string(), |name| format!("{path} ({name})"))
}

fn real_changes<'o, 'a>(object: &'o Object<'a>) -> Vec<&'o Difference<'a>> {
    let mut real: Vec<&Difference> = object.differences.in_body().collect();
    // A provider upgrade adds and drops whole arguments; an edit of the values says more.
    if real.iter().any(|difference| difference.path.first_key() == Some("values")) {
        let comes_or_goes =
            |it: &Difference| it.path.len() == 1 && matches!(it.kind, DeltaKind::Added | DeltaKind::Removed);
        real.retain(|difference| !comes_or_goes(difference) || INPUTS.iter().any(|input| difference.path.is(input)));
    }
    real
}

fn effect_of(object: &Object, real: &[&Difference]) -> Finding {
    let paths = || real.iter().map(|difference| object.public_path(&difference.path));
    let names = listed(real.iter().map(|difference| name_of(object, difference)));
    let summary = format!("The `metadata` lines of {RESOURCE} are only an effect. The real change is {names}.");
    let mut finding = Finding::about(object, Outcome::Fine, summary);
    finding.blame(paths());
    finding.link(format!("{} changes", code(object.public_path(&real[0].path))));
    finding.link("a new revision");
    finding.link("`metadata` is unknown until apply");
    finding.is_aside = true;
    finding.cite_differences(real.iter().copied(), "the real change");
    finding
}

fn version_loop(context: &Context, object: &Object) -> Finding {
    let summary = format!(
        "Only `metadata` of {RESOURCE} changes, which provider 2.10.0 to 2.15.0 plan on every run when `version` \
         differs in text from the chart's."
    );
    let mut finding = Finding::about(object, Outcome::NeverSettles, summary);
    finding.blame([Path::parse("metadata")]);
    finding.unproven("The plan shows the chart's version, and not the `version` that you wrote.");
    if object.change.cut {
        finding.undecided(
            "The part that is missing may hold the real change, such as a `set_sensitive` value that `bcrypt()` or a \
             token makes anew on each run. Then keep that value in a resource.",
        );
    }
    finding.link("`version` is a range or spelled otherwise");
    finding.link("`metadata` is unknown on every run");
    finding.check = Some(context.check_with_terraform(&["version"], "and paste the output with the plan"));

    let installed = Some(object.stored.dig("metadata.version")).filter(|version| !version.is_unset());
    let pin = installed.and_then(|version| advice::set_field(object, &Path::parse("version"), version));
    finding.fix("exact-version", "Pin the exact chart version", pin);
    let title = format!("Require Helm provider {} or later", VERSION_LOOP.until);
    finding.fix("upgrade-provider", title, context.require(PROVIDER, VERSION_LOOP.until));
    let title = "Or, on provider 2.x only, hide `metadata`. Terraform warns that this has no effect, but it has";
    finding.fix("ignore-changes", title, [advice::ignore_changes(object, ["metadata".to_owned()])]);
    finding
}
