//! The writer of text.

use std::fmt;

use fearless_simd::Simd;

use crate::buffer::Buffer;
use crate::format::decimal::push_side;
use crate::format::grids::push_rows;
use crate::grid::{Canvas, Grid};
use crate::simd::dispatch;
use crate::strip::Boards;
use crate::{Backend, Board, Puzzle, PuzzleKind};

pub(crate) fn write<P: Puzzle>(backend: Backend, boards: &Boards<'_>, out: &mut Buffer) {
    let (mut canvas, mut walk) = (Canvas::new(), boards.walk());
    dispatch!(backend, simd => {
        while let Some((_, strip, cursor)) = walk.next() {
            let size = P::decode(simd, strip, cursor, &mut canvas);
            write_board::<_, P>(simd, canvas.grid(size), out);
        }
    });
}

#[inline(always)]
fn write_board<S: Simd, P: Puzzle>(simd: S, grid: Grid<'_>, out: &mut Buffer) {
    let (rows, cols) = (grid.size.rows(), grid.size.cols());
    push_side(rows, out);
    if P::KIND == PuzzleKind::Friends || rows != cols {
        out.push(b" ");
        push_side(cols, out);
    }
    out.push(b"\n");
    push_rows(simd, P::KIND, grid, (b' ', b"\n"), out);
    out.push(b"\n");
}

impl<P: Puzzle> fmt::Display for Board<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = Buffer::default();
        dispatch!(Backend::best(), simd => write_board::<_, P>(simd, self.grid(), &mut out));
        f.write_str(&String::from_utf8_lossy(&out))
    }
}
