use serde_json::json;

use crate::kill;
use crate::support::udp::Udp;
use crate::support::{Process, Rooms, Text, Web, binary, quick_options};

#[test]
fn the_default_log_shows_no_role_vote_or_whisper() {
    let mut server = Process::server(&[]);
    let mut anna = Text::login(&server, "Anna");
    anna.token();
    anna.ask("WHISP$Anna$psst\nCRTLB");
    anna.send("STGAM");
    anna.play();

    // The whole log, so that a new line has to be judged here.
    let messages = [
        "Anna has joined the Server",
        "New Lobby created by Anna. This lobby's ID:  1",
        "Game 1 has started in lobby 1",
        "Game 1 in lobby 1 has ended",
    ];
    for message in messages {
        server.stderr.pick(message, |line| line.ends_with(&format!("] {message}")));
    }
    let log = kill(server);
    assert_eq!(log.lines().count(), messages.len(), "{log}");
}

#[test]
fn a_log_that_nobody_reads_holds_up_no_client_and_counts_what_it_lost() {
    let mut server = Process::server_with_unread_log(&["--trace", "--rate-limit", "0"]);
    let mut anna = Text::login(&server, "Anna");
    // Far more than the pipe and the log's queue hold.
    for _ in 0..50 {
        assert_eq!(anna.ask(&["CHATA$Anyone there?"; 100].join("\n")).len(), 100);
    }

    server.read_log();
    server.stderr.wait_for("the count", |line| {
        // The count goes with the next line that finds room.
        anna.send("PINGB");
        line.ends_with("lines were lost while the log was stopped)")
    });
}

#[test]
fn rust_log_sets_the_level() {
    let mut command = binary();
    command.args(quick_options(&[])).env("RUST_LOG", "debug");
    let mut server = Process::spawn(&mut command).listening();
    let _anna = Text::connect(&server);
    assert!(server.stderr.expect_part("has connected").contains(" DEBUG "));
}

#[test]
fn trace_shows_every_protocol_both_ways_with_hex_for_frames() {
    let mut server = Process::server(&["--trace"]);
    let mut anna = Text::login(&server, "Anna");
    let lobby = anna.create_lobby();
    anna.send("CHATA$\u{1b}[2J");
    Web::connect(&server).ask("ping", json!(null), "pong");
    let mut cleo = Rooms::connect(&server);
    cleo.join("Cleo", lobby);
    for entry in [
        " in  LOGIN$Anna",
        " out CHNAM$Anna",
        r" in  CHATA$\u{1b}[2J",
        r#" in  {"cmd":"ping""#,
        r#" out {"cmd":"pong""#,
        r#" in  00 00 00 25 02 43 6c 65 6f 00*31 01 | JoinRoom { name: "Cleo", id: 1 }"#,
        " out 00 00 00 01 80 | Ok",
    ] {
        server.stderr.pick(entry, |line| line.contains(entry));
    }
    assert!(!kill(server).contains('\u{1b}'));
}

#[test]
fn no_level_of_logging_shows_a_token_or_a_ticket() {
    let mut command = binary();
    command.args(quick_options(&["--trace"])).env("RUST_LOG", "trace");
    let mut server = Process::spawn(&mut command).listening();
    let tokens = [Text::login(&server, "Anna").token(), Web::login(&server, "Ben").token()];
    let (mut anna, mut ben) = (Text::connect(&server), Web::connect(&server));
    anna.ask(&format!("rsume${0}\nRSUME${0}", tokens[0]));
    ben.ask("resume", json!({"token": tokens[1]}), "welcome");

    let mut cleo = Rooms::connect(&server);
    let room = cleo.create("");
    cleo.join("Cleo", room);
    cleo.start(room);
    let mut udp = cleo.board();
    udp.repeat(Udp::hello, |_| true);
    for entry in [
        "out TOKEN$<hidden>",
        "in  rsume$<hidden>",
        "in  RSUME$<hidden>",
        r#""data":{"token":"<hidden>"}"#,
        r#"","token":"<hidden>"},"cmdType":1}"#,
        "<hidden> | DataChannel",
        "in  UDP <hidden> 01 | Hello",
    ] {
        server.stderr.pick(entry, |line| line.contains(entry));
    }

    let log = kill(server).replace(' ', "");
    let ticket = format!("{:032x}", u128::from_be_bytes(udp.ticket));
    for secret in tokens.iter().chain([&ticket]) {
        assert!(!log.contains(&secret[..16]) && !log.contains(&secret[16..]), "{log}");
    }
    assert!(!log.contains(&format!("{:?}", udp.ticket).replace(' ', "")));
}
