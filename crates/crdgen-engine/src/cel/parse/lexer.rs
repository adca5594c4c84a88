//! Splits an expression into tokens.

use std::ops::Range;

use super::{SyntaxError, literal};
use crate::cel::ast::Literal;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Token {
    pub lexeme: Lexeme,
    /// The range of bytes in the source.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Lexeme {
    Name,
    /// A name in backticks, which can only be a field.
    QuotedName,
    Literal(Literal),
    Symbol(&'static str),
}

/// The first match wins, so `<=` comes before `<`.
const SYMBOLS: &[&str] = &[
    ".", "(", ")", ",", "==", "!=", "<=", ">=", "&&", "||", "<", ">", "[", "]", "{", "}", "-", "!",
    "?", ":", "+", "*", "/", "%",
];

impl Token {
    fn symbol(&self) -> Option<&'static str> {
        match self.lexeme {
            Lexeme::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    pub(super) fn is(&self, symbol: &str) -> bool {
        self.symbol() == Some(symbol)
    }

    pub(super) fn ends_operand(&self) -> bool {
        matches!(self.symbol(), None | Some(")" | "]" | "}"))
    }
}

pub(super) fn tokenize(source: &str) -> Result<Vec<Token>, SyntaxError> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut at = 0;
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        if first.is_ascii_whitespace() {
            at += 1;
            continue;
        }
        if rest.starts_with("//") {
            at += rest.find('\n').unwrap_or(rest.len());
            continue;
        }
        let mut start = at;
        let (lexeme, end) = if let Some((text, end)) = literal::quoted(source, at)? {
            (Lexeme::Literal(text), end)
        } else if let Some(number) = literal::Number::at_start(rest) {
            let is_negative = number.takes_sign() && ends_in_sign(&tokens);
            if is_negative && let Some(sign) = tokens.pop() {
                start = sign.span.start;
            }
            let end = at + number.len();
            let value = number.value(is_negative).ok_or_else(|| {
                SyntaxError::new(start..end, "the number does not fit in 64 bits")
            })?;
            (Lexeme::Literal(value), end)
        } else if first.is_ascii_alphabetic() || first == '_' {
            let ends = |c: char| !c.is_ascii_alphanumeric() && c != '_';
            let length = rest.find(ends).unwrap_or(rest.len());
            (word(&rest[..length]), at + length)
        } else if let Some(length) = quoted_name(rest) {
            (Lexeme::QuotedName, at + length)
        } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            (Lexeme::Symbol(symbol), at + symbol.len())
        } else {
            return Err(unexpected_character(first, at));
        };
        tokens.push(Token {
            lexeme,
            span: start..end,
        });
        at = end;
    }
    Ok(tokens)
}

/// Whether the last token is a `-` that belongs to the number after it: it neither subtracts nor
/// ends a run of negations.
fn ends_in_sign(tokens: &[Token]) -> bool {
    let minuses = tokens
        .iter()
        .rev()
        .take(3)
        .take_while(|token| token.is("-"))
        .count();
    let subtracts = tokens
        .iter()
        .rev()
        .nth(minuses)
        .is_some_and(Token::ends_operand);
    minuses == 1 + usize::from(subtracts)
}

/// The length of the name in backticks that starts `text`, with the backticks.
fn quoted_name(text: &str) -> Option<usize> {
    let (name, _) = text.strip_prefix('`')?.split_once('`')?;
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-/ ".contains(&byte);
    (!name.is_empty() && name.bytes().all(is_allowed)).then_some(name.len() + 2)
}

fn word(text: &str) -> Lexeme {
    match text {
        "true" => Lexeme::Literal(Literal::Bool(true)),
        "false" => Lexeme::Literal(Literal::Bool(false)),
        "null" => Lexeme::Literal(Literal::Null),
        "in" => Lexeme::Symbol("in"),
        _ => Lexeme::Name,
    }
}

fn unexpected_character(character: char, at: usize) -> SyntaxError {
    let message = format!("`{}` has no meaning in CEL", character.escape_debug());
    let error = SyntaxError::new(at..at + character.len_utf8(), message);
    match character {
        '=' => error.with_help("compare with `==`"),
        '&' => error.with_help("write `&&`"),
        '|' => error.with_help("write `||`"),
        '#' => error.with_help("start a comment with `//`"),
        '`' => error.with_help("in a field's name, write `__dash__`, `__dot__` and `__slash__`"),
        '‘' | '’' | '“' | '”' => error.with_help("use plain quotes: `'`"),
        _ => error,
    }
}
