//! The course for clients of the text protocol.

mod cases;
mod causes;
mod server;

use super::definition;
use super::scene::FakeServer;
use crate::course::stages::{Course, Stage};
pub use server::TextServer;

pub static CLIENT_COURSE: Course = Course {
    subject: "client",
    check_command: "night-train check-client",
    stages_command: "night-train stages --client",
    without_flag: Some("No vote was tested. For that, add --bot, or --type-vote \"/vote {seat}\"."),
    stages: &STAGES,
    cases: || definition::all(&STAGES, TextServer::CASES),
};

static STAGES: [Stage; 7] = [
    stage!(1, "login", "LOGIN, CHNAM, CONSM", "connect, and write whole lines"),
    stage!(2, "ping", "SPING, PINGB", "read the socket while the user is idle"),
    stage!(3, "stream", "", "TCP has no message boundaries"),
    stage!(4, "chat", "CHATM", "codes, fields and UTF-8"),
    stage!(5, "events", "GVOTR, HVOTR", "any message can come at any time"),
    stage!(6, "leaving", "QUITC", "a goodbye, and the end of a stream"),
    stage!(7, "vote", "CVOTE", "read the train, and vote from your own seat"),
];
