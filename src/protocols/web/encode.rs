//! From an [`Event`] to WebSocket frames. A server's frames are not masked, so the same bytes
//! serve every recipient of a broadcast.

use std::io::Cursor;

use serde_json::{Value, json};
use tungstenite::Bytes;
use tungstenite::protocol::CloseFrame;
use tungstenite::protocol::frame::coding::{CloseCode, Data, OpCode};
use tungstenite::protocol::frame::{Frame, FrameHeader};

use super::command::*;
use crate::game::{Knowledge, SEATS};
use crate::message::sanitize::escaped;
use crate::message::{CloseReason, Event, FinishedGame, LobbyInfo, SeatView, Secret};

/// The `cmdType` of everything that the server sends.
const NET: u8 = 1;

pub fn encode(event: &Event) -> Vec<u8> {
    match event {
        Event::Chat(chat) => envelope(CHAT, json!(chat)),
        Event::Notice { topic, text } => envelope(NOTICE, json!({"text": text, "topic": topic})),
        Event::Refused { refusal, label } => envelope(
            ERROR,
            json!({"code": refusal.code, "reason": refusal.reason, "cmd": label.command}),
        ),
        Event::Welcome { name, token } => {
            envelope(WELCOME, json!({"name": name, "token": token.map(Secret::to_hex)}))
        }
        Event::Renamed { name } => envelope(RENAMED, json!({"name": name})),
        Event::Lobbies { lobbies, outside } => {
            let lobbies: Value = lobbies.iter().map(lobby_data).collect();
            envelope(LOBBIES, json!({"lobbies": lobbies, "outside": outside}))
        }
        Event::Members { lobby, .. } | Event::YourLobby(Some(lobby)) => {
            envelope(LOBBY, lobby_data(lobby))
        }
        Event::YourLobby(None) => envelope(LOBBY, Value::Null),
        Event::LobbyChanged(lobby) => envelope(LOBBY_CHANGED, lobby_data(lobby)),
        Event::LobbyClosed(id) => envelope(LOBBY_CLOSED, json!({"id": id})),
        Event::Backlog { chats, .. } | Event::ChatHistory(chats) => {
            envelope(CHATS, json!({"chats": chats}))
        }
        Event::Game(seat) => envelope(GAME, game_data(seat)),
        Event::Games { running, finished } => {
            let finished: Vec<&FinishedGame> = finished.iter().map(AsRef::as_ref).collect();
            envelope(GAMES, json!({"running": running, "finished": finished}))
        }
        Event::HighScores(scores) => envelope(HIGH_SCORES, json!({"scores": scores})),
        Event::Pong => envelope(PONG, Value::Null),
        Event::Ping => to_bytes(Frame::ping(Vec::new())),
        Event::Goodbye(reason) => {
            let going_away = *reason == CloseReason::Shutdown;
            let code = if going_away { CloseCode::Away } else { CloseCode::Normal };
            [envelope(BYE, json!({"reason": reason})), close_frame(code)].concat()
        }
        Event::Done
        | Event::Token(_)
        | Event::Reserved(_)
        | Event::Ticket(_)
        | Event::Prompt(_) => Vec::new(),
    }
}

pub fn close_frame(code: CloseCode) -> Vec<u8> {
    to_bytes(Frame::close(Some(CloseFrame { code, reason: "".into() })))
}

pub fn pong_frame(payload: Bytes) -> Vec<u8> {
    to_bytes(Frame::pong(payload))
}

/// Takes one frame from the front of `bytes`, and shows it for the trace.
pub fn describe_frame(bytes: &mut &[u8]) -> Option<String> {
    let mut cursor = Cursor::new(*bytes);
    let (header, length) = FrameHeader::parse(&mut cursor).ok()??;
    let (payload, rest) = bytes[cursor.position() as usize..].split_at_checked(length as usize)?;
    *bytes = rest;
    Some(match header.opcode {
        OpCode::Data(_) => escaped(payload),
        OpCode::Control(control) => format!("({} frame)", control.to_string().to_lowercase()),
    })
}

fn envelope(command: &str, data: Value) -> Vec<u8> {
    let json = format!(r#"{{"cmd":"{command}","data":{data},"cmdType":{NET}}}"#);
    to_bytes(Frame::message(json, OpCode::Data(Data::Text), true))
}

fn to_bytes(frame: Frame) -> Vec<u8> {
    let mut bytes = Vec::new();
    frame.format(&mut bytes).expect("writing to a Vec cannot fail");
    bytes
}

fn lobby_data(lobby: &LobbyInfo) -> Value {
    json!({
        "id": lobby.id,
        "name": lobby.name,
        "state": if lobby.is_playing { "playing" } else { "open" },
        "admin": lobby.members.iter().find(|member| member.is_admin).map(|admin| &admin.name),
        "players": lobby.members,
    })
}

fn game_data(seat: &SeatView) -> Value {
    let view = &seat.view;
    let passenger =
        |n: usize| json!({"name": seat.names[n], "npc": seat.npcs[n], "role": view.role_of(n)});
    let nights = match &view.knowledge {
        Knowledge::Everything { nights, .. } => Some(nights),
        _ => None,
    };
    json!({
        "id": seat.game,
        "turn": view.turn,
        "phase": view.phase,
        "seat": view.seat,
        "role": view.own_role(),
        "heardNoise": view.heard_noise_last_night(),
        "choices": view.choices,
        "vote": view.vote,
        "secondsLeft": seat.seconds_left(),
        "seats": (0..SEATS).map(passenger).collect::<Value>(),
        "winner": view.winner(),
        "noise": view.noise,
        "days": view.days,
        "nights": nights,
    })
}
