//! Notices programs that log in and leave again and again.
//!
//! A whole class may share one address, so logins are not counted. Only short visits are.

use std::collections::HashMap;
use std::net::IpAddr;
use std::time::{Duration, Instant};

use super::bucket::TokenBucket;

pub const SHORT_VISIT: Duration = Duration::from_secs(5);
/// Beyond this, the buckets that have filled up again are forgotten.
const MAX_BUCKETS: usize = 4096;

/// What happens to a login that may be part of a loop. It is never refused, because it may also be
/// an honest neighbour's. That one waits once, and a loop waits each time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delay {
    pub time: Duration,
    /// Whether its name makes it likely that this very client is the loop.
    pub is_by_name: bool,
}

/// A way to tell that visits come from the same program, and how many of them are too many.
struct Rule {
    same: fn(&str) -> String,
    per_second: f64,
    burst: f64,
    delay: Delay,
}

/// Each applies within one address.
const RULES: [Rule; 2] = [
    Rule {
        same: without_digits,
        per_second: 0.5,
        burst: 60.0,
        delay: Delay { time: Duration::from_secs(1), is_by_name: true },
    },
    // Any name. One run of the checker makes some hundred visits, under as many names.
    Rule {
        same: |_| String::new(),
        per_second: 8.0,
        burst: 1500.0,
        delay: Delay { time: Duration::from_millis(250), is_by_name: false },
    },
];

/// A loop often counts: "Bot17", "Bot18".
pub fn without_digits(name: &str) -> String {
    name.replace(|c: char| c.is_ascii_digit(), "")
}

/// One bucket for each rule, address and name.
#[derive(Default)]
pub struct LoginLoops(HashMap<(usize, IpAddr, String), TokenBucket>);

impl LoginLoops {
    pub fn note_short_visit(&mut self, ip: IpAddr, name: &str, now: Instant) {
        if self.0.len() >= MAX_BUCKETS {
            self.0.retain(|_, bucket| !bucket.is_full(now));
        }
        for (index, rule) in RULES.iter().enumerate() {
            let bucket = self.0.entry((index, ip, (rule.same)(name)));
            bucket.or_insert_with(|| TokenBucket::new(rule.per_second, rule.burst)).drain(1.0, now);
        }
    }

    pub fn delay(&mut self, ip: IpAddr, name: &str, now: Instant) -> Option<Delay> {
        RULES.iter().enumerate().find_map(|(index, rule)| {
            let bucket = self.0.get_mut(&(index, ip, (rule.same)(name)))?;
            (bucket.tokens(now) < 1.0).then_some(rule.delay)
        })
    }
}

#[test]
fn a_loop_is_told_from_its_neighbours_by_its_name_and_else_by_its_address() {
    let (here, there) = ([10, 0, 0, 1].into(), [10, 0, 0, 2].into());
    let (mut loops, now) = (LoginLoops::default(), Instant::now());
    let delay =
        |millis| Some(Delay { time: Duration::from_millis(millis), is_by_name: millis == 1000 });
    (0..100).for_each(|_| loops.note_short_visit(here, "Bot1", now));
    assert_eq!(loops.delay(here, "Bot2", now), delay(1000));
    assert_eq!(loops.delay(here, "Anna", now), None);

    ('\u{4E00}'..'\u{5E00}').for_each(|c| loops.note_short_visit(here, &c.to_string(), now));
    assert_eq!(loops.delay(here, "Anna", now), delay(250));
    assert_eq!(loops.delay(there, "Bot1", now), None);
    assert_eq!(loops.delay(here, "Bot1", now + SHORT_VISIT), None);
}
