//! `night-train new`: writes a starter.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::course::starters;

#[derive(clap::Args)]
pub struct Options {
    /// The programming language
    #[arg(value_parser = starters::LANGUAGES, ignore_case = true)]
    language: String,
    /// A server at stage 1, or a bot that plays whole games
    #[arg(value_parser = starters::KINDS)]
    kind: String,
    /// Where to write it. No file is overwritten
    folder: PathBuf,
}

pub fn run(Options { language, kind, folder }: &Options) -> io::Result<()> {
    let mut out = io::stdout();
    for path in starters::create(&language.to_lowercase(), kind, folder)? {
        writeln!(out, "Wrote {}", path.display())?;
    }
    writeln!(out, "\nREADME.md says how to run and check your {kind}.")
}
