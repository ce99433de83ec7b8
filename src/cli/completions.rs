//! `bitfall completions`.

use clap_complete::Shell;

use super::{Cli, Failure};

const EXAMPLES: &str = "\
Examples:
  source <(bitfall completions bash)     in ~/.bashrc
  source <(bitfall completions zsh)      in ~/.zshrc, after compinit
  bitfall completions fish | source      in ~/.config/fish/config.fish";

/// Print a script with which a shell completes bitfall's commands and options
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// The shell that will run the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

pub(super) fn run(Args { shell }: &Args) -> Result<(), Failure> {
    // The generator panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(*shell, &mut Cli::definition(), "bitfall", &mut script);
    super::print(String::from_utf8_lossy(&script))
}
