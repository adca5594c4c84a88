//! The `crdgen` binary: the commands, on the bundled APIs.

fn main() -> std::process::ExitCode {
    crdgen::run(crdgen::apis::registry())
}
