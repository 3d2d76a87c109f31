//! A game over a network that drops, doubles and reorders datagrams.

use std::net::{SocketAddr, UdpSocket};
use std::thread::{self, JoinHandle};

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::player::Protocol;
use crate::support::udp::State;
use crate::support::{PATIENCE, Udp};
use crate::table::Table;

/// How many datagrams a relay dropped, doubled and let be overtaken.
type Mishaps = [usize; 3];

/// Stands between one client and the server, until the client sends an empty datagram.
fn start_relay(server: SocketAddr, seed: u64) -> (SocketAddr, JoinHandle<Mishaps>) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(PATIENCE)).unwrap();
    let address = socket.local_addr().unwrap();
    let relay = thread::spawn(move || {
        let (mut dice, mut mishaps) = (StdRng::seed_from_u64(seed), Mishaps::default());
        let (mut buffer, mut client) = ([0; 512], None);
        // Each datagram on its way, with the number of later ones that it lets pass.
        let mut on_the_way: Vec<(u32, Vec<u8>, SocketAddr)> = Vec::new();
        while let Ok((size @ 1.., from)) = socket.recv_from(&mut buffer) {
            let client = *client.get_or_insert(from);
            let to = if from == server { client } else { server };
            let late = dice.random_range(2..8);
            let (mishap, delays) = match dice.random_range(0..100) {
                0..30 => (Some(0), vec![]),
                30..55 => (Some(1), vec![0, late]),
                55..70 => (Some(2), vec![late]),
                _ => (None, vec![0]),
            };
            mishap.into_iter().for_each(|kind| mishaps[kind] += 1);
            on_the_way.extend(delays.into_iter().map(|delay| (delay, buffer[..size].into(), to)));
            for (_, datagram, to) in on_the_way.extract_if(.., |(delay, ..)| *delay == 0) {
                socket.send_to(&datagram, to).unwrap();
            }
            on_the_way.iter_mut().for_each(|(delay, ..)| *delay -= 1);
        }
        mishaps
    });
    (address, relay)
}

/// All `voters` choose `target`. All but the last, whose vote ends the phase, first choose `decoy`,
/// so that the relay has stale votes to deliver late.
fn elect(channels: &mut [Udp], turn: u8, voters: &[usize], decoy: usize, target: usize) {
    let wait_for_turn = |udp: &mut Udp| udp.repeat(Udp::hello, |state| state.turn >= turn);
    wait_for_turn(&mut channels[voters[0]]);
    for &voter in voters {
        let is_last = voters.last() == Some(&voter);
        for (counter, seat) in
            [(1, decoy as u8), (2, target as u8)].into_iter().skip(is_last.into())
        {
            let has_arrived = |s: &State| s.turn > turn || (s.turn, s.your_vote) == (turn, seat);
            channels[voter].repeat(|udp| udp.vote(turn, counter, seat), has_arrived);
        }
    }
}

#[test]
fn every_vote_is_counted_when_a_relay_drops_30_percent_and_doubles_and_reorders_others() {
    let mut table = Table::new([Protocol::Rooms; 6], &["--seed", "3"]);
    let (mut channels, mut relays) = (Vec::new(), Vec::new());
    for (seed, player) in (1..).zip(&table.players) {
        let (address, relay) = start_relay(table.server.rooms_address(), seed);
        channels.push(Udp::open(address, player.udp.as_ref().unwrap().ticket));
        relays.push(relay);
    }

    let (ghost, [a, b, c, d, e]) = (table.ghost, table.humans);
    let script = [
        (vec![ghost], b, a),
        (vec![b, c, d, e], ghost, a),
        (vec![ghost], c, b),
        (vec![c, d, e], b, ghost),
    ];
    for (turn, (voters, decoy, target)) in (1..).zip(&script) {
        elect(&mut channels, turn, voters, *decoy, *target);
    }

    for (seat, udp) in channels.iter_mut().enumerate() {
        let end = udp.repeat(Udp::hello, |state| state.phase == 2);
        assert_eq!((end.winner, [ghost, a, b, c].map(|n| end.roles[n])), (1, [3, 4, 2, 1]));
        udp.socket.send(&[]).unwrap();

        // TCP confirms each vote that was counted: every one of them, once, and in order.
        let mut expected = Vec::new();
        for (voters, decoy, target) in script.iter().filter(|(voters, ..)| voters.contains(&seat)) {
            expected.extend((voters.last() != Some(&seat)).then_some(*decoy));
            expected.push(*target);
        }
        let heard = table.players[seat].transcript();
        let confirmed = heard.iter().filter(|line| line.starts_with("Your vote"));
        let confirmed = confirmed.map(|line| line[line.len() - 2..][..1].parse().unwrap());
        assert_eq!(confirmed.collect::<Vec<usize>>(), expected, "seat {seat}");
    }
    let mishaps = Vec::from_iter(relays.into_iter().map(|relay| relay.join().unwrap()));
    assert!((0..3).all(|kind| mishaps.iter().any(|counts| counts[kind] > 0)), "{mishaps:?}");
}
