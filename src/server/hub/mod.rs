//! The handle around the registry's mutex.
//!
//! **The lock rule:** nothing blocks while the lock is held: no socket, no file, no log line.
//! Under the lock, events are only queued, so every client sees them in the same order. Whatever
//! could block becomes an [`Errands`] entry, run after the lock is released. The guard never
//! leaves this module.

mod datagrams;
mod errands;

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use parking_lot::Mutex;

use super::outbox::Outbox;
use super::rate_limit::LogBudget;
use crate::game::Record;
use crate::message::{Event, LobbyId};
use crate::protocols::Codec;
use crate::registry::{ClientId, Effect, Registry};
use datagrams::DatagramPeer;
pub use errands::Errands;

pub struct Hub {
    shared: Mutex<Shared>,
    is_tracing: bool,
    news_budget: LogBudget,
    warning_budget: LogBudget,
}

struct Shared {
    registry: Registry,
    routes: HashMap<ClientId, Route>,
    clocks: HashMap<LobbyId, Sender<Instant>>,
    /// Connections that have had our last words, and since when.
    lingering: Vec<(Instant, Weak<Outbox>)>,
    /// `None` once the server has shut down.
    archive: Option<Sender<Record>>,
}

/// The way to one client.
struct Route {
    codec: Codec,
    outbox: Arc<Outbox>,
    datagrams: Option<Box<DatagramPeer>>,
}

impl Hub {
    pub fn new(registry: Registry, archive: Sender<Record>, is_tracing: bool) -> Hub {
        let shared = Shared {
            registry,
            routes: HashMap::new(),
            clocks: HashMap::new(),
            lingering: Vec::new(),
            archive: Some(archive),
        };
        Hub {
            shared: Mutex::new(shared),
            is_tracing,
            news_budget: LogBudget::new(5, 500),
            warning_budget: LogBudget::new(1, 10),
        }
    }

    /// Runs `change` under the lock, then sends what it caused.
    pub fn update<T>(self: &Arc<Hub>, change: impl FnOnce(&mut Registry) -> T) -> T {
        let mut errands = Errands::default();
        let outcome = self.update_later(&mut errands, change);
        self.run(&mut errands);
        outcome
    }

    /// Runs `change` under the lock and queues what it caused. The caller owes a [`Hub::run`].
    pub fn update_later<T>(
        &self,
        errands: &mut Errands,
        change: impl FnOnce(&mut Registry) -> T,
    ) -> T {
        self.locked(errands, |shared, _| change(&mut shared.registry))
    }

    /// Returns `None` if the server has shut down.
    pub fn connect(&self, codec: Codec, outbox: &Arc<Outbox>) -> Option<ClientId> {
        let mut shared = self.shared.lock();
        shared.archive.as_ref()?;
        let id = shared.registry.at(Instant::now()).connect();
        // Only the web protocol has words for these changes, so a crowd of others costs nothing.
        if codec == Codec::Web {
            shared.registry.watch_lobbies(id);
        }
        shared.routes.insert(id, Route { codec, outbox: Arc::clone(outbox), datagrams: None });
        Some(id)
    }

    pub fn disconnect(&self, errands: &mut Errands, id: ClientId) {
        self.locked(errands, |shared, errands| {
            self.close(shared, errands, id, None);
            shared.registry.lose_socket(id);
        });
    }

    /// Cuts the connections whose peers have had `patience` to close, and have not.
    pub fn evict_lingerers(&self, patience: Duration) {
        let is_overdue = |(since, _): &mut (Instant, _)| since.elapsed() >= patience;
        let overdue: Vec<_> = self.shared.lock().lingering.extract_if(.., is_overdue).collect();
        for outbox in overdue.iter().filter_map(|(_, outbox)| outbox.upgrade()) {
            outbox.evict();
        }
    }

    pub fn shut_down(self: &Arc<Hub>) {
        let mut errands = Errands::default();
        let mut shared = self.shared.lock();
        shared.registry.shut_down();
        self.carry_out_effects(&mut shared, &mut errands);
        shared.archive = None;
        drop(shared);
        self.run(&mut errands);
    }

    pub fn is_shut_down(&self) -> bool {
        self.shared.lock().archive.is_none()
    }

    fn locked<T>(
        &self,
        errands: &mut Errands,
        work: impl FnOnce(&mut Shared, &mut Errands) -> T,
    ) -> T {
        let mut shared = self.shared.lock();
        shared.registry.at(Instant::now());
        let outcome = work(&mut shared, errands);
        self.carry_out_effects(&mut shared, errands);
        outcome
    }

    /// The channels used here are unbounded, so sending on them never blocks.
    fn carry_out_effects(&self, shared: &mut Shared, errands: &mut Errands) {
        for effect in shared.registry.take_effects() {
            match effect {
                Effect::Send { to, event } => self.deliver(shared, errands, &to, &event),
                Effect::Close(id, why) => {
                    self.close(shared, errands, id, Some(&Event::Goodbye(why)))
                }
                Effect::Log(line) => errands.news.push(line),
                Effect::SetClock(lobby, time) => {
                    let clock = shared.clocks.entry(lobby).or_insert_with(|| {
                        let (clock, times) = crossbeam_channel::unbounded();
                        errands.new_clocks.push((lobby, times));
                        clock
                    });
                    let _ = clock.send(time);
                }
                Effect::StopClock(lobby) => drop(shared.clocks.remove(&lobby)),
                Effect::Save(record) => {
                    if let Some(archive) = &shared.archive {
                        let _ = archive.send(*record);
                    }
                }
            }
        }
    }

    /// Encodes `event` once for each protocol, and queues it for each recipient.
    fn deliver(&self, shared: &mut Shared, errands: &mut Errands, to: &[ClientId], event: &Event) {
        let mut encodings: Vec<(Codec, Vec<u8>)> = Vec::new();
        errands.outboxes.reserve(to.len());
        for id in to {
            // A client that is held for a resume has no route.
            let Some(route) = shared.routes.get_mut(id) else { continue };
            let known = encodings.iter().position(|(codec, _)| *codec == route.codec);
            let index = known.unwrap_or_else(|| {
                encodings.push((route.codec, route.codec.encode(event)));
                encodings.len() - 1
            });
            self.queue(errands, route.codec, &route.outbox, &encodings[index].1);
            match (event, &mut route.datagrams) {
                (Event::Game(view), Some(peer)) => self.queue_state(errands, peer, view),
                (Event::Boarded { .. }, peer) => *peer = None,
                _ => {}
            }
        }
    }

    fn close(
        &self,
        shared: &mut Shared,
        errands: &mut Errands,
        id: ClientId,
        last: Option<&Event>,
    ) {
        let Some(Route { codec, outbox, .. }) = shared.routes.remove(&id) else { return };
        let last_words = last.map(|event| codec.encode(event)).unwrap_or_default();
        self.trace_encoded(errands, codec, &outbox, &last_words);
        outbox.close(&last_words);
        shared.lingering.push((Instant::now(), Arc::downgrade(&outbox)));
        errands.outboxes.push(outbox);
    }
}
