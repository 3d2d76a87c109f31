//! The console clients.

pub mod address;
