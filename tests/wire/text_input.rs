//! How the text protocol cuts its input into lines, and what it refuses.

use std::net::Shutdown;

use crate::support::{self, Text};

/// Each line must get one error line, which names the fault and what to send instead.
#[track_caller]
fn assert_refused(client: &mut Text, cases: &[(&str, &str, &str)]) {
    for (line, fault, advice) in cases {
        let reason = client.refused(line);
        assert!(reason.contains(fault) && reason.contains(advice), "{line}: {reason}");
    }
}

#[test]
fn malformed_lines_are_refused_and_the_next_command_works() {
    let server = support::start(&[]);
    let cases = [
        ("hi", "Unknown code \"hi\"", "LOGIN$name"),
        ("HELLO$there", "Unknown code \"HELLO\"", "five-letter"),
        ("CONSM$spoof", "Unknown code \"CONSM\"", "client's"),
        ("ééééééé", "Unknown code", "five-letter"),
        (" CHATA$hi", "Unknown code", "Start the line"),
        ("chata$hi", "upper case", "Send CHATA"),
        ("LOGIN", "missing", "LOGIN$name"),
        ("NAMEC", "missing", "NAMEC$name"),
        ("CHATA", "missing", "CHATA$text"),
        ("CHATA$", "empty", "Send some text"),
        ("CHATL", "missing", "CHATL$text"),
        ("WHISP$Anna", "missing", "WHISP$name$text"),
        ("WHISP$Anna$", "empty", "Send some text"),
        ("JOINL", "missing", "JOINL$id"),
        ("JOINL$one", "\"one\" is not a valid number", "JOINL$id"),
        ("JOINL$-1", "not a valid number", "JOINL$id"),
        ("JOINL$99999999999999999999", "not a valid number", "JOINL$id"),
        ("CVOTE$1", "missing", "CVOTE$position$vote"),
        ("CVOTE$x$1", "\"x\" is not a valid number", "CVOTE$position$vote"),
        ("CVOTE$1$2$3", "\"2$3\" is not a valid number", "CVOTE$position$vote"),
        ("RSUME", "missing", "RSUME$token"),
        ("RSUME$xyz", "32 hexadecimal digits", "LOGIN$name"),
    ];
    assert_refused(&mut Text::login(&server, "Anna"), &cases);
}

#[test]
fn requests_that_do_not_fit_the_moment_are_refused() {
    let server = support::start(&[]);
    let [mut anna, mut ben] = ["Anna", "Ben"].map(|name| Text::login(&server, name));
    let outside = ["LEAVL", "LISTP", "STGAM", "CHATH", "CVOTE$0$1"];
    assert_refused(&mut ben, &outside.map(|line| (line, "not in a lobby", "JOINL$id")));
    assert_refused(
        &mut ben,
        &[("JOINL$1", "no lobby 1", "LISTL"), ("WHISP$X$a", "\"X\"", "LISTL")],
    );

    ben.join(anna.create_lobby());
    let inside = [
        ("CRTLB", "already in lobby 1", "LEAVL"),
        ("JOINL$1", "already in lobby 1", "LEAVL"),
        ("STGAM", "Only the admin", "Ask Anna"),
        ("CVOTE$0$1", "No game is running", "when you are asked"),
    ];
    assert_refused(&mut ben, &inside);
}

#[test]
fn before_login_only_pings_quitting_and_resuming_work() {
    let server = support::start(&[]);
    let lines = [
        "NAMEC$a",
        "CHATA$a",
        "CHATL$a",
        "WHISP$a$b",
        "CRTLB",
        "JOINL$1",
        "LEAVL",
        "LISTL",
        "LISTP",
        "STGAM",
        "LISTG",
        "CVOTE$0$1",
        "TOKEN",
        "CHATH",
        "HSCOR",
    ];
    let cases = lines.map(|line| (line, "not logged in", "LOGIN$name"));
    assert_refused(&mut Text::connect(&server), &cases);
}

#[test]
fn invalid_utf8_is_refused() {
    let server = support::start(&[]);
    let mut anna = Text::login(&server, "Anna");
    anna.send_bytes(b"CHATA$caf\xE9\n");
    assert_eq!(
        anna.drain(),
        [r#"CONSM$Error: Byte 10 of the line is not valid UTF-8. Send UTF-8, not "\xe9"."#]
    );
}

#[test]
fn the_sixth_character_is_ignored_whatever_it_is() {
    let server = support::start(&[]);
    let mut anna = Text::login(&server, "Anna");
    for sixth in ['$', ' ', 'x', 'é', '🚂', '\0'] {
        assert_eq!(anna.ask(&format!("CHATA{sixth}hi")), ["CHATM$Anna: hi"]);
    }
}

#[test]
fn split_and_joined_writes_and_both_line_ends_mean_the_same() {
    let input = "LOGIN$Győző\r\n\n \r\nCHATA$egy\nCHATA$kettő\r\n".as_bytes();
    let joined = "CONSM$Győző has joined the Server";
    for send in [Text::send_bytes, Text::trickle] {
        let server = support::start(&[]);
        let mut client = Text::connect(&server);
        send(&client, input);
        assert_eq!(
            client.drain(),
            ["CHNAM$Győző", joined, "CHATM$Győző: egy", "CHATM$Győző: kettő"]
        );
    }
}

#[test]
fn a_client_that_half_closes_gets_its_answers_and_an_unfinished_line_is_not_run() {
    let server = support::start(&[]);
    let mut anna = Text::login(&server, "Anna");
    anna.send_bytes(b"CHATA$whole\nCHATA$cut of");
    anna.socket().shutdown(Shutdown::Write).unwrap();
    let error = "CONSM$Error: The input ended in the middle of a line. End every line with LF.";
    assert_eq!(anna.until_closed(), ["CHATM$Anna: whole", error]);
}

#[test]
fn a_browser_is_given_the_web_address_and_nothing_in_its_request_is_run() {
    let server = support::start(&[]);
    let mut anna = Text::login(&server, "Anna");
    let long_path = format!("GET /{}", "a".repeat(9000));
    for start in ["GET /", "POST /", "OPTIONS /x", &long_path] {
        let mut browser = Text::connect(&server);
        browser.send(&format!("{start} HTTP/1.1\r\nHost: x\r\n\r\nLOGIN$Eve\nCHATA$hi"));
        let response = browser.until_closed();
        assert!(response[0].starts_with("HTTP/1.1 "), "{response:?}");
        assert!(response.last().unwrap().contains(&format!("http://{}/", server.web_address())));
    }
    assert_eq!(anna.drain(), [""; 0]);
}
