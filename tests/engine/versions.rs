//! Where versions come from, and how advice follows them.

use serde_json::json;

use crate::support::*;

#[test]
fn versions_are_taken_from_the_paste() {
    for (text, version) in [
        ("- Installing hashicorp/kubernetes v2.13.1...", "hashicorp/kubernetes 2.13.1"),
        ("- Using previously-installed alekc/kubectl v2.1.3", "alekc/kubectl 2.1.3"),
        ("- Finding hashicorp/helm versions matching \"~> 2.9\"...", "hashicorp/helm >= 2.9.0, < 3.0.0"),
        ("+ provider registry.example.com/hashicorp/helm v2.17.0", "hashicorp/helm 2.17.0"),
        ("OpenTofu v1.11.5", "terraform 1.11.5"),
        ("Kubernetes provider version: 2.11.0", "kubernetes 2.11.0"),
        (
            "provider \"registry.example.com/hashicorp/helm\" {\n  version     = \"2.9.0\"\n  constraints = \">= 2.0\"\n}",
            "hashicorp/helm 2.9.0",
        ),
        ("helm = {\n  source  = \"hashicorp/helm\"\n  version = \"< 3.0.0\"\n}", "hashicorp/helm < 3.0.0"),
    ] {
        assert_eq!(paste(format!("{text}\nNo changes.")).report().0["versions"], json!([version]), "{text}");
    }
    assert_eq!(
        paste(fixture("upsert.json")).report().0["versions"],
        json!(["alekc/kubectl 2.1.3", "terraform 1.15.5"])
    );
}

#[test]
fn the_user_outranks_the_paste() {
    let report = paste("- Installed hashicorp/kubernetes v2.13.1\nNo changes.").provider("kubernetes=3.1.0").report();
    assert_eq!(report.0["versions"], json!(["hashicorp/kubernetes 3.1.0"]));
    assert!(paste("No changes.").provider("kubernetes").analyze().unwrap_err().contains("NAME=VERSION"));
}

#[test]
fn a_version_may_be_written_as_terraform_prints_it() {
    let input =
        paste(text_plan("+", "helm_release.db", "")).provider("hashicorp/helm v3.0.2").terraform("OpenTofu v1.8.0");
    assert_eq!(input.report().0["versions"], json!(["hashicorp/helm 3.0.2", "terraform 1.8.0"]));
}

#[test]
fn a_provider_that_no_resource_uses_gets_a_note() {
    let plan = format!("- Using hashicorp/random v3.6.0\n{}", text_plan("+", "helm_release.db", ""));
    let report = paste(plan).provider("k8s=2.38.0").provider("helm=3.0.2").report();
    assert_eq!(report.0["versions"], json!(["helm 3.0.2"]));
    assert!(report.notes().contains("`k8s`") && !report.notes().contains("random"), "{}", report.notes());
    // An error need not say whose it is.
    assert_eq!(paste("Error: Unauthorized").provider("helm=3.0.2").report().notes(), "[]");
}

#[test]
fn nobody_is_told_to_upgrade_to_what_they_have() {
    let stale = || paste(fixture("stale-state-coloured.txt"));
    assert!(stale().provider("kubernetes=2.11.0").report().fixes("stale-state-field").contains(">= 2.13.0"));
    assert!(!stale().provider("kubernetes=2.13.0").report().fixes("stale-state-field").contains(">= 2.13.0"));
}

fn left_out(address: &str) -> String {
    text_plan("-", address, "").replacen('\n', &format!("\n  # (because {address} is not in configuration)\n"), 1)
}

#[test]
fn older_terraform_gets_commands_for_blocks_that_it_lacks() {
    let destroy = |version| paste(left_out("helm_release.db")).terraform(version).report().fixes("planned-destroy");
    assert!(destroy("1.7.0").contains("removed {"));
    assert!(destroy("1.5.7").contains("terraform state rm helm_release.db"));
}

#[test]
fn opentofu_users_get_its_commands() {
    let report =
        paste("OpenTofu will perform the following actions:\n  # a_b.c is tainted, so it must be replaced").report();
    assert!(report.fixes("tainted").contains("tofu untaint a_b.c"));
}

#[test]
fn a_fix_that_needs_the_next_major_release_says_so() {
    let fixes = |version: &str| {
        let detail =
            "The Terraform Provider unexpectedly returned a different identity than the previously stored one.";
        let input = error("kubernetes_secret_v1.a", "Unexpected Identity Change", detail).provider(version);
        input.report().findings().map(|finding| finding["fixes"].to_string()).collect::<String>()
    };
    assert!(fixes("kubernetes=2.38.0").contains("upgrade guide"));
    assert!(!fixes("kubernetes=3.0.1").contains("upgrade guide"));
}

#[test]
fn the_opening_of_a_plan_can_date_its_terraform() {
    let fixes = |opening: &str| {
        paste(format!("{opening}\n\n{}", left_out("kubernetes_secret.a"))).report().fixes("planned-destroy")
    };
    assert!(fixes("An execution plan has been generated and is shown below.").contains("state rm"));
    assert!(fixes("Terraform used the selected providers to generate the following").contains("removed {"));
}
