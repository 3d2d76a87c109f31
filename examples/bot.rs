//! A complete player in plain `std::net`, to start your own client from.
//!
//!     cargo run --example bot -- [HOST:PORT] [LOBBY]
//!
//! With a lobby's number, it joins that lobby and plays whenever its admin starts a game.
//! Without one, it opens a lobby, plays one game with the computer's players, and leaves.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let address = arguments.next().unwrap_or_else(|| "127.0.0.1:1873".into());
    match play(&address, arguments.next()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{address}: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Plays until the server says goodbye.
pub fn play(address: &str, lobby: Option<String>) -> io::Result<()> {
    let socket = TcpStream::connect(address)?;
    let send = |line: &str| (&socket).write_all(format!("{line}\n").as_bytes());

    send("LOGIN$Bot")?;
    match &lobby {
        Some(id) => send(&format!("JOINL${id}"))?,
        None => send("CRTLB\nSTGAM")?,
    }

    let mut votes_cast = 0;
    let mut has_played = false;
    // TCP is a stream: one read may bring half a line, or three. `lines` gives whole lines.
    for line in BufReader::new(&socket).lines() {
        let line = line?;
        let (code, fields) = line.split_once('$').unwrap_or((&line, ""));
        match code {
            "SPING" => send("PINGB")?,
            "CHNAM" => println!("My name is {fields}"),
            "GVOTR" | "HVOTR" => {
                let (own_seat, train) = fields.split_once('$').unwrap_or((fields, ""));
                println!("{train}");
                has_played = true;
                if let Some(target) = choose(own_seat, train, votes_cast) {
                    send(&format!("CVOTE${own_seat}${target}"))?;
                    votes_cast += 1;
                }
            }
            // We have no vote in this phase, so nobody needs to wait for us.
            "CONSM" if fields.starts_with("Please wait, ") => {
                println!("{fields}");
                send("READY")?;
                has_played = true;
            }
            // Before the first game, a refusal means that we have no lobby to play in.
            "CONSM" if fields.starts_with("Error:") && !has_played => {
                return Err(io::Error::other(fields));
            }
            "CONSM" | "CHATM" => {
                println!("{fields}");
                if code == "CONSM" && fields.starts_with("Game over:") && lobby.is_none() {
                    send("QUITR")?;
                }
            }
            "QUITC" => return Ok(()),
            _ => {}
        }
    }
    Err(io::Error::other("the server closed the connection without a goodbye"))
}

/// Picks a seat from `| Anna: 0 || Ben(ghost): 1 || ... |`. To play better, change this:
/// so far it only takes the allowed seats in turn.
fn choose<'a>(own_seat: &str, train: &'a str, votes_cast: usize) -> Option<&'a str> {
    let is_out = |name: &str| name.ends_with("ghost)") || name.ends_with("(kicked off)");
    let allowed: Vec<&str> = train
        .split('|')
        .filter_map(|compartment| compartment.trim().rsplit_once(": "))
        .filter(|&(name, seat)| seat != own_seat && !is_out(name))
        .map(|(_, seat)| seat)
        .collect();
    allowed.get(votes_cast.checked_rem(allowed.len())?).copied()
}
