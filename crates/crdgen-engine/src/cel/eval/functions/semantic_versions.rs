//! Semantic versions.

use semver::Version;

use super::Call;
use crate::cel::eval::Eval;
use crate::cel::eval::value::Val;

pub(crate) fn is_semver<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(parse(call, call.text(0)?).is_some().into())
}

pub(crate) fn to_semver<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let version = call.parse("a semantic version", |text| parse(call, text))?;
    Ok(Val::Semver(version.into()))
}

pub(crate) fn major<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, |version| version.major)
}

pub(crate) fn minor<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, |version| version.minor)
}

pub(crate) fn patch<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    part(call, |version| version.patch)
}

fn part<'a>(call: &Call, part: fn(&Version) -> u64) -> Eval<'a> {
    match call.arg(0)? {
        Val::Semver(version) => Ok(Val::Int(part(version).cast_signed())),
        _ => Err(call.no_overload()),
    }
}

fn parse(call: &Call, text: &str) -> Option<Version> {
    let version = match call.args.get(1) {
        Some(Val::Bool(true)) => Version::parse(&normalize(text)),
        _ => Version::parse(text),
    };
    let fits =
        |word: &str| word.parse::<u64>().is_ok() || word.contains(|c: char| !c.is_ascii_digit());
    (version.ok()).filter(|version| version.pre.is_empty() || version.pre.split('.').all(fits))
}

/// Drops a `v` and leading zeros, and fills in a missing minor or patch number.
fn normalize(text: &str) -> String {
    let mut parts = text.strip_prefix('v').unwrap_or(text).splitn(3, '.');
    let parts = [(); 3].map(|()| {
        let part = parts.next().unwrap_or("0");
        match part.trim_start_matches('0') {
            _ if part.len() < 2 => part.to_owned(),
            rest if rest.starts_with(|c: char| c.is_ascii_digit()) => rest.to_owned(),
            rest => format!("0{rest}"),
        }
    });
    parts.join(".")
}
