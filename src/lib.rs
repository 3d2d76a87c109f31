//! Night Train to Budapest: a multiplayer server for a hidden-role game, built from `std::net`,
//! threads, channels and one mutex around the state.
//!
//! A good order in which to read the modules:
//!
//! - `game`: the rules, each seat's view, and the NPCs. No sockets, clocks or threads.
//! - `protocol`: `Request` and `Event`, and three codecs between them and bytes.
//! - `registry`: clients, names, lobbies and chat. It turns a request into events.
//! - `server`: the threads and sockets around the registry, starting with `ClientHandler`.
//! - `history`: the file of finished games.
//! - `client`: the console clients and their `ClientPinger`.
//! - `check`: the conformance checker for other people's servers.
//! - [`cli`]: the command line.
//!
//! `docs/tour.md` follows one chat line and one vote through them.
//!
//! ```
//! use std::io::{BufRead, BufReader, Write};
//!
//! let server = night_train::Server::start(["--port", "0", "--no-history"])?;
//! let mut socket = std::net::TcpStream::connect(server.text_address())?;
//! socket.write_all(b"LOGIN$Anna\n")?;
//!
//! let mut answer = String::new();
//! BufReader::new(socket).read_line(&mut answer)?;
//! assert_eq!(answer, "CHNAM$Anna\n");
//! # Ok::<(), std::io::Error>(())
//! ```

pub mod cli;
mod client;
mod course;
mod game;
mod history;
mod message;
mod protocols;
mod registry;
#[cfg(test)]
mod samples;
mod server;

pub use server::Server;
