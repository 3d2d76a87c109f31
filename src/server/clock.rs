//! The thread that keeps one game's time. It knows nothing about the game.

use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::hub::Hub;
use super::threads;
use crate::message::LobbyId;

/// The clock rings at the latest time that it was sent, and stops when the sender is dropped.
pub fn start(hub: &Arc<Hub>, lobby: LobbyId, times: Receiver<Instant>) {
    let clock_hub = Arc::clone(hub);
    if let Err(error) =
        threads::spawn(format!("clock-{lobby}"), move || run(&clock_hub, lobby, &times))
    {
        hub.warn(&format!("Cannot start a clock for the game in lobby {lobby}: {error}"));
        hub.update(|registry| registry.call_off_game(lobby));
    }
}

fn run(hub: &Arc<Hub>, lobby: LobbyId, times: &Receiver<Instant>) {
    let mut alarm = times.recv().ok();
    while let Some(time) = alarm {
        alarm = match times.recv_deadline(time) {
            Ok(new_time) => Some(new_time),
            Err(RecvTimeoutError::Timeout) => {
                hub.update(|registry| registry.phase_is_up(lobby));
                times.recv().ok()
            }
            Err(RecvTimeoutError::Disconnected) => None,
        };
    }
}
