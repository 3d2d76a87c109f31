//! The text client on a terminal.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Child;
use std::thread;

use nix::sys::signal::{SIGTERM, kill};
use nix::sys::termios::{LocalFlags, tcgetattr};
use nix::unistd::Pid;

use crate::Mock;
use crate::support::{Inbox, binary};

struct Terminal {
    client: Child,
    keys: File,
    screen: Inbox<String>,
    socket: TcpStream,
    sent: Inbox<String>,
}

impl Terminal {
    /// Returns once a typed line has reached the server.
    fn start(term: &str) -> Terminal {
        let (mock, pty) = (Mock::new(), nix::pty::openpty(None, None).unwrap());
        let mut command = binary();
        command
            .args(["client", &mock.address.to_string()])
            .env("TERM", term)
            .env_remove("NO_COLOR");
        let client = command.stdin(pty.slave.try_clone().unwrap()).stdout(pty.slave).spawn();
        let (mut keys, (lines, screen)) = (File::from(pty.master), Inbox::new());
        let mut output = BufReader::new(keys.try_clone().unwrap()).lines().map_while(Result::ok);
        thread::spawn(move || output.try_for_each(|line| lines.send(line)));
        let (socket, mut sent) = mock.accept_lines();
        keys.write_all(b"hello\r").unwrap();
        sent.expect("CHATL$hello");
        Terminal { client: client.unwrap(), keys, screen, socket, sent }
    }

    fn sigterm_ends_it_with_the_terminal_restored(mut self) {
        kill(Pid::from_raw(self.client.id() as i32), SIGTERM).unwrap();
        self.sent.expect("QUITR");
        self.socket.write_all(b"QUITC\n").unwrap();
        self.sent.until_closed();
        assert!(self.client.wait().unwrap().success());
        let flags = tcgetattr(&self.keys).unwrap().local_flags;
        assert!(flags.contains(LocalFlags::ICANON | LocalFlags::ECHO));
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.client.kill();
        let _ = self.client.wait();
    }
}

#[test]
fn no_control_key_holds_back_the_output() {
    for key in b"QRSVX]".map(|letter| letter & 0x1F) {
        let mut terminal = Terminal::start("xterm");
        terminal.keys.write_all(&[b'x', b'\r', key]).unwrap();
        terminal.sent.expect("CHATL$x");
        terminal.socket.write_all(b"CHATM$Ben: hi\n").unwrap();
        terminal.screen.expect_part("\x1b[36mBen: hi");
        terminal.sigterm_ends_it_with_the_terminal_restored();
    }
}

#[test]
fn sigterm_ends_it_in_the_middle_of_a_key_sequence() {
    for keys in ["\x1b1", "\x1b["] {
        let mut terminal = Terminal::start("xterm");
        write!(terminal.keys, "x\r{keys}").unwrap();
        terminal.sent.expect("CHATL$x");
        terminal.sigterm_ends_it_with_the_terminal_restored();
    }
}

#[test]
fn a_dumb_terminal_gets_no_escape_sequences() {
    let mut terminal = Terminal::start("dumb");
    terminal.socket.write_all(b"CHATM$Ben: hi\n").unwrap();
    assert_eq!(terminal.screen.expect("Ben: hi"), ["hello"]);
    terminal.sigterm_ends_it_with_the_terminal_restored();
}
