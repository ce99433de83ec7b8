//! The text format: a size line, then the rows, top first.

mod fast;
mod frame;
mod plain;
mod write;

pub(super) use fast::read_fast;
pub(super) use frame::{cut, is_numbers, puzzle_of};
pub(super) use plain::read_plain;
pub(crate) use write::write;
