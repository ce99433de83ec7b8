//! The changes that may make a board simpler.

use super::Friends;
use crate::Board;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Step {
    /// A 2x2 square of one letter replaces the board.
    Square(u8),
    /// These rows and columns go: each is a start and a length, which may be 0.
    Cut { rows: (usize, usize), cols: (usize, usize) },
    /// One letter becomes another.
    Rename { from: u8, to: u8 },
    /// The columns before `col` lose one row, and the rest another, which keeps a staircase's shape.
    Shear { col: usize, left: usize, right: usize },
    /// So many cells, in reading order, become one letter.
    Paint { first: usize, len: usize, letter: u8 },
}

/// Up to this side, steps that grow with the cube of it are affordable.
const SMALL: usize = 8;

/// Runs of half a side, a quarter, and so on down to one line. Short ones start on every line.
fn runs(side: usize) -> impl Iterator<Item = (usize, usize)> + Clone {
    let lens = (0..side.ilog2()).rev().map(|power| 1 << power);
    lens.flat_map(move |len| {
        (0..=side - len).step_by(if len <= 2 { 1 } else { len / 2 }).map(move |start| (start, len))
    })
}

pub(crate) fn steps(board: &Board<Friends>) -> Vec<Step> {
    let (height, width) = (board.height(), board.width());
    let present: Vec<u8> =
        (b'A'..=b'Z').filter(|letter| board.rows().any(|row| row.contains(letter))).collect();
    let mut steps: Vec<_> = present.iter().copied().map(Step::Square).collect();
    let mut cuts: Vec<_> =
        runs(height).map(|rows| (rows, (0, 0))).chain(runs(width).map(|cols| ((0, 0), cols))).collect();
    cuts.sort_by_key(|&((_, rows), (_, cols))| std::cmp::Reverse(rows * width + cols * height));
    // A row with a column, for a failure that needs the board to stay square.
    let ends = |side: usize| (0..side).filter(move |&line| side <= SMALL || line == 0 || line + 1 == side);
    cuts.extend(ends(height).flat_map(|row| ends(width).map(move |col| ((row, 1), (col, 1)))));
    steps.extend(cuts.into_iter().map(|(rows, cols)| Step::Cut { rows, cols }));

    let first_absent = (b'A'..=b'Z').find(|letter| !present.contains(letter));
    for &from in &present {
        let lower = first_absent.into_iter().chain(present.iter().copied()).filter(|&to| to != from);
        steps.extend(lower.map(|to| Step::Rename { from, to }));
    }
    if height.max(width) <= SMALL {
        let pairs = (0..height).flat_map(|left| (0..height).map(move |right| (left, right)));
        steps.extend(
            pairs.flat_map(|(left, right)| (1..width).map(move |col| Step::Shear { col, left, right })),
        );
    }
    let cells = height * width;
    steps.extend(runs(cells).filter(|&(_, len)| len > 2).map(|(first, len)| Step::Paint {
        first,
        len,
        letter: present[0],
    }));
    for &letter in present.iter().take(3) {
        steps.extend((0..cells).map(|first| Step::Paint { first, len: 1, letter }));
    }
    steps
}

impl Step {
    pub(crate) fn take(self, board: &Board<Friends>) -> Vec<Vec<u8>> {
        let mut rows: Vec<Vec<u8>> = board.rows().map(<[u8]>::to_vec).collect();
        match self {
            Self::Square(letter) => return vec![vec![letter; 2]; 2],
            Self::Cut { rows: (top, height), cols: (left, width) } => {
                rows.drain(top..top + height);
                for row in &mut rows {
                    row.drain(left..left + width);
                }
            }
            Self::Rename { from, to } => {
                rows.iter_mut().flatten().filter(|cell| **cell == from).for_each(|cell| *cell = to);
            }
            Self::Shear { col, left, right } => {
                let kept = |lost: usize| {
                    board.rows().enumerate().filter(move |&(row, _)| row != lost).map(|(_, row)| row)
                };
                return kept(left)
                    .zip(kept(right))
                    .map(|(left, right)| [&left[..col], &right[col..]].concat())
                    .collect();
            }
            Self::Paint { first, len, letter } => {
                rows.iter_mut().flatten().skip(first).take(len).for_each(|cell| *cell = letter);
            }
        }
        rows
    }
}
