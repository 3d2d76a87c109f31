//! What the three test clients share: a socket, and a thread that reads it and answers pings.

use std::fmt::Debug;
use std::io::Write;
use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpStream};
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread;

use crossbeam_channel::Sender;
use parking_lot::Mutex;

use super::Inbox;

/// A client whose messages are of type `M`. It has the methods of its [`Inbox`].
/// Dropping it closes the socket without a goodbye.
pub struct Connection<M> {
    inbox: Inbox<M>,
    link: Arc<Link>,
}

struct Link {
    socket: TcpStream,
    /// Keeps an answer to a ping out of the middle of another message.
    writing: Mutex<()>,
    answers_pings: AtomicBool,
}

/// The reading thread's way to the inbox.
pub struct Delivery<M> {
    inbox: Sender<M>,
    link: Arc<Link>,
}

/// Connects to `address`, or to loopback if that stands for every address.
pub fn dial(mut address: SocketAddr) -> TcpStream {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    let socket = TcpStream::connect(address).expect("the server accepts a connection");
    socket.set_nodelay(true).unwrap();
    socket
}

impl<M: Clone + Debug + Send + 'static> Connection<M> {
    /// `read` runs on its own thread, until the connection ends.
    pub(super) fn open(socket: TcpStream, read: fn(&TcpStream, &Delivery<M>)) -> Connection<M> {
        let link = Arc::new(Link { socket, writing: Mutex::new(()), answers_pings: true.into() });
        let (sender, inbox) = Inbox::new();
        let delivery = Delivery { inbox: sender, link: Arc::clone(&link) };
        thread::spawn(move || read(&delivery.link.socket, &delivery));
        Connection { inbox, link }
    }

    /// Sends exactly these bytes, in one write.
    #[track_caller]
    pub fn send_bytes(&self, bytes: &[u8]) {
        self.link.write(bytes).expect("the connection is open");
    }

    /// Sends each byte in a segment of its own.
    pub fn trickle(&self, bytes: &[u8]) {
        let _turn = self.link.writing.lock();
        for byte in bytes {
            self.socket().write_all(&[*byte]).expect("the connection is open");
            thread::yield_now();
        }
    }

    /// While this is off, pings arrive in the inbox like any other message.
    pub fn answer_pings(&self, is_on: bool) {
        self.link.answers_pings.store(is_on, SeqCst);
    }

    pub fn socket(&self) -> &TcpStream {
        &self.link.socket
    }
}

impl Link {
    fn write(&self, bytes: &[u8]) -> std::io::Result<()> {
        let _turn = self.writing.lock();
        (&self.socket).write_all(bytes)
    }
}

impl<M> Delivery<M> {
    pub fn message(&self, message: M) {
        let _ = self.inbox.send(message);
    }

    pub fn ping(&self, ping: M, answer: &[u8]) {
        if self.link.answers_pings.load(SeqCst) {
            let _ = self.link.write(answer);
        } else {
            self.message(ping);
        }
    }
}

impl<M> Deref for Connection<M> {
    type Target = Inbox<M>;

    fn deref(&self) -> &Inbox<M> {
        &self.inbox
    }
}

impl<M> DerefMut for Connection<M> {
    fn deref_mut(&mut self) -> &mut Inbox<M> {
        &mut self.inbox
    }
}

impl<M> Drop for Connection<M> {
    fn drop(&mut self) {
        let _ = self.link.socket.shutdown(Shutdown::Both);
    }
}
