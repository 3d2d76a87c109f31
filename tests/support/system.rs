//! What Linux lets a server process have, and what the process uses.

use std::process::Command;

use super::{Process, quick_options};

impl Process {
    /// Like [`Process::server`], after a shell command such as `ulimit -n 64`.
    #[track_caller]
    pub fn limited_server(limit: &str, options: &[&str]) -> Process {
        let mut shell = Command::new("sh");
        shell.args([
            "-c",
            &format!("{limit}; exec \"$@\""),
            "sh",
            env!("CARGO_BIN_EXE_night-train"),
        ]);
        Process::spawn(shell.args(quick_options(options)).env_remove("RUST_LOG")).listening()
    }

    /// A number from `/proc/PID/status`: `Threads`, or in KiB `VmRSS` and its peak, `VmHWM`.
    pub fn status(&self, field: &str) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let value = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
        value.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    pub fn descriptors(&self) -> usize {
        std::fs::read_dir(format!("/proc/{}/fd", self.child.id())).unwrap().count()
    }
}
