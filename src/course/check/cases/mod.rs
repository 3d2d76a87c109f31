//! The cases, a file for each topic. `docs/checker.md` says how to add one.
//!
//! They spell out the wire's bytes and share no constant with our server, so that a slip there
//! cannot hide here.

use super::harness::{Outcome, Scene};

pub struct Case {
    pub name: &'static str,
    /// Its section of PROTOCOL.txt.
    pub section: &'static str,
    pub level: Level,
    pub rule: &'static str,
    pub run: fn(&Scene) -> Outcome,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Level {
    Required,
    Recommended,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// Runs alone, which is the least that can be asked of a server.
    Quick,
    /// Mostly waits for the server's clock, so all of these run side by side at the end.
    Slow,
    /// Slow, and only with `--full-game`.
    FullGame,
}

/// Makes a file's `CASES`. The doc comment of each is the rule that a failure shows.
macro_rules! cases {
    ($(
        $(#[doc = $rule:literal])+
        $level:ident $section:literal $name:ident($scene:ident) $body:block
    )+) => {
        pub const CASES: &[super::Case] = &[$(super::Case {
            name: stringify!($name),
            section: $section,
            level: super::Level::$level,
            rule: concat!($($rule),+).trim_ascii(),
            run: |$scene| {
                $body;
                Ok(())
            },
        }),+];
    };
}

mod audiences;
mod bad_input;
mod chat;
mod extensions;
mod framing;
mod full_game;
mod game;
mod leaving;
mod limits;
mod lists;
mod lobbies;
mod login;
mod names;
mod pings;

/// Each topic relies only on those before it, so the first failure is the one to mend. What may
/// bring a server down comes late.
const TOPICS: [(&[Case], Pace); 14] = [
    (login::CASES, Pace::Quick),
    (chat::CASES, Pace::Quick),
    (framing::CASES, Pace::Quick),
    (audiences::CASES, Pace::Quick),
    (names::CASES, Pace::Quick),
    (lobbies::CASES, Pace::Quick),
    (lists::CASES, Pace::Quick),
    (game::CASES, Pace::Quick),
    (leaving::CASES, Pace::Quick),
    (bad_input::CASES, Pace::Quick),
    (extensions::CASES, Pace::Quick),
    (limits::CASES, Pace::Quick),
    (pings::CASES, Pace::Slow),
    (full_game::CASES, Pace::FullGame),
];

pub fn all() -> impl Iterator<Item = (&'static Case, Pace)> {
    TOPICS.into_iter().flat_map(|(cases, pace)| cases.iter().map(move |case| (case, pace)))
}
