//! Runs `night-train check`, and reads what it prints and writes.

use std::fs;
use std::process::Command;

use crate::support::binary;

pub struct Run {
    pub code: i32,
    /// Standard output, then standard error.
    pub text: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        Run { code: output.status.code().unwrap(), text }
    }

    #[track_caller]
    pub fn shows(&self, code: i32, parts: &[&str]) {
        let missing: Vec<_> = parts.iter().filter(|part| !self.text.contains(**part)).collect();
        let text = &self.text;
        assert!(
            self.code == code && missing.is_empty(),
            "exit {}, lacks {missing:?}:\n{text}",
            self.code
        );
    }

    /// The names of the cases that have this status.
    pub fn cases(&self, status: &str) -> Vec<&str> {
        let rows = self.text.lines().filter(|row| row.starts_with(&format!("{status} ")));
        rows.filter_map(|row| row.split_whitespace().nth(2)).collect()
    }
}

/// The timeout suits however busy a machine, unless the options set another.
pub fn check(server: impl ToString, options: &[&str]) -> Run {
    let words = ["check", &server.to_string(), "--timeout", "20"];
    Run::of(binary().args(words).args(options))
}

/// For a run that must wait its timeout out. That starts short, and grows only if the machine is
/// too busy for the steps that do work.
pub fn with_short_timeout(run: impl Fn(&str) -> Run, was_too_short: impl Fn(&Run) -> bool) -> Run {
    let conclusive = ["1", "5"].into_iter().map(&run).find(|run| !was_too_short(run));
    conclusive.unwrap_or_else(|| run("20"))
}

/// Also returns the JUnit file.
pub fn check_with_junit(server: impl ToString, options: &[&str]) -> (Run, String) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("results.xml");
    let run = check(server, &[options, &["--junit", file.to_str().unwrap()]].concat());
    (run, fs::read_to_string(file).unwrap())
}

/// Each case's section, level and name.
pub fn list(options: &[&str]) -> Vec<[String; 3]> {
    let row = |row: &str| [0, 1, 2].map(|n| row.split_whitespace().nth(n).unwrap().to_string());
    check("--list", options).text.lines().map(row).collect()
}
