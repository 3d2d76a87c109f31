//! The console client of the text protocol.

mod link;
mod showing;
mod typing;

use std::io;
use std::net::SocketAddr;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, at, never, select_biased};

use super::console::{Console, Style};
use super::keyboard::Typed;
use super::pinger::{Beat, ClientPinger, LOST, RESTORED, Sign};
use super::{PATIENCE, Settings, address, commands};
use crate::game::Seat;
use crate::message::sanitize::escaped;
use crate::protocols::DEFAULT_PORT;
use crate::protocols::text::code::*;
use crate::protocols::text::{Line, split_code};
use crate::server::trace::Direction;
use link::Link;
use typing::{COMMANDS, HELP};

/// After so many unanswered pings, a new socket is a better bet than the old one.
const PINGS_BEFORE_REDIAL: u32 = 3;

struct Session {
    console: Console,
    server: SocketAddr,
    link: Link,
    pinger: Sender<Sign>,
    name: String,
    is_greeted: bool,
    /// Known from the first vote request of a game.
    seat: Option<Seat>,
    /// `None` for good, if the server does not know that extension.
    token: Option<String>,
    /// Set from the loss of a socket until the server knows us again.
    lost_at: Option<Instant>,
    /// What was typed meanwhile.
    held: Vec<String>,
    /// Set once the user has quit: when to stop waiting for the server's last lines.
    leave_at: Option<Instant>,
}

pub fn run(settings: &Settings) -> io::Result<()> {
    let socket = address::connect(&settings.server, DEFAULT_PORT)?;
    let (console, typed) = Console::open(settings.trace)?;
    let (pinger, beats) = ClientPinger::start(settings.ping)?;
    let mut session = Session {
        console,
        server: socket.peer_addr()?,
        link: Link::up(socket)?,
        pinger,
        name: settings.name.clone(),
        is_greeted: false,
        seat: None,
        token: None,
        lost_at: None,
        held: Vec::new(),
        leave_at: None,
    };
    session.log_in();
    let outcome = session.run(&typed, &beats);
    session.report_unsent();
    outcome
}

impl Session {
    fn run(&mut self, typed: &Receiver<Typed>, beats: &Receiver<Beat>) -> io::Result<()> {
        while !self.console.is_broken {
            let (incoming, sockets) = match &self.link {
                Link::Up(connection) => (connection.incoming.clone(), never()),
                Link::Down(sockets) => (never(), sockets.clone()),
            };
            let typed = if self.leave_at.is_none() { typed.clone() } else { never() };
            select_biased! {
                recv(beats) -> beat => self.on_beat(&beat.map_err(io::Error::other)?)?,
                recv(typed) -> typed => self.on_typed(&typed.unwrap_or(Typed::End)),
                recv(incoming) -> line => match line {
                    Ok(line) if self.on_line(&line).is_break() => break,
                    Ok(_) => {}
                    Err(_) if self.leave_at.is_some() && self.held.is_empty() => break,
                    Err(_) => self.redial()?,
                },
                recv(sockets) -> socket => {
                    let gave_up = |_| io::Error::other("The server did not come back.");
                    self.link = Link::up(socket.map_err(gave_up)?)?;
                    self.send(&format!("{RESUME}${}", self.token.as_deref().unwrap_or_default()));
                }
                recv(self.leave_at.map_or_else(never, at)) -> _ => {
                    return Err(io::Error::other("Left without the server's goodbye."));
                }
            }
        }
        Ok(())
    }

    fn on_typed(&mut self, typed: &Typed) {
        let request = commands::parse(typed, COMMANDS).and_then(|command| {
            command.map(|(code, argument)| typing::request(code, &argument, self.seat)).transpose()
        });
        match request {
            Err(mistake) => self.console.show(Style::Error, &mistake),
            Ok(None) => {}
            Ok(Some(line)) if line == HELP => self.console.show_all(commands::help(COMMANDS)),
            Ok(Some(line)) => {
                if line == QUIT_REQUEST {
                    self.leave_at = Some(Instant::now() + PATIENCE);
                }
                if self.lost_at.is_some() { self.held.push(line) } else { self.send(&line) }
            }
        }
    }

    fn on_line(&mut self, line: &Line) -> ControlFlow<()> {
        let (bytes, flaw) = match line {
            Line::Whole(bytes) => (&bytes[..], None),
            Line::TooLong(bytes) => (&bytes[..80], Some("A line past 8 KiB")),
            Line::Unfinished(bytes) => (&bytes[..], Some("A last line without its LF")),
            Line::End => return Continue(()),
        };
        self.console.trace(self.server, Direction::In, || escaped(bytes));
        let line = String::from_utf8_lossy(bytes);
        let (code, field) = split_code(&line);
        if ![SERVER_PING, PING_BACK].contains(&code) {
            self.leave_at = self.leave_at.map(|_| Instant::now() + PATIENCE);
        }
        match (code, field) {
            _ if flaw.is_some() => self.show_broken(flaw.unwrap_or_default(), bytes),
            (CHAT_LINE, Some(text)) => showing::chat(&mut self.console, text),
            (ANNOUNCEMENT, Some(text)) => self.on_announcement(text),
            (YOUR_NAME, Some(name)) => self.on_name(name),
            (GHOST_VOTE_REQUEST | HUMAN_VOTE_REQUEST, Some(fields)) => {
                let (seat, train) = fields.split_once('$').unwrap_or((fields, ""));
                self.seat = seat.trim().parse().ok();
                let is_night = code == GHOST_VOTE_REQUEST;
                match self.seat {
                    Some(seat) => showing::vote_request(&mut self.console, is_night, seat, train),
                    None => self.show_broken("A vote request without a seat", bytes),
                }
            }
            (TOKEN, Some(token)) => self.token = Some(token.into()),
            (SERVER_PING, _) => self.send(PING_BACK),
            (PING_BACK, _) => drop(self.pinger.send(Sign::Answered)),
            (QUIT_CONFIRMED, _) => return Break(()),
            _ if line.trim().is_empty() => {}
            _ => self.show_broken("An unknown line", bytes),
        }
        Continue(())
    }

    fn on_name(&mut self, name: &str) {
        if !self.is_greeted {
            let greeting = format!("Welcome aboard, {name}. To play, type /create, then /start.");
            self.console.show(Style::Plain, &format!("{greeting} /help lists the commands."));
        } else if name != self.name {
            self.console.show(Style::Plain, &format!("Your name is now {name}."));
        }
        (self.name, self.is_greeted) = (name.into(), true);
        if self.lost_at.take().is_some() {
            let _ = self.pinger.send(Sign::Answered);
            for line in std::mem::take(&mut self.held) {
                self.send(&line);
            }
        }
    }

    fn on_announcement(&mut self, text: &str) {
        // While we resume, only one refusal tells us to log in: that of the token.
        if self.lost_at.is_some() && showing::is_refusal(text) && text.contains(LOGIN) {
            self.console.show(Style::Error, "The server no longer holds your seat.");
            // What was meant for the lobby must not go to everyone outside one.
            self.report_unsent();
            self.seat = None;
            return self.log_in();
        }
        if text.starts_with("Game over:") {
            self.seat = None;
        }
        showing::announcement(&mut self.console, text, &self.name);
    }

    fn on_beat(&mut self, beat: &Beat) -> io::Result<()> {
        let can_redial = self.token.is_some() && self.lost_at.is_none();
        match beat {
            Beat::Ping { unanswered: PINGS_BEFORE_REDIAL.. } if can_redial => self.redial()?,
            Beat::Ping { .. } => self.send(CLIENT_PING),
            Beat::Lost => self.console.show(Style::Error, LOST),
            Beat::Restored => self.console.show(Style::Plain, RESTORED),
        }
        Ok(())
    }

    fn log_in(&mut self) {
        self.send(&format!("{LOGIN}${}", self.name));
        self.send(TOKEN);
    }

    fn redial(&mut self) -> io::Result<()> {
        if self.token.is_none() {
            return Err(io::Error::other(format!("{LOST}: it closed the socket.")));
        }
        let _ = self.pinger.send(Sign::SocketClosed);
        self.link = Link::redial(self.server, *self.lost_at.get_or_insert_with(Instant::now))?;
        Ok(())
    }

    fn send(&mut self, line: &str) {
        if let Link::Up(connection) = &self.link {
            self.console.trace(self.server, Direction::Out, || escaped(line));
            connection.send(format!("{line}\n").as_bytes());
        }
    }

    fn show_broken(&mut self, what: &str, line: &[u8]) {
        self.console.show(Style::Error, &format!("{what} from the server: {}", escaped(line)));
    }

    fn report_unsent(&mut self) {
        for line in self.held.extract_if(.., |line| line != QUIT_REQUEST) {
            self.console.show(Style::Error, &format!("Not sent: {line}"));
        }
    }
}
