//! What is checked before any request is carried out.

use super::{Answer, ClientId, Registry};
use crate::message::{ErrorCode, Label, Refusal, Request};

impl Registry {
    /// The answer to a request that is not to be carried out: a retry, or one that is not allowed.
    pub(super) fn answer_early(
        &mut self,
        id: ClientId,
        request: &Request,
        label: &Label,
    ) -> Option<Answer> {
        if let Some(answer) = self.earlier_answer(id, label) {
            return Some(answer);
        }
        let allowed = self.check_restrictions(id, request);
        let allowed = allowed.and_then(|()| self.check_login(id, request));
        allowed.and_then(|()| self.check_not_late(id, label)).err().map(Err)
    }

    fn check_login(&self, id: ClientId, request: &Request) -> Result<(), Refusal> {
        use Request::*;
        match request {
            _ if self.clients[&id].is_logged_in() => Ok(()),
            Login { .. } | Resume { .. } | JoinAs { .. } | Ping | Pong | Quit => Ok(()),
            ReserveLobby { .. } | BrowseLobbies | InspectLobby { .. } => Ok(()),
            FollowOnBoard { .. } | Teach(_) => Ok(()),
            _ => Err(ErrorCode::NotLoggedIn.because("You are not logged in.")),
        }
    }
}
