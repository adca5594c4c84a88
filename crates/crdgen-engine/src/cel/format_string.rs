//! The format string of `'%s of %d'.format([a, b])`, which the checker and the evaluator both read.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Piece<'t> {
    Text(&'t str),
    /// `%d` or `%.2f`, which prints the next value.
    Clause {
        verb: char,
        precision: Option<i64>,
    },
}

/// A `%` that starts no clause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the format string has a `%` that starts no clause")]
pub(super) struct MalformedClause;

/// The pieces in order. A malformed clause ends them.
pub(super) fn pieces(mut text: &str) -> impl Iterator<Item = Result<Piece<'_>, MalformedClause>> {
    std::iter::from_fn(move || {
        if text.is_empty() {
            return None;
        }
        let next = first_piece(text);
        text = next.map_or("", |(_, rest)| rest);
        Some(next.map(|(piece, _)| piece).ok_or(MalformedClause))
    })
}

fn first_piece(text: &str) -> Option<(Piece<'_>, &str)> {
    let Some(clause) = text.strip_prefix('%') else {
        let (plain, rest) = text.split_at(text.find('%').unwrap_or(text.len()));
        return Some((Piece::Text(plain), rest));
    };
    if let Some(rest) = clause.strip_prefix('%') {
        return Some((Piece::Text("%"), rest));
    }
    let (precision, rest) = match clause.strip_prefix('.') {
        Some(rest) => {
            let (digits, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
            (Some(digits.parse().ok()?), rest)
        }
        None => (None, clause),
    };
    let verb = rest.chars().next().filter(|c| "sdfeboxX".contains(*c))?;
    Some((Piece::Clause { verb, precision }, &rest[1..]))
}
