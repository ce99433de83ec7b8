//! A recorded game, and the words that all of its views share.

use std::fmt;

use super::escape::cut_short;
use super::frame::{Cell, Frame};
use super::palette::Palette;
use super::{TextStyle, blocks, friends, html, svg, text};
use crate::grid::Size;
use crate::shell::printable;
use crate::{Board, Outcome, Puzzle, PuzzleKind};

/// The most characters that are shown of a detail's name or value.
const LONGEST_DETAIL: usize = 80;

/// A board played to its end, with a record of every round.
#[derive(Clone)]
pub struct Game {
    pub(super) puzzle: PuzzleKind,
    pub(super) size: Size,
    /// One for each round, and one for the end.
    pub(super) frames: Vec<Frame>,
    pub(super) palette: Palette,
    outcome: Outcome,
    details: Vec<String>,
}

impl Game {
    /// Plays a board with the reference solver.
    #[must_use]
    pub fn play<P: Puzzle>(board: &Board<P>) -> Self {
        let (grid, mut frames) = (board.grid(), Vec::new());
        let outcome = match P::KIND {
            PuzzleKind::Friends => friends::record(grid, &mut frames),
            PuzzleKind::Blocks => blocks::record(grid, &mut frames),
        };
        let palette = Palette::new(&frames[0]);
        Self { puzzle: P::KIND, size: grid.size, frames, palette, outcome, details: Vec::new() }
    }

    /// Adds a fact to the heading, such as an id or a claimed answer. Any text is safe: every view
    /// escapes it, and cuts it short if it is long.
    #[must_use]
    pub fn with_detail(mut self, name: &str, value: impl fmt::Display) -> Self {
        let [name, value] =
            [name, &value.to_string()].map(|text| printable(&cut_short(text, LONGEST_DETAIL)));
        self.details.push(format!("{name}: {value}"));
        self
    }

    /// How the game ends.
    #[must_use]
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    /// The rounds as lines of text, side by side as far as the width allows.
    #[must_use]
    pub fn text(&self, style: TextStyle) -> String {
        text::write(self, style)
    }

    /// The rounds as one `<svg>` element, to save as a file or to put in a page. It has no ids,
    /// style sheets or scripts, so any number can share a page.
    #[must_use]
    pub fn svg(&self) -> String {
        svg::Picture::new(self).to_string()
    }

    /// A page that steps through the rounds. It loads nothing else.
    #[must_use]
    pub fn html(&self) -> String {
        html::page(self)
    }

    pub(super) fn title(&self) -> String {
        let name = match self.puzzle {
            PuzzleKind::Friends => "Friends 4 Block",
            PuzzleKind::Blocks => "Block Game",
        };
        let Outcome { answer, rounds } = self.outcome;
        format!(
            "{name}, {}: answer {answer}, in {rounds} round{}",
            self.size,
            if rounds == 1 { "" } else { "s" }
        )
    }

    /// Each is one [printable] line.
    pub(super) fn details(&self) -> &[String] {
        &self.details
    }

    /// The frames, each with its heading.
    pub(super) fn rounds(&self) -> impl Iterator<Item = (String, &Frame)> {
        (1..).zip(&self.frames).scan(0, |total, (round, frame)| {
            *total += frame.removed;
            let heading = match frame.removed {
                0 => format!("End: answer {total}"),
                removed => format!("Round {round}: +{removed} = {total}"),
            };
            Some((heading, frame))
        })
    }

    /// The letter or id of a cell.
    pub(super) fn label(&self, cell: Cell) -> String {
        match self.puzzle {
            PuzzleKind::Friends => char::from(cell.value).into(),
            PuzzleKind::Blocks => cell.value.to_string(),
        }
    }

    /// The characters in the longest heading or note.
    pub(super) fn longest_caption(&self) -> usize {
        let notes = self.frames.iter().flat_map(|frame| &frame.notes).map(String::len);
        self.rounds().map(|(heading, _)| heading.len()).chain(notes).fold(0, usize::max)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Game").field(&self.title()).field(&self.details).finish()
    }
}
