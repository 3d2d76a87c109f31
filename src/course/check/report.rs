//! The results, for a person at a terminal.

use std::io::{self, Write};

use super::cases::{Case, Level, Pace};
use super::run::{CaseResult, Verdict};

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Passed,
    Failed,
    /// A recommended rule is not kept, and `--strict` is off.
    Warned,
    Skipped,
}

impl CaseResult {
    pub fn status(&self) -> Status {
        match self.verdict {
            Verdict::Passed => Status::Passed,
            Verdict::NotSetUp(_) | Verdict::NotRun(_) => Status::Skipped,
            _ if self.counts => Status::Failed,
            _ => Status::Warned,
        }
    }

    /// Why the case did not pass, in one line.
    pub fn reason(&self) -> String {
        match &self.verdict {
            Verdict::Passed => String::new(),
            Verdict::Failed(problem) => format!("Expected: {}", problem.expected),
            Verdict::NotSetUp(problem) => {
                let step = problem.failed_step.unwrap_or_default();
                format!("Not tested, because the checker could not {step}.")
            }
            Verdict::ServerLost { how, .. } => how.clone(),
            Verdict::NotRun(reason) => format!("Not run, because {reason}."),
        }
    }

    /// The rule, what was expected, what came, and the transcript.
    pub fn details(&self) -> Vec<String> {
        let (problem, heading) = match &self.verdict {
            Verdict::Passed | Verdict::NotRun(_) => return Vec::new(),
            Verdict::Failed(problem) => (problem, None),
            Verdict::NotSetUp(problem) => (problem, Some("Skipped")),
            Verdict::ServerLost { problem, .. } => (problem, Some("Server")),
        };
        let Case { rule, level, section, .. } = self.case;
        let mut lines = Vec::new();
        let mut add = |heading: &str, texts: &[String]| {
            let headings = std::iter::once(heading).chain(std::iter::repeat(""));
            lines.extend(headings.zip(texts).map(|(heading, text)| format!("{heading:<11}{text}")));
        };
        if let Some(heading) = heading {
            add(heading, &[self.reason()]);
        }
        add("Rule", &[format!("{rule} ({}, PROTOCOL.txt {section})", word(*level))]);
        add("Expected", std::slice::from_ref(&problem.expected));
        add("Came", &problem.came);
        add("Transcript", &self.transcript);
        lines
    }
}

pub fn list(out: &mut impl Write, cases: &[(&Case, Pace)]) -> io::Result<()> {
    cases.iter().try_for_each(|(Case { name, section, level, rule, .. }, pace)| {
        let note = if *pace == Pace::FullGame { " (--full-game)" } else { "" };
        writeln!(out, "{section:<5} {:<12} {name:<30} {rule}{note}", word(*level))
    })
}

/// A case that does not count gets one line unless it was asked for, so it cannot bury a failure.
pub fn case(out: &mut impl Write, result: &CaseResult, was_asked_for: bool) -> io::Result<()> {
    let status = match result.status() {
        Status::Passed => "ok",
        Status::Failed => "FAIL",
        Status::Warned => "warn",
        Status::Skipped => "skip",
    };
    let Case { section, name, .. } = result.case;
    if let Verdict::NotRun(_) = result.verdict {
        return writeln!(out, "{status:<5} {section:<5} {name:<30} {}", result.reason());
    }
    writeln!(out, "{status:<5} {section:<5} {name}")?;
    let details = if result.counts || was_asked_for { result.details() } else { Vec::new() };
    details.iter().try_for_each(|line| writeln!(out, "      {line}"))?;
    if details.is_empty() { Ok(()) } else { writeln!(out) }
}

pub fn summary(out: &mut impl Write, results: &[CaseResult]) -> io::Result<()> {
    let with = |status| results.iter().filter(move |result| result.status() == status);
    let [passed, failed, warned, skipped] =
        [Status::Passed, Status::Failed, Status::Warned, Status::Skipped].map(|s| with(s).count());
    writeln!(out, "\n{passed} passed, {failed} failed, {warned} warned, {skipped} skipped")?;
    for result in with(Status::Failed) {
        writeln!(out, "  failed: {}", result.case.name)?;
    }
    let mut spoilers = with(Status::Failed).chain(with(Status::Skipped).filter(|r| r.counts));
    match spoilers.next() {
        Some(first) => writeln!(
            out,
            "The server does not pass. One fault can spoil many cases, so start with: --only {}",
            first.case.name
        ),
        None if warned + skipped == 0 => writeln!(out, "The server passes."),
        None => writeln!(
            out,
            "The server passes. Recommended rules count only with --strict. \
             To see why a case warns, add --only and its name."
        ),
    }
}

fn word(level: Level) -> &'static str {
    match level {
        Level::Required => "required",
        Level::Recommended => "recommended",
    }
}
