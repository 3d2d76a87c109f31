//! Everything that judges other people's programs.

pub mod check;
