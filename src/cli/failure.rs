//! Errors, as a person reads them.

use std::io::{self, BufWriter, Write};

use bitfall::shell::{self, printable};
use bitfall::{Error, InvalidBoard};
use console::style;

/// Why a command exits with status 2.
#[derive(Debug)]
pub(crate) enum Failure {
    Usage(String),
    Job(Error),
    /// The faults have been shown already.
    Reported,
}

impl Failure {
    pub(crate) fn report(&self) {
        match self {
            Self::Usage(message) => show(message, None),
            Self::Job(Error::Invalid(board)) => report_invalid(board),
            Self::Job(error) => show(&error.to_string(), hint(error).map(|hint| ("hint:".into(), hint))),
            Self::Reported => {}
        }
    }
}

pub(super) fn report_invalid(board: &InvalidBoard) {
    show(&board.to_string(), Some((format!("{} |", board.line), board.row.clone())));
}

fn hint(error: &Error) -> Option<String> {
    match error {
        Error::Unheld { unheld, .. } => Some(match unheld.field() {
            "answer" => {
                "--drop answer leaves it out; `convert --answers FILE` writes it beside the boards".into()
            }
            field => format!("--drop {} leaves it out", shell::word(field)),
        }),
        Error::NoAnswers => Some("`bitfall solve` works the answers out".into()),
        _ => None,
    }
}

fn show(message: &str, detail: Option<(String, String)>) {
    // There is nowhere left to report a failure to report.
    let mut stderr = BufWriter::new(io::stderr().lock());
    let _ = writeln!(stderr, "{} {}", style("error:").for_stderr().red().bold(), printable(message));
    if let Some((label, detail)) = detail {
        let _ = writeln!(stderr, "  {} {}", style(label).for_stderr().cyan(), printable(&detail));
    }
}
