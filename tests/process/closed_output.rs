//! Commands whose output is piped into a program that has stopped reading, as `head` does.

use std::process::Command;

#[test]
fn a_command_that_only_prints_ends_quietly() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("games"), "").unwrap();
    for words in ["new c bot mine", "dissector", "simulate --games 1", "scores --history games"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_night-train"));
        let run =
            command.args(words.split(' ')).current_dir(&folder).stdout(writer).output().unwrap();
        assert_eq!((run.status.code(), &*run.stderr), (Some(0), &b""[..]), "{words}");
    }
    assert!(folder.path().join("mine/README.md").exists());
}
