//! The options that say what is written, and where.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use bitfall::{Convert, Format, Output};
use clap::{Args, ValueEnum};

use super::Failure;
use super::files::{self, is_dash};

/// Extensions that promise a format which bitfall does not write.
const FOREIGN_EXTENSIONS: [&str; 6] = ["json", "zip", "xlsx", "bz2", "xz", "arrow"];

/// The extensions that choose a format, for messages.
pub(super) const EXTENSIONS: &str = ".txt, .jsonl, .csv, .tsv, .parquet or .bfb";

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
    pub(super) fn as_given(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// The job folder that `-o DIR/` names.
    pub(super) fn job_folder(&self) -> Option<&Path> {
        self.path().filter(|path| files::is_folder(path))
    }

    pub(super) fn is_stdout(&self) -> bool {
        self.path().is_none()
    }

    /// Whether this output, or that of `--answers`, is standard output.
    pub(super) fn is_either_stdout(&self, second: Option<&Path>) -> bool {
        self.is_stdout() || second.is_some_and(is_dash)
    }

    pub(super) fn output(&self) -> Output<'static> {
        self.path().map_or_else(Output::stdout, Output::path)
    }

    /// The output that `--answers` names.
    pub(super) fn second_output(&self, path: Option<&Path>) -> Result<Option<Output<'static>>, Failure> {
        if self.is_stdout() && path.is_some_and(is_dash) {
            return Err(Failure::Usage(
                "the boards and the answers cannot both go to standard output".into(),
            ));
        }
        // One answer a line is also JSON Lines, and a table without a header.
        let is_binary = path.and_then(Format::from_path).is_some_and(Format::is_binary);
        if let Some(path) = path.filter(|path| is_binary || foreign_extension(path).is_some()) {
            return Err(Failure::Usage(format!(
                "--answers writes plain text, which the name {} does not stand for; use .txt",
                path.display()
            )));
        }
        Ok(path.map(files::output))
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
    if names.split(',').map(str::trim).all(Convert::can_drop) {
        Ok(names.into())
    } else {
        Err("a board and its sizes cannot be dropped")
    }
}
