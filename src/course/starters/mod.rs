//! Starters: small programs from which students begin a server or a bot.
//!
//! Each is a folder beside this file. `server.md` or `bot.md` becomes its README.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

static STARTERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/course/starters");

pub const LANGUAGES: [&str; 4] = ["python", "java", "c", "rust"];
pub const KINDS: [&str; 2] = ["server", "bot"];

/// What a starter's README must say about its language.
struct Instructions {
    source: String,
    needs: &'static str,
    build: Option<String>,
    run: String,
}

/// Writes a starter into `folder`, and returns its files. If one of them exists, it writes none.
/// `language` is one of [`LANGUAGES`], and `kind` is one of [`KINDS`].
pub fn create(language: &str, kind: &str, folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = vec![
        (folder.join("README.md"), readme(language, kind)),
        (folder.join("PROTOCOL.txt"), include_str!("../../../PROTOCOL.txt").into()),
    ];
    let sources = STARTERS.get_dir(format!("{language}/{kind}")).expect("every starter exists");
    add_files(sources, folder, &mut files);

    if let Some((path, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let path = path.display();
        let problem = format!("{path} exists already, so nothing was written. Use a new folder.");
        return Err(io::Error::other(problem));
    }
    for (path, text) in &files {
        fs::create_dir_all(path.parent().unwrap_or(folder))
            .and_then(|()| File::create_new(path)?.write_all(text.as_bytes()))
            .map_err(|error| {
                io::Error::other(format!("Cannot write {}: {error}", path.display()))
            })?;
    }
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

fn add_files(sources: &Dir, folder: &Path, files: &mut Vec<(PathBuf, String)>) {
    let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    for file in sources.files() {
        // `cargo package` leaves out a folder that has a Cargo.toml, so ours is Cargo.toml.in.
        let path = folder.join(name(file.path()).trim_end_matches(".in"));
        files.push((path, String::from_utf8_lossy(file.contents()).into()));
    }
    for inner in sources.dirs() {
        add_files(inner, &folder.join(name(inner.path())), files);
    }
}

fn readme(language: &str, kind: &str) -> String {
    let Instructions { source, needs, build, run } = instructions(language, kind);
    let template = if kind == "bot" { include_str!("bot.md") } else { include_str!("server.md") };
    let build_step =
        build.as_ref().map(|build| format!("\nAfter each change, build it:\n\n    {build}\n"));
    let build_and_run = build.map_or(run.clone(), |build| format!("{build} && {run}"));
    template
        .replace("@SOURCE@", &source)
        .replace("@NEEDS@", needs)
        .replace("@BUILD@", &build_step.unwrap_or_default())
        .replace("@RUN@", &run)
        .replace("@BUILD_AND_RUN@", &build_and_run)
}

fn instructions(language: &str, kind: &str) -> Instructions {
    let class = if kind == "bot" { "Bot" } else { "Server" };
    let python = if cfg!(windows) { "py" } else { "python3" };
    match language {
        "python" => Instructions {
            source: format!("{kind}.py"),
            needs: "Python 3.9 or later",
            build: None,
            run: format!("{python} {kind}.py"),
        },
        "java" => Instructions {
            source: format!("{class}.java"),
            needs: "a JDK of Java 17 or later",
            build: Some("javac *.java".into()),
            run: format!("java {class}"),
        },
        "c" => Instructions {
            source: format!("{kind}.c"),
            needs: "a C compiler on Linux, macOS or WSL",
            build: Some(format!("cc -Wall -pthread -o {kind} {kind}.c")),
            run: format!("./{kind}"),
        },
        _ => Instructions {
            source: "src/main.rs".into(),
            needs: "Rust",
            build: None,
            run: "cargo run -q --".into(),
        },
    }
}
