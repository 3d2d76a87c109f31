//! Lines for the log, and the form that `--trace` gives them.

use std::net::SocketAddr;
use std::time::SystemTime;

use log::Level;

/// The log target of traced messages.
pub const TARGET: &str = "wire";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
}

/// A line that waits to be logged, because logging can block.
pub struct LogLine {
    pub target: &'static str,
    pub level: Level,
    pub text: String,
}

impl LogLine {
    pub fn traced(peer: SocketAddr, direction: Direction, message: &str) -> LogLine {
        let text = match direction {
            Direction::In => format!("{peer} in  {message}"),
            Direction::Out => format!("{peer} out {message}"),
        };
        LogLine { target: TARGET, level: Level::Info, text }
    }
}

/// A line as the log shows it: with the time, the level and the name of this thread.
pub fn stamped(level: Level, message: impl std::fmt::Display) -> String {
    let time = humantime::format_rfc3339_millis(SystemTime::now());
    let thread = std::thread::current();
    format!("{time} {level:<5} [{}] {message}", thread.name().unwrap_or("?"))
}
