//! The job that explains one board of an input.

use std::path::Path;

use super::TextStyle;
use super::find::find;
use crate::batch::byte_writer::ByteWriter;
use crate::{Cause, Error, Input, Job, Outcome, Output};

/// A way of showing a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// See [`Game::text`](super::Game::text).
    Text(TextStyle),
    /// See [`Game::svg`](super::Game::svg).
    Svg,
    /// See [`Game::html`](super::Game::html).
    Html,
}

impl View {
    /// The view that a file's extension stands for: `.txt`, `.svg` and `.html` (or `.htm`).
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        match path.as_ref().extension()?.to_ascii_lowercase().to_str()? {
            "txt" => Some(Self::Text(TextStyle::new())),
            "svg" => Some(Self::Svg),
            "html" | "htm" => Some(Self::Html),
            _ => None,
        }
    }
}

/// Which board [`Job::explain`] shows, how, and where.
#[derive(Debug)]
pub struct Explain<'a> {
    output: Output<'a>,
    view: View,
    index: u64,
}

impl<'a> Explain<'a> {
    /// Shows the first board.
    pub fn to(output: impl Into<Output<'a>>, view: View) -> Self {
        Self { output: output.into(), view, index: 0 }
    }

    /// Shows the board that has this many before it, valid or not.
    #[must_use]
    pub fn index(self, index: u64) -> Self {
        Self { index, ..self }
    }
}

/// What [`Job::explain`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Explained {
    /// How the game ends.
    pub outcome: Outcome,
    /// Whether the input has boards after this one.
    pub has_more: bool,
}

/// Why a board could not be explained.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each variant's message shows what its fields mean")]
pub enum ExplainError {
    /// The board is invalid, or the input or the output has failed.
    #[error(transparent)]
    Job(#[from] Error),
    /// The input ends before the board.
    #[error("there is no board at index {index}: {}", extent(*.boards))]
    NoSuchBoard { index: u64, boards: u64 },
    /// A packed file has the right checksums, but its bit planes are no board.
    #[error("the packed board at index {index} is invalid: {cause}")]
    Forged { index: u64, cause: Cause },
}

fn extent(boards: u64) -> String {
    match boards {
        0 => "the input has no boards".into(),
        1 => "the input has 1 board, at index 0".into(),
        _ => format!("the input has {boards} boards, at indices 0 to {}", boards - 1),
    }
}

impl Job<'_> {
    /// Shows one board of an input round by round, with its record's `id` and `answer`. Reading
    /// stops soon after that board.
    ///
    /// # Errors
    ///
    /// If that board is invalid or missing, and on any other [`Error`] before it. Other invalid
    /// boards are passed over. A file is left as it was.
    ///
    /// ```
    /// use bitfall::explain::{Explain, View};
    /// use bitfall::{Job, Output};
    ///
    /// let mut picture = Vec::new();
    /// let explain = Explain::to(Output::writer("memory", &mut picture), View::Svg).index(1);
    /// assert_eq!(Job::new().explain("data/friends.txt", explain)?.outcome.answer, 15);
    /// assert!(picture.starts_with(b"<svg"));
    /// # Ok::<(), bitfall::explain::ExplainError>(())
    /// ```
    pub fn explain<'i>(
        &self,
        input: impl Into<Input<'i>>,
        Explain { output, view, index }: Explain<'_>,
    ) -> Result<Explained, ExplainError> {
        let input = input.into();
        let mut writer = ByteWriter::open(output, &[&input])?;
        let (game, has_more) = find(self, input, index)?;
        let shown = match view {
            View::Text(style) => game.text(style),
            View::Svg => game.svg(),
            View::Html => game.html(),
        };
        writer.pending.push(shown.as_bytes());
        writer.commit()?;
        Ok(Explained { outcome: game.outcome(), has_more })
    }
}
