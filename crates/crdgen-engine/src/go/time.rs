//! Dates, times and durations as Go reads them. Durations are in nanoseconds.

use std::fmt;

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

pub(crate) const SECOND: i64 = 1_000_000_000;
pub(crate) const MINUTE: i64 = 60 * SECOND;
pub(crate) const HOUR: i64 = 60 * MINUTE;

const SECONDS_PER_DAY: i64 = 24 * 60 * 60;
const EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// An instant, and the offset from UTC that it was written with. `jiff::Timestamp` cannot serve:
/// it ends a day before CEL's last instant, `9999-12-31T23:59:59Z`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timestamp {
    seconds: i64,
    nanos: i32,
    seconds_east: i32,
}

/// What a calendar and a clock show, in any year.
pub(crate) struct LocalTime {
    pub year: i64,
    /// The same day and time in a year that has the same calendar, and that jiff can hold.
    pub within_year: DateTime,
}

impl Timestamp {
    /// `seconds` counts from 1970, in UTC.
    pub(crate) fn from_seconds(seconds: i64) -> Self {
        Self {
            seconds,
            nanos: 0,
            seconds_east: 0,
        }
    }

    /// Whole seconds since 1970, rounded down.
    pub(crate) fn seconds(&self) -> i64 {
        self.seconds
    }

    /// Whether this is Go's zero time, the start of the year 1.
    pub(crate) fn is_zero(&self) -> bool {
        (self.seconds, self.nanos) == (-62_135_596_800, 0)
    }

    pub(crate) fn nanos_since(&self, earlier: &Self) -> i128 {
        let seconds = i128::from(self.seconds) - i128::from(earlier.seconds);
        seconds * i128::from(SECOND) + i128::from(self.nanos - earlier.nanos)
    }

    pub(crate) fn plus_nanos(&self, nanos: i64) -> Self {
        let fraction = i64::from(self.nanos) + nanos.rem_euclid(SECOND);
        Self {
            seconds: self
                .seconds
                .saturating_add(nanos.div_euclid(SECOND) + fraction / SECOND),
            nanos: (fraction % SECOND) as i32,
            ..*self
        }
    }

    /// The date and time at an offset from UTC.
    pub(crate) fn local(&self, seconds_east: i64) -> LocalTime {
        // The calendar repeats every 400 years, weekdays included.
        const CYCLE: i64 = 146_097 * SECONDS_PER_DAY;
        let seconds = self.seconds.saturating_add(seconds_east);
        let within_year =
            EPOCH.saturating_add(SignedDuration::new(seconds.rem_euclid(CYCLE), self.nanos));
        let year = i64::from(within_year.year()) + 400 * seconds.div_euclid(CYCLE);
        LocalTime { year, within_year }
    }
}

/// RFC 3339, with no more digits than are needed.
impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let LocalTime { year, within_year } = self.local(self.seconds_east.into());
        let (month, day) = (within_year.month(), within_year.day());
        write!(f, "{year:04}-{month:02}-{day:02}T{}", within_year.time())?;
        let sign = if self.seconds_east < 0 { '-' } else { '+' };
        match self.seconds_east.abs() / 60 {
            0 => f.write_str("Z"),
            minutes => write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60),
        }
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// A number of exactly `width` digits.
fn fixed(text: &str, width: usize) -> Option<u32> {
    let (digits, rest) = split_digits(text);
    (digits.len() == width && rest.is_empty()).then_some(digits.parse().ok()?)
}

/// Parses a date such as `2025-01-31` as midnight UTC.
pub(crate) fn parse_date(text: &str) -> Option<Timestamp> {
    let (year, rest) = text.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    let date = Date::new(
        fixed(year, 4)? as i16,
        fixed(month, 2)? as i8,
        fixed(day, 2)? as i8,
    )
    .ok()?;
    Some(Timestamp::from_seconds(
        date.duration_since(EPOCH.date()).as_secs(),
    ))
}

/// Hours and minutes east of UTC, from `+01:00`.
fn split_offset(text: &str) -> Option<(i32, u32, u32)> {
    let (sign, rest) = (text.strip_prefix('+').map(|rest| (1, rest)))
        .or_else(|| Some((-1, text.strip_prefix('-')?)))?;
    let (hours, minutes) = rest.split_once(':')?;
    Some((sign, fixed(hours, 2)?, fixed(minutes, 2)?))
}

/// The `date-time` format, which takes some texts that [`parse_timestamp`] does not.
pub(crate) fn is_date_time(text: &str) -> bool {
    let is_time = |time: &str| {
        let (clock, rest) = time.split_at_checked(8)?;
        let mut parts = clock.split(':');
        for limit in [23, 59, 59] {
            fixed(parts.next()?, 2).filter(|&part| part <= limit)?;
        }
        let is_zone = |zone| matches!(zone, "z" | "Z") || split_offset(zone).is_some();
        // Any character may stand for the decimal point.
        let (fraction, zone) = split_digits(rest.strip_prefix(|c| c != '\n')?);
        (is_zone(rest) || !fraction.is_empty() && is_zone(zone)).then_some(())
    };
    let mut parts = text.split(['t', 'T']);
    parts.next().and_then(parse_date).is_some() && parts.next().and_then(is_time).is_some()
}

/// Parses RFC 3339. The hour may have one digit, and the decimal point may be a comma.
pub(crate) fn parse_timestamp(text: &str) -> Option<Timestamp> {
    let (date, time) = text.split_once('T')?;
    let (clock, zone) = time.split_at(time.find(['Z', '+', '-'])?);
    let (clock, fraction) = clock.split_once(['.', ',']).unwrap_or((clock, "0"));
    let (hour, rest) = clock.split_once(':')?;
    let (minute, second) = rest.split_once(':')?;
    let hour = fixed(hour, 2).or_else(|| fixed(hour, 1))?;
    if fraction.is_empty() || !split_digits(fraction).1.is_empty() {
        return None;
    }
    let nanos = fixed(&format!("{fraction:0<9.9}"), 9)?;
    let clock = Time::new(
        hour as i8,
        fixed(minute, 2)? as i8,
        fixed(second, 2)? as i8,
        0,
    )
    .ok()?;
    let east = match split_offset(zone) {
        Some((sign, hours @ ..=24, minutes @ ..=60)) => sign * (hours * 60 + minutes) as i32 * 60,
        _ if zone == "Z" => 0,
        _ => return None,
    };
    let since_midnight = clock.duration_since(Time::midnight()).as_secs();
    Some(Timestamp {
        seconds: parse_date(date)?.seconds + since_midnight - i64::from(east),
        nanos: nanos as i32,
        seconds_east: east,
    })
}

/// Parses a `date-time` as rules do. A time without a zone is in UTC, and an empty text is the epoch.
pub(crate) fn parse_lax_timestamp(text: &str) -> Option<Timestamp> {
    match text {
        "" => Some(Timestamp::from_seconds(0)),
        _ => parse_timestamp(text).or_else(|| parse_timestamp(&format!("{text}Z"))),
    }
}

/// Parses a duration such as `1h30m` or `-1.5s`.
pub(crate) fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0_i128;
    loop {
        let (whole, after) = split_digits(rest);
        let (fraction, after) = after.strip_prefix('.').map_or(("", after), split_digits);
        let end = after.find(|c: char| c == '.' || c.is_ascii_digit());
        let unit;
        (unit, rest) = after.split_at(end.unwrap_or(after.len()));
        let unit = match unit {
            _ if whole.is_empty() && fraction.is_empty() => return None,
            "ns" => 1,
            "us" | "µs" | "μs" => 1_000,
            "ms" => 1_000_000,
            "s" => SECOND,
            "m" => MINUTE,
            "h" => HOUR,
            _ => return None,
        };
        let number = |digits: &str| format!("0{digits}").parse::<u64>().ok();
        let fraction = &fraction[..fraction.len().min(18)];
        let scale = unit as f64 / 10_f64.powi(fraction.len() as i32);
        total += i128::from(number(whole)?) * i128::from(unit);
        total += (number(fraction)? as f64 * scale) as i128;
        if rest.is_empty() || total > 1 << 63 {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
    }
}

/// The `duration` format: as [`parse_duration`], or else the sum of every `3d` or `2 weeks` that
/// stands anywhere in the text.
pub(crate) fn parse_lax_duration(text: &str) -> Option<i64> {
    const UNITS: [(&[&str], &str, i64); 8] = [
        (&["ns"], "nano", 1),
        (&["us", "µs"], "micro", 1_000),
        (&["ms"], "milli", 1_000_000),
        (&["s"], "sec", SECOND),
        (&["m"], "min", MINUTE),
        (&["h", "hr"], "hour", HOUR),
        (&["d"], "day", 24 * HOUR),
        (&["w", "wk"], "week", 7 * 24 * HOUR),
    ];
    if let Some(exact) = parse_duration(text) {
        return Some(exact);
    }
    let mut total = None;
    let mut rest = text;
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let (digits, after) = split_digits(&rest[start..]);
        let after = after.trim_ascii_start();
        rest = after.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == 'µ');
        let word = after[..after.len() - rest.len()].to_ascii_lowercase();
        if word.is_empty() {
            continue;
        }
        let count: i64 = digits.parse().ok()?;
        for (short, stem, unit) in UNITS {
            if short.contains(&word.as_str()) || word.starts_with(stem) {
                total = Some(count.wrapping_mul(unit).wrapping_add(total.unwrap_or(0)));
            }
        }
    }
    total
}
