//! Errors, as a person reads them.

use std::io::{self, BufWriter, Write};

use bitfall::shell::{self, printable};
use bitfall::{Error, InvalidBoard};
use console::style;

/// Why a command exits with a status other than 0.
#[derive(Debug)]
pub(crate) enum Failure {
    Usage(String),
    Job(Error),
    /// A message, and a line below it.
    Detailed(String, Detail),
    /// The faults have been shown already.
    Reported,
    /// The job is done, and its report shows that something checked was wrong.
    Wrong,
}

/// What is shown below a message.
#[derive(Debug)]
pub(crate) enum Detail {
    Hint(String),
    /// The line at fault, and its number if that is known.
    Line(Option<u64>, String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Job(error)
    }
}

impl Failure {
    pub(super) fn hinted(message: String, hint: Option<impl Into<String>>) -> Self {
        match hint {
            Some(hint) => Self::Detailed(message, Detail::Hint(hint.into())),
            None => Self::Usage(message),
        }
    }

    pub(crate) fn status(&self) -> u8 {
        if matches!(self, Self::Wrong) { 1 } else { 2 }
    }

    /// Ends a command whose findings have been shown.
    pub(super) fn from_status(status: u8) -> Result<(), Self> {
        match status {
            0 => Ok(()),
            1 => Err(Self::Wrong),
            _ => Err(Self::Reported),
        }
    }

    pub(crate) fn report(&self) {
        match self {
            Self::Usage(message) => show(message, None),
            Self::Job(Error::Invalid(board)) => report_invalid(board),
            Self::Job(error) => Self::hinted(error.to_string(), hint(error)).report(),
            Self::Detailed(message, detail) => show(message, Some(detail)),
            Self::Reported | Self::Wrong => {}
        }
    }
}

pub(super) fn report_invalid(board: &InvalidBoard) {
    let line = board.offset.is_none().then_some(board.line);
    show(&board.to_string(), Some(&Detail::Line(line, board.row.clone())));
}

fn hint(error: &Error) -> Option<String> {
    match error {
        Error::Unheld { unheld, .. } => Some(match unheld.field() {
            "answer" => {
                "--drop answer leaves it out; `convert --answers FILE` writes it beside the boards".into()
            }
            field => format!("--drop {} leaves it out", shell::visible_word(field)),
        }),
        Error::NoAnswers => Some("`bitfall solve` works the answers out".into()),
        _ => None,
    }
}

pub(super) fn note(message: &str) {
    // A note is no reason to fail.
    let _ = writeln!(io::stderr(), "{} {}", style("note:").for_stderr().cyan(), printable(message));
}

fn show(message: &str, detail: Option<&Detail>) {
    // There is nowhere left to report a failure to report.
    let mut stderr = BufWriter::new(io::stderr().lock());
    let _ = writeln!(stderr, "{} {}", style("error:").for_stderr().red().bold(), printable(message));
    let (label, text) = match detail {
        None => return,
        Some(Detail::Hint(hint)) => ("hint:".into(), hint),
        Some(Detail::Line(None, line)) => ("|".into(), line),
        Some(Detail::Line(Some(number), line)) => (format!("{number} |"), line),
    };
    let _ = writeln!(stderr, "  {} {}", style(label).for_stderr().cyan(), printable(text));
}
