//! The `crdgen` binary: the commands, on the bundled APIs.

fn main() -> std::process::ExitCode {
    #[cfg(feature = "import")]
    let run = crdgen_import::run;
    #[cfg(not(feature = "import"))]
    let run = crdgen::run;
    run(crdgen::__private::mark_as_bundled(crdgen::apis::registry()))
}
