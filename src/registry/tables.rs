//! Scores and games as rows of cells, for a spreadsheet. The first row is the header.

use crate::game::{Record, Role, SEATS};
use crate::message::Score;

pub fn scores(scores: &[Score]) -> Vec<Vec<String>> {
    let header = ["rank", "name", "games", "wins", "original_ghost_wins"].map(String::from);
    let rows = scores.iter().map(|Score { rank, name, games, wins, original_ghost_wins }| {
        let [games, wins, ghost_wins] = [games, wins, original_ghost_wins].map(u64::to_string);
        [rank.to_string(), name.clone(), games, wins, ghost_wins]
    });
    [header].into_iter().chain(rows).map(Vec::from).collect()
}

pub fn games_header() -> Vec<String> {
    let start =
        ["game", "finished_at", "lobby", "winner", "days", "original_ghost"].map(String::from);
    let seats = (0..SEATS).flat_map(|seat| [format!("seat_{seat}"), format!("role_{seat}")]);
    start.into_iter().chain(seats).collect()
}

pub fn game_row(record: &Record) -> Vec<String> {
    let original_ghost = record.passengers.iter().find(|p| p.role == Role::OriginalGhost);
    let start = [
        record.game.to_string(),
        record.finished_at.clone(),
        record.lobby.name.clone(),
        record.winner.map_or("abandoned".into(), word),
        record.days.len().to_string(),
        original_ghost.map(|passenger| passenger.name.clone()).unwrap_or_default(),
    ];
    let seats = record.passengers.iter().flat_map(|p| [p.name.clone(), word(p.role)]);
    start.into_iter().chain(seats).collect()
}

/// The word that the history file has for a role or a winner.
fn word(value: impl serde::Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}
