//! The log: time, level, thread and message, on stderr.

use std::io::Write;
use std::time::SystemTime;

use log::LevelFilter;

use crate::protocol::trace;

pub fn start() {
    let _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("info"))
        // `--trace` alone decides whether messages are traced.
        .filter_module(trace::TARGET, LevelFilter::Info)
        // Their own traces would show resume tokens and keystrokes.
        .filter_module("tungstenite", LevelFilter::Warn)
        .filter_module("rustyline", LevelFilter::Warn)
        .format(|out, record| writeln!(out, "{}", stamped(record.level(), record.args())))
        .try_init();
}

pub fn stamped(level: log::Level, message: impl std::fmt::Display) -> String {
    let time = humantime::format_rfc3339_millis(SystemTime::now());
    let thread = std::thread::current();
    format!("{time} {level:<5} [{}] {message}", thread.name().unwrap_or("?"))
}
