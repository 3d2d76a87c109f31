//! A client of the rooms protocol, on TCP.

use std::io::{self, BufReader, Read};
use std::net::{IpAddr, SocketAddr};

use super::connection::dial;
use super::{Connection, Listening, Udp};

pub const CREATE_ROOM: u8 = 0x01;
pub const JOIN_ROOM: u8 = 0x02;
pub const LEAVE_ROOM: u8 = 0x03;
pub const START_ROOM: u8 = 0x04;
pub const GET_ROOMS: u8 = 0x05;
pub const GET_ROOM: u8 = 0x06;
pub const GET_CHATS: u8 = 0x07;
pub const POST_MESSAGE: u8 = 0x08;
pub const PING: u8 = 0x09;
pub const PONG: u8 = 0x0A;
pub const READY: u8 = 0x0B;

pub type Rooms = Connection<Frame>;

/// A frame from the server.
#[derive(Clone, Debug, PartialEq)]
pub enum Frame {
    Ok(Vec<u8>),
    Ko(u16, String),
    /// The sender and the content.
    Message(String, String),
    DataChannel(SocketAddr, [u8; 16]),
    Ping,
}

pub fn frame(kind: u8, payload: &[u8]) -> Vec<u8> {
    [&(1 + payload.len() as u32).to_be_bytes()[..], &[kind], payload].concat()
}

/// `text` as a `char[size]`.
pub fn padded(text: &str, size: usize) -> Vec<u8> {
    [text.as_bytes(), &vec![0; size - text.len()]].concat()
}

/// The text in a `char[n]`.
pub fn unpadded(field: &[u8]) -> String {
    str::from_utf8(field).expect("a field holds whole characters").trim_end_matches('\0').into()
}

pub fn join_payload(name: &str, room: u32) -> Vec<u8> {
    [padded(name, 32), room.to_be_bytes().into()].concat()
}

fn read_frame(input: &mut impl Read) -> io::Result<Frame> {
    let mut length = [0; 4];
    input.read_exact(&mut length)?;
    let mut body = vec![0; u32::from_be_bytes(length) as usize];
    input.read_exact(&mut body)?;
    let payload = &body[1..];
    let number_at = |at: usize| u16::from_be_bytes([payload[at], payload[at + 1]]);
    Ok(match (body[0], payload.len()) {
        (0x80, _) => Frame::Ok(payload.into()),
        (0x81, 130) => Frame::Ko(number_at(0), unpadded(&payload[2..])),
        (0x90, 160) => Frame::Message(unpadded(&payload[..32]), unpadded(&payload[32..])),
        (0x91, 35) => {
            let ip = match (payload[0], <[u8; 16]>::try_from(&payload[1..17]).unwrap()) {
                (4, [a, b, c, d, ..]) => IpAddr::from([a, b, c, d]),
                (6, octets) => IpAddr::from(octets),
                (family, _) => panic!("family {family}"),
            };
            Frame::DataChannel((ip, number_at(17)).into(), payload[19..].try_into().unwrap())
        }
        (0x92, 0) => Frame::Ping,
        _ => panic!("no frame looks like {body:02x?}"),
    })
}

impl Rooms {
    pub fn connect(server: &impl Listening) -> Rooms {
        Rooms::connect_to(server.addresses()[2])
    }

    pub fn connect_to(address: SocketAddr) -> Rooms {
        Rooms::open(dial(address), |socket, delivery| {
            let mut input = BufReader::new(socket);
            loop {
                match read_frame(&mut input) {
                    Ok(Frame::Ping) => delivery.ping(Frame::Ping, &frame(PONG, &[])),
                    Ok(other) => delivery.message(other),
                    Err(_) => return,
                }
            }
        })
    }

    /// Connects and joins a room, which logs the client in.
    #[track_caller]
    pub fn login(server: &impl Listening, name: &str, room: u32) -> Rooms {
        let mut client = Rooms::connect(server);
        client.join(name, room);
        client
    }

    /// The payload of the next `ok`, or the code of a `ko`. Events stay in the inbox.
    #[track_caller]
    pub fn response(&mut self) -> Result<Vec<u8>, u16> {
        match self.pick("ok or ko", |frame| matches!(frame, Frame::Ok(_) | Frame::Ko(..))) {
            Frame::Ok(payload) => Ok(payload),
            Frame::Ko(code, reason) if !reason.is_empty() => Err(code),
            other => panic!("{other:?} gives no reason"),
        }
    }

    #[track_caller]
    pub fn request(&mut self, kind: u8, payload: &[u8]) -> Result<Vec<u8>, u16> {
        self.send_bytes(&frame(kind, payload));
        self.response()
    }

    /// Returns the new room's id.
    #[track_caller]
    pub fn create(&mut self, name: &str) -> u32 {
        let id = self.request(CREATE_ROOM, &padded(name, 32)).expect("ok");
        u32::from_be_bytes(id.try_into().expect("four bytes"))
    }

    #[track_caller]
    pub fn join(&mut self, name: &str, room: u32) {
        assert_eq!(self.request(JOIN_ROOM, &join_payload(name, room)), Ok(vec![]));
    }

    #[track_caller]
    pub fn start(&mut self, room: u32) {
        assert_eq!(self.request(START_ROOM, &room.to_be_bytes()), Ok(vec![]));
    }

    #[track_caller]
    pub fn post(&mut self, text: &str) {
        assert_eq!(self.request(POST_MESSAGE, &padded(text, 128)), Ok(vec![]));
    }

    /// Skips to exactly this message, and returns the frames before it.
    #[track_caller]
    pub fn expect(&mut self, sender: &str, content: &str) -> Vec<Frame> {
        let wanted = Frame::Message(sender.into(), content.into());
        self.before(&format!("{wanted:?}"), |frame| *frame == wanted)
    }

    /// Every unread frame that the server has sent so far. The answer to a ping marks the end.
    #[track_caller]
    pub fn drain(&mut self) -> Vec<Frame> {
        self.send_bytes(&frame(PING, &[]));
        self.before("ok", |frame| *frame == Frame::Ok(vec![]))
    }

    /// Waits for `data_channel`, and opens it.
    #[track_caller]
    pub fn board(&mut self) -> Udp {
        match self.pick("data_channel", |frame| matches!(frame, Frame::DataChannel(..))) {
            Frame::DataChannel(address, ticket) => Udp::open(address, ticket),
            _ => unreachable!(),
        }
    }

    /// Plays the game that has started. Returns `humans` or `ghosts`, who won.
    #[track_caller]
    pub fn play(&mut self) -> String {
        self.board().play()
    }
}
