//! Shortcuts for lists that are each alone on a line, as a program prints them.

use super::literal::Literal;
use super::rows::at_least_two;
use super::token::{LONGEST, Text};
use crate::format::Reader;
use crate::format::cells::Cells;
use crate::format::jsonl::rows::{letter_rows, number_rows};
use crate::format::lines::{Lines, exchange};
use crate::grid::Grid;
use crate::simd::dispatch;
use crate::{Puzzle, PuzzleKind};

/// Longer than any board in Python's spacing.
const LONGEST_LINE: usize = 32 << 10;

/// The row readers look at some bytes before a board.
const MARGIN: &[u8] = b"    ";

/// Reads the line at `lines` into the reader's batch and steps past it, if it is a board in JSON or Python.
#[inline(never)]
pub(super) fn read_fast<P: Puzzle>(reader: &mut Reader<'_>, lines: &mut Lines<'_>) -> Option<()> {
    let Reader { backend, batch, tokens, scratch: json, .. } = reader;
    let rest @ &[b'[', second, ..] = lines.rest() else { return None };
    let len = memchr::memchr(lines.line_end, &rest[..rest.len().min(LONGEST_LINE)])?;
    json.clear();
    json.extend_from_slice(MARGIN);
    json.extend_from_slice(rest[..len].trim_ascii_end());
    if second == b'\'' {
        exchange(json, [b'"', b'\'']);
    }
    let line_end = json.len();
    json.resize(line_end + 2 * Grid::SLACK, b' ');
    dispatch!(backend, simd => {
        let (grid, end) = match P::KIND {
            PuzzleKind::Friends => letter_rows::<_, 1>(simd, json, MARGIN.len())?,
            PuzzleKind::Blocks => number_rows(simd, json, MARGIN.len(), tokens)?,
        };
        (end == line_end && at_least_two(grid.size).is_ok() && P::encode(simd, grid, batch)).then_some(())
    })?;
    (lines.at, lines.number) = (lines.at + len + 1, lines.number + 1);
    Some(())
}

/// The start of a record shortly before `end`, if the two lines above it are boards and nothing else.
///
/// Whatever statement is under way ends with the first, so the second is a whole record.
pub(in crate::format) fn last_record_start(first: Lines<'_>, end: usize) -> Option<Lines<'_>> {
    let mut starts = first.starts_before(end);
    let (next, lower, upper) = (starts.next()?, starts.next()?, starts.next()?);
    // Only a block comment could hide them from a list around them.
    let is_in_sight = !next.behind()[upper.at.saturating_sub(LONGEST + 1)..].contains(&b'*');
    (is_in_sight && is_lone_board(upper) && is_lone_board(lower)).then_some(next)
}

/// Whether a line is a list that has the shape of a board, and so is no row of a larger one.
fn is_lone_board(lines: Lines<'_>) -> bool {
    let line = lines.line_at(0).text.trim_ascii_end();
    let puzzle = match line {
        [b'[', b'[', ..] => PuzzleKind::Blocks,
        [b'[', b'"' | b'\'', ..] => PuzzleKind::Friends,
        _ => return false,
    };
    let literal = Literal::read(Text::new(line, lines.line_end).lexer(1), b'[');
    let mut atoms = literal.rows.iter().flat_map(|row| literal.atoms(row));
    literal.end == line.len()
        && atoms.all(|atom| atom.text.iter().all(u8::is_ascii_alphanumeric))
        && literal.read_cells(puzzle, &mut Cells::default()).and_then(at_least_two).is_ok()
}
