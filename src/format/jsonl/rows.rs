//! A board in compact JSON, or in Python's spacing, for the fast readers.

use fearless_simd::prelude::*;

use crate::MAX_SIDE;
use crate::format::numbers::Numbers;
use crate::format::tokens::{MAX_SPAN, Tokens};
use crate::grid::{Grid, Size};
use crate::simd::{READ_AHEAD, VECTOR, find_byte, first_bits, load, outlined, prefetch};

/// Whether a byte of a list of ids is in place depends on this many before it, so vectors overlap by as many.
const CONTEXT: usize = 3;

/// The list of equally long strings at `at`, and the offset after it. Encoding checks the cells, and
/// every gap but the first. Each quote is written `QUOTES` times, which is twice in a quoted cell of
/// CSV.
#[inline(always)]
pub(in crate::format) fn letter_rows<S: Simd, const QUOTES: usize>(
    simd: S,
    bytes: &[u8],
    at: usize,
) -> Option<(Grid<'_>, usize)> {
    let [open, compact, spaced, close]: [&[u8]; 4] = match QUOTES {
        1 => [br#"[""#, br#"",""#, br#"", ""#, br#""]"#],
        _ => [br#"["""#, br#""","""#, br#""", """#, br#"""]"#],
    };
    let rows = bytes.get(at..)?.strip_prefix(open)?;
    let cols = load(simd, rows.get(..VECTOR)?).simd_eq(b'"').to_bitmask().trailing_zeros() as usize;
    let after_first = rows.get(cols..)?.first_chunk::<8>()?;
    let gap = if after_first[QUOTES + 1] == b' ' { spaced } else { compact };
    let stride = cols + gap.len();
    let end = find_byte(simd, &rows[..rows.len().min(MAX_SIDE * stride + VECTOR)], b']')?;
    let count = (end as u32 + (gap.len() - QUOTES) as u32) / stride as u32;
    let (size, after) = (Size::new(count as usize, cols)?, (count as usize * stride).checked_sub(gap.len())?);
    let has_gap = if gap.len() == spaced.len() {
        after_first.starts_with(spaced)
    } else {
        after_first.starts_with(compact)
    };
    ((has_gap || count == 1) && rows.get(after..)?.starts_with(close)).then_some(())?;
    Some((Grid::new(size, stride, rows)?, at + open.len() + after + close.len()))
}

/// The list of equally long lists of ids at `at`, and the offset after it. It needs three bytes before `at`.
#[inline(always)]
pub(in crate::format) fn number_rows<'t, S: Simd>(
    simd: S,
    bytes: &[u8],
    at: usize,
    tokens: &'t mut Tokens,
) -> Option<(Grid<'t>, usize)> {
    let list = bytes.get(at..)?.strip_prefix(b"[[")?;
    // The first comma comes after one id, or after `255]`.
    let start = list.first_chunk::<6>()?;
    let is_spaced = start.array_windows().any(|pair| pair == b", ");
    let text = &bytes[(at + 2).checked_sub(CONTEXT + 2)?..];
    let text = &text[..text.len().min(MAX_SPAN)];
    let (len, rows, end) = if is_spaced {
        outlined!(simd, tokenise::<S, 1>(simd, text, tokens))?
    } else {
        outlined!(simd, tokenise::<S, 0>(simd, text, tokens))?
    };
    Some((tokens.rows(len, rows)?, at + 2 - CONTEXT + end))
}

/// Returns the number of tokens and of rows, and the offset after the list.
#[inline(always)]
fn tokenise<S: Simd, const SPACES: u32>(
    simd: S,
    text: &[u8],
    tokens: &mut Tokens,
) -> Option<(usize, usize, usize)> {
    let (mut offset, mut len, mut rows) = (0, 0, 0);
    loop {
        let window = text.get(offset..offset + VECTOR + 3)?.first_chunk()?;
        prefetch(simd, window, READ_AHEAD);
        let numbers = Numbers::of(simd, window);
        let closes = numbers.find(b']');
        let stops = closes & closes << 1 & !first_bits(CONTEXT);
        // The bytes after the context and before the list's own closing bracket.
        let fresh = stops.wrapping_sub(1) & !stops & !first_bits(CONTEXT);
        (misplaced::<S, SPACES>(&numbers, closes) & fresh == 0).then_some(())?;
        len = tokens.append(len, numbers.tokens, (numbers.last_digits() | closes) & fresh)?;
        rows += (closes & fresh).count_ones() as usize;
        if stops != 0 {
            return Some((len, rows, offset + stops.trailing_zeros() as usize + 1));
        }
        offset += VECTOR - CONTEXT;
    }
}

/// The bytes that break the pattern `1,2],[3,4]`, with `SPACES` after every comma. Each byte says what
/// must come next, so checking that covers them all.
///
/// ```text
/// text                 7 , 4 2 ] , [ 5
/// a comma or a close   . x . . x x . .     after a number or a close
/// an open              . . . . . . x .     two after a close, and nowhere else
/// a first digit        . . x . . . . x     after any other comma, or an open
/// ```
#[inline(always)]
fn misplaced<S: Simd, const SPACES: u32>(numbers: &Numbers<S>, closes: u64) -> u64 {
    let (commas, opens) = (numbers.find(b','), numbers.find(b'['));
    let first_digits = commas << (1 + SPACES) & !opens | opens << 1;
    let no_space = if SPACES > 0 { commas << 1 & !numbers.find(b' ') } else { 0 };
    (numbers.last_digits() << 1 | closes << 1) & !commas & !closes
        | no_space
        | (closes << (2 + SPACES) ^ opens)
        | first_digits & !numbers.is_digit.to_bitmask()
        | numbers.unusual(false)
}
