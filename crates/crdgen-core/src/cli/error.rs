//! How a command's errors and warnings are printed, each with its help on a line of its own.

use crdgen_engine::ReadError;

use super::output::{eprint, eprint_line};
use super::report::one_line;
use crate::project::config::ConfigError;
use crate::project::folder::{self, released};
use crate::project::git;

#[derive(Debug, thiserror::Error)]
#[error("{message}")]
struct ErrorWithHelp {
    message: String,
    help: String,
}

/// An error whose `help` is printed on a line of its own.
pub fn with_help(message: String, help: impl Into<String>) -> anyhow::Error {
    let help = help.into();
    ErrorWithHelp { message, help }.into()
}

pub(super) fn report(error: &anyhow::Error) {
    eprint_line(&format!("error: {error:#}"));
    if let Some(help) = help_of(error) {
        eprint_line(&format!("  help: {help}"));
    }
}

pub(super) fn warn(message: &str, help: &str) {
    let (message, help) = (one_line(message), one_line(help));
    eprint(&format!("warning: {message}\n  help: {help}\n"));
}

fn help_of(error: &anyhow::Error) -> Option<String> {
    let own = error
        .downcast_ref()
        .map(|own: &ErrorWithHelp| own.help.clone());
    own.or_else(|| Some(error.downcast_ref::<ConfigError>()?.help()?.to_owned()))
        .or_else(|| Some(error.downcast_ref::<folder::Error>()?.help()?.to_owned()))
        .or_else(|| Some(error.downcast_ref::<ReadError>()?.help()?.to_owned()))
        .or_else(|| error.downcast_ref::<git::Error>()?.help())
        .or_else(|| error.downcast_ref::<released::Error>()?.help())
}
