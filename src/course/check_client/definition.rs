//! How the cases and stages of a client's course are written down.

use super::scene::Scene;
use crate::course::check::harness::Outcome;
use crate::course::stages::{Case, Level, Stage};

/// A case as its file defines it. `S` is the server that it plays.
pub struct Definition<S> {
    pub name: &'static str,
    pub section: &'static str,
    pub rule: &'static str,
    pub run: fn(&mut Scene<S>) -> Outcome,
}

/// The cases of a course: a list for each stage.
pub type Definitions<S> = &'static [&'static [Definition<S>]];

/// Makes the list of one stage's cases. The doc comment of each is the rule that a failure shows.
macro_rules! cases {
    ($list:ident for $server:ty:
     $($(#[doc = $rule:literal])+ $section:literal $name:ident($scene:ident) $body:block)+) => {
        pub const $list: &[Definition<$server>] = &[$(Definition {
            name: stringify!($name),
            section: $section,
            rule: concat!($($rule),+).trim_ascii(),
            run: |$scene| $body,
        }),+];
    };
}

/// Makes a numbered stage, whose lesson is in the folder `lessons` beside the calling file.
macro_rules! stage {
    ($number:literal, $name:literal, $codes:literal, $teaches:literal) => {
        Stage {
            name: $name,
            kind: crate::course::stages::StageKind::Numbered($number),
            codes: $codes,
            teaches: $teaches,
            lesson: include_str!(concat!("lessons/", $name, ".txt")),
        }
    };
}

/// Gives each case its stage. The last stage is about votes, so it needs `--bot`.
pub fn all<S>(stages: &'static [Stage], definitions: Definitions<S>) -> Vec<Case> {
    let mut cases = Vec::new();
    for (stage, definitions) in stages.iter().zip(definitions) {
        let flag = (stages.last() == Some(stage)).then_some("--bot");
        cases.extend(definitions.iter().map(|&Definition { name, section, rule, .. }| Case {
            name,
            section,
            level: Level::Required,
            rule,
            stage,
            flag,
            is_slow: false,
        }));
    }
    cases
}

pub fn find<S>(definitions: Definitions<S>, name: &str) -> &'static Definition<S> {
    let mut all = definitions.iter().copied().flatten();
    all.find(|definition| definition.name == name).expect("a plan holds only its course's cases")
}
