//! Chooses the markers for the keywords of a schema node.

use crdgen_core::toolkit::snake_case;
use crdgen_engine::model::{Schema, Type};
use serde_json::{Map, Value};

use crate::syntax::literal;
use crate::syntax::marker::{Arguments, Marker, Method};

pub(super) type Keywords = Map<String, Value>;

pub(super) const RULES: &str = "x-kubernetes-validations";
pub(super) const MAP_TYPE: &str = "x-kubernetes-map-type";
pub(super) const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

/// The markers that add the `remaining` keywords to a node. A null value stands for a keyword to
/// remove.
pub(super) fn markers(schema: &Schema, remaining: Keywords) -> Vec<Marker> {
    let mut writer = MarkerWriter {
        left: remaining,
        markers: Vec::new(),
    };
    let is = |ty| schema.is(ty);
    if is(Type::String) || schema.int_or_string {
        writer.take("minLength", count);
        writer.take("maxLength", count);
        writer.take("pattern", text);
    }
    if is(Type::Integer) || is(Type::Number) {
        writer.range(schema);
    }
    if is(Type::String) || is(Type::Integer) || is(Type::Number) {
        writer.take("format", text);
    }
    if is(Type::Integer) && !schema.nullable {
        writer.take("enum", |values| {
            let small = |value: &Value| Some(i32::try_from(value.as_i64()?).ok()?.to_string());
            let values = values.as_array()?.iter().map(small);
            values.collect::<Option<_>>().map(Arguments::List)
        });
    }
    if is(Type::Array) {
        writer.take("minItems", count);
        writer.take("maxItems", count);
        writer.list_type(schema);
    }
    if is(Type::Object) {
        writer.take("minProperties", count);
        writer.take("maxProperties", count);
        writer.take(MAP_TYPE, variant);
        if schema.preserve_unknown_fields || !schema.properties.is_empty() {
            writer.take("x-kubernetes-embedded-resource", flag);
        }
    }
    writer.take("nullable", flag);
    writer.take("externalDocs", |docs| {
        let description = text_method("description", &docs["description"]);
        let url = literal::string(docs["url"].as_str()?);
        Some(Arguments::Built(url, Vec::from_iter(description)))
    });
    writer.rules();
    if !writer.left.is_empty() {
        writer.markers.push(verbatim(writer.left));
    }
    writer.markers
}

/// The marker that writes these keywords as they are.
pub(super) fn verbatim(keywords: Keywords) -> Marker {
    Marker::new("keywords", Arguments::One(literal::json(&keywords.into())))
}

struct MarkerWriter {
    /// The keywords that have no marker yet.
    left: Keywords,
    markers: Vec<Marker>,
}

impl MarkerWriter {
    /// Writes the keyword as the marker of the same name, if `arguments` gives some for its value.
    fn take(&mut self, keyword: &str, arguments: impl Fn(&Value) -> Option<Arguments>) {
        self.take_as(keyword, keyword, arguments);
    }

    fn take_as(
        &mut self,
        keyword: &str,
        name: &str,
        arguments: impl Fn(&Value) -> Option<Arguments>,
    ) {
        if let Some(arguments) = self.left.get(keyword).and_then(arguments) {
            self.left.remove(keyword);
            let key = snake_case(name.trim_start_matches("x-kubernetes-"));
            self.markers.push(Marker::new(&key, arguments));
        }
    }

    fn range(&mut self, schema: &Schema) {
        // crdgen drops a bound at the limit of 64 bits from an integer, so such a bound is left to
        // the `Keywords` marker.
        let mut bounds = schema.minimum.into_iter().chain(schema.maximum);
        if bounds.any(|bound| bound.abs() >= i64::MAX as f64) {
            return;
        }
        for (keyword, flag) in [
            ("minimum", "exclusiveMinimum"),
            ("maximum", "exclusiveMaximum"),
        ] {
            let is_exclusive = self.left.get(keyword).is_some_and(Value::is_number)
                && self.left.remove(flag).is_some();
            self.take_as(keyword, if is_exclusive { flag } else { keyword }, number);
        }
        self.take("multipleOf", number);
    }

    fn list_type(&mut self, schema: &Schema) {
        const LIST_TYPE: &str = "x-kubernetes-list-type";
        self.take_as(LIST_TYPE, "listMapKeys", |word| {
            let keys = schema.list_map_keys.iter().map(|key| literal::string(key));
            (word == "map").then(|| Arguments::List(keys.collect()))
        });
        self.take(LIST_TYPE, variant);
        if !schema.list_map_keys.is_empty() {
            self.left.remove("x-kubernetes-list-map-keys");
        }
    }

    fn rules(&mut self) {
        let Some(Value::Array(rules)) = self.left.get(RULES) else {
            return;
        };
        let is_repeat = |(at, rule)| rules[..at].contains(rule);
        let markers = rules.iter().map(rule).collect::<Option<Vec<_>>>();
        if let Some(markers) = markers
            && !rules.iter().enumerate().any(is_repeat)
        {
            self.markers.extend(markers);
            self.left.remove(RULES);
        }
    }
}

fn flag(value: &Value) -> Option<Arguments> {
    (value == true).then_some(Arguments::None)
}

fn text(value: &Value) -> Option<Arguments> {
    Some(Arguments::One(literal::string(value.as_str()?)))
}

fn number(value: &Value) -> Option<Arguments> {
    Some(Arguments::One(literal::number(value.as_number()?)))
}

fn count(value: &Value) -> Option<Arguments> {
    let count = u32::try_from(value.as_u64()?).ok()?;
    Some(Arguments::One(count.to_string()))
}

fn variant(value: &Value) -> Option<Arguments> {
    Some(Arguments::Variant(value.as_str()?.to_owned()))
}

fn text_method(name: &'static str, value: &Value) -> Option<Method> {
    Some(Method::Text(name, value.as_str()?.to_owned()))
}

/// The marker for a CEL rule. `None` if the rule has `optionalOldSelf: false`, which the marker
/// cannot express.
fn rule(rule: &Value) -> Option<Marker> {
    if rule["optionalOldSelf"] == false {
        return None;
    }
    let reason = (rule["reason"].as_str()).and_then(|reason| reason.strip_prefix("FieldValue"));
    let methods = [
        text_method("message", &rule["message"]),
        text_method("message_expression", &rule["messageExpression"]),
        text_method("field_path", &rule["fieldPath"]),
        reason.map(|reason| Method::Reason(reason.to_owned())),
        (rule["optionalOldSelf"] == true).then_some(Method::Flag("optional_old_self")),
    ];
    let expression = literal::string(rule["rule"].as_str()?);
    let methods = methods.into_iter().flatten().collect();
    Some(Marker::new("rule", Arguments::Built(expression, methods)))
}
