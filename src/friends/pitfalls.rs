//! A typical solution, with a switch for each way in which it goes wrong.

use super::Friends;
use super::sketch::{Column, Sketch};
use crate::grid::Grid;
use crate::pitfall::{Mistakes, catalogue};
use crate::simd::first_bits;
use crate::{MAX_SIDE, Pitfall};

catalogue! {
    TileAsEmptyMarker, "tile-as-empty-marker",
        "Every letter is a tile, X included, so mark empty cells with something that is not a letter.";
    TopRowNotCleared, "top-row-not-cleared",
        "Check that a matched cell in the top row is emptied too, although nothing falls into it.";
    VacatedCellsKeepTile, "vacated-cells-keep-tile",
        "When a tile falls, empty the cell that it leaves.";
    TopRowDoesNotFall, "top-row-does-not-fall",
        "Check that the loop which drops tiles reaches row 0.";
    OnlyLowestGapCloses, "only-lowest-gap-closes",
        "A column can lose tiles in several places in one round, and every gap must close.";
    SizesSwapped, "m-and-n-swapped",
        "m is the number of rows and n the number of columns; try a board that is not square.";
    SharedCellsCountedTwice, "shared-cells-counted-twice",
        "Squares overlap, so count the cells removed and not four for each square.";
    ClearedWhileScanning, "cleared-while-scanning",
        "Find all of a round's squares before emptying any, or those that overlap are missed.";
    OneSquareAtATime, "one-square-at-a-time",
        "Tiles fall only after every square of the round has gone.";
    SingleRound, "single-round",
        "Falling tiles make new squares, so repeat until a round removes nothing.";
    RoundsCapped, "rounds-capped",
        "A game can take far more rounds than the board has rows; loop until nothing changes.";
    EmptyCellsMatch, "empty-cells-match",
        "Four empty cells are equal too, so skip them or the loop never ends.";
    BottomRowMissed, "bottom-row-missed",
        "Check that the search for squares reaches the last row.";
    LastColumnMissed, "last-column-missed",
        "Check that the search for squares reaches the last column.";
    TilesFallOneStep, "tiles-fall-one-step",
        "One pass of swaps moves a tile down by one cell, but it must fall all the way.";
    WholeGroupCleared, "whole-group-cleared",
        "Only cells inside a square vanish, not the matching tiles that touch them.";
    OnlyEightLetters, "only-eight-letters",
        "The statement pictures eight friends (R, M, A, F, N, T, J, C), but tiles run from A to Z.";
    LetterZOutOfRange, "letter-z-out-of-range",
        "A table indexed by letter needs 26 entries, or 27 if 0 stands for an empty cell.";
}

impl Mistakes for Friends {
    const PITFALLS: &'static [Pitfall] = PITFALLS;
    type Sketch = Sketch;

    fn sketch(grid: Grid<'_>) -> Sketch {
        Sketch::from_grid(grid)
    }

    fn play(sketch: &Sketch, pitfall: Option<usize>) -> Option<u16> {
        let mistake = pitfall.map(|index| Mistake::ALL[index]);
        Game { rows: sketch.size.rows(), columns: sketch.clone().columns_mut(), mistake }.play()
    }
}

/// A set of cells, or of squares by their lower left cell: a word for each column.
type Marks = [u64; MAX_SIDE];

struct Game<'a> {
    rows: usize,
    columns: &'a mut [Column],
    mistake: Option<Mistake>,
}

impl Game<'_> {
    fn play(mut self) -> Option<u16> {
        self.read()?;
        let (cols, mut removed) = (self.columns.len(), 0_u16);
        let (mut squares, mut matched) = ([0; MAX_SIDE], [0; MAX_SIDE]);
        // No game that ends is anywhere near this long.
        for round in 0..=self.rows * cols / 2 {
            let stops_early = match self.mistake {
                Some(Mistake::SingleRound) => round == 1,
                Some(Mistake::RoundsCapped) => round == self.rows,
                _ => false,
            };
            self.find_squares(&mut squares)?;
            if stops_early || squares[..cols].iter().all(|&found| found == 0) {
                return Some(removed);
            }
            self.mark(&squares, &mut matched);
            let count =
                |marks: &Marks| marks[..cols].iter().map(|marks| marks.count_ones() as u16).sum::<u16>();
            removed = removed.checked_add(match self.mistake {
                Some(Mistake::SharedCellsCountedTwice) => 4 * count(&squares),
                _ => count(&matched),
            })?;
            for (col, &matched) in matched[..cols].iter().enumerate() {
                if matched != 0 || self.mistake.is_some() {
                    self.columns[col] = self.clear_and_drop(self.columns[col], matched);
                }
            }
        }
        None
    }

    fn read(&mut self) -> Option<()> {
        let has = |letter| self.columns.iter().any(|column| column.equals(Column::of(letter)) != 0);
        match self.mistake {
            Some(Mistake::SizesSwapped) if self.rows != self.columns.len() => return None,
            Some(Mistake::LetterZOutOfRange) if has(b'Z') => return None,
            Some(Mistake::TileAsEmptyMarker) => {
                for column in &mut *self.columns {
                    *column = column.only(!column.equals(Column::of(b'X')));
                }
            }
            _ => {}
        }
        Some(())
    }

    fn find_squares(&self, squares: &mut Marks) -> Option<()> {
        for (found, &[left, right]) in squares.iter_mut().zip(self.columns.array_windows()) {
            *found = left.squares(right);
            match self.mistake {
                Some(Mistake::BottomRowMissed) => *found &= !1,
                Some(Mistake::OnlyEightLetters) if *found != 0 => {
                    *found &=
                        b"RMAFNTJC".iter().fold(0, |all, &letter| all | left.equals(Column::of(letter)));
                }
                Some(Mistake::EmptyCellsMatch) => {
                    let empty = !(left.filled() | right.filled()) & first_bits(self.rows);
                    (empty & empty >> 1 == 0).then_some(())?;
                }
                _ => {}
            }
        }
        let squares = &mut squares[..self.columns.len() - 1];
        match self.mistake {
            Some(Mistake::LastColumnMissed) => squares.iter_mut().rev().take(1).for_each(|found| *found = 0),
            Some(Mistake::ClearedWhileScanning) => keep_apart(squares, usize::MAX),
            Some(Mistake::OneSquareAtATime) => keep_apart(squares, 1),
            _ => {}
        }
        Some(())
    }

    fn mark(&self, squares: &Marks, matched: &mut Marks) {
        let mut on_the_left = 0;
        for (matched, &found) in matched.iter_mut().zip(&squares[..self.columns.len()]) {
            let lower = found | std::mem::replace(&mut on_the_left, found);
            *matched = lower | lower << 1;
        }
        if self.mistake == Some(Mistake::WholeGroupCleared) {
            while self.spread(matched) {}
        }
    }

    /// Marks the tiles that match a marked neighbour. Returns whether there were any.
    fn spread(&self, matched: &mut Marks) -> bool {
        let mut has_grown = false;
        for (col, &column) in self.columns.iter().enumerate() {
            let beside =
                |other: usize| self.columns.get(other).map_or(0, |&it| matched[other] & column.equals(it));
            let (before, pairs) = (matched[col], column.pairs());
            let after = before | beside(col.wrapping_sub(1)) | beside(col + 1);
            matched[col] = after | (after & pairs) << 1 | after >> 1 & pairs;
            has_grown |= matched[col] != before;
        }
        has_grown
    }

    fn clear_and_drop(&self, column: Column, matched: u64) -> Column {
        let (cleared, top) = (column.only(!matched), 1 << (self.rows - 1));
        match self.mistake {
            Some(Mistake::TopRowNotCleared) => column.only(!matched | top).settle(),
            Some(Mistake::TopRowDoesNotFall) => cleared.only(!top).settle().with(top, cleared),
            Some(Mistake::VacatedCellsKeepTile) => {
                let fallen = cleared.settle();
                cleared.with(fallen.filled(), fallen)
            }
            Some(Mistake::OnlyLowestGapCloses) if matched != 0 => {
                let height = matched.trailing_zeros();
                column.cut(height, (matched >> height).trailing_ones())
            }
            Some(Mistake::TilesFallOneStep) if cleared.filled() != u64::MAX => {
                cleared.cut(cleared.filled().trailing_ones(), 1)
            }
            _ => cleared.settle(),
        }
    }
}

/// Keeps the first `limit` squares in reading order that overlap no earlier one.
fn keep_apart(squares: &mut [u64], mut limit: usize) {
    let mut heights = squares.iter().fold(0, |all, found| all | found);
    while let Some(height) = heights.checked_ilog2() {
        let bit = 1 << height;
        heights ^= bit;
        if limit == 0 {
            return squares.iter_mut().for_each(|found| *found &= !(bit | (bit - 1)));
        }
        for col in 0..squares.len() {
            if squares[col] & bit != 0 && limit > 0 {
                limit -= 1;
                let near = col.saturating_sub(1)..squares.len().min(col + 2);
                squares[near].iter_mut().for_each(|found| *found &= !(bit | bit >> 1));
                squares[col] |= bit;
            } else {
                squares[col] &= !bit;
            }
        }
    }
}
