//! The log: time, level, thread and message, on stderr.
//!
//! A thread of its own does the writing. A terminal stops taking output after Ctrl-S, or on
//! Windows while text is selected, and that must not stop the threads that serve the class.

use std::io::{self, Write};
use std::thread;
use std::time::Duration;

use crossbeam_channel::Sender;
use log::LevelFilter;

use crate::server::trace;

const MAX_UNWRITTEN_LINES: usize = 1024;
/// After this long, stderr counts as stopped.
const TIMEOUT: Duration = Duration::from_millis(250);

enum Job {
    Write(Vec<u8>),
    /// Dropped once all that came before has been written.
    Flush(Sender<()>),
}

/// The way to the log's thread. Dropping it waits a moment for the last lines.
pub struct Log(Sender<Job>);

/// What env_logger writes its lines to.
struct Pipe {
    jobs: Sender<Job>,
    lost_lines: u64,
}

pub fn start() -> io::Result<Log> {
    let (jobs, queue) = crossbeam_channel::bounded(MAX_UNWRITTEN_LINES);
    thread::Builder::new().name("log".into()).spawn(move || {
        for job in queue {
            match job {
                Job::Write(line) => drop(io::stderr().write_all(&line)),
                Job::Flush(done) => drop(done),
            }
        }
    })?;
    let _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("info"))
        // `--trace` alone decides whether messages are traced.
        .filter_module(trace::TARGET, LevelFilter::Info)
        // Their own traces would show resume tokens and keystrokes.
        .filter_module("tungstenite", LevelFilter::Warn)
        .filter_module("rustyline", LevelFilter::Warn)
        .format(|out, record| writeln!(out, "{}", trace::stamped(record.level(), record.args())))
        .target(env_logger::Target::Pipe(Box::new(Pipe { jobs: jobs.clone(), lost_lines: 0 })))
        .try_init();
    Ok(Log(jobs))
}

impl Log {
    pub fn flush(&self) {
        let (done, is_done) = crossbeam_channel::bounded(0);
        let _ = self.0.send_timeout(Job::Flush(done), TIMEOUT);
        let _ = is_done.recv_timeout(TIMEOUT);
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.flush();
    }
}

impl Write for Pipe {
    /// Waits for a stderr that is slow, but only once for one that has stopped.
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        let (notice, timeout) = match self.lost_lines {
            0 => (String::new(), TIMEOUT),
            lost => {
                (format!("({lost} lines were lost while the log was stopped)\n"), Duration::ZERO)
            }
        };
        let job = Job::Write([notice.as_bytes(), line].concat());
        let is_sent = self.jobs.send_timeout(job, timeout).is_ok();
        self.lost_lines = if is_sent { 0 } else { self.lost_lines + 1 };
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
