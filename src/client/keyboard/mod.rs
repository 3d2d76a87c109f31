//! The thread that reads what the user types or pipes in.

mod editor;
pub mod terminal;

use std::io::{self, BufRead};
use std::thread;

use crossbeam_channel::{Receiver, Sender};

pub use editor::LineEditor;

/// What the keyboard thread tells the main thread.
pub enum Typed {
    Line(String),
    NotUtf8,
    /// The end of the input, Ctrl-C or SIGTERM.
    End,
}

/// Also returns a line editor, if input and output are a terminal that can show one.
pub fn start() -> io::Result<(Receiver<Typed>, Option<LineEditor>)> {
    let editor = editor::open();
    // A pipe may be endless, so it is read no faster than its lines are sent.
    let (lines, typed) = match editor {
        Some(_) => crossbeam_channel::unbounded(),
        None => crossbeam_channel::bounded(0),
    };
    let on_signal = lines.clone();
    ctrlc::set_handler(move || _ = on_signal.send(Typed::End)).map_err(io::Error::other)?;

    let Some((editor, printer)) = editor else {
        thread::Builder::new().name("keyboard".into()).spawn(move || read_lines(&lines))?;
        return Ok((typed, None));
    };
    let reader = move || {
        editor::read_lines(editor, |line| _ = lines.send(line.map_or(Typed::NotUtf8, Typed::Line)));
        let _ = lines.send(Typed::End);
    };
    Ok((typed, Some(LineEditor::start(reader, printer)?)))
}

fn read_lines(lines: &Sender<Typed>) {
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
