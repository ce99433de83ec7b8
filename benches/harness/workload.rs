//! Random boards from a plain generator, which shares no code with bitfall.

use std::fmt;
use std::str::FromStr;

use bitfall::{Board, Puzzle, PuzzleKind};

use super::Result;

/// Cells as (row, column); the five removable shapes come first.
const SHAPES: [[(usize, usize); 4]; 12] = [
    [(0, 0), (1, 0), (1, 1), (1, 2)],
    [(0, 1), (1, 0), (1, 1), (1, 2)],
    [(0, 2), (1, 0), (1, 1), (1, 2)],
    [(0, 0), (1, 0), (2, 0), (2, 1)],
    [(0, 1), (1, 1), (2, 0), (2, 1)],
    [(0, 0), (0, 1), (0, 2), (1, 0)],
    [(0, 0), (0, 1), (0, 2), (1, 1)],
    [(0, 0), (0, 1), (0, 2), (1, 2)],
    [(0, 0), (0, 1), (1, 0), (2, 0)],
    [(0, 0), (0, 1), (1, 1), (2, 1)],
    [(0, 0), (1, 0), (1, 1), (2, 0)],
    [(0, 1), (1, 0), (1, 1), (2, 1)],
];

struct SplitMix(u64);

impl SplitMix {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut z = self.0;
        z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        (((z ^ (z >> 31)) >> 32) as usize * bound) >> 32
    }

    fn within(&mut self, (low, high): (usize, usize)) -> usize {
        low + self.below(high - low + 1)
    }

    /// Moves a random choice of `count` items to the front.
    fn choose<T>(&mut self, items: &mut [T], count: usize) {
        for i in 0..count {
            items.swap(i, i + self.below(items.len() - i));
        }
    }
}

/// `friends ROWS COLS TILES` or `blocks SIDE PIECES SHAPES`.
///
/// Each size is a number or a range such as `2..30`, drawn anew for each board. `SHAPES` runs from
/// the 5 removable ones to all 12.
#[derive(Clone, Copy, PartialEq)]
pub struct Workload {
    pub puzzle: PuzzleKind,
    sizes: [(usize, usize); 3],
    seed: u64,
}

impl Workload {
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// About how many boards make this much text.
    pub fn count_in(&self, bytes: usize) -> usize {
        (bytes * 1000 / self.text(1000).len()).max(1)
    }

    pub fn text(&self, count: usize) -> Vec<u8> {
        let mut text = Vec::new();
        self.draw(count, |cols, cells| spell(self.puzzle, cols, cells, &mut text));
        text
    }

    /// The boards of [`Self::text`].
    pub fn boards<P: Puzzle>(&self, count: usize) -> Result<Vec<Board<P>>> {
        let mut boards = Vec::with_capacity(count);
        self.draw(count, |cols, cells| boards.push(Board::from_rows(cells.chunks(cols))));
        boards.into_iter().map(|board| Ok(board?)).collect()
    }

    /// The arguments with which `bitfall gen` draws boards of these sizes.
    pub fn gen_args(&self) -> String {
        let [first, second, third] = self.spans("..");
        match self.puzzle {
            PuzzleKind::Friends => format!("friends --rows {first} --cols {second} --tiles {third}"),
            PuzzleKind::Blocks => format!("blocks --side {first} --pieces {second}"),
        }
    }

    /// A name for those who have not read the method.
    pub fn title(&self) -> String {
        let [first, second, third] = self.spans("–");
        let size = |rows: &str, cols: &str| {
            if rows == cols && rows.contains('–') {
                format!("{rows} a side")
            } else {
                format!("{rows}×{cols}")
            }
        };
        match self.puzzle {
            PuzzleKind::Friends => format!("Friends {}, {third} letters", size(&first, &second)),
            PuzzleKind::Blocks => format!("Block Game {}, {third} shapes", size(&first, &first)),
        }
    }

    fn spans(&self, to: &str) -> [String; 3] {
        self.sizes.map(|(low, high)| if low == high { low.to_string() } else { format!("{low}{to}{high}") })
    }

    /// Shows `each` the width and the cells of every board.
    fn draw(&self, count: usize, mut each: impl FnMut(usize, &[u8])) {
        let draw = if self.puzzle == PuzzleKind::Friends { friends } else { blocks };
        let (mut rng, mut cells) = (SplitMix(self.seed), Vec::new());
        for _ in 0..count {
            cells.clear();
            let sizes = self.sizes.map(|range| rng.within(range));
            each(draw(&mut rng, sizes, &mut cells), &cells);
        }
    }
}

impl FromStr for Workload {
    type Err = String;

    fn from_str(text: &str) -> std::result::Result<Self, String> {
        let (puzzle, limits, sizes) = match text.split_whitespace().collect::<Vec<_>>()[..] {
            ["friends", rows, cols, tiles] => (PuzzleKind::Friends, [64, 64, 26], [rows, cols, tiles]),
            ["blocks", side, pieces, shapes] => (PuzzleKind::Blocks, [64, 200, 12], [side, pieces, shapes]),
            _ => return Err("expected 'friends ROWS COLS TILES' or 'blocks SIDE PIECES SHAPES'".into()),
        };
        let range = |index: usize| {
            let (size, limit) = (sizes[index], limits[index]);
            let (low, high) = size.split_once("..").unwrap_or((size, size));
            match (low.parse(), high.parse()) {
                (Ok(low), Ok(high)) if 1 <= low && low <= high && high <= limit => Ok((low, high)),
                _ => Err(format!("{size} is no number or range within 1..{limit}")),
            }
        };
        Ok(Self { puzzle, sizes: [range(0)?, range(1)?, range(2)?], seed: 1 })
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.puzzle, self.spans("..").join(" "))
    }
}

fn friends(rng: &mut SplitMix, [rows, cols, tiles]: [usize; 3], cells: &mut Vec<u8>) -> usize {
    let mut letters = *b"ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    rng.choose(&mut letters, tiles);
    cells.extend((0..rows * cols).map(|_| letters[rng.below(tiles)]));
    cols
}

fn blocks(rng: &mut SplitMix, [side, pieces, shapes]: [usize; 3], cells: &mut Vec<u8>) -> usize {
    let mut ids: [u8; 200] = std::array::from_fn(|i| i as u8 + 1);
    rng.choose(&mut ids, pieces);
    cells.resize(side * side, 0);
    for &id in &ids[..pieces] {
        for _attempt in 0..8 {
            let (top, left) = (rng.below(side - 1), rng.below(side - 1));
            let piece = SHAPES[rng.below(shapes)].map(|(r, c)| (top + r, left + c));
            if piece.iter().all(|&(r, c)| r < side && c < side && cells[r * side + c] == 0) {
                for (r, c) in piece {
                    cells[r * side + c] = id;
                }
                break;
            }
        }
    }
    side
}

/// Appends a board in the text format.
fn spell(puzzle: PuzzleKind, cols: usize, cells: &[u8], text: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    if puzzle == PuzzleKind::Friends {
        text.extend(digits.format(cells.len() / cols).bytes().chain(*b" "));
    }
    text.extend(digits.format(cols).bytes().chain(*b"\n"));
    for row in cells.chunks(cols) {
        if puzzle == PuzzleKind::Friends {
            text.extend(row);
        } else {
            for &id in row {
                text.extend(digits.format(id).bytes().chain(*b" "));
            }
            text.pop();
        }
        text.push(b'\n');
    }
}
