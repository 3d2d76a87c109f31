//! The limits on requests that other people have to read.
//!
//! Three shared budgets reach any one reader: chat to everyone, its own lobby's chat, and changes
//! to names and lobbies. Their rates add up to 85 kB a second, and their bursts fit in an outbox.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::Instant;

use parking_lot::Mutex;

use super::bucket::TokenBucket;
use super::fair_share::Usage;
use super::login_loops::{Delay, LoginLoops, SHORT_VISIT};
use crate::message::{ErrorCode, LobbyId, Refusal};

/// Bytes a second, and the burst.
const CHAT: (f64, f64) = (35_000.0, 380_000.0);
const CHANGES: (f64, f64) = (15_000.0, 250_000.0);
/// About what a browser is sent for one change to a name, or to a lobby that it is not in.
const CHANGE_BYTES_FOR_A_BROWSER: f64 = 800.0;
/// The other protocols have no live list of lobbies, so their clients get one line at most.
const CHANGE_BYTES: f64 = 200.0;
/// For one client: tokens a second, and the burst. Entering a lobby costs one, and a rename two.
const ANNOUNCEMENTS: (f64, f64) = (1.0, 80.0);

/// Who has to read a chat line. A whisper counts for the lobby that its recipient is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Readers {
    Everyone,
    /// `None` stands for those outside any lobby.
    Lobby(Option<LobbyId>),
}

/// What all connections draw from.
pub struct Budgets {
    chat: HashMap<Readers, TokenBucket>,
    changes: TokenBucket,
    login_loops: LoginLoops,
}

impl Default for Budgets {
    fn default() -> Budgets {
        let changes = TokenBucket::new(CHANGES.0, CHANGES.1);
        Budgets { chat: HashMap::new(), changes, login_loops: LoginLoops::default() }
    }
}

/// One connection's use of the [`Budgets`].
pub struct Throttle<'a> {
    budgets: &'a Mutex<Budgets>,
    chat: Usage,
    changes: Usage,
    announcements: TokenBucket,
    /// From where, under which name and when it logged in.
    visit: Option<(IpAddr, String, Instant)>,
}

impl Throttle<'_> {
    pub fn new(budgets: &Mutex<Budgets>) -> Throttle<'_> {
        Throttle {
            budgets,
            chat: Usage::new(Instant::now()),
            changes: Usage::new(Instant::now()),
            announcements: TokenBucket::new(ANNOUNCEMENTS.0, ANNOUNCEMENTS.1),
            visit: None,
        }
    }

    pub fn chat(&mut self, readers: Readers, text: &str) -> Result<(), Refusal> {
        // The most that any protocol makes of it: fixed-size frames, or JSON with its escapes.
        let escapes = text.matches(['"', '\\']).count();
        let cost = (200 + text.len() + escapes.max(text.len() * 3 / 10)) as f64;
        let (mut budgets, now) = (self.budgets.lock(), Instant::now());
        if !budgets.chat.contains_key(&readers) {
            budgets.chat.retain(|_, bucket| !bucket.is_full(now));
        }
        let shared =
            budgets.chat.entry(readers).or_insert_with(|| TokenBucket::new(CHAT.0, CHAT.1));
        let reason = "Too fast: there is more chat than people can read, so this line is dropped. Send less.";
        too_fast_unless(self.chat.take_from(shared, cost, now), reason)
    }

    pub fn change(&mut self, has_browsers: bool) -> Result<(), Refusal> {
        let cost = if has_browsers { CHANGE_BYTES_FOR_A_BROWSER } else { CHANGE_BYTES };
        let shared = &mut self.budgets.lock().changes;
        let reason =
            "Too fast: lobbies are changing more often than people can read. Wait a moment.";
        too_fast_unless(self.changes.take_from(shared, cost, Instant::now()), reason)
    }

    pub fn rename(&mut self) -> Result<(), Refusal> {
        let reason = "Too fast: everyone is told of each rename. Wait 2 seconds between them.";
        too_fast_unless(self.announcements.take(2.0, Instant::now()), reason)
    }

    pub fn enter_lobby(&mut self) -> Result<(), Refusal> {
        let reason =
            "Too fast: others are told each time you enter a lobby. Wait a second between them.";
        too_fast_unless(self.announcements.take(1.0, Instant::now()), reason)
    }

    pub fn login(&mut self, ip: IpAddr, name: &str) -> Option<Delay> {
        self.visit = Some((ip, name.into(), Instant::now()));
        self.budgets.lock().login_loops.delay(ip, name, Instant::now())
    }
}

impl Drop for Throttle<'_> {
    fn drop(&mut self) {
        if let Some((ip, name, since)) = &self.visit
            && since.elapsed() < SHORT_VISIT
        {
            self.budgets.lock().login_loops.note_short_visit(*ip, name, Instant::now());
        }
    }
}

fn too_fast_unless(is_allowed: bool, reason: &str) -> Result<(), Refusal> {
    if is_allowed { Ok(()) } else { Err(ErrorCode::TooFast.because(reason)) }
}

#[test]
fn changes_from_many_connections_share_one_budget_which_lasts_longer_without_browsers() {
    for (has_browsers, burst) in [(true, 270), (false, 1080)] {
        let (budgets, start) = (Mutex::default(), Instant::now());
        let is_allowed = |_: &_| Throttle::new(&budgets).change(has_browsers).is_ok();
        let allowed = (0..5000).filter(is_allowed).count();
        let refill = 75.0 * start.elapsed().as_secs_f64();
        assert!((burst..=burst + 10 + refill as usize).contains(&allowed), "{allowed}");
    }
}
