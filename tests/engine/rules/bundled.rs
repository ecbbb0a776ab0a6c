//! The bundled CRDs stand in for those that were not given.

use super::*;

fn certificate(key: Value) -> Value {
    let spec = json!({"secretName": "a", "issuerRef": {"name": "b"}, "privateKey": key});
    json!({"apiVersion": "cert-manager.io/v1", "kind": "Certificate", "spec": spec})
}

fn create(key: Value) -> Input {
    plan([kubectl("create", json!(null), certificate(key))])
}

#[test]
fn it_is_named_as_bundled_and_never_certain() {
    let silent = [create(json!({"rotationPolicy": "Always"}))];
    assert!(silent[0].report().not_checked().contains("bundled"));
    let report = check(
        "schema-violation",
        create(json!({"rotationPolicy": "always"})),
        &["spec.privateKey.rotationPolicy"],
        silent,
    );
    let finding = report.finding("schema-violation");
    assert_eq!(finding["confidence"], "likely");
    assert_eq!(finding["confirm_command"], "kubectl get crd certificates.cert-manager.io -o yaml");
    assert!(finding["details"].to_string().contains("bundled"));
    assert_eq!(
        create(json!({"rotationPolicy": "Weekly"})).report().finding("schema-violation")["confidence"],
        "possible"
    );
}

#[test]
fn a_field_that_it_lacks_is_told_only_as_a_near_miss() {
    check(
        "unknown-field",
        create(json!({"algoritm": "RSA"})),
        &["spec.privateKey.algoritm"],
        [create(json!({"colour": "red"}))],
    );
}

#[test]
fn a_given_crd_wins_even_in_another_version() {
    for version in ["v1", "v2"] {
        let mut own = widget_crd_with(json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}));
        own["spec"]["group"] = json!("cert-manager.io");
        own["spec"]["names"]["kind"] = json!("Certificate");
        own["spec"]["versions"][0]["name"] = json!(version);
        assert_silent("schema-violation", &create(json!({"rotationPolicy": "always"})).crd(own));
    }
}

#[test]
fn rare_fields_name_a_hidden_kind_and_common_ones_do_not() {
    let replace = |list: &str, inner: &str| {
        let body = format!(
            r#"
      ~ manifest = {{
          ~ spec = {{
              ~ {list} = [
                  ~ {{
                        name = "a"
                      ~ {inner} = {{
                          ~ spec = {{
                              ~ priority = 1 -> 2
                            }}
                        }}
                    }},
                ]
            }}
            # (3 unchanged attributes hidden)
        }}"#
        );
        paste(text_plan("-/+", "kubernetes_manifest.a", &body)).report().finding("preserve-unknown-replace").clone()
    };
    let named = replace("nodeSets", "podTemplate");
    assert_eq!(named["paths"], json!(["spec.nodeSets[0].podTemplate"]));
    assert_eq!(named["confirm_command"], "kubectl get crd elasticsearches.elasticsearch.k8s.elastic.co -o yaml");
    assert_eq!(replace("pools", "settings")["confirm_command"], "kubectl get crd -o yaml");
}

#[test]
fn a_count_of_hidden_fields_does_not_tell_sibling_kinds_apart() {
    let body = r#"
      ~ object = {
          ~ spec = {
              ~ rules = [
                  ~ {
                      ~ backendRefs = [
                          ~ {
                                name   = "a"
                              ~ weight = 0 -> 1
                                # (5 unchanged attributes hidden)
                            },
                        ]
                        name        = null
                        # (3 unchanged attributes hidden)
                    },
                ]
                # (2 unchanged attributes hidden)
            }
            # (3 unchanged attributes hidden)
        }"#;
    let report = paste(text_plan("~", "kubernetes_manifest.a", body)).report();
    assert_eq!(report.0["resources"][0].get("likely_kind"), Some(&Value::Null));
}
