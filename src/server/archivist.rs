//! The thread that writes finished games to the history file, away from the registry lock.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::Receiver;

use super::hub::Hub;
use super::options::{DEFAULT_HISTORY, Options};
use super::threads;
use crate::game::Record;
use crate::history::{History, InUse};
use crate::registry::Results;

pub struct Archivist {
    /// Nothing is sent on this. It closes when the thread has ended.
    done: Receiver<()>,
}

impl Archivist {
    /// The thread runs until `games` is closed and empty.
    pub fn start(
        mut history: History,
        games: Receiver<Record>,
        hub: &Arc<Hub>,
    ) -> io::Result<Archivist> {
        let hub = Arc::clone(hub);
        let (running, done) = crossbeam_channel::bounded(0);
        threads::spawn("archivist".into(), move || {
            for first in &games {
                // Games that ended during the last sync share the next one.
                let batch: Vec<Record> = [first].into_iter().chain(games.try_iter()).collect();
                let saved = history.save(&batch);
                for record in batch {
                    hub.update(|registry| registry.list_as_finished(record, saved));
                }
            }
            drop((history, running));
        })?;
        Ok(Archivist { done })
    }

    pub fn wait_until_done(&self, patience: Duration) {
        let _ = self.done.recv_timeout(patience);
    }
}

pub fn open_history(options: &Options) -> io::Result<(Option<History>, Results)> {
    if options.no_history {
        return Ok(Default::default());
    }
    let path = options.history.as_deref().unwrap_or(Path::new(DEFAULT_HISTORY));
    let in_use = format!("The history file {} is in use by another server", path.display());
    match History::open(path) {
        Ok((history, results)) => Ok((Some(history), results)),
        Err(InUse) if options.history.is_some() => {
            let advice = "Choose another with --history, or give --no-history.";
            Err(io::Error::new(io::ErrorKind::ResourceBusy, format!("{in_use}. {advice}")))
        }
        Err(InUse) => {
            log::warn!("{in_use}, so this one runs without history.");
            Ok(Default::default())
        }
    }
}
