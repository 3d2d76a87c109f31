//! The thread that watches the connection from the client's side.

use std::io;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

pub const LOST: &str = "Lost connection to the server";
pub const RESTORED: &str = "Connection to the server restored";

/// What the pinger asks of the main thread, which owns the socket and the screen.
#[derive(Debug, PartialEq, Eq)]
pub enum PingerEvent {
    /// Send a ping. `unanswered` counts the earlier ones that have had no answer.
    Ping {
        unanswered: u32,
    },
    Lost,
    Restored,
}

/// What the main thread tells the pinger.
pub enum Observation {
    Answered,
    SocketClosed,
}

/// Times the pings and keeps `is_connected`: a ping must be answered before the next is due.
pub struct ClientPinger {
    interval: Duration,
    is_connected: bool,
    unanswered: u32,
    events: Sender<PingerEvent>,
}

impl ClientPinger {
    /// The thread runs until the returned sender is dropped.
    pub fn start(interval: Duration) -> io::Result<(Sender<Observation>, Receiver<PingerEvent>)> {
        let (to_pinger, observations) = crossbeam_channel::unbounded();
        let (events, from_pinger) = crossbeam_channel::unbounded();
        let pinger = ClientPinger { interval, is_connected: true, unanswered: 0, events };
        thread::Builder::new()
            .name("client-pinger".into())
            .spawn(move || pinger.run(&observations))?;
        Ok((to_pinger, from_pinger))
    }

    fn run(mut self, observations: &Receiver<Observation>) {
        let mut next_ping = Instant::now() + self.interval;
        loop {
            match observations.recv_deadline(next_ping) {
                Ok(Observation::Answered) => {
                    self.unanswered = 0;
                    self.set_connected(true);
                }
                Ok(Observation::SocketClosed) => self.set_connected(false),
                Err(RecvTimeoutError::Timeout) => {
                    if self.unanswered > 0 {
                        self.set_connected(false);
                    }
                    let _ = self.events.send(PingerEvent::Ping { unanswered: self.unanswered });
                    self.unanswered += 1;
                    next_ping = Instant::now() + self.interval;
                }
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn set_connected(&mut self, is_connected: bool) {
        if std::mem::replace(&mut self.is_connected, is_connected) != is_connected {
            let _ = self.events.send(if is_connected {
                PingerEvent::Restored
            } else {
                PingerEvent::Lost
            });
        }
    }
}
