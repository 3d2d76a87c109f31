//! The thread that writes finished games to the history file, so that nobody waits for the disk.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::Receiver;

use super::limits::threads;
use super::settings::HistoryFile;
use super::shared_registry::SharedRegistry;
use crate::game::Record;
use crate::history::{History, InUse};
use crate::registry::Results;

/// The handle of that thread.
pub struct HistoryWriter {
    /// Nothing is sent on this. It closes when the thread has closed the file.
    done: Receiver<()>,
}

impl HistoryWriter {
    /// The thread runs until `games` is closed and empty.
    pub fn start(
        mut history: History,
        games: Receiver<Record>,
        registry: &Arc<SharedRegistry>,
    ) -> io::Result<HistoryWriter> {
        let registry = Arc::clone(registry);
        let (running, done) = crossbeam_channel::bounded(0);
        threads::spawn("history-writer".into(), move || {
            for first in &games {
                // Games that ended during the last write share the next one.
                let batch: Vec<Record> = [first].into_iter().chain(games.try_iter()).collect();
                let saved = history.save(&batch);
                for record in batch {
                    registry.update(|registry| registry.list_as_finished(record, saved));
                }
            }
            drop((history, running));
        })?;
        Ok(HistoryWriter { done })
    }

    pub fn wait_until_done(&self, timeout: Duration) {
        let _ = self.done.recv_timeout(timeout);
    }
}

/// Opens the file, if there is one to open, and reads the games in it.
pub fn open_history(file: &HistoryFile) -> io::Result<(Option<History>, Results)> {
    let mut results = Results::default();
    let (HistoryFile::IfFree(path) | HistoryFile::Required(path)) = file else {
        return Ok((None, results));
    };
    let in_use = format!("The history file {} is in use by another server", path.display());
    match History::open(path, &mut |entry| results.add_stored(entry)) {
        Ok(history) => Ok((Some(history), results)),
        Err(InUse) if matches!(file, HistoryFile::Required(_)) => {
            let advice = "Choose another with --history, or give --no-history.";
            Err(io::Error::new(io::ErrorKind::ResourceBusy, format!("{in_use}. {advice}")))
        }
        Err(InUse) => {
            log::warn!("{in_use}, so this one runs without history.");
            Ok((None, results))
        }
    }
}
