//! Markers that change what is said about a field, not what it holds.

use schemars::Schema;
use schemars::transform::Transform;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::hint::{Hint, set};

/// `+kubebuilder:externalDocs`: a link to more documentation.
#[derive(Clone, Debug)]
#[must_use]
pub struct ExternalDocs {
    url: String,
    description: Option<String>,
}

impl ExternalDocs {
    /// A link to `url`.
    pub fn new(url: impl Into<String>) -> Self {
        Self {
            url: url.into(),
            description: None,
        }
    }

    /// What the reader finds there.
    pub fn description(self, description: impl Into<String>) -> Self {
        Self {
            description: Some(description.into()),
            ..self
        }
    }
}

impl Transform for ExternalDocs {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        let mut docs = json!({"url": self.url});
        if let Some(description) = &self.description {
            docs["description"] = description.as_str().into();
        }
        set(schema, json!({"externalDocs": docs}));
    }
}

/// How much of the doc comments a CRD holds: controller-gen's `maxDescLen`. As a marker it
/// applies to one field and all below it; `Registry::descriptions` sets it for everything.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Descriptions {
    /// Your own in full, and of those in Kubernetes' types the first sentence, the values and the default.
    #[default]
    Brief,
    /// All of them, in full.
    All,
    /// At most this many bytes of each, cut at the end of a sentence or a word.
    MaxLength(usize),
    /// None.
    None,
}

impl Transform for Descriptions {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        Hint::Descriptions(*self).leave(schema);
    }
}

/// Allows the warning with this rule id, on this field and all below it.
#[derive(Clone, Copy, Debug)]
pub struct Allow<'a>(pub &'a str);

impl Transform for Allow<'_> {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        Hint::Allow(self.0.to_owned()).leave(schema);
    }
}

/// Keeps crdgen from putting values through this field's `Deserialize`, for one that has side effects.
/// `Options::no_probe` does so for a whole kind.
#[derive(Clone, Copy, Debug)]
pub struct NoProbe;

impl Transform for NoProbe {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        Hint::NoProbe.leave(schema);
    }
}
