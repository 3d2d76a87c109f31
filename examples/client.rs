//! The console client, the same as `night-train client`. Its source is in `src/client/text`.
//!
//!     cargo run --example client -- [HOST[:PORT]] [NAME]

fn main() -> std::process::ExitCode {
    night_train::cli::client()
}
