//! The cases, a file for each topic. `docs/checker.md` says how to add one.
//!
//! A case sends only the codes of its stage and earlier ones. The cases spell out the wire's bytes
//! and share no constant with our server, so that a mistake there cannot hide here.

use super::harness::{Outcome, Scene};
use super::stages::STAGES;
use crate::course::stages::{Case, Level};

/// A case as its file defines it.
struct Definition {
    name: &'static str,
    section: &'static str,
    rule: &'static str,
    run: fn(&Scene) -> Outcome,
}

/// Makes a file's `CASES`. The doc comment of each is the rule that a failure shows.
macro_rules! cases {
    ($($(#[doc = $rule:literal])+ $section:literal $name:ident($scene:ident) $body:block)+) => {
        pub(super) const CASES: &[super::Definition] = &[$(super::Definition {
            name: stringify!($name),
            section: $section,
            rule: concat!($($rule),+).trim_ascii(),
            run: |$scene| {
                $body;
                Ok(())
            },
        }),+];
    };
}

/// What every file of cases is written with.
mod prelude {
    pub(super) use crate::course::check::causes;
    pub use crate::course::check::harness::wanted::*;
    pub use crate::course::check::harness::*;
}

mod audiences;
mod backpressure;
mod chat;
mod game;
mod game_wording;
mod heartbeat;
pub mod hints;
mod leaving;
mod limits;
mod lists;
mod lobbies;
mod login;
mod name_wording;
mod names;
mod night;
mod ping;
mod records;
mod resume;
mod secrets;
mod stream;
mod whispers;
mod wording;

/// How long the cases of a file take.
#[derive(Clone, Copy, PartialEq)]
enum Pace {
    /// Each runs alone, which is the least that can be asked of a server.
    Quick,
    /// They play whole games and mostly wait, so they run side by side.
    FullGame,
}

/// Each file with its stage. A case relies only on those before it, so the first failure is the
/// one to fix.
const FILES: [(&str, &[Definition], Pace); 21] = [
    ("ping", ping::CASES, Pace::Quick),
    ("stream", stream::CASES, Pace::Quick),
    ("login", login::CASES, Pace::Quick),
    ("chat", chat::CASES, Pace::Quick),
    ("names", names::CASES, Pace::Quick),
    ("names", whispers::CASES, Pace::Quick),
    ("leaving", leaving::CASES, Pace::Quick),
    ("lobbies", lobbies::CASES, Pace::Quick),
    ("lobbies", audiences::CASES, Pace::Quick),
    ("lobbies", lists::CASES, Pace::Quick),
    ("heartbeat", heartbeat::CASES, Pace::Quick),
    ("night", night::CASES, Pace::Quick),
    ("night", secrets::CASES, Pace::Quick),
    ("game", game::CASES, Pace::FullGame),
    ("wording", game_wording::CASES, Pace::FullGame),
    ("wording", wording::CASES, Pace::Quick),
    ("wording", name_wording::CASES, Pace::Quick),
    ("limits", limits::CASES, Pace::Quick),
    ("resume", resume::CASES, Pace::Quick),
    ("records", records::CASES, Pace::Quick),
    ("backpressure", backpressure::CASES, Pace::Quick),
];

pub fn all() -> Vec<Case> {
    let mut cases = Vec::new();
    for stage in &STAGES {
        let level = if stage.number().is_some() { Level::Required } else { Level::Recommended };
        for (_, definitions, pace) in FILES.into_iter().filter(|file| file.0 == stage.name) {
            let is_slow = pace == Pace::FullGame;
            let flag = is_slow.then_some("--full-game");
            cases.extend(definitions.iter().map(|&Definition { name, section, rule, .. }| Case {
                name,
                section,
                level,
                rule,
                stage,
                flag,
                is_slow,
            }));
        }
    }
    cases
}

pub fn run(name: &str, scene: &Scene) -> Outcome {
    let mut definitions = FILES.into_iter().flat_map(|(_, definitions, _)| definitions);
    (definitions.find(|case| case.name == name).expect("a plan holds only our cases").run)(scene)
}
