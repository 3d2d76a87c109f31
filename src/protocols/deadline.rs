//! Reading with a deadline. With a timeout for each read, a byte a second could go on for ever.

use std::io::{self, ErrorKind, Read};
use std::net::TcpStream;
use std::time::{Duration, Instant};

/// A socket whose reads fail with `TimedOut` after a point in time, if one is set.
pub struct Deadline<'a> {
    pub socket: &'a TcpStream,
    at: Option<Instant>,
}

impl Deadline<'_> {
    pub fn none(socket: &TcpStream) -> Deadline<'_> {
        Deadline { socket, at: None }
    }

    pub fn after(time: Duration, socket: &TcpStream) -> Deadline<'_> {
        Deadline { socket, at: Some(Instant::now() + time) }
    }
}

impl Read for Deadline<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(at) = self.at else { return self.socket.read(buffer) };
        let left = at.checked_duration_since(Instant::now()).filter(|left| !left.is_zero());
        self.socket.set_read_timeout(Some(left.ok_or(ErrorKind::TimedOut)?))?;
        let outcome = self.socket.read(buffer);
        self.socket.set_read_timeout(None)?;
        // Unix reports a timeout as `WouldBlock`.
        outcome.map_err(|e| {
            if e.kind() == ErrorKind::WouldBlock { ErrorKind::TimedOut.into() } else { e }
        })
    }
}
