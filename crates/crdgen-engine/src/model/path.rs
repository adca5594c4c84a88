//! The way from a root to a place in an object or a schema.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Keyword, keywords};

keywords! {
    /// A keyword that combines a list of schemas.
    Junctor { AllOf = "allOf", AnyOf = "anyOf", OneOf = "oneOf" }
}

/// One step of a [`Path`]. Objects have only fields and indexes; schemas have all but indexes.
#[allow(missing_docs, reason = "a case is named after where it leads")]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    Field(String),
    Index(usize),
    /// Every item of a list.
    Items,
    /// Every value of a map.
    Values,
    Branch(Junctor, usize),
    Not,
}

/// Displays as users write it: `.spec.ports[].name`, `.spec.env{}`, `.labels["a.b"]`.
/// Branches describe the same value as their parent, so they are not shown.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Path(Vec<Step>);

impl Path {
    /// The empty path.
    pub fn root() -> Self {
        Self::default()
    }

    /// A path of fields alone: `Path::of(["spec", "names"])`.
    pub fn of<'a>(fields: impl IntoIterator<Item = &'a str>) -> Self {
        fields
            .into_iter()
            .map(|name| Step::Field(name.to_owned()))
            .collect()
    }

    /// Reads a path as it is displayed. The first dot may be left out.
    pub fn parse(mut text: &str) -> Option<Self> {
        let mut path = Self::root();
        while !matches!(text, "" | ".") {
            let rest = text.strip_prefix('.').unwrap_or(text);
            let (step, length) = match rest.as_bytes() {
                [b'[', b']', ..] => (Step::Items, 2),
                [b'{', b'}', ..] => (Step::Values, 2),
                [b'[', quoted @ ..] => {
                    let mut names = serde_json::Deserializer::from_slice(quoted).into_iter();
                    let name = names.next()?.ok()?;
                    let end = names.byte_offset();
                    (quoted.get(end) == Some(&b']')).then_some((Step::Field(name), end + 2))?
                }
                _ => {
                    let name = rest
                        .split(['.', '[', '{'])
                        .next()
                        .filter(|name| !name.is_empty())?;
                    (Step::Field(name.to_owned()), name.len())
                }
            };
            path.push(step);
            text = &rest[length..];
        }
        Some(path)
    }

    /// The steps from the root.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// Adds a step at the end.
    pub fn push(&mut self, step: Step) {
        self.0.push(step);
    }

    /// Removes the last step.
    pub fn pop(&mut self) -> Option<Step> {
        self.0.pop()
    }

    /// Copies the path and adds a step.
    pub fn with(&self, step: Step) -> Self {
        self.0.iter().cloned().chain([step]).collect()
    }

    pub(crate) fn field(&self, name: &str) -> Self {
        self.with(Step::Field(name.to_owned()))
    }

    /// Copies the path and adds an index.
    pub fn index(&self, index: usize) -> Self {
        self.with(Step::Index(index))
    }

    pub(crate) fn join(&self, rest: &Self) -> Self {
        self.0.iter().chain(&rest.0).cloned().collect()
    }

    /// Whether the path is `prefix` or lies below it.
    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.starts_with(&prefix.0)
    }

    /// Converts this schema path to a path in the CRD's manifest, under `spec.versions[version]`.
    pub fn in_manifest(&self, version: usize) -> Self {
        let field = |name: &str| Step::Field(name.to_owned());
        let mut path = Self::of(["spec", "versions"]).index(version);
        path.0.extend([field("schema"), field("openAPIV3Schema")]);
        for step in &self.0 {
            match step {
                Step::Field(name) => path.0.extend([field("properties"), field(name)]),
                Step::Items | Step::Index(_) => path.push(field("items")),
                Step::Values => path.push(field("additionalProperties")),
                Step::Branch(junctor, index) => {
                    path.0
                        .extend([field(junctor.as_str()), Step::Index(*index)]);
                }
                Step::Not => path.push(field("not")),
            }
        }
        path
    }
}

impl FromIterator<Step> for Path {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plain = |name: &str| {
            !name.is_empty()
                && name
                    .chars()
                    .all(|c| c.is_alphanumeric() || "_-$".contains(c))
        };
        let mut text = String::new();
        for step in &self.0 {
            match step {
                Step::Field(name) if plain(name) => text += &format!(".{name}"),
                Step::Field(name) => text += &format!("[{}]", Value::from(name.as_str())),
                Step::Index(index) => text += &format!("[{index}]"),
                Step::Items => text += "[]",
                Step::Values => text += "{}",
                Step::Branch(..) | Step::Not => {}
            }
        }
        if !text.starts_with('.') {
            text.insert(0, '.');
        }
        f.pad(&text)
    }
}

impl Serialize for Path {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
