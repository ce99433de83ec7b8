//! The text format: a size line, then the rows, top first.

mod fast;
mod frame;
mod loose;
mod plain;
mod write;

pub(super) use fast::read_fast;
pub(super) use frame::{Frame, is_mostly_digits, is_size, last_board_start, puzzle_of, size_line};
pub(super) use loose::{read_bare, read_spaced};
pub(super) use plain::{read_plain, read_rows};
pub(crate) use write::write;
