//! The text protocol: one message a line, each starting with a five-letter code.
//! Part 1 of PROTOCOL.txt describes it.

pub mod code;
mod decode;
mod encode;
#[cfg(test)]
mod tests;

use std::io::{self, BufRead, Read};

use super::MAX_MESSAGE_BYTES;
pub use decode::{decode, is_http, split_code};
pub use encode::encode;

#[derive(Debug, PartialEq, Eq)]
pub enum Line {
    /// A whole line, without its LF or CRLF.
    Whole(Vec<u8>),
    /// The start of a line that is past the limit. Its rest, with the LF, is still unread.
    TooLong(Vec<u8>),
    /// The peer closed in the middle of a line.
    Unfinished(Vec<u8>),
    /// The peer closed between two lines.
    End,
}

/// Reads one line, however TCP has split it up or joined it to others.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Line> {
    let mut line = Vec::new();
    input.take(MAX_MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
    if line.ends_with(b"\r") && input.fill_buf()?.starts_with(b"\n") {
        // The line is exactly as long as the limit, and the limit fell inside its CRLF.
        input.read_until(b'\n', &mut line)?;
    }
    Ok(if line.pop_if(|byte| *byte == b'\n').is_some() {
        line.pop_if(|byte| *byte == b'\r');
        Line::Whole(line)
    } else if line.len() > MAX_MESSAGE_BYTES {
        Line::TooLong(line)
    } else if line.is_empty() {
        Line::End
    } else {
        Line::Unfinished(line)
    })
}
