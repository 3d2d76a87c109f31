//! Opens the server's four sockets.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener, UdpSocket};

use socket2::{Domain, Socket, Type};

use super::options::Options;

/// Room for a whole class that connects in the same moment. The standard library's is 128.
const BACKLOG: i32 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Text,
    Web,
    Rooms,
}

pub struct Ports {
    pub text: TcpListener,
    pub web: TcpListener,
    pub rooms: TcpListener,
    pub udp: UdpSocket,
}

impl Ports {
    pub fn bind(options: &Options) -> io::Result<Ports> {
        let address = |flag: &str, given: Option<u16>, offset: u16| {
            let following =
                if options.port == 0 { Some(0) } else { options.port.checked_add(offset) };
            let no_room =
                || io::Error::other(format!("--port is too high. Lower it, or give {flag}."));
            given.or(following).map(|port| SocketAddr::new(options.bind, port)).ok_or_else(no_room)
        };
        let text = SocketAddr::new(options.bind, options.port);
        let web = address("--web-port", options.web_port, 1)?;
        let rooms = address("--rooms-port", options.rooms_port, 2)?;

        let text = listen(text).map_err(explain("--port", text))?;
        let web = listen(web).map_err(explain("--web-port", web))?;
        let (rooms, udp) = listen_with_udp(rooms).map_err(explain("--rooms-port", rooms))?;
        Ok(Ports { text, web, rooms, udp })
    }
}

fn listen(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = new_socket(address, Type::STREAM)?;
    // Lets a restarted server have its port at once. On Windows it would let two share one.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}

fn listen_with_udp(address: SocketAddr) -> io::Result<(TcpListener, UdpSocket)> {
    loop {
        let tcp = listen(address)?;
        let udp = new_socket(address, Type::DGRAM)?;
        match udp.bind(&tcp.local_addr()?.into()) {
            // The free TCP port that we were given is taken on UDP.
            Err(error) if error.kind() == ErrorKind::AddrInUse && address.port() == 0 => {}
            outcome => return outcome.map(|()| (tcp, udp.into())),
        }
    }
}

fn new_socket(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(false)?;
    }
    Ok(socket)
}

fn explain(flag: &str, address: SocketAddr) -> impl FnOnce(io::Error) -> io::Error {
    move |error| {
        let (ip, port) = (address.ip(), address.port());
        let message = match error.kind() {
            ErrorKind::AddrInUse => format!("Port {port} is in use. Choose another with {flag}."),
            ErrorKind::AddrNotAvailable => {
                format!("This computer has no address {ip}. Check --bind.")
            }
            _ => format!("Cannot listen on {address}: {error}. Check --bind and {flag}."),
        };
        io::Error::new(error.kind(), message)
    }
}

/// An address at which this computer reaches its own socket, even one bound to every address.
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
}

/// An IPv4 client of an IPv6 socket shows up as `::ffff:a.b.c.d`. This gives `a.b.c.d`.
pub fn canonical(mut address: SocketAddr) -> SocketAddr {
    address.set_ip(address.ip().to_canonical());
    address
}
