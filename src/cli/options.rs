//! The options that commands share.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use bitfall::{Backend, Format, Input, Job, Output, PuzzleKind};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum, value_parser};

use super::Failure;
use super::meter::Meter;

/// Extensions that promise a format which bitfall does not write.
const FOREIGN_EXTENSIONS: [&str; 6] = ["json", "zip", "xlsx", "bz2", "xz", "arrow"];

/// The extensions that choose a format, for messages.
pub(super) const EXTENSIONS: &str = ".txt, .jsonl, .csv, .tsv, .parquet or .bfb";

#[derive(Debug, Args)]
#[command(next_help_heading = "Work")]
pub(super) struct WorkOptions {
    /// Read the boards as this puzzle [default: recognised from the content]
    #[arg(long, ignore_case = true)]
    pub(super) puzzle: Option<PuzzleName>,
    #[command(flatten)]
    threads: ThreadOptions,
}

impl WorkOptions {
    /// The one of these options that results depend on, for a job's ticket.
    pub(super) fn spelled(&self) -> String {
        self.puzzle.map(|name| format!(" --puzzle {}", PuzzleKind::from(name))).unwrap_or_default()
    }

    pub(super) fn job<'a>(&self, meter: &'a Meter) -> Job<'a> {
        self.puzzle.map(PuzzleKind::from).into_iter().fold(self.threads.job(meter), Job::puzzle)
    }
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Work")]
pub(super) struct ThreadOptions {
    /// Use N threads [default: all cores]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..=Job::MAX_THREADS as u64))]
    threads: Option<u64>,
    /// Use this instruction set
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = backend_parser())]
    backend: Backend,
}

impl ThreadOptions {
    pub(super) fn job<'a>(&self, meter: &'a Meter) -> Job<'a> {
        meter.attach(Job::new().threads(self.threads.unwrap_or(0) as usize).backend(self.backend))
    }
}

fn backend_parser() -> impl TypedValueParser<Value = Backend> {
    PossibleValuesParser::new(["auto"].into_iter().chain(Backend::NAMES))
        .try_map(|name| name.parse::<Backend>())
}

#[derive(Clone, Copy, Debug, ValueEnum)]
pub(super) enum PuzzleName {
    Friends,
    Blocks,
}

impl From<PuzzleName> for PuzzleKind {
    fn from(name: PuzzleName) -> Self {
        match name {
            PuzzleName::Friends => Self::Friends,
            PuzzleName::Blocks => Self::Blocks,
        }
    }
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FormatName {
    Text,
    Jsonl,
    Csv,
    Tsv,
    Packed,
    Parquet,
}

#[derive(Debug, Args)]
pub(super) struct OutputOptions {
    /// Write to OUT, whole or not at all; .gz or .zst compresses it [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write this format [default: by OUT's extension, .txt, .jsonl, .csv, .tsv, .parquet or .bfb]
    #[arg(long, ignore_case = true)]
    format: Option<FormatName>,
}

impl OutputOptions {
    /// The path of `-o`, unless it stands for standard output.
    pub(super) fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| !is_dash(path))
    }

    /// What `-o` was given, even if that is `-`.
    pub(super) fn given(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// The job folder that `-o DIR/` names.
    pub(super) fn job_folder(&self) -> Option<&Path> {
        self.path().filter(|path| super::parts::is_folder(path))
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.path().is_none()
    }

    pub(super) fn output(&self) -> Output<'static> {
        self.path().map_or_else(Output::stdout, Output::path)
    }

    /// The output that `--answers` names.
    pub(super) fn second_output(&self, path: Option<&Path>) -> Result<Option<Output<'static>>, Failure> {
        match path {
            Some(path) if !is_dash(path) => Ok(Some(Output::path(path))),
            Some(_) if self.is_stdout() => {
                Err(Failure::Usage("the boards and the answers cannot both go to standard output".into()))
            }
            dash => Ok(dash.map(|_| Output::stdout())),
        }
    }

    /// The format that `--format` names.
    pub(super) fn named_format(&self) -> Option<Format> {
        self.format.map(|name| match name {
            FormatName::Text => Format::Text,
            FormatName::Jsonl => Format::Jsonl,
            FormatName::Csv => Format::Csv,
            FormatName::Tsv => Format::Tsv,
            FormatName::Packed => Format::Packed,
            FormatName::Parquet => Format::Parquet,
        })
    }

    /// The format that was asked for, by name or by extension.
    pub(super) fn format(&self) -> Result<Option<Format>, Failure> {
        self.format_or(None)
    }

    /// Like [`OutputOptions::format`], with a format for when none was asked for.
    pub(super) fn format_or(&self, usual: Option<Format>) -> Result<Option<Format>, Failure> {
        let format = match (self.named_format(), self.path().and_then(Format::from_path)) {
            (Some(Format::Csv), Some(Format::Tsv)) => Some(Format::Tsv),
            (named, by_extension) => named.or(by_extension),
        };
        match (format.or(usual), self.path().and_then(foreign_extension).filter(|_| format.is_none())) {
            (_, Some(extension)) => Err(Failure::Usage(format!(
                "bitfall does not write .{extension} files; use {EXTENSIONS}, or give --format"
            ))),
            (Some(format), _) if format.is_binary() && self.is_stdout() && io::stdout().is_terminal() => {
                let extension = if format == Format::Packed { "bfb" } else { "parquet" };
                Err(Failure::Usage(format!(
                    "the {format} format is binary; give -o FILE.{extension} or redirect the output"
                )))
            }
            (format, _) => Ok(format),
        }
    }
}

fn foreign_extension(path: &Path) -> Option<&'static str> {
    let name = path.to_string_lossy().to_lowercase();
    let (_, extension) = name.trim_end_matches(".gz").trim_end_matches(".zst").rsplit_once('.')?;
    FOREIGN_EXTENSIONS.into_iter().find(|&foreign| foreign == extension)
}

#[derive(Debug, Args)]
pub(super) struct DropOptions {
    /// Leave out a field of the input; repeat it, or separate names with commas
    #[arg(long = "drop", value_name = "FIELD", value_parser = droppable)]
    dropped: Vec<String>,
}

impl DropOptions {
    /// Each name as given, and its parts between commas.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.dropped.iter().flat_map(|names| names.split(',').map(str::trim).chain([names.as_str()]))
    }
}

fn droppable(names: &str) -> Result<String, &'static str> {
    let is_board = |name: &str| ["board", "m", "n"].iter().any(|part| part.eq_ignore_ascii_case(name));
    if names.split(',').map(str::trim).any(is_board) {
        Err("a board and its sizes cannot be dropped")
    } else {
        Ok(names.into())
    }
}

pub(super) fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// The inputs that the command line names. None, or `-`, is standard input.
pub(super) fn inputs(files: &[PathBuf]) -> Vec<Input<'static>> {
    if files.is_empty() {
        return vec![Input::stdin()];
    }
    files.iter().map(|path| if is_dash(path) { Input::stdin() } else { Input::path(path) }).collect()
}

/// Whether someone is typing the boards.
pub(super) fn is_typed(files: &[PathBuf]) -> bool {
    (files.is_empty() || files.iter().any(|path| is_dash(path))) && io::stdin().is_terminal()
}
