//! Marks a folder of submissions, whatever kind of program they are.

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

use parking_lot::Mutex;

use super::plan::Plan;
use super::program::Program;
use super::report::ReportFiles;
use super::report::progress::Progress;
use super::results::{NotStarted, Results};
use super::run::{Checker, run};
use super::transcript::printable;
use crate::message::spreadsheet::to_csv;

/// What to mark, and how.
pub struct Settings {
    /// Each folder in it is one submission.
    pub folder: PathBuf,
    pub out: PathBuf,
    pub build: Option<Program>,
    pub build_timeout: Duration,
    pub run: Program,
    /// How many submissions are marked at the same time.
    pub jobs: usize,
}

/// Makes the checker for one submission, from its command in its folder.
pub type StartChecker<'a> = dyn Fn(&Program) -> Result<Box<dyn Checker>, NotStarted> + Sync + 'a;

/// Writes the reports of every submission and `marks.csv`, and prints a line for each.
pub fn mark(settings: &Settings, plan: &Plan, start: &StartChecker) -> io::Result<()> {
    settings.build.iter().chain([&settings.run]).try_for_each(check_is_installed)?;
    let names = submissions(settings)?;
    let sheet = settings.out.join("marks.csv");
    let write_sheet = |rows: &[Option<Vec<String>>]| {
        let csv = to_csv([header(plan)].into_iter().chain(rows.iter().flatten().cloned()));
        fs::write(&sheet, csv).map_err(|error| cannot("write", &sheet, &error))
    };
    fs::create_dir_all(&settings.out).map_err(|error| cannot("create", &settings.out, &error))?;
    write_sheet(&[])?;

    let (waiting, rows) =
        (Mutex::new(names.iter().enumerate()), Mutex::new(vec![None; names.len()]));
    let progress = Progress::start();
    let show_progress = |done| progress.set(format!("{done} of {} marked", names.len()));
    show_progress(0);
    let work = || -> io::Result<()> {
        // A report that cannot be written must not cost the others their marks.
        let mut outcome = Ok(());
        for (place, name) in std::iter::from_fn(|| waiting.lock().next()) {
            let results = mark_one(settings, plan, start, name);
            outcome = outcome.and(write_reports(&results, &settings.out.join(name)));
            let mut rows = rows.lock();
            rows[place] = Some(row(&results));
            // Written each time, so that Ctrl-C keeps the marks so far.
            write_sheet(&rows)?;
            let done = rows.iter().flatten().count();
            progress.clear();
            let _ = writeln!(io::stdout(), "{done:>4}/{} {}", names.len(), summary(&results));
            show_progress(done);
        }
        outcome
    };
    thread::scope(|scope| {
        let workers =
            Vec::from_iter((0..settings.jobs.min(names.len())).map(|_| scope.spawn(work)));
        workers.into_iter().try_for_each(|worker| worker.join().expect("marking does not panic"))
    })?;
    progress.clear();
    let _ = writeln!(io::stdout(), "\nThe marks are in {}", sheet.display());
    Ok(())
}

/// A program with no path is the same for all. If it is missing, that is no student's fault.
fn check_is_installed(program: &Program) -> io::Result<()> {
    let has_path = |word: &str| word.contains(['/', '\\', '"', '\'']);
    if program.to_string().split_whitespace().next().is_some_and(has_path) {
        return Ok(());
    }
    program.check_exists().map_err(io::Error::other)
}

/// The names of the folders, in order. Hidden ones and our own output are no submissions.
fn submissions(Settings { folder, out, .. }: &Settings) -> io::Result<Vec<OsString>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let out = out.canonicalize().ok();
    let mut names = Vec::new();
    for entry in entries.map_err(|error| cannot("read", folder, &error))? {
        let (name, path) = (entry.file_name(), entry.path());
        let is_hidden = name.as_encoded_bytes().starts_with(b".") || name == "__MACOSX";
        if path.is_dir() && !is_hidden && path.canonicalize().ok() != out {
            names.push(name);
        }
    }
    if names.is_empty() {
        let advice = "Put each submission into a folder of its own there";
        return Err(io::Error::other(format!("{} has no folders. {advice}.", folder.display())));
    }
    names.sort();
    Ok(names)
}

fn mark_one<'a>(
    settings: &Settings,
    plan: &'a Plan,
    start: &StartChecker,
    name: &OsString,
) -> Results<'a> {
    let folder = settings.folder.join(name);
    let build_and_start = || {
        if let Some(build) = &settings.build {
            build.in_folder(&folder).build(settings.build_timeout)?;
        }
        start(&settings.run.in_folder(&folder))
    };
    let mut results = Results::new(plan, &name.to_string_lossy());
    match build_and_start() {
        Ok(mut checker) => run(&mut *checker, &mut results, |_, _| ControlFlow::Continue(())),
        Err(not_started) => results.set_not_started(not_started),
    }
    results
}

fn write_reports(results: &Results, out: &Path) -> io::Result<()> {
    fs::create_dir_all(out).map_err(|error| cannot("create", out, &error))?;
    let files = ReportFiles {
        html: Some(out.join("report.html")),
        junit: Some(out.join("junit.xml")),
        gradescope: Some(out.join("results.json")),
    };
    files.write(results)
}

fn header(plan: &Plan) -> Vec<String> {
    let stages = plan.stages().map(|stage| stage.name);
    let columns = ["submission", "stage", "points"].into_iter().chain(stages);
    columns.chain(["first failure"]).map(String::from).collect()
}

fn row(results: &Results) -> Vec<String> {
    let mut row = vec![results.title.clone(), results.stage_reached().to_string()];
    row.push(results.score(&results.cases).0.to_string());
    row.extend(results.plan.stages().map(|stage| results.score(results.of(stage)).0.to_string()));
    row.push(first_failure(results));
    row
}

/// It quotes nothing that differs from run to run, so two sheets can be compared.
fn first_failure(results: &Results) -> String {
    match (&results.not_started, results.first_problem()) {
        (Some(not_started), _) => not_started.cause.clone(),
        (None, None) => String::new(),
        (None, Some(problem)) => {
            let cause = problem.failure().and_then(|failure| failure.cause.as_deref());
            format!("{}: {}", problem.case.name, cause.unwrap_or(problem.case.rule))
        }
    }
}

fn summary(results: &Results) -> String {
    let (stage, points) = (results.stage_reached(), results.score(&results.cases).0);
    let problem = match &results.not_started {
        Some(_) => "did not build or start",
        None => results.first_problem().map_or("", |problem| problem.case.name),
    };
    let name = printable(results.title.as_bytes());
    format!("{name:<24} stage {stage:>2}  {points:>6.2} points  {problem}").trim_end().into()
}

fn cannot(verb: &str, path: &Path, error: &io::Error) -> io::Error {
    io::Error::other(format!("Cannot {verb} {}: {error}", path.display()))
}
