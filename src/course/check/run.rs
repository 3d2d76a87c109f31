//! Takes the cases through a server, and notices when it has hung or died.

use std::io;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::cases::{Case, Level, Pace};
use super::harness::wanted::{any, mentioning};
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
    /// Earlier cases have shown that it would be in vain, for this reason.
    NotRun(String),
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
                Some(name) => (Verdict::NotRun(format!("the server was lost in {name}")), vec![]),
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
    if let (Some(step), []) = (problem.failed_step, &problem.came[..]) {
        let reason = format!("the checker could not {step} in the cases above");
        return (Verdict::NotRun(reason), Vec::new());
    }
    let transcript = scene.transcript();
    drop(scene);
    let verdict = match trouble(target, previous) {
        Some(how) => Verdict::ServerLost { problem, how },
        None if problem.failed_step.is_some() => Verdict::NotSetUp(problem),
        None => Verdict::Failed(problem),
    };
    (verdict, transcript)
}

/// What is wrong with a server that gives a new client no line at all, or no longer a name.
fn trouble(target: &Arc<Target>, previous: Option<&str>) -> Option<String> {
    let scene = Scene::new(target);
    let probe = || {
        let client = scene.connect("Probe")?;
        if !target.has_granted_a_name() {
            // A server that is just begun may know only one of the two.
            client.send("CPING");
        }
        client.send(format!("LOGIN${}", client.name));
        client.receives(if target.has_granted_a_name() { any("CHNAM") } else { mentioning("") })
    };
    let came = probe().err()?.came.join("; ");
    // A dying process can still accept a connection, so only now is the answer to this sure.
    let state = match scene.connect("Probe") {
        Err(_) => "The server has died: it takes no more connections.".into(),
        Ok(_) if target.has_granted_a_name() => {
            format!("The server hangs: a new client sent LOGIN, and got {came}.")
        }
        Ok(_) => {
            return Some(format!(
                "The server hangs, or does not end its lines with LF and flush them: \
                 a new client sent CPING and LOGIN, and got {came}."
            ));
        }
    };
    let before = match previous {
        Some(name) => format!("as the clients of {name} left"),
        None => "when the checker first connected, and hung up without a word".into(),
    };
    Some(format!("{state} That began in this case, or {before}."))
}
