//! The web protocol: a JSON envelope in each WebSocket text frame.
//! Part 2 of PROTOCOL.txt describes it.

pub mod command;
mod decode;
mod encode;
#[cfg(test)]
mod tests;

pub use decode::decode;
pub use encode::{close_frame, encode};
