//! Dates, times and durations as Go reads them. Durations are in nanoseconds.

use chrono::{DateTime, FixedOffset, NaiveDate, NaiveTime, TimeDelta};

pub(crate) type Timestamp = DateTime<FixedOffset>;

pub(crate) const SECOND: i64 = 1_000_000_000;
pub(crate) const MINUTE: i64 = 60 * SECOND;
pub(crate) const HOUR: i64 = 60 * MINUTE;

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// A number of exactly `width` digits.
fn fixed(text: &str, width: usize) -> Option<u32> {
    let (digits, rest) = split_digits(text);
    (digits.parse().ok()).filter(|_| digits.len() == width && rest.is_empty())
}

/// `2025-01-31`, at midnight UTC.
pub(crate) fn parse_date(text: &str) -> Option<Timestamp> {
    let (year, rest) = text.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    let date = NaiveDate::from_ymd_opt(fixed(year, 4)? as i32, fixed(month, 2)?, fixed(day, 2)?)?;
    Some(date.and_time(NaiveTime::MIN).and_utc().fixed_offset())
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

/// RFC 3339, where the hour may be one digit and the decimal point a comma.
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
    let clock = NaiveTime::from_hms_nano_opt(hour, fixed(minute, 2)?, fixed(second, 2)?, nanos)?;
    let east = match split_offset(zone) {
        Some((sign, hours @ ..=24, minutes @ ..=60)) => sign * (hours * 60 + minutes) as i32 * 60,
        _ if zone == "Z" => 0,
        _ => return None,
    };
    let instant = parse_date(date)? + (clock - NaiveTime::MIN) - TimeDelta::seconds(east.into());
    Some(FixedOffset::east_opt(east).map_or(instant, |zone| instant.with_timezone(&zone)))
}

/// A `date-time` as rules read it: without a zone it is in UTC, and when empty it is the epoch.
pub(crate) fn parse_lax_timestamp(text: &str) -> Option<Timestamp> {
    match text {
        "" => Some(DateTime::UNIX_EPOCH.fixed_offset()),
        _ => parse_timestamp(text).or_else(|| parse_timestamp(&format!("{text}Z"))),
    }
}

/// `1h30m`, `-1.5s`.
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
