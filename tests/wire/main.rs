//! The three protocols, spoken over real sockets to the real server.

#[path = "../support/mod.rs"]
mod support;

mod together;
