//! The `night-train` command.

fn main() -> std::process::ExitCode {
    night_train::cli::main()
}
