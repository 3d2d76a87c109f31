//! Pings, silence, lost sockets and resuming.

use std::time::Instant;

use super::{Answer, ClientId, Effect, Registry};
use crate::message::{CloseReason, ErrorCode, Event, Secret, Topic};

/// A client that logs in and drops in a loop must not fill the server with held names.
const MAX_HELD_CLIENTS: usize = 1000;

/// What we know about a client's connection.
pub(super) struct Liveness {
    /// Whether the client answers pings.
    pub is_connected: bool,
    last_heard: Instant,
    last_pinged: Instant,
    /// When the oldest ping that has no answer yet was sent.
    owes_a_pong_since: Option<Instant>,
    /// The client has answered a ping sent at this time, so it has read all that came before.
    has_read_until: Instant,
    /// Set while the socket is gone, and the name and seat are held for a resume.
    lost_at: Option<Instant>,
}

impl Liveness {
    pub fn new(now: Instant) -> Liveness {
        Liveness {
            is_connected: true,
            last_heard: now,
            last_pinged: now,
            owes_a_pong_since: None,
            has_read_until: now,
            lost_at: None,
        }
    }
}

impl Registry {
    /// Pings the clients whose interval has passed, and drops those silent or lost for too long.
    pub fn check_connections(&mut self) {
        let (now, settings) = (self.now, self.settings);
        let (mut expired, mut silent, mut due) = (Vec::new(), Vec::new(), Vec::new());
        for (&id, client) in &self.clients {
            match client.liveness.lost_at {
                Some(lost_at) if now - lost_at >= settings.hold_for_resume => expired.push(id),
                Some(_) => {}
                None if now - client.liveness.last_heard >= settings.drop_after => silent.push(id),
                None if now - client.liveness.last_pinged >= settings.ping => due.push(id),
                None => {}
            }
        }
        for &id in &due {
            let liveness = &mut self.client_mut(id).liveness;
            liveness.last_pinged = now;
            if *liveness.owes_a_pong_since.get_or_insert(now) < now {
                self.set_connected(id, false);
            }
        }
        self.send(due, Event::Ping);
        for id in expired {
            self.remove(id);
        }
        for id in silent {
            self.effects.push(Effect::Close(id, CloseReason::Silent));
            self.lose_socket(id);
        }
    }

    /// Any message shows that the client is there, even one that is refused.
    pub fn note_sign_of_life(&mut self, id: ClientId) {
        if let Some(client) = self.clients.get_mut(&id) {
            client.liveness.last_heard = self.now;
        }
    }

    /// Only a pong counts as reconnecting, or a person at `nc` would come and go with each line.
    pub(super) fn note_pong(&mut self, id: ClientId) {
        self.note_sign_of_life(id);
        let liveness = &mut self.client_mut(id).liveness;
        liveness.has_read_until =
            liveness.owes_a_pong_since.take().unwrap_or(liveness.has_read_until);
        self.set_connected(id, true);
    }

    /// A client's socket is gone. With a token it may come back; without one it is removed.
    pub fn lose_socket(&mut self, id: ClientId) {
        self.subscribers.remove(&id);
        let Some(client) = self.clients.get_mut(&id) else { return };
        if client.token.is_none() || self.settings.hold_for_resume.is_zero() {
            return self.remove(id);
        }
        client.liveness.lost_at.get_or_insert(self.now);
        self.set_connected(id, false);

        // Those outside a lobby have the least to lose, so the oldest of them goes first.
        let held = self.clients.iter();
        let held = held.filter_map(|(&id, c)| Some((c.lobby.is_some(), c.liveness.lost_at?, id)));
        if held.clone().count() > MAX_HELD_CLIENTS
            && let Some((_, _, first_to_go)) = held.min()
        {
            self.remove(first_to_go);
        }
    }

    /// Whether the client's socket is gone.
    pub(super) fn is_lost(&self, id: ClientId) -> bool {
        self.clients.get(&id).is_none_or(|client| client.liveness.lost_at.is_some())
    }

    /// Moves the token's holder onto connection `id`. Nothing refers to the old connection
    /// afterwards, so its closing cannot harm the new one.
    pub(super) fn resume(&mut self, id: ClientId, token: Secret) -> Answer {
        if !self.clients[&id].name.is_empty() {
            return Err(ErrorCode::Malformed
                .because("You are already logged in. Resume on a new connection instead."));
        }
        let holder = self.clients.extract_if(.., |_, client| client.token == Some(token)).next();
        let (old_id, mut client) =
            holder.ok_or(ErrorCode::BadToken.because("That token is unknown or has expired."))?;
        self.effects.push(Effect::Close(old_id, CloseReason::Replaced));

        // A socket can be dead long before it closes, so anything since this may have been missed.
        let Liveness { is_connected, has_read_until, .. } = client.liveness;
        client.liveness = Liveness { is_connected, has_read_until, ..Liveness::new(self.now) };
        let (name, lobby) = (client.name.clone(), client.lobby);
        self.names.assign(&name, id);
        self.clients.insert(id, client);
        self.close_reserved_lobbies(old_id);

        if let Some(lobby) = lobby {
            self.replace_member(lobby, old_id, id);
        }
        self.send(vec![id], Event::YourLobby(lobby.map(|lobby| self.lobby_info(lobby))));
        if let Some(lobby) = lobby {
            self.notify(vec![id], Topic::Lobby, format!("You are back in lobby {lobby}."));
            self.send_backlog(lobby, id, has_read_until);
            self.recap_game(lobby, id);
        }
        self.set_connected(id, true);
        Ok(Event::Welcome { name, token: Some(token) })
    }

    /// Tells the log and the client's lobby of a change, once.
    fn set_connected(&mut self, id: ClientId, is_connected: bool) {
        let client = self.client_mut(id);
        let was_connected = std::mem::replace(&mut client.liveness.is_connected, is_connected);
        if was_connected == is_connected || client.name.is_empty() {
            return;
        }
        let news = if is_connected { "has reconnected" } else { "has lost connection" };
        let (text, lobby) = (format!("{} {news}", client.name), client.lobby);
        self.log(text.clone());
        if let Some(lobby) = lobby {
            self.notify_lobby(lobby, Topic::Lobby, text);
            self.publish_lobby(lobby);
        }
    }
}
