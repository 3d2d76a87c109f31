//! The progress line, on stderr. A terminal gets one line that is written over, a log gets them all.

use std::io::{IsTerminal, stderr};

pub fn show(what: &str) {
    if stderr().is_terminal() { eprint!("\r{what:<70}\r") } else { eprintln!("{what}") }
}

pub fn clear() {
    if stderr().is_terminal() {
        show("");
    }
}
