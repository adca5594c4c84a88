//! Puts the names from the schema with references onto the schema with every type in place.
//!
//! The result has references again, but each reference leads to a definition of its own, which
//! holds what stood in place. That keeps an edit to a nested type, and keeps two types of the same
//! name apart.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use super::json_schema::{Definitions, MAX_NODES, Nesting, escaped, list, subschemas};
use super::stable_defaults::{VARIES, in_any_order};

/// The keywords from schemars' `length`, `range`, `regex` and `email`. schemars drops these
/// keywords beside a `$ref`.
const BOUNDS: [&str; 8] = [
    "format",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "pattern",
];

/// A newtype may wrap itself, so following newtypes needs a limit.
const LONGEST_NEWTYPE_CHAIN: usize = 16;

/// Whether the schema stays within the limit on nodes with its types in place.
pub(super) fn fits(root: &Value, definitions: &Definitions) -> bool {
    /// Counts nodes down from `left`. A type inside itself is not counted again, since it stays a
    /// reference.
    fn size<'d>(
        schema: &Value,
        definitions: &'d Definitions,
        open: &mut Vec<&'d str>,
        left: &mut usize,
    ) -> Option<()> {
        *left = left.checked_sub(1)?;
        if let Some((name, body)) = definitions
            .resolve(schema)
            .filter(|(name, _)| !open.contains(name))
        {
            open.push(name);
            size(body, definitions, open, left)?;
            open.pop();
        }
        (subschemas(schema).into_iter())
            .try_for_each(|(_, child)| size(child, definitions, open, left))
    }
    size(root, definitions, &mut Vec::new(), &mut { MAX_NODES }).is_some()
}

/// The corrected schema, or `None` if both forms say the same. The names of new definitions start
/// with `folder`.
pub(super) fn correct(
    by_reference: &Value,
    in_place: Value,
    folder: &str,
    definitions: &mut Definitions,
) -> Option<Value> {
    let mut merger = Merger {
        definitions,
        folder,
        uses: HashMap::new(),
        added: Vec::new(),
        differs: false,
    };
    merger.count_uses(by_reference);
    let root = merger.merge(by_reference, in_place);
    let Merger { added, differs, .. } = merger;
    differs.then(|| {
        definitions.0.extend(added);
        root
    })
}

struct Merger<'d> {
    definitions: &'d Definitions,
    folder: &'d str,
    /// How many references lead to each name.
    uses: HashMap<&'d str, usize>,
    added: Vec<(String, Value)>,
    differs: bool,
}

impl<'d> Merger<'d> {
    fn count_uses(&mut self, schema: &Value) {
        if let Some((name, body)) = self.definitions.resolve(schema) {
            let uses = self.uses.entry(name).or_default();
            *uses += 1;
            if *uses == 1 && !name.starts_with("io.k8s.") {
                self.count_uses(body);
            }
        }
        subschemas(schema)
            .into_iter()
            .for_each(|(_, child)| self.count_uses(child));
    }

    fn merge(&mut self, named: &Value, placed: Value) -> Value {
        let is_reference = named.get("$ref").is_some();
        let is_option =
            |schema: &Value| matches!(list(schema, "anyOf"), [_, null] if null["type"] == "null");
        match placed {
            // The form in place keeps a reference only to a recursive type or to a skipped type.
            _ if is_reference
                && (placed.get("$ref").is_some() || self.definitions.resolve(named).is_none()) =>
            {
                named.clone()
            }
            _ if is_reference => self.reference(named, placed),
            _ if is_option(named) && !is_option(&placed) => self.option(named, placed),
            Value::Object(keywords) if named.is_object() => self.keywords(named, keywords).into(),
            _ => {
                self.differs |= *named != placed;
                placed
            }
        }
    }

    fn keywords(&mut self, named: &Value, mut placed: Map<String, Value>) -> Map<String, Value> {
        for (keyword, value) in &mut placed {
            let twin = &named[keyword];
            let is_same_default = keyword == "default"
                && (named.get(VARIES).is_some() || in_any_order(twin) == in_any_order(value));
            match (Nesting::of(keyword, value), &mut *value) {
                (Some(Nesting::Map), Value::Object(members)) => {
                    self.differs |= twin.as_object().map(Map::len) != Some(members.len());
                    for (name, member) in members {
                        *member = self.merge(&twin[name], member.take());
                    }
                }
                (Some(Nesting::List), Value::Array(items)) => {
                    self.differs |= twin.as_array().map(Vec::len) != Some(items.len());
                    for (index, item) in items.iter_mut().enumerate() {
                        *item = self.merge(&twin[index], item.take());
                    }
                }
                (Some(_), _) => *value = self.merge(twin, value.take()),
                // Only the default in the form with references has been made the same on every run.
                _ if is_same_default => *value = twin.clone(),
                _ => self.differs |= twin != value,
            }
        }
        placed.extend(
            named
                .get(VARIES)
                .map(|flag| (VARIES.to_owned(), flag.clone())),
        );
        let mut keywords = named.as_object().into_iter().flat_map(Map::keys);
        self.differs |= keywords.any(|keyword| !placed.contains_key(keyword));
        placed
    }

    /// Handles an inlined `Option`, which lists null in `type` and has no `anyOf`.
    fn option(&mut self, named: &Value, mut placed: Value) -> Value {
        let inner = &named["anyOf"][0];
        let own = take_own(named, &mut placed, |_| false);
        for keyword in ["type", "enum"] {
            if let Some(Value::Array(cases)) = placed.get_mut(keyword) {
                cases.retain(|case| !case.is_null() && (keyword == "enum" || case != "null"));
                if let ("type", [only]) = (keyword, cases.as_mut_slice()) {
                    placed[keyword] = only.take();
                }
            }
        }
        // The field's keywords have replaced those of its type.
        if let (Some(_), Value::Object(keywords)) = (self.definitions.resolve(inner), &mut placed) {
            for keyword in own.keys() {
                keywords.extend(
                    self.inherited(inner, keyword)
                        .map(|value| (keyword.clone(), value.clone())),
                );
            }
        }
        let inner = self.merge(inner, placed);
        let mut node = self.keywords(&without(named, "anyOf"), own);
        node.insert("anyOf".to_owned(), json!([inner, named["anyOf"][1]]));
        node.into()
    }

    /// Splits a schema that stands in place into the keywords of the type and the keywords of the
    /// field.
    fn reference(&mut self, named: &Value, mut placed: Value) -> Value {
        let Some((name, definition)) = self.definitions.resolve(named) else {
            return placed;
        };
        let inherited = |keyword: &str| self.inherited(named, keyword);
        let has_same =
            |keyword| named.get(keyword).is_some() || inherited(keyword) == placed.get(keyword);
        if !(has_same("type")
            && has_same("description")
            && shares_fields(inherited("properties"), &placed))
        {
            self.differs = true;
            return placed;
        }
        // Where two types may share the name, a bound that differs is the other type's.
        let is_certain = self.uses.get(name) == Some(&1) || inherited("description").is_some();
        let is_fields = |(keyword, value): (&str, &Value)| match inherited(keyword) {
            None => {
                Nesting::of(keyword, value).is_none()
                    && !["required", "type", "enum", "const"].contains(&keyword)
            }
            Some(of_type) => is_certain && BOUNDS.contains(&keyword) && of_type != value,
        };
        let own = take_own(named, &mut placed, is_fields);
        if let Value::Object(keywords) = &mut placed {
            for keyword in own
                .keys()
                .filter(|keyword| !keywords.contains_key(*keyword))
                .collect::<Vec<_>>()
            {
                keywords.extend(inherited(keyword).map(|value| (keyword.clone(), value.clone())));
            }
        }
        let body = self.merge(definition, placed);
        let folder = format!("{}-{}", self.folder, self.added.len());
        let pointer = format!("#{folder}/{}", escaped(name).replace('%', "%25"));
        self.added.push((format!("{folder}/{name}"), body));
        let mut node = self.keywords(&without(named, "$ref"), own);
        node.insert("$ref".to_owned(), pointer.into());
        node.into()
    }

    /// A keyword of the type that `reference` leads to, or of the type that this one wraps.
    fn inherited(&self, reference: &Value, keyword: &str) -> Option<&'d Value> {
        let definitions = self.definitions;
        let first = definitions.resolve(reference).map(|(_, body)| body);
        let chain = std::iter::successors(first, |body| Some(definitions.resolve(body)?.1));
        chain
            .take(LONGEST_NEWTYPE_CHAIN)
            .find_map(|body| body.get(keyword))
    }
}

/// Takes the field's own keywords out of `placed`. Those are the keywords beside the reference in
/// `named`, and the keywords for which `is_fields` holds. A variant's tag also stands beside the
/// reference.
fn take_own(
    named: &Value,
    placed: &mut Value,
    is_fields: impl Fn((&str, &Value)) -> bool,
) -> Map<String, Value> {
    let mut own = Map::new();
    let Value::Object(keywords) = placed else {
        return own;
    };
    keywords.retain(
        |keyword, value| match (keyword.as_str(), named.get(keyword), &mut *value) {
            ("properties", Some(Value::Object(beside)), Value::Object(fields)) => {
                let taken = beside.keys().filter_map(|name| fields.remove_entry(name));
                own.insert(keyword.clone(), taken.collect());
                !fields.is_empty()
            }
            ("required", Some(Value::Array(beside)), Value::Array(names)) => {
                own.insert(
                    keyword.clone(),
                    names.extract_if(.., |name| beside.contains(name)).collect(),
                );
                !names.is_empty()
            }
            ("anyOf", ..) => true,
            (_, beside, value) if beside.is_some() || is_fields((keyword, value)) => {
                own.insert(keyword.clone(), value.take());
                false
            }
            _ => true,
        },
    );
    own
}

fn without(schema: &Value, keyword: &str) -> Value {
    let others = schema
        .as_object()
        .into_iter()
        .flatten()
        .filter(|(other, _)| *other != keyword);
    others
        .map(|(keyword, value)| (keyword.clone(), value.clone()))
        .collect()
}

/// Whether a type's fields are still there, but for a few that a transform may have removed.
fn shares_fields(of_type: Option<&Value>, placed: &Value) -> bool {
    let names = Vec::from_iter(
        of_type
            .and_then(Value::as_object)
            .into_iter()
            .flat_map(Map::keys),
    );
    let kept = names
        .iter()
        .filter(|name| placed["properties"].get(name).is_some());
    kept.count() * 2 >= names.len()
}
