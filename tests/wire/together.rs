//! Clients of all three protocols in one lobby.

use std::thread;

use serde_json::json;

use crate::support::{Process, Rooms, Text, Web};

#[test]
fn three_protocols_chat_and_finish_a_game_with_the_same_winner() {
    let server = Process::server(&[]);
    let mut anna = Text::login(&server, "Anna");
    let lobby = anna.create_lobby();
    let mut ben = Web::login(&server, "Ben");
    ben.join(lobby);
    let mut cleo = Rooms::login(&server, "Cleo", lobby);

    anna.send("CHATL$hello");
    assert_eq!(ben.expect("chat")["text"], "hello");
    ben.send("chat", json!({"scope": "lobby", "text": "szia"}));
    cleo.expect("Ben", "szia");
    cleo.post("servus");
    anna.expect("CHATM$Cleo: servus");

    anna.send("STGAM");
    thread::scope(|scope| {
        let others = [scope.spawn(|| ben.play()), scope.spawn(|| cleo.play())];
        let winner = anna.play();
        assert_eq!(others.map(|other| other.join().unwrap()), [winner.as_str(); 2]);
    });
}
