//! The server's own sentences: to some clients, to a lobby, to everyone, and to the log.

use super::{ClientId, Effect, Registry};
use crate::message::{About, Event, LobbyId, MessageId, Notice, Topic};

impl Registry {
    pub(super) fn notify(&mut self, to: Vec<ClientId>, notice: Notice) {
        // What one player is told about the game gets no id. The others would see the gaps in
        // their own ids, and could count the ghosts' votes.
        let is_private = notice.topic == Topic::Game && notice.about.is_none();
        let id = if is_private { 0 } else { self.next_message_id() };
        self.send(to, Event::Notice(Notice { id, ..notice }));
    }

    pub(super) fn notify_lobby(&mut self, lobby: LobbyId, notice: Notice) {
        self.notify(self.lobbies[&lobby].audience(), notice);
    }

    /// Tells everyone, and the log.
    pub(super) fn announce(&mut self, notice: Notice) {
        self.log_notice(&notice);
        self.notify(self.everyone(), notice);
    }

    pub fn tell_player(&mut self, id: ClientId, text: String) {
        self.notify(vec![id], Notice::new(Topic::Game, text));
    }

    /// A notice that starts with a client's name, and goes on with `rest`.
    pub(super) fn news_of(&self, id: ClientId, topic: Topic, rest: &str) -> Notice {
        let about = self.about(id);
        Notice::new(topic, format!("{} {rest}", about.name)).about(about)
    }

    pub(super) fn about(&self, id: ClientId) -> About {
        let client = &self.clients[&id];
        About { player: client.player, name: client.shown_name().into(), lobby: client.lobby }
    }

    pub(super) fn next_message_id(&mut self) -> MessageId {
        self.last_message += 1;
        self.last_message
    }

    /// The log may be on a projector: never give it a role, a vote or a whisper.
    pub(super) fn log_notice(&mut self, notice: &Notice) {
        let about = notice.about.as_ref().map(|about| about.name.clone()).unwrap_or_default();
        self.effects.push(Effect::Log { about, text: notice.text.clone() });
    }

    pub(super) fn log_for_lobby(&mut self, lobby: LobbyId, text: String) {
        self.effects.push(Effect::Log { about: self.lobbies[&lobby].name.clone(), text });
    }

    /// Logs a warning that clients can cause at will. The server limits how many are shown.
    pub fn warn(&mut self, line: String) {
        self.effects.push(Effect::Warn(line));
    }
}
