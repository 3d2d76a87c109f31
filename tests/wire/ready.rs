//! With several players, a phase waits for those who have no vote too.

use serde_json::{Value, json};

use crate::player::{Client, Player};
use crate::support::rooms::READY;
use crate::support::{self, Text};
use crate::table::{MIXED, Table};

fn say_ready(player: &mut Player) {
    match &mut player.client {
        Client::Text(text) => text.send("READY"),
        Client::Web(web) => web.send("ready", Value::Null),
        Client::Rooms(rooms) => assert_eq!(rooms.request(READY, &[]), Ok(vec![])),
    }
    player.hear("You are ready.");
}

#[test]
fn a_night_ends_when_the_last_player_is_ready_on_any_protocol() {
    let mut table = Table::new(MIXED, &["--min-phase-seconds", "0.001", "--night-seconds", "999"]);
    let (ghost, humans) = (table.ghost, table.humans);
    table.vote(ghost, humans[0]).unwrap();
    for human in humans {
        // The ghost can still vote, so it is still night.
        table.vote(ghost, humans[0]).unwrap();
        say_ready(&mut table.players[human]);
    }
    table.players.iter_mut().for_each(|player| _ = player.hear("Day 1:"));
}

#[test]
fn ready_is_refused_outside_a_game_and_from_a_voter() {
    let server = support::start(&["--seed", "4", "--min-phase-seconds", "30"]);
    let mut anna = Text::login(&server, "Anna");
    assert!(anna.refused("READY").contains("not in a lobby"));
    anna.create_lobby();
    assert!(anna.refused("READY").contains("No game is running"));
    assert!(anna.ask("STGAM").iter().any(|line| line.starts_with("GVOTR")));
    assert!(anna.refused("READY").contains("You have a vote to cast"));
}

#[test]
fn the_web_view_says_whether_the_phase_waits_for_this_seat() {
    let server = support::start(&["--seed", "16", "--min-phase-seconds", "30"]);
    let mut anna = support::Web::login(&server, "Anna");
    anna.create_lobby();
    let game = anna.ask("startGame", json!({"waitForReady": true}), "game");
    assert_eq!([&game["needsReady"], &game["ready"]], [true, false]);
    let game = anna.ask("ready", Value::Null, "game");
    assert_eq!([&game["needsReady"], &game["ready"]], [false, true]);
}
