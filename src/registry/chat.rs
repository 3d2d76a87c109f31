//! Chat to everyone, chat in a lobby, and whispers.

use std::time::Instant;

use super::{Answer, ClientId, Registry};
use crate::message::sanitize::{is_blank, one_line, quoted};
use crate::message::{Audience, Chat, ErrorCode, Event, LobbyId, Refusal, Scope};

const MAX_CHAT_CHARACTERS: usize = 1000;
const KEPT_LINES: usize = 100;

impl Registry {
    pub(super) fn chat(&mut self, id: ClientId, audience: Audience, text: &str) -> Answer {
        let text = checked(text)?;
        let sender = &self.clients[&id];
        let from = sender.name.clone();
        match (audience, sender.lobby) {
            (Audience::Lobby, Some(lobby)) => self.say_in_lobby(lobby, from, text),
            (Audience::Lobby, None) => {
                let outside = self.outside_any_lobby().map(|(id, _)| id).collect();
                self.send(outside, Event::Chat(Chat { from, text, scope: Scope::Outside }));
            }
            (Audience::All, _) => {
                self.send(self.everyone(), Event::Chat(Chat { from, text, scope: Scope::All }));
            }
        }
        Ok(Event::Done)
    }

    pub(super) fn say_in_lobby(&mut self, lobby: LobbyId, from: String, text: String) {
        let now = self.now;
        let lobby = self.lobby_mut(lobby);
        lobby.lines_said += 1;
        let chat = Chat { from, text, scope: Scope::Lobby { number: lobby.lines_said } };
        if lobby.chats.len() == KEPT_LINES {
            lobby.chats.pop_front();
        }
        lobby.chats.push_back((now, chat.clone()));
        let audience = lobby.audience();
        self.send(audience, Event::Chat(chat));
    }

    pub(super) fn whisper(&mut self, id: ClientId, to: &str, text: &str) -> Answer {
        let text = checked(text)?;
        let nobody =
            || ErrorCode::NoSuchPlayer.because(format!("Nobody is called {}.", quoted(to)));
        let recipient = self.names.holder(to).ok_or_else(nobody)?;
        let (from, to) = (self.clients[&id].name.clone(), self.clients[&recipient].name.clone());
        if self.is_lost(recipient) {
            // Whispers are not kept, so this one would vanish.
            let reason = format!("{to} has lost connection. Whisper again when they are back.");
            return Err(ErrorCode::NoSuchPlayer.because(reason));
        }
        let whisper = Chat { from, text, scope: Scope::Whisper { to: to.clone() } };
        let copy = Chat { scope: Scope::Whispered { to }, ..whisper.clone() };
        self.send(vec![recipient], Event::Chat(whisper));
        self.send(vec![id], Event::Chat(copy));
        Ok(Event::Done)
    }

    pub(super) fn chat_history(&self, id: ClientId, lobby: Option<LobbyId>) -> Answer {
        Ok(Event::ChatHistory(self.kept_chats(self.own_lobby(id, lobby)?)))
    }

    pub(super) fn send_backlog(&mut self, lobby: LobbyId, id: ClientId, seen_until: Instant) {
        let missed = self.lobbies[&lobby].chats.iter().filter(|(at, _)| *at > seen_until).count();
        self.send(vec![id], Event::Backlog { chats: self.kept_chats(lobby), missed });
    }

    fn kept_chats(&self, lobby: LobbyId) -> Vec<Chat> {
        self.lobbies[&lobby].chats.iter().map(|(_, chat)| chat.clone()).collect()
    }
}

/// Every message from every protocol passes through here, so no protocol has to trust another.
fn checked(text: &str) -> Result<String, Refusal> {
    let length = text.chars().count();
    if length > MAX_CHAT_CHARACTERS {
        return Err(ErrorCode::TooLong.because(format!(
            "The message has {length} characters. Send at most {MAX_CHAT_CHARACTERS}."
        )));
    }
    let text = one_line(text);
    if is_blank(&text) {
        return Err(ErrorCode::Malformed.because("The message is empty. Send some text."));
    }
    Ok(text)
}
