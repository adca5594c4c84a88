//! Writes the module `stored`. It has the types for values that k8s-openapi's own types would refuse
//! or change, as far as the import needs them.

use std::collections::BTreeSet;

use crdgen_core::toolkit::QUANTITY;

use crate::request::Form;
use crate::syntax::code::{block, paragraphs};
use crate::syntax::literal;
use crate::types::{Field, Presence, StoredType, Ty};

#[derive(Default)]
pub(super) struct StoredModule {
    types: BTreeSet<StoredType>,
    keeps_null: bool,
}

impl StoredModule {
    pub(super) fn add(&mut self, field: &Field) {
        if let Ty::Stored(stored) = field.ty.innermost() {
            self.types.insert(*stored);
        }
        self.keeps_null |= matches!(field.presence, Presence::OptionalOrNull);
    }

    /// The source of the module. `None` if no field needs it.
    pub(super) fn source(self, form: Form) -> Option<String> {
        let Self { types, keeps_null } = self;
        let (mut imports, mut items) = (BTreeSet::new(), Vec::new());
        for &stored in &types {
            let (import, definition, keywords) = parts(stored);
            imports.insert(format!("use k8s_openapi::apimachinery::pkg::{import};\n"));
            items.push(definition.to_owned());
            if form != Form::Client {
                items.push(json_schema(stored.name(), &keywords));
            }
        }
        if keeps_null {
            items.push(include_str!("stored/keep_null.txt").to_owned());
        }
        let serde = if types.is_empty() {
            "use serde::Deserialize;"
        } else {
            "use serde::{Deserialize, Serialize};"
        };
        let head = [
            "//! Types that read every value that the server stores, and write it back unchanged."
                .to_owned(),
            String::from_iter(imports) + serde,
        ];
        (!items.is_empty()).then(|| paragraphs(head.into_iter().chain(items)))
    }
}

/// The module of k8s-openapi that the type's source needs, that source, and the type's schema.
fn parts(stored: StoredType) -> (&'static str, &'static str, String) {
    const EITHER: &str = r#""x-kubernetes-int-or-string": true"#;
    match stored {
        StoredType::Time => (
            "apis::meta::v1 as metav1",
            include_str!("stored/time.txt"),
            r#""type": "string", "format": "date-time""#.to_owned(),
        ),
        StoredType::IntOrString => (
            "util::intstr",
            include_str!("stored/int_or_string.txt"),
            EITHER.to_owned(),
        ),
        StoredType::Quantity => (
            "api::resource",
            include_str!("stored/quantity.txt"),
            format!(r#"{EITHER}, "pattern": {}"#, literal::string(QUANTITY)),
        ),
    }
}

fn json_schema(name: &str, keywords: &str) -> String {
    let functions = [
        block(
            "fn schema_name() -> std::borrow::Cow<'static, str>",
            &format!("\"Stored{name}\".into()"),
        ),
        block(
            "fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema",
            &format!("schemars::json_schema!({{{keywords}}})"),
        ),
    ];
    let head = format!("impl schemars::JsonSchema for {name}");
    block(&head, &paragraphs(functions))
}
