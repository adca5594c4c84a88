//! What Kubernetes 1.34 lets a new CRD call. A library is allowed one release after it ships, so
//! `distinct`, `sort` and the other list functions of 1.34 are not here.

use crate::cel::cost::Price::{self, *};

/// Functions, their price, and their signatures. A method's signature starts with its receiver.
#[rustfmt::skip]
pub(super) const ROWS: &[(&str, Price, &str)] = &[
    // Operators.
    ("_?_:_", Choose, "(bool, A, A) -> A"),
    ("_&&_ _||_", Flat(0), "(bool, bool) -> bool"),
    ("!_ @not_strictly_false", Unit, "(bool) -> bool"),
    ("_==_", Equal, "(A, A) -> bool"),
    ("_!=_", Compare, "(A, A) -> bool"),
    ("_+_", Concatenate, "(bytes, bytes) -> bytes"),
    ("_+_", Unit, "(double, double) -> double; (duration, duration) -> duration;
        (duration, timestamp) -> timestamp; (timestamp, duration) -> timestamp; (int, int) -> int"),
    ("_+_", Append, "(list<A>, list<A>) -> list<A>"),
    ("_+_", Concatenate, "(string, string) -> string"),
    ("_-_", Unit, "(double, double) -> double; (duration, duration) -> duration; (int, int) -> int;
        (timestamp, duration) -> timestamp; (timestamp, timestamp) -> duration"),
    ("_*_ _/_", Unit, "(double, double) -> double"),
    ("_*_ _/_ _%_", Unit, "(int, int) -> int"),
    ("_+_ _-_ _*_ _/_ _%_", Unit, "(uint, uint) -> uint"),
    ("-_", Unit, "(double) -> double; (int) -> int"),
    ("_<_ _<=_ _>_ _>=_", Unit, "(bool, bool) -> bool;
        (int, int) -> bool; (int, double) -> bool; (int, uint) -> bool;
        (uint, uint) -> bool; (uint, double) -> bool; (uint, int) -> bool;
        (double, double) -> bool; (double, int) -> bool; (double, uint) -> bool"),
    ("_<_ _<=_ _>_ _>=_", Compare, "(string, string) -> bool; (bytes, bytes) -> bool"),
    ("_<_ _<=_ _>_ _>=_", Unit, "(timestamp, timestamp) -> bool; (duration, duration) -> bool"),
    ("_[_]", Index, "(list<A>, int) -> A; (map<A, B>, A) -> B"),
    ("@in", InList, "(A, list<A>) -> bool"),
    ("@in", Unit, "(A, map<A, B>) -> bool"),
    ("cel.@mapInsert", Unit, "(map<A, B>, A, B) -> map<A, B>; (map<A, B>, map<A, B>) -> map<A, B>"),

    // Conversions.
    ("type", Unit, "(A) -> type<A>"),
    ("dyn", Identity, "(A) -> dyn"),
    ("bool", Unit, "(bool) -> bool; (string) -> bool"),
    ("bytes", Unit, "(bytes) -> bytes"),
    ("bytes", Encode, "(string) -> bytes"),
    ("double", Unit, "(double) -> double; (int) -> double; (string) -> double; (uint) -> double"),
    ("duration", Unit, "(duration) -> duration; (int) -> duration; (string) -> duration"),
    ("int", Unit, "(int) -> int; (double) -> int; (duration) -> int; (string) -> int;
        (timestamp) -> int; (uint) -> int"),
    ("string", Unit, "(string) -> string; (bool) -> string"),
    ("string", Decode, "(bytes) -> string"),
    ("string", Unit, "(double) -> string; (duration) -> string; (int) -> string;
        (timestamp) -> string; (uint) -> string; (IP) -> string; (CIDR) -> string"),
    ("timestamp", Unit, "(timestamp) -> timestamp; (int) -> timestamp; (string) -> timestamp"),
    ("uint", Unit, "(uint) -> uint; (double) -> uint; (int) -> uint; (string) -> uint"),

    // Times.
    ("getFullYear getMonth getDayOfYear getDayOfMonth getDate getDayOfWeek
        getHours getMinutes getSeconds getMilliseconds", Unit,
        "timestamp.() -> int; timestamp.(string) -> int"),
    ("getHours getMinutes getSeconds getMilliseconds", Unit, "duration.() -> int"),

    // Lists and sets.
    ("size", Unit, "(bytes) -> int; bytes.() -> int; (list<A>) -> int; list<A>.() -> int;
        (map<A, B>) -> int; map<A, B>.() -> int; (string) -> int; string.() -> int"),
    ("isSorted", Traverse, "list<int>.() -> bool; list<uint>.() -> bool; list<double>.() -> bool;
        list<bool>.() -> bool; list<duration>.() -> bool; list<timestamp>.() -> bool;
        list<string>.() -> bool; list<bytes>.() -> bool"),
    ("sum min max", Traverse, "list<int>.() -> int; list<uint>.() -> uint; list<double>.() -> double"),
    ("min max", Traverse, "list<bool>.() -> bool"),
    ("sum min max", Traverse, "list<duration>.() -> duration"),
    ("min max", Traverse,
        "list<timestamp>.() -> timestamp; list<string>.() -> string; list<bytes>.() -> bytes"),
    ("indexOf lastIndexOf", Traverse,
        "list<A>.(A) -> int; string.(string) -> int; string.(string, int) -> int"),
    ("sets.contains sets.intersects", Pairs(1), "(list<A>, list<A>) -> bool"),
    ("sets.equivalent", Pairs(2), "(list<A>, list<A>) -> bool"),

    // Strings.
    ("contains", Contains, "string.(string) -> bool"),
    ("startsWith endsWith", Scan(1), "string.(string) -> bool"),
    ("matches", Unit, "(string, string) -> bool"),
    ("matches", Match, "string.(string) -> bool"),
    ("find", Find, "string.(string) -> string"),
    ("findAll", Find, "string.(string) -> list<string>; string.(string, int) -> list<string>"),
    ("charAt", Unit, "string.(int) -> string"),
    ("lowerAscii upperAscii trim", Rewrite, "string.() -> string"),
    ("substring", Rewrite, "string.(int) -> string; string.(int, int) -> string"),
    ("replace", Replace, "string.(string, string) -> string; string.(string, string, int) -> string"),
    ("split", Split, "string.(string) -> list<string>; string.(string, int) -> list<string>"),
    ("join", Join, "list<string>.() -> string; list<string>.(string) -> string"),
    ("format", Scan(0), "string.(list<dyn>) -> string"),
    ("strings.quote", Quote, "(string) -> string"),

    // Optionals.
    ("optional.of optional.ofNonZeroValue", Unit, "(A) -> optional<A>"),
    ("optional.none", Unit, "() -> optional<A>"),
    ("optional.unwrap", Unit, "(list<optional<A>>) -> list<A>"),
    ("unwrapOpt", Unit, "list<optional<A>>.() -> list<A>"),
    ("value", Unit, "optional<A>.() -> A"),
    ("hasValue", Unit, "optional<A>.() -> bool"),
    ("or", Unit, "optional<A>.(optional<A>) -> optional<A>"),
    ("orValue", Unit, "optional<A>.(A) -> A"),
    ("first last", Unit, "list<A>.() -> optional<A>"),
    ("_[?_]", Unit, "(list<A>, int) -> optional<A>"),
    ("_[?_] _[_]", Unit, "(optional<list<A>>, int) -> optional<A>"),
    ("_[?_]", Unit, "(map<A, B>, A) -> optional<B>"),
    ("_[?_] _[_]", Unit, "(optional<map<A, B>>, A) -> optional<B>"),

    // URLs.
    ("url", Rewrite, "(string) -> URL"),
    ("isURL", Unit, "(string) -> bool"),
    ("getScheme getHost getHostname getPort getEscapedPath", Unit, "URL.() -> string"),
    ("getQuery", Unit, "URL.() -> map<string, list<string>>"),

    // Quantities and semantic versions.
    ("quantity", Scan(0), "(string) -> Quantity"),
    ("isQuantity", Scan(0), "(string) -> bool"),
    ("sign", Unit, "(Quantity) -> int"),
    ("isInteger", Unit, "Quantity.() -> bool"),
    ("asInteger", Unit, "Quantity.() -> int"),
    ("asApproximateFloat", Unit, "Quantity.() -> double"),
    ("add sub", Unit, "Quantity.(Quantity) -> Quantity; Quantity.(int) -> Quantity"),
    ("isGreaterThan isLessThan", Unit, "Quantity.(Quantity) -> bool; Semver.(Semver) -> bool"),
    ("compareTo", Unit, "Quantity.(Quantity) -> int; Semver.(Semver) -> int"),
    ("semver", Scan(0), "(string) -> Semver; (string, bool) -> Semver"),
    ("isSemver", Scan(0), "(string) -> bool; (string, bool) -> bool"),
    ("major minor patch", Unit, "Semver.() -> int"),

    // Addresses.
    ("ip", Scan(0), "(string) -> IP"),
    ("ip", Unit, "CIDR.() -> IP"),
    ("cidr", Scan(0), "(string) -> CIDR"),
    ("isIP isCIDR", Scan(0), "(string) -> bool"),
    ("ip.isCanonical", ScanTwice, "(string) -> bool"),
    ("family", Unit, "IP.() -> int"),
    ("isUnspecified isLoopback isLinkLocalMulticast isLinkLocalUnicast isGlobalUnicast", Unit,
        "IP.() -> bool"),
    ("containsIP", ScanArgumentPlus(4), "CIDR.(string) -> bool"),
    ("containsIP", Flat(4), "CIDR.(IP) -> bool"),
    ("containsCIDR", ScanArgumentPlus(7), "CIDR.(string) -> bool"),
    ("containsCIDR", Flat(7), "CIDR.(CIDR) -> bool"),
    ("prefixLength", Unit, "CIDR.() -> int"),
    ("masked", Unit, "CIDR.() -> CIDR"),

    // Named formats.
    ("format.dns1123Label format.dns1123Subdomain format.dns1035Label format.qualifiedName
        format.dns1123LabelPrefix format.dns1123SubdomainPrefix format.dns1035LabelPrefix
        format.labelValue format.uri format.uuid format.byte format.date format.datetime", Unit,
        "() -> Format"),
    ("format.named", Unit, "(string) -> optional<Format>"),
    ("validate", Validate, "Format.(string) -> optional<list<string>>"),

    // A CRD has no `authorizer`, but these compile on a `dyn`.
    ("path", Unit, "Authorizer.(string) -> PathCheck"),
    ("group", Unit, "Authorizer.(string) -> GroupCheck"),
    ("serviceAccount", Unit, "Authorizer.(string, string) -> Authorizer"),
    ("resource", Unit, "GroupCheck.(string) -> ResourceCheck"),
    ("subresource namespace name", Unit, "ResourceCheck.(string) -> ResourceCheck"),
    ("fieldSelector labelSelector", Selector, "ResourceCheck.(string) -> ResourceCheck"),
    ("check", Flat(350_000), "PathCheck.(string) -> Decision; ResourceCheck.(string) -> Decision"),
    ("allowed errored", Unit, "Decision.() -> bool"),
    ("reason error", Unit, "Decision.() -> string"),
];
