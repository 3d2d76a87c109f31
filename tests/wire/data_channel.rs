//! The game over UDP.

use std::net::{IpAddr, SocketAddr, TcpListener, UdpSocket};

use crate::player::Protocol;
use crate::support::rooms::LEAVE_ROOM;
use crate::support::udp::{NO_VOTE, State};
use crate::support::{self, Rooms, Udp};
use crate::table::Table;

fn udp(table: &mut Table, seat: usize) -> &mut Udp {
    table.players[seat].udp.as_mut().unwrap()
}

/// Sends a datagram, and returns the state that answers it.
fn answer(udp: &mut Udp, tail: &[u8]) -> State {
    udp.send(tail);
    udp.next()
}

/// A client that has started a game on its own.
fn alone(address: SocketAddr) -> (Rooms, Udp) {
    let mut anna = Rooms::connect_to(address);
    let room = anna.create("Sleeper");
    anna.join("Anna", room);
    anna.start(room);
    let udp = anna.board();
    (anna, udp)
}

/// Wine accepts a UDP socket at 127.0.0.2, but binds it to every address, and sends from 127.0.0.1.
fn can_send_from(ip: &str) -> bool {
    let Ok(sender) = UdpSocket::bind((ip, 0)) else { return false };
    let loopback = if ip.contains(':') { "::1" } else { "127.0.0.1" };
    let receiver = UdpSocket::bind((loopback, 0)).unwrap();
    receiver.set_read_timeout(Some(support::PATIENCE)).unwrap();
    sender.send_to(b"?", receiver.local_addr().unwrap()).unwrap();
    receiver.recv_from(&mut [0]).unwrap().1 == sender.local_addr().unwrap()
}

#[test]
fn the_channel_is_at_the_address_that_tcp_reached() {
    let cases = [
        ("127.0.0.1", "127.0.0.1"),
        ("0.0.0.0", "127.0.0.1"),
        ("0.0.0.0", "127.0.0.2"),
        ("::1", "::1"),
        ("::", "::1"),
        ("::", "127.0.0.1"),
        ("::", "127.0.0.2"),
    ];
    for (bound, reached) in cases {
        if TcpListener::bind((bound, 0)).is_err() || !can_send_from(reached) {
            println!("Left out {reached} on {bound}: this machine cannot use one of them");
            continue;
        }
        let server = support::start(&["--bind", bound]);
        let ip: IpAddr = reached.parse().unwrap();
        let address = SocketAddr::new(ip, server.rooms_address().port());
        let (_anna, mut udp) = alone(address);
        assert_eq!(udp.socket.peer_addr().unwrap(), address);
        // The client's socket is connected, so answers from any other address would not arrive.
        udp.play();
    }
}

#[test]
fn state_is_the_seats_view_and_is_pushed_when_that_changes() {
    let mut table = Table::new([Protocol::Rooms; 6], &["--night-seconds", "45"]);
    let ghost = table.ghost;
    let (victim, listener) = if ghost < 3 { (5, 4) } else { (0, 1) };
    let night = answer(udp(&mut table, ghost), &[0x01]);
    let roles = |others| std::array::from_fn(|seat| if seat == ghost { 3 } else { others });
    let expected = State {
        sequence: night.sequence,
        turn: 1,
        phase: 0,
        winner: 0,
        your_seat: ghost as u8,
        flags: 0,
        choices: table.humans.map(|seat| seat as u8).into(),
        your_vote: NO_VOTE,
        millis_left: night.millis_left.clamp(25_000, 45_000),
        names: std::array::from_fn(|seat| table.name(seat)),
        roles: roles(1),
    };
    assert_eq!(night, expected);

    let before = answer(udp(&mut table, listener), &[0x01]);
    table.decide(&[ghost], victim);
    let day = udp(&mut table, listener).next();
    assert_eq!((day.sequence, day.turn, day.phase, day.flags), (before.sequence + 1, 2, 1, 1));

    let humans = Vec::from_iter(table.humans.into_iter().filter(|&seat| seat != victim));
    table.decide(&humans, ghost);
    let end = udp(&mut table, listener).repeat(|_| {}, |state| state.turn == 3);
    let mut revealed = roles(1);
    revealed[victim] = 2;
    assert_eq!((end.phase, end.winner, end.roles, end.choices), (2, 1, revealed, vec![]));
}

#[test]
fn a_vote_for_another_turn_or_with_a_lower_counter_is_ignored() {
    let mut table = Table::of(Protocol::Rooms);
    let (ghost, [helper, humans @ ..]) = (table.ghost, table.humans);
    table.decide(&[ghost], helper);
    let [voter, a, b, c] = humans.map(|seat| seat as u8);
    let mut vote = |turn, counter: u16, seat| {
        let [high, low] = counter.to_be_bytes();
        answer(udp(&mut table, humans[0]), &[0x02, turn, high, low, seat]).your_vote
    };
    assert_eq!([vote(1, 9, a), vote(3, 9, a)], [NO_VOTE; 2], "other turns");
    assert_eq!([vote(2, 0, a), vote(2, 0, a)], [a; 2], "a repeat");
    assert_eq!(vote(2, 256, b), b);
    assert_eq!([vote(2, 255, a), vote(2, 0, a)], [b; 2], "overtaken");
    assert_eq!([vote(2, 900, voter), vote(2, 901, 6)], [b; 2], "refused");
    assert_eq!(vote(2, 257, c), c, "a refused vote's counter was not taken");

    table.decide(&humans[1..], helper);
    table.decide(&[ghost], humans[3]);
    let udp = udp(&mut table, humans[0]);
    let state =
        udp.repeat(|udp| udp.vote(4, 0, a), |state| state.turn == 4 && state.your_vote == a);
    assert_eq!(state.roles[helper], 4, "each turn counts afresh");
}

/// The server answers datagrams in order. So once it has answered a later one, it is certain
/// that it did not answer those before.
#[track_caller]
fn assert_unanswered(datagrams: &[&[u8]], later: &mut Udp) {
    let stray = UdpSocket::bind("127.0.0.1:0").unwrap();
    for datagram in datagrams {
        stray.send_to(datagram, later.socket.peer_addr().unwrap()).unwrap();
    }
    answer(&mut Udp::open(later.socket.peer_addr().unwrap(), later.ticket), &[0x01]);
    stray.set_nonblocking(true).unwrap();
    assert!(stray.recv(&mut [0; 512]).is_err());
}

#[test]
fn only_datagrams_with_a_ticket_are_answered_but_all_of_those() {
    let mut table = Table::of(Protocol::Rooms);
    let udp = udp(&mut table, 0);
    let mut wrong = [&udp.ticket[..], &[0x01]].concat();
    wrong[15] ^= 1;
    let short = udp.ticket[..15].to_vec();
    assert_unanswered(&[&[], &[0x01], &short, &wrong, &[0; 17], &[7; 1400]], udp);

    for tail in [&[][..], &[0x09], &[0x02, 1], &[0x01; 100]] {
        assert_eq!(answer(udp, tail).your_vote, NO_VOTE);
    }
}

#[test]
fn a_ticket_lasts_until_the_next_game_or_until_its_client_leaves() {
    let server = support::start(&[]);
    let (_ben, mut witness) = alone(server.rooms_address());
    let (mut anna, mut first) = alone(server.rooms_address());
    first.play();
    assert_eq!(answer(&mut Udp::open(server.rooms_address(), first.ticket), &[0x01]).phase, 2);

    anna.start(2);
    let mut second = anna.board();
    assert_unanswered(&[&[&first.ticket[..], &[0x01]].concat()], &mut second);
    anna.request(LEAVE_ROOM, &2u32.to_be_bytes()).unwrap();
    assert_unanswered(&[&[&second.ticket[..], &[0x01]].concat()], &mut witness);
}

#[test]
fn when_one_port_closes_the_others_still_get_their_state_and_it_can_call_from_another() {
    let mut table = Table::of(Protocol::Rooms);
    let (ghost, [victim, closed, others @ ..]) = (table.ghost, table.humans);
    for seat in table.humans {
        answer(udp(&mut table, seat), &[0x01]);
    }
    let ticket = table.players[closed].udp.take().unwrap().ticket;
    table.decide(&[ghost], victim);
    for seat in others {
        assert_eq!(udp(&mut table, seat).next().turn, 2);
    }
    table.players[closed].udp = Some(Udp::open(table.server.rooms_address(), ticket));
    assert_eq!(table.vote(closed, ghost), Ok(()));
}
