//! The checker for servers: it tests any server of the text protocol from outside.
//!
//! `stages` lists the course, and `cases` holds its rules, written in the terms of `harness`.
//! When a case fails, `health` finds out whether the server still works.

mod cases;
mod causes;
mod harness;
mod health;
mod stages;

use std::io::{self, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use super::plan::Plan;
use super::program::{Program, RunningServer};
use super::results::{Failure, NotStarted, Verdict};
use super::run::Checker;
use super::stages::Case;
use crate::client::address;
use crate::protocols::DEFAULT_PORT;
pub use harness::Timeouts;
use harness::{Scene, Target};
use health::Trouble;
pub use stages::SERVER_COURSE;

/// A server that has hung in this many cases in a row is not started again.
const MAX_HANGS: u32 = 2;

/// Tests one server, which either runs already or is started by the checker.
pub struct ServerChecker {
    target: Arc<Target>,
    /// Set if we have started the server, and so can start it again.
    server: Option<RunningServer>,
    history: Mutex<History>,
}

/// What the earlier cases have done to the server.
#[derive(Default)]
struct History {
    previous_case: Option<&'static str>,
    /// The case in which it crashed or hung, if it has not been started again since.
    lost_in: Option<&'static str>,
    hangs_in_a_row: u32,
}

impl ServerChecker {
    /// For a server that is running at `HOST[:PORT]`.
    pub fn connect(server: &str, plan: &Plan, timeouts: Timeouts) -> io::Result<ServerChecker> {
        let mut socket = address::connect(server, DEFAULT_PORT)?;
        let target = Target::new(socket.peer_addr()?, timeouts, plan.is_staged);
        // A beginner's server may not survive a client that hangs up without a word.
        socket.set_read_timeout(Some(timeouts.answer.min(Duration::from_secs(1))))?;
        let _ = socket.write_all(b"QUITR\n").and_then(|()| socket.read_exact(&mut [0; 64]));
        Ok(ServerChecker { target, server: None, history: Mutex::default() })
    }

    /// Starts the server, and ends it when the checker is dropped.
    pub fn start(
        program: &Program,
        plan: &Plan,
        timeouts: Timeouts,
    ) -> Result<ServerChecker, NotStarted> {
        let server = RunningServer::start(program, timeouts.start)?;
        let target = Target::new(server.address(), timeouts, plan.is_staged);
        target.observed.lock().has_fixed_port = server.note().is_some();
        Ok(ServerChecker { target, server: Some(server), history: Mutex::default() })
    }

    fn output(&self) -> String {
        self.server.as_ref().map(|server| server.process().last_output()).unwrap_or_default()
    }

    fn find_trouble(&self, has_failed: bool) -> Option<Trouble> {
        match &self.server {
            Some(server) => health::of_own_server(&self.target, server.process(), has_failed),
            None if has_failed => {
                let previous_case = self.history.lock().previous_case;
                health::of_other_server(&self.target, previous_case)
            }
            None => None,
        }
    }
}

impl Checker for ServerChecker {
    fn note(&self) -> Option<String> {
        self.server.as_ref()?.note()
    }

    fn prepare(&mut self) -> Result<(), String> {
        let history = self.history.get_mut();
        let Some(case) = history.lost_in else { return Ok(()) };
        let Some(server) = self.server.as_mut().filter(|_| history.hangs_in_a_row < MAX_HANGS)
        else {
            return Err(format!("the server was lost in {case}"));
        };
        if let Err(error) = server.restart() {
            self.server = None;
            return Err(format!("the server did not start again ({})", error.cause));
        }
        history.lost_in = None;
        self.target.move_to(server.address());
        Ok(())
    }

    fn judge(&self, case: &Case) -> Verdict {
        let earlier_output = self.output();
        let scene = Scene::new(&self.target);
        let mut problem = cases::run(case.name, &scene).err();
        if let Some(step) = problem.as_ref().and_then(|problem| problem.step_given_up()) {
            return Verdict::NotRun(format!("the checker could not {step} in the cases above"));
        }
        if let Some(problem) = &mut problem {
            scene.diagnose(problem);
        }
        let transcript = scene.finish(problem.is_none());
        let trouble = self.find_trouble(problem.is_some());

        let mut history = self.history.lock();
        history.previous_case = Some(case.name);
        let has_hung = trouble.as_ref().is_some_and(|trouble| !trouble.has_died);
        history.hangs_in_a_row = if has_hung { history.hangs_in_a_row + 1 } else { 0 };
        let problem = match (problem, &trouble) {
            (None, None) => return Verdict::Passed,
            (None, Some(trouble)) => trouble.problem.clone(),
            (Some(problem), _) => problem,
        };

        let output = Some(self.output()).filter(|now| trouble.is_some() || *now != earlier_output);
        let failure = Failure {
            cause: trouble.as_ref().and_then(|t| t.cause).or(problem.cause).map(String::from),
            expected: problem.expected,
            came: problem.came,
            transcript,
            output: output.unwrap_or_default().lines().map(String::from).collect(),
        };
        match (trouble, problem.failed_step) {
            (Some(trouble), _) => {
                history.lost_in = Some(case.name);
                Verdict::Lost(failure, trouble.description)
            }
            (None, Some(step)) => Verdict::NotSetUp(failure, step),
            (None, None) => Verdict::Failed(failure),
        }
    }
}
