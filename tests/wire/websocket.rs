//! The layers below the web protocol: HTTP, the upgrade, and WebSocket frames.

use std::io::Read;
use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::support::web::{UPGRADE, envelope, http, masked};
use crate::support::{self, Listening, Process, Text, Web};

/// The head and the body of the response, which the server must end by closing.
fn fetch(server: &impl Listening, method_and_path: &str) -> (String, String) {
    let request = format!("{method_and_path} HTTP/1.1\r\nHost: train.test\r\n\r\n");
    let (head, mut socket) = http(server, request.as_bytes());
    let mut body = String::new();
    socket.read_to_string(&mut body).unwrap();
    (head, body)
}

fn header<'a>(head: &'a str, name: &str) -> &'a str {
    let value = head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "));
    value.unwrap_or_else(|| panic!("no {name} in {head}"))
}

fn status(head: &str) -> &str {
    &head[9..12]
}

fn upgrade_status(server: &impl Listening, request: &str) -> String {
    status(&http(server, format!("{request}\r\n").as_bytes()).0).into()
}

fn data_frame(kind: Data, payload: &[u8], is_final: bool) -> Vec<u8> {
    masked(Frame::message(payload.to_vec(), OpCode::Data(kind), is_final))
}

#[test]
fn the_built_in_files_are_served_with_their_types_and_a_policy_against_inline_script() {
    let server = support::start(&[]);
    let (_, page) = fetch(&server, "GET /");
    let quoted = page.split('"').filter(|word| !word.contains([' ', ':']));
    let linked = Vec::from_iter(quoted.map(|file| format!("/{}", file.trim_start_matches('/'))));
    let first = |extension| linked.iter().find(|file| file.ends_with(extension)).expect(extension);
    let files = [
        ("/", "text/html; charset=utf-8"),
        ("/?lobby=7", "text/html; charset=utf-8"),
        ("/netmgr.js", "text/javascript; charset=utf-8"),
        (first(".js"), "text/javascript; charset=utf-8"),
        (first(".css"), "text/css; charset=utf-8"),
    ];
    for (path, content_type) in files {
        let (head, body) = fetch(&server, &format!("GET {path}"));
        assert_eq!((status(&head), header(&head, "Content-Type")), ("200", content_type), "{path}");
        assert_eq!(header(&head, "Content-Length"), body.len().to_string());
        let policy = header(&head, "Content-Security-Policy");
        assert!(policy.contains("script-src 'self';") && !policy.contains("unsafe"), "{policy}");
        assert_eq!(fetch(&server, &format!("HEAD {path}")), (head, String::new()));
    }
}

#[test]
fn anything_else_is_404_or_405() {
    let server = support::start(&[]);
    for path in ["/nothing", "/Cargo.toml", "/../Cargo.toml", "/%2e%2e/", "/src/lib.rs", "//"] {
        assert_eq!(status(&fetch(&server, &format!("GET {path}")).0), "404", "{path}");
    }
    for method in ["POST", "PUT", "DELETE", "OPTIONS"] {
        let (head, _) = fetch(&server, &format!("{method} /"));
        assert_eq!((status(&head), header(&head, "Allow")), ("405", "GET, HEAD"));
    }
    assert_eq!(status(&http(&server, b"LOGIN$Anna\n").0), "400");
}

#[test]
fn an_upgrade_is_accepted_on_any_path_and_as_firefox_words_it() {
    let server = support::start(&[]);
    let (head, _) = http(&server, format!("{UPGRADE}\r\n").as_bytes());
    assert_eq!(header(&head, "Sec-WebSocket-Accept"), "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=");
    assert!(!head.contains("Sec-WebSocket-Protocol"));

    let cases = [
        ("Connection: Upgrade", "Connection: keep-alive, Upgrade", "101"),
        ("Upgrade: websocket", "upgrade: WebSocket", "101"),
        ("GET /", "GET /any/path?x=1", "101"),
        ("Version: 13", "Version: 8", "426"),
        ("Sec-WebSocket-Key", "X-Key", "400"),
        ("Connection: Upgrade", "Connection: close", "400"),
        ("GET /", "POST /", "405"),
    ];
    for (usual, other, status) in cases {
        assert_eq!(upgrade_status(&server, &UPGRADE.replace(usual, other)), status, "{other}");
    }
}

#[test]
fn an_origin_must_be_the_host_or_loopback_or_allowed() {
    let allowed = ["--allow-origin", "http://lab.test:8000", "--allow-origin", "https://two.test/"];
    let mut server = Process::server(&allowed);
    let cases = [
        ("http://train.test:1874", "101"),
        ("http://localhost:3000", "101"),
        ("http://127.0.0.1", "101"),
        ("http://[::1]:8080", "101"),
        ("http://lab.test:8000", "101"),
        ("https://two.test", "101"),
        ("http://other.test", "403"),
        ("http://train.test:80", "403"),
        ("http://lab.test:8001", "403"),
        ("http://localhost.other.test", "403"),
        ("http://127.0.0.1.other.test", "403"),
        ("null", "403"),
    ];
    for (origin, status) in cases {
        let request = format!("{UPGRADE}Origin: {origin}\r\n");
        assert_eq!(upgrade_status(&server, &request), status, "{origin}");
    }
    server.stderr.expect_part("--allow-origin http://other.test");
}

#[test]
fn a_stock_client_talks_and_closes_with_the_handshake() {
    let server = support::start(&[]);
    let socket = TcpStream::connect(server.web_address()).unwrap();
    socket.set_read_timeout(Some(support::PATIENCE)).unwrap();
    let url = format!("ws://{}/", server.web_address());
    let (mut client, _) = tungstenite::client(url, socket).unwrap();
    client.send(r#"{"cmd": "ping"}"#.into()).unwrap();
    assert!(client.read().unwrap().to_text().unwrap().contains("pong"));

    let farewell = CloseFrame { code: 1001.into(), reason: "".into() };
    client.close(Some(farewell.clone())).unwrap();
    assert_eq!(client.read().unwrap(), tungstenite::Message::Close(Some(farewell)));
    assert!(matches!(client.read(), Err(tungstenite::Error::ConnectionClosed)));
}

#[test]
fn a_message_may_come_with_the_upgrade_or_a_byte_at_a_time_or_in_fragments() {
    let server = support::start(&[]);
    let login = envelope("login", json!({"name": "Győző"}));
    let mut client = Web::upgrade(&server, &[UPGRADE.as_bytes(), b"\r\n", &login].concat());
    assert_eq!(client.expect("welcome")["name"], "Győző");

    client.trickle(&envelope("rename", json!({"name": "Győzőné"})));
    assert_eq!(client.expect("renamed")["name"], "Győzőné");

    // The cut is inside a character, and a ping frame may stand between fragments.
    let start =
        data_frame(Data::Text, b"{\"cmd\": \"rename\", \"data\": {\"name\": \"Zo\xC3", false);
    let end = data_frame(Data::Continue, b"\xAB\"}}", true);
    client.send_bytes(&[start, masked(Frame::ping("there?")), end].concat());
    assert_eq!(client.expect("(pong)"), "there?");
    assert_eq!(client.expect("renamed")["name"], "Zoë");
}

#[test]
fn a_binary_frame_is_refused_and_the_connection_goes_on() {
    let server = support::start(&[]);
    let mut client = Web::connect(&server);
    client.send_bytes(&data_frame(Data::Binary, br#"{"cmd": "ping"}"#, true));
    assert_eq!(client.next()["data"]["code"], "malformed");
    assert!(client.drain().is_empty());
}

#[test]
fn a_breach_of_websocket_itself_gets_an_error_and_a_close() {
    let server = support::start(&[]);
    let breaches = [
        ("not masked", b"\x81\x02{}".to_vec(), 1002),
        ("a reserved opcode", b"\x83\x80\0\0\0\0".to_vec(), 1002),
        ("nothing to continue", data_frame(Data::Continue, b"{}", true), 1002),
        ("not UTF-8", data_frame(Data::Text, b"\xFF", true), 1007),
    ];
    for (breach, bytes, code) in breaches {
        let mut client = Web::connect(&server);
        client.send_bytes(&bytes);
        assert_eq!(client.next()["data"]["code"], "malformed", "{breach}");
        assert_eq!(client.until_closed(), [json!({"cmd": "(close)", "data": code})], "{breach}");
    }
}

#[test]
fn a_close_frame_is_no_quit_so_a_reloaded_page_can_resume() {
    let server = support::start(&[]);
    let mut page = Web::login(&server, "Anna");
    let mut ben = Text::login(&server, "Ben");
    ben.join(page.create_lobby());
    page.send_bytes(&masked(Frame::close(None)));
    page.expect("(close)");
    assert_eq!(page.until_closed(), [Value::Null; 0]);
    ben.expect("CONSM$Anna has lost connection");

    Web::connect(&server).ask("resume", json!({"token": page.token()}), "welcome");
    ben.expect("CONSM$Anna has reconnected");
}
