//! Tests of the whole way from an expression's text to its cost and its value.

mod checker;
mod depth;
mod estimate;
mod evaluation;
mod oracle;
mod parser;
mod versions;

use std::sync::LazyLock;

use serde_json::{Value, json};

use super::ast::{Element, Expr, Kind, Literal};
use super::check::CompileError;
use super::{Checked, Fault, Meter, Scope, Ty, Variables, View, compile, parse};
use crate::Target;
use crate::model::Schema;

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let schema = json!({"type": "object", "properties": {
        "name": {"type": "string", "maxLength": 100},
        "namespace": {"type": "string"},
        "text": {"type": "string"},
        "count": {"type": "integer"},
        "max-size": {"type": "integer"},
        "since": {"type": "string", "format": "date-time"},
        "ports": {"type": "array", "maxItems": 10, "items": {"type": "integer"}},
        "labels": {"type": "object", "additionalProperties": {"type": "string"}},
    }});
    Schema::decode(&schema).value
});

static OBJECT: LazyLock<Value> = LazyLock::new(|| {
    json!({
        "name": "web",
        "count": 3,
        "since": "2024-02-29T23:30:00.250-01:00",
        "ports": [80, 443],
        "labels": {"app": "shop"},
    })
});

fn check(rule: &str) -> Result<Checked<'static>, Box<CompileError>> {
    check_for(Target::default(), rule)
}

fn check_for(target: Target, rule: &str) -> Result<Checked<'static>, Box<CompileError>> {
    let mut root = None;
    SCHEMA.walk(|node| _ = root.get_or_insert_with(|| View::of(node)));
    let variables = Variables {
        view: root.unwrap().unwrap(),
        optional_old_self: false,
        target,
    };
    compile(rule, variables, &Ty::Bool)
}

fn evaluate(rule: &str) -> Result<bool, Fault> {
    evaluate_on(Target::default(), rule)
}

fn evaluate_on(target: Target, rule: &str) -> Result<bool, Fault> {
    let program = parse(rule).unwrap_or_else(|error| panic!("{rule:.200}: {error}"));
    let scope = Scope {
        schema: &SCHEMA,
        is_root: false,
        value: &OBJECT,
        old: None,
        optional_old: false,
        target,
    };
    scope.test(&program, &Meter::default())
}

/// The tree as text, with each operator written as a call.
fn outline(expr: &Expr) -> String {
    let mark = |element: &Element| if element.optional { "?" } else { "" };
    let join = |parts: Vec<String>| parts.join(", ");
    let entry =
        |key: &str, value: &Element| format!("{}{key}: {}", mark(value), outline(&value.value));
    match &expr.kind {
        Kind::Literal(Literal::Int(number)) => number.to_string(),
        Kind::Literal(Literal::String(text)) => format!("'{text}'"),
        Kind::Literal(other) => format!("{other:?}"),
        Kind::Ident(name) => name.clone(),
        Kind::Select {
            operand,
            field,
            test: false,
        } => format!("{}.{field}", outline(operand)),
        Kind::Select { operand, field, .. } => format!("has({}, {field})", outline(operand)),
        Kind::Call {
            function,
            target,
            args,
        } => {
            let target = target.as_deref().map(|target| outline(target) + "->");
            let args = join(args.iter().map(outline).collect());
            format!("{}{function}({args})", target.unwrap_or_default())
        }
        Kind::List(items) => {
            let items = items
                .iter()
                .map(|item| format!("{}{}", mark(item), outline(&item.value)));
            format!("[{}]", join(items.collect()))
        }
        Kind::Map(entries) => {
            let entries = entries
                .iter()
                .map(|(key, value)| entry(&outline(key), value));
            format!("{{{}}}", join(entries.collect()))
        }
        Kind::Message { name, fields } => {
            let fields = fields.iter().map(|(key, value)| entry(key, value));
            format!("{name}{{{}}}", join(fields.collect()))
        }
        Kind::Comprehension(each) => {
            format!(
                "for {} in {}: {}",
                each.variable,
                outline(&each.range),
                outline(&each.step)
            )
        }
    }
}
