//! A console client of the binary rooms protocol, the same as `night-train client --rooms`.
//! Its source is in `src/client/rooms`.
//!
//!     cargo run --example rooms_client -- [HOST[:PORT]] [NAME]

fn main() -> std::process::ExitCode {
    night_train::cli::rooms_client()
}
