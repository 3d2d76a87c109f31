//! A clock that stops while the server does: after Ctrl-Z, or while a laptop's lid is closed.

use std::time::{Duration, Instant};

/// The ServerPinger reads the clock at least twice in this time. So a longer gap is time in which
/// the server did not run, and nobody must count as silent or late because of it.
const LONGEST_GAP: Duration = Duration::from_millis(100);

pub struct RunningTime {
    last_read: Instant,
    now: Instant,
}

impl RunningTime {
    pub fn new(now: Instant) -> RunningTime {
        RunningTime { last_read: now, now }
    }

    pub fn now(&mut self) -> Instant {
        let previous = std::mem::replace(&mut self.last_read, Instant::now());
        self.now += (self.last_read - previous).min(LONGEST_GAP);
        self.now
    }
}
