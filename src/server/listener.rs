//! Accepts connections, and hands each to a thread of its own.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

use super::ports::{self, Protocol};
use super::{Context, http, threads, transport};
use crate::message::ErrorCode;
use crate::protocols::Codec;

/// The most that the listener waits for a client whom it turns away, or after an error.
const MOMENT: Duration = Duration::from_millis(10);

pub struct Listener {
    socket: TcpListener,
    protocol: Protocol,
    context: Arc<Context>,
    accepted: u64,
}

impl Listener {
    pub fn start(
        socket: TcpListener,
        protocol: Protocol,
        context: &Arc<Context>,
    ) -> io::Result<JoinHandle<()>> {
        let listener = Listener { socket, protocol, context: Arc::clone(context), accepted: 0 };
        threads::spawn(format!("{protocol:?}-listener").to_lowercase(), || listener.run())
    }

    /// Only a connection wakes a thread in `accept`. Returns whether one could be made.
    pub fn wake(address: SocketAddr) -> bool {
        TcpStream::connect_timeout(&ports::reachable(address), 10 * MOMENT).is_ok()
    }

    fn run(mut self) {
        loop {
            let accepted = self.socket.accept();
            if self.context.hub.is_shut_down() {
                return;
            }
            match accepted {
                Ok((socket, _)) => self.admit(Arc::new(socket)),
                Err(error) => {
                    self.context.hub.warn(&format!("Cannot accept a connection: {error}"));
                    thread::sleep(MOMENT);
                }
            }
        }
    }

    fn admit(&mut self, socket: Arc<TcpStream>) {
        let Some(place) = Place::take(&self.context) else {
            let is_by_choice = self.context.attendance.most == self.context.options.max_clients;
            let limit = if is_by_choice { "--max-clients" } else { "the limit on open files" };
            return self.turn_away(&socket, &format!("{limit} is reached"));
        };
        self.accepted += 1;
        let name = format!("{:?}-{}", self.protocol, self.accepted).to_lowercase();
        let (protocol, handed_over) = (self.protocol, Arc::clone(&socket));
        let handler = move || {
            if let Err(error) = transport::serve(protocol, handed_over, &place.0) {
                log::debug!("The connection ended: {error}");
            }
            drop(place);
        };
        if let Err(error) = threads::spawn(name, handler) {
            self.turn_away(&socket, &error.to_string());
        }
    }

    fn turn_away(&self, mut socket: &TcpStream, cause: &str) {
        self.context.hub.warn(&format!("Turned a client away: {cause}"));
        let refusal = ErrorCode::ServerFull.because("The server is full. Try again later.");
        let last_words = match self.protocol {
            Protocol::Text => Codec::Text.encode(&refusal.into()),
            Protocol::Web => http::plain_response("503 Service Unavailable", &refusal.reason, ""),
            Protocol::Rooms => crate::protocols::rooms::ko(&refusal),
        };
        // Closing with unread input would reset the connection, and could cost it our words.
        let _ = socket.write_all(&last_words);
        let _ = socket.shutdown(Shutdown::Write);
        let _ = socket.set_read_timeout(Some(MOMENT)).and_then(|()| socket.read(&mut [0; 4096]));
    }
}

/// Counts the handler threads.
pub struct Attendance {
    count: Mutex<usize>,
    most: usize,
    emptied: Condvar,
}

impl Attendance {
    pub fn new(max_clients: usize) -> Attendance {
        let most = max_clients.min(descriptors_for_clients());
        Attendance { count: Mutex::new(0), most, emptied: Condvar::new() }
    }

    pub fn wait_until_empty(&self, patience: Duration) -> bool {
        let mut count = self.count.lock();
        self.emptied.wait_while_for(&mut count, |count| *count > 0, patience);
        *count == 0
    }
}

/// Without a descriptor we could not even tell a newcomer that the server is full. So some are
/// kept back, for that and for the server's own sockets and files.
fn descriptors_for_clients() -> usize {
    #[cfg(unix)]
    if let Ok(limit) = rlimit::Resource::NOFILE.get_soft() {
        return (limit - 64.min(limit / 2)).try_into().unwrap_or(usize::MAX);
    }
    usize::MAX
}

/// One handler's place in the attendance. It is given back however the thread ends.
struct Place(Arc<Context>);

impl Place {
    fn take(context: &Arc<Context>) -> Option<Place> {
        let mut count = context.attendance.count.lock();
        if *count >= context.attendance.most {
            return None;
        }
        *count += 1;
        Some(Place(Arc::clone(context)))
    }
}

impl Drop for Place {
    fn drop(&mut self) {
        let mut count = self.0.attendance.count.lock();
        *count -= 1;
        if *count == 0 {
            self.0.attendance.emptied.notify_all();
        }
    }
}
