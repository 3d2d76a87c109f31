//! From a line to a [`Request`]. Students debug their clients with the refusals made here, so
//! each says what to send instead.

use std::str::FromStr;

use super::code::*;
use crate::message::ErrorCode::{Malformed, UnknownCommand};
use crate::message::sanitize::quoted;
use crate::message::{Audience, Refusal, Request, Secret};

pub fn decode(line: &[u8]) -> Result<Request, Refusal> {
    let line = str::from_utf8(line).map_err(|error| {
        let place = error.valid_up_to() + 1;
        Malformed.because(format!("Byte {place} of the line is not valid UTF-8. Send UTF-8."))
    })?;
    let (code, rest) = split_code(line);
    parse(code, rest).map_err(|refusal| {
        let capitals = code.to_ascii_uppercase();
        let is_known = |code| !parse(code, None).is_err_and(|r| r.code == UnknownCommand);
        if refusal.code == UnknownCommand && is_known(&capitals) {
            let reason = format!("Codes are upper case. Send {capitals}, not {}.", quoted(code));
            return UnknownCommand.because(reason);
        }
        refusal
    })
}

/// The first five characters, and what follows the sixth, if there is a sixth.
pub fn split_code(line: &str) -> (&str, Option<&str>) {
    match line.char_indices().nth(5) {
        Some((at, sixth)) => (&line[..at], Some(&line[at + sixth.len_utf8()..])),
        None => (line, None),
    }
}

/// Whether a connection's first line comes from a browser that has the wrong port.
pub fn is_http(line: &[u8]) -> bool {
    let methods = ["GET /", "HEAD /", "POST /", "PUT /", "PATCH /", "DELETE /", "OPTIONS /"];
    methods.iter().any(|method| line.starts_with(method.as_bytes()))
}

fn parse(code: &str, rest: Option<&str>) -> Result<Request, Refusal> {
    let fields = |syntax| Fields { code, syntax, rest };
    Ok(match code {
        LOGIN => Request::Login { name: fields("name").one()?.into(), wants_token: false },
        RENAME => Request::Rename { name: fields("name").one()?.into() },
        CHAT_TO_ALL | CHAT_TO_LOBBY => Request::Chat {
            audience: if code == CHAT_TO_ALL { Audience::All } else { Audience::Lobby },
            text: fields("text").one()?.into(),
        },
        WHISPER => {
            let (to, text) = fields("name$text").two()?;
            Request::Whisper { to: to.into(), text: text.into() }
        }
        CREATE_LOBBY => Request::CreateLobby { name: rest.unwrap_or_default().into() },
        JOIN_LOBBY => {
            let fields = fields("id");
            Request::JoinLobby { lobby: fields.number(fields.one()?)? }
        }
        LEAVE_LOBBY => Request::LeaveLobby { lobby: None },
        LIST_LOBBIES => Request::ListLobbies,
        LIST_PLAYERS => Request::ListPlayers,
        START_GAME => Request::StartGame { lobby: None },
        LIST_GAMES => Request::ListGames,
        VOTE => {
            let fields = fields("position$vote");
            let (position, vote) = fields.two()?;
            Request::Vote { own_seat: Some(fields.number(position)?), target: fields.number(vote)? }
        }
        CLIENT_PING => Request::Ping,
        PING_BACK => Request::Pong,
        QUIT_REQUEST => Request::Quit,
        TOKEN => Request::Token,
        RESUME => Request::Resume { token: Secret::from_hex(fields("token").one()?.trim())? },
        CHAT_HISTORY => Request::ChatHistory { lobby: None },
        HIGH_SCORES => Request::HighScores,
        _ => {
            return Err(UnknownCommand.because(format!(
                "Unknown code {}. Start the line with a client's five-letter code, \
                 such as {LOGIN}$name or {CHAT_TO_ALL}$text.",
                quoted(code)
            )));
        }
    })
}

/// What follows a code, with the syntax to name in a refusal.
struct Fields<'a> {
    code: &'a str,
    syntax: &'static str,
    rest: Option<&'a str>,
}

impl<'a> Fields<'a> {
    fn one(&self) -> Result<&'a str, Refusal> {
        self.rest.ok_or_else(|| self.refuse("A field is missing"))
    }

    fn two(&self) -> Result<(&'a str, &'a str), Refusal> {
        self.one()?.split_once('$').ok_or_else(|| self.refuse("The second field is missing"))
    }

    fn number<N: FromStr>(&self, field: &str) -> Result<N, Refusal> {
        let problem = || format!("{} is not a valid number", quoted(field));
        field.trim().parse().map_err(|_| self.refuse(&problem()))
    }

    fn refuse(&self, problem: &str) -> Refusal {
        Malformed.because(format!("{problem}. Send {}${}.", self.code, self.syntax))
    }
}
