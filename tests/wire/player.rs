//! A client of any protocol, so that a rule which all three share is written down once.

use serde_json::{Value, json};

use crate::support::rooms::{self, Frame, join_payload, padded, unpadded};
use crate::support::{Connection, Listening, Rooms, Text, Udp, Web, web};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    Text,
    Web,
    Rooms,
}

pub const PROTOCOLS: [Protocol; 3] = [Protocol::Text, Protocol::Web, Protocol::Rooms];

/// Runs `test` for each protocol. A failure's output shows which one it had reached.
pub fn on_every_protocol(test: impl Fn(Protocol)) {
    for protocol in PROTOCOLS {
        println!("{protocol:?}");
        test(protocol);
    }
}

pub enum Client {
    Text(Text),
    Web(Web),
    Rooms(Rooms),
}

/// Evaluates `$body` for whichever kind of client a player has.
macro_rules! any_client {
    ($client:expr, $name:ident => $body:expr) => {
        match $client {
            Client::Text($name) => $body,
            Client::Web($name) => $body,
            Client::Rooms($name) => $body,
        }
    };
}

/// A message as a person reads it: `name: text`, an announcement, or `Error: reason`.
trait Readable {
    fn line(&self) -> Option<String>;
}

impl Readable for String {
    fn line(&self) -> Option<String> {
        let shown = self.strip_prefix("CONSM$").or(self.strip_prefix("CHATM$"));
        shown.or((self == "SPING").then_some("(ping)")).map(String::from)
    }
}

impl Readable for Value {
    fn line(&self) -> Option<String> {
        let field = |name| self["data"][name].as_str().expect(name);
        match self["cmd"].as_str()? {
            "notice" => Some(field("text").into()),
            "chat" => Some(format!("{}: {}", field("from"), field("text"))),
            "error" => Some(format!("Error: {}", field("reason"))),
            "(ping)" => Some("(ping)".into()),
            _ => None,
        }
    }
}

impl Readable for Frame {
    fn line(&self) -> Option<String> {
        match self {
            Frame::Message(sender, text) if sender.is_empty() => Some(text.clone()),
            Frame::Message(sender, text) => Some(format!("{sender}: {text}")),
            Frame::Ko(_, reason) => Some(format!("Error: {reason}")),
            Frame::Ping => Some("(ping)".into()),
            _ => None,
        }
    }
}

fn lines(messages: &[impl Readable]) -> Vec<String> {
    messages.iter().filter_map(Readable::line).collect()
}

/// Each request returns once the server has carried it out, with the reason if it was refused.
pub struct Player {
    pub name: String,
    pub client: Client,
    pub udp: Option<Udp>,
    lobby: u32,
}

impl Player {
    pub fn connect(server: &impl Listening, protocol: Protocol) -> Player {
        let client = match protocol {
            Protocol::Text => Client::Text(Text::connect(server)),
            Protocol::Web => Client::Web(Web::connect(server)),
            Protocol::Rooms => Client::Rooms(Rooms::connect(server)),
        };
        Player { name: String::new(), client, udp: None, lobby: 0 }
    }

    pub fn login(server: &impl Listening, protocol: Protocol, wish: &str) -> Player {
        let mut player = Player::connect(server, protocol);
        player.take_name(wish);
        player
    }

    /// Logs in or renames. A rooms client does that by passing through a room.
    pub fn take_name(&mut self, wish: &str) -> &str {
        let is_new = self.name.is_empty();
        self.name = match &mut self.client {
            Client::Text(text) => {
                text.send(&format!("{}${wish}", if is_new { "LOGIN" } else { "NAMEC" }));
                text.expect_start("CHNAM$")
            }
            Client::Web(web) => {
                web.send(if is_new { "login" } else { "rename" }, json!({"name": wish}));
                let answer = web.expect(if is_new { "welcome" } else { "renamed" });
                answer["name"].as_str().unwrap().into()
            }
            Client::Rooms(client) => {
                let room = client.create("");
                client.join(wish, room);
                let members = client.request(rooms::GET_ROOM, &room.to_be_bytes()).unwrap();
                client.request(rooms::LEAVE_ROOM, &room.to_be_bytes()).unwrap();
                let you = members[4..].chunks(33).find(|member| member[32] & 2 != 0);
                unpadded(&you.expect("one member is you")[..32])
            }
        };
        &self.name
    }

    pub fn create_lobby(&mut self) -> u32 {
        self.lobby = match &mut self.client {
            Client::Text(text) => text.create_lobby(),
            Client::Web(web) => web.create_lobby(),
            Client::Rooms(client) => {
                let room = client.create("");
                client.join(&self.name, room);
                room
            }
        };
        self.lobby
    }

    pub fn join(&mut self, lobby: u32) -> Result<(), String> {
        let frame = (rooms::JOIN_ROOM, &join_payload(&self.name, lobby)[..]);
        self.request(&format!("JOINL${lobby}"), ("joinLobby", json!({"id": lobby})), frame)?;
        self.lobby = lobby;
        Ok(())
    }

    pub fn leave(&mut self) -> Result<(), String> {
        let frame = (rooms::LEAVE_ROOM, &self.lobby.to_be_bytes()[..]);
        self.request("LEAVL", ("leaveLobby", Value::Null), frame)
    }

    pub fn start(&mut self) -> Result<(), String> {
        let frame = (rooms::START_ROOM, &self.lobby.to_be_bytes()[..]);
        self.request("STGAM", ("startGame", Value::Null), frame)
    }

    /// Chats in the lobby.
    pub fn say(&mut self, text: &str) -> Result<(), String> {
        let command = ("chat", json!({"scope": "lobby", "text": text}));
        self.request(&format!("CHATL${text}"), command, (rooms::POST_MESSAGE, &padded(text, 128)))
    }

    fn request(
        &mut self,
        line: &str,
        (cmd, data): (&str, Value),
        (kind, payload): (u8, &[u8]),
    ) -> Result<(), String> {
        let known = any_client!(&self.client, client => client.seen.len());
        match &mut self.client {
            Client::Text(text) => {
                text.send(&format!("{line}\nCPING"));
                text.pick("PINGB", |line| line == "PINGB");
            }
            Client::Web(client) => {
                let ping = web::envelope("ping", Value::Null);
                client.send_bytes(&[web::envelope(cmd, data), ping].concat());
                client.pick("pong", |message| message["cmd"] == "pong");
            }
            Client::Rooms(client) => drop(client.request(kind, payload)),
        }
        let caused = any_client!(&self.client, client => lines(&client.seen[known..]));
        let reason = caused.iter().find_map(|line| line.strip_prefix("Error: "));
        reason.map_or(Ok(()), |reason| Err(reason.into()))
    }

    /// Skips to a line that starts with `start`, and returns the lines up to it and with it.
    #[track_caller]
    pub fn hear(&mut self, start: &str) -> Vec<String> {
        self.hear_one(start, |line| line.starts_with(start))
    }

    #[track_caller]
    pub fn hear_one(&mut self, what: &str, matches: impl Fn(&str) -> bool) -> Vec<String> {
        let mut heard = Vec::new();
        let mut is_last = |line: Option<String>| {
            heard.extend(line.clone());
            line.is_some_and(|line| matches(&line))
        };
        any_client!(&mut self.client, client => drop(client.wait_for(what, |m| is_last(m.line()))));
        heard
    }

    /// Every unread line that the server has sent so far.
    #[track_caller]
    pub fn drain(&mut self) -> Vec<String> {
        any_client!(&mut self.client, client => lines(&client.drain()))
    }

    /// Every line since connecting.
    pub fn transcript(&mut self) -> Vec<String> {
        self.drain();
        any_client!(&self.client, client => lines(&client.seen))
    }

    #[track_caller]
    pub fn until_closed(&mut self) -> Vec<String> {
        any_client!(&mut self.client, client => lines(&client.until_closed()))
    }

    pub fn answer_pings(&self, is_on: bool) {
        any_client!(&self.client, client => Connection::answer_pings(client, is_on))
    }

    /// Answers one ping by hand.
    pub fn pong(&self) {
        let frame = tungstenite::protocol::frame::Frame::pong(Vec::new());
        match &self.client {
            Client::Text(text) => text.send("PINGB"),
            Client::Web(client) => client.send_bytes(&web::masked(frame)),
            Client::Rooms(client) => client.send_bytes(&rooms::frame(rooms::PONG, &[])),
        }
    }

    /// Plays the game that has started. Returns `humans` or `ghosts`, who won.
    pub fn play(&mut self) -> String {
        any_client!(&mut self.client, client => client.play())
    }
}

/// Logs in one player for each protocol given, and gathers them in the first one's lobby.
/// Nothing is left unread.
pub fn party<const N: usize>(server: &impl Listening, kinds: [Protocol; N]) -> (u32, [Player; N]) {
    let names = ["Anna", "Ben", "Cleo", "Dora", "Emil", "Finn"];
    let mut players: [Player; N] =
        std::array::from_fn(|n| Player::login(server, kinds[n], names[n]));
    let lobby = players[0].create_lobby();
    for player in &mut players[1..] {
        player.join(lobby).unwrap();
    }
    for player in &mut players {
        player.drain();
    }
    (lobby, players)
}
