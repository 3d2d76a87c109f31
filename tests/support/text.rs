//! A client of the text protocol. Its messages are lines without their LF.

use std::io::{BufRead, BufReader};

use super::connection::dial;
use super::{Connection, Inbox, Listening};

pub type Text = Connection<String>;

impl Inbox<String> {
    /// Skips to exactly this line, and returns the lines before it.
    #[track_caller]
    pub fn expect(&mut self, line: &str) -> Vec<String> {
        self.before(line, |seen| seen == line)
    }

    /// Skips to a line with this start, and returns the rest of that line.
    #[track_caller]
    pub fn expect_start(&mut self, start: &str) -> String {
        self.wait_for(start, |line| line.starts_with(start))[start.len()..].into()
    }

    /// Skips to a line that contains `part`, and returns that line.
    #[track_caller]
    pub fn expect_part(&mut self, part: &str) -> String {
        self.wait_for(part, |line| line.contains(part))
    }
}

impl Text {
    pub fn connect(server: &impl Listening) -> Text {
        Text::open(dial(server.addresses()[0]), |socket, delivery| {
            for line in BufReader::new(socket).split(b'\n').map_while(Result::ok) {
                match String::from_utf8(line).expect("the server sends UTF-8") {
                    ping if ping == "SPING" => delivery.ping(ping, b"PINGB\n"),
                    line => delivery.message(line),
                }
            }
        })
    }

    /// Logs in under a name that is free, and reads up to the announcement of that.
    #[track_caller]
    pub fn login(server: &impl Listening, name: &str) -> Text {
        let mut client = Text::connect(server);
        client.send(&format!("LOGIN${name}"));
        client.expect(&format!("CONSM${name} has joined the Server"));
        client
    }

    #[track_caller]
    pub fn send(&self, line: &str) {
        self.send_bytes(format!("{line}\n").as_bytes());
    }

    /// Every unread line that the server has sent so far. The answer to a ping marks the end.
    #[track_caller]
    pub fn drain(&mut self) -> Vec<String> {
        self.send("CPING");
        self.expect("PINGB")
    }

    /// Forgets what is unread, sends `line`, and returns all that it caused for this client.
    #[track_caller]
    pub fn ask(&mut self, line: &str) -> Vec<String> {
        self.drain();
        self.send(line);
        self.drain()
    }

    /// Sends a line that must cause one error line and nothing else. Returns the reason.
    #[track_caller]
    pub fn refused(&mut self, line: &str) -> String {
        match &self.ask(line)[..] {
            [only] if let Some(reason) = only.strip_prefix("CONSM$Error: ") => reason.into(),
            lines => panic!("{line:?} should get one error line, and got {lines:?}"),
        }
    }

    /// Returns the new lobby's id.
    #[track_caller]
    pub fn create_lobby(&mut self) -> u32 {
        self.send("CRTLB\nLISTP");
        self.expect_start("CONSM$Players in lobby nr. ").trim_end_matches(':').parse().unwrap()
    }

    #[track_caller]
    pub fn join(&mut self, lobby: u32) {
        self.send(&format!("JOINL${lobby}\nLISTP"));
        self.expect(&format!("CONSM$Players in lobby nr. {lobby}:"));
    }

    #[track_caller]
    pub fn token(&mut self) -> String {
        self.send("TOKEN");
        self.expect_start("TOKEN$")
    }

    /// Votes for the first allowed seat whenever asked. Returns `humans` or `ghosts`, who won.
    /// In a game of several players, give each one a thread.
    #[track_caller]
    pub fn play(&mut self) -> String {
        let mut target = None;
        loop {
            let line = self.next();
            if let Some(outcome) = line.strip_prefix("CONSM$Game over: ") {
                return outcome.trim_end_matches(" win!").into();
            } else if line.starts_with("CONSM$Vote for ") {
                target = line.chars().find(char::is_ascii_digit);
            } else if line.starts_with("GVOTR$") || line.starts_with("HVOTR$") {
                let target = target.expect("the choices come before the request");
                self.send(&format!("CVOTE${}${target}", &line[6..7]));
            }
        }
    }
}
