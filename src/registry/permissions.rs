//! What is checked before any request is carried out.

use super::{ClientId, Registry};
use crate::message::{ErrorCode, Label, Refusal, Request};

impl Registry {
    pub(super) fn check_allowed(
        &mut self,
        id: ClientId,
        request: &Request,
        label: &Label,
    ) -> Result<(), Refusal> {
        self.check_restrictions(id, request)?;
        self.check_login(id, request)?;
        self.check_not_late(id, label)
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
