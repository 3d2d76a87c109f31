//! A lobby's game, from the start to the list of finished games.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::table::Table;
use super::{Answer, ClientId, Effect, Registry, narration};
use crate::game::{BadVote, LobbyLabel, Record, Seat};
use crate::message::ErrorCode::{self, GameRunning, NotAdmin};
use crate::message::{Event, FinishedGame, LobbyId, RunningGame, SeatView, Secret, Topic};

impl Registry {
    pub(super) fn start_game(&mut self, id: ClientId, lobby: Option<LobbyId>) -> Answer {
        let lobby = self.own_lobby(id, lobby)?;
        let members = self.lobbies[&lobby].members.clone();
        if members[0] != id {
            let admin = &self.clients[&members[0]].name;
            return Err(NotAdmin.because(format!("Only the admin can start. Ask {admin}.")));
        }
        if self.lobbies[&lobby].running_game().is_some() {
            return Err(GameRunning.because("A game is already running. Wait for its end."));
        }
        let game = self.results.next_game_id();
        let named: Vec<_> = members.iter().map(|m| (*m, self.clients[m].name.as_str())).collect();
        let table = Table::new(game, &named, StdRng::from_rng(&mut self.dice), self.now);
        self.lobby_mut(lobby).table = Some(Box::new(table));
        self.log(format!("Game {game} has started in lobby {lobby}"));

        self.tickets.retain(|_, holder| !members.contains(holder));
        for member in members {
            let ticket = Secret(self.secrets.random());
            self.tickets.insert(ticket, member);
            self.send(vec![member], Event::Boarded { ticket });
        }
        self.narrate(lobby, narration::boarding);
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
        let outcome = self.table_mut(lobby).game.vote(seat, target);
        let view = self.table(lobby).view(seat, self.now);
        match outcome {
            Err(BadVote::NotYourTurn) => return refuse(narration::not_your_turn(&view)),
            Err(BadVote::NotAChoice) => return refuse(narration::not_a_choice(&view, target)),
            Ok(()) => {}
        }
        // Only the voter is told: nobody else may learn that a vote was cast.
        self.send(vec![id], Event::Game(view.clone()));
        self.notify(vec![id], Topic::Game, narration::your_vote(&view, target));
        self.set_clock(lobby);
        Ok(Event::Done)
    }

    /// Called by the game's clock. The call may be stale, so the time is checked again.
    pub fn phase_is_up(&mut self, lobby: LobbyId) {
        let table = self.lobbies.get(&lobby).and_then(|lobby| lobby.running_game());
        if table.is_none_or(|table| self.now < table.phase_ends_at()) {
            return;
        }
        self.table_mut(lobby).end_phase();
        self.narrate(lobby, narration::outcome);
        if self.table(lobby).is_running() {
            return self.begin_phase(lobby);
        }
        self.narrate(lobby, narration::reveal);
        self.show_table(lobby, Event::Prompt);
        self.show_table(lobby, Event::Game);
        self.narrate(lobby, narration::game_over);
        self.publish_lobby(lobby);
        self.archive_game(lobby);
    }

    fn begin_phase(&mut self, lobby: LobbyId) {
        let (settings, now) = (self.settings, self.now);
        let remarks = self.table_mut(lobby).begin_phase(&settings, now);
        self.show_table(lobby, Event::Game);
        self.narrate(lobby, narration::phase);
        for (npc, line) in remarks {
            self.say_in_lobby(lobby, npc, line);
        }
        self.show_table(lobby, Event::Prompt);
        self.set_clock(lobby);
    }

    /// Ends a game for which the server could not start a clock.
    pub fn call_off_game(&mut self, lobby: LobbyId) {
        if self.lobbies.get(&lobby).is_some_and(|lobby| lobby.running_game().is_some()) {
            let news = "Game over: the server is out of threads. Start again later.";
            self.notify_lobby(lobby, Topic::Lobby, news.into());
            self.archive_game(lobby);
            self.lobby_mut(lobby).table = None;
            self.publish_lobby(lobby);
        }
    }

    pub(super) fn leave_table(&mut self, lobby: LobbyId, id: ClientId) {
        let Some(table) = &mut self.lobby_mut(lobby).table else { return };
        let Some(seat) = table.seat_of(id) else { return };
        if !table.is_running() {
            table.players[seat] = None;
            return;
        }
        table.hand_to_npc(seat);
        let news = format!("{} takes over seat {seat}.", table.names[seat]);
        self.notify_lobby(lobby, Topic::Game, news);
        self.show_table(lobby, Event::Game);
        self.set_clock(lobby);
    }

    pub(super) fn rename_at_table(&mut self, lobby: LobbyId, id: ClientId) {
        if let Some(seat) = self.lobbies[&lobby].running_game().and_then(|t| t.seat_of(id)) {
            self.table_mut(lobby).names[seat] = self.clients[&id].name.clone();
            self.show_table(lobby, Event::Game);
        }
    }

    /// Tells a player who has resumed where their game stands.
    pub(super) fn recap_game(&mut self, lobby: LobbyId, id: ClientId) {
        let Some(view) = self.view_of(id) else { return };
        self.send(vec![id], Event::Game(view.clone()));
        for line in narration::recap(&view) {
            self.notify(vec![id], Topic::Game, line);
        }
        if self.table(lobby).is_running() {
            self.send(vec![id], Event::Prompt(view));
        }
    }

    /// The client's view of its lobby's running or last game, if it has a seat in that.
    pub fn view_of(&self, id: ClientId) -> Option<Box<SeatView>> {
        let table = self.lobbies[&self.clients.get(&id)?.lobby?].table.as_ref()?;
        Some(table.view(table.seat_of(id)?, self.now))
    }

    pub fn ticket_holder(&self, ticket: Secret) -> Option<ClientId> {
        self.tickets.get(&ticket).copied()
    }

    pub(super) fn archive_game(&mut self, lobby: LobbyId) {
        let record = self.table(lobby).record(self.label(lobby));
        self.effects.push(Effect::StopClock(lobby));
        self.log(format!("Game {} in lobby {lobby} has ended", record.game));
        if self.settings.keeps_history {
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
            let table = lobby.running_game()?;
            Some(RunningGame { game: table.id, lobby: self.label(id), turn: table.game.turn() })
        });
        Event::Games { running: running.collect(), finished: self.results.latest() }
    }

    /// Sends each player the lines that `tell` makes of that player's own view.
    fn narrate(&mut self, lobby: LobbyId, tell: impl Fn(&SeatView) -> Vec<String>) {
        for (seat, player) in self.table(lobby).seated_players() {
            for line in tell(&self.table(lobby).view(seat, self.now)) {
                self.notify(vec![player], Topic::Game, line);
            }
        }
    }

    fn show_table(&mut self, lobby: LobbyId, event: fn(Box<SeatView>) -> Event) {
        for (seat, player) in self.table(lobby).seated_players() {
            self.send(vec![player], event(self.table(lobby).view(seat, self.now)));
        }
    }

    fn set_clock(&mut self, lobby: LobbyId) {
        self.effects.push(Effect::SetClock(lobby, self.table(lobby).phase_ends_at()));
    }

    fn label(&self, lobby: LobbyId) -> LobbyLabel {
        LobbyLabel { id: lobby, name: self.lobbies[&lobby].name.clone() }
    }

    fn table(&self, lobby: LobbyId) -> &Table {
        self.lobbies[&lobby].table.as_ref().expect("the lobby has a game")
    }

    fn table_mut(&mut self, lobby: LobbyId) -> &mut Table {
        self.lobby_mut(lobby).table.as_mut().expect("the lobby has a game")
    }
}
