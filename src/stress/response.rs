//! What a solution does with one board.

use std::fmt;
use std::os::unix::process::ExitStatusExt;

use super::Verdict;
use super::sandbox::{Breach, Ending, Limits};
use crate::explain::escape::cut_short;

/// How much of a solution's output is shown.
const SHOWN_LINES: usize = 24;
const SHOWN_WIDTH: usize = 200;

/// What a solution gave for a board.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub enum Actual {
    /// A whole number.
    Number(i64),
    /// Anything else, as its language writes it. It may hold control characters.
    Other(String),
    /// Nothing, since it crashed or passed a limit.
    Nothing,
}

impl Actual {
    pub(super) fn parse(text: &[u8]) -> Self {
        let text = String::from_utf8_lossy(text);
        text.parse().map_or_else(|_| Self::Other(cut(&text)), Self::Number)
    }
}

impl fmt::Display for Actual {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Other(text) if !text.is_empty() => f.pad(text),
            Self::Other(_) | Self::Nothing => f.pad("no answer"),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Response {
    /// An answer, and what was printed on the way to it.
    Answer(Actual, String),
    Fault(Fault),
}

/// Why a solution gave no answer.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub(super) verdict: Verdict,
    /// One line.
    pub(super) message: String,
    pub(super) output: String,
}

impl Response {
    pub(super) fn verdict(&self, expected: u16) -> Verdict {
        match self {
            Self::Answer(Actual::Number(number), _) if *number == i64::from(expected) => Verdict::Passed,
            Self::Answer(..) => Verdict::WrongAnswer,
            Self::Fault(fault) => fault.verdict,
        }
    }

    pub(super) fn actual(&self) -> &Actual {
        match self {
            Self::Answer(actual, _) => actual,
            Self::Fault(_) => &Actual::Nothing,
        }
    }
}

impl Fault {
    pub(super) fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), output: String::new() }
    }

    /// A compiler's refusal, whose first error is the one that matters.
    pub(super) fn refused(log: &str) -> Self {
        let lines = || log.lines().filter(|line| !line.starts_with("In file included from adapter"));
        let is_error =
            |line: &&str| ["error: ", "Error: ", "undefined reference"].iter().any(|it| line.contains(it));
        let message = cut(lines().find(is_error).unwrap_or("it does not compile").trim());
        Self { verdict: Verdict::CompileError, message, output: first_lines(lines()) }
    }

    /// An error that a driver has caught and summed up.
    pub(super) fn thrown(summary: &str, log: &str) -> Self {
        Self { verdict: Verdict::RuntimeError, message: cut(summary), output: excerpt(log) }
    }

    pub(super) fn ended(ending: Ending, limits: Limits, log: &str) -> Self {
        let (verdict, message) = match ending {
            Ending::Breach(breach) => (verdict_of(breach), breach.describe(limits)),
            Ending::Exit(status) if status.signal() == Some(libc::SIGXFSZ) => {
                return Self::ended(Ending::Breach(Breach::Scratch), limits, log);
            }
            Ending::Exit(status) => {
                let finding = ["runtime error: ", "SUMMARY: "]
                    .iter()
                    .find_map(|mark| log.split_once(mark)?.1.lines().next());
                let plain = match status.code() {
                    Some(0) => "exited before it answered".into(),
                    Some(code) => format!("exited with status {code}"),
                    None => format!("crashed with {status}").replace("signal: ", "signal "),
                };
                (Verdict::RuntimeError, finding.map_or(plain, cut))
            }
        };
        Self { verdict, message, output: excerpt(log) }
    }
}

fn verdict_of(breach: Breach) -> Verdict {
    match breach {
        Breach::Processor | Breach::Idle => Verdict::TimeLimit,
        Breach::Memory => Verdict::MemoryLimit,
        Breach::Output | Breach::Scratch => Verdict::OutputLimit,
        Breach::Tasks => Verdict::RuntimeError,
    }
}

/// The end of a log, or the start of a sanitizer's long report.
pub(super) fn excerpt(log: &str) -> String {
    match log.find("ERROR: AddressSanitizer") {
        Some(start) => first_lines(log[start..].lines().take_while(|line| !line.is_empty()).take(8)),
        None => first_lines(log.lines().skip(log.lines().count().saturating_sub(SHOWN_LINES))),
    }
}

fn first_lines<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.take(SHOWN_LINES).map(cut).collect::<Vec<_>>().join("\n").trim_end().into()
}

fn cut(line: &str) -> String {
    cut_short(line, SHOWN_WIDTH)
}
