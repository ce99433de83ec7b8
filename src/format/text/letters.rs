//! The fast reader of clean Friends text. It reads only size lines, and leaves the rows where they are.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use crate::format::Reader;
use crate::format::lines::after_line_end;
use crate::format::numbers::one_or_two_digits;
use crate::format::places::Places;
use crate::format::window::Window;
use crate::friends::{self, MAX_SPOTS, MAX_TEXT, Spot};
use crate::grid::{Grid, Size};
use crate::simd::{first_bytes, outlined};
use crate::strip::BATCH_LEN;

/// Reads boards until the batch is full, the window ends, or one needs another reader.
#[inline(always)]
pub(super) fn read_boards<S: Simd>(simd: S, reader: &mut Reader<'_>, window: &mut Window<'_>) {
    let mut spots = [Spot::default(); MAX_SPOTS];
    for most in friends::group_sizes() {
        let first = reader.batch.len();
        let Some(text) = window.bytes.get(window.at..) else { return };
        let mut find = |spots: &mut [Spot]| {
            let places = reader.selection.lines.then_some((&mut reader.fields.places, first));
            outlined!(simd, {
                let mut found = Found::default();
                found.extend(simd, text, window, spots, places);
                found
            })
        };
        let mut found = find(&mut spots[..most.min(BATCH_LEN - first)]);
        let valid = friends::encode_all(simd, text, &spots[..found.boards], &mut reader.batch);
        let is_over = valid == 0 || valid < found.boards;
        if valid < found.boards {
            // Only the end of a group is kept, so the end of its valid part has to be found again.
            found = find(&mut spots[..valid]);
        }
        (window.at, window.lines) = (window.at + found.bytes, window.lines + found.lines);
        if is_over {
            return;
        }
    }
}

/// The boards at the start of a text.
#[derive(Clone, Copy, Default)]
struct Found {
    boards: usize,
    bytes: usize,
    lines: u64,
}

impl Found {
    /// Finds as many boards as `spots` holds, within the text that has been fetched. It returns
    /// `None` where it stops at one that needs another reader, and keeps those before.
    #[inline(always)]
    fn extend<S: Simd>(
        &mut self,
        simd: S,
        text: &[u8],
        window: &Window<'_>,
        spots: &mut [Spot],
        mut places: Option<(&mut Places, usize)>,
    ) -> Option<()> {
        let limit = window.end.saturating_sub(window.at).min(MAX_TEXT);
        let mut heading = Heading::read(text, 0)?;
        while self.bytes < limit && self.boards < spots.len() {
            let (size, start) = (heading.size, self.bytes + heading.len);
            let stride = after_line_end(text, start + size.cols())? - start;
            let (mut end, mut lines) = (start + size.rows() * stride, 1 + size.rows() as u64);
            (end + Grid::SLACK <= text.len()).then_some(())?;
            let last_gap = end - stride + size.cols();
            (after_line_end(text, last_gap)? == end).then_some(())?;
            while window.at + end < window.end
                && text.get(end)? < &b'0'
                && let Some(after_blank) = after_line_end(text, end)
            {
                (end, lines) = (after_blank, lines + 1);
            }
            // Anything but a size line after the board could be a surplus row, which makes it invalid.
            let next = Heading::read(text, end);
            (next.is_some() || window.is_stream).then_some(())?;
            if let Some((places, first)) = &mut places {
                places.note(*first + self.boards, window.lines + self.lines, lines);
            }
            let period = end - self.bytes;
            spots[self.boards] = Spot::new(start, size, stride, self.boards);
            let mut count = 1;
            if next == Some(heading) {
                let most = ((limit - self.bytes) / period).min(spots.len() - self.boards);
                let (marks, spots) = (
                    [start + size.cols()..start + stride, last_gap..end + heading.len],
                    &mut spots[self.boards..][..most],
                );
                count = outlined!(simd, repeat(simd, text, marks, period, spots));
            }
            *self = Self {
                boards: self.boards + count,
                bytes: self.bytes + count * period,
                lines: self.lines + count as u64 * lines,
            };
            heading = next?;
        }
        Some(())
    }
}

/// Repeats the first spot while boards have the same first `gap` and the same `joint`: their last line
/// end, any blank lines, and the next size line. In a file of one size this is all the parsing there is.
/// Returns the number of spots.
#[inline(always)]
fn repeat<S: Simd>(
    simd: S,
    text: &[u8],
    [gap, joint]: [Range<usize>; 2],
    period: usize,
    spots: &mut [Spot],
) -> usize {
    const WIDTH: usize = 16;
    let (Some((first, rest)), ..=WIDTH) = (spots.split_first_mut(), joint.len()) else { return 1 };
    let gap_mask = first_bytes(simd, gap.len()).split().0.split().0;
    let joint_mask = first_bytes(simd, joint.len()).split().0.split().0;
    // Narrow offsets cannot overflow, so one check covers a board and its slack.
    let (text, apart) = (&text[gap.start..], usize::from((joint.start - gap.start) as u16));
    let (gap, joint) =
        (u8x16::from_slice(simd, &text[..WIDTH]), u8x16::from_slice(simd, &text[apart..][..WIDTH]));
    let (mut at, mut last) = (0_u32, *first);
    for (count, spot) in rest.iter_mut().enumerate() {
        at += period as u32;
        let Some(board) = text.get(at as usize..at as usize + apart + Grid::SLACK) else { return count + 1 };
        let differences = (u8x16::from_slice(simd, &board[..WIDTH]) ^ gap) & gap_mask
            | (u8x16::from_slice(simd, &board[apart..apart + WIDTH]) ^ joint) & joint_mask;
        if differences.simd_ne(0).any_true() {
            return count + 1;
        }
        last = last.repeated(period);
        *spot = last;
    }
    rest.len() + 1
}

/// A size line.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Heading {
    size: Size,
    len: usize,
}

impl Heading {
    #[inline(always)]
    fn read(text: &[u8], at: usize) -> Option<Self> {
        let word = u64::from_le_bytes(*text.get(at..)?.first_chunk()?);
        let (rows, rows_len) = one_or_two_digits(word)?;
        let rest = word >> (8 * rows_len);
        let (cols, cols_len) = one_or_two_digits(rest >> 8).filter(|_| rest as u8 == b' ')?;
        Some(Self {
            size: Size::new(rows, cols)?,
            len: after_line_end(text, at + rows_len + 1 + cols_len)? - at,
        })
    }
}
