//! The registry behind its mutex, and the way from its events to the clients' outboxes.
//!
//! **The lock rule:** nothing blocks while the lock is held: no socket, no file, no log line.
//! Under the lock, events are only queued, so every client sees them in the same order. Whatever
//! could block is listed in an [`AfterUnlock`].

use std::collections::BTreeMap;
use std::io;
use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use parking_lot::{Mutex, MutexGuard};

use super::after_unlock::AfterUnlock;
use super::connection::Connection;
use super::follow::Recording;
use super::limits::capacity::Capacity;
use super::limits::lingering::Lingering;
use super::limits::log_budget::LogBudget;
use super::limits::running_time::RunningTime;
use super::limits::teacher_key::TeacherKey;
use super::outbox::Outbox;
use super::protocol::{Meaning, Message, Protocol};
use super::settings::Settings;
use crate::game::Record;
use crate::message::Event;
use crate::registry::{ClientId, Effect, Registry};

/// The one mutex that all threads share, with the registry inside. Only this file locks it.
pub struct SharedRegistry {
    state: Mutex<State>,
    pub settings: Settings,
    pub capacity: Capacity,
    pub teacher_key: TeacherKey,
}

/// Everything that the mutex protects.
struct State {
    registry: Registry,
    connections: Connections,
    time: RunningTime,
    log_budget: LogBudget,
    /// `None` once the server has shut down, which ends the threads at the other ends.
    channels: Option<Channels>,
}

/// The sockets of the registry's clients.
#[derive(Default)]
struct Connections {
    open: BTreeMap<ClientId, Connection>,
    /// Connections that we have closed, and whose clients have not closed yet.
    lingering: Lingering,
    /// The event that is being delivered, with the name of each protocol that it is encoded in.
    encoded: Vec<(&'static str, Vec<u8>)>,
}

/// The channels to the clock's thread and the history's thread. Sending on these never blocks.
pub struct Channels {
    pub wake_clock: Sender<()>,
    pub save_game: Sender<Record>,
}

impl SharedRegistry {
    pub fn new(registry: Registry, channels: Channels, settings: Settings) -> SharedRegistry {
        let state = State {
            registry,
            connections: Connections::default(),
            time: RunningTime::new(Instant::now()),
            log_budget: LogBudget::default(),
            channels: Some(channels),
        };
        let (capacity, teacher_key) =
            (Capacity::new(settings.max_clients), TeacherKey::new(&settings.teacher_key));
        SharedRegistry { state: Mutex::new(state), settings, capacity, teacher_key }
    }

    /// Carries out one message from a client. The caller must flush `unsent` later.
    pub fn handle(&self, client: ClientId, mut message: Message, unsent: &mut AfterUnlock) {
        let mut state = self.lock();
        // Messages can still be on their way when a connection has been closed.
        let Some(connection) = state.connections.open.get_mut(&client) else { return };
        connection.note_received(&mut message, unsent);
        match message.meaning {
            Meaning::Request(request) => state.registry.handle(client, request, message.label),
            Meaning::Invalid(refusal) => state.registry.answer(client, Err(refusal), message.label),
            Meaning::Reply(bytes) => {
                connection.queue(&bytes, unsent);
                state.registry.note_sign_of_life(client);
            }
            Meaning::Close(final_message) => {
                state.connections.close(client, &final_message, unsent)
            }
            Meaning::Ignored => {}
        }
        state.carry_out_effects(unsent);
    } // The lock is released here, when `state` is dropped.

    /// For threads that serve no client: runs `change` under the lock, then sends what it caused.
    pub fn update<T>(&self, change: impl FnOnce(&mut Registry) -> T) -> T {
        let mut unsent = AfterUnlock::default();
        let outcome = self.update_without_flush(&mut unsent, |registry, _| change(registry));
        unsent.flush();
        outcome
    }

    pub fn update_without_flush<T>(
        &self,
        unsent: &mut AfterUnlock,
        change: impl FnOnce(&mut Registry, &mut AfterUnlock) -> T,
    ) -> T {
        let mut state = self.lock();
        let outcome = change(&mut state.registry, unsent);
        state.carry_out_effects(unsent);
        outcome
    }

    /// Adds a new client. If there is no room, it is told so and its outbox is closed.
    pub fn connect(
        &self,
        socket: &Arc<TcpStream>,
        protocol: &Arc<dyn Protocol>,
        unsent: &mut AfterUnlock,
    ) -> io::Result<(ClientId, Arc<Outbox>)> {
        let connection = Connection::new(socket, protocol, &self.settings)?;
        let outbox = Arc::clone(&connection.outbox);
        let mut state = self.lock();
        let State { registry, connections, channels, .. } = &mut *state;
        channels.as_ref().ok_or(io::ErrorKind::ConnectionAborted)?;
        let room = self.capacity.make_room(registry, connections.open.len());
        let client = registry.connect(outbox.peer, protocol.name());
        if protocol.has_live_lobby_list() {
            registry.subscribe_to_lobby_list(client);
        }
        connections.open.insert(client, connection);
        if let Err(refusal) = room {
            state.connections.close(client, &protocol.encode(&refusal.into()), unsent);
            state.registry.lose_socket(client);
        }
        state.carry_out_effects(unsent);
        Ok((client, outbox))
    }

    pub fn connection_count(&self) -> usize {
        self.lock().connections.open.len()
    }

    /// Tells the registry that a client's socket is gone.
    pub fn disconnect(&self, client: ClientId, unsent: &mut AfterUnlock) {
        let mut state = self.lock();
        if let Some(Connection { outbox, .. }) = state.connections.open.get(&client)
            && outbox.has_overflowed()
        {
            let who = state.registry.name_of(client).unwrap_or_else(|| outbox.peer.to_string());
            let text = format!("Disconnected {who}: it does not read, and 1 MiB is waiting unsent");
            state.registry.warn(text);
        }
        state.connections.close(client, &[], unsent);
        state.registry.lose_socket(client);
        state.carry_out_effects(unsent);
    }

    /// Logs a warning that clients can cause at will, unless there have been too many.
    pub fn warn(&self, text: String) {
        self.update(|registry| registry.warn(text));
    }

    /// Cuts the connections that we closed at least `time` ago, and whose clients have not closed.
    pub fn cut_lingering_connections(&self, time: Duration) {
        let overdue = self.lock().connections.lingering.take_older_than(time);
        overdue.iter().for_each(|outbox| outbox.cut());
    }

    pub fn shut_down(&self) {
        let mut unsent = AfterUnlock::default();
        let mut state = self.lock();
        state.registry.shut_down();
        state.carry_out_effects(&mut unsent);
        state.channels = None;
        drop(state);
        unsent.flush();
    }

    pub fn is_shut_down(&self) -> bool {
        self.lock().channels.is_none()
    }

    #[cfg(test)]
    pub fn is_locked(&self) -> bool {
        self.state.is_locked()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        let mut state = self.state.lock();
        let now = state.time.now();
        state.registry.set_time(now);
        state
    }
}

impl State {
    fn carry_out_effects(&mut self, unsent: &mut AfterUnlock) {
        for effect in self.registry.take_effects() {
            match (effect, &self.channels) {
                (Effect::Send { to, mut event }, _) => {
                    self.connections.add_followed_messages(&mut event);
                    self.connections.deliver(&to, &event, unsent);
                }
                (Effect::Close(client, why), _) => {
                    let connection = self.connections.open.get(&client);
                    let goodbye = connection.map(|c| c.protocol.encode(&Event::Goodbye(why)));
                    self.connections.close(client, &goodbye.unwrap_or_default(), unsent);
                }
                (Effect::Log { about, text }, _) => self.log_budget.add_news(&about, text, unsent),
                (Effect::Warn(text), _) => self.log_budget.add_warning(text, unsent),
                (Effect::WakeClock, Some(channels)) => _ = channels.wake_clock.try_send(()),
                (Effect::Save(record), Some(channels)) => _ = channels.save_game.send(*record),
                (Effect::WakeClock | Effect::Save(_), None) => {}
            }
        }
    }
}

impl Connections {
    /// Encodes `event` once for each protocol, and queues it for each recipient.
    fn deliver(&mut self, to: &[ClientId], event: &Event, unsent: &mut AfterUnlock) {
        self.encoded.clear();
        unsent.outboxes.reserve(to.len());
        for &client in to {
            // A client that is held for a resume has no connection.
            let Some(connection) = self.open.get_mut(&client) else { continue };
            let protocol = connection.protocol.name();
            let known = self.encoded.iter().position(|(name, _)| *name == protocol);
            let index = known.unwrap_or_else(|| {
                self.encoded.push((protocol, connection.protocol.encode(event)));
                self.encoded.len() - 1
            });
            let bytes = &self.encoded[index].1;
            if !bytes.is_empty() {
                let waiting = connection.outbox.queue(bytes);
                unsent.remember(&connection.outbox, waiting, bytes.len());
            }
            connection.note_sent(client, event, bytes, unsent);
        }
    }

    /// The registry never sees bytes, so this part of the teacher's report is added here.
    fn add_followed_messages(&mut self, event: &mut Event) {
        if let Event::Report(report) = event
            && let Some(followed) = report.followed.and_then(|id| self.open.get_mut(&id))
        {
            report.messages =
                followed.recording.get_or_insert_with(|| Box::new(Recording::new())).look();
        }
    }

    fn close(&mut self, client: ClientId, final_message: &[u8], unsent: &mut AfterUnlock) {
        if let Some(connection) = self.open.remove(&client) {
            self.lingering.add(&connection.outbox);
            connection.close(final_message, unsent);
        }
    }
}
