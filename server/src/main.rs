//! The `blockdeck` binary.

fn main() -> std::process::ExitCode {
    blockdeck::run()
}
