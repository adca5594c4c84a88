//! The promise, as a property of many Rust types: what serde writes comes back unchanged, and
//! nothing is stored that serde cannot read.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::net::{IpAddr, Ipv4Addr};
use std::num::{NonZeroI16, NonZeroU8};

use arbitrary::{Arbitrary, Unstructured};
use fastrand::Rng;
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{objects, types};

macro_rules! types {
    ($($item:item)*) => {$(
        #[derive(Arbitrary, Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
        $item
    )*};
}

types! {
    struct Field<T> { v: T }
    struct Skipped<T> {
        #[serde(skip_serializing_if = "Option::is_none")]
        v: Option<T>,
    }
    struct Flat<T> { id: u8, #[serde(flatten)] rest: T }
    struct Both { #[serde(flatten)] a: External, #[serde(flatten)] b: Internal }
    struct Plain { name: String, on: bool, note: Option<String>, tags: Vec<u16> }
    struct Unit;
    struct Name(String);
    struct Integers { a: i8, b: u8, c: i32, d: u32, e: i64, f: NonZeroU8, g: NonZeroI16 }
    struct Defaults { #[serde(default = "three")] n: u8, #[serde(default = "some")] m: Option<u8> }
    struct Renamed { #[serde(rename(serialize = "size", deserialize = "count"), alias = "size")] count: i32 }
    #[serde(deny_unknown_fields)]
    struct Closed { a: i32, b: Option<bool> }
    #[serde(deny_unknown_fields)]
    struct Exact { a: i32 }
    enum Level { On, Off, #[serde(rename = "1_000")] Many }
    enum Documented {
        /// The first.
        A,
        B,
    }
    enum External { Git { url: String, depth: Option<u8> }, Port(u16), Pair(i8, i8) }
    enum Mixed { Never, Always, Limited { times: u8 }, Named(Option<String>) }
    #[serde(tag = "type")]
    enum Internal { Disk { path: String }, Plain(Plain), Memory }
    #[serde(tag = "kind")]
    enum Shared { Flag { value: bool }, Count { value: Option<u8> }, List { value: Vec<Level> }, Object { value: Plain }, Level { value: Option<Level> } }
    #[serde(tag = "kind")]
    enum Ranges { Small { n: u8 }, Large { n: i32 }, Text { n: String } }
    #[serde(tag = "t", content = "c")]
    enum Adjacent { Count(i32), Text(String), Nested(Internal), Other(External), Nothing }
    #[serde(tag = "kind", deny_unknown_fields)]
    enum Strict { A { a: u8 }, B { b: u8, c: Option<u8> } }
    #[serde(tag = "kind")]
    enum VariantDefaults { A { #[serde(default = "three")] n: u8 }, B { #[serde(default)] n: u8 }, C }
    #[serde(untagged)]
    enum Untagged { Far { name: String, cluster: u8 }, Near { name: String } }
    #[serde(untagged)]
    enum IntOrText { Int(i16), Text(String) }
    #[serde(untagged)]
    enum OneOrMany { One(Level), Many(Vec<u8>), Flag(bool), Exact(Exact), Nothing }
    enum Wrapper { Bare, Inner(Mixed), Maybe(Option<Mixed>) }
    #[serde(tag = "t", content = "c")]
    enum Holder { A(Wrapper), B(Mixed), C(OneOrMany), D(Option<Level>) }
    enum Fallback { Fast, #[serde(untagged)] Custom(u8) }
    #[serde(tag = "outer")]
    enum Nested { In(Internal), Ex(External), Leaf }
}

fn three() -> u8 {
    3
}

fn some() -> Option<u8> {
    Some(30)
}

pub(crate) struct Shape {
    pub name: &'static str,
    pub crd: Value,
    generate: fn(&[u8]) -> Value,
    /// The value that serde reads, as `Debug` prints it.
    read: fn(&Value) -> Option<String>,
}

fn shape<T>() -> Shape
where
    T: for<'a> Arbitrary<'a> + Serialize + DeserializeOwned + JsonSchema + Debug,
{
    let registry = types::registry::<T>();
    let name = std::any::type_name::<T>();
    let findings = registry.findings();
    assert!(
        findings
            .iter()
            .all(|finding| finding.rule() != "loose-schema"),
        "{name}: {findings:#?}"
    );
    Shape {
        name,
        crd: types::only_crd(&registry),
        generate: |bytes| {
            json!(
                T::arbitrary(&mut Unstructured::new(bytes))
                    .or(T::arbitrary(&mut Unstructured::new(&[1; 64])))
                    .unwrap()
            )
        },
        read: |value| T::deserialize(value).ok().map(|value| format!("{value:?}")),
    }
}

pub(crate) fn all() -> Vec<Shape> {
    macro_rules! shapes {
        ($($ty:ty),* $(,)?) => { vec![$(shape::<$ty>()),*] };
    }
    shapes![
        Plain,
        Integers,
        Defaults,
        Renamed,
        Closed,
        External,
        Internal,
        Shared,
        Ranges,
        Adjacent,
        Strict,
        VariantDefaults,
        Untagged,
        Nested,
        Both,
        Field<Unit>,
        Field<Name>,
        Field<char>,
        Field<IpAddr>,
        Field<Ipv4Addr>,
        Field<[u8; 2]>,
        Field<(String, i32)>,
        Field<Level>,
        Field<Option<Level>>,
        Field<Option<Documented>>,
        Field<Mixed>,
        Field<Option<Mixed>>,
        Field<IntOrText>,
        Field<OneOrMany>,
        Field<Fallback>,
        Field<Wrapper>,
        Holder,
        Field<Vec<Option<Internal>>>,
        Field<Vec<IntOrText>>,
        Field<BTreeSet<i8>>,
        Field<BTreeMap<Level, Option<u8>>>,
        Field<BTreeMap<String, Option<Level>>>,
        Skipped<Level>,
        Skipped<External>,
        Skipped<Plain>,
        Flat<Plain>,
        Flat<External>,
        Flat<Option<External>>,
        Flat<Internal>,
        Flat<Untagged>,
        Flat<Adjacent>,
        Flat<Level>,
        Flat<Mixed>,
    ]
}

impl Shape {
    /// `store` gives what a server would keep of each spec, or `None` where it refuses one.
    pub(crate) fn keeps_the_promise(
        &self,
        rounds: usize,
        store: impl Fn(&[Value]) -> Vec<Option<Value>>,
    ) {
        let (name, rng) = (self.name, &mut Rng::with_seed(7));
        let mut bytes = || {
            std::iter::repeat_with(|| rng.u8(..))
                .take(48)
                .collect::<Vec<_>>()
        };
        let written: Vec<_> = (0..rounds).map(|_| (self.generate)(&bytes())).collect();
        for (sent, stored) in written.iter().zip(store(&written)) {
            let stored = stored.unwrap_or_else(|| panic!("{name}: refuses {sent}"));
            assert_eq!(
                (self.read)(&stored),
                (self.read)(sent),
                "{name}: {sent} comes back as {stored}"
            );
        }

        let mutants = written
            .iter()
            .cycle()
            .take(rounds * 6)
            .map(|value| objects::mutate(value, rng));
        let mut unreadable: Vec<_> = mutants
            .filter(|value| (self.read)(value).is_none())
            .collect();
        // A bug of the server's, in `docs/limits.md`: a string with a format accepts a list.
        unreadable.retain(|value| !(name.contains("Ipv4Addr") && value["v"].is_array()));
        assert!(!unreadable.is_empty(), "{name}: no mutation was unreadable");
        for (sent, stored) in unreadable.iter().zip(store(&unreadable)) {
            assert!(
                stored.is_none_or(|stored| (self.read)(&stored).is_some()),
                "{name}: stores {sent}, which Rust cannot read"
            );
        }
    }
}
