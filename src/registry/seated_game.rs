//! A game, with what the rules leave out: who sits where, the NPCs, and the time.

use std::time::{Instant, SystemTime};

use rand::RngExt;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;

use super::{ClientId, Settings, names};
use crate::game::{Game, GameId, LobbyLabel, Phase, Record, SEATS, Seat, npc};
use crate::message::SeatView;

const NPC_MARK: &str = "(NPC)";
const NPC_NAMES: [&str; 12] = [
    "Vera", "Anton", "Ilona", "Miksa", "Greta", "Bruno", "Zelma", "Oskar", "Lotte", "Tibor",
    "Edith", "Casimir",
];

/// A game together with its players.
pub(super) struct SeatedGame {
    pub id: GameId,
    pub game: Game,
    /// `None` where an NPC sits.
    pub players: [Option<ClientId>; SEATS],
    pub names: [String; SEATS],
    rng: StdRng,
    /// When this phase ends if everyone has voted.
    earliest_end: Instant,
    /// When it ends in any case.
    deadline: Instant,
}

impl SeatedGame {
    pub fn new(
        id: GameId,
        members: &[(ClientId, &str)],
        mut rng: StdRng,
        now: Instant,
    ) -> SeatedGame {
        let mut npc_names = NPC_NAMES.to_vec();
        npc_names.retain(|npc| members.iter().all(|(_, name)| names::key(name) != names::key(npc)));
        npc_names.shuffle(&mut rng);
        let mut seats: [_; SEATS] = std::array::from_fn(|n| match members.get(n) {
            Some(&(client, name)) => (Some(client), name.to_string()),
            None => (None, names::with_suffix(npc_names[n], NPC_MARK)),
        });
        seats.shuffle(&mut rng);
        SeatedGame {
            id,
            game: Game::new(&mut rng),
            players: seats.each_ref().map(|(player, _)| *player),
            names: seats.map(|(_, name)| name),
            rng,
            earliest_end: now,
            deadline: now,
        }
    }

    pub fn is_running(&self) -> bool {
        self.game.phase() != Phase::Over
    }

    pub fn seat_of(&self, client: ClientId) -> Option<Seat> {
        self.players.iter().position(|&player| player == Some(client))
    }

    pub fn seated_players(&self) -> Vec<(Seat, ClientId)> {
        (0..SEATS).filter_map(|seat| Some((seat, self.players[seat]?))).collect()
    }

    /// Sets the phase's times and lets the NPCs vote. Returns what they say, as (name, line).
    pub fn begin_phase(&mut self, settings: &Settings, now: Instant) -> Vec<(String, String)> {
        let is_night = self.game.phase() == Phase::Night;
        let longest = if is_night { settings.night } else { settings.day };
        let mut shortest = settings.min_phase;
        if is_night && self.seated_players().len() > 1 {
            // NPCs vote at once, so a short night would show that no player is a ghost.
            shortest = shortest.mul_f64(self.rng.random_range(1.0..=4.0));
        }
        self.earliest_end = now + shortest.min(longest);
        self.deadline = now + longest;

        let mut remarks = Vec::new();
        for seat in (0..SEATS).filter(|&seat| self.players[seat].is_none()).collect::<Vec<Seat>>() {
            self.vote_as_npc(seat);
            let view = self.game.view(seat);
            if !is_night
                && view.own_role().is_on_train()
                && let Some(suspect) =
                    view.vote.or_else(|| npc::false_suspect(&view, &mut self.rng))
            {
                let heard_noise = view.heard_noise_last_night();
                let line = npc::explain(seat, heard_noise, &self.names[suspect], &mut self.rng);
                remarks.push((self.names[seat].clone(), line));
            }
        }
        remarks
    }

    pub fn phase_ends_at(&self) -> Instant {
        if self.game.all_have_voted() { self.earliest_end } else { self.deadline }
    }

    pub fn end_phase(&mut self) {
        self.game.end_phase(&mut self.rng);
    }

    /// An NPC takes over the seat with its role, and its vote if one was cast.
    pub fn hand_to_npc(&mut self, seat: Seat) {
        self.players[seat] = None;
        self.names[seat] = names::with_suffix(&self.names[seat], NPC_MARK);
        self.vote_as_npc(seat);
    }

    fn vote_as_npc(&mut self, seat: Seat) {
        let view = self.game.view(seat);
        if view.vote.is_none()
            && let Some(target) = npc::choose(&view, &mut self.rng)
        {
            self.game.vote(seat, target).expect("an NPC votes for one of its choices");
        }
    }

    pub fn view(&self, seat: Seat, now: Instant) -> Box<SeatView> {
        // Always the deadline: the earlier end would tell who has voted.
        let end = if self.is_running() { self.deadline } else { now };
        Box::new(SeatView {
            game: self.id,
            view: self.game.view(seat),
            names: self.names.clone(),
            npcs: self.names.each_ref().map(|name| name.ends_with(NPC_MARK)),
            time_left: end.saturating_duration_since(now),
        })
    }

    pub fn record(&self, lobby: LobbyLabel) -> Record {
        let finished_at = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
        let players = self.names.each_ref().map(|name| (name.clone(), name.ends_with(NPC_MARK)));
        self.game.record(self.id, finished_at, lobby, players)
    }
}
