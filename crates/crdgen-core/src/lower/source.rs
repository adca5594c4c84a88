//! What schemars says of a type: once for reading, and once for writing.

use std::collections::HashMap;

use percent_encoding::percent_decode_str;
use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

const READ: &str = "/read";
const WRITE: &str = "/write";

/// schemars' output for one resource.
pub(crate) struct Source {
    pub(super) name: String,
    read: Value,
    write: Value,
    inline: Option<Value>,
    /// By `/read/Name` and `/write/Name`.
    definitions: HashMap<String, Value>,
}

/// One place in a type.
#[derive(Clone, Copy)]
pub(super) struct View<'s> {
    /// What serde reads here.
    pub read: &'s Value,
    /// What it writes. Absent where it writes nothing, and inside Kubernetes' own types.
    pub write: Option<&'s Value>,
    /// The same place with all types inlined. schemars drops `length` and `range` on a field whose
    /// type is behind a reference, and keeps them here.
    pub inline: Option<&'s Value>,
}

impl Source {
    /// `schema` is the resource's `JsonSchema::json_schema`.
    pub(crate) fn new(name: &str, schema: fn(&mut SchemaGenerator) -> Schema) -> Self {
        let settings = |path: &'static str| {
            SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = path.into())
        };
        let mut reader = settings(READ).for_deserialize().into_generator();
        let read = as_resource(schema(&mut reader));
        let read_types = reader.take_definitions(false);

        // Kubernetes' types write what they read, so they need not be generated again.
        let mut writer = settings(WRITE).for_serialize().into_generator();
        let known = read_types.keys().filter(|name| name.starts_with("io.k8s."));
        (writer.definitions_mut()).extend(known.map(|name| (name.clone(), Value::Null)));
        let write = as_resource(schema(&mut writer));

        let inline = read_types.iter().any(takes_field_bounds).then(|| {
            let settings = settings("/inline").with(|settings| settings.inline_subschemas = true);
            as_resource(schema(&mut settings.into_generator()))
        });
        let keyed = |path: &'static str, types: Map<String, Value>| {
            let types = types.into_iter().filter(|(_, schema)| !schema.is_null());
            types.map(move |(name, schema)| (format!("{path}/{name}"), schema))
        };
        let written_types = keyed(WRITE, writer.take_definitions(false));
        Self {
            name: name.to_owned(),
            read,
            write,
            inline,
            definitions: keyed(READ, read_types).chain(written_types).collect(),
        }
    }

    /// Applies markers to the root, or to the schema at a JSON pointer below it.
    pub(crate) fn mark(&mut self, pointer: &str, marker: &dyn Fn(&mut Schema)) {
        if let Some(Ok(schema)) = self.read.pointer_mut(pointer).map(TryInto::try_into) {
            marker(schema);
        }
    }

    /// Declares `metadata.name`, so that markers can bound it.
    pub(crate) fn declare_name(&mut self) {
        if let Some(metadata) = self.read.pointer_mut("/properties/metadata") {
            declare_name(metadata);
        }
    }

    pub(super) fn root(&self) -> View<'_> {
        View {
            read: &self.read,
            write: Some(&self.write),
            inline: self.inline.as_ref(),
        }
    }

    /// The name and the schema of the type that `schema` refers to.
    pub(super) fn resolve(&self, schema: &Value) -> Option<(&str, &Value)> {
        let pointer = schema.get("$ref")?.as_str()?.strip_prefix('#')?;
        let pointer = percent_decode_str(pointer).decode_utf8().ok()?;
        let (key, schema) =
            (self.definitions).get_key_value(&pointer.replace("~1", "/").replace("~0", "~"))?;
        Some((key.splitn(3, '/').last()?, schema))
    }
}

impl<'s> View<'s> {
    /// A place that only one side has.
    pub(super) fn alone(schema: &'s Value) -> Self {
        Self {
            read: schema,
            write: Some(schema),
            inline: None,
        }
    }

    /// Takes the same step on every side.
    pub(super) fn step(self, step: impl Fn(&'s Value) -> Option<&'s Value>) -> Option<Self> {
        Some(Self {
            read: step(self.read)?,
            write: self.write.and_then(&step),
            inline: self.inline.and_then(&step),
        })
    }

    pub(super) fn get(self, keyword: &str) -> Option<Self> {
        self.step(|schema| schema.get(keyword))
    }
}

/// The items of the list at `keyword`, or none.
pub(super) fn list<'s>(schema: &'s Value, keyword: &str) -> &'s [Value] {
    schema[keyword].as_array().map_or(&[], Vec::as_slice)
}

/// Whether the type is a newtype around something that `length`, `range` or `regex` applies to.
fn takes_field_bounds((name, schema): (&String, &Value)) -> bool {
    let is_plain = matches!(
        schema["type"].as_str(),
        Some("string" | "integer" | "number" | "array")
    );
    is_plain && schema.get("enum").is_none() && !name.starts_with("io.k8s.")
}

/// Declares what every resource has. The server has its own schema for `metadata`.
fn as_resource(schema: Schema) -> Value {
    let mut root = schema.to_value();
    let Value::Object(keywords) = &mut root else {
        return root;
    };
    let text = |description: &str| json!({"type": "string", "description": description});
    let common = [
        (
            "apiVersion",
            text("The API group and version of this object's schema."),
        ),
        ("kind", text("The kind of this object.")),
        ("metadata", json!({"type": "object"})),
    ];
    if let Some(Value::Array(required)) = keywords.get_mut("required") {
        required.retain(|name| common.iter().all(|(common, _)| name != common));
    }
    if let Value::Object(properties) = keywords.entry("properties").or_insert(json!({})) {
        properties.extend(common.map(|(name, schema)| (name.to_owned(), schema)));
    }
    root
}

/// Declares `name` in the schema of a root's `metadata`, beside any limits that it has.
pub(crate) fn declare_name(metadata: &mut Value) {
    if !metadata["properties"].is_object() {
        *metadata = json!({"type": "object", "properties": {}});
    }
    // Rules see a bound on the name only if `generateName` is declared too.
    for field in ["generateName", "name"] {
        if !metadata["properties"][field].is_object() {
            metadata["properties"][field] = json!({"type": "string"});
        }
    }
}
