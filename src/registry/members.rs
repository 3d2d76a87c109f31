//! Clients join lobbies and leave them.

use super::{Answer, ClientId, Registry};
use crate::game::SEATS;
use crate::message::{ErrorCode, Event, LobbyId, Notice, Refusal, Topic};

impl Registry {
    /// With a `name`, the client also logs in or renames, but only if it may join.
    pub(super) fn join_lobby(
        &mut self,
        id: ClientId,
        lobby: LobbyId,
        name: Option<&str>,
    ) -> Answer {
        let wanted = self.find_lobby(lobby)?;
        self.check_not_in_a_lobby(id)?;
        self.check_welcome(lobby, id, name)?;
        if wanted.running_game().is_some() {
            let reason = format!("Lobby {lobby} is playing. Join it when its game is over.");
            return Err(ErrorCode::GameRunning.because(reason));
        }
        if wanted.members.len() == SEATS {
            // A place that is only held goes to someone who is there.
            let held = wanted.members.iter().filter(|member| self.clients[member].is_held());
            let held_longest = held.min_by_key(|member| self.clients[member].liveness.held_since);
            let full = || ErrorCode::LobbyFull.because(format!("Lobby {lobby} is full."));
            self.leave_lobby(*held_longest.ok_or_else(full)?, None)?;
        }
        if let Some(name) = name.filter(|name| self.would_rename(id, name)) {
            self.give_name(id, name);
        }
        self.add_member(lobby, id);
        self.notify_lobby(
            lobby,
            self.news_of(id, Topic::Lobby, &format!("has joined lobby {lobby}")),
        );
        self.send_backlog(lobby, id, self.last_message);
        self.introduce_watchers(lobby, id);
        Ok(Event::Done)
    }

    pub(super) fn would_rename(&self, id: ClientId, wish: &str) -> bool {
        self.names.closest_free(id, wish, &[]).name != self.clients[&id].name
    }

    pub(super) fn add_member(&mut self, lobby: LobbyId, id: ClientId) {
        self.set_lobby(id, Some(lobby));
        let joined = self.lobby_mut(lobby);
        joined.reserved_by = None;
        joined.members.push(id);
        let is_first = *joined.admin.get_or_insert(id) == id;
        self.publish_lobby(lobby);
        if is_first {
            let about = self.about(id);
            let text = format!("New Lobby created by {}. This lobby's ID:  {lobby}", about.name);
            self.announce(Notice::new(Topic::Server, text).about(about));
        }
    }

    pub(super) fn leave_lobby(&mut self, id: ClientId, lobby: Option<LobbyId>) -> Answer {
        let lobby = self.lobby_of(id, lobby)?;
        self.send(vec![id], Event::YourLobby(None));
        if self.is_watching(id) {
            self.tell_of_watcher(lobby, id, &format!("has stopped watching lobby {lobby}"));
        } else {
            self.notify_lobby(
                lobby,
                self.news_of(id, Topic::Lobby, &format!("has left lobby {lobby}")),
            );
        }
        self.take_out_of_lobby(id);
        Ok(Event::Done)
    }

    /// Frees a client's place and seat, and tells those who stay what follows from that.
    pub(super) fn take_out_of_lobby(&mut self, id: ClientId) {
        let Some(lobby) = self.clients[&id].lobby else { return };
        let was_member = !self.is_watching(id);
        self.lobby_mut(lobby).members.retain(|&member| member != id);
        self.lobby_mut(lobby).watchers.retain(|&watcher| watcher != id);
        self.set_lobby(id, None);

        match self.lobbies[&lobby].members.first() {
            None if was_member => {
                self.drop_game_if_in_first_night(lobby);
                return self.close_lobby(
                    lobby,
                    &format!("Lobby {lobby} has closed: its members have left."),
                );
            }
            Some(&oldest) if self.lobbies[&lobby].admin == Some(id) => {
                self.set_admin(lobby, oldest)
            }
            _ => {}
        }
        self.leave_game(lobby, id);
        self.publish_lobby(lobby);
    }

    /// Tells clients that their lobby has let them go, and why.
    pub(super) fn send_away(&mut self, clients: Vec<ClientId>, why: Notice) {
        clients.iter().for_each(|&id| self.set_lobby(id, None));
        self.send(clients.clone(), Event::YourLobby(None));
        self.notify(clients, why);
    }

    pub(super) fn set_lobby(&mut self, id: ClientId, lobby: Option<LobbyId>) {
        self.tickets.retain(|_, holder| *holder != id);
        let last_message = self.last_message;
        let client = self.client_mut(id);
        (client.lobby, client.moved_after) = (lobby, last_message);
    }

    /// The lobby that the client is in or watches. If the request named one, it must be that.
    pub(super) fn lobby_of(
        &self,
        id: ClientId,
        named: Option<LobbyId>,
    ) -> Result<LobbyId, Refusal> {
        match (self.clients.get(&id).and_then(|client| client.lobby), named) {
            (own, Some(named)) if own != Some(named) => {
                self.find_lobby(named)?;
                Err(ErrorCode::NotInLobby.because(format!("You are not in lobby {named}.")))
            }
            (own, _) => own.ok_or_else(|| ErrorCode::NotInLobby.because("You are not in a lobby.")),
        }
    }

    /// The same, but only for a member.
    pub(super) fn own_lobby(
        &self,
        id: ClientId,
        named: Option<LobbyId>,
    ) -> Result<LobbyId, Refusal> {
        self.check_not_watching(id)?;
        self.lobby_of(id, named)
    }

    pub(super) fn check_not_in_a_lobby(&self, id: ClientId) -> Result<(), Refusal> {
        let Some(own) = self.clients[&id].lobby else { return Ok(()) };
        let place = if self.is_watching(id) { "watching" } else { "in" };
        Err(ErrorCode::AlreadyInLobby.because(format!("You are already {place} lobby {own}.")))
    }
}
