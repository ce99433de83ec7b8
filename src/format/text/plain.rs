//! The plain reader of text, which defines the format.

use std::str::FromStr;

use super::frame::{Frame, size_line, words};
use crate::format::cells::Cells;
use crate::format::lines::{Lines, excerpt};
use crate::format::reader::give_up;
use crate::format::{Chunk, Fault, Reader};
use crate::grid::Size;
use crate::{Board, Cause, Puzzle, PuzzleKind};

/// Reads the record at `lines` into the reader's batch, and steps past it.
pub(in crate::format) fn read_plain<P: Puzzle>(
    reader: &mut Reader<'_>,
    chunk: &Chunk<'_>,
    lines: &mut Lines<'_>,
) -> Result<(), Fault> {
    let frame = match Frame::next(P::KIND, lines) {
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
    {
        return Err(Fault::at(next, Cause::SurplusRow));
    }
    reader.accept_cells::<P>(size).map_err(fault)
}

fn read_rows<'a>(
    puzzle: PuzzleKind,
    size: Size,
    rows: impl Iterator<Item = &'a [u8]>,
    cells: &mut Cells,
) -> Result<(), Cause> {
    cells.clear();
    let mut found = 0;
    for row in rows {
        read_row(puzzle, row, cells)?;
        cells.end_row(size.cols())?;
        found += 1;
    }
    if found < size.rows() { Err(Cause::MissingRows { expected: size.rows(), found }) } else { Ok(()) }
}

fn read_row(puzzle: PuzzleKind, row: &[u8], cells: &mut Cells) -> Result<(), Cause> {
    words(row).try_for_each(|word| match puzzle {
        PuzzleKind::Friends => cells.push_letters(word),
        PuzzleKind::Blocks => cells.push(puzzle, word),
    })
}

/// Parses one board in the text format. The size line may be left out, and `/` may stand for a
/// line break. (A Block Game board of one or two columns needs its size line.)
///
/// ```
/// use bitfall::{Blocks, Board, Friends};
///
/// let board: Board<Friends> = "2 3\nAAB\nAAC\n".parse()?;
/// assert_eq!(board, "AAB/AAC".parse()?);
/// assert_eq!("7 0 0 / 7 7 7".parse::<Board<Blocks>>()?.solve().answer, 1);
/// # Ok::<(), bitfall::Cause>(())
/// ```
impl<P: Puzzle> FromStr for Board<P> {
    type Err = Cause;

    fn from_str(text: &str) -> Result<Self, Cause> {
        let lines = text.trim_start_matches('\u{feff}').split(['\n', '/']).map(str::as_bytes);
        let mut rows = lines.filter(|line| words(line).next().is_some());
        let first = rows.clone().next().unwrap_or_default();
        let mut cells = Cells::default();
        let size = if let Some(size) = size_line(P::KIND, first) {
            rows.next();
            size?
        } else {
            read_row(P::KIND, first, &mut cells)?;
            Size::checked(rows.clone().count(), cells.row_len())?
        };
        read_rows(P::KIND, size, rows.by_ref().take(size.rows()), &mut cells)?;
        if rows.next().is_some() {
            return Err(Cause::SurplusRow);
        }
        Self::from_cells(size, cells.grid(size).bytes.to_vec())
    }
}
