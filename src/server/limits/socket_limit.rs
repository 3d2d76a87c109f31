//! The limit on open sockets, and so on threads. It is a little above the limit on clients,
//! because a socket that downloads the page is not a client.

use std::collections::BTreeMap;
use std::io;
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

/// How long the listener waits for the thread of a socket that it has just shut down.
const CLOSING_TIME: Duration = Duration::from_millis(100);

/// Counts the open sockets.
pub struct SocketLimit {
    max: usize,
    sockets: Mutex<Sockets>,
    one_has_closed: Condvar,
}

#[derive(Default)]
struct Sockets {
    count: usize,
    last_number: u64,
    /// Those that are not clients yet, oldest first.
    opening: BTreeMap<u64, Arc<TcpStream>>,
}

/// One socket's right to be open. It is given back when it is dropped.
pub struct Permit {
    limit: Arc<SocketLimit>,
    number: u64,
}

impl SocketLimit {
    pub fn new(max: usize) -> Arc<SocketLimit> {
        Arc::new(SocketLimit { max, sockets: Mutex::default(), one_has_closed: Condvar::new() })
    }

    /// If there is no room, the oldest socket that has not finished its handshake makes some.
    pub fn take_permit(self: &Arc<Self>, socket: &Arc<TcpStream>) -> io::Result<Permit> {
        let mut sockets = self.sockets.lock();
        if sockets.count >= self.max {
            let _ = sockets.opening.pop_first().map(|(_, oldest)| oldest.shutdown(Shutdown::Both));
            let is_full = |sockets: &mut Sockets| sockets.count >= self.max;
            if self.one_has_closed.wait_while_for(&mut sockets, is_full, CLOSING_TIME).timed_out() {
                return Err(io::Error::other("too many sockets are open"));
            }
        }
        (sockets.count, sockets.last_number) = (sockets.count + 1, sockets.last_number + 1);
        let number = sockets.last_number;
        sockets.opening.insert(number, Arc::clone(socket));
        Ok(Permit { limit: Arc::clone(self), number })
    }

    pub fn wait_until_empty(&self, timeout: Duration) -> bool {
        let mut sockets = self.sockets.lock();
        self.one_has_closed.wait_while_for(&mut sockets, |sockets| sockets.count > 0, timeout);
        sockets.count == 0
    }
}

impl Permit {
    pub fn finish_opening(&self) {
        self.limit.sockets.lock().opening.remove(&self.number);
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut sockets = self.limit.sockets.lock();
        sockets.opening.remove(&self.number);
        sockets.count -= 1;
        self.limit.one_has_closed.notify_all();
    }
}
