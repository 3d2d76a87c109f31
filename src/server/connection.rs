//! What the server keeps for each open socket.

use std::io;
use std::net::TcpStream;
use std::sync::Arc;

use super::after_unlock::AfterUnlock;
use super::outbox::Outbox;
use super::ports::canonical;
use super::protocol::Protocol;
use super::settings::Settings;
use super::trace::{Direction, LogLine};

/// The way to one client: the protocol that it speaks, and its outbox.
pub struct Connection {
    pub protocol: Arc<dyn Protocol>,
    pub outbox: Arc<Outbox>,
    is_traced: bool,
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
        Ok(Connection { protocol: Arc::clone(protocol), outbox, is_traced: settings.trace })
    }

    pub fn queue(&self, bytes: &[u8], unsent: &mut AfterUnlock) {
        if !bytes.is_empty() {
            self.trace(Direction::Out, bytes, unsent);
            unsent.queue(&self.outbox, bytes);
        }
    }

    pub fn close(self, final_message: &[u8], unsent: &mut AfterUnlock) {
        self.trace(Direction::Out, final_message, unsent);
        self.outbox.close(final_message);
        unsent.outboxes.push(self.outbox);
    }

    pub fn trace(&self, direction: Direction, bytes: &[u8], unsent: &mut AfterUnlock) {
        if self.is_traced {
            for message in self.protocol.describe(direction, bytes) {
                unsent.log_lines.push(LogLine::traced(self.outbox.peer, direction, &message));
            }
        }
    }
}
