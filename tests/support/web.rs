//! A client of the web protocol. Its messages are envelopes. A control frame is shown as one too,
//! with the `cmd` `(ping)`, `(pong)` or `(close)`, and its payload or close code as `data`.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};
use tungstenite::protocol::frame::{Frame, FrameSocket};

use super::connection::{Delivery, dial};
use super::{Connection, Listening, PATIENCE};

pub type Web = Connection<Value>;

/// An upgrade request without its closing blank line. The key is the example in RFC 6455.
pub const UPGRADE: &str = "GET / HTTP/1.1\r\nHost: train.test:1874\r\nUpgrade: websocket\r\n\
    Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n\
    Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n";

/// Sends `request` to the web port. Returns the response's head, and the socket at its body.
pub fn http(server: &impl Listening, request: &[u8]) -> (String, TcpStream) {
    let mut socket = dial(server.addresses()[1]);
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    socket.write_all(request).unwrap();
    let (mut head, mut byte) = (String::new(), [0]);
    while !head.ends_with("\r\n\r\n") {
        socket.read_exact(&mut byte).unwrap_or_else(|error| panic!("{error} after {head:?}"));
        head.push(byte[0].into());
    }
    (head, socket)
}

/// A frame as a client must send it.
pub fn masked(mut frame: Frame) -> Vec<u8> {
    frame.header_mut().mask = Some([0x18, 0x73, 0xB0, 0xDA]);
    let mut bytes = Vec::new();
    frame.format(&mut bytes).unwrap();
    bytes
}

pub fn text_frame(text: &str) -> Vec<u8> {
    masked(Frame::message(text.to_string(), OpCode::Data(Data::Text), true))
}

pub fn envelope(cmd: &str, data: Value) -> Vec<u8> {
    text_frame(&json!({"cmd": cmd, "data": data, "cmdType": 1}).to_string())
}

fn read(socket: &TcpStream, delivery: &Delivery<Value>) {
    let mut frames = FrameSocket::new(socket);
    while let Ok(Some(frame)) = frames.read(None) {
        let shown = |cmd| json!({"cmd": cmd, "data": String::from_utf8_lossy(frame.payload())});
        match frame.header().opcode {
            OpCode::Control(Control::Ping) => {
                delivery.ping(shown("(ping)"), &masked(Frame::pong(frame.payload().to_vec())));
            }
            OpCode::Control(Control::Pong) => delivery.message(shown("(pong)")),
            OpCode::Control(_) => {
                let code = frame.payload().first_chunk().map(|code| u16::from_be_bytes(*code));
                delivery.message(json!({"cmd": "(close)", "data": code}));
            }
            OpCode::Data(kind) => {
                let envelope: Value = serde_json::from_slice(frame.payload()).expect("JSON");
                assert!(kind == Data::Text && envelope["cmdType"] == 1, "{kind} {envelope}");
                delivery.message(envelope);
            }
        }
    }
}

impl Web {
    #[track_caller]
    pub fn connect(server: &impl Listening) -> Web {
        Web::upgrade(server, format!("{UPGRADE}\r\n").as_bytes())
    }

    #[track_caller]
    pub fn upgrade(server: &impl Listening, request: &[u8]) -> Web {
        let (head, socket) = http(server, request);
        assert!(head.starts_with("HTTP/1.1 101 "), "{head}");
        socket.set_read_timeout(None).unwrap();
        Web::open(socket, read)
    }

    /// Logs in under a name that is free, and reads up to the announcement of that.
    #[track_caller]
    pub fn login(server: &impl Listening, name: &str) -> Web {
        let mut client = Web::connect(server);
        client.send("login", json!({"name": name}));
        client.expect_notice(&format!("{name} has joined the Server"));
        client
    }

    /// The token from the `welcome` that this client has had.
    pub fn token(&self) -> String {
        let welcome = self.seen.iter().find(|message| message["cmd"] == "welcome");
        welcome.and_then(|welcome| welcome["data"]["token"].as_str()).expect("a token").into()
    }

    #[track_caller]
    pub fn send(&self, cmd: &str, data: Value) {
        self.send_bytes(&envelope(cmd, data));
    }

    /// Skips to the next `cmd`, and returns its data.
    #[track_caller]
    pub fn expect(&mut self, cmd: &str) -> Value {
        self.wait_for(cmd, |message| message["cmd"] == cmd)["data"].take()
    }

    /// Skips to exactly this notice, and returns the messages before it.
    #[track_caller]
    pub fn expect_notice(&mut self, text: &str) -> Vec<Value> {
        self.before(text, |message| message["cmd"] == "notice" && message["data"]["text"] == text)
    }

    /// Every unread message that the server has sent so far. The answer to a ping marks the end.
    #[track_caller]
    pub fn drain(&mut self) -> Vec<Value> {
        self.send("ping", Value::Null);
        self.before("pong", |message| message["cmd"] == "pong")
    }

    /// Forgets what is unread, sends a command, and returns the data of its `answer`.
    #[track_caller]
    pub fn ask(&mut self, cmd: &str, data: Value, answer: &str) -> Value {
        self.drain();
        self.send(cmd, data);
        self.expect(answer)
    }

    /// Sends a command that must get an `error`, and returns its code.
    #[track_caller]
    pub fn refused(&mut self, cmd: &str, data: Value) -> String {
        let error = self.ask(cmd, data, "error");
        assert!(error["cmd"] == cmd && error["reason"].is_string(), "{error}");
        error["code"].as_str().expect("a code").into()
    }

    /// Returns the new lobby's id.
    #[track_caller]
    pub fn create_lobby(&mut self) -> u32 {
        self.ask("createLobby", Value::Null, "lobby")["id"].as_u64().expect("an id") as u32
    }

    #[track_caller]
    pub fn join(&mut self, lobby: u32) {
        self.ask("joinLobby", json!({"id": lobby}), "chats");
    }

    /// Votes for the first allowed seat whenever it may. Returns `humans` or `ghosts`, who won.
    #[track_caller]
    pub fn play(&mut self) -> String {
        let mut voted_in = Value::Null;
        loop {
            let game = self.expect("game");
            if let Some(winner) = game["winner"].as_str() {
                return winner.into();
            } else if game["turn"] != voted_in && !game["choices"][0].is_null() {
                self.send("vote", json!({"seat": game["choices"][0]}));
                voted_in = game["turn"].clone();
            }
        }
    }
}
