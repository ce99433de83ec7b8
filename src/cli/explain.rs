//! `bitfall explain`.

use std::io;
use std::path::{Path, PathBuf};

use bitfall::explain::{Explain, ExplainError, TextStyle, View};
use bitfall::{Error, Output};
use clap::ValueEnum;
use console::Term;

use super::failure::note;
use super::meter::Meter;
use super::work::WorkOptions;
use super::{Failure, files};

const EXAMPLES: &str = "\
Examples:
  bitfall explain data/friends.txt                    the first board
  bitfall explain data/blocks.jsonl --index 2         the third
  bitfall explain data/friends.txt -o game.svg        a picture of every round
  bitfall explain data/blocks.txt -o game.html        a page that steps through the rounds";

/// Play one board round by round
///
/// For Friends it shows the squares that match and what falls. For Block Game it shows each
/// piece's box, the black cells, and what blocks every piece that stays.
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// A file of boards; none, or -, reads standard input
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// Show board I, counted from 0; invalid boards count too [default: 0]
    #[arg(long, value_name = "I", value_parser = super::count::parse)]
    index: Option<u64>,
    /// Write to OUT, which is replaced whole or not at all [default: standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write this format [default: by OUT's extension, .txt, .svg or .html]
    #[arg(long, ignore_case = true)]
    format: Option<ViewName>,
    /// Fit text to N columns [default: the terminal's width]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    width: Option<u16>,
    #[command(flatten)]
    work: WorkOptions,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum ViewName {
    Text,
    Svg,
    Html,
}

pub(super) fn run(Args { file, index, output, format, width, work }: Args) -> Result<(), Failure> {
    let path = output.as_deref().filter(|path| !files::is_dash(path));
    let explain = Explain::to(path.map_or_else(Output::stdout, Output::path), view(format, path, width)?);
    let is_typed = files::is_typed(std::slice::from_ref(&file));
    if is_typed {
        note("type or paste a board, then press Ctrl-D");
    }
    let meter = Meter::start("Read", is_typed, path.is_none());
    let result = work.job(&meter).explain(files::input(&file), explain.index(index.unwrap_or(0)));
    drop(meter);
    match result {
        Ok(explained) if explained.has_more && index.is_none() => {
            note("this is the first of several boards; --index I shows another");
        }
        Ok(_) => {}
        Err(ExplainError::Job(Error::Write { error, .. })) if error.kind() == io::ErrorKind::BrokenPipe => {}
        Err(ExplainError::Job(error)) => return Err(Failure::Job(error)),
        Err(error) => return Err(Failure::Usage(format!("{}: {error}", files::name(&file)))),
    }
    Ok(())
}

/// The view that was asked for, by name or by extension. `path` is `None` for standard output.
fn view(format: Option<ViewName>, path: Option<&Path>, width: Option<u16>) -> Result<View, Failure> {
    let text = View::Text(text_style(path.is_none(), width));
    match (format, path.filter(|path| path.extension().is_some())) {
        (Some(ViewName::Svg), _) => Ok(View::Svg),
        (Some(ViewName::Html), _) => Ok(View::Html),
        (Some(ViewName::Text), _) | (None, None) => Ok(text),
        (None, Some(path)) => match View::from_path(path) {
            Some(View::Text(_)) => Ok(text),
            Some(view) => Ok(view),
            None => Err(Failure::Usage(format!(
                "{}: explain writes .txt, .svg and .html files; use one of those, or give --format",
                path.display()
            ))),
        },
    }
}

pub(super) fn text_style(is_stdout: bool, width: Option<u16>) -> TextStyle {
    let screen = Term::stdout().size_checked().filter(|_| is_stdout).map(|(_, columns)| columns);
    let style = TextStyle::new().colour(is_stdout && console::colors_enabled());
    width.or(screen).map_or(style, |columns| style.width(columns.into()))
}
