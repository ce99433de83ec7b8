//! The loop that the fast readers of one record a line share.

use fearless_simd::Simd;

use super::fields::Fields;
use super::tokens::Tokens;
use super::window::Window;
use crate::cause::MAX_RECORD;
use crate::friends::{self, MAX_SPOTS, MAX_TEXT, Spot};
use crate::grid::Grid;
use crate::strip::{BATCH_LEN, Batch};
use crate::{Puzzle, PuzzleKind};

/// A record that is to be read.
pub(super) struct Record<'a, 'f> {
    /// The window, as far as a record may reach.
    pub(super) bytes: &'a [u8],
    pub(super) at: usize,
    /// Its place in the batch.
    pub(super) place: usize,
    pub(super) fields: &'f mut Fields,
    pub(super) tokens: &'a mut Tokens,
}

/// Reads records until the batch is full, the window ends, or one needs the plain reader. `read` keeps
/// a record's fields, and returns its board, which encoding has yet to check, and the offset after its line.
#[inline(always)]
pub(super) fn read_records<S: Simd, P: Puzzle>(
    simd: S,
    window: &mut Window<'_>,
    (batch, fields, tokens): (&mut Batch, &mut Fields, &mut Tokens),
    mut read: impl for<'a> FnMut(Record<'a, '_>) -> Option<(Grid<'a>, usize)>,
) {
    let (mut spots, mut ends) = ([Spot::default(); MAX_SPOTS], [0; MAX_SPOTS]);
    for most in friends::group_sizes() {
        let bytes = &window.bytes[..window.bytes.len().min(window.at + MAX_RECORD)];
        let (first, limit) = (batch.len(), window.end.min(window.at + MAX_TEXT));
        let (mut at, mut count, mut is_stuck) = (window.at, 0, false);
        while at < limit && count < most.min(BATCH_LEN - first) {
            let record = read(Record { bytes, at, place: first + count, fields, tokens });
            match (P::KIND, record) {
                (PuzzleKind::Friends, Some((grid, end))) => {
                    let start = grid.bytes.as_ptr().addr() - bytes.as_ptr().addr();
                    spots[count] = Spot::new(start - window.at, grid.size, grid.stride, count);
                    at = end;
                }
                (PuzzleKind::Blocks, Some((grid, end))) if P::encode(simd, grid, batch) => at = end,
                _ => {
                    is_stuck = true;
                    break;
                }
            }
            ends[count] = at;
            count += 1;
        }
        let valid = match P::KIND {
            PuzzleKind::Friends if count > 0 => {
                friends::encode_all(simd, &window.bytes[window.at..], &spots[..count], batch)
            }
            _ => count,
        };
        window.at = ends[..valid].last().map_or(window.at, |&end| end);
        window.lines += valid as u64;
        if is_stuck || valid < count || count == 0 {
            return fields.truncate(batch.len());
        }
    }
}
