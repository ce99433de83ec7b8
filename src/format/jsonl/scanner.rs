//! The values of a line of JSON, for the fast reader.

use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use serde_json::value::RawValue;

use super::nests_too_deep;
use super::rows::{letter_rows, number_rows};
use crate::format::numbers::one_or_two_digits;
use crate::format::tokens::Tokens;
use crate::grid::{Grid, Size};
use crate::simd::{VECTOR, load};
use crate::{Puzzle, PuzzleKind};

/// A position in one line.
pub(super) struct Scanner<'a, S> {
    simd: S,
    /// From the start of the line.
    bytes: &'a [u8],
    pub(super) at: usize,
    /// Zero until a value needs it.
    line_len: usize,
}

/// A board's cells, in its line (Friends) or in the tokens (Block Game).
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub(super) at: usize,
    pub(super) size: Size,
    stride: usize,
}

impl Placed {
    #[inline(always)]
    pub(super) fn grid<'a>(self, puzzle: PuzzleKind, line: &'a [u8], tokens: &'a Tokens) -> Option<Grid<'a>> {
        let bytes = if puzzle == PuzzleKind::Friends { line.get(self.at..)? } else { tokens.as_bytes() };
        Grid::new(self.size, self.stride, bytes)
    }

    /// Whether it has the rows and the columns that its record gives, if any.
    #[inline(always)]
    pub(super) fn has_sides(self, [rows, cols]: [Option<usize>; 2]) -> bool {
        rows.is_none_or(|rows| rows == self.size.rows()) && cols.is_none_or(|cols| cols == self.size.cols())
    }
}

impl<'a, S: Simd> Scanner<'a, S> {
    #[inline(always)]
    pub(super) fn new(simd: S, bytes: &'a [u8]) -> Self {
        Self { simd, bytes, at: 0, line_len: 0 }
    }

    /// Takes a number of one or two digits.
    #[inline(always)]
    pub(super) fn side(&mut self) -> Option<usize> {
        let text = *self.bytes.get(self.at..)?.first_chunk::<8>().filter(|text| text[0] != b'0')?;
        let (side, len) = one_or_two_digits(u64::from_le_bytes(text))?;
        self.at += len;
        Some(side)
    }

    /// Steps over `mark` and one space after it.
    #[inline(always)]
    pub(super) fn punctuation(&mut self, mark: u8) -> Option<()> {
        let &[found, next] = self.bytes.get(self.at..)?.first_chunk()?;
        (found == mark).then_some(())?;
        self.at += 1 + usize::from(next == b' ');
        Some(())
    }

    /// Takes a string of printable ASCII without escapes, with its quotes.
    #[inline(always)]
    pub(super) fn plain_string(&mut self) -> Option<&'a [u8]> {
        (*self.bytes.get(self.at)? == b'"').then_some(())?;
        Some(self.take(self.plain_string_len()?))
    }

    #[inline(always)]
    fn plain_string_len(&self) -> Option<usize> {
        let mut end = self.at + 1;
        loop {
            let text = load(self.simd, self.bytes.get(end..end + VECTOR)?);
            let quotes = text.simd_eq(b'"').to_bitmask();
            let stops = quotes | (text.simd_eq(b'\\') | (text - b' ').simd_ge(0x80 - b' ')).to_bitmask();
            end += stops.trailing_zeros() as usize;
            if stops != 0 {
                return (quotes >> stops.trailing_zeros() & 1 == 1).then_some(end + 1 - self.at);
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, len: usize) -> &'a [u8] {
        self.at += len;
        &self.bytes[self.at - len..self.at]
    }

    /// Takes any value.
    #[inline(always)]
    pub(super) fn value(&mut self) -> Option<&'a [u8]> {
        let ahead: &[u8; VECTOR] = self.bytes.get(self.at..)?.first_chunk()?;
        if let Some(len) = short_integer(ahead) {
            self.at += len;
            return Some(&ahead[..len]);
        }
        let len = match ahead {
            [b'0'..=b'9', ..] => plain_number(self.simd, ahead),
            [b'"', ..] => self.plain_string_len(),
            [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => Some(4),
            [b'f', b'a', b'l', b's', b'e', ..] => Some(5),
            _ => None,
        };
        if let Some(len) = len {
            return Some(self.take(len));
        }
        if self.line_len == 0 {
            self.line_len = memchr::memchr(b'\n', self.bytes)?;
        }
        let (value, len) = any_value(self.bytes.get(self.at..self.line_len)?)?;
        self.at += len;
        Some(value)
    }

    /// Takes a board, which encoding has yet to check.
    #[inline(always)]
    pub(super) fn board<P: Puzzle>(&mut self, tokens: &mut Tokens) -> Option<Placed> {
        let (grid, end) = match P::KIND {
            PuzzleKind::Friends => letter_rows::<S, 1>(self.simd, self.bytes, self.at)?,
            PuzzleKind::Blocks => number_rows(self.simd, self.bytes, self.at, tokens)?,
        };
        let first_cell = std::mem::replace(&mut self.at, end) + r#"[""#.len();
        Some(Placed { at: first_cell, size: grid.size, stride: grid.stride })
    }
}

/// Like [`plain_number`], for the commonest values: integers of up to eight digits.
#[inline(always)]
fn short_integer(text: &[u8; VECTOR]) -> Option<usize> {
    let word = u64::from_le_bytes(*text.first_chunk()?) ^ u64::from_le_bytes([b'0'; 8]);
    // Digits are now 0 to 9. Adding 118 sets the top bit of any other byte that lacks it.
    let others = (word.wrapping_add(u64::from_le_bytes([118; 8])) | word) & u64::from_le_bytes([0x80; 8]);
    let len = others.trailing_zeros() as usize / 8;
    (len > 0 && matches!(text[len], b',' | b'}') && usize::from(text[0] == b'0') * len <= 1).then_some(len)
}

/// The length of a number without sign or exponent that starts `text`, if its field ends with it.
#[inline(always)]
fn plain_number<S: Simd>(simd: S, text: &[u8; VECTOR]) -> Option<usize> {
    let others =
        u64::from((u8x32::from_slice(simd, &text[..32]) - b'0').simd_gt(9).to_bitmask() as u32) | 1 << 32;
    let mut len = others.trailing_zeros() as usize;
    (len == 1 || text[0] != b'0').then_some(())?;
    if text[len] == b'.' && len < 31 && text[len + 1].is_ascii_digit() {
        len = (others & (others - 1)).trailing_zeros() as usize;
    }
    matches!(text.get(len), Some(b',' | b'}')).then_some(len)
}

/// The value at the start of `json`, and the bytes up to its end.
#[cold]
fn any_value(json: &[u8]) -> Option<(&[u8], usize)> {
    let mut values = serde_json::Deserializer::from_slice(json).into_iter::<&RawValue>();
    let value = values.next()?.ok()?.get().as_bytes();
    (value[0] == b'"' || !nests_too_deep(value, 1)).then_some((value, values.byte_offset()))
}
