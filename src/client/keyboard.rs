//! The thread that reads what the user types or pipes in.

use std::io::{self, BufRead, IsTerminal};
use std::thread::{self, JoinHandle};

use crossbeam_channel::{Receiver, Sender};
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor, ExternalPrinter};

const MAX_UNPRINTED_LINES: usize = 4096;

pub enum Typed {
    Line(String),
    NotUtf8,
    /// The end of the input, or Ctrl-C.
    End,
}

/// A terminal on which a line is being edited.
pub struct LineEditor {
    /// The editor prints nothing while it waits for a second key, as after Ctrl-R. A thread does
    /// that waiting, so that ours goes on answering pings. `None` ends it.
    unprinted: Sender<Option<String>>,
    printer: Option<JoinHandle<()>>,
    reader: JoinHandle<()>,
}

/// Returns an editor too if input and output are both a terminal.
pub fn start() -> io::Result<(Receiver<Typed>, Option<LineEditor>)> {
    let editor = terminal_editor();
    // A pipe may be endless, so it is read no faster than its lines are sent.
    let (lines, typed) = match editor {
        Some(_) => crossbeam_channel::unbounded(),
        None => crossbeam_channel::bounded(0),
    };
    let on_signal = lines.clone();
    ctrlc::set_handler(move || _ = on_signal.send(Typed::End)).map_err(io::Error::other)?;

    let builder = thread::Builder::new().name("keyboard".into());
    let Some((editor, mut printer)) = editor else {
        builder.spawn(move || read_pipe(&lines))?;
        return Ok((typed, None));
    };
    let reader = builder.spawn(move || read_terminal(editor, &lines))?;
    let (unprinted, queue) = crossbeam_channel::bounded(MAX_UNPRINTED_LINES);
    let print =
        move || queue.iter().map_while(|line| line).for_each(|line| _ = printer.print(line));
    let printer = Some(thread::Builder::new().name("printer".into()).spawn(print)?);
    Ok((typed, Some(LineEditor { unprinted, printer, reader })))
}

fn terminal_editor() -> Option<(DefaultEditor, impl ExternalPrinter + Send)> {
    io::stdin().is_terminal().then_some(())?;
    // Without bracketed paste, each pasted line is a message of its own.
    let config = Config::builder().auto_add_history(true).bracketed_paste(false);
    // Esc by itself would wait for the rest of a key's sequence for ever.
    let mut editor = DefaultEditor::with_config(config.keyseq_timeout(Some(100)).build()).ok()?;
    let printer = editor.create_external_printer().ok()?;
    Some((editor, printer))
}

fn read_terminal(mut editor: DefaultEditor, lines: &Sender<Typed>) {
    loop {
        let _ = lines.send(match editor.readline("> ") {
            Ok(line) => Typed::Line(line),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                Typed::NotUtf8
            }
            Err(_) => break,
        });
    }
    let _ = lines.send(Typed::End);
}

fn read_pipe(lines: &Sender<Typed>) {
    for line in io::stdin().lock().lines() {
        let _ = lines.send(match line {
            // Windows puts a byte order mark before the first line.
            Ok(line) => Typed::Line(line.trim_start_matches('\u{FEFF}').into()),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => Typed::NotUtf8,
            Err(_) => break,
        });
    }
    let _ = lines.send(Typed::End);
}

impl LineEditor {
    /// Prints above the half-typed line, and draws that again.
    pub fn print(&mut self, text: &str) {
        let _ = self.unprinted.send(Some(format!("{text}\n")));
    }
}

impl Drop for LineEditor {
    /// The editor holds the terminal in raw mode, and only Ctrl-C makes it let go.
    fn drop(&mut self) {
        // The printer has room for one message. Once it has taken this one, which goes up a line
        // and down again, it has taken all that came before.
        self.print("\x1b[A");
        let _ = self.unprinted.send(None);
        let _ = self.printer.take().map(JoinHandle::join);
        while cfg!(unix) && !self.reader.is_finished() {
            #[cfg(unix)]
            let _ = nix::sys::signal::raise(nix::sys::signal::SIGINT);
            thread::sleep(std::time::Duration::from_millis(10));
        }
    }
}
