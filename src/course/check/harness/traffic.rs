//! All that one case has sent and received: each client's inbox, and the transcript.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::line::{Line, plain, shortened};
use super::wanted::Wanted;

/// Past this, an inbox loses its oldest lines.
const INBOX_BYTES: usize = 512 * 1024;
/// A long transcript keeps its start and its end.
const FIRST_ENTRIES: usize = 20;
const LAST_ENTRIES: usize = 80;
/// How many of the lines that came instead a failure quotes.
const QUOTED_LINES: usize = 6;
/// Starts the text of the chat lines that show that all before them has arrived.
pub const MARKER: &str = "marker";

#[derive(Default)]
pub struct Traffic {
    log: Mutex<Log>,
    changed: Condvar,
}

#[derive(Default)]
pub struct Log {
    pub inboxes: Vec<Inbox>,
    transcript: VecDeque<String>,
    left_out: usize,
    /// When the case began to send what it now waits for an answer to.
    asked_at: Option<Instant>,
    has_waited: bool,
}

/// What a client has received and no check has taken yet.
#[derive(Default)]
pub struct Inbox {
    lines: VecDeque<Line>,
    bytes: usize,
    /// The start of a line whose LF has not come.
    pub unfinished: Vec<u8>,
    /// How the connection ended, once it has.
    pub end: Option<String>,
}

impl Traffic {
    pub fn lock(&self) -> MutexGuard<'_, Log> {
        self.log.lock()
    }

    pub fn update<T>(&self, change: impl FnOnce(&mut Log) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }

    /// Calls `look` after each change, until it finds something or the time is up.
    pub fn wait<T>(
        &self,
        patience: Duration,
        mut look: impl FnMut(&mut Log) -> Option<T>,
    ) -> Option<T> {
        let deadline = Instant::now() + patience;
        let mut log = self.lock();
        log.has_waited = true;
        loop {
            let found = look(&mut log);
            if found.is_some() || Instant::now() >= deadline {
                return found;
            }
            self.changed.wait_until(&mut log, deadline);
        }
    }
}

impl Log {
    pub fn note(&mut self, label: &str, direction: &str, text: &str) {
        if self.transcript.len() == FIRST_ENTRIES + LAST_ENTRIES {
            self.transcript.remove(FIRST_ENTRIES);
            self.left_out += 1;
        }
        self.transcript.push_back(format!("{label:<7} {direction} {}", shortened(text)));
    }

    pub fn note_sent(&mut self, label: &str, text: &str) {
        let is_a_marker = text == "CPING" || text.contains(MARKER);
        if !is_a_marker && (std::mem::take(&mut self.has_waited) || self.asked_at.is_none()) {
            self.asked_at = Some(Instant::now());
        }
        self.note(label, "->", text);
    }

    pub fn transcript(&self) -> Vec<String> {
        let mut entries = Vec::from(self.transcript.clone());
        if self.left_out > 0 {
            entries.insert(FIRST_ENTRIES, format!("({} lines left out)", self.left_out));
        }
        entries
    }

    /// What a client got while it waited in vain.
    pub fn instead(&self, client: usize, waited: Duration) -> Vec<String> {
        let inbox = &self.inboxes[client];
        let is_recent = |line: &&Line| Some(line.arrived) >= self.asked_at;
        let lines = inbox.lines.iter().filter(is_recent).filter(|line| !line.text.contains(MARKER));
        let earlier = lines.clone().count().saturating_sub(QUOTED_LINES);
        let mut came = Vec::from_iter((earlier > 0).then(|| format!("{earlier} lines, and then")));
        came.extend(lines.skip(earlier).map(Line::to_string));
        if !inbox.unfinished.is_empty() {
            let start = shortened(&plain(&inbox.unfinished));
            came.push(format!("\"{start}\", with no LF to end the line"));
        }
        let more = if came.is_empty() { "" } else { " else" };
        let silence = format!("nothing{more} within {} s", waited.as_secs_f32());
        came.push(inbox.end.clone().unwrap_or(silence));
        came
    }
}

impl Inbox {
    pub fn put(&mut self, line: Line) {
        self.bytes += weight(&line);
        self.lines.push_back(line);
        while self.bytes > INBOX_BYTES {
            self.remove(0);
        }
    }

    /// Takes the oldest line that fits, wherever it stands: other users' lines come in between.
    pub fn take(&mut self, wanted: &Wanted) -> Option<Line> {
        self.remove(self.lines.iter().position(|line| wanted.matches(line))?)
    }

    fn remove(&mut self, place: usize) -> Option<Line> {
        self.lines.remove(place).inspect(|line| self.bytes -= weight(line))
    }
}

fn weight(line: &Line) -> usize {
    size_of::<Line>() + line.text.len()
}
