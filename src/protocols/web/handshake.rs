//! The HTTP request that turns a connection into a WebSocket.

use std::net::IpAddr;

use tungstenite::Error;
use tungstenite::error::ProtocolError::MissingSecWebSocketVersionHeader;
use tungstenite::handshake::server::{Request, create_response};

use super::http::header;
use crate::protocols::http_response::Response;

pub fn is_upgrade(request: &Request) -> bool {
    request.method() == "GET" && header(request, "Upgrade").eq_ignore_ascii_case("websocket")
}

/// The response that opens the WebSocket, or the one that refuses to.
pub fn accept(request: &Request) -> Result<String, Response> {
    let response = create_response(request).map_err(|error| match error {
        Error::Protocol(MissingSecWebSocketVersionHeader) => {
            Response::error("426 Upgrade Required", "Send WebSocket version 13.")
                .with_header("Sec-WebSocket-Version: 13")
        }
        _ => {
            Response::error("400 Bad Request", "Send Connection: Upgrade and a Sec-WebSocket-Key.")
        }
    })?;
    // The library would write the names in lower case, which a simple client may not expect.
    Ok(format!(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Accept: {}\r\n\r\n",
        String::from_utf8_lossy(response.headers()["Sec-WebSocket-Accept"].as_bytes())
    ))
}

/// The request's origin, if it may not connect. Without this check, any web page that a student
/// opens could talk to the server through their browser.
pub fn forbidden_origin(request: &Request, also_allowed: &[String]) -> Option<String> {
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
    let is_listed = |allowed: &String| allowed.trim_end_matches('/').eq_ignore_ascii_case(&origin);
    let is_allowed = host.is_some_and(is_loopback) || is_ours || also_allowed.iter().any(is_listed);
    (!is_allowed).then(|| origin.into_owned())
}
