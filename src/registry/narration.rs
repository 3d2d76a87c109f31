//! The game in words. Each function is given one seat's view, so none can reveal a secret.

use crate::game::{Day, Knowledge, Phase, Role, SEATS, Seat, Verdict, Winner};
use crate::message::SeatView;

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
    let view = &seat.view;
    let (name, task, wait) = match view.phase {
        Phase::Night => ("Night", "Vote for a human to turn", "Please wait, ghosts are active"),
        _ => ("Day", "Vote for the original ghost", "Please wait, humans are active"),
    };
    vec![
        format!("{name} {}: up to {} s left.", view.turn.div_ceil(2), seat.seconds_left()),
        if view.choices.is_empty() {
            wait.into()
        } else {
            format!("{task}: seat {}.", listed(&view.choices, "or"))
        },
    ]
}

/// What the phase that has just ended brought.
pub fn outcome(seat: &SeatView) -> Vec<String> {
    let view = &seat.view;
    if view.phase != Phase::Day {
        return view.days.last().map(|day| verdict(seat, day)).into_iter().collect();
    }
    let mut lines = Vec::new();
    if view.heard_noise_last_night() {
        lines.push("You heard some noise".into());
    } else if view.own_role().is_on_train() {
        lines.push("The night was quiet for you.".into());
    }
    if let Knowledge::Ghost { last_victim: Some(victim), .. } = view.knowledge {
        if victim == view.seat {
            lines.push("You are now a ghost!".into());
            lines.extend(fellow_ghosts(seat));
        } else {
            lines.push(format!("{} is now also a ghost!", seat.names[victim]));
        }
    }
    lines
}

fn verdict(seat: &SeatView, day: &Day) -> String {
    let Some(accused) = day.accused else { return "Nobody was accused.".into() };
    let name = &seat.names[accused];
    match day.verdict {
        Verdict::Ghost => format!("{name} is a Ghost and got kicked off"),
        Verdict::OriginalGhost => format!("The humans accused {name}: the original ghost!"),
        _ => format!("Humans voted for: {accused} but they're a human!"),
    }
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

/// Every night of a game that is over.
pub fn reveal(seat: &SeatView) -> Vec<String> {
    let Knowledge::Everything { nights, roles, .. } = &seat.view.knowledge else {
        return Vec::new();
    };
    let original = roles.iter().position(|&role| role == Role::OriginalGhost);
    let original = original.map(|n| format!("The original ghost was {}.", seat.names[n]));
    let nights = (1..).zip(nights).map(|(number, night)| {
        let heard: Vec<&str> = night.heard.iter().map(|&n| seat.names[n].as_str()).collect();
        let heard = if heard.is_empty() { "nobody".into() } else { listed(&heard, "and") };
        format!("In night {number}, {} was turned; {heard} heard noise.", seat.names[night.victim])
    });
    original.into_iter().chain(nights).collect()
}

pub fn game_over(seat: &SeatView) -> Vec<String> {
    match seat.view.winner() {
        Some(Winner::Humans) => vec!["Game over: humans win!".into()],
        Some(Winner::Ghosts) => vec!["Game over: ghosts win!".into()],
        None => Vec::new(),
    }
}

/// All that a player who was away needs to go on.
pub fn recap(seat: &SeatView) -> Vec<String> {
    let view = &seat.view;
    if view.phase == Phase::Over {
        return [reveal(seat), game_over(seat)].concat();
    }
    let mut lines = introduction(seat);
    lines.extend(fellow_ghosts(seat));
    for (night, &heard_noise) in view.noise.iter().enumerate() {
        let heard = if heard_noise { "noise" } else { "nothing" };
        lines.push(format!("In night {}, you heard {heard}.", night + 1));
        lines.extend(view.days.get(night).map(|day| verdict(seat, day)));
    }
    lines.extend(phase(seat));
    lines.extend(view.vote.map(|target| your_vote(seat, target)));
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
