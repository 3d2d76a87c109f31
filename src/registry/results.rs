//! What is kept in memory of finished games: the latest few, and each player's score.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::names;
use crate::game::{GameId, Role, Winner};
use crate::history::Entry;
use crate::message::{FinishedGame, Score};

const LISTED_GAMES: usize = 50;
const LISTED_SCORES: usize = 100;

/// The games that have ended, as far as they are kept in memory.
#[derive(Default)]
pub struct Results {
    last_game: GameId,
    latest: VecDeque<Arc<FinishedGame>>,
    /// By [`names::key`], so that "Anna" and "anna" are one player.
    scores: HashMap<String, Score>,
}

impl Results {
    pub fn add(&mut self, game: FinishedGame) {
        let record = &game.record;
        self.note_game_id(record.game);
        if let Some(winner) = record.winner {
            for player in record.passengers.iter().filter(|passenger| !passenger.npc) {
                let has_won = player.role.is_human() == (winner == Winner::Humans);
                let score = self.scores.entry(names::key(&player.name)).or_default();
                score.name.clone_from(&player.name);
                score.games += 1;
                score.wins += u64::from(has_won);
                score.original_ghost_wins +=
                    u64::from(has_won && player.role == Role::OriginalGhost);
            }
        }
        if self.latest.len() == LISTED_GAMES {
            // A client that starts and leaves games in a loop must not push out everyone else's.
            let abandoned = self.latest.iter().position(|game| game.record.winner.is_none());
            self.latest.remove(abandoned.unwrap_or(0));
        }
        self.latest.push_back(Arc::new(game));
    }

    pub fn add_stored(&mut self, entry: Entry) {
        match entry {
            Entry::Game(record) => self.add(FinishedGame { record: *record, saved: true }),
            Entry::Unreadable(id) => self.note_game_id(id),
        }
    }

    /// Keeps a number from being given to a new game.
    fn note_game_id(&mut self, id: GameId) {
        self.last_game = self.last_game.max(id);
    }

    pub(super) fn next_game_id(&mut self) -> GameId {
        self.last_game = self.last_game.saturating_add(1);
        self.last_game
    }

    pub fn latest(&self) -> Vec<Arc<FinishedGame>> {
        self.latest.iter().cloned().collect()
    }

    pub fn high_scores(&self) -> Vec<Score> {
        self.best_scores(LISTED_SCORES)
    }

    /// Most wins first, then most wins as the original ghost, then fewest games.
    pub fn best_scores(&self, count: usize) -> Vec<Score> {
        let merit =
            |score: &Score| (Reverse(score.wins), Reverse(score.original_ghost_wins), score.games);
        let order = |a: &&Score, b: &&Score| (merit(a), &a.name).cmp(&(merit(b), &b.name));
        let mut best: Vec<&Score> = self.scores.values().collect();
        if best.len() > count {
            best.select_nth_unstable_by(count, order);
            best.truncate(count);
        }
        best.sort_by(order);
        let rank = |score: &Score| 1 + best.partition_point(|other| merit(other) < merit(score));
        best.iter().map(|&score| Score { rank: rank(score), ..score.clone() }).collect()
    }
}
