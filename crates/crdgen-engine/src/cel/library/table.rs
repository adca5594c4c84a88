//! Every function that a rule may call on some version of Kubernetes.

use super::Evaluation::{self, *};
use super::{Function, Signatures};
use crate::cel::cost::Price::{self, *};
use crate::cel::eval::CallCost as Cost;
use crate::cel::eval::functions::{
    convert, list_edits, lists, named_formats, net, operators, optionals, quantity,
    semantic_versions, string_format, strings, time,
};
use crate::server_version::Feature::*;

const fn function(
    names: &'static str,
    evaluation: Evaluation,
    signatures: &'static [Signatures],
) -> Function {
    Function {
        names,
        evaluation,
        signatures,
        feature: None,
    }
}

const fn priced(price: Price, text: &'static str) -> Signatures {
    Signatures { price, text }
}

#[rustfmt::skip]
const ORDERINGS: &[Signatures] = &[
    priced(Unit, "(bool, bool) -> bool;
        (int, int) -> bool; (int, double) -> bool; (int, uint) -> bool;
        (uint, uint) -> bool; (uint, double) -> bool; (uint, int) -> bool;
        (double, double) -> bool; (double, int) -> bool; (double, uint) -> bool"),
    priced(Compare, "(string, string) -> bool; (bytes, bytes) -> bool"),
    priced(Unit, "(timestamp, timestamp) -> bool; (duration, duration) -> bool"),
];
const OF_TIMESTAMP: Signatures = priced(Unit, "timestamp.() -> int; timestamp.(string) -> int");
const DATE_PART: &[Signatures] = &[OF_TIMESTAMP];
const TIME_PART: &[Signatures] = &[OF_TIMESTAMP, priced(Unit, "duration.() -> int")];

/// Each entry gives a function's name, its cost and code at run time, and its signatures with their
/// estimates.
#[rustfmt::skip]
pub(super) const FUNCTIONS: &[Function] = &[
    // Operators.
    function("_?_:_", Conditional, &[priced(Choose, "(bool, A, A) -> A")]),
    function("_&&_", And, &[priced(Flat(0), "(bool, bool) -> bool")]),
    function("_||_", Or, &[priced(Flat(0), "(bool, bool) -> bool")]),
    function("!_", Eager(Cost::Unit, operators::not), &[priced(Unit, "(bool) -> bool")]),
    function("@not_strictly_false", NotStrictlyFalse, &[priced(Unit, "(bool) -> bool")]),
    function("_==_", Eager(Cost::Equality, operators::equals), &[priced(Equal, "(A, A) -> bool")]),
    function("_!=_", Eager(Cost::Shorter, operators::not_equals), &[
        priced(Compare, "(A, A) -> bool"),
    ]),
    function("_+_", Eager(Cost::Concatenation, operators::add), &[
        priced(Concatenate, "(bytes, bytes) -> bytes"),
        priced(Unit, "(double, double) -> double; (duration, duration) -> duration;
            (duration, timestamp) -> timestamp; (timestamp, duration) -> timestamp;
            (int, int) -> int"),
        priced(Append, "(list<A>, list<A>) -> list<A>"),
        priced(Concatenate, "(string, string) -> string"),
        priced(Unit, "(uint, uint) -> uint"),
    ]),
    function("_-_", Eager(Cost::Unit, operators::calculate), &[
        priced(Unit, "(double, double) -> double; (duration, duration) -> duration;
            (int, int) -> int; (timestamp, duration) -> timestamp;
            (timestamp, timestamp) -> duration; (uint, uint) -> uint"),
    ]),
    function("_*_ _/_", Eager(Cost::Unit, operators::calculate), &[
        priced(Unit, "(double, double) -> double; (int, int) -> int; (uint, uint) -> uint"),
    ]),
    function("_%_", Eager(Cost::Unit, operators::calculate), &[
        priced(Unit, "(int, int) -> int; (uint, uint) -> uint"),
    ]),
    function("-_", Eager(Cost::Unit, operators::calculate), &[
        priced(Unit, "(double) -> double; (int) -> int"),
    ]),
    function("_<_", Eager(Cost::Ordering, operators::less), ORDERINGS),
    function("_<=_", Eager(Cost::Ordering, operators::less_equal), ORDERINGS),
    function("_>_", Eager(Cost::Ordering, operators::greater), ORDERINGS),
    function("_>=_", Eager(Cost::Ordering, operators::greater_equal), ORDERINGS),
    function("_[_]", Access { optional: false }, &[
        priced(Index, "(list<A>, int) -> A; (map<A, B>, A) -> B"),
        priced(Unit, "(optional<list<A>>, int) -> optional<A>;
            (optional<map<A, B>>, A) -> optional<B>"),
    ]),
    function("@in", Eager(Cost::Membership, operators::is_in), &[
        priced(InList, "(A, list<A>) -> bool"),
        priced(Unit, "(A, map<A, B>) -> bool"),
    ]),
    function("cel.@mapInsert", Eager(Cost::Unit, operators::insert), &[
        priced(Unit, "(map<A, B>, A, B) -> map<A, B>; (map<A, B>, map<A, B>) -> map<A, B>"),
    ]),

    // Conversions.
    function("type", Conversion(Cost::Unit, convert::type_of), &[priced(Unit, "(A) -> type<A>")]),
    function("dyn", Conversion(Cost::Unit, convert::to_dyn), &[priced(Identity, "(A) -> dyn")]),
    function("bool", Conversion(Cost::Unit, convert::to_bool), &[
        priced(Unit, "(bool) -> bool; (string) -> bool"),
    ]),
    function("bytes", Conversion(Cost::ReadString, convert::bytes), &[
        priced(Unit, "(bytes) -> bytes"),
        priced(Encode, "(string) -> bytes"),
    ]),
    function("double", Conversion(Cost::Unit, convert::double), &[
        priced(Unit, "(double) -> double; (int) -> double; (string) -> double;
            (uint) -> double"),
    ]),
    function("duration", Conversion(Cost::Unit, convert::duration), &[
        priced(Unit, "(duration) -> duration; (int) -> duration; (string) -> duration"),
    ]),
    function("int", Conversion(Cost::Unit, convert::int), &[
        priced(Unit, "(int) -> int; (double) -> int; (duration) -> int; (string) -> int;
            (timestamp) -> int; (uint) -> int"),
    ]),
    function("string", Conversion(Cost::ReadBytes, convert::string), &[
        priced(Unit, "(string) -> string; (bool) -> string"),
        priced(Decode, "(bytes) -> string"),
        priced(Unit, "(double) -> string; (duration) -> string; (int) -> string;
            (timestamp) -> string; (uint) -> string; (IP) -> string; (CIDR) -> string"),
    ]),
    function("timestamp", Conversion(Cost::Unit, convert::timestamp), &[
        priced(Unit, "(timestamp) -> timestamp; (int) -> timestamp; (string) -> timestamp"),
    ]),
    function("uint", Conversion(Cost::Unit, convert::uint), &[
        priced(Unit, "(uint) -> uint; (double) -> uint; (int) -> uint; (string) -> uint"),
    ]),

    // Times.
    function("getFullYear", Eager(Cost::Unit, time::get_full_year), DATE_PART),
    function("getMonth", Eager(Cost::Unit, time::get_month), DATE_PART),
    function("getDayOfYear", Eager(Cost::Unit, time::get_day_of_year), DATE_PART),
    function("getDayOfMonth", Eager(Cost::Unit, time::get_day_of_month), DATE_PART),
    function("getDate", Eager(Cost::Unit, time::get_date), DATE_PART),
    function("getDayOfWeek", Eager(Cost::Unit, time::get_day_of_week), DATE_PART),
    function("getHours", Eager(Cost::Unit, time::get_hours), TIME_PART),
    function("getMinutes", Eager(Cost::Unit, time::get_minutes), TIME_PART),
    function("getSeconds", Eager(Cost::Unit, time::get_seconds), TIME_PART),
    function("getMilliseconds", Eager(Cost::Unit, time::get_milliseconds), TIME_PART),

    // Lists and sets.
    function("size", Eager(Cost::Unit, operators::size), &[
        priced(Unit, "(bytes) -> int; bytes.() -> int; (list<A>) -> int; list<A>.() -> int;
            (map<A, B>) -> int; map<A, B>.() -> int; (string) -> int; string.() -> int"),
    ]),
    function("isSorted", Eager(Cost::Traversal, lists::is_sorted), &[
        priced(Traverse, "list<int>.() -> bool; list<uint>.() -> bool; list<double>.() -> bool;
            list<bool>.() -> bool; list<duration>.() -> bool; list<timestamp>.() -> bool;
            list<string>.() -> bool; list<bytes>.() -> bool"),
    ]),
    function("sum", Eager(Cost::Traversal, lists::sum), &[
        priced(Traverse, "list<int>.() -> int; list<uint>.() -> uint;
            list<double>.() -> double; list<duration>.() -> duration"),
    ]),
    function("min", Eager(Cost::Traversal, lists::min), &[
        priced(Traverse, "list<int>.() -> int; list<uint>.() -> uint;
            list<double>.() -> double; list<bool>.() -> bool; list<duration>.() -> duration;
            list<timestamp>.() -> timestamp; list<string>.() -> string;
            list<bytes>.() -> bytes"),
    ]),
    function("max", Eager(Cost::Traversal, lists::max), &[
        priced(Traverse, "list<int>.() -> int; list<uint>.() -> uint;
            list<double>.() -> double; list<bool>.() -> bool; list<duration>.() -> duration;
            list<timestamp>.() -> timestamp; list<string>.() -> string;
            list<bytes>.() -> bytes"),
    ]),
    function("indexOf lastIndexOf", Eager(Cost::Traversal, strings::index_of), &[
        priced(Traverse, "list<A>.(A) -> int; string.(string) -> int;
            string.(string, int) -> int"),
    ]),
    function("includes", Eager(Cost::Traversal, lists::includes), &[
        priced(Inclusion, "dyn.(dyn) -> bool"),
    ]).with(Includes),
    function("sets.contains", Eager(Cost::AllPairs(1), lists::sets_contains), &[
        priced(Pairs(1), "(list<A>, list<A>) -> bool"),
    ]).with(SetFunctions),
    function("sets.intersects", Eager(Cost::AllPairs(1), lists::sets_intersects), &[
        priced(Pairs(1), "(list<A>, list<A>) -> bool"),
    ]).with(SetFunctions),
    function("sets.equivalent", Eager(Cost::AllPairs(2), lists::sets_equivalent), &[
        priced(Pairs(2), "(list<A>, list<A>) -> bool"),
    ]).with(SetFunctions),
    function("slice", Eager(Cost::Slice, list_edits::slice), &[
        priced(Slice, "list<A>.(int, int) -> list<A>"),
    ]).with(ListFunctions),
    function("flatten", Eager(Cost::Rebuild, list_edits::flatten), &[
        priced(Rebuild, "list<list<A>>.() -> list<A>; list<dyn>.(int) -> list<dyn>"),
    ]).with(ListFunctions),
    function("reverse", Eager(Cost::Rebuild, list_edits::reverse), &[
        priced(Rebuild, "list<A>.() -> list<A>"),
    ]).with(ListFunctions),
    function("lists.range", Eager(Cost::Range, list_edits::range), &[
        priced(Range, "(int) -> list<int>"),
    ]).with(ListFunctions),
    function("distinct", Eager(Cost::Sort, list_edits::distinct), &[
        priced(Sort(2.0), "list<A>.() -> list<A>"),
    ]).with(ListFunctions),
    function("sort", Eager(Cost::Sort, list_edits::sort), &[
        priced(Sort(2.0), "list<int>.() -> list<int>; list<uint>.() -> list<uint>;
            list<double>.() -> list<double>; list<bool>.() -> list<bool>;
            list<duration>.() -> list<duration>; list<timestamp>.() -> list<timestamp>"),
        priced(Sort(2.1), "list<string>.() -> list<string>; list<bytes>.() -> list<bytes>"),
    ]).with(ListFunctions),
    function("@sortByAssociatedKeys", Eager(Cost::Sort, list_edits::sort), &[
        priced(Sort(2.0), "list<A>.(list<int>) -> list<A>; list<A>.(list<uint>) -> list<A>;
            list<A>.(list<double>) -> list<A>; list<A>.(list<bool>) -> list<A>;
            list<A>.(list<duration>) -> list<A>; list<A>.(list<timestamp>) -> list<A>"),
        priced(Sort(2.1), "list<A>.(list<string>) -> list<A>; list<A>.(list<bytes>) -> list<A>"),
    ]).with(ListFunctions),

    // Strings.
    function("contains", Eager(Cost::Substring, strings::contains), &[
        priced(Contains, "string.(string) -> bool"),
    ]),
    function("startsWith", Eager(Cost::Affix, strings::starts_with), &[
        priced(Scan(1), "string.(string) -> bool"),
    ]),
    function("endsWith", Eager(Cost::Affix, strings::ends_with), &[
        priced(Scan(1), "string.(string) -> bool"),
    ]),
    function("matches", Eager(Cost::Regex, strings::matches), &[
        priced(GlobalMatch, "(string, string) -> bool"),
        priced(Match, "string.(string) -> bool"),
    ]),
    function("find", Eager(Cost::Regex, strings::find), &[
        priced(Find, "string.(string) -> string"),
    ]),
    function("findAll", Eager(Cost::Regex, strings::find_all), &[
        priced(Find, "string.(string) -> list<string>; string.(string, int) -> list<string>"),
    ]),
    function("charAt", Eager(Cost::Unit, strings::char_at), &[
        priced(Unit, "string.(int) -> string"),
    ]),
    function("lowerAscii", Eager(Cost::Read(1), strings::lower_ascii), &[
        priced(Rewrite, "string.() -> string"),
    ]),
    function("upperAscii", Eager(Cost::Read(1), strings::upper_ascii), &[
        priced(Rewrite, "string.() -> string"),
    ]),
    function("trim", Eager(Cost::Read(1), strings::trim), &[
        priced(Rewrite, "string.() -> string"),
    ]),
    function("substring", Eager(Cost::Read(1), strings::substring), &[
        priced(Rewrite, "string.(int) -> string; string.(int, int) -> string"),
    ]),
    function("replace", Eager(Cost::Read(2), strings::replace), &[
        priced(Replace, "string.(string, string) -> string;
            string.(string, string, int) -> string"),
    ]),
    function("split", Eager(Cost::Read(2), strings::split), &[
        priced(Split, "string.(string) -> list<string>; string.(string, int) -> list<string>"),
    ]),
    function("join", Eager(Cost::Joining, strings::join), &[
        priced(Join, "list<string>.() -> string; list<string>.(string) -> string"),
    ]),
    function("format", Eager(Cost::Read(1), string_format::format), &[
        priced(Scan(0), "string.(list<dyn>) -> string"),
    ]).with(StringFormatting),
    function("strings.quote", Eager(Cost::Read(1), strings::to_quoted), &[
        priced(Quote, "(string) -> string"),
    ]).with(StringFormatting),

    // Optionals.
    function("optional.of", Eager(Cost::Unit, optionals::of), &[
        priced(Unit, "(A) -> optional<A>"),
    ]),
    function("optional.ofNonZeroValue", Eager(Cost::Unit, optionals::of_non_zero_value), &[
        priced(Unit, "(A) -> optional<A>"),
    ]),
    function("optional.none", Eager(Cost::Unit, optionals::none), &[
        priced(Unit, "() -> optional<A>"),
    ]),
    function("optional.unwrap", Eager(Cost::Unit, optionals::unwrap), &[
        priced(Unit, "(list<optional<A>>) -> list<A>"),
    ]).with(OptionalListFunctions),
    function("unwrapOpt", Eager(Cost::Unit, optionals::unwrap), &[
        priced(Unit, "list<optional<A>>.() -> list<A>"),
    ]).with(OptionalListFunctions),
    function("value", Eager(Cost::Unit, optionals::value), &[priced(Unit, "optional<A>.() -> A")]),
    function("hasValue", Eager(Cost::Unit, optionals::has_value), &[
        priced(Unit, "optional<A>.() -> bool"),
    ]),
    function("or", Fallback { unwraps: false }, &[
        priced(Unit, "optional<A>.(optional<A>) -> optional<A>"),
    ]),
    function("orValue", Fallback { unwraps: true }, &[priced(Unit, "optional<A>.(A) -> A")]),
    function("first", Eager(Cost::Unit, optionals::first), &[
        priced(Unit, "list<A>.() -> optional<A>"),
    ]).with(OptionalListFunctions),
    function("last", Eager(Cost::Unit, optionals::last), &[
        priced(Unit, "list<A>.() -> optional<A>"),
    ]).with(OptionalListFunctions),
    function("_[?_]", Access { optional: true }, &[
        priced(Unit, "(list<A>, int) -> optional<A>; (optional<list<A>>, int) -> optional<A>;
            (map<A, B>, A) -> optional<B>; (optional<map<A, B>>, A) -> optional<B>"),
    ]),
    function("_?._", Access { optional: true }, &[priced(Unit, "(dyn, string) -> optional<dyn>")]),

    // URLs.
    function("url", Eager(Cost::Read(1), net::to_url), &[priced(ParseUrl, "(string) -> URL")]),
    function("isURL", Eager(Cost::Unit, net::is_url), &[priced(Unit, "(string) -> bool")]),
    function("getScheme", Eager(Cost::Unit, net::get_scheme), &[
        priced(UrlPart(1), "URL.() -> string"),
    ]),
    function("getHost", Eager(Cost::Unit, net::get_host), &[
        priced(UrlPart(1), "URL.() -> string"),
    ]),
    function("getHostname", Eager(Cost::Unit, net::get_hostname), &[
        priced(UrlPart(1), "URL.() -> string"),
    ]),
    function("getPort", Eager(Cost::Unit, net::get_port), &[
        priced(UrlPart(1), "URL.() -> string"),
    ]),
    function("getEscapedPath", Eager(Cost::Unit, net::get_escaped_path), &[
        priced(UrlPart(3), "URL.() -> string"),
    ]),
    function("getQuery", Eager(Cost::Unit, net::query), &[
        priced(UrlPart(1), "URL.() -> map<string, list<string>>"),
    ]),

    // Quantities and semantic versions.
    function("quantity", Eager(Cost::Quantity, quantity::to_quantity), &[
        priced(ParseQuantity, "(string) -> Quantity"),
    ]),
    function("isQuantity", Eager(Cost::Quantity, quantity::is_quantity), &[
        priced(ParseQuantity, "(string) -> bool"),
    ]),
    function("sign", Eager(Cost::Unit, quantity::sign), &[priced(Unit, "(Quantity) -> int")]),
    function("isInteger", Eager(Cost::Unit, quantity::is_integer), &[
        priced(Unit, "Quantity.() -> bool"),
    ]),
    function("asInteger", Eager(Cost::Unit, quantity::as_integer), &[
        priced(Unit, "Quantity.() -> int"),
    ]),
    function("asApproximateFloat", Eager(Cost::Unit, quantity::as_approximate_float), &[
        priced(Unit, "Quantity.() -> double"),
    ]),
    function("add", Eager(Cost::Unit, quantity::add), &[
        priced(Unit, "Quantity.(Quantity) -> Quantity; Quantity.(int) -> Quantity"),
    ]),
    function("sub", Eager(Cost::Unit, quantity::sub), &[
        priced(Unit, "Quantity.(Quantity) -> Quantity; Quantity.(int) -> Quantity"),
    ]),
    function("isGreaterThan", Eager(Cost::Unit, operators::is_greater_than), &[
        priced(Unit, "Quantity.(Quantity) -> bool; Semver.(Semver) -> bool"),
    ]),
    function("isLessThan", Eager(Cost::Unit, operators::is_less_than), &[
        priced(Unit, "Quantity.(Quantity) -> bool; Semver.(Semver) -> bool"),
    ]),
    function("compareTo", Eager(Cost::Unit, operators::compare_to), &[
        priced(Unit, "Quantity.(Quantity) -> int; Semver.(Semver) -> int"),
    ]),
    function("semver", Eager(Cost::Read(1), semantic_versions::to_semver), &[
        priced(Scan(0), "(string) -> Semver; (string, bool) -> Semver"),
    ]).with(SemverFunctions),
    function("isSemver", Eager(Cost::Read(1), semantic_versions::is_semver), &[
        priced(Scan(0), "(string) -> bool; (string, bool) -> bool"),
    ]).with(SemverFunctions),
    function("major", Eager(Cost::Unit, semantic_versions::major), &[
        priced(Unit, "Semver.() -> int"),
    ]).with(SemverFunctions),
    function("minor", Eager(Cost::Unit, semantic_versions::minor), &[
        priced(Unit, "Semver.() -> int"),
    ]).with(SemverFunctions),
    function("patch", Eager(Cost::Unit, semantic_versions::patch), &[
        priced(Unit, "Semver.() -> int"),
    ]).with(SemverFunctions),

    // Addresses.
    function("ip", Eager(Cost::ReadString, net::to_ip), &[
        priced(Scan(0), "(string) -> IP"),
        priced(Unit, "CIDR.() -> IP"),
    ]).with(AddressFunctions),
    function("cidr", Eager(Cost::Read(1), net::to_cidr), &[
        priced(Scan(0), "(string) -> CIDR"),
    ]).with(AddressFunctions),
    function("isIP", Eager(Cost::Read(1), net::is_ip), &[
        priced(Scan(0), "(string) -> bool"),
    ]).with(AddressFunctions),
    function("isCIDR", Eager(Cost::Read(1), net::is_cidr), &[
        priced(Scan(0), "(string) -> bool"),
    ]).with(AddressFunctions),
    function("ip.isCanonical", Eager(Cost::Read(2), net::is_canonical), &[
        priced(ScanTwice, "(string) -> bool"),
    ]).with(AddressFunctions),
    function("family", Eager(Cost::Unit, net::family), &[
        priced(Unit, "IP.() -> int"),
    ]).with(AddressFunctions),
    function("isUnspecified", Eager(Cost::Unit, net::is_unspecified), &[
        priced(Unit, "IP.() -> bool"),
    ]).with(AddressFunctions),
    function("isLoopback", Eager(Cost::Unit, net::is_loopback), &[
        priced(Unit, "IP.() -> bool"),
    ]).with(AddressFunctions),
    function("isLinkLocalMulticast", Eager(Cost::Unit, net::is_link_local_multicast), &[
        priced(Unit, "IP.() -> bool"),
    ]).with(AddressFunctions),
    function("isLinkLocalUnicast", Eager(Cost::Unit, net::is_link_local_unicast), &[
        priced(Unit, "IP.() -> bool"),
    ]).with(AddressFunctions),
    function("isGlobalUnicast", Eager(Cost::Unit, net::is_global_unicast), &[
        priced(Unit, "IP.() -> bool"),
    ]).with(AddressFunctions),
    function("containsIP", Eager(Cost::ContainsIp, net::contains_ip), &[
        priced(ScanArgumentPlus(4), "CIDR.(string) -> bool"),
        priced(Flat(4), "CIDR.(IP) -> bool"),
    ]).with(AddressFunctions),
    function("containsCIDR", Eager(Cost::ContainsCidr, net::contains_cidr), &[
        priced(ScanArgumentPlus(7), "CIDR.(string) -> bool"),
        priced(Flat(7), "CIDR.(CIDR) -> bool"),
    ]).with(AddressFunctions),
    function("prefixLength", Eager(Cost::Unit, net::prefix_length), &[
        priced(Unit, "CIDR.() -> int"),
    ]).with(AddressFunctions),
    function("masked", Eager(Cost::Unit, net::masked), &[
        priced(Unit, "CIDR.() -> CIDR"),
    ]).with(AddressFunctions),

    // Named formats.
    function("format.dns1123Label format.dns1123Subdomain format.dns1035Label
        format.qualifiedName format.dns1123LabelPrefix format.dns1123SubdomainPrefix
        format.dns1035LabelPrefix format.labelValue format.uri format.uuid format.byte
        format.date format.datetime", Eager(Cost::Unit, named_formats::constant), &[
        priced(Unit, "() -> Format"),
    ]).with(NamedFormats),
    function("format.named", Eager(Cost::Unit, named_formats::by_name), &[
        priced(Unit, "(string) -> optional<Format>"),
    ]).with(NamedFormats),
    function("validate", Eager(Cost::NamedFormat, named_formats::validate), &[
        priced(Validate, "Format.(string) -> optional<list<string>>"),
    ]).with(NamedFormats),

    // A CRD has no `authorizer`, but these compile on a `dyn`.
    function("path", Unavailable, &[priced(Unit, "Authorizer.(string) -> PathCheck")]),
    function("group", Unavailable, &[priced(Unit, "Authorizer.(string) -> GroupCheck")]),
    function("serviceAccount", Unavailable, &[
        priced(Unit, "Authorizer.(string, string) -> Authorizer"),
    ]),
    function("resource", Unavailable, &[priced(Unit, "GroupCheck.(string) -> ResourceCheck")]),
    function("subresource namespace name", Unavailable, &[
        priced(Unit, "ResourceCheck.(string) -> ResourceCheck"),
    ]),
    function("fieldSelector labelSelector", Unavailable, &[
        priced(Selector, "ResourceCheck.(string) -> ResourceCheck"),
    ]).with(AuthorizerSelectors),
    function("check", Unavailable, &[
        priced(Flat(350_000), "PathCheck.(string) -> Decision;
            ResourceCheck.(string) -> Decision"),
    ]),
    function("allowed errored", Unavailable, &[priced(Unit, "Decision.() -> bool")]),
    function("reason error", Unavailable, &[priced(Unit, "Decision.() -> string")]),
];
