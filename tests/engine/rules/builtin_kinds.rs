//! What the server makes of its own kinds, as manifests and as typed resources.

use super::*;

fn deployment() -> Value {
    let container = json!({"name": "web", "image": "web:1", "imagePullPolicy": "Always", "ports": [{"name": "http", "containerPort": 80}],
        "resources": {"requests": {"memory": "1Gi"}, "limits": {"memory": "1024Mi"}}, "volumeMounts": [{"name": "data", "mountPath": "/data"}]});
    json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": "web", "labels": {"tier": "a"}}, "spec": {
        "selector": {"matchLabels": {"app": "web"}},
        "template": {"metadata": {"labels": {"app": "web"}}, "spec": {"containers": [container], "volumes": [{"name": "data"}]}}}})
}

fn edited(mut object: Value, pointer: &str, value: Value) -> Value {
    *object.pointer_mut(pointer).unwrap() = value;
    object
}

fn create(object: Value) -> Input {
    plan([kubectl("create", json!(null), object)])
}

#[test]
fn the_rules_that_openapi_lacks() {
    let (pointer, path) = ("/spec/template/spec/containers/0", "spec.template.spec.containers[0]");
    for (pointer, value, path) in [
        ("/metadata/name".into(), "Web_1", "metadata.name".into()),
        ("/metadata/labels/tier".into(), "a b", "metadata.labels.tier".into()),
        ("/spec/template/metadata/labels/app".into(), "api", "spec.template.metadata.labels.app".into()),
        (format!("{pointer}/imagePullPolicy"), "always", format!("{path}.imagePullPolicy")),
        (format!("{pointer}/ports/0/name"), "a-name-that-is-too-long", format!("{path}.ports[0].name")),
        (format!("{pointer}/resources/requests/memory"), "2Gi", format!("{path}.resources.requests.memory")),
        (format!("{pointer}/resources/limits/memory"), "1GB", format!("{path}.resources.limits.memory")),
        (format!("{pointer}/volumeMounts/0/name"), "cache", format!("{path}.volumeMounts[0].name")),
    ] {
        let with = |value: &str| edited(deployment(), &pointer, json!(value));
        let unknown = plan([manifest("create", json!(null), with(UNKNOWN))]);
        let in_another_group = create(edited(deployment(), "/apiVersion", json!("example.com/v1")));
        let silent = [create(deployment()), unknown, create(with("<redacted>")), in_another_group];
        check("schema-violation", create(with(value)), &[&path], silent);
    }
}

#[test]
fn the_server_does_not_check_the_labels_of_a_job_template() {
    let cron_job = |pointer: &str| {
        let pod = json!({"restartPolicy": "Never", "containers": [{"name": "a", "image": "a"}]});
        let template = json!({"metadata": {"labels": {"a": "b"}}, "spec": {"template": {"metadata": {"labels": {"a": "b"}}, "spec": pod}}});
        let object = json!({"apiVersion": "batch/v1", "kind": "CronJob", "spec": {"schedule": "@daily", "jobTemplate": template}});
        create(edited(object, &format!("/spec/jobTemplate{pointer}/metadata/labels/a"), json!("not valid")))
    };
    check(
        "schema-violation",
        cron_job("/spec/template"),
        &["spec.jobTemplate.spec.template.metadata.labels.a"],
        [cron_job("")],
    );
}

#[test]
fn a_typed_resource_is_held_to_the_same_rules() {
    let with = |request: &str, mount: &str| {
        let resources = json!([{"requests": {"memory": request}, "limits": {"memory": "1Gi"}}]);
        let container =
            json!({"name": "web", "image_pull_policy": "", "resources": resources, "volume_mount": [{"name": mount}]});
        let pod = json!({"container": [container], "volume": [{"name": "data", "empty_dir": [{}], "secret": []}]});
        let after = json!({"metadata": [{"name": "web"}], "spec": [{"template": [{"spec": [pod]}]}]});
        plan([change("kubernetes_deployment_v1.web", "create", json!(null), after)])
    };
    let container = "spec.template.spec.container";
    check(
        "schema-violation",
        with("2Gi", "data"),
        &[&format!("{container}.resources.requests.memory")],
        [with("1Gi", "data")],
    );
    check("schema-violation", with("1Gi", "cache"), &[&format!("{container}.volume_mount.name")], []);
}

fn typed(resource_type: &str, old: Option<Value>, new: Value) -> Input {
    let side = |spec: Value| json!({"metadata": [{"name": "a", "uid": "1"}], "spec": [spec]});
    let action = if old.is_some() { "update" } else { "create" };
    plan([change(&format!("{resource_type}.a"), action, old.map_or(Value::Null, side), side(new))])
}

#[test]
fn a_typed_resource_lacks_what_its_plan_shows_as_unset() {
    let service = |name: Value| {
        typed("kubernetes_service_v1", None, json!({"port": [{"name": "a", "port": 80}, {"name": name, "port": 81}]}))
    };
    check("schema-violation", service(Value::Null), &["spec.port[1].name"], [service(json!("b"))]);

    let ingress = |path: &str| {
        let path = json!({"path": path, "backend": [{"service_name": "a", "service_port": "80"}]});
        typed("kubernetes_ingress", None, json!({"rule": [{"http": [{"path": [path]}]}]}))
    };
    check("schema-violation", ingress("a"), &["spec.rule.http.path.path"], [ingress("/a")]);
}

#[test]
fn a_field_that_a_text_plan_leaves_out_is_named_as_an_argument() {
    let body = "\n      + spec {\n          + type = \"ExternalName\"\n        }";
    let trimmed = |body: &str| paste(text_plan("+", "kubernetes_service_v1.a", body));
    let created = |body: &str| {
        trimmed(&format!("\n      + metadata {{\n          + uid = (known after apply)\n        }}{body}"))
    };
    let named = body.replace("+ type", "+ external_name = \"a.example.com\"\n          + type");
    check(
        "schema-violation",
        created(body),
        &["spec.external_name"],
        [created(&named), trimmed(body), created(&format!("{body}\n      # omitted for brevity"))],
    );
}

#[test]
fn a_typed_resource_needs_what_its_schema_requires() {
    let policy = |block: Value| {
        typed(
            "kubernetes_network_policy_v1",
            None,
            json!({"pod_selector": [{}], "ingress": [{"from": [{"ip_block": [block]}]}]}),
        )
    };
    check(
        "schema-violation",
        policy(json!({"cidr": null})),
        &["spec.ingress.from.ip_block.cidr"],
        [policy(json!({"cidr": "10.0.0.0/8"}))],
    );
}

#[test]
fn only_a_typed_autoscaler_needs_a_select_policy() {
    let target = json!({"kind": "Deployment", "name": "a"});
    let scaler = |policy: Value| {
        let spec = json!({"max_replicas": 2, "scale_target_ref": [target], "behavior": [{"scale_up": [{"select_policy": policy}]}]});
        typed("kubernetes_horizontal_pod_autoscaler_v2", None, spec)
    };
    let spec = json!({"maxReplicas": 2, "scaleTargetRef": target, "behavior": {"scaleUp": {}}});
    let written = create(json!({"apiVersion": "autoscaling/v2", "kind": "HorizontalPodAutoscaler", "spec": spec}));
    check(
        "schema-violation",
        scaler(Value::Null),
        &["spec.behavior.scale_up.select_policy"],
        [scaler(json!("Max")), written],
    );
}

#[test]
fn a_zero_in_quotes_is_a_value() {
    let with = |surge: &str| {
        let strategy =
            json!({"type": "RollingUpdate", "rolling_update": [{"max_surge": surge, "max_unavailable": "0"}]});
        typed("kubernetes_deployment_v1", Some(json!({})), json!({"strategy": [strategy]}))
    };
    check("schema-violation", with("0"), &["spec.strategy.rolling_update.max_unavailable"], [with("1")]);
}

#[test]
fn what_an_update_keeps_from_the_state_is_not_sent() {
    let of_type = |kind: &str| json!({"type": kind, "port": [{"port": 80, "node_port": 30080}]});
    let service = |old| typed("kubernetes_service_v1", old, of_type("ClusterIP"));
    check("schema-violation", service(None), &["spec.port.node_port"], [service(Some(of_type("NodePort")))]);
}

#[test]
fn an_unknown_block_has_every_source_and_means_none() {
    let pod = |name: &str| {
        let source = |kind: &str, key: &str| format!("+ {kind} {{\n+ {key} = {name}\n}}");
        let sources = [source("secret", "secret_name"), source("config_map", "name")].join("\n");
        let body = format!(
            "\n+ spec {{\n+ container {{\n+ name = \"a\"\n+ image = \"a\"\n}}\n+ volume {{\n+ name = {name}\n{sources}\n}}\n}}"
        );
        paste(text_plan("+", "kubernetes_pod_v1.a", &body))
    };
    check("schema-violation", pod("\"a\""), &["spec.volume[0]"], [pod("(known after apply)")]);
}

#[test]
fn a_label_that_a_hidden_selector_likely_has() {
    let changed = |line: &str| {
        let body = format!(
            "\n~ spec {{\n~ template {{\n~ metadata {{\n~ labels = {{\n{line}\n}}\n}}\n}}\n# (2 unchanged blocks hidden)\n}}"
        );
        paste(text_plan("~", "kubernetes_deployment_v1.a", &body))
    };
    let silent = [changed(r#"~ "version" = "1" -> "2""#), changed(r#"+ "name" = "a""#)];
    let path = "spec.template.metadata.labels.app";
    let report = check("schema-violation", changed(r#"~ "app" = "web" -> "api""#), &[path], silent);
    assert_eq!(report.finding("schema-violation")["confidence"], "possible");
}

#[test]
fn a_hidden_block_may_be_the_volume_that_a_new_mount_names() {
    let body = r#"
      ~ spec {
          ~ template {
              ~ spec {
                  ~ container {
                      + volume_mount {
                          + name = "data"
                        }
                    }
                  + volume {
                      + name = "cache"
                    }
                    # (1 unchanged block hidden)
                }
            }
        }"#;
    let pasted = |body: &str| paste(text_plan("~", "kubernetes_deployment_v1.web", body));
    let whole = body.replace("                    # (1 unchanged block hidden)\n", "");
    check("schema-violation", pasted(&whole), &["spec.template.spec.container.volume_mount.name"], [pasted(body)]);
}

#[test]
fn a_misspelt_field() {
    let mut misspelt = deployment();
    misspelt["spec"]["replica"] = json!(2);
    let report = check("unknown-field", create(misspelt), &["spec.replica"], [create(deployment())]);
    assert!(report.fixes("unknown-field").contains("replicas"));
}

#[test]
fn a_misspelt_field_that_leaves_no_trace_in_the_object() {
    let add = |name: &str| {
        let body = format!(
            "\n      ~ manifest = {{\n          ~ spec = {{\n              ~ containers = [\n                  ~ {{\n                      + {name} = \"a\"\n                        # (2 unchanged attributes hidden)\n                    }},\n                ]\n            }}\n            # (3 unchanged attributes hidden)\n        }}\n        # (1 unchanged attribute hidden)"
        );
        paste(text_plan("~", "kubernetes_manifest.a", &body))
    };
    check("unknown-field", add("workinDir"), &["spec.containers[0].workinDir"], [add("workingDir"), add("colour")]);
}

#[test]
fn a_retired_version() {
    let budget = |api_version: &str| json!({"apiVersion": api_version, "kind": "PodDisruptionBudget", "spec": {"minAvailable": 1}});
    let on_old_cluster = plan([kubectl(
        "update",
        budget("policy/v1beta1"),
        edited(budget("policy/v1beta1"), "/spec/minAvailable", json!(2)),
    )]);
    let report = check(
        "version-not-served",
        create(budget("policy/v1beta1")),
        &["apiVersion"],
        [create(budget("policy/v1")), on_old_cluster],
    );
    assert!(report.finding("version-not-served")["summary"].as_str().unwrap().contains("1.25 and later"));
}

#[test]
fn spelling_out_a_default_changes_no_immutable_field() {
    let class =
        json!({"apiVersion": "storage.k8s.io/v1", "kind": "StorageClass", "provisioner": "a", "reclaimPolicy": null});
    let set =
        |policy: &str| plan([kubectl("update", class.clone(), edited(class.clone(), "/reclaimPolicy", json!(policy)))]);
    check("immutable-field", set("Retain"), &["reclaimPolicy"], [set("Delete")]);
}

#[test]
fn only_the_first_document_is_applied() {
    let with = |yaml: &str| plan([change("kubectl_manifest.a", "create", json!(null), json!({"yaml_body": yaml}))]);
    check(
        "malformed-manifest",
        with("kind: A\n---\nkind: B\n"),
        &["yaml_body"],
        [with("---\nkind: A\n---\n# nothing\n")],
    );
}

#[test]
fn the_defaults_in_a_typed_plan_break_no_rule() {
    let spec =
        json!({"type": "ClusterIP", "allocate_load_balancer_node_ports": true, "port": [{"port": 80, "node_port": 0}]});
    assert_silent(
        "schema-violation",
        &plan([change("kubernetes_service_v1.a", "create", json!(null), json!({"spec": [spec]}))]),
    );
    let spec = json!({"volume": [{"name": "a", "secret": [{"secret_name": "a", "default_mode": "0644"}]}]});
    assert_silent(
        "schema-violation",
        &plan([change("kubernetes_pod_v1.a", "create", json!(null), json!({"spec": [spec]}))]),
    );
}

#[test]
fn a_quoted_port_fails_unless_the_provider_converts_it() {
    let service =
        json!({"apiVersion": "v1", "kind": "Service", "spec": {"ports": [{"port": 80, "targetPort": "8080"}]}});
    let converted = plan([manifest("create", json!(null), service.clone())]);
    check("schema-violation", create(service), &["spec.ports[0].targetPort"], [converted]);
}

#[test]
fn a_range_lies_within_its_block_and_a_priority_below_the_systems() {
    let create = |object: Value| plan([kubectl("create", json!(null), object)]);
    let policy = |except: &str| {
        let spec = json!({ "ingress": [{ "from": [{ "ipBlock": { "cidr": "10.0.0.0/16", "except": [except] } }] }] });
        create(json!({ "apiVersion": "networking.k8s.io/v1", "kind": "NetworkPolicy", "spec": spec }))
    };
    for outside in ["10.1.0.0/24", "10.0.0.0/16"] {
        check(
            "schema-violation",
            policy(outside),
            &["spec.ingress[0].from[0].ipBlock.except[0]"],
            [policy("10.0.9.0/24")],
        );
    }
    let class = |name: &str, value: u32| {
        let (api_version, metadata) = ("scheduling.k8s.io/v1", json!({ "name": name }));
        create(json!({ "apiVersion": api_version, "kind": "PriorityClass", "metadata": metadata, "value": value }))
    };
    let silent = [class("high", 1_000_000_000), class("system-cluster-critical", 2_000_000_000)];
    check("schema-violation", class("high", 1_000_000_001), &["value"], silent);
}

#[test]
fn what_kubernetes_makes_by_itself_cannot_be_created() {
    let create = |address: &str, name: &str| {
        plan([change(address, "create", json!(null), json!({ "metadata": [{ "name": name }] }))])
    };
    let silent = [
        create("kubernetes_namespace_v1.a", "shop"),
        create("kubernetes_default_service_account_v1.a", "default"),
        create("kubernetes_config_map_v1.a", "default"),
    ];
    check("already-exists", create("kubernetes_namespace_v1.a", "kube-system"), &[], silent);
}

#[test]
fn several_ports_of_endpoints_need_names() {
    let with = |ports: Value| {
        let subset = json!({"addresses": [{"ip": "10.0.0.1"}], "ports": ports});
        create(json!({"apiVersion": "v1", "kind": "Endpoints", "metadata": {"name": "db"}, "subsets": [subset]}))
    };
    let silent = [with(json!([{"port": 1}])), with(json!([{"name": "a", "port": 1}, {"name": "b", "port": 2}]))];
    let unnamed = with(json!([{"name": "a", "port": 1}, {"port": 2}]));
    check("schema-violation", unnamed, &["subsets[0].ports[1].name"], silent);
}
