//! Token buckets: for each client's messages, and for the log.

use std::time::Instant;

use log::Level;
use parking_lot::Mutex;

/// A message counts once for each this many bytes begun.
const BYTES_PER_TOKEN: usize = 256;
const BURST_SECONDS: f64 = 5.0;

pub struct RateLimit {
    per_second: f64,
    burst: f64,
    tokens: f64,
    filled_at: Instant,
    is_refusing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Allowed,
    /// The first of a run of refusals.
    Refused,
    RefusedAgain,
}

impl RateLimit {
    /// A rate of 0 allows everything.
    pub fn for_messages(per_second: u32) -> RateLimit {
        RateLimit::new(per_second.into(), BURST_SECONDS * f64::from(per_second))
    }

    fn new(per_second: f64, burst: f64) -> RateLimit {
        RateLimit {
            per_second,
            burst,
            tokens: burst,
            filled_at: Instant::now(),
            is_refusing: false,
        }
    }

    pub fn per_second(&self) -> f64 {
        self.per_second
    }

    pub fn check_message(&mut self, size: usize) -> Verdict {
        // No message costs more than a full bucket, or a low rate would bar it for ever.
        let cost = size.div_ceil(BYTES_PER_TOKEN).max(1) as f64;
        self.spend(cost.min(self.burst), Instant::now())
    }

    fn spend(&mut self, cost: f64, now: Instant) -> Verdict {
        let earned = (now - self.filled_at).as_secs_f64() * self.per_second;
        (self.tokens, self.filled_at) = ((self.tokens + earned).min(self.burst), now);
        let was_refusing = std::mem::replace(&mut self.is_refusing, self.tokens < cost);
        if !self.is_refusing {
            self.tokens -= cost;
            Verdict::Allowed
        } else if was_refusing {
            Verdict::RefusedAgain
        } else {
            Verdict::Refused
        }
    }
}

/// Keeps a client in a loop from flooding the log. It counts the lines that it leaves out.
pub struct LogBudget(Mutex<(RateLimit, u64)>);

impl LogBudget {
    pub fn new(per_second: u32, burst: u32) -> LogBudget {
        LogBudget(Mutex::new((RateLimit::new(per_second.into(), burst.into()), 0)))
    }

    pub fn log(&self, level: Level, line: &str) {
        let left_out = {
            let (limit, left_out) = &mut *self.0.lock();
            if limit.spend(1.0, Instant::now()) != Verdict::Allowed {
                *left_out += 1;
                return;
            }
            std::mem::take(left_out)
        };
        match left_out {
            0 => log::log!(level, "{line}"),
            _ => log::log!(level, "{line} (and {left_out} earlier lines, left out)"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Verdict::*;
    use super::*;
    use std::time::Duration;

    #[test]
    fn allows_a_burst_then_the_rate() {
        let mut limit = RateLimit::for_messages(2);
        let start = limit.filled_at;
        assert!((0..10).all(|_| limit.spend(1.0, start) == Allowed));
        assert_eq!([limit.spend(1.0, start), limit.spend(1.0, start)], [Refused, RefusedAgain]);

        let later = start + Duration::from_secs(1);
        assert_eq!([(); 3].map(|()| limit.spend(1.0, later)), [Allowed, Allowed, Refused]);

        let much_later = start + Duration::from_secs(1000);
        assert_eq!((0..20).filter(|_| limit.spend(1.0, much_later) == Allowed).count(), 10);
    }

    #[test]
    fn a_message_counts_once_for_each_256_bytes_begun() {
        for (size, allowed) in [(0, 10), (256, 10), (257, 5), (1280, 2), (8192, 1)] {
            let mut limit = RateLimit::new(0.0, 10.0);
            assert_eq!((0..20).filter(|_| limit.check_message(size) == Allowed).count(), allowed);
        }
    }

    #[test]
    fn zero_is_off() {
        let mut limit = RateLimit::for_messages(0);
        assert!((0..10_000).all(|_| limit.check_message(8192) == Allowed));
    }
}
