//! Everything that judges other people's programs.

pub mod check;
#[allow(dead_code, unused_imports)]
pub mod program;
