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
mod table;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::game::Record;
use crate::message::{ErrorCode, Event, Farewell, LobbyId, Refusal, Request, Secret, Topic};
use clients::Client;
use lobbies::Lobby;
use names::NameDuplicateChecker;
pub use results::Results;

/// Names one connection, and is never reused.
pub type ClientId = u64;

#[derive(Debug, PartialEq)]
pub enum Effect {
    Send {
        to: Vec<ClientId>,
        event: Event,
    },
    Close(ClientId, Farewell),
    Log(String),
    /// Call [`Registry::phase_is_up`] at this time, instead of any time given before.
    SetClock(LobbyId, Instant),
    StopClock(LobbyId),
    /// Store the game, then call [`Registry::list_as_finished`].
    Save(Box<Record>),
}

#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub night: Duration,
    pub day: Duration,
    pub min_phase: Duration,
    pub ping: Duration,
    pub drop_after: Duration,
    pub hold_for_resume: Duration,
    pub seed: Option<u64>,
    pub keeps_history: bool,
}

pub struct Registry {
    settings: Settings,
    now: Instant,
    clients: BTreeMap<ClientId, Client>,
    last_client: ClientId,
    names: NameDuplicateChecker,
    lobbies: BTreeMap<LobbyId, Lobby>,
    last_lobby: LobbyId,
    /// The connections that keep a live list of lobbies.
    watchers: BTreeSet<ClientId>,
    tickets: HashMap<Secret, ClientId>,
    results: Results,
    /// Seeds each game.
    dice: StdRng,
    /// Makes tokens and tickets, which must stay unguessable when the seed is known.
    secrets: StdRng,
    effects: Vec<Effect>,
}

/// The one event that answers a request, or why it was refused.
type Answer = Result<Event, Refusal>;

impl Registry {
    pub fn new(settings: Settings, results: Results, now: Instant) -> Registry {
        Registry {
            settings,
            now,
            clients: BTreeMap::new(),
            last_client: 0,
            names: NameDuplicateChecker::default(),
            lobbies: BTreeMap::new(),
            last_lobby: 0,
            watchers: BTreeSet::new(),
            tickets: HashMap::new(),
            results,
            dice: settings.seed.map_or_else(rand::make_rng, StdRng::seed_from_u64),
            secrets: rand::make_rng(),
            effects: Vec::new(),
        }
    }

    /// Tells the registry the time, for the calls that follow.
    pub fn at(&mut self, now: Instant) -> &mut Registry {
        self.now = now;
        self
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    /// Carries out a request. A refusal changes nothing, and is left to the caller to pass on.
    pub fn handle(&mut self, id: ClientId, request: Request) -> Result<(), Refusal> {
        // Requests can still be on their way when a connection is closed or replaced.
        if self.is_lost(id) {
            return Ok(());
        }
        let is_refused = self.clients[&id].name.is_empty() && needs_a_name(&request);
        let first_effect = self.effects.len();
        let answer = match request {
            _ if is_refused => Err(ErrorCode::NotLoggedIn.because("You are not logged in.")),
            Request::Pong => {
                self.note_pong(id);
                return Ok(());
            }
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
        self.effects.insert(first_effect, Effect::Send { to: vec![id], event: answer? });
        Ok(())
    }

    /// Whether nothing is left of any client, name, lobby or ticket.
    pub fn is_empty(&self) -> bool {
        self.clients.is_empty()
            && self.names.is_empty()
            && self.lobbies.is_empty()
            && self.watchers.is_empty()
            && self.tickets.is_empty()
    }

    fn send(&mut self, to: Vec<ClientId>, event: Event) {
        self.effects.push(Effect::Send { to, event });
    }

    fn notify(&mut self, to: Vec<ClientId>, topic: Topic, text: String) {
        self.send(to, Event::Notice { topic, text });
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
