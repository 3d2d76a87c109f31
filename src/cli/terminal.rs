//! The teacher's console, on the terminal in which the server runs.

use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

use crate::message::sanitize::{is_blank, quoted};
use crate::protocols::text;
use crate::server::SharedRegistry;
use crate::server::limits::threads;

const HELP: &str = "\
who         everyone who is logged in
lobbies     the lobbies and their members
say TEXT    an announcement to everyone
kick NAME   removes a player from the server
help        this list; Ctrl-C stops the server";

/// Starts the console if stdin is a terminal, and returns whether it did.
pub fn start(shared: &Arc<SharedRegistry>) -> bool {
    let shared = Arc::clone(shared);
    io::stdin().is_terminal() && threads::spawn("teacher".into(), move || run(&shared)).is_ok()
}

fn run(shared: &SharedRegistry) {
    // A background job that reads its terminal is stopped, and the whole server with it.
    // With this signal blocked, the read fails instead.
    #[cfg(unix)]
    let _ = nix::sys::signal::SigSet::from(nix::sys::signal::SIGTTIN).thread_block();
    loop {
        let mut line = String::new();
        match io::stdin().read_line(&mut line) {
            Ok(0) => return,
            Ok(_) if line.trim().is_empty() => {}
            Ok(_) => drop(writeln!(io::stdout(), "{}", obey(shared, line.trim()))),
            // We may be brought to the foreground later.
            Err(_) => std::thread::sleep(Duration::from_millis(500)),
        }
    }
}

fn obey(shared: &SharedRegistry, line: &str) -> String {
    let (command, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    match (command.to_lowercase().as_str(), argument.trim()) {
        ("who", _) => who(shared),
        ("lobbies", _) => lobbies(shared),
        ("say", text) if is_blank(text) => "Say what? For example: say Five minutes left".into(),
        ("say", text) => {
            shared.update(|registry| registry.say_as_teacher(text));
            "Said.".into()
        }
        ("kick", "") => "Kick whom? For example: kick Anna".into(),
        ("kick", name) => match shared.update(|registry| registry.kick(name)) {
            Some(name) => format!("Kicked {name}."),
            None => format!("Nobody is called {}. Type who for the names.", quoted(name)),
        },
        ("help", _) => HELP.into(),
        _ => format!("Unknown command {}. Type help for the list.", quoted(command)),
    }
}

fn who(shared: &SharedRegistry) -> String {
    let roster = shared.update(|registry| registry.roster());
    let mut list = format!("{} logged in", roster.len());
    for (name, lobby, is_connected) in roster {
        let place = lobby.map_or("no lobby".into(), |lobby| format!("lobby {lobby}"));
        let mark = if is_connected { "" } else { ", lost connection" };
        list += &format!("\n  {name} ({place}{mark})");
    }
    list
}

fn lobbies(shared: &SharedRegistry) -> String {
    let (lobbies, outside) =
        shared.update(|registry| (registry.lobby_list(), registry.names_outside_lobbies()));
    text::lobby_list(&lobbies, &outside).join("\n")
}
