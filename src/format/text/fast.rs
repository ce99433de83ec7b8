//! The fast reader of text.

use fearless_simd::Simd;

use crate::format::lines::{Lines, after_line_end};
use crate::format::numbers::{MAX_SPAN, Numbers, Tokens};
use crate::format::{Chunk, Reader};
use crate::grid::{Grid, Size};
use crate::simd::{VECTOR, dispatch, first_bits, nth_set_bit, prefetch};
use crate::{Puzzle, PuzzleKind};

/// Reads boards until the batch is full, the chunk ends, or one needs the plain reader.
#[inline(never)]
pub(in crate::format) fn read_fast<P: Puzzle>(
    reader: &mut Reader<'_>,
    chunk: &Chunk<'_>,
    lines: &mut Lines<'_>,
) {
    dispatch!(reader.backend, simd => read_boards::<_, P>(simd, reader, chunk, lines));
}

#[inline(always)]
fn read_boards<S: Simd, P: Puzzle>(
    simd: S,
    reader: &mut Reader<'_>,
    chunk: &Chunk<'_>,
    lines: &mut Lines<'_>,
) -> Option<()> {
    let bytes = chunk.padded;
    let mut heading = Heading::read::<P>(bytes, lines.at)?;
    while lines.at < chunk.len && !reader.batch.is_full() {
        let start = lines.at + heading.len;
        let (grid, mut end) = match P::KIND {
            PuzzleKind::Friends => letter_rows(bytes, start, heading.size)?,
            PuzzleKind::Blocks => number_rows(simd, bytes, start, heading.size, &mut reader.tokens)?,
        };
        let mut line_count = 1 + heading.size.rows() as u64;
        // Anything but a size line after the board could be a surplus row, which makes it invalid.
        let next = if heading.is_at(bytes, end) {
            Some(heading)
        } else {
            while end < chunk.len
                && let Some(after_blank) = after_line_end(bytes, end)
            {
                (end, line_count) = (after_blank, line_count + 1);
            }
            Heading::read::<P>(bytes, end)
        };
        if next.is_none() && !chunk.is_stream || !P::encode(simd, grid, &mut reader.batch) {
            return None;
        }
        (lines.at, lines.number) = (end, lines.number + line_count);
        heading = next?;
    }
    Some(())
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

/// The number at the start of eight bytes of text, and its length.
#[inline(always)]
fn one_or_two_digits(text: u64) -> Option<(usize, usize)> {
    let [first, second] = [text as u8, (text >> 8) as u8].map(|byte| usize::from(byte.wrapping_sub(b'0')));
    let number = std::hint::select_unpredictable(second < 10, (10 * first + second, 2), (first, 1));
    (first < 10).then_some(number)
}

/// Rows of letters that all end as the first does, and the offset after them. The cells are not checked.
#[inline(always)]
fn letter_rows(bytes: &[u8], start: usize, size: Size) -> Option<(Grid<'_>, usize)> {
    let stride = after_line_end(bytes, start + size.cols())? - start;
    let grid = Grid::new(size, stride, &bytes[start..])?;
    grid.has_equal_gaps(size.rows()).then_some((grid, start + size.rows() * stride))
}

/// Rows of ids between any blanks, and the offset after them.
#[inline(always)]
fn number_rows<'t, S: Simd>(
    simd: S,
    bytes: &[u8],
    start: usize,
    size: Size,
    tokens: &'t mut Tokens,
) -> Option<(Grid<'t>, usize)> {
    let (mut len, mut rows_left, mut unusual) = (0, size.rows(), 0);
    for at in (start..start + MAX_SPAN).step_by(VECTOR) {
        prefetch(simd, bytes, at + 4096);
        let numbers = Numbers::read(simd, bytes, at)?;
        let newlines = numbers.find(b'\n');
        let keep = numbers.last_digits | newlines;
        let odd = numbers.too_large | !(numbers.digits | numbers.blanks());
        if newlines.count_ones() as usize >= rows_left {
            let used = nth_set_bit(simd, newlines, rows_left - 1) + 1;
            len = tokens.append(len, &numbers, keep & first_bits(used))?;
            (unusual | odd & first_bits(used) == 0).then_some(())?;
            return Some((tokens.grid(len, size)?, at + used));
        }
        len = tokens.append(len, &numbers, keep)?;
        rows_left -= newlines.count_ones() as usize;
        unusual |= odd;
    }
    None
}
