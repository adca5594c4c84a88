//! `oneOf`, `anyOf` and `allOf` as schemars writes them: for enums, options and flattened fields.

use crdgen_engine::model::{Junctor, Keyword, LintRule, Type};
use serde_json::Value;

use super::draft::{Draft, Edit, Note, Null, unit};
use super::expand::Expander;
use super::source::{View, list};
use super::tighten::Tighten;
use super::{keywords, union};
use crate::generate::checks::requiring;

impl<'s> Expander<'s> {
    pub(super) fn branches(&mut self, view: View<'s>, null: Null, schema: &mut Draft) {
        let is_object = schema.is(Type::Object);
        self.branches_in(view, null, is_object, schema);
        // For a flattened enum of unit variants, schemars writes only an `enum` of their names.
        if is_object
            && list(view.read, "enum")
                .first()
                .is_some_and(Value::is_string)
        {
            let names = Draft {
                enum_values: list(view.read, "enum").to_vec(),
                ..Draft::of(Type::String)
            };
            schema.tighten(union::one_of(as_fields(names)));
        }
    }

    /// Adds the branches in `view` to `schema`. If the enum is flattened, its variants' fields
    /// become fields of `schema`.
    fn branches_in(&mut self, view: View<'s>, null: Null, is_flattened: bool, schema: &mut Draft) {
        for &junctor in Junctor::ALL {
            let branches = views(view, junctor.as_str());
            let is_typed = |branch: &View| gives_structure(branch.read, schema.ty.is_none());
            if !branches.iter().any(is_typed) {
                let verbatim = branches
                    .iter()
                    .map(|branch| keywords::verbatim(branch.read, schema))
                    .collect();
                match junctor {
                    Junctor::AllOf => schema.all_of.extend::<Vec<_>>(verbatim),
                    Junctor::AnyOf => schema.require_any(verbatim),
                    Junctor::OneOf => schema.require_one(verbatim),
                }
                continue;
            }
            let is_kept = |branch: &&View| null == Null::Keep || branch.read["type"] != "null";
            let mut variants = Vec::new();
            for &branch in branches.iter().filter(is_kept) {
                variants.extend(self.variants(branch, is_flattened, schema));
            }
            if variants.is_empty() && schema.has(&Note::HiddenVariant) {
                let help = "put the gate on the field that holds the enum";
                schema.fail(LintRule::MisplacedMarker, "gates hide every variant", help);
            }
            match junctor {
                Junctor::AllOf => variants.into_iter().for_each(|part| schema.tighten(part)),
                Junctor::AnyOf => schema.tighten(union::any_of(variants)),
                Junctor::OneOf => schema.tighten(union::one_of(variants)),
            }
        }
    }

    fn variants(&mut self, branch: View<'s>, is_flattened: bool, owner: &mut Draft) -> Vec<Draft> {
        let is_group = ["oneOf", "anyOf"]
            .iter()
            .any(|keyword| branch.read.get(keyword).is_some());
        if is_flattened && is_group && branch.read.get("type").is_none() {
            let mut group = Draft::of(Type::Object);
            self.branches_in(branch, Null::Keep, true, &mut group);
            return vec![group];
        }
        let mut variant = self.expand(branch, Null::Keep);
        if !self.settings.gates.keeps_variant(&mut variant, owner) {
            Vec::new()
        } else if is_flattened {
            as_fields(variant)
        } else {
            vec![variant]
        }
    }
}

/// What a variant adds to the struct that it is flattened into: `A` becomes `{"A": null}`.
fn as_fields(mut variant: Draft) -> Vec<Draft> {
    if variant.has(&Note::Unit) {
        return vec![Draft::of(Type::Object)];
    }
    if !variant.is(Type::String) || variant.enum_values.is_empty() {
        variant.ty = variant.ty.or(Some(Type::Object));
        return vec![variant];
    }
    let field = |name: &str| Draft {
        ty: Some(Type::Object),
        properties: [(name.to_owned(), unit())].into(),
        description: variant.description.clone(),
        ..requiring(&[name])
    };
    variant
        .enum_values
        .iter()
        .filter_map(Value::as_str)
        .map(field)
        .collect()
}

/// Whether a branch describes a variant. A branch without a type only validates, as in a
/// hand-written `oneOf` of `required` lists.
fn gives_structure(json: &Value, in_untyped: bool) -> bool {
    let has = |keyword| json.get(keyword).is_some();
    let mut nested = Junctor::ALL
        .iter()
        .flat_map(|junctor| list(json, junctor.as_str()));
    has("type")
        || has("$ref")
        || in_untyped && (has("const") || has("enum") || *json == true)
        || nested.any(|branch| gives_structure(branch, in_untyped))
}

/// Pairs each variant that serde reads with the form in which serde writes it. The variants that
/// serde only writes come last.
fn views<'s>(view: View<'s>, keyword: &str) -> Vec<View<'s>> {
    let read = list(view.read, keyword);
    let written = view.write.map_or(&[][..], |write| list(write, keyword));
    let mut unmatched: Vec<_> = written.iter().collect();
    let mut views = Vec::new();
    for branch in read {
        let twin = if read.len() == written.len() {
            Some(0)
        } else {
            unmatched
                .iter()
                .position(|other| selector(other) == selector(branch))
        };
        views.push(View {
            read: branch,
            write: twin.map(|twin| unmatched.remove(twin)),
        });
    }
    if !read.is_empty() {
        views.extend(unmatched.into_iter().map(View::alone));
    }
    views
}

/// What identifies a variant, both in the schema for reading and in the schema for writing.
fn selector(json: &Value) -> impl PartialEq {
    let fields = json["properties"].as_object().into_iter().flatten();
    let mut names: Vec<_> = fields
        .map(|(name, field)| (name, &field["const"]))
        .collect();
    if names.iter().any(|(_, tag)| !tag.is_null()) {
        names.retain(|(_, tag)| !tag.is_null());
    }
    let type_name = json["$ref"]
        .as_str()
        .and_then(|pointer| pointer.rsplit('/').next());
    (&json["type"], &json["const"], type_name, names)
}
