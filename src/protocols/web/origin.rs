//! Which web pages may connect. Without this check, any page that a student opens could talk to
//! the server through their browser.

use std::net::IpAddr;

use tungstenite::handshake::server::Request;

use super::http::header;

/// The request's origin, if it may not connect.
pub fn forbidden(request: &Request, also_allowed: &[String]) -> Option<String> {
    let origin = String::from_utf8_lossy(request.headers().get("Origin")?.as_bytes());
    let host_and_port = origin.split_once("://").map_or("", |(_, rest)| rest);
    let host = match host_and_port.strip_prefix('[') {
        Some(ipv6) => ipv6.split(']').next(),
        None => host_and_port.split(':').next(),
    };
    let is_loopback = |host: &str| {
        host.eq_ignore_ascii_case("localhost")
            || host.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    };
    let is_ours =
        !host_and_port.is_empty() && header(request, "Host").eq_ignore_ascii_case(host_and_port);
    let is_listed = also_allowed.iter().any(|allowed| names(allowed, &origin));
    (!(host.is_some_and(is_loopback) || is_ours || is_listed)).then(|| origin.into_owned())
}

/// A browser sends a scheme, no path and no default port. People write an origin in other ways too.
fn names(allowed: &str, origin: &str) -> bool {
    let (scheme, rest) = allowed.trim().split_once("://").unwrap_or(("", allowed.trim()));
    let host_and_port = rest.split('/').next().unwrap_or_default();
    let Some((origin_scheme, origin_host)) = origin.split_once("://") else {
        return allowed == origin;
    };
    let default_port = if origin_scheme == "https" { ":443" } else { ":80" };
    let host_and_port = host_and_port.strip_suffix(default_port).unwrap_or(host_and_port);
    (scheme.is_empty() || scheme.eq_ignore_ascii_case(origin_scheme))
        && host_and_port.eq_ignore_ascii_case(origin_host)
}
