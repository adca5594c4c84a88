//! The parts of timestamps and durations, and time zones.

use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use jiff::civil::DateTime;

use super::Call;
use crate::cel::eval::value::Val;
use crate::cel::eval::{Eval, Fault};
use crate::go::time::{HOUR, LocalTime, MINUTE, SECOND, Timestamp};
use crate::model::Memo;

const MILLISECOND: i64 = SECOND / 1_000;

pub(crate) fn get_full_year<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::Int(local(call)?.year))
}

pub(crate) fn get_month<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, None, |time| (time.month() - 1).into())
}

pub(crate) fn get_day_of_year<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, None, |time| (time.day_of_year() - 1).into())
}

pub(crate) fn get_day_of_month<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, None, |time| (time.day() - 1).into())
}

pub(crate) fn get_date<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, None, |time| time.day().into())
}

pub(crate) fn get_day_of_week<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, None, |time| {
        time.weekday().to_sunday_zero_offset().into()
    })
}

pub(crate) fn get_hours<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, Some(HOUR), |time| time.hour().into())
}

pub(crate) fn get_minutes<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, Some(MINUTE), |time| time.minute().into())
}

pub(crate) fn get_seconds<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, Some(SECOND), |time| time.second().into())
}

pub(crate) fn get_milliseconds<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, Some(MILLISECOND), |time| time.millisecond().into())
}

/// A part of a timestamp, or a whole duration in `unit`s.
fn part<'a>(call: &Call, unit: Option<i64>, of_time: fn(DateTime) -> i64) -> Eval<'a> {
    Ok(Val::Int(match (call.arg(0)?, unit) {
        (Val::Duration(nanos), Some(unit)) => nanos / unit,
        _ => of_time(local(call)?.within_year),
    }))
}

/// The time on the clock in the zone that the call names, or in UTC.
fn local(call: &Call) -> Result<LocalTime, Fault> {
    match &call.args[..] {
        [Val::Timestamp(time)] => Ok(time.local(0)),
        [Val::Timestamp(time), Val::String(zone)] => Ok(time.local(seconds_east(zone, time)?)),
        _ => Err(call.no_overload()),
    }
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
    let instant = jiff::Timestamp::from_second(time.seconds()).unwrap_or(jiff::Timestamp::MAX);
    let zone = ZONES.get(zone, || read_zone(zone))?;
    Ok(zone.to_offset(instant).seconds().into())
}

/// Reads a time zone from the system's database, as the server does.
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
    ((1..=9999).contains(&time.local(0).year)).then_some(Val::Timestamp(time))
}

pub(super) fn shift<'a>(time: &Timestamp, nanos: i64) -> Option<Val<'a>> {
    in_range(time.plus_nanos(nanos))
}
