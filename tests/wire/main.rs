//! The three protocols, spoken over real sockets to the real server.

#[path = "../support/mod.rs"]
mod support;

mod player;
mod table;

mod admin;
mod connectivity;
mod crowd;
mod data_channel;
mod first_hour;
mod game;
mod limits;
mod lobbies;
mod lossy;
mod names;
mod ready;
mod resume;
mod rooms;
mod secrets;
mod silent_cut;
mod text;
mod text_input;
mod together;
mod watching;
mod web;
mod websocket;
