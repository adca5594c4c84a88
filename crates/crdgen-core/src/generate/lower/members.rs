//! An object's fields and values, from what serde reads and what it writes.

use crdgen_engine::model::{Additional, Finding, LintRule, Path};
use serde_json::Value;

use super::draft::{Draft, Edit, ImpliedRule, Note, Null};
use super::expand::Expander;
use super::source::{View, list};
use super::tighten::Tighten;
use super::{cel_text, hints};
use crate::generate::checks::requiring;
use crate::generate::stated::HasStated;
use crate::marker::Addition;

const OTHERS: [&str; 2] = ["additionalProperties", "unevaluatedProperties"];

impl<'s> Expander<'s> {
    pub(super) fn members(&mut self, view: View<'s>, schema: &mut Draft) {
        let mut object = Draft::default();
        let required = list(view.read, "required").iter().filter_map(Value::as_str);
        object.required = required.map(str::to_owned).collect();
        let is_map = is_keyed_by_enum(view.read);
        for (name, _) in fields(view.read) {
            let Some(field) = view.step(|json| json["properties"].get(name)) else {
                continue;
            };
            let is_written = view.write.is_some_and(|write| requires(write, name));
            // A field with a default needs null, because leaving that field out gives the default
            // and not `None`.
            let keeps_null = is_written
                || is_map
                || self.settings.nullable_options
                || !field.read["default"].is_null();
            let mut child = self.expand(field, if keeps_null { Null::Keep } else { Null::Drop });
            child.stated_mut().skips_none = field.write.is_some() && !is_written && !is_map;
            if field.write.is_some()
                && !is_written
                && object.requires(name)
                && is_collection(&child)
            {
                let message =
                    "serde may leave this field out, but cannot read an object without it";
                child.report(unreadable(message, "add `#[serde(default)]`"));
            }
            object.properties.insert(name.clone(), child);
        }
        self.written_only(view, &mut object);
        let is_written = |name: &str| view.write.is_some_and(|write| requires(write, name));
        self.settings.gates.close_fields(&mut object, is_written);
        hints::apply_to_owner(&mut object);
        self.values(view, &mut object);
        schema.tighten(object);
    }

    /// Declares the fields that serde writes but does not read under that name, so that the server
    /// does not prune them.
    fn written_only(&mut self, view: View<'s>, object: &mut Draft) {
        let Some(write) = view.write else { return };
        let is_unwritten = |(name, json): &(&String, &Value)| {
            write["properties"].get(name).is_none() && json["writeOnly"] != true
        };
        let mut unwritten: Vec<_> = fields(view.read)
            .filter(is_unwritten)
            .map(|(name, _)| name)
            .collect();
        for (name, json) in
            fields(write).filter(|(name, _)| view.read["properties"].get(name).is_none())
        {
            let null = if requires(write, name) {
                Null::Keep
            } else {
                Null::Drop
            };
            let mut child = Draft {
                default: None,
                ..self.expand(View::alone(json), null)
            };
            let is_alike = |other: &&String| {
                object
                    .properties
                    .get(*other)
                    .is_some_and(|other| other.ty == child.ty)
            };
            let twin = (unwritten
                .iter()
                .position(|other| letters(other).eq(letters(name))))
            .or_else(|| unwritten.iter().position(is_alike));
            if json["readOnly"] != true
                && let Some(read_as) = twin.map(|index| unwritten.remove(index))
            {
                let message =
                    format!("serde writes this field as `{name}` but reads it as `{read_as}`");
                let help = format!(
                    "make sure that it has `#[serde(alias = \"{name}\")]`, and allow this warning"
                );
                child.report(unreadable(&message, &help));
                take_either_name(object, name, read_as);
            }
            object.properties.insert(name.clone(), child);
        }
    }

    fn values(&mut self, view: View<'s>, object: &mut Draft) {
        let others = OTHERS.iter().find_map(|keyword| view.get(keyword));
        let mut patterns: Vec<_> = view.read["patternProperties"]
            .as_object()
            .into_iter()
            .flatten()
            .map(|(pattern, _)| pattern.as_str())
            .collect();
        patterns.sort_unstable();
        let is_closed = others.is_some_and(|others| others.read == false);
        let values = match (others, patterns.first()) {
            (Some(others), _) if !is_closed => Some(others),
            (_, Some(first)) => {
                if self.settings.adds(Addition::ImpliedRules) {
                    object.note(key_rule(&patterns, object));
                }
                if patterns
                    .iter()
                    .any(|pattern| integer_keys(pattern).is_some())
                {
                    object.warn_loose(
                        "a key may be too large for its integer type, which schemars does not tell",
                        "bound the keys with a rule such as `#[crd(rule(\"self.all(k, int(k) <= 65535)\"))]`, and allow this warning",
                    );
                }
                view.step(|json| json["patternProperties"].get(first))
            }
            (_, None) => None,
        };
        match values.map(|values| self.expand(values, Null::Keep)) {
            Some(values) => {
                object.additional_properties = Some(Additional::Schema(Box::new(values)))
            }
            None if is_closed => object.note(Note::Closed),
            None => {}
        }
    }
}

/// The fields by name. They are sorted here, since any crate in the build can make serde_json keep
/// the order of insertion.
fn fields(json: &Value) -> impl Iterator<Item = (&String, &Value)> {
    let mut fields: Vec<_> = json["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .collect();
    fields.sort_unstable_by_key(|(name, _)| *name);
    fields.into_iter()
}

fn requires(json: &Value, name: &str) -> bool {
    list(json, "required")
        .iter()
        .any(|required| required == name)
}

/// Whether this is a map with enum keys. schemars shows such a map as a closed struct whose fields
/// are optional and all alike.
fn is_keyed_by_enum(json: &Value) -> bool {
    let mut fields = json["properties"]
        .as_object()
        .into_iter()
        .flat_map(|fields| fields.values());
    json["additionalProperties"] == false
        && json.get("required").is_none()
        && fields
            .next()
            .is_some_and(|first| fields.all(|field| field == first))
}

fn is_collection(schema: &Draft) -> bool {
    (schema.items.is_some() || schema.values().is_some())
        && schema.min_items.or(schema.min_properties).is_none()
}

fn unreadable(message: &str, help: &str) -> Finding {
    Finding::new(LintRule::UnreadableOutput, Path::root(), message).with_help(help)
}

/// The letters of a name, without the case and the separators that `rename_all` changes.
fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
}

/// Lets an object have a field under either name but not under both, as serde does.
fn take_either_name(object: &mut Draft, written_as: &str, read_as: &str) {
    if let Some(field) = object.properties.get_mut(read_as) {
        field.default = None;
    }
    if object.requires(read_as) {
        object.required.retain(|name| name != read_as);
        object.require_one(vec![requiring(&[written_as]), requiring(&[read_as])]);
    } else {
        object.forbid(requiring(&[written_as, read_as]));
    }
}

/// schemars' patterns for integer keys allow leading zeros, which serde_json refuses.
fn integer_keys(pattern: &str) -> Option<&'static str> {
    match pattern {
        r"^\d+$" => Some("^(0|[1-9][0-9]*)$"),
        r"^-?\d+$" => Some("^(0|-?[1-9][0-9]*)$"),
        _ => None,
    }
}

fn key_rule(patterns: &[&str], object: &Draft) -> Note {
    let matches = patterns.iter().map(|&pattern| {
        format!(
            "k.matches({})",
            cel_text::quote(integer_keys(pattern).unwrap_or(pattern))
        )
    });
    let named = object
        .properties
        .keys()
        .map(|name| format!("k == {}", cel_text::quote(name)));
    let message = if patterns
        .iter()
        .all(|pattern| integer_keys(pattern).is_some())
    {
        "keys must be integers".to_owned()
    } else {
        format!("keys must match {}", patterns.join(" or ").escape_debug())
    };
    Note::Implied(ImpliedRule {
        rule: format!(
            "self.all(k, {})",
            matches.chain(named).collect::<Vec<_>>().join(" || ")
        ),
        message,
        otherwise: "the map's keys are not checked",
    })
}
