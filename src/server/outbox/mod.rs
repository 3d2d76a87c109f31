//! A client's queue of unsent bytes. Sending never waits for the recipient.
//!
//! [`Outbox::queue`] is called under the registry lock and only copies bytes.
//! [`Outbox::flush`] is called after it, and gets them onto the socket.

#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crossbeam_channel::Sender;
use parking_lot::Mutex;

use super::threads;

const MAX_UNSENT_BYTES: usize = 1024 * 1024;
/// Each outbox keeps a buffer of this size. Allocating one for each batch is slower, and takes more
/// memory: freed blocks collect in the allocator's cache of every thread that flushes.
const KEPT_BYTES: usize = 2048;

pub struct Outbox {
    socket: Arc<TcpStream>,
    peer: SocketAddr,
    mode: Mode,
    /// Never held during a write, so that queueing cannot be kept waiting.
    queue: Mutex<Queue>,
    /// Wakes the writer thread, which is started when it is first needed.
    writer: OnceLock<Option<Sender<Arc<Outbox>>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mode {
    /// The flushing thread sends what the socket takes at once, and the writer the rest.
    Direct,
    /// The writer sends everything.
    Writer,
    /// The writer sends everything, in small pieces.
    Split,
}

#[derive(Default)]
struct Queue {
    bytes: Vec<u8>,
    /// The size of the batch that is being written. It still counts as unsent.
    in_flight: usize,
    /// One thread writes at a time. It keeps the turn until it finds the queue empty.
    turn_is_taken: bool,
    is_closed: bool,
    has_overflowed: bool,
}

impl Outbox {
    pub fn new(socket: Arc<TcpStream>, peer: SocketAddr, split_writes: bool) -> Arc<Outbox> {
        // macOS ignores MSG_DONTWAIT on a blocking socket, and Windows has no such flag.
        let usual = if cfg!(target_os = "linux") { Mode::Direct } else { Mode::Writer };
        Outbox::with_mode(socket, peer, if split_writes { Mode::Split } else { usual })
    }

    fn with_mode(socket: Arc<TcpStream>, peer: SocketAddr, mode: Mode) -> Arc<Outbox> {
        let queue = Mutex::new(Queue { bytes: Vec::with_capacity(KEPT_BYTES), ..Queue::default() });
        Arc::new(Outbox { socket, peer, mode, queue, writer: OnceLock::new() })
    }

    pub fn peer(&self) -> SocketAddr {
        self.peer
    }

    /// Adds whole messages, and returns how many bytes were waiting before them.
    pub fn queue(&self, bytes: &[u8]) -> usize {
        let mut queue = self.queue.lock();
        let waiting = queue.bytes.len();
        if queue.is_closed {
            return waiting;
        }
        if queue.in_flight + waiting + bytes.len() > MAX_UNSENT_BYTES {
            (queue.bytes, queue.is_closed, queue.has_overflowed) = (Vec::new(), true, true);
            // As if nothing had been waiting, so that the caller flushes, which evicts.
            return 0;
        }
        queue.bytes.extend_from_slice(bytes);
        waiting
    }

    /// Takes nothing after `last_words`. The next flush sends them, and ends the stream.
    pub fn close(&self, last_words: &[u8]) {
        let mut queue = self.queue.lock();
        if !std::mem::replace(&mut queue.is_closed, true) {
            queue.bytes.extend_from_slice(last_words);
        }
    }

    pub fn is_closed(&self) -> bool {
        self.queue.lock().is_closed
    }

    pub fn has_overflowed(&self) -> bool {
        self.queue.lock().has_overflowed
    }

    /// Cuts the connection, which wakes the threads that are blocked on it.
    pub fn evict(&self) {
        let mut queue = self.queue.lock();
        (queue.bytes, queue.is_closed) = (Vec::new(), true);
        drop(queue);
        let _ = self.socket.shutdown(Shutdown::Both);
    }

    /// Gets the queue on its way. Never blocks, and any thread may call it at any time.
    pub fn flush(self: &Arc<Outbox>) {
        let mut queue = self.queue.lock();
        if queue.has_overflowed {
            drop(queue);
            return self.evict();
        }
        if queue.turn_is_taken || (queue.bytes.is_empty() && !queue.is_closed) {
            return;
        }
        queue.turn_is_taken = true;
        drop(queue);
        if self.mode != Mode::Direct || !self.send_directly() {
            self.pass_turn_to_writer();
        }
    }

    /// The fast path, which wakes no thread. Returns false if the socket is full.
    fn send_directly(&self) -> bool {
        let mut batch = Vec::new();
        while self.next_batch(&mut batch) {
            let Ok(sent) = send_without_waiting(&self.socket, &batch) else {
                self.evict();
                continue;
            };
            if sent < batch.len() {
                // The rest goes back to the head of the queue.
                batch.drain(..sent);
                let mut queue = self.queue.lock();
                batch.append(&mut queue.bytes);
                (queue.bytes, queue.in_flight) = (batch, 0);
                return false;
            }
        }
        true
    }

    fn pass_turn_to_writer(self: &Arc<Outbox>) {
        let writer = self.writer.get_or_init(|| {
            // There is one turn, so at most one call is ever waiting. It carries the outbox, which
            // keeps the socket open until the writer has sent the last words.
            let (writer, turns) = crossbeam_channel::bounded::<Arc<Outbox>>(1);
            let work = move || turns.iter().for_each(|outbox| outbox.write_until_empty());
            threads::spawn(format!("writer-{}", self.peer.port()), work).ok().map(|_| writer)
        });
        if writer.as_ref().is_none_or(|writer| writer.send(Arc::clone(self)).is_err()) {
            self.evict();
        }
    }

    /// The writer's work. Its writes block, and hold up this client alone.
    fn write_until_empty(&self) {
        let mut batch = Vec::new();
        while self.next_batch(&mut batch) {
            let written = match self.mode {
                Mode::Split => write_in_pieces(&self.socket, &batch),
                Mode::Direct | Mode::Writer => (&*self.socket).write_all(&batch),
            };
            if written.is_err() {
                self.evict();
            }
        }
    }

    /// Swaps the batch that has been sent for all that is queued, or returns false.
    ///
    /// Finding nothing and giving up the turn are one step: between two, another thread could
    /// queue a message, see the turn taken, and leave it stranded.
    fn next_batch(&self, batch: &mut Vec<u8>) -> bool {
        batch.clear();
        batch.shrink_to(KEPT_BYTES);
        let mut queue = self.queue.lock();
        std::mem::swap(&mut queue.bytes, batch);
        queue.in_flight = batch.len();
        if queue.in_flight > 0 {
            return true;
        }
        queue.turn_is_taken = false;
        if queue.is_closed {
            drop(queue);
            let _ = self.socket.shutdown(Shutdown::Write);
        }
        false
    }
}

/// Returns how many bytes the socket took, which is 0 when it is full.
#[cfg(target_os = "linux")]
fn send_without_waiting(socket: &TcpStream, bytes: &[u8]) -> io::Result<usize> {
    use nix::errno::Errno;
    use nix::sys::socket::{MsgFlags, send};
    use std::os::fd::AsRawFd;

    match send(socket.as_raw_fd(), bytes, MsgFlags::MSG_DONTWAIT | MsgFlags::MSG_NOSIGNAL) {
        Err(Errno::EAGAIN | Errno::EINTR) => Ok(0),
        outcome => Ok(outcome?),
    }
}

#[cfg(not(target_os = "linux"))]
fn send_without_waiting(_: &TcpStream, _: &[u8]) -> io::Result<usize> {
    Ok(0)
}

/// For `--split-writes`. Without the pause, the client's system would join the pieces again.
fn write_in_pieces(mut socket: &TcpStream, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        // Pieces grow with the backlog, so that a long list does not make the pings late.
        let longest = 8 + bytes.len() / 64;
        let (piece, rest) = bytes.split_at(rand::random_range(1..=longest).min(bytes.len()));
        socket.write_all(piece)?;
        std::thread::sleep(Duration::from_micros(500));
        bytes = rest;
    }
    Ok(())
}
