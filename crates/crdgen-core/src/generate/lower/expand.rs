//! Builds the schema tree from schemars' output, with every type written out in place.

use crdgen_engine::model::{Keyword, LintRule, Type};
use serde_json::Value;

use super::draft::{Draft, Edit, Null, unit};
use super::settings::Lowering;
use super::source::{MAX_NODES, SchemarsOutput, View, list};
use super::tighten::Tighten;
use super::{describe, gates, hints, keywords, kubernetes, misplaced, union};
use crate::marker::Hint;

/// A type that contains itself is written out at most this many levels deep.
const DEEPEST_REPEAT: usize = 3;
/// Fewer levels are written if the repeats would come to more nodes than this.
const REPEATED_NODES: usize = 600;

pub(super) struct Expander<'s> {
    pub source: &'s SchemarsOutput,
    pub settings: Lowering,
    /// The named types that enclose the node that is being expanded.
    open: Vec<&'s str>,
    levels: usize,
    /// How many entries of `open` repeat an earlier entry, because a type is recursive.
    repeats: usize,
    repeated_nodes: usize,
    nodes: usize,
}

pub(super) fn root(source: &SchemarsOutput, settings: &Lowering) -> Draft {
    let mut levels = DEEPEST_REPEAT;
    loop {
        let mut expander = Expander {
            source,
            settings: settings.clone(),
            open: Vec::new(),
            levels,
            repeats: 0,
            repeated_nodes: 0,
            nodes: 0,
        };
        let mut root = expander.expand(source.root(), Null::Keep);
        if expander.repeated_nodes > REPEATED_NODES && levels > 1 {
            levels -= 1;
            continue;
        }
        if expander.nodes > MAX_NODES {
            root = Draft::of(Type::Object);
            root.fail(
                LintRule::SchemaTooLarge,
                format!(
                    "with its types written out, the schema passes the limit of {MAX_NODES} nodes"
                ),
                "put `#[crd(schemaless)]` on the fields that repeat large types",
            );
        }
        root.walk_mut(&mut gates::refuse_misplaced);
        root.origin.type_name = Some(source.name.clone());
        return root;
    }
}

impl<'s> Expander<'s> {
    pub(super) fn expand(&mut self, view: View<'s>, null: Null) -> Draft {
        let hints = hints::in_json(view.read);
        let outer = (self.settings.under(hints.iter()))
            .map(|inner| std::mem::replace(&mut self.settings, inner));
        let schema = self.node(view, null, hints);
        if let Some(outer) = outer {
            self.settings = outer;
        }
        schema
    }

    fn node(&mut self, view: View<'s>, null: Null, hints: Vec<Hint>) -> Draft {
        self.nodes += 1;
        self.repeated_nodes += usize::from(self.repeats > 0);
        let mut schema = self.reference(view).unwrap_or_default();
        if !view.read.is_object() {
            if view.read == false {
                schema = Draft::of(Type::Object);
                schema.forbid(Draft::default());
            }
            return schema;
        }
        schema.tighten(types(view.read, null));
        self.members(view, &mut schema);
        self.items(view, &mut schema);
        self.branches(view, null, &mut schema);
        keywords::apply(view, null, &self.settings, &mut schema);
        self.settings.apply_hints(hints, &mut schema);
        hints::add_group_rules(&mut schema);
        misplaced::check(&mut schema);
        schema
    }

    fn reference(&mut self, view: View<'s>) -> Option<Draft> {
        let pointer = view.read.get("$ref")?;
        let Some((name, read)) = self.source.resolve(view.read) else {
            let mut schema = Draft::default();
            let help =
                "in a hand-written schema, refer to a type with `generator.subschema_for::<T>()`";
            schema.fail(
                LintRule::UnresolvedReference,
                format!("the reference {pointer} leads to no type"),
                help,
            );
            return Some(schema);
        };
        let level = self.open.iter().filter(|open| **open == name).count();
        let is_spent = self.nodes > MAX_NODES || level > 0 && self.repeated_nodes > REPEATED_NODES;
        let mut schema = if level >= self.levels || is_spent {
            self.cut_off(name, read)
        } else {
            let write = view.write.and_then(|write| self.source.resolve(write));
            let write = write.map(|(_, write)| write);
            self.open.push(name);
            self.repeats += level.min(1);
            let mut schema = self.expand(View { read, write }, Null::Keep);
            gates::refuse_misplaced(&mut schema);
            self.repeats -= level.min(1);
            self.open.pop();
            schema
        };
        // kube writes `apiVersion`, `kind` and `metadata`, which its schema leaves out.
        schema.embedded_resource |= describe::replace_kubes_placeholder(&mut schema);
        kubernetes::adapt(name, &mut schema, &self.settings);
        // A newtype around a Kubernetes type keeps the name of that Kubernetes type.
        if !schema.origin.is_kubernetes() {
            schema.origin.type_name = Some(name.to_owned());
            schema.origin.type_doc = schema.description.clone();
        }
        Some(schema)
    }

    /// The schema for the depth at which a recursive type is no longer described. The server keeps
    /// whatever stands there.
    fn cut_off(&self, name: &str, json: &Value) -> Draft {
        let mut schema = Draft {
            ty: self.is_object(json, 0).then_some(Type::Object),
            preserve_unknown_fields: true,
            description: json["description"].as_str().map(str::to_owned),
            ..Draft::default()
        };
        schema.origin.recursive = true;
        schema.warn_loose(
            &format!("`{name}` contains itself, and from this depth on its content is kept unchecked"),
            "a CRD cannot refer to itself; check deeper values in the operator, and allow this warning",
        );
        schema
    }

    fn is_object(&self, json: &Value, depth: usize) -> bool {
        let is_object = |json| depth < DEEPEST_REPEAT && self.is_object(json, depth + 1);
        let all = |branches: &'_ [Value]| {
            !branches.is_empty()
                && depth < DEEPEST_REPEAT
                && branches
                    .iter()
                    .all(|branch| self.is_object(branch, depth + 1))
        };
        json["type"] == "object"
            || self
                .source
                .resolve(json)
                .is_some_and(|(_, json)| is_object(json))
            || all(list(json, "oneOf"))
            || all(list(json, "anyOf"))
    }
}

/// Reads the `type` keyword. For example, `["string", "null"]` is a nullable string.
fn types(json: &Value, null: Null) -> Draft {
    let words = match &json["type"] {
        Value::Null => return Draft::default(),
        Value::Array(words) => words.as_slice(),
        word => std::slice::from_ref(word),
    };
    let of = |word: &Value| match word.as_str().and_then(Type::parse) {
        Some(ty) => Draft::of(ty),
        None if word == "null" => unit(),
        None => {
            let mut schema = Draft::default();
            schema.fail(
                LintRule::UnsupportedValue,
                format!("{word} is not a type"),
                "name a JSON type, such as `string`",
            );
            schema
        }
    };
    let is_kept = |word: &&Value| null == Null::Keep || words.len() == 1 || *word != "null";
    union::any_of(words.iter().filter(is_kept).map(of).collect())
}
