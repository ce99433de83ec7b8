//! The options of `bitfall stress`.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::time::Duration;

use bitfall::dataset::Profile;
use bitfall::stress::{ReportFormat, Solution, Stress};
use bitfall::{Format, shell};

use crate::cli::options::{self, WorkOptions};
use crate::cli::parts::ShardOption;
use crate::cli::sizes::SizeOptions;
use crate::cli::{Failure, count};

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
    sizes: SizeOptions,
    #[command(flatten)]
    running: RunOptions,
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
    cases: Option<u64>,
    /// Try boards for this long on each solution, such as 30s or 1m, and print the matching --cases
    #[arg(long, value_name = "TIME", value_parser = time, conflicts_with = "cases")]
    pub(super) time: Option<Duration>,
    /// Draw from this seed
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// The kind of boards; mixed goes from small ones to large ones
    #[arg(long, default_value_t, value_enum, ignore_case = true)]
    profile: Profile,
    /// Try the boards of FILE, in any format; - reads standard input
    #[arg(long, value_name = "FILE", conflicts_with = "profile")]
    pub(super) boards: Option<PathBuf>,
}

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Running")]
struct RunOptions {
    /// Processor time for each board [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = time)]
    time_limit: Option<Duration>,
    /// Resident memory, such as 256M or 1G [default: 512M]
    #[arg(long, value_name = "SIZE", value_parser = mebibytes)]
    memory_limit: Option<u64>,
    /// Build C++ with the address and undefined-behaviour sanitizers
    #[arg(long)]
    sanitize: bool,
    /// Run solutions without isolation, with all of your own powers
    #[arg(long)]
    trust: bool,
}

/// `500ms`, `1.5s`, `1m`, or plain seconds.
fn time(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    // In capitals, `1M` would be a month.
    let time = seconds.or_else(|| humantime::parse_duration(&text.to_ascii_lowercase()).ok());
    time.filter(|time| !time.is_zero()).ok_or("expected a time above zero, such as 500ms, 2s or 1m")
}

/// `512M`, `512MiB`, `1.5G` or `65536K`, all in powers of two, or plain mebibytes.
fn mebibytes(text: &str) -> Result<u64, &'static str> {
    const MALFORMED: &str = "expected a size from 1M to 1024G, such as 256M or 1G";
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(|it: char| it.is_ascii_alphabetic()).unwrap_or(text.len()));
    let scale = match unit {
        "k" | "kb" | "kib" => 1.0 / 1024.0,
        "" | "m" | "mb" | "mib" => 1.0,
        "g" | "gb" | "gib" => 1024.0,
        _ => return Err(MALFORMED),
    };
    let size = number.trim().parse::<f64>().map_err(|_| MALFORMED)? * scale;
    #[expect(clippy::cast_sign_loss, reason = "the range is positive")]
    (1.0..=1_048_576.0).contains(&size).then_some(size as u64).ok_or(MALFORMED)
}

impl Args {
    pub(super) fn stress<'a>(&self) -> Result<Stress<'a>, Failure> {
        let (Self { boards, sizes, running, .. }, mut stress) = (self, Stress::new());
        stress = stress.seed(boards.seed).profile(boards.profile);
        stress = boards.cases.into_iter().fold(stress, Stress::cases);
        stress = boards.time.into_iter().fold(stress, Stress::time);
        stress = boards
            .boards
            .iter()
            .flat_map(|path| options::inputs(std::slice::from_ref(path)))
            .fold(stress, Stress::boards);
        stress = sizes.rows.into_iter().fold(stress, Stress::rows);
        stress = sizes.cols.into_iter().fold(stress, Stress::cols);
        stress = sizes.tiles.into_iter().fold(stress, Stress::tiles);
        stress = sizes.side.into_iter().fold(stress, Stress::side);
        stress = sizes.pieces.into_iter().fold(stress, Stress::pieces);
        stress = running.time_limit.into_iter().fold(stress, Stress::time_limit);
        stress = running
            .memory_limit
            .into_iter()
            .fold(stress, |stress, mebibytes| stress.memory_limit(mebibytes << 20));
        stress = if running.sanitize { stress.sanitize() } else { stress };
        stress = if running.trust { stress.trust() } else { stress };
        for path in &self.report {
            let refusal =
                || Failure::Usage(format!("{}: --report writes .html and .csv files", path.display()));
            stress = stress.report_to(path, ReportFormat::from_path(path).ok_or_else(refusal)?);
        }
        if let Some(path) = &self.save {
            let refusal =
                || Failure::Usage(format!("{}: --save writes {} files", path.display(), options::EXTENSIONS));
            stress = stress.save_to(path, Format::from_path(path).ok_or_else(refusal)?);
        }
        Ok(stress)
    }

    /// The arguments that results depend on, with `solutions` in place of the files and folders given.
    pub(super) fn arguments(&self, solutions: &[Solution]) -> Vec<String> {
        let BoardOptions { cases, time, seed, profile, boards } = &self.boards;
        let mut words: Vec<_> = self.rules().iter().map(|rule| rule.replacen(' ', "=", 1)).collect();
        words.extend(cases.map(|cases| format!("--cases={cases}")));
        words.extend(time.map(|time| format!("--time={}", time.as_secs_f64())));
        words.push(format!("--seed={seed}"));
        words.push(
            boards
                .as_ref()
                .map_or(format!("--profile={profile}"), |path| format!("--boards={}", path.display())),
        );
        words.extend(self.cmd.iter().map(|line| format!("--cmd={line}")));
        words.extend(self.allow_read.iter().map(|path| format!("--allow-read={}", path.display())));
        words.push("--".into());
        words.extend(solutions.iter().filter_map(Solution::path).map(|path| path.display().to_string()));
        words
    }

    /// The options that say which boards are allowed, and how a solution is run.
    fn rules(&self) -> Vec<String> {
        let (Self { sizes, running, .. }, mut words) = (self, Vec::new());
        words.extend(self.work.spelled().strip_prefix(' ').map(String::from));
        let spans = [
            ("rows", sizes.rows),
            ("cols", sizes.cols),
            ("tiles", sizes.tiles),
            ("side", sizes.side),
            ("pieces", sizes.pieces),
        ];
        words.extend(spans.into_iter().filter_map(|(name, span)| Some(format!("--{name} {}", span?))));
        words.extend(running.time_limit.map(|limit| format!("--time-limit {}s", limit.as_secs_f64())));
        words.extend(running.memory_limit.map(|mebibytes| format!("--memory-limit {mebibytes}M")));
        words.extend(running.sanitize.then(|| "--sanitize".into()));
        words.extend(running.trust.then(|| "--trust".into()));
        words
    }

    /// The command that tests one solution, under the same rules, on a board in the text format.
    pub(super) fn replay(&self, solution: &Solution, board: &str) -> String {
        let mut words = Vec::new();
        if let Some(path) = solution.path() {
            words.push(if path.as_os_str().as_bytes().starts_with(b"-") {
                word(PathBuf::from(".").join(path))
            } else {
                word(path)
            });
        } else {
            words.push(format!("--cmd {}", word(solution.name())));
            words.extend(self.allow_read.iter().map(|path| format!("--allow-read={}", word(path))));
        }
        words.extend(self.rules());
        format!("printf '{}' | bitfall stress {} --boards -", board.escape_default(), words.join(" "))
    }
}

/// A word that is safe both to show and to paste. What cannot be shown is spelled in octal.
fn word(text: impl AsRef<OsStr>) -> String {
    let text = text.as_ref();
    if let Some(text) = text.to_str().filter(|&text| shell::printable(text) == text) {
        return shell::word(text);
    }
    let spell = |&byte: &u8| match byte {
        b'.' | b'/' | b'_' | b' ' => char::from(byte).into(),
        _ if byte.is_ascii_alphanumeric() => char::from(byte).into(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"$(printf '{}')\"", text.as_bytes().iter().map(spell).collect::<String>())
}
