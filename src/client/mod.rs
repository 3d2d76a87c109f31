//! The console clients: `text` for the text protocol, and `rooms` for the binary one.
//!
//! Both have the same four threads. The keyboard, the socket's reader and the `ClientPinger` each
//! feed a channel. The main thread waits on all three, and it alone decides what is sent and
//! shown. On a terminal a fifth thread passes its lines to the line editor.

pub mod address;
mod commands;
mod connection;
mod console;
mod drawing;
mod keyboard;
mod pinger;
pub mod rooms;
pub mod text;

use std::time::Duration;

use crate::cli::duration::positive_seconds;

/// How long a client that is leaving waits for a server that says nothing more.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(clap::Parser)]
#[command(about = None, long_about = None)]
pub struct Options {
    /// The server
    #[arg(value_name = "HOST[:PORT]", default_value = "127.0.0.1")]
    server: String,
    /// Your name [default: your user name]
    name: Option<String>,
    /// Time between two pings
    #[arg(long, value_name = "SECONDS", default_value = "4", value_parser = positive_seconds)]
    ping_seconds: Duration,
    /// Show every message in and out, on stderr
    #[arg(long)]
    trace: bool,
}

impl Options {
    /// With no name at all, the server picks one.
    fn name(&self) -> String {
        let user = || ["USER", "USERNAME", "LOGNAME"].iter().find_map(|v| std::env::var(v).ok());
        crate::message::sanitize::one_line(&self.name.clone().or_else(user).unwrap_or_default())
    }
}
