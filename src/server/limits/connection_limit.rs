//! The limit on how many connections the server has at once.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex};

/// Counts the open connections.
pub struct ConnectionLimit {
    max_clients: usize,
    max_descriptors: usize,
    count: Mutex<usize>,
    became_empty: Condvar,
}

/// One connection's right to be open. It is given back when it is dropped.
pub struct Permit(Arc<ConnectionLimit>);

impl ConnectionLimit {
    pub fn new(max_clients: usize) -> Arc<ConnectionLimit> {
        Arc::new(ConnectionLimit {
            max_clients,
            max_descriptors: descriptors_for_clients(),
            count: Mutex::new(0),
            became_empty: Condvar::new(),
        })
    }

    pub fn take_permit(self: &Arc<Self>) -> io::Result<Permit> {
        let mut count = self.count.lock();
        if *count >= self.max_clients {
            return Err(io::Error::other("--max-clients is reached"));
        }
        if *count >= self.max_descriptors {
            return Err(io::Error::other("the limit on open files is reached"));
        }
        *count += 1;
        Ok(Permit(Arc::clone(self)))
    }

    pub fn wait_until_empty(&self, timeout: Duration) -> bool {
        let mut count = self.count.lock();
        self.became_empty.wait_while_for(&mut count, |count| *count > 0, timeout);
        *count == 0
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut count = self.0.count.lock();
        *count -= 1;
        if *count == 0 {
            self.0.became_empty.notify_all();
        }
    }
}

/// Without a file descriptor we could not even tell a new client that the server is full. So some
/// are reserved, for that and for the server's own sockets and files.
fn descriptors_for_clients() -> usize {
    #[cfg(unix)]
    if let Ok(limit) = rlimit::Resource::NOFILE.get_soft() {
        return (limit - 64.min(limit / 2)).try_into().unwrap_or(usize::MAX);
    }
    usize::MAX
}
