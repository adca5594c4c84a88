//! Writes the keywords of a schema node as schemars attributes and crdgen markers.

use crdgen_core::toolkit::snake_case;
use crdgen_engine::model::{Path, Schema, Type};
use serde_json::{Map, Value};

use crate::syntax::identifier::capitalised;
use crate::syntax::literal;

pub(super) type Keywords = Map<String, Value>;

pub(super) const RULES: &str = "x-kubernetes-validations";
pub(super) const MAP_TYPE: &str = "x-kubernetes-map-type";
pub(super) const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";

#[derive(Clone)]
pub(crate) enum Marker {
    /// An attribute of schemars itself, such as `length(min = 1)`.
    Schemars(String),
    /// An expression that starts with `marker::`. A long chain of calls has one call on each line.
    Transform(String),
}

/// The kind of item that the attributes go on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Position {
    /// On a field that is a string, a number or a list, where schemars' `length` and `range` work.
    PlainField,
    Elsewhere,
}

impl Marker {
    pub(super) fn named(name: &str) -> Self {
        Self::Transform(format!("marker::{name}"))
    }

    /// Wraps the marker in another marker. `open` is the start of the outer marker, such as
    /// `Items(`. A schemars attribute cannot be wrapped, so `self` must have been made for
    /// [`Position::Elsewhere`].
    pub(super) fn inside(self, open: &str) -> Self {
        Self::named(&format!("{open}{})", self.text()))
    }

    /// Wraps the marker in `At`, so that it can stand on a type and apply to one `field` of that type.
    pub(super) fn at(self, field: &str) -> Self {
        let path = Path::of([field]).to_string();
        self.inside(&format!("At({}, ", literal::string(&path[1..])))
    }

    pub(crate) fn text(&self) -> &str {
        match self {
            Self::Schemars(text) | Self::Transform(text) => text,
        }
    }
}

/// The markers that add the `remaining` keywords to a node. A null value stands for a keyword to
/// remove.
pub(super) fn markers(schema: &Schema, remaining: Keywords, position: Position) -> Vec<Marker> {
    let mut writer = MarkerWriter {
        left: remaining,
        markers: Vec::new(),
        position,
    };
    let is = |ty| schema.is(ty);
    if is(Type::String) || schema.int_or_string {
        writer.bounds("length", "Length");
        writer.take("pattern", |pattern| call("Pattern", pattern));
    }
    if is(Type::Integer) || is(Type::Number) {
        writer.range(schema);
    }
    if is(Type::String) || is(Type::Integer) || is(Type::Number) {
        writer.take("format", |format| call("Format", format));
    }
    if is(Type::Integer) && !schema.nullable {
        writer.take("enum", |values| {
            let small = |value: &Value| Some(i32::try_from(value.as_i64()?).ok()?.to_string());
            let values = values.as_array()?.iter().map(small);
            let values = values.collect::<Option<Vec<_>>>()?;
            Some(format!("Enum(&[{}])", values.join(", ")))
        });
    }
    if is(Type::Array) {
        writer.bounds("length", "Items");
        writer.list_type(schema);
    }
    if is(Type::Object) {
        writer.position = Position::Elsewhere;
        writer.bounds("", "Properties");
        writer.take(MAP_TYPE, |word| {
            Some(format!("MapType::{}", capitalised(word.as_str()?)))
        });
        if schema.preserve_unknown_fields || !schema.properties.is_empty() {
            writer.take("x-kubernetes-embedded-resource", |_| {
                Some("EmbeddedResource".to_owned())
            });
        }
    }
    writer.take("nullable", |flag| {
        (flag == true).then(|| "Nullable".to_owned())
    });
    writer.take("externalDocs", |docs| {
        let description = call(".description", &docs["description"]);
        Some(call("ExternalDocs::new", &docs["url"])? + &description.unwrap_or_default())
    });
    writer.rules();
    if !writer.left.is_empty() {
        let others = literal::json(&writer.left.clone().into());
        writer.push(&format!("Keywords({others})"));
    }
    writer.markers
}

struct MarkerWriter {
    /// The keywords that have no marker yet.
    left: Keywords,
    markers: Vec<Marker>,
    position: Position,
}

impl MarkerWriter {
    fn push(&mut self, marker: &str) {
        self.markers.push(Marker::named(marker));
    }

    fn take(&mut self, keyword: &str, marker: impl Fn(&Value) -> Option<String>) {
        if let Some(marker) = self.left.get(keyword).and_then(marker) {
            self.left.remove(keyword);
            self.push(&marker);
        }
    }

    /// Writes a pair of bounds. Their keywords are `min` and `max` followed by the `ending`, as in
    /// `minLength` and `maxLength`. `attribute` is schemars' name for the pair.
    fn bounds(&mut self, attribute: &str, ending: &str) {
        let mut arguments = Vec::new();
        for end in ["min", "max"] {
            let keyword = format!("{end}{ending}");
            let is_count = attribute != "range";
            let bound = self.left.get(&keyword).and_then(Value::as_number);
            let Some(bound) = bound.filter(|bound| {
                !is_count || bound.as_u64().is_some_and(|count| count <= i32::MAX as u64)
            }) else {
                continue;
            };
            let bound = literal::number(bound);
            self.left.remove(&keyword);
            if self.position == Position::PlainField {
                arguments.push(format!("{end} = {bound}"));
            } else {
                self.push(&format!("{}({bound})", capitalised(&keyword)));
            }
        }
        if !arguments.is_empty() {
            let attribute = format!("{attribute}({})", arguments.join(", "));
            self.markers.push(Marker::Schemars(attribute));
        }
    }

    fn range(&mut self, schema: &Schema) {
        // crdgen drops a bound at the limit of 64 bits from an integer, so such a bound is left to
        // the `Keywords` marker.
        let mut bounds = schema.minimum.into_iter().chain(schema.maximum);
        if bounds.any(|bound| bound.abs() >= i64::MAX as f64) {
            return;
        }
        for keyword in ["minimum", "maximum"] {
            let flag = format!("exclusive{}", capitalised(keyword));
            let has_bound = self.left.get(keyword).is_some_and(Value::is_number);
            if has_bound && self.left.remove(&flag).is_some() {
                self.take(keyword, |bound| call(&capitalised(&flag), bound));
            }
        }
        self.bounds("range", "imum");
        self.take("multipleOf", |step| call("MultipleOf", step));
    }

    fn list_type(&mut self, schema: &Schema) {
        let keys = literal::strings(&schema.list_map_keys);
        self.take("x-kubernetes-list-type", |word| match word.as_str()? {
            "map" => Some(format!("ListMapKeys({keys})")),
            word => Some(format!("ListType::{}", capitalised(word))),
        });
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

/// The marker for a CEL rule. `None` if the rule has `optionalOldSelf: false`, which `marker::Rule`
/// cannot express.
fn rule(rule: &Value) -> Option<Marker> {
    let mut calls = vec![call("Rule::new", &rule["rule"])?];
    for key in ["message", "messageExpression", "fieldPath"] {
        calls.extend(call(&format!(".{}", snake_case(key)), &rule[key]));
    }
    let reason = rule["reason"].as_str();
    let reason = reason.and_then(|reason| reason.strip_prefix("FieldValue"));
    calls.extend(reason.map(|reason| format!(".reason(marker::Reason::{reason})")));
    if let Some(flag) = rule["optionalOldSelf"].as_bool() {
        calls.push(flag.then_some(".optional_old_self()")?.to_owned());
    }
    let is_short = calls.concat().len() <= 64;
    let separator = if is_short { "" } else { "\n    " };
    Some(Marker::named(&calls.join(separator)))
}

fn call(function: &str, argument: &Value) -> Option<String> {
    let argument = match argument {
        Value::Number(number) => literal::number(number),
        other => literal::string(other.as_str()?),
    };
    Some(format!("{function}({argument})"))
}
