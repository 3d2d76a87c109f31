//! Lobbies, on every protocol.

use crate::player::{Player, Protocol, on_every_protocol, party};
use crate::support::{self, Text};

#[test]
fn joining_and_leaving_are_told_to_the_lobby_alone() {
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let (lobby, [mut anna]) = party(&server, [protocol]);
        let [mut ben, mut outsider] = ["Ben", "Otto"].map(|n| Player::login(&server, protocol, n));
        for player in [&mut anna, &mut ben, &mut outsider] {
            player.drain();
        }
        ben.join(lobby).unwrap();
        anna.say("hello").unwrap();
        ben.leave().unwrap();
        anna.say("gone").unwrap();

        let (joined, left) = ("Ben has joined lobby", "Ben has left lobby");
        let (joined, left) = (format!("{joined} {lobby}"), format!("{left} {lobby}"));
        assert_eq!(anna.drain(), [&joined, "Anna: hello", &left, "Anna: gone"]);
        assert_eq!(ben.drain(), [&joined, "Anna: hello", &left]);
        assert_eq!(outsider.drain(), [""; 0]);
    });
}

#[test]
fn lobby_chat_from_outside_reaches_those_outside() {
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let [mut otto, mut pia] = ["Otto", "Pia"].map(|n| Player::login(&server, protocol, n));
        let (_, [mut anna]) = party(&server, [protocol]);
        otto.say("anyone?").unwrap();
        otto.hear("Otto: anyone?");
        pia.hear("Otto: anyone?");
        assert_eq!(anna.drain(), [""; 0]);
    });
}

#[test]
fn lobby_12_is_not_lobby_1() {
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let mut hosts = Vec::from_iter((1..=12).map(|n| Text::login(&server, &format!("H{n}"))));
        assert!(hosts.iter_mut().map(Text::create_lobby).eq(1..=12));
        let mut anna = Player::login(&server, protocol, "Anna");
        anna.join(12).unwrap();
        hosts[11].expect("CONSM$Anna has joined lobby 12");
        assert_eq!(hosts[0].ask("LISTP").len(), 2);
    });
}

#[test]
fn a_lobby_closes_with_its_last_member_and_its_id_is_not_reused() {
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let (lobby, [mut anna]) = party(&server, [protocol]);
        anna.leave().unwrap();
        assert!(anna.join(lobby).unwrap_err().contains(&format!("no lobby {lobby}")));
        assert_eq!(anna.create_lobby(), lobby + 1);
    });
}

#[test]
fn a_client_is_in_one_lobby_and_a_lobby_holds_six() {
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let (lobby, mut six) = party(&server, [protocol; 6]);
        let mut gina = Player::login(&server, protocol, "Gina");
        assert!(gina.join(lobby).unwrap_err().contains("is full"));
        let other = gina.create_lobby();
        assert!(six[1].join(other).unwrap_err().contains("already in lobby"));
    });
}

#[test]
fn the_longest_standing_member_is_the_admin_and_can_start() {
    on_every_protocol(|protocol| {
        let server = support::start(&[]);
        let (lobby, [mut anna, mut ben, mut cleo]) = party(&server, [protocol; 3]);
        assert!(ben.start().unwrap_err().contains("Only the admin"));
        anna.leave().unwrap();
        anna.join(lobby).unwrap();
        for player in [&mut anna, &mut cleo] {
            assert!(player.start().unwrap_err().contains("Ask Ben"));
        }
        ben.start().unwrap();
        cleo.hear("Night 1:");
    });
}

#[test]
fn a_client_without_a_token_that_loses_its_socket_is_removed_at_once() {
    for protocol in [Protocol::Text, Protocol::Rooms] {
        let server = support::start(&[]);
        let (_, [anna, mut ben]) = party(&server, [protocol; 2]);
        drop(anna);
        assert_eq!(ben.hear("Anna has"), ["Anna has left the server."]);
        assert_eq!(ben.start(), Ok(()));
        assert_eq!(Player::login(&server, protocol, "Anna").name, "Anna");
    }
}
