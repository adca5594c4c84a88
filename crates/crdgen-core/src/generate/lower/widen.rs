//! The narrowest structure that holds every one of several schemas.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use crdgen_engine::model::{Additional, Keyword, Type};

use super::draft::{Draft, Edit, Note, types_of};
use super::tighten::extend_new;
use crate::generate::stated::HasStated;

pub(super) static ANY: LazyLock<Draft> = LazyLock::new(Draft::default);

pub(super) fn widen(all: &[&Draft]) -> Draft {
    let variants: Vec<_> = all
        .iter()
        .copied()
        .filter(|schema| !schema.has(&Note::Unit))
        .collect();
    let mut wide = match variants.as_slice() {
        [] => all.first().map(|&unit| unit.clone()).unwrap_or_default(),
        [first, rest @ ..] if rest.iter().all(|other| first == other) => (*first).clone(),
        _ if variants.iter().any(|schema| schema.is_any()) => Draft::default(),
        _ => differing(&variants),
    };
    wide.nullable = all.iter().any(|schema| schema.nullable);
    wide.default = common(all, |schema| schema.default.clone());
    wide.description = joined_descriptions(all);
    for schema in all {
        extend_new(&mut wide.origin.variants, schema.origin.variants.clone());
        extend_new(&mut wide.origin.allowed, schema.origin.allowed.clone());
        wide.stated_mut().extend(schema.stated());
        let is_kept =
            |note: &&Note| matches!(note, Note::Finding(_) | Note::Hint(_) | Note::DroppedRule);
        extend_new(
            &mut wide.notes,
            schema.notes.iter().filter(is_kept).cloned(),
        );
    }
    wide
}

fn differing(variants: &[&Draft]) -> Draft {
    let mut wide = typed(variants);
    // A keyword applies only to values of its own type, so the keywords of all types can share one
    // node.
    let taking = |ty| {
        variants
            .iter()
            .copied()
            .filter(|schema| takes(schema, ty))
            .collect::<Vec<_>>()
    };
    let (strings, lists, objects) = (
        taking(Type::String),
        taking(Type::Array),
        taking(Type::Object),
    );
    let mut numbers = taking(Type::Integer);
    numbers.extend(taking(Type::Number));

    wide.minimum = loosest(&numbers, |s| s.minimum, f64::min);
    wide.maximum = loosest(&numbers, |s| s.maximum, f64::max);
    wide.multiple_of = common(&numbers, |s| s.multiple_of);
    wide.min_length = loosest(&strings, |s| s.min_length, i64::min);
    wide.max_length = loosest(&strings, |s| s.max_length, i64::max);
    wide.pattern = common(&strings, |s| s.pattern.clone());
    wide.min_items = loosest(&lists, |s| s.min_items, i64::min);
    wide.max_items = loosest(&lists, |s| s.max_items, i64::max);
    wide.min_properties = loosest(&objects, |s| s.min_properties, i64::min);
    wide.max_properties = loosest(&objects, |s| s.max_properties, i64::max);
    if !lists.is_empty() {
        let items: Vec<_> = lists
            .iter()
            .map(|list| list.items.as_deref().unwrap_or(&ANY))
            .collect();
        wide.items = Some(Box::new(widen(&items)));
    }
    members(&objects, &mut wide);
    if variants.iter().all(|schema| !schema.enum_values.is_empty()) {
        extend_new(
            &mut wide.enum_values,
            variants
                .iter()
                .flat_map(|schema| schema.enum_values.clone()),
        );
    }
    if wide.ty.is_some() {
        let is_int =
            wide.is(Type::Integer) && variants.iter().all(|schema| schema.format.is_some());
        wide.format = common(variants, |s| s.format.clone()).or(is_int.then(|| "int64".to_owned()));
        wide.map_type = common(variants, |s| s.map_type);
        wide.embedded_resource = variants.iter().all(|schema| schema.embedded_resource);
        if let Some(topology) = common(variants, |s| Some((s.list_type, s.list_map_keys.clone()))) {
            (wide.list_type, wide.list_map_keys) = topology;
        }
    }
    let everywhere = |rule: &&_| variants.iter().all(|schema| schema.rules.contains(rule));
    wide.rules = variants
        .iter()
        .take(1)
        .flat_map(|first| &first.rules)
        .filter(everywhere)
        .cloned()
        .collect();
    wide.origin.type_name = common(variants, |s| s.origin.type_name.clone());
    wide.origin.type_doc = common(variants, |s| s.origin.type_doc.clone());
    wide
}

fn typed(variants: &[&Draft]) -> Draft {
    let all = |types: [Type; 2]| {
        let is_among = |schema: &&Draft| schema.ty.is_some_and(|ty| types.contains(&ty));
        variants
            .iter()
            .all(|schema| is_among(schema) || schema.int_or_string && types[1] == Type::String)
    };
    match common(variants, |schema| schema.ty) {
        Some(ty) => Draft::of(ty),
        None if all([Type::Integer, Type::Number]) => Draft::of(Type::Number),
        None if all([Type::Integer, Type::String]) => Draft {
            int_or_string: true,
            ..Draft::default()
        },
        None => {
            let mut mixed = Draft {
                preserve_unknown_fields: true,
                ..Draft::default()
            };
            mixed.note(Note::Mixed);
            let types = Vec::from_iter(variants.iter().map(|schema| types_of(schema)));
            if types.iter().all(|types| !types.is_empty()) {
                let present = Type::ALL.iter().filter(|ty| types.concat().contains(ty));
                present.for_each(|&ty| mixed.note(Note::MixedWith(ty)));
            }
            mixed
        }
    }
}

/// Whether the schema accepts some value of this type. A schema of mixed types has no `type`, so
/// its other keywords decide.
fn takes(schema: &Draft, ty: Type) -> bool {
    match (schema.ty, ty) {
        (Some(own), _) => own == ty,
        _ if schema.int_or_string => matches!(ty, Type::Integer | Type::String),
        (None, Type::Array) => schema.items.is_some(),
        (None, Type::Object) => !schema.properties.is_empty() || schema.values().is_some(),
        (None, _) => true,
    }
}

fn members(objects: &[&Draft], wide: &mut Draft) {
    let names: BTreeSet<_> = objects
        .iter()
        .flat_map(|object| object.properties.keys())
        .collect();
    for name in names {
        let uses: Vec<_> = objects
            .iter()
            .filter_map(|object| object.member(name).or(keeps_anything(object)))
            .collect();
        let mut field = widen(&uses);
        // The server would put one variant's default into the others.
        if !objects
            .iter()
            .all(|object| object.properties.contains_key(name))
        {
            field.default = None;
        }
        wide.properties.insert(name.clone(), field);
        if objects.iter().all(|object| object.requires(name)) {
            wide.required.push(name.clone());
        }
    }
    let values: Vec<_> = objects
        .iter()
        .filter_map(|object| object.values().or(keeps_anything(object)))
        .collect();
    if !values.is_empty() {
        wide.additional_properties = Some(Additional::Schema(Box::new(widen(&values))));
    }
}

fn keeps_anything(object: &Draft) -> Option<&'static Draft> {
    (object.preserve_unknown_fields && object.is(Type::Object)).then_some(&ANY)
}

/// A field that variants share may mean something else in each variant, so all descriptions are
/// kept.
fn joined_descriptions(all: &[&Draft]) -> Option<String> {
    let mut texts = Vec::new();
    extend_new(
        &mut texts,
        all.iter()
            .filter_map(|schema| schema.description.as_deref()),
    );
    (!texts.is_empty()).then(|| texts.join("\n\n"))
}

fn common<T: PartialEq>(all: &[&Draft], get: impl Fn(&Draft) -> Option<T>) -> Option<T> {
    let first = get(all.first()?)?;
    all.iter()
        .all(|schema| get(schema).as_ref() == Some(&first))
        .then_some(first)
}

fn loosest<T>(all: &[&Draft], get: fn(&Draft) -> Option<T>, pick: fn(T, T) -> T) -> Option<T> {
    let bounds: Option<Vec<_>> = all.iter().map(|schema| get(schema)).collect();
    bounds?.into_iter().reduce(pick)
}
