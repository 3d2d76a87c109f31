//! Games played to their end.

use std::time::Instant;

use crate::course::check::harness::wanted::*;
use crate::course::check::harness::{Line, Outcome, SEATS, Table, VoteRequest, ensure};

cases! {
    /// A vote that is refused does not count. No human learns of another's vote.
    Required "1.17" votes_are_valid_and_secret(s) {
        let (table, _) = s.game()?;
        let (ghost, [a, b, c, d, e]) = (table.ghost, table.humans);
        let vote_wrongly = || {
            table.seats[e].send(format!("CVOTE${ghost}${b}"));
            table.vote(&[ghost], ghost)
        };
        table.vote(&[c, d], b)?;
        vote_wrongly()?;
        table.vote(&[ghost], a)?;
        vote_wrongly()?;
        let refused = "out of turn, from another's position or for oneself";
        let reason = format!("seat {a} was turned: no vote counts {refused}");
        day_begins(&table, &[b, c, d, e], &reason)?;

        let (voter, other) = (&table.seats[b], &table.seats[c]);
        other.starts_afresh(voter)?;
        table.vote(&[b], a)?;
        let names_the_voter = holding("CONSM", &voter.name);
        // If the day has just run out, a train names everybody.
        let is_news = move |line: &Line| names_the_voter.matches(line) && !line.text.contains("||");
        let news = Wanted::new(format!("news of {}'s vote", voter.label()), is_news);
        other.does_not_receive(news, voter)?;

        // The night may have ended before the last wrong vote. A day waits for its last voter.
        table.vote(&[c, d], a)?;
        [b, c, d].into_iter().try_for_each(|seat| table.vote(&[seat], seat))?;
        table.vote(&[e], b)?;
        let reason = format!(
            "seat {a} is kicked off: three humans voted for it, and their later votes for \
             themselves do not count"
        );
        table.asks("GVOTR", &[ghost], &reason)?;
    }

    /// The humans kick a ghost off, and then win by finding the original one. A seat's latest vote
    /// counts. Afterwards the lobby can play again.
    Required "1.18" humans_win(s) {
        let (table, _) = s.game()?;
        let (ghost, [a, b, c, d, e]) = (table.ghost, table.humans);
        table.vote(&[ghost], a)?;
        day_begins(&table, &[b, c, d, e], "they are the humans who are left")?;

        table.vote(&[b, c, d], ghost)?;
        table.vote(&[b, c, d], a)?;
        table.seats[a].asks_for_name("NAMEC", &s.unique("Zita"))?;
        table.vote(&[e], a)?;
        let reason = format!(
            "seat {a} is kicked off: three humans changed their vote from seat {ghost} to it, \
             and those votes stand although its player has renamed since"
        );
        table.asks("GVOTR", &[ghost], &reason)?;

        table.vote(&[ghost], b)?;
        day_begins(&table, &[c, d, e], "they are the humans who are left")?;
        table.vote(&[c, d, e], ghost)?;
        table.ends("the humans accused the original ghost")?;
        table.seats[a].asks_for_name("NAMEC", &table.seats[a].name)?;
        s.start(&table.players)?;
    }

    /// Each night the ghosts turn a human, who is asked with them from then on. They win when a
    /// day ends with one human left.
    Required "1.18" ghosts_win(s) {
        let (table, _) = s.game()?;
        let (mut ghosts, mut humans) = (vec![table.ghost], table.humans.to_vec());
        while let Some(victim) = humans.pop() {
            table.vote(&ghosts, victim)?;
            ghosts.push(victim);
            day_begins(&table, &humans, "they are the humans who are left")?;
            let [accused, accusers @ ..] = &humans[..] else { break };
            if accusers.is_empty() {
                table.vote(&humans, victim)?;
                break;
            }
            // With two humans left this is a tie, so the accused must name a human too.
            table.vote(accusers, *accused)?;
            table.vote(&[*accused], accusers[0])?;
            table.asks("GVOTR", &ghosts, "they are the ghosts, and the day accused a human")?;
        }
        table.ends("a day has ended with one human left")?;
    }

    /// Each phase has a deadline, so it ends even if nobody votes.
    Required "1.18" phases_end_without_votes(s) {
        let (table, _) = s.game()?;
        for (code, phase) in [("HVOTR", "night"), ("GVOTR", "day")] {
            let expected = format!("somebody receives {code}, when the {phase}'s time is up");
            let (_, line) = table.next_phase(any(code), &expected)?;
            ensure(line.code() == code, expected, line.to_string())?;
        }
    }

    /// One player is enough: NPCs take the other seats, and the game comes to an end.
    Required "1.15" game_with_npcs(s) {
        let [anna] = s.players()?;
        s.lobby([&anna])?;
        anna.send("STGAM");
        let (phase, started) = (s.target.phase_timeout, Instant::now());
        loop {
            // Any line is a sign of life: once kicked off, she is not asked any more.
            let anything = Wanted::new("a vote request, or \"CONSM$Game over:\"", |_| true);
            let line = anna.receives_within(2 * phase, anything)?;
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

    /// What happens in a game is told in our words, to those who may know it.
    Recommended "1.18" game_wording(s) {
        let (table, _) = s.game()?;
        let (ghost, [a, b, c, d, e]) = (table.ghost, table.humans);
        let hears = |seat: usize, text: &str| {
            table.seats[seat].has_received(exactly(format!("CONSM${text}")))
        };
        table.vote(&[ghost], a)?;
        day_begins(&table, &[b, c, d, e], "they are the humans who are left")?;
        hears(a, "You are now a ghost!")?;
        hears(ghost, &format!("{} is now also a ghost!", table.seats[a].name))?;
        hears(ghost, "Please wait, humans are active")?;
        for (seat, player) in table.seats.iter().enumerate() {
            let noise = exactly("CONSM$You heard some noise");
            if ghost.min(a) < seat && seat < ghost.max(a) {
                player.has_received(noise.because("the ghost walked past its seat"))?;
            } else {
                player.does_not_receive(noise.because("no ghost walked past its seat"), player)?;
            }
        }
        table.vote(&[b, c, d, e], a)?;
        table.asks("GVOTR", &[ghost], "the other ghost was kicked off")?;
        hears(b, &format!("{} is a Ghost and got kicked off", table.seats[a].name))?;

        table.vote(&[ghost], b)?;
        day_begins(&table, &[c, d, e], "they are the humans who are left")?;
        table.vote(&[c, d, e], ghost)?;
        let end = table.ends("the humans accused the original ghost")?;
        let words = exactly("CONSM$Game over: humans win!");
        ensure(words.matches(&end), words.description, end.to_string())?;
    }
}

/// The humans, and only they, are asked, with a train that gives no ghost away.
fn day_begins(table: &Table, humans: &[usize], reason: &str) -> Outcome {
    for VoteRequest { line, marks, .. } in table.asks("HVOTR", humans, reason)? {
        let keeps_the_secret = marks.iter().all(|mark| !mark.contains("ghost"));
        ensure(keeps_the_secret, "a human's train marks no ghost", line.to_string())?;
    }
    Ok(())
}
