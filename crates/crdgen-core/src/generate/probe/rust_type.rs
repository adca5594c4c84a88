//! The name of the Rust type at a place. Names are used only to skip needless trials and to word
//! messages.

use crdgen_engine::model::{Schema, Type};

/// The name of the type that serde read at a place. It is `None` where serde reads from a copy or
/// through a function.
#[derive(Clone, Copy)]
pub(super) struct RustType(Option<&'static str>);

const OPTION: &str = "core::option::Option<";

impl RustType {
    pub(super) fn new(name: Option<&'static str>) -> Self {
        // The derive's own types stand in for a field under `with`, and for a buffered value.
        Self(name.filter(|name| {
            !name.contains("::__")
                && !name.starts_with("serde::")
                && !name.starts_with("serde_core::")
        }))
    }

    pub(super) fn is_known(self) -> bool {
        self.0.is_some()
    }

    pub(super) fn is_option(self) -> bool {
        self.0.is_some_and(|name| name.starts_with(OPTION))
    }

    pub(super) fn is_double_option(self) -> bool {
        (self.0.and_then(|name| name.strip_prefix(OPTION)))
            .is_some_and(|inner| inner.starts_with(OPTION))
    }

    /// The type's name without any enclosing `Option` or `Box`.
    fn inner(self) -> &'static str {
        let mut name = self.0.unwrap_or_default();
        while let Some(inner) = name
            .strip_prefix(OPTION)
            .or(name.strip_prefix("alloc::boxed::Box<"))
        {
            name = inner.strip_suffix('>').unwrap_or(inner);
        }
        name
    }

    pub(super) fn is_kubernetes(self) -> bool {
        self.inner().starts_with("k8s_openapi::")
    }

    pub(super) fn is_vec(self) -> bool {
        self.inner().starts_with("alloc::vec::Vec<")
    }

    pub(super) fn is_string(self) -> bool {
        self.inner() == "alloc::string::String"
    }

    /// Whether the type is just the primitive that `schema` describes, so that no trial is needed.
    /// The range of a wide integer is not considered.
    pub(super) fn is_plain(self, schema: &Schema) -> bool {
        let is_unsigned = schema.minimum.is_some_and(|least| least >= 0.0);
        match (schema.ty, self.inner()) {
            (Some(Type::String), _) => self.is_string(),
            (Some(Type::Boolean), "bool") | (Some(Type::Number), "f32" | "f64") => true,
            (Some(Type::Integer), "i64" | "i128" | "isize") => true,
            (Some(Type::Integer), "i32") => schema.format.as_deref() == Some("int32"),
            (Some(Type::Integer), "u32" | "u64" | "u128" | "usize") => is_unsigned,
            _ => false,
        }
    }

    /// For a message: `` `Duration` ``, or `serde`.
    pub(super) fn label(self) -> String {
        let words = self.inner().split_inclusive(['<', '>', ',', '(', '[', ' ']);
        match String::from_iter(words.filter_map(|word| word.rsplit("::").next())) {
            name if name.is_empty() => "serde".to_owned(),
            name => format!("`{name}`"),
        }
    }
}
