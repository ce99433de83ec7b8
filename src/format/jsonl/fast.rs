//! The fast reader of JSON Lines. It takes compact JSON and Python's spacing, in any field order.

use fearless_simd::prelude::*;
use serde_json::value::RawValue;

use super::rows::{letter_rows, number_rows};
use super::{Key, nests_too_deep};
use crate::cause::MAX_RECORD;
use crate::format::Reader;
use crate::format::fields::Value;
use crate::format::lines::after_line_end;
use crate::format::numbers::{Tokens, one_or_two_digits};
use crate::format::window::Window;
use crate::grid::Grid;
use crate::simd::{VECTOR, dispatch, load};
use crate::{Puzzle, PuzzleKind};

/// Reads boards until the batch is full, the chunk ends, or one needs the plain reader.
#[inline(never)]
pub(in crate::format) fn read_fast<P: Puzzle>(reader: &mut Reader<'_>, window: &mut Window<'_>) {
    reader.note_lines(window.lines, 1);
    dispatch!(reader.backend, simd => {
        while window.at < window.end && !reader.batch.is_full() {
            let rest = window.bytes.get(window.at..).unwrap_or_default();
            let bytes = &rest[..rest.len().min(MAX_RECORD)];
            let mut scanner = Scanner { simd, bytes, at: 0, line_len: None };
            let Some(len) = scanner.record::<P>(reader) else {
                return reader.fields.truncate(reader.batch.len());
            };
            (window.at, window.lines) = (window.at + len, window.lines + 1);
        }
    });
}

/// A position in one line.
struct Scanner<'a, S> {
    simd: S,
    /// From the start of the line.
    bytes: &'a [u8],
    at: usize,
    line_len: Option<usize>,
}

impl<'a, S: Simd> Scanner<'a, S> {
    /// Adds the line's board and fields to the reader. Returns the line's length.
    #[inline(always)]
    fn record<P: Puzzle>(&mut self, reader: &mut Reader<'_>) -> Option<usize> {
        let Reader { selection, batch, fields, tokens, .. } = reader;
        let (mut tokens, mut grid, mut sides, mut seen) = (Some(tokens), None, [None; 2], 0);
        self.punctuation(b'{')?;
        loop {
            if let Some((key, bit)) = self.known_key() {
                (seen & bit == 0).then_some(())?;
                seen |= bit;
                self.punctuation(b':')?;
                match key {
                    Key::Board => grid = Some(self.board::<P>(tokens.take()?)?),
                    Key::Side(side) => sides[side] = Some(self.side()?),
                    Key::Field(field) => {
                        let value = self.value()?;
                        if selection.keeps(field, value.len()).ok()? {
                            fields.set(batch.len(), field, Value::from_json(value));
                        }
                    }
                }
            } else {
                let key = self.plain_string()?;
                let name = &key[1..key.len() - 1];
                Key::named(name).is_none().then_some(())?;
                self.punctuation(b':')?;
                let value = self.value()?;
                fields.offer(batch.len(), selection, (key, name), value).ok()?;
            }
            if self.punctuation(b',').is_none() {
                break;
            }
        }
        self.punctuation(b'}')?;
        let (grid, len) = (grid?, after_line_end(self.bytes, self.at)?);

        (sides[0].is_none_or(|rows| rows == grid.size.rows())
            && sides[1].is_none_or(|cols| cols == grid.size.cols()))
        .then_some(())?;
        P::encode(self.simd, grid, batch).then_some(len)
    }

    /// Takes a known key, with its quotes.
    #[inline(always)]
    fn known_key(&mut self) -> Option<(Key, u8)> {
        let ahead: &[u8; 8] = self.bytes.get(self.at..)?.first_chunk()?;
        for (index, (name, key)) in Key::ALL.into_iter().enumerate() {
            if ahead[1..].starts_with(name.as_bytes()) && [ahead[0], ahead[1 + name.len()]] == *b"\"\"" {
                self.at += name.len() + 2;
                return Some((key, 1 << index));
            }
        }
        None
    }

    /// Takes a number of one or two digits.
    #[inline(always)]
    fn side(&mut self) -> Option<usize> {
        let text = *self.bytes.get(self.at..)?.first_chunk::<8>().filter(|text| text[0] != b'0')?;
        let (side, len) = one_or_two_digits(u64::from_le_bytes(text))?;
        self.at += len;
        Some(side)
    }

    /// Steps over `mark` and one space after it.
    #[inline(always)]
    fn punctuation(&mut self, mark: u8) -> Option<()> {
        let &[found, next] = self.bytes.get(self.at..)?.first_chunk()?;
        (found == mark).then_some(())?;
        self.at += 1;
        if next == b' ' {
            self.at += 1;
        }
        Some(())
    }

    /// Takes a string of printable ASCII without escapes, with its quotes.
    #[inline(always)]
    fn plain_string(&mut self) -> Option<&'a [u8]> {
        (*self.bytes.get(self.at)? == b'"').then_some(())?;
        let mut end = self.at + 1;
        loop {
            let text = load(self.simd, self.bytes.get(end..end + VECTOR)?);
            let stops =
                (text.simd_eq(b'"') | text.simd_eq(b'\\') | (text - b' ').simd_ge(0x80 - b' ')).to_bitmask();
            end += stops.trailing_zeros() as usize;
            if stops != 0 {
                (self.bytes[end] == b'"').then_some(())?;
                return Some(self.take(end + 1));
            }
        }
    }

    #[inline(always)]
    fn take(&mut self, end: usize) -> &'a [u8] {
        &self.bytes[std::mem::replace(&mut self.at, end)..end]
    }

    /// Takes any value.
    #[inline(always)]
    fn value(&mut self) -> Option<&'a [u8]> {
        let rest = self.bytes.get(self.at..)?;
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        if (digits == 1 || digits > 1 && rest[0] != b'0') && matches!(rest.get(digits), Some(b',' | b'}')) {
            return Some(self.take(self.at + digits));
        }
        if let Some(string) = self.plain_string() {
            return Some(string);
        }
        let line_len = *self.line_len.get_or_insert_with(|| memchr::memchr(b'\n', self.bytes).unwrap_or(0));
        let (value, len) = any_value(self.bytes.get(self.at..line_len)?)?;
        self.at += len;
        Some(value)
    }

    /// Takes a board. Its cells are not checked.
    #[inline(always)]
    fn board<'t, P: Puzzle>(&mut self, tokens: &'t mut Tokens) -> Option<Grid<'t>>
    where
        'a: 't,
    {
        let (grid, end) = match P::KIND {
            PuzzleKind::Friends => letter_rows::<S, 1>(self.simd, self.bytes, self.at)?,
            PuzzleKind::Blocks => number_rows(self.simd, self.bytes, self.at, tokens)?,
        };
        self.at = end;
        Some(grid)
    }
}

/// The value at the start of `json`, and the bytes up to its end.
#[cold]
fn any_value(json: &[u8]) -> Option<(&[u8], usize)> {
    let mut values = serde_json::Deserializer::from_slice(json).into_iter::<&RawValue>();
    let value = values.next()?.ok()?.get().as_bytes();
    (value[0] == b'"' || !nests_too_deep(value, 1)).then_some((value, values.byte_offset()))
}
