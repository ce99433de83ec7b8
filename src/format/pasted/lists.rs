//! Finds the boards that are written as lists, among lines of code or prose.
//!
//! A record is all the text up to the end of the statement that holds the next board. What is found
//! in it does not depend on what came before, so a chunk may end after any record.

use super::beside::Beside;
use super::literal::Literal;
use super::looks::{self, Lead, Look};
use super::token::{Text, Token};
use super::{notes, rows};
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
    pub(in crate::format) puzzle: Option<PuzzleKind>,
    /// Where it starts, and where its statement ends.
    at: usize,
    pub(super) end: usize,
    /// `None` for rows that are in no list.
    literal: Option<Literal<'a>>,
    pub(super) beside: Beside<'a>,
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
        let (bytes, mut line_start) = (text.bytes, 0);
        for at in 0..limit {
            let byte = text.get(at)?;
            if matches!(byte, b'[' | b'{' | b'(')
                && let Some(found) = Self::list_at(text, line_start, at)
            {
                return Some(found);
            }
            let starts_word =
                byte.is_ascii_alphanumeric() && (at == 0 || !bytes[at - 1].is_ascii_alphanumeric());
            let may_start_rows = matches!(byte, b'[' | b'{' | b'(')
                || text.quote(at).is_some()
                || starts_word && byte.is_ascii_uppercase();
            let stray = may_start_rows.then(|| looks::stray_rows(text, at)).flatten();
            if let Some((puzzle, end)) =
                stray.or_else(|| starts_word.then(|| bare_rows(text, line_start, at))?)
            {
                let end = end_of_wreck(text, end);
                return Some(Self {
                    puzzle: Some(puzzle),
                    at,
                    end,
                    literal: None,
                    beside: Beside::default(),
                });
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
        let lead = Some(Lead::new(line, bracket)).filter(|lead| !lead.is_call)?;
        let mut lexer = text.lexer(at + 1);
        lexer.in_comment = notes::is_comment(line);
        let literal = Literal::read(lexer, bracket);
        let (puzzle, mut beside) = (looks::puzzle_of(&literal, bracket, lead, text)?, Beside::default());
        let end = if literal.flaw.is_some() {
            end_of_wreck(text, literal.end)
        } else {
            let before = &text.bytes[at.saturating_sub(BYTES_BEFORE)..at];
            let mut line_ends = memchr::memrchr_iter(text.line_end, before);
            let before = &before[line_ends.nth(LINES_BEFORE).unwrap_or(0)..];
            let open = beside.read_before(&Text::new(before, text.line_end));
            beside.read_after(text, literal.end, open)
        };
        Some(Self { puzzle: Some(puzzle), at, end, literal: Some(literal), beside })
    }

    pub(in crate::format) fn rows(&self) -> usize {
        self.literal.as_ref().map_or(0, |literal| literal.rows.len())
    }

    /// Puts the board in `cells`, and checks the sizes beside it.
    pub(super) fn read_cells(&self, puzzle: PuzzleKind, cells: &mut Cells) -> Result<Size, Cause> {
        let Some(literal) = &self.literal else {
            return Err(Cause::BadRecord(
                "these look like the rows of a board, but they are not in one list; \
                 a bracket or a quote may be missing, and every board of a file must be spelled as the first is"
                    .into(),
            ));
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
    reader.accept_cells::<P>(size).map_err(fault)
}

/// Bare rows that start with the word at `at`: `AB/CD`, or lines of one width. Returns the offset after them.
fn bare_rows(text: &Text<'_>, line_start: usize, at: usize) -> Option<(PuzzleKind, usize)> {
    let is_in_rows = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'/';
    let len = (at..at + 2 * BYTES_BEFORE).take_while(|&at| text.get(at).is_some_and(is_in_rows)).count();
    let mut looks = text.bytes[at..at + len].split(|&byte| byte == b'/').map(Look::of_text);
    if let (Some(Some(first)), Some(second)) = (looks.next(), looks.next())
        && second == Some(first)
        && first.width > if first.puzzle == PuzzleKind::Blocks { 2 } else { 1 }
    {
        return Some((first.puzzle, at + len));
    }
    (at - line_start < BYTES_BEFORE && text.bytes[line_start..at].trim_ascii().is_empty()).then_some(())?;
    let mut end = at;
    let mut next_shape = || {
        let is_in_row =
            |byte: u8| byte != text.line_end && (byte.is_ascii_alphanumeric() || b" \t\r\n,".contains(&byte));
        let len = (end..).take_while(|&at| text.get(at).is_some_and(is_in_row)).count();
        let line = Some(&text.bytes[end..end + len])
            .filter(|_| text.get(end + len).is_none_or(|byte| byte == text.line_end))?;
        // Words in lower case and lines that go on are code.
        let is_code = line.trim_ascii_end().ends_with(b",") || notes::is_keyword(line);
        let shape = rows::shape(line).filter(|_| !is_code)?;
        end = (end + len + 1).min(text.bytes.len());
        Some((shape, end))
    };
    let (first, _) = next_shape()?;
    let (_, last) = std::iter::from_fn(next_shape).take_while(|&(shape, _)| shape == first).last()?;
    Some((first.0, last - 1))
}

/// Where to go on after a broken list: at the first line end that no comma or open bracket precedes.
fn end_of_wreck(text: &Text<'_>, mut at: usize) -> usize {
    loop {
        let end = text.end_of_line(at);
        let goes_on = text.bytes[at..end].trim_ascii_end().last().is_some_and(|last| b",[{(".contains(last));
        at = text.bytes.len().min(end + 1);
        if !goes_on {
            return at;
        }
    }
}
