//! A well-behaved lobby, with one player on each protocol.

use std::thread;
use std::time::Duration;

use crossbeam_channel::RecvTimeoutError::Timeout;
use serde_json::json;

use crate::support::rooms::Frame;
use crate::support::{Process, Rooms, Text, Web};

/// Between two rounds. It keeps the lobby within the default rate limit.
const PAUSE: Duration = Duration::from_millis(100);

pub struct Bystanders {
    pub lobby: u32,
    pub tess: Text,
    wanda: Web,
    rolf: Rooms,
    /// Each of them has said this much.
    said: String,
    rounds: usize,
}

impl Bystanders {
    pub fn gather(server: &Process) -> Bystanders {
        let (mut tess, mut wanda) = (Text::login(server, "Tess"), Web::login(server, "Wanda"));
        let lobby = tess.create_lobby();
        wanda.join(lobby);
        let rolf = Rooms::login(server, "Rolf", lobby);
        Bystanders { lobby, tess, wanda, rolf, said: String::new(), rounds: 0 }
    }

    /// Everyone says a line, and they play a game to its end.
    pub fn round(&mut self) {
        self.rounds += 1;
        let line = format!("Round {}.", self.rounds);
        self.tess.send(&format!("CHATL${line}\nSTGAM"));
        self.wanda.send("chat", json!({"scope": "lobby", "text": line}));
        self.rolf.post(&line);
        self.said += &line;

        let Bystanders { tess, wanda, rolf, .. } = self;
        let winners = thread::scope(|scope| {
            let others = [scope.spawn(|| wanda.play()), scope.spawn(|| rolf.play())];
            (tess.play(), others.map(|player| player.join().unwrap()))
        });
        assert_eq!(winners.1, [winners.0.as_str(); 2]);
        self.catch_up();
    }

    /// Plays one round after another for as long as `fault` runs.
    pub fn during(&mut self, fault: impl FnOnce() + Send) {
        let (running, ended) = crossbeam_channel::bounded::<()>(0);
        thread::scope(|scope| {
            scope.spawn(move || {
                let _running = running;
                fault();
            });
            self.round();
            while ended.recv_timeout(PAUSE) == Err(Timeout) {
                self.round();
            }
        });
    }

    pub fn has_left(&self, name: &str) -> bool {
        self.tess.seen.contains(&format!("CONSM${name} has left the server."))
    }

    pub fn wait_until_gone(&mut self, name: &str) {
        if !self.has_left(name) {
            self.tess.expect(&format!("CONSM${name} has left the server."));
        }
    }

    /// For each of the three, all the chat that it has had from `sender`, joined up.
    pub fn heard_from(&mut self, sender: &str) -> [String; 3] {
        self.catch_up();
        let start = format!("CHATM${sender}: ");
        let text = self.tess.seen.iter().filter_map(|line| line.strip_prefix(&start));
        let web = self.wanda.seen.iter().filter(|message| message["data"]["from"] == sender);
        let web = web.filter_map(|message| message["data"]["text"].as_str());
        let rooms = self.rolf.seen.iter().filter_map(|frame| match frame {
            Frame::Message(from, content) if from == sender => Some(content.as_str()),
            _ => None,
        });
        [text.collect(), web.collect(), rooms.collect()]
    }

    /// After one more round, nothing is lost and no thread has panicked. Returns the log.
    pub fn assert_unharmed(mut self, mut server: Process) -> Vec<String> {
        self.round();
        for sender in ["Tess", "Wanda", "Rolf"] {
            assert_eq!(self.heard_from(sender), [self.said.as_str(); 3], "from {sender}");
        }
        server.child.kill().unwrap();
        server.wait();
        let log = std::mem::take(&mut server.stderr.seen);
        assert!(!log.iter().any(|line| line.contains("panicked")), "{log:#?}");
        log
    }

    fn catch_up(&mut self) {
        self.wanda.drain();
        self.rolf.drain();
        self.tess.drain();
    }
}
