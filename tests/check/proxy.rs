//! Stand-ins for other people's servers: ours behind a proxy that changes what passes, or a mock.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

/// Gives each connection to `serve`, on a thread of its own, until it is dropped.
pub struct Mock {
    pub address: SocketAddr,
    is_dropped: Arc<AtomicBool>,
}

impl Mock {
    pub fn start(serve: impl Fn(TcpStream) + Send + Sync + 'static) -> Mock {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = Mock { address: listener.local_addr().unwrap(), is_dropped: Arc::default() };
        let (serve, is_dropped) = (Arc::new(serve), Arc::clone(&mock.is_dropped));
        thread::spawn(move || {
            for socket in listener.incoming().take_while(|_| !is_dropped.load(Ordering::SeqCst)) {
                let serve = Arc::clone(&serve);
                thread::spawn(move || serve(socket.unwrap()));
            }
        });
        mock
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.is_dropped.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(self.address);
    }
}

#[derive(Clone, Copy)]
pub enum Change {
    /// Sees each line of both directions. Returns what to pass on instead, if anything.
    Lines(fn(&str, &mut Memory) -> Option<String>),
    /// Sees each read of at most so many bytes from the client.
    Reads(usize, fn(&[u8]) -> Vec<u8>),
}

/// What the proxy has seen on one connection.
#[derive(Default)]
pub struct Memory {
    pub name: String,
    /// The client's latest line, other than a ping or a pong.
    pub request: String,
    /// For a change to use as it likes.
    pub note: String,
}

pub fn proxy(server: SocketAddr, change: Change) -> Mock {
    Mock::start(move |client| match change {
        Change::Lines(change) => relay_lines(&client, server, change),
        Change::Reads(size, change) => relay(&client, server, |from, to, is_request| {
            let (size, change) =
                if is_request { (size, change) } else { (4096, <[u8]>::to_vec as _) };
            pass_reads(from, to, size, change);
        }),
    })
}

/// Serves one client of a proxy with [`Change::Lines`].
pub fn relay_lines(
    client: &TcpStream,
    server: SocketAddr,
    change: impl Fn(&str, &mut Memory) -> Option<String> + Sync,
) {
    let memory = Mutex::<Memory>::default();
    relay(client, server, |from, to, is_request| {
        pass_lines(from, to, |line| {
            let memory = &mut *memory.lock().unwrap();
            if let Some(name) = line.strip_prefix("CHNAM$") {
                memory.name = name.into();
            } else if is_request && !line.contains("PING") {
                memory.request = line.into();
            }
            change(line, memory)
        });
    });
}

/// Calls `pass` for each direction, with true for that from the client.
fn relay(
    client: &TcpStream,
    server: SocketAddr,
    pass: impl Fn(&TcpStream, &TcpStream, bool) + Sync,
) {
    let Ok(server) = TcpStream::connect(server) else { return };
    let pump = |from: &TcpStream, to: &TcpStream, is_request| {
        let _ = to.set_nodelay(true);
        pass(from, to, is_request);
        let _ = to.shutdown(Shutdown::Write);
    };
    thread::scope(|scope| {
        scope.spawn(|| pump(client, &server, true));
        pump(&server, client, false);
    });
}

/// A line that is not UTF-8 passes unchanged.
fn pass_lines(from: &TcpStream, mut to: &TcpStream, change: impl Fn(&str) -> Option<String>) {
    for line in BufReader::new(from).split(b'\n').map_while(Result::ok) {
        let changed = match str::from_utf8(&line) {
            Ok(line) => change(line).map(String::into_bytes),
            Err(_) => Some(line),
        };
        if let Some(line) = changed {
            let _ = to.write_all(&[&line[..], b"\n"].concat());
        }
    }
}

fn pass_reads(mut from: &TcpStream, mut to: &TcpStream, size: usize, change: fn(&[u8]) -> Vec<u8>) {
    let mut buffer = vec![0; size];
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        let _ = to.write_all(&change(&buffer[..count]));
    }
}
