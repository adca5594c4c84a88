//! The parts of timestamps and durations, and time zones.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use chrono::{Datelike, NaiveDateTime, TimeDelta, Timelike};

use super::{Call, Function};
use crate::cel::eval::value::Val;
use crate::cel::eval::{Eval, Fault};
use crate::model::Memo;
use crate::syntax::time::{HOUR, MINUTE, SECOND, Timestamp};

const MILLISECOND: i64 = SECOND / 1_000;

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "getFullYear" => |call| Ok(Val::Int(local(call)?.year().into())),
        "getMonth" => |call| part(call, None, Datelike::month0),
        "getDayOfYear" => |call| part(call, None, Datelike::ordinal0),
        "getDayOfMonth" => |call| part(call, None, Datelike::day0),
        "getDate" => |call| part(call, None, Datelike::day),
        "getDayOfWeek" => |call| part(call, None, |time| time.weekday().num_days_from_sunday()),
        "getHours" => |call| part(call, Some(HOUR), Timelike::hour),
        "getMinutes" => |call| part(call, Some(MINUTE), Timelike::minute),
        "getSeconds" => |call| part(call, Some(SECOND), Timelike::second),
        "getMilliseconds" => |call| part(call, Some(MILLISECOND), |t| t.nanosecond() / 1_000_000),
        _ => return None,
    })
}

/// A part of a timestamp, or a whole duration in `unit`s.
fn part<'a>(call: &Call, unit: Option<i64>, of_time: fn(&NaiveDateTime) -> u32) -> Eval<'a> {
    Ok(Val::Int(match (call.arg(0)?, unit) {
        (Val::Duration(nanos), Some(unit)) => nanos / unit,
        _ => of_time(&local(call)?).into(),
    }))
}

/// The time on the clock in the zone that the call names, or in UTC.
fn local(call: &Call) -> Result<NaiveDateTime, Fault> {
    let (time, east) = match &call.args[..] {
        [Val::Timestamp(time)] => (time, 0),
        [Val::Timestamp(time), Val::String(zone)] => (time, seconds_east(zone, time)?),
        _ => return Err(call.no_overload()),
    };
    (time
        .naive_utc()
        .checked_add_signed(TimeDelta::seconds(east)))
    .ok_or_else(Fault::overflow)
}

fn seconds_east(zone: &str, time: &Timestamp) -> Result<i64, Fault> {
    static ZONES: LazyLock<Memo<Result<jiff::tz::TimeZone, Fault>>> = LazyLock::new(Memo::default);
    if let Some((hours, minutes)) = zone.split_once(':') {
        let number = |text: &str| {
            text.parse::<i32>()
                .map(i64::from)
                .map_err(|_| no_zone(zone))
        };
        let sign = if zone.starts_with('-') { -1 } else { 1 };
        return Ok((number(hours)? * 60 + sign * number(minutes)?) * 60);
    }
    if matches!(zone, "" | "UTC" | "Local") {
        return Ok(0);
    }
    let instant = jiff::Timestamp::from_second(time.timestamp()).unwrap_or(jiff::Timestamp::MAX);
    let zone = ZONES.get(zone, || read_zone(zone))?;
    Ok(zone.to_offset(instant).seconds().into())
}

/// From the system's database, as the server reads it from its own.
fn read_zone(name: &str) -> Result<jiff::tz::TimeZone, Fault> {
    let folder = env::var_os("TZDIR").unwrap_or_else(|| "/usr/share/zoneinfo".into());
    let folder = Path::new(&folder);
    // The name may come from the object, so it must not lead out of the folder.
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/_+-".contains(c);
    if !name.starts_with(|c: char| c.is_ascii_alphabetic()) || !name.chars().all(is_plain) {
        return Err(no_zone(name));
    }
    if !folder.join("UTC").exists() {
        return Err(Fault::Unsupported(format!(
            "the time zone `{name}` needs a database in {}; install tzdata or set TZDIR",
            folder.display()
        )));
    }
    let data = fs::read(folder.join(name)).map_err(|_| no_zone(name))?;
    jiff::tz::TimeZone::tzif(name, &data).map_err(|_| no_zone(name))
}

fn no_zone(name: &str) -> Fault {
    Fault::Error(format!("unknown time zone \"{name:.60}\""))
}

/// CEL's timestamps run from year 1 to year 9999.
pub(super) fn in_range<'a>(time: Timestamp) -> Option<Val<'a>> {
    ((1..=9999).contains(&time.naive_utc().year())).then_some(Val::Timestamp(time))
}

pub(super) fn shift<'a>(time: &Timestamp, nanos: i64) -> Option<Val<'a>> {
    in_range(time.checked_add_signed(TimeDelta::nanoseconds(nanos))?)
}

/// RFC 3339, with no more digits than are needed.
pub(super) fn to_string(time: &Timestamp) -> String {
    let fraction = format!(".{:09}", time.nanosecond());
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    let zone = match time.offset().local_minus_utc() {
        0 => "Z".to_owned(),
        _ => time.offset().to_string(),
    };
    format!("{}{fraction}{zone}", time.format("%Y-%m-%dT%H:%M:%S"))
}
