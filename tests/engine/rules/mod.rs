//! Each rule: where it fires, and where it must stay silent.

mod builtin_kinds;
mod bundled;
mod clouds;
mod crd_upgrades;
mod crd_validation;
mod errors;
mod evidence;
mod harmful;
mod lost;
mod patches;
mod predicted;
mod providers;
mod recurring;
mod releases;
mod rendered;
mod replaced;
mod unsettled;

use serde_json::{Value, json};

use crate::support::*;

const REPLACE: &str = "delete create";

fn free_form() -> Value {
    widget_crd(
        json!({"size": {"type": "integer"}, "config": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}),
    )
}

fn typed(actions: &str, address: &str, before: Value, after: Value) -> Input {
    plan([change(address, actions, before, after)])
}

fn size_edit(actions: &str) -> Value {
    manifest(actions, widget(json!({"size": 1})), widget(json!({"size": 2})))
}

/// An update in which only `object` differs.
fn live_differs(written: Value, live: Value, planned: Value) -> Input {
    typed(
        "update",
        "kubernetes_manifest.w",
        json!({"manifest": written, "object": live}),
        json!({"manifest": written, "object": planned}),
    )
}

fn renamed(name: &str) -> Value {
    let mut new = widget(json!({"size": 1}));
    new["metadata"]["name"] = json!(name);
    forcing(manifest(REPLACE, widget(json!({"size": 1})), new), json!([["manifest", "metadata", "name"]]))
}

const SCHEMALESS_EDIT: &str = r#"
      ~ manifest = {
          ~ spec = {
              ~ config = {
                  ~ mode = "a" -> "b"
                }
            }
            # (3 unchanged attributes hidden)
        }
      ~ object   = {
          ~ metadata = {
              + uid = (known after apply)
            }
          ~ spec     = {
              ~ config = {
                  ~ mode = "a" -> "b"
                }
              + size   = (known after apply)
            }
            # (2 unchanged attributes hidden)
        }"#;
