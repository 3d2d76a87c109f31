//! The UDP sockets of the data channel, and the threads that read them.
//!
//! A socket that is bound to every address answers from whichever one the system likes, and a
//! client may ignore an answer from another address than it called. So each address that a
//! client has reached over TCP gets a socket of its own, on the same port.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use socket2::{Domain, SockRef, Socket, Type};

use super::data_channel::DataChannel;
use crate::server::limits::threads;
use crate::server::ports;

/// After this many, the socket for every address has to serve the rest.
const MAX_SOCKETS: usize = 32;

pub struct UdpSockets {
    channel: Arc<DataChannel>,
    is_on_every_address: bool,
    sockets: Mutex<Vec<(SocketAddr, Arc<UdpSocket>)>>,
}

impl UdpSockets {
    pub fn start(socket: UdpSocket, channel: &Arc<DataChannel>) -> io::Result<UdpSockets> {
        let address = socket.local_addr()?;
        let is_on_every_address = address.ip().is_unspecified();
        // Only now that it is bound: before, this would have hidden a port in use.
        SockRef::from(&socket).set_reuse_address(is_on_every_address)?;
        let sockets = Mutex::new(vec![(address, serve(socket, channel)?)]);
        Ok(UdpSockets { channel: Arc::clone(channel), is_on_every_address, sockets })
    }

    /// Makes sure that datagrams to `address` are answered from `address`.
    pub fn open_at(&self, address: SocketAddr) {
        let mut sockets = self.sockets.lock();
        let is_open = sockets.iter().any(|(bound, _)| *bound == address);
        if self.is_on_every_address && !is_open && sockets.len() < MAX_SOCKETS {
            let opened =
                bind_beside_others(address).and_then(|socket| serve(socket, &self.channel));
            sockets.extend(opened.map(|socket| (address, socket)));
        }
    }
}

impl Drop for UdpSockets {
    /// Wakes each thread with an empty datagram, so that it sees that the server has shut down.
    fn drop(&mut self) {
        for (address, socket) in self.sockets.get_mut().iter().rev() {
            let _ = socket.send_to(&[], ports::reachable(*address));
        }
    }
}

fn bind_beside_others(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    socket.set_reuse_address(true)?;
    socket.bind(&address.into())?;
    Ok(socket.into())
}

fn serve(socket: UdpSocket, channel: &Arc<DataChannel>) -> io::Result<Arc<UdpSocket>> {
    // The datagram that should wake this thread can be lost like any other.
    socket.set_read_timeout(Some(Duration::from_secs(1)))?;
    let socket = Arc::new(socket);
    let (channel, own_socket) = (Arc::clone(channel), Arc::clone(&socket));
    threads::spawn_service("data-channel", move || {
        let mut datagram = [0; 512];
        while !channel.registry.is_shut_down() {
            // An error is about one datagram: Windows reports a client's closed port this way.
            if let Ok((size, from)) = own_socket.recv_from(&mut datagram) {
                channel.answer(&own_socket, from, &datagram[..size]);
            }
        }
    })?;
    Ok(socket)
}
