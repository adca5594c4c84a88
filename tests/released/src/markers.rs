use std::fmt::Debug;

use crdgen::marker::*;
use schemars::transform::Transform;

use crate::assert_traits;

fn changes_a_schema(mut marker: impl Transform + Clone + Debug + Send + Sync + 'static) {
    let mut schema = schemars::Schema::default();
    marker.transform(&mut schema);
    assert_ne!(schema, schemars::Schema::default(), "{marker:?}");
}

#[test]
fn every_marker_is_a_transform() {
    macro_rules! each {
        ($($marker:expr),+ $(,)?) => { $(
            let marker = $marker;
            changes_a_schema(marker);
            changes_a_schema(marker);
        )+ };
    }
    each!(
        Minimum(1),
        Maximum(1.5),
        ExclusiveMinimum(0_u8),
        ExclusiveMaximum(9_i64),
        MultipleOf(2_usize),
        MinLength(1),
        MaxLength(1),
        MinItems(1),
        MaxItems(1),
        MinProperties(1),
        MaxProperties(1),
        Allow("loose-schema"),
        Descriptions::Brief,
        Descriptions::All,
        Descriptions::MaxLength(9),
        Descriptions::None,
        AtMostOneOf(&["a"]),
        ExactlyOneOf(&["a"]),
        AtLeastOneOf(&["a"]),
        Items(MaxLength(1)),
        Values(Items(Immutable)),
        Immutable,
        Nullable,
        Required,
        ListMapKeys(&["a"]),
        ListType::Atomic,
        ListType::Set,
        MapType::Atomic,
        MapType::Granular,
        EmbeddedResource,
        Enum(&[80, 443]),
        Enum(&["a"]),
        Format("hostname"),
        IntOrString,
        Pattern("a"),
        PreserveUnknownFields,
        Schemaless,
    );
    changes_a_schema(ExternalDocs::new("https://example.com").description(String::from("More")));
    for reason in [
        Reason::Invalid,
        Reason::Forbidden,
        Reason::Required,
        Reason::Duplicate,
    ] {
        let rule = Rule::new("true")
            .message("a")
            .message_expression(String::from("'a'"));
        changes_a_schema(rule.reason(reason).field_path(".a").optional_old_self());
    }
    assert_traits!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize, f32, f64: Number);
    assert_traits!(Descriptions, ListType, MapType, Reason: Copy + Eq + Debug);
    assert_traits!(Descriptions: Default + serde::Serialize + serde::de::DeserializeOwned);
}
