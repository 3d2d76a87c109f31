//! A client of the rooms protocol's data channel.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::time::{Duration, Instant};

use super::PATIENCE;
use super::rooms::unpadded;

pub const NO_VOTE: u8 = 255;

/// How long to wait for a state before calling again.
const RETRY: Duration = Duration::from_millis(20);

pub struct Udp {
    /// Connected, so it takes datagrams only from the address that it calls.
    pub socket: UdpSocket,
    pub ticket: [u8; 16],
    /// Every state received, in the order of arrival.
    pub seen: Vec<State>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub sequence: u32,
    pub turn: u8,
    pub phase: u8,
    pub winner: u8,
    pub your_seat: u8,
    pub flags: u8,
    pub choices: Vec<u8>,
    pub your_vote: u8,
    pub millis_left: u32,
    pub names: [String; 6],
    pub roles: [u8; 6],
}

impl State {
    fn parse(bytes: &[u8]) -> State {
        assert_eq!(bytes.len(), 15 + 6 * 33, "{bytes:02x?}");
        let number_at = |at: usize| u32::from_be_bytes(bytes[at..at + 4].try_into().unwrap());
        let seat = |n: usize| &bytes[15 + 33 * n..][..33];
        State {
            sequence: number_at(0),
            turn: bytes[4],
            phase: bytes[5],
            winner: bytes[6],
            your_seat: bytes[7],
            flags: bytes[8],
            choices: (0..8).filter(|seat| bytes[9] & (1 << seat) != 0).collect(),
            your_vote: bytes[10],
            millis_left: number_at(11),
            names: std::array::from_fn(|n| unpadded(&seat(n)[..32])),
            roles: std::array::from_fn(|n| seat(n)[32]),
        }
    }
}

impl Udp {
    pub fn open(server: SocketAddr, ticket: [u8; 16]) -> Udp {
        let own: IpAddr =
            if server.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() };
        let socket = UdpSocket::bind((own, 0)).unwrap();
        socket.connect(server).unwrap();
        socket.set_read_timeout(Some(RETRY)).unwrap();
        Udp { socket, ticket, seen: Vec::new() }
    }

    pub fn hello(&self) {
        self.send(&[0x01]);
    }

    pub fn vote(&self, turn: u8, counter: u16, seat: u8) {
        let [high, low] = counter.to_be_bytes();
        self.send(&[0x02, turn, high, low, seat]);
    }

    /// Sends the ticket, followed by `tail`.
    pub fn send(&self, tail: &[u8]) {
        self.socket.send(&[&self.ticket, tail].concat()).unwrap();
    }

    /// The next state, if one comes within a moment.
    pub fn receive(&mut self) -> Option<State> {
        let mut datagram = [0; 512];
        let size = self.socket.recv(&mut datagram).ok()?;
        self.seen.push(State::parse(&datagram[..size]));
        self.seen.last().cloned()
    }

    /// The very next state. It sends nothing to get one.
    #[track_caller]
    pub fn next(&mut self) -> State {
        self.repeat(|_| {}, |_| true)
    }

    /// Makes a `call`, and again after each silence, until a state matches.
    #[track_caller]
    pub fn repeat(&mut self, call: impl Fn(&Udp), matches: impl Fn(&State) -> bool) -> State {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            call(self);
            if let Some(state) = std::iter::from_fn(|| self.receive()).find(&matches) {
                return state;
            }
        }
        panic!("Timed out while waiting for a state. The latest: {:?}", self.seen.last());
    }

    /// Votes for the first allowed seat whenever it may. Returns `humans` or `ghosts`, who won.
    #[track_caller]
    pub fn play(&mut self) -> String {
        let mut state = self.repeat(Udp::hello, |_| true);
        while state.winner == 0 {
            let (turn, choice) = (state.turn, state.choices.first().copied());
            let call = |udp: &Udp| choice.map_or_else(|| udp.hello(), |to| udp.vote(turn, 1, to));
            state = self.repeat(call, |state| state.turn > turn);
        }
        ["humans", "ghosts"][usize::from(state.winner) - 1].into()
    }
}
