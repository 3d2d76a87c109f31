//! A whole Night Train player. To make it play better, change `choose_vote`.

use std::env;
use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::ExitCode;

/// What the bot knows when it must vote. Seats are numbered 0 to 5.
pub struct Turn {
    /// By night we choose a victim. By day we accuse the original ghost.
    pub is_night: bool,
    pub own_seat: usize,
    /// The seats that we may vote for. There is at least one.
    pub choices: Vec<usize>,
    /// For each night so far: did a ghost walk past our seat?
    pub noise: Vec<bool>,
}

/// Returns one of the choices. So far this only takes another seat after each night.
fn choose_vote(turn: &Turn) -> usize {
    turn.choices[turn.noise.len() % turn.choices.len()]
}

/// Reads the fields of a vote request: `2$| Anna: 0 || Ben(ghost): 1 || ... |`
fn read_turn(code: &str, fields: &str, noise: &[bool]) -> Option<Turn> {
    let (own_seat, train) = fields.split_once('$')?;
    let own_seat = own_seat.parse().ok()?;
    let mut choices = Vec::new();
    for (seat, text) in train.split("||").enumerate() {
        if seat != own_seat && !text.contains("ghost): ") && !text.contains("(kicked off): ") {
            choices.push(seat);
        }
    }
    Some(Turn {
        is_night: code == "GVOTR",
        own_seat,
        choices,
        noise: noise.to_vec(),
    })
}

/// Plays until the server says goodbye. With no lobby, it plays one game alone.
fn play(address: &str, lobby: Option<String>) -> io::Result<()> {
    let server = TcpStream::connect(address)?;
    let send = |line: &str| (&server).write_all(format!("{line}\n").as_bytes());

    send("LOGIN$RustBot")?;
    if let Some(id) = &lobby {
        send(&format!("JOINL${id}"))?;
    } else {
        send("CRTLB")?;
        send("STGAM")?;
    }

    let mut noise = Vec::new();
    // One read may bring half a line, or three lines. BufReader gives us whole lines.
    for line in BufReader::new(&server).lines() {
        let line = line?;
        let (code, fields) = line.split_once('$').unwrap_or((&line, ""));
        if code == "CONSM" || code == "CHATM" {
            println!("{fields}");
        }
        match (code, fields) {
            ("SPING", _) => send("PINGB")?,
            ("CHNAM", name) => println!("My name is {name}"),
            ("GVOTR" | "HVOTR", _) => {
                if let Some(turn) = read_turn(code, fields, &noise) {
                    send(&format!("CVOTE${}${}", turn.own_seat, choose_vote(&turn)))?;
                }
            }
            ("CONSM", "You heard some noise") => noise.push(true),
            ("CONSM", "The night was quiet for you.") => noise.push(false),
            // We have no vote, so nobody needs to wait for us.
            ("CONSM", text) if text.starts_with("Please wait, ") => send("READY")?,
            ("CONSM", text) if text.starts_with("Game over:") => {
                noise.clear();
                if lobby.is_none() {
                    send("QUITR")?;
                }
            }
            ("QUITC", _) => return Ok(()),
            _ => {} // A code that we do not know does no harm.
        }
    }
    Err(io::Error::other("the server closed the connection"))
}

/// A command-line argument, or else an environment variable.
fn setting(position: usize, variable: &str) -> Option<String> {
    env::args().nth(position).or(env::var(variable).ok())
}

fn main() -> ExitCode {
    let host = setting(1, "HOST").unwrap_or("127.0.0.1".into());
    let port = setting(2, "PORT").unwrap_or("1873".into());
    let address = format!("{host}:{port}");
    if let Err(error) = play(&address, setting(3, "LOBBY")) {
        eprintln!("{address}: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
