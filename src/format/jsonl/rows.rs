//! A board in compact JSON, or in Python's spacing, for the fast readers.

use fearless_simd::prelude::*;

use crate::MAX_SIDE;
use crate::format::numbers::{MAX_SPAN, Numbers, ROW_END, Tokens};
use crate::grid::{Grid, Size};
use crate::simd::{READ_AHEAD, VECTOR, first_bits, load, prefetch};

/// The list of equally long strings at `at`, and the offset after it. The cells are not checked.
/// Each quote is written `QUOTES` times, which is twice in a quoted cell of CSV.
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
    let gap_at = |at: usize| Some(u64::from_le_bytes(*rows.get(at..)?.first_chunk()?));
    let gap = if rows.get(cols + QUOTES + 1) == Some(&b' ') { spaced } else { compact };
    let expected = gap.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte));
    let (stride, mask) = (cols + gap.len(), first_bits(8 * gap.len()));
    let (mut count, mut end) = (1, cols);
    while gap_at(end)? & mask == expected && count <= MAX_SIDE {
        (count, end) = (count + 1, end + stride);
    }
    rows[end..].starts_with(close).then_some(())?;
    Some((Grid::new(Size::new(count, cols)?, stride, rows)?, at + open.len() + end + close.len()))
}

/// The list of equally long lists of ids at `at`, and the offset after it. It needs three bytes before `at`.
#[inline(always)]
pub(in crate::format) fn number_rows<'t, S: Simd>(
    simd: S,
    bytes: &[u8],
    at: usize,
    tokens: &'t mut Tokens,
) -> Option<(Grid<'t>, usize)> {
    /// Whether a byte is in place depends on this many before it, so vectors overlap by as many.
    const CONTEXT: usize = 3;
    bytes.get(at..)?.starts_with(b"[[").then_some(())?;
    let (start, mut len, mut rows) = ((at + 2).checked_sub(CONTEXT)?, 0, 0);
    for at in (start..start + MAX_SPAN).step_by(VECTOR - CONTEXT) {
        prefetch(simd, bytes, at + READ_AHEAD);
        let numbers = Numbers::read(simd, bytes, at)?;
        let closes = numbers.find(b']');
        let stops = closes & closes << 1 & !first_bits(CONTEXT);
        // The bytes after the context and before the list's own closing bracket.
        let fresh = stops.wrapping_sub(1) & !stops & !first_bits(CONTEXT);
        (misplaced(&numbers, closes) & fresh == 0).then_some(())?;
        len = tokens.append(len, numbers.tokens, (numbers.last_digits | closes) & fresh)?;
        rows += (closes & fresh).count_ones() as usize;
        if stops != 0 {
            return Some((tokens.rows(len, rows)?, at + stops.trailing_zeros() as usize + 1));
        }
    }
    None
}

/// The bytes that break the pattern `1,2],[3,4]`, where a space may follow any comma.
#[inline(always)]
fn misplaced<S: Simd>(numbers: &Numbers<S>, closes: u64) -> u64 {
    let (digits, commas, opens) = (numbers.digits, numbers.find(b','), numbers.find(b'['));
    let spaces = numbers.find(b' ') & commas << 1;
    let after = |commas: u64| (commas | commas << 1 & spaces) << 1;
    let leading_zeros = numbers.find(b'0') & !(digits << 1) & !numbers.last_digits;
    let in_place = digits & (digits << 1 | opens << 1 | after(commas & digits << 1))
        | commas & (digits | closes) << 1
        | spaces
        | closes & digits << 1
        | opens & after(commas & closes << 1);
    !in_place | leading_zeros | numbers.magnitudes.simd_eq(ROW_END).to_bitmask()
}
