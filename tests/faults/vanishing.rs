//! Clients that go without a goodbye.

use std::thread;

use serde_json::json;

use crate::bystanders::Bystanders;
use crate::misbehaving::NO_LIMITS;
use crate::rogue::{Rogue, WIRES, Wire};
use crate::support::rooms::Frame;
use crate::support::{Process, Rooms, Text, Udp, Web};

/// Four nights and four days.
const LAST_TURN: u8 = 8;

/// A player who follows the game by its announcements, which every protocol carries.
enum Guest {
    Text(Text),
    Web(Web),
    Rooms(Rooms, Option<Udp>),
}

impl Guest {
    fn join(server: &Process, wire: Wire, name: &str, lobby: u32) -> Guest {
        let mut guest = match wire {
            Wire::Text => Guest::Text(Text::login(server, name)),
            Wire::Web => Guest::Web(Web::login(server, name)),
            Wire::Rooms => Guest::Rooms(Rooms::login(server, name, lobby), None),
        };
        match &mut guest {
            Guest::Text(client) => client.join(lobby),
            Guest::Web(client) => client.join(lobby),
            Guest::Rooms(..) => {}
        }
        guest
    }

    /// Empty for a message that is no announcement.
    fn next_announcement(&mut self) -> String {
        match self {
            Guest::Text(client) => client.expect_start("CONSM$"),
            Guest::Web(client) => client.expect("notice")["text"].as_str().unwrap().into(),
            Guest::Rooms(client, udp) => match client.next() {
                Frame::Message(sender, text) if sender.is_empty() => text,
                Frame::DataChannel(address, ticket) => {
                    *udp = Some(Udp::open(address, ticket));
                    String::new()
                }
                _ => String::new(),
            },
        }
    }

    fn vote(&mut self, turn: u8, own_seat: u8, seat: u8) {
        match self {
            Guest::Text(client) => client.send(&format!("CVOTE${own_seat}${seat}")),
            Guest::Web(client) => client.send("vote", json!({"seat": seat})),
            Guest::Rooms(_, udp) => {
                let udp = udp.as_mut().expect("the data channel comes first");
                udp.repeat(|udp| udp.vote(turn, 1, seat), |s| s.your_vote == seat || s.turn > turn);
            }
        }
    }

    /// Plays until `last_turn`, in which it may still vote. Returns false if the game ends first.
    fn vanish_in(mut self, last_turn: u8, votes_first: bool) -> bool {
        let (mut turn, mut own_seat) = (0, 0);
        loop {
            let text = self.next_announcement();
            let mut digits = text.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
            if text.starts_with("Game over") {
                return false;
            } else if text.contains("You sit in seat") {
                own_seat = digits.next_back().unwrap();
            } else if text.starts_with("Vote for") || text.starts_with("Please wait") {
                turn += 1;
                if let Some(seat) = digits.next().filter(|_| turn < last_turn || votes_first) {
                    self.vote(turn, own_seat, seat);
                }
                if turn == last_turn {
                    return true;
                }
            }
        }
    }
}

fn vanish_at_every_step(wire: Wire) {
    // A web client has a token, so its seat is held for a moment before an NPC gets it.
    let server = Process::server(&["--rate-limit", "0", "--resume-seconds", "0.01", "--seed", "1"]);
    let mut bystanders = Bystanders::gather(&server);
    let mut names = (0..1000).map(|number| format!("Guest{number}"));
    for (turn, votes_first) in (1..=LAST_TURN).flat_map(|turn| [(turn, false), (turn, true)]) {
        let has_vanished = |name: String| {
            let guest = Guest::join(&server, wire, &name, bystanders.lobby);
            let playing = thread::spawn(move || guest.vanish_in(turn, votes_first));
            bystanders.round();
            bystanders.wait_until_gone(&name);
            playing.join().unwrap()
        };
        assert!(names.any(has_vanished), "no game lasted until turn {turn}");
    }
    bystanders.assert_unharmed(server);
}

#[test]
fn a_text_player_vanishes_at_every_step_of_a_game() {
    vanish_at_every_step(Wire::Text);
}

#[test]
fn a_web_player_vanishes_at_every_step_of_a_game() {
    vanish_at_every_step(Wire::Web);
}

#[test]
fn a_rooms_player_vanishes_at_every_step_of_a_game() {
    vanish_at_every_step(Wire::Rooms);
}

#[test]
fn clients_that_connect_and_reset_in_a_loop_leave_no_trace() {
    let server = Process::server(&NO_LIMITS);
    let mut bystanders = Bystanders::gather(&server);
    let name = |number| format!("Flicker{number}");
    bystanders.during(|| {
        for (number, wire) in (0..150).zip(WIRES.into_iter().cycle()) {
            Rogue::dial(&server, wire).reset();
            let mut rogue = Rogue::login(&server, wire, &name(number));
            // Each is cut off at another byte, up to the middle of the answers.
            let chat = wire.chat("Bye").repeat(3);
            rogue.send(&chat[..chat.len() * number / 149]);
            rogue.reset();
        }
    });
    (0..150).for_each(|number| bystanders.wait_until_gone(&name(number)));
    let lobbies = bystanders.tess.ask("LISTL");
    let lobbies = lobbies.iter().filter(|line| line.starts_with("CONSM$Lobby nr."));
    assert_eq!(lobbies.count(), 1);
    bystanders.assert_unharmed(server);
}
