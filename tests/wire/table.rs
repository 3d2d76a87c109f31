//! A game in which the test plays all six seats. No NPC votes and no phase runs out, so the test
//! decides all that happens, wherever the original ghost sits.

use serde_json::json;

use crate::player::{Client, Player, Protocol, party};
use crate::support::{self, Server};

pub struct Table {
    /// By seat.
    pub players: Vec<Player>,
    pub ghost: usize,
    /// The seats of those who began as humans, in order.
    pub humans: [usize; 5],
    pub turn: u8,
    votes_sent: u16,
    pub server: Server,
}

impl Table {
    /// Six players of one protocol, in their first night.
    pub fn of(protocol: Protocol) -> Table {
        Table::new([protocol; 6], &[])
    }

    pub fn new(protocols: [Protocol; 6], options: &[&str]) -> Table {
        let server = support::start(options);
        let (_, mut players) = party(&server, protocols);
        players[0].start().expect("six players can start");
        let mut seated = players.map(|mut player| {
            if let Client::Rooms(rooms) = &mut player.client {
                player.udp = Some(rooms.board());
            }
            let told = player.hear("Night 1:").join("\n");
            let seat = (0..6).find(|seat| told.contains(&format!("You sit in seat {seat}.")));
            (seat.expect("a seat"), told.contains("You are the original ghost."), player)
        });
        seated.sort_by_key(|(seat, ..)| *seat);
        assert!(seated.iter().map(|(seat, ..)| *seat).eq(0..6));

        let (ghosts, humans): (Vec<usize>, Vec<usize>) = (0..6).partition(|&seat| seated[seat].1);
        let humans = humans.try_into().expect("five humans");
        let players = seated.map(|(.., player)| player).into();
        Table { players, ghost: ghosts[0], humans, turn: 1, votes_sent: 0, server }
    }

    pub fn name(&self, seat: usize) -> String {
        self.players[seat].name.clone()
    }

    /// Returns the reason if the vote is refused.
    #[track_caller]
    pub fn vote(&mut self, seat: usize, target: usize) -> Result<(), String> {
        self.votes_sent += 1;
        let Player { client, udp, .. } = &self.players[seat];
        match client {
            Client::Text(text) => text.send(&format!("CVOTE${seat}${target}")),
            Client::Web(web) => web.send("vote", json!({"seat": target})),
            Client::Rooms(_) => {
                udp.as_ref().unwrap().vote(self.turn, self.votes_sent, target as u8)
            }
        }
        let answers = ["Your vote", "not your turn", "cannot be chosen"];
        let is_answer = |line: &str| answers.iter().any(|answer| line.contains(answer));
        let answer = self.players[seat].hear_one("the answer to a vote", is_answer).pop().unwrap();
        if answer.starts_with("Your vote") { Ok(()) } else { Err(answer) }
    }

    /// Casts the last votes of a phase. Returns what each seat then hears, up to the first line
    /// of the next phase or the end of the game.
    #[track_caller]
    pub fn decide(&mut self, voters: &[usize], target: usize) -> Vec<Vec<String>> {
        for &voter in voters {
            self.vote(voter, target).unwrap();
        }
        self.turn += 1;
        let phase = if self.turn % 2 == 1 { "Night" } else { "Day" };
        let heading = format!("{phase} {}:", self.turn.div_ceil(2));
        let is_next = |line: &str| line.starts_with(&heading) || line.starts_with("Game over:");
        self.players.iter_mut().map(|player| player.hear_one(&heading, is_next)).collect()
    }

    /// The `humans` accuse the first of their own, who in turn accuses the second.
    #[track_caller]
    pub fn accuse_a_human(&mut self, humans: &[usize]) -> Vec<Vec<String>> {
        self.vote(humans[0], humans[1]).unwrap();
        self.decide(&humans[1..], humans[0])
    }
}

/// The seats that heard exactly `line`.
pub fn who_heard(heard: &[Vec<String>], line: &str) -> Vec<usize> {
    (0..6).filter(|&seat| heard[seat].iter().any(|heard| heard == line)).collect()
}

pub const EVERYONE: [usize; 6] = [0, 1, 2, 3, 4, 5];

/// Two players of each protocol.
pub const MIXED: [Protocol; 6] = {
    use Protocol::*;
    [Text, Web, Rooms, Text, Web, Rooms]
};
