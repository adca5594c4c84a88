//! What the Rust source or the manifest says about a schema node, beyond what a server stores.

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;

/// How a node was written. This information never goes into a manifest.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The named type here, as schemars calls it: `Port`, or `io.k8s.api.core.v1.PodSpec`.
    pub type_name: Option<String>,
    /// The type's own description. The node has the field's description instead, if the field has any.
    pub type_doc: Option<String>,
    /// Whether `type_name` was made up for a type in a manifest, and so stands for a single shape.
    pub is_named_by_shape: bool,
    /// The documented variants of an enum. The node's description ends with their list.
    pub variants: Vec<Variant>,
    /// The type contains itself here, and the schema stops describing it.
    pub recursive: bool,
    /// Ids of the warnings that the author allows at and below this node.
    pub allowed: Vec<String>,
    /// Data that the producer of the schema keeps with this node.
    pub attachment: Attachment,
    /// The keywords that a manifest sets to `[]` or `{}`. In a few places they count as set.
    pub(crate) empty_keywords: Vec<String>,
}

/// A value that the maker of a schema keeps with a node. The engine never looks at it.
#[derive(Clone, Debug, Default)]
pub struct Attachment(Option<Arc<dyn Any + Send + Sync>>);

impl Attachment {
    /// The attached value, if it is a `T`.
    pub fn get<T: Any>(&self) -> Option<&T> {
        self.0.as_deref()?.downcast_ref()
    }

    /// This node's own copy of the attached `T`, which starts as the default.
    pub fn get_mut<T: Any + Clone + Default + Send + Sync>(&mut self) -> &mut T {
        let copy = Arc::new(self.get::<T>().cloned().unwrap_or_default());
        let own = Arc::get_mut(self.0.insert(copy)).and_then(|own| own.downcast_mut());
        own.expect("a new `Arc` of a `T` has no other owner")
    }
}

/// An enum variant and its doc comment.
#[derive(Clone, Debug, PartialEq)]
pub struct Variant {
    /// The value, or the tag, that selects the variant.
    pub value: Value,
    /// The variant's description.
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
