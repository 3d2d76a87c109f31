//! The UDP sockets of the rooms protocol, and the threads that read them.
//!
//! A socket that is bound to every address answers from whichever one the system likes, and a
//! client may ignore an answer from another address than it called. So each address that a
//! client has reached over TCP gets a socket of its own, on the same port.

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;

use parking_lot::Mutex;
use socket2::{Domain, SockRef, Socket, Type};

use super::hub::Hub;
use super::{ports, threads};

/// Past this, the socket for every address has to do.
const MAX_SOCKETS: usize = 32;

pub struct DataChannel {
    hub: Arc<Hub>,
    is_on_every_address: bool,
    sockets: Mutex<Vec<(SocketAddr, Arc<UdpSocket>)>>,
}

impl DataChannel {
    pub fn start(socket: UdpSocket, hub: &Arc<Hub>) -> io::Result<DataChannel> {
        let address = socket.local_addr()?;
        let is_on_every_address = address.ip().is_unspecified();
        // Only now that it is bound: before, this would have hidden a port in use.
        SockRef::from(&socket).set_reuse_address(is_on_every_address)?;
        let sockets = Mutex::new(vec![(address, serve(socket, hub)?)]);
        Ok(DataChannel { hub: Arc::clone(hub), is_on_every_address, sockets })
    }

    /// Makes sure that datagrams to `address` are answered from `address`.
    pub fn open_at(&self, address: SocketAddr) {
        let mut sockets = self.sockets.lock();
        let is_open = sockets.iter().any(|(bound, _)| *bound == address);
        if self.is_on_every_address && !is_open && sockets.len() < MAX_SOCKETS {
            let opened = bind_beside_others(address).and_then(|socket| serve(socket, &self.hub));
            sockets.extend(opened.map(|socket| (address, socket)));
        }
    }

    /// Wakes each thread with an empty datagram, to find that the hub has shut down.
    pub fn stop(&self) {
        for (address, socket) in self.sockets.lock().drain(..).rev() {
            let _ = socket.send_to(&[], ports::reachable(address));
        }
    }
}

fn bind_beside_others(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::for_address(address), Type::DGRAM, None)?;
    socket.set_reuse_address(true)?;
    socket.bind(&address.into())?;
    Ok(socket.into())
}

fn serve(socket: UdpSocket, hub: &Arc<Hub>) -> io::Result<Arc<UdpSocket>> {
    // The datagram that `stop` sends can be lost like any other, or reach a sibling socket.
    socket.set_read_timeout(Some(std::time::Duration::from_secs(1)))?;
    let socket = Arc::new(socket);
    let (hub, own_socket) = (Arc::clone(hub), Arc::clone(&socket));
    threads::spawn("data-channel".into(), move || {
        let mut datagram = [0; 512];
        while !hub.is_shut_down() {
            // An error is about one datagram: Windows reports a peer's closed port this way.
            if let Ok((size, from)) = own_socket.recv_from(&mut datagram) {
                hub.answer_datagram(&own_socket, from, &datagram[..size]);
            }
        }
    })?;
    Ok(socket)
}
