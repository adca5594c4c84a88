//! The kinds, their versions, and the settings.

mod admission;
mod allow;
mod build;
mod built;
mod channel;
mod checked;
mod conversion;
mod edit;
mod format;
mod in_rust;
mod only;
mod options;
mod overflow;
mod places;
mod resource;
mod role;
mod rust_source;
mod samples;
mod served;
mod settings;
mod symptoms;
mod versions;
mod webhook;

use crdgen_engine::manifest;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::Conversion;
use crate::generate::probe::{self, RoundTrip};
pub use admission::{AdmissionWebhook, FailurePolicy, Operation, Selector, SideEffects};
pub(crate) use built::{Built, Bundle};
pub use checked::BuildError;
pub use format::Format;
pub(crate) use format::Rendering;
pub use options::Options;
pub(crate) use places::Places;
pub use resource::{Resource, WithSchema, WithoutSchema};
pub use role::{Role, Verb};
pub(crate) use settings::Settings;
pub(crate) use webhook::CA_FROM;
pub use webhook::Webhook;

/// A [`Registry`] of these kinds, which `#[derive(CustomResource)]` made with any kube from 2 on.
///
/// Several versions of a kind become one CRD. `Kind => options` gives one its [`Options`].
///
/// ```
/// # use crdgen_core as crdgen;
/// # macro_rules! kinds { ($($module:ident $version:literal $kind:literal)+) => {$( mod $module {
/// #     #[derive(kube::CustomResource, serde::Serialize, serde::Deserialize, Clone, Debug, schemars::JsonSchema)]
/// #     #[kube(group = "example.com", version = $version, kind = $kind)]
/// #     pub struct Spec { size: i32 }
/// # } )+} }
/// # kinds!(v1 "v1" "Cache" v2 "v2" "Cache" backup "v1" "Backup");
/// # use backup::Backup;
/// use crdgen::Options;
///
/// let registry = crdgen::registry![Backup, v1::Cache, v2::Cache => Options::new().storage()];
/// assert_eq!(registry.build()?.names().count(), 2);
/// # Ok::<(), crdgen::BuildError>(())
/// ```
///
/// It expands to calls of `::kube`, the calling crate's own. If that dependency is renamed, put
/// `extern crate renamed as kube;` at the crate's root.
#[macro_export]
macro_rules! registry {
    (@options) => { $crate::Options::new() };
    (@options $options:expr) => { $options };
    ($($kind:ty $(=> $options:expr)?),* $(,)?) => {
        $crate::Registry::of_package(::core::option_env!("CARGO_MANIFEST_DIR"))$(.register_type::<$kind, _>(
            <$kind as ::kube::CustomResourceExt>::crd,
            $crate::registry!(@options $($options)?),
        ))*
    };
}

/// The kinds that an operator serves, and how to generate their files. Make one with
/// [`registry!`](crate::registry!), and hand it to [`run`](crate::run).
#[derive(Debug, Default)]
#[must_use]
pub struct Registry {
    entries: Vec<Entry>,
    roles: Vec<Role>,
    webhooks: Vec<AdmissionWebhook>,
    pub(crate) conversion: Conversion,
    /// The folder of the crate that called `registry!`, from which the Rust source is found.
    package: Option<&'static str>,
    pub(crate) settings: Settings,
}

#[derive(Debug)]
enum Entry {
    Type(Box<RegisteredType>),
    ReadyMade(Manifest),
}

/// A CRD as JSON, or why it could not be written as that.
type Manifest = Result<Value, String>;

/// One version of one kind. Nothing is called until a command needs it.
struct RegisteredType {
    name: &'static str,
    /// kube's own `crd()`.
    crd: Box<dyn Fn() -> Manifest + Send + Sync>,
    schema: resource::SchemaFn,
    round_trip: RoundTrip,
    options: Options,
}

impl std::fmt::Debug for RegisteredType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple(self.name).field(&self.options).finish()
    }
}

impl Registry {
    /// An empty registry with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a finished CRD: anything that serialises to an `apiextensions.k8s.io/v1` one. It gets
    /// lint, diff, the drift check and every format, and its schema stays as it is.
    ///
    /// This serves hand-written CRDs, and `K::crd()` from a kube before 2. Several of one kind are
    /// joined as its versions.
    pub fn register_crd(mut self, crd: impl Serialize) -> Self {
        self.entries.push(Entry::ReadyMade(manifest_of(&crd)));
        self
    }

    /// Adds the conversion that a kind's webhook serves. crdgen checks it against the schemas, and
    /// uses it in `convert`, `validate` and `diff --objects`.
    /// [`Options::conversion`] says where the webhook is.
    pub fn conversion(mut self, conversion: Conversion) -> Self {
        self.conversion = self.conversion.and(conversion);
        self
    }

    /// What [`registry!`](crate::registry!) starts with.
    #[doc(hidden)]
    pub fn of_package(package: Option<&'static str>) -> Self {
        Self {
            package,
            ..Self::default()
        }
    }

    /// What [`registry!`](crate::registry!) expands to.
    #[doc(hidden)]
    pub fn register_type<K, C>(mut self, crd: fn() -> C, options: Options) -> Self
    where
        K: JsonSchema + Serialize + DeserializeOwned,
        C: Serialize + 'static,
    {
        self.entries.push(Entry::Type(Box::new(RegisteredType {
            name: std::any::type_name::<K>(),
            crd: Box::new(move || manifest_of(&crd())),
            schema: K::json_schema,
            round_trip: probe::round_trip::<K>,
            options,
        })));
        self
    }
}

fn manifest_of(crd: &impl Serialize) -> Manifest {
    manifest::as_sent(crd).map_err(|cause| cause.to_string())
}
