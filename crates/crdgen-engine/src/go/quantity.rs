//! Resource quantities, such as `500m` and `1.5Gi`.

use std::cmp::Ordering;

/// Nothing is finer than a billionth.
const NANO: i64 = -9;

/// The number `digits` × 10^`power`.
#[derive(Clone, Copy)]
pub(crate) struct Quantity {
    pub digits: i128,
    pub power: i64,
    /// Whether the server holds the quantity in 64 bits. Only such a quantity can count as an integer.
    is_small: bool,
}

impl Quantity {
    pub(crate) fn new(digits: i128, power: i64, is_small: bool) -> Self {
        let is_small = is_small && i64::try_from(digits).is_ok();
        Self {
            digits,
            power,
            is_small,
        }
    }

    /// The digits that give the same number at a lower power.
    fn digits_at(self, power: i64) -> Option<i128> {
        match self.digits {
            0 => Some(0),
            digits => {
                digits.checked_mul(10_i128.checked_pow((self.power - power).try_into().ok()?)?)
            }
        }
    }

    /// `1000m` is not an integer to the server.
    pub(crate) fn integer(self) -> Option<i64> {
        (self.is_small && self.power >= 0).then(|| self.digits_at(0)?.try_into().ok())?
    }

    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        let power = self.power.min(other.power);
        match (self.digits_at(power), other.digits_at(power)) {
            (Some(ours), Some(theirs)) => ours.cmp(&theirs),
            (None, _) => self.digits.cmp(&0),
            (_, None) => 0.cmp(&other.digits),
        }
    }

    pub(crate) fn add(self, other: Self, sign: i128) -> Option<Self> {
        let is_small = self.is_small && other.is_small;
        let power = match (self.digits, other.digits) {
            (_, 0) if is_small => self.power,
            (0, _) if is_small => other.power,
            _ => self.power.min(other.power),
        };
        let (ours, theirs) = (self.digits_at(power)?, other.digits_at(power)?);
        let fits = [ours, theirs].iter().all(|&n| i64::try_from(n).is_ok());
        let sum = ours.checked_add(theirs.checked_mul(sign)?)?;
        Some(Self::new(sum, power, is_small && fits))
    }
}

pub(crate) struct QuantityText<'t> {
    is_negative: bool,
    /// The whole part, without leading zeros.
    whole: &'t str,
    fraction: &'t str,
    power: i64,
    /// The power of two that a suffix such as `Ki` stands for.
    bits: u32,
}

impl<'t> QuantityText<'t> {
    pub(crate) fn parse(text: &'t str) -> Option<Self> {
        let digits =
            |text: &'t str| text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let (whole, rest) = digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), digits);
        let position = |list: &[&str]| list.iter().position(|known| *known == suffix);
        let decimal = position(&["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]);
        let (power, bits) = match (decimal, position(&["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"])) {
            (Some(at), _) => (3 * at as i64 + NANO, 0),
            (_, Some(at)) => (0, 10 * (at as u32 + 1)),
            _ => (
                i64::from(suffix.strip_prefix(['e', 'E'])?.parse::<i64>().ok()? as i32),
                0,
            ),
        };
        let written = Self {
            is_negative: text.starts_with('-'),
            whole: whole.trim_start_matches('0'),
            fraction,
            power,
            bits,
        };
        // The server reads a suffix without digits, such as `Ki`, as zero.
        let has_digits = !whole.is_empty() || !fraction.is_empty();
        (has_digits || !text.is_empty() && written.is_short()).then_some(written)
    }

    /// Whether the server expects the quantity to fit in 64 bits.
    fn is_short(&self) -> bool {
        let (whole, fraction) = (self.whole.len().max(1), self.fraction.len());
        match self.bits {
            0 => whole + fraction <= 18 && self.power - fraction as i64 >= NANO,
            bits => fraction == 0 && whole + bits as usize * 3 / 10 <= 14,
        }
    }

    pub(crate) fn value(&self) -> Option<Quantity> {
        let digits: i128 = ["0", self.whole, self.fraction].concat().parse().ok()?;
        let power = self.power - self.fraction.len() as i64;
        let mut size = Quantity::new(digits.checked_mul(1 << self.bits)?, power, self.is_short());
        if !size.is_small {
            size = size.in_nanos();
        }
        let largest_binary = Quantity::new(i64::MAX.into(), 0, false);
        if self.bits > 0 && size.compare(&largest_binary).is_gt() {
            size = largest_binary;
        }
        size.digits *= if self.is_negative { -1 } else { 1 };
        Some(size)
    }
}

impl Quantity {
    /// Rounds a positive quantity up to billionths, unless the quantity is too large for that.
    fn in_nanos(self) -> Self {
        let digits = match u32::try_from(NANO - self.power) {
            Ok(excess) => (10_u128.checked_pow(excess))
                .map_or(Some(self.digits.signum()), |unit| {
                    self.digits.unsigned_abs().div_ceil(unit).try_into().ok()
                }),
            Err(_) => self.digits_at(NANO),
        };
        digits.map_or(self, |digits| Self::new(digits, NANO, false))
    }
}
