//! The results as one HTML file to hand back. It has no script, and loads nothing.

use super::diagram::{diagram, escaped};
use super::words;
use crate::course::results::{CaseResult, Results, Verdict};
use crate::course::stages::{Case, Stage};

pub fn report(results: &Results) -> String {
    let (title, style) = (escaped(&results.title), include_str!("report.css"));
    let reached = words::stage_reached(results);
    let (earned, most) = results.score(&results.cases);
    let next = with_code(&words::next_step(results));
    let stages: String = results.plan.stages().map(|stage| stage_row(results, stage)).collect();

    let mut problems = String::new();
    if let Some(not_started) = &results.not_started {
        let (subject, cause) = (results.plan.course.subject, escaped(&not_started.cause));
        let output = output(&not_started.output);
        problems += &format!(
            "<section class=\"FAIL\"><h2>The {subject} did not start</h2>\
             <p>{cause}</p>{output}</section>\n"
        );
    }
    problems.extend(results.cases.iter().filter_map(|result| failure(results, result)));
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}: {reached}</title>
<style>{style}</style>
<header><p>Night Train to Budapest</p><h1>{title}</h1></header>
<main>
<p class="reached">{reached} <span>{earned} of {most} points</span></p>
<p>{next}</p>
{stages}{problems}</main>
</html>
"#
    )
}

/// A stage's result, which unfolds into its cases.
fn stage_row(results: &Results, stage: &Stage) -> String {
    let (passed, counted) = results.tally(stage);
    let (earned, most) = results.score(results.of(stage));
    let (class, tally) = match counted {
        _ if results.of(stage).all(|r| matches!(r.verdict, Verdict::NotRun(_))) => {
            ("skip", "not run".into())
        }
        0 => ("skip", "does not count".into()),
        _ if passed == counted => ("ok", "passed".into()),
        _ => ("FAIL", format!("{passed} of {counted} cases passed")),
    };
    let open = if class == "FAIL" { " open" } else { "" };
    let (title, cases) = (stage.title(), String::from_iter(results.of(stage).map(case_row)));
    format!(
        "<details class=\"{class}\"{open}><summary><b>{title}</b><span>{tally}</span>\
         <span>{earned} of {most}</span></summary><table>\n{cases}</table></details>\n"
    )
}

fn case_row(result: &CaseResult) -> String {
    let (Case { name, rule, .. }, status) = (result.case, result.status().word());
    let text = match result.verdict {
        Verdict::NotRun(_) | Verdict::NotSeen(_) => escaped(&result.reason()),
        _ => escaped(rule),
    };
    let link = result.failure().map_or(name.into(), |_| format!("<a href=\"#{name}\">{name}</a>"));
    format!("<tr class=\"{status}\"><th>{status}</th><td>{link}</td><td>{text}</td></tr>\n")
}

fn failure(results: &Results, result: &CaseResult) -> Option<String> {
    let failure = result.failure()?;
    let part = |(heading, lines): &words::Part| {
        let lines: String = lines.iter().map(|l| format!("<dd>{}</dd>", escaped(l))).collect();
        format!("<div class=\"{heading}\"><dt>{heading}</dt>{lines}</div>\n")
    };
    let parts: String = words::explanation(results, result).iter().map(part).collect();
    let (Case { name, stage, .. }, status) = (result.case, result.status().word());
    let diagram = diagram(results.plan.course.subject, &failure.transcript);
    let (stage, output) = (stage.title(), output(&failure.output));
    Some(format!(
        "<section class=\"{status}\" id=\"{name}\"><h2><b>{status}</b> {name} <small>{stage}\
         </small></h2>\n<dl>{parts}</dl>\n<figure>{diagram}</figure>{output}</section>\n"
    ))
}

fn output(lines: &[String]) -> String {
    if lines.is_empty() {
        return String::new();
    }
    let lines: Vec<String> = lines.iter().map(|line| escaped(line)).collect();
    format!("<h3>The end of its output</h3><pre>{}</pre>", lines.join("\n"))
}

/// Shows what stands between backquotes as code.
fn with_code(text: &str) -> String {
    let piece = |(place, piece): (usize, &str)| match place % 2 {
        0 => escaped(piece),
        _ => format!("<code>{}</code>", escaped(piece)),
    };
    text.split('`').enumerate().map(piece).collect()
}
