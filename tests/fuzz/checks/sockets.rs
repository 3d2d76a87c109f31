//! A whole server on real sockets: the readers of the three protocols, and the HTTP routes.

use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::LazyLock;
use std::time::Duration;

use super::assert_plain;
use crate::Server;

const TIMEOUT: Duration = Duration::from_secs(15);

const HANDSHAKE: &str = "GET / HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n\
    Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n\
    Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

/// A panic in any of its threads ends the fuzzer too.
static SERVER: LazyLock<Server> = LazyLock::new(|| {
    Server::start("--port 0 --no-history --rate-limit 0 --resume-seconds 0".split(' ')).unwrap()
});

/// The first byte chooses the port, and the rest is sent to it. The server must then close the
/// connection, and keep nothing of the client.
pub fn check(input: &[u8]) {
    let Some((choice, bytes)) = input.split_first() else { return };
    let (address, opening) = match choice % 4 {
        0 => (SERVER.text_address(), ""),
        1 => (SERVER.rooms_address(), ""),
        2 => (SERVER.web_address(), ""),
        _ => (SERVER.web_address(), HANDSHAKE),
    };
    let mut socket = TcpStream::connect(address).unwrap();
    socket.set_read_timeout(Some(TIMEOUT)).unwrap();
    // The server may close before it has read everything.
    let _ = socket.write_all(&[opening.as_bytes(), bytes].concat());
    let _ = socket.shutdown(Shutdown::Write);

    let mut answer = Vec::new();
    if let Err(error) = socket.read_to_end(&mut answer) {
        assert_eq!(error.kind(), ErrorKind::ConnectionReset);
    }
    if address == SERVER.text_address() && !answer.starts_with(b"HTTP/") {
        String::from_utf8(answer).unwrap().split('\n').for_each(assert_plain);
    }
    assert!(SERVER.wait_until_empty(TIMEOUT), "something is left of the client");
}
