//! Pings, and clients that stop answering them.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use crate::player::{PROTOCOLS, Player, Protocol, on_every_protocol, party};
use crate::support::rooms::GET_ROOM;
use crate::support::{self, Process, Rooms, Text, Web};

const LOST: &str = "Ben has lost connection";
const BACK: &str = "Ben has reconnected";

fn ignore_pings(player: &mut Player, count: usize) {
    for _ in 0..count {
        player.hear("(ping)");
    }
}

/// On a busy machine a prompt client can miss a ping too, so the tests count on nothing but the
/// pings that they let pass.
#[test]
fn losing_and_regaining_the_connection_is_told_to_the_lobby_once() {
    on_every_protocol(|protocol| {
        let server = support::start(&["--ping-seconds", "0.01"]);
        let mut outsider = Player::login(&server, protocol, "Otto");
        let (_, [mut anna, mut ben]) = party(&server, [protocol; 2]);
        ben.answer_pings(false);
        ignore_pings(&mut ben, 1);
        for _ in 0..2 {
            ben.pong();
            ben.drain();
            ignore_pings(&mut ben, 4);
            // Ben can still play, and that is no reconnecting.
            ben.say("still here").unwrap();
        }
        let mut news = anna.transcript();
        news.retain(|line| [LOST, BACK, "Ben: still here"].contains(&line.as_str()));
        assert_eq!(
            news[news.len() - 5..],
            [LOST, "Ben: still here", BACK, LOST, "Ben: still here"]
        );
        assert!(news.windows(2).all(|pair| pair[0] != pair[1]), "{news:?}");
        assert!(!outsider.transcript().iter().any(|line| line == LOST || line == BACK));
    });
}

#[test]
fn member_lists_show_who_has_lost_connection() {
    let server = support::start(&["--ping-seconds", "0.01"]);
    let (lobby, [mut anna]) = party(&server, [Protocol::Text]);
    anna.answer_pings(false);
    // Her last pong must have reached the server before the pings that count.
    ignore_pings(&mut anna, 1);
    anna.drain();
    ignore_pings(&mut anna, 2);

    let list = Web::login(&server, "Otto").ask("listLobbies", ().into(), "lobbies");
    assert_eq!(list["lobbies"][0]["players"][0]["connected"], false);
    let members = Rooms::connect(&server).request(GET_ROOM, &lobby.to_be_bytes()).unwrap();
    assert_eq!(members[4 + 32], 1 | 4, "admin, and connection lost");
}

#[test]
fn the_silent_are_reported_then_dropped_while_one_who_types_stays() {
    let times = ["--ping-seconds", "0.05", "--drop-seconds", "1", "--resume-seconds", "0.05"];
    let mut server = Process::server(&times);
    let mut typist = Text::login(&server, "Typist");
    typist.answer_pings(false);
    let mut silent = PROTOCOLS.map(|kind| Player::login(&server, kind, &format!("{kind:?}")));
    silent.iter().for_each(|player| player.answer_pings(false));

    let deadline = Instant::now() + support::PATIENCE;
    while typist.seen.iter().filter(|line| line.ends_with("has left the server.")).count() < 3 {
        assert!(Instant::now() < deadline, "the silent are still there");
        typist.expect("SPING");
        typist.send("even a mistake counts");
    }
    for player in &mut silent {
        player.until_closed();
        for news in ["has lost connection", "has left the server."] {
            let news = format!("{} {news}", player.name);
            server.stderr.pick(&news, |line| line.ends_with(&news));
        }
        assert_eq!(Player::login(&server, Protocol::Text, &player.name).name, player.name);
    }
}

#[test]
fn a_connection_that_never_says_a_word_is_dropped_too() {
    let server = support::start(&["--drop-seconds", "0.05"]);
    for mut player in PROTOCOLS.map(|protocol| Player::connect(&server, protocol)) {
        player.until_closed();
    }
    assert!(server.wait_until_empty(support::PATIENCE));
}

/// This takes its ten seconds. It is among the first in the alphabet, so the others run meanwhile.
#[test]
fn a_handshake_is_closed_after_ten_seconds_even_if_it_trickles_on() {
    let server = support::start(&[]);
    let (since, mut upgraded) = (Instant::now(), Web::connect(&server));
    let mut socket = TcpStream::connect(server.web_address()).unwrap();
    socket.set_read_timeout(Some(Duration::from_millis(700))).unwrap();
    socket.write_all(b"GET /").unwrap();
    while socket.peek(&mut [0]).is_err() {
        assert!(since.elapsed() < support::PATIENCE, "the handshake is still open");
        socket.write_all(b"a").unwrap();
    }
    assert!(since.elapsed() > Duration::from_secs(9));

    let mut response = String::new();
    socket.set_read_timeout(Some(support::PATIENCE)).unwrap();
    socket.read_to_string(&mut response).unwrap();
    assert!(response.starts_with("HTTP/1.1 408 "), "{response}");
    assert!(upgraded.drain().is_empty(), "a finished handshake has no deadline");
}
