//! The teacher's console, on the terminal in which the server runs.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

use super::hub::Hub;
use super::{Server, threads};
use crate::message::sanitize::{is_blank, quoted};
use crate::protocols::text;

const HELP: &str = "\
who         everyone who is logged in
lobbies     the lobbies and their members
say TEXT    an announcement to everyone
kick NAME   removes a player from the server
help        this list; Ctrl-C stops the server";

/// Starts the console if stdin is a terminal, and returns whether it did.
pub fn start(server: &Server) -> bool {
    let hub = Arc::clone(&server.context.hub);
    io::stdin().is_terminal() && threads::spawn("teacher".into(), move || run(&hub)).is_ok()
}

fn run(hub: &Arc<Hub>) {
    // A background job that reads its terminal is stopped, and the whole server with it.
    // With this signal blocked, the read fails instead.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGTTIN).thread_block();
    loop {
        let mut line = String::new();
        match io::stdin().read_line(&mut line) {
            Ok(0) => return,
            Ok(_) if line.trim().is_empty() => {}
            Ok(_) => drop(writeln!(io::stdout(), "{}", obey(hub, line.trim()))),
            // We may be brought to the foreground later.
            Err(_) => std::thread::sleep(Duration::from_millis(500)),
        }
    }
}

fn obey(hub: &Arc<Hub>, line: &str) -> String {
    let (command, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    match (command.to_lowercase().as_str(), argument.trim()) {
        ("who", _) => who(hub),
        ("lobbies", _) => {
            let list = text::encode(&hub.update(|registry| registry.list_lobbies()));
            let list = String::from_utf8_lossy(&list);
            let lines: Vec<&str> = list.lines().filter_map(|l| text::split_code(l).1).collect();
            lines.join("\n")
        }
        ("say", text) if is_blank(text) => "Say what? For example: say Five minutes left".into(),
        ("say", text) => {
            hub.update(|registry| registry.say_as_teacher(text));
            "Said.".into()
        }
        ("kick", "") => "Kick whom? For example: kick Anna".into(),
        ("kick", name) => match hub.update(|registry| registry.kick(name)) {
            Some(name) => format!("Kicked {name}."),
            None => format!("Nobody is called {}. Type who for the names.", quoted(name)),
        },
        ("help", _) => HELP.into(),
        _ => format!("Unknown command {}. Type help for the list.", quoted(command)),
    }
}

fn who(hub: &Arc<Hub>) -> String {
    let roster = hub.update(|registry| registry.roster());
    let mut list = format!("{} logged in", roster.len());
    for (name, lobby, is_connected) in roster {
        let place = lobby.map_or("no lobby".into(), |lobby| format!("lobby {lobby}"));
        let mark = if is_connected { "" } else { ", lost connection" };
        list += &format!("\n  {name} ({place}{mark})");
    }
    list
}
