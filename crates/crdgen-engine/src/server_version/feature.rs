//! Each way in which one server differs from the one before it.

use super::Target;

macro_rules! features {
    ($($version:ident: $($(#[$doc:meta])* $name:ident),+;)+) => {
        /// What servers do from some version on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Feature {
            $($($(#[$doc])* $name,)+)+
        }

        impl Feature {
            pub(crate) fn since(self) -> Target {
                match self {
                    $($(Self::$name)|+ => Target::$version,)+
                }
            }
        }
    };
}

// A new rule may use a CEL library one release after it ships, so that a rollback can still read
// the rule. The versions here are those from which it may.
features! {
    V1_30:
        /// `format()` on strings, and `strings.quote`.
        StringFormatting,
        SetFunctions,
        /// `(?<name>..)` in a pattern, from Go 1.22.
        AngleGroups,
        OptionalOldSelf,
        /// An update is excused the errors in values that it leaves unchanged.
        Ratcheting,
        /// The result of `map` or `filter` has a size in the cost estimate.
        SizedMacros,
        /// `quantity()` costs by the length of its text.
        QuantityCostByLength,
        /// `selectableFields` is a known field, which the server may still drop.
        SelectableFieldsKnown;
    V1_31:
        AddressFunctions,
        /// The name `optional_type`.
        OptionalTypeName,
        /// A literal format string is checked against its values as the rule compiles.
        FormatStringChecks,
        SelectableFields;
    V1_32:
        NamedFormats,
        /// `self.namespace` for `self.__namespace__`.
        ReservedWordFields,
        AuthorizerSelectors,
        /// `==` on quantities, URLs and addresses has a bounded cost.
        CheapLibraryEquality,
        /// `indexOf` from past the end of a string is -1, and no error.
        IndexPastEnd;
    V1_33:
        TwoVariableMacros,
        /// `first`, `last`, `optional.unwrap` and `unwrapOpt`.
        OptionalListFunctions,
        /// The cost estimate follows sizes through `dyn()`, optionals, literals and variables.
        TrackedSizes,
        /// `containsCIDR` holds for a subnet with another first address.
        SubnetContainment,
        /// As `Ratcheting`, on a write to `/status`.
        StatusRatcheting;
    V1_34:
        SemverFunctions,
        /// `\p{Letter}` and `\p{greek}` in a pattern, from Go 1.25.
        UnicodeAliases,
        /// `maxLength` on an int-or-string counts in the cost estimate.
        IntOrStringLength,
        /// `lastIndexOf` in an empty string is -1, and no error.
        LastIndexInEmpty,
        /// Defaults are held to `k8s-short-name` and `k8s-long-name`.
        NameFormatsInDefaults;
    V1_35:
        /// `sort`, `sortBy`, `distinct`, `slice`, `flatten`, `reverse` and `lists.range`.
        ListFunctions,
        /// Objects are held to `k8s-short-name` and `k8s-long-name`.
        NameFormats;
    V1_36:
        /// Values and bounds must fit their type, `int32` or `float`. A format on another type
        /// than its own is ignored.
        NumberFormats,
        /// `example` and `externalDocs` count where a schema must be bare.
        StructuralExamples;
    V1_37:
        /// A field's name in backticks.
        QuotedFields,
        /// `duration(1)` no longer compiles.
        NoDurationOfInt,
        /// `metadata.name` and `generateName` are at most 253 characters long in the cost estimate.
        BoundedNames,
        /// `matches(text, pattern)` costs as much as the method.
        GlobalMatchesCost,
        /// `startsWith` and `endsWith` cost by their argument when they run.
        AffixCostByArgument,
        /// Sets compare and join by their items' typed values. A list with a repeat is unequal to a
        /// set or a list-map, and joined list-maps find a key that CEL escapes.
        TypedListKeys,
        /// The value of an optional keeps its schema.
        TypedOptionals,
        /// `lists.range` refuses a negative size.
        CheckedRange,
        /// `indexOf('', offset)` is at most the length of the string.
        EmptyPartWithin,
        /// `or` and `orValue` fail on a `dyn` that is no optional.
        StrictFallback;
    V1_38:
        /// `includes` on a list or a single value.
        Includes,
        /// Rules decode `format: byte` with the standard alphabet, and not with that for URLs.
        StandardBase64,
        /// The parts of a URL have the URL's size in the cost estimate.
        SizedUrlParts,
        /// The cost estimate was rewritten. Each selection costs 1, a field of a computed value has
        /// no size, and a macro's range is measured before its body.
        RewrittenEstimate;
}

impl Feature {
    /// What to write in place of this part of CEL or of a pattern, on a server that lacks it.
    pub(crate) fn substitute(self) -> &'static str {
        match self {
            Self::StringFormatting => "join strings with `+`, or use a plain `message`",
            Self::AngleGroups => "write the group as `(?P<name>..)`",
            Self::UnicodeAliases => r"write the class as `\p{L}` or `\p{Greek}`",
            Self::SetFunctions => "write `b.all(x, x in a)` or `b.exists(x, x in a)`",
            Self::AddressFunctions => "give the field `format: ipv4`, `ipv6` or `cidr`",
            Self::OptionalTypeName => "test the value with `hasValue()`",
            Self::NamedFormats | Self::SemverFunctions => "use `matches`, or a `pattern`",
            Self::TwoVariableMacros => "use one variable: `self.all(k, self[k] ...)` for a map",
            Self::OptionalListFunctions => {
                "write `list[?0]`, `list[?size(list) - 1]`, or `[?a, ?b]`"
            }
            Self::ListFunctions => {
                "use `isSorted()`, `filter`, `exists_one`, or the list type `set`"
            }
            Self::QuotedFields => {
                "write `map['a-b']`, or `__dash__`, `__dot__` and `__slash__` in a field's name"
            }
            Self::Includes => "write `x in list`, or `==`",
            _ => "leave it out",
        }
    }
}
