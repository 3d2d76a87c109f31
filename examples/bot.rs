//! A complete player in plain `std::net`, to start your own client from.
//!
//!     cargo run --example bot -- [HOST:PORT] [LOBBY]
//!
//! With a lobby's number, it joins that lobby and plays whenever its admin starts a game.
//! Without one, it opens a lobby, plays one game against the NPCs, and leaves.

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
    // TCP is a stream: one read may bring half a line, or three. `lines` puts that right.
    for line in BufReader::new(&socket).lines() {
        let line = line?;
        let (code, fields) = line.split_once('$').unwrap_or((&line, ""));
        match code {
            "SPING" => send("PINGB")?,
            "GVOTR" | "HVOTR" => {
                let (own_seat, train) = fields.split_once('$').unwrap_or((fields, ""));
                println!("{train}");
                if let Some(target) = choose(own_seat, train, votes_cast) {
                    send(&format!("CVOTE${own_seat}${target}"))?;
                    votes_cast += 1;
                }
            }
            // Before the first vote, a refusal means that we have no lobby to play in.
            "CONSM" if fields.starts_with("Error:") && votes_cast == 0 => {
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

/// Picks a seat from `| Anna: 0 || Ben(ghost): 1 || ... |`. This is the place to be clever:
/// all it does now is take the allowed seats in turn.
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
