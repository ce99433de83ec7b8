//! The fast reader of clean Block Game text.
//!
//! It turns a few kilobytes at a time into tokens, size lines included, and takes boards from those.
//! So no vector is cut short by the end of a board, and no branch depends on the text.

use std::mem;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x64;

use crate::MAX_SIDE;
use crate::blocks;
use crate::format::Reader;
use crate::format::numbers::Numbers;
use crate::format::tokens::ROW_END;
use crate::format::window::Window;
use crate::grid::{Grid, Size};
use crate::simd::{READ_AHEAD, VECTOR, compress_into, is_one_register, prefetch};

/// The bytes of text that are turned into tokens at once.
const PIECE: usize = 4 << 10;

/// The most tokens that wait for the rest of their board.
const BACKLOG: usize = (MAX_SIDE + 2) * (MAX_SIDE + 1);

/// Numbers and line ends, a byte each.
#[derive(Debug, bytemuck::Zeroable)]
pub(in crate::format) struct Stream {
    tokens: [u8; BACKLOG + PIECE + 2 * Grid::SLACK],
    len: usize,
    /// How far the text has been prefetched. Encoding does a share, or making tokens would wait for memory.
    fetched: usize,
}

/// Reads boards until the batch is full or one needs another reader, as the window's last one does.
#[inline(always)]
pub(super) fn read_boards<S: Simd>(simd: S, reader: &mut Reader<'_>, window: &mut Window<'_>) {
    let Reader { batch, fields, selection, stream, .. } = reader;
    let text = window.bytes;
    let (mut read, mut taken, lines_before) = (window.at, 0, window.lines);
    (stream.len, stream.fetched) = (0, 0);
    'pieces: while let Some(len) = stream.extend(simd, text, read..window.end, &mut taken) {
        read += len;
        loop {
            let (size, start, end) = match frame(&stream.tokens[taken..stream.len]) {
                Ok(frame) => frame,
                Err(Stop::Incomplete) => break,
                Err(Stop::Unusual) => break 'pieces,
            };
            let Some(grid) = Grid::new(size, size.cols() + 1, &stream.tokens[taken + start..]) else {
                break 'pieces;
            };
            if selection.lines {
                fields.places.note(batch.len(), window.lines, 0);
            }
            let ahead = text.get(stream.fetched..).unwrap_or_default();
            // A line end among the cells would pass for an id.
            if batch.is_full()
                || !grid.has_after_each_row(ROW_END)
                || !blocks::encode(simd, grid, Some(ROW_END), ahead, batch)
            {
                break 'pieces;
            }
            window.lines += (1 + end - start - size.cells()) as u64;
            taken += end;
            stream.fetched += 2 * end;
        }
    }
    // Tokens do not know their place in the text, so it is found by counting lines back.
    if window.lines > lines_before {
        let lines_left = memchr::memchr_iter(ROW_END, &stream.tokens[taken..stream.len]).count();
        let last_taken = memchr::memrchr_iter(b'\n', &text[..read]).nth(lines_left);
        // It is missing only if the file is changing, which fails the job.
        window.at = last_taken.map_or(read, |at| at + 1).max(window.at);
    }
}

enum Stop {
    Incomplete,
    Unusual,
}

/// The size of the board that starts `tokens`, where its rows start, and where the next board does.
#[inline(always)]
fn frame(tokens: &[u8]) -> Result<(Size, usize, usize), Stop> {
    let (size, start) = size_line(tokens)?;
    let mut end = start + size.rows() * (size.cols() + 1);
    while tokens.get(end) == Some(&ROW_END) {
        end += 1;
    }
    // Anything but a size line after the board could be a surplus row, which makes it invalid.
    size_line(tokens.get(end..).unwrap_or_default())?;
    Ok((size, start, end))
}

#[inline(always)]
fn size_line(tokens: &[u8]) -> Result<(Size, usize), Stop> {
    let (rows, cols, len) = match *tokens.first_chunk().ok_or(Stop::Incomplete)? {
        [side, ROW_END, _] => (side, side, 2),
        [rows, cols, ROW_END] => (rows, cols, 3),
        _ => return Err(Stop::Unusual),
    };
    Ok((Size::new(rows.into(), cols.into()).ok_or(Stop::Unusual)?, len))
}

impl Stream {
    /// The text that the piece at `at` has to prefetch, and how many bytes of it for each vector.
    #[inline(always)]
    fn catch_up<'a>(&mut self, text: &'a [u8], at: usize) -> (&'a [u8], usize) {
        let target = at + READ_AHEAD;
        let behind = target.saturating_sub(self.fetched).min(PIECE);
        self.fetched = self.fetched.clamp(target, target + READ_AHEAD);
        (text.get(target - behind..).unwrap_or_default(), behind.div_ceil(PIECE / VECTOR))
    }

    /// Adds the tokens of the piece of `text` that starts `range`, after dropping those that are `taken`.
    /// Returns the piece's length, unless it holds anything but blanks, commas and numbers below 255.
    #[inline(always)]
    fn extend<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        range: Range<usize>,
        taken: &mut usize,
    ) -> Option<usize> {
        if self.len > BACKLOG {
            self.tokens.copy_within(*taken..self.len, 0);
            (self.len, *taken) = (self.len - *taken, 0);
        }
        let (ahead, pace) = self.catch_up(text, range.start);
        let out: &mut [u8; PIECE + VECTOR] =
            self.tokens[..BACKLOG + PIECE + VECTOR].get_mut(self.len..)?.first_chunk_mut()?;
        // A number is read with the two bytes before it, which the first of a window lacks.
        let mut after_blanks;
        let text: &[u8; PIECE + 3] = if let Some(start) = range.start.checked_sub(2) {
            text.get(start..)?.first_chunk()?
        } else {
            after_blanks = [b' '; PIECE + 3];
            after_blanks[2..].copy_from_slice(text.get(range.start..range.start + PIECE + 1)?);
            &after_blanks
        };
        let vectors = range.len().min(PIECE) / VECTOR;
        let [mut foreign, mut largest] = [u8x64::splat(simd, 0); 2];
        let (mut count, mut waiting) = (0, (foreign, 0));
        for vector in 0..vectors {
            let window = text[vector * VECTOR..].first_chunk()?;
            prefetch(simd, ahead, vector * pace);
            let numbers = Numbers::of(simd, window);
            foreign |= numbers.foreign_bytes();
            largest = numbers.raise(largest);
            let found = (numbers.tokens, numbers.last_digits_and_line_ends());
            // A compress that looks its mask up in tables would wait for it, so it runs a vector late.
            let (tokens, keep) =
                if is_one_register::<S>() { found } else { mem::replace(&mut waiting, found) };
            count += compress_into(tokens, keep, &mut out[count % PIECE..]);
        }
        count += compress_into(waiting.0, waiting.1, &mut out[count % PIECE..]);
        let is_usual = foreign.simd_eq(0) & largest.simd_ne(ROW_END);
        // Whether the last byte ends a token depends on the next.
        (vectors > 0 && is_usual.all_true() && text[vectors * VECTOR + 2].is_ascii()).then_some(())?;
        self.len += count;
        Some(vectors * VECTOR)
    }
}
