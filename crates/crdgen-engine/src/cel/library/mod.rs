//! The functions that rules may call: their signatures, their costs and their code.

mod table;

use std::collections::HashMap;
use std::sync::LazyLock;

use super::cost::Price;
use super::eval::CallCost;
use super::eval::functions::Implementation;
use super::types::{Opaque, Ty};
use crate::model::Keyword;
use crate::server_version::Feature;

/// The most type variables that a signature has: `A` and `B`.
pub(super) const VARIABLES: usize = 2;

struct Function {
    /// Separated by spaces. Several functions share an entry if all else is the same.
    names: &'static str,
    evaluation: Evaluation,
    /// The signatures are in the server's order, which decides what an undecided type becomes.
    signatures: &'static [Signatures],
    /// The feature that a server needs before a new rule may call the function, if any.
    feature: Option<Feature>,
}

/// Overloads of one function that are alike in all but their types.
struct Signatures {
    /// How the cost of these overloads is estimated.
    price: Price,
    /// Separated by `;`. A method's signature starts with its receiver.
    text: &'static str,
}

/// How a call gets its value. The interpreter evaluates and charges the variants without code,
/// since they do not simply take the values of all their arguments.
#[derive(Clone, Copy)]
pub(super) enum Evaluation {
    /// Evaluates every argument, charges the cost, and runs the code.
    Eager(CallCost, Implementation),
    /// Runs like `Eager`, but the server converts a constant in advance, at no cost.
    Conversion(CallCost, Implementation),
    And,
    Or,
    Conditional,
    NotStrictlyFalse,
    /// An index, or an optional field.
    Access {
        optional: bool,
    },
    /// An optional, or else the argument.
    Fallback {
        unwraps: bool,
    },
    /// The function compiles, but no rule of a CRD can get a value to call it on.
    Unavailable,
}

/// One way to call a function.
#[derive(Debug)]
pub(super) struct Overload {
    pub is_method: bool,
    /// A method's receiver is the first.
    pub parameters: Vec<Ty<'static>>,
    pub result: Ty<'static>,
    pub is_generic: bool,
    pub price: Price,
    /// The signature as the table has it, such as `(string) -> bool` or `string.(int) -> string`.
    signature: &'static str,
}

static BY_NAME: LazyLock<HashMap<&str, (&Function, Vec<Overload>)>> = LazyLock::new(|| {
    let entries = table::FUNCTIONS.iter().flat_map(|function| {
        let names = function.names.split_whitespace();
        names.map(move |name| (name, (function, function.overloads())))
    });
    entries.collect()
});

pub(super) fn find(function: &str) -> Option<Evaluation> {
    BY_NAME.get(function).map(|(entry, _)| entry.evaluation)
}

pub(super) fn feature(function: &str) -> Option<Feature> {
    BY_NAME.get(function)?.0.feature
}

/// An unknown function has no overloads.
pub(super) fn overloads(function: &str) -> &'static [Overload] {
    BY_NAME
        .get(function)
        .map_or(&[], |(_, overloads)| overloads)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    (table::FUNCTIONS.iter()).flat_map(|function| function.names.split_whitespace())
}

impl Function {
    const fn with(self, feature: Feature) -> Self {
        Self {
            feature: Some(feature),
            ..self
        }
    }

    fn overloads(&self) -> Vec<Overload> {
        let overloads = self.signatures.iter().flat_map(|group| {
            (group.text.split(';')).filter_map(|text| Overload::read(text, group.price))
        });
        overloads.collect()
    }
}

impl Overload {
    fn read(signature: &'static str, price: Price) -> Option<Self> {
        let signature = signature.trim();
        let is_method = !signature.starts_with('(');
        let mut words = signature
            .split(|c: char| !c.is_alphabetic())
            .filter(|w| !w.is_empty());
        let mut parameters: Vec<_> = std::iter::from_fn(|| read_type(&mut words)).collect();
        Some(Self {
            is_method,
            result: parameters.pop()?,
            parameters,
            is_generic: signature
                .split(|c: char| !c.is_alphabetic())
                .any(|word| word == "A"),
            price,
            signature,
        })
    }

    /// How a call is written: `string.charAt(int)`.
    pub(super) fn usage(&self, function: &str) -> String {
        let call = self.signature.split(" -> ").next().unwrap_or_default();
        call.replacen('(', &format!("{function}("), 1)
    }
}

fn read_type<'w>(words: &mut impl Iterator<Item = &'w str>) -> Option<Ty<'static>> {
    Some(match words.next()? {
        "A" => Ty::Variable(0),
        "B" => Ty::Variable(1),
        "dyn" => Ty::Dyn,
        "list" => Ty::list(read_type(words)?),
        "map" => Ty::map(read_type(words)?, read_type(words)?),
        "optional" => Ty::optional(read_type(words)?),
        "type" => Ty::type_of(read_type(words)?),
        other => match Opaque::ALL.iter().find(|opaque| opaque.as_str() == other) {
            Some(opaque) => Ty::Opaque(*opaque),
            None => Ty::scalar(other)?,
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_function_has_two_entries() {
        assert_eq!(names().count(), BY_NAME.len());
    }

    #[test]
    fn every_signature_is_read_whole() {
        let variables_as_dyn = |text: &str| {
            let words = text.split_inclusive(|c: char| !c.is_alphabetic());
            let erase = |word: &str| match word.trim_end_matches(|c: char| !c.is_alphabetic()) {
                "A" | "B" => format!("dyn{}", &word[1..]),
                _ => word.to_owned(),
            };
            words.map(erase).collect::<String>()
        };
        for text in table::FUNCTIONS
            .iter()
            .flat_map(|f| f.signatures)
            .flat_map(|s| s.text.split(';'))
        {
            let overload = Overload::read(text, Price::Unit).expect(text);
            let mut types: Vec<_> = overload.parameters.iter().map(Ty::to_string).collect();
            let receiver = overload.is_method.then(|| types.remove(0) + ".");
            let (receiver, types) = (receiver.unwrap_or_default(), types.join(", "));
            let written = format!("{receiver}({types}) -> {}", overload.result);
            assert_eq!(written, variables_as_dyn(text.trim()));
        }
    }
}
