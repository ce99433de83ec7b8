//! Seeded boards, and ways of spelling them that owe nothing to the crate's own writers.

#![allow(dead_code, reason = "each test binary uses its own part")]

use std::fmt::Write;

use bitfall::{Blocks, Board, Friends, Puzzle, PuzzleKind};
use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng as _, SeedableRng};

pub struct Rng(Pcg64Mcg);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.0.next_u64() % bound as u64) as usize
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    fn shuffled(&mut self, items: impl Iterator<Item = u8>) -> Vec<u8> {
        let mut items: Vec<u8> = items.collect();
        (1..items.len()).for_each(|last| items.swap(last, self.below(last + 1)));
        items
    }
}

pub trait Draw: Puzzle {
    /// A board of this size, in one of several styles.
    fn draw(rng: &mut Rng, rows: usize, cols: usize) -> Board<Self>;

    /// A board as a benchmark would have it: random capitals, or ids below 255.
    fn draw_evenly(rng: &mut Rng, rows: usize, cols: usize) -> Board<Self>;
}

impl Draw for Friends {
    fn draw_evenly(rng: &mut Rng, rows: usize, cols: usize) -> Board<Self> {
        let tiles = if rows.is_multiple_of(3) { 12 } else { 4 };
        let row = |_| (0..cols).map(|_| b'A' + rng.below(tiles) as u8).collect::<Vec<_>>();
        Board::from_rows((0..rows).map(row)).unwrap()
    }
    fn draw(rng: &mut Rng, rows: usize, cols: usize) -> Board<Self> {
        let mut letters = rng.shuffled(b'A'..=b'Z');
        match rng.below(16) {
            0 => letters.make_ascii_lowercase(),
            1 => letters[..1].make_ascii_lowercase(),
            _ => {}
        }
        let tiles = rng.pick(&[1, 2, 2, 3, 3, 4, 5, 8, 9, 16, 17, 26]);
        let mut columns = if rng.below(3) == 0 {
            cascade(rng, rows, cols, &letters[..tiles])
        } else {
            vec![Vec::new(); cols]
        };
        for column in &mut columns {
            column.resize_with(rows, || rng.pick(&letters[..tiles]));
        }
        let row = |height: usize| columns.iter().map(|column| column[height]).collect::<Vec<u8>>();
        Board::from_rows((0..rows).rev().map(row)).unwrap()
    }
}

/// Columns from the floor up, built backwards: each square is put in so that it splits the last.
fn cascade(rng: &mut Rng, rows: usize, cols: usize, letters: &[u8]) -> Vec<Vec<u8>> {
    let mut columns = vec![Vec::new(); cols];
    let (mut left, mut height) = (rng.below(cols), 0);
    for &letter in letters.iter().cycle().take(rows * cols) {
        let next = (left + rng.below(3)).saturating_sub(1);
        let Some(pair) =
            columns.get_mut(next..next + 2).filter(|pair| pair.iter().all(|column| column.len() + 2 <= rows))
        else {
            left = next.min(cols - 1);
            continue;
        };
        height = pair.iter().map(Vec::len).fold(height + 1, usize::min);
        for column in pair {
            column.splice(height..height, [letter; 2]);
        }
        left = next;
    }
    columns
}

/// The five shapes that can be removed, and then the other seven.
const SHAPES: [&str; 12] = [
    "#../###", ".#./###", "..#/###", "#./#./##", ".#/.#/##", //
    "###/#..", "###/.#.", "###/..#", "#./##/#.", "##/#./#.", ".#/##/.#", "##/.#/.#",
];

impl Draw for Blocks {
    fn draw_evenly(rng: &mut Rng, rows: usize, cols: usize) -> Board<Self> {
        let mut boards = std::iter::repeat_with(|| Self::draw(rng, rows, cols));
        boards.find(|board| board.rows().all(|row| !row.contains(&u8::MAX))).unwrap()
    }
    fn draw(rng: &mut Rng, rows: usize, cols: usize) -> Board<Self> {
        let mut cells = vec![vec![0; cols]; rows];
        let (shapes, is_stacked) = (&SHAPES[..rng.pick(&[5, 5, 6, 12])], rng.below(2) == 0);
        let mut ids = rng.shuffled(1..=u8::MAX);
        let (first_col, width) = if rng.below(4) == 0 { (rng.below(cols), 4) } else { (0, cols) };
        for _ in 0..rng.below(rows * cols / 2 + 2) {
            let picture = rng.pick(shapes).split('/').enumerate();
            let shape: Vec<_> = picture
                .flat_map(|(row, line)| line.match_indices('#').map(move |(col, _)| (row, col)))
                .collect();
            let left = first_col + rng.below(width);
            let fits = |&top: &usize| {
                shape
                    .iter()
                    .all(|(row, col)| cells.get(top + row).and_then(|line| line.get(left + col)) == Some(&0))
            };
            let top = if is_stacked {
                (0..rows).take_while(fits).last()
            } else {
                Some(rng.below(rows)).filter(fits)
            };
            if let Some((top, id)) = top.and_then(|top| Some((top, ids.pop()?))) {
                for (row, col) in &shape {
                    cells[top + row][left + col] = id;
                }
            }
        }
        Board::from_rows(cells).unwrap()
    }
}

/// `count` boards with sides up to `longest`, in runs of one size.
pub fn boards<P: Draw>(seed: u64, count: usize, longest: usize) -> Vec<Board<P>> {
    let rng = &mut Rng::new(seed);
    let mut size = (1, 1);
    let mut draw = |index| {
        if index == 0 || rng.below(if seed.is_multiple_of(2) { 2 } else { 40 }) == 0 {
            size = (1 + rng.below(longest), 1 + rng.below(longest));
        }
        P::draw(rng, size.0, size.1)
    };
    (0..count).map(&mut draw).collect()
}

pub fn answers<P: Puzzle>(boards: &[Board<P>]) -> Vec<u16> {
    boards.iter().map(|board| board.solve_by_reference().answer).collect()
}

/// Each row as text, with `separator` between piece ids.
pub fn rows<P: Puzzle>(board: &Board<P>, separator: &str) -> Vec<String> {
    let spell = |row: &[u8]| match P::KIND {
        PuzzleKind::Friends => String::from_utf8(row.to_vec()).unwrap(),
        PuzzleKind::Blocks => row.iter().map(u8::to_string).collect::<Vec<_>>().join(separator),
    };
    board.rows().map(spell).collect()
}

pub fn text<P: Puzzle>(boards: &[Board<P>]) -> String {
    let mut text = String::new();
    for board in boards {
        let (height, width) = (board.height(), board.width());
        let size = if P::KIND == PuzzleKind::Blocks && height == width {
            format!("{height}")
        } else {
            format!("{height} {width}")
        };
        writeln!(text, "{size}\n{}", rows(board, " ").join("\n")).unwrap();
    }
    text
}

/// The records that `solve --format jsonl` writes, with ids from 0.
pub fn jsonl<P: Puzzle>(boards: &[Board<P>]) -> String {
    let mut text = String::new();
    for (id, board) in boards.iter().enumerate() {
        let (m, n, outcome) = (board.height(), board.width(), board.solve_by_reference());
        let board = match P::KIND {
            PuzzleKind::Friends => {
                format!(r#""m":{m},"n":{n},"board":["{}"]"#, rows(board, "").join(r#"",""#))
            }
            PuzzleKind::Blocks => format!(r#""board":[[{}]]"#, rows(board, ",").join("],[")),
        };
        writeln!(text, r#"{{"id":{id},{board},"answer":{},"rounds":{}}}"#, outcome.answer, outcome.rounds)
            .unwrap();
    }
    text
}
