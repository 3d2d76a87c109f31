//! A line from the checked server. It is made plain as it arrives, so it is safe to show anywhere.

use std::fmt;
use std::time::Instant;

use crate::message::sanitize::{cut, is_invisible, is_unsafe};
use crate::protocols::text::split_code;

const SHOWN_BYTES: usize = 240;

pub struct Line {
    pub text: String,
    pub ended_in_crlf: bool,
    pub(super) arrived: Instant,
}

impl Line {
    /// From the bytes before an LF.
    pub(super) fn new(bytes: &[u8]) -> Line {
        let before_cr = bytes.strip_suffix(b"\r");
        let text = plain(before_cr.unwrap_or(bytes));
        Line { text, ended_in_crlf: before_cr.is_some(), arrived: Instant::now() }
    }

    pub fn code(&self) -> &str {
        split_code(&self.text).0
    }

    /// What follows the sixth character.
    pub fn fields(&self) -> &str {
        split_code(&self.text).1.unwrap_or_default()
    }

    pub fn numbers(&self) -> impl Iterator<Item = u64> {
        self.fields().split(|c: char| !c.is_ascii_digit()).filter_map(|run| run.parse().ok())
    }
}

impl fmt::Display for Line {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "\"{}\"", shortened(&self.text))
    }
}

/// Spells out what a terminal would obey, XML would reject, or a reader would not see.
pub fn plain(bytes: &[u8]) -> String {
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            if is_unsafe(c) || is_invisible(c) || matches!(c, '\u{FFFE}' | '\u{FFFF}') {
                text.extend(c.escape_default());
            } else {
                text.push(c);
            }
        }
        text += &chunk.invalid().escape_ascii().to_string();
    }
    text
}

pub(super) fn shortened(text: &str) -> String {
    let start = cut(text, SHOWN_BYTES);
    if start.len() < text.len() { format!("{start}[...]") } else { text.into() }
}
