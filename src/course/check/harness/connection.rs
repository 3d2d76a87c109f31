//! One socket to the checked server, with a thread that reads it and answers its pings.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use parking_lot::Mutex;
use socket2::SockRef;

use super::line::{Line, plain};
use super::traffic::{Inbox, MARKER, Traffic};
use super::{Scene, Target};

/// The rest of a longer line is thrown away.
const KEPT_BYTES: usize = 16 * 1024;
/// How often the reader looks whether we have hung up: not every system wakes it for that.
const GLANCE: Duration = Duration::from_millis(200);

pub struct Connection {
    pub label: String,
    tag: String,
    /// The place of its inbox in the traffic.
    pub index: usize,
    pub traffic: Arc<Traffic>,
    pub target: Arc<Target>,
    writer: Mutex<Writer>,
}

struct Writer {
    /// `None` once we have hung up.
    socket: Option<Arc<TcpStream>>,
    answers_pings: bool,
    is_in_mid_line: bool,
    owes_a_pong: bool,
}

impl Connection {
    pub fn open(label: &str, scene: &Scene) -> io::Result<Arc<Connection>> {
        let Scene { target, traffic, tag, .. } = scene;
        let socket = Arc::new(TcpStream::connect_timeout(&target.address, target.timeout)?);
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(GLANCE))?;
        socket.set_write_timeout(Some(target.timeout))?;
        let connection = Arc::new(Connection {
            label: label.into(),
            tag: tag.clone(),
            index: traffic.update(|log| {
                log.inboxes.push(Inbox::default());
                log.inboxes.len() - 1
            }),
            traffic: Arc::clone(traffic),
            target: Arc::clone(target),
            writer: Mutex::new(Writer {
                socket: Some(Arc::clone(&socket)),
                answers_pings: true,
                is_in_mid_line: false,
                owes_a_pong: false,
            }),
        });
        let reader = Arc::clone(&connection);
        thread::Builder::new().spawn(move || reader.read(&socket))?;
        Ok(connection)
    }

    /// A failed write is only noted. The check that follows fails, and shows what came before.
    pub fn write(&self, bytes: &[u8]) {
        if let Err(error) = self.writer.lock().write(bytes) {
            self.note(&format!("cannot send: {error}"));
        }
    }

    pub fn note(&self, remark: &str) {
        self.traffic.lock().note(&self.label, "--", remark);
    }

    pub fn ignore_pings(&self) {
        self.writer.lock().answers_pings = false;
    }

    /// Closes with a FIN, or else with the RST that the peer of a crashed program may see.
    pub fn close(&self, resets: bool) {
        let Some(socket) = self.writer.lock().socket.take() else { return };
        self.end(if resets { "the checker reset the connection" } else { "the checker hung up" });
        let _ = if resets {
            let no_linger = SockRef::from(&*socket).set_linger(Some(Duration::ZERO));
            no_linger.and_then(|()| socket.shutdown(Shutdown::Read))
        } else {
            socket.shutdown(Shutdown::Both)
        };
    }

    fn read(&self, mut socket: &TcpStream) {
        use ErrorKind::{Interrupted, TimedOut, WouldBlock};
        let mut buffer = [0; 4096];
        while self.traffic.lock().inboxes[self.index].end.is_none() {
            match socket.read(&mut buffer) {
                Ok(0) => self.end("the server closed the connection"),
                Ok(count) => {
                    let pieces = buffer[..count].split_inclusive(|&byte| byte == b'\n');
                    pieces.for_each(|piece| self.take_in(piece));
                }
                Err(error) if matches!(error.kind(), Interrupted | TimedOut | WouldBlock) => {}
                Err(error) => self.end(&format!("the server closed the connection: {error}")),
            }
        }
    }

    fn take_in(&self, piece: &[u8]) {
        let before_lf = piece.strip_suffix(b"\n");
        let line = {
            let unfinished = &mut self.traffic.lock().inboxes[self.index].unfinished;
            let room = KEPT_BYTES - unfinished.len();
            unfinished.extend(before_lf.unwrap_or(piece).iter().take(room));
            before_lf.map(|_| Line::new(&std::mem::take(unfinished)))
        };
        let Some(line) = line else { return };
        if line.code() == "SPING" && self.writer.lock().answer_ping() {
            return;
        }
        // These would crowd the lines that matter out of the transcript.
        let is_noise = self.target.is_from_another_case(&line, &self.tag)
            || line.text.contains(MARKER) && !line.text.contains(&format!("for {}", self.label));
        self.traffic.update(|log| {
            if !is_noise {
                log.note(&self.label, "<-", &line.text);
            }
            log.inboxes[self.index].put(line);
        });
    }

    fn end(&self, how: &str) {
        self.traffic.update(|log| {
            if log.inboxes[self.index].end.is_none() {
                log.inboxes[self.index].end = Some(plain(how.as_bytes()));
                log.note(&self.label, "--", how);
            }
        });
    }
}

impl Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        let Some(mut socket) = self.socket.as_deref() else { return Ok(()) };
        // One write, under one timeout: `write_all` would wait anew for each byte taken.
        if socket.write(bytes)? < bytes.len() {
            return Err(io::Error::other("the server has stopped reading"));
        }
        self.is_in_mid_line = !bytes.ends_with(b"\n");
        if !self.is_in_mid_line && std::mem::take(&mut self.owes_a_pong) {
            return self.write(b"PINGB\n");
        }
        Ok(())
    }

    /// Returns false if pings are left to the case.
    fn answer_ping(&mut self) -> bool {
        if self.answers_pings {
            // A PINGB must not land inside a line that is being sent in pieces.
            self.owes_a_pong = self.is_in_mid_line;
            if !self.is_in_mid_line && self.write(b"PINGB\n").is_err() {
                // Or a server that only pings, and never reads, would hold this lock for ever.
                self.answers_pings = false;
            }
        }
        self.answers_pings
    }
}
