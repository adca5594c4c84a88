//! A marker as a key of `#[crd(..)]`, and as the value that `Options::root` takes.

use crdgen_core::toolkit::pascal_case;
use crdgen_engine::model::Path;

use super::code::{attribute, indented};
use super::literal;

/// rustfmt puts each argument of an attribute on a line of its own once they are wider than this.
const WIDEST_ARGUMENTS: usize = 70;

#[derive(Clone)]
pub(crate) struct Marker {
    /// The marker's name in snake case.
    key: String,
    arguments: Arguments,
}

/// Each `String` is Rust source, unless it is called a word.
#[derive(Clone)]
pub(crate) enum Arguments {
    None,
    One(String),
    List(Vec<String>),
    /// The word for a variant of the marker's own enum.
    Variant(String),
    /// The word for each `Addition`.
    Additions(Vec<&'static str>),
    /// The argument of `new`, and the methods to call on the result.
    Built(String, Vec<Method>),
    /// Another marker, perhaps after a path.
    Around(Option<String>, Box<Marker>),
}

#[derive(Clone)]
pub(crate) enum Method {
    Flag(&'static str),
    /// The method's name, and the text to give it.
    Text(&'static str, String),
    /// The name of a variant of `Reason`.
    Reason(String),
}

impl Marker {
    pub(crate) fn new(key: &str, arguments: Arguments) -> Self {
        Self {
            key: key.to_owned(),
            arguments,
        }
    }

    pub(crate) fn flag(key: &str) -> Self {
        Self::new(key, Arguments::None)
    }

    /// Wraps the marker in `items` or `values`. The path of `at` leads into a list by itself.
    pub(crate) fn inside(self, key: &str) -> Self {
        if key == "items" && self.key == "at" {
            return self;
        }
        Self::new(key, Arguments::Around(None, self.into()))
    }

    /// Wraps the marker in `at`, so that it can stand on a type and apply to `path` inside that type.
    pub(crate) fn at(self, path: &Path) -> Self {
        if path.steps().is_empty() {
            return self;
        }
        let path = literal::string(&path.to_string()[1..]);
        Self::new("at", Arguments::Around(Some(path), self.into()))
    }

    /// `max_length = 9`. A long rule has each of its arguments on a line of its own.
    fn entry(&self) -> String {
        let key = &self.key;
        match &self.arguments {
            Arguments::None => key.clone(),
            Arguments::One(value) => format!("{key} = {value}"),
            Arguments::List(values) => format!("{key}({})", values.join(", ")),
            Arguments::Variant(word) => format!("{key} = {word:?}"),
            Arguments::Additions(words) => format!("{key}({})", words.join(", ")),
            Arguments::Built(first, methods) => {
                let option = |method: &Method| match method {
                    Method::Flag(name) => (*name).to_owned(),
                    Method::Text(name, text) => format!("{name} = {}", literal::string(text)),
                    Method::Reason(name) => format!("reason = {:?}", name.to_lowercase()),
                };
                let all = Vec::from_iter(
                    [first.clone()]
                        .into_iter()
                        .chain(methods.iter().map(option)),
                );
                if methods.is_empty() || all.join(", ").len() <= WIDEST_ARGUMENTS {
                    format!("{key}({})", all.join(", "))
                } else {
                    format!("{key}(\n{})", indented(&all.join(",\n")))
                }
            }
            Arguments::Around(path, inner) => format!("{key}({}{})", before(path), inner.entry()),
        }
    }

    /// `marker::MaxLength(9)`. A long chain of calls has one call on each line.
    pub(crate) fn expression(&self) -> String {
        let name = format!("marker::{}", pascal_case(&self.key));
        match &self.arguments {
            Arguments::None => name,
            Arguments::One(value) => format!("{name}({value})"),
            Arguments::List(values) => format!("{name}(&[{}])", values.join(", ")),
            Arguments::Variant(word) => format!("{name}::{}", pascal_case(word)),
            Arguments::Additions(words) => {
                let variant = |word: &&str| format!("marker::Addition::{}", pascal_case(word));
                format!(
                    "{name}(&[{}])",
                    Vec::from_iter(words.iter().map(variant)).join(", ")
                )
            }
            Arguments::Built(first, methods) => {
                let mut calls = vec![format!("{name}::new({first})")];
                calls.extend(methods.iter().map(|method| match method {
                    Method::Flag(name) => format!(".{name}()"),
                    Method::Text(name, text) => format!(".{name}({})", literal::string(text)),
                    Method::Reason(name) => format!(".reason(marker::Reason::{name})"),
                }));
                let is_short = calls.concat().len() <= WIDEST_ARGUMENTS;
                calls.join(if is_short { "" } else { "\n    " })
            }
            Arguments::Around(path, inner) => {
                format!("{name}({}{})", before(path), inner.expression())
            }
        }
    }
}

fn before(path: &Option<String>) -> String {
    path.iter().map(|path| format!("{path}, ")).collect()
}

/// `#[crd(..)]` attributes, each with as many of the markers as fit on its line.
pub(crate) fn attributes<'m>(markers: impl IntoIterator<Item = &'m Marker>) -> String {
    let mut lines: Vec<Vec<String>> = Vec::new();
    for entry in markers.into_iter().map(Marker::entry) {
        match lines.last_mut() {
            Some(line) if line.join(", ").len() + ", ".len() + entry.len() <= WIDEST_ARGUMENTS => {
                line.push(entry)
            }
            _ => lines.push(vec![entry]),
        }
    }
    lines
        .into_iter()
        .map(|line| attribute("crd", line))
        .collect()
}
