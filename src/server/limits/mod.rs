//! Everything that protects the server and its clients from a client that misbehaves.
//! You can understand the rest of the server without reading this folder. `docs/limits.md` lists
//! the limits and their reasons.

pub mod bucket;
pub(super) mod capacity;
mod fair_share;
pub(super) mod guard;
pub(super) mod lingering;
pub(super) mod log_budget;
mod login_loops;
mod rate_limit;
pub(super) mod running_time;
pub(super) mod socket_limit;
pub mod teacher_key;
pub mod threads;
mod throttle;
