//! The limit on how many lines clients can put into the log.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use log::Level;

use super::bucket::TokenBucket;
use crate::server::after_unlock::AfterUnlock;
use crate::server::trace::LogLine;

/// A client in a loop causes the same line again and again. Showing it once in this time leaves
/// room for the lines about others.
const TIME_BETWEEN_REPEATS: Duration = Duration::from_secs(10);

/// One bucket for news and one for warnings, each with a count of the lines that it left out.
pub struct LogBudget {
    news: (TokenBucket, u64),
    warnings: (TokenBucket, u64),
    /// The latest warnings, and when each was shown.
    shown: HashMap<String, Instant>,
}

impl Default for LogBudget {
    fn default() -> LogBudget {
        LogBudget {
            news: (TokenBucket::new(5.0, 500.0), 0),
            warnings: (TokenBucket::new(1.0, 10.0), 0),
            shown: HashMap::new(),
        }
    }
}

impl LogBudget {
    pub fn add(&mut self, level: Level, mut text: String, unsent: &mut AfterUnlock) {
        let (bucket, left_out) =
            if level == Level::Info { &mut self.news } else { &mut self.warnings };
        let now = Instant::now();
        self.shown.retain(|_, at| now - *at < TIME_BETWEEN_REPEATS);
        let kind = (level != Level::Info).then(|| text.clone());
        if kind.as_ref().is_some_and(|kind| self.shown.contains_key(kind)) || !bucket.take(1.0, now)
        {
            *left_out += 1;
            return;
        }
        self.shown.extend(kind.map(|kind| (kind, now)));
        if *left_out > 0 {
            text += &format!(" (and {} earlier lines, left out)", std::mem::take(left_out));
        }
        unsent.log_lines.push(LogLine { target: module_path!(), level, text });
    }
}
