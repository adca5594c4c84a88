//! The installed `crdgen`. It has the commands of every generator, and commands of its own that an
//! operator should not have to compile. A command that needs a registry runs the operator's
//! generator, or takes the bundled APIs where there is none.

mod generator;
mod import;
mod init;
mod new;
mod rustfmt;
mod scaffold;
mod workspace;

use std::process::ExitCode;

use clap::{FromArgMatches, Subcommand};
use crdgen_core::toolkit;

// The commands that only this program has. A doc comment here would replace the program's help.
#[derive(Subcommand)]
enum OwnCommand {
    Import(import::Args),
    Init(init::Args),
    New(new::Args),
}

fn main() -> ExitCode {
    let registry = toolkit::mark_as_bundled(crdgen::apis::registry());
    let cli = OwnCommand::augment_subcommands(toolkit::command_line(&registry));
    let matches = cli.clone().get_matches();
    toolkit::exit_code(|| {
        if !matches
            .subcommand_name()
            .is_some_and(OwnCommand::has_subcommand)
        {
            return match toolkit::generator_for(&matches)? {
                Some(generator) => generator::run(&generator),
                None => toolkit::run_command(cli, &matches, &registry),
            };
        }
        match OwnCommand::from_arg_matches(&matches)? {
            OwnCommand::Import(args) => args.run(&registry),
            OwnCommand::Init(args) => args.run(),
            OwnCommand::New(args) => args.run(),
        }
    })
}
