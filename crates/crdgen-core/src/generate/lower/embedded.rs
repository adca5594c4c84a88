//! Markers that edit a type from the field that embeds it.

use crdgen_engine::model::{Finding, LintRule, Path, Type};

use super::draft::{Draft, Edit, Note};
use super::misplaced;
use crate::generate::stated::HasStated;
use crate::marker::{FieldEdit, Hint};

/// `KeepFields`, `DropFields` and `OptionalFields`.
pub(super) fn edit_fields(edit: FieldEdit, names: &[String], schema: &mut Draft) {
    let marker = edit.key();
    if !schema.is(Type::Object) || schema.values().is_some() {
        return misplaced::report(schema, marker, "a struct");
    }
    for name in names {
        if !schema.properties.contains_key(name) && !schema.stated().left_out.contains(name) {
            misplaced::unknown_field(schema, name, |schema| schema);
        }
    }
    let is_affected = |name: &&String| names.contains(name) != (edit == FieldEdit::Keep);
    let cause = format!("`{marker}`");
    for name in Vec::from_iter(schema.properties.keys().filter(is_affected).cloned()) {
        match edit {
            FieldEdit::Optional => make_optional(schema, &name, &cause),
            FieldEdit::Keep | FieldEdit::Drop => {
                leave_out(schema, &name, &cause, schema.requires(&name))
            }
        }
    }
    schema.note(Note::Hint(Hint::Fields(edit, names.to_vec())));
}

/// `PodOverride`.
pub(super) fn make_pod_override(schema: &mut Draft) {
    let mut has_pod = false;
    schema.walk_mut(&mut |node| {
        if node.origin.type_name.as_deref() == Some("io.k8s.api.core.v1.PodSpec") {
            has_pod = true;
            edit_fields(FieldEdit::Optional, &["containers".to_owned()], node);
        }
    });
    if !has_pod {
        misplaced::report(
            schema,
            "pod_override",
            "a `PodSpec` or a type that holds one",
        );
    }
}

/// Takes a field out of the schema. `cause` names the gate or the marker that does.
pub(super) fn leave_out(owner: &mut Draft, name: &str, cause: &str, is_written: bool) {
    if is_written && !is_needed(owner, name) {
        let message = format!(
            "serde always writes `{name}`, and {cause} leaves it out of the schema, so server-side apply refuses the object"
        );
        let finding = Finding::new(LintRule::LostValue, Path::root(), message);
        owner.report(
            finding.with_help("add `#[serde(skip_serializing_if = \"..\")]` to that field"),
        );
    }
    make_optional(owner, name, cause);
    owner.properties.remove(name);
    owner.stated_mut().left_out.insert(name.to_owned());
}

fn make_optional(owner: &mut Draft, name: &str, cause: &str) {
    if is_needed(owner, name) {
        owner.fail(
            LintRule::NeededField,
            format!("{cause} lets objects go without `{name}`, and serde cannot read those"),
            "make the field an `Option`, or give it `#[serde(default)]`; if the type is not yours, keep the field",
        );
    }
    owner.required.retain(|required| required != name);
}

/// Whether serde fails without the field. k8s-openapi fills in any missing field with a default,
/// except a time, which has none.
fn is_needed(owner: &Draft, name: &str) -> bool {
    let Some(field) = owner.properties.get(name) else {
        return false;
    };
    let is_time = matches!(field.origin.rust_name(), Some("Time" | "MicroTime"));
    owner.requires(name)
        && !field.stated().is_required
        && (is_time || !owner.origin.is_kubernetes())
}

/// `Schemaless`, on a node whose type is written out already.
pub(super) fn forget_structure(schema: &mut Draft) {
    *schema = Draft {
        description: schema.description.take(),
        default: schema.default.take(),
        preserve_unknown_fields: true,
        ..Draft::default()
    };
}
