//! Takes the cases through a server, and notices when it has hung or died.

use std::io;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::cases::{Case, Level, Pace};
use super::harness::wanted::mentioning;
use super::harness::{Problem, Scene, Target};

pub struct CaseResult {
    pub case: &'static Case,
    pub verdict: Verdict,
    /// Whether the server has to pass this case.
    pub counts: bool,
    pub transcript: Vec<String>,
    pub took: Duration,
}

pub enum Verdict {
    Passed,
    Failed(Problem),
    /// The case never got to its rule. The problem says at which step.
    NotSetUp(Problem),
    /// After this case the server no longer answered.
    ServerLost {
        problem: Problem,
        how: String,
    },
    /// The server was lost in the case of this name.
    NotRun(&'static str),
}

impl CaseResult {
    /// A skipped case has not passed either.
    pub fn spoils_the_run(&self) -> bool {
        self.counts && !matches!(self.verdict, Verdict::Passed)
    }
}

/// Calls `show` with each result as soon as it is known.
pub fn run(
    target: &Arc<Target>,
    cases: &[(&'static Case, Pace)],
    strict: bool,
    mut show: impl FnMut(&CaseResult) -> io::Result<()>,
) -> io::Result<Vec<CaseResult>> {
    let mut results: Vec<CaseResult> = Vec::new();
    for together in cases.chunk_by(|a, b| a.1 != Pace::Quick && b.1 != Pace::Quick) {
        let is_loss = |result: &&CaseResult| matches!(result.verdict, Verdict::ServerLost { .. });
        let lost_in = results.iter().find(is_loss).map(|result| result.case.name);
        let previous = results.last().map(|result| result.case.name);
        let run_one = |case: &'static Case| {
            let started = Instant::now();
            let (verdict, transcript) = match lost_in {
                Some(name) => (Verdict::NotRun(name), Vec::new()),
                None => judge(target, case, previous),
            };
            let is_fatal = matches!(verdict, Verdict::ServerLost { .. });
            let counts = strict || is_fatal || case.level == Level::Required;
            CaseResult { case, verdict, counts, transcript, took: started.elapsed() }
        };
        thread::scope(|scope| {
            let spawn = |&(case, _): &(_, _)| scope.spawn(move || run_one(case));
            for thread in together.iter().map(spawn).collect::<Vec<_>>() {
                let result = thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
                show(&result)?;
                results.push(result);
            }
            io::Result::Ok(())
        })?;
    }
    Ok(results)
}

fn judge(target: &Arc<Target>, case: &Case, previous: Option<&str>) -> (Verdict, Vec<String>) {
    let scene = Scene::new(target);
    let Err(problem) = (case.run)(&scene) else { return (Verdict::Passed, Vec::new()) };
    let transcript = scene.transcript();
    drop(scene);
    let verdict = match trouble(target, previous) {
        Some(how) => Verdict::ServerLost { problem, how },
        None if problem.failed_step.is_some() => Verdict::NotSetUp(problem),
        None => Verdict::Failed(problem),
    };
    (verdict, transcript)
}

/// What is wrong with a server that gives a new client no line at all.
fn trouble(target: &Arc<Target>, previous: Option<&str>) -> Option<String> {
    let scene = Scene::new(target);
    let probe = || {
        let client = scene.connect("Probe")?;
        client.send("CPING");
        client.send(format!("LOGIN${}", client.name));
        client.receives(mentioning(""))
    };
    let came = probe().err()?.came.join("; ");
    // A dying process can still accept a connection, so only now is the answer to this sure.
    let state = match scene.connect("Probe") {
        Err(_) => "The server has died: it takes no more connections.".into(),
        Ok(_) => format!(
            "The server hangs: a new client sent CPING and LOGIN, and got {came}. \
             Does it end each line with LF, and flush it?"
        ),
    };
    let before = match previous {
        Some(name) => format!("as the clients of {name} left"),
        None => "when the checker first connected, and hung up without a word".into(),
    };
    Some(format!("{state} If it worked before, it stopped in this case, or {before}."))
}
