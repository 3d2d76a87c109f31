//! Clients that watch a lobby. They hear its chat and see its game, but take no part.

use super::lobbies::NAMED_WATCHERS;
use super::{Answer, ClientId, Registry, narration};
use crate::message::{ErrorCode, Event, LobbyId, Notice, Refusal, Topic, WatcherView};

impl Registry {
    pub(super) fn watch_lobby(&mut self, id: ClientId, lobby: LobbyId) -> Answer {
        self.find_lobby(lobby)?;
        self.check_not_in_a_lobby(id)?;
        self.check_welcome(lobby, id, None)?;
        self.set_lobby(id, Some(lobby));
        self.lobby_mut(lobby).watchers.push(id);
        self.publish_lobby(lobby);
        self.tell_of_watcher(lobby, id, &format!("is watching lobby {lobby}"));
        self.send_backlog(lobby, id, self.last_message);
        self.recap_game(lobby, id);
        Ok(Event::Done)
    }

    /// The board watches without a login, and goes straight from one lobby to the next.
    pub(super) fn follow_on_board(&mut self, id: ClientId, lobby: Option<LobbyId>) -> Answer {
        if let Some(lobby) = lobby {
            self.find_lobby(lobby)?;
            self.check_welcome(lobby, id, None)?;
        }
        if self.is_watching(id) {
            self.leave_lobby(id, None)?;
        }
        lobby.map_or(Ok(Event::Done), |lobby| self.watch_lobby(id, lobby))
    }

    /// Tells a watcher and the members that it comes or goes. A crowd would flood the members'
    /// chat, so they only hear of those who are named in the lobby's list.
    pub(super) fn tell_of_watcher(&mut self, lobby: LobbyId, id: ClientId, news: &str) {
        let lobby = &self.lobbies[&lobby];
        let is_named = lobby.watchers.iter().take(NAMED_WATCHERS).any(|&watcher| watcher == id);
        let members = if is_named { &lobby.members[..] } else { &[] };
        self.notify([members, &[id]].concat(), self.news_of(id, Topic::Lobby, news));
    }

    /// Tells a new member who is watching.
    pub(super) fn introduce_watchers(&mut self, lobby: LobbyId, member: ClientId) {
        let info = self.lobby_info(lobby);
        if let Some(text) = info.watcher_line() {
            self.notify(vec![member], Notice::new(Topic::Lobby, text).naming(&info.watchers));
        }
    }

    /// Sends watchers the lines that `tell` makes of what every passenger knows.
    pub(super) fn narrate_to_watchers(
        &mut self,
        lobby: LobbyId,
        to: &[ClientId],
        tell: fn(&WatcherView) -> Vec<String>,
    ) {
        let view = self.seated(lobby).watcher_view(self.now);
        for line in tell(&view) {
            self.notify(to.to_vec(), Notice::new(Topic::Game, line).naming(&view.names));
        }
    }

    pub(super) fn show_game_to_watchers(&mut self, lobby: LobbyId, to: &[ClientId]) {
        self.send(to.to_vec(), Event::Watched(self.seated(lobby).watcher_view(self.now)));
    }

    /// Tells a watcher who arrives or resumes where the running or the last game stands.
    pub(super) fn recap_for_watcher(&mut self, lobby: LobbyId, id: ClientId) {
        if self.lobbies[&lobby].seated.is_some() {
            self.show_game_to_watchers(lobby, &[id]);
            self.narrate_to_watchers(lobby, &[id], narration::public::recap);
        }
    }

    pub(super) fn is_watching(&self, id: ClientId) -> bool {
        self.clients[&id].lobby.is_some_and(|lobby| !self.lobbies[&lobby].members.contains(&id))
    }

    pub(super) fn check_not_watching(&self, id: ClientId) -> Result<(), Refusal> {
        if self.is_watching(id) {
            return Err(ErrorCode::Watching.because("You are only watching this lobby."));
        }
        Ok(())
    }
}
