//! Tries each field of a struct present, absent, null and empty.

use crdgen_engine::model::{Schema, Type};
use serde_json::{Value, json};

use super::answer::Answer;
use super::change::Change;
use super::place::Place;
use super::prober::{Case, Prober};
use crate::generate::stated::HasStated;

impl<'s> Prober<'s> {
    /// Probes each field. `base` is the value at `place`, with only the fields that serde needs,
    /// and `to_base` is serde's answer to that value.
    pub(super) fn fields(&mut self, place: &Place<'s>, case: &Case, base: &Value, to_base: Answer) {
        let names = place
            .schema
            .properties
            .keys()
            .filter(|name| !place.is_resource_field(name));
        let mut fields: Vec<_> = names
            .filter_map(|name| Some((name.as_str(), place.field(name)?)))
            .collect();
        fields.retain(|(_, field)| !field.schema.stated().is_unprobed);
        if place.schema.properties.is_empty() {
            return self.empty_struct(place, base);
        }
        let wanted = self.with_every_field(place, base, &fields);
        let (full, answer) = if wanted == *base {
            (base.clone(), to_base)
        } else {
            self.with_value(place, Some(&wanted), |prober| {
                let answer = prober.make_readable(place, None).unwrap_or(Answer::Blocked);
                let full = prober.current(place);
                prober.check_output(place, Some(&full), &answer);
                (full, answer)
            })
        };
        self.note_order(place, &answer);
        self.field_aliases(place, &full);
        self.variant_aliases(place, base);
        let plain = self.plain_fields(place, &full, &fields);
        if fields
            .iter()
            .any(|(name, _)| base.get(name).is_some() && !plain.contains(name))
        {
            self.empty_values(place, base, &fields);
        }
        let skips_nulls = self.skips_nulls(place, (base, &full), &fields);
        let is_enum = place.has_branches() || self.flat_tag(place).is_some();
        for (name, field) in &fields {
            // serde ignores a field of another variant.
            let is_ignored = is_enum
                && base.get(name).is_none()
                && answer
                    .written_at(place)
                    .is_some_and(|written| written.get(name).is_none());
            let (false, Some(value)) = (is_ignored, full.get(name).or(wanted.get(name))) else {
                continue;
            };
            if base.get(name).is_some() {
                self.absent(place, case, name, field);
            }
            let is_required = base.get(name).is_some();
            let is_scalar = field
                .schema
                .ty
                .is_some_and(|ty| ty != Type::Object && ty != Type::Array);
            let is_plain = plain.contains(name) || self.rust_type(field).is_plain(field.schema);
            // serde reads a flattened `Option` only if its other fields are there too.
            let is_flattened =
                !self.rust_type(field).is_known() && self.asked(place).fields.is_none();
            let in_context = |prober: &mut Self, work: &dyn Fn(&mut Self)| {
                if is_flattened && is_scalar {
                    prober.with_value(place, Some(&full), |prober| work(prober))
                } else {
                    work(prober)
                }
            };
            if is_required || !skips_nulls || self.rust_type(field).is_known() {
                in_context(self, &|prober| prober.null(place, field, is_required));
            }
            if !is_plain {
                in_context(self, &|prober| {
                    prober.with_value(field, Some(value), |prober| prober.visit(field))
                });
            }
        }
    }

    fn with_every_field(
        &self,
        place: &Place<'s>,
        base: &Value,
        fields: &[(&str, Place<'s>)],
    ) -> Value {
        let (mut full, has_branches) = (base.clone(), place.has_branches());
        for (name, field) in fields.iter().filter(|(name, _)| base.get(name).is_none()) {
            // Compiling a pattern is slow, and a plain `String` reads any text.
            let is_patterned = field.schema.is(Type::String) && field.schema.pattern.is_some();
            full[name] = if is_patterned && !has_branches {
                json!("example")
            } else {
                self.plain(field).unwrap_or_default()
            };
            if has_branches && !self.meets(place, &full) {
                full.as_object_mut().map(|members| members.remove(*name));
            }
        }
        full
    }

    /// Finds out whether an object without properties is really an empty struct. If so, the warning
    /// that the server prunes its content is not needed.
    fn empty_struct(&mut self, place: &Place<'s>, base: &Value) {
        let mut filled = base.clone();
        filled["key"] = "value".into();
        let answer = self.try_value(place, Some(&filled));
        let keeps_nothing = match &answer {
            Answer::Written(_) => answer
                .written_at(place)
                .is_none_or(|written| written.get("key").is_none()),
            Answer::Refused(refusal) => refusal.name_after("unknown field").is_some(),
            Answer::Blocked => false,
        };
        if keeps_nothing {
            self.propose(place, Change::MarkEmpty, None);
        }
    }

    /// Tries each required field empty, because serde may skip an empty value when it writes and
    /// then miss the field when it reads.
    fn empty_values(&mut self, place: &Place<'s>, base: &Value, fields: &[(&str, Place<'s>)]) {
        let mut emptied = base.clone();
        for (name, field) in fields.iter().filter(|(name, _)| base.get(name).is_some()) {
            let rust_type = self.rust_type(field);
            let is_plain = rust_type.is_plain(field.schema)
                || !rust_type.is_known()
                || field.schema.is(Type::Array);
            if is_plain
                && !field.schema.is(Type::Object)
                && let Some(empty) = field.schema.ty.map(Type::empty_value)
                && self.meets(field, &empty)
            {
                emptied[name] = empty;
            }
        }
        if emptied != *base {
            let answer = self.try_value(place, Some(&emptied));
            self.check_output(place, Some(&emptied), &answer);
        }
    }

    /// Tries the object without a required field. schemars calls an `Option` required when it has
    /// `schema_with` or `schemars(with)`.
    fn absent(&mut self, place: &Place<'s>, case: &Case, name: &str, field: &Place<'s>) {
        let rust_type = self.rust_type(field);
        // A required `Option` of a plain scalar is taken to have `#[schemars(required)]`, which
        // leaves no other trace.
        let is_by_attribute = rust_type.is_plain(field.schema) && has_only_type(field.schema);
        // A branch that the author wrote says which fields must be set, whatever serde could read.
        let branch = case
            .branch
            .as_ref()
            .and_then(|branch| place.schema.at(branch));
        let is_by_authors_branch = branch.is_some_and(|branch| {
            branch.requires(name) && (branch.stated().variant.is_none() || self.reads_struct(place))
        });
        if field.schema.stated().is_required
            || is_by_authors_branch
            || is_by_attribute
            || rust_type.is_known() && !rust_type.is_option()
        {
            return;
        }
        let mut without = self.current(place);
        without.as_object_mut().map(|members| members.remove(name));
        let answer = self.try_value(place, Some(&without));
        let Some(written) = answer.written_at(place) else {
            return;
        };
        if written.get(name).is_none_or(Value::is_null) && !self.meets(place, written) {
            let evidence = self.lost(
                field,
                "leaves this field out, or writes null, for `None`",
                "make it optional and nullable in its schema",
            );
            self.propose(
                place,
                Change::MakeOptional(name.to_owned(), case.branch.clone()),
                Some(evidence),
            );
            self.check_output(field, None, &answer);
        }
    }

    fn null(&mut self, place: &Place<'s>, field: &Place<'s>, is_required: bool) {
        let (schema, rust_type) = (field.schema, self.rust_type(field));
        let may_differ = match schema.nullable {
            true => !rust_type.is_option(),
            // A plain `Option` needs no trial with null: leaving it out has shown whether serde
            // writes null.
            false if rust_type.is_option() => {
                rust_type.is_double_option() || schema.default.is_some()
            }
            false if is_required && schema.preserve_unknown_fields => false,
            false => !rust_type.is_known(),
        };
        if !may_differ {
            return;
        }
        match self.try_value(field, Some(&Value::Null)) {
            Answer::Refused(refusal) if schema.nullable => {
                let evidence = self.unreadable(
                    field,
                    &Value::Null,
                    &refusal,
                    "a schema that is not `nullable`",
                );
                match schema.stated().is_nullable || place.has_branches() {
                    true => self.warn(evidence),
                    false if evidence.is_some() => {
                        self.propose(field, Change::RefuseNull, evidence)
                    }
                    false => {}
                }
            }
            answer if answer.written_at(field).is_some_and(Value::is_null) => {
                self.check_output(field, None, &answer)
            }
            _ => {}
        }
    }
}

fn has_only_type(schema: &Schema) -> bool {
    schema.pattern.is_none()
        && schema.rules.is_empty()
        && schema.enum_values.is_empty()
        && schema.max_length.is_none()
        && (schema.format.is_none() || !schema.is(Type::String))
}
