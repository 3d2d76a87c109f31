//! Parsers for the options that take a time.

use std::time::Duration;

/// Long enough for any lesson, and short enough to be added to any point in time.
const MAX_SECONDS: f64 = 1_000_000.0;

pub fn seconds(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds @ 0.0..=MAX_SECONDS) => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("expected seconds from 0 to {MAX_SECONDS}, such as 30 or 0.5")),
    }
}

pub fn positive_seconds(text: &str) -> Result<Duration, String> {
    let duration = seconds(text)?;
    if duration.is_zero() { Err("expected more than 0 seconds".into()) } else { Ok(duration) }
}
