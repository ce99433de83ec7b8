//! The fast reader of clean text.

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::format::Reader;
use crate::format::lines::after_line_end;
use crate::format::numbers::{MAX_SPAN, Numbers, ROW_END, Tokens, one_or_two_digits};
use crate::format::window::Window;
use crate::grid::{Grid, Size};
use crate::simd::{READ_AHEAD, VECTOR, dispatch, first_bits, load, nth_set_bit, prefetch};
use crate::strip::BATCH_LEN;
use crate::{Puzzle, PuzzleKind, friends};

/// Reads boards until the batch is full, the chunk ends, or one needs the plain reader.
#[inline(never)]
pub(in crate::format) fn read_fast<P: Puzzle>(reader: &mut Reader<'_>, window: &mut Window<'_>) {
    dispatch!(reader.backend, simd => read_boards::<_, P>(simd, reader, window));
}

#[inline(always)]
fn read_boards<S: Simd, P: Puzzle>(simd: S, reader: &mut Reader<'_>, window: &mut Window<'_>) -> Option<()> {
    let bytes = window.bytes;
    let mut heading = Heading::read::<P>(bytes, window.at)?;
    while window.at < window.end && !reader.batch.is_full() {
        let start = window.at + heading.len;
        let (grid, mut end) = match P::KIND {
            PuzzleKind::Friends => letter_rows(bytes, start, heading.size)?,
            PuzzleKind::Blocks => number_rows(simd, bytes, start, heading.size, &mut reader.tokens)?,
        };
        let mut lines = 1 + heading.size.rows() as u64;
        while end < window.end
            && bytes.get(end)? < &b'0'
            && let Some(after_blank) = after_line_end(bytes, end)
        {
            (end, lines) = (after_blank, lines + 1);
        }
        // Anything but a size line after the board could be a surplus row, which makes it invalid.
        let is_repeated = heading.is_at(bytes, end);
        let next = if is_repeated { Some(heading) } else { Heading::read::<P>(bytes, end) };
        (next.is_some() || window.is_stream).then_some(())?;
        let period = end - window.at;
        if reader.selection.lines {
            reader.fields.places.note(reader.batch.len(), window.lines, lines);
        }
        let boards = if P::KIND == PuzzleKind::Friends && is_repeated {
            let most = ((window.end - window.at) / period).clamp(1, BATCH_LEN - reader.batch.len());
            let count = count_alike(simd, &bytes[window.at..], period, heading.len, most);
            friends::encode_run(
                simd,
                Grid { bytes: &bytes[start..], ..grid },
                period,
                count,
                &mut reader.batch,
            )
        } else {
            P::encode(simd, grid, &mut reader.batch).into()
        };
        (boards > 0).then_some(())?;
        window.at += boards * period;
        window.lines += boards as u64 * lines;
        heading = next?;
    }
    Some(())
}

/// A number of Friends boards in a row, from 1 to `most`, that are laid out as the first one is, each
/// followed by the same size line and the slack of a grid.
///
/// Capping every byte at `A` leaves only the layout, which then repeats with the boards' period.
#[inline(always)]
fn count_alike<S: Simd>(simd: S, bytes: &[u8], period: usize, heading_len: usize, most: usize) -> usize {
    // Encoding the run before has fetched this much, and it is still in cache when its cells are read.
    const RUN_BYTES: usize = READ_AHEAD;
    const STEP: usize = 4 * VECTOR;
    let len = bytes.len().saturating_sub(Grid::SLACK).min(RUN_BYTES).min(most * period + 8 + STEP);
    let mut alike = period;
    let (earlier, later) = (bytes.as_chunks::<STEP>().0, bytes[period.min(len)..len].as_chunks::<STEP>().0);
    for (earlier, later) in earlier.iter().zip(later) {
        let mut differences = u8x64::splat(simd, 0);
        for at in (0..STEP).step_by(VECTOR) {
            differences |= load(simd, &earlier[at..]).min(b'A') ^ load(simd, &later[at..]).min(b'A');
        }
        if differences.simd_ne(0).any_true() {
            break;
        }
        alike += STEP;
    }
    ((alike - heading_len) / period).clamp(1, most)
}

/// A size line.
#[derive(Clone, Copy)]
struct Heading {
    size: Size,
    len: usize,
    /// Its bytes and those that follow.
    text: u64,
}

impl Heading {
    #[inline(always)]
    fn read<P: Puzzle>(bytes: &[u8], at: usize) -> Option<Self> {
        let text = u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?);
        let (rows, rows_len) = one_or_two_digits(text)?;
        let rest = text >> (8 * rows_len);
        let (cols, len) = match one_or_two_digits(rest >> 8) {
            Some((cols, cols_len)) if rest as u8 == b' ' => (cols, rows_len + 1 + cols_len),
            _ if P::KIND == PuzzleKind::Blocks => (rows, rows_len),
            _ => return None,
        };
        let len = after_line_end(bytes, at + len)? - at;
        (len <= 8).then_some(Self { size: Size::new(rows, cols)?, len, text })
    }

    /// Whether the same line stands at `at`. In a file of one size this is all the parsing there is.
    #[inline(always)]
    fn is_at(self, bytes: &[u8], at: usize) -> bool {
        let ahead = bytes.get(at..).and_then(<[u8]>::first_chunk);
        ahead.is_some_and(|&ahead| (u64::from_le_bytes(ahead) ^ self.text) & first_bits(8 * self.len) == 0)
    }
}

/// Rows of letters that all end as the first does, and the offset after them. The cells are not checked.
#[inline(always)]
fn letter_rows(bytes: &[u8], start: usize, size: Size) -> Option<(Grid<'_>, usize)> {
    let stride = after_line_end(bytes, start + size.cols())? - start;
    let grid = Grid::new(size, stride, &bytes[start..])?;
    grid.has_equal_gaps(size.rows()).then_some((grid, start + size.rows() * stride))
}

/// Rows of ids between any blanks and commas, and the offset after them.
#[inline(always)]
fn number_rows<'t, S: Simd>(
    simd: S,
    bytes: &[u8],
    start: usize,
    size: Size,
    tokens: &'t mut Tokens,
) -> Option<(Grid<'t>, usize)> {
    let (mut at, mut len, mut rows_left) = (start, 0, size.rows());
    let bytes = &bytes[..bytes.len().min(start + MAX_SPAN)];
    // These take in the rest of the last vector too. At worst, that sends a board to the plain reader.
    let (mut foreign, mut largest) = (u8x64::splat(simd, 0), u8x64::splat(simd, 0));

    loop {
        prefetch(simd, bytes, at + READ_AHEAD);
        let numbers = Numbers::read(simd, bytes, at)?;
        (foreign, largest) = (foreign | numbers.foreign_bytes(), largest.max(numbers.magnitudes));

        let newlines = numbers.find(b'\n');
        let keep = numbers.last_digits | newlines;
        if newlines.count_ones() as usize >= rows_left {
            let used = nth_set_bit(simd, newlines, rows_left - 1) + 1;
            len = tokens.append(len, numbers.tokens, keep & first_bits(used))?;
            let is_usual = (foreign.simd_eq(0) & largest.simd_ne(ROW_END)).all_true();
            return Some((tokens.grid(len, size).filter(|_| is_usual)?, at + used));
        }
        len = tokens.append(len, numbers.tokens, keep)?;
        rows_left -= newlines.count_ones() as usize;
        at += VECTOR;
    }
}
