//! Inputs that would make a careless search take quadratic or exponential time.

use serde_json::{Map, Value, json};

use crate::inputs::{Inputs, crd};
use crate::measure::{Job, tenfold};

/// The schema of `spec` for a size, and for 0 on the old side or 1 on the new.
type Shape = fn(usize, usize) -> Value;

const SHAPES: [(&str, usize, Shape); 13] = [
    ("required fields that each change", 1000, |size, step| {
        required(record(
            size,
            |_| json!({"type": "integer", "maximum": 9 - step}),
        ))
    }),
    ("fields that become required", 1000, |size, step| {
        let fields = record(size, |_| json!({"type": "integer"}));
        if step == 0 { fields } else { required(fields) }
    }),
    ("fields that gain a default", 1000, |size, step| {
        record(
            size,
            |_| json!({"type": "integer", "maximum": 9 - step, "default": (step == 1).then_some(1)}),
        )
    }),
    ("patterns with a Unicode class", 100, |size, step| {
        let pattern = |index| format!(r"^[\p{{L}}\p{{N}}_-]{{1,{}}}(x{index})?$", 253 - step);
        required(record(
            size,
            |index| json!({"type": "string", "pattern": pattern(index)}),
        ))
    }),
    ("patterns with a million states", 3, |size, step| {
        let pattern = |index| format!("^(a|b)*a(a|b){{{}}}(x{index})?$", 20 + step);
        record(
            size,
            |index| json!({"type": "string", "pattern": pattern(index)}),
        )
    }),
    ("levels of `anyOf`", 12, |size, step| {
        let wrap = |inner, level| json!({"anyOf": [inner, {"minimum": 1000 + level, "maximum": 1000 + level}]});
        let mut schema = (0..size).fold(json!({"maximum": 9 - step}), wrap);
        schema["type"] = json!("integer");
        schema
    }),
    ("changed rules on one node", 200, |size, step| {
        let rule = |index| json!({"rule": format!("self != {}", 1000 + 2 * index + step)});
        json!({"type": "integer", "x-kubernetes-validations": (0..size).map(rule).collect::<Value>()})
    }),
    ("new defaults, each beside a rule", 1000, |size, step| {
        let mut schema = record(
            size * (1 + step),
            |_| json!({"type": "integer", "default": 1}),
        );
        let rule = |index| json!({"rule": format!("self.field{index} > 0")});
        schema["x-kubernetes-validations"] = (0..size).map(rule).collect();
        schema
    }),
    ("new defaults, each beside a branch", 1000, |size, step| {
        let mut schema = record(
            size * (1 + step),
            |_| json!({"type": "integer", "default": 1}),
        );
        let branch = |index| json!({"required": [format!("field{index}")]});
        schema["anyOf"] = (0..size).map(branch).collect();
        schema
    }),
    (
        "new defaults in a map with named keys",
        1000,
        |size, step| {
            let values = record(
                size * (1 + step),
                |_| json!({"type": "integer", "default": 1}),
            );
            let rule = |index| json!({"rule": format!("!has(self.key{index}) || self.key{index}.field0 > 0")});
            let rules: Value = (0..size).map(rule).collect();
            json!({"type": "object", "additionalProperties": values, "x-kubernetes-validations": rules})
        },
    ),
    ("values of an enum", 5000, |size, step| {
        let cases: Value = (0..size - step)
            .map(|index| format!("Zone/City-{index}"))
            .collect();
        json!({"type": "string", "enum": cases})
    }),
    ("levels of lists with `minItems: 2`", 5, |size, step| {
        let wrap = |inner, _| json!({"type": "array", "items": inner, "minItems": 2});
        (0..size).fold(json!({"type": "integer", "maximum": 9 - step}), wrap)
    }),
    ("lists that gain `maxItems: 10000`", 20, |size, step| {
        let item = required(record(1, |_| json!({"type": "string"})));
        record(
            size,
            |_| json!({"type": "array", "items": item, "maxItems": (step == 1).then_some(10_000)}),
        )
    }),
];

fn record(size: usize, field: impl Fn(usize) -> Value) -> Value {
    let fields: Value = (0..size)
        .map(|index| (format!("field{index}"), field(index)))
        .collect();
    json!({"type": "object", "properties": fields})
}

fn required(mut record: Value) -> Value {
    record["required"] = record["properties"]
        .as_object()
        .into_iter()
        .flat_map(Map::keys)
        .cloned()
        .collect();
    record
}

fn object(namespace: usize, spec: Value) -> Value {
    let metadata = json!({"name": "a", "namespace": format!("tenant-{namespace}")});
    json!({"apiVersion": "example.com/v1", "kind": "K0", "metadata": metadata, "spec": spec})
}

pub(crate) fn compare(inputs: &Inputs) {
    for (name, size, shape) in SHAPES {
        tenfold(&format!("`diff`, {name}"), size, &|size| {
            let [old, new] = [0, 1].map(|step| inputs.write([crd(0, &shape(size, step))]));
            Job::crdgen(&["diff", &old, &new]).exits(1)
        });
    }
    let integers = |size| inputs.write([crd(0, &record(size, |_| json!({"type": "integer"})))]);
    tenfold("`validate --old`, objects of one name", 1000, &|size| {
        let objects = inputs.write((0..size).map(|index| object(index, json!({"field0": 1}))));
        Job::crdgen(&[
            "validate",
            &objects,
            "--old",
            &objects,
            "--crds",
            &integers(1),
        ])
    });
    tenfold(
        "`validate`, unknown fields in a wide object",
        1000,
        &|size| {
            let spec = (0..size)
                .map(|index| (format!("other{index}"), 1))
                .collect();
            let objects = inputs.write([object(0, spec)]);
            Job::crdgen(&["validate", &objects, "--crds", &integers(size)]).exits(1)
        },
    );
}
