//! Finds out where a program listens.
//!
//! We ask the operating system, and do not try to connect. A connection could reach another
//! program, and a beginner's server may not survive a client that says nothing.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::thread;
use std::time::{Duration, Instant};

use listeners::{Protocol, SocketState};

use super::{Process, describe_exit};
use crate::protocols::DEFAULT_PORT;

/// How long a program that listens on some other port has to open the expected one too.
const OTHER_PORT_WAIT: Duration = Duration::from_secs(1);
/// A program that is still computing, as on a busy machine, gets up to this many timeouts.
const TIMEOUTS_WHILE_BUSY: u32 = 4;

/// Waits until the process listens. Returns its addresses, the best first, or else words that
/// follow the program's name and say what it did instead.
pub fn wait_until_listening(
    process: &Process,
    port: u16,
    timeout: Duration,
) -> Result<Vec<SocketAddr>, String> {
    let start = Instant::now();
    let (mut cpu_millis, mut last_busy) = (0, start);
    let mut first_listening = None;
    loop {
        thread::sleep((start.elapsed() / 8).clamp(Duration::from_millis(10), OTHER_PORT_WAIT / 4));
        let members = process.members();
        let mut addresses: Vec<SocketAddr> = listeners::get_all()
            .map_err(|error| format!("cannot be found, as the system lists no ports: {error}"))?
            .into_iter()
            .filter(|socket| socket.protocol == Protocol::TCP)
            .filter(|socket| socket.state == SocketState::Listen)
            .filter(|socket| members.ids.contains(&socket.process.pid))
            .map(|socket| socket.socket)
            .collect();
        addresses.sort_by_key(|a| (a.port() != port, a.port() != DEFAULT_PORT, a.port(), a.ip()));

        if let Some(best) = addresses.first() {
            let waited = first_listening.get_or_insert_with(Instant::now).elapsed();
            if [port, DEFAULT_PORT].contains(&best.port()) || waited >= OTHER_PORT_WAIT {
                return Ok(addresses.into_iter().map(address_to_connect_to).collect());
            }
            continue;
        }
        if let Some(status) = process.exit_status() {
            return Err(format!("{} before it listened", describe_exit(status)));
        }
        // An idle runtime, such as Java's, still uses a little time.
        if members.cpu_millis > cpu_millis + 100 {
            (cpu_millis, last_busy) = (members.cpu_millis, Instant::now());
        }
        if last_busy.elapsed() > timeout || start.elapsed() / TIMEOUTS_WHILE_BUSY > timeout {
            return Err(format!(
                "did not listen on any TCP port within {} s",
                timeout.as_secs_f64()
            ));
        }
    }
}

/// `0.0.0.0` and `::` mean "every address" to a listener, but nothing to a client.
fn address_to_connect_to(listener: SocketAddr) -> SocketAddr {
    let has_ipv6 = || UdpSocket::bind((Ipv6Addr::LOCALHOST, 0)).is_ok();
    let ip: IpAddr = match listener.ip().to_canonical() {
        ip if !ip.is_unspecified() => ip,
        ip if ip.is_ipv6() && has_ipv6() => Ipv6Addr::LOCALHOST.into(),
        _ => Ipv4Addr::LOCALHOST.into(),
    };
    SocketAddr::new(ip, listener.port())
}
