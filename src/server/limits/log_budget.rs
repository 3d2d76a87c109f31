//! The limit on how many lines clients can put into the log.

use std::time::Instant;

use log::Level;

use super::bucket::TokenBucket;
use crate::server::after_unlock::AfterUnlock;
use crate::server::trace::LogLine;

/// One bucket for news and one for warnings, each with a count of the lines that it left out.
pub struct LogBudget {
    news: (TokenBucket, u64),
    warnings: (TokenBucket, u64),
}

impl Default for LogBudget {
    fn default() -> LogBudget {
        LogBudget {
            news: (TokenBucket::new(5.0, 500.0), 0),
            warnings: (TokenBucket::new(1.0, 10.0), 0),
        }
    }
}

impl LogBudget {
    pub fn add(&mut self, level: Level, mut text: String, unsent: &mut AfterUnlock) {
        let (bucket, left_out) =
            if level == Level::Info { &mut self.news } else { &mut self.warnings };
        if !bucket.take(1.0, Instant::now()) {
            *left_out += 1;
            return;
        }
        if *left_out > 0 {
            text += &format!(" (and {} earlier lines, left out)", std::mem::take(left_out));
        }
        unsent.log_lines.push(LogLine { target: module_path!(), level, text });
    }
}
