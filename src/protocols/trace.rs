//! Messages as `--trace` shows them: one safe line each, with tokens and tickets hidden.

use std::fmt::Debug;
use std::io::Cursor;
use std::net::SocketAddr;

use tungstenite::protocol::frame::FrameHeader;
use tungstenite::protocol::frame::coding::OpCode;

use super::rooms::datagram::{Call, State};
use super::rooms::frame::{ClientFrame, ServerFrame, read_body};
use crate::message::sanitize;
use crate::message::{Refusal, Secret};
use crate::protocols::Codec;

/// The log target of traced messages.
pub const TARGET: &str = "wire";

const SECRET_BYTES: usize = size_of::<Secret>();

#[derive(Clone, Copy)]
pub enum Direction {
    In,
    Out,
}

pub fn entry(peer: SocketAddr, direction: Direction, message: &str) -> String {
    match direction {
        Direction::In => format!("{peer} in  {message}"),
        Direction::Out => format!("{peer} out {message}"),
    }
}

/// Each message in what [`Codec::encode`] returned.
pub fn encoded(codec: Codec, mut bytes: &[u8]) -> Vec<String> {
    match codec {
        Codec::Text => String::from_utf8_lossy(bytes).lines().map(line).collect(),
        Codec::Web => std::iter::from_fn(|| web_frame(&mut bytes)).collect(),
        Codec::Rooms { .. } => {
            let next_body = || read_body(&mut bytes, usize::MAX).ok()?.ok();
            std::iter::from_fn(next_body).map(|body| server_frame(&body)).collect()
        }
    }
}

/// A text line or a JSON envelope. Whatever looks like a token is hidden, wherever it stands, so
/// that a mistyped request does not give one away either.
pub fn line(text: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for run in text.as_ref().chunk_by(|a, b| a.is_ascii_hexdigit() == b.is_ascii_hexdigit()) {
        if run[0].is_ascii_hexdigit() && run.len() >= 2 * SECRET_BYTES {
            shown += "<hidden>";
            continue;
        }
        for c in String::from_utf8_lossy(run).chars() {
            if sanitize::is_unsafe(c) {
                shown.extend(c.escape_default());
            } else {
                shown.push(c);
            }
        }
    }
    shown
}

fn web_frame(bytes: &mut &[u8]) -> Option<String> {
    let mut cursor = Cursor::new(*bytes);
    let (header, length) = FrameHeader::parse(&mut cursor).ok()??;
    let (payload, rest) = bytes[cursor.position() as usize..].split_at_checked(length as usize)?;
    *bytes = rest;
    Some(match header.opcode {
        OpCode::Data(_) => line(payload),
        OpCode::Control(control) => format!("({} frame)", control.to_string().to_lowercase()),
    })
}

pub fn client_frame(body: &[u8]) -> String {
    format!("{} | {}", frame_hex(body), meaning(ClientFrame::decode(body)))
}

pub fn server_frame(body: &[u8]) -> String {
    match ServerFrame::decode(body) {
        Ok(ServerFrame::Ok(_)) => format!("{} | Ok", frame_hex(body)),
        Ok(frame @ ServerFrame::DataChannel { .. }) => {
            let (length, public) = (body.len() as u32, &body[..body.len() - SECRET_BYTES]);
            format!("{} {} <hidden> | {frame:?}", hex(&length.to_be_bytes()), hex(public))
        }
        other => format!("{} | {}", frame_hex(body), meaning(other)),
    }
}

pub fn call(datagram: &[u8]) -> String {
    let meaning = match Call::decode(datagram) {
        None => return format!("UDP {} bytes, too few for a ticket", datagram.len()),
        Some(Call { vote: None, .. }) => "Hello".into(),
        Some(Call { vote: Some(vote), .. }) => format!("{vote:?}"),
    };
    format!("UDP <hidden> {} | {meaning}", hex(&datagram[SECRET_BYTES..]))
}

pub fn state(datagram: &[u8]) -> String {
    format!("UDP {} | {}", hex(datagram), meaning(State::decode(datagram)))
}

fn meaning(decoded: Result<impl Debug, Refusal>) -> String {
    decoded.map_or_else(|refusal| refusal.reason, |message| format!("{message:?}"))
}

fn frame_hex(body: &[u8]) -> String {
    format!("{} {}", hex(&(body.len() as u32).to_be_bytes()), hex(body))
}

/// Hex, with the padding of text fields folded into `00*n`.
fn hex(bytes: &[u8]) -> String {
    let words = bytes.chunk_by(|a, b| *a == 0 && *b == 0).map(|run| match run {
        [byte] => format!("{byte:02x}"),
        zeros if zeros.len() <= 4 => vec!["00"; zeros.len()].join(" "),
        zeros => format!("00*{}", zeros.len()),
    });
    words.collect::<Vec<String>>().join(" ")
}
