//! What this program does as a measured process.

use std::process::ExitCode;
use std::{env, fs};

use crdgen::apis::{compose, giantswarm, kubedb, liberty, rainbond};
use crdgen::marker::Descriptions;
use crdgen::{Options, Registry};
use k8s_openapi::api::core::v1::PodSpec;
use kube::{CustomResource, CustomResourceExt};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(crate) const VARIABLE: &str = "CRDGEN_BENCH_ROLE";

#[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[kube(group = "example.com", version = "v1", kind = "Plain")]
pub(crate) struct PlainSpec {
    pod: PodSpec,
}

#[derive(CustomResource, Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[kube(
    group = "example.com",
    version = "v1",
    kind = "App",
    schema = "disabled",
    derive = "JsonSchema"
)]
pub(crate) struct AppSpec {
    pod: PodSpec,
}

/// With the descriptions that kube writes.
pub(crate) fn registry<K>() -> Registry
where
    K: CustomResourceExt + JsonSchema + Serialize + DeserializeOwned,
{
    crdgen::registry![K].descriptions(Descriptions::All)
}

fn bundled(options: fn() -> Options) -> Registry {
    crdgen::registry![
        compose::Stack => options(),
        giantswarm::KVMConfig => options(),
        kubedb::Memcached => options(),
        liberty::LibertyApp => options(),
        rainbond::RainbondPackage => options()
    ]
    .list_key_defaults(true)
}

/// Plays the role that the environment names, if it names one.
pub(crate) fn play() -> Option<ExitCode> {
    match env::var(VARIABLE).ok()?.as_str() {
        "kube" => print!("{}", serde_yaml::to_string(&Plain::crd()).unwrap()),
        "parse" => env::args().skip(1).for_each(|path| parse(&path)),
        "schema-on" => return Some(crdgen::run(registry::<Plain>())),
        "schema-off" => return Some(crdgen::run(registry::<App>())),
        "probe" => return Some(crdgen::run(bundled(Options::new))),
        "no-probe" => return Some(crdgen::run(bundled(|| Options::new().no_probe()))),
        other => panic!("there is no role `{other}`"),
    }
    Some(ExitCode::SUCCESS)
}

fn parse(path: &str) {
    let text = fs::read_to_string(path).unwrap();
    let documents = serde_yaml::Deserializer::from_str(&text)
        .map(|document| serde_json::Value::deserialize(document).unwrap());
    std::mem::forget(std::hint::black_box(documents.collect::<Vec<_>>()));
}
