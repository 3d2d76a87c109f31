//! Waiting for messages.

use std::collections::VecDeque;
use std::fmt::Debug;
use std::time::Instant;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::PATIENCE;

/// The messages from one source, in order. A wait that fails panics with the latest of them.
pub struct Inbox<M> {
    /// Every message that a wait has taken from the source, matching or not.
    pub seen: Vec<M>,
    passed_over: VecDeque<M>,
    source: Receiver<M>,
}

impl<M: Clone + Debug> Inbox<M> {
    /// The source has ended when the sender is dropped.
    pub fn new() -> (Sender<M>, Inbox<M>) {
        let (sender, source) = crossbeam_channel::unbounded();
        (sender, Inbox { seen: Vec::new(), passed_over: VecDeque::new(), source })
    }

    /// The very next message.
    #[track_caller]
    pub fn next(&mut self) -> M {
        self.wait_for("any message", |_| true)
    }

    /// Skips to the first message that matches. `what` describes it, should none come.
    #[track_caller]
    pub fn wait_for(&mut self, what: &str, matches: impl FnMut(&M) -> bool) -> M {
        self.split_at(what, matches).1
    }

    /// The messages before the first that matches. To show that something was not sent, cause a
    /// marker that would have come after it, and look at these.
    #[track_caller]
    pub fn before(&mut self, what: &str, matches: impl FnMut(&M) -> bool) -> Vec<M> {
        self.split_at(what, matches).0
    }

    /// Takes the first message that matches, and leaves those before it for later waits.
    #[track_caller]
    pub fn pick(&mut self, what: &str, matches: impl FnMut(&M) -> bool) -> M {
        let (earlier, found) = self.split_at(what, matches);
        for message in earlier.into_iter().rev() {
            self.passed_over.push_front(message);
        }
        found
    }

    /// Waits for the source to end, and returns its last messages.
    #[track_caller]
    pub fn until_closed(&mut self) -> Vec<M> {
        let deadline = Instant::now() + PATIENCE;
        let mut last = Vec::new();
        while let Some(message) = self.receive("the end", deadline) {
            last.push(message);
        }
        last
    }

    #[track_caller]
    fn split_at(&mut self, what: &str, mut matches: impl FnMut(&M) -> bool) -> (Vec<M>, M) {
        let deadline = Instant::now() + PATIENCE;
        let mut earlier = Vec::new();
        loop {
            match self.receive(what, deadline) {
                Some(message) if matches(&message) => return (earlier, message),
                Some(message) => earlier.push(message),
                None => self.fail("Closed", what),
            }
        }
    }

    #[track_caller]
    fn receive(&mut self, what: &str, deadline: Instant) -> Option<M> {
        if let Some(message) = self.passed_over.pop_front() {
            return Some(message);
        }
        match self.source.recv_deadline(deadline) {
            Ok(message) => self.seen.push(message),
            Err(RecvTimeoutError::Disconnected) => return None,
            Err(RecvTimeoutError::Timeout) => self.fail("Timed out", what),
        }
        self.seen.last().cloned()
    }

    #[track_caller]
    fn fail(&self, how: &str, what: &str) -> ! {
        let latest = &self.seen[self.seen.len().saturating_sub(40)..];
        let latest: String = latest.iter().map(|message| format!("\n  {message:?}")).collect();
        panic!("{how} while waiting for {what}. The latest messages:{latest}");
    }
}
