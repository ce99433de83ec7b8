//! The puzzles in words, and the `question` field for testing language models.

use crate::buffer::Buffer;
use crate::format::fields::Fields;
use crate::grid::Grid;
use crate::strip::Boards;
use crate::{Backend, Puzzle, PuzzleKind};

pub(super) const FIELD: &str = "question";

/// A puzzle's wording. No character in it needs escaping in JSON, Markdown or TeX.
pub(super) struct Wording {
    pub(super) title: &'static str,
    pub(super) rules: &'static str,
    pub(super) question: &'static str,
}

impl Wording {
    pub(super) fn of(puzzle: PuzzleKind) -> Self {
        match puzzle {
            PuzzleKind::Friends => Self {
                title: "Friends 4 Block",
                rules: "A board is filled with letter tiles. In each round, find every 2x2 square whose four tiles \
                    have the same letter; squares may overlap. All tiles that are in such a square vanish at the \
                    same moment, and then the other tiles fall straight down to close the gaps. No new tiles \
                    appear. Rounds repeat until there is no such square.",
                question: "How many tiles vanish in total?",
            },
            PuzzleKind::Blocks => Self {
                title: "Block Game",
                rules: "A board holds pieces of four cells, each an L, J or T tetromino in some rotation. The cells \
                    of a piece carry its number, and 0 is an empty cell. Pieces never move or fall. A piece fills \
                    four cells of a 2x3 or 3x2 box, and the other two cells are its holes. A piece can be removed, \
                    by dropping black cells into its holes from above, when both holes and all cells above them \
                    are empty. Its cells are then empty, which may free other pieces. Pieces are removed until no \
                    more can be.",
                question: "How many pieces are removed in total?",
            },
        }
    }
}

/// Gives each board its question, after any other fields that it has.
pub(super) fn add<P: Puzzle>(backend: Backend, boards: &Boards<'_>, fields: &mut Fields) {
    let (before, key, mut json) = (std::mem::take(fields), format!("\"{FIELD}\""), Buffer::default());
    boards.for_each_grid::<P>(backend, &mut |_| true, &mut |place, grid| {
        json.clear();
        write_json(P::KIND, grid, &mut json);
        fields.copy(place, &before, place);
        fields.push_other(place, key.as_bytes(), &json);
    });
}

fn write_json(puzzle: PuzzleKind, grid: Grid<'_>, json: &mut Buffer) {
    let Wording { rules, question, .. } = Wording::of(puzzle);
    for part in ["\"", rules, r"\n\nThis is the board, top row first:\n"] {
        json.push(part.as_bytes());
    }
    for row in grid.rows() {
        json.push(br"\n");
        for (col, &cell) in row.iter().enumerate() {
            json.push(if col > 0 { b" " } else { b"" });
            match puzzle {
                PuzzleKind::Friends => json.push(&[cell]),
                PuzzleKind::Blocks => json.push_decimal(cell.into()),
            }
        }
    }
    for part in [r"\n\n", question, " End your reply with that number.\""] {
        json.push(part.as_bytes());
    }
}
