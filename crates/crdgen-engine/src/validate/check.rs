//! The walk that holds a value to its schema's keywords.

use serde_json::{Map, Value};

use super::previous::Previous;
use super::trail::Trail;
use super::verdict::show;
use super::{Subject, lists, numbers, resource, types};
use crate::Target;
use crate::go::pattern;
use crate::model::{Additional, Finding, ListType, ObjectRule, Schema};

pub(super) struct Checker {
    pub subject: Subject,
    pub target: Target,
    /// Errors from keywords. In an update, the server excuses them in values that have not changed.
    pub findings: Vec<Finding>,
    /// The errors that an update has been excused.
    pub excused: Vec<Finding>,
    /// Errors for repeated items in sets and map lists.
    pub repeats: Vec<Finding>,
    /// Errors in embedded resources, which the server never excuses.
    pub resources: Vec<Finding>,
    pub saw_rules: bool,
    /// A map list has an item that is no object.
    pub saw_keyless_item: bool,
}

/// A keyword pair that bounds a count: its two rule ids, and what it counts.
struct Count(ObjectRule, ObjectRule, &'static str);

const CHARACTERS: Count = Count(ObjectRule::MinLength, ObjectRule::MaxLength, "character");
const ITEMS: Count = Count(ObjectRule::MinItems, ObjectRule::MaxItems, "item");
const FIELDS: Count = Count(
    ObjectRule::MinProperties,
    ObjectRule::MaxProperties,
    "field",
);

impl Checker {
    pub(super) fn new(subject: Subject, target: Target) -> Self {
        Self {
            subject,
            target,
            findings: Vec::new(),
            excused: Vec::new(),
            repeats: Vec::new(),
            resources: Vec::new(),
            saw_rules: false,
            saw_keyless_item: false,
        }
    }

    pub(super) fn check(
        &mut self,
        schema: &Schema,
        value: &Value,
        previous: Option<&Previous>,
        at: &Trail,
    ) {
        let before = self.findings.len();
        self.saw_rules |= !schema.rules.is_empty();
        (self.findings).extend(types::check_type(
            schema,
            value,
            self.subject,
            at,
            self.target,
        ));
        self.findings.extend(types::check_enum(schema, value, at));
        if !value.is_null() {
            self.junctors(schema, value, at);
        }
        match value {
            Value::Null | Value::Bool(_) => {}
            Value::Number(number) => {
                numbers::check(schema, number, at, &mut self.findings, self.target)
            }
            Value::String(text) => self.string(schema, text, at),
            Value::Array(items) => self.list(schema, items, previous, at),
            Value::Object(members) => {
                if schema.embedded_resource {
                    resource::check_embedded(value, at, &mut self.resources);
                }
                self.object(schema, members, previous, at);
            }
        }
        if self.findings.len() > before && previous.is_some_and(Previous::is_unchanged) {
            self.excused
                .extend(self.findings.drain(before..).filter(Finding::is_error));
        }
    }

    fn string(&mut self, schema: &Schema, text: &str, at: &Trail) {
        if schema.min_length.is_some() || schema.max_length.is_some() {
            let length = text.chars().count();
            self.count(CHARACTERS, length, schema.min_length, schema.max_length, at);
        }
        if let Some(source) = &schema.pattern {
            match pattern::is_match(source, text) {
                Ok(true) => {}
                Ok(false) => {
                    let message = format!("{} does not match `{source}`", show(&text.into()));
                    (self.findings).push(Finding::new(ObjectRule::Pattern, at.path(), message));
                }
                Err(error) => {
                    let message = format!("the pattern `{source}` was not checked: {error}");
                    (self.findings).push(Finding::new(
                        ObjectRule::NotEvaluated,
                        at.path(),
                        message,
                    ));
                }
            }
        }
        if let Some(format) = types::format_of(schema, self.subject, self.target)
            && !format.accepts(text)
        {
            let message = format!("{} is not in the format `{format}`", show(&text.into()));
            let help = format!("write it like `{}`", format.example());
            (self.findings)
                .push(Finding::new(ObjectRule::Format, at.path(), message).with_help(help));
        }
    }

    fn list(&mut self, schema: &Schema, items: &[Value], previous: Option<&Previous>, at: &Trail) {
        self.count(ITEMS, items.len(), schema.min_items, schema.max_items, at);
        if self.subject != Subject::Default {
            lists::check(schema, items, at, &mut self.repeats);
            self.saw_keyless_item |= schema.list_type == Some(ListType::Map)
                && items
                    .iter()
                    .any(|item| !item.is_object() && !item.is_null());
        }
        let Some(schema) = &schema.items else { return };
        for (index, item) in items.iter().enumerate() {
            let previous = previous.and_then(|list| list.item(index));
            self.check(schema, item, previous.as_ref(), &at.index(index));
        }
    }

    fn object(
        &mut self,
        schema: &Schema,
        members: &Map<String, Value>,
        previous: Option<&Previous>,
        at: &Trail,
    ) {
        let (min, max) = (schema.min_properties, schema.max_properties);
        self.count(FIELDS, members.len(), min, max, at);
        for name in schema.required.iter().filter(|n| !members.contains_key(*n)) {
            let message = format!("the required field `{name}` is missing");
            (self.findings).push(Finding::new(
                ObjectRule::Required,
                at.field(name).path(),
                message,
            ));
        }
        for (name, member) in members {
            if let Some(schema) = schema.member(name) {
                let previous = previous.and_then(|object| object.member(name));
                self.check(schema, member, previous.as_ref(), &at.field(name));
            } else if schema.additional_properties == Some(Additional::Allowed(false)) {
                let (path, message) = (at.field(name).path(), format!("`{name}` is not allowed"));
                (self.findings).push(Finding::new(
                    ObjectRule::AdditionalProperties,
                    path,
                    message,
                ));
            }
        }
    }

    fn count(&mut self, of: Count, count: usize, min: Option<i64>, max: Option<i64>, at: &Trail) {
        let Count(too_few, too_many, noun) = of;
        let count = count as i64;
        let (rule, relation, bound) = match (min, max) {
            (_, Some(max)) if count > max => (too_many, "at most", max),
            (Some(min), _) if count < min => (too_few, "at least", min),
            _ => return,
        };
        let plural = if count == 1 { "" } else { "s" };
        let message = format!("has {count} {noun}{plural}, but must have {relation} {bound}");
        self.findings.push(Finding::new(rule, at.path(), message));
    }
}
