//! The conformance checker: it tests any server of the text protocol from outside.
//!
//! `cases` holds the rules, written in the terms of `harness`. `run` takes them through a server,
//! and `report` and `junit` say how it went.

mod cases;
mod harness;
mod junit;
mod report;
mod run;

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use crate::cli::duration::positive_seconds;
use crate::client::address;
use crate::message::sanitize::quoted;
use crate::protocols::DEFAULT_PORT;
use cases::{Case, Pace};
use harness::Target;

#[derive(clap::Args)]
#[command(
    after_help = "Exit code: 0 if the server passes, 1 if not, 2 if it could not be checked."
)]
pub struct Options {
    /// The server to check, such as localhost, 10.0.0.7:4000 or [::1]:1873
    #[arg(value_name = "HOST[:PORT]", required_unless_present = "list")]
    server: Option<String>,
    /// Print the cases with their rules, and run none
    #[arg(long)]
    list: bool,
    /// Only the case of this name, or those of this section or with this in their name; repeatable
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// Recommended rules count too
    #[arg(long)]
    strict: bool,
    /// Also play games to their end, which takes minutes
    #[arg(long)]
    full_game: bool,
    /// Write the results to this file as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Longest wait for an answer
    #[arg(long, value_name = "SECONDS", default_value = "3", value_parser = positive_seconds)]
    timeout: Duration,
    /// Longest wait for the server's first SPING
    #[arg(long, value_name = "SECONDS", default_value = "65", value_parser = positive_seconds)]
    ping_timeout: Duration,
    /// Longest wait for a night or a day to end
    #[arg(long, value_name = "SECONDS", default_value = "180", value_parser = positive_seconds)]
    phase_timeout: Duration,
}

pub fn main(options: &Options) -> ExitCode {
    match check(options, &mut io::stdout()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            if error.kind() != io::ErrorKind::BrokenPipe {
                let _ = writeln!(io::stderr(), "{error}");
            }
            ExitCode::from(2)
        }
    }
}

/// Returns whether the server passes.
fn check(options: &Options, out: &mut impl Write) -> io::Result<bool> {
    let chosen = choose(options)?;
    let Some(server) = options.server.as_deref().filter(|_| !options.list) else {
        return report::list(out, &chosen).map(|()| true);
    };
    // Opened first: a bad path is found at once, and an earlier run's results do not stay behind.
    let create = |path: &PathBuf| {
        let explain = |error| io::Error::other(format!("Cannot write {}: {error}", path.display()));
        File::create(path).map_err(explain)
    };
    let mut junit = options.junit.as_ref().map(create).transpose()?;
    let mut save = |xml: String| junit.as_mut().map_or(Ok(()), |f| f.write_all(xml.as_bytes()));

    let address = match address::connect(server, DEFAULT_PORT).and_then(|s| s.peer_addr()) {
        Ok(address) => address,
        Err(error) => return save(junit::no_connection(server, &error)).and(Err(error)),
    };
    // A crowd of clients takes more descriptors than some systems start with.
    let _ = rlimit::increase_nofile_limit(1024);

    writeln!(out, "Checking {address} against PROTOCOL.txt\n")?;
    let target = Target::new(address, options);
    let has_picked = !options.only.is_empty();
    let show = |result: &_| report::case(out, result, has_picked);
    let results = run::run(&target, &chosen, options.strict, show)?;
    save(junit::results(server, &results))?;
    report::summary(out, &results)?;
    if !options.full_game && !has_picked {
        writeln!(out, "No game went past its first night. To test the rest, add --full-game.")?;
    }
    Ok(!results.iter().any(run::CaseResult::spoils_the_run))
}

fn choose(options: &Options) -> io::Result<Vec<(&'static Case, Pace)>> {
    let is_on =
        |&(_, pace): &(_, Pace)| pace != Pace::FullGame || options.full_game || options.list;
    for pattern in &options.only {
        let found: Vec<_> = cases::all().filter(|(case, _)| fits(case, pattern)).collect();
        if !found.iter().any(is_on) {
            let cure = if found.is_empty() { "See --list" } else { "Add --full-game" };
            return Err(io::Error::other(format!("No case fits {}. {cure}.", quoted(pattern))));
        }
    }
    let is_wanted = |case| options.only.is_empty() || options.only.iter().any(|p| fits(case, p));
    Ok(cases::all().filter(is_on).filter(|(case, _)| is_wanted(case)).collect())
}

fn fits(case: &Case, pattern: &str) -> bool {
    if cases::all().any(|(case, _)| case.name == pattern) {
        return case.name == pattern;
    }
    case.section == pattern || case.name.contains(pattern)
}
