//! The writer of JSON Lines.

use fearless_simd::Simd;

use crate::buffer::Buffer;
use crate::format::decimal::push_side;
use crate::format::fields::{Field, Fields, Value};
use crate::format::grids::push_rows;
use crate::grid::{Canvas, Grid};
use crate::simd::dispatch;
use crate::strip::Boards;
use crate::{Backend, Cause, Puzzle, PuzzleKind};

pub(crate) fn write<P: Puzzle>(backend: Backend, boards: &Boards<'_>, fields: &Fields, out: &mut Buffer) {
    let (mut canvas, mut walk) = (Canvas::new(), boards.walk());
    dispatch!(backend, simd => {
        while let Some((place, strip, cursor)) = walk.next() {
            let size = P::decode(simd, strip, cursor, &mut canvas);
            out.push(b"{");
            write_field(b"\"id\":", fields.get(place, Field::Id), b",", out);
            write_board::<_, P>(simd, canvas.grid(size), out);
            write_field(b",\"answer\":", fields.get(place, Field::Answer), b"", out);
            write_field(b",\"rounds\":", fields.get(place, Field::Rounds), b"", out);
            let others = fields.others(place);
            if !others.is_empty() {
                out.push(others);
            }
            out.push(b"}\n");
        }
    });
}

/// Writes the line that stands for an invalid board.
pub(crate) fn write_invalid(id: &[u8], cause: &Cause, out: &mut Buffer) {
    let error = serde_json::Value::from(cause.to_string());
    out.push(b"{");
    write_field(b"\"id\":", Value::from_json(id), b",", out);
    out.push(format!("\"answer\":\"invalid\",\"error\":{error}}}\n").as_bytes());
}

#[inline(always)]
fn write_field(before: &[u8], value: Value<'_>, after: &[u8], out: &mut Buffer) {
    if value != Value::Absent {
        out.push(before);
        value.write(out);
        out.push(after);
    }
}

#[inline(always)]
fn write_board<S: Simd, P: Puzzle>(simd: S, grid: Grid<'_>, out: &mut Buffer) {
    let (rows, cols) = (grid.size.rows(), grid.size.cols());
    if P::KIND == PuzzleKind::Friends {
        out.push(b"\"m\":");
        push_side(rows, out);
        out.push(b",\"n\":");
        push_side(cols, out);
        out.push(b",");
    }
    out.push(b"\"board\":");
    write_rows(simd, P::KIND, grid, *b"\"", out);
}

/// Writes a board as a list of rows, with `quote` on either side of a string.
#[inline(always)]
pub(in crate::format) fn write_rows<S: Simd, const N: usize>(
    simd: S,
    puzzle: PuzzleKind,
    grid: Grid<'_>,
    quote: [u8; N],
    out: &mut Buffer,
) {
    let mut gap = [b','; 5];
    gap[..N].copy_from_slice(&quote);
    gap[N + 1..=2 * N].copy_from_slice(&quote);
    out.push(b"[");
    match puzzle {
        PuzzleKind::Friends => {
            out.push(&quote);
            push_rows(simd, PuzzleKind::Friends, grid, (b',', &gap[..=2 * N]), out);
            out.push(&quote);
        }
        PuzzleKind::Blocks => {
            out.push(b"[");
            push_rows(simd, PuzzleKind::Blocks, grid, (b',', b"],["), out);
            out.push(b"]");
        }
    }
    out.push(b"]");
}
