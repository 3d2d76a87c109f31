//! What the `scale` workload adds to the chat: the lobbies play, and the clients time pings.

use std::collections::{HashMap, HashSet};
use std::io;
use std::time::{Duration, Instant};

use crate::crowd::Crowd;
use crate::dialect::{Heard, vote};
use crate::traffic::{Group, Pastime};
use crate::workloads::SEATS;

const PING_INTERVAL: Duration = Duration::from_millis(2);
const START_GAME: &str = "STGAM\n";

#[derive(Default)]
pub struct Games {
    pub votes: usize,
    /// The lobbies in which somebody has been asked to vote, by position in the crowd.
    playing: HashSet<usize>,
    replies: Vec<(usize, String)>,
    /// `None` while no pings are timed.
    next_ping: Option<Instant>,
    pings_sent: usize,
    unanswered: HashMap<usize, Instant>,
    ping_times: Vec<Duration>,
}

impl Games {
    /// Returns once every lobby is playing.
    pub fn start(crowd: &mut Crowd, lobbies: &[Group]) -> io::Result<Games> {
        let mut games = Games::default();
        lobbies.iter().for_each(|lobby| crowd.send(lobby.members.start, START_GAME));
        games.play_until(crowd, "the games to start", |it| it.playing.len() >= lobbies.len())?;
        Ok(games)
    }

    pub fn start_timing(&mut self) {
        (self.next_ping, self.votes) = (Some(Instant::now()), 0);
    }

    /// Waits for the pings still on their way: the slowest must not be left out.
    pub fn finish_timing(&mut self, crowd: &mut Crowd) -> io::Result<Vec<Duration>> {
        self.next_ping = None;
        self.play_until(crowd, "the last pings", |games| games.unanswered.is_empty())?;
        Ok(std::mem::take(&mut self.ping_times))
    }

    fn play_until(
        &mut self,
        crowd: &mut Crowd,
        what: &str,
        is_done: impl Fn(&Games) -> bool,
    ) -> io::Result<()> {
        crowd.wait_for(what, |crowd| {
            self.act(crowd);
            crowd.listen(|client, heard| self.hear(client, heard))?;
            Ok(is_done(self))
        })
    }
}

impl Pastime for Games {
    fn hear(&mut self, client: usize, heard: Heard) {
        let is_admin = client.is_multiple_of(SEATS);
        match heard {
            Heard::VoteRequest(request) => {
                self.playing.insert(client / SEATS);
                self.replies.extend(vote(request).map(|vote| (client, vote)));
                self.votes += 1;
            }
            Heard::Announcement(text) if is_admin && text.starts_with(b"Game over:") => {
                self.replies.push((client, START_GAME.into()));
            }
            Heard::Pong => {
                self.ping_times.extend(self.unanswered.remove(&client).map(|sent| sent.elapsed()));
            }
            _ => {}
        }
    }

    fn act(&mut self, crowd: &mut Crowd) {
        for (client, reply) in self.replies.drain(..) {
            crowd.send(client, &reply);
        }
        // Pings keep their own pace whatever the server does, so a stall shows in all that it hits.
        while let Some(due) = self.next_ping.as_mut().filter(|due| **due <= Instant::now()) {
            *due += PING_INTERVAL;
            self.pings_sent += 1;
            // A prime stride spreads them over players and bystanders alike.
            let client = self.pings_sent * 7919 % crowd.size();
            self.unanswered.entry(client).or_insert_with(|| {
                crowd.send(client, crowd.dialect.ping());
                Instant::now()
            });
        }
    }
}
