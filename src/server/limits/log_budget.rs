//! The limit on how many lines clients can put into the log.

use std::collections::HashMap;
use std::time::Instant;

use log::Level;

use super::bucket::TokenBucket;
use super::login_loops::without_digits;
use crate::server::after_unlock::AfterUnlock;
use crate::server::trace::LogLine;

/// One budget for news and one for warnings.
pub struct LogBudget {
    news: Budget,
    warnings: Budget,
}

/// Lines a second, and the burst.
type Rate = (f64, f64);

struct Budget {
    level: Level,
    all: TokenBucket,
    /// Each source of lines has a rate of its own, so that one cannot crowd the others out.
    sources: HashMap<String, TokenBucket>,
    rate_of_one: Rate,
    /// A source that is over its own rate must leave this many lines to the others.
    reserve: f64,
    left_out: u64,
}

impl Default for LogBudget {
    fn default() -> LogBudget {
        LogBudget {
            news: Budget::new(Level::Info, (5.0, 500.0), (0.2, 15.0), 250.0),
            // Once a minute for each, so that thirty programs at fault can all be named.
            warnings: Budget::new(Level::Warn, (1.0, 10.0), (1.0 / 60.0, 1.0), 10.0),
        }
    }
}

impl LogBudget {
    /// `about` is the name of the player or the lobby.
    pub fn add_news(&mut self, about: &str, text: String, unsent: &mut AfterUnlock) {
        self.news.add(without_digits(about), text, unsent);
    }

    pub fn add_warning(&mut self, text: String, unsent: &mut AfterUnlock) {
        self.warnings.add(text.clone(), text, unsent);
    }
}

impl Budget {
    fn new(level: Level, rate: Rate, rate_of_one: Rate, reserve: f64) -> Budget {
        let all = TokenBucket::new(rate.0, rate.1);
        Budget { level, all, sources: HashMap::new(), rate_of_one, reserve, left_out: 0 }
    }

    fn add(&mut self, source: String, mut text: String, unsent: &mut AfterUnlock) {
        let now = Instant::now();
        let is_over_its_rate =
            self.sources.get_mut(&source).is_some_and(|own| own.tokens(now) < 1.0);
        if (is_over_its_rate && self.all.tokens(now) <= self.reserve) || !self.all.take(1.0, now) {
            self.left_out += 1;
            return;
        }
        self.sources.retain(|_, own| !own.is_full(now));
        let (rate, burst) = self.rate_of_one;
        self.sources.entry(source).or_insert_with(|| TokenBucket::new(rate, burst)).drain(1.0, now);
        if self.left_out > 0 {
            text +=
                &format!(" (and {} earlier lines, left out)", std::mem::take(&mut self.left_out));
        }
        unsent.log_lines.push(LogLine { target: module_path!(), level: self.level, text });
    }
}

#[test]
fn a_loop_crowds_nobody_out_of_the_log() {
    let (mut budget, mut unsent) = (LogBudget::default(), AfterUnlock::default());
    for round in 0..2000 {
        budget.add_news(&format!("Bot{round}"), "a loop".into(), &mut unsent);
        budget.add_warning("the same warning".into(), &mut unsent);
    }
    budget.add_news("Anna", "news of Anna".into(), &mut unsent);
    budget.add_warning("another warning".into(), &mut unsent);
    let last = Vec::from_iter(unsent.log_lines.iter().rev().take(2).map(|line| &line.text[..12]));
    assert_eq!(last, ["another warn", "news of Anna"]);
    assert!(unsent.log_lines.len() < 500);
}
