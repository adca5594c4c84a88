//! Label selectors.

use std::collections::BTreeMap;

use crdgen_engine::go::names;
use serde::Serialize;

/// Selects namespaces or objects by their labels. Every requirement must hold.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
#[must_use]
pub struct Selector {
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    match_labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    match_expressions: Vec<Requirement>,
}

#[derive(Clone, Debug, Serialize)]
struct Requirement {
    key: String,
    operator: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<Vec<String>>,
}

impl Selector {
    /// Selects everything.
    pub fn new() -> Self {
        Self::default()
    }

    /// The label has this value.
    pub fn equals(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.match_labels.insert(key.into(), value.into());
        self
    }

    /// The label has one of these values.
    pub fn one_of(self, key: impl Into<String>, values: &[&str]) -> Self {
        self.require(key.into(), "In", Some(values))
    }

    /// The label is absent, or has none of these values.
    pub fn none_of(self, key: impl Into<String>, values: &[&str]) -> Self {
        self.require(key.into(), "NotIn", Some(values))
    }

    /// The label is there.
    pub fn has(self, key: impl Into<String>) -> Self {
        self.require(key.into(), "Exists", None)
    }

    /// The label is absent.
    pub fn lacks(self, key: impl Into<String>) -> Self {
        self.require(key.into(), "DoesNotExist", None)
    }

    fn require(mut self, key: String, operator: &'static str, values: Option<&[&str]>) -> Self {
        let values = values.map(|values| values.iter().map(|&value| value.to_owned()).collect());
        self.match_expressions.push(Requirement {
            key,
            operator,
            values,
        });
        self
    }

    /// Whether the selector is sure to match the namespace of this name, whatever its other labels.
    pub(super) fn always_selects_namespace(&self, name: &str) -> bool {
        const NAME: &str = "kubernetes.io/metadata.name";
        let holds = |requirement: &Requirement| {
            let is_listed = requirement
                .values
                .iter()
                .flatten()
                .any(|value| value == name);
            requirement.key == NAME
                && match requirement.operator {
                    "In" => is_listed,
                    "NotIn" => !is_listed,
                    operator => operator == "Exists",
                }
        };
        (self.match_labels.iter()).all(|(key, value)| key == NAME && value == name)
            && self.match_expressions.iter().all(holds)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.match_labels.is_empty() && self.match_expressions.is_empty()
    }

    /// The reasons why the server would refuse this selector.
    pub(super) fn faults(&self) -> impl Iterator<Item = String> {
        let labels =
            (self.match_labels.iter()).map(|(key, value)| (key, Some(std::slice::from_ref(value))));
        let expressions =
            (self.match_expressions.iter()).map(|one| (&one.key, one.values.as_deref()));
        labels.chain(expressions).filter_map(|(key, values)| {
            let of_value = |value: &String| {
                Some(format!(
                    "has the value `{value}`, which {}",
                    names::label_value(value).err()?
                ))
            };
            let fault = match (names::qualified_name(key), values) {
                (Err(requirement), _) => requirement.to_owned(),
                (_, Some([])) => "needs at least one value".to_owned(),
                (_, values) => values?.iter().find_map(of_value)?,
            };
            Some(format!("the selector's label `{key}` {fault}"))
        })
    }
}
