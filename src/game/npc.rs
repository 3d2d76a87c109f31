//! How NPCs (non-player characters: passengers that the server plays) decide. They are given their
//! own seat's [`View`] and nothing else, so they cannot cheat. To try a strategy of your own,
//! change [`choose`] and run `night-train simulate`.

use std::cmp::Reverse;

use rand::{Rng, RngExt};

use super::{Day, Phase, Role, SEATS, Seat, Verdict, View, best, hears};

/// The seat to vote for, or `None` when it is not this seat's turn.
pub fn choose(view: &View, rng: &mut impl Rng) -> Option<Seat> {
    match view.phase {
        Phase::Night => best(&view.choices, |victim| Reverse(witnesses(view, victim)), rng),
        _ => suspect(view, &view.choices, rng),
    }
}

/// Whom a ghost accuses by day: it reasons as if it were human, but never names the original ghost.
pub fn false_suspect(view: &View, rng: &mut impl Rng) -> Option<Seat> {
    let is_excluded =
        |seat| matches!(view.role_of(seat), Some(Role::OriginalGhost | Role::KickedOff));
    let others: Vec<Seat> = (0..SEATS).filter(|&s| s != view.seat && !is_excluded(s)).collect();
    suspect(view, &others, rng)
}

/// A line for the lobby chat. It gets no view, and says nothing of how sure the speaker is: what a
/// ghost has heard often fits no story, and its numbers would show that it is a ghost.
pub fn explain(seat: Seat, heard_noise: bool, suspect: &str, rng: &mut impl Rng) -> String {
    let lines = if heard_noise {
        [
            format!("I heard noise, so a ghost walked past me. That points to {suspect}."),
            format!("I heard noise at my door. I think it all began with {suspect}."),
        ]
    } else if seat == 0 || seat == SEATS - 1 {
        [
            format!("I heard nothing, as nobody passes this end. My guess is {suspect}."),
            format!("I heard nothing here at the end, so I have little to go on. I say {suspect}."),
        ]
    } else {
        [
            format!("I heard nothing, so no ghost passed me. That would fit {suspect}."),
            format!("I heard nothing all night, and {suspect} could have struck unheard."),
        ]
    };
    lines[rng.random_range(0..lines.len())].clone()
}

/// How many humans would hear the ghosts walk to `victim`.
fn witnesses(view: &View, victim: Seat) -> usize {
    let walks = |&seat: &Seat| view.role_of(seat).is_some_and(Role::walks);
    let walkers: Vec<Seat> = (0..SEATS).filter(walks).collect();
    view.choices.iter().filter(|&&human| hears(human, &walkers, victim)).count()
}

/// The likeliest original ghost among `seats`.
fn suspect(view: &View, seats: &[Seat], rng: &mut impl Rng) -> Option<Seat> {
    if seats.is_empty() {
        return None;
    }
    let stories = stories_by_original_ghost(view);
    let is_fresh = |seat| view.days.iter().all(|day| day.accused != Some(seat));
    best(seats, |seat| (stories[seat], is_fresh(seat)), rng)
}

/// A story is the original ghost, followed by the victim of each night. For each seat, this
/// counts the stories that start with it and agree with all that a human in our seat would know.
fn stories_by_original_ghost(view: &View) -> [u32; SEATS] {
    std::array::from_fn(|seat| if seat == view.seat { 0 } else { endings(view, &[seat]) })
}

/// In how many ways `story` can go on until today.
fn endings(view: &View, story: &[Seat]) -> u32 {
    let night = story.len() - 1;
    let Some(&heard_noise) = view.noise.get(night) else { return 1 };
    let kicked_off = |seat| Day { accused: Some(seat), verdict: Verdict::Ghost };
    let mut walkers = story.to_vec();
    walkers.retain(|&ghost| !view.days[..night].contains(&kicked_off(ghost)));

    (0..SEATS)
        .filter(|victim| *victim != view.seat && !story.contains(victim))
        .filter(|&victim| hears(view.seat, &walkers, victim) == heard_noise)
        .map(|victim| [story, &[victim]].concat())
        .filter(|longer| view.days.get(night).is_none_or(|day| agrees(day, longer)))
        .map(|longer| endings(view, &longer))
        .sum()
}

fn agrees(day: &Day, story: &[Seat]) -> bool {
    match (day.accused, day.verdict) {
        (Some(seat), Verdict::Human) => !story.contains(&seat),
        (Some(seat), Verdict::Ghost) => story[1..].contains(&seat),
        _ => true,
    }
}
