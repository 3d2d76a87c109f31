//! What clients and the server say to each other.
//!
//! [`Request`] and [`Event`] know no wire format. Each protocol translates between them and
//! bytes, so chat, lobbies and votes are written once, in the registry.

mod chat;
mod event;
mod lobby;
mod refusal;
pub mod sanitize;
mod secret;
pub mod spreadsheet;
pub mod teacher;
mod views;

use std::time::Duration;

use crate::game::{GameId, Seat};
pub use chat::*;
pub use event::*;
pub use lobby::*;
pub use refusal::{ErrorCode, Refusal};
pub use secret::Secret;
pub use views::*;

pub type LobbyId = u32;

/// The number of a player. It stays the same after a rename and after a resume.
pub type PlayerId = u64;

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
    WhisperToPlayer { player: PlayerId, text: String },
    ListMessages,

    // Where a lobby is optional, `None` means the client's own.
    CreateLobby { name: String },
    JoinLobby { lobby: LobbyId },
    WatchLobby { lobby: LobbyId },
    LeaveLobby { lobby: Option<LobbyId> },
    ListLobbies,
    ListPlayers,
    ChatHistory { lobby: Option<LobbyId> },
    Administer(LobbyChange),

    // For clients that look around before they give a name.
    ReserveLobby { name: String },
    BrowseLobbies,
    InspectLobby { lobby: LobbyId },
    JoinAs { name: String, lobby: LobbyId },
    FollowOnBoard { lobby: Option<LobbyId> },

    StartGame { lobby: Option<LobbyId>, wait_for_ready: bool },
    Vote { own_seat: Option<Seat>, target: Seat },
    Ready,
    ListGames,
    HighScores,

    Teach(teacher::Request),
}

/// Who a chat line is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Audience {
    All,
    Lobby,
}

/// What only the admin of a lobby may do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LobbyChange {
    Remove { name: String },
    MakeAdmin { name: String },
    Rename { name: String },
    Lock(bool),
    Times { night: Duration, day: Duration },
}

/// What a protocol can attach to any request.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    /// The client's own word for the request, which a refusal repeats.
    pub command: Option<String>,
    /// Whether the client waits for an answer, so that the request must not be dropped in silence.
    pub needs_answer: bool,
    /// Whether the teacher must not learn of the request: a vote, a whisper, or what looks like one.
    pub is_secret: bool,
    /// The client's name for this one request. If it comes again, it is not carried out again.
    pub reference: Option<String>,
    /// If set, the request is refused unless the client is still in this lobby, or for
    /// `Some(None)` still in no lobby.
    pub only_in_lobby: Option<Option<LobbyId>>,
    /// The game and the turn that the request is meant for.
    pub only_in_turn: Option<(GameId, u8)>,
}
