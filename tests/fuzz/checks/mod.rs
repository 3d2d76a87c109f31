//! What the fuzz targets assert. Each `check` takes any bytes, and panics only if it finds a bug.
//!
//! These files are compiled as a part of the library, so that they can call its private code.
//! That happens only with `--cfg fuzzing`.

pub mod files;
mod programs;
pub mod registry;
pub mod rooms;
pub mod sockets;
pub mod text;
pub mod web;

use std::net::SocketAddr;

use crate::message::Event;
use crate::message::sanitize::is_unsafe;
use crate::protocols::Ports;

/// Text that is shown must not break a line or control a terminal.
#[track_caller]
fn assert_plain(text: &str) {
    assert!(!text.contains(is_unsafe), "this is not plain text: {text:?}");
}

/// A client of each protocol can read the event, and finds only plain text in it.
fn assert_readable(event: &Event) {
    text::assert_readable(event);
    web::assert_readable(event);
    rooms::assert_readable(event);
}

/// Only for the wording of hints. Nothing connects to these.
fn ports() -> Ports {
    let [text, web, rooms] = [1, 2, 3].map(|port| SocketAddr::from(([127, 0, 0, 1], port)));
    Ports { text, web, rooms }
}
