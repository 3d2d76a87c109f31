//! The results as JUnit XML, for a script or a CI system.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::words;
use crate::course::results::{CaseResult, Results, Status};
use crate::course::transcript::printable;

/// One `<testcase>`.
struct TestCase {
    class: String,
    name: &'static str,
    seconds: f64,
    /// The element that says why it has not passed: "failure", "error" or "skipped".
    element: Option<&'static str>,
    message: String,
    details: Vec<String>,
}

pub fn report(results: &Results) -> String {
    let cases = match &results.not_started {
        None => results.cases.iter().map(|result| test_case(results, result)).collect(),
        Some(not_started) => vec![TestCase {
            class: "check".into(),
            name: "connect",
            seconds: 0.0,
            element: Some("error"),
            message: not_started.cause.clone(),
            details: words::not_started(not_started),
        }],
    };
    let name = format!("{} {}", results.plan.course.check_command, results.title);
    let mut writer = Writer::new_with_indent(Vec::new(), ' ', 2);
    write_suite(&mut writer, &name, &cases).expect("a Vec takes any bytes");
    String::from_utf8_lossy(&writer.into_inner()).into_owned() + "\n"
}

fn test_case(results: &Results, result: &CaseResult) -> TestCase {
    // CI systems show a skipped test as green, so a case that counts is never skipped. JUnit has
    // no warnings, and a rule that is not kept must not look passed.
    let (element, prefix) = match result.status() {
        Status::Passed => (None, ""),
        Status::Failed => (Some("failure"), ""),
        Status::Skipped if result.counts => (Some("error"), ""),
        Status::Skipped => (Some("skipped"), ""),
        Status::Warned => (Some("skipped"), "Only recommended. "),
    };
    TestCase {
        class: format!("section {}", result.case.section),
        name: result.case.name,
        seconds: result.took.as_secs_f64(),
        element,
        message: format!("{prefix}{}", result.reason()),
        details: words::details(results, result, usize::MAX),
    }
}

fn write_suite(writer: &mut Writer<Vec<u8>>, name: &str, cases: &[TestCase]) -> io::Result<()> {
    let count = |element| cases.iter().filter(|case| case.element == Some(element)).count();
    writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    writer
        .create_element("testsuite")
        .with_attribute(("name", &*printable(name.as_bytes())))
        .with_attribute(("tests", &*cases.len().to_string()))
        .with_attribute(("failures", &*count("failure").to_string()))
        .with_attribute(("errors", &*count("error").to_string()))
        .with_attribute(("skipped", &*count("skipped").to_string()))
        .write_inner_content(|writer| cases.iter().try_for_each(|case| write_case(writer, case)))?;
    Ok(())
}

fn write_case(writer: &mut Writer<Vec<u8>>, case: &TestCase) -> io::Result<()> {
    let start = writer
        .create_element("testcase")
        .with_attribute(("classname", &*case.class))
        .with_attribute(("name", case.name))
        .with_attribute(("time", &*format!("{:.3}", case.seconds)));
    let Some(element) = case.element else { return start.write_empty().map(drop) };
    start.write_inner_content(|writer| {
        writer
            .create_element(element)
            .with_attribute(("message", &*printable(case.message.as_bytes())))
            .write_text_content(BytesText::new(&case.details.join("\n")))
            .map(drop)
    })?;
    Ok(())
}
