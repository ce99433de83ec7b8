//! What a stress test found out about each solution, and the forms that it is written in.

mod counterexample;
mod gradebook;
mod json;
mod page;
mod part;

use std::fmt;
use std::path::Path;
use std::time::Duration;

pub use counterexample::Counterexample;
pub use part::Part;

use super::{Solution, StressError};
use crate::batch::byte_writer::ByteWriter;
use crate::{Output, Pitfall, PuzzleKind};

/// How a solution did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// It was right on every board that was tried, which does not prove it right on the rest.
    Passed,
    /// It gave another answer.
    WrongAnswer,
    /// It crashed, threw or exited.
    RuntimeError,
    /// It ran or slept for too long.
    TimeLimit,
    /// It took too much memory.
    MemoryLimit,
    /// It printed or wrote too much.
    OutputLimit,
    /// It does not compile, or has nothing to call.
    CompileError,
}

impl Verdict {
    /// The name for programs, such as `wrong_answer`. It displays as words.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::WrongAnswer => "wrong_answer",
            Self::RuntimeError => "runtime_error",
            Self::TimeLimit => "time_limit",
            Self::MemoryLimit => "memory_limit",
            Self::OutputLimit => "output_limit",
            Self::CompileError => "compile_error",
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name().replace('_', " "))
    }
}

/// One solution's test. It serialises as the line that `bitfall stress --json` prints.
///
/// `message` and `output` come from the solution, and may hold control characters.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The path or the command.
    pub solution: String,
    /// `None` if it has no function to tell by.
    pub puzzle: Option<PuzzleKind>,
    /// The verdict, or why there is none.
    pub verdict: Result<Verdict, StressError>,
    /// The boards that were tried, the first to fail included.
    pub cases: u64,
    /// The seed that they were drawn from.
    pub seed: u64,
    /// The smallest board found that it fails on.
    pub counterexample: Option<Counterexample>,
    /// The known mistake that it behaves just like.
    pub pitfall: Option<Pitfall>,
    /// Its error or the limit that it passed, in one line.
    pub message: Option<String>,
    /// What the compiler said, or the end of what it printed on the counterexample.
    pub output: String,
    /// Whether it did otherwise in a fresh process, so that every board was given fresh state.
    pub keeps_state: bool,
    /// How long the test took.
    pub elapsed: Duration,
}

impl Report {
    pub(super) fn new(solution: &Solution, puzzle: Option<PuzzleKind>, seed: u64) -> Self {
        Self {
            solution: solution.name(),
            puzzle,
            verdict: Ok(Verdict::Passed),
            cases: 0,
            seed,
            counterexample: None,
            pitfall: None,
            message: None,
            output: String::new(),
            keeps_state: false,
            elapsed: Duration::ZERO,
        }
    }

    /// The message, or why there is no verdict.
    #[must_use]
    pub fn remark(&self) -> Option<String> {
        self.verdict.as_ref().err().map(ToString::to_string).or_else(|| self.message.clone())
    }
}

/// A file with every solution's [`Report`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReportFormat {
    /// A page with the verdicts, the timings and the counterexamples drawn. It loads nothing else.
    Html,
    /// A row for each solution, for a gradebook.
    Csv,
}

impl ReportFormat {
    /// The format that a path's extension stands for.
    ///
    /// ```
    /// use bitfall::stress::ReportFormat;
    ///
    /// assert_eq!(ReportFormat::from_path("grades.CSV"), Some(ReportFormat::Csv));
    /// ```
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "html" | "htm" => Some(Self::Html),
            "csv" => Some(Self::Csv),
            _ => None,
        }
    }

    /// Writes the reports, whole or not at all.
    ///
    /// # Errors
    ///
    /// If the output cannot be written.
    pub fn save<'a>(self, reports: &[Report], output: impl Into<Output<'a>>) -> crate::Result<()> {
        self.commit(reports, ByteWriter::open(output.into(), &[])?)
    }

    pub(super) fn commit(self, reports: &[Report], mut writer: ByteWriter<'_>) -> crate::Result<()> {
        match self {
            Self::Html => writer.pending.push(page::write(reports).as_bytes()),
            Self::Csv => gradebook::write(reports, &mut writer.pending),
        }
        writer.commit()
    }
}
