//! The thread that serves one client.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::sync::Arc;

use super::Context;
use super::hub::{Errands, Hub};
use super::outbox::Outbox;
use super::ports::canonical;
use super::rate_limit::{RateLimit, Verdict};
use crate::message::{ErrorCode, Event, Refusal, Request};
use crate::protocols::Codec;
use crate::protocols::trace::Direction;
use crate::registry::ClientId;

/// Passes one client's requests to the registry, whatever protocol they came in.
///
/// The loops in `transport` read the socket through it, so it knows when its thread is about to
/// block. Dropping it takes the client off the server, after a panic too.
pub struct ClientHandler {
    id: ClientId,
    codec: Codec,
    socket: Arc<TcpStream>,
    outbox: Arc<Outbox>,
    hub: Arc<Hub>,
    errands: Errands,
    rate_limit: RateLimit,
}

impl ClientHandler {
    pub fn new(
        socket: Arc<TcpStream>,
        codec: Codec,
        context: &Context,
    ) -> io::Result<ClientHandler> {
        socket.set_nodelay(true)?;
        let peer = canonical(socket.peer_addr()?);
        log::debug!("{peer} has connected");
        let outbox = Outbox::new(Arc::clone(&socket), peer, context.options.split_writes);
        Ok(ClientHandler {
            id: context.hub.connect(codec, &outbox).ok_or(io::ErrorKind::ConnectionAborted)?,
            codec,
            socket,
            outbox,
            hub: Arc::clone(&context.hub),
            errands: Errands::default(),
            rate_limit: RateLimit::for_messages(context.options.rate_limit),
        })
    }

    /// Handles a message of `size` bytes. A refusal repeats the client's `command`, if given.
    pub fn handle(
        &mut self,
        size: usize,
        message: Result<Request, Refusal>,
        command: Option<String>,
    ) {
        // A client can always answer a ping, and always leave.
        let is_free = matches!(message, Ok(Request::Pong | Request::Quit));
        let verdict = if is_free { Verdict::Allowed } else { self.rate_limit.check_message(size) };
        let answers_every_request = matches!(self.codec, Codec::Rooms { .. });
        let id = self.id;
        let outcome = match verdict {
            Verdict::Allowed => {
                self.hub.update_later(&mut self.errands, |registry| match message {
                    Ok(request) => registry.handle(id, request),
                    Err(refusal) => {
                        registry.note_sign_of_life(id);
                        Err(refusal)
                    }
                })
            }
            Verdict::RefusedAgain if !answers_every_request => Ok(()),
            Verdict::Refused | Verdict::RefusedAgain => Err(ErrorCode::TooFast.because(format!(
                "Too fast: messages are being dropped. Send at most {} a second.",
                self.rate_limit.per_second()
            ))),
        };
        if let Err(refusal) = outcome {
            self.send(&Event::Refused { refusal, command });
        }
        if self.errands.are_piling_up() {
            self.flush_outboxes();
        }
    }

    /// Sends to this client alone, without going through the registry.
    pub fn send(&mut self, event: &Event) {
        let bytes = self.codec.encode(event);
        self.hub.queue(&mut self.errands, self.codec, &self.outbox, &bytes);
    }

    pub fn trace(&mut self, direction: Direction, describe: impl FnOnce() -> String) {
        self.hub.trace(&mut self.errands, self.outbox.peer(), direction, describe);
    }

    /// Ends the conversation. Nothing is sent after `last_words`.
    pub fn close(&mut self, last_words: &[u8]) {
        self.outbox.close(last_words);
    }

    fn flush_outboxes(&mut self) {
        // Our own client is waiting for its answer, so it goes first.
        self.outbox.flush();
        self.hub.run(&mut self.errands);
    }
}

impl Read for ClientHandler {
    /// Flushes first, since the read may block. Requests that arrived together have all been
    /// handled by now, so each of their recipients gets one write.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.flush_outboxes();
        if self.outbox.is_closed() { Ok(0) } else { (&*self.socket).read(buffer) }
    }
}

/// tungstenite answers ping frames by itself. Through the outbox, its bytes cannot land in the
/// middle of another thread's message.
impl Write for ClientHandler {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.hub.queue(&mut self.errands, self.codec, &self.outbox, bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for ClientHandler {
    fn drop(&mut self) {
        if self.outbox.has_overflowed() {
            let name = self.hub.update(|registry| registry.name_of(self.id));
            let who = name.unwrap_or_else(|| self.outbox.peer().to_string());
            self.hub.warn(&format!(
                "Disconnected {who}: it does not read, and 1 MiB is waiting unsent"
            ));
        }
        self.hub.disconnect(&mut self.errands, self.id);
        self.flush_outboxes();
        // Closing a socket with unread input resets it, and the peer could lose our last words.
        // So read until the peer closes, or the ServerPinger loses patience and evicts it.
        let mut unread = [0; 512];
        while (&*self.socket).read(&mut unread).is_ok_and(|count| count > 0) {}
    }
}
