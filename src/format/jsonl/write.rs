//! The writer of JSON Lines.

use fearless_simd::Simd;

use crate::buffer::Buffer;
use crate::format::decimal::push_ids;
use crate::format::fields::{Field, Fields, Value};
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
        write_field(b"\"m\":", Value::Integer(rows as u64), b",", out);
        write_field(b"\"n\":", Value::Integer(cols as u64), b",", out);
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
    let cols = grid.size.cols();
    let mut end = [b','; 4];
    end[..N].copy_from_slice(&quote);
    out.push(b"[");
    for row in 0..grid.size.rows() {
        match puzzle {
            PuzzleKind::Friends => {
                out.push(&quote);
                out.push_first(grid.padded_row(row), cols);
                out.push_first(&end, N + 1);
            }
            PuzzleKind::Blocks => {
                out.push(b"[");
                push_ids(simd, grid.padded_row(row), cols, b',', out);
                out.push(b"],");
            }
        }
    }
    out.set_len(out.len() - 1);
    out.push(b"]");
}
