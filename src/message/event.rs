//! Everything that the server can tell a client.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::{Label, LobbyId, Refusal, Secret};
use crate::game::{GameId, LobbyLabel, Record, SEATS, View};

/// One thing that the server tells a client, in no particular wire format.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    // Answers. Every request but a pong gets exactly one, ahead of whatever else it causes.
    Done,
    Refused {
        refusal: Refusal,
        label: Label,
    },
    Welcome {
        name: String,
        token: Option<Secret>,
    },
    Renamed {
        name: String,
    },
    Token(Secret),
    Pong,
    Reserved(LobbyId),
    Lobbies {
        lobbies: Vec<LobbyInfo>,
        outside: Vec<String>,
    },
    Members {
        lobby: LobbyInfo,
        you: Option<usize>,
    },
    ChatHistory(Vec<Chat>),
    Games {
        running: Vec<RunningGame>,
        finished: Vec<Arc<FinishedGame>>,
    },
    HighScores(Vec<Score>),

    // Events that the client did not ask for.
    Notice {
        topic: Topic,
        text: String,
    },
    Chat(Chat),
    /// A lobby's chat, for one who joins or resumes. They missed the last `missed` lines.
    Backlog {
        chats: Vec<Chat>,
        missed: usize,
    },
    YourLobby(Option<LobbyInfo>),
    LobbyChanged(LobbyInfo),
    LobbyClosed(LobbyId),
    /// A game has started, and this ticket opens the client's seat on the data channel.
    Ticket(Secret),
    /// The seat's view has changed.
    Game(Box<SeatView>),
    /// A phase has begun: for protocols that show the game in turns, not as a live view.
    Prompt(Box<SeatView>),
    Ping,
    Goodbye(CloseReason),
}

impl Event {
    pub fn notice(topic: Topic, text: String) -> Event {
        Event::Notice { topic, text }
    }
}

/// What a notice is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Topic {
    Server,
    Lobby,
    Game,
    Teacher,
}

/// Why the server closes a connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum CloseReason {
    Quit,
    Replaced,
    Kicked,
    Silent,
    Shutdown,
}

impl CloseReason {
    pub fn explanation(self) -> Option<&'static str> {
        match self {
            CloseReason::Quit => None,
            CloseReason::Replaced => Some("You have resumed on another connection."),
            CloseReason::Kicked => Some("The teacher has removed you from the server."),
            CloseReason::Silent => Some("You were silent for too long. Answer the pings to stay."),
            CloseReason::Shutdown => Some("The server is shutting down."),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Chat {
    pub from: String,
    pub text: String,
    #[serde(flatten)]
    pub scope: Scope,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "scope", rename_all = "camelCase")]
pub enum Scope {
    All,
    /// `number` counts a lobby's lines from 1.
    Lobby {
        number: u64,
    },
    #[serde(rename = "lobby")]
    Outside,
    Whisper {
        to: String,
    },
    /// The sender's copy of a whisper.
    #[serde(rename = "whisper")]
    Whispered {
        to: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LobbyInfo {
    pub id: LobbyId,
    pub name: String,
    pub is_playing: bool,
    /// In the order of joining.
    pub members: Vec<Member>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Member {
    pub name: String,
    pub connected: bool,
    #[serde(skip)]
    pub is_admin: bool,
}

/// A seat's view of the game, with what the rules do not know: names and time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeatView {
    pub game: GameId,
    pub view: View,
    pub names: [String; SEATS],
    pub npcs: [bool; SEATS],
    pub time_left: Duration,
}

impl SeatView {
    pub fn seconds_left(&self) -> u64 {
        self.time_left.as_secs_f64().ceil() as u64
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct RunningGame {
    pub game: GameId,
    pub lobby: LobbyLabel,
    pub turn: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct FinishedGame {
    #[serde(flatten)]
    pub record: Record,
    /// Whether it is safe in the history file.
    pub saved: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Score {
    pub name: String,
    pub games: u64,
    pub wins: u64,
    pub original_ghost_wins: u64,
}
