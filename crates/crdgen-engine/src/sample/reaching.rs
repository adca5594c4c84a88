//! Values of one schema node that have a given field, whether or not the node accepts them.

use serde_json::{Value, json};

use super::build::Builder;
use super::{Allowance, Hints, child};
use crate::Targets;
use crate::model::{Schema, Step};

/// Searches for a value of `schema` whose `cost` is zero. The search starts from a plain value
/// that has the field at `path`, and gives up after `steps`.
pub(crate) fn search_from_field(
    schema: &Schema,
    path: &[Step],
    steps: usize,
    targets: Targets,
    cost: &dyn Fn(&Value) -> usize,
) -> Option<Value> {
    let mut builder = Builder::new(targets);
    builder.allowance = Allowance::of(steps);
    let start = reaching(&builder, schema, path);
    builder
        .search(schema, "", start, &|| Hints::of(schema), cost)
        .ok()
}

fn reaching<'s>(builder: &Builder<'s>, schema: &'s Schema, path: &[Step]) -> Value {
    let Some((step, below)) = path.split_first() else {
        return builder.value(schema, "");
    };
    let part = reaching(builder, child(schema, step), below);
    let key = match step {
        Step::Field(name) => name.as_str(),
        Step::Values => "key",
        _ => return json!([part]),
    };
    let mut object = builder.object(schema, 0);
    object[key] = part;
    object
}
