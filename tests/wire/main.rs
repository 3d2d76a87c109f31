//! The three protocols, spoken over real sockets to the real server.

#[path = "../support/mod.rs"]
mod support;

mod player;
mod table;

mod connectivity;
mod crowd;
mod data_channel;
mod game;
mod limits;
mod lobbies;
mod lossy;
mod names;
mod resume;
mod rooms;
mod secrets;
mod text;
mod text_input;
mod together;
mod web;
mod websocket;
