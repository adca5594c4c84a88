//! `typeNames`: the names that a team has chosen for the types in someone's CRDs.

use std::fmt;

use serde::de::{self, MapAccess};
use serde::{Deserialize, Deserializer};

use super::scalar::Text;
use crate::generate::naming::{ChosenName, KindPath, NameSource, Names};

#[derive(Deserialize)]
struct Key(#[serde(deserialize_with = "kind_path")] KindPath);

#[derive(Deserialize)]
struct Name(#[serde(deserialize_with = "name")] String);

struct InOrder;

pub(super) fn read<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<ChosenName>, D::Error> {
    from.deserialize_map(InOrder)
}

impl<'de> de::Visitor<'de> for InOrder {
    type Value = Vec<ChosenName>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("lines such as `Cache.spec.storage: Disk`")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
        let mut names = Vec::new();
        while let Some((Key(kind_path), Name(name))) = map.next_entry()? {
            names.push(ChosenName {
                kind_path,
                name,
                source: NameSource::Configuration,
            });
        }
        Ok(names)
    }
}

fn kind_path<'de, D: Deserializer<'de>>(from: D) -> Result<KindPath, D::Error> {
    from.deserialize_str(Text {
        expected: "a kind and a path",
        parse: |text| {
            KindPath::parse(text).ok_or_else(|| {
                format!("`{text}` is not a kind and a path, as `Cache.spec.storage` is")
            })
        },
    })
}

fn name<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    from.deserialize_str(Text {
        expected: "the name of a type",
        parse: |name| {
            if name.contains("::") {
                kubernetes_type(name).ok_or_else(|| {
                    format!("`{name}` is not one of k8s-openapi's types: write it as `corev1::EnvVar` is written")
                })
            } else if Names::is_reserved(name) {
                Err(format!(
                    "the imported code needs the name `{name}`: choose another"
                ))
            } else if Names::is_legal(name) {
                Ok(name.to_owned())
            } else {
                Err(format!(
                    "`{name}` cannot name a type: write a capital, and then letters and digits"
                ))
            }
        },
    })
}

/// Reads `corev1::EnvVar` or `k8s_openapi::api::core::v1::EnvVar`, and gives the short form.
fn kubernetes_type(path: &str) -> Option<String> {
    let (module, name) = match Vec::from_iter(path.split("::"))[..] {
        [module, name] => (module.to_owned(), name),
        ["k8s_openapi", .., group, version, name] => (format!("{group}{version}"), name),
        _ => return None,
    };
    let is_module = !module.is_empty() && module.chars().all(|c| c.is_ascii_alphanumeric());
    (is_module && Names::is_legal(name)).then(|| format!("{module}::{name}"))
}
