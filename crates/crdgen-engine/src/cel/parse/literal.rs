//! The values of numbers, strings and bytes.

use super::SyntaxError;
use crate::cel::ast::Literal;

pub(super) struct Number<'s> {
    text: &'s str,
    hex: bool,
    fraction: bool,
}

impl<'s> Number<'s> {
    pub(super) fn at_start(text: &'s str) -> Option<Self> {
        let bytes = text.as_bytes();
        let digits = |from: usize, radix: u32| {
            let rest = bytes.iter().skip(from);
            rest.take_while(|&&byte| char::from(byte).is_digit(radix))
                .count()
        };
        let is = |at: usize, set: &[u8]| bytes.get(at).is_some_and(|byte| set.contains(byte));
        let hex = text.starts_with("0x") && digits(2, 16) > 0;
        let whole = if hex {
            2 + digits(2, 16)
        } else {
            digits(0, 10)
        };
        let mut end = whole;
        if !hex && is(end, b".") && digits(end + 1, 10) > 0 {
            end += 1 + digits(end + 1, 10);
        }
        if end == 0 {
            return None;
        }
        let exponent = end + 1 + usize::from(is(end + 1, b"+-"));
        if is(end, b"eE") && digits(exponent, 10) > 0 {
            end = exponent + digits(exponent, 10);
        }
        let fraction = end > whole;
        end += usize::from(!fraction && is(end, b"uU"));
        Some(Self {
            text: &text[..end],
            hex,
            fraction,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.text.len()
    }

    pub(super) fn takes_sign(&self) -> bool {
        !self.text.ends_with(['u', 'U'])
    }

    /// Returns `None` if the number is out of range.
    pub(super) fn value(&self, negative: bool) -> Option<Literal> {
        if self.fraction {
            let value = self
                .text
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite())?;
            return Some(Literal::Double(if negative { -value } else { value }));
        }
        let digits = self.text.trim_end_matches(['u', 'U']);
        let (digits, radix) = if self.hex {
            (&digits[2..], 16)
        } else {
            (digits, 10)
        };
        let magnitude = u64::from_str_radix(digits, radix).ok()?;
        match (self.takes_sign(), negative) {
            (false, _) => Some(Literal::Uint(magnitude)),
            (true, false) => 0_i64.checked_add_unsigned(magnitude).map(Literal::Int),
            (true, true) => 0_i64.checked_sub_unsigned(magnitude).map(Literal::Int),
        }
    }
}

/// The string or bytes that start at `start`, if any do, and where they end.
pub(super) fn quoted(source: &str, start: usize) -> Result<Option<(Literal, usize)>, SyntaxError> {
    let is_bytes = source[start..].starts_with(['b', 'B']);
    let mut at = start + usize::from(is_bytes);
    let raw = source[at..].starts_with(['r', 'R']);
    at += usize::from(raw);
    let Some(quote) = ["'''", "\"\"\"", "'", "\""]
        .into_iter()
        .find(|quote| source[at..].starts_with(quote))
    else {
        return Ok(None);
    };
    at += quote.len();
    let mut value = Vec::new();
    while !source[at..].starts_with(quote) {
        let rest = &source[at..];
        let next = rest.chars().next();
        let Some(next) = next.filter(|c| quote.len() == 3 || !matches!(c, '\n' | '\r')) else {
            let error = SyntaxError::new(start..at, "the string is never closed");
            return Err(error.with_help(format!("end it with {quote} on the same line")));
        };
        let (character, length) = match next {
            '\\' if !raw => escape(rest, is_bytes).ok_or_else(|| bad_escape(rest, at))?,
            '\r' => ('\n', 1 + usize::from(rest.starts_with("\r\n"))),
            _ => (next, next.len_utf8()),
        };
        match u8::try_from(character) {
            Ok(byte) if is_bytes && next == '\\' => value.push(byte),
            _ => value.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
        at += length;
    }
    let literal = if is_bytes {
        Literal::Bytes(value)
    } else {
        Literal::String(String::from_utf8_lossy(&value).into_owned())
    };
    Ok(Some((literal, at + quote.len())))
}

/// The character that the escape at the start of `text` stands for, and the escape's length.
fn escape(text: &str, is_bytes: bool) -> Option<(char, usize)> {
    let code = |from: usize, to: usize, radix: u32| {
        let mut digits = text.get(from..to)?.chars();
        let code = digits.try_fold(0, |code, digit| Some(code * radix + digit.to_digit(radix)?))?;
        Some((char::from_u32(code)?, to))
    };
    let plain = match text.chars().nth(1)? {
        'x' | 'X' => return code(2, 4, 16),
        'u' if !is_bytes => return code(2, 6, 16),
        'U' if !is_bytes => return code(2, 10, 16),
        '0'..='3' => return code(1, 4, 8),
        'a' => '\x07',
        'b' => '\x08',
        'f' => '\x0c',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\x0b',
        itself @ ('\\' | '\'' | '"' | '`' | '?') => itself,
        _ => return None,
    };
    Some((plain, 2))
}

fn bad_escape(text: &str, at: usize) -> SyntaxError {
    let shown: String = text.chars().take(2).collect();
    SyntaxError::new(
        at..at + shown.len(),
        format!("`{shown}` does not start a valid escape"),
    )
    .with_help("double the backslash, or write a raw string: r'...'")
}
