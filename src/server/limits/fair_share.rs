//! A limit on the bytes that many senders together cause for one reader. When they are used up,
//! those who send the most are refused first.

use std::time::Instant;

use super::bucket::TokenBucket;

/// The last part of each bucket. The less a sender has sent lately, the deeper it may reach in.
const RESERVE_BYTES: f64 = 100_000.0;
/// A new connection must leave at least this much, so that logging in again gains nothing.
const STARTING_BYTES: f64 = 32_000.0;
const HALF_LIFE_SECONDS: f64 = 5.0;

/// How many bytes one sender has tried to send lately.
pub struct Usage {
    bytes: f64,
    at: Instant,
    connected_at: Instant,
}

impl Usage {
    pub fn new(now: Instant) -> Usage {
        Usage { bytes: 0.0, at: now, connected_at: now }
    }

    /// Counts an attempt, and takes its `cost` from the shared bucket if this sender may.
    pub fn take_from(&mut self, shared: &mut TokenBucket, cost: f64, now: Instant) -> bool {
        let faded = |since: Instant| 0.5_f64.powf((now - since).as_secs_f64() / HALF_LIFE_SECONDS);
        self.bytes = (self.bytes * faded(self.at) + cost).min(RESERVE_BYTES);
        self.at = now;
        let must_leave = self.bytes.max(STARTING_BYTES * faded(self.connected_at));
        // Among equals, a long line stops early enough to leave room for short ones.
        shared.tokens(now) >= must_leave + 3.0 * cost && shared.take(cost, now)
    }
}

#[test]
fn floods_share_the_rate_and_a_light_sender_is_never_refused() {
    let start = Instant::now();
    let mut shared = TokenBucket::new(35_000.0, 380_000.0);
    let (mut player, mut floods) = (Usage::new(start), [(); 20].map(|()| Usage::new(start)));
    let mut passed = 0.0;
    for tick in 0..600 {
        let now = start + std::time::Duration::from_millis(100 * tick);
        let mut new_login = Usage::new(now);
        for _ in 0..100 {
            passed += 1500.0 * f64::from(u8::from(new_login.take_from(&mut shared, 1500.0, now)));
        }
        for flood in &mut floods {
            passed += 1500.0 * f64::from(u8::from(flood.take_from(&mut shared, 1500.0, now)));
        }
        assert!(tick % 5 != 0 || player.take_from(&mut shared, 300.0, now), "refused at {tick}");
    }
    assert!((1_500_000.0..380_000.0 + 60.0 * 35_000.0).contains(&passed), "{passed}");
}

#[test]
fn a_player_who_has_only_just_arrived_gets_through_a_flood_of_new_logins() {
    let (mut shared, now) = (TokenBucket::new(35_000.0, 380_000.0), Instant::now());
    let mut player = Usage::new(now);
    for _ in 0..10 {
        for mut new_login in [(); 5].map(|()| Usage::new(now)) {
            (0..100).for_each(|_| _ = new_login.take_from(&mut shared, 1500.0, now));
        }
        assert!(player.take_from(&mut shared, 220.0, now));
    }
}
