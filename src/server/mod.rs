//! The threads and sockets around the registry. `docs/architecture.md` has the map.

mod archivist;
mod assets;
mod clock;
mod data_channel;
mod handler;
mod http;
mod hub;
mod listener;
pub mod options;
mod outbox;
mod pinger;
mod ports;
mod rate_limit;
pub mod teacher;
mod threads;
mod transport;

use std::ffi::OsString;
use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use clap::Parser;
use crossbeam_channel::Sender;

use crate::registry::Registry;
use archivist::Archivist;
use data_channel::DataChannel;
use hub::Hub;
use listener::{Attendance, Listener};
use options::Options;
use pinger::ServerPinger;
use ports::{Ports, Protocol};

/// How long shutting down waits for clients to take their last lines and close.
const GOODBYE_TIME: Duration = Duration::from_millis(700);

/// A running server. Dropping it says goodbye to the clients and stops it.
pub struct Server {
    context: Arc<Context>,
    addresses: [SocketAddr; 3],
    listeners: Vec<JoinHandle<()>>,
    archivist: Option<Archivist>,
    /// The pinger stops when this is dropped.
    _pinger: Sender<()>,
}

/// What the listeners and their handlers share.
struct Context {
    options: Options,
    hub: Arc<Hub>,
    attendance: Attendance,
    data_channel: DataChannel,
    web_port: u16,
}

impl Server {
    /// Starts a server with the options of the `night-train` command, such as `["--port", "0"]`.
    ///
    /// # Errors
    ///
    /// An option is not valid, a port is in use, or another server holds the `--history` file.
    pub fn start(options: impl IntoIterator<Item = impl Into<OsString>>) -> io::Result<Server> {
        let words = ["night-train".into()].into_iter().chain(options.into_iter().map(Into::into));
        let invalid =
            |error: clap::Error| io::Error::new(io::ErrorKind::InvalidInput, error.to_string());
        Server::with_options(Options::try_parse_from::<_, OsString>(words).map_err(invalid)?)
    }

    pub(crate) fn with_options(options: Options) -> io::Result<Server> {
        let Ports { text, web, rooms, udp } = Ports::bind(&options)?;
        let addresses = [text.local_addr()?, web.local_addr()?, rooms.local_addr()?];
        let (history, results) = archivist::open_history(&options)?;
        let settings = options.settings(history.is_some());
        let (to_archive, finished_games) = crossbeam_channel::unbounded();
        let registry = Registry::new(settings, results, Instant::now());
        let hub = Arc::new(Hub::new(registry, to_archive, options.trace));

        let mut server = Server {
            archivist: history
                .map(|file| Archivist::start(file, finished_games, &hub))
                .transpose()?,
            _pinger: ServerPinger::start(&hub, settings.ping)?,
            context: Arc::new(Context {
                attendance: Attendance::new(options.max_clients),
                data_channel: DataChannel::start(udp, &hub)?,
                web_port: addresses[1].port(),
                options,
                hub,
            }),
            addresses,
            listeners: Vec::new(),
        };
        for (socket, protocol) in
            [(text, Protocol::Text), (web, Protocol::Web), (rooms, Protocol::Rooms)]
        {
            server.listeners.push(Listener::start(socket, protocol, &server.context)?);
        }
        Ok(server)
    }

    /// Where the text protocol listens.
    pub fn text_address(&self) -> SocketAddr {
        self.addresses[0]
    }

    /// Where HTTP and WebSocket listen.
    pub fn web_address(&self) -> SocketAddr {
        self.addresses[1]
    }

    /// Where the rooms protocol listens, on TCP and UDP.
    pub fn rooms_address(&self) -> SocketAddr {
        self.addresses[2]
    }

    /// Waits up to `patience` for the last handler thread to end. Returns true if none is left,
    /// and no client, name or lobby either.
    pub fn wait_until_empty(&self, patience: Duration) -> bool {
        self.context.attendance.wait_until_empty(patience)
            && self.context.hub.update(|registry| registry.is_empty())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let Context { hub, attendance, data_channel, .. } = &*self.context;
        hub.shut_down();
        data_channel.stop();
        for (listener, address) in self.listeners.drain(..).zip(self.addresses) {
            if Listener::wake(address) {
                let _ = listener.join();
            }
        }
        attendance.wait_until_empty(GOODBYE_TIME);
        hub.evict_lingerers(Duration::ZERO);
        if let Some(archivist) = &self.archivist {
            archivist.wait_until_done(GOODBYE_TIME);
        }
    }
}
