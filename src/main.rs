//! The `konane` program: the protocols and tools around the library's engine.

mod arena;
mod cli;
mod heap;
mod protocol;
mod review;

fn main() -> std::process::ExitCode {
    heap::return_large_blocks();
    env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).init();
    cli::run()
}
