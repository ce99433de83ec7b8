//! The options of `bitfall stress`.

use std::path::PathBuf;
use std::time::Duration;

use bitfall::Format;
use bitfall::dataset::Profile;
use bitfall::stress::{ReportFormat, Solution, Stress};

use super::units::{mebibytes, time};
use crate::cli::builder::Builder;
use crate::cli::output::EXTENSIONS;
use crate::cli::parts::ShardOption;
use crate::cli::sizes::SizeOptions;
use crate::cli::work::WorkOptions;
use crate::cli::{Failure, count, files};

const EXAMPLES: &str = "\
Examples:
  bitfall stress Solution.java                       a smallest failing board, and its cause
  bitfall stress solution.cpp --sanitize --time 1m   a longer search, with memory checks
  bitfall stress --cmd ./solver --puzzle blocks      any program
  bitfall stress submissions/ --report grades.csv --save suite.jsonl";

/// Test solutions, and find a smallest board on which each fails
///
/// A solution is a Python, Java, C++ or JavaScript file with the judge's `solution` function, whose
/// signature tells the puzzle. It is compiled and run as it is, in a sandbox.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Args {
    /// Source files, and folders to look for them in
    #[arg(value_name = "SOLUTION", required_unless_present = "cmd")]
    pub(super) solutions: Vec<PathBuf>,
    /// Test a shell command that reads one board as text and prints the answer; it may be repeated
    #[arg(long, value_name = "COMMAND", requires = "puzzle")]
    pub(super) cmd: Vec<String>,
    /// Let the command read this file or folder, beside the files that it names
    #[arg(long, value_name = "PATH", requires = "cmd")]
    pub(super) allow_read: Vec<PathBuf>,
    /// Print a JSON object for each solution
    #[arg(long)]
    pub(super) json: bool,
    /// Also write FILE.html, with drawn counterexamples, or FILE.csv; it may be repeated
    #[arg(long, value_name = "FILE")]
    report: Vec<PathBuf>,
    /// Write a smallest suite of boards that fails every wrong solution, for --boards
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    pub(super) boards: BoardOptions,
    #[command(flatten)]
    pub(super) sizes: SizeOptions,
    #[command(flatten)]
    pub(super) running: RunOptions,
    #[command(flatten)]
    pub(super) work: WorkOptions,
    /// Keep the results in a job folder, for `merge`; running the command again resumes it
    #[arg(short, long, value_name = "DIR/", conflicts_with_all = ["json", "report", "save"], help_heading = "Work")]
    pub(super) output: Option<PathBuf>,
    #[command(flatten)]
    pub(super) shard: ShardOption,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Boards")]
pub(super) struct BoardOptions {
    /// Try N boards, such as 500 or 1M [default: 40,000, or all of a file or of exhaustive]
    #[arg(long, value_name = "N", value_parser = count::parse)]
    pub(super) cases: Option<u64>,
    /// Try boards for this long on each solution, such as 30s or 1m, and print the matching --cases
    #[arg(long, value_name = "TIME", value_parser = time, conflicts_with = "cases")]
    pub(super) time: Option<Duration>,
    /// Draw from this seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    pub(super) seed: u64,
    /// The kind of boards; mixed goes from small ones to large ones
    #[arg(long, default_value_t, value_enum, ignore_case = true)]
    pub(super) profile: Profile,
    /// Try the boards of FILE, in any format; - reads standard input
    #[arg(long, value_name = "FILE", conflicts_with = "profile")]
    pub(super) boards: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct RunOptions {
    /// Processor time for each board [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = time)]
    pub(super) time_limit: Option<Duration>,
    /// Resident memory, such as 256M or 1G [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = mebibytes)]
    pub(super) memory_limit: Option<u64>,
    /// Build C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    pub(super) sanitize: bool,
    /// Run solutions without isolation, with all of your own powers
    #[arg(long)]
    pub(super) trust: bool,
}

impl Args {
    pub(super) fn commands(&self) -> impl Iterator<Item = Solution> {
        self.cmd.iter().map(|line| Solution::command(line, self.allow_read.clone()))
    }

    pub(super) fn stress<'a>(&self) -> Result<Stress<'a>, Failure> {
        let Self { boards, sizes, running, .. } = self;
        let mut stress = Stress::new()
            .seed(boards.seed)
            .profile(boards.profile)
            .given(boards.cases, Stress::cases)
            .given(boards.time, Stress::time)
            .given(boards.boards.as_deref().map(files::input), Stress::boards)
            .given(sizes.rows, Stress::rows)
            .given(sizes.cols, Stress::cols)
            .given(sizes.tiles, Stress::tiles)
            .given(sizes.side, Stress::side)
            .given(sizes.pieces, Stress::pieces)
            .given(running.time_limit, Stress::time_limit)
            .given(running.memory_limit.map(|mebibytes| mebibytes << 20), Stress::memory_limit)
            .flagged(running.sanitize, Stress::sanitize)
            .flagged(running.trust, Stress::trust);
        for path in &self.report {
            let refusal =
                || Failure::Usage(format!("{}: --report writes .html and .csv files", path.display()));
            stress = stress.report_to(path, ReportFormat::from_path(path).ok_or_else(refusal)?);
        }
        if let Some(path) = &self.save {
            let refusal = || Failure::Usage(format!("{}: --save writes {EXTENSIONS} files", path.display()));
            stress = stress.save_to(path, Format::from_path(path).ok_or_else(refusal)?);
        }
        Ok(stress)
    }
}
