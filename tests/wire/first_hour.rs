//! A beginner's mistake is shown to them, with its cause.

use std::io::Read;

use crate::support::rooms::Frame;
use crate::support::web::http;
use crate::support::{self, Rooms, Text};

const TLS_HELLO: &[u8] = b"\x16\x03\x01\x02\x00\x01\x00";

#[track_caller]
fn assert_says(text: &str, parts: &[&str]) {
    assert!(parts.iter().all(|part| text.contains(part)), "{parts:?} in {text}");
}

#[test]
fn a_refused_line_shows_its_bytes_and_their_cause() {
    let server = support::start(&[]);
    let cases: [(&[u8], [&str; 2]); 9] = [
        (
            b"\xFF\xFB\x1F\xFF\xFB\x20LOGIN$Anna\r\n",
            [r"\xff\xfb\u{1f}", "telnet. In PuTTY, choose the connection type Raw"],
        ),
        (b"\0\x0BLOGIN$Anna\n", [r"\0\u{b}LOGIN$Anna", "writeUTF"]),
        (b"\0\x0ALOGIN$Anna", [r#""\0""#, "writeUTF"]),
        (b"CPING\n\0LOGIN$Anna\n", [r"\0LOGIN$Anna", "C string"]),
        (b"\xEF\xBB\xBFLOGIN$Anna\n", [r"\u{feff}LOGIN", "byte order mark"]),
        (b"\xFF\xFEL\0O\0\n", [r"\xff\xfeL\0", "UTF-16"]),
        (b"\0\0\0\x01\x0a", [r"\0\0\0", "binary frame"]),
        (b"LOGIN\n", ["A field is missing", "single quotes, or the $ is lost"]),
        (b"LOG\x07N$Anna\n", [r"LOG\u{7}N", "Unknown code"]),
    ];
    for (bytes, parts) in cases {
        let mut client = Text::connect(&server);
        client.send_bytes(bytes);
        assert_says(&client.expect_start("CONSM$Error: "), &parts);
    }
}

#[test]
fn a_first_line_without_lf_gets_one_hint_and_can_still_be_finished() {
    let server = support::start(&[]);
    let starts = [&b"LOGIN$An"[..], b"LOGIN$Ben\rCPING\r", b"LOGIN$Cleo\0", b"\xFF\xFB\x1F"];
    let [mut anna, mut ben, mut cleo, mut putty] = starts.map(|start| {
        let client = Text::connect(&server);
        client.send_bytes(start);
        client
    });
    assert_says(&anna.next(), &["\"LOGIN$An\" has arrived", "End every line with LF"]);
    assert_says(&ben.next(), &[r"LOGIN$Ben\rCPING\r", "A CR alone"]);
    assert_says(&cleo.next(), &[r"LOGIN$Cleo\0", "C string"]);
    assert_says(&putty.next(), &["telnet"]);
    anna.send("na");
    assert_eq!(anna.next(), "CHNAM$Anna");
}

#[test]
fn the_wrong_port_names_the_right_one() {
    let server = support::start(&[]);
    let (text, web) = (
        format!("port {}.", server.text_address().port()),
        format!("port {}.", server.web_address().port()),
    );
    for (bytes, parts) in [
        (&b"LOGIN$Anna\n"[..], ["\"LOGI\"", &text]),
        (b"GET / HTTP/1.1\r\n", ["http://", &web]),
        (TLS_HELLO, ["TLS", &web]),
    ] {
        let mut client = Rooms::connect(&server);
        client.send_bytes(bytes);
        let Frame::Ko(12, reason) = client.next() else { panic!("no ko") };
        assert_says(&reason, &parts);
    }
    for (bytes, parts) in
        [(&b"LOGIN$Anna\n"[..], ["LOGIN$Anna", &text]), (TLS_HELLO, ["TLS", "http://"])]
    {
        let mut body = String::new();
        http(&server, bytes).1.read_to_string(&mut body).unwrap();
        assert_says(&body, &parts);
    }
}
