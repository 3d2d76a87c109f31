//! The options of the console clients.

use std::time::Duration;

use super::duration::positive_seconds;
use crate::client::Settings;
use crate::message::sanitize::one_line;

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
    pub fn settings(self) -> Settings {
        let user = || ["USER", "USERNAME", "LOGNAME"].iter().find_map(|v| std::env::var(v).ok());
        // With no name at all, the server picks one.
        let name = one_line(&self.name.or_else(user).unwrap_or_default());
        Settings { server: self.server, name, ping: self.ping_seconds, trace: self.trace }
    }
}
