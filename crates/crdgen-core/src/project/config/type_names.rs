//! `typeNames`: the names that a team has chosen for the types in someone's CRDs.

use std::fmt;

use serde::de::{self, MapAccess};
use serde::{Deserialize, Deserializer};

use super::scalar::Text;
use crate::generate::naming::{ChosenName, KindPath, Names};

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
            names.push(ChosenName { kind_path, name });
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
            if Names::is_reserved(name) {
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
