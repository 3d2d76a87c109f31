//! From bytes to lines, and from a line to a [`Request`].

use std::io::{self, BufRead, BufReader, Read};
use std::net::{SocketAddr, TcpStream};
use std::str::FromStr;

use super::code::*;
use super::write::encode;
use crate::message::ErrorCode::{Malformed, UnknownCommand};
use crate::message::sanitize::quoted;
use crate::message::{Audience, Refusal, Request, Secret};
use crate::protocols::http_response::Response;
use crate::protocols::{MAX_MESSAGE_BYTES, Ports, READ_BUFFER_BYTES, too_long};
use crate::server::ports::canonical;
use crate::server::{Meaning, Message, Reader};

/// Reads the lines of one connection.
pub struct TextReader<'a> {
    input: BufReader<&'a TcpStream>,
    ports: &'a Ports,
    is_first_line: bool,
    /// Whether the rest of a line that was too long is still unread.
    must_skip_a_line: bool,
}

impl<'a> TextReader<'a> {
    pub fn new(socket: &'a TcpStream, ports: &'a Ports) -> TextReader<'a> {
        let input = BufReader::with_capacity(READ_BUFFER_BYTES, socket);
        TextReader { input, ports, is_first_line: true, must_skip_a_line: false }
    }

    fn send_browser_to_web_port(&self) -> io::Result<Meaning> {
        let host = canonical(self.input.get_ref().local_addr()?).ip();
        let web = SocketAddr::new(host, self.ports.web.port());
        let hint = format!("This port is for terminals. Open http://{web}/ instead.");
        Ok(Meaning::Close(Response::error("400 Bad Request", &hint).to_bytes()))
    }
}

impl Reader for TextReader<'_> {
    fn next_message(&mut self) -> io::Result<Option<Message>> {
        if std::mem::take(&mut self.must_skip_a_line) {
            self.input.skip_until(b'\n')?;
        }
        let is_first_line = std::mem::take(&mut self.is_first_line);
        let (meaning, line) = match read_line(&mut self.input)? {
            Line::Whole(line) | Line::TooLong(line) if is_first_line && is_http(&line) => {
                (self.send_browser_to_web_port()?, line)
            }
            Line::Whole(line) if line.trim_ascii().is_empty() => (Meaning::Ignored, line),
            Line::Whole(line) => (decode(&line).into(), line),
            Line::TooLong(start) => {
                self.must_skip_a_line = true;
                (Meaning::Invalid(too_long("line")), start)
            }
            Line::Unfinished(start) => {
                let reason = "The input ended in the middle of a line. End every line with LF.";
                (Meaning::Close(encode(&Malformed.because(reason).into())), start)
            }
            Line::End => return Ok(None),
        };
        Ok(Some(Message::new(line, meaning)))
    }

    fn has_another_ready(&mut self) -> bool {
        !self.must_skip_a_line && self.input.buffer().contains(&b'\n')
    }
}

/// What [`read_line`] has found.
#[derive(Debug, PartialEq, Eq)]
pub enum Line {
    /// A whole line, without its LF or CRLF.
    Whole(Vec<u8>),
    /// The start of a line that is past the limit. Its rest, with the LF, is still unread.
    TooLong(Vec<u8>),
    /// The other side closed in the middle of a line.
    Unfinished(Vec<u8>),
    /// The other side closed between two lines.
    End,
}

/// Reads one line, however TCP has split it up or joined it to others.
pub fn read_line(input: &mut impl BufRead) -> io::Result<Line> {
    let mut line = Vec::new();
    input.take(MAX_MESSAGE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
    if line.ends_with(b"\r") && input.fill_buf()?.starts_with(b"\n") {
        // The line is exactly as long as the limit, and the limit fell inside its CRLF.
        input.read_until(b'\n', &mut line)?;
    }
    Ok(if line.pop_if(|byte| *byte == b'\n').is_some() {
        line.pop_if(|byte| *byte == b'\r');
        Line::Whole(line)
    } else if line.len() > MAX_MESSAGE_BYTES {
        Line::TooLong(line)
    } else if line.is_empty() {
        Line::End
    } else {
        Line::Unfinished(line)
    })
}

/// Students debug their clients with the refusals made here, so each says what to send instead.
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
fn is_http(line: &[u8]) -> bool {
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
