//! The commands: the only place that prints or exits.

pub(crate) mod bundled;
mod completions;
mod diff;
mod emit;
mod explain;
mod gate;
mod generate;
pub(crate) mod import;
mod input;
mod lint;
mod list;
mod progress;
mod server;
mod validate;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use crdgen_engine::threads::on_all_cores;

use crate::report::Printed;
use crate::{Registry, panics, report};
use import::Importer;

/// Turns annotated Rust types into Kubernetes CRDs and OpenAPI, and checks them as the API
/// server does.
#[derive(Parser)]
#[command(name = "crdgen", version, max_term_width = 100)]
#[command(after_help = "Examples:
  crdgen emit
  crdgen generate
  crdgen lint config/crd
  crdgen diff git:v1.0.0 config/crd --fail-on breaking

Given no CRDs, a command takes the registry: the kinds that are compiled into this program. Those of the installed binary are five examples, which a check takes only with `--bundled`, or where they wrote the output folder.

Exit codes: 0 clean, 1 findings or differences, 2 the command could not do its job.")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    List(list::Args),
    Emit(emit::Args),
    Generate(generate::Args),
    Diff(diff::Args),
    Lint(lint::Args),
    Validate(validate::Args),
    Explain(explain::Args),
    Import(import::Args),
    Completions(completions::Args),
}

/// How a command that did its job ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Outcome {
    Clean = 0,
    /// Findings or differences.
    Findings = 1,
    /// Part of the job could not be done, and the command has said why.
    Failed = 2,
}

/// Runs the command line on `registry`, and gives the exit code: 0 when clean, 1 for findings or
/// differences, 2 when the command could not do its job.
pub fn run(registry: Registry) -> ExitCode {
    run_with_importer(registry, None)
}

/// As [`run`]. Without an importer, the help does not show `import`.
pub fn run_with_importer(registry: Registry, importer: Option<Importer>) -> ExitCode {
    let mut cli = Cli::command().mut_subcommand("import", |import| import.hide(importer.is_none()));
    for check in ["diff", "explain", "lint", "validate"] {
        let hide = |flag: clap::Arg| flag.hide(!registry.settings.is_bundled);
        cli = cli.mut_subcommand(check, |check| check.mut_arg("bundled", hide));
    }
    let Cli { command } =
        Cli::from_arg_matches(&cli.get_matches()).unwrap_or_else(|error| error.exit());
    panics::silence_caught();
    let outcome = on_all_cores(|| command.run(&registry, importer)).unwrap_or_else(|error| {
        // Only its help starts a line of its own.
        let message = report::one_line(&format!("{error:#}")).replace("\\n  help: ", "\n  help: ");
        eprint(&format!("error: {message}\n"));
        Outcome::Failed
    });
    ExitCode::from(outcome as u8)
}

impl Command {
    fn run(self, registry: &Registry, importer: Option<Importer>) -> anyhow::Result<Outcome> {
        match self {
            Self::Completions(args) => args.run(),
            Self::Diff(args) => args.run(registry),
            Self::Explain(args) => args.run(registry),
            Self::Generate(args) => args.run(registry),
            Self::Import(args) => args.run(registry, importer),
            Self::List(args) => args.run(registry),
            Self::Emit(args) => args.run(registry),
            Self::Lint(args) => args.run(registry),
            Self::Validate(args) => args.run(registry),
        }
    }
}

/// Writes a result to stdout. A reader that has closed the pipe has all it wants,
/// so that is no error, and the exit code stays the command's own.
fn print(text: &(impl Printed + ?Sized)) -> io::Result<()> {
    write_out(io::stdout().lock(), text)
}

/// As [`print`], but drops colour unless the terminal and `NO_COLOR` allow it.
fn print_styled(text: &str) -> io::Result<()> {
    write_out(anstream::stdout().lock(), text)
}

/// Writes a message to stderr. If that fails, there is nowhere left to say so.
fn eprint(text: &str) {
    let _ = write_out(anstream::stderr().lock(), text);
}

fn write_out(mut stream: impl Write, text: &(impl Printed + ?Sized)) -> io::Result<()> {
    match stream
        .write_all(text.printed().as_bytes())
        .and_then(|()| stream.flush())
    {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}
