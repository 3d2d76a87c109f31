//! Runs the server as a process: the banner, the teacher's console, and Ctrl-C.

use std::io::{self, Write};
use std::net::{IpAddr, SocketAddr};

use super::options::Options;
use super::server::Server;
use super::{logging, terminal};

pub fn run(options: Options) -> io::Result<()> {
    // ctrlc would undo nohup. Threads inherit the block, so it comes before the first of them.
    #[cfg(unix)]
    if !io::IsTerminal::is_terminal(&io::stdout()) && !io::IsTerminal::is_terminal(&io::stderr()) {
        nix::sys::signal::SigSet::from(nix::sys::signal::SIGHUP).thread_block()?;
    }
    let log = logging::start()?;
    // Each client takes a descriptor, and the usual soft limit is 1,024 or less.
    if let Err(error) = rlimit::increase_nofile_limit(u64::MAX) {
        log::warn!("Cannot raise the limit on open files: {error}");
    }
    let (stop, stopped) = crossbeam_channel::bounded(1);
    ctrlc::set_handler(move || _ = stop.try_send(())).map_err(io::Error::other)?;

    let server = Server::with_options(options)?;
    let mut banner = banner(&server);
    if terminal::start(&server.inner.registry) {
        banner += "Type help for the teacher's commands.\n";
    }
    log.flush();
    // The class can play even if nobody reads our output.
    let _ = io::stdout().write_all(banner.as_bytes());

    let _ = stopped.recv();
    drop(server);
    Ok(())
}

fn banner(server: &Server) -> String {
    let (text, web, rooms) = (server.text_address(), server.web_address(), server.rooms_address());
    let mut banner = format!(
        "text   console client, nc   {text}\n\
         web    HTTP and WebSocket   {web}\n\
         rooms  binary, TCP and UDP  {rooms}\n"
    );
    for ip in addresses_for_the_board(web.ip()) {
        banner +=
            &format!("To play in a browser, open http://{}/\n", SocketAddr::new(ip, web.port()));
    }
    if web.ip().is_loopback() {
        banner += "Only this computer can connect. To let a classroom in, add --bind 0.0.0.0\n";
    }
    banner
}

fn addresses_for_the_board(bound: IpAddr) -> Vec<IpAddr> {
    if !bound.is_unspecified() {
        return vec![bound];
    }
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let all = interfaces.iter().map(|interface| interface.ip());
    let mut all: Vec<IpAddr> = all.filter(|ip| ip.is_ipv4() || bound.is_ipv6()).collect();
    if all.iter().any(|ip| !ip.is_loopback()) {
        all.retain(|ip| !ip.is_loopback());
    }
    all
}
