//! Clients of all three protocols in one lobby.

use std::thread;

use crate::player::{PROTOCOLS, Player, party};
use crate::support::{self, Listening, Process, Text};

fn chat_and_play(server: &impl Listening) {
    let (_, mut players) = party(server, PROTOCOLS);
    for player in &mut players {
        player.say("Jó estét!").unwrap();
    }
    for player in &mut players {
        assert_eq!(player.drain(), ["Anna: Jó estét!", "Ben: Jó estét!", "Cleo: Jó estét!"]);
    }
    players[0].start().unwrap();
    let winners = thread::scope(|scope| {
        let threads = players.each_mut().map(|player| scope.spawn(|| Player::play(player)));
        threads.map(|thread| thread.join().unwrap())
    });
    assert_eq!(winners, [winners[0].as_str(); 3]);
}

#[test]
fn three_protocols_chat_and_finish_a_game_with_the_same_winner() {
    chat_and_play(&Process::server(&[]));
}

#[test]
fn they_do_so_when_the_server_splits_its_writes() {
    chat_and_play(&support::start(&["--split-writes", "--seed", "1"]));
}

#[test]
fn split_writes_cuts_lines_into_pieces() {
    use std::io::{Read, Write};

    let server = support::start(&["--split-writes"]);
    let mut socket = std::net::TcpStream::connect(server.text_address()).unwrap();
    socket.set_read_timeout(Some(support::PATIENCE)).unwrap();
    // A reader that is kept waiting finds the pieces joined again, so it gets many chances.
    let is_split = (0..100).any(|_| {
        socket.write_all(b"CPING\n").unwrap();
        let mut answer = [0; 6];
        let first_piece = socket.read(&mut answer).unwrap();
        socket.read_exact(&mut answer[first_piece..]).unwrap();
        assert_eq!(&answer, b"PINGB\n");
        first_piece < answer.len()
    });
    assert!(is_split);
}

#[test]
fn a_seed_repeats_a_game_but_not_a_token() {
    let play = |seed| {
        let server = support::start(&["--seed", seed]);
        let mut anna = Text::login(&server, "Anna");
        let token = anna.token();
        anna.seen.clear();
        anna.send("CRTLB\nSTGAM");
        anna.play();
        (anna.seen.clone(), token)
    };
    let [first, again, other] = ["7", "7", "8"].map(play);
    assert_eq!(first.0, again.0);
    assert_ne!(first.0, other.0);
    assert_ne!(first.1, again.1);
}
