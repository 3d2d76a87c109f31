//! The thread that serves one client. `docs/tour.md` explains its loop.

use std::io;
use std::net::TcpStream;
use std::sync::Arc;

use super::after_unlock::AfterUnlock;
use super::limits::guard::Guard;
use super::outbox::Outbox;
use super::protocol::{Protocol, Reader};
use super::shared_registry::SharedRegistry;
use crate::registry::ClientId;

/// Serves one connection, in any protocol, from its first message to its last.
pub struct ClientHandler<'a> {
    client: ClientId,
    registry: &'a SharedRegistry,
    outbox: Arc<Outbox>,
    /// What this thread has queued under the lock, and has to send after it has unlocked.
    unsent: AfterUnlock,
}

impl ClientHandler<'_> {
    /// Returns when the connection has ended.
    pub fn serve(
        socket: &Arc<TcpStream>,
        protocol: &Arc<dyn Protocol>,
        registry: &SharedRegistry,
        guard: &mut Guard,
    ) -> io::Result<()> {
        let Some(mut reader) = protocol.open(socket)? else { return Ok(()) };
        guard.count_as_client();
        let mut unsent = AfterUnlock::default();
        let (client, outbox) = registry.connect(socket, protocol, &mut unsent)?;
        unsent.flush();
        ClientHandler { client, registry, outbox, unsent }.run(reader.as_mut(), guard)
    }

    fn run(&mut self, reader: &mut dyn Reader, guard: &mut Guard) -> io::Result<()> {
        // This blocks until the client has sent a whole message.
        while let Some(mut message) = reader.next_message()? {
            guard.check(self.client, &mut message, &mut self.unsent);
            // Lock, change the registry, queue the events, unlock.
            self.registry.handle(self.client, message, &mut self.unsent);
            if self.outbox.is_closed() {
                break;
            }
            // Messages that arrived together are answered together, with one write for each client.
            if !reader.has_another_ready() || self.unsent.is_large() {
                self.unsent.flush();
            }
        }
        Ok(())
    }
}

/// However the thread ends, also by an error or a panic, the client is removed.
impl Drop for ClientHandler<'_> {
    fn drop(&mut self) {
        self.registry.disconnect(self.client, &mut self.unsent);
        self.unsent.flush();
        self.outbox.wait_for_client_to_close();
    }
}
