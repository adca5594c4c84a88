//! Numbers as Go reads and writes them.

use std::fmt::{Display, LowerExp};

/// Go's `%g` for an `f32` or an `f64`: the fewest digits that read back as the same number.
pub(crate) fn format_g(number: impl Display + LowerExp) -> String {
    let scientific = format!("{number:e}");
    let parts = scientific.split_once('e');
    match parts.and_then(|(digits, power)| Some((digits, power.parse::<i32>().ok()?))) {
        Some((_, -4..6)) => number.to_string(),
        Some((digits, power)) => format!("{digits}e{power:+03}"),
        None if scientific == "inf" => "+Inf".to_owned(),
        None => scientific.replace("inf", "Inf"),
    }
}

/// Go's `ParseFloat`, which also reads hexadecimal and digits in groups. It refuses a number that
/// is too large, and a sign before `NaN`.
pub(crate) fn parse_float(text: &str) -> Option<f64> {
    let text = text.to_ascii_lowercase();
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let radix = if unsigned.starts_with("0x") { 16 } else { 10 };
    let is_between_digits = |(at, _): (usize, &str)| {
        text[..at].ends_with(|c: char| c.is_digit(radix) || c == 'x')
            && text[at + 1..].starts_with(|c: char| c.is_digit(radix))
    };
    if !text.match_indices('_').all(is_between_digits) {
        return None;
    }
    let size: f64 = match unsigned.replace('_', "").as_str() {
        "nan" if text == "nan" => return Some(f64::NAN),
        "inf" | "infinity" => f64::INFINITY,
        digits if digits.starts_with(['+', '-']) => return None,
        digits => match digits.strip_prefix("0x") {
            Some(digits) => parse_hexadecimal(digits),
            None => digits.parse().ok(),
        }
        .filter(|size| size.is_finite())?,
    };
    Some(if text.starts_with('-') { -size } else { size })
}

/// Parses a number such as `1.8p3`, whose exponent is a power of two.
fn parse_hexadecimal(text: &str) -> Option<f64> {
    let (digits, power) = text.split_once('p')?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let mut digits = whole.chars().chain(fraction.chars()).peekable();
    digits.peek()?;
    let number = digits.try_fold(0.0, |sum, digit| {
        Some(sum * 16.0 + f64::from(digit.to_digit(16)?))
    })?;
    let power = power
        .parse::<i32>()
        .ok()?
        .saturating_sub(4 * fraction.len() as i32);
    Some(number * 2_f64.powi(power))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_may_be_hexadecimal_or_have_its_digits_in_groups() {
        for (text, number) in [
            ("1_000.5", 1000.5),
            ("-0x1.8p3", -12.0),
            ("0x_Ap0", 10.0),
            ("+Inf", f64::INFINITY),
        ] {
            assert_eq!(parse_float(text), Some(number), "{text}");
        }
        for text in [
            "_1", "1_", "1__0", "1_.0", "0x10", "0xp1", "1e999", "-NaN", "+-1", "",
        ] {
            assert_eq!(parse_float(text), None, "{text}");
        }
    }

    #[test]
    fn very_large_and_very_small_numbers_get_an_exponent() {
        for (number, text) in [
            (0.0, "0"),
            (0.0001, "0.0001"),
            (0.00001, "1e-05"),
            (999_999.0, "999999"),
            (-1_500_000.0, "-1.5e+06"),
            (f64::INFINITY, "+Inf"),
            (f64::NEG_INFINITY, "-Inf"),
            (f64::NAN, "NaN"),
        ] {
            assert_eq!(format_g(number), text);
        }
        assert_eq!(format_g(0.1_f32), "0.1");
    }
}
