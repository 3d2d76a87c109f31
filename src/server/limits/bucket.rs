//! The token bucket, on which every limit on a rate is built.

use std::time::Instant;

/// A client may send as much at once as `--rate-limit` allows in this many seconds.
pub const BURST_SECONDS: f64 = 5.0;

/// Holds up to `capacity` tokens, and gains `per_second` of them each second. Each action costs
/// tokens. So a full bucket allows a burst, and after that the steady rate.
pub struct TokenBucket {
    per_second: f64,
    capacity: f64,
    tokens: f64,
    filled_at: Instant,
}

impl TokenBucket {
    /// A full bucket.
    pub fn new(per_second: f64, capacity: f64) -> TokenBucket {
        TokenBucket { per_second, capacity, tokens: capacity, filled_at: Instant::now() }
    }

    pub fn tokens(&mut self, now: Instant) -> f64 {
        let gained = (now - self.filled_at).as_secs_f64() * self.per_second;
        (self.tokens, self.filled_at) = ((self.tokens + gained).min(self.capacity), now);
        self.tokens
    }

    pub fn is_full(&mut self, now: Instant) -> bool {
        self.tokens(now) >= self.capacity
    }

    /// Takes `cost` tokens, or all that are left.
    pub fn drain(&mut self, cost: f64, now: Instant) {
        self.tokens = (self.tokens(now) - cost).max(0.0);
    }

    /// Takes `cost` tokens if the bucket has them. Nothing costs more than a full bucket, or it
    /// could never be done. So a bucket with a capacity of 0 allows everything.
    pub fn take(&mut self, cost: f64, now: Instant) -> bool {
        let cost = cost.min(self.capacity);
        let has_enough = self.tokens(now) >= cost;
        if has_enough {
            self.tokens -= cost;
        }
        has_enough
    }
}

#[test]
fn allows_a_burst_and_then_the_rate() {
    let mut bucket = TokenBucket::new(2.0, 10.0);
    let start = Instant::now();
    let mut allowed_after = |seconds| {
        let now = start + std::time::Duration::from_secs(seconds);
        (0..20).filter(|_| bucket.take(1.0, now)).count()
    };
    assert_eq!([0, 1, 1000].map(&mut allowed_after), [10, 2, 10]);
}
