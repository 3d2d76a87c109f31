//! The rules, as players on every protocol meet them.

use std::thread;

use crate::player::{Player, Protocol, on_every_protocol, party};
use crate::support::{self, Text};
use crate::table::{EVERYONE, MIXED, Table, who_heard};

#[test]
fn the_humans_win_by_accusing_the_original_ghost() {
    on_every_protocol(|protocol| {
        let mut table = Table::of(protocol);
        let (ghost, [victim, humans @ ..]) = (table.ghost, table.humans);

        let dawn = table.decide(&[ghost], victim);
        assert_eq!(who_heard(&dawn, "You are now a ghost!"), [victim]);
        let news = format!("{} is now also a ghost!", table.name(victim));
        assert_eq!(who_heard(&dawn, &news), [ghost]);
        assert_eq!(who_heard(&dawn, "You heard some noise"), Vec::from_iter(victim + 1..ghost));

        let dusk = table.decide(&humans, ghost);
        assert_eq!(who_heard(&dusk, "Game over: humans win!"), EVERYONE);
        let reveal = format!("The original ghost was {}.", table.name(ghost));
        assert_eq!(who_heard(&dusk, &reveal), EVERYONE);
    });
}

#[test]
fn the_ghosts_win_on_the_fourth_day() {
    let mut table = Table::new(MIXED, &[]);
    let (mut ghosts, humans) = (vec![table.ghost], table.humans);
    for night in 0..3 {
        table.decide(&ghosts, humans[night]);
        ghosts.push(humans[night]);
        // The last two humans can only tie, so they agree on a ghost instead.
        if let left @ [accused, _, _, ..] = &humans[night + 1..] {
            let verdict = format!("Humans voted for: {accused} but they're a human!");
            assert_eq!(who_heard(&table.accuse_a_human(left), &verdict), EVERYONE);
        } else {
            table.decide(&humans[3..], ghosts.pop().unwrap());
        }
    }
    table.decide(&ghosts, humans[3]);
    let dusk = table.decide(&[humans[4]], humans[3]);
    assert_eq!(who_heard(&dusk, "Game over: ghosts win!"), EVERYONE);
}

#[test]
fn those_between_the_ghost_and_the_victim_hear_noise_once() {
    let mut table = Table::new(MIXED, &[]);
    let ghost = table.ghost;
    let (victim, between) = if ghost < 3 { (5, ghost + 1..5) } else { (0, 1..ghost) };
    table.decide(&[ghost], victim);
    for (seat, player) in table.players.iter_mut().enumerate() {
        let noises = player.transcript().iter().filter(|l| *l == "You heard some noise").count();
        assert_eq!(noises, usize::from(between.contains(&seat)), "seat {seat}");
    }
}

#[test]
fn a_refused_vote_says_why_and_may_be_tried_again() {
    on_every_protocol(|protocol| {
        let mut table = Table::of(protocol);
        let (ghost, [victim, human, ..]) = (table.ghost, table.humans);
        assert!(table.vote(human, ghost).unwrap_err().contains("not your turn"));
        for target in [ghost, 6, 255] {
            assert!(table.vote(ghost, target).unwrap_err().contains("cannot be chosen"));
        }
        table.decide(&[ghost], victim);
        assert!(table.vote(victim, human).unwrap_err().contains("not your turn"));
        assert!(table.vote(human, human).unwrap_err().contains("cannot be chosen"));
        assert_eq!(table.vote(human, victim), Ok(()));
    });
}

#[test]
fn a_ghost_who_votes_twice_has_one_vote_and_the_night_waits_for_the_other() {
    on_every_protocol(|protocol| {
        let mut table = Table::of(protocol);
        let (ghost, [helper, humans @ ..]) = (table.ghost, table.humans);
        table.decide(&[ghost], helper);
        table.accuse_a_human(&humans);

        for target in [humans[0], humans[0], humans[0], humans[1]] {
            table.vote(ghost, target).unwrap();
        }
        let dawn = table.decide(&[helper], humans[1]);
        assert_eq!(who_heard(&dawn, "You are now a ghost!"), [humans[1]]);
    });
}

#[test]
fn a_kicked_off_ghost_cannot_vote_but_watches_and_chats() {
    on_every_protocol(|protocol| {
        let mut table = Table::of(protocol);
        let (ghost, [helper, humans @ ..]) = (table.ghost, table.humans);
        table.decide(&[ghost], helper);
        let verdict = format!("{} is a Ghost and got kicked off", table.name(helper));
        assert_eq!(who_heard(&table.decide(&humans, helper), &verdict), EVERYONE);

        assert!(table.vote(helper, humans[0]).unwrap_err().contains("kicked off"));
        table.decide(&[ghost], humans[0]);
        assert!(table.vote(helper, ghost).unwrap_err().contains("kicked off"));
        assert!(table.vote(humans[1], helper).unwrap_err().contains("cannot be chosen"));

        table.players[helper].say("boo").unwrap();
        let line = format!("{}: boo", table.name(helper));
        table.players[humans[1]].hear(&line);
    });
}

#[test]
fn a_vote_follows_the_seat_when_its_target_renames() {
    // A rooms client can rename only by joining.
    for protocol in [Protocol::Text, Protocol::Web] {
        let mut table = Table::of(protocol);
        let (ghost, [helper, humans @ ..]) = (table.ghost, table.humans);
        table.decide(&[ghost], helper);
        for &voter in &humans[1..] {
            table.vote(voter, helper).unwrap();
        }
        let old_name = table.name(helper);
        table.players[helper].take_name("Zora");
        table.players[ghost].take_name(&old_name);
        let dusk = table.decide(&[humans[0]], ghost);
        assert_eq!(who_heard(&dusk, "Zora is a Ghost and got kicked off"), EVERYONE);
    }
}

#[test]
fn an_npc_takes_over_the_seat_role_and_vote_of_those_who_leave() {
    on_every_protocol(|protocol| {
        let mut table = Table::of(protocol);
        let (ghost, [helper, last, voters @ ..]) = (table.ghost, table.humans);
        table.decide(&[ghost], helper);
        for voter in voters {
            table.vote(voter, helper).unwrap();
            table.players[voter].leave().unwrap();
        }
        table.players[helper].leave().unwrap();
        table.vote(last, ghost).unwrap();
        let verdict = format!("{}(NPC) is a Ghost and got kicked off", table.name(helper));
        table.players[last].hear(&verdict);
    });
}

#[test]
fn an_npc_votes_for_a_ghost_who_leaves_before_voting() {
    let mut table = Table::new(MIXED, &[]);
    table.players[table.ghost].leave().unwrap();
    table.players[table.humans[0]].hear("Day 1:");
}

#[test]
fn phases_end_at_their_deadlines_when_nobody_votes() {
    let mut table = Table::new(MIXED, &["--night-seconds", "0.01", "--day-seconds", "0.01"]);
    for player in &mut table.players {
        let heard = player.hear("Game over:");
        assert_eq!(heard.iter().filter(|line| *line == "Nobody was accused.").count(), 4);
        assert_eq!(heard.last().unwrap(), "Game over: ghosts win!");
    }
}

#[test]
fn a_phase_lasts_its_minimum_so_a_vote_can_still_be_changed() {
    let mut table = Table::new(MIXED, &["--min-phase-seconds", "30"]);
    for target in table.humans {
        assert_eq!(table.vote(table.ghost, target), Ok(()));
    }
    assert!(!table.players[0].transcript().iter().any(|line| line.starts_with("Day 1:")));
}

#[test]
fn one_player_plays_with_npcs_who_talk_and_then_plays_again() {
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let (_, [mut anna]) = party(&server, [protocol]);
        for game in 1..=2 {
            anna.start().unwrap();
            let winner = anna.play();
            let heard = anna.transcript();
            let endings = Vec::from_iter(heard.iter().filter(|l| l.starts_with("Game over:")));
            assert_eq!(endings.len(), game);
            assert_eq!(*endings[game - 1], format!("Game over: {winner} win!"));
            assert!(heard.iter().any(|line| line.contains("(NPC): I heard no")), "{heard:#?}");
        }
    });
}

#[test]
fn a_lobby_is_closed_while_it_plays_and_open_afterwards() {
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let (lobby, [mut anna, mut ben]) = party(&server, [protocol; 2]);
        let mut otto = Player::login(&server, protocol, "Otto");
        anna.start().unwrap();
        assert!(otto.join(lobby).unwrap_err().contains("is playing"));
        assert!(anna.start().unwrap_err().contains("already running"));
        thread::scope(|scope| {
            scope.spawn(|| ben.play());
            anna.play();
        });
        assert_eq!(otto.join(lobby), Ok(()));
    });
}

#[test]
fn a_game_that_its_last_player_leaves_is_abandoned_and_scores_nothing() {
    let server = support::start(&["--min-phase-seconds", "30"]);
    let mut anna = Text::login(&server, "Anna");
    anna.send("CRTLB$Sleeper\nSTGAM\nLEAVL");
    let abandoned = "CONSM$  -Game 1 in lobby 1 (Sleeper): abandoned (not saved)";
    assert_eq!(anna.ask("LISTG"), ["CONSM$Running Games:", "CONSM$Finished Games:", abandoned]);
    assert_eq!(
        anna.ask("HSCOR"),
        ["CONSM$High Scores:", "CONSM$  Nobody has finished a game yet."]
    );
}
