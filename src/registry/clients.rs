//! Clients arrive, take a name and leave.

use rand::RngExt;

use super::connectivity::Liveness;
use super::{ClientId, Effect, Registry};
use crate::message::sanitize::one_line;
use crate::message::{CloseReason, Event, LobbyId, Secret, Topic};

pub(super) struct Client {
    /// Empty until the client logs in.
    pub name: String,
    pub lobby: Option<LobbyId>,
    pub token: Option<Secret>,
    pub liveness: Liveness,
}

impl Registry {
    pub fn connect(&mut self) -> ClientId {
        self.last_client += 1;
        let liveness = Liveness::new(self.now);
        let client = Client { name: String::new(), lobby: None, token: None, liveness };
        self.clients.insert(self.last_client, client);
        self.last_client
    }

    pub(super) fn login(&mut self, id: ClientId, wish: &str, wants_token: bool) -> Event {
        Event::Welcome {
            name: self.give_name(id, wish),
            token: wants_token.then(|| self.token(id)),
        }
    }

    /// Logs a client in or renames it, and returns the name that it was granted.
    pub(super) fn give_name(&mut self, id: ClientId, wish: &str) -> String {
        let old = self.clients[&id].name.clone();
        self.names.release(&old);
        let name = self.names.claim(id, wish);
        self.client_mut(id).name = name.clone();
        if old.is_empty() {
            self.announce(format!("{name} has joined the Server"));
        } else {
            self.announce(format!("{old} has changed their nickname to {name}"));
        }
        if let Some(lobby) = self.clients[&id].lobby {
            self.publish_lobby(lobby);
            self.rename_in_game(lobby, id);
        }
        name
    }

    pub(super) fn token(&mut self, id: ClientId) -> Secret {
        let fresh = Secret(self.secrets.random());
        *self.client_mut(id).token.get_or_insert(fresh)
    }

    pub(super) fn quit(&mut self, id: ClientId) -> Event {
        self.effects.push(Effect::Close(id, CloseReason::Quit));
        self.remove(id);
        Event::Done
    }

    /// Forgets a client, and frees its name and its seat.
    pub(super) fn remove(&mut self, id: ClientId) {
        let Some(client) = self.clients.remove(&id) else { return };
        if !client.name.is_empty() {
            self.names.release(&client.name);
            self.announce(format!("{} has left the server.", client.name));
        }
        if let Some(lobby) = client.lobby {
            self.remove_member(lobby, id);
        }
        self.close_reserved_lobbies(id);
    }

    /// Removes a client for good. Returns its name, if anyone goes by `name`.
    pub fn kick(&mut self, name: &str) -> Option<String> {
        let id = self.names.holder(name)?;
        let name = self.clients[&id].name.clone();
        self.effects.push(Effect::Close(id, CloseReason::Kicked));
        self.remove(id);
        Some(name)
    }

    pub fn say_as_teacher(&mut self, text: &str) {
        self.notify(self.everyone(), Topic::Teacher, format!("Teacher: {}", one_line(text)));
    }

    /// Closes every connection before anyone is removed, so that nobody hears the others leave.
    pub fn shut_down(&mut self) {
        for id in std::mem::take(&mut self.clients).into_keys() {
            self.effects.push(Effect::Close(id, CloseReason::Shutdown));
        }
        self.names = Default::default();
        self.tickets.clear();
        for lobby in self.lobbies.keys().copied().collect::<Vec<LobbyId>>() {
            self.close_lobby(lobby);
        }
    }

    pub fn name_of(&self, id: ClientId) -> Option<String> {
        self.clients.get(&id).map(|client| client.name.clone()).filter(|name| !name.is_empty())
    }

    /// Each logged-in client with its lobby, and whether it answers pings.
    pub fn roster(&self) -> Vec<(String, Option<LobbyId>, bool)> {
        let entry =
            |(_, c): (ClientId, &Client)| (c.name.clone(), c.lobby, c.liveness.is_connected);
        self.logged_in().map(entry).collect()
    }

    pub(super) fn logged_in(&self) -> impl Iterator<Item = (ClientId, &Client)> {
        self.clients.iter().filter(|(_, client)| !client.name.is_empty()).map(|(&id, c)| (id, c))
    }

    pub(super) fn outside_any_lobby(&self) -> impl Iterator<Item = (ClientId, &Client)> {
        self.logged_in().filter(|(_, client)| client.lobby.is_none())
    }

    pub(super) fn everyone(&self) -> Vec<ClientId> {
        // Growing step by step would leave a block of each size in this thread's allocator cache.
        let mut everyone = Vec::with_capacity(self.clients.len());
        everyone.extend(self.logged_in().map(|(id, _)| id));
        everyone
    }

    pub(super) fn client_mut(&mut self, id: ClientId) -> &mut Client {
        self.clients.get_mut(&id).expect("the client is in the registry")
    }
}
