//! Lobbies open, fill, empty and close.

use std::collections::VecDeque;
use std::time::Instant;

use super::seated_game::SeatedGame;
use super::{Answer, ClientId, Registry, names};
use crate::game::SEATS;
use crate::message::{Chat, ErrorCode, Event, LobbyId, LobbyInfo, Member, Refusal, Topic};

const MAX_RESERVED_BY_ONE: usize = 16;
/// Keeps the list of lobbies well within what an outbox holds.
const MAX_RESERVED: usize = 1000;

/// A group of up to six clients, with their chat and their game.
#[derive(Default)]
pub(super) struct Lobby {
    pub name: String,
    /// Those who take a place and get a seat in the next game, in the order of joining.
    pub members: Vec<ClientId>,
    /// The member who starts the games. `None` until somebody joins.
    pub admin: Option<ClientId>,
    /// The connection that keeps a lobby open until somebody joins it.
    reserved_by: Option<ClientId>,
    pub chats: VecDeque<(Instant, Chat)>,
    pub lines_said: u64,
    /// The running game, or else the last one.
    pub seated: Option<Box<SeatedGame>>,
}

impl Lobby {
    /// Those who hear what happens in the lobby.
    pub fn audience(&self) -> Vec<ClientId> {
        self.members.clone()
    }

    pub fn running_game(&self) -> Option<&SeatedGame> {
        self.seated.as_deref().filter(|seated| seated.is_running())
    }
}

impl Registry {
    pub(super) fn create_lobby(&mut self, id: ClientId, name: &str) -> Answer {
        self.check_not_in_a_lobby(id)?;
        let default_name = || names::with_suffix(&self.clients[&id].name, "'s lobby");
        let lobby = self.open_lobby(names::clean(name).unwrap_or_else(default_name), None);
        self.add_member(lobby, id);
        Ok(Event::Done)
    }

    /// Opens a lobby without joining it.
    pub(super) fn reserve_lobby(&mut self, id: ClientId, name: &str) -> Answer {
        let reserved = self.lobbies.values().filter_map(|lobby| lobby.reserved_by);
        if reserved.clone().filter(|&holder| holder == id).count() >= MAX_RESERVED_BY_ONE {
            return Err(ErrorCode::ServerFull.because(format!(
                "You hold {MAX_RESERVED_BY_ONE} rooms that nobody has joined. Join one of them."
            )));
        }
        if reserved.count() >= MAX_RESERVED {
            let reason = format!("The server has {MAX_RESERVED} empty rooms. Join one of them.");
            return Err(ErrorCode::ServerFull.because(reason));
        }
        let name = names::clean(name).unwrap_or_else(|| "Unnamed room".into());
        let lobby = self.open_lobby(name, Some(id));
        self.publish_lobby(lobby);
        Ok(Event::Reserved(lobby))
    }

    /// With a `name`, the client also logs in or renames, but only if it may join.
    pub(super) fn join_lobby(
        &mut self,
        id: ClientId,
        lobby: LobbyId,
        name: Option<&str>,
    ) -> Answer {
        let wanted = self.find_lobby(lobby)?;
        self.check_not_in_a_lobby(id)?;
        if wanted.running_game().is_some() {
            let reason = format!("Lobby {lobby} is playing. Join it when its game is over.");
            return Err(ErrorCode::GameRunning.because(reason));
        }
        if wanted.members.len() == SEATS {
            return Err(ErrorCode::LobbyFull.because(format!("Lobby {lobby} is full.")));
        }
        if let Some(name) = name
            && self.names.closest_free(id, name) != self.clients[&id].name
        {
            self.give_name(id, name);
        }
        self.add_member(lobby, id);
        let joined = format!("{} has joined lobby {lobby}", self.clients[&id].name);
        self.notify_lobby(lobby, Topic::Lobby, joined);
        self.send_backlog(lobby, id, self.now);
        Ok(Event::Done)
    }

    pub(super) fn leave_lobby(&mut self, id: ClientId, lobby: Option<LobbyId>) -> Answer {
        let lobby = self.own_lobby(id, lobby)?;
        self.client_mut(id).lobby = None;
        self.send(vec![id], Event::YourLobby(None));
        let left = format!("{} has left lobby {lobby}", self.clients[&id].name);
        self.notify_lobby(lobby, Topic::Lobby, left);
        self.remove_member(lobby, id);
        Ok(Event::Done)
    }

    pub(super) fn list_lobbies(&self) -> Event {
        Event::Lobbies { lobbies: self.lobby_list(), outside: self.names_outside_lobbies() }
    }

    pub fn lobby_list(&self) -> Vec<LobbyInfo> {
        self.lobbies.keys().map(|&lobby| self.lobby_info(lobby)).collect()
    }

    pub fn names_outside_lobbies(&self) -> Vec<String> {
        self.outside_any_lobby().map(|(_, client)| client.name.clone()).collect()
    }

    pub(super) fn list_members(&self, id: ClientId, lobby: LobbyId) -> Answer {
        let you = self.find_lobby(lobby)?.members.iter().position(|&member| member == id);
        Ok(Event::Members { lobby: self.lobby_info(lobby), you })
    }

    fn open_lobby(&mut self, name: String, reserved_by: Option<ClientId>) -> LobbyId {
        self.last_lobby += 1;
        self.lobbies.insert(self.last_lobby, Lobby { name, reserved_by, ..Lobby::default() });
        self.last_lobby
    }

    fn add_member(&mut self, lobby: LobbyId, id: ClientId) {
        self.client_mut(id).lobby = Some(lobby);
        self.lobby_mut(lobby).reserved_by = None;
        self.lobby_mut(lobby).members.push(id);
        self.lobby_mut(lobby).admin.get_or_insert(id);
        self.publish_lobby(lobby);
        if self.lobbies[&lobby].members == [id] {
            let name = &self.clients[&id].name;
            self.announce(format!("New Lobby created by {name}. This lobby's ID:  {lobby}"));
        }
    }

    pub(super) fn remove_member(&mut self, lobby: LobbyId, id: ClientId) {
        self.lobby_mut(lobby).members.retain(|&member| member != id);
        self.tickets.retain(|_, holder| *holder != id);

        let Some(&oldest) = self.lobbies[&lobby].members.first() else {
            return self.close_lobby(lobby);
        };
        if self.lobbies[&lobby].admin == Some(id) {
            self.lobby_mut(lobby).admin = Some(oldest);
            let news = format!("{} is now the admin of lobby {lobby}", self.clients[&oldest].name);
            self.notify_lobby(lobby, Topic::Lobby, news);
        }
        self.leave_game(lobby, id);
        self.publish_lobby(lobby);
    }

    /// Puts a new connection in the place of an old one.
    pub(super) fn replace_member(&mut self, lobby: LobbyId, old: ClientId, new: ClientId) {
        self.tickets.retain(|_, holder| *holder != old);
        let lobby = self.lobby_mut(lobby);
        let seats = lobby.seated.iter_mut().flat_map(|seated| seated.players.iter_mut().flatten());
        let mentions = lobby.members.iter_mut().chain(&mut lobby.admin).chain(seats);
        for id in mentions.filter(|id| **id == old) {
            *id = new;
        }
    }

    pub(super) fn close_lobby(&mut self, lobby: LobbyId) {
        if self.lobbies[&lobby].running_game().is_some() {
            self.record_game(lobby);
        }
        self.lobbies.remove(&lobby);
        self.tell_subscribers(Event::LobbyClosed(lobby));
    }

    pub(super) fn close_reserved_lobbies(&mut self, holder: ClientId) {
        let held = self.lobbies.iter().filter(|(_, lobby)| lobby.reserved_by == Some(holder));
        for lobby in held.map(|(&id, _)| id).collect::<Vec<LobbyId>>() {
            self.close_lobby(lobby);
        }
    }

    /// Keeps the lobby up to date for its members, and in the subscribers' lists.
    pub(super) fn publish_lobby(&mut self, lobby: LobbyId) {
        let info = self.lobby_info(lobby);
        self.send(self.lobbies[&lobby].audience(), Event::YourLobby(Some(info.clone())));
        self.tell_subscribers(Event::LobbyChanged(info));
    }

    /// From its login until its socket is lost, this connection hears of every change to a lobby.
    pub fn subscribe_to_lobby_list(&mut self, id: ClientId) {
        self.subscribers.insert(id);
    }

    fn tell_subscribers(&mut self, event: Event) {
        let is_logged_in = |id: &_| self.clients.get(id).is_some_and(|c| !c.name.is_empty());
        self.send(self.subscribers.iter().copied().filter(is_logged_in).collect(), event);
    }

    pub(super) fn notify_lobby(&mut self, lobby: LobbyId, topic: Topic, text: String) {
        self.notify(self.lobbies[&lobby].audience(), topic, text);
    }

    pub(super) fn lobby_info(&self, id: LobbyId) -> LobbyInfo {
        let lobby = &self.lobbies[&id];
        let member = |id: &ClientId| Member {
            name: self.clients[id].name.clone(),
            connected: self.clients[id].liveness.is_connected,
            is_admin: lobby.admin == Some(*id),
        };
        LobbyInfo {
            id,
            name: lobby.name.clone(),
            is_playing: lobby.running_game().is_some(),
            members: lobby.members.iter().map(member).collect(),
        }
    }

    /// The client's lobby. If the request named one, it must be that.
    pub(super) fn own_lobby(
        &self,
        id: ClientId,
        named: Option<LobbyId>,
    ) -> Result<LobbyId, Refusal> {
        match (self.clients[&id].lobby, named) {
            (own, Some(named)) if own != Some(named) => {
                self.find_lobby(named)?;
                Err(ErrorCode::NotInLobby.because(format!("You are not in lobby {named}.")))
            }
            (own, _) => own.ok_or_else(|| ErrorCode::NotInLobby.because("You are not in a lobby.")),
        }
    }

    fn check_not_in_a_lobby(&self, id: ClientId) -> Result<(), Refusal> {
        self.clients[&id].lobby.map_or(Ok(()), |own| {
            Err(ErrorCode::AlreadyInLobby.because(format!("You are already in lobby {own}.")))
        })
    }

    fn find_lobby(&self, lobby: LobbyId) -> Result<&Lobby, Refusal> {
        let missing = || ErrorCode::NoSuchLobby.because(format!("There is no lobby {lobby}."));
        self.lobbies.get(&lobby).ok_or_else(missing)
    }

    pub(super) fn lobby_mut(&mut self, lobby: LobbyId) -> &mut Lobby {
        self.lobbies.get_mut(&lobby).expect("the lobby is open")
    }
}
