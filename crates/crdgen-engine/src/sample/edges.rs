//! Objects that each hold one value at an edge of what a field allows.

use serde_json::{Value, json};

use super::shape::{anything, count};
use super::{Hints, Sampler, scalars, shortest};
use crate::model::{Path, Schema, Step, Type, number};
use crate::validate::meets;

/// How many ordinary values are tried for a scalar, beside its edges.
const ORDINARY: usize = 3;
const LONGEST_STRING: usize = 1 << 16;
const LARGEST_COLLECTION: usize = 1025;
const LONGEST_NAME: usize = 253;

/// The sizes that pass every bound of another schema.
#[derive(Default)]
struct Sizes {
    string: usize,
    list: usize,
    map: usize,
}

impl<'s> Sampler<'s> {
    /// Builds accepted objects with every field, every variant, null, and the least and the greatest
    /// values. Strings, lists and maps grow past the bounds in `other`, as far as this version allows.
    pub fn edges(&self, other: &Schema) -> Vec<Value> {
        let mut sizes = Sizes::default();
        other.walk(|node| {
            let past = |bound, limit| (count(bound) + 1).min(limit);
            sizes.string = sizes
                .string
                .max(past(node.schema.max_length, LONGEST_STRING));
            sizes.list = sizes
                .list
                .max(past(node.schema.max_items, LARGEST_COLLECTION));
            sizes.map = sizes
                .map
                .max(past(node.schema.max_properties, LARGEST_COLLECTION));
        });
        let mut objects = Vec::from_iter(self.with_longest_name());
        self.schema().walk_while(|node| {
            let (schema, path) = (node.schema, node.path());
            let name = match path.steps() {
                _ if node.in_junctor => return false,
                [] => return true,
                [Step::Field(name)] if matches!(&name[..], "apiVersion" | "kind" | "metadata") => {
                    return false;
                }
                [.., Step::Field(name)] => name.as_str(),
                _ => "",
            };
            let counterpart = other.at(&path);
            let values = self.edge_values(schema, name, counterpart.unwrap_or(anything()), &sizes);
            objects
                .extend((values.into_iter()).filter_map(|value| self.holding(&path, Some(value))));
            // Kubernetes' own types are large, and a conversion takes them whole unless they differ.
            !schema.origin.is_kubernetes() || counterpart.is_some_and(|other| other != schema)
        });
        objects
    }

    fn with_longest_name(&self) -> Option<Value> {
        let name = self.schema().at(&Path::of(["metadata", "name"]));
        let length = name.and_then(|name| name.max_length);
        let length = length.map_or(LONGEST_NAME, |most| count(Some(most)).min(LONGEST_NAME));
        let mut object = self.sample().ok()?;
        object["metadata"]["name"] = self.string_of(name.unwrap_or(anything()), length)?.into();
        Some(object)
    }

    fn edge_values(
        &self,
        schema: &'s Schema,
        name: &str,
        other: &Schema,
        sizes: &Sizes,
    ) -> Vec<Value> {
        let targets = self.builder.targets;
        let up_to = |size: usize, most: Option<i64>| most.map_or(size, |_| size.min(count(most)));
        let mut values = vec![self.builder.value(schema, name)];
        values.extend(schema.nullable.then_some(Value::Null));
        values.extend_from_slice(schema.allowed_values());
        let branches = schema.one_of.iter().chain(&schema.any_of);
        values.extend(branches.filter_map(|branch| self.of_branch(schema, branch, name)));
        let hints = Hints::of(schema).after(&Hints::of(other));
        values.extend(scalars(schema, name, &hints, targets, self.allowance()).take(ORDINARY));
        if schema.is(Type::Array) {
            let sizes = [0, 2, up_to(sizes.list, schema.max_items)];
            values.extend(sizes.map(|size| self.builder.list(schema, name, size)));
        }
        if schema.values().is_some() {
            let sizes = [2, up_to(sizes.map, schema.max_properties)];
            values.extend(sizes.map(|size| self.builder.object(schema, size)));
        }
        if schema.is(Type::String) || schema.int_or_string {
            let lengths = [
                count(schema.min_length),
                up_to(sizes.string, schema.max_length),
            ];
            values.extend(
                lengths
                    .iter()
                    .filter_map(|&length| self.string_of(schema, length).map(Value::from)),
            );
            values.push(json!("Two Words!"));
        }
        if schema.is(Type::Integer) || schema.is(Type::Number) || schema.int_or_string {
            let bounds = [schema.minimum, schema.maximum, other.minimum, other.maximum];
            let beside = |bound: f64| [bound - 1.0, bound, bound + 1.0].map(number);
            values.extend(bounds.into_iter().flatten().flat_map(beside));
            let limits = [
                i64::MIN,
                i32::MIN.into(),
                -1,
                0,
                61,
                i32::MAX.into(),
                i64::MAX,
            ];
            values.extend(limits.map(Value::from));
            values.push(json!(0.5));
        }
        let mut distinct = Vec::new();
        for value in values {
            if !distinct.contains(&value) && (value.is_null() || meets(schema, &value, targets)) {
                distinct.push(value);
            }
        }
        distinct
    }

    fn string_of(&self, schema: &Schema, length: usize) -> Option<String> {
        let plain = "a".repeat(length);
        match schema.pattern.as_deref() {
            Some(pattern) if !meets(schema, &plain.as_str().into(), self.builder.targets) => {
                shortest(&[pattern], None, length..=length, self.allowance()).text()
            }
            _ => Some(plain),
        }
    }
}
