//! `check --run` and `mark`, on the programs of `submissions.rs`.

use std::fs;

use crate::run::{Run, check, with_short_timeout};
use crate::submissions::command;
use crate::support::binary;

#[test]
fn a_crash_fails_its_case_and_the_server_is_started_again() {
    let run = check(format!("--run={}", command("crashing_server")), &["--stage", "2"]);
    run.shows(1, &["crashed", "exited with status 3", "index out of range", "7 of 8 cases passed"]);
    assert_eq!(run.cases("FAIL"), ["short_line"]);
}

#[test]
fn a_hang_fails_its_case_and_the_server_is_started_again() {
    let server = format!("--run={}", command("hanging_server"));
    let run = |timeout: &str| check(&server, &["--stage", "2", "--timeout", timeout]);
    let run = with_short_timeout(run, |run| !run.text.contains("7 of 8"));
    run.shows(1, &["The server hangs", "7 of 8 cases passed"]);
    assert_eq!(run.cases("FAIL"), ["short_line"]);
}

#[test]
fn a_server_that_does_not_start_is_not_checked() {
    // This line means the same to `sh` and to `cmd`.
    check("--run=echo no main>&2 && exit 4", &[]).shows(2, &["status 4", "    no main"]);
}

#[test]
#[cfg(unix)] // Under Wine there is no Cargo that could build the example.
fn the_mini_server_reaches_stage_6() {
    use std::{path::Path, process};

    // Cargo builds the examples for a whole `cargo test`, but not for one test target.
    let mut build = process::Command::new(env!("CARGO"));
    let example =
        Path::new(env!("CARGO_BIN_EXE_night-train")).with_file_name("examples/mini_server");
    if !example.exists() {
        assert!(build.args(["build", "--example", "mini_server"]).status().unwrap().success());
    }
    let run = check(format!("--run='{}' {{port}}", example.display()), &["--stage", "6"]);
    run.shows(0, &["Reached stage 6 of 10"]);
}

#[test]
fn a_class_gets_a_row_and_three_reports_for_each_submission() {
    let folder = tempfile::tempdir().unwrap();
    let (class, out) = (folder.path(), folder.path().join("out"));
    for name in ["Zoë Győző", "=crash", "no build", "no start", ".git", "out"] {
        fs::create_dir(class.join(name)).unwrap();
    }
    let (build, start) = (command("build_by_folder"), command("server_by_folder"));
    let options = ["--build", &build, "--run", &start, "--stage", "2", "--points", "2,8"];
    let mut mark = binary();
    mark.arg("mark").arg(class).args(options).args(["--timeout", "20", "--out"]).arg(&out);
    Run::of(&mut mark).shows(0, &["4/4", "marks.csv"]);

    let sheet = fs::read_to_string(out.join("marks.csv")).unwrap();
    let rows: Vec<&str> = sheet.lines().collect();
    let starts = [
        "\u{FEFF}submission,stage,points,ping,stream,first failure",
        "'=crash,1,9,2,7,short_line: The server crashed",
        "Zoë Győző,2,10,2,8,",
        "no build,0,0,0,0,\"The build failed",
        "no start,0,0,0,0,",
    ];
    assert_eq!(rows.len(), starts.len(), "{sheet}");
    assert!(rows.iter().zip(starts).all(|(row, start)| row.starts_with(start)), "{sheet}");
    assert!(rows[4].contains("::server_by_folder` exited with status 0"), "{sheet}");

    let report = |name, file| fs::read_to_string(out.join(name).join(file)).unwrap();
    assert!(report("Zoë Győző", "junit.xml").contains("failures=\"0\" errors=\"0\""));
    assert!(report("no build", "junit.xml").contains("errors=\"1\""));
    assert!(report("no build", "report.html").contains("&lt;b&gt;error"));
    assert!(report("no start", "results.json").contains("\"score\": 0.0"));
}

#[test]
fn bad_input_to_mark_is_one_clear_line() {
    let folder = tempfile::tempdir().unwrap();
    let server = command("server_by_folder");
    for (name, command, words) in [
        (".", &*server, ". has no folders."),
        ("missing", &*server, "Cannot read missing: "),
        (".", "pyhton3 server.py", "Cannot run `pyhton3`: there is no such program."),
    ] {
        let words_of_mark = ["mark", name, "--run", command, "--out", "out"];
        let run = Run::of(binary().args(words_of_mark).current_dir(folder.path()));
        run.shows(2, &[words]);
        assert_eq!(run.text.lines().count(), 1);
    }
}

#[test]
fn a_report_that_cannot_be_written_costs_nobody_a_mark() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["class/marks.csv", "class/zita"] {
        fs::create_dir_all(folder.path().join(name)).unwrap();
    }
    let words = ["mark", "class", "--run", "./missing", "--jobs", "1", "--out", "out"];
    let refusal = format!("Cannot create out{}marks", std::path::MAIN_SEPARATOR);
    Run::of(binary().args(words).current_dir(folder.path())).shows(2, &[&refusal]);
    let sheet = fs::read_to_string(folder.path().join("out/marks.csv")).unwrap();
    assert!(sheet.contains("\nmarks.csv,0,0,") && sheet.contains("\nzita,0,0,"), "{sheet}");
}
