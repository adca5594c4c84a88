//! What schemars says of a type: once for reading, and once for writing.
//!
//! kube has schemars write every type in place, without `$ref`, so authors' `transform` and
//! `schema_with` functions expect that form. But only the form with `$ref` has the types' names. So
//! both forms are generated, and where they disagree, the form in place is right.

mod in_place;
mod json_schema;
mod root;
mod stable_defaults;

use jiff::Timestamp;
use schemars::generate::{Contract, SchemaSettings};
use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};

use crate::generate::panics;

use json_schema::Definitions;

pub(super) use json_schema::{MAX_NODES, list};
pub(crate) use root::declare_name;
pub(super) use stable_defaults::{VARIES, Varies, in_any_order};

/// The resource's `JsonSchema::json_schema`.
type SchemaFn = fn(&mut SchemaGenerator) -> Schema;

/// schemars' output for one resource.
pub(crate) struct SchemarsOutput {
    pub(super) name: String,
    read: Value,
    write: Value,
    definitions: Definitions,
}

/// One place in a type.
#[derive(Clone, Copy)]
pub(super) struct View<'s> {
    /// What serde reads here.
    pub read: &'s Value,
    /// What serde writes here. It is `None` where serde writes nothing, and inside Kubernetes' own
    /// types.
    pub write: Option<&'s Value>,
}

/// One way to run schemars.
#[derive(Clone, Copy, PartialEq)]
enum Run {
    Read,
    Write,
    ReadInPlace,
    WriteInPlace,
}

impl Run {
    fn folder(self) -> &'static str {
        match self {
            Self::Read => "/read",
            Self::Write => "/write",
            Self::ReadInPlace => "/read-in-place",
            Self::WriteInPlace => "/write-in-place",
        }
    }

    /// Gives `{"root": .., "types": ..}`. The `skipped` types are not generated, and are null there.
    fn generate(self, schema: SchemaFn, skipped: &[String]) -> Value {
        let settings = SchemaSettings::draft2020_12().with(|settings| {
            settings.definitions_path = self.folder().into();
            settings.inline_subschemas = matches!(self, Self::ReadInPlace | Self::WriteInPlace);
            settings.contract = match self {
                Self::Read | Self::ReadInPlace => Contract::Deserialize,
                Self::Write | Self::WriteInPlace => Contract::Serialize,
            };
        });
        let mut generator = settings.into_generator();
        (generator.definitions_mut())
            .extend(skipped.iter().map(|name| (name.clone(), Value::Null)));
        let mut output = json!({});
        output["root"] = schema(&mut generator).to_value();
        output["types"] = generator.take_definitions(false).into();
        output
    }
}

impl SchemarsOutput {
    pub(crate) fn new(name: &str, schema: SchemaFn) -> Self {
        let (mut definitions, started) = (Definitions::default(), Timestamp::now());
        // A function that edits `subschema_for` may panic on a reference.
        let by_reference = panics::catch(|| {
            let mut read = Run::Read.generate(schema, &[]);
            // Kubernetes' types write what they read, and have no defaults.
            let names = read["types"]
                .as_object()
                .into_iter()
                .flat_map(|types| types.keys());
            let known: Vec<_> = names
                .filter(|name| name.starts_with("io.k8s."))
                .cloned()
                .collect();
            stable_defaults::settle(&mut read, started, || Run::Read.generate(schema, &known));
            (read, Run::Write.generate(schema, &known))
        });
        let (read, write) = match by_reference {
            Ok((read, write)) => {
                let (read, write) = (
                    definitions.add(Run::Read, read),
                    definitions.add(Run::Write, write),
                );
                definitions.corrected(read, write, schema)
            }
            Err(_) => {
                let mut read = Run::ReadInPlace.generate(schema, &[]);
                stable_defaults::settle(&mut read, started, || {
                    Run::ReadInPlace.generate(schema, &[])
                });
                let write = Run::WriteInPlace.generate(schema, &[]);
                (
                    definitions.add(Run::ReadInPlace, read),
                    definitions.add(Run::WriteInPlace, write),
                )
            }
        };
        Self {
            name: name.to_owned(),
            read: root::as_resource(read, &definitions),
            write: root::as_resource(write, &definitions),
            definitions,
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
        }
    }

    /// The name and the schema of the type that `schema` refers to.
    pub(super) fn resolve(&self, schema: &Value) -> Option<(&str, &Value)> {
        self.definitions.resolve(schema)
    }
}

impl Definitions {
    /// Takes the types of a run's output, and gives its root.
    fn add(&mut self, run: Run, mut output: Value) -> Value {
        if let Value::Object(types) = output["types"].take() {
            let types = types.into_iter().filter(|(_, schema)| !schema.is_null());
            self.0
                .extend(types.map(|(name, schema)| (format!("{}/{name}", run.folder()), schema)));
        }
        output["root"].take()
    }

    /// Corrects the schemas for reading and for writing by their forms in place, and keeps the
    /// types' names.
    fn corrected(&mut self, read: Value, write: Value, schema: SchemaFn) -> (Value, Value) {
        if !in_place::fits(&read, self) {
            return (read, write);
        }
        let mut correct = |run: Run, by_reference: &Value| {
            let in_place = self.add(run, run.generate(schema, &[]));
            in_place::correct(by_reference, in_place, run.folder(), self)
        };
        match correct(Run::ReadInPlace, &read) {
            Some(read) => (read, correct(Run::WriteInPlace, &write).unwrap_or(write)),
            None => (read, write),
        }
    }
}

impl<'s> View<'s> {
    /// Uses one schema for both reading and writing, where the other schema has no such node.
    pub(super) fn alone(schema: &'s Value) -> Self {
        Self {
            read: schema,
            write: Some(schema),
        }
    }

    /// Takes the same step in the schema for reading and in the schema for writing.
    pub(super) fn step(self, step: impl Fn(&'s Value) -> Option<&'s Value>) -> Option<Self> {
        Some(Self {
            read: step(self.read)?,
            write: self.write.and_then(&step),
        })
    }

    pub(super) fn get(self, keyword: &str) -> Option<Self> {
        self.step(|schema| schema.get(keyword))
    }
}
