//! `crdgen completions`

use clap_complete::Shell;

use super::output::{Outcome, print};

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(crdgen completions bash)
  crdgen completions zsh > ~/.zfunc/_crdgen
  crdgen completions fish > ~/.config/fish/completions/crdgen.fish")]
pub(super) struct Args {
    /// The shell
    shell: Shell,
}

impl Args {
    pub(super) fn run(self, mut cli: clap::Command) -> anyhow::Result<Outcome> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut cli, "crdgen", &mut script);
        print(&String::from_utf8_lossy(&script))?;
        Ok(Outcome::Clean)
    }
}
