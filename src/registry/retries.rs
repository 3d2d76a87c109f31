//! Requests that come late or twice, because a client sends them again after a lost connection.

use super::{Answer, ClientId, Registry};
use crate::message::{ErrorCode, Event, Label, Refusal};

impl Registry {
    /// Tells a client that the request with this reference was carried out, unless it was refused.
    pub(super) fn confirm(&mut self, id: ClientId, reference: &str, refusal: Option<&Refusal>) {
        if refusal.is_none() {
            self.send(vec![id], Event::Confirmed(reference.into()));
        }
        // What came too fast may be tried again.
        if let Some(client) = self.clients.get_mut(&id).filter(|client| client.token.is_some())
            && refusal.is_none_or(|refusal| refusal.code != ErrorCode::TooFast)
            && client.answers.iter().all(|(known, _)| known != reference)
        {
            client.answers.push((reference.into(), refusal.cloned()));
        }
    }

    /// The answer that a request with the same reference has had.
    pub(super) fn earlier_answer(&self, id: ClientId, label: &Label) -> Option<Answer> {
        let reference = label.reference.as_ref()?;
        let (_, refusal) =
            self.clients[&id].answers.iter().find(|(known, _)| known == reference)?;
        Some(refusal.clone().map_or(Ok(Event::Done), Err))
    }

    /// A vote must not count in a later phase, and a chat line must not reach other people.
    pub(super) fn check_not_late(&self, id: ClientId, label: &Label) -> Result<(), Refusal> {
        let lobby = self.clients[&id].lobby;
        if label.only_in_lobby.is_some_and(|meant| meant != lobby) {
            return Err(
                ErrorCode::NotInLobby.because("You have changed lobbies since you wrote this.")
            );
        }
        let turn =
            || self.lobbies[&lobby?].running_game().map(|seated| (seated.id, seated.game.turn()));
        if label.only_in_turn.is_some_and(|meant| Some(meant) != turn()) {
            return Err(ErrorCode::BadVote.because("That night or day is already over."));
        }
        Ok(())
    }
}
