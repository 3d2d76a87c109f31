//! The text client against servers that are absent, half finished, or the original.

use std::io::Write;
use std::net::{Shutdown, SocketAddr};
use std::time::Duration;

use socket2::{Domain, Socket, Type};

use crate::support::{Process, binary};
use crate::{Mock, client};

#[test]
fn with_no_server_it_says_so_in_one_line() {
    // Bound, so that no other test can take the port, but not listening.
    let closed = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    closed.bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into()).unwrap();
    let address = closed.local_addr().unwrap().as_socket().unwrap().to_string();
    for (server, start) in [(&address[..], "Cannot connect to"), ("127.0.0.1:port", "Cannot find")]
    {
        let mut anna = Process::spawn(binary().args(["client", server]));
        assert_eq!(anna.finish(), (Some(1), Vec::new()));
        let [line] = &anna.stderr.seen[..] else { panic!("{:?}", anna.stderr.seen) };
        assert!(line.starts_with(&format!("{start} {server}")), "{line}");
    }
}

#[test]
fn unknown_and_broken_lines_are_shown_and_survived() {
    let mock = Mock::new();
    let mut anna = client(mock.address, &["Anna"]);
    let mut socket = mock.accept();
    let endless = format!("CONSM${}", "x".repeat(100_000));
    for (line, shown) in [
        (&b"HELLO there"[..], "An unknown line from the server: HELLO there"),
        (b"CHATM", "An unknown line from the server: CHATM"),
        (b"\xc3", "An unknown line from the server: \\xc3"),
        (b"GVOTR$x$y", "A vote request without a seat from the server: GVOTR$x$y"),
        (b"HVOTR$99$| A: 0 || B: 1 |", "| A: 0 || B: 1 |"),
        (b"CHATM$Eve: \x1b[2Jboo\r", "Eve:  [2Jboo"),
        (endless.as_bytes(), "A line past 8 KiB from the server: CONSM$xxx"),
        (b"CONSM still here", "still here"),
    ] {
        socket.write_all(&[line, b"\n"].concat()).unwrap();
        anna.stdout.expect_start(shown);
    }
    socket.write_all(b"CONSM$no LF").unwrap();
    socket.shutdown(Shutdown::Write).unwrap();
    anna.stdout.expect("A last line without its LF from the server: CONSM$no LF");
    anna.stderr.expect_start("Lost connection to the server");
    assert_eq!(anna.wait().code(), Some(1));
}

#[test]
fn it_works_with_a_server_that_ignores_unknown_codes() {
    let mock = Mock::new();
    let mut anna = client(mock.address, &["Anna"]);
    let (mut socket, mut sent) = mock.accept_lines();
    socket.write_all(b"CHNAM$Anna\r\nSPING\r\n").unwrap();
    sent.expect("PINGB");
    anna.type_in("hello");
    sent.expect("CHATL$hello");
    anna.child.stdin = None;
    sent.expect("QUITR");
    socket.write_all(b"CHATM$Ben: bye\r\nQUITC\r\n").unwrap();
    anna.stdout.expect("Ben: bye");
    assert!(anna.wait().success());
}

#[test]
fn unanswered_pings_are_reported_once_and_so_is_the_first_answer() {
    let mock = Mock::new();
    let mut anna = client(mock.address, &["Anna", "--ping-seconds", "0.02"]);
    let (mut socket, mut sent) = mock.accept_lines();
    for _ in 0..6 {
        sent.expect("CPING");
    }
    socket.write_all(b"PINGB\n").unwrap();
    let before = anna.stdout.expect("Connection to the server restored");
    assert_eq!(before, ["Lost connection to the server"]);
}

#[test]
fn a_server_that_never_says_goodbye_does_not_hang_it() {
    let mock = Mock::new();
    let mut anna = client(mock.address, &["Anna"]);
    assert_eq!(anna.finish().0, Some(1));
    assert_eq!(anna.stderr.seen, ["Left without the server's goodbye."]);
}

#[test]
fn a_server_that_ignores_quit_and_keeps_talking_does_not_hang_it() {
    let mock = Mock::new();
    let mut anna = client(mock.address, &["Anna"]);
    let (mut socket, mut sent) = mock.accept_lines();
    anna.type_in("/quit");
    sent.expect("QUITR");
    let (ticks, line) = (crossbeam_channel::tick(Duration::from_millis(50)), b"CHATM$Ben: stay\n");
    std::thread::spawn(move || ticks.iter().try_for_each(|_| socket.write_all(line)));
    assert_eq!(anna.wait().code(), Some(1));
    assert_eq!(anna.stderr.seen, ["Left without the server's goodbye."]);
}

#[test]
fn an_error_about_token_is_hidden_and_one_about_a_command_is_not() {
    for (error, shown) in [
        ("CONSM$Error: no such code", "Error: no such code"),
        ("CONSM$Unknown command: TOKEN", "Unknown command: TOKEN"),
        ("ERROR$what?", "An unknown line from the server: ERROR$what?"),
    ] {
        let mock = Mock::new();
        let mut anna = client(mock.address, &["Anna"]);
        let (mut socket, mut sent) = mock.accept_lines();
        writeln!(socket, "CHNAM$Anna\n{error}\nCONSM$marker").unwrap();
        anna.stdout.expect_start("Welcome aboard");
        assert_eq!(anna.stdout.next(), "marker");
        anna.type_in("/ready");
        sent.expect("READY");
        writeln!(socket, "{error}").unwrap();
        assert_eq!(anna.stdout.next(), shown);
    }
}

#[test]
fn only_a_server_with_extensions_gets_the_hint_about_ready() {
    let train = "| Anna: 0 || B: 1 || C: 2 || D: 3 || E: 4 || F: 5 |";
    let kicked_off = train.replace("Anna", "Anna(kicked off)");
    for (token, train, has_hint) in
        [("TOKEN$01", train, true), ("", train, false), ("TOKEN$01", &kicked_off, false)]
    {
        let mock = Mock::new();
        let mut anna = client(mock.address, &["Anna"]);
        let mut socket = mock.accept();
        let phase = format!("CONSM$Please wait, ghosts are active\nCONSM${train}");
        writeln!(socket, "CHNAM$Anna\n{token}\n{phase}\nCONSM$marker").unwrap();
        let shown = anna.stdout.expect("marker");
        assert_eq!(shown.last().unwrap().contains("type /r"), has_hint, "{shown:#?}");
    }
}
