//! The course for clients of the rooms protocol.

mod cases;
mod causes;
mod channel;
mod game_cases;
mod server;

use super::definition;
use super::scene::FakeServer;
use crate::course::stages::{Course, Stage};
pub use server::RoomsServer;

pub static ROOMS_COURSE: Course = Course {
    subject: "client",
    check_command: "night-train check-client --rooms",
    stages_command: "night-train stages --rooms",
    without_flag: super::CLIENT_COURSE.without_flag,
    stages: &STAGES,
    cases: || definition::all(&STAGES, RoomsServer::CASES),
};

static STAGES: [Stage; 6] = [
    stage!(1, "frames", "get_rooms, join_room, ok, ping, pong", "lengths, fields and byte order"),
    stage!(2, "stream", "", "TCP splits and joins frames"),
    stage!(3, "events", "new_message", "an event can come before a response"),
    stage!(4, "channel", "data_channel, hello, state", "UDP loses, repeats and reorders"),
    stage!(5, "leaving", "", "the end of a stream"),
    stage!(6, "vote", "vote", "repeat until the server confirms"),
];
