//! Stage 10: games played to their end.

use std::thread;
use std::time::{Duration, Instant};

use super::prelude::*;

cases! {
    /// The seat with the most votes is chosen, whoever voted first or last.
    "1.18" most_votes_win(s) {
        let (game, _) = s.game()?;
        let (ghost, [a, b, c, d, e]) = (game.ghost, game.humans);
        game.vote(&[ghost], a)?;
        day_begins(&game, &[b, c, d, e], "they are the humans who are left")?;
        for (voter, accused) in [(b, c), (c, a), (d, a), (e, d)] {
            game.vote(&[voter], accused)?;
        }
        let reason = format!("seat {a}, a ghost, had the most votes and is kicked off");
        game.asks("GVOTR", &[ghost], &reason).or_diagnose(|| {
            // If that seat is kicked off on the next day, when all agree, the count is at fault.
            game.vote(&[ghost, a], b).ok()?;
            day_begins(&game, &[c, d, e], "").ok()?;
            game.vote(&[c, d, e], a).ok()?;
            game.asks("GVOTR", &[ghost, b], "").ok().map(|_| causes::LAST_VOTE_WINS)
        })?;
    }

    /// A vote that is refused does not count. No human learns of another's vote.
    "1.17" votes_are_valid_and_secret(s) {
        let (game, _) = s.game()?;
        let (ghost, [a, b, c, d, e]) = (game.ghost, game.humans);
        let vote_wrongly = || {
            game.seats[e].send(format!("CVOTE${ghost}${b}"));
            game.vote(&[ghost], ghost)
        };
        game.vote(&[c, d], b)?;
        vote_wrongly()?;
        // If one of those has counted, a server may end the night, but not always at once.
        thread::sleep(Duration::from_millis(200));
        game.vote(&[ghost], a)?;
        vote_wrongly()?;
        let refused = "out of turn, from another's position or for oneself";
        let reason = format!("seat {a} was turned: no vote counts {refused}");
        day_begins(&game, &[b, c, d, e], &reason)?;

        let (voter, other) = (&game.seats[b], &game.seats[c]);
        other.starts_afresh(voter)?;
        game.vote(&[b], a)?;
        let names_the_voter = holding("CONSM", &voter.name);
        // If the day has just run out, a train names everybody.
        let is_news = move |line: &Line| names_the_voter.matches(line) && !line.text.contains("||");
        let news = Wanted::new(format!("news of {}'s vote", voter.label()), is_news);
        other.does_not_receive(news, voter)?;

        // The night may have ended before the last wrong vote. A day waits for its last voter.
        game.vote(&[e], b)?;
        game.vote(&[c], a)?;
        [b, c].into_iter().try_for_each(|seat| game.vote(&[seat], seat))?;
        game.vote(&[d], a)?;
        let reason = format!(
            "seat {a} is kicked off: three humans voted for it, and the later votes of two \
             of them for themselves do not count"
        );
        game.asks("GVOTR", &[ghost], &reason)?;
    }

    /// The humans kick a ghost off, and then win by finding the original one. A seat's latest vote
    /// counts. Afterwards the lobby can play again.
    "1.18" humans_win(s) {
        let (game, _) = s.game()?;
        let (ghost, [a, b, c, d, e]) = (game.ghost, game.humans);
        game.vote(&[ghost], a)?;
        day_begins(&game, &[b, c, d, e], "they are the humans who are left")?;

        game.vote(&[b, c, d], ghost)?;
        game.vote(&[b, c, d], a)?;
        game.seats[a].asks_for_name("NAMEC", &s.unique("Zita"))?;
        game.vote(&[e], a)?;
        let reason = format!(
            "seat {a} is kicked off: three humans changed their vote from seat {ghost} to it, \
             and those votes stand although its player has renamed since"
        );
        game.asks("GVOTR", &[ghost], &reason)?;

        game.vote(&[ghost], b)?;
        day_begins(&game, &[c, d, e], "they are the humans who are left")?;
        game.vote(&[c, d, e], ghost)?;
        game.ends("the humans accused the original ghost")?;
        game.seats[a].asks_for_name("NAMEC", &game.seats[a].name)?;
        s.start(&game.players)?;
    }

    /// Each night the ghosts turn a human, who is asked with them from then on. They win when a
    /// day ends with one human left.
    "1.18" ghosts_win(s) {
        let (game, _) = s.game()?;
        let (mut ghosts, mut humans) = (vec![game.ghost], game.humans.to_vec());
        while let Some(victim) = humans.pop() {
            game.vote(&ghosts, victim)?;
            ghosts.push(victim);
            day_begins(&game, &humans, "they are the humans who are left")?;
            let [accused, accusers @ ..] = &humans[..] else { break };
            if accusers.is_empty() {
                game.vote(&humans, victim)?;
                break;
            }
            // With two humans left this is a tie, so the accused must name a human too.
            game.vote(accusers, *accused)?;
            game.vote(&[*accused], accusers[0])?;
            game.asks("GVOTR", &ghosts, "they are the ghosts, and the day accused a human")?;
        }
        game.ends("a day has ended with one human left")?;
    }

    /// Each phase has a deadline, so it ends even if nobody votes.
    "1.18" phases_end_without_votes(s) {
        let (game, _) = s.game()?;
        for (code, phase) in [("HVOTR", "night"), ("GVOTR", "day")] {
            let expected = format!("somebody receives {code}, when the {phase}'s time is up");
            let (_, line) = game.next_phase(any(code), &expected)?;
            ensure(line.code() == code, expected, line.to_string())?;
        }
    }

    /// One player is enough: NPCs take the other seats, and the game comes to an end.
    "1.15" game_with_npcs(s) {
        let [anna] = s.players()?;
        s.lobby([&anna])?;
        anna.send("STGAM");
        let (phase, started) = (s.target.timeouts.phase, Instant::now());
        loop {
            // Any line is a sign of life: once kicked off, she is not asked any more.
            let anything = Wanted::new("a vote request, or \"CONSM$Game over:\"", |_| true);
            let line = s.insist_on_game_over(&anna, anna.receives_within(2 * phase, anything)?)?;
            if game_over().matches(&line) {
                break;
            }
            let is_in_time = started.elapsed() < 8 * phase;
            ensure(is_in_time, "the end, after day 4 at the latest", line.to_string())?;
            if !vote_request().matches(&line) {
                continue;
            }
            let VoteRequest { position, marks, .. } = VoteRequest::parse(&anna, line)?;
            // A ghost need not be shown who the others are, so she tries every seat that may do.
            for seat in (0..SEATS).filter(|&seat| seat != position && marks[seat].is_empty()) {
                anna.send(format!("CVOTE${position}${seat}"));
            }
        }
    }
}

/// The humans, and only they, are asked, with a train that gives no ghost away.
pub fn day_begins(game: &SeatedGame, humans: &[usize], reason: &str) -> Outcome {
    for VoteRequest { line, marks, .. } in game.asks("HVOTR", humans, reason)? {
        let keeps_the_secret = marks.iter().all(|mark| !mark.contains("ghost"));
        ensure(keeps_the_secret, "a human's train marks no ghost", line.to_string())?;
    }
    Ok(())
}
