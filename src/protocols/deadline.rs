//! Reading with a deadline. With a timeout for each read, a byte a second could go on for ever.

use std::io::{self, Read};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::server::blocking;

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
        blocking::read(self.socket, buffer, self.at)
    }
}
