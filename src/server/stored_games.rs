//! Reads finished games for a download. The file is read without the registry's lock.

use std::io;
use std::path::Path;

use super::settings::HistoryFile;
use super::shared_registry::SharedRegistry;
use crate::game::GameId;
use crate::history::{self, Entry};
use crate::message::FinishedGame;
use crate::message::spreadsheet::to_csv;
use crate::registry::tables;

pub fn find(shared: &SharedRegistry, id: GameId) -> io::Result<Option<FinishedGame>> {
    let latest = shared.update(|registry| registry.results.latest());
    if let Some(game) = latest.iter().find(|game| game.record.game == id) {
        return Ok(Some(FinishedGame::clone(game)));
    }
    let stored = file(shared).map(|path| history::find(path, id)).transpose()?;
    Ok(stored.flatten().map(|record| FinishedGame { record, saved: true }))
}

/// Every player's row, not only the best hundred.
pub fn scores_csv(shared: &SharedRegistry) -> String {
    to_csv(tables::scores(&shared.update(|registry| registry.results.best_scores(usize::MAX))))
}

/// Every game in the file, and then those that are only in memory.
pub fn games_csv(shared: &SharedRegistry) -> io::Result<String> {
    let mut rows = vec![tables::games_header()];
    if let Some(path) = file(shared) {
        history::read(path, &mut |entry| {
            if let Entry::Game(record) = entry {
                rows.push(tables::game_row(&record));
            }
        })?;
    }
    let latest = shared.update(|registry| registry.results.latest());
    rows.extend(
        latest.iter().filter(|game| !game.saved).map(|game| tables::game_row(&game.record)),
    );
    Ok(to_csv(rows))
}

fn file(shared: &SharedRegistry) -> Option<&Path> {
    let (HistoryFile::IfFree(path) | HistoryFile::Required(path)) = &shared.settings.history else {
        return None;
    };
    (shared.update(|registry| registry.keeps_history) && path.is_file()).then_some(path)
}
