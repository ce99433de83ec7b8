//! The sizes in force, which every board keeps to: drawn, shrunk or read from a file.

use std::ops::RangeInclusive;

use super::deck::labels;
use crate::PuzzleKind;
use crate::dataset::Span;
use crate::grid::Size;

/// The sizes that were asked for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sizes {
    pub(super) rows: Option<Span>,
    pub(super) cols: Option<Span>,
    pub(super) tiles: Option<Span>,
    pub(super) side: Option<Span>,
    pub(super) pieces: Option<Span>,
}

impl Sizes {
    pub(super) fn are_given_for(self, puzzle: PuzzleKind) -> bool {
        match puzzle {
            PuzzleKind::Friends => self.rows.or(self.cols).or(self.tiles).is_some(),
            PuzzleKind::Blocks => self.side.or(self.pieces).is_some(),
        }
    }

    pub(super) fn bounds(self, puzzle: PuzzleKind) -> Bounds {
        match puzzle {
            PuzzleKind::Friends => {
                let [rows, cols] = [self.rows, self.cols].map(|side| side.unwrap_or(Span::new(2, 30)));
                Bounds { puzzle, rows, cols, variety: self.tiles, labels: b'A'..=b'Z' }
            }
            PuzzleKind::Blocks => {
                let side = self.side.unwrap_or(Span::new(4, 50));
                let last_id = self.pieces.map_or(0, Span::high).clamp(200, u8::MAX.into()) as u8;
                Bounds { puzzle, rows: side, cols: side, variety: self.pieces, labels: 1..=last_id }
            }
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Bounds {
    pub(super) puzzle: PuzzleKind,
    pub(super) rows: Span,
    pub(super) cols: Span,
    /// The tiles or the pieces.
    pub(super) variety: Option<Span>,
    /// The letters or ids that may be used.
    pub(super) labels: RangeInclusive<u8>,
}

impl Bounds {
    /// The part in which no side is longer than `limit`, as far as there is one.
    pub(super) fn up_to(&self, limit: usize) -> Self {
        Self { rows: self.rows.up_to(limit), cols: self.cols.up_to(limit), ..self.clone() }
    }

    pub(super) fn largest(&self) -> Self {
        Self { rows: self.rows.high().into(), cols: self.cols.high().into(), ..self.clone() }
    }

    /// Each size by itself, the fewest cells first.
    pub(super) fn each_size(&self) -> Vec<Self> {
        let sizes = self.rows.iter().flat_map(|rows| self.cols.iter().map(move |cols| (rows, cols)));
        let mut sizes: Vec<_> =
            sizes.filter(|(rows, cols)| self.puzzle == PuzzleKind::Friends || rows == cols).collect();
        sizes.sort_by_key(|(rows, cols)| rows * cols);
        sizes
            .into_iter()
            .map(|(rows, cols)| Self { rows: rows.into(), cols: cols.into(), ..self.clone() })
            .collect()
    }

    /// Says how a valid board goes outside these bounds, if it does.
    pub(super) fn check(&self, size: Size, cells: &[u8]) -> Result<(), String> {
        let (is_friends, count) = (self.puzzle == PuzzleKind::Friends, labels(cells).count());
        let outside = |what: &str, found: usize, allowed: Span| {
            (!allowed.contains(found))
                .then(|| format!("its number of {what} is {found}, and must be {allowed}"))
        };
        let fault = (!is_friends && size.rows() != size.cols())
            .then(|| format!("it is {size}, and must be square"))
            .or_else(|| outside("rows", size.rows(), self.rows))
            .or_else(|| outside("columns", size.cols(), self.cols))
            .or_else(|| match self.variety? {
                // Not every letter of an alphabet need appear.
                tiles if is_friends => outside("letters", count, Span::new(1, tiles.high())),
                pieces => outside("pieces", count, pieces),
            })
            .or_else(|| {
                let label = labels(cells).find(|label| !self.labels.contains(label))?;
                Some(if is_friends {
                    format!("it has the letter {}, and tiles must be A to Z", char::from(label))
                } else {
                    format!("it has the id {label}, and ids must be 1 to {}", self.labels.end())
                })
            });
        fault.map_or(Ok(()), Err)
    }
}
