//! What the cases are written in: a [`Scene`] with [`Client`]s that send lines and expect others.
//!
//! The harness knows no rule. Every wait in it has a deadline, and all that it keeps has a limit.

mod client;
mod connection;
mod line;
mod setup;
mod table;
mod traffic;
pub mod wanted;

use std::cell::RefCell;
use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::Options;
pub use client::Client;
use connection::Connection;
pub use line::{Line, plain};
pub use table::{SEATS, Table, VoteRequest};
use traffic::Traffic;

/// How long the clients of one case wait in all for their QUITC.
const GOODBYE_TIME: Duration = Duration::from_millis(500);
/// A step of setting up that has failed this often in a row is not waited for again.
const TRIES: u32 = 3;

pub type Outcome<T = ()> = Result<T, Problem>;

pub struct Problem {
    pub expected: String,
    /// Empty if the step was not tried again.
    pub came: Vec<String>,
    /// Set if the case never got to its rule: the step that it could not take.
    pub failed_step: Option<&'static str>,
}

impl Problem {
    pub fn new(expected: impl Into<String>, came: impl Into<String>) -> Problem {
        Problem { expected: expected.into(), came: vec![came.into()], failed_step: None }
    }
}

pub fn ensure(holds: bool, expected: impl Into<String>, came: impl Into<String>) -> Outcome {
    if holds { Ok(()) } else { Err(Problem::new(expected, came)) }
}

/// The server under test, and our patience with it.
pub struct Target {
    pub address: SocketAddr,
    pub timeout: Duration,
    pub ping_timeout: Duration,
    pub phase_timeout: Duration,
    failures_in_a_row: Mutex<HashMap<&'static str, u32>>,
    /// Cases that run side by side take turns at CRTLB, since all of them hear each answer.
    creating_a_lobby: Mutex<()>,
    has_granted_a_name: AtomicBool,
    /// The tag of each scene so far.
    tags: Mutex<Vec<String>>,
}

impl Target {
    pub fn new(address: SocketAddr, options: &Options) -> Arc<Target> {
        let Options { timeout, ping_timeout, phase_timeout, .. } = *options;
        Arc::new(Target {
            address,
            timeout,
            ping_timeout,
            phase_timeout,
            failures_in_a_row: Mutex::default(),
            creating_a_lobby: Mutex::default(),
            has_granted_a_name: AtomicBool::default(),
            tags: Mutex::default(),
        })
    }

    pub fn has_granted_a_name(&self) -> bool {
        self.has_granted_a_name.load(Ordering::Relaxed)
    }

    fn is_from_another_case(&self, line: &Line, own_tag: &str) -> bool {
        let has = |tag: &str| line.text.contains(tag);
        !has(own_tag) && self.tags.lock().iter().any(|tag| has(tag))
    }

    /// Takes a step that a case needs but does not test. If it fails, the case is skipped.
    fn set_up<T>(&self, step: &'static str, take: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        if self.failures_in_a_row.lock().get(step).is_some_and(|&count| count >= TRIES) {
            return Err(Problem { expected: "".into(), came: Vec::new(), failed_step: Some(step) });
        }
        let mut outcome = take();
        let mut failures = self.failures_in_a_row.lock();
        match &mut outcome {
            Ok(_) => _ = failures.remove(step),
            Err(problem) if problem.failed_step.is_none() => {
                problem.failed_step = Some(step);
                *failures.entry(step).or_default() += 1;
            }
            Err(_) => {}
        }
        outcome
    }
}

/// The clients of one case. Dropping it takes them off the server.
pub struct Scene {
    pub target: Arc<Target>,
    tag: String,
    traffic: Arc<Traffic>,
    clients: RefCell<Vec<Client>>,
}

impl Scene {
    pub fn new(target: &Arc<Target>) -> Scene {
        let tag = random_word();
        target.tags.lock().push(tag.clone());
        Scene {
            target: Arc::clone(target),
            tag,
            traffic: Arc::default(),
            clients: RefCell::default(),
        }
    }

    /// Makes a name or a text differ from those of other users, cases and runs.
    pub fn unique(&self, text: &str) -> String {
        format!("{text}{}", self.tag)
    }

    /// A client that has not logged in. Its `name` is a free one for it to ask for.
    pub fn connect(&self, label: &str) -> Outcome<Client> {
        let connection = Connection::open(label, self).map_err(|error| {
            Problem::new(format!("{label} can connect"), format!("no connection: {error}"))
        })?;
        let client = Client { name: self.unique(label), connection };
        self.clients.borrow_mut().push(client.clone());
        Ok(client)
    }

    /// Repeats `check` until it holds. Nothing tells us when a server has noticed a lost socket.
    pub fn eventually(&self, mut check: impl FnMut() -> Outcome) -> Outcome {
        let deadline = Instant::now() + self.target.timeout;
        let mut pause = Duration::from_millis(20);
        loop {
            thread::sleep(pause.min(deadline.saturating_duration_since(Instant::now())));
            match check() {
                Err(_) if Instant::now() < deadline => pause *= 3,
                outcome => return outcome,
            }
        }
    }

    pub fn transcript(&self) -> Vec<String> {
        self.traffic.lock().transcript()
    }
}

impl Drop for Scene {
    /// One after another: a crowd that leaves at once could upset a server for the next case.
    fn drop(&mut self) {
        let deadline = Instant::now() + GOODBYE_TIME;
        for client in self.clients.get_mut().iter().rev() {
            client.send("QUITR");
            let left = deadline.saturating_duration_since(Instant::now());
            let _ = client.receives_within(left, wanted::any("QUITC"));
            client.hang_up();
        }
    }
}

/// Letters only: any server takes them in a name, and they cannot be taken for a lobby's id.
fn random_word() -> String {
    let letters = ['A'..='Z', 'a'..='z', 'a'..='z', 'a'..='z', 'a'..='z'];
    letters.map(rand::random_range).iter().collect()
}
