//! Five real operators' APIs, ported from Go and written as any user's would be.
//!
//! A field that Go leaves out when empty is an `Option` that is skipped when `None`, so it also
//! reads the `null` that Go writes for an unset time. The kinds turn kube's own schema off, since
//! crdgen builds the one that counts.

pub mod compose;
pub mod giantswarm;
pub mod helm;
pub mod kubedb;
pub mod liberty;
pub mod rainbond;

use serde::{Deserialize, Deserializer};

/// The five kinds, with every format switched on.
pub fn registry() -> crate::Registry {
    crate::registry![
        compose::Stack,
        giantswarm::KVMConfig,
        kubedb::Memcached,
        liberty::LibertyApp,
        rainbond::RainbondPackage
    ]
    .list_key_defaults(true)
    .formats(crate::Format::ALL)
}

/// Go writes a nil slice as `null`.
fn nil_as_empty<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de>,
{
    Option::deserialize(deserializer).map(Option::unwrap_or_default)
}
