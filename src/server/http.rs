//! Just enough HTTP to serve the built-in files and to open a WebSocket.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{IpAddr, Shutdown, TcpStream};
use std::time::{Duration, Instant};

use tungstenite::handshake::derive_accept_key;

use super::{Context, assets};
use crate::message::sanitize::{cut, one_line};
use crate::protocols::MAX_MESSAGE_BYTES;

const HANDSHAKE_TIME: Duration = Duration::from_secs(10);
const CLOSING_TIME: Duration = Duration::from_secs(1);
const MAX_HEADERS: usize = 100;

const CONTENT_SECURITY_POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; \
    img-src 'self'; connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'; \
    frame-ancestors 'none'";

enum Reply {
    /// The response, and the length of the request's head.
    Upgrade(Vec<u8>, usize),
    Last(Vec<u8>),
}

/// Answers one request. If it opened a WebSocket, returns what the client has sent on that so far.
pub fn serve_or_upgrade(mut socket: &TcpStream, context: &Context) -> io::Result<Option<Vec<u8>>> {
    let mut input = Deadline { socket, at: Instant::now() + HANDSHAKE_TIME };
    let mut received = Vec::new();
    let reply = loop {
        let mut chunk = [0; 1024];
        let room = chunk.len().min(MAX_MESSAGE_BYTES - received.len());
        match input.read(&mut chunk[..room]) {
            Ok(0) => return Ok(None),
            Ok(count) => received.extend_from_slice(&chunk[..count]),
            Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
                break refuse("408 Request Timeout", "The request took more than 10 seconds.");
            }
            Err(error) => return Err(error),
        }
        if let Some(reply) = reply_to(&received, context) {
            break reply;
        }
    };
    socket.set_write_timeout(Some(HANDSHAKE_TIME))?;
    match reply {
        Reply::Upgrade(response, head_length) => {
            socket.write_all(&response)?;
            socket.set_read_timeout(None)?;
            socket.set_write_timeout(None)?;
            Ok(Some(received.split_off(head_length)))
        }
        Reply::Last(response) => {
            socket.write_all(&response)?;
            socket.shutdown(Shutdown::Write)?;
            // Closing with unread input would reset the connection before the response is read.
            io::copy(&mut Deadline { socket, at: Instant::now() + CLOSING_TIME }, &mut io::sink())?;
            Ok(None)
        }
    }
}

/// `None` while the head is incomplete.
fn reply_to(received: &[u8], context: &Context) -> Option<Reply> {
    let mut headers = vec![httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let head_length = match request.parse(received) {
        Ok(httparse::Status::Complete(length)) => length,
        Ok(httparse::Status::Partial) if received.len() < MAX_MESSAGE_BYTES => return None,
        Ok(httparse::Status::Partial) | Err(httparse::Error::TooManyHeaders) => {
            let reason = "The head is too long. Send at most 8 KiB and 100 headers.";
            return Some(refuse("431 Request Header Fields Too Large", reason));
        }
        Err(error) => {
            return Some(refuse("400 Bad Request", &format!("This is not HTTP: {error}.")));
        }
    };
    let (method, path) = (request.method?, request.path?.split('?').next()?);
    let wants_websocket = values(&request, "Upgrade").any(|v| v.eq_ignore_ascii_case("websocket"));
    Some(match method {
        "GET" if wants_websocket => upgrade(&request, head_length, context),
        "GET" | "HEAD" => {
            let (status, content_type, body) = match assets::find(path) {
                Some((content_type, body)) => ("200 OK", content_type, body),
                None => ("404 Not Found", PLAIN_TEXT, "There is no such file.\n"),
            };
            // Any origin may load the files, so that a student's page can import NetMgr.
            let head = head(status, content_type, body, "Access-Control-Allow-Origin: *\r\n");
            Reply::Last((head + if method == "GET" { body } else { "" }).into_bytes())
        }
        _ => refuse_with("405 Method Not Allowed", "Send GET or HEAD.", "Allow: GET, HEAD\r\n"),
    })
}

fn upgrade(request: &httparse::Request, head_length: usize, context: &Context) -> Reply {
    let first = |name| values(request, name).next();
    let is_upgrade = values(request, "Connection").any(|v| v.eq_ignore_ascii_case("upgrade"));
    let Some(key) = first("Sec-WebSocket-Key").filter(|_| is_upgrade) else {
        return refuse("400 Bad Request", "Send Connection: Upgrade and a Sec-WebSocket-Key.");
    };
    if first("Sec-WebSocket-Version") != Some("13") {
        let version = "Sec-WebSocket-Version: 13\r\n";
        return refuse_with("426 Upgrade Required", "Send WebSocket version 13.", version);
    }
    if let Some(origin) = first("Origin")
        && !is_allowed(origin, first("Host"), &context.options.allow_origin)
    {
        let origin = one_line(cut(origin, 100));
        let reason = format!("A page from {origin} may connect only with --allow-origin {origin}");
        context.hub.warn(&reason);
        return refuse("403 Forbidden", &reason);
    }
    let response = format!(
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
         Sec-WebSocket-Accept: {}\r\n\r\n",
        derive_accept_key(key.as_bytes())
    );
    Reply::Upgrade(response.into_bytes(), head_length)
}

/// Without this, any page that a student opens could speak to the server from their browser.
fn is_allowed(origin: &str, host: Option<&str>, also_allowed: &[String]) -> bool {
    let authority = origin.split_once("://").map_or("", |(_, authority)| authority);
    let name = match authority.strip_prefix('[') {
        Some(ipv6) => ipv6.split(']').next(),
        None => authority.split(':').next(),
    };
    let is_loopback = |name: &str| {
        name.eq_ignore_ascii_case("localhost")
            || name.parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
    };
    name.is_some_and(is_loopback)
        || host.is_some_and(|host| !host.is_empty() && host.eq_ignore_ascii_case(authority))
        || also_allowed.iter().any(|other| other.trim_end_matches('/').eq_ignore_ascii_case(origin))
}

/// A header's values. There can be several: Firefox sends `Connection: keep-alive, Upgrade`.
fn values<'a>(request: &'a httparse::Request, name: &'a str) -> impl Iterator<Item = &'a str> {
    let headers = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
    let lists = headers.map(|header| str::from_utf8(header.value).unwrap_or_default());
    lists.flat_map(|list| list.split(',')).map(str::trim)
}

const PLAIN_TEXT: &str = "text/plain; charset=utf-8";

pub fn plain_response(status: &str, text: &str, extra_headers: &str) -> Vec<u8> {
    let body = format!("{text}\n");
    (head(status, PLAIN_TEXT, &body, extra_headers) + &body).into_bytes()
}

fn refuse(status: &str, reason: &str) -> Reply {
    Reply::Last(plain_response(status, reason, ""))
}

fn refuse_with(status: &str, reason: &str, header: &str) -> Reply {
    Reply::Last(plain_response(status, reason, header))
}

fn head(status: &str, content_type: &str, body: &str, extra_headers: &str) -> String {
    format!(
        "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\n\
         Content-Security-Policy: {CONTENT_SECURITY_POLICY}\r\nX-Content-Type-Options: nosniff\r\n\
         Cache-Control: no-cache\r\nConnection: close\r\n{extra_headers}\r\n",
        body.len()
    )
}

/// Reads until a point in time. A timeout for each read would let a byte a second go on for ever.
struct Deadline<'a> {
    socket: &'a TcpStream,
    at: Instant,
}

impl Read for Deadline<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.at.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        self.socket.set_read_timeout(Some(left.ok_or(ErrorKind::TimedOut)?))?;
        self.socket.read(buffer)
    }
}
