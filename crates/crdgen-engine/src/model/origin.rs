//! What the Rust source or the manifest says about a schema node, beyond what a server stores.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

/// How a node was written. None of it goes into a manifest.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The named type here, as schemars calls it: `Port`, or `io.k8s.api.core.v1.PodSpec`.
    pub type_name: Option<String>,
    /// The type's own description; the node's is its field's, when the field has one.
    pub type_doc: Option<String>,
    /// `type_name` was made up for a manifest's type, and stands for one shape.
    pub is_named_by_shape: bool,
    /// The documented variants of an enum. The node's description ends with their list.
    pub variants: Vec<Variant>,
    /// The type contains itself here, and the schema stops describing it.
    pub recursive: bool,
    /// Ids of the warnings that the author allows at and below this node.
    pub allowed: Vec<String>,
    pub stated: Stated,
    /// The keywords that a manifest sets to `[]` or `{}`. In a few places they count as set.
    pub empty_keywords: Vec<String>,
}

/// What the author has said of a node in so many words, which no correction may undo.
#[derive(Clone, Debug, Default)]
pub struct Stated {
    pub is_required: bool,
    pub is_nullable: bool,
    /// The author has listed the values, or hidden some behind a gate.
    pub has_values: bool,
    /// No value may be put through serde here.
    pub is_unprobed: bool,
    /// Fields that the Rust type has, and a marker or a closed gate keeps out of the schema.
    pub left_out: BTreeSet<String>,
    /// The gates that bear on this node, and what each guards.
    pub gates: Vec<(String, Gated)>,
    /// serde leaves the field out for `None`, and so never writes null.
    pub skips_none: bool,
    /// Set on a branch that crdgen made for a variant of an enum.
    pub variant: Option<Box<VariantBranch>>,
    /// Keywords that replace whatever the type gives. Null stands for no such keyword.
    pub keywords: Map<String, Value>,
}

/// What a variant's branch leaves unsaid.
#[derive(Clone, Debug, Default)]
pub struct VariantBranch {
    /// The fields that only other variants have, and that this branch does not yet refuse.
    pub foreign_fields: Vec<String>,
    /// The fields that this variant needs, where a CEL rule on the enum checks that.
    pub required_by_rule: Vec<String>,
    /// The fields that this variant cannot have, where a CEL rule on the enum checks that.
    pub refused_by_rule: Vec<String>,
}

/// What stands behind a gate.
#[derive(Clone, Debug, PartialEq)]
pub enum Gated {
    /// The field, or at the root, the version.
    Node,
    /// The variant that this value, tag or key selects.
    Variant(Option<Value>),
    Marker,
}

impl Stated {
    /// Adds what is said of another use of the same node.
    pub fn extend(&mut self, other: &Self) {
        self.is_required |= other.is_required;
        self.is_nullable |= other.is_nullable;
        self.skips_none |= other.skips_none;
        self.has_values |= other.has_values;
        self.is_unprobed |= other.is_unprobed;
        self.left_out.extend(other.left_out.iter().cloned());
        self.keywords.extend(other.keywords.clone());
        for gate in &other.gates {
            if !self.gates.contains(gate) {
                self.gates.push(gate.clone());
            }
        }
    }
}

/// An enum variant and its doc comment.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// The value, or the tag, that selects the variant.
    pub value: Value,
    pub doc: String,
}

impl Origin {
    /// Whether the type is one of Kubernetes' own, from k8s-openapi.
    pub fn is_kubernetes(&self) -> bool {
        self.type_name
            .as_deref()
            .is_some_and(|name| name.starts_with("io.k8s."))
    }

    /// Whether the manifest sets this keyword to `[]` or `{}`.
    pub(crate) fn has_empty(&self, keyword: &str) -> bool {
        self.empty_keywords.iter().any(|empty| empty == keyword)
    }

    /// The end of the node's description: a line for each documented variant.
    pub fn variant_list(&self) -> String {
        let line = |variant: &Variant| {
            let doc: Vec<_> = variant.doc.split_whitespace().collect();
            format!("- `{}`: {}", bare(&variant.value), doc.join(" "))
        };
        self.variants
            .iter()
            .map(line)
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// A sentence for a description that names an enum's values.
    pub fn value_list(values: &[Value]) -> String {
        let values: Vec<_> = values.iter().map(bare).collect();
        format!("One of `{}`.", values.join("`, `"))
    }

    /// The type's name as it stands in Rust source: `PodSpec`.
    pub fn rust_name(&self) -> Option<&str> {
        self.type_name.as_deref()?.rsplit('.').next()
    }
}

/// A string without its quotes, or any other value as JSON.
fn bare(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// Two schemas that a server cannot tell apart are equal, wherever they came from.
impl PartialEq for Origin {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
