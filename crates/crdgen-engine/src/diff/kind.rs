//! The kinds of change. The table in `docs/diff.md` is written from this one.

use crate::model::keywords;

/// Each entry gives the id, when the change is compatible, and its severity otherwise.
macro_rules! change_kinds {
    ($($case:ident = $id:literal, $compatible:literal, $otherwise:literal;)+) => {
        keywords! {
            /// What a change is about.
            ChangeKind { $($case = $id),+ }
        }

        impl ChangeKind {
            /// When a change of this kind is compatible, and what it is otherwise.
            pub fn manual(self) -> [&'static str; 2] {
                match self {
                    $(Self::$case => [$compatible, $otherwise]),+
                }
            }
        }
    };
}

change_kinds! {
    BoundChanged = "bound-changed",
        "Looser, or implied by the old schema",
        "review";
    CategoriesChanged = "categories-changed",
        "Added",
        "breaking";
    ColumnsChanged = "columns-changed",
        "Always",
        "";
    ConversionChanged = "conversion-changed",
        "",
        "review";
    CrdAdded = "crd-added",
        "Always",
        "";
    CrdRefused = "crd-refused",
        "",
        "breaking: the new CRD has a lint error that the old lacked";
    CrdRemoved = "crd-removed",
        "",
        "breaking";
    CrdTooLarge = "crd-too-large",
        "",
        "review: the CRD has grown past the limit of client-side apply, or of etcd";
    DefaultChanged = "default-changed",
        "The field was required, or the stored value is the same",
        "review";
    DefaultTripsRule = "default-trips-rule",
        "",
        "review: a rule compares a default that the storage version lacks, or that is unequal to itself";
    DeprecationChanged = "deprecation-changed",
        "Always",
        "";
    DescriptionChanged = "description-changed",
        "Always; also titles and examples. Text output only counts them",
        "";
    EmbeddedResourceChanged = "embedded-resource-changed",
        "Removed, with all content still kept",
        "review";
    EnumChanged = "enum-changed",
        "Every old value that was valid is still listed",
        "review";
    FieldAdded = "field-added",
        "Unless its default is refused, or a parent's rule or branch sees the default",
        "review";
    FieldRemoved = "field-removed",
        "",
        "breaking";
    FormatChanged = "format-changed",
        "Removed, wider, or not enforced on this type",
        "breaking from `int64` to `int32`; else review";
    JunctorChanged = "junctor-changed",
        "The new `allOf`, `anyOf`, `oneOf` or `not` follows from the old schema, as when an enum gains a variant",
        "review";
    ListTypeChanged = "list-type-changed",
        "Inside an atomic parent, unless it forbids repeats or a rule sees it",
        "breaking to `atomic`, since managers then conflict; else review";
    MapTypeChanged = "map-type-changed",
        "Inside an atomic parent",
        "breaking to `atomic`; else review";
    MetadataChanged = "metadata-changed",
        "Any label or annotation of the CRD, but for the loss of a [safeguard](#installing-the-new-crds)",
        "review";
    NameChanged = "name-changed",
        "",
        "breaking";
    NameClash = "name-clash",
        "",
        "review: a new name is already in use in the group";
    NullableChanged = "nullable-changed",
        "Added, on a field without a default",
        "review if a parent's rule or branch would see the null; else breaking";
    PatternChanged = "pattern-changed",
        "The new pattern provably matches all that the old did",
        "review";
    RequiredAdded = "required-added",
        "The field has a default, or was always there",
        "breaking";
    RequiredRemoved = "required-removed",
        "Always",
        "";
    RuleAdded = "rule-added",
        "It follows from the old schema or an old rule, and stays within the run-time cost limits",
        "review";
    RuleChanged = "rule-changed",
        "As `rule-added`. Spacing and quotes are no change",
        "review";
    RuleMessageChanged = "rule-message-changed",
        "Always",
        "";
    RuleRemoved = "rule-removed",
        "Always",
        "";
    ScaleChanged = "scale-changed",
        "Added, or given a selector, where every old value fits",
        "review if one may not fit; else breaking";
    ScopeChanged = "scope-changed",
        "",
        "breaking";
    SelectableFieldsChanged = "selectable-fields-changed",
        "Added",
        "breaking";
    ShortNamesChanged = "short-names-changed",
        "Added",
        "breaking";
    StatusChanged = "status-subresource-changed",
        "Added where there was no status",
        "breaking";
    StorageChanged = "storage-changed",
        "Always. Any harm is reported as `storage-loses-data`",
        "";
    StorageLosesData = "storage-loses-data",
        "",
        "review";
    StricterVersion = "stricter-version",
        "",
        "review: a newly served version may allow less than an old one, and no webhook converts them";
    TypeChanged = "type-changed",
        "Wider, unless a rule reads the field",
        "breaking if the types share no value; else review";
    Unclassified = "unclassified",
        "",
        "review";
    UnknownFieldsChanged = "unknown-fields-changed",
        "Now kept",
        "breaking";
    VersionAdded = "version-added",
        "Always. Any harm is reported as `stricter-version`",
        "";
    VersionRemoved = "version-removed",
        "",
        "breaking if it was served or stored; else review, since `managedFields` may name it";
    VersionServedChanged = "version-served-changed",
        "Now served",
        "breaking";
}
