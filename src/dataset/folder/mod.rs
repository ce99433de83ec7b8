//! Folders that other tools take as they are.

mod card;
mod cases;
mod huggingface;
mod kattis;
mod staging;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use staging::Staging;

use super::generator::Generator;
use super::{Recipe, question};
use crate::batch::feed::Feed;
use crate::batch::scan::Scan;
use crate::format::fields::{Field, Fields, Value};
use crate::solver::Solver;
use crate::strip::Boards;
use crate::{Format, Input, Job, Puzzle, Result, Summary, shell};

/// The tool that a [`Folder`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Layout {
    /// A dataset for `datasets.load_dataset`: three splits in shards, and a card
    #[cfg_attr(feature = "cli", value(name = "huggingface"))]
    HuggingFace,
    /// A problem package for `verifyproblem`, with a statement, a validator and a solution
    Kattis,
    /// A folder in which `oj test` finds its cases
    Oj,
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::HuggingFace => "huggingface",
            Self::Kattis => "kattis",
            Self::Oj => "oj",
        })
    }
}

/// Why a [`Folder`] cannot be written as asked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum LayoutError {
    /// The folder has files in it.
    #[error("{folder} already holds files, such as {file}; write to a new or an empty folder")]
    NotEmpty { folder: String, file: String },
    /// A judge would take this answer as the right one.
    #[error(
        "board {board} has the answer {found}, which no judge can use; drop the answers to have them worked out"
    )]
    NotANumber { board: u64, found: String },
    /// Kattis takes a problem's name from its folder.
    #[error("{folder} cannot hold a Kattis problem: the folder's name must be lower-case letters and digits")]
    ProblemName { folder: String },
    /// The layout's tool does not read the format.
    #[error("the {layout} layout cannot be written as {format}")]
    Format { layout: Layout, format: Format },
    /// Questions were asked of a judge's layout.
    #[error("the {0} layout has no place for prompts")]
    Prompts(Layout),
    /// No tool takes a folder without boards.
    #[error("there are no boards to lay out")]
    NoBoards,
    /// A judge's layout has two files for each board.
    #[error("the {layout} layout has two files for each board, and takes at most {limit} boards")]
    TooManyCases { layout: Layout, limit: u64 },
    /// The job was [told to stop](Folder::stop_when).
    #[error("stopped before the end")]
    Stopped,
}

/// A folder to write. It must be new or empty, and is filled whole or not at all.
///
/// ```
/// use bitfall::dataset::{Folder, Layout, Recipe};
/// use bitfall::{Blocks, Job};
///
/// # let scratch = tempfile::tempdir()?;
/// # let path = scratch.path().join("blocks");
/// Job::new().generate_folder(&Recipe::<Blocks>::new().count(20), Folder::new(&path, Layout::Oj))?;
/// assert!(path.join("test/000019.out").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Folder {
    path: PathBuf,
    layout: Layout,
    format: Option<Format>,
    has_prompts: bool,
    dropped: Vec<String>,
    stop: Arc<AtomicBool>,
}

impl Folder {
    /// The folder at `path`, whose parent must exist.
    pub fn new(path: impl Into<PathBuf>, layout: Layout) -> Self {
        Self {
            path: path.into(),
            layout,
            format: None,
            has_prompts: false,
            dropped: Vec::new(),
            stop: Arc::default(),
        }
    }

    /// The format of a Hugging Face dataset's shards: Parquet, the default, or JSON Lines.
    #[must_use]
    pub fn format(self, format: Format) -> Self {
        Self { format: Some(format), ..self }
    }

    /// Gives a Hugging Face dataset a `question` column with the rules and the board.
    #[must_use]
    pub fn prompts(self) -> Self {
        Self { has_prompts: true, ..self }
    }

    /// Leaves a field out of the records.
    #[must_use]
    pub fn drop_field(mut self, name: impl Into<String>) -> Self {
        self.dropped.push(name.into());
        self
    }

    /// Ends the job, and removes what it has written, soon after `flag` is set.
    #[must_use]
    pub fn stop_when(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }

    fn check_stop(&self) -> Result<(), LayoutError> {
        if self.stop.load(Ordering::Relaxed) { Err(LayoutError::Stopped) } else { Ok(()) }
    }

    /// `source` is the start of the command that makes the same folder.
    fn write(mut self, job: &Job<'_>, feed: impl Feed, source: &str) -> Result<Summary> {
        let (command, layout) = (self.command(source), self.layout);
        match (layout, self.format) {
            (_, None)
            | (Layout::HuggingFace, Some(Format::Parquet | Format::Jsonl))
            | (Layout::Kattis | Layout::Oj, Some(Format::Text)) => {}
            (_, Some(format)) => return Err(LayoutError::Format { layout, format }.into()),
        }
        if self.has_prompts {
            if layout != Layout::HuggingFace {
                return Err(LayoutError::Prompts(layout).into());
            }
            self.dropped.push(question::FIELD.into());
        }
        let staging = Staging::open(&self.path)?;
        let summary = match layout {
            Layout::HuggingFace => huggingface::write(job, feed, &self, &command, &staging)?,
            Layout::Kattis => kattis::write(job, feed, &self, &staging)?,
            Layout::Oj => cases::write(job, feed, &self, &cases::OJ, &staging)?.summary,
        };
        // What set the flag may also have ended a pipe early.
        self.check_stop()?;
        staging.commit().map(|()| summary)
    }

    fn command(&self, source: &str) -> String {
        let mut words = vec![format!("bitfall {source} --layout {}", self.layout)];
        words.extend(self.format.map(|format| format!("--format {format}")));
        words.extend(self.has_prompts.then(|| "--prompts".into()));
        words.extend(self.dropped.iter().map(|name| format!("--drop={}", shell::visible_word(name))));
        words.push(format!("-o {}", shell::path(self.path.file_name().unwrap_or("dataset".as_ref()))));
        words.join(" ")
    }
}

impl Job<'_> {
    /// Writes the boards of a recipe as a folder. [`Folder`] has an example.
    ///
    /// # Errors
    ///
    /// As [`Job::generate`], and if the [layout](LayoutError) cannot be written.
    pub fn generate_folder<P: Puzzle>(&self, recipe: &Recipe<P>, folder: Folder) -> Result<Summary> {
        let generator = Generator::new(self, recipe)?;
        if folder.layout != Layout::HuggingFace && generator.plan.is_exact() {
            cases::check_count(folder.layout, generator.plan.count)?;
        }
        let excluded = recipe.excluded.iter().map(|path| format!(" --exclude {}", shell::path(path)));
        folder.write(self, generator, &format!("gen {recipe}{}", excluded.collect::<String>()))
    }

    /// Writes the boards of each input as a folder. Their fields are copied as they are; an `answer`
    /// or `rounds` is worked out only for a board that has none.
    ///
    /// # Errors
    ///
    /// As [`Job::convert`], and if the [layout](LayoutError) cannot be written.
    pub fn convert_to_folder<'i>(
        &self,
        inputs: impl IntoIterator<Item: Into<Input<'i>>>,
        folder: Folder,
    ) -> Result<Summary> {
        let scan = Scan::new(self, inputs);
        let files = scan.inputs.iter().map(|input| input.file().map_or_else(|| "-".into(), shell::path));
        let source = format!("convert {}", files.collect::<Vec<_>>().join(" "));
        folder.write(self, scan, &source)
    }
}

/// Gives the boards that lack an answer or rounds the right ones.
fn complete<P: Puzzle>(solver: &mut Solver, boards: &Boards<'_>, fields: &mut Fields) {
    if [Field::Answer, Field::Rounds].iter().all(|&field| fields.integers(field, boards.len).is_some()) {
        return;
    }
    for (board, outcome) in solver.outcomes::<P>(boards).enumerate() {
        for (field, value) in [(Field::Answer, outcome.answer), (Field::Rounds, outcome.rounds)] {
            if matches!(fields.get(board, field), Value::Absent | Value::Json(b"null")) {
                fields.set(board, field, Value::Integer(value.into()));
            }
        }
    }
}
