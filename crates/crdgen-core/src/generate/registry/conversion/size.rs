//! Whether the values that a conversion keeps always fit into an annotation.

use crdgen_engine::model::{Crd, Finding, LintRule, Path, Schema, Step, Type};

use crate::convert::link::ANNOTATION_LIMIT;

/// An allowance for the JSON that says where a kept value belongs, for each step of its path.
const BYTES_PER_STEP: usize = 64;
/// JSON may write a character as `\u001f`.
const BYTES_PER_CHARACTER: usize = 6;
/// Enough for a number, a boolean, a time, or the key of a map.
const BYTES_PER_SCALAR: usize = 64;

/// `kept` holds the fields whose values may be kept, each with its version.
pub(super) fn check(crd: &Crd, kept: &[(String, Path)]) -> Option<Finding> {
    let sized = kept.iter().filter_map(|(version, path)| {
        let root = crd.version(version)?.schema.as_ref()?;
        let once = most_bytes(root.at(path)?).saturating_add(BYTES_PER_STEP * path.steps().len());
        let repeats = root
            .along(path)
            .zip(path.steps())
            .map(|(parent, step)| match step {
                Step::Items => at_most(parent.max_items),
                Step::Values => at_most(parent.max_properties),
                _ => 1,
            });
        Some((repeats.fold(once, usize::saturating_mul), version, path))
    });
    let sized = Vec::from_iter(sized);
    let total = sized.iter().map(|one| one.0).fold(0, usize::saturating_add);
    let &(_, version, path) = sized.iter().max_by_key(|one| one.0)?;
    if total <= ANNOTATION_LIMIT {
        return None;
    }
    let large = sized
        .iter()
        .filter(|one| one.0 > ANNOTATION_LIMIT / sized.len());
    let large = Vec::from_iter(large.map(|(_, version, path)| format!("`{path}` of {version}")));
    let message = format!(
        "the values that other versions cannot hold may pass the 256 KiB that annotations can take, and such an object cannot be converted: {}",
        large.join(", ")
    );
    let help = "bound the strings, lists and maps in these fields, or allow this warning if their values stay small";
    Some(Finding {
        version: Some(version.clone()),
        ..Finding::new(LintRule::LargeKeptValues, path.clone(), message).with_help(help)
    })
}

fn at_most(bound: Option<i64>) -> usize {
    bound
        .and_then(|bound| bound.try_into().ok())
        .unwrap_or(usize::MAX)
}

/// The longest JSON that a value may have. `usize::MAX` stands for no limit.
fn most_bytes(schema: &Schema) -> usize {
    let each = |part: &Schema, count| {
        (most_bytes(part).saturating_add(BYTES_PER_SCALAR)).saturating_mul(count)
    };
    let cases = schema.allowed_values().iter();
    if let Some(longest) = cases.map(|case| case.to_string().len()).max() {
        return longest;
    }
    match (schema.ty, &schema.items, schema.values()) {
        _ if schema.preserve_unknown_fields => usize::MAX,
        (_, Some(items), _) => each(items, at_most(schema.max_items)),
        (_, _, Some(values)) => each(values, at_most(schema.max_properties)),
        (Some(Type::Object), ..) => (schema.properties.values())
            .map(|field| each(field, 1))
            .fold(2, usize::saturating_add),
        (Some(Type::Integer | Type::Number | Type::Boolean), ..) => BYTES_PER_SCALAR,
        _ if matches!(
            schema.format.as_deref(),
            Some("date" | "date-time" | "uuid")
        ) =>
        {
            BYTES_PER_SCALAR
        }
        _ => at_most(schema.max_length).saturating_mul(BYTES_PER_CHARACTER),
    }
}
