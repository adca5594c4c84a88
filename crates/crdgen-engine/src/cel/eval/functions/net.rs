//! IP addresses, CIDR ranges and URLs.

use std::net::{IpAddr, Ipv4Addr};

use super::Call;
use crate::cel::eval::value::Map;
use crate::cel::eval::value::Val;
use crate::cel::eval::{Eval, Fault};
use crate::go::{Cidr, Url, parse_ip};
use crate::server_version::Feature;

pub(crate) fn is_ip<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(parse_ip(call.text(0)?).is_some().into())
}

pub(crate) fn to_ip<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    match call.arg(0)? {
        Val::Cidr(cidr) => Ok(Val::Ip(cidr.address)),
        _ => Ok(Val::Ip(ip(call, 0)?)),
    }
}

pub(crate) fn is_canonical<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok((ip(call, 0)?.to_string() == call.text(0)?).into())
}

pub(crate) fn family<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::Int(if ip(call, 0)?.is_ipv4() { 4 } else { 6 }))
}

pub(crate) fn is_unspecified<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(ip(call, 0)?.is_unspecified().into())
}

pub(crate) fn is_loopback<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(ip(call, 0)?.is_loopback().into())
}

pub(crate) fn is_link_local_unicast<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(is_link_local(ip(call, 0)?).into())
}

pub(crate) fn is_link_local_multicast<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::Bool(match ip(call, 0)? {
        IpAddr::V4(ip) => matches!(ip.octets(), [224, 0, 0, _]),
        IpAddr::V6(ip) => ip.segments()[0] & 0xff0f == 0xff02,
    }))
}

pub(crate) fn is_global_unicast<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let ip = ip(call, 0)?;
    let is_special = ip.is_unspecified() || ip.is_loopback() || ip.is_multicast();
    Ok((!is_special && !is_link_local(ip) && ip != Ipv4Addr::BROADCAST).into())
}

pub(crate) fn is_cidr<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Cidr::parse(call.text(0)?).is_some().into())
}

pub(crate) fn to_cidr<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::Cidr(cidr(call, 0)?))
}

pub(crate) fn masked<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::Cidr(cidr(call, 0)?.masked()))
}

pub(crate) fn prefix_length<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::Int(cidr(call, 0)?.length.into()))
}

pub(crate) fn contains_ip<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(cidr(call, 0)?.contains(ip(call, 1)?).into())
}

pub(crate) fn contains_cidr<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let (outer, inner) = (cidr(call, 0)?, cidr(call, 1)?);
    let is_within = if call.target.has(Feature::SubnetContainment) {
        outer.contains(inner.address)
    } else {
        outer.masked().address == inner.address
    };
    Ok((outer.length <= inner.length && is_within).into())
}

pub(crate) fn is_url<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Url::parse_request(call.text(0)?).is_some().into())
}

pub(crate) fn to_url<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    Ok(Val::Url(call.parse("a URL", Url::parse)?.into()))
}

pub(crate) fn get_scheme<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    call.string(&url(call)?.scheme)
}

pub(crate) fn get_host<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    call.string(&url(call)?.host)
}

pub(crate) fn get_hostname<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    call.string(url(call)?.name_and_port().0)
}

pub(crate) fn get_port<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    call.string(url(call)?.name_and_port().1)
}

pub(crate) fn get_escaped_path<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    call.string(url(call)?.escaped_path())
}

fn ip(call: &Call, at: usize) -> Result<IpAddr, Fault> {
    match call.arg(at)? {
        Val::Ip(ip) => Ok(*ip),
        _ => call.parse_at(at, "an IP address", parse_ip),
    }
}

fn cidr(call: &Call, at: usize) -> Result<Cidr, Fault> {
    match call.arg(at)? {
        Val::Cidr(cidr) => Ok(*cidr),
        _ => call.parse_at(at, "a CIDR range", Cidr::parse),
    }
}

fn is_link_local(ip: IpAddr) -> bool {
    match ip {
        IpAddr::V4(ip) => ip.is_link_local(),
        IpAddr::V6(ip) => ip.is_unicast_link_local(),
    }
}

fn url<'c>(call: &'c Call) -> Result<&'c Url, Fault> {
    match call.arg(0)? {
        Val::Url(url) => Ok(url),
        _ => Err(call.no_overload()),
    }
}

pub(crate) fn query<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let mut map = Map::empty();
    for (name, values) in url(call)?.query() {
        let values: Eval = values.into_iter().map(|value| call.string(value)).collect();
        map.insert(name.into(), values?, call.meter)?;
    }
    Ok(Val::Map(map))
}
