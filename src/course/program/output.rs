//! Keeps the end of what a program prints.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crossbeam_channel::Receiver;
use parking_lot::Mutex;

use crate::message::sanitize::{cut, one_line};

pub const KEPT_BYTES: usize = 64 * 1024;
const SHOWN_LINES: usize = 15;
const SHOWN_LINE_BYTES: usize = 200;
/// After this much we read slowly. A program that prints without end then mostly waits, and
/// leaves the processor to the others.
const FULL_SPEED_BYTES: usize = 16 * 1024 * 1024;

/// The last bytes that came out of a pipe. A thread reads the pipe until it closes.
pub struct Output {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    /// Nothing is sent on this channel. It disconnects when the thread ends.
    reading: Receiver<()>,
}

impl Output {
    pub fn collect(mut pipe: impl Read + Send + 'static) -> io::Result<Self> {
        let bytes = Arc::new(Mutex::new(VecDeque::new()));
        let (still_reading, reading) = crossbeam_channel::bounded(0);
        let output = Self { bytes: Arc::clone(&bytes), reading };
        thread::Builder::new().name("program output".into()).spawn(move || {
            let mut buffer = [0; 16 * 1024];
            let mut total = 0_usize;
            while let Ok(count @ 1..) = pipe.read(&mut buffer) {
                let mut bytes = bytes.lock();
                bytes.extend(&buffer[..count]);
                let excess = bytes.len().saturating_sub(KEPT_BYTES);
                bytes.drain(..excess);
                drop(bytes);
                total = total.saturating_add(count);
                if total > FULL_SPEED_BYTES {
                    thread::sleep(Duration::from_millis(5));
                }
            }
            drop(still_reading);
        })?;
        Ok(output)
    }

    /// After the program has ended, waits for what is still in the pipe.
    pub fn wait_for_end(&self) {
        let _ = self.reading.recv_timeout(Duration::from_secs(1));
    }

    /// All that is kept, as it was printed.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.bytes.lock().make_contiguous()).into()
    }

    /// The last few lines, short and safe to show in a terminal.
    pub fn last_lines(&self) -> Vec<String> {
        let text = self.text();
        let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let last = &lines[lines.len().saturating_sub(SHOWN_LINES)..];
        last.iter().map(|line| one_line(cut(line, SHOWN_LINE_BYTES))).collect()
    }
}
