//! `HOST[:PORT]`, as people type it.

use std::io;
use std::net::{IpAddr, SocketAddr, TcpStream, ToSocketAddrs};
use std::time::Duration;

use crate::message::sanitize::one_line;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

/// Takes `lab-12`, `lab-12:1873`, `10.0.0.7`, `::1`, `[::1]` and `[::1]:1873`.
pub fn resolve(text: &str, default_port: u16) -> io::Result<Vec<SocketAddr>> {
    let text = text.trim();
    let found = match text.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(ip) => return Ok(vec![SocketAddr::new(ip, default_port)]),
        Err(_) if text.contains(':') => text.to_socket_addrs(),
        Err(_) => (text, default_port).to_socket_addrs(),
    };
    found.map(Iterator::collect).map_err(|error| {
        let advice = format!("Give HOST or HOST:PORT, such as localhost:{default_port}.");
        io::Error::new(error.kind(), format!("Cannot find {}: {error}. {advice}", one_line(text)))
    })
}

/// Tries each of the host's addresses. The error is one line for a person to read.
pub fn connect(text: &str, default_port: u16) -> io::Result<TcpStream> {
    let mut outcome = Err(io::Error::other(format!("{} has no address.", one_line(text))));
    for address in resolve(text, default_port)? {
        outcome = outcome.or_else(|_| connect_to(address));
    }
    outcome
}

pub fn connect_to(address: SocketAddr) -> io::Result<TcpStream> {
    TcpStream::connect_timeout(&address, CONNECT_TIMEOUT).map_err(|error| {
        let line = format!("Cannot connect to {address}: {error}. Is the server running?");
        io::Error::new(error.kind(), line)
    })
}
