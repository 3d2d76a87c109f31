//! The one place where a client's messages meet the limits.

use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::login_loops::without_digits;
use super::rate_limit::RateLimit;
use super::socket_limit::{Permit, SocketLimit};
use super::throttle::{Budgets, Readers, Throttle};
use crate::message::sanitize::quoted;
use crate::message::{Audience, ErrorCode, Refusal, Request};
use crate::registry::{ClientId, names};
use crate::server::after_unlock::AfterUnlock;
use crate::server::ports::canonical;
use crate::server::protocol::{Meaning, Message};
use crate::server::shared_registry::SharedRegistry;

/// A change that is over its budget waits this long for room, this many times.
const CHANGE_WAIT: (Duration, u32) = (Duration::from_millis(250), 8);
const TIME_BETWEEN_WARNINGS: Duration = Duration::from_secs(10);

/// What the guards of all connections share.
#[derive(Clone)]
pub struct Limits {
    pub sockets: Arc<SocketLimit>,
    budgets: Arc<Mutex<Budgets>>,
}

impl Limits {
    pub fn new(max_sockets: usize) -> Limits {
        Limits { sockets: SocketLimit::new(max_sockets), budgets: Arc::default() }
    }
}

/// Applies the limits to one connection. Where it waits, only that connection's thread does.
pub struct Guard<'a> {
    permit: Permit,
    registry: &'a SharedRegistry,
    socket: &'a TcpStream,
    peer: SocketAddr,
    rate_limit: RateLimit,
    throttle: Throttle<'a>,
    is_logged_in: bool,
    is_teacher: bool,
    warned_at: Option<Instant>,
}

impl<'a> Guard<'a> {
    pub fn new(
        permit: Permit,
        socket: &'a TcpStream,
        limits: &'a Limits,
        registry: &'a SharedRegistry,
    ) -> Guard<'a> {
        Guard {
            permit,
            registry,
            socket,
            // A client that has already gone has no address, and its thread will end at once.
            peer: socket.peer_addr().map_or(([0; 4], 0).into(), canonical),
            rate_limit: RateLimit::new(registry.settings.rate_limit),
            throttle: Throttle::new(&limits.budgets),
            is_logged_in: false,
            is_teacher: false,
            warned_at: None,
        }
    }

    /// The protocol's handshake is over, so the socket is no longer closed to make room for others.
    pub fn count_as_client(&self) {
        self.permit.finish_opening();
    }

    /// Turns a message that is over a limit into a refusal.
    pub fn check(&mut self, client: ClientId, message: &mut Message, unsent: &mut AfterUnlock) {
        self.rate_limit.check(message);
        if let Meaning::Request(request) = &message.meaning
            && let Err(refusal) = self.check_request(client, request, unsent)
        {
            message.meaning = Meaning::Invalid(refusal);
        }
        if let Meaning::Invalid(Refusal { code: ErrorCode::TooFast, reason }) = &message.meaning {
            self.warn(client, reason, unsent);
        }
    }

    fn check_request(
        &mut self,
        client: ClientId,
        request: &Request,
        unsent: &mut AfterUnlock,
    ) -> Result<(), Refusal> {
        use Request::*;
        if matches!(request, Login { .. } | JoinAs { .. }) && !self.is_logged_in {
            let (capacity, connections) =
                (self.registry.capacity, self.registry.connection_count());
            self.is_logged_in = self.registry.update_without_flush(unsent, |registry, _| {
                let is_logged_in = registry.name_of(client).is_some();
                if is_logged_in {
                    Ok(true)
                } else {
                    capacity.check_login(registry, connections).map(|()| false)
                }
            })?;
        }
        match request {
            Teach(request) => self.check_key(&request.key, unsent),
            _ if self.registry.settings.rate_limit == 0 => Ok(()),
            Login { name, .. } | JoinAs { name, .. } if !self.is_logged_in => {
                self.login(client, &names::clean(name).unwrap_or_default(), unsent)
            }
            Resume { token } => {
                let name =
                    self.registry.update_without_flush(unsent, |r, _| r.name_of_token(*token));
                // No name has brackets, so no loop of logins can keep a player from resuming.
                name.map_or(Ok(()), |name| self.login(client, &format!("{name} (resume)"), unsent))
            }
            Chat { audience: Audience::All, text } => self.throttle.chat(Readers::Everyone, text),
            Chat { text, .. } | Whisper { text, .. } | WhisperToPlayer { text, .. } => {
                let lobby = self
                    .registry
                    .update_without_flush(unsent, |r, _| r.readers_lobby(client, request));
                self.throttle.chat(Readers::Lobby(lobby), text)
            }
            Login { .. } | Rename { .. } | JoinAs { .. } => {
                self.throttle.rename().and_then(|()| self.change(unsent))
            }
            CreateLobby { .. } | JoinLobby { .. } | WatchLobby { .. } | FollowOnBoard { .. } => {
                self.throttle.enter_lobby().and_then(|()| self.change(unsent))
            }
            ReserveLobby { .. } | StartGame { .. } | Administer(_) => self.change(unsent),
            _ => Ok(()),
        }
    }

    fn check_key(&mut self, key: &str, unsent: &mut AfterUnlock) -> Result<(), Refusal> {
        // The teacher's open page is not slowed by other people's guesses.
        if !(self.is_teacher && self.registry.teacher_key.matches(key)) {
            unsent.flush();
            self.registry.teacher_key.check(self.peer.ip(), key)?;
            self.is_teacher = true;
        }
        Ok(())
    }

    fn login(
        &mut self,
        client: ClientId,
        name: &str,
        unsent: &mut AfterUnlock,
    ) -> Result<(), Refusal> {
        let ip = self.peer.ip();
        let Some(delay) = self.throttle.login(ip, name) else { return Ok(()) };
        let why = "logs in and leaves in a loop";
        self.warned_at = Some(Instant::now());
        self.registry.update_without_flush(unsent, |registry, _| {
            let name = quoted(without_digits(name));
            registry.warn(format!("Slowed the login of {name}: a program at {ip} {why}"));
            if delay.is_by_name {
                registry.tell_player(
                    client,
                    format!("Your login waits a second: a program with this name {why}."),
                );
            }
        });
        wait(delay.time, unsent);
        // A loop that does not wait for the answer has gone by now, and nobody need be told.
        if self.has_closed() {
            return Err(ErrorCode::TooFast.because("Too fast: stay connected after you log in."));
        }
        Ok(())
    }

    /// An honest client seldom asks again, so a change waits for its turn before it is refused.
    fn change(&mut self, unsent: &mut AfterUnlock) -> Result<(), Refusal> {
        let has_browsers = self.registry.update_without_flush(unsent, |r, _| r.has_subscribers());
        for _ in 0..CHANGE_WAIT.1 {
            if self.throttle.change(has_browsers).is_ok() {
                return Ok(());
            }
            wait(CHANGE_WAIT.0, unsent);
        }
        self.throttle.change(has_browsers)
    }

    fn has_closed(&self) -> bool {
        let _ = self.socket.set_read_timeout(Some(Duration::from_millis(1)));
        let has_closed = matches!(self.socket.peek(&mut [0]), Ok(0));
        let _ = self.socket.set_read_timeout(None);
        has_closed
    }

    fn warn(&mut self, client: ClientId, reason: &str, unsent: &mut AfterUnlock) {
        if self.warned_at.is_none_or(|at| at.elapsed() > TIME_BETWEEN_WARNINGS) {
            self.warned_at = Some(Instant::now());
            self.registry.update_without_flush(unsent, |registry, _| {
                let name = registry.name_of(client).unwrap_or("a client".into());
                registry.warn(format!("Slowed {name} from {}: \"{reason}\"", self.peer.ip()));
            });
        }
    }
}

/// Other threads rely on us to send what we have queued, so that comes first.
fn wait(time: Duration, unsent: &mut AfterUnlock) {
    unsent.flush();
    thread::sleep(time);
}
