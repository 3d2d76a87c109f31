//! Work that is noted down under the lock, and done after it.

use std::mem::take;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Receiver;
use log::Level;

use super::Hub;
use crate::message::LobbyId;
use crate::protocols::Codec;
use crate::protocols::trace::{self, Direction};
use crate::server::clock;
use crate::server::outbox::Outbox;

/// Small requests can have large answers, so a batch ends well before it could fill an outbox.
const MAX_BATCH_BYTES: usize = 64 * 1024;

/// What one thread still has to do for the changes that it made.
#[derive(Default)]
pub struct Errands {
    pub(super) outboxes: Vec<Arc<Outbox>>,
    pub(super) datagrams: Vec<(Arc<UdpSocket>, SocketAddr, Vec<u8>)>,
    pub(super) new_clocks: Vec<(LobbyId, Receiver<Instant>)>,
    pub(super) news: Vec<String>,
    traces: Vec<String>,
    fullest_queue: usize,
}

impl Errands {
    pub fn are_piling_up(&self) -> bool {
        self.fullest_queue > MAX_BATCH_BYTES
    }
}

impl Hub {
    /// Runs the errands. Never call this under the lock.
    pub fn run(self: &Arc<Hub>, errands: &mut Errands) {
        let errands = take(errands);
        if errands.outboxes.len() > 1 {
            // A write costs about the same for one message as for many. So handlers that are
            // waiting for a core may add theirs first. If there are none, this returns at once.
            std::thread::yield_now();
        }
        for outbox in errands.outboxes {
            outbox.flush();
        }
        for (socket, address, datagram) in errands.datagrams {
            // A datagram that cannot be sent is as good as lost, and the client will ask again.
            let _ = socket.send_to(&datagram, address);
        }
        for (lobby, times) in errands.new_clocks {
            clock::start(self, lobby, times);
        }
        // The log comes last: a terminal that is slow to scroll must not hold up the clients.
        for line in errands.traces {
            log::info!(target: trace::TARGET, "{line}");
        }
        for line in errands.news {
            self.news_budget.log(Level::Info, &line);
        }
    }

    pub fn queue(&self, errands: &mut Errands, codec: Codec, outbox: &Arc<Outbox>, bytes: &[u8]) {
        if bytes.is_empty() {
            return;
        }
        self.trace_encoded(errands, codec, outbox, bytes);
        let waiting = outbox.queue(bytes);
        // If bytes were waiting already, whoever queued those will flush ours too. We lend a hand
        // only when that thread seems to have fallen behind.
        if waiting == 0 || waiting + bytes.len() > MAX_BATCH_BYTES {
            errands.outboxes.push(Arc::clone(outbox));
            errands.fullest_queue = errands.fullest_queue.max(waiting + bytes.len());
        }
    }

    /// Logs a warning that clients can cause at will, unless there have been too many.
    pub fn warn(&self, line: &str) {
        self.warning_budget.log(Level::Warn, line);
    }

    pub fn trace(
        &self,
        errands: &mut Errands,
        peer: SocketAddr,
        direction: Direction,
        describe: impl FnOnce() -> String,
    ) {
        if self.is_tracing {
            errands.traces.push(trace::entry(peer, direction, &describe()));
        }
    }

    pub(super) fn trace_encoded(
        &self,
        errands: &mut Errands,
        codec: Codec,
        outbox: &Outbox,
        bytes: &[u8],
    ) {
        if self.is_tracing {
            for message in trace::encoded(codec, bytes) {
                self.trace(errands, outbox.peer(), Direction::Out, || message);
            }
        }
    }
}
