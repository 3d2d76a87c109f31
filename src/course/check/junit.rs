//! The results as JUnit XML, for a script or a CI system.

use std::io;

use super::harness::plain;
use super::report::Status;
use super::run::CaseResult;

pub fn results(server: &str, results: &[CaseResult]) -> String {
    let count = |status| results.iter().filter(|result| result.status() == status).count();
    let (failures, skipped) =
        (count(Status::Failed), count(Status::Skipped) + count(Status::Warned));
    let cases: String = results.iter().map(case).collect();
    suite(server, [results.len(), failures, 0, skipped], &cases)
}

pub fn no_connection(server: &str, error: &io::Error) -> String {
    let error = format!("<error message=\"{}\"/>", escaped(&error.to_string()));
    let case = format!("  <testcase classname=\"check\" name=\"connect\">{error}</testcase>\n");
    suite(server, [1, 0, 1, 0], &case)
}

fn suite(server: &str, [tests, failures, errors, skipped]: [usize; 4], cases: &str) -> String {
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuite name=\"night-train check {}\" tests=\"{tests}\" failures=\"{failures}\" \
         errors=\"{errors}\" skipped=\"{skipped}\">\n{cases}</testsuite>\n",
        escaped(server)
    )
}

fn case(result: &CaseResult) -> String {
    let (section, name, time) = (result.case.section, result.case.name, result.took.as_secs_f64());
    let start =
        format!("  <testcase classname=\"section {section}\" name=\"{name}\" time=\"{time:.3}\"");
    // JUnit knows no warnings, and a rule that is not kept must not look passed.
    let (element, message) = match result.status() {
        Status::Passed => return start + "/>\n",
        Status::Failed => ("failure", result.reason()),
        Status::Warned => ("skipped", format!("Only recommended. {}", result.reason())),
        Status::Skipped => ("skipped", result.reason()),
    };
    let details: Vec<String> = result.details().iter().map(|line| escaped(line)).collect();
    let (message, details) = (escaped(&message), details.join("\n"));
    format!("{start}>\n    <{element} message=\"{message}\">{details}</{element}>\n  </testcase>\n")
}

fn escaped(text: &str) -> String {
    let text = plain(text.as_bytes()).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
