//! Plays the manual's examples against a real server. The clients here decode nothing, since
//! the examples are to be compared with the very bytes that were sent.

use std::collections::BTreeMap;
use std::error::Error;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream, UdpSocket};
use std::time::Duration;

use tungstenite::{Message, WebSocket};

use crate::notation::{self, Protocol, Session, Variables, from_hex, sorted_json, to_hex};
use crate::support::{Listening, Process, binary};

type Outcome<T> = Result<T, Box<dyn Error>>;

const PATIENCE: Duration = Duration::from_secs(20);
const CLOSED: &str = "(closed)";
const SERVER_PINGS: [&str; 2] = ["SPING", "00 00 00 01 92 "];

/// The error tells of the first place at which the server and the manual differ.
pub fn replay(manual: &str, protocol: Protocol) -> Result<(), String> {
    let sessions = notation::sessions(manual, protocol);
    assert!(!sessions.is_empty(), "the part has no examples");
    sessions.iter().try_for_each(|session| replay_session(session, protocol))
}

fn replay_session(session: &Session, protocol: Protocol) -> Result<(), String> {
    // The examples leave pings unanswered, so there are none unless an example asks for them.
    let options = ["--port", "0", "--ping-seconds", "1000"];
    let mut command = binary();
    command.args(options).args(&session.options).envs(session.variable.clone());
    let server = Process::spawn(&mut command).listening();
    let mut clients = BTreeMap::new();
    let mut variables = Variables::default();
    for step in &session.steps {
        for letter in step.clients.chars() {
            let client = clients
                .entry(letter)
                .or_insert_with(|| Client::connect(&server, protocol, letter, &variables).unwrap());
            let outcome = match step.message.as_str() {
                "(closes)" => Ok(()),
                message if step.is_sent => client.send(&variables.fill_in(message)),
                message => client.expect(message, &mut variables),
            };
            outcome.map_err(|error| format!("PROTOCOL.txt:{}, {letter}: {error}", step.line))?;
            if step.message.starts_with("(close") {
                clients.remove(&letter);
            }
        }
    }
    let end = session.steps.last().map_or(0, |step| step.line);
    clients.iter_mut().try_for_each(|(letter, client)| {
        let outcome = client.expect_nothing_more();
        outcome.map_err(|error| format!("After PROTOCOL.txt:{end}, {letter}: {error}"))
    })
}

enum Client {
    /// With the ending of its lines.
    Lines(BufReader<TcpStream>, &'static str),
    Web(Box<WebSocket<TcpStream>>),
    Frames(TcpStream),
    Datagrams(UdpSocket),
}

fn dial(address: SocketAddr) -> Outcome<TcpStream> {
    let socket = TcpStream::connect(address)?;
    socket.set_nodelay(true)?;
    socket.set_read_timeout(Some(PATIENCE))?;
    Ok(socket)
}

impl Client {
    fn connect(
        server: &Process,
        protocol: Protocol,
        letter: char,
        variables: &Variables,
    ) -> Outcome<Client> {
        let [text, web, rooms] = server.addresses();
        Ok(match (protocol, letter) {
            (Protocol::Text, _) => Self::Lines(BufReader::new(dial(text)?), "\n"),
            (Protocol::Web, 'H') => Self::Lines(BufReader::new(dial(web)?), "\r\n"),
            (Protocol::Web, _) => {
                Self::Web(tungstenite::client(format!("ws://{web}/"), dial(web)?)?.0.into())
            }
            (Protocol::Rooms, 'A'..='Z') => Self::Frames(dial(rooms)?),
            (Protocol::Rooms, _) => {
                let port = from_hex(&variables.fill_in("<port:2>"));
                let socket = UdpSocket::bind("127.0.0.1:0")?;
                socket.connect(("127.0.0.1", u16::from_be_bytes([port[0], port[1]])))?;
                socket.set_read_timeout(Some(PATIENCE))?;
                Self::Datagrams(socket)
            }
        })
    }

    fn send(&mut self, message: &str) -> Outcome<()> {
        match self {
            Self::Lines(input, ending) => write!(input.get_mut(), "{message}{ending}")?,
            Self::Web(socket) => socket.send(message.into())?,
            Self::Frames(socket) => socket.write_all(&from_hex(message))?,
            Self::Datagrams(socket) => _ = socket.send(&from_hex(message))?,
        }
        Ok(())
    }

    fn receive(&mut self) -> Outcome<String> {
        Ok(match self {
            Self::Lines(input, ending) => {
                let mut line = String::new();
                match input.read_line(&mut line)? {
                    0 => CLOSED.into(),
                    _ => line.strip_suffix(*ending).ok_or("a line has the wrong ending")?.into(),
                }
            }
            Self::Web(socket) => match socket.read()? {
                Message::Text(json) => sorted_json(&json),
                Message::Close(_) => CLOSED.into(),
                other => format!("{other:?}"),
            },
            Self::Frames(socket) if socket.peek(&mut [0])? == 0 => CLOSED.into(),
            Self::Frames(socket) => {
                let mut length = [0; 4];
                socket.read_exact(&mut length)?;
                let mut body = vec![0; u32::from_be_bytes(length) as usize];
                socket.read_exact(&mut body)?;
                to_hex(&length) + &to_hex(&body)
            }
            Self::Datagrams(socket) => {
                let mut datagram = [0; 1024];
                let size = socket.recv(&mut datagram)?;
                to_hex(&datagram[..size])
            }
        })
    }

    fn expect(&mut self, pattern: &str, variables: &mut Variables) -> Outcome<()> {
        loop {
            let message = self.receive().map_err(|error| format!("expected {pattern}: {error}"))?;
            if variables.fits(pattern, &message) {
                return Ok(());
            } else if !SERVER_PINGS.contains(&message.as_str()) {
                return Err(format!("\nexpected {pattern}\nreceived {message}").into());
            }
        }
    }

    /// Whatever else the examples caused would come before the answer to a ping.
    fn expect_nothing_more(&mut self) -> Outcome<()> {
        let (ping, answer) = match self {
            Self::Lines(..) => ("CPING", "PINGB"),
            Self::Web(_) => (r#"{"cmd":"ping"}"#, r#"{"cmd":"pong","cmdType":1,"data":null}"#),
            Self::Frames(_) => ("00 00 00 01 09", "00 00 00 01 80 "),
            // UDP has no such order. The sequence numbers in the examples show any extra state.
            Self::Datagrams(_) => return Ok(()),
        };
        self.send(ping)?;
        self.expect(answer, &mut Variables::default())
    }
}
