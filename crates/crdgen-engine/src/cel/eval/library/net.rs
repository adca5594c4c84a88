//! IP addresses, CIDR ranges and URLs.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use super::{Call, Function};
use crate::cel::eval::map::Map;
use crate::cel::eval::value::Val;
use crate::cel::eval::{Eval, Fault};
use crate::syntax::Url;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::cel::eval) struct Cidr {
    /// As written: its host bits may be set.
    pub address: IpAddr,
    pub length: u32,
}

pub(super) fn find(name: &str) -> Option<Function> {
    Some(match name {
        "isIP" => |call| Ok(parse_ip(call.text(0)?).is_some().into()),
        "ip" => |call| match call.arg(0)? {
            Val::Cidr(cidr) => Ok(Val::Ip(cidr.address)),
            _ => Ok(Val::Ip(ip(call, 0)?)),
        },
        "ip.isCanonical" => |call| Ok((ip(call, 0)?.to_string() == call.text(0)?).into()),
        "family" => |call| Ok(Val::Int(if ip(call, 0)?.is_ipv4() { 4 } else { 6 })),
        "isUnspecified" => |call| Ok(ip(call, 0)?.is_unspecified().into()),
        "isLoopback" => |call| Ok(ip(call, 0)?.is_loopback().into()),
        "isLinkLocalUnicast" => |call| Ok(is_link_local(ip(call, 0)?).into()),
        "isLinkLocalMulticast" => |call| {
            Ok(Val::Bool(match ip(call, 0)? {
                IpAddr::V4(ip) => matches!(ip.octets(), [224, 0, 0, _]),
                IpAddr::V6(ip) => ip.segments()[0] & 0xff0f == 0xff02,
            }))
        },
        "isGlobalUnicast" => |call| {
            let ip = ip(call, 0)?;
            let is_special = ip.is_unspecified() || ip.is_loopback() || ip.is_multicast();
            Ok((!is_special && !is_link_local(ip) && ip != Ipv4Addr::BROADCAST).into())
        },
        "isCIDR" => |call| Ok(Cidr::parse(call.text(0)?).is_some().into()),
        "cidr" => |call| Ok(Val::Cidr(cidr(call, 0)?)),
        "masked" => |call| Ok(Val::Cidr(cidr(call, 0)?.masked())),
        "prefixLength" => |call| Ok(Val::Int(cidr(call, 0)?.length.into())),
        "containsIP" => |call| Ok(cidr(call, 0)?.contains(ip(call, 1)?).into()),
        "containsCIDR" => |call| {
            let (outer, inner) = (cidr(call, 0)?, cidr(call, 1)?);
            Ok((outer.length <= inner.length && outer.contains(inner.address)).into())
        },
        "isURL" => |call| Ok(Url::parse_request(call.text(0)?).is_some().into()),
        "url" => |call| Ok(Val::Url(call.parse("a URL", Url::parse)?.into())),
        "getScheme" => |call| call.string(&url(call)?.scheme),
        "getHost" => |call| call.string(&url(call)?.host),
        "getHostname" => |call| call.string(url(call)?.name_and_port().0),
        "getPort" => |call| call.string(url(call)?.name_and_port().1),
        "getEscapedPath" => |call| call.string(url(call)?.escaped_path()),
        "getQuery" => query,
        _ => return None,
    })
}

/// Kubernetes refuses IPv4 addresses written as IPv6.
fn parse_ip(text: &str) -> Option<IpAddr> {
    text.parse()
        .ok()
        .filter(|ip: &IpAddr| ip.to_canonical() == *ip)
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

impl Cidr {
    fn parse(text: &str) -> Option<Self> {
        let (address, digits) = text.split_once('/')?;
        let (address, length) = (parse_ip(address)?, digits.parse::<u32>().ok()?);
        let longest = if address.is_ipv4() { 32 } else { 128 };
        (length <= longest && length.to_string() == digits).then_some(Self { address, length })
    }

    fn masked(self) -> Self {
        let address = match self.address {
            IpAddr::V4(ip) => (ip & !Ipv4Addr::from(u32::MAX.unbounded_shr(self.length))).into(),
            IpAddr::V6(ip) => (ip & !Ipv6Addr::from(u128::MAX.unbounded_shr(self.length))).into(),
        };
        Self { address, ..self }
    }

    fn contains(self, address: IpAddr) -> bool {
        Self { address, ..self }.masked() == self.masked()
    }
}

fn url<'c>(call: &'c Call) -> Result<&'c Url, Fault> {
    match call.arg(0)? {
        Val::Url(url) => Ok(url),
        _ => Err(call.no_overload()),
    }
}

fn query<'a>(call: &mut Call<'a, '_>) -> Eval<'a> {
    let mut map = Map::empty();
    for (name, values) in url(call)?.query() {
        let values: Eval = values.into_iter().map(|value| call.string(value)).collect();
        map.insert(name.into(), values?, call.meter)?;
    }
    Ok(Val::Map(map))
}
