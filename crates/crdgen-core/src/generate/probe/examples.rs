//! The objects that a repair could affect, and what serde makes of each.
//!
//! A repair rests on one object, but its schema node may also serve other variants, other branches
//! and other positions of a tuple. So each of those is chosen in turn, and in each the field that
//! the repair is about gets every telling value.

use std::collections::{BTreeSet, HashSet};

use crdgen_engine::model::{Path, Schema, Step, Type};
use serde_json::{Value, json};

use super::aliases::NO_VARIANT;
use super::answer::Answer;
use super::apply::names_field;
use super::change::Change;
use super::place::{Place, replace, value_at};
use super::prober::Prober;
use super::repair::{Example, Repair};
use super::scalars::odd_strings;
use crate::generate::stated::HasStated;

/// The most values of one field, and the most positions of one list, that are tried.
const MOST_CHOICES: usize = 64;

impl<'s> Prober<'s> {
    pub(super) fn examples(&mut self, repair: &Repair) -> Vec<Example> {
        let (mut examples, mut seen) = (Vec::new(), HashSet::new());
        if repair.change == Change::MarkEmpty {
            return examples;
        }
        for context in self.contexts(repair) {
            for subject in repair.subjects() {
                for at in positions(&context, &subject) {
                    let place = self.place_of(&at);
                    for object in self.variations(&context, &place, &repair.change) {
                        if seen.insert((at.clone(), object.clone())) {
                            self.standing.clone_from(&repair.standing);
                            self.object = object;
                            examples.extend(self.with_what_serde_writes(&place));
                        }
                    }
                }
            }
        }
        examples
    }

    /// The repair's own object, and one for each other choice on the way to the repair's place.
    /// Each is edited until serde reads it.
    fn contexts(&mut self, repair: &Repair) -> Vec<Value> {
        let (mut contexts, steps) = (Vec::new(), repair.in_object.steps());
        for depth in 0..=steps.len() {
            self.object.clone_from(&repair.object);
            let place = self.place_of(&steps[..depth].iter().cloned().collect());
            let own = self.current(&place);
            let mut choices = Vec::from_iter((depth == steps.len()).then(|| own.clone()));
            if place.has_branches() {
                let is_affected = |branch: &Option<Path>| match (repair.change.branch(), branch) {
                    // A narrower branch cannot refuse the values of another branch.
                    (Some(changed), Some(branch))
                        if depth == steps.len() && repair.change.narrows() =>
                    {
                        branch.starts_with(changed)
                    }
                    _ => true,
                };
                let cases = self.cases(&place).into_iter();
                choices.extend(
                    cases
                        .filter(|case| is_affected(&case.branch))
                        .map(|case| case.value),
                );
            }
            if repair.change.narrows() {
                choices.extend(self.with_other_tags(&place, &own));
            }
            for mut choice in choices {
                graft(&mut choice, &own, &steps[depth..]);
                self.standing.clone_from(&repair.standing);
                self.with_value(&place, Some(&choice), |prober| {
                    prober.make_readable(&place, None);
                    if !contexts.contains(&prober.object) {
                        contexts.push(prober.object.clone());
                    }
                });
            }
        }
        contexts
    }

    /// `object` with each value of each field that could be a tag. A hand-written schema often
    /// describes an enum as one flat object, in which nothing marks the tag as such.
    fn with_other_tags(&mut self, place: &Place<'s>, object: &Value) -> Vec<Value> {
        let names = place.schema.properties.keys();
        let fields = names.filter(|name| object.is_object() && !place.is_resource_field(name));
        (fields.filter_map(|name| place.field(name)))
            .flat_map(|field| self.with_other_values(place, object, &field))
            .collect()
    }

    /// Copies `object` once for each other value that the schema or serde lists for the field
    /// `tag`.
    pub(super) fn with_other_values(
        &mut self,
        place: &Place<'s>,
        object: &Value,
        tag: &Place<'s>,
    ) -> Vec<Value> {
        if tag.schema.stated().is_unprobed {
            return Vec::new();
        }
        let mut values = few_values(tag.schema);
        if values.is_empty() && tag.schema.is(Type::String) {
            let names = self.variant_names(tag, &NO_VARIANT.into());
            values.extend(names.into_iter().map(Value::from));
        }
        let with_value = |value| {
            let mut other = object.clone();
            other[tag.name()] = value;
            other
        };
        let is_case =
            |other: &Value| other != object && (!place.has_branches() || self.meets(place, other));
        values.into_iter().map(with_value).filter(is_case).collect()
    }

    /// `context` with each telling value at `place`. For a change that lets more in, each is also
    /// combined with every edit of one other field that the author's checks look at.
    fn variations(&self, context: &Value, place: &Place<'s>, change: &Change) -> Vec<Value> {
        let edited = |object: &Value, place: &Place, value: Option<Value>| {
            let mut object = object.clone();
            replace(&mut object, &place.in_object, value);
            object
        };
        let mut values = vec![Value::Null];
        values.extend(self.plain(place));
        values.extend(change.value().cloned());
        match change {
            // kube's `Duration` reads an empty string as zero, but never writes one.
            Change::AddPattern(..) => {
                values.extend(odd_strings(place.schema).filter(|text| text != ""))
            }
            Change::NameKeys(_) => {
                let entry = place.field("key").and_then(|entry| self.plain(&entry));
                values.extend(entry.map(|entry| json!({"key": entry})));
            }
            _ => {}
        }
        let mut objects = vec![context.clone(), edited(context, place, None)];
        objects.extend((values.into_iter()).map(|value| edited(context, place, Some(value))));
        if change.narrows() {
            return objects;
        }
        let own = objects.clone();
        for sibling in self.checked_siblings(place) {
            let values = few_values(sibling.schema)
                .into_iter()
                .chain(self.plain(&sibling));
            for value in values.map(Some).chain([None]) {
                objects.extend(
                    own.iter()
                        .map(|object| edited(object, &sibling, value.clone())),
                );
            }
        }
        objects
    }

    /// The other fields of the same object that a branch or a rule at or above that object names.
    fn checked_siblings(&self, place: &Place<'s>) -> Vec<Place<'s>> {
        let mut above = place.in_object.clone();
        let Some(Step::Field(own_name)) = above.pop() else {
            return Vec::new();
        };
        let (owner, mut named) = (self.place_of(&above), BTreeSet::new());
        for schema in self.root.along(&above) {
            let branches = schema.children().filter(|(edge, _)| edge.is_junctor());
            for (_, branch) in branches.filter(|(_, branch)| branch.stated().variant.is_none()) {
                branch.walk(|node| {
                    named.extend(
                        node.schema
                            .required
                            .iter()
                            .chain(node.schema.properties.keys()),
                    )
                });
            }
            let names = owner.schema.properties.keys();
            named.extend(
                names.filter(|name| schema.rules.iter().any(|rule| names_field(rule, name))),
            );
        }
        let others = named.into_iter().filter(|name| **name != own_name);
        others.filter_map(|name| owner.field(name)).collect()
    }

    /// The probe's object as an example, and what serde writes for it as another.
    fn with_what_serde_writes(&mut self, place: &Place<'s>) -> Vec<Example> {
        let example = |object: &Value, is_read| Example {
            object: object.clone(),
            at: place.in_object.clone(),
            is_read,
        };
        let answer = self.ask(place);
        let is_read = answer.refusal().is_none() && !self.ignores_any_beside(place, &answer);
        let mut examples = vec![example(&self.object, is_read)];
        if let Answer::Written(output) = &answer {
            examples.push(example(output.whole(), true));
        }
        examples
    }

    /// Whether serde skips the object or list that holds `place`, or anything in that object.
    fn ignores_any_beside(&mut self, place: &Place<'s>, answer: &Answer) -> bool {
        let mut above = place.in_object.clone();
        above.pop();
        let owner = self.place_of(&above);
        let value = self.current(&owner);
        let parts = match answer {
            Answer::Written(_) if !above.steps().is_empty() => owner.parts(&value),
            _ => Vec::new(),
        };
        let own = value_at(&self.object, &place.in_object).map_or(&owner, |_| place);
        let mut places = [own].into_iter().chain(parts.iter().map(|(part, _)| part));
        places.any(|place| self.ignores(place, answer))
    }

    /// Whether serde skips the value at `place`, as it skips a field of another variant. A value
    /// that serde does not write back may still have been read, so a value of no type is tried too.
    fn ignores(&mut self, place: &Place<'s>, answer: &Answer) -> bool {
        answer.written_at(place).is_none()
            && self
                .try_value(place, Some(&json!([[[]]])))
                .refusal()
                .is_none()
    }
}

fn few_values(schema: &Schema) -> Vec<Value> {
    match schema.allowed_values() {
        [] if schema.is(Type::Boolean) => vec![json!(false), json!(true)],
        listed => listed.iter().take(MOST_CHOICES).cloned().collect(),
    }
}

/// Gives `value` what `source` has at the first step of `path` that `value` lacks.
fn graft(value: &mut Value, source: &Value, path: &[Step]) {
    match (path, value) {
        ([Step::Field(name), below @ ..], Value::Object(members)) => {
            match (members.get_mut(name), source.get(name)) {
                (Some(member), Some(source)) => graft(member, source, below),
                (None, Some(source)) => _ = members.insert(name.clone(), source.clone()),
                (_, None) => {}
            }
        }
        ([Step::Index(index), below @ ..], Value::Array(items)) => {
            match (items.get_mut(*index), source.get(index)) {
                (Some(item), Some(source)) => graft(item, source, below),
                (None, Some(source)) => items.push(source.clone()),
                (_, None) => {}
            }
        }
        _ => {}
    }
}

/// `path` at every position of each list on the way, as far as `object` has the field's owner.
fn positions(object: &Value, path: &Path) -> Vec<Path> {
    let mut paths = vec![Path::root()];
    for step in path.steps() {
        let next = |above: Path| match (step, value_at(object, &above)) {
            (Step::Index(_), Some(Value::Array(items))) => (0..items.len().min(MOST_CHOICES))
                .map(|index| above.index(index))
                .collect(),
            (Step::Field(_), Some(Value::Object(_))) => vec![above.with(step.clone())],
            _ => Vec::new(),
        };
        paths = paths.into_iter().flat_map(next).collect();
    }
    paths
}
