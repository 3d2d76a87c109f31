//! What differs from one terminal, and one system, to the next.

use std::io::{self, IsTerminal};
use std::thread::JoinHandle;

#[cfg(windows)]
use crossterm_winapi::{ConsoleMode, Handle};

/// Whether the output takes escape sequences, which set colours and move the cursor.
pub fn understands_escapes() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
    io::stdout().is_terminal() && !is_dumb
}

/// The terminal's settings before the line editor has changed them.
pub struct NormalMode {
    #[cfg(windows)]
    flags: u32,
}

#[cfg(unix)]
impl NormalMode {
    pub fn save() -> io::Result<NormalMode> {
        Ok(NormalMode {})
    }

    /// At SIGINT the editor restores the settings by itself and ends, so this returns false:
    /// the caller has to wait for that.
    pub fn restore(&self, editor: &JoinHandle<()>) -> bool {
        use nix::sys::{pthread::pthread_kill, signal::SIGINT};
        use std::os::unix::thread::JoinHandleExt;

        // Only a signal to the editor's own thread interrupts its `read`.
        let _ = pthread_kill(editor.as_pthread_t() as _, SIGINT);
        false
    }
}

#[cfg(windows)]
impl NormalMode {
    pub fn save() -> io::Result<NormalMode> {
        Ok(NormalMode { flags: ConsoleMode::from(Handle::input_handle()?).mode()? })
    }

    /// Nothing can interrupt the editor, so we restore the settings for it. Returns false if it
    /// is between two lines, because it is then about to change them again.
    pub fn restore(&self, _editor: &JoinHandle<()>) -> bool {
        let Ok(input) = Handle::input_handle().map(ConsoleMode::from) else { return true };
        let is_editing = input.mode().is_ok_and(|flags| flags != self.flags);
        if is_editing {
            let _ = input.set_mode(self.flags);
            // The shell's prompt must not follow ours on the same line.
            let _ = io::Write::write_all(&mut io::stdout(), b"\n");
        }
        is_editing
    }
}

/// Returns whether colours can be shown. The classic console of Windows has to be asked first.
pub fn enable_colour() -> bool {
    #[cfg(windows)]
    {
        const ENABLE_VIRTUAL_TERMINAL_PROCESSING: u32 = 4;
        let enabled = Handle::output_handle().map(ConsoleMode::from).and_then(|output| {
            output.set_mode(output.mode()? | ENABLE_VIRTUAL_TERMINAL_PROCESSING)
        });
        if enabled.is_err() {
            return false;
        }
    }
    understands_escapes()
}
