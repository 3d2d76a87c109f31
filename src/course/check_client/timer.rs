//! A time limit that a busy machine does not use up.

use std::time::{Duration, Instant};

/// How often the checker looks at the client.
pub const TICK: Duration = Duration::from_millis(5);
/// A longer gap between two looks means that we got no processor, so the client had none either.
const LONGEST_STEP: Duration = Duration::from_millis(25);

/// Counts down while it is asked about once a [`TICK`].
pub struct Timer {
    left: Duration,
    asked_at: Instant,
}

impl Timer {
    pub fn new(limit: Duration) -> Timer {
        Timer { left: limit, asked_at: Instant::now() }
    }

    pub fn has_run_out(&mut self) -> bool {
        let step = std::mem::replace(&mut self.asked_at, Instant::now()).elapsed();
        self.left = self.left.saturating_sub(step.min(LONGEST_STEP));
        self.left.is_zero()
    }
}
