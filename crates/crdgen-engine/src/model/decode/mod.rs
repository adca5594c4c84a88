//! JSON to the model, as Go decodes it: null is absent, and so is an empty string unless the
//! server tells the two apart. Decoding never stops; it notes each problem and goes on.

mod crd;
mod schema;

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{Finding, Keyword, LintRule, Path, Step, nearest};

/// The model, and what it could not take from the document.
#[derive(Debug)]
pub struct Decoded<T> {
    /// The model, which is blank wherever there was a problem.
    pub value: T,
    /// The parts of the document that the model left out.
    pub problems: Vec<Problem>,
}

/// A part of a document that the model left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    /// Why the part was left out.
    pub kind: ProblemKind,
    /// The place in the document.
    pub at: Path,
    /// What is wrong.
    pub message: String,
    /// How to fix the problem.
    pub help: Option<String>,
}

/// Why the model left out a part of a document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    /// The value does not have the field's JSON type.
    WrongType,
    /// The value is not among the field's fixed words, or a required word is missing.
    UnknownValue,
    /// JSON Schema that CRDs do not allow.
    Forbidden,
    /// A field that the server drops. The only kind that it does not refuse.
    Ignored,
}

impl Problem {
    /// The same problem in a CRD that crdgen writes, which lacks the keys that the server lacks.
    #[must_use]
    pub fn left_out(mut self) -> Self {
        if let (ProblemKind::Ignored, Some(Step::Field(name))) = (self.kind, self.at.steps().last())
        {
            self.message =
                format!("the server has no field `{name}` here, so crdgen leaves it out");
        }
        self
    }

    /// Reports the problem as a finding about the field at `path`.
    pub fn finding(&self, path: Path) -> Finding {
        let message = &self.message;
        let finding = match self.kind {
            ProblemKind::WrongType => Finding::new(LintRule::WrongFieldType, path, message),
            ProblemKind::UnknownValue => Finding::new(LintRule::UnsupportedValue, path, message),
            ProblemKind::Forbidden => Finding::new(LintRule::ForbiddenKeyword, path, message),
            ProblemKind::Ignored => Finding::new(LintRule::IgnoredKeyword, path, message),
        };
        Finding {
            help: self.help.clone(),
            ..finding
        }
    }
}

#[derive(Default)]
struct Decoder {
    at: Path,
    problems: Vec<Problem>,
}

trait Decode: Sized {
    /// Returns `None` after noting a problem.
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self>;
}

impl Decoder {
    fn run<T: Decode + Default>(value: &Value) -> Decoded<T> {
        let mut decoder = Self::default();
        let value = T::decode(value, &mut decoder).unwrap_or_default();
        Decoded {
            value,
            problems: decoder.problems,
        }
    }

    fn note(&mut self, kind: ProblemKind, message: String, help: Option<String>) {
        self.problems.push(Problem {
            kind,
            at: self.at.clone(),
            message,
            help,
        });
    }

    fn inside<T>(&mut self, step: Step, decode: impl FnOnce(&mut Self) -> T) -> T {
        self.at.push(step);
        let decoded = decode(self);
        self.at.pop();
        decoded
    }

    fn expect<T>(&mut self, wanted: &str, value: &Value, read: Option<T>) -> Option<T> {
        if read.is_none() {
            let found = match value {
                Value::Array(_) => "a list".to_owned(),
                Value::Object(_) => "an object".to_owned(),
                Value::String(_) => "a string".to_owned(),
                scalar => format!("`{scalar}`"),
            };
            let help = (wanted == "a string" && !value.is_array() && !value.is_object())
                .then(|| "put the value in quotes".to_owned());
            self.note(
                ProblemKind::WrongType,
                format!("expected {wanted}, found {found}"),
                help,
            );
        }
        read
    }

    /// Decodes an object, then notes the members that `read` did not ask for.
    fn object<T>(&mut self, value: &Value, read: impl FnOnce(&mut Members) -> T) -> Option<T> {
        let map = self.expect("an object", value, value.as_object())?;
        let mut members = Members {
            map,
            unread: map.len(),
            asked: Vec::with_capacity(48),
            decoder: self,
        };
        let decoded = read(&mut members);
        members.note_unknown();
        Some(decoded)
    }

    /// Decodes a list item or a map value. As in Go, null gives the zero value.
    fn element<T: Decode + Default>(&mut self, step: Step, value: &Value) -> T {
        match value {
            Value::Null => T::default(),
            value => self
                .inside(step, |decoder| T::decode(value, decoder))
                .unwrap_or_default(),
        }
    }
}

struct Members<'a> {
    map: &'a Map<String, Value>,
    unread: usize,
    asked: Vec<&'static str>,
    decoder: &'a mut Decoder,
}

impl<'a> Members<'a> {
    fn raw(&mut self, name: &'static str) -> Option<&'a Value> {
        if self.unread == 0 {
            return None;
        }
        self.asked.push(name);
        let value = self.map.get(name)?;
        self.unread -= 1;
        (!value.is_null()).then_some(value)
    }

    fn with<T>(
        &mut self,
        name: &'static str,
        decode: impl FnOnce(&Value, &mut Decoder) -> Option<T>,
    ) -> Option<T> {
        let value = self.raw(name)?;
        self.decoder
            .inside(Step::Field(name.to_owned()), |decoder| {
                decode(value, decoder)
            })
    }

    fn optional<T: Decode>(&mut self, name: &'static str) -> Option<T> {
        self.with(name, T::decode)
    }

    fn get<T: Decode + Default>(&mut self, name: &'static str) -> T {
        self.optional(name).unwrap_or_default()
    }

    /// Reads a string field, and treats an empty string as absent.
    fn text(&mut self, name: &'static str) -> Option<String> {
        self.optional::<String>(name)
            .filter(|text| !text.is_empty())
    }

    fn object<T>(&mut self, name: &'static str, read: impl FnOnce(&mut Members) -> T) -> Option<T> {
        self.with(name, |value, decoder| decoder.object(value, read))
    }

    fn required_word<K: Keyword + Default>(&mut self, name: &'static str) -> K {
        if self.map.get(name).is_none_or(Value::is_null) {
            let help = Some(format!("use one of {}", words::<K>()));
            self.note(
                name,
                ProblemKind::UnknownValue,
                format!("`{name}` is required"),
                help,
            );
        }
        self.get(name)
    }

    fn note(&mut self, name: &str, kind: ProblemKind, message: String, help: Option<String>) {
        self.decoder
            .inside(Step::Field(name.to_owned()), |decoder| {
                decoder.note(kind, message, help)
            });
    }

    /// Takes the members that were not asked for, as they are.
    fn rest(&mut self) -> BTreeMap<String, Value> {
        if std::mem::take(&mut self.unread) == 0 {
            return BTreeMap::new();
        }
        (self.map.iter())
            .filter(|(name, value)| !value.is_null() && !self.asked.contains(&name.as_str()))
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect()
    }

    fn note_unknown(&mut self) {
        if self.unread == 0 {
            return;
        }
        let asked = std::mem::take(&mut self.asked);
        for name in self
            .map
            .keys()
            .filter(|name| !asked.contains(&name.as_str()))
        {
            let help = match (replacement(name), nearest(name, asked.iter().copied())) {
                (Some(replacement), _) => replacement.to_owned(),
                (None, Some(near)) => format!("did you mean `{near}`?"),
                (None, None) => "remove it".to_owned(),
            };
            let message = format!(
                "the server has no field `{name}` here: `kubectl apply` fails on it, and other clients lose it"
            );
            self.note(name, ProblemKind::Ignored, message, Some(help));
        }
    }
}

/// Advice on what to write instead of a JSON Schema keyword or a `v1beta1` field.
fn replacement(name: &str) -> Option<&'static str> {
    Some(match name {
        "const" => "use an `enum` with one value",
        "examples" => "use `example`",
        "if" | "then" | "else" | "contains" | "propertyNames" | "dependentRequired" => {
            "use a CEL rule"
        }
        "validation" => "give each of `spec.versions` a `schema`",
        _ => return None,
    })
}

fn words<K: Keyword>() -> String {
    let words: Vec<_> = K::ALL
        .iter()
        .map(|word| format!("`{}`", word.as_str()))
        .collect();
    words.join(", ")
}

impl<K: Keyword> Decode for K {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let word = decoder.expect("a string", value, value.as_str())?;
        K::parse(word).or_else(|| {
            let help = Some(format!("use one of {}", words::<K>()));
            decoder.note(
                ProblemKind::UnknownValue,
                format!("{value} is not a supported value"),
                help,
            );
            None
        })
    }
}

macro_rules! decode_scalars {
    ($($ty:ty, $wanted:literal, $read:expr;)+) => {$(
        impl Decode for $ty {
            fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
                let read: fn(&Value) -> Option<Self> = $read;
                decoder.expect($wanted, value, read(value))
            }
        }
    )+};
}

decode_scalars! {
    String, "a string", |value| value.as_str().map(str::to_owned);
    bool, "true or false", Value::as_bool;
    f64, "a number", Value::as_f64;
    i64, "a 64-bit integer", Value::as_i64;
    i32, "a 32-bit integer", |value| value.as_i64()?.try_into().ok();
    Value, "any value", |value| Some(super::sorted(value.clone()));
}

impl<T: Decode + Default> Decode for Vec<T> {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let items = decoder
            .expect("a list", value, value.as_array())?
            .iter()
            .enumerate();
        Some(
            items
                .map(|(index, item)| decoder.element(Step::Index(index), item))
                .collect(),
        )
    }
}

impl<T: Decode + Default> Decode for BTreeMap<String, T> {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        let members = decoder
            .expect("an object", value, value.as_object())?
            .iter();
        let decode = |(name, member): (&String, _)| {
            (
                name.clone(),
                decoder.element(Step::Field(name.clone()), member),
            )
        };
        Some(members.map(decode).collect())
    }
}
