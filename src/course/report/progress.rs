//! Shows on stderr that a long run is still alive.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

const TICK: Duration = Duration::from_secs(1);
/// Where stderr is a file, each report takes a new line, so they come less often.
const SECONDS_BETWEEN_LINES: u64 = 15;

/// A status line that appears when one step takes more than a second.
pub struct Progress(Arc<Mutex<Step>>);

struct Step {
    text: String,
    since: Instant,
    /// The width of what is on the terminal now.
    shown: usize,
}

impl Progress {
    pub fn start() -> Progress {
        let step = Step { text: String::new(), since: Instant::now(), shown: 0 };
        let progress = Progress(Arc::new(Mutex::new(step)));
        let step = Arc::downgrade(&progress.0);
        thread::spawn(move || {
            while step.upgrade().map(|step| step.lock().draw()).is_some() {
                thread::sleep(TICK);
            }
        });
        progress
    }

    /// Keep the text under 65 characters, so that it fits on one line.
    pub fn set(&self, text: String) {
        self.clear();
        *self.0.lock() = Step { text, since: Instant::now(), shown: 0 };
    }

    /// Removes the line, so that other output can take its place.
    pub fn clear(&self) {
        let mut step = self.0.lock();
        step.text.clear();
        let width = std::mem::take(&mut step.shown);
        if width > 0 {
            let _ = write!(io::stderr(), "\r{:width$}\r", "");
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.clear();
    }
}

impl Step {
    fn draw(&mut self) {
        let seconds = self.since.elapsed().as_secs();
        if self.text.is_empty() || seconds == 0 {
            return;
        }
        let line = format!("... {} ({seconds} s)", self.text);
        if io::stderr().is_terminal() {
            self.shown = line.len();
            let _ = write!(io::stderr(), "\r{line}");
        } else if seconds.is_multiple_of(SECONDS_BETWEEN_LINES) {
            let _ = writeln!(io::stderr(), "{line}");
        }
    }
}
