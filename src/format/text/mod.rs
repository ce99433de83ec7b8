//! The text format: a size line, then the rows, top first.

mod frame;
mod ids;
mod letters;
mod loose;
mod plain;
mod write;

pub(super) use frame::{Frame, is_mostly_digits, is_size, last_board_start, puzzle_of, size_line};
pub(super) use ids::Stream;
pub(super) use loose::{read_bare, read_spaced};
pub(super) use plain::{read_plain, read_rows};
pub(crate) use write::write;

use super::Reader;
use super::window::Window;
use crate::simd::dispatch;
use crate::{Puzzle, PuzzleKind};

/// Reads clean text until the batch is full, the window ends, or a board needs another reader.
#[inline(never)]
pub(super) fn read_fast<P: Puzzle>(reader: &mut Reader<'_>, window: &mut Window<'_>) {
    dispatch!(reader.backend, simd => match P::KIND {
        PuzzleKind::Friends => letters::read_boards(simd, reader, window),
        PuzzleKind::Blocks => ids::read_boards(simd, reader, window),
    });
}
