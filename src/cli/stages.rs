//! `night-train stages`: lists the stages of the course, or prints a lesson.

use std::process::ExitCode;

use super::checking::{exit_code, print};
use crate::course::check::SERVER_COURSE;

#[derive(clap::Args)]
pub struct Options {
    /// Print the lesson of the stage with this number or name
    stage: Option<String>,
}

pub fn main(options: &Options) -> ExitCode {
    let course = &SERVER_COURSE;
    exit_code(match &options.stage {
        Some(stage) => course.find(stage).and_then(|stage| print(&course.lesson(stage))),
        None => print(&course.overview()),
    })
}
