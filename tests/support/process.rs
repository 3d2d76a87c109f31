//! The real binary, in a process of its own.

use std::io::{BufRead, BufReader, Read};
use std::net::SocketAddr;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread;

use super::{Inbox, Listening, quick_options};

/// A command that runs `night-train` at its default log level.
pub fn binary() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_night-train"));
    command.env_remove("RUST_LOG");
    command
}

/// A running program, with a pipe for its stdin in `child`. Dropping it kills it.
pub struct Process {
    pub child: Child,
    pub stdout: Inbox<String>,
    pub stderr: Inbox<String>,
    addresses: Option<[SocketAddr; 3]>,
}

impl Process {
    /// Runs the server with [`quick_options`], and waits until it listens.
    #[track_caller]
    pub fn server(options: &[&str]) -> Process {
        Process::spawn(binary().args(quick_options(options))).listening()
    }

    /// Leaves stderr to fill up, until [`Process::read_log`].
    pub fn server_with_unread_log(options: &[&str]) -> Process {
        Process::spawn_quietly(binary().args(quick_options(options))).listening()
    }

    pub fn spawn(command: &mut Command) -> Process {
        let mut process = Process::spawn_quietly(command);
        process.read_log();
        process
    }

    pub fn read_log(&mut self) {
        self.stderr = lines(self.child.stderr.take().unwrap());
    }

    fn spawn_quietly(command: &mut Command) -> Process {
        let piped = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = piped.spawn().expect("the program starts");
        let stdout = lines(child.stdout.take().unwrap());
        Process { child, stdout, stderr: lines(std::io::empty()), addresses: None }
    }

    /// Reads a server's addresses from its banner.
    #[track_caller]
    pub fn listening(mut self) -> Process {
        self.addresses = Some(["text", "web", "rooms"].map(|protocol| {
            let line = self.stdout.expect_start(protocol);
            line.rsplit(' ').next().unwrap().parse().expect("the line ends with an address")
        }));
        self
    }

    /// Waits for the program to end. Its output stays in the inboxes, under `seen`.
    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        self.stdout.until_closed();
        self.stderr.until_closed();
        self.child.wait().unwrap()
    }
}

fn lines(pipe: impl Read + Send + 'static) -> Inbox<String> {
    let (sender, inbox) = Inbox::new();
    let mut lines = BufReader::new(pipe).lines().map_while(Result::ok);
    thread::spawn(move || lines.try_for_each(|line| sender.send(line)));
    inbox
}

impl Listening for Process {
    fn addresses(&self) -> [SocketAddr; 3] {
        self.addresses.expect("the banner has been read")
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
