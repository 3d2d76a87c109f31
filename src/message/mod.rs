//! What clients and the server say to each other.
//!
//! [`Request`] and [`Event`] know no wire format. Each protocol translates between them and
//! bytes, so chat, lobbies and votes are written once, in the registry.

mod event;
mod refusal;
pub mod sanitize;
mod secret;
pub mod spreadsheet;

use crate::game::Seat;
pub use event::*;
pub use refusal::{ErrorCode, Refusal};
pub use secret::Secret;

pub type LobbyId = u32;

/// Everything that a client can ask of the server.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    Login { name: String, wants_token: bool },
    Rename { name: String },
    Token,
    Resume { token: Secret },
    Ping,
    Pong,
    Quit,

    Chat { audience: Audience, text: String },
    Whisper { to: String, text: String },

    // Where a lobby is optional, `None` means the client's own.
    CreateLobby { name: String },
    JoinLobby { lobby: LobbyId },
    LeaveLobby { lobby: Option<LobbyId> },
    ListLobbies,
    ListPlayers,
    ChatHistory { lobby: Option<LobbyId> },

    // For clients that look around before they give a name.
    ReserveLobby { name: String },
    BrowseLobbies,
    InspectLobby { lobby: LobbyId },
    JoinAs { name: String, lobby: LobbyId },

    StartGame { lobby: Option<LobbyId> },
    Vote { own_seat: Option<Seat>, target: Seat },
    ListGames,
    HighScores,
}

/// Who a chat line is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Audience {
    All,
    Lobby,
}

/// What a protocol attaches to a request, for the answer to refer to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The client's own word for the request.
    pub command: Option<String>,
    /// Whether the client waits for an answer, so that the request must not be dropped in silence.
    pub needs_answer: bool,
}
