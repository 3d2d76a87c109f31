//! The three wire formats.

pub mod rooms;
pub mod text;
pub mod trace;
pub mod web;

use std::net::SocketAddr;

use crate::message::Event;

/// That of the text protocol. The web and rooms protocols have the next two.
pub const DEFAULT_PORT: u16 = 1873;

/// The limit for a text line, a rooms request, a WebSocket message and an HTTP head.
pub const MAX_MESSAGE_BYTES: usize = 8 * 1024;

/// The protocol that a connection speaks. Equal codecs encode an event to equal bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Codec {
    Text,
    Web,
    Rooms { data_channel: SocketAddr },
}

impl Codec {
    /// Empty if this protocol has no word for the event.
    pub fn encode(self, event: &Event) -> Vec<u8> {
        match self {
            Codec::Text => text::encode(event),
            Codec::Web => web::encode(event),
            Codec::Rooms { data_channel } => rooms::encode(event, data_channel),
        }
    }
}
