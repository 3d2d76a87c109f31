//! Editing a line on a terminal, while the server's lines are printed above it.

use std::io::{self, IsTerminal};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crossbeam_channel::Sender;
use rustyline::error::ReadlineError;
use rustyline::{Cmd, Config, DefaultEditor, ExternalPrinter, KeyCode, KeyEvent, Modifiers};

use super::terminal::{self, NormalMode};

const MAX_UNPRINTED_LINES: usize = 4096;

/// The longest that the main thread waits for the editor's threads.
const TIMEOUT: Duration = Duration::from_secs(1);

/// The two threads of a terminal on which a line is being edited.
pub struct LineEditor {
    /// The editor prints nothing while it waits for a second key, as after Alt-1. The printer
    /// thread does that waiting, so that the main thread can answer pings. `None` ends it.
    unprinted: Sender<Option<String>>,
    printer: JoinHandle<()>,
    reader: JoinHandle<()>,
    normal_mode: NormalMode,
}

pub fn open() -> Option<(DefaultEditor, impl ExternalPrinter + Send)> {
    (io::stdin().is_terminal() && terminal::understands_escapes()).then_some(())?;
    // Without bracketed paste, each pasted line is a message of its own.
    let config = Config::builder().auto_add_history(true).bracketed_paste(false);
    // Esc by itself would wait for the rest of a key's sequence for ever.
    let mut editor = DefaultEditor::with_config(config.keyseq_timeout(Some(100)).build()).ok()?;

    // These keys would hold back the game until another key is pressed. On Windows, Ctrl-V pastes.
    let keys = if cfg!(windows) { "QRSX]" } else { "QRSVX]" };
    let ctrl_alt = KeyEvent(KeyCode::Char(']'), Modifiers::CTRL_ALT);
    for key in keys.chars().map(KeyEvent::ctrl).chain([ctrl_alt]) {
        editor.bind_sequence(key, Cmd::Noop);
    }
    let printer = editor.create_external_printer().ok()?;
    Some((editor, printer))
}

/// Returns at Ctrl-C or Ctrl-D. A line that is not UTF-8 is given as `None`.
pub fn read_lines(mut editor: DefaultEditor, on_line: impl Fn(Option<String>)) {
    loop {
        match editor.readline("> ") {
            Ok(line) => on_line(Some(line)),
            Err(ReadlineError::Io(e)) if e.kind() == io::ErrorKind::InvalidData => on_line(None),
            Err(_) => return,
        }
    }
}

impl LineEditor {
    pub fn start(
        read: impl FnOnce() + Send + 'static,
        mut printer: impl ExternalPrinter + Send + 'static,
    ) -> io::Result<LineEditor> {
        let normal_mode = NormalMode::save()?;
        let (unprinted, queue) = crossbeam_channel::bounded(MAX_UNPRINTED_LINES);
        let print =
            move || queue.iter().map_while(|line| line).for_each(|line| _ = printer.print(line));
        Ok(LineEditor {
            unprinted,
            printer: thread::Builder::new().name("printer".into()).spawn(print)?,
            reader: thread::Builder::new().name("keyboard".into()).spawn(read)?,
            normal_mode,
        })
    }

    /// Prints above the half-typed line, and draws that again.
    pub fn print(&mut self, text: &str) {
        let _ = self.unprinted.send_timeout(Some(format!("{text}\n")), TIMEOUT);
    }
}

impl Drop for LineEditor {
    /// Prints the last lines, and takes the terminal out of the editor's raw mode.
    fn drop(&mut self) {
        // The editor has room for one message. Once it has taken this one, which goes up a line
        // and down again, it has taken all that came before.
        self.print("\x1b[A");
        let _ = self.unprinted.send_timeout(None, TIMEOUT);
        repeat_until(|| self.printer.is_finished());
        repeat_until(|| self.reader.is_finished() || self.normal_mode.restore(&self.reader));
        repeat_until(|| self.printer.is_finished());
    }
}

fn repeat_until(is_done: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_done() && start.elapsed() < TIMEOUT {
        thread::sleep(Duration::from_millis(10));
    }
}
