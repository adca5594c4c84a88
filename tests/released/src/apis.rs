//! Every public type, field and variant of the bundled APIs.

use crdgen::apis;

/// Compiles only if a struct has exactly these fields, or an enum exactly these variants.
macro_rules! members {
    (@one $module:ident $name:ident { $($field:ident)* }) => {
        let _ = |apis::$module::$name { $($field: _),* }| ();
    };
    (@one $module:ident $name:ident [ $($variant:ident)* ]) => {
        let _ = |value| match value { $(apis::$module::$name::$variant { .. } => ()),* };
    };
    ($($module:ident::$name:ident $members:tt)+) => { $(members!(@one $module $name $members);)+ };
}

#[test]
fn the_bundled_kinds_keep_their_names_and_members() {
    members! {
        compose::DeployConfig { mode replicas labels update_config resources restart_policy placement }
        compose::UpdateConfig { parallelism }
        compose::Resources { limits reservations }
        compose::Resource { cpus memory }
        compose::RestartPolicy { condition }
        compose::Placement { constraints }
        compose::Constraints { operating_system architecture hostname match_labels }
        compose::Constraint { value operator }
        compose::StackBody { spec }
        compose::StackSpec { services secrets configs }
        compose::FileObjectConfig { name file external labels }
        compose::External { name external }
        compose::StackStatus { phase message }
        compose::StackPhase [ Available Progressing Failure ReconciliationPending ]
        compose::ServiceConfig { name cap_add cap_drop command configs deploy entrypoint environment extra_hosts hostname health_check image ipc labels pid ports privileged read_only secrets stdin_open stop_grace_period tmpfs tty user volumes working_dir }
        compose::ServicePortConfig { mode target published protocol }
        compose::FileReferenceConfig { source target uid gid mode }
        compose::HealthCheckConfig { test timeout interval retries }
        compose::ServiceVolumeConfig { type_ source target read_only }
        giantswarm::Cluster { calico customer docker etcd id kubernetes masters scaling version workers }
        giantswarm::Calico { cidr mtu subnet }
        giantswarm::Customer { id }
        giantswarm::Docker { daemon }
        giantswarm::DockerDaemon { cidr }
        giantswarm::DockerImage { image }
        giantswarm::Etcd { alt_names domain port prefix }
        giantswarm::Kubernetes { api cloud_provider dns domain ingress_controller kubelet network_setup ssh }
        giantswarm::KubernetesApi { cluster_ip_range domain secure_port }
        giantswarm::Dns { ip }
        giantswarm::IngressController { docker domain insecure_port secure_port wildcard_domain }
        giantswarm::Kubelet { alt_names domain labels port }
        giantswarm::NetworkSetup { docker kube_proxy }
        giantswarm::KubeProxy { conntrack_max_per_core }
        giantswarm::Ssh { user_list }
        giantswarm::SshUser { name public_key }
        giantswarm::Node { id }
        giantswarm::Scaling { max min }
        giantswarm::Kvm { endpoint_updater k8s_kvm masters network node_controller port_mappings workers }
        giantswarm::EndpointUpdater { docker }
        giantswarm::K8sKvm { docker storage_type }
        giantswarm::KvmNode { cpus disk memory docker_volume_size_gb }
        giantswarm::KvmNetwork { flannel }
        giantswarm::Flannel { vni }
        giantswarm::NodeController { docker }
        giantswarm::PortMapping { name node_port target_port }
        giantswarm::KVMConfigSpec { cluster kvm version_bundle }
        giantswarm::VersionBundle { version }
        giantswarm::KVMConfigStatus { cluster kvm }
        giantswarm::KvmStatus { node_indexes }
        giantswarm::ClusterStatus { conditions network nodes resources scaling versions }
        giantswarm::ClusterCondition { last_transition_time status type_ }
        giantswarm::NetworkStatus { cidr }
        giantswarm::NodeStatus { labels last_transition_time name version }
        giantswarm::ResourceStatus { conditions name }
        giantswarm::ScalingStatus { desired_capacity }
        giantswarm::VersionStatus { date last_transition_time semver }
        helm::Chart { metadata templates dependencies values files }
        helm::ChartMetadata { name home sources version description keywords maintainers engine icon api_version condition tags app_version deprecated tiller_version annotations kube_version }
        helm::Maintainer { name email url }
        helm::Template { name data }
        helm::ChartFile { type_url value }
        helm::Config { raw values }
        helm::ConfigValue { value }
        helm::Release { name info chart config manifest hooks version namespace }
        helm::ReleaseInfo { status first_deployed last_deployed deleted description }
        helm::ReleaseStatus { code resources notes last_test_suite_run }
        helm::TestSuite { started_at completed_at results }
        helm::TestRun { name status info started_at completed_at }
        helm::Hook { name kind path manifest events last_run weight delete_policies }
        helm::Timestamp { seconds nanos }
        helm::AppStatus { conditions }
        helm::AppCondition { type_ status reason message release last_transition_time }
        helm::AppRelease { release }
        helm::AppResource { group_version_kind }
        helm::AppConditionType [ Initialized Deployed ReleaseFailed Irreconcilable ]
        helm::AppConditionStatus [ True False Unknown ]
        helm::AppConditionReason [ InstallSuccessful UpdateSuccessful UninstallSuccessful InstallError UpdateError ReconcileError UninstallError ]
        kubedb::MemcachedBody { spec }
        kubedb::MemcachedSpec { version replicas monitor config_secret data_volume pod_template service_templates tls halted termination_policy }
        kubedb::TerminationPolicy [ Halt Delete WipeOut DoNotTerminate ]
        kubedb::AgentSpec { agent prometheus }
        kubedb::PrometheusSpec { exporter service_monitor }
        kubedb::PrometheusExporterSpec { port args env resources security_context }
        kubedb::ServiceMonitorSpec { labels interval }
        kubedb::MemcachedStatus { phase observed_generation conditions }
        kubedb::DatabaseCondition { type_ status observed_generation last_transition_time reason message }
        kubedb::DatabasePhase [ Provisioning DataRestoring Ready Critical NotReady Halted ]
        kubedb::PodTemplate { metadata controller spec }
        kubedb::TemplateMetadata { annotations }
        kubedb::PodSettings { service_account_name args node_selector resources affinity scheduler_name tolerations image_pull_secrets env init_containers priority_class_name priority dns_policy dns_config security_context liveness_probe readiness_probe lifecycle }
        kubedb::NamedServiceTemplate { alias metadata spec }
        kubedb::ServiceSettings { ports cluster_ip type_ external_ips load_balancer_ip load_balancer_source_ranges external_traffic_policy health_check_node_port session_affinity_config }
        kubedb::ServicePort { name port node_port }
        kubedb::ServiceAlias [ Primary Standby Stats ]
        kubedb::TlsConfig { issuer_ref certificates }
        kubedb::CertificateSpec { alias secret_name subject duration renew_before dns_names ip_addresses uris email_addresses private_key }
        kubedb::X509Subject { organizations countries organizational_units localities provinces street_addresses postal_codes serial_number }
        kubedb::CertificatePrivateKey { encoding }
        kubedb::MemcachedCertificateAlias [ Server MetricsExporter ]
        kubedb::KeyEncoding [ Pkcs1 Pkcs8 ]
        kubedb::VolumeSource { aws_elastic_block_store azure_disk azure_file cephfs cinder config_map csi downward_api empty_dir ephemeral fc flex_volume flocker gce_persistent_disk git_repo glusterfs host_path image iscsi nfs persistent_volume_claim photon_persistent_disk portworx_volume projected quobyte rbd scale_io secret storageos vsphere_volume }
        liberty::LibertyAppSpec { values }
        rainbond::RainbondPackageBody { spec }
        rainbond::RainbondPackageSpec { pkg_path }
        rainbond::RainbondPackageStatus { conditions images_number images_pushed }
        rainbond::PackageCondition { type_ status last_heartbeat_time last_transition_time reason message progress }
        rainbond::RainbondPackageImage { name }
        rainbond::PackageConditionType [ Init DownloadPackage UnpackPackage PushImage Ready ]
        rainbond::PackageConditionStatus [ Waiting Running Completed Failed ]
    }
    use kube::CustomResourceExt;
    let names = [
        apis::giantswarm::KVMConfig::crd_name(),
        apis::liberty::LibertyApp::crd_name(),
        apis::kubedb::Memcached::crd_name(),
        apis::rainbond::RainbondPackage::crd_name(),
        apis::compose::Stack::crd_name(),
    ];
    let crds = apis::registry().crds().unwrap();
    assert_eq!(
        Vec::from_iter(crds.iter().flat_map(|crd| crd.metadata.name.as_deref())),
        names
    );
}

#[test]
fn the_bundled_kinds_keep_their_helpers() {
    use std::time::Duration;

    use apis::helm::{AppCondition, AppConditionStatus, AppConditionType, AppStatus};
    use crdgen::conditions::SystemClock;
    use kube::core::{DynamicObject, ObjectList};

    let _: fn(&DynamicObject) -> AppStatus = AppStatus::status_for;
    let _: fn(&DynamicObject) -> serde_json::Result<AppStatus> = AppStatus::try_status_for;
    let deployed = AppCondition::new(AppConditionType::Deployed, AppConditionStatus::True);
    let mut status = AppStatus::default();
    status
        .set_condition(deployed.clone())
        .set_condition_with_clock(deployed, &SystemClock);
    assert!(status.condition(AppConditionType::Deployed).is_some());
    let map = status
        .remove_condition(AppConditionType::Deployed)
        .to_map()
        .unwrap();
    assert_eq!(map.get("conditions").and_then(|list| list.get(0)), None);

    let second = apis::compose::Nanoseconds::try_from(Duration::from_secs(1)).unwrap();
    assert_eq!(
        (second.0, Duration::try_from(second)),
        (1_000_000_000, Ok(Duration::from_secs(1)))
    );
    assert_eq!(
        apis::giantswarm::kvm_config_crd().unwrap().spec.names.kind,
        "KVMConfig"
    );

    let _: fn(apis::compose::StackList) -> ObjectList<apis::compose::Stack> = |list| list;
    let _: fn(apis::giantswarm::KVMConfigList) -> ObjectList<apis::giantswarm::KVMConfig> =
        |list| list;
    let _: fn(apis::kubedb::MemcachedList) -> ObjectList<apis::kubedb::Memcached> = |list| list;
    let _: fn(apis::liberty::LibertyAppList) -> ObjectList<apis::liberty::LibertyApp> = |list| list;
    let _: fn(apis::rainbond::RainbondPackageList) -> ObjectList<apis::rainbond::RainbondPackage> =
        |list| list;
}
