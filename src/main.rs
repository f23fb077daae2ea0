//! The `konane` program.

fn main() -> std::process::ExitCode {
    konane::run_program()
}
