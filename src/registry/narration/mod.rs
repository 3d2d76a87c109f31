//! The game in words. Each function is given one seat's view, so none can reveal a secret.

pub mod public;

use crate::game::{Phase, Role, SEATS, Seat};
use crate::message::{Readiness, SeatView};

pub const YOU_ARE_READY: &str = "You are ready.";

pub fn introduction(seat: &SeatView) -> Vec<String> {
    let role = match seat.view.own_role() {
        Role::Human => "You are a human. Find the original ghost before it turns you all.",
        Role::OriginalGhost => "You are the original ghost. Turn the humans, and do not be found.",
        Role::Ghost => "You are a ghost. Turn the humans, and protect the original ghost.",
        Role::KickedOff => "You are a ghost who was kicked off. You can still watch and chat.",
    };
    vec![
        format!("Game {} is under way. You sit in seat {}.", seat.game, seat.view.seat),
        role.into(),
    ]
}

pub fn phase(seat: &SeatView) -> Vec<String> {
    let choices = listed(&seat.view.choices, "or");
    let task = match (seat.view.phase, seat.view.choices.is_empty()) {
        (Phase::Night, true) => "Please wait, ghosts are active".into(),
        (Phase::Night, false) => format!("Vote for a human to turn: seat {choices}."),
        (_, true) => "Please wait, humans are active".into(),
        (_, false) => format!("Vote for the original ghost: seat {choices}."),
    };
    [public::phase(&seat.public()), vec![task]].concat()
}

/// What the phase that has just ended brought.
pub fn outcome(seat: &SeatView) -> Vec<String> {
    let view = &seat.view;
    if view.phase != Phase::Day {
        return public::outcome(&seat.public());
    }
    let mut lines = Vec::new();
    if view.heard_noise_last_night() {
        lines.push("You heard some noise".into());
    } else if view.own_role().is_on_train() {
        lines.push("The night was quiet for you.".into());
    }
    if let Some(&Some(victim)) = view.victims().last() {
        if victim == view.seat {
            lines.push("You are now a ghost!".into());
            lines.extend(fellow_ghosts(seat));
        } else {
            lines.push(format!("{} is now also a ghost!", seat.names[victim]));
        }
    }
    lines
}

fn fellow_ghosts(seat: &SeatView) -> Option<String> {
    let with_role = |role| (0..SEATS).filter(move |&n| seat.view.role_of(n) == Some(role));
    let original = with_role(Role::OriginalGhost).next()?;
    let turned: Vec<&str> = with_role(Role::Ghost).map(|n| seat.names[n].as_str()).collect();
    let (original, helpers) = (&seat.names[original], listed(&turned, "and"));
    if turned.is_empty() {
        return (seat.view.own_role() == Role::KickedOff)
            .then(|| format!("The original ghost is {original}."));
    }
    Some(format!("The original ghost is {original}, helped by {helpers}."))
}

/// All that a player who was away needs to go on.
pub fn recap(seat: &SeatView) -> Vec<String> {
    let view = &seat.view;
    if view.phase == Phase::Over {
        return public::recap(&seat.public());
    }
    let mut lines = introduction(seat);
    lines.extend(fellow_ghosts(seat));
    for (night, &heard_noise) in view.noise.iter().enumerate() {
        let heard = if heard_noise { "noise" } else { "nothing" };
        lines.push(format!("In night {}, you heard {heard}.", night + 1));
        lines.extend(view.days.get(night).map(|day| public::verdict(&seat.public(), day)));
    }
    lines.extend(phase(seat));
    lines.extend(view.vote.map(|target| your_vote(seat, target)));
    lines.extend((seat.readiness == Readiness::Ready).then(|| YOU_ARE_READY.into()));
    lines
}

pub fn your_vote(seat: &SeatView, target: Seat) -> String {
    format!("Your vote is for {} in seat {target}.", seat.names[target])
}

pub fn not_your_turn(seat: &SeatView) -> String {
    let why = match seat.view.own_role() {
        Role::KickedOff => "You were kicked off, and can only watch and chat.",
        Role::Human => "Humans vote by day.",
        Role::Ghost | Role::OriginalGhost => "Ghosts vote by night.",
    };
    format!("It is not your turn. {why}")
}

pub fn not_a_choice(seat: &SeatView, target: Seat) -> String {
    format!("Seat {target} cannot be chosen. Vote for {}.", listed(&seat.view.choices, "or"))
}

/// "1, 2 or 4"
fn listed(items: &[impl ToString], conjunction: &str) -> String {
    let items: Vec<String> = items.iter().map(ToString::to_string).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => {
            format!("{} {conjunction} {last}", rest.join(", "))
        }
        _ => items.concat(),
    }
}
