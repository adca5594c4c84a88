//! Applies the hints that markers leave where no single CRD keyword can express the marker.

use crdgen_engine::model::{LintRule, Path, Schema, Step, Type, cel_name};
use serde_json::{Map, Value, json};

use super::cel_text::rule;
use super::draft::{Draft, Edit, Note, Null, hints_of};
use super::immutable::UNCHANGED;
use super::settings::Lowering;
use super::source::View;
use super::tighten::{Tighten, extend_new};
use super::{conditions, embedded, keywords, misplaced, verbatim};
use crate::generate::stated::{Gated, Guarded, HasStated};
use crate::marker::{Hint, Quota};

/// The hints among a schema's keys, in an order that does not depend on serde_json's features.
pub(super) fn in_json(json: &Value) -> Vec<Hint> {
    let keys = json.as_object().into_iter().flat_map(Map::keys);
    let mut hints: Vec<_> = keys
        .filter_map(|key| Some((key, Hint::from_key(key)?)))
        .collect();
    hints.sort_by_key(|(key, _)| *key);
    hints.into_iter().map(|(_, hint)| hint).collect()
}

impl Lowering {
    pub(super) fn apply_hints(&self, hints: Vec<Hint>, schema: &mut Draft) {
        for hint in hints {
            match hint {
                Hint::Allow(id) => schema.origin.allowed.push(id),
                Hint::At(path, json) => self.mark_at(&path, &json, schema),
                Hint::ConditionLimits => self.limit_conditions(schema),
                Hint::PodOverride => embedded::make_pod_override(schema),
                Hint::Fields(edit, names) => embedded::edit_fields(edit, &names, schema),
                Hint::Gate(ref gate) | Hint::GatedMarker(ref gate) => {
                    if let Some(finding) = self.gates.unknown(gate) {
                        schema.report(finding);
                    }
                    match hint {
                        Hint::GatedMarker(gate) => {
                            extend_new(&mut schema.stated_mut().gates, [(gate, Gated::Marker)])
                        }
                        _ => schema.note(Note::Hint(hint)),
                    }
                }
                // The marker has already removed the node's structure, or `mark` has done so for
                // it.
                Hint::Schemaless => {}
                // Only the run that records places has this hint.
                Hint::Here(_) => {}
                Hint::NoProbe => schema.stated_mut().is_unprobed = true,
                Hint::Format(ref format) => {
                    schema.format = Some(format.clone());
                    self.note_for_kube(hint, schema);
                }
                Hint::Keywords(ref json) => {
                    let keywords: Draft = Schema::decode(json).value.without_notes();
                    schema.stated_mut().is_nullable |= keywords.nullable;
                    schema.stated_mut().has_values |= !keywords.enum_values.is_empty();
                    if self.is_like_kube {
                        schema.tighten(keywords);
                    }
                    self.note_for_kube(hint, schema);
                }
                Hint::Rule(rule) => {
                    let owner = json!({"x-kubernetes-validations": [rule]});
                    extend_new(&mut schema.rules, Schema::decode(&owner).value.rules);
                }
                Hint::Items(json) => match schema.items.as_deref_mut() {
                    Some(items) => self.mark(&json, items),
                    None => misplaced::report(schema, "items", "a list"),
                },
                Hint::Values(json) => match schema.values_mut() {
                    Some(values) => self.mark(&json, values),
                    None => misplaced::report(schema, "values", "a map"),
                },
                Hint::Verbatim(ref json) => {
                    verbatim::state(json, schema);
                    self.note_for_kube(hint, schema);
                }
                Hint::Immutable { ref message, .. } => {
                    let message = message.as_deref().unwrap_or("field is immutable");
                    extend_new(&mut schema.rules, [rule(UNCHANGED, message)]);
                    schema.note(Note::Hint(hint));
                }
                Hint::Descriptions(_) | Hint::Group(..) | Hint::Required | Hint::Without(_) => {
                    schema.note(Note::Hint(hint))
                }
            }
        }
    }

    /// `At`: applies the marker's `keywords` at `path` below `schema`.
    fn mark_at(&self, path: &str, keywords: &Value, schema: &mut Draft) {
        match Path::parse(path) {
            Some(path) => self.mark_below(path.steps(), keywords, schema),
            None => schema.fail(
                LintRule::UnknownMarkerField,
                format!("`at` names `{path}`, which is not a path"),
                "write one such as `containers[].env[].name`, `labels{}` or `data[\"a.b\"]`",
            ),
        }
    }

    fn mark_below(&self, steps: &[Step], keywords: &Value, schema: &mut Draft) {
        let Some((step, rest)) = steps.split_first() else {
            return self.mark(keywords, schema);
        };
        match step {
            // A path may leave out `[]`: `containers.image` means the image of each container.
            Step::Field(_) | Step::Items if schema.is(Type::Array) => {
                let rest = if *step == Step::Items { rest } else { steps };
                self.mark_below(rest, keywords, schema.items.get_or_insert_default());
            }
            Step::Field(name) => match schema.properties.get_mut(name) {
                Some(field) => {
                    self.mark_below(rest, keywords, field);
                    self.gates.close_fields(schema, |_| false);
                    apply_to_owner(schema);
                }
                None => misplaced::unknown_field(schema, name, |schema| schema),
            },
            Step::Values => match schema.values_mut() {
                Some(values) => self.mark_below(rest, keywords, values),
                None => misplaced::report(schema, "at", "a map where its path has `{}`"),
            },
            _ => misplaced::report(schema, "at", "a list where its path has `[]`"),
        }
    }

    /// `ConditionLimits`. An author's own condition type may lack all fields but `type` and `status`.
    fn limit_conditions(&self, schema: &mut Draft) {
        let condition = schema.items.as_deref().unwrap_or(schema);
        let has = |name: &str| condition.properties.contains_key(name);
        if !has("type") || !has("status") {
            return misplaced::report(
                schema,
                "condition_limits",
                "a condition or a list of conditions",
            );
        }
        let limits = conditions::limits()
            .into_iter()
            .filter(|(name, _)| has(name));
        for (name, keywords) in Vec::from_iter(limits) {
            self.mark_at(name, &keywords, schema);
        }
    }

    /// Keeps the hint on the node, so that `like_kube` can apply it to kube's own schema.
    fn note_for_kube(&self, hint: Hint, schema: &mut Draft) {
        if self.is_like_kube {
            schema.note(Note::Hint(hint));
        }
    }

    /// Applies markers that could not reach a node behind a reference.
    fn mark(&self, json: &Value, schema: &mut Draft) {
        let hints = in_json(json);
        if hints.contains(&Hint::Schemaless) {
            embedded::forget_structure(schema);
            self.note_for_kube(Hint::Schemaless, schema);
        }
        keywords::apply(View::alone(json), Null::Keep, self, schema);
        self.apply_hints(hints, schema);
        add_group_rules(schema);
        misplaced::check(schema);
    }
}

/// Applies the markers on fields that change the struct around them: `Required` and `Immutable`.
pub(super) fn apply_to_owner(owner: &mut Draft) {
    let mut immutability_rules = Vec::new();
    for (name, field) in &mut owner.properties {
        if field.has(&Note::Hint(Hint::Required)) {
            extend_new(&mut owner.required, [name.clone()]);
            field.stated_mut().is_required = true;
        }
        let is_always_set =
            (owner.required.contains(name) || field.default.is_some()) && !field.nullable;
        let is_immutable = |hint: &&Hint| matches!(hint, Hint::Immutable { .. });
        for hint in Vec::from_iter(hints_of(field).filter(is_immutable).cloned()) {
            if let Hint::Immutable { message, is_strict } = hint
                && let Some((expression, usual)) =
                    owners_rule(name, field, is_always_set, is_strict)
            {
                extend_new(
                    &mut owner.rules,
                    [rule(&expression, &message.unwrap_or(usual))],
                );
                field.stated_mut().may_be_set_later = !is_always_set && !is_strict;
                immutability_rules.push((expression, Guarded::Field(name.clone())));
            }
        }
    }
    if !immutability_rules.is_empty() {
        owner
            .stated_mut()
            .immutability_rules
            .extend(immutability_rules);
    }
}

/// The rule that an immutable field needs on its owner, and that rule's usual message.
fn owners_rule(
    name: &str,
    field: &mut Draft,
    is_always_set: bool,
    is_strict: bool,
) -> Option<(String, String)> {
    let is_typed = field.ty.is_some() || field.int_or_string;
    if is_typed && is_always_set {
        return None;
    }
    let Some(cel) = cel_name::escape(name) else {
        unreachable_name(field, name);
        return None;
    };
    // A rule on a field does not run when the field is set or removed.
    if is_typed && is_strict {
        let message = format!("field {name} cannot be set or removed after creation");
        return Some((format!("has(self.{cel}) == has(oldSelf.{cel})"), message));
    }
    if is_typed {
        let message = format!("field {name} is immutable once set");
        return Some((format!("!has(oldSelf.{cel}) || has(self.{cel})"), message));
    }
    // A field without a single type can have no rule, and its owner's rule sees it only through
    // `dyn`. The rule uses `in`, because the server cannot estimate the cost of `==` on a value of
    // unknown size.
    field.rules.retain(|rule| rule.rule != UNCHANGED);
    let (old, new) = (format!("dyn(oldSelf).{cel}"), format!("dyn(self).{cel}"));
    let expression = if is_strict {
        format!("has({new}) == has({old}) && (!has({old}) || {new} in [{old}])")
    } else {
        format!("!has({old}) || has({new}) && {new} in [{old}]")
    };
    Some((expression, format!("field {name} is immutable")))
}

/// Adds the rules of `AtMostOneOf`, `ExactlyOneOf` and `AtLeastOneOf`, worded and ordered as
/// controller-gen does.
pub(super) fn add_group_rules(schema: &mut Draft) {
    let notes = schema
        .notes
        .extract_if(.., |note| matches!(note, Note::Hint(Hint::Group(..))));
    let mut groups: Vec<_> = notes
        .filter_map(|note| match note {
            Note::Hint(Hint::Group(quota, fields)) => Some((quota, fields)),
            _ => None,
        })
        .collect();
    groups.sort_by_key(|(quota, _)| *quota as u8);
    for (quota, mut fields) in groups {
        if !schema.is(Type::Object) || fields.is_empty() {
            misplaced::report(
                schema,
                quota.key(),
                "a struct, and names some of its fields",
            );
            continue;
        }
        fields.retain(|name| !schema.stated().left_out.contains(name));
        if fields.is_empty() {
            continue;
        }
        let tests: Vec<_> = fields.iter().map(|name| presence(schema, name)).collect();
        let Some(tests) = tests.into_iter().collect::<Option<Vec<_>>>() else {
            continue;
        };
        let sum = || {
            tests
                .iter()
                .map(|test| format!("({test}?1:0)"))
                .collect::<Vec<_>>()
                .join("+")
        };
        let (expression, count, verb) = match quota {
            Quota::AtMost => (sum() + " <= 1", "at most", "may"),
            Quota::Exactly => (sum() + " == 1", "exactly", "must"),
            Quota::AtLeast => (tests.join("||"), "at least", "must"),
        };
        let message = format!(
            "{count} one of the fields in [{}] {verb} be set",
            fields.join(" ")
        );
        extend_new(&mut schema.rules, [rule(&expression, &message)]);
    }
}

/// The test `has(self.name)`. If the field cannot be part of a group, this reports why and gives
/// `None`.
fn presence(schema: &mut Draft, name: &str) -> Option<String> {
    let Some(field) = schema.properties.get(name) else {
        misplaced::unknown_field(schema, name, |schema| schema);
        return None;
    };
    if !field.nullable && (schema.requires(name) || field.default.is_some()) {
        let message = format!("`{name}` is always set, so it cannot be one of a group");
        schema.fail(
            LintRule::MisplacedMarker,
            message,
            "make it an `Option` without a default",
        );
        return None;
    }
    let cel = cel_name::escape(name);
    if cel.is_none() {
        unreachable_name(schema, name);
    }
    Some(format!("has(self.{})", cel?))
}

fn unreachable_name(schema: &mut Draft, name: &str) {
    let message = format!("the marker needs a CEL rule, and CEL cannot name the field `{name}`");
    schema.fail(
        LintRule::MisplacedMarker,
        message,
        "rename the field: letters, digits and `_.-/`, with no digit first",
    );
}
