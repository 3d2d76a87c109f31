//! What the server keeps for each open socket.

use std::io;
use std::net::TcpStream;
use std::sync::Arc;

use super::after_unlock::AfterUnlock;
use super::follow::{Recording, may_be_secret};
use super::outbox::Outbox;
use super::ports::canonical;
use super::protocol::{Message, Protocol};
use super::settings::Settings;
use super::trace::{Direction, LogLine};
use crate::message::Event;
use crate::registry::ClientId;

/// One client's connection: the protocol that it speaks, and its outbox.
pub struct Connection {
    pub protocol: Arc<dyn Protocol>,
    pub outbox: Arc<Outbox>,
    is_traced: bool,
    /// Set once the teacher follows this connection.
    pub recording: Option<Box<Recording>>,
}

impl Connection {
    pub fn new(
        socket: &Arc<TcpStream>,
        protocol: &Arc<dyn Protocol>,
        settings: &Settings,
    ) -> io::Result<Connection> {
        // Without this, TCP would hold a short message back, to send it together with the next.
        socket.set_nodelay(true)?;
        let peer = canonical(socket.peer_addr()?);
        log::debug!("{peer} has connected");
        let outbox = Outbox::new(Arc::clone(socket), peer, settings.split_writes);
        Ok(Connection {
            protocol: Arc::clone(protocol),
            outbox,
            is_traced: settings.trace,
            recording: None,
        })
    }

    /// Shows a queued event to the trace and the teacher, and adds what only this client gets.
    pub fn note_sent(
        &mut self,
        client: ClientId,
        event: &Event,
        bytes: &[u8],
        unsent: &mut AfterUnlock,
    ) {
        self.trace(Direction::Out, bytes, unsent);
        if let Some(recording) = &mut self.recording {
            recording.add_sent(self.protocol.as_ref(), event, bytes);
        }
        self.queue(&self.protocol.encode_for(client, &self.outbox.socket, event, unsent), unsent);
    }

    /// Shows a message to whoever is looking: the trace, and the teacher.
    pub fn note_received(&mut self, message: &mut Message, unsent: &mut AfterUnlock) {
        message.label.is_secret = may_be_secret(message);
        self.trace(Direction::In, &message.bytes, unsent);
        if let Some(recording) = &mut self.recording {
            recording.add_received(self.protocol.as_ref(), message);
        }
    }

    /// Queues bytes that are not an event's.
    pub fn queue(&self, bytes: &[u8], unsent: &mut AfterUnlock) {
        if !bytes.is_empty() {
            self.trace(Direction::Out, bytes, unsent);
            unsent.remember(&self.outbox, self.outbox.queue(bytes), bytes.len());
        }
    }

    pub fn close(self, final_message: &[u8], unsent: &mut AfterUnlock) {
        self.trace(Direction::Out, final_message, unsent);
        self.outbox.close(final_message);
        unsent.outboxes.push(self.outbox);
    }

    fn trace(&self, direction: Direction, bytes: &[u8], unsent: &mut AfterUnlock) {
        if self.is_traced {
            for message in self.protocol.describe(direction, bytes) {
                unsent.log_lines.push(LogLine::traced(self.outbox.peer, direction, &message));
            }
        }
    }
}
