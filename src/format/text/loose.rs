//! The fast reader of rows in any spacing, with size lines or without. It gathers the cells of a
//! board, where the reader of clean text can leave them in place.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::format::Reader;
use crate::format::lines::{after_line_end, is_separator};
use crate::format::numbers::{Numbers, one_or_two_digits};
use crate::format::tokens::{MAX_SPAN, ROW_END, Tokens};
use crate::format::window::Window;
use crate::grid::Size;
use crate::simd::{READ_AHEAD, VECTOR, dispatch, load, nth_set_bit, prefetch};
use crate::{Puzzle, PuzzleKind};

/// The most separators, blank lines included, that are stepped over in one place.
const MAX_GAP: usize = 256;

/// Reads boards that have size lines until the batch is full, the chunk ends, or one needs the plain reader.
#[inline(never)]
pub(in crate::format) fn read_spaced<P: Puzzle>(reader: &mut Reader<'_>, window: &mut Window<'_>) {
    dispatch!(reader.backend, simd => spaced_boards::<_, P>(simd, reader, window));
}

/// Like [`read_spaced`], for boards that have no size line.
#[inline(never)]
pub(in crate::format) fn read_bare<P: Puzzle>(reader: &mut Reader<'_>, window: &mut Window<'_>) {
    dispatch!(reader.backend, simd => bare_boards::<_, P>(simd, reader, window));
}

#[inline(always)]
fn spaced_boards<S: Simd, P: Puzzle>(
    simd: S,
    reader: &mut Reader<'_>,
    window: &mut Window<'_>,
) -> Option<()> {
    let mut heading = Heading::read::<P>(window.bytes, window.at)?;
    while heading.start < window.end && !reader.batch.is_full() {
        let rows = gather::<S, P>(
            simd,
            window.bytes,
            heading.end,
            Until::Rows(heading.size.rows()),
            &mut reader.tokens,
        )?;
        // Anything but a size line after the board could be a surplus row, which makes it invalid.
        let next = Heading::read::<P>(window.bytes, rows.end);
        (next.is_some() || window.is_stream).then_some(())?;
        reader.note_lines(window.lines + heading.lines - 1, 0);
        P::encode(simd, reader.tokens.grid(rows.len, heading.size)?, &mut reader.batch).then_some(())?;
        (window.at, window.lines) = (rows.end, window.lines + heading.lines + rows.lines);
        heading = next?;
    }
    Some(())
}

#[inline(always)]
fn bare_boards<S: Simd, P: Puzzle>(simd: S, reader: &mut Reader<'_>, window: &mut Window<'_>) -> Option<()> {
    let bytes = window.bytes;
    while window.at < window.end && !reader.batch.is_full() {
        let ahead = bytes.get(window.at..bytes.len().min(window.at + MAX_SPAN))?;
        let until = if ahead[memchr::memchr2(b'/', b'\n', ahead)?] == b'/' {
            Until::LineEnd
        } else {
            Until::BlankLine
        };
        let rows = gather::<S, P>(simd, bytes, window.at, until, &mut reader.tokens)?;
        if rows.count > 0 {
            reader.note_lines(window.lines, 0);
            let grid = reader.tokens.rows(rows.len, rows.count)?;
            (grid.size.rows() > 1 && grid.size.cols() > 1).then_some(())?;
            P::encode(simd, grid, &mut reader.batch).then_some(())?;
        }
        (window.at, window.lines) = (rows.end, window.lines + rows.lines);
    }
    Some(())
}

/// A size line, and the blank lines before it.
struct Heading {
    size: Size,
    start: usize,
    end: usize,
    lines: u64,
}

impl Heading {
    #[inline(always)]
    fn read<P: Puzzle>(bytes: &[u8], mut at: usize) -> Option<Self> {
        let after_gap = |at: usize| {
            let gap =
                bytes.get(at..)?.iter().take(MAX_GAP).position(|&byte| byte == b'\n' || !is_separator(byte));
            Some(at + gap?)
        };
        let number = |at: usize| {
            let (number, len) = one_or_two_digits(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))?;
            is_separator(bytes[at + len]).then_some((number, after_gap(at + len)?))
        };
        let (mut first, mut lines) = (after_gap(at)?, 1);
        while bytes[first] == b'\n' && lines < 8 {
            (at, lines) = (first + 1, lines + 1);
            first = after_gap(at)?;
        }
        let (rows, second) = number(first)?;
        let is_square = P::KIND == PuzzleKind::Blocks && bytes[second] == b'\n';
        let (cols, last) = if is_square { (rows, second) } else { number(second)? };
        Some(Self { size: Size::new(rows, cols)?, start: at, end: after_line_end(bytes, last)?, lines })
    }
}

/// Rows that have been turned into tokens.
struct Rows {
    count: usize,
    /// The number of tokens.
    len: usize,
    end: usize,
    lines: u64,
}

/// Where a board's rows end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Until {
    /// After so many, whatever blank lines part them.
    Rows(usize),
    BlankLine,
    /// With their one line, in which slashes part them.
    LineEnd,
}

/// Turns the rows at `start` into tokens. Letters are not checked.
#[inline(always)]
fn gather<S: Simd, P: Puzzle>(
    simd: S,
    bytes: &[u8],
    start: usize,
    until: Until,
    tokens: &mut Tokens,
) -> Option<Rows> {
    let bytes = &bytes[..bytes.len().min(start + MAX_SPAN)];
    let (mut rows, mut is_in_row) = (Rows { count: 0, len: 0, end: start, lines: 0 }, false);
    let (mut upper, mut lower) = (0, 0);
    loop {
        prefetch(simd, bytes, rows.end + READ_AHEAD);
        let text = load(simd, bytes.get(rows.end..rows.end + VECTOR)?);
        let is_break = text.simd_eq(b'\n') | text.simd_eq(if until == Until::LineEnd { b'/' } else { b'\n' });
        let (breaks, newlines) = (is_break.to_bitmask(), text.simd_eq(b'\n').to_bitmask());
        let (values, cells, unusual) = if P::KIND == PuzzleKind::Blocks {
            let numbers = Numbers::of(simd, bytes.get(rows.end.wrapping_sub(2)..)?.first_chunk()?);
            let foreign = numbers.foreign_bytes().simd_ne(0) & !is_break;
            (numbers.tokens, numbers.last_digits(), foreign.to_bitmask() | numbers.unusual(true))
        } else {
            let is_blank = text.simd_eq(b' ') | (text - b'\t').simd_le(b'\r' - b'\t');
            let is_gap = is_break | is_blank | text.simd_eq(b',') | text.simd_eq(b';');
            (is_break.select(u8x64::splat(simd, ROW_END), text), !is_gap.to_bitmask(), 0)
        };
        // A carry runs from each cell through the gap after it. A break that none reaches ends an empty row.
        let (reached, carries) = (cells << 1 | u64::from(is_in_row)).overflowing_add(!(cells | breaks));
        let (row_ends, empty_rows) = (breaks & reached, breaks & !reached);
        let stops = match until {
            Until::Rows(wanted) if (row_ends.count_ones() as usize) < wanted - rows.count => 0,
            Until::Rows(wanted) => 1 << nth_set_bit(simd, row_ends, wanted - rows.count - 1),
            Until::BlankLine => empty_rows,
            Until::LineEnd => newlines,
        };
        let inside = stops ^ stops.wrapping_sub(1);
        (inside & if until == Until::LineEnd { unusual | empty_rows } else { unusual } == 0).then_some(())?;
        rows.len = tokens.append(rows.len, values, (cells | row_ends) & inside)?;
        rows.count += (row_ends & inside).count_ones() as usize;
        rows.lines += u64::from((newlines & inside).count_ones());
        if P::KIND == PuzzleKind::Friends && !matches!(until, Until::Rows(_)) {
            let is_lower = text.simd_ge(b'a').to_bitmask();
            (upper, lower) = (upper | cells & inside & !is_lower, lower | inside & is_lower);
        }
        if stops != 0 {
            rows.end += inside.count_ones() as usize;
            // Among bare rows, a line in both cases may be a title.
            return (upper == 0 || lower == 0).then_some(rows);
        }
        (rows.end, is_in_row) = (rows.end + VECTOR, carries || cells >> 63 != 0);
    }
}
