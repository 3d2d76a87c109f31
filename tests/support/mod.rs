//! Servers and clients for the tests. Include it with
//! `#[path = "../support/mod.rs"] mod support;`.
//!
//! The clients spell out the wire themselves and share no code with the server, so a mistake in
//! a codec cannot cancel itself out.
//!
//! ```ignore
//! let server = support::start(&[]);
//! let [mut anna, mut ben] = ["Anna", "Ben"].map(|name| Text::login(&server, name));
//! anna.send("CHATA$hello");
//! ben.expect("CHATM$Anna: hello");
//! ```

// Each test binary uses its own part of this module.
#![allow(dead_code, unused_imports)]

mod connection;
mod inbox;
mod process;
pub mod rooms;
#[cfg(target_os = "linux")]
mod system;
mod text;
pub mod udp;
pub mod web;

use std::net::SocketAddr;
use std::time::Duration;

pub use connection::Connection;
pub use inbox::Inbox;
pub use night_train::Server;
pub use process::{Process, binary};
pub use rooms::Rooms;
pub use text::Text;
pub use udp::Udp;
pub use web::Web;

/// How long to wait for something that should come at once. Only a failing test waits it out.
pub const PATIENCE: Duration = Duration::from_secs(20);

/// Starts a server in this process, with [`quick_options`].
pub fn start(options: &[&str]) -> Server {
    Server::start(quick_options(options)).expect("the server starts")
}

/// Free ports, no history file, and phases that end as soon as everyone has voted. A game thus
/// waits for its players and for nothing else. The given `options` override these.
///
/// A game of one player can be over at once: she is the first victim, and the NPCs find the ghost.
/// A test that needs its game to keep running seats two, or sets `--min-phase-seconds`.
pub fn quick_options<'a>(options: &[&'a str]) -> Vec<&'a str> {
    let mut all = vec!["--port", "0", "--min-phase-seconds", "0"];
    if !options.contains(&"--history") {
        all.push("--no-history");
    }
    all.extend(options);
    all
}

/// A server that clients can connect to, in this process or in its own.
pub trait Listening {
    /// Those of the text, web and rooms protocols.
    fn addresses(&self) -> [SocketAddr; 3];
}

impl Listening for Server {
    fn addresses(&self) -> [SocketAddr; 3] {
        [self.text_address(), self.web_address(), self.rooms_address()]
    }
}
