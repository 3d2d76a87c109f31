//! From an [`Event`] to lines.

use std::sync::Arc;

use super::code::*;
use crate::game::{Phase, Role, SEATS, Winner};
use crate::message::{
    Chat, ErrorCode, Event, Farewell, FinishedGame, LobbyInfo, RunningGame, Scope, Score, SeatView,
};

pub fn encode(event: &Event) -> Vec<u8> {
    let text = match event {
        Event::Chat(chat) => chat_line(chat),
        Event::Notice { text, .. } => announcement(text),
        Event::Refused { refusal, .. } => {
            announcement(&format!("Error: {}{}", refusal.reason, advice(refusal.code)))
        }
        Event::Welcome { name, .. } | Event::Renamed { name } => format!("{YOUR_NAME}${name}\n"),
        Event::Token(token) => format!("{TOKEN}${}\n", token.to_hex()),
        Event::Ping => format!("{SERVER_PING}\n"),
        Event::Pong => format!("{PING_BACK}\n"),
        Event::Prompt(seat) => prompt(seat),
        Event::Lobbies { lobbies, outside } => lobby_list(lobbies, outside),
        Event::Members { lobby, .. } => {
            announcement(&format!("Players in lobby nr. {}:", lobby.id)) + &member_list(lobby)
        }
        Event::ChatHistory(chats) if chats.is_empty() => {
            announcement("Nothing has been said in this lobby yet.")
        }
        Event::ChatHistory(chats) => chats.iter().map(chat_line).collect(),
        Event::Backlog { chats, missed } => {
            chats[chats.len() - missed..].iter().map(chat_line).collect()
        }
        Event::Games { running, finished } => game_list(running, finished),
        Event::HighScores(scores) => score_list(scores),
        Event::Goodbye(farewell) => goodbye(*farewell),
        Event::Done
        | Event::Reserved(_)
        | Event::YourLobby(_)
        | Event::LobbyChanged(_)
        | Event::LobbyClosed(_)
        | Event::Boarded { .. }
        | Event::Game(_) => String::new(),
    };
    text.into_bytes()
}

fn announcement(text: &str) -> String {
    format!("{ANNOUNCEMENT}${text}\n")
}

fn chat_line(Chat { from, text, scope }: &Chat) -> String {
    match scope {
        Scope::Whisper { .. } => format!("{CHAT_LINE}${from} whispers: {text}\n"),
        Scope::Whispered { to } => format!("{CHAT_LINE}$You whispered to {to}: {text}\n"),
        _ => format!("{CHAT_LINE}${from}: {text}\n"),
    }
}

/// What to send instead, where the registry cannot know this protocol's word for it.
fn advice(code: ErrorCode) -> String {
    match code {
        ErrorCode::NotLoggedIn => format!(" Send {LOGIN}$name first."),
        ErrorCode::NoSuchLobby => format!(" Send {LIST_LOBBIES} to see the lobbies."),
        ErrorCode::LobbyFull => format!(" Send {CREATE_LOBBY} to make another."),
        ErrorCode::AlreadyInLobby => format!(" Send {LEAVE_LOBBY} first."),
        ErrorCode::NotInLobby => format!(" Send {JOIN_LOBBY}$id or {CREATE_LOBBY} first."),
        ErrorCode::NoSuchPlayer => format!(" Send {LIST_LOBBIES} to see who is here."),
        ErrorCode::BadToken => format!(" Send {LOGIN}$name to start afresh."),
        _ => String::new(),
    }
}

fn goodbye(farewell: Farewell) -> String {
    let explanation = farewell.explanation().map(announcement).unwrap_or_default();
    match farewell {
        // The confirmation would tell a client not to come back, and this one may resume.
        Farewell::Silent => explanation,
        _ => format!("{explanation}{QUIT_CONFIRMED}\n"),
    }
}

fn prompt(seat: &SeatView) -> String {
    let view = &seat.view;
    let train = train(std::array::from_fn(|n| (seat.names[n].as_str(), view.role_of(n))));
    match view.phase {
        _ if view.choices.is_empty() => announcement(&train),
        Phase::Night => format!("{GHOST_VOTE_REQUEST}${}${train}\n", view.seat),
        _ => format!("{HUMAN_VOTE_REQUEST}${}${train}\n", view.seat),
    }
}

/// `| Anna: 0 || Ben(ghost): 1 || ... |`, from each seat's name and known role.
fn train(seats: [(&str, Option<Role>); SEATS]) -> String {
    let compartment = |(seat, (name, role))| {
        let mark = match role {
            Some(Role::Ghost) => "(ghost)",
            Some(Role::OriginalGhost) => "(original ghost)",
            Some(Role::KickedOff) => "(kicked off)",
            Some(Role::Human) | None => "",
        };
        format!("| {name}{mark}: {seat} |")
    };
    seats.into_iter().enumerate().map(compartment).collect()
}

fn lobby_list(lobbies: &[LobbyInfo], outside: &[String]) -> String {
    let mut list = String::new();
    if lobbies.is_empty() {
        list += &announcement("There are no lobbies yet.");
    }
    for lobby in lobbies {
        let is_closed = lobby.is_playing || lobby.members.len() == SEATS;
        let state = if is_closed { "closed" } else { "open" };
        list += &announcement(&format!("Lobby nr. {}: ({state}) {}", lobby.id, lobby.name));
        list += &member_list(lobby);
    }
    list += &announcement(match outside {
        [] => "Nobody is outside a lobby.",
        _ => "Outside any lobby:",
    });
    list.extend(outside.iter().map(|name| announcement(&format!("  -{name}"))));
    list
}

fn member_list(lobby: &LobbyInfo) -> String {
    let mark = |rank| if rank == 0 { " (admin)" } else { "" };
    let members = lobby.members.iter().enumerate();
    members.map(|(rank, m)| announcement(&format!("  -{}{}", m.name, mark(rank)))).collect()
}

fn game_list(running: &[RunningGame], finished: &[Arc<FinishedGame>]) -> String {
    let mut list = announcement("Running Games:");
    for RunningGame { game, lobby, turn } in running {
        let phase = if turn % 2 == 1 { "night" } else { "day" };
        let (id, name, round) = (lobby.id, &lobby.name, turn.div_ceil(2));
        list += &announcement(&format!("  -Game {game} in lobby {id} ({name}): {phase} {round}"));
    }
    list += &announcement("Finished Games:");
    for FinishedGame { record, saved } in finished.iter().map(Arc::as_ref) {
        let outcome = match record.winner {
            Some(Winner::Humans) => "humans won",
            Some(Winner::Ghosts) => "ghosts won",
            None => "abandoned",
        };
        let mark = if *saved { "" } else { " (not saved)" };
        let (game, id, name) = (record.game, record.lobby.id, &record.lobby.name);
        list += &announcement(&format!("  -Game {game} in lobby {id} ({name}): {outcome}{mark}"));
    }
    list
}

fn score_list(scores: &[Score]) -> String {
    let mut list = announcement("High Scores:");
    if scores.is_empty() {
        list += &announcement("  Nobody has finished a game yet.");
    }
    for (rank, Score { name, games, wins, original_ghost_wins }) in (1..).zip(scores) {
        list += &announcement(&format!(
            "  {rank}. {name}: won {wins} of {games}, {original_ghost_wins} as the original ghost"
        ));
    }
    list
}
