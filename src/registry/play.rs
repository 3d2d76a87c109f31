//! A lobby's game, from the start to the list of finished games.

use std::time::Duration;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::seated_game::SeatedGame;
use super::{Answer, ClientId, Effect, Registry, narration};
use crate::game::{BadVote, LobbyLabel, Record, Seat};
use crate::message::ErrorCode::{self, GameRunning, NotAdmin};
use crate::message::{Event, FinishedGame, LobbyId, RunningGame, SeatView, Secret, Topic};

impl Registry {
    pub(super) fn start_game(&mut self, id: ClientId, lobby: Option<LobbyId>) -> Answer {
        let lobby = self.own_lobby(id, lobby)?;
        let members = self.lobbies[&lobby].members.clone();
        if let Some(admin) = self.lobbies[&lobby].admin.filter(|&admin| admin != id) {
            let admin = &self.clients[&admin].name;
            return Err(NotAdmin.because(format!("Only the admin can start. Ask {admin}.")));
        }
        if self.lobbies[&lobby].running_game().is_some() {
            return Err(GameRunning.because("A game is already running. Wait for its end."));
        }
        let game = self.results.next_game_id();
        let named: Vec<_> = members.iter().map(|m| (*m, self.clients[m].name.as_str())).collect();
        let seated = SeatedGame::new(game, &named, StdRng::from_rng(&mut self.seeds), self.now);
        self.lobby_mut(lobby).seated = Some(Box::new(seated));
        self.log(format!("Game {game} has started in lobby {lobby}"));

        self.tickets.retain(|_, holder| !members.contains(holder));
        for member in members {
            let ticket = Secret(self.secrets.random());
            self.tickets.insert(ticket, member);
            self.send(vec![member], Event::Ticket(ticket));
        }
        self.narrate(lobby, narration::introduction);
        self.begin_phase(lobby);
        self.publish_lobby(lobby);
        Ok(Event::Done)
    }

    pub fn vote(&mut self, id: ClientId, own_seat: Option<Seat>, target: Seat) -> Answer {
        let refuse = |reason| Err(ErrorCode::BadVote.because(reason));
        let lobby = self.own_lobby(id, None)?;
        let Some(seat) = self.lobbies[&lobby].running_game().and_then(|t| t.seat_of(id)) else {
            return refuse("No game is running. Vote when you are asked to.".into());
        };
        if let Some(claimed) = own_seat.filter(|&claimed| claimed != seat) {
            return refuse(format!("Your position is {seat}, not {claimed}. Send your own."));
        }
        let outcome = self.seated_mut(lobby).game.vote(seat, target);
        let view = self.seated(lobby).view(seat, self.now);
        match outcome {
            Err(BadVote::NotYourTurn) => return refuse(narration::not_your_turn(&view)),
            Err(BadVote::NotAChoice) => return refuse(narration::not_a_choice(&view, target)),
            Ok(()) => {}
        }
        // Only the voter is told: nobody else may learn that a vote was cast.
        self.send(vec![id], Event::Game(view.clone()));
        self.notify(vec![id], Topic::Game, narration::your_vote(&view, target));
        self.effects.push(Effect::WakeClock);
        Ok(Event::Done)
    }

    /// Ends the next phase if its time is up. Returns when to call again, if any game is running.
    pub fn end_due_phase(&mut self) -> Option<Duration> {
        let ends = self
            .lobbies
            .iter()
            .filter_map(|(&id, lobby)| Some((lobby.running_game()?.phase_ends_at(), id)));
        let (end, lobby) = ends.min()?;
        if end <= self.now {
            self.end_phase(lobby);
        }
        Some(end - self.now)
    }

    fn end_phase(&mut self, lobby: LobbyId) {
        self.seated_mut(lobby).end_phase();
        self.narrate(lobby, narration::outcome);
        if self.seated(lobby).is_running() {
            return self.begin_phase(lobby);
        }
        self.narrate(lobby, narration::reveal);
        self.send_views(lobby, Event::Prompt);
        self.send_views(lobby, Event::Game);
        self.narrate(lobby, narration::game_over);
        self.publish_lobby(lobby);
        self.record_game(lobby);
    }

    fn begin_phase(&mut self, lobby: LobbyId) {
        let (settings, now) = (self.settings, self.now);
        let remarks = self.seated_mut(lobby).begin_phase(&settings, now);
        self.send_views(lobby, Event::Game);
        self.narrate(lobby, narration::phase);
        for (npc, line) in remarks {
            self.say_in_lobby(lobby, npc, line);
        }
        self.send_views(lobby, Event::Prompt);
        self.effects.push(Effect::WakeClock);
    }

    pub(super) fn leave_game(&mut self, lobby: LobbyId, id: ClientId) {
        let Some(seated) = &mut self.lobby_mut(lobby).seated else { return };
        let Some(seat) = seated.seat_of(id) else { return };
        if !seated.is_running() {
            seated.players[seat] = None;
            return;
        }
        seated.hand_to_npc(seat);
        let news = format!("{} takes over seat {seat}.", seated.names[seat]);
        self.notify_lobby(lobby, Topic::Game, news);
        self.send_views(lobby, Event::Game);
        self.effects.push(Effect::WakeClock);
    }

    pub(super) fn rename_in_game(&mut self, lobby: LobbyId, id: ClientId) {
        if let Some(seat) = self.lobbies[&lobby].running_game().and_then(|t| t.seat_of(id)) {
            self.seated_mut(lobby).names[seat] = self.clients[&id].name.clone();
            self.send_views(lobby, Event::Game);
        }
    }

    /// Tells a player who has resumed where their game stands.
    pub(super) fn recap_game(&mut self, lobby: LobbyId, id: ClientId) {
        let Some(view) = self.view_of(id) else { return };
        self.send(vec![id], Event::Game(view.clone()));
        for line in narration::recap(&view) {
            self.notify(vec![id], Topic::Game, line);
        }
        if self.seated(lobby).is_running() {
            self.send(vec![id], Event::Prompt(view));
        }
    }

    /// The client's view of its lobby's running or last game, if it has a seat in that.
    pub fn view_of(&self, id: ClientId) -> Option<Box<SeatView>> {
        let seated = self.lobbies[&self.clients.get(&id)?.lobby?].seated.as_ref()?;
        Some(seated.view(seated.seat_of(id)?, self.now))
    }

    pub fn tell_player(&mut self, id: ClientId, text: String) {
        self.notify(vec![id], Topic::Game, text);
    }

    pub fn ticket_holder(&self, ticket: Secret) -> Option<ClientId> {
        self.tickets.get(&ticket).copied()
    }

    pub(super) fn record_game(&mut self, lobby: LobbyId) {
        let record = self.seated(lobby).record(self.label(lobby));
        self.log(format!("Game {} in lobby {lobby} has ended", record.game));
        if self.keeps_history {
            self.effects.push(Effect::Save(Box::new(record)));
        } else {
            self.results.add(FinishedGame { record, saved: false });
        }
    }

    /// Called once the history file has, or has not, taken the game.
    pub fn list_as_finished(&mut self, record: Record, saved: bool) {
        if self.lobbies.contains_key(&record.lobby.id) {
            let news = if saved { "is saved in" } else { "could not be saved in" };
            let news = format!("Game {} {news} the history.", record.game);
            self.notify_lobby(record.lobby.id, Topic::Lobby, news);
        }
        self.results.add(FinishedGame { record, saved });
    }

    pub(super) fn list_games(&self) -> Event {
        let running = self.lobbies.iter().filter_map(|(&id, lobby)| {
            let seated = lobby.running_game()?;
            Some(RunningGame { game: seated.id, lobby: self.label(id), turn: seated.game.turn() })
        });
        Event::Games { running: running.collect(), finished: self.results.latest() }
    }

    /// Sends each player the lines that `tell` makes of that player's own view.
    fn narrate(&mut self, lobby: LobbyId, tell: impl Fn(&SeatView) -> Vec<String>) {
        for (seat, player) in self.seated(lobby).seated_players() {
            for line in tell(&self.seated(lobby).view(seat, self.now)) {
                self.notify(vec![player], Topic::Game, line);
            }
        }
    }

    fn send_views(&mut self, lobby: LobbyId, event: fn(Box<SeatView>) -> Event) {
        for (seat, player) in self.seated(lobby).seated_players() {
            self.send(vec![player], event(self.seated(lobby).view(seat, self.now)));
        }
    }

    fn label(&self, lobby: LobbyId) -> LobbyLabel {
        LobbyLabel { id: lobby, name: self.lobbies[&lobby].name.clone() }
    }

    fn seated(&self, lobby: LobbyId) -> &SeatedGame {
        self.lobbies[&lobby].seated.as_ref().expect("the lobby has a game")
    }

    fn seated_mut(&mut self, lobby: LobbyId) -> &mut SeatedGame {
        self.lobby_mut(lobby).seated.as_mut().expect("the lobby has a game")
    }
}
