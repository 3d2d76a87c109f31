//! The thread that watches over every connection.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};

use super::hub::Hub;
use super::threads;

/// How long a client has to take our last words and close, before its connection is cut.
const LINGER: Duration = Duration::from_secs(1);

/// Pings the clients, keeps their `is_connected`, and drops those that are long silent.
///
/// Each client has its own moment in the interval, so the pinger looks in many times during one.
/// That way 5,000 pings never go out, or come back, all at once.
pub struct ServerPinger {
    hub: Arc<Hub>,
    tick: Duration,
    stop: Receiver<()>,
}

impl ServerPinger {
    /// The thread runs until the returned sender is dropped.
    pub fn start(hub: &Arc<Hub>, interval: Duration) -> io::Result<Sender<()>> {
        let (running, stop) = crossbeam_channel::bounded(0);
        let tick = (interval / 10).clamp(Duration::from_millis(1), Duration::from_millis(50));
        let pinger = ServerPinger { hub: Arc::clone(hub), tick, stop };
        threads::spawn("server-pinger".into(), move || pinger.run())?;
        Ok(running)
    }

    fn run(&self) {
        while self.stop.recv_timeout(self.tick) == Err(RecvTimeoutError::Timeout) {
            self.hub.update(|registry| registry.check_connections());
            self.hub.evict_lingerers(LINGER);
        }
    }
}
