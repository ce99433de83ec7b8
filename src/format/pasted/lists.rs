//! Finds the boards that are written as lists, among lines of code or prose.
//!
//! A record is all the text up to the end of the statement that holds the next board. What is found
//! in it does not depend on what came before, so a chunk may end after any record.

use super::beside::Beside;
use super::literal::Literal;
use super::meant::Lead;
use super::token::{Text, Token};
use super::{listing, notes, stray};
use crate::format::cells::{Cells, check_sides};
use crate::format::fields::Field;
use crate::format::lines::{Lines, Stop};
use crate::format::reader::give_up;
use crate::format::{Fault, Reader};
use crate::grid::Size;
use crate::{Cause, Puzzle, PuzzleKind};

/// How many lines, and bytes, before a list are read for its sizes.
const LINES_BEFORE: usize = 4;
const BYTES_BEFORE: usize = 512;

/// Something that looks like a board.
pub(in crate::format) struct Found<'a> {
    pub(in crate::format) puzzle: PuzzleKind,
    /// Where it starts, and where its statement ends.
    at: usize,
    pub(super) end: usize,
    /// `None` for rows that are in no list.
    literal: Option<Literal<'a>>,
    beside: Beside<'a>,
}

impl<'a> Found<'a> {
    /// Takes the next record. On a stop, `lines` stays where it was.
    pub(in crate::format) fn next(lines: &mut Lines<'a>) -> Result<Self, Stop> {
        let (bytes, stop) = lines.allowance();
        let text = Text::new(bytes, lines.line_end);
        let found = Self::search(&text, usize::MAX).filter(|_| stop == Stop::End || !text.has_run_out.get());
        let found = found.ok_or(stop)?;
        lines.take(found.end);
        Ok(found)
    }

    /// The first board that starts before `limit`.
    pub(super) fn search(text: &Text<'a>, limit: usize) -> Option<Self> {
        let mut line_start = 0;
        for at in 0..limit {
            let byte = text.get(at)?;
            if matches!(byte, b'[' | b'{' | b'(')
                && let Some(found) = Self::list_at(text, line_start, at)
            {
                return Some(found);
            }
            if let Some((puzzle, end)) = stray::rows_at(text, line_start, at) {
                let (end, beside) = (stray::end_of_wreck(text, end), Beside::default());
                return Some(Self { puzzle, at, end, literal: None, beside });
            }
            if byte == text.line_end {
                line_start = at + 1;
            }
        }
        None
    }

    /// The board whose opening bracket is at `at`, if that is what it opens.
    fn list_at(text: &Text<'a>, line_start: usize, at: usize) -> Option<Self> {
        let (bracket, line) = (text.bytes[at], &text.bytes[line_start..at]);
        let lead = Lead::new(line, bracket)?;
        let mut lexer = text.lexer(at + 1);
        lexer.in_comment = notes::is_comment(line);
        let literal = Literal::read(lexer, bracket);
        let (puzzle, mut beside) = (lead.puzzle_of(&literal, text)?, Beside::default());
        let end = if literal.flaw.is_some() {
            stray::end_of_wreck(text, literal.end)
        } else {
            let before = &text.bytes[at.saturating_sub(BYTES_BEFORE)..at];
            let mut line_ends = memchr::memrchr_iter(text.line_end, before);
            let before = &before[line_ends.nth(LINES_BEFORE).unwrap_or(0)..];
            let statement = beside.read_before(&Text::new(before, text.line_end));
            beside.read_after(text, literal.end, statement)
        };
        Some(Self { puzzle, at, end, literal: Some(literal), beside })
    }

    pub(in crate::format) fn rows(&self) -> usize {
        self.literal.as_ref().map_or(0, |literal| literal.rows.len())
    }

    /// Puts the board in `cells`, and checks the sizes beside it.
    pub(super) fn read_cells(&self, puzzle: PuzzleKind, cells: &mut Cells) -> Result<Size, Cause> {
        let Some(literal) = &self.literal else {
            return Err(Cause::StrayRows);
        };
        let size = literal.read_cells(puzzle, cells)?;
        check_sides(self.beside.sides, size)?;
        Ok(size)
    }

    /// Refuses a list that is only by chance a board, or could be another one.
    fn check_shape(&self, size: Size) -> Result<(), Cause> {
        let Some(literal) = self.literal.as_ref().filter(|_| self.beside.sides.contains(&None)) else {
            return Ok(());
        };
        if !literal.has_quotes() && size.rows().min(size.cols()) < 2 {
            return Err(Cause::TooSmall);
        }
        if size.cols() == 1 && size.rows() > 1 && !literal.rows[0].is_list {
            let message = "a list of single letters could be a row or a column; give the sizes before it";
            return Err(Cause::BadRecord(message.into()));
        }
        Ok(())
    }

    /// Where the cause of a fault lies.
    fn place(&self, cause: &Cause) -> usize {
        let place = |literal: &Literal<'_>| match &literal.flaw {
            Some((Token::End, _)) => None,
            Some((_, place)) => Some(*place),
            None => Some(literal.rows.get(cause.row()? - 1)?.at),
        };
        self.literal.as_ref().and_then(place).unwrap_or(self.at)
    }
}

/// Whether a board starts in the first `len` bytes at `lines`.
pub(in crate::format) fn starts_within(lines: Lines<'_>, len: usize) -> Result<bool, Stop> {
    let (bytes, stop) = lines.allowance();
    let text = Text::new(bytes, lines.line_end);
    let is_found = Found::search(&text, len).is_some();
    if stop == Stop::Pending && text.has_run_out.get() { Err(stop) } else { Ok(is_found) }
}

/// Reads the record at `lines` into the reader's batch, and steps past it.
pub(in crate::format) fn read<P: Puzzle>(
    reader: &mut Reader<'_>,
    lines: &mut Lines<'_>,
) -> Result<(), Fault> {
    if listing::read_fast::<P>(reader, lines).is_some() {
        return Ok(());
    }
    let start = *lines;
    let found = match Found::next(lines) {
        Ok(found) => found,
        Err(stop) => return give_up(stop, lines),
    };
    let fault = |cause: Cause| Fault::at(start.line_at(found.place(&cause)), cause);
    let kept = Field::ALL
        .into_iter()
        .zip(found.beside.fields)
        .try_for_each(|(field, number)| number.map_or(Ok(()), |number| reader.keep_number(field, number)));
    let size = found.read_cells(P::KIND, &mut reader.cells).map_err(fault)?;
    found.check_shape(size).map_err(fault)?;
    kept.map_err(|unheld| Fault::Field { line: Some(start.line_at(found.at).number), unheld })?;
    if reader.selection.lines {
        reader.note_lines(start.number_at(found.at), 0);
    }
    reader.accept_cells::<P>(size).map_err(fault)
}
