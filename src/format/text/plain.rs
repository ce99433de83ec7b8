//! The plain reader of text, which defines the format.

use super::frame::{Frame, size_line};
use crate::format::cells::Cells;
use crate::format::lines::{Lines, excerpt};
use crate::format::pasted::notes;
use crate::format::reader::give_up;
use crate::format::{Chunk, Fault, Reader};
use crate::grid::Size;
use crate::{Cause, Puzzle, PuzzleKind};

/// Reads the record at `lines` into the reader's batch, and steps past it.
pub(in crate::format) fn read_plain<P: Puzzle>(
    reader: &mut Reader<'_>,
    chunk: &Chunk<'_>,
    lines: &mut Lines<'_>,
) -> Result<(), Fault> {
    let frame = match Frame::next(P::KIND, lines) {
        Ok(frame) if notes::is_mere_comment(frame.first.text) => return Ok(()),
        Ok(frame) => frame,
        Err(stop) => return give_up(stop, lines),
    };
    let fault = |cause: Cause| {
        Fault::at(cause.row().and_then(|row| frame.rows().nth(row - 1)).unwrap_or(frame.first), cause)
    };
    let Some(size) = frame.size.clone() else {
        return Err(Fault::Stray { line: frame.first.number, row: excerpt(frame.first.text) });
    };
    let size = size.map_err(fault)?;
    read_rows(P::KIND, size, frame.rows().map(|row| row.text), &mut reader.cells).map_err(fault)?;
    if !chunk.is_stream
        && let Ok(next) = { *lines }.next()
        && size_line(P::KIND, next.text).is_none()
        && !notes::is_mere_comment(next.text)
    {
        return Err(Fault::at(next, Cause::SurplusRow));
    }
    reader.accept_cells::<P>(size).map_err(fault)
}

/// Reads the rows that follow a size line.
pub(in crate::format) fn read_rows<'a>(
    puzzle: PuzzleKind,
    size: Size,
    rows: impl Iterator<Item = &'a [u8]>,
    cells: &mut Cells,
) -> Result<(), Cause> {
    cells.clear();
    let mut found = 0;
    for row in rows {
        cells.push_words(puzzle, row)?;
        cells.end_row(size.cols())?;
        found += 1;
    }
    if found < size.rows() { Err(Cause::MissingRows { expected: size.rows(), found }) } else { Ok(()) }
}
