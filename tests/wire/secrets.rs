//! Nothing that a human is sent depends on what only the ghosts know.

use serde_json::Value;

use crate::player::{Client, Player, Protocol, on_every_protocol};
use crate::support::{Process, Text, Udp};
use crate::table::{MIXED, Table};

/// The seconds left after a vote depend on how long the voter took.
fn without_thinking_time(mut message: Value) -> String {
    if message["data"]["vote"].is_number() {
        message["data"]["secondsLeft"].take();
    }
    message.to_string()
}

/// All that a player has been sent since the game began, without the milliseconds.
fn evidence(player: &mut Player, turn: u8) -> Vec<String> {
    player.drain();
    let mut all: Vec<String> = match &player.client {
        Client::Text(text) => text.seen.clone(),
        Client::Web(web) => web.seen.iter().cloned().map(without_thinking_time).collect(),
        Client::Rooms(rooms) => rooms.seen.iter().map(|frame| format!("{frame:?}")).collect(),
    };
    all.drain(..all.iter().position(|message| message.contains("is under way")).unwrap());
    // A lobby lists its members in the order of joining, which differs from seating to seating.
    all.retain(|message| !message.contains(r#""admin":"#));
    if let Some(udp) = &mut player.udp {
        // One state can overtake another, even on loopback.
        let last = udp.repeat(|_| {}, |state| state.turn == turn);
        while udp.seen.len() < last.sequence as usize {
            udp.next();
        }
        udp.seen.sort_by_key(|state| state.sequence);
        for state in &mut udp.seen {
            state.millis_left = 0;
            all.push(format!("{state:?}"));
        }
    }
    all
}

/// Plays two nights and a day. The ghosts turn `victims`, after wavering if they are `fickle`.
/// Returns what the human in seat 0 was sent, who can hear no noise there.
fn witness(protocol: Protocol, seed: &str, victims: [usize; 2], fickle: bool) -> String {
    let mut table = Table::new([protocol; 6], &["--seed", seed]);
    let ghost = table.ghost;
    if let Some(udp) = &mut table.players[0].udp {
        udp.hello();
        udp.next();
    }
    let [first, second] = victims.map(|n| table.humans[n]);
    if fickle {
        table.vote(ghost, ghost).unwrap_err();
    }
    table.decide(&[ghost], first);

    let mut humans = Vec::from(table.humans);
    humans.retain(|&seat| seat != first);
    table.vote(0, 1).unwrap();
    table.decide(&humans[1..], 0);

    if fickle {
        table.vote(first, 0).unwrap();
    }
    table.decide(&[first, ghost], second);

    // Seats stand in for names, so that games with different seatings can be compared.
    let evidence = evidence(&mut table.players[0], 4).join("\n");
    (0..6).fold(evidence, |all, seat| all.replace(&table.name(seat), &format!("<{seat}>")))
}

/// Games that differ in their secrets alone must look the same to a human.
#[test]
fn a_human_is_sent_the_same_whoever_the_ghosts_are_and_however_they_vote() {
    let ghost_with = |seed: &String| Table::new([Protocol::Text; 6], &["--seed", seed]).ghost;
    let mut seeds = (1..).map(|seed: u32| seed.to_string()).map(|seed| (ghost_with(&seed), seed));
    let (ghost, seed) = seeds.find(|(ghost, _)| *ghost != 0).unwrap();
    let (_, other_seed) = seeds.find(|(other, _)| ![0, ghost].contains(other)).unwrap();

    on_every_protocol(|protocol| {
        let plain = witness(protocol, &seed, [1, 2], false);
        assert!(plain.contains("Day 2:") && plain.contains("<5>"), "{plain}");
        assert_eq!(plain, witness(protocol, &seed, [4, 3], true));
        assert_eq!(plain, witness(protocol, &other_seed, [2, 4], true));
    });
}

#[test]
fn a_humans_view_shows_no_role_but_their_own_and_a_kicked_off_ghosts() {
    let mut table = Table::new(MIXED, &[]);
    let (ghost, [helper, humans @ ..]) = (table.ghost, table.humans);
    table.decide(&[ghost], helper);
    table.decide(&humans, helper);

    for seat in humans {
        let role = |n, [unknown, human, kicked_off]: [&'static str; 3]| match n {
            _ if n == seat => human,
            _ if n == helper => kicked_off,
            _ => unknown,
        };
        let names = Vec::from_iter((0..6).map(|n| table.name(n)));
        let player = &mut table.players[seat];
        player.drain();
        match &player.client {
            Client::Text(text) => {
                let place =
                    |n| format!("| {}{}: {n} |", names[n], role(n, ["", "", "(kicked off)"]));
                let train = text.seen.iter().rfind(|line| line.contains("||")).unwrap();
                assert_eq!(train[6..], (0..6).map(place).collect::<String>());
            }
            Client::Web(web) => {
                let game = &web.seen.iter().rfind(|m| m["cmd"] == "game").unwrap()["data"];
                for n in 0..6 {
                    let shown = game["seats"][n]["role"].as_str().unwrap_or("null");
                    assert_eq!(shown, role(n, ["null", "human", "kickedOff"]));
                }
                assert!(game["nights"].is_null());
            }
            Client::Rooms(_) => {
                let state = player.udp.as_mut().unwrap().repeat(Udp::hello, |s| s.turn == 3);
                for (n, shown) in state.roles.into_iter().enumerate() {
                    assert_eq!(shown.to_string(), role(n, ["0", "1", "4"]));
                }
            }
        }
    }
}

#[test]
fn the_log_shows_no_role_vote_whisper_or_token() {
    let mut server = Process::server(&[]);
    let mut anna = Text::login(&server, "Anna");
    let token = anna.token();
    anna.send("WHISP$Anna$psst\nCRTLB\nSTGAM");
    anna.play();
    server.stderr.expect_part("has ended");
    let log = server.stderr.seen.join("\n").to_lowercase();
    for secret in ["ghost", "human", "vote", "seat", "psst", &token] {
        assert!(!log.contains(secret), "{secret} is in\n{log}");
    }
}
