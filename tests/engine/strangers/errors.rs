//! What is said of an error, given what else the paste shows.

use super::*;

#[test]
fn a_refusal_is_certainly_rbacs_only_if_no_other_authorizer_gave_a_reason() {
    let refusal =
        r#"secrets is forbidden: User "a" cannot list resource "secrets" in API group "" in the namespace "b""#;
    let confidence = |reason: &str| {
        let report = error("kubernetes_secret.a", &format!("{refusal}{reason}"), "").report();
        report.finding("access-denied")["confidence"].clone()
    };
    assert_eq!(confidence(""), "certain");
    assert_eq!(confidence(": RBAC: role.rbac.authorization.k8s.io \"c\" not found"), "certain");
    assert_eq!(confidence(": the gateway allows this only in office hours"), "possible");
}

#[test]
fn helms_bare_words_for_a_missing_chart_need_no_address() {
    for words in
        ["repo shop not found", r#"path "./charts/shop" not found"#, "example.com/charts/shop:1.0.0: not found"]
    {
        assert_eq!(paste(format!("Error: {words}\n")).report().rules(), ["chart-not-fetched"], "{words}");
    }
    assert_eq!(paste("Error: example.com/images/shop:1.0.0: not found\n").report().rules(), ["unrecognised-error"]);
}

#[test]
fn a_cut_error_about_the_order_of_a_replacement_still_gets_a_fix() {
    let plan = text_plan("+/-", "a_cluster.b", "\n      ~ zone = \"a\" -> \"b\" # forces replacement");
    let text = plan + "\nError: creating the cluster failed, since one of that name already exists:\n";
    assert!(paste(text).report().finding("create-before-destroy")["fixes"].to_string().contains("another name"));
}

#[test]
fn an_apply_that_hangs_gets_a_hint() {
    let still = |address: &str, doing: &str| format!("{address}: Still {doing}... [2m10s elapsed]\n");
    let answer = |text: String| paste(text).report().finding("wait-timeout").to_string();
    assert!(answer(still("helm_release.a", "creating")).contains("does not become ready"));
    assert!(answer(still("kubernetes_namespace.a", "destroying")).contains("finalizer"));
    assert!(paste(still("aws_vpc.a", "creating")).analyze().is_err());
    assert!(
        paste(still("helm_release.a", "creating") + "helm_release.a: Creation complete after 3m").analyze().is_err()
    );
    assert_silent("wait-timeout", &paste(still("helm_release.a", "creating") + BOXED));
}

#[test]
fn a_lone_field_error_is_read_outside_of_spec_too() {
    let report = paste("subjects[1].name: Required value").report();
    assert_eq!(report.rules(), ["schema-violation"]);
    assert!(paste("steps[1].name: Required reading").analyze().is_err());
    assert_silent("schema-violation", &error("aws_vpc.a", "rules[0].port: Invalid value: 0", ""));
}

#[test]
fn a_plain_value_of_another_type_is_no_mismatch_of_keys() {
    let rules = |problem: &str| {
        let detail = format!(
            "When applying changes to kubernetes_manifest.a, provider \"kubernetes\" produced an unexpected new value: \
             .object: wrong final value type: attribute \"spec\": {problem}."
        );
        error("kubernetes_manifest.a", "Provider produced inconsistent result after apply", &detail)
            .report()
            .rules()
            .join(" ")
    };
    assert_eq!(rules("attribute \"size\" is required"), "shape-mismatch");
    assert_eq!(rules("attribute \"size\": string required"), "provider-defect");
}

#[test]
fn a_field_that_a_chart_renders_is_corrected_in_its_values() {
    let fixes = |address: &str| {
        let title = "Widget \"a\" is invalid: spec.size: Invalid value: 0: must be odd";
        error(address, title, "").report().fixes("schema-violation")
    };
    assert!(fixes("helm_release.a").contains("helm template"));
    assert!(!fixes("kubectl_manifest.a").contains("helm template"));
}

#[test]
fn a_kind_that_is_bundled_in_another_group_gets_that_fix() {
    let fixes = |api_version: &str| {
        let title = format!("resource [{api_version}/Certificate] isn't valid for cluster");
        error("kubectl_manifest.a", &title, "").report().fixes("crd-not-installed")
    };
    assert!(fixes("cert-manager.test/v1").contains("another `apiVersion`"));
    assert!(!fixes("cert-manager.io/v1").contains("another `apiVersion`"));
}

#[test]
fn a_request_id_or_a_lone_word_is_no_innermost_cause() {
    for (message, innermost) in [
        ("making a widget: Odd: it is too cold\nstatus code: 418, request id: 0000-1111-2222", "it is too cold"),
        ("pushing a widget: the branch is cold: refs/heads/release", "the branch is cold: refs/heads/release"),
    ] {
        let details = details(paste(format!("Error: {message}\n")), "unrecognised-error");
        assert!(details.contains(&format!("innermost cause is `{innermost}`")), "{details}");
    }
}

#[test]
fn the_warning_of_a_failed_release_points_to_the_error_beside_it() {
    let warning = "Warning: Helm release \"a\" was created but has a failed status.\n\n  with helm_release.a,\n\n";
    let error_of = |address: &str| format!("{warning}Error: namespaces \"b\" not found\n\n  with {address},\n");
    assert!(details(paste(error_of("helm_release.a")), "helm-release-failed").contains("only an effect"));
    assert!(details(paste(error_of("helm_release.b")), "helm-release-failed").contains("the paste lacks"));
}

#[test]
fn an_object_that_helm_names_again_and_again_is_rendered_several_times() {
    let taken = |names: [&str; 2]| {
        let items = names.map(|name| format!("\t* configmaps \"{name}\" already exists\n")).concat();
        details(error("helm_release.a", "2 errors occurred:", &items), "already-exists")
    };
    assert!(taken(["b", "b"]).contains("again and again"));
    assert!(!taken(["b", "c"]).contains("again and again"));
}

#[test]
fn what_kubectl_said_in_a_failed_provisioner_is_explained() {
    let log = "null_resource.a (remote-exec): The Job \"b\" is invalid: spec.selector: Invalid value: \"c\": field is immutable\n";
    let failure = |address: &str| {
        format!("{log}Error: remote-exec provisioner error\n\n  with {address},\n\nProcess exited with status 1\n")
    };
    check(
        "immutable-field",
        paste(failure("null_resource.a")),
        &["spec.selector"],
        [paste(failure("null_resource.b"))],
    );
}

#[test]
fn no_change_is_called_fine_beside_an_error_that_may_be_its_own() {
    let plan = text_plan("~", "cloud_pool.a", "\n      ~ count = 1 -> 2");
    let verdict = |with: &str| paste(format!("{plan}\nError: it is cold\n{with}")).report().0["verdict"].to_string();
    assert!(verdict("").contains("1 looks ordinary, but an error names no resource"));
    assert!(verdict("\n  with cloud_pool.b,\n").contains("1 is fine"));
}

#[test]
fn another_provider_can_pass_on_that_a_kubernetes_object_is_missing() {
    let lacking = |what: &str| error("tool_app.a", &format!("Bad response: [message={what} \"b\" not found]"), "");
    check("missing-object", lacking("namespaces"), &[], [lacking("roles")]);
    check("missing-object", lacking("roles.rbac.authorization.k8s.io"), &[], [lacking("projects")]);
}

#[test]
fn a_failed_provisioner_quotes_the_end_of_its_output() {
    let output = format!("Error running command './a': exit status 1. Output: {}disk full", "step done\n".repeat(50));
    let report = error("null_resource.a", "local-exec provisioner error", &output).report();
    assert!(report.finding("invalid-configuration")["details"].to_string().contains("step done disk full`."));
}

#[test]
fn a_name_that_the_message_lacks_is_not_made_up() {
    let summary = |title: &str| error("a_b.c", title, "").report().finding("invalid-configuration")["summary"].clone();
    assert!(summary("project: required field is not set").to_string().contains("`project` is required"));
    assert!(summary("Missing Configuration for Required Attribute").to_string().contains("`…` is required"));
}

#[test]
fn a_denial_that_asks_for_a_field_points_to_its_spelling() {
    let details = |reason: &str| {
        let title = format!("admission webhook \"a.test\" denied the request: {reason}");
        error("kubectl_manifest.a", &title, "").report().finding("webhook-refused")["details"].to_string()
    };
    assert!(details("spec: Required value: an issuer").contains("spelling"));
    assert!(!details("the tag latest is forbidden").contains("spelling"));
}

#[test]
fn pasted_hcl_shows_whose_argument_is_not_expected() {
    let with = |header: &str| {
        let error = "Error: Unsupported argument\n\nAn argument named \"kubernetes\" is not expected here.";
        paste(format!("{header} {{\n  kubernetes = {{}}\n}}\n\n{error}\n")).report().0["findings"].to_string()
    };
    assert!(with("provider \"helm\"").contains("Helm provider 3"));
    assert!(!with("resource \"cloud_cluster\" \"a\"").contains("Helm"));
}

#[test]
fn a_pasted_create_before_destroy_is_the_first_suspect_for_a_taken_name() {
    let fixes = |setting: &str| {
        let error = "Error: secrets \"a\" already exists";
        paste(format!("lifecycle {{\n  {setting} = true\n}}\n\n{error}\n")).report().fixes("already-exists")
    };
    assert!(fixes("create_before_destroy").contains("If it is being replaced"));
    assert!(!fixes("prevent_destroy").contains("If it is being replaced"));
}

#[test]
fn a_registry_is_not_given_to_helm_as_a_repository() {
    let with = |repository: &str| failed_download(&format!("repository = \"{repository}\""), "no luck");
    assert!(with("oci://a.test/charts/").contains("helm pull oci://a.test/charts/app --debug"));
    assert!(with("https://a.test").contains("helm pull app --repo https://a.test --debug"));
}

#[test]
fn a_tag_that_lost_its_v_is_noticed() {
    let with = |version: &str| failed_download(&format!("version = \"{version}\""), "a.test/app:1.2.3: not found");
    assert!(with("v1.2.3").contains("without the `v`"));
    assert!(!with("1.2.3").contains("without the `v`"));
}

#[test]
fn the_timeout_in_a_webhook_url_is_no_sign_of_a_firewall() {
    let details = |reason: &str| {
        let title = format!("failed calling webhook \"a.test\": Post \"https://a.b.svc:443/c?timeout=10s\"{reason}");
        error("helm_release.a", &title, "").report().finding("webhook-refused")["details"].to_string()
    };
    assert!(details(": dial tcp 10.0.0.1:443: i/o timeout").contains("Usually a firewall"));
    assert!(!details("").contains("Usually a firewall"));
}

#[test]
fn the_stack_trace_below_a_crash_names_the_panic_and_its_function() {
    let crash = "╷\n│ Error: Plugin did not respond\n│ \n│   with kubernetes_pod.a,\n╵\n\nStack trace from the \
                 terraform-provider-kubernetes_v2.0.0 plugin:\n\npanic: index out of range\n\ngoroutine 7 [running]:\n\
                 example.com/provider/kubernetes.expandProbe(0x0)\n\tprobe.go:3 +0x1\n";
    let said = said_of(crash, "provider-defect");
    assert!(said.contains("`index out of range`") && said.contains("`kubernetes.expandProbe`"), "{said}");
    assert!(!said.contains("out of memory"), "{said}");
}

#[test]
fn the_only_pasted_resource_belongs_to_an_error_of_its_provider() {
    let release = |name: &str| {
        format!(
            "resource \"helm_release\" \"{name}\" {{\n  repository = \"oci://a.test/charts/app\"\n  chart = \"app\"\n}}\n"
        )
    };
    let error = "Error: could not download chart: failed to authorize: 400 Bad Request\n";
    let sees_name_twice = |text: String| said_of(&text, "chart-not-fetched").contains("same name twice");
    assert!(sees_name_twice(release("a") + error));
    assert!(!sees_name_twice(release("a") + &release("b") + error));
}

#[test]
fn verify_in_the_pasted_release_is_named_for_a_download_that_gives_no_reason() {
    let with = |verify: bool| {
        let text = format!(
            "resource \"helm_release\" \"a\" {{\n  verify = {verify}\n}}\nError: failed to download \"a/b\" (hint: running `helm repo update` may help)\n"
        );
        said_of(&text, "chart-not-fetched").contains("no-verify")
    };
    assert!(with(true) && !with(false));
}

#[test]
fn the_cure_for_a_failed_webhook_follows_how_the_call_failed() {
    for (end, cure) in [
        ("context deadline exceeded", "open the port"),
        ("the server could not find the requested resource", "the image that belongs to its chart"),
        ("no endpoints available for service \"a\"", "depends_on"),
    ] {
        let text = format!(
            "Error: Internal error occurred: failed calling webhook \"a.test\": {end}\n\n  with kubernetes_pod.a,\n"
        );
        assert!(said_of(&text, "webhook-refused").contains(cure), "{end}");
    }
}

#[test]
fn a_refused_aws_role_is_sent_to_its_access_policy() {
    let refused = |user: &str| {
        let text = format!(
            "Error: namespaces is forbidden: User \"{user}\" cannot create resource \"namespaces\" in API group \"\" at the cluster scope\n"
        );
        said_of(&text, "access-denied").contains("access-policy")
    };
    assert!(refused("arn:aws:sts::1:assumed-role/ci/a") && !refused("ci"));
}

#[test]
fn a_tuple_of_another_length_is_not_blamed_on_keys() {
    let text = "Error: Provider produced inconsistent result after apply\n\nWhen applying changes to kubernetes_manifest.a, provider \
                \"kubernetes\" produced an unexpected new value: .object: wrong final value type: attribute \"spec\": \
                attribute \"rules\": tuple required.\n";
    assert!(said_of(text, "shape-mismatch").contains("`spec.rules` has more or fewer items"));
}

#[test]
fn a_timeout_points_to_what_the_server_refused_in_the_same_run() {
    let timeout = "Error: Waiting for rollout to finish: 0 of 2 updated replicas are available...\n\n  with kubernetes_deployment.b,\n";
    assert!(said_of(&format!("{BOXED}{timeout}"), "wait-timeout").contains("refused `kubernetes_secret.a`"));
    let alone = said_of(timeout, "wait-timeout");
    assert!(!alone.contains("refused") && !alone.contains("cut off"), "{alone}");
}

#[test]
fn a_stack_trace_alone_is_a_crash_and_no_mismatch_of_shapes() {
    let trace = "Stack trace from the terraform-provider-kubernetes_v2.10.0 plugin:\n\npanic: ElementKeyInt(0): can't use \
                 tftypes.Object[\"a\":tftypes.String] as tftypes.Object[\"b\":tftypes.String]\n\ngoroutine 3 [running]:\n\n\
                 Error: The terraform-provider-kubernetes_v2.10.0 plugin crashed!\n";
    assert_eq!(paste(trace).report().rules(), ["provider-defect"]);
}

#[test]
fn refused_credentials_are_the_clusters_whichever_provider_says_so() {
    let rules = |message: &str| {
        paste(format!("Error: {message}\n\n  with kustomization_resource.a,\n")).report().rules().join(" ")
    };
    assert_eq!(rules("a: the server has asked for the client to provide credentials"), "no-cluster-connection");
    assert_eq!(rules("a: the server has asked for more"), "unrecognised-error");
}

#[test]
fn a_pods_default_account_is_first_taken_for_a_provider_without_settings() {
    let confidence = |account: &str| {
        let text = format!(
            "Error: configmaps is forbidden: User \"system:serviceaccount:ci:{account}\" cannot list resource \
             \"configmaps\" in API group \"\" in the namespace \"a\"\n\n  with kubernetes_config_map.a,\n"
        );
        paste(text).report().finding("access-denied")["confidence"].clone()
    };
    assert_eq!((confidence("default"), confidence("deployer")), ("likely".into(), "certain".into()));
}

#[test]
fn the_words_after_aws_auth_are_no_secret() {
    let text =
        "Error: validating the ConfigMap \"aws-auth\": Unauthorized\n\n  with kubernetes_config_map_v1_data.a,\n";
    assert!(!said_of(text, "no-cluster-connection").contains("(secret"));
}

#[test]
fn a_command_without_a_kubeconfig_is_not_taken_for_a_provider_without_settings() {
    let text = "null_resource.a (remote-exec): The connection to the server localhost:8080 was refused\n\n\
                Error: error executing \"/tmp/terraform_1.sh\": Process exited with status 1\n";
    let report = paste(text).report();
    assert!(report.rules().iter().all(|rule| *rule == "invalid-configuration"));
    assert!(report.findings().any(|it| it.to_string().contains("has no working kubeconfig")));
}

#[test]
fn a_failed_provisioner_is_told_with_its_own_last_lines() {
    let log = "null_resource.a (remote-exec): cannot open /etc/app.conf\nnull_resource.b (remote-exec): all is well\n";
    let text = format!("{log}\nError: remote-exec provisioner error\n\n  with null_resource.a,\n");
    let said = details(paste(&text), "invalid-configuration");
    assert!(said.contains("cannot open /etc/app.conf") && !said.contains("all is well"), "{said}");
    assert!(!said.contains("CRD"), "{said}");
    assert_link_agrees(paste(text));
}

#[test]
fn a_map_under_a_schemaless_field_needs_no_other_keys() {
    let fixes = |written: &str| {
        let detail = format!(r#"AttributeName("config"): can't use tftypes.Object["a":tftypes.String] as {written}"#);
        let title = "Failed to update proposed state from prior state";
        error("kubernetes_manifest.a", title, &detail).report().fixes("shape-mismatch")
    };
    let (map, object) = (fixes("tftypes.Map[tftypes.String]"), fixes(r#"tftypes.Object["b":tftypes.String]"#));
    assert!(map.contains("jsondecode") && !map.contains("live value"), "{map}");
    assert!(!object.contains("jsondecode"), "{object}");
}

#[test]
fn a_conflict_is_not_cured_by_deleting_a_list() {
    let fixes = |path: &str| {
        let title = format!("Apply failed with 1 conflict: conflict with \"operator\" using a.test/v1: {path}");
        error("kubernetes_manifest.a", &title, "").report().fixes("field-manager-conflict")
    };
    assert!(!fixes(".spec.nodeSets").contains("delete spec"));
    assert!(fixes(".spec.minReplicas").contains("delete spec"));
}

#[test]
fn a_conflict_names_the_argument_that_its_message_does() {
    let conflict = "Apply failed with 1 conflict: conflict with \"kubectl\" using v1: .metadata.labels.a";
    let said = |start: &str| said_of(&format!("Error: {start}{conflict}"), "field-manager-conflict");
    assert!(said("Set \"force\" to true to override: ").contains("force = true"));
    assert!(!said("").contains("force = true"));
}

#[test]
fn a_refresh_does_not_hide_that_the_cluster_is_replaced() {
    let plan = text_plan("-/+", "aws_eks_cluster.a", "\n      ~ name = \"a\" -> \"b\" # forces replacement");
    let text = format!(
        "aws_eks_cluster.a: Refreshing state... [id=a]\n\n{plan}\nError: no client config\n\n  with kubernetes_manifest.b,\n"
    );
    assert!(details(paste(text), "no-cluster-connection").contains("`aws_eks_cluster.a`"));
}

#[test]
fn a_path_that_differs_between_plan_and_apply_is_made_stable() {
    let fixes = |was: &str, now: &str| {
        let detail =
            format!("an invalid new value for .chart: was cty.StringVal(\"{was}\"), but now cty.StringVal(\"{now}\").");
        let title = "Provider produced inconsistent final plan";
        error("helm_release.a", title, &detail).report().fixes("inconsistent-final-plan")
    };
    assert!(fixes("/job/1/app", "/job/2/app").contains("abspath"));
    assert!(!fixes("/charts/app-1.tgz", "/charts/app-2.tgz").contains("abspath"));
}

#[test]
fn a_refusal_gets_the_cure_that_fits_its_reason() {
    let fixes = |rule: &str, title: &str| error("kubernetes_namespace.a", title, "").report().fixes(rule);
    let denied =
        |reason: &str| fixes("webhook-refused", &format!("admission webhook \"a\" denied the request: {reason}"));
    assert!(
        denied("no signatures found").contains("Sign the image")
            && !denied("failed to verify image a: i/o timeout").contains("Sign")
    );
    assert!(denied("IngressClass \"a\" not found").contains("Create the object"));
    let nameless = r#"Namespace "" is invalid: metadata.name: Required value: name or generateName is required"#;
    assert!(fixes("schema-violation", nameless).contains("variable"));
    let unknown =
        |name: &str| fixes("invalid-configuration", &format!("An argument named \"{name}\" is not expected here."));
    assert!(unknown("create").contains("timeouts") && !unknown("optional").contains("timeouts"));
}

#[test]
fn a_claim_that_names_its_volume_is_not_told_first_to_stop_waiting() {
    let first_fix = |argument: &str| {
        let block = format!(
            "resource \"kubernetes_persistent_volume_claim\" \"a\" {{\n  spec {{\n    {argument} = \"b\"\n  }}\n}}"
        );
        let text =
            format!("{block}\n\nError: context deadline exceeded\n\n  with kubernetes_persistent_volume_claim.a,\n");
        paste(text).report().finding("wait-timeout")["fixes"][0]["id"].clone()
    };
    assert_eq!([first_fix("volume_name"), first_fix("storage_class_name")], ["match-volume", "no-wait"]);
}

#[test]
fn an_empty_value_is_left_out_and_what_the_server_chose_is_not_pinned() {
    let fixes = |problem: &str| {
        let title = "Provider produced inconsistent result after apply";
        error("kubernetes_manifest.a", title, &format!("an unexpected new value: .object.{problem}."))
            .report()
            .fixes("server-rewrite")
    };
    let changed = |was: &str| {
        fixes(&format!("spec.clusterIP: was cty.StringVal(\"{was}\"), but now cty.StringVal(\"192.0.2.1\")"))
    };
    assert!(!changed("").contains("192.0.2.1") && changed("192.0.2.01").contains("192.0.2.1"));
    assert!(fixes("data: element \"a\" has vanished").contains("Leave `a` out"));
}

#[test]
fn the_error_comes_before_the_warning_that_it_caused() {
    let text = "Warning: Helm release \"a\" was created but has a failed status.\n\nError: namespaces \"b\" not found\n\n  with helm_release.a,\n";
    assert_eq!(paste(text).report().rules(), ["missing-object", "helm-release-failed"]);
    assert!(details(paste(text), "helm-release-failed").contains("only an effect"));
}

#[test]
fn a_fix_names_the_only_pasted_resource() {
    let release = "resource \"helm_release\" \"shop\" {\n  name = \"a\"\n}\n";
    let fixes =
        paste(format!("{release}Error: cannot re-use a name that is still in use\n")).report().fixes("already-exists");
    assert!(fixes.contains("helm_release.shop") && !fixes.contains("helm_release.NAME"), "{fixes}");
}

#[test]
fn a_cluster_that_lacks_a_stable_version_is_too_old() {
    let fixes = |version: &str| {
        let title = format!("unable to recognize \"\": no matches for kind \"CronJob\" in version \"{version}\"");
        error("helm_release.a", &title, "").report().fixes("version-not-served")
    };
    assert!(fixes("batch/v1").contains("older chart"));
    assert!(!fixes("batch/v1beta1").contains("older chart") && !fixes("apps/v1beta1").contains("older chart"));
}

#[test]
fn a_charts_schema_that_allows_only_null_is_itself_wrong() {
    let first_fix = |expected: &str| {
        let title = "values don't meet the specifications of the schema(s) in the following chart(s):";
        let detail = format!("app: - seed: Invalid type. Expected: {expected}, given: integer");
        error("helm_release.a", title, &detail).report().finding("chart-not-rendered")["fixes"][0]["id"].clone()
    };
    assert_eq!([first_fix("null"), first_fix("string")], ["other-version", "correct-values"]);
}

#[test]
fn the_side_that_is_behind_in_the_exec_protocol_is_named() {
    let fixes = |wanted: &str, returned: &str| {
        let title = format!(
            "exec plugin is configured to use API version client.authentication.k8s.io/{wanted}, plugin returned \
             version client.authentication.k8s.io/{returned}"
        );
        error("helm_release.a", &title, "").report().fixes("no-cluster-connection")
    };
    assert!(fixes("v1beta1", "v1alpha1").starts_with("Update that command"));
    assert!(fixes("v1", "v1beta1").starts_with("Write `client.authentication.k8s.io/v1beta1`"));
}

#[test]
fn blocks_of_helm_provider_2_are_one_finding() {
    let block = |name: &str| {
        error("helm_release.a", "Unsupported block type", &format!("Blocks of type \"{name}\" are not expected here."))
            .paste
    };
    assert_eq!(paste(block("set") + &block("set_sensitive")).report().rules(), ["provider-version"]);
}

#[test]
fn helm_is_asked_to_create_only_the_namespace_of_its_release() {
    let fixes = |arguments: &str| {
        let block = format!("resource \"helm_release\" \"a\" {{\n  {arguments}\n}}\n");
        paste(block + &error("helm_release.a", "namespaces \"shop\" not found", "").paste)
            .report()
            .fixes("missing-object")
    };
    assert!(fixes("namespace = \"shop\"").contains("create_namespace"));
    assert!(!(fixes("namespace = \"web\"") + &fixes("create_namespace = true")).contains("create_namespace"));
}

#[test]
fn a_release_that_cannot_be_deleted_needs_no_address() {
    assert_eq!(paste("Error: failed to delete release: shop").report().rules(), ["helm-release-failed"]);
}

#[test]
fn a_number_as_a_name_points_at_a_list_where_the_chart_takes_a_map() {
    let fix = |field: &str| {
        let title =
            format!("json: cannot unmarshal number into Go struct field ObjectMeta.metadata.{field} of type string");
        error("helm_release.a", &title, "").report().fixes("malformed-manifest")
    };
    assert!(fix("name").contains("as a map") && !fix("labels").contains("as a map"));
}

#[test]
fn a_create_that_raced_a_destroy_is_to_be_applied_again() {
    for name in ["aws-auth", "app"] {
        let fixes = |destroyed: &str| {
            let failed = error("kubernetes_config_map.new", &format!("configmaps \"{name}\" already exists"), "").paste;
            paste(format!("{destroyed}: Destruction complete after 0s\n{failed}")).report().fixes("already-exists")
        };
        assert!(fixes("kubernetes_config_map.new_ignored[0]").starts_with("If it is missing now"));
        assert!(
            ["kubernetes_secret.new", "kubernetes_config_map.other"]
                .iter()
                .all(|it| !fixes(it).contains("missing now"))
        );
    }
}

#[test]
fn a_crash_with_its_trace_is_one_finding() {
    let text = "Error: Request cancelled\n\nThe plugin.(*GRPCProvider).ReadResource request was cancelled.\n\n\
                Releasing state lock.\nStack trace from the terraform-provider-kubernetes_v2.11.0 plugin:\n\
                panic: nil map\n";
    assert_eq!(paste(text).report().rules(), ["provider-defect"]);
}

#[test]
fn a_wrong_type_gets_the_cure_for_its_place() {
    let quota = "Inappropriate value for attribute \"hard\": element \"limits\": string required.";
    let report = error("kubernetes_resource_quota.a", "Incorrect attribute value type", quota).report();
    assert!(report.fixes("invalid-configuration").contains("limits.cpu"));
    let old_decoder = |found: char| {
        let title =
            format!("v1.ConfigMap.Data: ReadString: expects \" or n, but found {found}, error found in #10 byte");
        error("helm_release.a", &title, "").report().fixes("malformed-manifest")
    };
    assert!(old_decoder('t').contains("type = \"string\"") && !old_decoder('{').contains("type = \"string\""));
}

#[test]
fn a_validation_is_quoted_without_the_values_above_it() {
    for value in ["\"a b\"", "3", "list of string with 2 elements", "empty map of string"] {
        let text = format!(
            "Error: Invalid value for variable\n\n  on a.tf line 1:\n   1: variable \"a\" {{\n    ├───\n    │ var.a is {value}\n\n\
             Choose another.\n\nThis was checked by the validation rule at a.tf:3,1-11.\n"
        );
        let report = paste(text).report();
        assert!(
            report.finding("invalid-configuration")["summary"].to_string().contains("`Choose another.`"),
            "{value}"
        );
    }
}

#[test]
fn a_refused_login_during_a_destroy_offers_to_forget_the_object() {
    let fixes = |activity: &str| {
        paste(format!("kubernetes_secret.a: {activity}... [id=a/b]\nError: Unauthorized\n"))
            .report()
            .fixes("no-cluster-connection")
    };
    assert!(fixes("Destroying").contains("state rm") && !fixes("Modifying").contains("state rm"));
}

#[test]
fn errors_without_an_address_about_two_objects_are_two_findings() {
    let taken = |name: &str| format!("Error: deployments.apps \"{name}\" already exists\n");
    assert_eq!(paste(taken("a") + &taken("b")).report().rules(), ["already-exists"; 2]);
}

#[test]
fn an_object_is_the_platforms_only_in_its_namespace() {
    let said = |namespace: &str| {
        let block = format!(
            "resource \"kubernetes_config_map\" \"a\" {{\n  metadata {{\n    namespace = \"{namespace}\"\n  }}\n}}\n"
        );
        said_of(
            &(block + &error("kubernetes_config_map.a", "configmaps \"coredns\" already exists", "").paste),
            "already-exists",
        )
    };
    assert!(said("kube-system").contains("patch-it") && !said("shop").contains("patch-it"));
}

#[test]
fn the_reason_in_a_services_answer_is_quoted() {
    for answer in [r#"{"code":"E1","description":"Choose another role"}"#, "(request 7) BAD_ROLE: Choose another role"]
    {
        let input = error("cloud_binding.a", &format!("request failed with status code: 400 {answer}"), "");
        assert!(details(input, "service-failed").contains("It says: `Choose another role`"), "{answer}");
    }
}

#[test]
fn one_fault_is_told_once_for_resources_of_several_types() {
    let lacks =
        |address: &str, namespace: &str| error(address, &format!("namespaces \"{namespace}\" not found"), "").paste;
    let told = |namespace: &str| {
        let report =
            paste(lacks("kubernetes_secret.a", "shop") + &lacks("kubernetes_role.b", namespace)).analyze().unwrap();
        report.to_text(false).matches("[missing-object]").count()
    };
    assert_eq!([told("shop"), told("other")], [1, 2]);
    let refused = |address: &str| error(address, &format!("creating {address}: status code: 400"), "").paste;
    let unrelated = paste(refused("cloud_pool.a") + &refused("cloud_disk.b")).analyze().unwrap();
    assert_eq!(unrelated.to_text(false).matches("[service-failed]").count(), 2);
}

#[test]
fn a_failed_destroy_provisioner_is_not_told_to_wait_for_the_cluster() {
    let said = |command: &str| {
        let detail = format!("Error running command 'kubectl {command} -f a.yaml': exit status 1. Output: no");
        said_of(&error("null_resource.a", "local-exec provisioner error", &detail).paste, "invalid-configuration")
    };
    assert!(said("delete").contains("state rm") && !said("delete").contains("depends_on"));
    assert!(said("apply").contains("depends_on") && !said("apply").contains("state rm"));
}

#[test]
fn an_unknown_error_that_asks_for_a_step_gets_that_first() {
    let first_fix = |detail: &str| {
        error("cloud_pool.a", "No", detail).report().finding("unrecognised-error")["fixes"][0].to_string()
    };
    assert!(first_fix("It is gated. Please add a = 1.2 to it. Thanks").contains("`Please add a = 1.2 to it`"));
    assert!(first_fix("It is gated. Please report this.").contains("next-step"));
}

#[test]
fn a_command_that_the_log_did_not_find_is_the_first_thing_to_mend() {
    let first_fix = |line: &str| {
        let text = format!(
            "null_resource.a (remote-exec): {line}\n\nError: error executing \"/tmp/a.sh\": Process exited with status 1\n"
        );
        paste(text).report().finding("invalid-configuration")["fixes"][0]["id"].clone()
    };
    assert!(first_fix("a.sh: line 1: helm: command not found") == "install" && first_fix("done") != "install");
}

#[test]
fn a_refused_connection_alone_is_an_error() {
    assert_eq!(paste("dial tcp 127.0.0.1:80: connect: connection refused").report().rules(), ["no-cluster-connection"]);
    assert_eq!(paste("dial tcp 10.0.0.1:443: i/o timeout").report().0["headline"], "1 failed.");
}

#[test]
fn an_unknown_error_of_terraform_is_not_blamed_on_helm() {
    let said = |title: &str| details(error("helm_release.a", title, ""), "unrecognised-error");
    assert!(said("Invalid replace_triggered_by expression").contains("Terraform itself"));
    assert!(said("something odd").contains("likely comes from Helm"));
}

#[test]
fn a_crash_is_looked_for_in_another_apply_unless_it_came_in_a_destroy() {
    let command = |activity: &str| {
        let crash = error("kubernetes_secret.a", "Plugin did not respond", "It failed in ApplyResourceChange.").paste;
        let report = paste(format!("kubernetes_secret.a: {activity}...\n\n{crash}")).report();
        report.finding("provider-defect")["confirm_command"].clone()
    };
    assert_eq!(command("Creating"), "terraform apply -parallelism=1");
    assert_eq!(command("Destroying"), "terraform plan -parallelism=1");
}

#[test]
fn localhost_during_a_create_points_to_the_provider_block_first() {
    let first_fix = |log: &str, verb: &str| {
        let title =
            format!("{verb} \"http://localhost/api/v1/namespaces\": dial tcp [::1]:80: connect: connection refused");
        let report = paste(log.to_owned() + &error("kubernetes_namespace.a", &title, "").paste).report();
        report.finding("no-cluster-connection")["fixes"][0]["id"].clone()
    };
    assert_eq!(first_fix("kubernetes_namespace.a: Creating...\n", "Post"), "configure-provider");
    assert_eq!(first_fix("", "Get"), "skip-refresh");
}

#[test]
fn an_object_that_a_script_cannot_change_can_be_deleted_unless_it_holds_data() {
    let fixes = |kind: &str| {
        let title = format!("The {kind} \"a\" is invalid: spec.mode: Invalid value: \"b\": field is immutable");
        error("null_resource.a", &title, "").report().fixes("immutable-field")
    };
    assert!(fixes("CSIDriver").contains("kubectl delete csidriver a") && !fixes("PersistentVolume").contains("delete"));
}

#[test]
fn an_expression_of_another_provider_that_reads_a_kubernetes_resource_gets_its_causes() {
    let rules = |read: &str| {
        let text = format!(
            "Error: Invalid index\n\n  on a.tf line 3, in resource \"aws_route53_record\" \"a\":\n   3:   records = \
             [{read}.status[0].load_balancer[0].ingress[0].ip]\n    ├────────\n    │ {read}.status[0].load_balancer[0].ingress \
             is empty list of object\n\nThe given key does not identify an element in this collection value.\n"
        );
        paste(text).report().rules().join(" ")
    };
    assert_eq!(rules("kubernetes_ingress_v1.b"), "missing-object");
    assert_eq!(rules("cloud_app.b"), "invalid-configuration");
}

#[test]
fn a_chart_or_a_webhook_that_spells_another_error_is_not_taken_for_it() {
    for words in
        ["namespaces \"a\" not found", "x509: certificate signed by unknown authority", "invalid field path \"a\""]
    {
        let by_chart = format!("execution error at (a/templates/b.yaml:1:2): {words}");
        assert_eq!(error("helm_release.a", &by_chart, "").report().rules(), ["chart-not-rendered"]);
        let by_webhook = format!("admission webhook \"a.test\" denied the request: {words}");
        assert_eq!(error("kubernetes_manifest.a", &by_webhook, "").report().rules(), ["webhook-refused"]);
    }
}

#[test]
fn a_webhook_that_fails_by_itself_does_not_blame_the_manifest() {
    let fixes = |reason: &str| {
        let title = format!("admission webhook \"a.test\" denied the request: {reason}");
        error("kubernetes_manifest.a", &title, "").report().fixes("webhook-refused")
    };
    assert!(fixes("WebIdentityErr: failed to retrieve credentials").contains("login to the cloud"));
    assert!(fixes("Get \"https://vault.test\": dial tcp: no such host").contains("could not reach"));
    assert!(fixes("path /a(.*) cannot be used with pathType Prefix").contains("ImplementationSpecific"));
    for own_fault in [
        "an owner label is required",
        "spec.ca: x509: malformed certificate",
        "user \"system:serviceaccount:a:b\" may not",
    ] {
        assert!(fixes(own_fault).contains("Change the manifest"), "{own_fault}");
    }
}

#[test]
fn only_a_managed_service_is_applied_first_for_its_address() {
    let fixes = |source: &str| {
        let detail = format!("{source}.web.status[0].load_balancer[0].ingress is empty list of object");
        paste(format!("Error: Invalid index\n\n{detail}\n")).report().fixes("missing-object")
    };
    assert!(fixes("kubernetes_service_v1").contains("-target=kubernetes_service_v1.web"));
    assert!(!fixes("data.kubernetes_service_v1").contains("-target"));
}

#[test]
fn a_kubectl_create_that_hangs_may_have_been_refused() {
    let fixes = |line: &str| paste(format!("{line}... [1m0s elapsed]\n")).report().fixes("wait-timeout");
    assert!(fixes("kubectl_manifest.a: Still creating").contains("--dry-run=server"));
    assert!(!fixes("helm_release.a: Still creating").contains("--dry-run"));
}

#[test]
fn a_bare_unknown_from_the_schema_points_to_credentials_first() {
    let first_fix = |reason: &str| {
        let title = format!("unable to build kubernetes objects from release manifest: {reason}");
        error("helm_release.a", &title, "").report().finding("chart-not-rendered")["fixes"][0]["id"].clone()
    };
    assert_eq!(first_fix("unknown"), "credentials");
    assert_eq!(first_fix("error validating data: invalid type"), "correct-values");
}

#[test]
fn a_version_that_the_paste_does_not_show_is_one_cause_of_two() {
    let conflict = error("kubectl_manifest.a", "the object has been modified; please apply your changes", "");
    let block = "resource \"kubectl_manifest\" \"a\" {\n  yaml_body = yamlencode({ metadata = { resourceVersion = \"1\" } })\n}\n";
    assert!(!details(paste(format!("{block}{}", conflict.paste)), "server-busy").contains("Or else"));
    assert!(details(conflict, "server-busy").contains("Or else: another writer"));
}

#[test]
fn a_conversion_webhook_that_is_gone_is_never_cured_by_a_delete() {
    let fixes = |start: &str| {
        let title = format!("{start}: Post \"https://hook.a.svc:443/\": service \"hook\" not found");
        error("kubernetes_manifest.a", &title, "").report().fixes("webhook-refused")
    };
    let conversion = fixes("conversion webhook for example.com/v1beta1, Kind=Widget failed");
    assert!(conversion.contains("spec.conversion") && !conversion.contains("delete"));
    assert!(fixes("failed calling webhook \"a.test\"").contains("delete that configuration"));
}

#[test]
fn a_kind_in_a_stored_release_is_not_cured_by_another_version() {
    let fixes = |manifest: &str| {
        let title = format!(
            "unable to build kubernetes objects from {manifest} manifest: no matches for kind \"Widget\" in version \
             \"example.com/v1beta1\""
        );
        error("helm_release.a", &title, "").report().fixes("crd-not-installed")
    };
    assert!(
        fixes("current release").contains("serve that version again")
            && !fixes("current release").contains("write that one")
    );
    assert!(fixes("release").contains("write that one"));
}

#[test]
fn the_words_of_a_value_are_no_part_of_an_inconsistency() {
    let detail = r#"When applying changes to helm_release.a, provider produced an unexpected new value:
.description: was cty.StringVal("finalizers: kubernetes.io/pvc-protection"), but now cty.StringVal("a")."#;
    let report = error("helm_release.a", "Provider produced inconsistent result after apply", detail).report();
    assert_eq!(report.rules(), ["inconsistent-final-plan"]);
}

#[test]
fn the_words_of_a_refused_value_are_no_part_of_the_error() {
    for words in ["uninstall: i/o timeout", "Load Balancer is not ready yet", "invalid field path"] {
        let title = format!(
            r#"cannot patch "a" with kind Job: Job.batch "a" is invalid: spec.template: Invalid value: {{"args":["{words}"]}}: field is immutable"#
        );
        assert_eq!(error("helm_release.a", &title, "").report().rules(), ["immutable-field"], "{words}");
    }
}

#[test]
fn only_the_kubectl_provider_falls_back_to_ones_own_kubeconfig() {
    let refused = r#"Get "https://127.0.0.1:6443/api": dial tcp 127.0.0.1:6443: connect: connection refused"#;
    let fixes = |address| error(address, refused, "").report().fixes("no-cluster-connection");
    assert!(fixes("kubectl_manifest.a").contains("load_config_file"));
    assert!(!fixes("kubernetes_secret.a").contains("load_config_file"));
}

#[test]
fn more_time_helps_only_a_hook_that_has_not_given_up() {
    let fixes =
        |why| error("helm_release.a", &format!("failed pre-install: {why}"), "").report().fixes("helm-release-failed");
    assert!(fixes("timed out waiting for the condition").contains("`timeout`"));
    assert!(!fixes("job failed: BackoffLimitExceeded").contains("`timeout`"));
}

#[test]
fn an_inconsistency_of_the_whole_object_blames_no_field() {
    let detail = "When applying changes to kubernetes_manifest.a, provider produced an unexpected new value: .object: \
                  inconsistent values for sensitive attribute.";
    let report = error("kubernetes_manifest.a", "Provider produced inconsistent result after apply", detail).report();
    assert_eq!(report.rules(), ["provider-defect"]);
}

#[test]
fn what_an_external_program_wrote_is_one_error() {
    let detail = "Program: /bin/sh\nError Message: Error: first\nError: second\n\nState: exit status 1";
    let failed = error("data.external.a", "External Program Execution Failed", detail).paste;
    let report =
        paste(format!("{failed}\n{}", error("helm_release.a", "context deadline exceeded", "").paste)).report();
    assert_eq!(report.rules(), ["invalid-configuration", "wait-timeout"]);
    assert!(report.finding("invalid-configuration").to_string().contains("`Error: first Error: second`"));
}

#[test]
fn the_method_of_a_failed_request_tells_what_was_being_done() {
    let fixes = |method: &str| {
        let title =
            format!("{method} \"http://localhost/api/v1/namespaces\": dial tcp [::1]:80: connect: connection refused");
        error("kubernetes_namespace.a", &title, "").report().finding("no-cluster-connection")["fixes"].clone()
    };
    assert_eq!(fixes("Post")[0]["id"], "configure-provider");
    assert_eq!(fixes("Get")[0]["id"], "skip-refresh");
    assert!(fixes("Delete").to_string().contains("state rm kubernetes_namespace.a"));
}
