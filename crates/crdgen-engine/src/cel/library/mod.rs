//! The functions that rules may call, with their types and prices.

mod table;

use std::collections::HashMap;
use std::sync::LazyLock;

use super::cost::Price;
use super::types::{Opaque, Ty};
use crate::model::Keyword;

/// The most type variables that a signature has: `A` and `B`.
pub(super) const VARIABLES: usize = 2;

/// One way to call a function.
#[derive(Debug)]
pub(super) struct Overload {
    pub is_method: bool,
    /// A method's receiver is the first.
    pub parameters: Vec<Ty<'static>>,
    pub result: Ty<'static>,
    pub is_generic: bool,
    pub price: Price,
    /// As the table has it: `(string) -> bool`, or `string.(int) -> string`.
    signature: &'static str,
}

static FUNCTIONS: LazyLock<HashMap<&str, Vec<Overload>>> = LazyLock::new(|| {
    let mut functions: HashMap<_, Vec<_>> = HashMap::new();
    for (names, price, signatures) in table::ROWS {
        for name in names.split_whitespace() {
            let overloads = signatures
                .split(';')
                .filter_map(|text| Overload::read(text, *price));
            functions.entry(name).or_default().extend(overloads);
        }
    }
    functions
});

/// In the server's order, which decides what an undecided type becomes.
pub(super) fn overloads(function: &str) -> &'static [Overload] {
    FUNCTIONS.get(function).map_or(&[], Vec::as_slice)
}

pub(super) fn names() -> impl Iterator<Item = &'static str> {
    table::ROWS
        .iter()
        .flat_map(|(names, ..)| names.split_whitespace())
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
        "bool" => Ty::Bool,
        "int" => Ty::Int,
        "uint" => Ty::Uint,
        "double" => Ty::Double,
        "string" => Ty::String,
        "bytes" => Ty::Bytes,
        "duration" => Ty::Duration,
        "timestamp" => Ty::Timestamp,
        "list" => Ty::list(read_type(words)?),
        "map" => Ty::map(read_type(words)?, read_type(words)?),
        "optional" => Ty::optional(read_type(words)?),
        "type" => Ty::type_of(read_type(words)?),
        other => Ty::Opaque(*Opaque::ALL.iter().find(|opaque| opaque.as_str() == other)?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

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
        for text in table::ROWS.iter().flat_map(|row| row.2.split(';')) {
            let overload = Overload::read(text, Price::Unit).expect(text);
            let mut types: Vec<_> = overload.parameters.iter().map(Ty::to_string).collect();
            let receiver = overload.is_method.then(|| types.remove(0) + ".");
            let (receiver, types) = (receiver.unwrap_or_default(), types.join(", "));
            let written = format!("{receiver}({types}) -> {}", overload.result);
            assert_eq!(written, variables_as_dyn(text.trim()));
        }
    }
}
