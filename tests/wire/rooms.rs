//! The requests and events of the rooms protocol, on TCP.

use crate::support::rooms::*;
use crate::support::{self, Text};

const OK: Result<Vec<u8>, u16> = Ok(Vec::new());

/// What an `ok` carries for a list.
fn list(items: &[Vec<u8>]) -> Result<Vec<u8>, u16> {
    Ok([(items.len() as u32).to_be_bytes().into(), items.concat()].concat())
}

fn room(id: u8, name: &str, players: u8, state: u8) -> Vec<u8> {
    [vec![0, 0, 0, id], padded(name, 32), vec![players, 6, state]].concat()
}

fn member(name: &str, flags: u8) -> Vec<u8> {
    [padded(name, 32), vec![flags]].concat()
}

fn chat(sender: &str, content: &str) -> Vec<u8> {
    [padded(sender, 32), padded(content, 128)].concat()
}

fn message(sender: &str, content: &str) -> Frame {
    Frame::Message(sender.into(), content.into())
}

const ROOM_1: [u8; 4] = [0, 0, 0, 1];
const ROOM_2: [u8; 4] = [0, 0, 0, 2];

#[test]
fn the_nine_requests() {
    let server = support::start(&["--min-phase-seconds", "30"]);
    let (mut anna, mut ben) = (Rooms::connect(&server), Rooms::connect(&server));
    assert_eq!(anna.request(PING, &[]), OK);
    assert_eq!(anna.request(GET_ROOMS, &[]), list(&[]));
    assert_eq!(anna.request(CREATE_ROOM, &padded("Sleeper", 32)), Ok(ROOM_1.into()));
    assert_eq!(ben.request(GET_ROOMS, &[]), list(&[room(1, "Sleeper", 0, 0)]));
    assert_eq!(ben.request(GET_ROOM, &ROOM_1), list(&[]));

    assert_eq!(ben.request(JOIN_ROOM, &join_payload("Ben", 1)), OK);
    assert_eq!(ben.request(POST_MESSAGE, &padded("first", 128)), OK);
    assert_eq!(anna.request(GET_ROOM, &ROOM_1), list(&[member("Ben", 1)]));
    anna.join("Anna", 1);
    anna.post("second");
    assert_eq!(anna.request(GET_ROOM, &ROOM_1), list(&[member("Ben", 1), member("Anna", 2)]));
    assert_eq!(
        anna.request(GET_CHATS, &ROOM_1),
        list(&[chat("Ben", "first"), chat("Anna", "second")])
    );

    assert_eq!(ben.request(LEAVE_ROOM, &ROOM_1), OK);
    assert_eq!(anna.request(GET_ROOM, &ROOM_1), list(&[member("Anna", 1 | 2)]));
    assert_eq!(anna.request(START_ROOM, &ROOM_1), OK);
    assert_eq!(ben.request(GET_ROOMS, &[]), list(&[room(1, "Sleeper", 1, 1)]));
}

#[test]
fn each_refusal_has_its_code() {
    let server = support::start(&[]);
    let [mut anna, mut otto] = [(); 2].map(|()| Rooms::connect(&server));
    assert_eq!([anna.create("One"), anna.create("Two")], [1, 2]);
    for kind in [LEAVE_ROOM, START_ROOM, GET_CHATS] {
        assert_eq!(anna.request(kind, &ROOM_1), Err(3), "not_logged_in");
    }
    assert_eq!(anna.request(POST_MESSAGE, &padded("hi", 128)), Err(3));
    assert_eq!(anna.request(JOIN_ROOM, &join_payload("Anna", 9)), Err(4), "no_such_lobby");

    anna.join("Anna", 1);
    for kind in [LEAVE_ROOM, START_ROOM, GET_ROOM, GET_CHATS] {
        assert_eq!(anna.request(kind, &[0, 0, 0, 9]), Err(4), "no_such_lobby");
    }
    for kind in [LEAVE_ROOM, START_ROOM, GET_CHATS] {
        assert_eq!(anna.request(kind, &ROOM_2), Err(7), "not_in_lobby");
    }
    assert_eq!(anna.request(JOIN_ROOM, &join_payload("Anna", 2)), Err(6), "already_in_lobby");

    let mut others = ["B", "C", "D", "E", "F"].map(|name| Rooms::login(&server, name, 1));
    assert_eq!(otto.request(JOIN_ROOM, &join_payload("Otto", 1)), Err(5), "lobby_full");
    assert_eq!(others[0].request(START_ROOM, &ROOM_1), Err(8), "not_admin");
    anna.start(1);
    assert_eq!(anna.request(START_ROOM, &ROOM_1), Err(9), "game_running");
    assert_eq!(otto.request(JOIN_ROOM, &join_payload("Otto", 1)), Err(9));
}

#[test]
fn a_wrong_size_or_an_unknown_type_gets_ko_and_the_connection_goes_on() {
    let server = support::start(&[]);
    let mut client = Rooms::connect(&server);
    for (kind, size) in (1..).zip([32, 36, 4, 4, 0, 4, 4, 128, 0usize]) {
        for wrong in size.checked_sub(1).into_iter().chain([size + 1]) {
            assert_eq!(client.request(kind, &vec![0; wrong]), Err(1), "type {kind}, {wrong} bytes");
        }
    }
    for kind in [0x00, 0x0C, 0x80, 0x92, 0xFF] {
        assert_eq!(client.request(kind, b"xyz"), Err(2));
    }
    client.send_bytes(&[0; 4]);
    assert_eq!(client.response(), Err(1), "a frame without a type");
    assert_eq!(client.request(CREATE_ROOM, &[0xFF; 32]), Err(1), "not UTF-8");
    assert_eq!(client.request(GET_ROOMS, &[]), list(&[]));
}

#[test]
fn responses_keep_the_order_of_requests_however_those_are_cut_and_a_pong_gets_none() {
    for send in [Rooms::send_bytes, Rooms::trickle] {
        let server = support::start(&[]);
        let mut client = Rooms::connect(&server);
        let requests = [
            frame(CREATE_ROOM, &padded("Győző", 32)),
            frame(PONG, &[]),
            frame(0x7F, &[]),
            frame(JOIN_ROOM, &join_payload("Anna", 1)),
            frame(GET_ROOMS, &[]),
        ];
        send(&client, &requests.concat());
        let expected = [Ok(ROOM_1.into()), Err(2), OK, list(&[room(1, "Győző", 1, 0)])];
        assert_eq!([(); 4].map(|()| client.response()), expected);
    }
}

#[test]
fn text_ends_at_the_first_zero_and_a_full_field_has_none() {
    let server = support::start(&[]);
    let mut anna = Rooms::connect(&server);
    anna.request(CREATE_ROOM, &[&b"One\0"[..], &[0xFF; 28]].concat()).unwrap();
    assert_eq!(anna.request(GET_ROOMS, &[]), list(&[room(1, "One", 0, 0)]));
    let (name, content) = ("n".repeat(32), "é".repeat(64));
    anna.join(&name, 1);
    anna.post(&content);
    anna.expect(&name, &content);
}

#[test]
fn joining_logs_in_or_renames_and_a_refused_join_changes_nothing() {
    let server = support::start(&[]);
    let (mut otto, mut anna) = (Text::login(&server, "Otto"), Rooms::connect(&server));
    let [first, second, third] = ["One", "Two", "Three"].map(|name| anna.create(name));
    anna.request(JOIN_ROOM, &join_payload("Early", 9)).unwrap_err();
    assert_eq!(otto.drain(), [""; 0]);

    let created = |name, id| format!("CONSM$New Lobby created by {name}. This lobby's ID:  {id}");
    anna.join("Anna", first);
    anna.request(JOIN_ROOM, &join_payload("Other", second)).unwrap_err();
    assert_eq!(otto.drain(), ["CONSM$Anna has joined the Server", &created("Anna", first)]);
    anna.request(LEAVE_ROOM, &first.to_be_bytes()).unwrap();
    anna.join("Anna", second);
    assert_eq!(otto.drain(), [created("Anna", second)]);
    anna.request(LEAVE_ROOM, &second.to_be_bytes()).unwrap();
    anna.join("Zora", third);
    let renamed = "CONSM$Anna has changed their nickname to Zora";
    assert_eq!(otto.drain(), [renamed, &created("Zora", third)]);
}

#[test]
fn joining_again_with_the_same_wish_renames_nobody() {
    let server = support::start(&[]);
    let (mut anna, mut twin) = (Text::login(&server, "Anna"), Rooms::connect(&server));
    anna.create_lobby();
    twin.join("Anna", 1);
    twin.request(LEAVE_ROOM, &ROOM_1).unwrap();
    anna.drain();
    twin.join("Anna", 1);
    assert_eq!(anna.drain(), ["CONSM$Anna_2 has joined lobby 1"]);
}

#[test]
fn a_connection_holds_16_empty_rooms_which_close_with_it() {
    let server = support::start(&[]);
    let mut creator = Rooms::connect(&server);
    assert!((1..=16).all(|id| creator.create("Empty") == id));
    assert_eq!(creator.request(CREATE_ROOM, &padded("More", 32)), Err(14));
    let mut anna = Text::login(&server, "Anna");
    anna.join(3);
    assert_eq!(creator.create("More"), 17);

    creator.socket().shutdown(std::net::Shutdown::Write).unwrap();
    creator.until_closed();
    assert_eq!(Rooms::connect(&server).request(GET_ROOMS, &[]), list(&[room(3, "Empty", 1, 0)]));
}

#[test]
fn new_message_carries_chat_whispers_and_announcements() {
    let server = support::start(&[]);
    let (mut anna, mut stranger) = (Text::login(&server, "Anna"), Rooms::connect(&server));
    let mut ben = Rooms::login(&server, "Ben", anna.create_lobby());
    ben.drain();
    ben.post("mine");
    anna.ask("CHATA$all\nCHATL$lobby\nWHISP$Ben$psst\nNAMEC$Zora");
    let expected = [
        message("Ben", "mine"),
        message("Anna", "all"),
        message("Anna", "lobby"),
        message("Anna", "(whisper) psst"),
        message("", "Anna has changed their nickname to Zora"),
    ];
    assert_eq!(ben.drain(), expected);
    assert_eq!(stranger.drain(), []);
}

#[test]
fn long_text_arrives_in_pieces_with_nothing_lost() {
    let server = support::start(&[]);
    let mut anna = Text::login(&server, "Anna");
    let mut ben = Rooms::login(&server, "Ben", anna.create_lobby());
    ben.drain();
    // The first cut would fall inside a character, and the second ends a piece with a space.
    let pieces = ["x".repeat(126), "🚂".repeat(31) + "abc ", "end".into()];
    anna.ask(&format!("CHATL${}", pieces.concat()));
    assert_eq!(ben.drain(), pieces.each_ref().map(|piece| message("Anna", piece)));
    assert_eq!(ben.request(GET_CHATS, &ROOM_1), list(&pieces.map(|piece| chat("Anna", &piece))));
}
