//! The commands: the only place that prints or exits.

pub(crate) mod bundled;
mod completions;
mod convert;
mod diff;
mod emit;
pub(crate) mod error;
mod explain;
mod gate;
mod generate;
pub(crate) mod handover;
mod input;
pub(crate) mod input_crds;
mod kind_name;
mod lint;
mod list;
mod manual;
pub(crate) mod output;
mod progress;
mod report;
pub(crate) mod server;
mod validate;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Arg, ArgMatches, CommandFactory, FromArgMatches, Parser, Subcommand};
use crdgen_engine::threads::on_all_cores;

use crate::Registry;
use crate::generate::panics;
use crate::project::config::Config;
use handover::{CrdSource, Generator, Handover};
use output::Outcome;

const INSTALLED_ONLY: [&str; 3] = ["import", "init", "new"];

/// Turns annotated Rust types into Kubernetes CRDs and OpenAPI, and checks them as the API
/// server does.
#[derive(Parser)]
#[command(name = "crdgen", version, max_term_width = 100)]
#[command(after_help = "Examples:
  crdgen emit
  crdgen generate
  crdgen lint config/crd
  crdgen diff git:v1.0.0 config/crd --fail-on breaking

Given no CRDs, a command takes the registry: the kinds that are compiled into this program. The installed binary runs the generator that .crdgen.yaml names. Without one, its kinds are five examples, which a check takes only with `--bundled`, or where they wrote the output folder.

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
    Convert(convert::Args),
    Explain(explain::Args),
    #[command(display_order = 100)]
    Completions(completions::Args),
}

/// Runs the command line on `registry`, and gives the exit code: 0 when clean, 1 for findings or
/// differences, 2 when the command could not do its job.
pub fn run(mut registry: Registry) -> ExitCode {
    let cli = command_line(&registry);
    // These hidden commands let a generator say that only the installed binary has them.
    let hidden = INSTALLED_ONLY.map(|name| {
        let arguments = Arg::new("arguments")
            .num_args(0..)
            .allow_hyphen_values(true);
        clap::Command::new(name)
            .hide(true)
            .disable_help_flag(true)
            .arg(arguments)
    });
    let matches = cli.clone().subcommands(hidden).get_matches();
    exit_code(|| {
        let name = matches.subcommand_name().unwrap_or_default();
        anyhow::ensure!(
            !INSTALLED_ONLY.contains(&name),
            "an operator's generator has no `{name}`: run the installed `crdgen`"
        );
        Handover::receive(&mut registry);
        run_command(cli, &matches, &registry)
    })
}

/// The generator that should run this command of [`command_line`], if the configuration names one
/// and the command needs a registry. Running it builds the repository's code, so a command that was
/// given its CRDs never has one.
pub fn generator_for(matches: &ArgMatches) -> anyhow::Result<Option<Generator>> {
    let source = match Cli::from_arg_matches(matches)?.command {
        Command::Completions(_) => CrdSource::Flags,
        Command::Diff(args) => args.crd_source(),
        Command::Explain(args) => args.crd_source(),
        Command::Generate(args) => args.crd_source(),
        Command::Convert(_) | Command::List(_) => CrdSource::Registry,
        Command::Emit(args) => args.crd_source(),
        Command::Lint(args) => args.crd_source(),
        Command::Validate(args) => args.crd_source(),
    };
    let flags = matches.subcommand().map(|(_, flags)| flags);
    let path = flags.and_then(|flags| flags.try_get_one::<PathBuf>("config").ok()?);
    // `diff --accept` creates the file that `--config` names.
    if source == CrdSource::Flags || path.is_some_and(|path| !path.exists()) {
        return Ok(None);
    }
    let config = Config::load(path.map(PathBuf::as_path))?;
    if source == CrdSource::ConfigOrRegistry && !config.crds().is_empty() {
        return Ok(None);
    }
    Ok(Generator::of(&config))
}

/// The commands that every generator has. A program may add subcommands of its own.
pub fn command_line(registry: &Registry) -> clap::Command {
    let mut cli = Cli::command();
    for check in ["diff", "explain", "lint", "validate"] {
        let hide = |flag: Arg| flag.hide(!registry.settings.is_bundled);
        cli = cli.mut_subcommand(check, |check| check.mut_arg("bundled", hide));
    }
    cli
}

/// Runs a command on crdgen's threads, prints its error if it fails, and gives the exit code.
pub fn exit_code(command: impl FnOnce() -> anyhow::Result<Outcome> + Send) -> ExitCode {
    panics::silence_caught();
    let outcome = on_all_cores(command).unwrap_or_else(|error| {
        error::report(&error);
        Outcome::Failed
    });
    ExitCode::from(outcome as u8)
}

/// Runs the command of [`command_line`] that `matches` names. `cli` is the program's whole command
/// line, from which `completions` makes its script.
pub fn run_command(
    cli: clap::Command,
    matches: &ArgMatches,
    registry: &Registry,
) -> anyhow::Result<Outcome> {
    match Cli::from_arg_matches(matches)?.command {
        Command::Completions(args) => args.run(cli),
        Command::Convert(args) => args.run(registry),
        Command::Diff(args) => args.run(registry),
        Command::Explain(args) => args.run(registry),
        Command::Generate(args) => args.run(registry),
        Command::List(args) => args.run(registry),
        Command::Emit(args) => args.run(registry),
        Command::Lint(args) => args.run(registry),
        Command::Validate(args) => args.run(registry),
    }
}
