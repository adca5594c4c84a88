//! The keys of `#[crd(..)]`. A key is the name of its marker in snake case.

/// What a key takes, and so how its marker is built.
#[derive(Clone, Copy)]
pub(crate) enum Shape {
    /// `nullable` gives `Nullable`.
    Flag,
    /// `minimum = 1` gives `Minimum(1)`.
    One(Value),
    /// `allow("a", "b")` gives `Allow("a")` and `Allow("b")`.
    Each(Value),
    /// `enum(80, 443)` gives `Enum(&[80, 443])`.
    Slice(Value),
    /// `exactly_one_of(a, b)` gives `ExactlyOneOf(&["a", "b"])`.
    Fields,
    /// `list_type = "set"` gives `ListType::Set`.
    Variant(&'static [&'static str]),
    /// As `Variant`, and `descriptions(max_length = 80)` gives `Descriptions::MaxLength(80)`.
    Descriptions,
    /// `immutable(strict)` gives `Immutable.strict()`.
    Methods(&'static [Method]),
    /// `rule("..", message = "..")` gives `Rule::new("..").message("..")`.
    New(&'static [Method]),
    /// `items(max_length = 9)` gives `Items(MaxLength(9))`.
    Around,
    /// `at("path", max_length = 9)` gives `At("path", MaxLength(9))`.
    TextAndAround,
    /// Not a marker: the key of the same name in `#[schemars(..)]`.
    Schemars,
    /// Not a marker: serde's default.
    Default,
}

/// What one argument must be.
#[derive(Clone, Copy)]
pub(crate) enum Value {
    Number,
    Count,
    Text,
    /// A number, a string or a boolean.
    Scalar,
    /// A path as a string, or a field by its identifier.
    FieldPath,
    /// One of these words, for a variant of the enum with this name.
    Word(&'static str, &'static [&'static str]),
}

/// A method of a marker, and its argument if it has one.
pub(crate) type Method = (&'static str, Option<Value>);

pub(crate) struct Key {
    pub name: &'static str,
    pub shape: Shape,
    /// An example, for error messages.
    pub usage: &'static str,
}

pub(crate) const DESCRIPTIONS: &[&str] = &["brief", "all", "none"];

const ADDITIONS: &[&str] = &[
    "integer_bounds",
    "patterns",
    "kubernetes_list_types",
    "sets",
    "defaults",
    "implied_rules",
    "timestamps",
    "variant_fields",
];

const REASONS: &[&str] = &["invalid", "forbidden", "required", "duplicate"];

const RULE: &[Method] = &[
    ("message", Some(Value::Text)),
    ("message_expression", Some(Value::Text)),
    ("reason", Some(Value::Word("Reason", REASONS))),
    ("field_path", Some(Value::FieldPath)),
    ("optional_old_self", None),
];

const IMMUTABLE: &[Method] = &[("message", Some(Value::Text)), ("strict", None)];

/// The keys that mean the same on a flattened field as on the struct that it is flattened into.
pub(crate) const FOR_FLATTENED: &[&str] = &[
    "at",
    "at_least_one_of",
    "at_most_one_of",
    "drop_fields",
    "exactly_one_of",
    "optional_fields",
    "preserve_unknown_fields",
    "rule",
    "values",
];

macro_rules! keys {
    ($($name:literal $arguments:literal => $shape:expr;)+) => {
        pub(crate) const KEYS: &[Key] = {
            use {Shape::*, Value::*};
            &[$(Key { name: $name, shape: $shape, usage: concat!($name, $arguments) }),+]
        };
    };
}

keys! {
    "allow" r#"("loose-schema")"# => Each(Text);
    "at" r#"("containers[].image", max_length = 255)"# => TextAndAround;
    "at_least_one_of" "(image, chart)" => Fields;
    "at_most_one_of" "(image, chart)" => Fields;
    "condition_limits" "" => Flag;
    "default" " = 3" => Default;
    "descriptions" r#" = "none""# => Descriptions;
    "drop_fields" r#"("volumes")"# => Fields;
    "embedded_resource" "" => Flag;
    "enum" "(80, 443)" => Slice(Scalar);
    "exactly_one_of" "(image, chart)" => Fields;
    "example" " = 3" => Schemars;
    "exclusive_maximum" " = 1.5" => One(Number);
    "exclusive_minimum" " = 0" => One(Number);
    "external_docs" r#"("https://example.com", description = "..")"# => New(&[("description", Some(Text))]);
    "format" r#" = "hostname""# => One(Text);
    "gate" r#" = "Sharding""# => One(Text);
    "immutable" r#"(strict, message = "..")"# => Methods(IMMUTABLE);
    "int_or_string" "" => Flag;
    "items" "(max_length = 63)" => Around;
    "keep_fields" r#"("containers")"# => Fields;
    "keywords" r##" = r#"{"format": null}"#"## => One(Text);
    "list_map_keys" r#"("name")"# => Fields;
    "list_type" r#" = "set""# => Variant(&["atomic", "set"]);
    "map_type" r#" = "atomic""# => Variant(&["atomic", "granular"]);
    "max_items" " = 8" => One(Count);
    "max_length" " = 63" => One(Count);
    "max_properties" " = 8" => One(Count);
    "maximum" " = 9" => One(Number);
    "min_items" " = 1" => One(Count);
    "min_length" " = 1" => One(Count);
    "min_properties" " = 1" => One(Count);
    "minimum" " = 1" => One(Number);
    "multiple_of" " = 5" => One(Number);
    "no_probe" "" => Flag;
    "nullable" "" => Flag;
    "optional_fields" r#"("containers")"# => Fields;
    "pattern" r#" = "^[a-z]+$""# => One(Text);
    "pod_override" "" => Flag;
    "preserve_unknown_fields" "" => Flag;
    "required" "" => Flag;
    "rule" r#"("self.min <= self.max", message = "..")"# => New(RULE);
    "schemaless" "" => Flag;
    "title" r#" = "Size""# => Schemars;
    "values" "(max_length = 63)" => Around;
    "with_gate" r#"("Sharding", max_items = 64)"# => TextAndAround;
    "without" "(sets, defaults)" => Slice(Word("Addition", ADDITIONS));
    "without_gate" r#"("Sharding", max_items = 8)"# => TextAndAround;
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::fs;

    use syn::{Item, UseTree, Visibility};

    use super::*;
    use crate::names::snake_case;

    fn items(file: &str) -> Vec<Item> {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../crdgen-core/src/marker");
        let text = fs::read_to_string(format!("{folder}/{file}")).unwrap();
        syn::parse_file(&text).unwrap().items
    }

    fn names_in(tree: &UseTree) -> Vec<String> {
        match tree {
            UseTree::Path(path) => names_in(&path.tree),
            UseTree::Group(group) => group.items.iter().flat_map(names_in).collect(),
            UseTree::Name(name) => vec![name.ident.to_string()],
            UseTree::Rename(_) | UseTree::Glob(_) => panic!("export each marker by its own name"),
        }
    }

    #[test]
    fn every_marker_has_a_key_and_every_key_a_marker() {
        let parts_of_markers = ["Addition", "Immutability", "Number", "Reason"];
        let exported = items("mod.rs").into_iter().flat_map(|item| match item {
            Item::Use(item) if matches!(item.vis, Visibility::Public(_)) => names_in(&item.tree),
            _ => Vec::new(),
        });
        let markers = exported.filter(|name| !parts_of_markers.contains(&name.as_str()));
        let keys =
            (KEYS.iter()).filter(|key| !matches!(key.shape, Shape::Schemars | Shape::Default));
        assert_eq!(
            BTreeSet::from_iter(markers.map(|name| snake_case(&name))),
            BTreeSet::from_iter(keys.map(|key| key.name.to_owned()))
        );
    }

    #[test]
    fn every_variant_of_a_markers_enum_has_a_word() {
        let words_of = |name| match KEYS.iter().find(|key| key.name == name).unwrap().shape {
            Shape::Variant(words) => words,
            _ => panic!("{name} takes no word"),
        };
        let descriptions = [DESCRIPTIONS, &["max_length"]].concat();
        for (file, name, words) in [
            ("addition.rs", "Addition", ADDITIONS),
            ("docs.rs", "Descriptions", &descriptions),
            ("rule.rs", "Reason", REASONS),
            ("topology.rs", "ListType", words_of("list_type")),
            ("topology.rs", "MapType", words_of("map_type")),
        ] {
            let variants = items(file).into_iter().flat_map(|item| match item {
                Item::Enum(item) if item.ident == name => Vec::from_iter(item.variants),
                _ => Vec::new(),
            });
            assert_eq!(
                BTreeSet::from_iter(variants.map(|variant| snake_case(&variant.ident.to_string()))),
                BTreeSet::from_iter(words.iter().map(|word| (*word).to_owned()))
            );
        }
    }
}
