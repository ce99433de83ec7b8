//! The fast reader of tables. It takes records of one line whose board is plain JSON.

use fearless_simd::prelude::*;

use super::Header;
use super::split::{Cell, PIPE};
use super::value::Keeper;
use crate::format::Reader;
use crate::format::by_line::{Record, read_records};
use crate::format::cells::whole_number;
use crate::format::jsonl::Key;
use crate::format::jsonl::rows::{letter_rows, number_rows};
use crate::format::lines::{Line, after_line_end};
use crate::format::tokens::Tokens;
use crate::format::window::Window;
use crate::grid::Grid;
use crate::simd::{VECTOR, dispatch, load};
use crate::{Puzzle, PuzzleKind};

/// Reads boards until the batch is full, the chunk ends, or one needs the plain reader.
#[inline(never)]
pub(in crate::format) fn read_fast<P: Puzzle>(
    reader: &mut Reader<'_>,
    header: &Header,
    window: &mut Window<'_>,
) {
    if header.separator == PIPE || header.fault.is_some() {
        return;
    }
    reader.note_lines(window.lines, 1);
    let Reader { backend, selection, batch, fields, tokens, scratch, .. } = reader;
    dispatch!(backend, simd => read_records::<_, P>(simd, window, (batch, fields, tokens), #[inline(always)] |record| {
        let Record { bytes, at, place, fields, tokens } = record;
        read_line::<_, P>(simd, header, bytes, at, tokens, Keeper { selection, fields, scratch, board: place })
    }));
}

/// Keeps the fields of the line at `at`. Returns its board, and the offset after the line.
#[inline(always)]
fn read_line<'a, S: Simd, P: Puzzle>(
    simd: S,
    header: &Header,
    bytes: &'a [u8],
    mut at: usize,
    tokens: &'a mut Tokens,
    mut keeper: Keeper<'_>,
) -> Option<(Grid<'a>, usize)> {
    let (mut tokens, mut grid, mut sides) = (Some(tokens), None, [None; 2]);
    for (place, column) in header.columns.iter().enumerate() {
        if place > 0 {
            let &[separator, next] = bytes.get(at..)?.first_chunk()?;
            (separator == header.separator).then_some(())?;
            at += 1;
            if next == b' ' {
                at += 1;
            }
        }
        if column.key == Some(Key::Board) {
            let (found, end) = board::<S, P>(simd, bytes, at, tokens.take()?)?;
            (grid, at) = (Some(found), end);
            continue;
        }
        let (cell, end) = simple_cell(simd, bytes, at, header.separator)?;
        at = end;
        match column.key {
            Some(Key::Side(side)) if !cell.raw.is_empty() => sides[side] = Some(whole_number(cell.raw)?),
            // The plain reader finds any fault again, and places it.
            _ => keeper.keep(column, cell, Line { text: &[], number: 0 }).ok()?,
        }
    }
    let (grid, end) = (grid?, after_line_end(bytes, at)?);
    (sides[0].is_none_or(|rows| rows == grid.size.rows())
        && sides[1].is_none_or(|cols| cols == grid.size.cols()))
    .then_some((grid, end))
}

/// The board at `at`, in quotes or not, and the offset after it. Encoding has yet to check it.
#[inline(always)]
fn board<'a, S: Simd, P: Puzzle>(
    simd: S,
    bytes: &'a [u8],
    at: usize,
    tokens: &'a mut Tokens,
) -> Option<(Grid<'a>, usize)> {
    let is_quoted = *bytes.get(at)? == b'"';
    let quote = usize::from(is_quoted);
    let (grid, end) = match P::KIND {
        PuzzleKind::Friends if is_quoted => letter_rows::<S, 2>(simd, bytes, at + 1)?,
        PuzzleKind::Friends => letter_rows::<S, 1>(simd, bytes, at)?,
        PuzzleKind::Blocks => number_rows(simd, bytes, at + quote, tokens)?,
    };
    (!is_quoted || *bytes.get(end)? == b'"').then_some((grid, end + quote))
}

/// The cell at `at`, up to its first quote or control character, and the offset after it.
#[inline(always)]
fn simple_cell<S: Simd>(simd: S, bytes: &[u8], at: usize, separator: u8) -> Option<(Cell<'_>, usize)> {
    let is_quoted = *bytes.get(at)? == b'"';
    let (start, last) = if is_quoted { (at + 1, b'"') } else { (at, separator) };
    let mut end = start;
    loop {
        let text = load(simd, bytes.get(end..end + VECTOR)?);
        let stops = (text.simd_eq(last) | text.simd_eq(b'"') | text.simd_lt(b' ')).to_bitmask();
        end += stops.trailing_zeros() as usize;
        if stops != 0 {
            break;
        }
    }
    let raw = &bytes[start..end];
    if is_quoted {
        return (bytes[end] == b'"').then_some((Cell { raw, is_quoted }, end + 1));
    }
    Some((Cell { raw: raw.trim_ascii(), is_quoted }, end))
}
