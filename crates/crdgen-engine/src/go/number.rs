//! Numbers as Go writes them.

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

#[cfg(test)]
mod tests {
    use super::format_g;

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
