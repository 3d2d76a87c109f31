//! Everything that protects the server and its clients from a client that misbehaves.
//! You can understand the rest of the server without reading this folder.

mod bucket;
mod connection_limit;
mod lingering;
mod log_budget;
mod rate_limit;
pub mod threads;

use super::protocol::Message;
pub use connection_limit::ConnectionLimit;
use connection_limit::Permit;
pub use lingering::Lingering;
pub use log_budget::LogBudget;
use rate_limit::RateLimit;

/// The limits of one connection.
pub struct Guard {
    rate_limit: RateLimit,
    _permit: Permit,
}

impl Guard {
    pub fn new(permit: Permit, messages_per_second: u32) -> Guard {
        Guard { rate_limit: RateLimit::new(messages_per_second), _permit: permit }
    }

    /// Turns a message that is over a limit into a refusal.
    pub fn check(&mut self, message: &mut Message) {
        self.rate_limit.check(message);
    }
}
