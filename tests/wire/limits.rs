//! Past a limit, the client is told which one and nobody else notices.

use std::time::Instant;

use serde_json::{Value, json};
use tungstenite::protocol::frame::Frame as WebFrame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::player::{PROTOCOLS, Player};
use crate::support::rooms::{Frame, GET_ROOMS, PING, PONG, frame};
use crate::support::web::{UPGRADE, envelope, http, masked, text_frame};
use crate::support::{self, PATIENCE, Rooms, Text, Web};

const LIMIT: usize = 8192;

/// `start` and `end`, with enough spaces between them to make `size` bytes.
fn stretched(start: &str, end: &str, size: usize) -> String {
    format!("{start}{}{end}", " ".repeat(size - start.len() - end.len()))
}

#[test]
fn a_text_line_may_have_8_kib_and_the_connection_goes_on_after_a_longer_one() {
    let server = support::start(&[]);
    let [mut anna, mut ben] = ["Anna", "Ben"].map(|name| Text::login(&server, name));
    for ending in ["", "\r"] {
        assert!(ben.refused(&(stretched("JOINL$", "7", LIMIT) + ending)).contains("no lobby 7"));
        for size in [LIMIT + 1, 100 * LIMIT] {
            let line = stretched("CHATA$a", "QUITR", size) + ending;
            assert!(ben.refused(&line).contains("at most 8192 bytes"));
        }
    }
    assert_eq!(anna.drain(), ["CONSM$Ben has joined the Server"]);

    ben.send_bytes(&[b'x'; LIMIT + 1]);
    assert!(ben.next().contains("at most 8192 bytes"), "told before the line has ended");
}

#[test]
fn a_websocket_message_may_have_8_kib_and_a_longer_one_closes_with_1009() {
    let server = support::start(&[]);
    let ping = |size| stretched(r#"{"cmd": "ping""#, "}", size);
    let mut client = Web::connect(&server);
    client.send_bytes(&text_frame(&ping(LIMIT)));
    assert_eq!(client.next()["cmd"], "pong");

    let piece = |kind| masked(WebFrame::message(" ".repeat(5000), OpCode::Data(kind), false));
    let in_fragments = [piece(Data::Text), piece(Data::Continue)].concat();
    let only_announced = [&[0x81, 0xFF][..], &(1u64 << 40).to_be_bytes(), &[0; 4]].concat();
    for bytes in [text_frame(&ping(LIMIT + 1)), in_fragments, only_announced] {
        let mut client = Web::connect(&server);
        client.send_bytes(&bytes);
        assert_eq!(client.next()["data"]["code"], "too_long");
        assert_eq!(client.until_closed(), [json!({"cmd": "(close)", "data": 1009})]);
    }
}

#[test]
fn a_rooms_request_may_have_8_kib_and_a_longer_one_closes() {
    let server = support::start(&[]);
    let mut client = Rooms::connect(&server);
    assert_eq!(client.request(PING, &[0; LIMIT - 1]), Err(1), "malformed, and no more");
    assert_eq!(client.request(PING, &[]), Ok(vec![]));

    for bytes in [frame(PING, &[0; LIMIT]), u32::MAX.to_be_bytes().into()] {
        let mut client = Rooms::connect(&server);
        client.send_bytes(&bytes);
        assert_eq!(client.response(), Err(12));
        assert_eq!(client.until_closed(), []);
    }
}

#[test]
fn an_http_head_may_have_32_kib() {
    let server = support::start(&[]);
    for (size, status) in [(4 * LIMIT, "101"), (4 * LIMIT + 1, "431"), (16 * LIMIT, "431")] {
        let request = stretched(&format!("{UPGRADE}Cookie: a"), "z\r\n\r\n", size);
        assert_eq!(&http(&server, request.as_bytes()).0[9..12], status, "{size}");
    }
}

#[test]
fn chat_may_have_1000_characters_and_more_is_refused_not_cut() {
    let server = support::start(&[]);
    let (mut ben, mut anna) = (Web::login(&server, "Ben"), Text::login(&server, "Anna"));
    let (longest, too_long) = ("🚂".repeat(1000), "x".repeat(1001));
    for start in ["CHATA$", "CHATL$", "WHISP$Ben$"] {
        assert!(anna.refused(&format!("{start}{too_long}")).contains("at most 1000"));
    }
    assert_eq!(ben.refused("chat", json!({"scope": "all", "text": too_long})), "too_long");
    assert_eq!(ben.refused("whisper", json!({"to": "Anna", "text": too_long})), "too_long");
    anna.send(&format!("CHATA${longest}"));
    assert_eq!(anna.next(), format!("CHATM$Anna: {longest}"));
    assert_eq!(ben.expect("chat")["text"], longest);
}

/// With `--rate-limit 1`, `allowed` must be the burst's worth, plus what was earned meanwhile.
#[track_caller]
fn assert_burst(allowed: usize, burst: usize, since: Instant) {
    let earned = since.elapsed().as_secs() as usize;
    assert!((burst..=burst + earned).contains(&allowed), "{allowed} were allowed");
}

#[test]
fn text_past_the_rate_gets_one_notice_and_a_long_line_counts_for_more() {
    let server = support::start(&["--rate-limit", "1"]);
    for (size, burst) in [(256, 5), (257, 2)] {
        let (since, mut client) = (Instant::now(), Text::connect(&server));
        let ping = stretched("CPING", "", size) + "\n";
        client.send(&("PINGB\n".repeat(20) + &ping.repeat(30) + "QUITR"));
        let mut lines = client.until_closed();
        assert_burst(lines.iter().filter(|line| *line == "PINGB").count(), burst, since);

        let too_fast =
            "CONSM$Error: Too fast: messages are being dropped. Send at most 1 a second.";
        assert!(lines.windows(2).all(|pair| pair != [too_fast; 2]), "{lines:?}");
        lines.dedup();
        assert_eq!(lines[..2], ["PINGB", too_fast]);
    }
}

#[test]
fn web_messages_past_the_rate_get_one_error() {
    let server = support::start(&["--rate-limit", "1"]);
    let (since, mut client) = (Instant::now(), Web::connect(&server));
    let (pongs, pings) = (masked(WebFrame::pong("")), envelope("ping", Value::Null));
    client
        .send_bytes(&[pongs.repeat(20), pings.repeat(30), envelope("quit", Value::Null)].concat());
    let answers = client.before("bye", |message| message["cmd"] == "bye");
    assert_burst(answers.iter().filter(|answer| answer["cmd"] == "pong").count(), 5, since);

    let is_notice = |answer: &Value| answer["data"]["code"] == "too_fast";
    assert!(answers.iter().any(is_notice));
    assert!(!answers.windows(2).any(|pair| pair.iter().all(is_notice)), "{answers:?}");
}

#[test]
fn each_rooms_request_past_the_rate_gets_its_ko_and_others_are_not_slowed() {
    let server = support::start(&["--rate-limit", "1"]);
    let (since, mut client) = (Instant::now(), Rooms::connect(&server));
    client.send_bytes(&[frame(PONG, &[]).repeat(20), frame(PING, &[]).repeat(30)].concat());
    let responses = [(); 30].map(|()| client.response());
    assert_burst(responses.iter().filter(|response| **response != Err(13)).count(), 5, since);
    assert_eq!(Rooms::connect(&server).request(GET_ROOMS, &[]), Ok(vec![0; 4]));
}

#[test]
fn a_rate_limit_of_zero_is_off() {
    let server = support::start(&["--rate-limit", "0"]);
    let mut client = Text::connect(&server);
    client.send(&("CPING\n".repeat(2000) + "QUITR"));
    assert_eq!(client.expect("QUITC"), ["PINGB"; 2000]);
}

#[test]
fn a_full_server_says_so_on_every_protocol_and_has_room_again_later() {
    let server = support::start(&["--max-clients", "3", "--resume-seconds", "0"]);
    let mut inside = PROTOCOLS.map(|protocol| Player::login(&server, protocol, "Anna"));
    let full = "The server is full. Try again later.";
    assert_eq!(Text::connect(&server).until_closed(), [format!("CONSM$Error: {full}")]);
    assert_eq!(Rooms::connect(&server).until_closed(), [Frame::Ko(14, full.into())]);
    let (head, body) = http(&server, format!("{UPGRADE}\r\n").as_bytes());
    assert!(head.starts_with("HTTP/1.1 503 "), "{head}");
    assert!(head.contains(&format!("Content-Length: {}\r\n", full.len() + 1)));
    drop(body);

    assert_eq!(inside[0].say("still here"), Ok(()));
    drop(inside);
    assert!(server.wait_until_empty(PATIENCE));
    Text::login(&server, "Anna");
}
