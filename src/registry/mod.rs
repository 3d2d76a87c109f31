//! Who is here, and what happens when they ask for something.
//!
//! The registry is plain data with no lock, socket or thread of its own. It takes a [`Request`]
//! and leaves a list of [`Effect`]s for the server to carry out. So it never blocks, and can be
//! tested without a network.

mod chat;
mod clients;
mod connectivity;
mod lobbies;
pub mod names;
mod narration;
mod play;
mod results;
mod seated_game;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::game::Record;
use crate::message::{
    CloseReason, ErrorCode, Event, Label, LobbyId, Refusal, Request, Secret, Topic,
};
use clients::Client;
use lobbies::Lobby;
use names::NameDuplicateChecker;
pub use results::Results;

/// The number of one connection. It is never reused.
pub type ClientId = u64;

/// Something that the server must do for the registry, which cannot send, log or save by itself.
#[derive(Debug, PartialEq)]
pub enum Effect {
    Send {
        to: Vec<ClientId>,
        event: Event,
    },
    Close(ClientId, CloseReason),
    Log(String),
    Warn(String),
    /// The end of a phase has moved, so call [`Registry::end_due_phase`].
    WakeClock,
    /// Store the game, then call [`Registry::list_as_finished`].
    Save(Box<Record>),
}

/// The times of phases and pings, and the seed.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub night: Duration,
    pub day: Duration,
    pub min_phase: Duration,
    pub ping: Duration,
    pub drop_after: Duration,
    pub hold_for_resume: Duration,
    pub seed: Option<u64>,
}

/// All clients, names, lobbies and games: the whole state of the server.
pub struct Registry {
    settings: Settings,
    keeps_history: bool,
    now: Instant,
    clients: BTreeMap<ClientId, Client>,
    last_client: ClientId,
    names: NameDuplicateChecker,
    lobbies: BTreeMap<LobbyId, Lobby>,
    last_lobby: LobbyId,
    /// The connections that keep a live list of lobbies.
    subscribers: BTreeSet<ClientId>,
    tickets: HashMap<Secret, ClientId>,
    results: Results,
    /// Makes the seed of each game.
    seeds: StdRng,
    /// Makes tokens and tickets, which must stay unguessable when the seed is known.
    secrets: StdRng,
    effects: Vec<Effect>,
}

/// The one event that answers a request, or why it was refused.
type Answer = Result<Event, Refusal>;

impl Registry {
    pub fn new(
        settings: Settings,
        results: Results,
        keeps_history: bool,
        now: Instant,
    ) -> Registry {
        Registry {
            settings,
            keeps_history,
            now,
            clients: BTreeMap::new(),
            last_client: 0,
            names: NameDuplicateChecker::default(),
            lobbies: BTreeMap::new(),
            last_lobby: 0,
            subscribers: BTreeSet::new(),
            tickets: HashMap::new(),
            results,
            seeds: settings.seed.map_or_else(rand::make_rng, StdRng::seed_from_u64),
            secrets: rand::make_rng(),
            effects: Vec::new(),
        }
    }

    /// Tells the registry the time, for the calls that follow.
    pub fn set_time(&mut self, now: Instant) {
        self.now = now;
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Carries out a request of a connected client, or refuses it and changes nothing.
    pub fn handle(&mut self, id: ClientId, request: Request, label: Label) {
        let is_refused = self.clients[&id].name.is_empty() && needs_a_name(&request);
        let first_effect = self.effects.len();
        let answer = match request {
            _ if is_refused => Err(ErrorCode::NotLoggedIn.because("You are not logged in.")),
            Request::Pong => return self.note_pong(id),
            Request::Ping => Ok(Event::Pong),
            Request::Login { name, wants_token } => Ok(self.login(id, &name, wants_token)),
            Request::Rename { name } => Ok(Event::Renamed { name: self.give_name(id, &name) }),
            Request::Token => Ok(Event::Token(self.token(id))),
            Request::Resume { token } => self.resume(id, token),
            Request::Quit => Ok(self.quit(id)),
            Request::Chat { audience, text } => self.chat(id, audience, &text),
            Request::Whisper { to, text } => self.whisper(id, &to, &text),
            Request::ChatHistory { lobby } => self.chat_history(id, lobby),
            Request::CreateLobby { name } => self.create_lobby(id, &name),
            Request::ReserveLobby { name } => self.reserve_lobby(id, &name),
            Request::JoinLobby { lobby } => self.join_lobby(id, lobby, None),
            Request::JoinAs { name, lobby } => self.join_lobby(id, lobby, Some(&name)),
            Request::LeaveLobby { lobby } => self.leave_lobby(id, lobby),
            Request::ListLobbies | Request::BrowseLobbies => Ok(self.list_lobbies()),
            Request::ListPlayers => self.own_lobby(id, None).and_then(|l| self.list_members(id, l)),
            Request::InspectLobby { lobby } => self.list_members(id, lobby),
            Request::StartGame { lobby } => self.start_game(id, lobby),
            Request::Vote { own_seat, target } => self.vote(id, own_seat, target),
            Request::ListGames => Ok(self.list_games()),
            Request::HighScores => Ok(Event::HighScores(self.results.high_scores())),
        };
        self.note_sign_of_life(id);
        match answer {
            // The answer goes ahead of everything else that the request has caused.
            Ok(event) => self.effects.insert(first_effect, Effect::Send { to: vec![id], event }),
            Err(refusal) => self.refuse(id, refusal, label),
        }
    }

    pub fn refuse(&mut self, id: ClientId, refusal: Refusal, label: Label) {
        self.note_sign_of_life(id);
        self.send(vec![id], Event::Refused { refusal, label });
    }

    /// Whether nothing is left of any client, name, lobby or ticket.
    pub fn is_empty(&self) -> bool {
        self.clients.is_empty()
            && self.names.is_empty()
            && self.lobbies.is_empty()
            && self.subscribers.is_empty()
            && self.tickets.is_empty()
    }

    /// Logs a warning that clients can cause at will. The server limits how many are shown.
    pub fn warn(&mut self, line: String) {
        self.effects.push(Effect::Warn(line));
    }

    fn send(&mut self, to: Vec<ClientId>, event: Event) {
        self.effects.push(Effect::Send { to, event });
    }

    fn notify(&mut self, to: Vec<ClientId>, topic: Topic, text: String) {
        self.send(to, Event::notice(topic, text));
    }

    /// Tells everyone, and the log.
    fn announce(&mut self, text: String) {
        self.log(text.clone());
        self.notify(self.everyone(), Topic::Server, text);
    }

    /// The log may be on a projector: never give it a role, a vote or a whisper.
    fn log(&mut self, line: String) {
        self.effects.push(Effect::Log(line));
    }
}

fn needs_a_name(request: &Request) -> bool {
    use Request::*;
    !matches!(
        request,
        Login { .. }
            | Resume { .. }
            | Ping
            | Pong
            | Quit
            | ReserveLobby { .. }
            | BrowseLobbies
            | InspectLobby { .. }
            | JoinAs { .. }
    )
}
