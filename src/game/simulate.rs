//! NPCs play each other, with no sockets and no clock.

use rand::SeedableRng;
use rand::seq::IndexedRandom;

use super::{Game, Phase, SEATS, Seat, SeededRng, View, Winner, npc};

pub type Strategy = fn(&View, &mut SeededRng) -> Option<Seat>;

pub const RANDOM: Strategy = |view, rng| view.choices.choose(rng).copied();
pub const THINKING: Strategy = npc::choose;

/// A table of the humans' win rate for each pairing of strategies.
pub fn report(games: u32, seed: u64) -> String {
    let mut table = format!("{games} games for each pairing, seed {seed}\n\n");
    table += "humans     ghosts   humans win\n";
    for (humans_are, humans) in [("random", RANDOM), ("reasoning", THINKING)] {
        for (ghosts_are, ghosts) in [("random", RANDOM), ("cunning", THINKING)] {
            let percent = human_win_percent(humans, ghosts, games, seed);
            table += &format!("{humans_are:<10} {ghosts_are:<8} {percent:>9.1}%\n");
        }
    }
    table
}

pub fn human_win_percent(humans: Strategy, ghosts: Strategy, games: u32, seed: u64) -> f64 {
    let mut rng = SeededRng::seed_from_u64(seed);
    let wins = (0..games).filter(|_| play(humans, ghosts, &mut rng) == Winner::Humans).count();
    100.0 * wins as f64 / f64::from(games)
}

fn play(humans: Strategy, ghosts: Strategy, rng: &mut SeededRng) -> Winner {
    let mut game = Game::new(rng);
    loop {
        if let Some(winner) = game.winner() {
            return winner;
        }
        let strategy = if game.phase() == Phase::Night { ghosts } else { humans };
        for seat in 0..SEATS {
            if let Some(target) = strategy(&game.view(seat), rng) {
                game.vote(seat, target).expect("a strategy votes for one of its choices");
            }
        }
        game.end_phase(rng);
    }
}
